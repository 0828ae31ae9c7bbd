//! `naga-ts render`, and the inputs that it shares with `run`.
//!
//! Reflection stands in for an application: it says which buffers and textures the entries use, and
//! each is filled from the command line or with a default. The resulting [`Scene`] is drawn offscreen,
//! by wgpu or by the CPU executor.
//!
//! ```text
//! naga-ts render glow.ts --set u.tint=1,0,0 --texture image=cat.png -o glow.png
//!
//! `--set` -> values -> the bytes of `u`      -+-> Scene -> gpu or cpu -> pixels -> glow.png
//! `--texture` -> images -> texels of `image` -'
//! ```

pub mod console;
pub mod cpu;
pub mod gpu;
mod images;
mod resources;
mod values;
mod waiting;

use crate::args::{Backend, Inputs, Render};
use crate::session::{Failure, Session, note};
use anyhow::{Context, anyhow, bail};
use images::Image;
use naga_ts::Shader;
use naga_ts::naga::BuiltIn;
use naga_ts::reflect::{Entry, Reflection, ResourceKind, Stage, Texel};
use std::collections::BTreeMap;
use values::Values;

/// What the command line gives a shader's resources.
pub struct Supplies {
    values: Values,
    images: BTreeMap<String, Image>,
    /// The one invocation that logs, if not all do.
    console_only: Option<[u32; 3]>,
}

impl Supplies {
    pub fn new(reflection: &Reflection, inputs: &Inputs, session: &mut Session) -> anyhow::Result<Self> {
        Ok(Self {
            values: Values::new(reflection, &inputs.set)?,
            images: images::load(reflection, &inputs.texture, session)?,
            console_only: None,
        })
    }

    pub fn note_unset(&self, reflection: &Reflection) {
        let unset = self.values.unset(reflection);
        if !unset.is_empty() {
            note(&format!("note: left at zero: `{}`; give values with --set NAME=VALUE\n", unset.join("`, `")));
        }
        for resource in reflection.resources.iter().filter(|resource| !self.images.contains_key(&resource.name)) {
            let name = &resource.name;
            match resource.kind {
                ResourceKind::Texture { texel: Texel::F32, multisampled: false, .. } => note(&format!(
                    "note: `{name}` is a magenta checkerboard; load a picture with --texture {name}=FILE.png\n"
                )),
                ResourceKind::Texture { .. } => note(&format!("note: the texture `{name}` is left at zero\n")),
                _ => {}
            }
        }
    }
}

/// Everything that decides a picture.
struct Scene<'a> {
    shader: &'a Shader,
    /// With only the resources that the two entries use.
    reflection: Reflection,
    vertex: Option<Entry>,
    fragment: Entry,
    supplies: Supplies,
    render: &'a Render,
}

impl Scene<'_> {
    /// A mesh hides its far side; a picture that writes its own depth must still show.
    fn tests_depth(&self) -> bool {
        self.vertex.is_some() && !self.fragment.outputs.iter().any(|port| port.is(BuiltIn::FragDepth))
    }

    fn vertices(&self) -> std::ops::Range<u32> {
        0..if self.vertex.is_some() { self.render.vertices } else { 3 }
    }
}

pub fn run(render: &Render, session: &mut Session) -> Result<(), Failure> {
    if !render.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(anyhow!("`render` writes a PNG, so end the output's name in .png").into());
    }
    let wants_gpu = match render.backend {
        Backend::Auto => render.inputs.step_limit.is_none(),
        chosen => chosen == Backend::Gpu,
    };
    render.inputs.check_limits(wants_gpu)?;
    let [width, height] = render.size;
    if let Some([x, y]) = render.console_only.filter(|&[x, y]| x >= width || y >= height) {
        return Err(anyhow!(
            "--console-only {x},{y} lies outside a picture of {width}x{height}, whose pixels count from 0"
        )
        .into());
    }
    session.console = true;
    let shader = &session.compile(&render.file, &render.source)?;
    let mut reflection = shader.reflect();
    let fragment = choose(&reflection, Stage::Fragment, render.entry.as_deref(), "--entry")?
        .context("the shader has no fragment entry to draw")?;
    let color = fragment.outputs.iter().find(|port| port.location() == Some(0));
    if color.is_none_or(|port| port.ty.to_string() != "vec4") {
        return Err(anyhow!("a picture is RGBA, so `{}` must give a `vec4` at location 0", fragment.name).into());
    }
    let vertex = choose(&reflection, Stage::Vertex, render.vertex_entry.as_deref(), "--vertex-entry")?;
    let mesh = reflection.entries.iter().find(|entry| entry.stage == Stage::Mesh);
    if let (None, Some(mesh)) = (&vertex, mesh) {
        return Err(anyhow!(
            "`render` cannot draw the mesh entry `{}`; it needs a vertex entry, or neither",
            mesh.name
        )
        .into());
    }
    let console_only = render.console_only.map(|[x, y]| [x, y, 0]);
    let supplies = Supplies { console_only, ..Supplies::new(&reflection, &render.inputs, session)? };
    let is_used = |name: &String| vertex.iter().chain([&fragment]).any(|entry| entry.uses.contains(name));
    reflection.resources.retain(|resource| is_used(&resource.name));
    reflection.immediates.retain(|immediate| is_used(&immediate.name));
    supplies.note_unset(&reflection);
    if console_only.is_some() && !reflection.resources.iter().any(|resource| reflection.is_console(resource)) {
        note(&format!("note: `{}` logs nothing, so --console-only has no effect\n", fragment.name));
    }
    let scene = Scene { shader, reflection, vertex, fragment, supplies, render };
    let pixels = match wants_gpu.then(gpu::find_adapter) {
        Some(Some(adapter)) => gpu::render(&adapter, &scene, session)?,
        Some(None) if render.backend == Backend::Gpu => {
            return Err(anyhow!("found no GPU; `--backend cpu` needs none").into());
        }
        Some(None) if render.inputs.time_limit.is_some() => {
            return Err(
                anyhow!("found no GPU, and --time-limit applies only to one; the CPU takes --step-limit").into()
            );
        }
        Some(None) => {
            note("note: found no GPU, so the CPU draws\n");
            cpu::render(&scene, session)?
        }
        None if render.backend == Backend::Auto => {
            note("note: only the CPU can count steps, so it draws\n");
            cpu::render(&scene, session)?
        }
        None => cpu::render(&scene, session)?,
    };
    Ok(session.write(&[(&render.output, images::encode(render.size, &pixels).context("cannot encode the PNG")?)])?)
}

fn choose(reflection: &Reflection, stage: Stage, name: Option<&str>, option: &str) -> anyhow::Result<Option<Entry>> {
    let entries: Vec<_> = reflection.entries.iter().filter(|entry| entry.stage == stage).collect();
    let (kind, names) = (
        format!("{stage:?}").to_lowercase(),
        entries.iter().map(|entry| format!(" `{}`", entry.name)).collect::<String>(),
    );
    match (name, entries.iter().find(|entry| name.is_none_or(|name| entry.name == name))) {
        (Some(name), None) => {
            bail!("the shader has no {kind} entry `{name}`; it has{}", if names.is_empty() { " none" } else { &names })
        }
        (None, _) if entries.len() > 1 => bail!("the shader has several {kind} entries; give {option} one of{names}"),
        (_, entry) => Ok(entry.copied().cloned()),
    }
}
