//! Functions before they are instantiated, and their parameter types.

use super::annotation::thawed;
use super::decorators::{DIAGNOSTIC, QUALIFIERS, STAGES};
use super::instance::This;
use super::literal::Hint;
use super::scope::Symbol;
use super::{Checker, VarKind};
use crate::budget::Cost;
use crate::frontend::effects::{Place, Root};
use crate::frontend::errors;
use crate::frontend::ids::{ClassId, FunctionId, ScopeId, StructId};
use crate::frontend::resolve::{Item, Space};
use crate::frontend::syntax::{At, FunctionSyntax, Parameter, Pattern};
use crate::frontend::types::{Absence, Callable, Signature, Ty};
use crate::limits;
use crate::source::Span;
use std::rc::Rc;
use swc_atoms::Atom;
use swc_ecma_ast as ast;

pub struct Function<'a> {
    pub name: Atom,
    /// What its name in the module starts with, unless its receiver decides that.
    pub prefix: String,
    pub span: Span,
    pub syntax: Rc<FunctionSyntax<'a>>,
    pub scope: ScopeId,
    pub role: Role,
    /// What `this` is where a member is declared.
    pub this: This,
    /// The narrowing that holds whenever a closure runs.
    pub narrowed: Vec<(Place, Absence)>,
    pub is_instantiated: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Free,
    Exported,
    Entry,
    /// A method or an accessor, with the word that marks an accessor's name.
    Member(ClassId, &'static str),
    /// The constructor of this struct, and whether it only passes its arguments to the base's.
    Constructor(StructId, bool),
}

/// A function's parameters, for one list of type arguments.
pub struct Header<'a> {
    /// Binds the type arguments.
    pub scope: ScopeId,
    pub parameters: Vec<ParameterType<'a>>,
}

#[derive(Clone, Copy)]
pub struct ParameterType<'a> {
    /// `None` if it takes the type that its function is called with.
    pub ty: Option<Ty<'a>>,
    pub kind: VarKind,
    pub frozen: bool,
    pub has_default: bool,
}

impl<'a> ParameterType<'a> {
    pub fn plain(ty: Ty<'a>) -> Self {
        Self { ty: Some(ty), kind: VarKind::Parameter, frozen: false, has_default: false }
    }

    /// Whether an argument of type `given` stands for the default.
    pub fn takes_default(&self, given: Ty) -> bool {
        self.has_default && given == Ty::Absent(Absence::UNDEFINED)
    }
}

impl<'a> Checker<'a, '_> {
    /// Tells the decorator ledger about a function that may never be checked.
    pub(super) fn note_function(&mut self, syntax: &FunctionSyntax<'a>) {
        self.decorators.body(syntax.body.span(), false);
        for parameter in &syntax.parameters {
            self.claim(self.program.decorators_in(parameter.lead), QUALIFIERS);
        }
    }

    pub(super) fn new_function(
        &mut self,
        name: &Atom,
        prefix: String,
        span: Span,
        syntax: Rc<FunctionSyntax<'a>>,
        scope: ScopeId,
        role: Role,
    ) -> FunctionId {
        let (name, narrowed) = (name.clone(), Vec::new());
        self.functions.push(Function {
            name,
            prefix,
            span,
            syntax,
            scope,
            role,
            this: This::None,
            narrowed,
            is_instantiated: false,
        })
    }

    pub(super) fn function_item(
        &mut self,
        item: &'a Item<'a>,
        syntax: &Rc<FunctionSyntax<'a>>,
        annotation: Option<&'a ast::TsType>,
    ) -> Symbol<'a> {
        self.note_function(syntax);
        let prefix = self.prefix(item.scope);
        if syntax.suspends {
            self.report_lasting(errors::function_suspends(item.span));
            return Symbol::Failed;
        }
        if prefix.is_empty() {
            if item.name == "array" || Ty::numeric(&item.name).is_some() && item.name != "bool" {
                self.report_lasting(errors::function_hidden_by_constructor(item.span, &item.name));
            }
            for applied in self.claim(syntax.decorators, DIAGNOSTIC) {
                self.diagnostic_decorator(applied);
            }
            if !self.claim(syntax.decorators, STAGES).is_empty() {
                return Symbol::Entry(item);
            }
        }
        let role = if item.exported { Role::Exported } else { Role::Free };
        let function = self.new_function(&item.name, prefix.to_owned(), item.span, syntax.clone(), item.scope, role);
        Symbol::Function(
            Callable::Declared(function),
            annotation.and_then(|written| self.function_annotation(function, written)),
        )
    }

    /// The function type on a `const` or a field that holds `function`.
    pub(super) fn function_annotation(
        &mut self,
        function: FunctionId,
        written: &'a ast::TsType,
    ) -> Option<&'a Signature<'a>> {
        match self.annotation(written) {
            Ty::Signature(signature) => self
                .check_fit(Callable::Declared(function), signature, self.functions[function].span)
                .then_some(signature),
            Ty::Error => None,
            other => {
                self.report_lasting(errors::function_annotated_as_value(written.at(), &self.show(other)));
                None
            }
        }
    }

    /// A function written inside another.
    pub(super) fn closure(
        &mut self,
        name: &str,
        span: Span,
        syntax: FunctionSyntax<'a>,
        annotation: Option<&'a ast::TsType>,
    ) -> Callable {
        self.note_function(&syntax);
        if syntax.suspends {
            self.report(errors::closure_suspends(span));
        }
        let prefix = format!("{}_", self.frame.instance.name.get(..64).unwrap_or(&self.frame.instance.name));
        let function = self.new_function(&name.into(), prefix, span, syntax.into(), self.frame.scope, Role::Free);
        self.spend(1 + self.frame.flow.narrowed.len(), Cost::Node);
        for (place, excluded) in self.frame.flow.narrowed.clone() {
            let (Root::Var(id), true) = (place.root, place.path.is_empty()) else { continue };
            let (position, is_reference) = (self.out.vars[id].span.start, self.out.vars[id].is_reference());
            let owner = self.owner(id);
            if !is_reference && !owner.lessons.changing.contains(&position) {
                owner.promised.push(id);
                self.functions[function].narrowed.push((place, excluded));
            }
        }
        let signature = annotation.and_then(|written| self.function_annotation(function, written));
        self.frame.closures.push((function, signature));
        Callable::Declared(function)
    }

    pub(super) fn header(&mut self, function: FunctionId, type_arguments: &[Ty<'a>]) -> Rc<Header<'a>> {
        self.spend(type_arguments.len(), Cost::Item);
        let key = (function, type_arguments.to_vec());
        if let Some(header) = self.headers.get(&key) {
            return header.clone();
        }
        let Function { scope, role, this, span, ref syntax, .. } = self.functions[function];
        let syntax = syntax.clone();
        let scope = self.bind_type_arguments(scope, syntax.type_parameters, type_arguments);
        if syntax.parameters.len() > limits::PARAMETERS {
            self.report_lasting(errors::too_many_parameters(span));
        }
        let parameters = self.apart(scope, span, |checker| checker.parameter_types(&syntax, role, this));
        let failed = || vec![ParameterType::plain(Ty::Error); syntax.parameters.len()];
        let header = Rc::new(Header { scope, parameters: parameters.unwrap_or_else(failed) });
        self.headers.insert(key, header.clone());
        header
    }

    fn parameter_types(&mut self, syntax: &FunctionSyntax<'a>, role: Role, this: This) -> Vec<ParameterType<'a>> {
        let mut types: Vec<ParameterType> = Vec::new();
        for (index, parameter) in syntax.parameters.iter().enumerate() {
            let (written, frozen) = parameter.ty.map(thawed).unzip();
            let mut ty = match (written, parameter.default) {
                (Some(written), _) => Some(self.parameter_annotation(written)),
                (None, Some(default)) => Some(self.type_of_default(default, this, &syntax.parameters[..index], &types)),
                (None, None) => None,
            };
            let span = parameter.span;
            let error = match () {
                _ if matches!(parameter.pattern, Pattern::Other(ast::Pat::Rest(_))) => {
                    Some(errors::rest_parameter(span))
                }
                _ if parameter.optional && parameter.default.is_some() => {
                    Some(errors::optional_parameter_has_default(span))
                }
                _ if parameter.optional && index < syntax.required() => {
                    Some(errors::optional_parameter_before_required(span))
                }
                _ if role == Role::Entry && (parameter.optional || parameter.default.is_some()) => {
                    Some(errors::optional_entry_input(span))
                }
                _ if parameter.default.is_some() && ty.is_some_and(|ty| ty.absence().undefined) => {
                    Some(errors::defaulted_parameter_may_be_undefined(span))
                }
                _ if parameter.optional && matches!(ty, Some(Ty::Signature(_))) => {
                    Some(errors::optional_function_parameter(span))
                }
                _ => None,
            };
            if let Some(error) = error {
                ty = Some(self.refuse_type(error));
            } else if let (true, Some(inner)) = (parameter.optional, ty) {
                let inner = self.require_value(inner, parameter.span);
                ty = Some(self.out.types.optional(inner, Absence::UNDEFINED));
            }
            let kind = self.qualifier(parameter, role, ty);
            types.push(ParameterType {
                ty,
                kind,
                frozen: frozen == Some(true),
                has_default: parameter.default.is_some(),
            });
        }
        types
    }

    fn parameter_annotation(&mut self, written: &'a ast::TsType) -> Ty<'a> {
        match self.annotation(written) {
            ty @ (Ty::Signature(_)
            | Ty::Texture(_)
            | Ty::Sampler { .. }
            | Ty::BindingArray(..)
            | Ty::Array(..)
            | Ty::Struct(_)) => ty,
            ty => self.require_value(ty, written.at()),
        }
    }

    fn type_of_default(
        &mut self,
        default: &'a ast::Expr,
        this: This,
        earlier: &[Parameter<'a>],
        types: &[ParameterType<'a>],
    ) -> Ty<'a> {
        let scope = self.new_scope(self.frame.scope);
        let this = match this {
            This::Object(id) => Symbol::Var(self.new_var(&"self".into(), default.at(), Ty::Struct(id), VarKind::This)),
            This::Class(class) => Symbol::Class(class),
            _ => Symbol::Nothing,
        };
        self.set(scope, Space::Value, &"this".into(), default.at(), this);
        for (name, ty) in earlier.iter().zip(types).filter_map(|(parameter, ty)| Some((parameter.name()?, ty.ty))) {
            let var = self.new_var(&name.sym, name.at(), ty.unwrap_or(Ty::Error), VarKind::Parameter);
            self.set(scope, Space::Value, &name.sym, name.at(), Symbol::Var(var));
        }
        let ty = self.in_scope(scope, |checker| checker.value(default, Hint::None).ty);
        if ty.is_handle() { ty } else { self.require_value(ty, default.at()) }
    }

    fn qualifier(&mut self, parameter: &Parameter<'a>, role: Role, ty: Option<Ty<'a>>) -> VarKind {
        let written = self.claim(self.program.decorators_in(parameter.lead), QUALIFIERS);
        let Some(&applied) = written.first() else { return VarKind::Parameter };
        let error = match role {
            _ if written.len() > 1 => errors::parameter_has_two_qualifiers(applied.span),
            _ if parameter.default.is_some() || parameter.optional => {
                errors::optional_reference_parameter(applied.span)
            }
            Role::Entry => errors::entry_takes_reference(applied.span),
            Role::Member(_, "get_" | "set_") => errors::accessor_takes_reference(applied.span),
            _ if parameter.name().is_none() || ty.is_none_or(|ty| ty.is_handle() || matches!(ty, Ty::Signature(_))) => {
                errors::parameter_cannot_be_reference(applied.span)
            }
            _ if !self.takes(applied, 0..=0, &format!("@{}", applied.name)) => return VarKind::Parameter,
            _ => return if applied.name == "out" { VarKind::Out } else { VarKind::Inout },
        };
        self.report_lasting(error);
        VarKind::Parameter
    }
}
