//! Ala.

pub use crate::error::ala::Fault;
