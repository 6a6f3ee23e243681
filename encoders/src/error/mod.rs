//! One error type for all encoders. A doc comment on a cause is also its message.

#[cfg(feature = "alloc")]
pub(crate) mod acl;
#[cfg(feature = "alloc")]
pub(crate) mod ala;
pub(crate) mod ff7;
#[cfg(feature = "alloc")]
pub(crate) mod x8an;

use core::fmt;

/// What could not be encoded, and where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Error {
    /// What is wrong.
    pub cause: Cause,
    /// The clip, if one is at fault.
    pub clip: Option<usize>,
    /// The bone, if one is at fault.
    pub bone: Option<usize>,
    /// The frame, if one is at fault.
    pub frame: Option<usize>,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, displaydoc::Display)]
#[non_exhaustive]
pub enum Cause {
    /// {0}
    Decode(ossicle::Error),
    /// the buffer is shorter than the {0} bytes needed
    BufferTooSmall(usize),
    /// the motion has no frames
    NoFrames,
    /// a value is not a finite number
    NotFinite,
    /// the frame rate is not a positive number
    BadRate,
    /// frames {0} to {1} are not a range within the clip, which runs from 0 to {2}
    BadFrames(usize, usize, usize),
    /// the speed is not a number above zero
    BadSpeed,
    /// at that speed the clip is past the limit of {0} frames
    TooSlow(usize),
    /// the rig has no left and right: no bones pair by their names, such as `hand.L` and `hand.R`, nor by their shape
    NoSides,
    /// the edit changes a channel that it does not mark as touched
    NotTouched,
    /// the largest error and the shell distance must be numbers above zero
    BadTolerance,
    /// {0} bones were given where {1} are needed
    BoneCountMismatch(usize, usize),
    /// the bone's parents do not lead to a root
    BadParent,
    /// a mesh refers to a vertex or bone that does not exist
    BadMesh,
    /// a position, length or scale is past the format's range: use a smaller scale
    ValueOutOfRange,
    /// the format cannot keep the error bound: the least that it can keep is {0}
    BoundTooTight(f64),
    /// {0}
    Ff7(ff7::Fault),
    /// {0}
    #[cfg(feature = "alloc")]
    X8an(x8an::Fault),
    /// {0}
    #[cfg(feature = "alloc")]
    Ala(ala::Fault),
    /// {0}
    #[cfg(feature = "alloc")]
    Acl(acl::Fault),
}

impl Error {
    /// Names the clip at fault.
    #[must_use]
    pub fn in_clip(self, clip: usize) -> Self {
        Self {
            clip: Some(clip),
            ..self
        }
    }

    /// Names the bone at fault.
    #[must_use]
    pub fn at_bone(self, bone: usize) -> Self {
        Self {
            bone: Some(bone),
            ..self
        }
    }

    /// Names the frame at fault.
    #[must_use]
    pub fn at_frame(self, frame: usize) -> Self {
        Self {
            frame: Some(frame),
            ..self
        }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self {
            cause,
            clip: None,
            bone: None,
            frame: None,
        }
    }
}

impl From<ossicle::Error> for Error {
    fn from(error: ossicle::Error) -> Self {
        Cause::Decode(error).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (label, number) in [
            ("clip", self.clip),
            ("bone", self.bone),
            ("frame", self.frame),
        ] {
            if let Some(number) = number {
                write!(formatter, "{label} {number}: ")?;
            }
        }
        self.cause.fmt(formatter)
    }
}

impl core::error::Error for Error {}
