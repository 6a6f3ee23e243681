//! What the format cannot store. A doc comment here is also the message.

use crate::{Cause, Error};

/// The detail of a [`Cause::X8an`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[non_exhaustive]
pub enum Fault {
    /// the key's frame is not after that of the key before it
    KeysOutOfOrder,
    /// the frame is past 65,535, the last that the format can number
    FrameOutOfRange,
    /// action {0} would start past frame 4,095, the latest that the format allows
    ActionOutOfRange(usize),
    /// the spare bits of action {0} do not fit, or would make it read as the end of the list
    SpareBits(usize),
    /// action {0} does not exist, has no frames, or has its keys in an x8an file
    ActionNotEmbedded(usize),
    /// its model's action finds it by its {0} frames, so it cannot have another length unless that action changes too
    Unpairs(u32),
    /// a file needs at least one clip or model, and a character at least one bone
    Empty,
    /// the skeleton has more than 65,535 bones, or nests more than 128 deep
    SkeletonTooLarge,
    /// the skeleton program is unbalanced, or gives an instruction another's opcode
    BadProgram,
    /// a mesh has not one normal for each vertex
    NormalCount,
    /// a model has more than 127 chunks, or a clip or model is past 4 GB
    TooLarge,
    /// the bytes after the last clip or model would be read as another
    TrailingBytes,
    /// arrays are shared so often that there are more values than bytes
    SharedArrays,
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Cause::X8an(fault).into()
    }
}
