//! Final Fantasy VII's stored integers, and the console's own matrices.

use crate::buffer;
use crate::clip::Clip;
use crate::status::{self, Failure, OSSICLE_FINISHED, OSSICLE_OK, OSSICLE_UNKNOWN_FORMAT, Status};
use crate::storage::{self, Kind, OSSICLE_KIND_FF7_DECODER, Storage};
use core::ffi::c_void;
use ossicle::math::psx::Matrix as PsxMatrix;
use ossicle::{any, ff7};

/// A pass over the stored frames of an FF7 clip.
#[repr(C, align(8))]
pub struct Decoder {
    aligned: u64,
    opaque: [usize; 30],
}

pub(crate) struct Pass {
    decoder: ff7::Decoder<'static>,
    skeleton: ff7::Skeleton<'static>,
}

impl Storage for Decoder {
    const KIND: Kind = OSSICLE_KIND_FF7_DECODER;
    type Value = Pass;
}

/// Tells how many bytes an LZS file unpacks to, by passing over it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_ff7_unpacked_len(
    packed: *const c_void,
    packed_len: usize,
    unpacked_len: *mut usize,
) -> Status {
    // SAFETY: the promise of size.
    status::of(|| unsafe {
        let len = ff7::lzs::unpacked_len(buffer::input(packed.cast(), packed_len)?)?;
        buffer::write(unpacked_len, len)
    })
}

/// Unpacks an LZS file into the front of `unpacked`, which has room for `capacity` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_ff7_unpack(
    packed: *const c_void,
    packed_len: usize,
    unpacked: *mut c_void,
    capacity: usize,
) -> Status {
    // SAFETY: the promises of size and no sharing.
    status::of(|| unsafe {
        let packed = buffer::input(packed.cast(), packed_len)?;
        ff7::lzs::unpack(packed, buffer::output(unpacked.cast(), capacity)?)?;
        Ok(())
    })
}

/// Starts before the first frame of an FF7 clip. To loop, open it again: that decodes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_ff7_decoder_open(
    decoder: *mut Decoder,
    decoder_size: usize,
    clip: *const Clip,
) -> Status {
    // SAFETY: the promises of size, lifetime and opacity.
    let start = || match unsafe { storage::get(clip) }?.clip {
        any::Clip::Ff7(clip) => Ok(Pass {
            decoder: clip.decoder(),
            skeleton: clip.skeleton(),
        }),
        _ => Err(Failure::Call(OSSICLE_UNKNOWN_FORMAT)),
    };
    // SAFETY: the promises of size and no sharing.
    unsafe { storage::open(decoder, decoder_size, start) }
}

/// Decodes one frame: x, y and z of the root into `translation`, and of each bone into `angles`,
/// 4096 to a turn. After the last frame it changes nothing and returns `OSSICLE_FINISHED`.
///
/// Frames are stored as changes, so `angles` must still hold what the previous call left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_ff7_next_frame(
    decoder: *mut Decoder,
    translation: *mut i16,
    angles: *mut i16,
    bone_count: usize,
) -> Status {
    let decode = |pass: &mut Pass| {
        let translation = translation.cast::<ff7::Translation>();
        buffer::check(translation, 1)?;
        // SAFETY: the promises of size and no sharing.
        let angles = unsafe { buffer::output(angles.cast(), bone_count) }?;
        match pass.decoder.next_frame(angles)? {
            // SAFETY: the promise of size.
            Some(root) => unsafe { buffer::write(translation, root) }.map(|()| OSSICLE_OK),
            None => Ok(OSSICLE_FINISHED),
        }
    };
    // SAFETY: all four promises.
    unsafe { storage::change(decoder, decode) }
}

/// Writes each bone's matrix for a decoded frame, bit for bit as the PlayStation computes it.
/// `actor` places the model, and null gives model space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_ff7_matrices(
    decoder: *const Decoder,
    actor: *const PsxMatrix,
    translation: *const i16,
    angles: *const i16,
    matrices: *mut PsxMatrix,
    bone_count: usize,
) -> Status {
    // SAFETY: all four promises.
    status::of(|| unsafe {
        let actor = match actor.is_null() {
            true => PsxMatrix::IDENTITY,
            false => buffer::read(actor)?,
        };
        let translation = buffer::read(translation.cast())?;
        let (angles, matrices) = buffer::pair(angles.cast(), matrices, bone_count)?;
        let skeleton = &storage::get(decoder)?.skeleton;
        Ok(skeleton.matrices(&actor, translation, angles, matrices)?)
    })
}
