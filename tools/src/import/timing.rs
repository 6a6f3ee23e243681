//! From the file's keys to the take's frames.
//!
//! A clip that went through a scene of another frame rate comes back in one of two ways: with a key
//! for each old frame, at new times; or sampled afresh, with the old duration. The second loses the
//! old frames, so it is compared with what the original would have given at the new keys.

use super::alignment::Alignment;
use super::clips::Pair;
use super::noise;
use super::original::Original;
use crate::curves::frame_times;
use crate::document::Replacement;
use crate::gltf::Animation;
use crate::measure::{Measure, gaps, just_before, same_channels};
use crate::{Note, Result, WorstError, limits};
use ossicle::{Seam, Visibility};
use ossicle_encoders::{Motion, Rig, Trs};

/// Blender's default, at which a clip of two faster frames comes back as one key.
const BLENDER_RATE: f64 = 24.0;

/// Reads animations as motions of the original's rig, and keeps count of what that took.
pub(super) struct Sampler<'a> {
    alignment: &'a Alignment<'a>,
    measure: Measure<'a>,
    total_poses: u64,
    /// Whether Blender had to bake a bone at a scale of zero.
    has_blind_spots: bool,
}

/// An animation as it was read.
pub(super) struct Sampled<'a> {
    /// How far its samples are from the original.
    pub(super) error: WorstError,
    /// What was done about another frame rate or a loop.
    pub(super) notes: Vec<Note>,
    alignment: &'a Alignment<'a>,
    measure: Measure<'a>,
    animation: &'a Animation,
    /// Its seconds to one of the take's.
    pace: f64,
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

impl Sampled<'_> {
    pub(super) fn rig(&self) -> &Rig {
        self.measure.rig
    }

    /// How far `stored` is from the animation, on the keys of both and between them. A bone that
    /// has no node is as in `new`.
    pub(super) fn error_of(&self, stored: &Motion, new: &Replacement) -> WorstError {
        let (edited, rig) = (self.alignment.edited, self.measure.rig);
        let end = (stored.frame_count() - 1) as f64 / stored.rate;
        let jumps = self
            .animation
            .jumps(|node| edited.hierarchy.bones[node].is_some());
        let keys = self
            .animation
            .key_times()
            .chain(jumps.into_iter().map(just_before));
        let times = keys.map(|time| time / self.pace).chain(frame_times(stored));
        let has_deleted_bones = edited.bone_nodes.contains(&None);
        self.measure
            .throughout(times.map(|time| time.min(end)).collect(), |seconds| {
                let node_pose = self.animation.pose(
                    &edited.asset.nodes,
                    self.animation.among_keys(seconds * self.pace),
                );
                let mut wanted = self.alignment.apply(edited.bone_pose(node_pose));
                if has_deleted_bones {
                    edited.fill_deleted(&mut wanted, &new.motion.pose_at(seconds));
                }
                [wanted, stored.pose_at(seconds)].map(|pose| rig.to_model_space(&pose))
            })
    }
}

impl<'a> Sampler<'a> {
    pub(super) fn new(alignment: &'a Alignment<'a>, measure: Measure<'a>) -> Self {
        Self {
            alignment,
            measure,
            total_poses: 0,
            has_blind_spots: false,
        }
    }

    /// The motion to store, in which all that was not edited equals the original exactly.
    pub(super) fn read(
        &mut self,
        pair: &Pair<'a>,
        original: &Original,
    ) -> Result<(Sampled<'a>, Motion)> {
        let animation = pair.animation;
        let (rate, duration) = (original.motion.rate, animation.duration());
        let old_duration = (original.motion.frame_count() - 1) as f64 / rate;
        let fits_one_key = old_duration > 0.0 && old_duration < BLENDER_RATE.recip();
        let key_rate = (animation.key_rate)
            .or((duration == 0.0 && fits_one_key).then_some(BLENDER_RATE))
            .filter(|key_rate| (key_rate / rate - 1.0).abs() > 1e-5);
        let sample_rate = key_rate.unwrap_or(rate);
        let samples = self.sample(
            pair,
            original,
            sample_rate,
            (duration * sample_rate).round(),
        )?;

        let (mut reading, mut notes) = (
            Reading::new(self.alignment, original, samples.clone(), 1.0),
            Vec::new(),
        );
        if let Some(key_rate) = key_rate {
            let by_time = Reading::new(self.alignment, original, samples.clone(), rate / key_rate);
            let has_old_length = samples.frame_count() == original.motion.frame_count();
            if (pair.is_export || has_old_length)
                && (reading.score(), has_old_length) > (by_time.score(), false)
            {
                notes.push(Note::KeysAsFrames(key_rate as f32));
            } else {
                notes.push(Note::KeysResampled(key_rate as f32));
                reading = by_time;
            }
        }
        let error = self.error(&samples, &reading, rate);
        let (mut motion, pace) = if reading.stride == 1.0 {
            (reading.found, rate / sample_rate)
        } else {
            (self.resample(pair, original, &reading)?, 1.0)
        };
        noise::restore_flattened_channels(&mut motion, &original.motion, self.alignment.scale);
        motion.rate = rate;
        motion.check(self.measure.rig)?;
        // In `motion` the first frame may have its stored values again, and so differ from the last.
        if original.take.is_loop
            && motion.frame_count() != original.motion.frame_count()
            && samples.seam_by_poses(self.measure.rig) == Some(Seam::Closed)
        {
            motion.seam = Some(Seam::Closed);
            motion = motion.opened();
            notes.push(Note::LoopOpened);
        }
        let (alignment, measure) = (self.alignment, self.measure);
        Ok((
            Sampled {
                error,
                notes,
                alignment,
                measure,
                animation,
                pace,
            },
            motion,
        ))
    }

    /// Says so if values were lost on the way.
    pub(super) fn note(&self) -> Option<Note> {
        self.has_blind_spots.then_some(Note::ZeroScale)
    }

    fn sample(
        &mut self,
        pair: &Pair<'_>,
        original: &Original,
        rate: f64,
        intervals: f64,
    ) -> Result<Motion> {
        let (edited, animation) = (self.alignment.edited, pair.animation);
        let (nodes, bone_count) = (&edited.asset.nodes, edited.rig.bone_count());
        let count = (intervals + 1.0) as u64;
        limits::FRAMES.check(count)?;
        self.total_poses += count * nodes.bone_count().max(bone_count) as u64;
        limits::BONE_FRAMES.check(self.total_poses)?;

        let mut motion = Motion::from_fn(rate, count as usize, bone_count, |_, _| Trs::IDENTITY);
        for frame in 0..motion.frame_count() {
            let node_pose = animation.pose(nodes, animation.among_keys(frame as f64 / rate));
            (edited.hierarchy).read_visibility(&node_pose, motion.visibility_mut(frame));
            let pose = self.alignment.apply(edited.bone_pose(node_pose));
            self.has_blind_spots |= edited.asset.is_from_blender()
                && pose
                    .iter()
                    .any(|bone| bone.scale.abs().min_element() == 0.0);
            motion.pose_mut(frame).copy_from_slice(&pose);
        }
        // Blender writes a switch that a new action does not key as if it were keyed to show.
        for &(node, bone) in edited.hierarchy.switches.iter().filter(|_| !pair.is_export) {
            let frames = 0..motion.frame_count();
            let may_be_unkeyed =
                edited.asset.is_from_blender() || animation.nodes().all(|keyed| keyed != node);
            if may_be_unkeyed
                && frames
                    .clone()
                    .all(|frame| motion.visibility(frame)[bone] == Visibility::Visible)
            {
                let usual = original.usual_visibility(bone);
                frames.for_each(|frame| motion.visibility_mut(frame)[bone] = usual);
            }
        }
        Ok(motion)
    }

    /// How far `samples` are from the original, which has `rate` frames a second.
    fn error(&self, samples: &Motion, reading: &Reading, rate: f64) -> WorstError {
        let interval = reading.stride / rate;
        let times =
            Vec::from_iter((0..samples.frame_count()).map(|sample| sample as f64 * interval));
        self.measure.at(&times, |seconds| {
            let sample = (seconds / interval).round() as usize;
            let (mut found, expected) =
                (samples.pose(sample).to_vec(), reading.expected.pose(sample));
            self.alignment.edited.fill_deleted(&mut found, expected);
            [&found[..], expected].map(|pose| self.measure.rig.to_model_space(pose))
        })
    }

    /// The take's frames from samples that fall between them.
    fn resample(
        &mut self,
        pair: &Pair<'_>,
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
        let direct = self.sample(pair, original, old.rate, last)?;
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
            let settled = alignment.noise().settle(
                &original.motion,
                &original.half_steps,
                place,
                pose,
                &mut visibility,
            );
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
        let same = pairs.flat_map(|(found, expected)| same_channels(found, expected).into_array());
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
        let is_steady = (gaps(&edits[0], &edits[1]).zip(gaps(&found[0], &found[1])))
            .map(|(edit, motion)| edit <= motion);
        if is_steady.translation && direct.translation != stored.translation {
            direct.translation = stored.translation + edit.translation;
        }
        if found.map(|key| key.rotation) == expected.map(|key| key.rotation) {
            direct.rotation = stored.rotation;
        } else if is_steady.rotation && direct.rotation != stored.rotation {
            direct.rotation = stored.unit_rotation() * edit.rotation;
        }
        if is_steady.scale && direct.scale != stored.scale {
            direct.scale = stored.scale + edit.scale;
        }
    }
}
