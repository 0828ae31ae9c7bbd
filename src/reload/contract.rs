//! What generated Rust relies on, as a list of facts. Bindings carry their shader's, and an edit's are held to those.
//!
//! ```text
//! `Light.power` of `light`                   a `f32` at byte 12
//! the use of `light` in the fragment stage
//! the constant `TILE`                        16
//! ```

use crate::emit::Wgsl;
use crate::frontend::check::{HostValues, Shape};
use crate::frontend::constant::Const;
use crate::passes::ir;
use crate::reflect::{Entry, Kernel, Port, Reflection, Resource, ResourceKind, Stage, Type};
use crate::{Shader, Span};
use naga::{Expression, Handle, Module};
use rustc_hash::FxHashSet;
use serde_json::Value;

pub struct Fact {
    pub subject: String,
    pub description: String,
    #[cfg_attr(not(feature = "reload"), expect(dead_code, reason = "only an edit is refused"))]
    pub span: Span,
    pub rule: Rule,
}

/// What a shader with a fact asks of the Rust.
#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// Nothing, but a later edit may need it.
    Idle,
    /// The Rust must have it.
    Needed,
    /// The Rust must agree, if it knows the subject.
    Copied,
    /// The same, and no edit may remove it.
    Kept,
}

/// The facts of `shader`. An entry or a kernel whose subject is not `is_known` is never run, and asks for nothing.
pub fn facts(shader: &Shader, wgsl: &Wgsl, is_known: &dyn Fn(&str) -> bool) -> Vec<Fact> {
    let reflection = &shader.reflect();
    let mut list = List { shader, reflection, host: &shader.host_values(reflection), facts: Vec::new() };
    let subject = |entry: &Entry| match reflection.kernels.iter().find(|kernel| kernel.has_step(&entry.name)) {
        Some(kernel) => format!("the kernel `{}`", kernel.name),
        None => format!("the entry `{}`", entry.name),
    };
    let mut running = Vec::new();
    for (index, entry) in reflection.entries.iter().enumerate().filter(|(_, entry)| is_known(&subject(entry))) {
        if !reflection.is_step(entry) {
            list.entry(subject(entry), index, wgsl);
        }
        list.uses(&subject(entry), entry);
        running.push(entry);
    }
    reflection.kernels.iter().for_each(|kernel| list.kernel(kernel, wgsl));
    let stages = |name: &String| running.iter().filter(|entry| entry.uses.contains(name)).map(|it| it.stage).collect();
    reflection.resources.iter().for_each(|resource| list.resource(resource, stages(&resource.name)));
    for immediate in &reflection.immediates {
        let rule = if Vec::is_empty(&stages(&immediate.name)) { Rule::Idle } else { Rule::Needed };
        let description = format!("{} of {} bytes", spelt(&immediate.ty), immediate.size);
        list.add(format!("the immediate `{}`", immediate.name), description, Span::default(), rule);
        list.fields(&immediate.name, &immediate.ty, rule, &mut FxHashSet::default());
    }
    list.overrides(wgsl);
    list.values();
    list.facts
}

struct List<'l> {
    shader: &'l Shader,
    reflection: &'l Reflection,
    host: &'l HostValues,
    facts: Vec<Fact>,
}

impl List<'_> {
    fn add(&mut self, subject: String, description: String, span: Span, rule: Rule) {
        self.facts.push(Fact { subject, description, span, rule });
    }

    fn entry(&mut self, subject: String, index: usize, wgsl: &Wgsl) {
        let (entry, module) = (&self.reflection.entries[index], &self.shader.module);
        let (span, lowered) = (entry.origin.span, &module.entry_points[index]);
        let topology = entry.mesh.map(|mesh| format!(" of {:?}", mesh.topology).to_lowercase()).unwrap_or_default();
        let description = format!("the {} entry `{}`{topology}", entry.stage.name(), wgsl.name(&entry.name));
        self.add(subject, description, span, Rule::Kept);
        if entry.workgroup_size.is_some() {
            let side = |axis: usize| match lowered.workgroup_size_overrides.and_then(|sizes| sizes[axis]) {
                Some(size) => formula(module, size),
                None => lowered.workgroup_size[axis].to_string(),
            };
            let sides = [0, 1, 2].map(side).join(" by ");
            self.add(format!("the workgroup of `{}`", entry.name), sides, span, Rule::Copied);
        }
        if entry.stage == Stage::Vertex {
            let ports: Vec<_> = entry.inputs.iter().filter(|port| port.location().is_some()).collect();
            let attribute = |port: &&Port| {
                let parent = port.parent.map(|index| format!("{}.", self.reflection.structs[index].name));
                let (name, location) = (port.name.as_deref().unwrap_or_default(), port.location().unwrap_or_default());
                format!("{}{name}: location<{location}, {}>", parent.unwrap_or_default(), port.ty)
            };
            let attributes = format!("`({})`", ports.iter().map(attribute).collect::<Vec<_>>().join(", "));
            self.add(format!("the vertex layout of `{}`", entry.name), attributes, span, Rule::Copied);
            ports.iter().filter_map(|port| port.parent).for_each(|index| self.start(index));
        }
    }

    /// What decides the pipeline layout of `entry`.
    fn uses(&mut self, subject: &str, entry: &Entry) {
        let reflection = self.reflection;
        for name in &entry.uses {
            let is_alone = |resource: &&Resource| {
                let slot = |each: &Resource| (each.group, each.binding);
                reflection.resources.iter().filter(|other| slot(other) == slot(resource)).count() == 1
            };
            let used = match reflection.resource(name).filter(is_alone) {
                Some(resource) => format!("group {}", resource.group),
                None => format!("`{name}`"),
            };
            self.add(format!("the use of {used} by {subject}"), String::new(), entry.origin.span, Rule::Needed);
        }
    }

    fn kernel(&mut self, kernel: &Kernel, wgsl: &Wgsl) {
        let mut plan = serde_json::to_value(kernel).unwrap_or_default();
        strip(&mut plan);
        let steps = kernel.steps.iter().filter_map(|step| self.reflection.entry(&step.entry));
        let immediates = |step: &Entry| {
            step.uses.iter().filter(|name| self.reflection.resource(name).is_none()).cloned().collect::<Vec<_>>()
        };
        let steps: Vec<_> = steps.map(|step| (wgsl.name(&step.name), immediates(step))).collect();
        self.add(format!("the kernel `{}`", kernel.name), format!("{plan} {steps:?}"), kernel.origin.span, Rule::Kept);
    }

    /// `stages` are those of the entries that may run and use it.
    fn resource(&mut self, resource: &Resource, stages: Vec<Stage>) {
        let (Resource { name, group, binding, .. }, span) = (resource, resource.origin.span);
        let rule = if stages.is_empty() { Rule::Idle } else { Rule::Needed };
        let kind = match &resource.kind {
            ResourceKind::Buffer { usage, ty, size } => {
                self.fields(name, ty, rule, &mut FxHashSet::default());
                format!("{} of {size} bytes ({usage:?})", spelt(ty))
            }
            ResourceKind::Texture { dimension, texel, multisampled, sampled } => {
                if *sampled {
                    self.add(format!("sampling `{name}`"), String::new(), span, rule);
                }
                format!("a {}texture ({dimension:?}, {texel:?})", if *multisampled { "multisampled " } else { "" })
            }
            ResourceKind::Sampler { comparison, filtering } => {
                if !filtering {
                    self.add(format!("the use of `{name}` on what cannot be filtered"), String::new(), span, rule);
                }
                format!("a {}sampler", if *comparison { "comparison " } else { "" })
            }
            other => format!("{other:?}"),
        };
        let count = resource.count.map(|count| format!("{count} times ")).unwrap_or_default();
        self.add(
            format!("the resource `{name}`"),
            format!("{count}{kind} at group {group}, binding {binding}"),
            span,
            rule,
        );
        for stage in &resource.visibility {
            let rule = if stages.contains(stage) { Rule::Needed } else { Rule::Idle };
            self.add(format!("the use of `{name}` in the {} stage", stage.name()), String::new(), span, rule);
        }
    }

    /// The fields of each struct in `ty`, which `owner` holds.
    fn fields(&mut self, owner: &str, ty: &Type, rule: Rule, seen: &mut FxHashSet<usize>) {
        match *ty {
            Type::Array { ref element, .. } => self.fields(owner, element, rule, seen),
            Type::Struct { index, .. } if seen.insert(index) => {
                let declared = &self.reflection.structs[index];
                let origin = self.shader.origins.structs.values().find(|origin| origin.name == declared.origin.span);
                for (position, field) in declared.fields.iter().enumerate() {
                    let span = origin.and_then(|origin| origin.fields.get(position).copied());
                    let span = span.filter(|span| *span != Span::default()).unwrap_or(declared.origin.span);
                    let subject = format!("`{}.{}` of `{owner}`", declared.name, field.name);
                    self.add(subject, format!("{} at byte {}", spelt(&field.ty), field.offset), span, rule);
                    self.fields(owner, &field.ty, rule, seen);
                }
                self.start(index);
            }
            _ => {}
        }
    }

    /// What `Default` gives for each field of a struct.
    fn start(&mut self, index: usize) {
        let declared = &self.reflection.structs[index];
        for (position, field) in declared.fields.iter().enumerate() {
            let value = self.host.starts[index].as_ref().map(|start| shown(&start.member(position)));
            let subject = format!("the first value of `{}.{}`", declared.name, field.name);
            self.add(subject, value.unwrap_or("no constant".to_owned()), declared.origin.span, Rule::Copied);
        }
    }

    /// The Rust sets each override, to its own copy of the default.
    fn overrides(&mut self, wgsl: &Wgsl) {
        let module = &self.shader.module;
        for ((handle, lowered), each) in module.overrides.iter().zip(&self.reflection.overrides) {
            let key = if each.id.is_some() { each.key() } else { wgsl.name(&each.name).to_owned() };
            let default = match lowered.init {
                None => "none".to_owned(),
                Some(init) if !each.derived_from.is_empty() => formula(module, init),
                Some(_) => each.default.to_string(),
            };
            let description = format!("the `{}` `{key}` whose default is {default}", each.scalar);
            let (subject, span) = (format!("the override `{}`", each.name), module.overrides.get_span(handle).into());
            if each.required {
                self.add(subject.clone(), description.clone(), span, Rule::Needed);
            }
            self.add(subject, description, span, Rule::Kept);
        }
    }

    fn values(&mut self) {
        for constant in &self.host.constants {
            let description = match (&constant.shape, constant.value.number()) {
                (Shape::Key(keys), Some(rank)) => format!("{:?}", keys[rank as usize]),
                (Shape::Struct(_, fields), _) => {
                    let names: Vec<_> = fields.iter().map(|(name, _)| name.as_str()).collect();
                    format!("{} for `{}`", shown(&constant.value), names.join(", "))
                }
                _ => shown(&constant.value),
            };
            self.add(format!("the constant `{}`", constant.name), description, constant.span, Rule::Copied);
        }
        for each in &self.host.enumerations {
            let mut members: Vec<_> = each.members.iter().map(|(name, _, value)| (value, name)).collect();
            members.sort();
            let members: Vec<_> = members.iter().map(|(value, name)| format!("{name} = {value}")).collect();
            self.add(format!("the type `{}`", each.name), format!("`{}`", members.join(", ")), each.span, Rule::Copied);
        }
    }
}

/// `ty`, with the strides that its name does not tell.
fn spelt(ty: &Type) -> String {
    let (mut text, mut inner) = (format!("a `{ty}`"), ty);
    while let Type::Array { element, stride, .. } = inner {
        text += &format!(" in steps of {stride}");
        inner = element;
    }
    text
}

fn shown(value: &Const) -> String {
    match value {
        _ if value.is_zero() => "0".to_owned(),
        Const::List(parts) => format!("[{}]", parts.iter().map(shown).collect::<Vec<_>>().join(", ")),
        Const::Long(whole) => whole.to_string(),
        other => other.number().unwrap_or_default().to_string(),
    }
}

/// The steps that compute `root` from overrides, whichever handles they have.
fn formula(module: &Module, root: Handle<Expression>) -> String {
    let mut steps = indexmap::IndexSet::from([root]);
    let mut words = Vec::new();
    while let Some(&next) = steps.get_index(words.len()) {
        let (expression, mut operands) = (&module.global_expressions[next], Vec::new());
        ir::operands(expression, |operand| operands.push(steps.insert_full(operand).0));
        let word = match *expression {
            Expression::Override(source) => format!("`{}`", module.overrides[source].name.as_deref().unwrap_or("")),
            Expression::Constant(constant) => {
                operands.push(steps.insert_full(module.constants[constant].init).0);
                "Constant".to_owned()
            }
            Expression::ZeroValue(_) | Expression::Compose { .. } => "Compose".to_owned(),
            // Its operands are listed apart.
            _ => format!("{:?}", ir::with_operands(expression, |_| root)).replace(&format!("{root:?}"), "_"),
        };
        words.push(if operands.is_empty() { word } else { format!("{word}{operands:?}") });
    }
    words.join(" ")
}

/// Leaves out of a kernel's plan what a call does not follow, and what moves with unrelated edits.
fn strip(plan: &mut Value) {
    match plan {
        Value::Array(items) => items.iter_mut().for_each(strip),
        Value::Object(fields) => {
            let is_struct = fields.get("kind").is_some_and(|kind| kind == "struct");
            fields.retain(|key, _| !(matches!(&**key, "origin" | "doc" | "reasons") || is_struct && key == "index"));
            fields.values_mut().for_each(strip);
        }
        _ => {}
    }
}
