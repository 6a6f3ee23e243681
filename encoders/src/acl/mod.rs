//! Acl.

pub use crate::error::acl::Fault;
