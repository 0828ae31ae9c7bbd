//! The buffer that a shader logs to, and what its records mean.

use super::{Origin, Reflection, Resource};
use crate::Shader;
use crate::console::{Level, Piece};
use serde::{Deserialize, Serialize};

/// Where a shader logs, and each call that does. [`decode`](Self::decode) reads the buffer by it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Console {
    /// The group of the buffer, which is also among [`Reflection::resources`].
    pub group: u32,
    /// Its binding.
    pub binding: u32,
    /// A record names one by its place here, counting from 1.
    pub sites: Vec<Site>,
}

/// A call of `console`. One in a generic function is a site for each instance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Site {
    /// Where it is.
    pub origin: Origin,
    /// Its method.
    pub level: Level,
    /// Whether it is `console.table`, whose one piece is a value.
    pub is_table: bool,
    /// Its text and its values, in order.
    pub pieces: Vec<Piece>,
}

impl Reflection {
    /// Whether `resource` is the buffer of [`Self::console`].
    pub fn is_console(&self, resource: &Resource) -> bool {
        self.console
            .as_ref()
            .is_some_and(|console| (console.group, console.binding) == (resource.group, resource.binding))
    }
}

impl Shader {
    pub(crate) fn describe_console(&self) -> Option<Console> {
        let console = self.origins.console.as_ref()?;
        let naga::ResourceBinding { group, binding } = self.module.global_variables[console.buffer].binding?;
        let sites = console.sites.iter().map(|site| Site {
            origin: self.origin(site.span),
            level: site.level,
            is_table: site.is_table,
            pieces: site.pieces.clone(),
        });
        Some(Console { group, binding, sites: sites.collect() })
    }
}
