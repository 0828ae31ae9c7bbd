//! The kinds of mistake. Numbers below 8100 are TypeShade's.

macro_rules! codes {
    ($(#[doc = $summary:literal] $name:ident = $number:literal,)*) => {
        /// The kind of a [`Diagnostic`](crate::Diagnostic). It displays as `TS8003`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $summary] $name = $number,)*
        }

        impl Code {
            /// Every code, in numeric order.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

codes! {
    /// An unknown or malformed type.
    BadType = 8002,
    /// Types that do not match, or a constant operand that an operation cannot take.
    Mismatch = 8003,
    /// A call of an unknown function.
    UnknownFunction = 8004,
    /// A write to something read-only.
    ReadOnly = 8005,
    /// A loop counter that overflows before the loop ends.
    CounterOverflow = 8006,
    /// A loop that never ends.
    EndlessLoop = 8007,
    /// A `break` or `continue` with nothing to leave.
    StrayJump = 8009,
    /// A bad struct field or struct declaration.
    BadStruct = 8010,
    /// A construct that only JavaScript can run.
    JavaScriptOnly = 8013,
    /// A statement that cannot stand at the top level.
    TopLevel = 8014,
    /// A module that a back end cannot write.
    BackEnd = 8015,
    /// A constant index out of range.
    IndexOutOfRange = 8016,
    /// A `switch` label that is not constant, or is repeated.
    BadSwitch = 8017,
    /// An assignment to something that is no place.
    NotAPlace = 8018,
    /// The wrong number of arguments, elements or fields.
    WrongCount = 8019,
    /// A function or parameter of a form not accepted.
    BadFunction = 8020,
    /// A `return` that does not fit its function.
    BadReturn = 8021,
    /// An unknown value, field, swizzle or namespace member.
    UnknownName = 8022,
    /// A name declared twice.
    Duplicate = 8023,
    /// An unknown built-in value.
    UnknownBuiltinValue = 8024,
    /// A built-in value in the wrong stage or direction.
    MisplacedBuiltinValue = 8025,
    /// A workgroup above WebGPU's default limits. A warning.
    LargeWorkgroup = 8026,
    /// A matrix of `f64` that is not square.
    BadMatrix = 8027,
    /// An unknown, malformed or misplaced decorator.
    BadDecorator = 8028,
    /// A compute input that is no built-in value.
    ComputeInput = 8029,
    /// A TypeScript syntax error.
    Syntax = 8030,
    /// Recursion.
    Recursion = 8031,
    /// An array whose length nothing gives.
    UnknownLength = 8032,
    /// A module variable declared or used against its address space.
    AddressSpace = 8033,
    /// A barrier outside a compute entry, or used as a value.
    BadBarrier = 8034,
    /// A bad class member, member access, method call or `new`.
    BadMember = 8035,
    /// A builtin with no form for its arguments.
    NoOverload = 8036,
    /// A malformed workgroup size.
    BadWorkgroupSize = 8037,
    /// An `f64` that an entry cannot take or give.
    DoubleInterface = 8038,
    /// A texture argument of the wrong type or value.
    TextureArgument = 8041,
    /// An unknown extension in an `"enable ..."` directive.
    UnknownExtension = 8050,
    /// A type that its buffer cannot hold.
    Layout = 8051,
    /// A call that needs uniform control flow, without it.
    NonUniform = 8052,
    /// A name that cannot be bound.
    ReservedName = 8068,
    /// A `"use typeshade"` that is not the first statement.
    LateDirective = 8069,
    /// A loop of a kernel that runs in one invocation. A warning.
    SerialLoop = 8070,
    /// An entry that cannot record its calls of `console`. A warning.
    SilentEntry = 8071,
    /// An import that cannot be followed.
    BadImport = 8072,
    /// A misplaced `@inout` or `@out`, or an argument that is no writable place.
    BadReference = 8073,
    /// A call that reaches one variable by two routes that conflict.
    Aliasing = 8074,
    /// A read before assignment, or an `@out` parameter left unwritten.
    Unassigned = 8075,
    /// A `@workgroup_size` that does not fit its function.
    BadKernel = 8077,
    /// A TypeShade feature that naga-ts does not have.
    NotBuilt = 8100,
    /// A program past one of the compiler's limits.
    Limit = 8101,
    /// A builtin or a writable resource reached from a stage that lacks it.
    WrongStage = 8102,
    /// A `discard` outside fragment code.
    MisplacedDiscard = 8103,
    /// One object in two places, written through one and read through the other.
    SharedObject = 8104,
    /// A name whose object is both written and replaced while it is live.
    ReplacedObject = 8105,
    /// A malformed resource or override, or two resources in one slot.
    BadResource = 8106,
    /// A call of an entry point.
    EntryCalled = 8107,
    /// An entry point whose declaration or outputs do not fit its stage.
    BadEntry = 8108,
    /// A fragment input that differs from the vertex output.
    VaryingMismatch = 8109,
    /// A constant outside its type's range or its function's domain.
    BadConstant = 8110,
    /// An enum member that is no `i32` constant.
    BadEnum = 8111,
    /// An expression statement that does nothing.
    UnusedValue = 8112,
    /// A destructuring pattern of a form not accepted.
    BadPattern = 8113,
    /// A list or object literal whose type cannot be told, or of a form not accepted.
    BadLiteral = 8114,
    /// An array method that a GPU array does not have.
    ArrayMethod = 8115,
    /// Type arguments that are missing, surplus or cannot be inferred.
    TypeArguments = 8116,
    /// A texture or sampler of the wrong kind for its call.
    WrongTexture = 8117,
    /// A derived object used as its base, where that would change what it does.
    BaseView = 8118,
    /// A malformed mixin or mixin application.
    BadMixin = 8119,
    /// A name used before its declaration has run.
    TooEarly = 8120,
    /// A `frag_depth` that repeats the fragment's own depth. A warning.
    UnchangedDepth = 8121,
    /// A module that naga's validator rejects: a bug in naga-ts.
    Internal = 8122,
    /// A value from the host that fits no constant or override.
    BadSetting = 8123,
    /// A file that cannot be read.
    Unreadable = 8124,
    /// A pipeline whose state does not fit its entry points.
    Pipeline = 8125,
    /// A fault while a shader runs on the CPU.
    Execution = 8126,
    /// Something that `grad` cannot differentiate.
    NoDerivative = 8127,
    /// Anything else above WebGPU's default limits. A warning.
    AboveDefaultLimit = 8128,
    /// A field, a parameter or a resource that this variant lacks.
    NotInVariant = 8129,
    /// A texture or sampler that is not known when compiling.
    UnknownHandle = 8130,
    /// A `const_assert` that fails.
    Assertion = 8131,
}

impl std::fmt::Display for Code {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "TS{}", *self as u16)
    }
}
