//! What FF7's files cannot store. A doc comment here is also the message.

use crate::{Cause, Error};

/// The detail of a [`Cause::Ff7`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[non_exhaustive]
pub enum Fault {
    /// the format cannot hold {0} bones
    BadBoneCount(usize),
    /// the clip passes the 65,535 bytes that its header can count
    ClipTooLong,
    /// the angles do not divide evenly among the frames
    UnevenFrames,
    /// the angle {0} has low bits that the clip's key leaves out
    AngleTooFine(i16),
    /// the angle {0} is more than half a turn from the one before it, or from 0 on the first frame
    AngleOutOfReach(i16),
    /// the stated frame count and the tail would make the header read as the other kind
    AmbiguousHeader,
    /// a placeholder of {0} bytes would read as a clip
    PlaceholderTooLong(usize),
    /// the sections would not read back as this kind of container
    BadSections,
    /// the file passes the 4 GB that its offsets can count
    FileTooLong,
    /// the bone's mesh has more than {0} vertices or 65,535 triangles
    MeshTooLarge(usize),
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Cause::Ff7(fault).into()
    }
}
