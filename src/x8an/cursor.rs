//! Poses at any time, with the keys around the playhead kept in the caller's scratch.

use super::span::Span;
use super::track::{Quaternion, Track, Value, Vector};
use super::{Bone, Clip};
use crate::math::{quaternion, scalar};
use crate::{Error, Position, Sample, Saturation, Timeline, Transform, WideTransform, pose};
use bytemuck::{Pod, Zeroable};
use fixed::types::{I2F30, I40F24};

pub(super) const SCRATCH_WORDS_PER_BONE: usize = size_of::<BoneState>() / size_of::<u32>();

/// One playback of a [`Clip`].
///
/// For bones that have scratch, playing forward takes constant time a channel, and a jump is a
/// binary search. The others search on every call, and give the same bits.
///
/// Translation and scale equal those of [`Bone::sample`]. A rotation between keys of unit length
/// is within 2⁻¹³ of it in each component. No value can saturate.
#[derive(Debug)]
pub struct Cursor<'a, 's> {
    clip: Clip<'a>,
    states: &'s mut [BoneState],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct BoneState {
    translation_span: Span,
    translation: [Vector; 2],
    rotation_span: Span,
    rotation: [Quaternion; 2],
    scale_span: Span,
    scale: [Vector; 2],
}

impl<'a, 's> Cursor<'a, 's> {
    /// `clip`'s keys must be in order.
    pub(super) fn new(clip: Clip<'a>, scratch: &'s mut [u32]) -> Self {
        let slots = scratch.as_chunks_mut::<SCRATCH_WORDS_PER_BONE>().0;
        let states: &mut [BoneState] = bytemuck::must_cast_slice_mut(slots);
        for (state, bone) in states.iter_mut().zip(clip.bones()) {
            *state = BoneState::find(bone, clip.first_frame().into());
        }
        Self { clip, states }
    }

    /// `at` on the model's timeline, in 32.32. Past frame 65,535 no key can follow.
    fn time(&self, at: Position) -> u64 {
        let start = Position::at_frame(self.clip.first_frame().into());
        let time = start
            .to_fixed()
            .saturating_add(at.min(self.timeline().end()).to_fixed());
        time.to_bits().min(u64::from(u16::MAX) << 32)
    }
}

impl Sample for Cursor<'_, '_> {
    type Error = Error;

    fn bone_count(&self) -> usize {
        self.clip.bone_count()
    }

    fn timeline(&self) -> Timeline {
        self.clip.whole_timeline()
    }

    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Error> {
        let pose = pose::bones(pose, self.bone_count())?;
        let time = (self.time(at) >> 16) as u32;
        let mut states = self.states.iter_mut();
        for (transform, bone) in pose.iter_mut().zip(self.clip.bones()) {
            match states.next() {
                Some(state) => state.sample(bone, time, transform),
                None => sample_without_scratch(bone, time, transform),
            }
        }
        Ok(Saturation::InRange)
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, Error> {
        let pose = pose::bones(pose, self.bone_count())?;
        let time = self.time(at);
        let frame = (time >> 32) as u32;
        let mut states = self.states.iter_mut();
        for (transform, bone) in pose.iter_mut().zip(self.clip.bones()) {
            *transform = match states.next() {
                Some(state) => state.follow(bone, frame).wide(time),
                None => BoneState::find(bone, frame).wide(time),
            };
        }
        Ok(Saturation::InRange)
    }
}

#[inline(never)]
fn sample_without_scratch(bone: Bone<'_>, time: u32, transform: &mut Transform) {
    fn search<V: Value>(track: Track<'_, V>, time: u32) -> V {
        let (span, keys) = Span::find(&track, time >> 16);
        span.value(&keys, time)
    }
    transform.translation = search(bone.translation_track(), time);
    transform.rotation = search(bone.rotation_track(), time);
    transform.scale = search(bone.scale_track(), time);
}

impl BoneState {
    fn find(bone: Bone<'_>, frame: u32) -> Self {
        let (translation_span, translation) = Span::find(&bone.translation_track(), frame);
        let (rotation_span, rotation) = Span::find(&bone.rotation_track(), frame);
        let (scale_span, scale) = Span::find(&bone.scale_track(), frame);
        Self {
            translation_span,
            translation,
            rotation_span,
            rotation,
            scale_span,
            scale,
        }
    }

    #[inline(always)]
    fn follow(&mut self, bone: Bone<'_>, frame: u32) -> &Self {
        (self.translation_span).follow(&mut self.translation, || bone.translation_track(), frame);
        (self.rotation_span).follow(&mut self.rotation, || bone.rotation_track(), frame);
        (self.scale_span).follow(&mut self.scale, || bone.scale_track(), frame);
        self
    }

    #[inline(always)]
    fn sample(&mut self, bone: Bone<'_>, time: u32, transform: &mut Transform) {
        self.follow(bone, time >> 16);
        transform.translation = self.translation_span.value(&self.translation, time);
        transform.rotation = self.rotation_span.value(&self.rotation, time);
        transform.scale = self.scale_span.value(&self.scale, time);
    }

    fn wide(&self, time: u64) -> WideTransform {
        let vector = |span: Span, keys: [Vector; 2]| {
            let [mut blended, to] = keys.map(|key| key.map(I40F24::from));
            let weight = span.wide_weight(time);
            for (from, to) in blended.iter_mut().zip(to) {
                *from = I40F24::from_bits(scalar::lerp_wide(from.to_bits(), to.to_bits(), weight));
            }
            blended
        };
        let [from, to] = self.rotation.map(|key| key.map(I2F30::from));
        WideTransform {
            rotation: match self.rotation_span.wide_weight(time) {
                0 => from,
                weight => quaternion::nlerp_wide(from, to, weight),
            },
            translation: vector(self.translation_span, self.translation),
            scale: vector(self.scale_span, self.scale),
        }
    }
}
