//! From a [`Shader`] to wgpu's objects: the module, layouts, features, and a check of a pipeline.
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
mod layouts;
mod pipeline;

pub use layouts::VertexLayout;
pub use pipeline::{Warnings, check_pipeline};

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
    /// What a pipeline must call an entry or an override. It differs only in a browser, for a name
    /// that WGSL reserves, such as `filter`.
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
    /// A feature that the device was not given is an error at the line that needs it.
    pub fn create_module(&self, device: &wgpu::Device) -> Result<Module, Error> {
        let needs = crate::stack::on_large_stack(|| self.needs(&self.module));
        if let Some((feature, span)) =
            needs.into_iter().find(|(feature, _)| !device.features().contains(feature.wgpu()))
        {
            let help = format!("request `{}` when you create the device", feature.wgpu());
            return Err(self.refuse(
                crate::Code::Pipeline,
                span,
                format!("the device has no {}", feature.description()),
                help,
            ));
        }
        let (most, mut globals) = (device.limits().max_bind_groups, self.module.global_variables.iter());
        if let Some((handle, _)) = globals.find(|(_, global)| global.binding.is_some_and(|slot| slot.group >= most)) {
            let span = self.module.global_variables.get_span(handle).into();
            return Err(self.refuse(
                crate::Code::Pipeline,
                span,
                format!("the device has only {most} bind groups"),
                "use a lower group, or raise `max_bind_groups`",
            ));
        }
        let (source, renamed) = if device.adapter_info().backend == wgpu::Backend::BrowserWebGpu {
            let wgsl = self.to_wgsl(Dialect::Web, &Options::default())?;
            (wgpu::ShaderSource::Wgsl(wgsl.source.into()), wgsl.renamed)
        } else {
            (wgpu::ShaderSource::Naga(Cow::Owned(self.module_for(device)?)), BTreeMap::new())
        };
        let label = self.sources.files()[0].path().to_str();
        Ok(Module { module: device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }), renamed })
    }
}
