//! Names that mean nothing, or not what their use needs.
