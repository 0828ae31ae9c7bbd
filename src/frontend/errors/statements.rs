//! Mistakes in local declarations and control flow.
