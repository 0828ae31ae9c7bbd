//! The types that a file leaves unwritten, for an editor's inlay hints.

use crate::frontend::check::items::function::Role;
use crate::frontend::check::{Checker, Decisions, Request};
use crate::frontend::syntax::{Body, FunctionSyntax};
use crate::frontend::tree::GlobalKind;
use crate::frontend::types::Ty;
use crate::source::Span;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// Each type of the first file, after the position at which its annotation would start.
pub fn inferred_types(request: &Request) -> Vec<(u32, String)> {
    let checker = Checker::run(request, Decisions::default(), true);
    let (text, out) = (request.sources.files()[0].text(), &checker.out);
    let live: FxHashSet<_> = out.live_instances().collect();
    // A function that was retried has made its variables again, so the last of an instance count.
    let mut found = BTreeMap::new();
    for (id, var) in out.vars.iter().filter(|(_, var)| live.contains(&var.owner)) {
        if checker.locals[id].binding.is_some() {
            found.extend(after_name(text, var.span).map(|at| ((at, Some(var.owner.node())), var.ty)));
        }
    }
    for (_, global) in out.globals.iter() {
        if matches!(global.kind, GlobalKind::Constant(_) | GlobalKind::Private(_)) {
            found.extend(after_name(text, global.span).map(|at| ((at, None), global.ty)));
        }
    }
    for (key, id) in checker.instances.iter().filter(|(_, id)| live.contains(id)) {
        let function = &checker.functions[key.function];
        let at = after_parameters(text, &function.syntax).filter(|_| !matches!(function.role, Role::Constructor(..)));
        found.extend(at.zip(out.instances[*id].result).map(|(at, ty)| ((at, Some(id.node())), ty)));
    }
    let found: Vec<_> = found.into_iter().collect();
    let agreed = found.chunk_by(|((a, _), _), ((b, _), _)| a == b).filter_map(|instances| {
        let ((at, _), ty) = instances[0];
        let shown = checker.show(ty);
        let is_useful = !matches!(ty, Ty::Error | Ty::Void | Ty::Function(_) | Ty::Missing(_))
            && !is_named_by_initializer(&text[at as usize..], &shown);
        (is_useful && instances.iter().all(|(_, ty)| checker.show(*ty) == shown)).then_some((at, shown))
    });
    agreed.collect()
}

/// The end of a declared name in `text`, unless an annotation follows or it stands for many values.
fn after_name(text: &str, name: Span) -> Option<u32> {
    let (before, word) = text.get(..name.end as usize)?.split_at_checked(name.start as usize)?;
    let is_name = !word.is_empty() && word.chars().all(|letter| letter.is_alphanumeric() || "_$#".contains(letter));
    let is_annotated = text[name.end as usize..].trim_start().starts_with([':', '?', '!']);
    (is_name && !is_annotated && !before.trim_end().ends_with("...")).then_some(name.end)
}

/// The end of the `)` before the body of a function in `text` that writes no result.
fn after_parameters(text: &str, function: &FunctionSyntax) -> Option<u32> {
    if function.result.is_some() || matches!(function.body, Body::Missing) {
        return None;
    }
    let header = text.get(..function.body.span().start as usize)?.trim_end();
    let header = header.strip_suffix("=>").unwrap_or(header).trim_end();
    header.ends_with(')').then_some(header.len() as u32)
}

/// Whether `rest` starts like `= vec3(` or `= new Ray(`, which already says the type.
fn is_named_by_initializer(rest: &str, ty: &str) -> bool {
    let value = rest.trim_start().strip_prefix('=').unwrap_or_default().trim_start();
    value.strip_prefix("new ").unwrap_or(value).strip_prefix(ty).is_some_and(|call| call.starts_with('('))
}
