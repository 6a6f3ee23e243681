//! From the file's keys to the take's frames.
//!
//! A clip that went through a scene of another frame rate comes back in one of two ways: with a key
//! for each old frame, at new times; or sampled afresh, with the old duration. The second loses the
//! old frames, so it is compared with what the original would have given at the new keys.

use super::alignment::Alignment;
use super::{Original, noise};
use crate::gltf::Animation;
use crate::{limits, text};
use anyhow::Result;
use ossicle_encoders::{Deviation, Motion, Trs};

/// Blender's default, at which a clip of two faster frames comes back as one key.
const BLENDER_RATE: f64 = 24.0;

/// Reads animations as motions of the original's rig, and keeps count of what that took.
pub(super) struct Sampler<'a> {
    alignment: &'a Alignment<'a>,
    shell_distance: f64,
    total_poses: u64,
    /// The key rate of each animation that was edited and then resampled.
    resampled: Vec<f64>,
    /// The key rate of each animation whose keys were taken as frames, whatever their times.
    renumbered: Vec<f64>,
    /// Whether Blender had to bake a bone at a scale of zero.
    has_blind_spots: bool,
}

/// Even samples of an animation, set against the original.
struct Reading {
    /// The original's frames from one sample to the next.
    stride: f64,
    /// The samples. Those that were not edited equal `expected` exactly.
    found: Motion,
    /// The original at each sample.
    expected: Motion,
    /// For each sample and bone.
    keeps_visibility: Vec<Vec<bool>>,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(alignment: &'a Alignment<'a>, shell_distance: f64) -> Self {
        Self {
            alignment,
            shell_distance,
            total_poses: 0,
            resampled: Vec::new(),
            renumbered: Vec::new(),
            has_blind_spots: false,
        }
    }

    /// The motion to store, in which all that was not edited equals the original exactly, and how
    /// far the animation is from the original.
    pub(super) fn read(
        &mut self,
        animation: &Animation,
        original: &Original,
    ) -> Result<(Motion, Deviation)> {
        let (rate, duration) = (original.motion.rate, animation.duration());
        let old_duration = (original.motion.frame_count() - 1) as f64 / rate;
        let fits_one_key = old_duration > 0.0 && old_duration < BLENDER_RATE.recip();
        let key_rate = (animation.key_rate())
            .or((duration == 0.0 && fits_one_key).then_some(BLENDER_RATE))
            .filter(|key_rate| (key_rate / rate - 1.0).abs() > 1e-5);
        let sample_rate = key_rate.unwrap_or(rate);
        let samples = self.sample(animation, sample_rate, (duration * sample_rate).round())?;

        let mut reading = Reading::new(self.alignment, original, samples.clone(), 1.0);
        if let Some(key_rate) = key_rate {
            let by_time = Reading::new(self.alignment, original, samples.clone(), rate / key_rate);
            let has_old_length = samples.frame_count() == original.motion.frame_count();
            if (reading.score(), has_old_length) > (by_time.score(), false) {
                self.renumbered.push(key_rate);
            } else {
                reading = by_time;
            }
        }
        let deviation = self.deviation(samples, &reading);
        let is_resampled = reading.stride != 1.0;
        let mut motion = if is_resampled {
            self.resample(animation, original, &reading)?
        } else {
            reading.found
        };
        noise::restore_tremors(&mut motion, &original.motion, self.alignment.scale);
        if is_resampled && !motion.poses().eq(original.motion.poses()) {
            self.resampled.push(sample_rate);
        }
        motion.rate = rate;
        motion.check(self.alignment.puppet.rig)?;
        Ok((motion, deviation))
    }

    /// What was done about other frame rates and lost values, a sentence each.
    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        let note = |rates: &[f64], action: &str| {
            let (clips, rate) = (text::count(rates.len(), "clip"), *rates.first()? as f32);
            Some(format!("{clips} keyed at {rate} frames a second: {action}"))
        };
        let blind = "Blender loses rotations at and below a scale of zero: those stay as they were";
        let resampled =
            "resampled to the original's rate; set the scene to that before importing into it";
        (note(&self.resampled, resampled).into_iter())
            .chain(note(&self.renumbered, "each key was taken as one frame"))
            .chain(self.has_blind_spots.then(|| blind.into()))
    }

    fn sample(&mut self, animation: &Animation, rate: f64, intervals: f64) -> Result<Motion> {
        let puppet = self.alignment.puppet;
        let (nodes, bone_count) = (&puppet.asset.nodes, puppet.rig.bone_count());
        let count = (intervals + 1.0) as u64;
        limits::FRAMES.check(count)?;
        self.total_poses += count * nodes.bone_count().max(bone_count) as u64;
        limits::BONE_FRAMES.check(self.total_poses)?;

        let mut motion = Motion::from_fn(rate, count as usize, bone_count, |_, _| Trs::IDENTITY);
        for frame in 0..motion.frame_count() {
            let node_pose = animation.pose(nodes, frame as f64 / rate);
            (puppet.hierarchy).read_visibility(&node_pose, motion.visibility_mut(frame));
            let pose = self.alignment.apply(puppet.bone_pose(node_pose));
            self.has_blind_spots |= puppet.asset.is_from_blender()
                && pose
                    .iter()
                    .any(|bone| bone.scale.abs().min_element() == 0.0);
            motion.pose_mut(frame).copy_from_slice(&pose);
        }
        Ok(motion)
    }

    fn deviation(&self, mut samples: Motion, reading: &Reading) -> Deviation {
        let puppet = self.alignment.puppet;
        let deleted = (0..samples.bone_count()).filter(|&bone| puppet.bone_nodes[bone].is_none());
        for bone in deleted {
            for (sample, expected) in reading.expected.track(bone).enumerate() {
                samples.pose_mut(sample)[bone] = expected;
            }
        }
        let mut worst =
            Deviation::between(puppet.rig, &samples, &reading.expected, self.shell_distance);
        worst.frame = (worst.frame as f64 * reading.stride) as usize;
        worst
    }

    /// The take's frames from samples that fall between them.
    fn resample(
        &mut self,
        animation: &Animation,
        original: &Original,
        reading: &Reading,
    ) -> Result<Motion> {
        let old = &original.motion;
        let (old_last, last_sample) = (old.frame_count() - 1, reading.found.frame_count() - 1);
        // Sampling stops at the last whole frame of the scene, up to one stride short of the end.
        let end = last_sample as f64 * reading.stride;
        let keeps_length = (end - old_last as f64).abs() < reading.stride - 1e-6;
        let last = if keeps_length {
            old_last as f64
        } else {
            end.round()
        };
        let direct = self.sample(animation, old.rate, last)?;
        let mut motion = Reading::new(self.alignment, original, direct, 1.0).found;

        for frame in 0..motion.frame_count() {
            let place = frame as f64 / reading.stride;
            let before = (place as usize).min(last_sample.saturating_sub(1));
            let samples = [before, last_sample.min(before + 1)];
            let weight = (place - before as f64).min(1.0);
            let old_frame = frame.min(old_last);
            for (bone, stored) in old.pose(old_frame).iter().enumerate() {
                let direct = &mut motion.pose_mut(frame)[bone];
                reading.restore_detail(direct, stored, bone, samples, weight);
                if samples
                    .iter()
                    .all(|&sample| reading.keeps_visibility[sample][bone])
                {
                    motion.visibility_mut(frame)[bone] = old.visibility(old_frame)[bone];
                }
            }
        }
        Ok(motion)
    }
}

impl Reading {
    fn new(alignment: &Alignment<'_>, original: &Original, mut found: Motion, stride: f64) -> Self {
        let (mut expected, count) = (found.clone(), found.frame_count());
        let mut settle = |sample: usize| {
            // A sample that is meant to be on a frame must not round to just before it.
            let place = (sample as f64 * stride * 1e6).round() / 1e6;
            let mut visibility = found.visibility(sample).to_vec();
            let pose = found.pose_mut(sample);
            let settled = noise::settle(alignment, original, place, pose, &mut visibility);
            found.visibility_mut(sample).copy_from_slice(&visibility);
            expected.pose_mut(sample).copy_from_slice(&settled.pose);
            settled.keeps_visibility
        };
        let keeps_visibility = (0..count).map(&mut settle).collect();
        Self {
            stride,
            found,
            expected,
            keeps_visibility,
        }
    }

    /// How many samples of channels it reads as unedited.
    fn score(&self) -> usize {
        let pairs = self
            .found
            .poses()
            .flatten()
            .zip(self.expected.poses().flatten());
        let same = pairs.flat_map(|(found, expected)| noise::same_channels(found, expected));
        same.filter(|&same| same).count()
    }

    /// Improves `direct`, a frame blended `weight` of the way between two `samples`.
    ///
    /// Blending cuts the corners that the original has between samples. Where the edit varies less
    /// than the motion does, it is the edit that is blended, and laid on the `stored` frame.
    fn restore_detail(
        &self,
        direct: &mut Trs,
        stored: &Trs,
        bone: usize,
        samples: [usize; 2],
        weight: f64,
    ) {
        let found = samples.map(|sample| self.found.pose(sample)[bone]);
        let expected = samples.map(|sample| self.expected.pose(sample)[bone]);
        let edits = [0, 1].map(|side| Trs {
            translation: found[side].translation - expected[side].translation,
            rotation: expected[side].unit_rotation().conjugate() * found[side].unit_rotation(),
            scale: found[side].scale - expected[side].scale,
        });
        let edit = edits[0].lerp(&edits[1], weight);
        let is_steady = noise::gaps(&edits[0], &edits[1]).cmple(noise::gaps(&found[0], &found[1]));
        if is_steady.x && direct.translation != stored.translation {
            direct.translation = stored.translation + edit.translation;
        }
        if found.map(|key| key.rotation) == expected.map(|key| key.rotation) {
            direct.rotation = stored.rotation;
        } else if is_steady.y && direct.rotation != stored.rotation {
            direct.rotation = stored.unit_rotation() * edit.rotation;
        }
        if is_steady.z && direct.scale != stored.scale {
            direct.scale = stored.scale + edit.scale;
        }
    }
}
