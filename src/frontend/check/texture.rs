//! Calls of texture functions.

use super::arguments::Input;
use super::expr::Typed;
use super::literal::Hint;
use super::{Checker, Traits};
use crate::diagnostic::Code;
use crate::frontend::builtins::{Builtin, Role, TextureOp};
use crate::frontend::types::{Scalar, Ty};
use crate::passes::Restricted;
use crate::source::Span;
use naga::StorageAccess;

impl<'a> Checker<'a, '_> {
    pub(super) fn texture_call(
        &mut self,
        builtin: &'static Builtin,
        op: TextureOp,
        mut inputs: Vec<Input<'a>>,
        span: Span,
    ) -> Option<Typed<'a>> {
        let name = builtin.name;
        self.involves(Traits::WORK);
        // The texture decides the signature. Only `textureGather` has something before it.
        let mut found = None;
        for input in inputs.iter_mut().take(if op == TextureOp::Gather { 2 } else { 1 }) {
            let typed = self.input_value(std::mem::replace(input, Input::Ready(Typed::error(span))), Hint::None);
            found = Some((typed.ty, typed.span));
            *input = Input::Ready(typed);
            if matches!(found, Some((Ty::Texture(_) | Ty::Error, _))) {
                break;
            }
        }
        let (texture, at) = match found {
            Some((Ty::Texture(texture), at)) => (texture, at),
            Some((Ty::Error, _)) => return None,
            _ => {
                let help = format!("the arguments are: {}", builtin.names.replace(' ', ", "));
                self.error(
                    Code::WrongTexture,
                    found.map_or(span, |(_, at)| at),
                    format!("`{name}` needs a texture here"),
                )
                .help(help);
                return None;
            }
        };
        if texture.access() == Some(StorageAccess::LOAD | StorageAccess::STORE) && op != TextureOp::Store {
            self.restrict(Restricted::Write, name, span);
        }
        let signature = op
            .signature(texture)
            .map_err(|need| self.error(Code::WrongTexture, at, format!("`{name}` needs {need}, not `{texture}`")))
            .ok()?;
        let most = signature.parameters.len();
        if !self.check_count(name, &inputs, most - usize::from(signature.last_is_optional), most, span) {
            let roles: Vec<_> =
                signature.parameters.iter().map(|(role, _)| format!("{role:?}").to_lowercase()).collect();
            self.frame.instance.report.0.last_mut()?.help(format!("for `{texture}` they are: {}", roles.join(", ")));
            return None;
        }
        let mut is_sound = true;
        for (input, (role, ty)) in inputs.into_iter().zip(signature.parameters) {
            let takes_either = ty.scalar() == Some(Scalar::I32) && !matches!(role, Role::Offset | Role::Texel);
            let argument = self.input_value(input, if takes_either { Hint::Integer } else { Hint::Type(ty) });
            is_sound &= !argument.ty.is_error() && self.check_texture_argument(&argument, role, ty, takes_either);
        }
        is_sound.then(|| Typed::new(signature.result, span))
    }

    fn check_texture_argument(&mut self, argument: &Typed<'a>, role: Role, ty: Ty<'a>, takes_either: bool) -> bool {
        let within = |low: f64, high: f64| {
            argument
                .constant
                .as_ref()
                .map(|value| value.numbers().iter().all(|lane| (low..=high).contains(lane) && lane.fract() == 0.))
        };
        let fits = argument.ty == ty || takes_either && argument.ty == ty.with_scalar(Scalar::U32);
        let problem = match role {
            Role::Channel if matches!(argument.ty, Ty::Scalar(_)) && within(0., 3.) == Some(true) => return true,
            Role::Channel => "the channel is a constant from 0 to 3",
            _ if !fits => {
                self.mismatch(argument, ty);
                if let Some(error) = self.frame.instance.report.0.last_mut() {
                    error.code = if ty.is_handle() { Code::WrongTexture } else { Code::TextureArgument };
                    error.message = format!("for the {}, {}", format!("{role:?}").to_lowercase(), error.message);
                }
                return false;
            }
            Role::Offset if within(-8., 7.) != Some(true) => "an offset is a constant from -8 to 7",
            Role::Layer | Role::Level | Role::Sample if takes_either && within(0., f64::MAX) == Some(false) => {
                "this cannot be negative"
            }
            _ => return true,
        };
        self.error(Code::TextureArgument, argument.span, problem);
        false
    }
}
