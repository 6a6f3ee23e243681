//! What can be wrong with an FF7 file. A doc comment here is also the message.

use crate::Error;

/// The cause of an [`Error::Ff7`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Fault {
    /// the clip's key is {0}, and not 0, 2 or 4
    BadKey(u8),
    /// a frame runs past the end of the clip: it is damaged, or does not have {0} bones
    FrameOverrun(u16),
    /// the slot is empty
    EmptySlot,
    /// a skeleton cannot have {0} bones
    BadBoneCount(u32),
    /// the bone's parent does not come before it
    BadParent,
    /// a length or coordinate is not a number within ±32,767
    BadNumber,
    /// the header is not that of a battle skeleton
    NotASkeleton,
    /// the slot runs past the end of the file: it is cut short, or is not a PC pack
    NotAPack,
    /// the header is not that of a mesh
    NotAMesh,
    /// a polygon refers to a vertex or triangle that the mesh does not have
    BadPolygon,
    /// the section offsets do not ascend from the end of their table
    BadSectionTable,
    /// {0} sections are too few for this kind of container
    TooFewSections(u32),
    /// the clips need a skeleton, and the file has none
    NoSkeleton,
    /// no bone count fits the clips, so they need their skeleton
    UnknownBoneCount,
}

impl Fault {
    pub(crate) const fn at(self, offset: usize) -> Error {
        Error::Ff7 {
            fault: self,
            offset,
        }
    }
}
