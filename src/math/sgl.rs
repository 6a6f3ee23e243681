//! SGL arithmetic.
