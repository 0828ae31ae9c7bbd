//! Calls: finding the callee, checking the arguments, and making the instance that they ask for.
//!
//! Nothing is dispatched at run time. A function is copied, or *monomorphised*, for its type
//! arguments, its function arguments and its receiver's class, and the call names that copy.
//!
//! ```text
//! xs.map((x) => x * k)    Call array_map (Local xs)    where that copy calls f_callback(k, x)
//! ```
//!
//! `callee` and `method` find the function. `inputs` and `arguments` check what is written, and
//! `defaults` what is not. `invoke` makes the node, and `instance` the copy. A builtin has no copy:
//! `builtin` checks it against its row in the table.

pub mod arguments;
pub mod arrays;
pub mod builtin;
pub mod callee;
mod console;
pub mod construct;
pub mod constructors;
pub mod defaults;
mod grad;
pub mod inputs;
pub mod instance;
pub mod invoke;
pub mod method;
pub mod plain;
pub mod rays;
pub mod returned_places;
pub mod texture;
pub mod uncalled;
