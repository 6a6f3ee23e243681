//! What can be wrong with a file. A doc comment here is also the message.

use crate::Error;

/// The cause of an [`Error::Acl`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Fault {
    /// the tag is not that of ACL compressed tracks
    BadTag,
    /// the magic number is not that of a Civilization VII animation
    BadMagic,
    /// clips of ACL 1.x are not supported
    Acl1,
    /// unsupported version {0}: only 7 to 10 are read
    UnsupportedVersion(u16),
    /// unknown algorithm {0}
    UnknownAlgorithm(u8),
    /// scalar tracks are not supported, only transforms
    ScalarTracks,
    /// unknown track type {0}
    UnknownTrackType(u8),
    /// a database, or a clip that needs one, is not supported
    Database,
    /// unknown rotation format {0}
    UnknownRotationFormat(u8),
    /// more than 65,535 bones are not supported
    TooManyBones,
    /// tracks of 512 MiB or more are not supported
    TooLarge,
    /// the clip has no frames
    NoFrames,
    /// the rate is not a positive number of frames a second
    BadRate,
    /// bad hash: the contents have changed since they were written
    BadHash,
    /// a sub-track is neither default, constant nor animated
    BadSubTrackType,
    /// a count in the header disagrees with the sub-track types
    BadCount,
    /// an offset points into data that comes before it
    BadOffset,
    /// the segments do not divide the samples in order
    BadSegmentStart,
    /// bad bit width {0}
    BadWidth(u8),
    /// a segment's bit counts disagree with its widths
    BadBitCount,
    /// a key mask does not fit its segment
    BadKeyMask,
    /// a stored float is not finite, or out of range for what it holds
    BadFloat,
    /// a name has no end
    BadName,
    /// a parent is not a bone of the clip
    BadParent,
}

impl Fault {
    pub(crate) const fn at(self, offset: usize) -> Error {
        Error::Acl {
            fault: self,
            offset,
        }
    }

    /// Fails with this fault unless `holds`.
    pub(crate) const fn unless(self, holds: bool, offset: usize) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(self.at(offset)) }
    }
}
