//! What the format cannot store. A doc comment here is also the message.

use crate::{Cause, Error};

/// The detail of a [`Cause::Ala`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[non_exhaustive]
pub enum Fault {
    /// the format cannot hold {0} bones
    TooManyBones(usize),
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Cause::Ala(fault).into()
    }
}
