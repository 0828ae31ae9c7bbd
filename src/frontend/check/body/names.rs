//! Names as expressions: variables, globals, functions and `this`.

use crate::frontend::builtins::{Builtin, CONSTANTS, Intrinsic, Restricted};
use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::errors::Sought;
use crate::frontend::ids::{GlobalId, NodeId, VarId};
use crate::frontend::syntax::{At, NumberLiteral};
use crate::frontend::tree::{GlobalKind, Kind, Var, VarKind};
use crate::frontend::types::{Callable, ENUM, Ty};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast as ast;

/// What the code around a name or a member does with it.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    Read,
    Write,
    /// Both, as `+=` does.
    Update,
}

impl<'a> Checker<'a, '_> {
    pub fn this(&mut self, span: Span) -> Typed<'a> {
        match self.this_symbol() {
            Some(Symbol::Var(_)) if self.frame.construction.is_some_and(|built| !built.is_ready) => {
                self.refuse(errors::this_before_super(span))
            }
            Some(Symbol::Var(this)) => self.variable(this, span),
            Some(_) => self.refuse(errors::static_this_as_value(span)),
            None => self.refuse(errors::this_outside_method(span)),
        }
    }

    pub fn name(&mut self, name: &'a ast::Ident, usage: Usage) -> Typed<'a> {
        let (text, span) = (name.sym.as_str(), name.at());
        if let Some(symbol) = self.lookup(name) {
            return self.symbol(symbol, text, span, usage);
        }
        if let Some(constant) = CONSTANTS.iter().find(|constant| constant.is_free && constant.name == text) {
            return self.number(NumberLiteral { value: constant.value, is_integer: false }, span);
        }
        match Builtin::named(text) {
            Some(forms) => self.node(Kind::Nothing, Ty::Function(Callable::Builtin(forms[0].name)), span),
            None if text == "console" => self.refuse(errors::console_as_value(span)),
            None if text == "undefined" => self.undefined(span),
            None if Intrinsic::named(text) == Some(Intrinsic::Discard) => self.refuse(errors::discard_as_value(span)),
            None => {
                self.report_unknown(Sought::Value, &name.sym, span);
                Typed::error(span)
            }
        }
    }

    pub fn symbol(&mut self, symbol: Symbol<'a>, name: &str, span: Span, usage: Usage) -> Typed<'a> {
        match symbol {
            Symbol::Var(var) => {
                if usage != Usage::Write {
                    self.require_assigned(var, span);
                }
                self.mention(self.out.vars[var].span);
                let typed = self.variable(var, span);
                match self.locals[var].seen_as_optional {
                    None => typed,
                    Some(absence) if usage == Usage::Read => {
                        let view = self.convert(typed.clone(), self.out.types.optional(typed.ty, absence));
                        Typed { access: Access::Returned, ..view }
                    }
                    // It needs storage that can be absent after all.
                    Some(_) => {
                        let binding = self.locals[var].binding;
                        let owner = self.owner(var);
                        owner.needs_retry |= owner.decisions.changing.insert(binding);
                        Typed::error(span)
                    }
                }
            }
            Symbol::Global(global) => self.global(global, span),
            Symbol::EnumMember(value) => self.literal(ENUM, span, Const::Number(value.into())),
            Symbol::EnumKey(keys, rank) => self.literal(Ty::Key(keys), span, Const::Number(rank.into())),
            Symbol::Function(callable, _) => self.node(Kind::Nothing, Ty::Function(callable), span),
            Symbol::Failed => Typed::error(span),
            Symbol::Missing(condition) => self.refuse_missing(name, span, condition),
            Symbol::Pending(declared) => self.refuse(errors::used_before_declaration(span, name, declared)),
            Symbol::Entry(_) => self.refuse(errors::entry_as_value(span, name)),
            Symbol::Brand => self.refuse(errors::symbol_as_value(span, name)),
            Symbol::Namespace(scope) if self.program.is_file(scope) => self.refuse(errors::module_as_value(span, name)),
            _ => self.refuse(errors::name_is_not_a_value(span, name)),
        }
    }

    /// The place of a variable, with the type that it has now.
    pub fn variable(&mut self, id: VarId, span: Span) -> Typed<'a> {
        let Var { ty, kind, ref constant, .. } = self.out.vars[id];
        let typed = self.known_node(Kind::Local(id), ty, span, constant.clone());
        if typed.constant.is_none() {
            self.capture(id, false);
        }
        let access = if kind == VarKind::This { Access::Returned } else { Access::Variable };
        Typed { access, ..typed }
    }

    /// The optional parameter that `node` names, if this instance has the object itself for it.
    pub fn viewed_parameter(&self, node: NodeId) -> Option<VarId> {
        let Kind::Convert(inner) = self.kind(self.tree().underlying(node)) else { return None };
        let Kind::Local(var) = self.kind(inner) else { return None };
        self.locals[var].seen_as_optional.map(|_| var)
    }

    fn global(&mut self, id: GlobalId, span: Span) -> Typed<'a> {
        self.mention(self.out.globals[id].span);
        self.out.may_vary |= !self.frame.flow.reachable;
        let global = &self.out.globals[id];
        let writes = |access| access != naga::StorageAccess::LOAD;
        let writes_texels = matches!(global.ty, Ty::Texture(texture) if texture.access().is_some_and(writes));
        let (name, declared) = (global.name.as_str(), global.span);
        match global.kind {
            GlobalKind::Workgroup => self.restrict(Restricted::WorkgroupMemory, Atom::new(name), span),
            GlobalKind::TaskPayload => self.restrict(Restricted::TaskPayload, Atom::new(name), span),
            _ if global.is_shared() || writes_texels => {
                self.restrict(Restricted::WritableResource, Atom::new(name), span)
            }
            GlobalKind::Constant(_) if declared.start > span.start && self.is_initializing(span, declared) => {
                return self.refuse(errors::used_before_declaration(span, name, declared));
            }
            _ => {}
        }
        let global = &self.out.globals[id];
        let constant = if let GlobalKind::Constant(value) = &global.kind { Some(value.clone()) } else { None };
        Typed { access: Access::Variable, ..self.known_node(Kind::Global(id), global.ty, span, constant) }
    }
}
