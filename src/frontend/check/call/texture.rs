//! Calls of texture functions.

use super::inputs::{Arity, Inputs};
use crate::Few;
use crate::frontend::builtins::{Builtin, Restricted, Role, TextureOp};
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::tree::{Effects, GlobalKind};
use crate::frontend::types::{Scalar, Texture, Ty};
use crate::source::Span;
use naga::StorageAccess;

impl<'a> Checker<'a, '_> {
    pub fn texture_call(
        &mut self,
        builtin: &'static Builtin,
        op: TextureOp,
        mut inputs: Inputs<'a>,
        span: Span,
    ) -> Option<Typed<'a>> {
        let name = builtin.name;
        self.involves(Effects::WORK);
        // The texture decides the signature. Only `textureGather` has something before it.
        let mut leading = Few::new();
        for _ in 0..if op == TextureOp::Gather { 2 } else { 1 } {
            let Some(input) = self.take_input(&mut inputs) else { break };
            leading.push(self.input_value(input, Hint::None));
            if matches!(leading[leading.len() - 1].ty, Ty::Texture(_) | Ty::Error) {
                break;
            }
        }
        let found = leading.last().map(|typed: &Typed| (typed.ty, typed.span));
        let (texture, at) = match found {
            Some((Ty::Texture(texture), at)) => (texture, at),
            Some((Ty::Error, _)) => return None,
            _ => {
                self.report(errors::needs_texture(found.map_or(span, |(_, at)| at), name, builtin.names));
                return None;
            }
        };
        self.note_reading(op, texture, &leading[leading.len() - 1]);
        if texture.access().is_some_and(|access| access.contains(StorageAccess::LOAD | StorageAccess::STORE))
            && builtin.op.restriction().is_none()
        {
            self.restrict(Restricted::Write, name, span);
        }
        let signature = op
            .signature(texture)
            .map_err(|need| self.report(errors::wrong_kind_of_texture(at, name, need, &texture.to_string())))
            .ok()?;
        let most = signature.parameters.len();
        let roles = || signature.parameters.iter().map(|(role, _)| *role);
        let explain = &|count| errors::wrong_count_for_texture(count, &texture.to_string(), roles());
        let arity = Arity { explain, ..Arity::new(name, most - usize::from(signature.last_is_optional), most, span) };
        let (mut inputs, mut arguments, mut is_sound) = (inputs.after(leading), Few::new(), true);
        while let Some((index, input)) = self.next_input(&mut inputs, arity).ok()? {
            let (role, ty) = signature.parameters[index];
            let takes_either = ty.scalar() == Some(Scalar::I32) && !matches!(role, Role::Offset | Role::Texel);
            let argument = self.input_value(input, Hint::Type(ty));
            let argument = self.adapt(argument, ty.scalar().unwrap_or(Scalar::Bool));
            is_sound &= !argument.ty.is_error() && self.check_texture_argument(&argument, role, ty, takes_either);
            if ty == (Ty::Sampler { comparison: false }) {
                self.note_sampler(texture, &argument);
            }
            arguments.push(argument);
        }
        let kind = self.builtin_node(builtin, &arguments);
        is_sound.then(|| self.node(kind, signature.result, span))
    }

    /// Notes how a texture is read, since a layout must also serve the variants in which this call runs.
    fn note_reading(&mut self, op: TextureOp, texture: Texture, argument: &Typed<'a>) {
        let resource =
            self.memory_of(argument).filter(|id| matches!(self.out.globals[*id].kind, GlobalKind::Resource(..)));
        match resource {
            Some(id) if op.filters() => _ = self.out.sampling.sampled.insert(id),
            Some(id) if op == TextureOp::Load => _ = self.out.sampling.loaded.insert(id),
            None if op.filters() => _ = self.out.sampling.sampled_types.insert(texture),
            _ => {}
        }
    }

    fn note_sampler(&mut self, texture: Texture, sampler: &Typed<'a>) {
        use naga::{ImageClass, ScalarKind};
        if !matches!(texture.class, ImageClass::Sampled { kind: ScalarKind::Float, .. } | ImageClass::External) {
            let resource = self.memory_of(sampler);
            self.out.sampling.unfiltered.extend(resource);
        }
    }

    fn check_texture_argument(&mut self, argument: &Typed<'a>, role: Role, ty: Ty<'a>, takes_either: bool) -> bool {
        let within = |low: f64, high: f64| {
            argument
                .constant
                .as_ref()
                .map(|value| value.numbers().iter().all(|lane| (low..=high).contains(lane) && lane.fract() == 0.))
        };
        let fits = argument.ty == ty || takes_either && argument.ty == ty.with_scalar(Scalar::U32);
        let error = match role {
            Role::Channel if matches!(argument.ty, Ty::Scalar(_)) && within(0., 3.) == Some(true) => return true,
            Role::Channel => errors::bad_texture_channel(argument.span),
            _ if !fits => errors::texture_argument_mismatch(self.mismatch(argument, ty), role, ty),
            Role::Offset if within(-8., 7.) != Some(true) => errors::bad_texture_offset(argument.span),
            Role::Layer | Role::Level | Role::Sample if takes_either && within(0., f64::MAX) == Some(false) => {
                errors::negative_texture_argument(argument.span)
            }
            _ => return true,
        };
        self.report(error);
        false
    }
}
