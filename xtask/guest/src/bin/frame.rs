//! A character's whole frames, and skinning. The first input names the task.

#![no_std]
#![no_main]

use guest::{input, input_as, measure, output};
use ossicle::embedded::{Batch, Clip, Decoder, Influence, Mesh};
use ossicle::fixed::types::{I16F16, U32F32};
use ossicle::math::sgl::Matrix;
use ossicle::playback::InverseBind;
use ossicle::{AnimatorIn, Axis, Fade, Rate, Seam, Skeleton, Timeline};

guest::entry!(main);

const MOST_BONES: usize = 474;
const MEMORY_WORDS: usize = 50_000;
const TICK_MICROS: u32 = 16_667;
const BATCH_LEN: usize = 64;

// `ossicle embed` prints an animator's RAM from this size.
#[cfg(target_os = "none")]
const _: () = assert!(size_of::<ossicle::Animator<0, 0>>() == 1112);

fn main() {
    match input(0) {
        b"invert" => invert(),
        b"play" => play(),
        _ => skin(),
    }
}

/// Makes the bytes of inverse bind matrices, so that `play` can have them in flash.
fn invert() {
    for &rows in input_as(1) {
        // SAFETY: it is thirteen words, with no padding.
        let words: [u32; 13] = unsafe { core::mem::transmute(InverseBind::from_bits(rows)) };
        output("inverses", &words);
    }
}

fn play() {
    let skeleton = Skeleton::new(input_as(1), input_as(2)).unwrap();
    let &[frame_count, rate, is_open, scratch_len, ticks] = input_as::<u64>(3) else {
        panic!("the clip's numbers are missing");
    };
    let seam = if is_open == 1 {
        Seam::Open
    } else {
        Seam::Closed
    };
    let timeline = Timeline::new(
        frame_count as u32,
        Rate::from_fixed(U32F32::from_bits(rate)),
        seam,
    );
    let decoders = [Decoder::FF7, Decoder::X8AN, Decoder::ALA, Decoder::ACL];
    let decoder = decoders
        .iter()
        .find(|decoder| decoder.name().as_bytes() == input(4));
    let clip = Clip::new("", timeline, decoder.unwrap(), input(5), input_as(6));
    // SAFETY: these bytes are what `invert` wrote.
    let inverses = unsafe { input(7).align_to::<InverseBind>().1 };

    let (mut memory, mut skinning) = ([0; MEMORY_WORDS], [Matrix::IDENTITY; MOST_BONES]);
    let animator =
        &mut AnimatorIn::with_memory(skeleton, Axis::Y, scratch_len as usize, &mut memory).unwrap();
    animator.fade_to(&clip, Fade::CUT).unwrap();
    let mut frame = |span, animator: &mut AnimatorIn<'_, &mut [u32]>| {
        let work = || {
            animator.advance(TICK_MICROS)?;
            match inverses {
                [] => animator.sgl_matrices().map(|(_, saturation)| saturation),
                _ => animator.skinning_matrices(inverses, &mut skinning),
            }
        };
        measure(span, work).unwrap();
    };
    for _ in 0..ticks {
        frame("frame", animator);
        output(
            "last_bone",
            &[*animator.sgl_matrices().unwrap().0.last().unwrap()],
        );
    }
    output("model", animator.sgl_matrices().unwrap().0);
    measure("switch", || {
        animator.fade_to(&clip, Fade::millis(250).keep_phase())
    })
    .unwrap();
    while animator.is_fading() {
        frame("fading", animator);
    }
}

/// One batch on one bone, and then on two. The inputs are two matrices and the positions.
fn skin() {
    let (model, positions) = (input_as::<Matrix>(1), &input_as::<[i16; 3]>(2)[..BATCH_LEN]);
    let [first, second] = [0, 1].map(|bone| {
        [Batch {
            bone,
            len: BATCH_LEN as u16,
            fraction_bits: 14,
        }]
    });
    let influences: [_; BATCH_LEN] = core::array::from_fn(|vertex| Influence {
        position: positions[vertex],
        vertex: vertex as u16,
        weight: 1 << 14,
    });
    let rigid = Mesh::new(&[], positions, &first);
    let mut vertices = [[I16F16::ZERO; 3]; BATCH_LEN];
    for (span, mesh) in [
        ("rigid", rigid),
        ("blended", rigid.with_influences(&influences, &second)),
    ] {
        measure(span, || mesh.skin(model, &mut vertices)).unwrap();
        output(span, &vertices);
    }
}
