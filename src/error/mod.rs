//! One error type for the whole library. A doc comment here is also the message.

#[cfg(feature = "acl")]
pub(crate) mod acl;
#[cfg(feature = "ala")]
pub(crate) mod ala;
#[cfg(feature = "ff7")]
pub(crate) mod ff7;
#[cfg(feature = "x8an")]
pub(crate) mod x8an;

/// Why bytes were refused, or a call could not be served.
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// the input ends inside the structure at byte {offset}
    Truncated {
        /// Where the structure starts.
        offset: usize,
    },
    /// no known animation format starts at byte 0
    UnknownFormat,
    /// {fault}, at byte {offset}
    #[cfg(feature = "ff7")]
    Ff7 {
        /// What is wrong.
        fault: ff7::Fault,
        /// Where the field at fault starts.
        offset: usize,
    },
    /// {fault}, at byte {offset}
    #[cfg(feature = "x8an")]
    X8an {
        /// What is wrong.
        fault: x8an::Fault,
        /// Where the field at fault starts.
        offset: usize,
    },
    /// {fault}, at byte {offset}
    #[cfg(feature = "ala")]
    Ala {
        /// What is wrong.
        fault: ala::Fault,
        /// Where the field at fault starts.
        offset: usize,
    },
    /// {fault}, at byte {offset}
    #[cfg(feature = "acl")]
    Acl {
        /// What is wrong.
        fault: acl::Fault,
        /// Where the field at fault starts.
        offset: usize,
    },
    /// the pose has room for fewer than {needed} bones
    PoseTooSmall {
        /// The bone count.
        needed: usize,
    },
    /// the buffer is shorter than the {needed} elements needed
    BufferTooSmall {
        /// The length that would do, in the buffer's own elements.
        needed: usize,
    },
    /// there is no clip {index}
    NoSuchClip {
        /// The number asked for.
        index: usize,
    },
    /// there is no bone {index}
    NoSuchBone {
        /// The number asked for.
        index: usize,
    },
    /// there is no frame {index}
    NoSuchFrame {
        /// The number asked for.
        index: u32,
    },
    /// the parents of bone {bone} do not lead to a root
    BadParent {
        /// The first bone whose parent is missing or descends from it.
        bone: usize,
    },
    /// a skeleton of more than {most} bones must number each parent before its children
    TooManyUnsortedBones {
        /// The most bones that may come in any order.
        most: usize,
    },
    /// the pose is not this skeleton's: bind its clip to the skeleton, or if it is bound, call `assume_bound`
    NotBound,
    /// the clip's index is not the one that was made for its bytes
    BadIndex,
    /// bone {bone} starts past the range of 16.16
    PastFixedPoint {
        /// The first such bone.
        bone: usize,
    },
    /// the file is packed with LZS: unpack it first
    Packed,
    /// {found} bones were given where {expected} are needed
    BoneCountMismatch {
        /// The count that the clip or skeleton has.
        expected: usize,
        /// The count that came with it.
        found: usize,
    },
}

impl Error {
    /// The byte offset in the input, for errors that the input caused.
    pub fn offset(mut self) -> Option<usize> {
        self.offset_mut().copied()
    }

    /// The same error, for input that was cut out of a larger one at `base`.
    #[must_use]
    pub fn shifted(mut self, base: usize) -> Self {
        if let Some(offset) = self.offset_mut() {
            *offset = offset.saturating_add(base);
        }
        self
    }

    fn offset_mut(&mut self) -> Option<&mut usize> {
        match self {
            Self::Truncated { offset } => Some(offset),
            #[cfg(feature = "ff7")]
            Self::Ff7 { offset, .. } => Some(offset),
            #[cfg(feature = "x8an")]
            Self::X8an { offset, .. } => Some(offset),
            #[cfg(feature = "ala")]
            Self::Ala { offset, .. } => Some(offset),
            #[cfg(feature = "acl")]
            Self::Acl { offset, .. } => Some(offset),
            _ => None,
        }
    }
}

impl core::error::Error for Error {}
