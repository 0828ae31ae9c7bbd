//! `_ = value`, which drops a value, and makes an entry use a resource that it does not read.

use crate::frontend::check::Checker;
use crate::frontend::check::call::inputs::Inputs;
use crate::frontend::check::call::invoke::CallSite;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::ids::GlobalId;
use crate::frontend::tree::{GlobalKind, Kind};
use crate::frontend::types::{Length, Ty};

impl<'a> Checker<'a, '_> {
    pub fn drop_value(&mut self, dropped: Typed<'a>) {
        let is_supplied =
            |id: GlobalId| matches!(self.out.globals[id].kind, GlobalKind::Resource(..) | GlobalKind::Override(_));
        let is_used = self.kind(dropped.node).is_place() && self.memory_of(&dropped).is_some_and(is_supplied);
        let evaluated = match (is_used, self.built_in_function(crate::frontend::resolve::BuiltIn::Helpers, "mention")) {
            // Every target counts an argument as a use.
            (true, Some(function)) => {
                let (span, sample) = (dropped.span, self.sample_of(dropped));
                self.call_site(CallSite::new(function, span), Inputs::ready([sample]))
            }
            _ => dropped,
        };
        self.frame.statements.push(evaluated.node);
    }

    /// A small value that depends on `place`, and that a function can take.
    fn sample_of(&mut self, place: Typed<'a>) -> Typed<'a> {
        let span = place.span;
        match place.ty {
            Ty::Texture(_) => self.builtin_named("textureDimensions", [place], span),
            Ty::Atomic(_) => self.builtin_named("atomicLoad", [place], span),
            Ty::Array(_, Length::Runtime) => self.builtin_named("arrayLength", [place], span),
            Ty::Struct(id) if self.out.types.structs[id].fields.is_empty() => place,
            Ty::Struct(_) | Ty::Array(..) | Ty::Record(..) | Ty::BindingArray(..) => {
                let first = self.node(Kind::Part(place.node, 0), self.out.types.part(place.ty, 0), span);
                self.sample_of(Typed { access: Access::Part, ..first })
            }
            _ => self.read(place),
        }
    }
}
