//! WGSL functions, as calls see them.

use super::translator::Translator;
use crate::frontend::check::Checker;
use crate::frontend::check::call::instance::InstanceKey;
use crate::frontend::check::items::function::{Function, Header, ParameterType, Role};
use crate::frontend::errors;
use crate::frontend::ids::FunctionId;
use crate::frontend::resolve::Item;
use crate::frontend::syntax::{At, FunctionSyntax, Parameter, Pattern};
use crate::frontend::tree::{DiagnosticSetting, Effects, Kind, UniformityRule, VarKind};
use crate::frontend::types::{Length, Ty};
use crate::frontend::wgsl::Wgsl;
use crate::source::Span;
use naga::StorageAccess;
use naga::diagnostic_filter::FilterableTriggeringRule;
use naga::valid::FunctionInfo;
use swc_ecma_ast as ast;

#[derive(Clone, Copy)]
pub struct WgslFunction<'w> {
    pub wgsl: &'w Wgsl,
    pub code: &'w naga::Function,
    pub info: &'w FunctionInfo,
}

impl<'a> Checker<'a, '_> {
    pub fn wgsl_function(
        &mut self,
        item: &Item<'a>,
        function: WgslFunction<'a>,
        names: &'a [ast::Ident],
        role: Role,
    ) -> FunctionId {
        let parameters = names.iter().map(|name| Parameter::new(Pattern::Name(name), name.at(), None, false)).collect();
        let syntax = FunctionSyntax { span: item.extent, parameters, ..FunctionSyntax::default() };
        let id = self.new_function(&item.name, String::new(), item.span, syntax.into(), item.scope, role);
        self.functions[id].wgsl = Some(function);
        self.note_filters(function, item.extent);
        id
    }

    /// The directives of a WGSL file hold for its own functions alone.
    fn note_filters(&mut self, WgslFunction { wgsl, code, .. }: WgslFunction, extent: Span) {
        let filters = &wgsl.module.diagnostic_filters;
        let leaf = code.diagnostic_filter_leaf.or(wgsl.module.diagnostic_filter_leaf);
        for handle in std::iter::successors(leaf, |handle| filters[*handle].parent) {
            let filter = &filters[handle].inner;
            let rule = match &filter.triggering_rule {
                FilterableTriggeringRule::Standard(_) => UniformityRule::Derivative,
                FilterableTriggeringRule::Unknown(name) if &**name == "subgroup_uniformity" => UniformityRule::Subgroup,
                _ => continue,
            };
            let (severity, span) = (filter.new_severity, wgsl.locate(filters.get_span(handle)));
            self.out.diagnostic_settings.push(DiagnosticSetting { rule, severity, span, within: Some(extent) });
        }
    }

    /// A pointer that can be written through is `inout`.
    pub fn wgsl_parameters(
        &mut self,
        WgslFunction { wgsl, code, .. }: WgslFunction,
        syntax: &FunctionSyntax,
    ) -> Vec<ParameterType<'a>> {
        let parameter = |(argument, written): (&naga::FunctionArgument, &Parameter)| {
            let space = wgsl.module.types[argument.ty].inner.pointer_space();
            let is_written = space.is_some_and(|space| space.access().contains(StorageAccess::STORE));
            let kind = if is_written { VarKind::Inout } else { VarKind::Parameter };
            ParameterType { kind, ..ParameterType::plain(self.wgsl_type(wgsl, argument.ty, written.span)) }
        };
        code.arguments.iter().zip(&syntax.parameters).map(parameter).collect()
    }

    /// Emits the statements of the instance that `key` asks for.
    pub fn wgsl_body(&mut self, function: WgslFunction<'a>, key: &InstanceKey<'a>, header: &Header<'a>) {
        let (id, Function { span, role, .. }) = (self.frame.id, &self.functions[key.function]);
        let (span, is_entry, syntax) = (*span, *role == Role::Entry, self.frame.notes.syntax.clone());
        let result =
            function.code.result.as_ref().map_or(Ty::Void, |result| self.wgsl_type(function.wgsl, result.ty, span));
        (self.frame.instance.result, self.out.instances[id].result) = (Some(result), Some(result));
        self.involves(Effects::WORK | Effects::RISK);
        let mut arguments = Vec::new();
        for (index, (parameter, declared)) in syntax.parameters.iter().zip(&header.parameters).enumerate() {
            let (given, wanted) = (key.parameters[index], declared.ty.unwrap_or(Ty::Error));
            let is_pointer =
                function.wgsl.module.types[function.code.arguments[index].ty].inner.pointer_space().is_some();
            let ty =
                if given.fits(wanted) && !matches!(wanted, Ty::Array(_, Length::Runtime)) { wanted } else { given };
            if is_pointer && !given.fits(wanted) {
                let (wanted, given) = (self.show(wanted), self.show(given));
                self.report(errors::reference_has_wrong_type(self.frame.requested, &wanted, &given));
            }
            let name = parameter.name().map(|name| name.sym.clone()).unwrap_or_default();
            let var = self.new_var(&name, parameter.span, ty, declared.kind);
            let memory = key.buffers.iter().find(|(position, _)| *position == index).map(|(_, memory)| *memory);
            self.locals[var].memory = memory;
            self.out.vars[var].is_in_buffer = memory.is_some();
            self.out.vars[var].is_alias = ty.is_object() && declared.kind == VarKind::Parameter && !is_entry;
            self.frame.instance.parameters.push(var);
            let mut argument = self.variable(var, parameter.span);
            // The function may go on to write what it was given, by another name.
            if ty.is_object() && !is_pointer {
                let converted = self.coerce(argument, wanted);
                let copy = self.node(Kind::ValueCopy(converted.node), wanted, parameter.span);
                argument = self.keep(&copy);
            }
            arguments.push(argument);
        }
        Translator::new(self, function.wgsl, Some(function), span).function(function.code, arguments);
    }
}
