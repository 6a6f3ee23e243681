//! What ACL and its container cannot store. A doc comment here is also the message.

use crate::{Cause, Error};

/// The detail of a [`Cause::Acl`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[non_exhaustive]
pub enum Fault {
    /// the format cannot hold {0} bones
    TooManyBones(usize),
    /// the clip is too large for the format's 32-bit sizes
    TooLarge,
    /// a scale is stored, but the flags say that there is none
    UnflaggedScale,
    /// segment {0} does not have one run for each animated sub-track
    RunCountMismatch(usize),
    /// the run does not have one value for each stored key
    KeyCountMismatch,
    /// segments must have key masks exactly if the flags say that keys are stripped
    BadKeyMasks,
    /// the sub-track cannot have a width of {0} bits
    BadWidth(u8),
    /// a stored value does not fit its width of {0} bits
    ValueTooWide(u8),
    /// a name contains a NUL character
    NulInName,
    /// a part of the metadata does not have one entry for each bone or sample
    MetadataMismatch,
    /// the header of the container does not describe its body
    HeaderMismatch,
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Cause::Acl(fault).into()
    }
}
