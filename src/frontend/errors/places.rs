//! Mistakes in members, indices and assignments.
