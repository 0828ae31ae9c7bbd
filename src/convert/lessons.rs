//! What only compiling the TypeScript can show, and the next attempt then writes.

use super::interface::{by_slot, slots_used};
use super::meaning::Meaning;
use super::syntax::Keyword;
use super::write::Additions;
use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::wgsl::Wgsl;
use crate::shader::Shader;
use crate::source::Span;
use naga::{AddressSpace, TypeInner};

impl Additions {
    /// `error` is about `text`, which comes from the WGSL at `origin`.
    pub fn learn_from_error(&mut self, error: &Diagnostic, origin: Span, text: &str, meaning: &Meaning) {
        let mentions = |words: [&str; 2]| words.iter().any(|word| error.message.contains(word));
        let named = |keyword| {
            let is_named = |(_, name): &(_, &str)| text.contains(name) || *name == "in";
            meaning.locals_used_in(origin, keyword).filter(is_named).map(|(id, _)| id)
        };
        let directive = match error.code {
            Code::NonUniform if mentions(["Barrier`", "UniformLoad`"]) => "diagnostic(off, barrier_uniformity)",
            Code::NonUniform if mentions(["`subgroup", "`quad"]) => "diagnostic(off, subgroup_uniformity)",
            Code::NonUniform => "diagnostic(off, derivative_uniformity)",
            Code::VaryingMismatch => "enable separate_stages",
            Code::WrongStage => "enable vertex_writable_storage",
            Code::EndlessLoop | Code::CounterOverflow => "enable endless_loops",
            Code::ReadOnly => "enable read_only_atomics",
            Code::MisplacedDiscard => return self.exports.extend([origin.start]),
            Code::UnusedValue => return self.unread.extend(named(Keyword::Var)),
            // TypeScript's `const` is computed when compiling, and WGSL's `let` is not.
            Code::Mismatch | Code::BadConstant | Code::IndexOutOfRange => {
                return self.variables.extend(named(Keyword::Let));
            }
            _ => return,
        };
        self.directives.insert(directive);
    }

    pub fn learn_from_interface(&mut self, wgsl: &Wgsl, shader: &Shader) {
        let (theirs, ours) = (&wgsl.module, &shader.module);
        // A branch on a constant is dropped, but a layout that is made from the entry must keep its bindings.
        for (index, entry) in theirs.entry_points.iter().enumerate() {
            let Some(own) = ours.entry_points.iter().position(|own| own.name == entry.name) else { continue };
            let kept = slots_used(ours, &shader.info, own);
            let lost = slots_used(theirs, &wgsl.info, index).into_iter().filter(|(slot, _)| !kept.contains_key(slot));
            self.mentions.extend(lost.map(|(_, name)| (entry.name.clone(), name.to_owned())));
        }
        // A uniform pads a struct in it to 16 bytes, unless the field has a size.
        let resources = by_slot(ours);
        for (slot, (_, uniform)) in by_slot(theirs).iter().filter(|(_, (_, own))| own.space == AddressSpace::Uniform) {
            let mut ty = &theirs.types[uniform.ty];
            let size = |(_, own): &(_, &naga::GlobalVariable)| ours.types[own.ty].inner.try_size(ours.to_ctx());
            if resources.get(slot).and_then(size) == ty.inner.try_size(theirs.to_ctx()) {
                continue;
            }
            while let TypeInner::Struct { members, .. } = &ty.inner
                && let Some(last) = members.last().map(|last| &theirs.types[last.ty])
                && let TypeInner::Struct { span, .. } = last.inner
            {
                self.last_sizes.insert(ty.name.clone().unwrap_or_default(), span);
                ty = last;
            }
        }
    }
}
