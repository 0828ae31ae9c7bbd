//! The rules that a program may lift with an `"enable ..."` directive.

bitflags::bitflags! {
    /// naga's WGSL has none of these rules, so converted code may need to be rid of them.
    #[derive(Clone, Copy, Default)]
    pub struct Allowances: u8 {
        const ENDLESS_LOOPS = 1;
        const READ_ONLY_ATOMICS = 1 << 1;
        /// The one vertex entry and the one fragment entry may be for different pipelines.
        const SEPARATE_STAGES = 1 << 2;
        const VERTEX_WRITABLE_STORAGE = 1 << 3;
    }
}

impl Allowances {
    /// What a directive calls each.
    pub fn words() -> impl Iterator<Item = (String, Self)> {
        Self::all().iter_names().map(|(name, allowance)| (name.to_lowercase(), allowance))
    }
}
