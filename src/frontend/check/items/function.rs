//! Functions before they are instantiated, and their parameter types.

use super::decorators::{DIAGNOSTIC, QUALIFIERS, STAGES, WORKGROUP_SIZE};
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::body::flow::Path;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::call::instance::This;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::check::types::computed::Frozen;
use crate::frontend::check::wgsl::functions::WgslFunction;
use crate::frontend::errors;
use crate::frontend::ids::{ClassId, FunctionId, InstanceId, ScopeId, StructId};
use crate::frontend::resolve::Item;
use crate::frontend::syntax::{self, At, FunctionSyntax, Parameter, Pattern};
use crate::frontend::tree::{Step, VarKind};
use crate::frontend::types::{Absence, Callable, Field, Length, Signature, StructKind, Ty};
use crate::limits;
use crate::source::Span;
use std::rc::Rc;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Pat};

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
    pub narrowed: Vec<(Path, Absence)>,
    /// For a closure: the instance that it is written in.
    pub enclosing: Option<InstanceId>,
    pub is_instantiated: bool,
    /// Whether it is a closure in code that a constant drops.
    pub is_in_dropped_code: bool,
    /// What `@workgroup_size` says.
    pub workgroup_size: Option<(u32, Span)>,
    /// Its code, if that is WGSL. Its syntax then has only the names of its parameters.
    pub wgsl: Option<WgslFunction<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Free,
    Exported,
    Entry,
    Member(ClassId, MemberRole),
    /// The constructor of this struct, and whether it only passes its arguments to the base's.
    Constructor(StructId, bool),
}

#[derive(Clone, Copy, PartialEq)]
pub enum MemberRole {
    Method,
    Getter,
    Setter,
}

impl MemberRole {
    /// What stands before the member's name in the module.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Method => "",
            Self::Getter => "get_",
            Self::Setter => "set_",
        }
    }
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
    pub frozen: Frozen,
    pub has_default: bool,
}

impl<'a> ParameterType<'a> {
    pub fn plain(ty: Ty<'a>) -> Self {
        Self { ty: Some(ty), kind: VarKind::Parameter, frozen: Frozen::No, has_default: false }
    }

    pub fn hint(&self) -> Hint<'a> {
        self.ty.map_or(Hint::None, Hint::Type)
    }

    /// What its name means when it is given `callable`.
    pub fn function_symbol(&self, callable: Callable) -> Symbol<'a> {
        Symbol::Function(callable, if let Some(Ty::Signature(signature)) = self.ty { Some(signature) } else { None })
    }

    /// Whether an argument of type `given` stands for the default.
    pub fn takes_default(&self, given: Ty) -> bool {
        self.has_default && given == Ty::Absent(Absence::UNDEFINED)
    }
}

/// Each name with its default, if `parameter` is `{ a = 1, b = 2 } = {}`.
fn options<'a>(parameter: &Parameter<'a>) -> Option<Vec<(&'a ast::Ident, &'a ast::Expr)>> {
    let Pattern::Other(Pat::Object(pattern)) = parameter.pattern else { return None };
    parameter.default?.as_object().filter(|default| default.props.is_empty() && !pattern.props.is_empty())?;
    pattern.props.iter().map(|entry| Some((&entry.as_assign()?.key.id, entry.as_assign()?.value.as_deref()?))).collect()
}

impl<'a> Checker<'a, '_> {
    /// Tells the decorator ledger about a function that may never be checked.
    pub fn note_function(&mut self, syntax: &FunctionSyntax<'a>) {
        self.decorators.note_body(syntax.body.span());
        for parameter in &syntax.parameters {
            self.claim(self.program.decorators_in(parameter.lead), QUALIFIERS);
        }
    }

    pub fn new_function(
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
            enclosing: None,
            is_instantiated: false,
            is_in_dropped_code: false,
            workgroup_size: None,
            wgsl: None,
        })
    }

    pub fn function_item(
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
            for applied in self.claim(syntax.decorators, DIAGNOSTIC) {
                self.diagnostic_decorator(applied);
            }
            if !self.claim(syntax.decorators, STAGES).is_empty() {
                return Symbol::Entry(item);
            }
        }
        let role = if item.exported { Role::Exported } else { Role::Free };
        let function = self.new_function(&item.name, prefix.to_owned(), item.span, syntax.clone(), item.scope, role);
        let size = self.claim(syntax.decorators, WORKGROUP_SIZE).pop();
        self.functions[function].workgroup_size = size.and_then(|size| self.kernel_workgroup_size(size));
        Symbol::Function(
            Callable::Declared(function),
            annotation.and_then(|written| self.function_annotation(function, written)),
        )
    }

    /// The function type on a `const` or a field that holds `function`.
    pub fn function_annotation(&mut self, function: FunctionId, written: &'a ast::TsType) -> Option<&'a Signature<'a>> {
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
    pub fn closure(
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
        self.functions[function].enclosing = Some(self.frame.id);
        self.functions[function].is_in_dropped_code = self.is_excused();
        // It may run at any later time, so it keeps only the narrowing of variables that never change.
        for (path, excluded) in self.frame.flow.narrowed.clone() {
            let (binding, is_reference) = (self.locals[path.var].binding, self.out.vars[path.var].kind.is_reference());
            let owner = self.owner(path.var);
            if matches!(path.steps[..], [] | [Step::Member(_)])
                && !is_reference
                && !owner.decisions.changing.contains(&binding)
            {
                owner.promised.push(path.var);
                self.functions[function].narrowed.push((path, excluded));
            }
        }
        let signature = annotation.and_then(|written| self.function_annotation(function, written));
        self.frame.closures.push((function, signature));
        Callable::Declared(function)
    }

    pub fn header(&mut self, function: FunctionId, type_arguments: &[Ty<'a>]) -> Rc<Header<'a>> {
        self.spend(type_arguments.len(), Cost::Item);
        let key = (function, type_arguments.to_vec());
        if let Some(header) = self.headers.get(&key) {
            return header.clone();
        }
        let Function { scope, role, this, span, ref syntax, wgsl, .. } = self.functions[function];
        let syntax = syntax.clone();
        let scope = self.bind_type_arguments(scope, syntax.type_parameters, type_arguments);
        if syntax.parameters.len() > limits::PARAMETERS {
            self.report_lasting(errors::too_many_parameters(span));
        }
        let parameters = self.in_declaration(scope, span, |checker| match wgsl {
            Some(wgsl) => checker.wgsl_parameters(wgsl, &syntax),
            None => checker.parameter_types(&syntax, role, this),
        });
        let failed = || vec![ParameterType::plain(Ty::Error); syntax.parameters.len()];
        let header = Rc::new(Header { scope, parameters: parameters.unwrap_or_else(failed) });
        self.headers.insert(key, header.clone());
        header
    }

    fn parameter_types(&mut self, syntax: &FunctionSyntax<'a>, role: Role, this: This) -> Vec<ParameterType<'a>> {
        let mut types: Vec<ParameterType> = Vec::new();
        for (index, parameter) in syntax.parameters.iter().enumerate() {
            let (written, frozen) = parameter
                .ty
                .map(|written| {
                    let written = self.unqualified(written);
                    self.thawed(written)
                })
                .unzip();
            let mut ty = match (written, parameter.default) {
                (Some(written), _) if role == Role::Exported && self.marker(written, &["Set", "Map"]).is_some() => {
                    Some(self.refuse_type(errors::collections_not_built(written.at())))
                }
                (Some(written), _) => Some(self.parameter_annotation(written)),
                (None, Some(default)) => Some(match options(parameter) {
                    Some(options) => {
                        let field = |(name, default): (&ast::Ident, _)| {
                            let ty = self.type_of_default(default, this, &syntax.parameters[..index], &types);
                            Field {
                                omissible: true,
                                ..Field::new(
                                    name.sym.clone(),
                                    name.at(),
                                    self.out.types.optional(ty, Absence::UNDEFINED),
                                )
                            }
                        };
                        let fields = options.into_iter().map(field).collect();
                        self.anonymous_struct(parameter.span, StructKind::Plain, fields, None)
                    }
                    None => self.type_of_default(default, this, &syntax.parameters[..index], &types),
                }),
                (None, None) => None,
            };
            let span = parameter.span;
            self.note_switch(parameter.name().map_or(span, syntax::name_span), parameter.ty);
            let error = match () {
                _ if parameter.is_rest && (role == Role::Entry || !matches!(ty, Some(Ty::Array(..) | Ty::Error))) => {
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
            } else if let (true, Some(inner)) = (parameter.optional, ty.filter(|ty| !ty.is_erased())) {
                let inner = self.require_value_or_handle(inner, parameter.span);
                ty = Some(self.out.types.optional(inner, Absence::UNDEFINED));
            }
            let kind = self.qualifier(parameter, role, ty);
            types.push(ParameterType {
                ty,
                kind,
                frozen: frozen.unwrap_or_default(),
                has_default: parameter.default.is_some(),
            });
        }
        types
    }

    fn parameter_annotation(&mut self, written: &'a ast::TsType) -> Ty<'a> {
        match self.annotation(written) {
            ty @ (Ty::Signature(_) | Ty::Missing(_) | Ty::BindingArray(..) | Ty::Array(..) | Ty::Struct(_)) => ty,
            ty => self.require_value_or_handle(ty, written.at()),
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
        self.scope_mut(scope).this = match this {
            This::Object(id) => {
                Some(Symbol::Var(self.new_var(&"self".into(), default.at(), Ty::Struct(id), VarKind::This)))
            }
            This::Class(class) => Some(Symbol::Class(class)),
            This::None | This::New(_) => None,
        };
        for (parameter, ty) in
            earlier.iter().zip(types).map(|(parameter, declared)| (parameter, declared.ty.unwrap_or(Ty::Error)))
        {
            match parameter.pattern {
                Pattern::Name(name) => _ = self.define_var(scope, name, ty, VarKind::Parameter),
                Pattern::Other(pattern) => {
                    let whole = Typed::stand_in(ty, parameter.span);
                    self.in_scope(scope, |checker| checker.destructure(pattern, whole, VarKind::Const));
                }
            }
        }
        let ty = self.in_scope(scope, |checker| checker.fixed_value(default).ty);
        self.require_value_or_handle(ty, default.at())
    }

    fn qualifier(&mut self, parameter: &Parameter<'a>, role: Role, ty: Option<Ty<'a>>) -> VarKind {
        let written = self.qualifiers(parameter);
        let Some(&applied) = written.first() else { return VarKind::Parameter };
        let error = match role {
            _ if matches!(ty, Some(Ty::Missing(_))) => return VarKind::Parameter,
            // The host's buffer is written either way.
            Role::Exported
                if applied.name == "inout"
                    && written.len() == 1
                    && matches!(ty, Some(Ty::Array(_, Length::Runtime))) =>
            {
                return VarKind::Parameter;
            }
            _ if written.len() > 1 => errors::parameter_has_two_qualifiers(applied.span),
            _ if parameter.default.is_some() || parameter.optional => {
                errors::optional_reference_parameter(applied.span)
            }
            Role::Entry => errors::entry_takes_reference(applied.span),
            Role::Member(_, MemberRole::Getter | MemberRole::Setter) => errors::accessor_takes_reference(applied.span),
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
