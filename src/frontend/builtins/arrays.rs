//! The array methods and folds, each of which is a call of a function in `prelude.ts`.

pub struct ArrayFunction {
    pub name: &'static str,
    /// Whether it is written `xs.name(...)`, and not `name(xs, ...)`.
    pub is_method: bool,
    /// The function that does the work.
    pub prelude: &'static str,
    /// How many arguments are written in the parentheses.
    pub arguments: usize,
    /// How many of its arrays, the receiver included, need a length that is known when compiling.
    pub sized_arrays: usize,
    pub takes: Takes,
}

/// What follows the arrays.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    Nothing,
    /// A value to compare each element with.
    Value,
    /// Indices, or a value to store.
    Other,
    Callback,
    /// A callback whose result type may be written as a type argument.
    Mapping,
    /// A callback that takes the accumulator first.
    Reducer,
}

const fn method(name: &'static str, prelude: &'static str, arguments: usize, takes: Takes) -> ArrayFunction {
    ArrayFunction { name, is_method: true, prelude, arguments, sized_arrays: 0, takes }
}

const fn sized(function: ArrayFunction) -> ArrayFunction {
    ArrayFunction { sized_arrays: 1, ..function }
}

const fn fold(name: &'static str, prelude: &'static str, arrays: usize, takes: Takes) -> ArrayFunction {
    let arguments = arrays + !matches!(takes, Takes::Nothing) as usize;
    ArrayFunction { name, is_method: false, prelude, arguments, sized_arrays: arrays, takes }
}

impl ArrayFunction {
    /// Forms of one name stand together, the widest first.
    pub const ALL: &[Self] = &[
        sized(method("map", "array_map", 1, Takes::Mapping)),
        method("forEach", "array_forEach", 1, Takes::Callback),
        method("some", "array_some", 1, Takes::Callback),
        method("every", "array_every", 1, Takes::Callback),
        method("reduce", "array_reduce", 2, Takes::Reducer),
        sized(method("reduce", "array_reduce_from_first", 1, Takes::Reducer)),
        method("reduceRight", "array_reduceRight", 2, Takes::Reducer),
        sized(method("reduceRight", "array_reduceRight_from_first", 1, Takes::Reducer)),
        method("find", "array_find", 1, Takes::Callback),
        method("findLast", "array_findLast", 1, Takes::Callback),
        method("findIndex", "array_findIndex", 1, Takes::Callback),
        method("findLastIndex", "array_findLastIndex", 1, Takes::Callback),
        method("indexOf", "array_indexOf", 1, Takes::Value),
        method("lastIndexOf", "array_lastIndexOf", 1, Takes::Value),
        method("includes", "array_includes", 1, Takes::Value),
        method("at", "array_at", 1, Takes::Other),
        method("fill", "array_fill_between", 3, Takes::Other),
        method("fill", "array_fill_from", 2, Takes::Other),
        method("fill", "array_fill", 1, Takes::Other),
        method("reverse", "array_reverse", 0, Takes::Nothing),
        sized(method("toReversed", "array_toReversed", 0, Takes::Nothing)),
        method("sort", "array_sort", 1, Takes::Callback),
        sized(method("toSorted", "array_toSorted", 1, Takes::Callback)),
        fold("sum", "array_sum", 1, Takes::Nothing),
        fold("any", "array_some", 1, Takes::Callback),
        fold("all", "array_every", 1, Takes::Callback),
        fold("none", "array_none", 1, Takes::Callback),
        fold("zip", "array_zip", 2, Takes::Callback),
    ];

    pub const REARRANGING: [&str; 4] = ["slice", "concat", "flat", "flatMap"];

    /// The form of the method or the fold `name` that takes `arguments`, or else its widest.
    pub fn named(name: &str, is_method: bool, arguments: usize) -> Option<&'static Self> {
        let forms = || Self::ALL.iter().filter(|form| form.is_method == is_method && form.name == name);
        forms().find(|form| form.arguments == arguments).or_else(|| forms().next())
    }

    /// The fewest arguments that any form of it takes.
    pub fn least_arguments(&self) -> usize {
        if matches!(self.takes, Takes::Reducer | Takes::Other) { 1 } else { self.arguments }
    }

    /// Whether its one type argument, if it is given one, is the type of its result.
    pub fn names_result(&self) -> bool {
        self.takes == Takes::Mapping || self.takes == Takes::Reducer && self.arguments == 2
    }

    /// The names of all the methods. Those that only rearrange elements need no function.
    pub fn method_names() -> impl Iterator<Item = &'static str> {
        let methods = Self::ALL.chunk_by(|a, b| a.name == b.name).filter(|forms| forms[0].is_method);
        methods.map(|forms| forms[0].name).chain(Self::REARRANGING)
    }
}
