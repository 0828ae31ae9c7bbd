//! Entry points, written with a decorator or as a call.

use super::options::EntryOptions;
use super::ports::{Port, Ports};
use super::values::VEC3U;
use crate::frontend::check::Checker;
use crate::frontend::check::call::instance::This;
use crate::frontend::check::items::decorators::{Applied, STAGES};
use crate::frontend::check::items::function::Role;
use crate::frontend::check::types::generics::placeholders;
use crate::frontend::errors;
use crate::frontend::ids::FunctionId;
use crate::frontend::resolve::{Item, ItemKind, Space};
use crate::frontend::syntax::{self, At, CallSyntax, FunctionSyntax};
use crate::frontend::tree::{Entry, Extent};
use crate::frontend::types::{Allowances, Io, Length, Scalar, Side, Ty};
use crate::source::Span;
use naga::{BuiltIn, ShaderStage};
use std::rc::Rc;
use swc_ecma_ast::{self as ast, Expr};

/// An entry as it is written, in either form.
struct Written<'a> {
    stage: ShaderStage,
    span: Span,
    /// The workgroup size, unless the stage stands bare.
    extents: Option<&'a [ast::ExprOrSpread]>,
    function: Rc<FunctionSyntax<'a>>,
    options: Option<&'a ast::ObjectLit>,
}

/// What an entry says of itself, apart from its inputs and outputs.
pub struct EntryHead {
    pub stage: ShaderStage,
    pub span: Span,
    pub workgroup: [Extent; 3],
    pub options: EntryOptions,
    pub function: FunctionId,
}

fn stage_named(name: &str) -> ShaderStage {
    match name {
        "vertex" => ShaderStage::Vertex,
        "fragment" => ShaderStage::Fragment,
        "task" => ShaderStage::Task,
        "mesh" => ShaderStage::Mesh,
        _ => ShaderStage::Compute,
    }
}

/// The arguments before the options, and those.
fn without_options(arguments: &[ast::ExprOrSpread]) -> (&[ast::ExprOrSpread], Option<&ast::ObjectLit>) {
    match arguments.split_last() {
        Some((last, rest))
            if last.spread.is_none()
                && let Some(options) = syntax::unparenthesized(&last.expr).as_object() =>
        {
            (rest, Some(options))
        }
        _ => (arguments, None),
    }
}

impl<'a> Checker<'a, '_> {
    /// The stage and the call, if `value` is `vertex(...)` or the like.
    pub fn entry_call(&mut self, value: &'a Expr) -> Option<(&'a str, CallSyntax<'a>)> {
        let (call, callee) = CallSyntax::of(value).filter(|_| value.is_call())?;
        let stage = match callee? {
            Expr::Ident(name) if STAGES.contains(&&*name.sym) && self.find(name, Space::Value).is_none() => &name.sym,
            other => &self.global_member(other).filter(|name| STAGES.contains(&&*name.sym))?.sym,
        };
        Some((stage, call))
    }

    fn written_entry(&mut self, item: &'a Item<'a>) -> Option<Written<'a>> {
        let (name, call) = match &item.kind {
            ItemKind::Variable(_, declarator) => self.entry_call(declarator.init.as_deref()?)?,
            ItemKind::Function(function, _) => {
                let stages = self.claim(function.decorators, STAGES);
                let Applied { name, arguments, span } = *stages.first()?;
                if let Some(second) = stages.get(1) {
                    self.report_lasting(errors::entry_has_two_stages(second.span));
                }
                let is_bare =
                    function.decorators.iter().any(|decorator| decorator.at() == span && decorator.expr.is_ident());
                let stage = stage_named(name);
                // The size comes first, whatever it looks like.
                let is_size = stage.compute_like() && arguments.len() == 1;
                let (arguments, options) = if is_size { (arguments, None) } else { without_options(arguments) };
                let is_well_formed =
                    stage.compute_like() || self.takes(Applied { arguments, ..stages[0] }, 0..=0, &format!("@{name}"));
                return is_well_formed.then(|| Written {
                    stage,
                    span,
                    extents: (!is_bare).then_some(arguments),
                    function: function.clone(),
                    options,
                });
            }
            _ => return None,
        };
        let (stage, (arguments, options)) = (stage_named(name), without_options(call.arguments));
        let (extents, rest) = arguments.split_at(usize::from(stage.compute_like()).min(arguments.len()));
        let function = rest.first().and_then(|argument| FunctionSyntax::expression(&argument.expr));
        let Some(function) =
            function.filter(|function| !function.suspends && rest.len() == 1 && self.no_type_arguments(call))
        else {
            self.report_lasting(errors::malformed_entry_call(call.span, name));
            return None;
        };
        self.note_function(&function);
        Some(Written { stage, span: call.span, extents: Some(extents), function: function.into(), options })
    }

    pub fn diagnostic_decorator(&mut self, applied: Applied<'a>) {
        self.set_diagnostic(applied.arguments.iter(), applied.span);
    }

    pub fn set_diagnostic(&mut self, arguments: impl Iterator<Item = &'a ast::ExprOrSpread>, span: Span) {
        let words: Vec<_> =
            arguments.map(|argument| syntax::string_literal(&argument.expr).unwrap_or_default()).collect();
        self.set_severity(&words.iter().map(|word| word.as_str()).collect::<Vec<_>>(), span, None);
    }

    fn entry_head(&mut self, item: &'a Item<'a>) -> Option<EntryHead> {
        let Written { stage, span, extents, function: syntax, options } = self.written_entry(item)?;
        let is_top_level = self.prefix(item.scope).is_empty();
        if !syntax.type_parameters.is_empty() || !is_top_level || !item.exported && !self.is_exported(item) {
            self.report_lasting(errors::entry_is_no_plain_export(item.span));
        }
        let workgroup = if stage.compute_like() { self.workgroup_size(extents, span) } else { [Extent::Fixed(0); 3] };
        let options = self.entry_options(options, stage, span);
        let function = self.new_function(&item.name, String::new(), item.span, syntax, item.scope, Role::Entry);
        Some(EntryHead { stage, span, workgroup, options, function })
    }

    /// Checks an entry, and gives its ports for [`Self::bind_interfaces`].
    pub fn check_entry(&mut self, item: &'a Item<'a>) -> Option<Ports<'a>> {
        let EntryHead { stage, span, workgroup, options, function } = match item.kind {
            ItemKind::Wgsl(file, index) => self.wgsl_entry(item, file, index),
            _ => self.entry_head(item),
        }?;
        let EntryOptions { early_depth_test, payload, output } = options;
        let (syntax, wgsl) = (self.functions[function].syntax.clone(), self.functions[function].wgsl);
        let inputs = self.entry_inputs(function, stage);
        let is_a_row = !stage.compute_like() || matches!(workgroup, [_, Extent::Fixed(1), Extent::Fixed(1)]);
        for port in inputs.iter().flatten() {
            match port.io.builtin {
                Some(BuiltIn::SubgroupId | BuiltIn::SubgroupInvocationId) if !is_a_row => {
                    self.report_lasting(errors::subgroup_input_needs_a_row(port.span, span))
                }
                Some(BuiltIn::DrawIndex) if stage == ShaderStage::Mesh && payload.is_some() => {
                    self.report_lasting(errors::draw_index_after_task(port.span))
                }
                _ => {}
            }
        }

        let instance = self.check_alone(function, This::None, None)?;
        self.out.roots.push(instance);
        let (ty, result_span) =
            (self.out.instances[instance].result.unwrap_or(Ty::Error).held(), syntax.result.map_or(item.span, At::at));
        let io = match wgsl.and_then(|wgsl| wgsl.code.result.as_ref()) {
            Some(result) => self.wgsl_io(result.binding.as_ref(), stage == ShaderStage::Vertex, result_span),
            None => syntax.result.map(|written| self.written_io(written, ty)).unwrap_or_default(),
        };
        let result = self.entry_result(stage, ty, io, result_span);
        let (mesh, made) = output.and_then(|(variable, named)| self.mesh_output(variable, named)).unzip();
        self.out.entries.push(Entry {
            name: item.name.clone(),
            span: item.span,
            result_span,
            stage,
            instance,
            workgroup,
            inputs: Vec::new(),
            output: None,
            early_depth_test,
            payload,
            mesh,
            may_write: stage != ShaderStage::Vertex
                || self.program.allowances.contains(Allowances::VERTEX_WRITABLE_STORAGE)
                || wgsl.is_some(),
        });
        Some(Ports { inputs, output: made.or(result) })
    }

    /// The ports of each parameter that exists.
    fn entry_inputs(&mut self, function: FunctionId, stage: ShaderStage) -> Vec<Vec<Port<'a>>> {
        let side = match stage {
            ShaderStage::Vertex => Side::VertexIn,
            ShaderStage::Fragment => Side::FragmentIn,
            ShaderStage::Task => Side::TaskIn,
            ShaderStage::Mesh => Side::MeshIn,
            _ => Side::ComputeIn,
        };
        let syntax = self.functions[function].syntax.clone();
        let header = self.header(function, &placeholders(syntax.type_parameters));
        let (mut inputs, mut pending) = (Vec::<Vec<Port>>::new(), Vec::new());
        for (index, (parameter, declared)) in syntax.parameters.iter().zip(&header.parameters).enumerate() {
            let ty = declared.ty.unwrap_or(Ty::Error).held();
            let io = match self.functions[function].wgsl {
                Some(wgsl) => {
                    self.wgsl_io(wgsl.code.arguments[index].binding.as_ref(), side.is_varying(), parameter.span)
                }
                None => parameter.ty.map(|written| self.written_io(written, ty)).unwrap_or_default(),
            };
            let io = self.decorated_io(self.program.decorators_in(parameter.lead), io, ty, parameter.span);
            let name = parameter.name().map(|name| name.sym.clone()).unwrap_or_default();
            pending.extend(self.ports(Port::new(name, parameter.span, ty, io, side)));
            pending.extend(
                parameter
                    .ty
                    .map(|written| self.gaps(written, ty, io))
                    .into_iter()
                    .flatten()
                    .map(|io| Port::gap(io, side)),
            );
            inputs.extend((!ty.is_erased()).then(|| std::mem::take(&mut pending)));
            if matches!(ty, Ty::Signature(_) | Ty::Array(_, Length::Runtime)) {
                self.report_lasting(errors::entry_takes_function_or_unsized_array(parameter.span));
            }
        }
        inputs.last_mut().into_iter().for_each(|last| last.append(&mut pending));
        inputs
    }

    fn entry_result(&mut self, stage: ShaderStage, ty: Ty<'a>, mut io: Io, span: Span) -> Option<Vec<Port<'a>>> {
        let (side, implied) = match (stage, ty) {
            (ShaderStage::Vertex, _) => {
                (Side::VertexOut, (ty == Ty::Vector(4, Scalar::F32)).then_some(BuiltIn::Position { invariant: false }))
            }
            (ShaderStage::Fragment, _) => (Side::FragmentOut, None),
            (ShaderStage::Task, VEC3U) => (Side::TaskOut, Some(BuiltIn::MeshTaskSize)),
            (_, Ty::Error) | (ShaderStage::Compute | ShaderStage::Mesh, Ty::Void) => return None,
            _ => {
                self.report_lasting(match stage {
                    ShaderStage::Task => errors::task_entry_without_size(span),
                    ShaderStage::Mesh => errors::entry_returns_value(span, "mesh", "its `output`"),
                    _ => errors::entry_returns_value(span, "compute", "a storage buffer"),
                });
                return None;
            }
        };
        if io == Io::default() {
            io.builtin = implied;
        }
        let mut output = (ty != Ty::Void).then(|| self.ports(Port::new("the result".into(), span, ty, io, side)));
        let may_be_position = |port: &Port| {
            matches!(port.io.builtin, Some(BuiltIn::Position { .. })) || port.io.refused || port.ty.is_error()
        };
        if stage == ShaderStage::Vertex && !output.iter().flatten().any(may_be_position) {
            self.report_lasting(errors::vertex_entry_without_position(span));
            output
                .get_or_insert_with(|| vec![Port::new("".into(), span, ty, io, side)])
                .iter_mut()
                .for_each(|port| port.io.refused = true);
        }
        output
    }
}
