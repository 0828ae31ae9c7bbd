//! Default arguments, which are filled in at the call.
//!
//! A default runs after all the written arguments, and may read those before it. So where that
//! matters, each argument is first given a variable: `f(a(), undefined, b())` becomes
//! `{ let x = a(); let z = b(); let y = x * 2; f(x, y, z) }`.

use super::inputs::Input;
use super::instance::This;
use crate::Few;
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::items::function::{Header, ParameterType};
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::ids::{FunctionId, InstanceId, ScopeId, VarId};
use crate::frontend::syntax::{At, Parameter, Pattern};
use crate::frontend::tree::{Effects, Kind, VarKind};
use crate::frontend::types::{Absence, Length, Ty};
use crate::limits;
use crate::source::Span;
use swc_ecma_ast::{Expr, Pat};

/// The arguments of a call, one for each parameter.
pub struct Arguments<'a> {
    pub object: Option<Typed<'a>>,
    pub values: Few<Typed<'a>>,
    /// Those written past the last parameter.
    pub dropped: Few<Typed<'a>>,
    /// The variables through which defaults see the arguments, each with its parameter's index.
    pub named: Vec<(VarId, usize)>,
}

/// A function that is being called, with its type arguments known.
#[derive(Clone, Copy)]
pub struct Callee<'h, 'a> {
    pub function: FunctionId,
    pub this: This,
    pub header: &'h Header<'a>,
    pub call: Span,
}

impl<'a> Checker<'a, '_> {
    /// Gives a value to each parameter that the call leaves out. This may emit statements. Gives what
    /// the defaults involve, unless they are all constants.
    pub fn fill_defaults(&mut self, callee: Callee<'_, 'a>, arguments: &mut Arguments<'a>) -> Option<Effects> {
        let outer = self.frame.default_effects.take();
        self.fill_each_default(callee, arguments);
        std::mem::replace(&mut self.frame.default_effects, outer)
    }

    /// JavaScript runs a default after the patterns before it. Here those are in the callee, so this refuses the call
    /// if a write could show that.
    pub fn check_order_of_defaults(&mut self, callee: InstanceId, defaults: Option<Effects>, call: Span) {
        if let Some((defaults, prologue)) = defaults.zip(self.notes[callee].prologue)
            && (defaults.writes() || prologue.contains(Effects::OUTER_WRITE))
        {
            self.report(errors::default_runs_too_early(call));
        }
    }

    fn fill_each_default(&mut self, callee: Callee<'_, 'a>, arguments: &mut Arguments<'a>) {
        let (parameters, syntax) = (&callee.header.parameters, self.functions[callee.function].syntax.clone());
        let has_gap = arguments.values.iter().zip(parameters).any(|(value, each)| each.takes_default(value.ty));
        if !has_gap && arguments.values.len() == parameters.len() {
            return;
        }
        let scope = self.new_scope(callee.header.scope);
        match callee.this {
            This::Class(class) => self.scope_mut(scope).this = Some(Symbol::Class(class)),
            _ if !syntax.is_arrow => self.scope_mut(scope).this = None,
            _ => {}
        }
        let may_read_arguments = |default: &Expr| {
            let mut mentioned = self.program.locals(syntax.span).mentioned_in(default.at());
            arguments.object.is_some() && !default.is_lit()
                || mentioned
                    .any(|local| syntax.span.contains(local.span.start) && !default.at().contains(local.span.start))
        };
        let mut defaults = syntax.parameters[arguments.values.len()..].iter().filter_map(|parameter| parameter.default);
        if has_gap || defaults.any(may_read_arguments) {
            return self.fill_through_variables(callee, scope, arguments);
        }
        for index in arguments.values.len()..parameters.len() {
            arguments.values.push(self.omitted(callee, scope, index));
        }
    }

    fn fill_through_variables(&mut self, callee: Callee<'_, 'a>, scope: ScopeId, arguments: &mut Arguments<'a>) {
        let (parameters, syntax) = (&callee.header.parameters, self.functions[callee.function].syntax.clone());
        if let Some(object) = &mut arguments.object {
            let this = self.new_var(&"self".into(), object.span, object.ty, VarKind::Const);
            self.initialize(this, object.clone());
            self.scope_mut(scope).this = Some(Symbol::Var(this));
            *object = self.variable(this, object.span);
        }
        let mut written = Few::new();
        for (index, value) in std::mem::take(&mut arguments.values).into_iter().enumerate() {
            written.push(if parameters[index].takes_default(value.ty) {
                self.emit_effect(&value);
                None
            } else {
                Some(self.hold_argument(value, &syntax.parameters[index], parameters[index]))
            });
        }
        std::mem::take(&mut arguments.dropped).iter().for_each(|dropped| self.emit_effect(dropped));
        written.resize(parameters.len(), None);
        for (index, (held, parameter)) in written.into_iter().zip(&syntax.parameters).enumerate() {
            let (value, var) = held.unwrap_or_else(|| {
                let value = self.omitted(callee, scope, index);
                self.hold_argument(value, parameter, parameters[index])
            });
            // A default sees only the parameters before its own.
            let var = var.or_else(|| self.view_of_reference(&value, parameters[index]));
            self.show_argument(scope, parameter, parameters[index], &value, var);
            arguments.named.extend(var.map(|var| (var, index)));
            arguments.values.push(value);
        }
    }

    /// Evaluates an argument here. Gives what stands for it at the call, and the variable that holds it.
    fn hold_argument(
        &mut self,
        value: Typed<'a>,
        written: &Parameter<'a>,
        declared: ParameterType<'a>,
    ) -> (Typed<'a>, Option<VarId>) {
        if value.ty.is_erased() || value.ty.is_error() {
            return (value, None);
        }
        if declared.kind.is_reference() {
            return (self.keep(&value), None);
        }
        let (name, span) = (written.name().map_or("argument".into(), |name| name.sym.clone()), value.span);
        let kind = if value.ty.is_object() || value.ty.is_handle() { VarKind::Const } else { VarKind::Let };
        let var = self.new_var(&name, span, value.ty, kind);
        self.initialize(var, value);
        let place = self.variable(var, span);
        (self.read(place), Some(var))
    }

    /// A constant that holds what an `@inout` argument does, once the written arguments have run.
    fn view_of_reference(&mut self, reference: &Typed<'a>, declared: ParameterType<'a>) -> Option<VarId> {
        (declared.kind == VarKind::Inout && !reference.ty.is_error()).then(|| {
            let (var, place) =
                (self.new_var(&"current".into(), reference.span, reference.ty, VarKind::Const), self.again(reference));
            let value = self.read(place);
            self.initialize(var, value);
            var
        })
    }

    /// Makes the names of a parameter mean its argument in `scope`.
    fn show_argument(
        &mut self,
        scope: ScopeId,
        written: &Parameter<'a>,
        declared: ParameterType<'a>,
        value: &Typed<'a>,
        var: Option<VarId>,
    ) {
        match (written.pattern, value.ty, var) {
            (Pattern::Name(name), Ty::Function(callable), _) => {
                self.define(scope, name, declared.function_symbol(callable))
            }
            (Pattern::Name(name), Ty::Missing(condition), _) => self.define(scope, name, Symbol::Missing(condition)),
            (Pattern::Name(name), Ty::Error, _) => self.define(scope, name, Symbol::Failed),
            (Pattern::Name(name), _, Some(var)) => self.define(scope, name, Symbol::Var(var)),
            // The callee takes it apart again, so this must not call a getter.
            (Pattern::Other(pattern), ty, Some(var)) if !self.calls_getter(pattern, ty) => {
                self.in_scope(scope, |checker| {
                    let whole = checker.variable(var, written.span);
                    checker.destructure(pattern, whole, VarKind::Const);
                })
            }
            _ => {}
        }
    }

    fn calls_getter(&mut self, pattern: &'a Pat, ty: Ty<'a>) -> bool {
        let take_apart = |checker: &mut Self| {
            let scope = checker.new_scope(checker.frame.scope);
            let source = Typed::stand_in(ty, pattern.at());
            checker.block_of(source.span, |checker| {
                checker.in_scope(scope, |checker| checker.destructure(pattern, source, VarKind::Const))
            });
        };
        self.out.types.measure(ty).holds.instance
            && self.peek(|checker| checker.with_effects(take_apart)).1.contains(Effects::WORK)
    }

    /// The argument for the parameter at `index`, which the call leaves out.
    fn omitted(&mut self, callee: Callee<'_, 'a>, scope: ScopeId, index: usize) -> Typed<'a> {
        let declared = callee.header.parameters[index];
        let written = self.functions[callee.function].syntax.parameters[index];
        if let (true, Some(Ty::Array(element, Length::Runtime))) = (written.is_rest, declared.ty) {
            let none = self.node_list([]);
            return self.node(Kind::Compose(none), Ty::Array(element, Length::Fixed(0)), callee.call);
        }
        let Some(value) = written.default else {
            let absent = self.undefined(callee.call);
            return match declared.ty.unwrap_or(Ty::Error) {
                ty @ Ty::Missing(_) => Typed::stand_in(ty, callee.call),
                ty => self.coerce(absent, ty),
            };
        };
        if self.frame.defaults.contains(&value.at()) || self.frame.defaults.len() > limits::NESTED_COPIES {
            return self.refuse(errors::default_needs_itself(callee.call));
        }
        self.spend(1, Cost::Declaration);
        self.checked_units.insert(value.at());
        self.frame.defaults.push(value.at());
        let construction = self.frame.construction.take();
        let (typed, effects) = self.in_scope(scope, |checker| {
            checker.with_effects(|checker| {
                let typed = checker.argument(Input::Written(value), declared);
                checker.pass(typed, declared)
            })
        });
        if typed.constant.is_none() && !typed.ty.is_erased() {
            *self.frame.default_effects.get_or_insert_default() |= effects;
        }
        self.frame.construction = construction;
        self.frame.defaults.pop();
        typed
    }

    /// A function that is a default shares the earlier parameters with the callee's body, but here
    /// each has its own. Refuses the call if an assignment could show that.
    pub fn check_shared_parameters(&mut self, callee: InstanceId, arguments: &Arguments<'a>, call: Span) {
        let first = usize::from(arguments.object.is_some());
        for &(var, index) in &arguments.named {
            let instance = &self.out.instances[callee];
            let Some(&is_assigned) = instance.captures.get(&var) else { continue };
            let before = arguments.values[..index].iter().filter(|value| !value.ty.is_erased());
            let own = &self.out.vars[instance.parameters[first + before.count()]];
            if is_assigned || own.is_assigned {
                self.report(errors::default_shares_assigned_parameter(call, &own.name, own.span));
            }
        }
    }

    /// Checks the defaults of a function, in case no call leaves them out.
    pub fn check_defaults(&mut self, function: FunctionId, this: This, header: &Header<'a>) {
        let (span, syntax) = (self.functions[function].span, self.functions[function].syntax.clone());
        if syntax.parameters.iter().all(|parameter| parameter.default.is_none()) {
            return;
        }
        let value = |declared: &ParameterType<'a>| {
            let ty = if declared.has_default { Some(Ty::Absent(Absence::UNDEFINED)) } else { declared.ty };
            Typed::stand_in(ty.unwrap_or(Ty::Error), span)
        };
        let object = if let This::Object(id) = this { Some(Typed::stand_in(Ty::Struct(id), span)) } else { None };
        let values = header.parameters.iter().map(value).collect();
        let mut arguments = Arguments { object, values, dropped: Few::new(), named: Vec::new() };
        self.in_declaration(header.scope, span, |checker| {
            checker.frame.function = Some(function);
            checker.fill_defaults(Callee { function, this, header, call: span }, &mut arguments);
        });
    }
}
