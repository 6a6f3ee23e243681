//! Raises a clip's frame rate without touching the keys that it has.

use super::quantize::rotation_key;
use super::{Bone, Clip, Fault, Rotations, Vectors};
use crate::{Cause, Error, Retimed};
use core::array;
use ossicle::Seam;

/// A pose that an exporter repeated may differ by this many steps of a key.
const REPEAT_STEPS: u16 = 16;

/// A new frame: `weight` of the way from one old frame to another.
#[derive(Clone, Copy)]
struct Between {
    from: usize,
    to: usize,
    weight: f64,
}

impl Clip {
    /// The same motion at `factor` times the rate. Frame i becomes frame i × `factor` with its keys
    /// and floats unchanged. New keys are linear, or on the shortest arc, and bits are held. With
    /// [`Seam::Open`], a clip that does not end on its first pose is closed: it gains `factor` frames
    /// that lead back to that pose.
    ///
    /// # Errors
    /// [`Cause::BadRate`] for a factor of zero, [`Cause::NoFrames`] or [`Fault::TooManyFrames`].
    pub fn retimed(&self, factor: u32, seam: Seam) -> Result<Retimed<Self>, Error> {
        if factor == 0 {
            return Err(Cause::BadRate.into());
        }
        let old_count = self.frame_count;
        let last = old_count.checked_sub(1).ok_or(Cause::NoFrames)?;
        let closes =
            seam == Seam::Open && !self.bones.iter().all(|bone| bone.returns(last as usize));
        let intervals = (last + u32::from(closes)).checked_mul(factor);
        let mut clip = self.clone();
        clip.frame_count =
            (intervals.and_then(|it| it.checked_add(1))).ok_or(Fault::TooManyFrames)?;
        clip.rate *= factor as f32;
        let frames = (0..clip.frame_count).map(|frame| Between {
            from: (frame / factor % old_count) as usize,
            to: ((frame / factor + 1) % old_count) as usize,
            weight: f64::from(frame % factor) / f64::from(factor),
        });
        clip.bones
            .iter_mut()
            .for_each(|bone| bone.resample(&frames));
        Ok(Retimed::new(clip))
    }
}

impl Bone {
    /// Whether frame `last` repeats the first.
    fn returns(&self, last: usize) -> bool {
        let is_near = |vectors: &Vectors| {
            let mut pairs = vectors.key(0).into_iter().zip(vectors.key(last));
            pairs.all(|(first, last)| first.abs_diff(last) <= REPEAT_STEPS)
        };
        let angle = self
            .rotation
            .value(0)
            .angle_between(self.rotation.value(last));
        is_near(&self.translation)
            && is_near(&self.scale)
            && angle <= f64::from(REPEAT_STEPS) * Rotations::RESOLUTION
    }

    fn resample(&mut self, frames: &(impl Iterator<Item = Between> + Clone)) {
        for vectors in [&mut self.translation, &mut self.scale] {
            let key = |Between { from, to, weight }| {
                let [from, to] = [from, to].map(|frame| vectors.key(frame).map(f64::from));
                array::from_fn(|axis| {
                    libm::round(from[axis] + (to[axis] - from[axis]) * weight) as u16
                })
            };
            vectors.keys = vectors
                .keys
                .is_some()
                .then(|| frames.clone().map(key).collect());
        }
        let rotation = &self.rotation;
        let key = |Between { from, to, weight }| {
            if weight == 0.0 || rotation.key(from) == rotation.key(to) {
                return rotation.key(from);
            }
            rotation_key(
                rotation
                    .value(from)
                    .slerp(rotation.value(to), weight)
                    .normalize(),
            )
        };
        self.rotation.keys = rotation
            .keys
            .is_some()
            .then(|| frames.clone().map(key).collect());
        for bits in [&mut self.visibility, &mut self.steps]
            .into_iter()
            .flatten()
        {
            bits.frames = frames.clone().map(|frame| bits.get(frame.from)).collect();
        }
    }
}
