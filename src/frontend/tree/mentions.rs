//! Which resources an entry mentions: in this variant, or in the code that this variant drops too.

use super::{Checked, GlobalKind, Kind};
use crate::budget::Cost;
use crate::frontend::constant::Const;
use crate::frontend::ids::{GlobalId, InstanceId, NodeId};
use crate::frontend::types::{Texture, Ty};
use crate::source::Span;
use indexmap::IndexMap;
use petgraph::visit::{Dfs, EdgeFiltered, Walker};
use rustc_hash::FxHashSet;

/// How any code that was checked reads textures, whether or not it runs.
#[derive(Default)]
pub struct Sampling {
    pub sampled: FxHashSet<GlobalId>,
    pub loaded: FxHashSet<GlobalId>,
    /// The samplers that read a depth or integer texture, with no comparison.
    pub unfiltered: FxHashSet<GlobalId>,
    /// The types of those that are sampled through a parameter or a field.
    pub sampled_types: FxHashSet<Texture>,
}

impl<'a> Checked<'a> {
    /// The globals that the code of `entry` mentions, each with one mention.
    pub fn mentions(&self, entry: InstanceId, with_dropped: bool) -> IndexMap<GlobalId, Span> {
        let calls = EdgeFiltered::from_fn(&self.calls, |call| with_dropped || !call.weight().dropped);
        let mut found = IndexMap::new();
        for function in Dfs::new(&calls, entry.node()).iter(&calls) {
            let body = &self.instances[InstanceId::of_node(function)].body;
            if !self.types.budget.spend(body.nodes().len(), Cost::Step) {
                break;
            }
            let nodes: Vec<NodeId> =
                if with_dropped { body.ids().collect() } else { body.descendants(body.root).collect() };
            for node in nodes {
                let Kind::Global(id) = body[node].kind else { continue };
                let mut named = vec![id];
                if let (GlobalKind::Constant(value), false) = (&self.globals[id].kind, found.contains_key(&id)) {
                    named.extend(self.handles_in(value, self.globals[id].ty).into_iter().flatten());
                }
                named.into_iter().for_each(|id| _ = found.entry(id).or_insert(body[node].span));
            }
        }
        found
    }

    /// Whether some variant may sample the texture `id`.
    pub fn may_be_sampled(&self, id: GlobalId) -> bool {
        let (Ty::Texture(texture) | Ty::BindingArray(&Ty::Texture(texture), _)) = self.globals[id].ty else {
            return false;
        };
        let Sampling { sampled, loaded, sampled_types, .. } = &self.sampling;
        sampled.contains(&id) || !loaded.contains(&id) && sampled_types.contains(&texture)
    }

    /// The resource of each texture and sampler in the constant `value`, in order.
    pub fn handles_in(&self, value: &Const, ty: Ty<'a>) -> Vec<Option<GlobalId>> {
        let count = match (ty, self.types.length(ty)) {
            _ if ty.is_handle() => return vec![value.as_handle().map(|(resource, _)| resource)],
            _ if !self.types.measure(ty).holds.handle => 0,
            (Ty::Struct(id), _) => self.types.structs[id].fields.len(),
            (_, Some(crate::frontend::types::Length::Fixed(count))) => count as usize,
            _ => 1,
        };
        let parts = (0..count).map(|index| (index, self.types.part(ty, index)));
        parts.flat_map(|(index, part)| self.handles_in(&value.part(index, part), part)).collect()
    }
}
