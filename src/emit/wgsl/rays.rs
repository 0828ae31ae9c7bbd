//! Ray queries, on which naga's writer panics.
//!
//! Each call is swapped for something that the writer prints with the same operands. The module is then no
//! longer valid, but its expressions keep their handles, so its `ModuleInfo` still serves.

use crate::passes::ir;
use naga::{Expression, Module, RayQueryFunction as R, Span, Statement, Type, TypeInner};

/// Those with a result. Each is printed as the constructor of a struct of that name.
const VALUES: [&str; 5] = [
    "rayQueryProceed",
    "rayQueryGetCandidateIntersection",
    "rayQueryGetCommittedIntersection",
    "getCandidateHitVertexPositions",
    "getCommittedHitVertexPositions",
];

/// WGSL has no call that resets a query. It does that where the variable is declared.
const DECLARE: &str = "rayQueryDeclare";

/// Swaps the calls, and says whether the module has ray queries.
pub fn put(module: &mut Module) -> bool {
    let special = &module.special_types;
    if special.ray_desc.or(special.ray_intersection).is_none()
        && !module.types.iter().any(|(_, ty)| matches!(ty.inner, TypeInner::RayQuery { .. }))
    {
        return false;
    }
    let [proceed, candidate, committed, candidate_corners, committed_corners] = VALUES.map(|name| {
        let inner = TypeInner::Struct { members: Vec::new(), span: 0 };
        module.types.insert(Type { name: Some(name.to_owned()), inner }, Span::UNDEFINED)
    });
    for function in ir::functions_mut(module) {
        let naga::Function { expressions, named_expressions, body, .. } = function;
        for (handle, expression) in expressions.iter_mut() {
            let (ty, query) = match *expression {
                Expression::RayQueryGetIntersection { query, committed: is_committed } => {
                    (if is_committed { committed } else { candidate }, query)
                }
                Expression::RayQueryVertexPositions { query, committed: is_committed } => {
                    (if is_committed { committed_corners } else { candidate_corners }, query)
                }
                _ => continue,
            };
            *expression = Expression::Compose { ty, components: vec![query] };
            // With a name it is read where it stands, and not after a later call.
            named_expressions.entry(handle).or_insert_with(|| "found".to_owned());
        }
        ir::change_statements(body, &mut |statement| {
            let Statement::RayQuery { query, ref fun } = *statement else { return };
            let (name, arguments) = match *fun {
                R::Proceed { result } => {
                    expressions[result] = Expression::Compose { ty: proceed, components: vec![query] };
                    named_expressions.entry(result).or_insert_with(|| "proceeds".to_owned());
                    return *statement = Statement::Emit(naga::Range::new_from_bounds(result, result));
                }
                R::Initialize { acceleration_structure, descriptor } => {
                    ("rayQueryInitialize", vec![query, acceleration_structure, descriptor])
                }
                R::GenerateIntersection { hit_t } => ("rayQueryGenerateIntersection", vec![query, hit_t]),
                R::ConfirmIntersection => ("rayQueryConfirmIntersection", vec![query]),
                R::Terminate => ("rayQueryTerminate", vec![query]),
                R::Begin => (DECLARE, vec![query]),
            };
            *statement = Statement::DebugPrintf { format: name.to_owned(), arguments };
        });
    }
    true
}

/// `text` with the calls, and without the structs that WGSL has built in.
pub fn resolve(text: &str, module: &Module) -> String {
    let special = [module.special_types.ray_desc, module.special_types.ray_intersection];
    let built_in = special.into_iter().flatten().flat_map(|ty| module.types[ty].name.as_deref());
    let mut text = text.replace("enable wgpu_debug_printf;\n", "");
    for name in built_in.chain(VALUES) {
        super::cut(&mut text, &format!("struct {name} {{\n"));
    }
    let mut lines: Vec<String> = Vec::new();
    for line in text.split_inclusive('\n') {
        let call =
            line.split_once("debugPrintf(\"").and_then(|(indent, rest)| Some((indent, rest.split_once("\", ")?)));
        let line = match call {
            Some((indent, (DECLARE, query))) => {
                let start = format!("var {}: ", query.trim_start_matches("(&").trim_end_matches([')', ';', '\n']));
                let declared = lines.iter().rposition(|line| line.trim_start().starts_with(&start));
                declared.map(|index| format!("{indent}{}", lines.remove(index).trim_start())).unwrap_or_default()
            }
            Some((indent, (name, arguments))) => format!("{indent}{name}({arguments}"),
            None => line.to_owned(),
        };
        lines.push(line);
    }
    lines.concat()
}
