//! Entry points, written with a decorator or as a call.

use super::ports::{Port, Ports};
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::call::instance::This;
use crate::frontend::check::items::decorators::{Applied, STAGES};
use crate::frontend::check::items::function::Role;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::types::generics::placeholders;
use crate::frontend::errors;
use crate::frontend::resolve::{Item, ItemKind, Space};
use crate::frontend::syntax::{self, At, CallSyntax, FunctionSyntax};
use crate::frontend::tree::{Entry, Extent, GlobalKind};
use crate::frontend::types::{Io, Length, Scalar, Ty, U32};
use crate::source::Span;
use naga::diagnostic_filter::Severity;
use naga::{BuiltIn, ShaderStage};
use std::rc::Rc;
use swc_ecma_ast::{self as ast, Expr};

/// An entry as it is written, in either form.
struct Written<'a> {
    stage: &'a str,
    span: Span,
    /// What follows `compute`, unless it stands bare.
    extents: Option<&'a [ast::ExprOrSpread]>,
    function: Rc<FunctionSyntax<'a>>,
}

impl<'a> Checker<'a, '_> {
    /// The stage and the call, if `value` is `vertex(...)`, `fragment(...)` or `compute(...)`.
    pub fn entry_call(&mut self, value: &'a Expr) -> Option<(&'a str, CallSyntax<'a>)> {
        let (call, callee) = CallSyntax::of(value).filter(|_| value.is_call())?;
        let stage = callee?.as_ident()?;
        (STAGES.contains(&&*stage.sym) && self.find(stage, Space::Value).is_none()).then_some((&stage.sym, call))
    }

    fn written_entry(&mut self, item: &'a Item<'a>) -> Option<Written<'a>> {
        let (stage, call) = match &item.kind {
            ItemKind::Variable(_, declarator) => self.entry_call(declarator.init.as_deref()?)?,
            ItemKind::Function(function, _) => {
                let stages = self.claim(function.decorators, STAGES);
                let Applied { name, arguments, span } = *stages.first()?;
                if let Some(second) = stages.get(1) {
                    self.report_lasting(errors::entry_has_two_stages(second.span));
                }
                let is_bare =
                    function.decorators.iter().any(|decorator| decorator.at() == span && decorator.expr.is_ident());
                let is_well_formed = name == "compute" || self.takes(stages[0], 0..=0, &format!("@{name}"));
                return is_well_formed.then(|| Written {
                    stage: name,
                    span,
                    extents: (!is_bare).then_some(arguments),
                    function: function.clone(),
                });
            }
            _ => return None,
        };
        let (extents, rest) = call.arguments.split_at(usize::from(stage == "compute").min(call.arguments.len()));
        let function = rest
            .first()
            .and_then(|argument| FunctionSyntax::expression(&argument.expr))
            .filter(|function| !function.suspends);
        let options = rest.get(1).map(|options| syntax::plain_entries(&options.expr));
        match (function, options.as_ref().map(Option::as_deref)) {
            (Some(function), options @ (None | Some(Some([("diagnostic", Expr::Array(_))]))))
                if rest.len() < 3 && self.no_type_arguments(call) =>
            {
                if let Some(Some([(_, Expr::Array(list))])) = options {
                    self.set_diagnostic(list.elems.iter().flatten(), list.at());
                }
                self.note_function(&function);
                Some(Written { stage, span: call.span, extents: Some(extents), function: function.into() })
            }
            _ => {
                self.report_lasting(errors::malformed_entry_call(call.span, stage));
                None
            }
        }
    }

    pub fn diagnostic_decorator(&mut self, applied: Applied<'a>) {
        self.set_diagnostic(applied.arguments.iter(), applied.span);
    }

    fn set_diagnostic(&mut self, arguments: impl Iterator<Item = &'a ast::ExprOrSpread>, span: Span) {
        let words: Vec<_> =
            arguments.map(|argument| syntax::string_literal(&argument.expr).unwrap_or_default()).collect();
        self.set_severity(&words.iter().map(|word| word.as_str()).collect::<Vec<_>>(), span);
    }

    pub fn set_severity(&mut self, words: &[&str], span: Span) {
        let severity = match words {
            ["off", "derivative_uniformity"] => Severity::Off,
            ["info", "derivative_uniformity"] => Severity::Info,
            ["warning", "derivative_uniformity"] => Severity::Warning,
            ["error", "derivative_uniformity"] => Severity::Error,
            _ => {
                self.report_lasting(errors::malformed_diagnostic_setting(span));
                return;
            }
        };
        match *self.out.derivative_uniformity.get_or_insert((severity, span)) {
            (earlier, first) if earlier != severity => {
                self.report_lasting(errors::conflicting_diagnostic_settings(span, first));
            }
            _ => {}
        }
    }

    /// Checks an entry, and gives its ports for [`Self::bind_interfaces`].
    pub fn check_entry(&mut self, item: &'a Item<'a>) -> Option<Ports<'a>> {
        let written = self.written_entry(item)?;
        let stage = match written.stage {
            "vertex" => ShaderStage::Vertex,
            "fragment" => ShaderStage::Fragment,
            _ => ShaderStage::Compute,
        };
        let syntax = written.function.clone();
        let is_top_level = self.prefix(item.scope).is_empty();
        if !syntax.type_parameters.is_empty() || !is_top_level || !item.exported && !self.is_exported(item) {
            self.report_lasting(errors::entry_is_no_plain_export(item.span));
        }
        let workgroup = if stage == ShaderStage::Compute { self.workgroup(&written) } else { [Extent::Fixed(0); 3] };
        let function = self.new_function(&item.name, String::new(), item.span, syntax.clone(), item.scope, Role::Entry);
        let header = self.header(function, &placeholders(syntax.type_parameters));
        let mut inputs = Vec::new();
        for (parameter, declared) in syntax.parameters.iter().zip(&header.parameters) {
            let ty = declared.ty.unwrap_or(Ty::Error).held();
            let io = parameter.ty.map(|written| self.written_io(written, ty)).unwrap_or_default();
            let io = self.decorated_io(self.program.decorators_in(parameter.lead), io, ty, parameter.span);
            let name = parameter.name().map(|name| name.sym.clone()).unwrap_or_default();
            inputs.push(self.ports(Port { name, span: parameter.span, ty, io, within: None }));
            if matches!(ty, Ty::Signature(_) | Ty::Array(_, Length::Runtime)) {
                self.report_lasting(errors::entry_takes_function_or_unsized_array(parameter.span));
            }
        }
        if stage == ShaderStage::Compute && !matches!(workgroup, [_, Extent::Fixed(1), Extent::Fixed(1)]) {
            let is_linear =
                |port: &&Port| matches!(port.io.builtin, Some(BuiltIn::SubgroupId | BuiltIn::SubgroupInvocationId));
            for port in inputs.iter().flatten().filter(is_linear) {
                self.report_lasting(errors::subgroup_input_needs_a_row(port.span, written.span));
            }
        }
        let instance = self.check_alone(function, This::None, None)?;
        self.out.roots.push(instance);
        let ty = self.out.instances[instance].result.unwrap_or(Ty::Error).held();
        let span = syntax.result.map_or(item.span, At::at);
        let mut io = syntax.result.map(|written| self.written_io(written, ty)).unwrap_or_default();
        if stage == ShaderStage::Vertex && ty == Ty::Vector(4, Scalar::F32) && io == Io::default() {
            io.builtin = Some(BuiltIn::Position { invariant: false });
        }
        let mut output =
            (ty != Ty::Void).then(|| self.ports(Port { name: "the result".into(), span, ty, io, within: None }));
        let has_position = output.iter().flatten().any(|port| {
            matches!(port.io.builtin, Some(BuiltIn::Position { .. })) || port.io.refused || port.ty.is_error()
        });
        match stage {
            ShaderStage::Vertex if !has_position => {
                self.report_lasting(errors::vertex_entry_without_position(span));
                output.iter_mut().flatten().for_each(|port| port.io.refused = true);
                output.get_or_insert_with(|| {
                    vec![Port { name: "".into(), span, ty, io: Io { refused: true, ..io }, within: None }]
                });
            }
            ShaderStage::Compute if output.take().is_some() && !ty.is_error() => {
                self.report_lasting(errors::compute_entry_returns_value(span));
            }
            _ => {}
        }
        self.out.entries.push(Entry {
            name: item.name.clone(),
            span: item.span,
            result_span: span,
            stage,
            instance,
            workgroup,
            inputs: Vec::new(),
            output: None,
        });
        Some(Ports { inputs, output })
    }

    fn workgroup(&mut self, written: &Written<'a>) -> [Extent; 3] {
        let mut size = [Extent::Fixed(1); 3];
        let list = match written.extents {
            None => return [Extent::Fixed(64), size[1], size[2]],
            Some([only]) => only.expr.as_array().filter(|list| (1..=3).contains(&list.elems.len())),
            Some(_) => None,
        };
        let extents = list
            .and_then(|list| list.elems.iter().map(|extent| self.extent(extent.as_ref()?)).collect::<Option<Vec<_>>>());
        let Some(extents) = extents else {
            self.report_lasting(errors::bad_workgroup_size(written.span));
            return size;
        };
        size[..extents.len()].copy_from_slice(&extents);
        let by_default = size.map(|extent| match extent {
            Extent::Override(id) if let GlobalKind::Override(default) = &self.out.globals[id].kind => {
                default.number().unwrap_or(1.)
            }
            Extent::Override(_) => 1.,
            Extent::Fixed(count) => count.into(),
        });
        let invocations: f64 = by_default.iter().product();
        if invocations > f64::from(u32::MAX) {
            self.report_lasting(errors::workgroup_size_overflows(written.span, invocations));
        }
        size
    }

    fn extent(&mut self, extent: &'a ast::ExprOrSpread) -> Option<Extent> {
        if let Some(Symbol::Global(id)) = self.path(&extent.expr)
            && let GlobalKind::Override(_) = self.out.globals[id].kind
        {
            return (self.out.globals[id].ty == U32).then_some(Extent::Override(id));
        }
        let typed =
            self.in_declaration(self.frame.scope, extent.at(), |checker| checker.value(&extent.expr, Hint::None))?;
        let count = typed
            .number()
            .filter(|count| (1.0..=16384.).contains(count) && count.fract() == 0. && extent.spread.is_none());
        count.or(typed.ty.is_error().then_some(1.)).map(|count| Extent::Fixed(count as u32))
    }
}
