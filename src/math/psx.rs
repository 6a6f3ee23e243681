//! PlayStation arithmetic.
