//! Dead code elimination, by compiling twice.
//!
//! The first compilation records what each register is made of. A register is live if an effect
//! depends on it, and the second compilation leaves out the operations that fill the others, such
//! as a field that no caller reads.

use super::homes::Lives;
use crate::cpu::machine::{ACTIVE, Reg};
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::Dfs;
use rustc_hash::{FxBuildHasher, FxHashSet};

#[derive(Default)]
pub struct Liveness {
    /// From each register to those it is made of. [`ACTIVE`] stands for every effect.
    sources: DiGraphMap<u32, (), FxBuildHasher>,
    /// What the first compilation found to be live.
    live: Option<FxHashSet<u32>>,
    /// When this compilation uses each register that may be live.
    pub lives: Lives,
    /// The same for the first compilation, once that is over.
    pub foreseen: Lives,
}

impl Liveness {
    /// Notes that `to` is made of `from`, and says whether it is live.
    pub fn derive(&mut self, to: Reg, from: &[Reg]) -> bool {
        let is_live = self.live.as_ref().map(|live| live.contains(&to.0));
        if is_live.is_none() {
            from.iter().for_each(|from| _ = self.sources.add_edge(to.0, from.0, ()));
        }
        if is_live != Some(false) {
            self.lives.operation(to, from);
        }
        is_live == Some(true)
    }

    /// Notes that an effect reads `regs`.
    pub fn need(&mut self, regs: &[Reg]) {
        for &reg in regs {
            self.lives.keep(reg);
            if self.live.is_none() {
                self.sources.add_edge(ACTIVE.0, reg.0, ());
            }
        }
    }

    /// The liveness for the second compilation.
    pub fn solved(self) -> Self {
        let mut walk = Dfs::new(&self.sources, ACTIVE.0);
        let live = Some(std::iter::from_fn(|| walk.next(&self.sources)).collect());
        Self { live, foreseen: self.lives, ..Self::default() }
    }
}
