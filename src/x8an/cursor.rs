//! Poses at any time, with the keys around the playhead kept in the caller's scratch.

use super::Clip;
use super::bone_state::BoneState;
use crate::{Error, Position, Sample, Saturation, Timeline, Transform, WideTransform, pose};
use bytemuck::Zeroable;

pub(crate) const SCRATCH_WORDS_PER_BONE: usize = size_of::<BoneState>() / size_of::<u32>();

/// One playback of a [`Clip`].
///
/// For bones that have scratch, playing forward takes constant time a channel, and a jump is a
/// binary search. The others search on every call, and give the same bits.
///
/// Translation and scale equal those of [`Bone::sample`](super::Bone::sample). A rotation between keys of unit length
/// is within 3 / 16384 of it in each component. No value can saturate.
#[derive(Debug)]
pub struct Cursor<'a, 's> {
    clip: Clip<'a>,
    states: &'s mut [BoneState],
}

impl<'a, 's> Cursor<'a, 's> {
    /// `clip`'s keys must be in order.
    pub(super) fn new(clip: Clip<'a>, scratch: &'s mut [u32]) -> Self {
        let cursor = Self::resume(clip, scratch);
        for (state, bone) in cursor.states.iter_mut().zip(clip.bones()) {
            state.seek(bone, clip.first_frame().into());
        }
        cursor
    }

    /// Goes on from the `scratch` that an earlier cursor over `clip` left.
    pub(super) fn resume(clip: Clip<'a>, scratch: &'s mut [u32]) -> Self {
        let slots = scratch.as_chunks_mut::<SCRATCH_WORDS_PER_BONE>().0;
        Self {
            clip,
            states: bytemuck::must_cast_slice_mut(slots),
        }
    }

    /// Brings each bone to `frame`, and has `write` fill its entry of `pose`.
    #[inline(always)]
    fn each_bone<T>(
        &mut self,
        frame: u32,
        pose: &mut [T],
        write: impl Fn(&BoneState, &mut T),
    ) -> Result<Saturation, Error> {
        let pose = pose::bones(pose, self.clip.bone_count())?;
        let (mut states, mut spare) = (self.states.iter_mut(), None);
        for (transform, bone) in pose.iter_mut().zip(self.clip.bones()) {
            let state = match states.next() {
                Some(state) => state.follow(bone, frame),
                None => spare
                    .get_or_insert_with(BoneState::zeroed)
                    .seek(bone, frame),
            };
            write(state, transform);
        }
        Ok(Saturation::InRange)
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

    fn missing_scratch(&self) -> Option<usize> {
        (self.states.len() < self.bone_count()).then(|| self.bone_count() * SCRATCH_WORDS_PER_BONE)
    }

    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Error> {
        let time = (self.time(at) >> 16) as u32;
        let write = |state: &BoneState, transform: &mut Transform| state.write(time, transform);
        self.each_bone(time >> 16, pose, write)
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, Error> {
        let time = self.time(at);
        let write =
            |state: &BoneState, transform: &mut WideTransform| *transform = state.wide(time);
        self.each_bone((time >> 32) as u32, pose, write)
    }
}
