//! Whether a device can take a shader, and what its host can do if not.

use crate::reflect::Limit;
use crate::{Code, Error, Shader};
use wgpu::Features;

/// What matters of a device.
pub struct Abilities {
    pub features: Features,
    pub limits: wgpu::Limits,
    pub is_browser: bool,
}

impl Abilities {
    pub fn of(device: &wgpu::Device) -> Self {
        let is_browser = device.adapter_info().backend == wgpu::Backend::BrowserWebGpu;
        Self { features: device.features(), limits: device.limits(), is_browser }
    }

    fn advice(&self, missing: Features) -> String {
        // wgpu's browser back end lets the feature through, but its limit stays 0 and `set_immediates` panics.
        let in_browsers = Features::ALLOWED_ON_WEB_BACKEND - Features::IMMEDIATES;
        if self.is_browser && !in_browsers.contains(missing) {
            "wgpu has none in a browser; leave this out of the variant for the web with a define".into()
        } else if self.is_browser && missing == Features::SUBGROUP {
            "not every browser has them; check `Adapter::features`, and keep a variant without them".into()
        } else {
            format!("request `{missing}` when you create the device")
        }
    }
}

impl Shader {
    /// Refuses a device that cannot take the module, or on which a feature that it needs is of no use. A limit that
    /// only some pipelines pass is left to them, so that the other entries can run.
    pub(crate) fn check_device(&self, device: &Abilities) -> Result<(), Error> {
        let usable = if device.is_browser { device.features - Features::IMMEDIATES } else { device.features };
        let needs = crate::stack::on_large_stack(|| self.needs(self.used().0));
        if let Some((feature, span)) = needs.into_iter().find(|(feature, _)| !usable.contains(feature.wgpu())) {
            let message = format!("the device has no {}", feature.description());
            return Err(self.refuse(Code::Pipeline, span, message, device.advice(feature.wgpu())));
        }
        let mut refusal = None;
        self.for_each_demand(|demand| {
            let Some((limit, most)) = demand.limit().map(|limit| (limit, limit.get(&device.limits))) else { return };
            let (message, other_way) = match limit {
                Limit::BindGroups => (format!("the device has only {most} bind groups"), "use a lower group, or "),
                _ if most == 0 && limit.default_value() == 0 => (format!("{demand}, and the device has none"), ""),
                _ => return,
            };
            if let Some(span) = demand.excess(most).filter(|_| refusal.is_none()) {
                let help = format!("{other_way}raise `{}` with `Reflection::required_limits`", limit.name());
                refusal = Some(self.refuse(Code::Pipeline, span, message, help));
            }
        });
        refusal.map_or(Ok(()), Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn help(source: &str, features: Features, is_browser: bool) -> String {
        let shader = crate::Frontend::new().compile(source).unwrap();
        let error = shader.check_device(&Abilities { features, limits: Default::default(), is_browser }).unwrap_err();
        error.diagnostics()[0].help.clone().unwrap()
    }

    #[test]
    fn a_browser_is_not_told_to_request_what_it_may_lack() {
        for source in [
            "export const sum = (x: f32) => subgroupAdd(x);",
            "declare const x: texture_storage_2d<'r8unorm', 'write'>; export const f = () => textureDimensions(x);",
            "declare const x: texture_storage_2d<'rg8uint', 'read'>; export const f = () => textureDimensions(x);",
            "declare const x: texture_storage_2d<'r16unorm', 'write'>; export const f = () => textureDimensions(x);",
            "declare const x: binding_array<texture_2d<f32>, 2>; export const f = () => textureDimensions(x[0]);",
            "declare const gain: immediate<f32>; export const f = () => gain;",
            "export const f = (x: u64) => x;",
        ] {
            assert!(help(source, Features::empty(), false).starts_with("request"), "{source}");
            let help = help(source, Features::IMMEDIATES, true);
            assert!(help.contains("browser") && !help.contains("request"), "{source}: {help}");
        }
        assert!(help("export const one = (x: f16) => x;", Features::empty(), true).starts_with("request `SHADER_F16`"));
    }
}
