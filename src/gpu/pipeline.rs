//! Checks a render pipeline against its entries, so that a mismatch is shown in the TypeScript.

use crate::diagnostic::Report;
use crate::reflect::{Entry, Port, Scalar, Stage, Type};
use crate::{Code, Diagnostic, Error, Shader, Sources, Span};
use naga::{Binding, BuiltIn};
use std::sync::Arc;
use wgpu::{ColorTargetState, RenderPipelineDescriptor, TextureSampleType, VertexFormat};

/// What [`check_pipeline`] finds in a pipeline that works. `Display` renders each warning.
#[derive(Clone, Debug)]
pub struct Warnings {
    diagnostics: Vec<Diagnostic>,
    sources: Arc<Sources>,
}

impl Warnings {
    /// The warnings, in source order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The files that they point into.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }
}

impl std::fmt::Display for Warnings {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.diagnostics.iter().try_for_each(|warning| formatter.write_str(&warning.emit_to_string(&self.sources)))
    }
}

/// Checks the entries that `pipeline` names against each other, and against its vertex buffers,
/// colour targets, depth-stencil and multisample state. Pass one shader twice if it has both.
///
/// It refuses what wgpu or WebGPU would; `docs/fragment.md` lists the rules.
pub fn check_pipeline(
    vertex: &Shader,
    fragment: &Shader,
    pipeline: &RenderPipelineDescriptor,
) -> Result<Warnings, Error> {
    let mut check = Check::new(vertex);
    let state = &pipeline.vertex;
    let producer = check.entry(vertex, Stage::Vertex, state.entry_point, &state.compilation_options)?;
    check_attributes(&producer, state.buffers, &mut check.report);
    if let Some(state) = &pipeline.fragment {
        let rest = (pipeline.primitive, pipeline.depth_stencil.as_ref(), pipeline.multisample);
        check.fragment(&producer, fragment, state, rest)?;
    }
    check.finish()
}

/// The findings so far, in the sources of every shader so far.
pub(super) struct Check {
    pub report: Report,
    sources: Arc<Sources>,
    /// The sources of each shader, and how far they were moved.
    shifts: Vec<(Arc<Sources>, u32)>,
}

impl Check {
    pub fn new(first: &Shader) -> Self {
        Self { report: Report::default(), sources: first.sources.clone(), shifts: vec![(first.sources.clone(), 0)] }
    }

    /// Finds an entry, with its places in our sources, and checks the constants that it is given.
    pub fn entry(
        &mut self,
        shader: &Shader,
        stage: Stage,
        name: Option<&str>,
        options: &wgpu::PipelineCompilationOptions,
    ) -> Result<Entry, Error> {
        let mut entry = find_entry(shader, stage, name)?;
        let known = self.shifts.iter().find(|(sources, _)| Arc::ptr_eq(sources, &shader.sources));
        let shift = known.map(|(_, shift)| *shift).unwrap_or_else(|| {
            let shift = Arc::make_mut(&mut self.sources).append(&shader.sources);
            self.shifts.push((shader.sources.clone(), shift));
            shift
        });
        let moved = |span: Span| Span::new(span.start + shift, span.end + shift);
        let ports = entry.inputs.iter_mut().chain(&mut entry.outputs).map(|port| &mut port.origin);
        for origin in
            ports.chain(entry.payload.iter_mut().map(|payload| &mut payload.origin)).chain([&mut entry.origin])
        {
            origin.span = moved(origin.span);
        }
        for (span, message, help) in unset_overrides(shader, &entry.name, options.constants) {
            self.report.error(Code::Pipeline, moved(span), message).help(help);
        }
        Ok(entry)
    }

    pub fn fragment(
        &mut self,
        producer: &Entry,
        shader: &Shader,
        state: &wgpu::FragmentState,
        (primitive, depth, multisample): (
            wgpu::PrimitiveState,
            Option<&wgpu::DepthStencilState>,
            wgpu::MultisampleState,
        ),
    ) -> Result<Entry, Error> {
        let consumer = self.entry(shader, Stage::Fragment, state.entry_point, &state.compilation_options)?;
        check_varyings(producer, &consumer, &mut self.report);
        check_targets(&consumer, state.targets, &mut self.report);
        check_depth_and_coverage(&consumer, depth, multisample, &mut self.report);
        if let Some(port) =
            consumer.inputs.iter().find(|port| is_per_vertex(port) && !primitive.topology.is_triangles())
        {
            self.report
                .error(Code::Pipeline, port.origin.span, "a per-vertex input needs triangles")
                .help("change the pipeline's `topology`");
        }
        Ok(consumer)
    }

    pub fn finish(self) -> Result<Warnings, Error> {
        if self.report.has_errors() {
            Err(Error::new(self.report, self.sources))
        } else {
            Ok(Warnings { diagnostics: self.report.finish(), sources: self.sources })
        }
    }
}

/// The overrides that `constants` calls by the wrong key, or that `entry` needs and does not get.
fn unset_overrides(shader: &Shader, entry: &str, constants: &[(&str, f64)]) -> Vec<(Span, String, String)> {
    let is_set = |key: &str| constants.iter().any(|(each, _)| *each == key);
    let is_used = |name: &str| {
        let mut alone = shader.module.clone();
        alone.entry_points.retain(|each| each.name == entry);
        naga::compact::compact(&mut alone, naga::compact::KeepUnused::No);
        alone.overrides.iter().any(|(_, each)| each.name.as_deref() == Some(name))
    };
    let mut found = Vec::new();
    for (handle, each) in shader.module.overrides.iter() {
        let (name, span) = (each.name.as_deref().unwrap_or_default(), shader.module.overrides.get_span(handle).into());
        let key = each.id.map_or_else(|| name.to_owned(), |id| id.to_string());
        if each.id.is_some() && is_set(name) {
            found.push((span, format!("the pipeline sets `{name}` by its name"), format!("use its id, \"{key}\"")));
        } else if each.init.is_none() && !is_set(&key) && is_used(name) {
            let help = format!("add \"{key}\" to the `constants` of its `compilation_options`");
            found.push((span, format!("`{entry}` needs a value for `{name}`"), help));
        }
    }
    found
}

fn is_per_vertex(port: &Port) -> bool {
    matches!(port.binding, Binding::Location { interpolation: Some(naga::Interpolation::PerVertex), .. })
}

fn is_per_primitive(port: &Port) -> bool {
    matches!(port.binding, Binding::Location { per_primitive: true, .. })
}

fn find_entry(shader: &Shader, stage: Stage, name: Option<&str>) -> Result<Entry, Error> {
    let kind = format!("{stage:?} entry").to_lowercase();
    let entries: Vec<_> = shader.reflect().entries.into_iter().filter(|entry| entry.stage == stage).collect();
    match (name, &entries[..]) {
        (Some(name), _) => entries
            .iter()
            .find(|entry| entry.name == name)
            .cloned()
            .ok_or_else(|| shader.no_such(&kind, name, entries.iter().map(|entry| entry.name.as_str()))),
        (None, [only]) => Ok(only.clone()),
        (None, _) => Err(shader.refuse(
            Code::Pipeline,
            Span::default(),
            format!("the pipeline names no {kind}, and the shader has {}", entries.len()),
            "set `entry_point`",
        )),
    }
}

fn located(ports: &[Port]) -> impl Iterator<Item = (&Port, u32)> {
    ports.iter().filter_map(|port| Some((port, port.location()?)))
}

/// Its scalar, widened to 32 bits, and its components.
fn shape(port: &Port) -> (Scalar, u32) {
    let (scalar, length) = port.ty.components().unwrap_or((Scalar::Bool, 1));
    match scalar {
        Scalar::F16 => (Scalar::F32, length),
        Scalar::I16 => (Scalar::I32, length),
        Scalar::U16 => (Scalar::U32, length),
        _ => (scalar, length),
    }
}

fn check_attributes(entry: &Entry, buffers: &[Option<wgpu::VertexBufferLayout>], report: &mut Report) {
    use VertexFormat::*;
    for (port, location) in located(&entry.inputs) {
        let mut attributes = buffers.iter().flatten().flat_map(|buffer| buffer.attributes);
        let Some(attribute) = attributes.find(|attribute| attribute.shader_location == location) else {
            report
                .error(Code::Pipeline, port.origin.span, format!("no vertex buffer supplies location {location}"))
                .help(format!("add an attribute with `shader_location: {location}`"));
            continue;
        };
        let supplied = match attribute.format {
            Uint8 | Uint8x2 | Uint8x4 | Uint16 | Uint16x2 | Uint16x4 | Uint32 | Uint32x2 | Uint32x3 | Uint32x4 => {
                Scalar::U32
            }
            Sint8 | Sint8x2 | Sint8x4 | Sint16 | Sint16x2 | Sint16x4 | Sint32 | Sint32x2 | Sint32x3 | Sint32x4 => {
                Scalar::I32
            }
            _ => Scalar::F32,
        };
        let is_double = shape(port).0 == Scalar::F64 && attribute.format == Uint32x2;
        if supplied != shape(port).0 && !is_double {
            let message =
                format!("this attribute is `{}`, but its format `{:?}` gives `{supplied}`", port.ty, attribute.format);
            report
                .error(Code::Pipeline, port.origin.span, message)
                .help(format!("use the format `{:?}`, or change the type", port.ty.vertex_format().unwrap_or(Float32)));
        }
    }
}

fn check_varyings(producer: &Entry, consumer: &Entry, report: &mut Report) {
    for (input, location) in located(&consumer.inputs) {
        let (span, vertex) = (input.origin.span, &producer.name);
        let stage = producer.stage.name();
        let sent = if let Type::Array { element, .. } = &input.ty { element } else { &input.ty };
        match located(&producer.outputs).find(|(_, other)| *other == location) {
            None => report
                .error(Code::Pipeline, span, format!("`{vertex}` gives no varying at location {location}"))
                .label(producer.origin.span, format!("the {stage} entry"))
                .help(match producer.stage {
                    Stage::Mesh => "add it to the mesh's vertex or primitive, or remove this input",
                    _ => "return it from the vertex entry, or remove this input",
                }),
            Some((output, _)) if output.ty != *sent => report
                .error(
                    Code::Pipeline,
                    span,
                    format!("this varying is `{}`, but `{vertex}` gives `{}`", input.ty, output.ty),
                )
                .label(output.origin.span, "given here")
                .help("give both one type"),
            Some((output, _)) if is_per_primitive(output) != is_per_primitive(input) => report
                .error(
                    Code::Pipeline,
                    span,
                    format!("only one of `{vertex}` and `{}` has this per primitive", consumer.name),
                )
                .label(output.origin.span, "given here")
                .help("a fragment input has `per_primitive: true` just where it is a field of the mesh's primitive"),
            Some((output, _)) if output.binding != input.binding && !is_per_vertex(input) => report
                .error(Code::Pipeline, span, format!("`{vertex}` interpolates this varying differently"))
                .label(output.origin.span, "given here")
                .help("give both one `@interpolate`"),
            Some(_) => continue,
        };
    }
}

fn check_targets(entry: &Entry, targets: &[Option<ColorTargetState>], report: &mut Report) {
    for (port, location) in located(&entry.outputs) {
        match targets.get(location as usize) {
            Some(Some(target)) => check_target(port, target, report),
            _ => {
                _ = report
                    .error(
                        Code::Pipeline,
                        port.origin.span,
                        format!("this output is dropped: there is no colour target {location}"),
                    )
                    .help("add the target, or remove the output")
                    .as_warning()
            }
        }
    }
    let has_second_source =
        entry.outputs.iter().any(|port| matches!(port.binding, Binding::Location { blend_src: Some(1), .. }));
    let (mut unwritten, mut needs_second_source) = (Vec::new(), false);
    for (location, target) in (0..).zip(targets).filter_map(|(location, target)| Some((location, target.as_ref()?))) {
        if !target.write_mask.is_empty() && located(&entry.outputs).all(|(_, other)| other != location) {
            unwritten.push(location.to_string());
        }
        needs_second_source |= target
            .blend
            .iter()
            .flat_map(|blend| [blend.color, blend.alpha])
            .any(|part| part.src_factor.uses_second_blend_source() || part.dst_factor.uses_second_blend_source());
    }
    // One diagnostic is kept for each place, so these two share one.
    if !unwritten.is_empty() {
        let message = format!("`{}` has no output for colour target {}", entry.name, unwritten.join(" or "));
        report
            .error(Code::Pipeline, entry.origin.span, message)
            .help("add the output, or give the target an empty `write_mask`");
    } else if needs_second_source && !has_second_source {
        let message = format!("the blend state reads a second source, which `{}` does not give", entry.name);
        report
            .error(Code::Pipeline, entry.origin.span, message)
            .help("return two outputs at location 0, with `@blend_src(0)` and `@blend_src(1)`");
    }
}

fn check_target(port: &Port, target: &ColorTargetState, report: &mut Report) {
    let ((scalar, length), format) = (shape(port), target.format);
    let (wanted, suffix) = match format.sample_type(None, None) {
        Some(TextureSampleType::Uint) => (Scalar::U32, "u"),
        Some(TextureSampleType::Sint) => (Scalar::I32, "i"),
        _ => (Scalar::F32, ""),
    };
    let components = u32::from(format.components());
    let reads_alpha = target
        .blend
        .is_some_and(|blend| blend.color.src_factor.uses_source_alpha() || blend.color.dst_factor.uses_source_alpha());
    if scalar != wanted || length < components {
        let fitting = if components == 1 { wanted.to_string() } else { format!("vec{components}{suffix}") };
        let message = format!("this output is `{}`, but its target `{format:?}` needs `{fitting}`", port.ty);
        report
            .error(Code::Pipeline, port.origin.span, message)
            .help(format!("return a `{fitting}`, or change the target's format"));
    } else if reads_alpha && length < 4 {
        let message = format!("the target's blend state reads this output's alpha, and `{}` has none", port.ty);
        report.error(Code::Pipeline, port.origin.span, message).help("return a `vec4`");
    }
}

fn check_depth_and_coverage(
    entry: &Entry,
    depth: Option<&wgpu::DepthStencilState>,
    multisample: wgpu::MultisampleState,
    report: &mut Report,
) {
    let output = |value| entry.outputs.iter().find(|port| port.is(value)).map(|port| port.origin.span);
    if let Some(span) = output(BuiltIn::FragDepth) {
        match depth.filter(|state| state.format.has_depth_aspect()) {
            None => {
                _ = report
                    .error(Code::Pipeline, span, "`frag_depth` needs a depth attachment, and the pipeline has none")
                    .help("set `depth_stencil` to a format with depth, or remove the output")
            }
            Some(state) if state.depth_write_enabled != Some(true) => {
                _ = report
                    .error(Code::Pipeline, span, "`frag_depth` is tested but not stored, since depth writes are off")
                    .help("set `depth_write_enabled`, or remove the output")
                    .as_warning()
            }
            Some(_) => {}
        }
    }
    if !multisample.alpha_to_coverage_enabled {
        return;
    }
    if let Some(span) = output(BuiltIn::SampleMask) {
        report
            .error(Code::Pipeline, span, "`sample_mask` cannot be used with alpha-to-coverage")
            .help("turn `alpha_to_coverage_enabled` off, or remove the output");
    }
}
