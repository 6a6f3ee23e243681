//! A file of any format.

use crate::buffer;
use crate::status::{self, Failure, OSSICLE_BAD_ARGUMENT, OSSICLE_UNKNOWN_FORMAT, Status};
use crate::storage::{self, Kind, OSSICLE_KIND_FILE, Storage};
use core::ffi::c_void;
use ossicle::any;

/// One of the `OSSICLE_FORMAT_` constants.
pub type Format = u32;

/// Whichever format the bytes look like.
pub const OSSICLE_FORMAT_DETECT: Format = 0;
/// Final Fantasy VII, from the PC.
pub const OSSICLE_FORMAT_FF7: Format = 1;
/// Final Fantasy VII, from the PlayStation and unpacked.
pub const OSSICLE_FORMAT_FF7_PSX: Format = 2;
/// Shining Force III clips.
pub const OSSICLE_FORMAT_X8AN: Format = 3;
/// Shining Force III models. Clip N is the whole timeline of model N.
pub const OSSICLE_FORMAT_X8PC: Format = 4;
/// Petroglyph, of either version.
pub const OSSICLE_FORMAT_ALA: Format = 5;
/// ACL, or Civilization VII of either version.
pub const OSSICLE_FORMAT_ACL: Format = 6;

/// The formats of this build.
const FORMATS: &[(Format, any::Format)] = &[
    #[cfg(feature = "ff7")]
    (OSSICLE_FORMAT_FF7, any::Format::Ff7),
    #[cfg(feature = "ff7")]
    (OSSICLE_FORMAT_FF7_PSX, any::Format::Ff7Psx),
    #[cfg(feature = "x8an")]
    (OSSICLE_FORMAT_X8AN, any::Format::X8an),
    #[cfg(feature = "x8an")]
    (OSSICLE_FORMAT_X8PC, any::Format::X8pc),
    #[cfg(feature = "ala")]
    (OSSICLE_FORMAT_ALA, any::Format::Ala),
    #[cfg(feature = "acl")]
    (OSSICLE_FORMAT_ACL, any::Format::Acl),
];

/// A file's bytes, checked.
#[repr(C, align(8))]
pub struct File {
    aligned: u64,
    opaque: [usize; 62],
}

/// What `ossicle_file_describe` tells.
#[repr(C)]
pub struct FileInfo {
    /// Never `OSSICLE_FORMAT_DETECT`.
    pub format: Format,
    /// FF7's empty slots count too.
    pub clip_count: usize,
}

impl Storage for File {
    const KIND: Kind = OSSICLE_KIND_FILE;
    type Value = any::File<'static>;
}

/// Opens `len` bytes at any address. They are kept, not copied.
///
/// FF7 and x8an files have no signature, so a damaged one is an unknown format unless `format`
/// names it. An FF7 file with no skeleton in it is decoded once, to find its number of bones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_file_open(
    file: *mut File,
    file_size: usize,
    bytes: *const c_void,
    len: usize,
    format: Format,
) -> Status {
    let parse = || {
        // SAFETY: the promises of size and lifetime.
        let bytes = unsafe { buffer::input(bytes.cast(), len) }?;
        let format = match format {
            OSSICLE_FORMAT_DETECT => any::Format::of(bytes)?,
            _ => named(format)?,
        };
        Ok(any::File::parse_as(bytes, format)?)
    };
    // SAFETY: the promises of size and no sharing.
    unsafe { storage::open(file, file_size, parse) }
}

/// Tells a file's format and its number of clips.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_file_describe(file: *const File, info: *mut FileInfo) -> Status {
    status::of(|| {
        // SAFETY: the promises of size, lifetime and opacity.
        let file = unsafe { storage::get(file) }?;
        let known = FORMATS.iter().find(|known| known.1 == file.format());
        let facts = FileInfo {
            format: known.ok_or(Failure::Call(OSSICLE_UNKNOWN_FORMAT))?.0,
            clip_count: file.clip_count(),
        };
        // SAFETY: the promise of size.
        unsafe { buffer::write(info, facts) }
    })
}

fn named(format: Format) -> Result<any::Format, Failure> {
    match FORMATS.iter().find(|known| known.0 == format) {
        Some(known) => Ok(known.1),
        None if format <= OSSICLE_FORMAT_ACL => Err(Failure::Call(OSSICLE_UNKNOWN_FORMAT)),
        None => Err(Failure::Call(OSSICLE_BAD_ARGUMENT)),
    }
}
