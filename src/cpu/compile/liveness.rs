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
    /// When the second compilation uses each live register.
    pub lives: Lives,
}

impl Liveness {
    /// Notes that `to` is made of `from`, and says whether it is live.
    pub fn derive(&mut self, to: Reg, from: &[Reg]) -> bool {
        let is_live = self.live.as_ref().is_some_and(|live| live.contains(&to.0));
        if self.live.is_none() {
            from.iter().for_each(|from| _ = self.sources.add_edge(to.0, from.0, ()));
        } else if is_live {
            self.lives.operation(to, from);
        }
        is_live
    }

    /// Notes that an effect reads `regs`.
    pub fn need(&mut self, regs: &[Reg]) {
        for &reg in regs {
            match self.live {
                None => _ = self.sources.add_edge(ACTIVE.0, reg.0, ()),
                Some(_) => self.lives.keep(reg),
            }
        }
    }

    /// The liveness for the second compilation.
    pub fn solved(&self) -> Self {
        let mut walk = Dfs::new(&self.sources, ACTIVE.0);
        Self { live: Some(std::iter::from_fn(|| walk.next(&self.sources)).collect()), ..Self::default() }
    }
}
