//! A clip with a clock.

use crate::buffer;
use crate::clip::Clip;
use crate::status::{self, Failure, OSSICLE_BAD_ARGUMENT, OSSICLE_FINISHED, OSSICLE_OK, Status};
use crate::storage::{self, Kind, OSSICLE_KIND_PLAYER, Storage};
use core::ptr;
use ossicle::fixed::types::{I16F16, U32F32};
use ossicle::{Animation, Position, Sample, Transform, Visibility, any, playback};

/// One of the `OSSICLE_MODE_` constants: what a player does at the end of its clip.
pub type Mode = u32;

/// Stops on the last frame, or on the first when playing backward.
pub const OSSICLE_MODE_ONCE: Mode = 0;
/// Starts again.
pub const OSSICLE_MODE_LOOP: Mode = 1;
/// Turns round on the last frame and on the first.
pub const OSSICLE_MODE_PING_PONG: Mode = 2;

/// The clip does not say whether the bone is shown. Only ALA clips do.
pub const OSSICLE_BONE_UNTRACKED: u8 = 0;
/// The clip shows the bone.
pub const OSSICLE_BONE_VISIBLE: u8 = 1;
/// The clip hides the bone.
pub const OSSICLE_BONE_HIDDEN: u8 = 2;

const _: () = assert!(
    Visibility::Untracked as u8 == OSSICLE_BONE_UNTRACKED
        && Visibility::Visible as u8 == OSSICLE_BONE_VISIBLE
        && Visibility::Hidden as u8 == OSSICLE_BONE_HIDDEN
);

/// One playback of a clip. Its place depends only on the total time, so it does not drift.
#[repr(C, align(8))]
pub struct Player {
    aligned: u64,
    opaque: [usize; 126],
}

/// cbindgen:ignore
type Playback = playback::Player<any::Cursor<'static, 'static>>;

impl Storage for Player {
    const KIND: Kind = OSSICLE_KIND_PLAYER;
    type Value = Playback;
}

/// Starts on the first frame, at the clip's own rate.
///
/// `scratch` is kept, and is this player's alone. With fewer words than `ossicle_clip_info` asks
/// for, or with null and 0, the poses are the same but slower: see `ossicle_player_missing_scratch`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_player_open(
    player: *mut Player,
    player_size: usize,
    clip: *const Clip,
    mode: Mode,
    scratch: *mut u32,
    scratch_words: usize,
) -> Status {
    let start = || {
        // SAFETY: the promises of size, lifetime and opacity.
        let clip = unsafe { storage::get(clip) }?.clip;
        let scratch = match scratch_words {
            0 => &mut [],
            // SAFETY: the promises of size, lifetime and no sharing.
            _ => unsafe { buffer::output(scratch, scratch_words) }?,
        };
        Ok(Playback::new(clip.cursor(scratch)?, named(mode)?))
    };
    // SAFETY: the promises of size and no sharing.
    unsafe { storage::open(player, player_size, start) }
}

/// Tells the words of scratch that the player wanted if it plays slowly for want of them, or else 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_player_missing_scratch(
    player: *const Player,
    words: *mut usize,
) -> Status {
    // SAFETY: the promises of size, lifetime and opacity.
    status::of(|| unsafe {
        buffer::write(
            words,
            storage::get(player)?
                .cursor()
                .missing_scratch()
                .unwrap_or(0),
        )
    })
}

/// Moves on by `micros` microseconds, and decodes nothing. Returns `OSSICLE_FINISHED` once a clip
/// in `OSSICLE_MODE_ONCE` stands at its end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_player_advance(player: *mut Player, micros: u32) -> Status {
    let advance = |player: &mut Playback| {
        player.advance(micros);
        Ok(match player.is_finished() {
            true => OSSICLE_FINISHED,
            false => OSSICLE_OK,
        })
    };
    // SAFETY: all four promises.
    unsafe { storage::change(player, advance) }
}

/// Jumps to `position`, in frames with 32 fraction bits. It is held to the clip, so `UINT64_MAX`
/// is the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_player_seek(player: *mut Player, position: u64) -> Status {
    let seek = |player: &mut Playback| {
        player.seek(Position::from_fixed(U32F32::from_bits(position)));
        Ok(())
    };
    // SAFETY: all four promises.
    unsafe { storage::change(player, seek) }
}

/// Tells where the player stands, in frames with 32 fraction bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_player_position(
    player: *const Player,
    position: *mut u64,
) -> Status {
    status::of(|| {
        // SAFETY: the promises of size, lifetime and opacity.
        let frames = unsafe { storage::get(player) }?.position().to_fixed();
        // SAFETY: the promise of size.
        unsafe { buffer::write_u64(position, frames.to_bits()) }
    })
}

/// Plays on at a 16.16 multiple of the clip's rate. Zero pauses, and less plays backward.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_player_set_speed(player: *mut Player, speed: i32) -> Status {
    let set = |player: &mut Playback| {
        player.set_speed(I16F16::from_bits(speed));
        Ok(())
    };
    // SAFETY: all four promises.
    unsafe { storage::change(player, set) }
}

/// Changes what happens at the next end, such as letting a loop run out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_player_set_mode(player: *mut Player, mode: Mode) -> Status {
    let set = |player: &mut Playback| named(mode).map(|mode| player.set_mode(mode));
    // SAFETY: all four promises.
    unsafe { storage::change(player, set) }
}

/// Decodes each bone's local transform where the player stands. `pose` has room for `bone_count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_player_sample(
    player: *mut Player,
    pose: *mut Transform,
    bone_count: usize,
) -> Status {
    let sample = |player: &mut Playback| {
        // SAFETY: the promises of size and no sharing.
        let pose = unsafe { buffer::output(pose, bone_count) }?;
        Ok(player.sample(pose)?)
    };
    // SAFETY: all four promises.
    unsafe { storage::change(player, sample) }
}

/// Writes an `OSSICLE_BONE_` constant for each bone, where the player stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_player_visibility(
    player: *mut Player,
    bones: *mut u8,
    bone_count: usize,
) -> Status {
    // SAFETY: all four promises.
    unsafe {
        storage::change(player, |player| {
            Ok(player.visibility(visibilities(bones, bone_count)?)?)
        })
    }
}

/// Needs the promises of size and no sharing.
pub(crate) unsafe fn visibilities<'a>(
    bones: *mut u8,
    bone_count: usize,
) -> Result<&'a mut [Visibility], Failure> {
    // SAFETY: passed on from the caller.
    let bytes = unsafe { buffer::output(bones, bone_count) }?;
    bytes.fill(OSSICLE_BONE_UNTRACKED);
    // SAFETY: `Visibility` is `repr(u8)`, and each byte now holds one of its values.
    Ok(unsafe { &mut *(ptr::from_mut(bytes) as *mut [Visibility]) })
}

pub(crate) fn named(mode: Mode) -> Result<playback::Mode, Failure> {
    match mode {
        OSSICLE_MODE_ONCE => Ok(playback::Mode::Once),
        OSSICLE_MODE_LOOP => Ok(playback::Mode::Loop),
        OSSICLE_MODE_PING_PONG => Ok(playback::Mode::PingPong),
        _ => Err(Failure::Call(OSSICLE_BAD_ARGUMENT)),
    }
}
