//! Rust values in memory that C owns.
//!
//! An object starts with a tag that says what it holds, so one that was never opened is refused
//! and not read. The functions that take pointers need the header's promises.

use crate::buffer;
use crate::status::{self, Failure, Status, Success};
use crate::status::{OSSICLE_BUFFER_TOO_SMALL, OSSICLE_NOT_OPEN, OSSICLE_OK};
use crate::status::{OSSICLE_MISALIGNED, OSSICLE_STORAGE_TOO_SMALL};
use core::alloc::Layout;
use core::ffi::{c_char, c_void};
use core::fmt::{self, Write};
use core::slice;

/// One of the `OSSICLE_KIND_` constants.
pub type Kind = u32;

/// An `ossicle_file`.
pub const OSSICLE_KIND_FILE: Kind = 1;
/// An `ossicle_skeleton`.
pub const OSSICLE_KIND_SKELETON: Kind = 2;
/// An `ossicle_clip`.
pub const OSSICLE_KIND_CLIP: Kind = 3;
/// An `ossicle_player`.
pub const OSSICLE_KIND_PLAYER: Kind = 4;
/// An `ossicle_ff7_decoder`.
pub const OSSICLE_KIND_FF7_DECODER: Kind = 5;
/// An `ossicle_animator`.
pub const OSSICLE_KIND_ANIMATOR: Kind = 6;

/// The tag of an object that holds only a failure. An open object's has its kind in the low byte.
const CLOSED: u32 = u32::from_be_bytes(*b"oss\0");

/// An opaque struct of the header.
pub(crate) trait Storage {
    const KIND: Kind;
    /// What it holds. Its borrows are `'static` here, and bounded by the promise of **lifetime**.
    type Value;
}

/// The start of every object.
#[repr(C)]
struct Label {
    tag: u32,
    failure: Option<Failure>,
}

#[repr(C)]
struct Object<T> {
    label: Label,
    value: T,
}

/// Writes why the last call that was given `object` as its first, non-const argument failed, with
/// the byte offset if the input was at fault. The text is empty if that call worked.
///
/// The text always ends in a NUL. If it was cut to fit, the result is `OSSICLE_BUFFER_TOO_SMALL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_error_text(
    object: *const c_void,
    text: *mut c_char,
    text_len: usize,
) -> Status {
    status::of(|| {
        // SAFETY: the promises of size and no sharing.
        let text = unsafe { buffer::output(text.cast::<u8>(), text_len) }?;
        text.fill(0);
        let too_small = Failure::Call(OSSICLE_BUFFER_TOO_SMALL);
        let (_nul, room) = text.split_last_mut().ok_or(too_small)?;
        let label = object.cast::<Label>();
        // SAFETY: the promise of size.
        if unsafe { tag(label) }? & !0xFF != CLOSED {
            return Err(Failure::Call(OSSICLE_NOT_OPEN));
        }
        // SAFETY: only `open` writes such a tag, and it writes the whole label.
        let Some(failure) = (unsafe { (*label).failure }) else {
            return Ok(());
        };
        write!(Text(room.iter_mut()), "{failure}").map_err(|_| too_small)
    })
}

/// Fills `storage` with what `make` gives, or leaves it closed with the reason.
pub(crate) unsafe fn open<S: Storage>(
    storage: *mut S,
    size: usize,
    make: impl FnOnce() -> Result<S::Value, Failure>,
) -> Status {
    let object = storage.cast::<Object<S::Value>>();
    status::of(|| {
        buffer::check(object, 1)?;
        let too_small = Failure::Call(OSSICLE_STORAGE_TOO_SMALL);
        if size < size_of::<Label>() {
            return Err(too_small);
        }
        let (tag, failure) = match (size >= layout::<S>().size()).then(make) {
            Some(Ok(value)) => {
                // SAFETY: it is aligned and `size` is enough, which the caller promises is true.
                unsafe { (&raw mut (*object).value).write(value) };
                (CLOSED | S::KIND, None)
            }
            Some(Err(failure)) => (CLOSED, Some(failure)),
            None => (CLOSED, Some(too_small)),
        };
        // SAFETY: as above, and the label comes first.
        unsafe { object.cast::<Label>().write(Label { tag, failure }) };
        failure.map_or(Ok(OSSICLE_OK), Err)
    })
}

/// What an open object holds.
pub(crate) unsafe fn get<'a, S: Storage>(storage: *const S) -> Result<&'a S::Value, Failure> {
    let object = storage.cast::<Object<S::Value>>();
    // SAFETY: the promise of size.
    if unsafe { tag(object.cast()) }? != CLOSED | S::KIND {
        return Err(Failure::Call(OSSICLE_NOT_OPEN));
    }
    if !object.is_aligned() {
        return Err(Failure::Call(OSSICLE_MISALIGNED));
    }
    // SAFETY: `open` wrote this tag after a value of this type, which by the promise of opacity
    // is still there.
    Ok(unsafe { &(*object).value })
}

/// Runs `body` on what an open object holds, and keeps its failure for `ossicle_error_text`.
pub(crate) unsafe fn change<S: Storage, T: Success>(
    storage: *mut S,
    body: impl FnOnce(&mut S::Value) -> Result<T, Failure>,
) -> Status {
    status::of(|| {
        // SAFETY: `get` finds the object whole, and the promise of no sharing makes it ours alone.
        let object = unsafe {
            get(storage)?;
            &mut *storage.cast::<Object<S::Value>>()
        };
        let result = body(&mut object.value);
        object.label.failure = result.as_ref().err().copied();
        result
    })
}

unsafe fn tag(label: *const Label) -> Result<u32, Failure> {
    buffer::check(label, 1)?;
    // SAFETY: the promise of size. The tag comes first, and any bits are a `u32`.
    Ok(unsafe { label.cast::<u32>().read() })
}

/// What an object of this kind takes, which must fit its struct.
pub(crate) fn layout<S: Storage>() -> Layout {
    const {
        let needed = Layout::new::<Object<S::Value>>();
        assert!(
            needed.size() <= size_of::<S>() && needed.align() <= align_of::<S>(),
            "the object has outgrown its struct in the header"
        );
        needed
    }
}

/// The part of a C string that is still to be written.
struct Text<'a>(slice::IterMut<'a, u8>);

impl Write for Text<'_> {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        for byte in piece.bytes() {
            *self.0.next().ok_or(fmt::Error)? = byte;
        }
        Ok(())
    }
}
