//! The standard spellings of the decorators that TypeScript allows nowhere but in a class.
//!
//! ```text
//! @group(1) @binding(0) declare const x: T       declare const x: group<1, binding<0, T>>
//! function f(@inout x: T)                        function f(x: inout<T>)
//! @diagnostic("off", "derivative_uniformity")    "diagnostic(off, derivative_uniformity)";
//! ```

use super::decorators::{Applied, QUALIFIERS};
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::types::annotation::{TypeList, applied};
use crate::frontend::errors;
use crate::frontend::syntax::{self, At, Parameter};
use crate::frontend::tree::{DiagnosticSetting, UniformityRule};
use crate::frontend::types::Scalar;
use crate::source::Span;
use naga::ResourceBinding;
use naga::diagnostic_filter::Severity;
use swc_ecma_ast::{Stmt, TsType};

/// A slot that an annotation names, and where it does.
pub type TypedSlot = (Option<ResourceBinding>, Span);

impl<'a> Checker<'a, '_> {
    /// The name and arguments of `written`, if it is one of `names` that the file has not declared.
    pub fn marker(&mut self, written: &'a TsType, names: &[&str]) -> Option<(&'a str, TypeList<'a>)> {
        applied(written).filter(|(name, _)| names.contains(name) && self.type_named(written).is_none())
    }

    /// A parameter's annotation, without `inout<...>` or `out<...>` around it.
    pub fn unqualified(&mut self, written: &'a TsType) -> &'a TsType {
        match self.marker(written, QUALIFIERS) {
            Some((_, [inner])) => inner,
            _ => written,
        }
    }

    /// The qualifiers of a parameter, in either spelling.
    pub fn qualifiers(&mut self, parameter: &Parameter<'a>) -> Vec<Applied<'a>> {
        let mut qualifiers = self.claim(self.program.decorators_in(parameter.lead), QUALIFIERS);
        if let Some(written) = parameter.ty
            && let Some((name, [_])) = self.marker(written, QUALIFIERS)
        {
            qualifiers.push(Applied { name, arguments: &[], span: written.at() });
        }
        qualifiers
    }

    /// Splits a resource's annotation into the slot that it names, if any, and the rest.
    pub fn typed_slot(&mut self, written: &'a TsType) -> (Option<TypedSlot>, &'a TsType) {
        let (group, rest) = match self.marker(written, &["group"]) {
            Some((_, [group, rest])) => (Some(&**group), &**rest),
            _ => (None, written),
        };
        let Some((_, [binding, ty])) = self.marker(rest, &["binding"]) else { return (None, written) };
        let slot = group.map_or(Some(0), |group| self.slot_number(group)).zip(self.slot_number(binding));
        (Some((slot.map(|(group, binding)| ResourceBinding { group, binding }), written.at())), ty)
    }

    fn slot_number(&mut self, written: &'a TsType) -> Option<u32> {
        match self.number_argument(written) {
            Some(Ok(number)) if number >= 0. && Scalar::I32.holds(number) => Some(number as u32),
            _ => {
                self.report_lasting(errors::attribute_is_no_whole_number(written.at()));
                None
            }
        }
    }

    /// Applies the `"diagnostic(...)"` of the compiled file, and of each file that gives it a function.
    pub fn apply_diagnostic_directives(&mut self) {
        let program = self.program;
        for (arguments, span) in &program.diagnostics {
            let file = self.request.sources.file(*span).span();
            if file == program.root.span
                || self.spend(self.functions.len(), Cost::Step)
                    && self.functions.iter().any(|(_, function)| file.contains(function.span.start))
            {
                self.set_severity(&arguments.split(',').map(str::trim).collect::<Vec<_>>(), *span, None);
            }
        }
    }

    /// Applies the `"diagnostic(...)"` at the start of the current function, and gives the statements after them.
    pub fn after_directives(&mut self, mut statements: &'a [Stmt]) -> &'a [Stmt] {
        while let Some((Stmt::Expr(first), rest)) = statements.split_first()
            && let Some(text) = syntax::string_literal(&first.expr)
            && let Some(arguments) = text.strip_prefix("diagnostic(").and_then(|rest| rest.strip_suffix(')'))
        {
            self.set_severity(
                &arguments.split(',').map(str::trim).collect::<Vec<_>>(),
                first.at(),
                Some(self.frame.instance.span),
            );
            statements = rest;
        }
        statements
    }

    /// `within` is the function that the setting holds in, unless that is the whole module.
    pub fn set_severity(&mut self, words: &[&str], span: Span, within: Option<Span>) {
        let severities = [
            ("off", Severity::Off),
            ("info", Severity::Info),
            ("warning", Severity::Warning),
            ("error", Severity::Error),
        ];
        let rules = [
            ("derivative_uniformity", UniformityRule::Derivative),
            ("subgroup_uniformity", UniformityRule::Subgroup),
            ("barrier_uniformity", UniformityRule::Barrier),
        ];
        let severity = severities.into_iter().find(|(word, _)| words.len() == 2 && *word == words[0]);
        let Some(((_, severity), (_, rule))) =
            severity.zip(rules.into_iter().find(|(word, _)| words.get(1) == Some(word)))
        else {
            return self.report_lasting(errors::malformed_diagnostic_setting(span));
        };
        self.spend(self.out.diagnostic_settings.len(), Cost::Step);
        match self.out.diagnostic_settings.iter().find(|earlier| (earlier.rule, earlier.within) == (rule, within)) {
            Some(earlier) if earlier.severity != severity => {
                self.report_lasting(errors::conflicting_diagnostic_settings(span, earlier.span))
            }
            Some(_) => {}
            None => self.out.diagnostic_settings.push(DiagnosticSetting { rule, severity, span, within }),
        }
    }
}
