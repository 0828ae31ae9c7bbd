//! What is computed from overrides. naga's writer panics on that outside a function, and drops it as a workgroup's size.
//!
//! So each formula becomes the result of a function, whose text is then moved to where it belongs.

use crate::passes::ir;
use crate::stack::with_stack;
use naga::proc::ExpressionKindTracker;
use naga::{Expression, Function, FunctionResult, Handle, Literal, Module, Scalar, Span, Statement, Type, TypeInner};

/// Each string is the placeholder of a declaration.
enum Place {
    Value(String),
    /// An entry, and the side of its workgroup.
    Side(String, usize),
}

pub struct Formulas {
    /// Each place, with the function that holds its formula.
    moved: Vec<(Place, String)>,
    /// The values that the caller gives to overrides with no default.
    given: Vec<(Handle<naga::Override>, Literal)>,
}

impl Formulas {
    /// Adds the functions, whose names start with `marker`. An error is at a formula that is too long.
    pub fn put(module: &mut Module, marker: &str, given: impl Fn(&str) -> Option<Literal>) -> Result<Self, Span> {
        let mut formulas = Self { moved: Vec::new(), given: Vec::new() };
        if module.overrides.is_empty() {
            return Ok(formulas);
        }
        let kinds = ExpressionKindTracker::from_arena(&module.global_expressions);
        let overrides = module.overrides.iter().map(|(_, each)| (&each.name, each.ty, each.init));
        let globals = module.global_variables.iter().map(|(_, each)| (&each.name, each.ty, each.init));
        let values = overrides.chain(globals).filter_map(|(name, ty, init)| {
            Some((Place::Value(name.clone()?), Some(ty), init.filter(|init| !kinds.is_const(*init))?))
        });
        let sides = module.entry_points.iter().flat_map(|entry| {
            let sides = entry.workgroup_size_overrides.into_iter().flatten().enumerate();
            sides.filter_map(|(side, formula)| Some((Place::Side(entry.name.clone(), side), None, formula?)))
        });
        let mut parts_left = crate::limits::FORMULA_PARTS;
        for (place, ty, formula) in values.chain(sides).collect::<Vec<_>>() {
            let name = format!("{marker}{}formula", formulas.moved.len());
            let mut function = Function { name: Some(name.clone()), ..Function::default() };
            let span = module.global_expressions.get_span(formula);
            let mut value = copy(module, formula, &mut function, &mut parts_left).ok_or(span)?;
            // WGSL wants one type for all three sides.
            let ty = ty.unwrap_or_else(|| {
                value = add(&mut function, Expression::As { expr: value, target: Scalar::U32 });
                module.types.insert(Type { name: None, inner: TypeInner::Scalar(Scalar::U32) }, Span::UNDEFINED)
            });
            function.result = Some(FunctionResult { ty, binding: None });
            function.body.push(Statement::Return { value: Some(value) }, span);
            module.functions.append(function, span);
            formulas.moved.push((place, name));
        }
        let required = module.overrides.iter().filter(|(_, each)| each.init.is_none());
        formulas.given.extend(required.filter_map(|(handle, each)| Some((handle, given(each.name.as_deref()?)?))));
        Ok(formulas)
    }

    /// Whether the module has grown, and must be validated anew.
    pub fn has_functions(&self) -> bool {
        !self.moved.is_empty()
    }

    /// Leaves the module's declarations with only the values that the writer can print. It is then no longer valid.
    pub fn hide_values(&self, module: &mut Module) {
        if self.has_functions() {
            let kinds = ExpressionKindTracker::from_arena(&module.global_expressions);
            let overrides = module.overrides.iter_mut().map(|(_, each)| &mut each.init);
            for init in overrides.chain(module.global_variables.iter_mut().map(|(_, each)| &mut each.init)) {
                *init = init.filter(|init| kinds.is_const(*init));
            }
        }
        for &(handle, literal) in &self.given {
            let value = module.global_expressions.append(Expression::Literal(literal), Span::UNDEFINED);
            module.overrides[handle].init = Some(value);
        }
    }

    /// `text`, with each formula in its place.
    pub fn resolve(&self, mut text: String) -> String {
        const SIZE: &str = "@workgroup_size(";
        // The last side first, so that no formula's commas are counted.
        for (place, function) in self.moved.iter().rev() {
            let function = super::cut(&mut text, &format!("fn {function}("));
            let formula =
                function.split_once("return ").and_then(|(_, rest)| rest.split(';').next()).unwrap_or_default();
            let edit = match place {
                Place::Value(name) => text.find(&format!(" {name}: ")).and_then(|start| {
                    let end = start + text[start..].find(';')?;
                    Some((end..end, format!(" = {formula}")))
                }),
                Place::Side(entry, side) => text.find(&format!("fn {entry}(")).and_then(|header| {
                    let first = text[..header].rfind(SIZE)? + SIZE.len();
                    let start = first + text[first..].split_inclusive(' ').take(*side).map(str::len).sum::<usize>();
                    Some((start..start + text[start..].find([',', ')'])?, formula.to_owned()))
                }),
            };
            let (range, new) = edit.expect("the writer has declared everything under its placeholder");
            text.replace_range(range, &new);
        }
        text
    }
}

fn add(function: &mut Function, expression: Expression) -> Handle<Expression> {
    let is_emitted = !expression.needs_pre_emit();
    let handle = function.expressions.append(expression, Span::UNDEFINED);
    function
        .body
        .extend(is_emitted.then(|| (Statement::Emit(naga::Range::new_from_bounds(handle, handle)), Span::UNDEFINED)));
    handle
}

/// Copies a part for each of its uses, so that the writer gives none a `let`.
fn copy(
    module: &Module,
    expr: Handle<Expression>,
    function: &mut Function,
    parts_left: &mut usize,
) -> Option<Handle<Expression>> {
    *parts_left = parts_left.checked_sub(1)?;
    let mut is_whole = true;
    let expression = ir::with_operands(&module.global_expressions[expr], |operand| {
        let new = with_stack(|| copy(module, operand, function, parts_left));
        is_whole &= new.is_some();
        new.unwrap_or(operand)
    });
    is_whole.then(|| add(function, expression))
}
