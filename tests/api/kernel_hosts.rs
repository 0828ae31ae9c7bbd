//! Hosts of kernels that are not ours: they have the plan, and one target's text.

use crate::kernels::KERNELS;
use naga_ts::emit::{Dialect, Options, Slot};
use serde_json::{Value, json};
use std::collections::BTreeSet;

#[test]
fn javascript_follows_the_plan_on_dawn() {
    let wgsl = KERNELS.to_wgsl(Dialect::Web, &Options::default()).unwrap();
    let many: Vec<u32> = (0..70_000).map(|index| index % 5).collect();
    let kept: Vec<_> = [9].into_iter().chain(many.iter().copied().filter(|x| *x >= 3)).collect();
    let centred: Vec<_> = many.iter().map(|x| *x as i32 - 2).collect();
    let calls = [
        ("scale", json!([[0, 0, 7], [1, 2], 1.5]), json!({ "out": [1.5, 3, 7] })),
        ("scale", json!([[], [], 1]), json!({ "out": [] })),
        ("scale", json!([[0], [1, 2], 1]), json!({ "unmet": "in_range" })),
        ("centre", json!([many]), json!({ "xs": centred, "result": 2 })),
        (
            "keep",
            json!([{ "items": [9], "capacity": kept.len() - 1 }, many, 3]),
            json!({ "kept": { "items": kept[..kept.len() - 1], "length": kept.len() }, "result": kept.len() }),
        ),
        ("number", json!([[0, 0, 0, 0], [1, 2]]), json!({ "out": [1, 2, 3, 0] })),
        ("tally", json!([[7, 7], [1, 2, 3]]), json!({ "bins": [1, 2] })),
    ];
    let asked: Vec<_> = calls.iter().map(|(name, arguments, _)| json!([name, arguments])).collect();
    let job = json!({ "reflection": KERNELS.reflect(), "wgsl": wgsl.source, "renamed": wgsl.renamed, "calls": asked });
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["job.json", "answers.json"].map(|name| folder.path().join(name));
    std::fs::write(&input, job.to_string()).unwrap();
    let node = std::process::Command::new("node").arg("tests/oracle/kernel-host.mjs").args([&input, &output]).output();
    let node = node.expect("Node; scripts/test installs it");
    assert!(node.status.success(), "{}", String::from_utf8_lossy(&node.stderr));
    let answers: Vec<Value> = serde_json::from_slice(&std::fs::read(output).unwrap()).unwrap();
    assert_eq!(answers.len(), calls.len());
    for ((name, _, wanted), answer) in calls.iter().zip(&answers) {
        assert!(answer == wanted, "{name} gave {:.300}", answer.to_string());
    }
}

#[test]
fn every_target_has_a_slot_for_each_buffer_of_each_step() {
    let (reflection, options) = (KERNELS.reflect(), Options::default());
    let (msl, hlsl) = (KERNELS.to_msl(&options).unwrap(), KERNELS.to_hlsl(&options).unwrap());
    assert!(!KERNELS.to_spirv(&options).unwrap().is_empty());
    let names: BTreeSet<_> = reflection.resources.iter().map(|resource| &resource.name).collect();
    let registers: BTreeSet<_> = hlsl.registers.values().map(|each| (each.class, each.index, each.space)).collect();
    assert_eq!([names.len(), registers.len()], [reflection.resources.len(); 2]);
    for step in reflection.kernels.iter().flat_map(|kernel| &kernel.steps) {
        let (entry, metal) = (reflection.entry(&step.entry).unwrap(), &msl.entries[&step.entry]);
        let alone = Options { entry: Some(step.entry.clone()), ..Options::default() };
        let glsl = KERNELS.to_glsl(naga::ShaderStage::Compute, &alone).unwrap();
        assert!(hlsl.entries.contains_key(&step.entry));
        assert_eq!((metal.workgroup_size, metal.slots.len()), ([step.workgroup_size, 1, 1], entry.uses.len()));
        for resource in entry.uses.iter().map(|name| reflection.resource(name).unwrap()) {
            let name = &resource.name;
            assert!(reflection.is_kernel_buffer(resource) && matches!(metal.slots[name], Slot::Buffer(_)), "{name}");
            assert!(hlsl.registers.contains_key(name) && glsl.blocks.contains_key(name), "{name}");
            assert_eq!(glsl.bindings.contains_key(name), resource.binding > 0, "{name}");
        }
    }
}
