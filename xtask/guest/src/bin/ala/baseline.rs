//! The same sampling in soft `f32`, with the same head start: headers are decoded beforehand, and
//! what does not move is copied.

use crate::MOST_BONES;
use core::array;
use ossicle::{Position, ala};

/// Rotation, translation and scale.
pub type Pose = [f32; 10];

pub struct Player<'a> {
    bones: [Option<Bone<'a>>; MOST_BONES],
}

struct Bone<'a> {
    still: Pose,
    rotations: Option<ala::Keys<'a, i16, 4>>,
    /// Translation and scale, each with its step.
    vectors: [Option<(ala::Keys<'a, u16, 3>, [f32; 3])>; 2],
}

impl<'a> Player<'a> {
    pub fn new(clip: &ala::Clip<'a>) -> Self {
        let mut bones = clip.bones().map(Bone::new);
        Self {
            bones: array::from_fn(|_| bones.next()),
        }
    }

    pub fn sample(&self, at: Position, pose: &mut [Pose]) {
        let (frame, weight) = (at.frame(), at.fraction() as f32 / 4_294_967_296.0);
        for (bone, pose) in self.bones.iter().flatten().zip(pose) {
            *pose = bone.still;
            let (rotation, vectors) = pose.split_at_mut(4);
            if let Some(keys) = &bone.rotations {
                let [from, to] = [frame, frame + 1].map(|frame| keys.get(frame).unwrap());
                rotation.copy_from_slice(&nlerp(from.map(f32::from), to.map(f32::from), weight));
            }
            for (vector, track) in vectors.chunks_mut(3).zip(&bone.vectors) {
                let Some((keys, step)) = track else { continue };
                let [from, to] = [frame, frame + 1].map(|frame| keys.get(frame).unwrap());
                for axis in 0..3 {
                    vector[axis] += step[axis] * lerp(from[axis].into(), to[axis].into(), weight);
                }
            }
        }
    }
}

impl<'a> Bone<'a> {
    fn new(bone: ala::Bone<'a>) -> Self {
        let (translation, scale) = (bone.translation_range(), bone.scale_range());
        let rotation = bone.default_rotation().unwrap_or_default();
        let mut still = [0.0; 10];
        still[..4].copy_from_slice(&rotation.map(|word| f32::from(word) / 32767.0));
        still[4..7].copy_from_slice(&translation.offset.map(f32::from_bits));
        still[7..].copy_from_slice(&scale.offset.map(f32::from_bits));
        Self {
            still,
            rotations: bone.rotations(),
            vectors: [(bone.translations(), translation), (bone.scales(), scale)]
                .map(|(keys, range)| Some((keys?, range.step.map(f32::from_bits)))),
        }
    }
}

fn lerp(from: f32, to: f32, weight: f32) -> f32 {
    from + (to - from) * weight
}

fn nlerp(from: [f32; 4], to: [f32; 4], weight: f32) -> [f32; 4] {
    let dot = |a: [f32; 4], b: [f32; 4]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
    let to = if dot(from, to) < 0.0 {
        to.map(|it| -it)
    } else {
        to
    };
    let blended = array::from_fn(|axis| lerp(from[axis], to[axis], weight));
    let scale = 1.0 / libm::sqrtf(dot(blended, blended));
    blended.map(|it| it * scale)
}
