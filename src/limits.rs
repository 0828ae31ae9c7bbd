//! The sizes past which a program is refused. `docs/limits.md` explains each.

/// Bytes of source, over all the files of a program.
pub const SOURCE_BYTES: usize = 16 << 20;
/// Tokens, over all the files of a program.
pub const TOKENS: usize = 3_000_000;
/// Bytes of a name, a number, a key, or a namespace's whole name. Generated names repeat them.
pub const NAME_BYTES: usize = 512;
/// Files in a program.
pub const FILES: usize = 10_000;
/// Times that a program is loaded again because copies of a package turn out to differ.
pub const RELOADS: usize = 8;
/// Files, imports and KiB read to compare the copies of packages.
pub const COMPARISONS: usize = 100_000;
/// Brackets open at once.
pub const BRACKETS: usize = 128;
/// Tokens in one chain of operators, members or `else if` arms. wasm cannot grow its stack, and Node's holds about 800.
pub const CHAIN_TOKENS: u32 = if cfg!(target_arch = "wasm32") { 600 } else { 10_000 };
/// Calls between an entry and the deepest function it reaches.
pub const CALL_DEPTH: u32 = 128;
/// Copies of one function, each made for the one before it.
pub const NESTED_COPIES: usize = 16;
/// Functions in a program, counting each copy made for a type, a callback or a place.
pub const INSTANCES: usize = 100_000;
/// Entry points. Each is analysed with all that it reaches.
pub const ENTRIES: usize = 1024;
/// Resources, overrides and module variables. naga's validator lists them all for each function.
pub const GLOBALS: usize = 4096;
/// Levels of namespaces, of inheritance, or of declarations that wait on each other.
pub const DECLARATION_DEPTH: usize = 128;
/// Levels of arrays and structs in a type. Padding in a uniform may double them; Tint takes 255.
pub const TYPE_DEPTH: usize = 32;
/// Bytes of a buffer's type.
pub const TYPE_BYTES: u64 = 1 << 30;
/// Bytes from the start of an array to a constant index. naga's HLSL overflows on a longer offset.
pub const CONSTANT_OFFSET: u64 = i32::MAX as u64;
/// Bytes of a value that is no buffer.
pub const VALUE_BYTES: u64 = 255 << 10;
/// Elements of a list, clauses of a `switch`, or fields of a struct with its padding.
pub const LIST_ELEMENTS: usize = 16_000;
/// Parameters of a function once its captures and indices are added. WGSL's limit.
pub const PARAMETERS: usize = 255;
/// Nested blocks in a lowered function. Tint counts two levels for each, up to 127.
pub const BLOCK_DEPTH: usize = 60;
/// Bytes that `@size` or `@align` may ask for.
pub const FIELD_PADDING: u32 = 32 << 10;
/// Bind groups. A pipeline layout has an entry for each one below the highest.
pub const GROUPS: u32 = 32;
/// Diagnostics reported by one run.
pub const DIAGNOSTICS: usize = 100;
/// Names compared, over one run, to suggest what unknown ones were meant to be.
pub const SUGGESTIONS: usize = 1_000_000;
/// Characters shown of one source line.
pub const SNIPPET_WIDTH: usize = 200;
/// Steps in the [budget](crate::budget) of a compilation.
pub const STEPS: usize = 150_000_000;
/// Expressions in the module.
pub const EXPRESSIONS: usize = 3_000_000;
/// Fields and elements that repairs copy one by one.
pub const REPAIRED_PARTS: usize = 100_000;
/// The operations of all formulas in WGSL, which has no name for a part that one uses twice.
#[cfg(feature = "wgsl-out")]
pub const FORMULA_PARTS: usize = 100_000;

/// The numbers in the `x` of a `grad` with no direction.
pub const GRADIENT: usize = 64;

/// The words of the values that one call of `console` records. With its header the record has 1024.
pub const LOG_WORDS: u64 = 1020;

/// The tokens of one function of WGSL. naga's time grows with their square.
pub const WGSL_FUNCTION_TOKENS: usize = 200_000;
