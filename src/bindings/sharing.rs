//! Which resources each generated bind group holds: more where shaders share it, and fewer where resources share a slot.

use super::Part;
use crate::reflect::{Entry, Resource, ResourceKind, Stage};
use std::collections::{BTreeMap, BTreeSet};

/// The resources of a group by binding, each with the place that declares it.
pub type Group = BTreeMap<u32, ((u64, usize), Resource)>;

impl Part<'_> {
    pub fn shares_its_slot(&self, resource: &Resource) -> bool {
        let slot = |each: &Resource| (each.group, each.binding);
        // They are in the order of their slots.
        let all = &self.reflection.resources;
        all.get(all.partition_point(|other| slot(other) < slot(resource)) + 1).map(slot) == Some(slot(resource))
    }

    /// The names of the resources in shared slots that `entry` uses, by group.
    pub fn chosen_by(&self, entry: &Entry) -> BTreeSet<(u32, &str)> {
        let slots =
            self.reflection.resources.chunk_by(|one, next| (one.group, one.binding) == (next.group, next.binding));
        let sharing = slots.filter(|slot| slot.len() > 1).flatten();
        sharing.filter(|each| entry.uses.contains(&each.name)).map(|each| (each.group, each.name.as_str())).collect()
    }

    /// What some pipeline chooses for the shared slots of group `index`. With no such slots, the one choice is empty.
    pub fn choices(&self, index: u32) -> BTreeSet<BTreeSet<&str>> {
        let of_stage = |stage: Stage| -> BTreeSet<BTreeSet<_>> {
            let entries = self.reflection.entries.iter().filter(|entry| entry.stage == stage);
            let here = |entry| self.chosen_by(entry).into_iter().filter(|(group, _)| *group == index);
            entries.map(|entry| here(entry).map(|(_, name)| name).collect()).chain([BTreeSet::new()]).collect()
        };
        let is_possible = |names: &BTreeSet<&str>| {
            let bindings = names.iter().filter_map(|name| Some(self.reflection.resource(name)?.binding));
            bindings.collect::<BTreeSet<_>>().len() == names.len()
        };
        let mut choices = BTreeSet::new();
        for stages in
            [&[Stage::Compute][..], &[Stage::Vertex, Stage::Fragment], &[Stage::Task, Stage::Mesh, Stage::Fragment]]
        {
            choices.extend(
                stages
                    .iter()
                    .map(|stage| of_stage(*stage))
                    .reduce(|before, next| {
                        before
                            .iter()
                            .flat_map(|one| next.iter().map(move |other| one | other))
                            .filter(is_possible)
                            .collect()
                    })
                    .unwrap_or_default(),
            );
        }
        choices
    }

    fn own_group(&self, index: u32, choice: &BTreeSet<&str>) -> Group {
        let resources = self.reflection.resources.iter().filter(|resource| resource.group == index);
        let held = resources.filter(|each| !self.shares_its_slot(each) || choice.contains(each.name.as_str()));
        held.map(|resource| (resource.binding, (self.identity(&resource.origin), resource.clone()))).collect()
    }

    fn is_variant_of(&self, other: &Self) -> bool {
        self.shader.sources.files()[0].text() == other.shader.sources.files()[0].text()
    }

    /// A shader has only those resources of an imported file that it uses, and only those that exist in its variant.
    /// So groups that one file declares, or that variants have, are joined into one, visible wherever any uses it.
    pub fn group(&self, index: u32, choice: &BTreeSet<&str>, parts: &[Self]) -> Group {
        let (mut ours, mut joined) = (self.own_group(index, choice), Vec::new());
        let has_no_choice = |part: &Self| part.choices(index).len() == 1;
        for other in parts.iter().filter(|other| has_no_choice(self) && has_no_choice(other)) {
            let theirs = other.own_group(index, &BTreeSet::new());
            let files: BTreeSet<_> = ours.values().chain(theirs.values()).map(|((file, _), _)| file).collect();
            if (files.len() == 1 || self.is_variant_of(other))
                && let Some(both) = join(&ours, &theirs)
            {
                ours = both;
                joined.push((other, theirs));
            }
        }
        // A device that lacks a resource's feature can still run the variants that do without it.
        for (binding, (_, resource)) in ours.iter_mut().filter(|(_, (_, resource))| !resource.features.is_empty()) {
            let has_it =
                |part: &Self| joined.iter().any(|(each, own)| each.is_variant_of(part) && own.contains_key(binding));
            resource.optional |= joined.iter().any(|(part, own)| match own.get(binding) {
                Some((_, theirs)) => theirs.optional,
                None => !own.is_empty() && has_it(part),
            });
        }
        ours
    }
}

fn join(ours: &Group, theirs: &Group) -> Option<Group> {
    let size = |resource: &Resource| if let ResourceKind::Buffer { size, .. } = resource.kind { size } else { 0 };
    let mut both = ours.clone();
    for (binding, (place, resource)) in theirs {
        let (own_place, joined) = both.entry(*binding).or_insert_with(|| (*place, resource.clone()));
        if own_place != place || size(joined) != size(resource) || !joined.serve(resource) {
            return None;
        }
    }
    Some(both)
}
