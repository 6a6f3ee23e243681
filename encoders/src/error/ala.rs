//! What the format cannot store. A doc comment here is also the message.

use crate::{Cause, Error};

/// The detail of a [`Cause::Ala`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[non_exhaustive]
pub enum Fault {
    /// the format cannot hold {0} bones
    TooManyBones(usize),
    /// the format cannot hold that many frames
    TooManyFrames,
    /// a track has {0} keys, which is not one for each frame
    WrongTrackLength(usize),
    /// a name holds a NUL or more than 254 bytes
    BadName,
    /// a field needs a number below 256 and at most 255 bytes, and cannot be a container
    BadField,
    /// a chunk would be 2 GiB or more
    ChunkTooLong,
    /// a pool of format 2 has no slot left for the track
    PoolFull,
    /// the clip moves bone {0}, which the rig does not have
    BoneNotInRig(u32),
    /// the model would take over 256 MiB: use meshes with fewer vertices
    ModelTooLarge,
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Cause::Ala(fault).into()
    }
}
