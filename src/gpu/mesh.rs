//! Checks a mesh pipeline against its entries.

use super::pipeline::{Check, Warnings};
use crate::diagnostic::Report;
use crate::reflect::{Entry, Stage};
use crate::{Code, Error, Shader};
use naga::BuiltIn;

/// As [`check_pipeline`](super::check_pipeline), for a pipeline with a mesh entry. It also checks the topology, the
/// payload and `primitive_index`. `task` is read only if the pipeline has a task entry.
pub fn check_mesh_pipeline(
    task: &Shader,
    mesh: &Shader,
    fragment: &Shader,
    pipeline: &wgpu::MeshPipelineDescriptor,
) -> Result<Warnings, Error> {
    let mut check = Check::new(mesh);
    let producer = check.entry(mesh, Stage::Mesh, pipeline.mesh.entry_point, &pipeline.mesh.compilation_options)?;
    let find = |state: &wgpu::TaskState| check.entry(task, Stage::Task, state.entry_point, &state.compilation_options);
    let task = pipeline.task.as_ref().map(find).transpose()?;
    check_task(task.as_ref(), &producer, &mut check.report);
    let given = producer.mesh.map(|mesh| wgpu::PrimitiveTopology::from(mesh.topology));
    if let Some(given) = given.filter(|given| *given != pipeline.primitive.topology) {
        let message = format!("`{}` does not give a `{:?}`", producer.name, pipeline.primitive.topology);
        check
            .report
            .error(Code::Pipeline, producer.origin.span, message)
            .help(format!("set `topology` to `{given:?}`"));
    }
    if let Some(state) = &pipeline.fragment {
        let rest = (pipeline.primitive, pipeline.depth_stencil.as_ref(), pipeline.multisample);
        let consumer = check.fragment(&producer, fragment, state, rest)?;
        let ports = [&producer.outputs, &consumer.inputs];
        if let [Some(only), None] | [None, Some(only)] =
            ports.map(|ports| ports.iter().find(|port| port.is(BuiltIn::PrimitiveIndex)))
        {
            let message = format!("only one of `{}` and `{}` has `primitive_index`", producer.name, consumer.name);
            check.report.error(Code::Pipeline, only.origin.span, message).help("give it to both, or to neither");
        }
    }
    check.finish()
}

fn check_task(task: Option<&Entry>, mesh: &Entry, report: &mut Report) {
    match (task.and_then(|task| task.payload.as_ref()), &mesh.payload) {
        (None, Some(taken)) => {
            let message = format!("`{}` takes this payload, and the pipeline has no task entry", mesh.name);
            report.error(Code::Pipeline, taken.origin.span, message).help("set `task`, or remove the payload");
        }
        (Some(given), None) => {
            let message = format!("the task entry gives this payload, and `{}` takes none", mesh.name);
            report.error(Code::Pipeline, given.origin.span, message).help("name it in the mesh entry's options");
        }
        (Some(given), Some(taken)) if given.size != taken.size => {
            let message = format!("this payload has {} bytes, but the task entry gives {}", taken.size, given.size);
            let error = report.error(Code::Pipeline, taken.origin.span, message);
            error.label(given.origin.span, "given here").help("give both one type");
        }
        _ => {}
    }
    if let Some(port) = mesh.inputs.iter().find(|port| port.is(BuiltIn::DrawIndex) && task.is_some()) {
        report
            .error(Code::Pipeline, port.origin.span, "a mesh entry after a task entry has no `draw_index`")
            .help("take it in the task entry, and pass it in the payload");
    }
}
