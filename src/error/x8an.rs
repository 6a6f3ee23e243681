//! What can be wrong with a file. A doc comment here is also the message.

use crate::Error;

/// The cause of an [`Error::X8an`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Fault {
    /// an offset points past the end of its file or chunk
    BadOffset,
    /// an array runs past the end of its file or chunk
    ArrayOverrun,
    /// a list has no end word
    MissingEndWord,
    /// a key's frame is not after that of the key before it
    KeysOutOfOrder,
    /// the model has {0} chunks, where at least 4 are needed
    MissingChunks(u8),
    /// the model has no group of meshes, or more than two
    MeshGroupCount,
    /// the skeleton program has the unknown opcode {0:#04x}
    UnknownOpcode(u8),
    /// the skeleton program never closes
    UnclosedSkeleton,
    /// the skeleton has more than 65,535 bones, or nests more than 128 deep
    SkeletonTooLarge,
    /// the model's tracks and its skeleton differ in their number of bones
    TrackCount,
    /// the actions share events, to more than their chunk has room for
    TooManyEvents,
    /// the action has no frames
    NoFrames,
    /// the action's keys are in the character's x8an file
    ExternalClip,
    /// the action's keys are in a packed clip, which must be unpacked first
    PackedClip,
    /// a packed clip has a code past 65,535
    BadCode,
    /// a packed clip does not unpack to a clip
    BadPackedClip,
}

impl Fault {
    pub(crate) const fn at(self, offset: usize) -> Error {
        Error::X8an {
            fault: self,
            offset,
        }
    }
}
