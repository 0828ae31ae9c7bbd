//! The attributes of WGSL entry points, and of their inputs and outputs.

use super::functions::WgslFunction;
use super::translator::Expr;
use crate::frontend::check::Checker;
use crate::frontend::check::interface::entry::EntryHead;
use crate::frontend::check::interface::options::EntryOptions;
use crate::frontend::check::interface::values::BUILTIN_VALUES;
use crate::frontend::check::items::function::Role;
use crate::frontend::check::scope::Symbol;
use crate::frontend::errors;
use crate::frontend::resolve::{Item, WgslFile};
use crate::frontend::tree::{Extent, Kind};
use crate::frontend::types::{Io, U32};
use crate::frontend::wgsl::{Definition, Wgsl};
use crate::source::Span;
use naga::{Binding, BuiltIn, Expression, ShaderStage};

impl<'a> Checker<'a, '_> {
    pub fn wgsl_entry(&mut self, item: &'a Item<'a>, file: &'a WgslFile, index: usize) -> Option<EntryHead> {
        let (wgsl, span) = (&file.wgsl, item.span);
        let Definition::Entry(position) = *wgsl.definitions.get(&*wgsl.outline[index].name)? else { return None };
        let (entry, info) = (&wgsl.module.entry_points[position], wgsl.info.get_entry_point(position));
        let stage = entry.stage;
        if !stage.compute_like() && !matches!(stage, ShaderStage::Vertex | ShaderStage::Fragment) {
            self.report_lasting(errors::wgsl_is_unsupported(span, "an entry of a ray tracing pipeline"));
            return None;
        }
        let formulas = entry.workgroup_size_overrides.unwrap_or_default();
        let workgroup = std::array::from_fn(|axis| match formulas[axis] {
            Some(formula) => self.wgsl_extent(wgsl, formula, span),
            None => Extent::Fixed(entry.workgroup_size[axis]),
        });
        let mut variable = |handle: naga::Handle<naga::GlobalVariable>| match self
            .wgsl_symbol(wgsl.module.global_variables[handle].name.as_deref(), span)
        {
            Symbol::Global(id) => Some(id),
            _ => None,
        };
        let options = EntryOptions {
            early_depth_test: entry.early_depth_test,
            payload: entry.task_payload.and_then(&mut variable),
            output: entry.mesh_info.as_ref().and_then(|mesh| variable(mesh.output_variable)).zip(Some(span)),
        };
        let code = WgslFunction { wgsl, code: &entry.function, info };
        let function = self.wgsl_function(item, code, &file.names[index], Role::Entry);
        Some(EntryHead { stage, span, workgroup, options, function })
    }

    fn wgsl_extent(&mut self, wgsl: &Wgsl, formula: Expr, span: Span) -> Extent {
        if let Expression::Override(handle) = wgsl.module.global_expressions[formula]
            && let Symbol::Global(id) = self.wgsl_override(wgsl, handle, span)
            && self.out.globals[id].ty == U32
        {
            return Extent::Override(id);
        }
        Extent::Formula(self.formula_of(span, U32, |checker| {
            let count = checker.wgsl_formula_part(wgsl, formula, span);
            checker.node(Kind::Cast(count.node), U32, span)
        }))
    }

    /// naga gives every location an interpolation, which counts only where it `may_vary`.
    pub fn wgsl_io(&mut self, binding: Option<&Binding>, may_vary: bool, span: Span) -> Io {
        match binding {
            None => Io::default(),
            Some(&Binding::BuiltIn(BuiltIn::Position { invariant })) => {
                Io { builtin: Some(BuiltIn::Position { invariant: false }), invariant, ..Io::default() }
            }
            Some(&Binding::BuiltIn(value)) => {
                let refused = BUILTIN_VALUES.iter().all(|known| known.value != value);
                if refused {
                    self.report_lasting(errors::wgsl_is_unsupported(span, "this builtin value"));
                }
                Io { builtin: Some(value), refused, ..Io::default() }
            }
            Some(&Binding::Location { location, interpolation, sampling, blend_src, per_primitive }) => Io {
                location: Some(location),
                interpolation: interpolation.filter(|_| may_vary).map(|kind| (kind, sampling)),
                blend_source: blend_src,
                per_primitive,
                ..Io::default()
            },
        }
    }
}
