//! An animator in C beside one in Rust.

use crate::{assert_status, opened, written};
use ossicle::embedded::Event;
use ossicle::fixed::types::I16F16;
use ossicle::math::{psx, sgl};
use ossicle::playback::Weight;
use ossicle::{AnimatorIn, Error, Saturation, Seam, Visibility};
use ossicle_capi::{animator::*, status::*};
use ossicle_fuzz::animating::{AXES, Call, Clip, MODES, Script, fade, pick, place, position};
use std::{mem, ptr, slice};

/// An address and a length, as the header's structs have them.
#[repr(C)]
struct List(*const (), usize);

/// `ossicle_animation`.
#[repr(C)]
struct Animation {
    rate: u64,
    name: *const u8,
    lists: [List; 3],
    numbers: [u32; 4],
}

/// `ossicle_character`.
#[repr(C)]
struct Character {
    parents: *const u16,
    lists: [List; 2],
    scratch_words: usize,
    axes: [u32; 3],
}

type Rust<'a> = AnimatorIn<'a, &'a mut [u32]>;

pub unsafe fn check(script: &Script) {
    let (skeleton, scratch_words) = (script.skeleton(), script.character.scratch_words);
    let character = Character {
        parents: skeleton.parents().as_ptr(),
        lists: [list(skeleton.rest()), List(ptr::null(), 0)],
        scratch_words,
        axes: [script.up as u32, 0, 0],
    };
    let mut memories = [0; 2].map(|_| [script.memory(), script.memory()]);
    // SAFETY: the header allows an object of zeros, and the caller's promises are kept.
    unsafe {
        let [(mut c, mut rust), layer] = memories.each_mut().map(|[c_memory, memory]| {
            let mut c = mem::zeroed();
            let status = ossicle_animator_open(
                &mut c,
                size_of::<Animator>(),
                (&raw const character).cast(),
                c_memory.as_mut_ptr(),
                c_memory.len(),
            );
            let rust = opened(
                status,
                &c,
                Some(Rust::with_memory(
                    skeleton,
                    AXES[script.up],
                    scratch_words,
                    memory,
                )),
            );
            (c, rust.unwrap())
        });
        for call in &script.calls {
            make(call, script, &mut c, &mut rust, &layer);
            assert_same_state(&mut c, &mut rust);
        }
    }
}

unsafe fn make<'a>(
    call: &Call,
    script: &'a Script,
    c: &mut Animator,
    rust: &mut Rust<'a>,
    layer: &(Animator, Rust<'_>),
) {
    let bone_count = rust.pose().len();
    // SAFETY: the caller's promises are kept. Fixed-point numbers are transparent integers.
    unsafe {
        match *call {
            Call::FadeTo {
                clip,
                micros,
                keeps_phase,
            } => {
                let clip = pick(&script.clips, clip);
                let status = ossicle_animator_fade_to(
                    c,
                    ptr::from_ref(&animation(clip)).cast(),
                    micros.unsigned(),
                    keeps_phase.into(),
                );
                assert_status(
                    status,
                    Some(rust.fade_to(&clip.view(), fade(micros, keeps_phase))),
                );
            }
            Call::Advance(micros) => {
                let expected = rust
                    .advance(micros.unsigned())
                    .map(|saturation| match saturation {
                        Saturation::Saturated => OSSICLE_SATURATED,
                        _ if rust.is_finished() => OSSICLE_FINISHED,
                        _ => OSSICLE_OK,
                    });
                assert_status(
                    ossicle_animator_advance(c, micros.unsigned()),
                    Some(expected),
                );
            }
            Call::Seek(frame, fraction) => {
                rust.seek(position(frame, fraction));
                ossicle_animator_seek(c, position(frame, fraction).to_fixed().to_bits());
            }
            Call::SetSpeed(speed) => {
                rust.set_speed(speed.fixed());
                ossicle_animator_set_speed(c, speed.fixed().to_bits());
            }
            Call::SetMode(mode) => {
                rust.set_mode(*pick(&MODES, mode));
                ossicle_animator_set_mode(c, u32::from(mode) % MODES.len() as u32);
            }
            Call::TakeRootMotion { bone, takes_turn } => {
                let bone = usize::from(bone) % (bone_count + 1);
                let status = ossicle_animator_take_root_motion(c, bone, takes_turn.into());
                assert_status(status, Some(rust.take_root_motion(bone, takes_turn)));
            }
            Call::MoveBone {
                bone, translation, ..
            } => {
                let (bone, translation) = (
                    usize::from(bone) % bone_count,
                    translation.map(|part| part.fixed()),
                );
                rust.pose_mut()[bone].translation = translation;
                (*ossicle_animator_pose(c).add(bone)).translation = translation;
            }
            Call::Layer {
                weight,
                mask: [share, len],
            } => {
                let mask = vec![Weight::from_bits(share); bone_count - usize::from(len % 8 == 1)];
                let status =
                    ossicle_animator_layer(c, &layer.0, weight, mask.as_ptr().cast(), mask.len());
                assert_status(
                    status,
                    Some(rust.layer(&layer.1, Weight::from_bits(weight), &mask)),
                );
            }
            Call::Matrices { units } => {
                let len = bone_count + 1 - units.unsigned() as usize % 3;
                let (flat, model, units) =
                    (psx::Matrix::IDENTITY, sgl::Matrix::IDENTITY, units.fixed());
                written(
                    &vec![flat; len],
                    flat,
                    |to, len| ossicle_animator_psx_matrices(c, to, len, units.to_bits()),
                    |to| Some(rust.psx_matrices(units, to)),
                );
                written(
                    &vec![model; len],
                    model,
                    |to, len| ossicle_animator_sgl_matrices(c, to, len),
                    |to| Some(place(rust.skeleton(), rust.pose(), to)),
                );
                let mut own = ptr::null();
                let (matrices, saturation) = rust.sgl_matrices().unwrap();
                assert_status(ossicle_animator_matrices(c, &mut own), Some(Ok(saturation)));
                assert_eq!(slice::from_raw_parts(own, bone_count), matrices);
                let visibility =
                    |to: *mut Visibility, len| ossicle_animator_visibility(c, to.cast(), len);
                written(
                    &vec![Visibility::Untracked; len],
                    Visibility::Hidden,
                    visibility,
                    |to| Some(rust.visibility(to)),
                );
            }
            Call::Skin(ref mesh) => {
                let lists = [
                    List(ptr::null(), 0),
                    list(&mesh.positions),
                    list(&mesh.batches),
                    list(&mesh.influences),
                    list(&mesh.influence_batches),
                ];
                written(
                    &[[I16F16::ZERO; 3]; 3],
                    [I16F16::MAX; 3],
                    |to, len| ossicle_animator_skin(c, lists.as_ptr().cast(), to.cast(), len),
                    |to| Some(rust.skin(&mesh.view(), to)),
                );
            }
        }
    }
}

unsafe fn assert_same_state(c: &mut Animator, rust: &mut Rust<'_>) {
    const ROOM: usize = 3;
    let (events, none) = (
        Vec::from_iter(rust.events().take(ROOM + 1)),
        Event { frame: 7, code: 0 },
    );
    // SAFETY: the pose has a transform for each bone, and each other pointer is to whole values.
    unsafe {
        assert_eq!(
            slice::from_raw_parts(ossicle_animator_pose(c), rust.pose().len()),
            rust.pose()
        );
        let (mut at, mut travel, mut count) = (0, mem::zeroed(), 0);
        ossicle_animator_position(c, &mut at);
        assert_eq!(at, rust.position().to_fixed().to_bits());
        ossicle_animator_travel(c, &mut travel);
        assert_eq!(
            travel.translation,
            rust.travel().translation.map(I16F16::to_bits)
        );
        assert_eq!(travel.turn, rust.travel().turn.to_bits());
        written(
            &[none; ROOM],
            none,
            |to, len| ossicle_animator_events(c, to, len, &mut count),
            |to| {
                let to = to.get_mut(..events.len()).ok_or(Error::BufferTooSmall {
                    needed: events.len(),
                });
                Some(to.map(|to| to.copy_from_slice(&events)))
            },
        );
        assert_eq!(count, events.len().min(ROOM));
    }
}

fn animation(clip: &Clip) -> Animation {
    let has_open_seam = clip.timeline.seam == Seam::Open;
    Animation {
        rate: clip.timeline.rate.to_fixed().to_bits(),
        name: ptr::null(),
        lists: [list(&clip.file), list(&clip.index), list(clip.events)],
        numbers: [
            clip.timeline.frame_count,
            has_open_seam.into(),
            clip.mode as u32,
            clip.decoder.1 as u32,
        ],
    }
}

fn list<T>(items: &[T]) -> List {
    List(items.as_ptr().cast(), items.len())
}
