//! From a [`Shader`] to wgpu's objects: the module, layouts, features, limits, and a check of a pipeline.
//!
//! Layouts are derived from the shader's reflection. wgpu's own errors name no line of the source, so
//! its rules are checked here first, and a mismatch is reported in the TypeScript. Only creating an
//! object takes a device.
//!
//! ```
//! let shader = naga_ts::Frontend::new().compile(
//!     "declare const tint: uniform<vec4>;
//!      @fragment export function fs(): vec4 { return tint; }",
//! )?;
//! let groups = shader.reflect().bind_group_layout_entries();
//! assert_eq!(groups[0][0].visibility, wgpu::ShaderStages::FRAGMENT);
//! # Ok::<(), naga_ts::Error>(())
//! ```

mod backends;
mod console;
mod device;
mod kernel;
mod layouts;
mod mesh;
mod pipeline;
mod shared;

pub use console::Console;
pub(crate) use device::Abilities;
pub use kernel::{Argument, AsSlice, Call, Kernel, List};
pub use layouts::VertexLayout;
pub use mesh::check_mesh_pipeline;
pub use pipeline::{Warnings, check_pipeline};
pub use shared::{LayoutError, SharedLayouts};

use crate::emit::{Dialect, Options};
use crate::{Error, Shader};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// A shader module, which it dereferences to.
#[derive(Clone, Debug)]
pub struct Module {
    module: wgpu::ShaderModule,
    renamed: BTreeMap<String, String>,
}

impl Module {
    /// What a pipeline must call an entry or an override. An override with an id goes by that. Otherwise it differs
    /// only in a browser, for a name that WGSL reserves, such as `filter`.
    pub fn name<'a>(&'a self, name: &'a str) -> &'a str {
        self.renamed.get(name).map_or(name, String::as_str)
    }
}

impl std::ops::Deref for Module {
    type Target = wgpu::ShaderModule;

    fn deref(&self) -> &wgpu::ShaderModule {
        &self.module
    }
}

impl Shader {
    /// Creates the shader module: from the IR on a native device, and from our WGSL in a browser,
    /// where wgpu would otherwise write WGSL that loses names and directives.
    ///
    /// A feature that the device was not given is an error at the line that needs it. So is a group
    /// that it lacks, and an immediate or a binding array whose limit was left at 0.
    pub fn create_module(&self, device: &wgpu::Device) -> Result<Module, Error> {
        let abilities = Abilities::of(device);
        self.check_device(&abilities)?;
        let (source, mut renamed) = if abilities.is_browser {
            let wgsl = self.to_wgsl(Dialect::Web, &Options::default())?;
            (wgpu::ShaderSource::Wgsl(wgsl.source.into()), wgsl.renamed)
        } else {
            (wgpu::ShaderSource::Naga(Cow::Owned(self.module_for(device)?)), BTreeMap::new())
        };
        let numbered = self.module.overrides.iter().filter_map(|(_, each)| each.name.clone().zip(each.id));
        renamed.extend(numbered.map(|(name, id)| (name, id.to_string())));
        let label = self.sources.files()[0].path().to_str();
        Ok(Module { module: device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }), renamed })
    }
}
