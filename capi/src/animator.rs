//! A whole embedded character.

use crate::embedded::{Animation, Character, Mesh};
use crate::player::{self, Mode};
use crate::status::{self, Failure, OSSICLE_BAD_ARGUMENT, OSSICLE_FINISHED, Status, Success};
use crate::storage::{self, Kind, OSSICLE_KIND_ANIMATOR, Storage};
use crate::{buffer, rotation};
use core::ptr;
use ossicle::embedded::Event;
use ossicle::fixed::types::{I16F16, U32F32};
use ossicle::math::{psx::Matrix as PsxMatrix, sgl::Matrix as SglMatrix};
use ossicle::playback::Weight;
use ossicle::{AnimatorIn, Error, Fade, Position, Saturation, Transform};

/// A fade starts the new clip as far through its cycle as the old one is, and keeps them in step.
pub const OSSICLE_KEEP_PHASE: u32 = 1;

/// Plays a character from `ossicle embed`: its clips and fades, its pose, matrices and vertices.
#[repr(C, align(8))]
pub struct Animator {
    aligned: u64,
    opaque: [usize; 446],
}

/// Root motion: a move over the ground, in the character's own space before it.
#[repr(C)]
pub struct Travel {
    /// 16.16.
    pub translation: [i32; 3],
    /// About the up axis, with 65536 steps to a turn.
    pub turn: i16,
}

impl Storage for Animator {
    const KIND: Kind = OSSICLE_KIND_ANIMATOR;
    type Value = AnimatorIn<'static, &'static mut [u32]>;
}

/// Starts in the bind pose. `memory` is kept, is this animator's alone, and needs the
/// `NAME_ANIMATOR_WORDS` of the character's header.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_open(
    animator: *mut Animator,
    animator_size: usize,
    character: *const Character,
    memory: *mut u32,
    memory_words: usize,
) -> Status {
    // SAFETY: all four promises.
    let start = || unsafe {
        let character = buffer::read(character)?;
        let rest = character.rest.get()?;
        let skeleton = ossicle::Skeleton::new(buffer::input(character.parents, rest.len())?, rest)?;
        let (up, memory) = (
            rotation::named(character.up)?,
            buffer::output(memory, memory_words)?,
        );
        Ok(AnimatorIn::with_memory(
            skeleton,
            up,
            character.scratch_words,
            memory,
        )?)
    };
    // SAFETY: the promises of size and no sharing.
    unsafe { storage::open(animator, animator_size, start) }
}

/// Fades into `animation` over `micros` microseconds. A fade that is under way gives way with no
/// jump. `flags` is 0 or `OSSICLE_KEEP_PHASE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_fade_to(
    animator: *mut Animator,
    animation: *const Animation,
    micros: u32,
    flags: u32,
) -> Status {
    // SAFETY: all four promises.
    unsafe {
        storage::change(animator, |it| {
            let fade = match flags {
                0 => Fade::micros(micros),
                OSSICLE_KEEP_PHASE => Fade::micros(micros).keep_phase(),
                _ => return Err(Failure::Call(OSSICLE_BAD_ARGUMENT)),
            };
            Ok(it.fade_to(&buffer::read(animation)?.get()?, fade)?)
        })
    }
}

/// Moves on by `micros` microseconds, and writes the whole pose anew. Returns `OSSICLE_FINISHED`
/// once a clip that does not loop stands at its end, unless a value saturated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_advance(animator: *mut Animator, micros: u32) -> Status {
    // SAFETY: all four promises.
    unsafe {
        storage::change(animator, |it| {
            Ok(match it.advance(micros)? {
                Saturation::InRange if it.is_finished() => OSSICLE_FINISHED,
                saturation => saturation.status(),
            })
        })
    }
}

/// Each bone's local transform, to read or change until the next call on the animator. Null if it
/// is not open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_pose(animator: *mut Animator) -> *mut Transform {
    let mut pose = ptr::null_mut();
    // SAFETY: all four promises.
    unsafe {
        storage::change(animator, |it| {
            pose = it.pose_mut().as_mut_ptr();
            Ok(())
        })
    };
    pose
}

/// Lays the pose of another animator over this one's, by `weight` times each bone's entry of
/// `mask`. Call it after advancing both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_layer(
    animator: *mut Animator,
    layer: *const Animator,
    weight: u16,
    mask: *const u16,
    bone_count: usize,
) -> Status {
    // SAFETY: all four promises. Fixed-point numbers are transparent integers.
    unsafe {
        storage::change(animator, |it| {
            if ptr::eq(animator, layer) {
                return Err(Failure::Call(OSSICLE_BAD_ARGUMENT));
            }
            Ok(it.layer(
                storage::get(layer)?,
                Weight::from_bits(weight),
                buffer::input(mask.cast(), bone_count)?,
            )?)
        })
    }
}

/// Jumps within the clip, as `ossicle_player_seek` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_seek(animator: *mut Animator, position: u64) -> Status {
    // SAFETY: all four promises.
    unsafe {
        storage::change(animator, |it| {
            it.seek(Position::from_fixed(U32F32::from_bits(position)));
            Ok(())
        })
    }
}

/// Tells where the clip stands, in frames with 32 fraction bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_position(
    animator: *const Animator,
    position: *mut u64,
) -> Status {
    // SAFETY: all four promises.
    status::of(|| unsafe {
        let it = storage::get(animator)?;
        buffer::write_u64(position, it.position().to_fixed().to_bits())
    })
}

/// Plays this clip and later ones at a 16.16 multiple of their rate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_set_speed(animator: *mut Animator, speed: i32) -> Status {
    // SAFETY: all four promises.
    unsafe {
        storage::change(animator, |it| {
            it.set_speed(I16F16::from_bits(speed));
            Ok(())
        })
    }
}

/// Changes what happens at this clip's next end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_set_mode(animator: *mut Animator, mode: Mode) -> Status {
    // SAFETY: all four promises.
    unsafe {
        storage::change(animator, |it| {
            player::named(mode).map(|mode| it.set_mode(mode))
        })
    }
}

/// Writes the clip's events that the last advance reached, and their number. If there is not room
/// for all, the result is `OSSICLE_BUFFER_TOO_SMALL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_events(
    animator: *const Animator,
    events: *mut Event,
    capacity: usize,
    count: *mut usize,
) -> Status {
    // SAFETY: all four promises.
    status::of(|| unsafe {
        let it = storage::get(animator)?;
        let (mut reached, mut written) = (it.events(), 0);
        for (slot, event) in buffer::output(events, capacity)?
            .iter_mut()
            .zip(&mut reached)
        {
            (*slot, written) = (event, written + 1);
        }
        buffer::write(count, written)?;
        reached.next().map_or(Ok(()), |_| {
            Err(Error::BufferTooSmall {
                needed: written + 1,
            }
            .into())
        })
    })
}

/// Writes an `OSSICLE_BONE_` constant for each bone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_visibility(
    animator: *mut Animator,
    bones: *mut u8,
    bone_count: usize,
) -> Status {
    // SAFETY: all four promises.
    unsafe {
        storage::change(animator, |it| {
            Ok(it.visibility(player::visibilities(bones, bone_count)?)?)
        })
    }
}

/// From now on keeps `bone` over the place where each clip starts it, and tells its motion through
/// `ossicle_animator_travel`. Unless `takes_turn` is 0, its turn about the up axis is taken too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_take_root_motion(
    animator: *mut Animator,
    bone: usize,
    takes_turn: u32,
) -> Status {
    // SAFETY: all four promises.
    unsafe {
        storage::change(animator, |it| {
            Ok(it.take_root_motion(bone, takes_turn != 0)?)
        })
    }
}

/// Tells the root motion of the last advance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_travel(
    animator: *const Animator,
    travel: *mut Travel,
) -> Status {
    // SAFETY: all four promises.
    status::of(|| unsafe {
        let it = storage::get(animator)?;
        let moved = it.travel();
        buffer::write(
            travel,
            Travel {
                translation: moved.translation.map(I16F16::to_bits),
                turn: moved.turn.to_bits(),
            },
        )
    })
}

/// Points `model` at the animator's own model-space matrices, one for each bone, which spares a
/// copy. They hold until the next call on the animator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_matrices(
    animator: *mut Animator,
    model: *mut *const SglMatrix,
) -> Status {
    // SAFETY: all four promises.
    unsafe {
        storage::change(animator, |it| {
            let (matrices, saturation) = it.sgl_matrices()?;
            buffer::write(model, matrices.as_ptr()).map(|()| saturation)
        })
    }
}

/// Writes each bone's model-space matrix for SGL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_sgl_matrices(
    animator: *mut Animator,
    model: *mut SglMatrix,
    bone_count: usize,
) -> Status {
    // SAFETY: all four promises.
    unsafe {
        storage::change(animator, |it| {
            let (matrices, saturation) = it.sgl_matrices()?;
            let (model, needed) = (buffer::output(model, bone_count)?, matrices.len());
            let model = model
                .get_mut(..needed)
                .ok_or(Error::PoseTooSmall { needed })?;
            model
                .iter_mut()
                .zip(matrices)
                .for_each(|(to, from)| *to = *from);
            Ok(saturation)
        })
    }
}

/// Writes each bone's model-space matrix for the GTE, with `units` as in `ossicle_psx_matrices`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_psx_matrices(
    animator: *mut Animator,
    model: *mut PsxMatrix,
    bone_count: usize,
    units: i32,
) -> Status {
    // SAFETY: all four promises.
    unsafe {
        storage::change(animator, |it| {
            Ok(it.psx_matrices(I16F16::from_bits(units), buffer::output(model, bone_count)?)?)
        })
    }
}

/// Writes x, y and z in 16.16 for each vertex of `mesh`, in model space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_animator_skin(
    animator: *mut Animator,
    mesh: *const Mesh,
    xyz: *mut i32,
    vertex_count: usize,
) -> Status {
    // SAFETY: all four promises. Fixed-point numbers are transparent integers.
    unsafe {
        storage::change(animator, |it| {
            Ok(it.skin(
                &buffer::read(mesh)?.get()?,
                buffer::output(xyz.cast(), vertex_count)?,
            )?)
        })
    }
}
