//! What can be wrong with a file. A doc comment here is also the message.

use crate::Error;

/// The cause of an [`Error::Ala`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Fault {
    /// the file does not start with an animation's chunk, 0x1000
    NotAClip,
    /// the file does not start with a model's skeleton chunk, 0x200
    NotAModel,
    /// bytes follow the animation's chunk
    TrailingBytes,
    /// a chunk runs past the end of its parent
    Overrun,
    /// chunk {0:#x} has the wrong container bit
    WrongContainerBit(u32),
    /// chunk or field {0:#x} is missing from its parent
    Missing(u32),
    /// chunk or field {0:#x} is repeated
    Repeated(u32),
    /// chunk or field {0:#x} has the wrong size
    WrongSize(u32),
    /// chunk or field {0:#x} belongs to the other version of the format
    WrongVersion(u32),
    /// a name does not end in a NUL
    UnterminatedName,
    /// the clip has no frames
    NoFrames,
    /// the frame rate is not a positive number below 2³¹
    BadRate,
    /// a value is not a finite number
    NotFinite,
    /// the header counts {stated} bones, but {found} follow
    WrongBoneCount {
        /// The header's count.
        stated: u32,
        /// The number of bone chunks.
        found: u32,
    },
    /// the track in chunk {0:#x} does not have one key for each frame
    WrongTrackLength(u32),
    /// pool {0:#x} does not have one row of its stated width for each frame
    WrongPoolLength(u32),
    /// a bone's slot reaches past the width of its pool
    SlotOutsidePool,
    /// bone {bone} of the clip moves bone {index} of the model, which has no such bone
    BoneNotInModel {
        /// Its place in the clip.
        bone: u32,
        /// The number that it claims in the model.
        index: u32,
    },
    /// bone {bone} of the clip moves bone {index} of the model, which has another name
    NameMismatch {
        /// Its place in the clip.
        bone: u32,
        /// The number that it claims in the model.
        index: u32,
    },
    /// bone {bone} of the clip moves bone {index} of the model, which an earlier bone moves
    BoneMovedTwice {
        /// Its place in the clip.
        bone: u32,
        /// The number that it claims in the model.
        index: u32,
    },
    /// a bone's parent does not come before it
    BadParent,
    /// the model has more than 65,535 bones
    TooManyBones,
    /// a mesh refers to a vertex or bone that does not exist
    BadIndex,
}

impl Fault {
    pub(crate) const fn at(self, offset: u32) -> Error {
        Error::Ala {
            fault: self,
            offset: offset as usize,
        }
    }
}
