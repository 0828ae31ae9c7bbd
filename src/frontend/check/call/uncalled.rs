//! Functions that take a callback or a `T[]`, and that nothing calls, are checked with stand-ins.

use super::inputs::Inputs;
use super::instance::{InstanceKey, This};
use crate::diagnostic::Diagnostic;
use crate::frontend::check::Checker;
use crate::frontend::check::frame::Outermost;
use crate::frontend::check::items::function::ParameterType;
use crate::frontend::check::typed::Typed;
use crate::frontend::ids::{FunctionId, TyId};
use crate::frontend::types::{Callable, Length, Signature, Ty};
use crate::source::Span;

/// The length of the stand-in for a sized array. Few programs name a later element.
const ASSUMED_LENGTH: u32 = 256;

impl<'a> Checker<'a, '_> {
    pub fn check_uncalled_functions(&mut self) {
        for (function, this) in std::mem::take(&mut self.uncalled) {
            if self.functions[function].is_instantiated {
                continue;
            }
            // Either may be what the author has in mind, so only a mistake with both is one.
            let mut with_buffers = self.mistakes_assuming(function, this, Length::Runtime);
            let with_lists = self.mistakes_assuming(function, this, Length::Fixed(ASSUMED_LENGTH));
            with_buffers
                .retain(|error| with_lists.iter().any(|other| (other.span, other.code) == (error.span, error.code)));
            self.lasting.0.append(&mut with_buffers);
        }
    }

    /// The mistakes in `function` if its `T[]` parameters have `length`. Nothing calls that instance.
    fn mistakes_assuming(&mut self, function: FunctionId, this: This, length: Length) -> Vec<Diagnostic> {
        let (span, header) = (self.functions[function].span, self.header(function, &[]));
        let stand_in = |parameter: &ParameterType<'a>| match parameter.ty.unwrap_or(Ty::Error) {
            ty @ Ty::Signature(_) => Ty::Function(Callable::Assumed(self.out.types.intern(ty))),
            Ty::Array(element, Length::Runtime) => Ty::Array(element, length),
            ty => ty,
        };
        let parameters = header.parameters.iter().map(stand_in).collect();
        let instance = self.instantiate(InstanceKey::new(function, this, parameters), span);
        instance.map(|instance| self.notes[instance].report.0.clone()).unwrap_or_default()
    }

    /// The function type of the stand-in for a callback.
    pub fn assumed_signature(&self, ty: TyId) -> Option<&'a Signature<'a>> {
        if let Ty::Signature(signature) = self.out.types[ty] { Some(signature) } else { None }
    }

    pub fn call_assumed(&mut self, ty: TyId, inputs: Inputs<'a>, span: Span) -> Typed<'a> {
        let signature = self.assumed_signature(ty);
        match signature.filter(|signature| self.evaluate_through("the callback", signature, inputs, span).is_some()) {
            Some(Signature { result: Ty::Void, .. }) => Typed::stand_in(Ty::Void, span),
            // A mistake fits everywhere, a statement of its own included.
            _ if self.frame.outermost == (Outermost { span, is_dropped: true }) => Typed::error(span),
            found => Typed::stand_in(found.map_or(Ty::Error, |signature| signature.result), span),
        }
    }
}
