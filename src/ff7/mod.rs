//! Ff7.

pub use crate::error::ff7::Fault;
