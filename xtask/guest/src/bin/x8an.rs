//! Playing Shining Force III clips between frames. The inputs are an x8an file, and how many of
//! its first clips the slower ways play too.

#![no_std]
#![no_main]

use core::hint::black_box;
use guest::{input, input_as, measure, output};
use ossicle::math::sgl::{CFixed, Fixed};
use ossicle::x8an::{Bone, Clip, ClipFile, Key};
use ossicle::{Animation, Position, Sample, Transform};

guest::entry!(main);

const MOST_BONES: usize = 64;
const MOST_FRAMES: usize = 256;

/// Three eighths of the way to the next frame.
const FRACTION: u32 = 3 << 29;

fn main() {
    let file = measure("open", || ClipFile::parse(input(0))).unwrap();
    let slow_clips = input_as::<u32>(1)[0] as usize;
    let scratch = &mut [0; 32 * MOST_BONES];
    for (number, clip) in file.clips().enumerate() {
        play("forward", clip, scratch);
        if number < slow_clips {
            play("cold", clip, &mut []);
            clip.bones().for_each(|bone| play_in_floats(clip, bone));
        }
    }
}

/// A whole frame a step, so that every key is passed in as few samples as it can be.
fn play(span: &str, clip: Clip<'_>, scratch: &mut [u32]) {
    let pose = &mut [Transform::IDENTITY; MOST_BONES][..clip.bone_count()];
    let mut cursor = measure("start", || clip.cursor(scratch)).unwrap();
    for frame in 0..clip.frame_count() - 1 {
        let at = black_box(Position::new(frame, FRACTION));
        measure(span, || cursor.sample(at, pose)).unwrap();
        output(span, pose);
    }
}

/// The library's method, with its kept keys and its short cut for equal ones.
fn play_in_floats(clip: Clip<'_>, bone: Bone<'_>) {
    let vector =
        |key: Key<[Fixed; 3]>| FloatKey::new(key.frame, key.value.map(Fixed::to_bits), 65536.0);
    let quaternion = |key: Key<[CFixed; 4]>| {
        FloatKey::new(
            key.frame,
            key.value.map(|part| part.to_bits().into()),
            16384.0,
        )
    };
    let mut translation = FloatChannel::new(bone.translation().map(vector));
    let mut rotation = FloatChannel::new(bone.rotation().map(quaternion));
    let mut scale = FloatChannel::new(bone.scale().map(vector));

    let fraction = black_box(FRACTION as f32 / u32::MAX as f32);
    let frames = u32::from(clip.first_frame())..;
    let track = &mut [[0.0; 10]; MOST_FRAMES][..clip.frame_count() as usize - 1];
    measure("f32", || {
        for (transform, frame) in track.iter_mut().zip(frames) {
            transform[..4].copy_from_slice(&rotation.sample(frame, fraction, nlerp));
            transform[4..7].copy_from_slice(&translation.sample(frame, fraction, lerp));
            transform[7..].copy_from_slice(&scale.sample(frame, fraction, lerp));
        }
    });
    output("f32", track);
}

#[derive(Clone, Copy)]
struct FloatKey<const N: usize> {
    frame: u32,
    value: [f32; N],
}

struct FloatChannel<I, const N: usize> {
    later: I,
    from: FloatKey<N>,
    to: Option<FloatKey<N>>,
}

impl<const N: usize> FloatKey<N> {
    fn new(frame: u16, bits: [i32; N], one: f32) -> Self {
        Self {
            frame: frame.into(),
            value: bits.map(|part| part as f32 * (1.0 / one)),
        }
    }
}

impl<I: Iterator<Item = FloatKey<N>>, const N: usize> FloatChannel<I, N> {
    fn new(mut keys: I) -> Self {
        Self {
            from: keys.next().unwrap(),
            to: keys.next(),
            later: keys,
        }
    }

    fn sample(
        &mut self,
        frame: u32,
        fraction: f32,
        blend: impl Fn([f32; N], [f32; N], f32) -> [f32; N],
    ) -> [f32; N] {
        while let Some(passed) = self.to.filter(|to| to.frame <= frame) {
            (self.from, self.to) = (passed, self.later.next());
        }
        let from = self.from;
        let moves = |to: &FloatKey<N>| to.value.map(f32::to_bits) != from.value.map(f32::to_bits);
        let Some(to) = self.to.filter(moves) else {
            return from.value;
        };
        let weight = match to.frame - from.frame {
            1 => fraction,
            gap => ((frame - from.frame) as f32 + fraction) / gap as f32,
        };
        blend(from.value, to.value, weight)
    }
}

fn lerp<const N: usize>(from: [f32; N], to: [f32; N], weight: f32) -> [f32; N] {
    core::array::from_fn(|axis| from[axis] + (to[axis] - from[axis]) * weight)
}

fn nlerp(from: [f32; 4], to: [f32; 4], weight: f32) -> [f32; 4] {
    let dot = |a: [f32; 4], b: [f32; 4]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    let nearer = if dot(from, to) < 0.0 {
        to.map(|part| -part)
    } else {
        to
    };
    let blended = lerp(from, nearer, weight);
    let factor = 1.0 / libm::sqrtf(dot(blended, blended));
    blended.map(|part| part * factor)
}
