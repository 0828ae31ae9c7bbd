//! Mistakes in literals and operators.
