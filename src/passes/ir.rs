//! Ways through naga IR that several passes need.

use crate::Few;
use naga::diagnostic_filter::DiagnosticFilterNode;
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{AddressSpace, Block, Expression, Function, Handle, Module, SampleLevel, Span, Statement};
use smallvec::smallvec;

/// The blocks directly inside `statement`, in order.
pub fn blocks(statement: &Statement) -> Few<&Block> {
    match statement {
        Statement::Block(block) => smallvec![block],
        Statement::If { accept, reject, .. } => smallvec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
        Statement::Loop { body, continuing, .. } => smallvec![body, continuing],
        _ => Few::new(),
    }
}

/// Every statement in `block`, at any depth, in order.
pub fn statements(block: &Block) -> impl Iterator<Item = (&Statement, Span)> {
    let (mut current, mut waiting) = (block.span_iter(), Few::new());
    std::iter::from_fn(move || {
        loop {
            let Some((statement, span)) = current.next() else {
                current = waiting.pop()?;
                continue;
            };
            for inner in blocks(statement).iter().rev().filter(|inner| !inner.is_empty()) {
                waiting.push(std::mem::replace(&mut current, inner.span_iter()));
            }
            return Some((statement, *span));
        }
    })
}

/// Calls `$each` on a reference to every operand, which is `mut` if `$expression` is.
macro_rules! for_operands {
    ($expression:expr, $each:ident) => {{
        use Expression as E;
        match $expression {
            E::Compose { components, .. } => components.into_iter().for_each($each),
            E::AccessIndex { base: only, .. }
            | E::Splat { value: only, .. }
            | E::Swizzle { vector: only, .. }
            | E::Load { pointer: only }
            | E::Unary { expr: only, .. }
            | E::Derivative { expr: only, .. }
            | E::Relational { argument: only, .. }
            | E::As { expr: only, .. }
            | E::Bitcast { expr: only, .. }
            | E::RayQueryGetIntersection { query: only, .. }
            | E::RayQueryVertexPositions { query: only, .. }
            | E::ArrayLength(only) => $each(only),
            E::Access { base: first, index: second } | E::Binary { left: first, right: second, .. } => {
                [first, second].into_iter().for_each($each)
            }
            E::Select { condition, accept, reject } => [condition, accept, reject].into_iter().for_each($each),
            E::Math { arg, arg1, arg2, arg3, .. } => {
                [arg].into_iter().chain([arg1, arg2, arg3].into_iter().flatten()).for_each($each)
            }
            E::ImageLoad { image, coordinate, array_index, sample, level } => {
                let optional = [array_index, sample, level].into_iter().flatten();
                [image, coordinate].into_iter().chain(optional).for_each($each)
            }
            E::ImageQuery { image, query: naga::ImageQuery::Size { level: Some(level) } } => {
                [image, level].into_iter().for_each($each)
            }
            E::ImageQuery { image, .. } => $each(image),
            E::ImageSample { image, sampler, coordinate, array_index, offset, level, depth_ref, .. } => {
                let levels = match level {
                    SampleLevel::Exact(level) | SampleLevel::Bias(level) => [Some(level), None],
                    SampleLevel::Gradient { x, y } => [Some(x), Some(y)],
                    SampleLevel::Auto | SampleLevel::Zero => [None, None],
                };
                let optional = [array_index, offset, depth_ref].into_iter().flatten();
                [image, sampler, coordinate]
                    .into_iter()
                    .chain(optional)
                    .chain(levels.into_iter().flatten())
                    .for_each($each)
            }
            _ => {}
        }
    }};
}

/// The expressions that `expression` is computed from.
pub fn operands(expression: &Expression, mut each: impl FnMut(Handle<Expression>)) {
    let mut each = |operand: &Handle<Expression>| each(*operand);
    for_operands!(expression, each)
}

/// `expression`, computed from what `new` gives for each operand.
pub fn with_operands(
    expression: &Expression,
    mut new: impl FnMut(Handle<Expression>) -> Handle<Expression>,
) -> Expression {
    let mut expression = expression.clone();
    let mut each = |operand: &mut Handle<Expression>| *operand = new(*operand);
    for_operands!(&mut expression, each);
    expression
}

/// Calls `each` on every statement in `block`, at any depth.
#[cfg(feature = "wgsl-out")]
pub fn change_statements(block: &mut Block, each: &mut impl FnMut(&mut Statement)) {
    for statement in block.iter_mut() {
        each(statement);
        let inner: Few<&mut Block> = match statement {
            Statement::Block(block) => smallvec![block],
            Statement::If { accept, reject, .. } => smallvec![accept, reject],
            Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
            Statement::Loop { body, continuing, .. } => smallvec![body, continuing],
            _ => Few::new(),
        };
        inner.into_iter().for_each(|block| change_statements(block, each));
    }
}

/// The functions, then the entry points.
pub fn functions_mut(module: &mut Module) -> impl Iterator<Item = &mut Function> {
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    module.functions.iter_mut().map(|(_, function)| function).chain(entries)
}

/// The filters from `leaf` outwards.
pub fn filters(
    module: &Module,
    leaf: Option<Handle<DiagnosticFilterNode>>,
) -> impl Iterator<Item = Handle<DiagnosticFilterNode>> {
    std::iter::successors(leaf, |inner| module.diagnostic_filters[*inner].parent)
}

/// The variable or argument that `pointer` points into.
pub fn root(function: &Function, mut pointer: Handle<Expression>) -> &Expression {
    while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } = function.expressions[pointer] {
        pointer = base;
    }
    &function.expressions[pointer]
}

/// The global that `pointer` points into, and its address space.
pub fn global_root(
    module: &Module,
    function: &Function,
    pointer: Handle<Expression>,
) -> Option<(Handle<naga::GlobalVariable>, AddressSpace)> {
    match *root(function, pointer) {
        Expression::GlobalVariable(global) => Some((global, module.global_variables[global].space)),
        _ => None,
    }
}

/// Whether `expression` looks at the neighbouring fragments.
pub fn needs_neighbours(expression: &Expression) -> bool {
    matches!(
        expression,
        Expression::Derivative { .. } | Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. }
    )
}

pub fn is_subgroup_operation(statement: &Statement) -> bool {
    matches!(
        statement,
        Statement::SubgroupBallot { .. }
            | Statement::SubgroupGather { .. }
            | Statement::SubgroupCollectiveOperation { .. }
    )
}

/// Whether `statement` itself writes a buffer or a texture.
pub fn writes_memory(module: &Module, function: &Function, statement: &Statement) -> bool {
    match *statement {
        Statement::Store { pointer, .. } | Statement::Atomic { pointer, .. } => {
            matches!(global_root(module, function, pointer), Some((_, AddressSpace::Storage { .. })))
        }
        Statement::ImageStore { .. } | Statement::ImageAtomic { .. } => true,
        _ => false,
    }
}

/// The functions, then the entry points.
pub fn functions(module: &Module) -> impl Iterator<Item = &Function> {
    module.functions.iter().map(|(_, function)| function).chain(module.entry_points.iter().map(|entry| &entry.function))
}

/// The [`functions`], each with what the validator found in it.
pub fn functions_with_info<'m>(
    module: &'m Module,
    info: &'m ModuleInfo,
) -> impl Iterator<Item = (&'m Function, &'m FunctionInfo)> {
    let entries = (0..module.entry_points.len()).map(|index| info.get_entry_point(index));
    functions(module).zip(module.functions.iter().map(|(handle, _)| &info[handle]).chain(entries))
}

/// The callee of each call in `caller`, in order.
pub fn callees(caller: &Function) -> impl Iterator<Item = Handle<Function>> {
    statements(&caller.body).filter_map(|(statement, _)| match *statement {
        Statement::Call { function, .. } => Some(function),
        _ => None,
    })
}

/// The bindings of an entry's parameters, and of their members.
pub fn inputs<'m>(module: &'m Module, entry: &'m Function) -> impl Iterator<Item = &'m naga::Binding> {
    entry.arguments.iter().flat_map(|argument| {
        let members = match &module.types[argument.ty].inner {
            naga::TypeInner::Struct { members, .. } => members.as_slice(),
            _ => &[],
        };
        argument.binding.iter().chain(members.iter().flat_map(|member| &member.binding))
    })
}

/// The type of one resource in `global`, and how many it holds if it is a `binding_array` with a length.
pub fn resource_type<'m>(module: &'m Module, global: &naga::GlobalVariable) -> (&'m naga::TypeInner, Option<u32>) {
    match module.types[global.ty].inner {
        naga::TypeInner::BindingArray { base, size: naga::ArraySize::Constant(count) } => {
            (&module.types[base].inner, Some(count.get()))
        }
        naga::TypeInner::BindingArray { base, .. } => (&module.types[base].inner, None),
        ref inner => (inner, None),
    }
}

/// Whether an override gives the size of a workgroup or of an array.
#[allow(dead_code, reason = "only some features and targets ask")]
pub fn is_size(module: &Module, handle: Handle<naga::Override>) -> bool {
    let mut sides = module.entry_points.iter().flat_map(|entry| entry.workgroup_size_overrides).flatten().flatten();
    let length = naga::ArraySize::Pending(handle);
    let is_length = |ty: &naga::Type| matches!(ty.inner, naga::TypeInner::Array { size, .. } if size == length);
    sides.any(|side| module.global_expressions[side] == Expression::Override(handle))
        || module.types.iter().any(|(_, ty)| is_length(ty))
}
