//! Mistakes in what a file declares: imports, constants, variables, enums and functions.
