//! Open anything.
