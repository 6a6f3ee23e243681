//! X8an.

pub use crate::error::x8an::Fault;
