//! What calls return. The numbers never change.

use core::ffi::{CStr, c_char};
use core::fmt;
use ossicle::{Error, Saturation};

/// One of the codes from `OSSICLE_OK` on. Errors are negative, and later versions may add more.
pub type Status = i32;

/// The call did its work.
pub const OSSICLE_OK: Status = 0;
/// Not an error: some value was held at the end of its range, and the others are good.
pub const OSSICLE_SATURATED: Status = 1;
/// Not an error: the clip has ended.
pub const OSSICLE_FINISHED: Status = 2;
/// A pointer that may not be null is.
pub const OSSICLE_NULL_POINTER: Status = -1;
/// A pointer is not aligned for its type.
pub const OSSICLE_MISALIGNED: Status = -2;
/// A constant is unknown, a length is impossible, or an input overlaps an output.
pub const OSSICLE_BAD_ARGUMENT: Status = -3;
/// An object's storage is smaller than `ossicle_size_of` says.
pub const OSSICLE_STORAGE_TOO_SMALL: Status = -4;
/// An array has too few elements.
pub const OSSICLE_BUFFER_TOO_SMALL: Status = -5;
/// An object was never opened, or failed to open, or is of another kind.
pub const OSSICLE_NOT_OPEN: Status = -6;
/// The bytes are in no format that this build and this call take.
pub const OSSICLE_UNKNOWN_FORMAT: Status = -7;
/// The bytes are packed with LZS: see `ossicle_ff7_unpack`.
pub const OSSICLE_PACKED: Status = -8;
/// The bytes end too soon.
pub const OSSICLE_TRUNCATED: Status = -9;
/// The bytes are damaged, unsupported, or at odds with the skeleton.
pub const OSSICLE_BAD_DATA: Status = -10;
/// The file has no clip of that number, or that slot is empty.
pub const OSSICLE_NO_SUCH_CLIP: Status = -11;
/// The parents are not a hierarchy, the clip has another number of bones, or the pose is of a clip
/// that was opened without its skeleton.
pub const OSSICLE_BAD_SKELETON: Status = -12;

/// Why a call failed.
#[derive(Clone, Copy)]
pub(crate) enum Failure {
    /// It was refused here, and the code says all.
    Call(Status),
    Library(Error),
}

/// A constant sentence for any `status`. `ossicle_error_text` tells more.
#[unsafe(no_mangle)]
pub extern "C" fn ossicle_status_text(status: Status) -> *const c_char {
    text(status).as_ptr()
}

fn text(status: Status) -> &'static CStr {
    match status {
        OSSICLE_OK => c"no error",
        OSSICLE_SATURATED => c"a value was held at the end of its range",
        OSSICLE_FINISHED => c"the clip has ended",
        OSSICLE_NULL_POINTER => c"a pointer is null",
        OSSICLE_MISALIGNED => c"a pointer is not aligned for its type",
        OSSICLE_BAD_ARGUMENT => c"a constant is unknown, a length is impossible, or arrays overlap",
        OSSICLE_STORAGE_TOO_SMALL => c"the object's storage is too small for this library",
        OSSICLE_BUFFER_TOO_SMALL => c"an array has too few elements",
        OSSICLE_NOT_OPEN => c"the object is not open",
        OSSICLE_UNKNOWN_FORMAT => c"the format is not one that this build and this call take",
        OSSICLE_PACKED => c"the file is packed with LZS",
        OSSICLE_TRUNCATED => c"the input ends too soon",
        OSSICLE_BAD_DATA => c"the input is damaged, unsupported, or at odds with the skeleton",
        OSSICLE_NO_SUCH_CLIP => c"there is no such clip",
        OSSICLE_BAD_SKELETON => c"the skeleton is not a hierarchy, or does not fit the clip",
        _ => c"unknown status",
    }
}

/// Runs the body of an exported function, which may then use `?`.
pub(crate) fn of<T: Success>(body: impl FnOnce() -> Result<T, Failure>) -> Status {
    body().map_or_else(Failure::status, T::status)
}

/// What the body of an exported function gives when it works.
pub(crate) trait Success {
    fn status(self) -> Status;
}

impl Success for () {
    fn status(self) -> Status {
        OSSICLE_OK
    }
}

impl Success for Status {
    fn status(self) -> Status {
        self
    }
}

impl Success for Saturation {
    fn status(self) -> Status {
        match self {
            Self::InRange => OSSICLE_OK,
            Self::Saturated => OSSICLE_SATURATED,
        }
    }
}

impl Failure {
    fn status(self) -> Status {
        match self {
            Self::Call(status) => status,
            Self::Library(error) => code(error),
        }
    }
}

fn code(error: Error) -> Status {
    match error {
        Error::PoseTooSmall { .. } | Error::BufferTooSmall { .. } => OSSICLE_BUFFER_TOO_SMALL,
        Error::UnknownFormat => OSSICLE_UNKNOWN_FORMAT,
        Error::NoSuchBone { .. } => OSSICLE_BAD_ARGUMENT,
        Error::Packed => OSSICLE_PACKED,
        Error::Truncated { .. } => OSSICLE_TRUNCATED,
        Error::NoSuchClip { .. } => OSSICLE_NO_SUCH_CLIP,
        #[cfg(feature = "ff7")]
        Error::Ff7 {
            fault: ossicle::ff7::Fault::EmptySlot,
            ..
        } => OSSICLE_NO_SUCH_CLIP,
        Error::BadParent { .. }
        | Error::TooManyUnsortedBones { .. }
        | Error::NotBound
        | Error::BoneCountMismatch { .. } => OSSICLE_BAD_SKELETON,
        _ => OSSICLE_BAD_DATA,
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call(status) => out.write_str(text(*status).to_str().unwrap_or_default()),
            Self::Library(error) => error.fmt(out),
        }
    }
}
