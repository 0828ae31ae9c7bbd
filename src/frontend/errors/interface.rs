//! Mistakes in what the host sees: entries, resources and decorators.
