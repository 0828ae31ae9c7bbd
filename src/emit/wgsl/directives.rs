//! The directives and the attributes of functions that naga's writer drops or gets wrong.

use crate::passes::ir;
use indexmap::IndexSet;
use naga::diagnostic_filter::{DiagnosticFilter, FilterableTriggeringRule, Severity};
use naga::{ConservativeDepth, EarlyDepthTest, Module};

/// What naga's parser takes only with an extension, where its writer may not enable that.
const EXTENSIONS: [(&str, &[&str]); 4] = [
    ("wgpu_ray_query", &[": ray_query", ": acceleration_structure", "<acceleration_structure"]),
    ("wgpu_ray_query_vertex_return", &["<vertex_return>"]),
    ("wgpu_mesh_shader", &["@per_primitive "]),
    ("wgpu_int16", &["(u16(", "(i16(", " u16(", " i16(", "<u16>", "<i16>"]),
];

/// `text`, which still has placeholders for names, with them and with the extensions in `enabled`.
pub fn add<'e>(mut text: String, module: &Module, enabled: impl Iterator<Item = &'e str>) -> String {
    let functions = module.functions.iter().map(|(_, function)| (function.name.as_deref(), function, None));
    let entries = module.entry_points.iter().map(|entry| (Some(&*entry.name), &entry.function, entry.early_depth_test));
    for (name, function, depth_test) in functions.chain(entries) {
        let own = ir::filters(module, function.diagnostic_filter_leaf)
            .take_while(|filter| Some(*filter) != module.diagnostic_filter_leaf)
            .map(|filter| format!("@{}\n", diagnostic(&module.diagnostic_filters[filter].inner)));
        let attributes: String = own.chain(depth_test.map(early_depth_test)).collect();
        if !attributes.is_empty()
            && let Some(header) = name.and_then(|name| text.find(&format!("fn {name}(")))
        {
            text.insert_str(header, &attributes);
        }
    }
    // The writer takes any acceleration structure for a sign of ray pipelines.
    let text = text.replacen("enable wgpu_ray_tracing_pipeline;\n", "", 1);
    let text = text.trim_start();
    let is_written = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    let native = EXTENSIONS.iter().filter(|(_, signs)| is_written(signs)).map(|(name, _)| *name);
    let lines: IndexSet<_> = enabled.chain(native).map(|name| format!("enable {name};\n")).collect();
    let mut directives: String = lines.into_iter().filter(|line| !text.contains(line)).collect();
    for filter in ir::filters(module, module.diagnostic_filter_leaf) {
        directives += &format!("{};\n", diagnostic(&module.diagnostic_filters[filter].inner));
    }
    if !directives.is_empty() && !text.starts_with("enable ") {
        directives.push('\n');
    }
    directives + text
}

fn diagnostic(filter: &DiagnosticFilter) -> String {
    let severity = match filter.new_severity {
        Severity::Off => "off",
        Severity::Info => "info",
        Severity::Warning => "warning",
        Severity::Error => "error",
    };
    let rule = match &filter.triggering_rule {
        FilterableTriggeringRule::Standard(_) => "derivative_uniformity".to_owned(),
        FilterableTriggeringRule::Unknown(name) => name.to_string(),
        FilterableTriggeringRule::User(names) => names.join("."),
    };
    format!("diagnostic({severity}, {rule})")
}

fn early_depth_test(test: EarlyDepthTest) -> String {
    let word = match test {
        EarlyDepthTest::Force => "force",
        EarlyDepthTest::Allow { conservative: ConservativeDepth::GreaterEqual } => "greater_equal",
        EarlyDepthTest::Allow { conservative: ConservativeDepth::LessEqual } => "less_equal",
        EarlyDepthTest::Allow { conservative: ConservativeDepth::Unchanged } => "unchanged",
    };
    format!("@early_depth_test({word})\n")
}
