//! Mistakes in classes, their members and their inheritance.
