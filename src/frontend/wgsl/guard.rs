//! Refuses WGSL that is past our limits, before naga or the checker follows it.

use super::outline::{Declaration, Keyword};
use super::tokens::Token;
use crate::diagnostic::Diagnostic;
use crate::frontend::errors;
use crate::limits;
use crate::source::Span;
use crate::stack::with_stack;
use rustc_hash::{FxHashMap, FxHashSet};

type Refusal = Box<Diagnostic>;

/// What one pair of brackets holds so far.
#[derive(Default)]
struct Level {
    /// The tokens since the last separator, and those of the longest chain in brackets among them.
    own: u32,
    inner: u32,
    /// The longest chain that has ended.
    longest: u32,
}

impl Level {
    fn end_chain(&mut self) {
        *self = Self { longest: self.longest.max(self.own + self.inner), ..Self::default() };
    }
}

/// Collects `tokens`, unless they are too many or would give too deep a tree.
pub fn admit<'t>(tokens: impl Iterator<Item = Token<'t>>, left: &mut usize) -> Result<Vec<Token<'t>>, Refusal> {
    let (mut admitted, mut around, mut level) = (Vec::<Token>::new(), Vec::new(), Level::default());
    for token in tokens {
        *left = left.saturating_sub(1);
        let follows_block = admitted.last().is_some_and(|last| last.text == "}");
        if matches!(token.text, ";" | ",") || follows_block && token.text != "else" {
            level.end_chain();
        }
        // naga nests each `else if`, at far more stack than an operator takes.
        level.own += if token.text == "else" { 16 } else { 1 };
        if token.opens() {
            around.push(std::mem::take(&mut level));
        } else if token.closes()
            && let Some(outer) = around.pop()
        {
            level.end_chain();
            level = Level { inner: outer.inner.max(level.longest), ..outer };
        }
        let error: fn(Span) -> Diagnostic = match token.text {
            "#" => errors::wgsl_preprocessor,
            "\u{fffd}" | "\0" => errors::bad_encoding,
            _ if *left == 0 => errors::too_many_tokens,
            text if text.len() > limits::NAME_BYTES => errors::token_too_long,
            _ if around.len() > limits::BRACKETS => errors::too_many_open_brackets,
            _ if level.own + level.inner > limits::CHAIN_TOKENS => errors::chain_too_long,
            _ => {
                admitted.push(token);
                continue;
            }
        };
        let first = token.text.chars().next().map_or(0, char::len_utf8);
        return Err(error(Span::new(token.span.start, token.span.start + first as u32)).into());
    }
    Ok(admitted)
}

/// naga recurses through declarations that wait on each other, and copies a constant at each mention.
pub fn check_declarations(tokens: &[Token], outline: &[Declaration]) -> Result<(), Refusal> {
    if let Some(extra) = outline.get(limits::INSTANCES) {
        return Err(errors::too_many_wgsl_declarations(extra.span).into());
    }
    let mut globals = outline.iter().filter(|found| matches!(found.keyword, Keyword::Variable | Keyword::Override));
    if let Some(extra) = globals.nth(limits::GLOBALS) {
        return Err(errors::too_many_globals(extra.span).into());
    }
    let position = |offset: u32| tokens.partition_point(|token| token.span.start < offset);
    let is_long = |found: &&Declaration| {
        found.keyword == Keyword::Function
            && position(found.extent.end) - position(found.extent.start) > limits::WGSL_FUNCTION_TOKENS
    };
    if let Some(long) = outline.iter().find(is_long) {
        return Err(errors::wgsl_function_too_long(long.span).into());
    }
    let types = outline.iter().filter(|found| matches!(found.keyword, Keyword::Struct | Keyword::Alias));
    let builders = types.map(|found| &*found.name).chain(["array"]).collect();
    let mut constants = Constants { builders, definitions: FxHashMap::default(), sizes: FxHashMap::default() };
    for statement in tokens.split(|token| token.text == ";") {
        if let Some(start) = statement.iter().position(|token| token.text == "const")
            && let [name, definition @ ..] = &statement[start + 1..]
        {
            constants.definitions.entry(name.text).or_default().push(definition);
        }
    }
    let mut copied = 0usize;
    for token in tokens {
        copied = copied.saturating_add(constants.size(token.text));
        if copied > limits::EXPRESSIONS {
            return Err(errors::wgsl_constants_too_large(token.span).into());
        }
    }
    Ok(())
}

/// Estimates from above how many values each constant holds.
struct Constants<'t> {
    /// What makes an array or a struct.
    builders: FxHashSet<&'t str>,
    /// By name alone, in any scope.
    definitions: FxHashMap<&'t str, Vec<&'t [Token<'t>]>>,
    sizes: FxHashMap<&'t str, usize>,
}

impl<'t> Constants<'t> {
    fn size(&mut self, name: &'t str) -> usize {
        let Some(definitions) = self.definitions.remove(name) else {
            return self.sizes.get(name).copied().unwrap_or(0);
        };
        let size = with_stack(|| definitions.iter().map(|definition| self.size_of(definition)).max()).unwrap_or(0);
        self.sizes.insert(name, size);
        size
    }

    fn size_of(&mut self, definition: &[Token<'t>]) -> usize {
        let builds = definition.iter().any(|token| self.builders.contains(token.text));
        let parts = definition.iter().map(|token| if token.text == "," { 1 } else { self.size(token.text) });
        if builds { parts.fold(1, usize::saturating_add) } else { parts.max().unwrap_or(0) }
    }
}

/// The mistake that a place in the module holds.
type Located = (naga::Span, fn(Span) -> Diagnostic);

/// Refuses types that the rest of the compiler has no room for.
pub fn check_module(module: &naga::Module) -> Result<(), Located> {
    let mut depths: Vec<usize> = Vec::new();
    for (handle, ty) in module.types.iter() {
        let depth = match &ty.inner {
            naga::TypeInner::Array { base, .. } => 1 + depths[base.index()],
            naga::TypeInner::Struct { members, .. } => {
                1 + members.iter().map(|member| depths[member.ty.index()]).max().unwrap_or(0)
            }
            _ => 0,
        };
        if depth > limits::TYPE_DEPTH {
            return Err((module.types.get_span(handle), |span| errors::type_too_deep(span, "this type")));
        }
        depths.push(depth);
    }
    match module.entry_points.get(limits::ENTRIES) {
        Some(_) => Err((naga::Span::UNDEFINED, errors::too_many_entries)),
        None => Ok(()),
    }
}

/// A constant index that is too far into its buffer, as it would be in TypeScript.
pub fn far_index(module: &naga::Module, info: &naga::valid::ModuleInfo) -> Option<(naga::Span, u32)> {
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries = module.entry_points.iter().enumerate().map(|(at, entry)| (&entry.function, info.get_entry_point(at)));
    functions.chain(entries).find_map(|(function, info)| {
        function.expressions.iter().find_map(|(handle, expression)| {
            let naga::Expression::AccessIndex { base, index } = *expression else { return None };
            let naga::TypeInner::Pointer { base, .. } = *info[base].ty.inner_with(&module.types) else { return None };
            let naga::TypeInner::Array { stride, .. } = module.types[base].inner else { return None };
            let is_too_far = u64::from(index) * u64::from(stride) > limits::CONSTANT_OFFSET;
            is_too_far.then(|| (function.expressions.get_span(handle), index))
        })
    })
}
