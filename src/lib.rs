//! x
mod diagnostic;
mod frontend;
mod limits;
mod passes;
mod shader;
mod source;

pub use diagnostic::{Code, Diagnostic, Error, Fix, Label, Severity};
pub use frontend::Frontend;
pub use naga;
pub use shader::Shader;
pub use source::{FileLoader, Loader, Location, SourceFile, Sources, Span, decode};
