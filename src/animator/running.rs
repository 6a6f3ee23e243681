//! One of the two clips that an animator can play at once.

use super::travel::{Ground, Outcome, Path, Travel};
use crate::embedded::Playback;
use crate::math::scalar::divide;
use crate::playback::Step;
use crate::playback::clock::Clock;
use crate::{Error, Position, Transform};
use fixed::types::{I16F16, U32F32};

/// A clip with its clock.
#[derive(Clone, Debug)]
pub(super) struct Running<'a> {
    pub(super) clock: Clock,
    pub(super) playback: Playback<'a>,
    /// Where its root has been, once root motion has looked.
    pub(super) path: Option<Path>,
}

impl Running<'_> {
    /// Moves on by `micros`, and writes the pose there.
    #[inline(never)]
    pub(super) fn advance(
        &mut self,
        micros: u32,
        ground: Option<&Ground<'_>>,
        scratch: &mut [u32],
        pose: &mut [Transform],
    ) -> Result<(Step, Outcome), Error> {
        let step = self.clock.advance(&self.playback.clip.timeline, micros);
        let outcome = match ground {
            Some(ground) => (ground.follow)(
                ground,
                &mut self.playback,
                &mut self.path,
                &step,
                scratch,
                pose,
            )?,
            None => Outcome {
                saturation: self.playback.sample(scratch, step.to(), pose)?,
                travel: Travel::NONE,
            },
        };
        Ok((step, outcome))
    }

    /// Goes as far through its cycle as `other` is, and gives that the speed that keeps it there.
    pub(super) fn join(&mut self, other: &mut Self) {
        let (Some((frames, rate)), Some((other_frames, other_rate))) =
            (self.cycle(), other.cycle())
        else {
            return;
        };
        let phase = divide(other.clock.position.to_fixed().to_bits(), other_frames).0;
        let place = Position::from_fixed(U32F32::from_bits(phase.wrapping_mul(frames.into())));
        self.clock.seek(&self.playback.clip.timeline, place);

        let times = |frames, rate| u64::from(frames) * u64::from(rate);
        let (mut theirs, mut ours) = (times(other_frames, rate), times(frames, other_rate));
        while (theirs | ours) >> 32 != 0 {
            (theirs, ours) = (theirs >> 1, ours >> 1);
        }
        let speed = self.clock.speed().to_bits();
        let size = divide(
            theirs.wrapping_mul(speed.unsigned_abs().into()),
            ours.max(1) as u32,
        )
        .0;
        let speed = i32::try_from(size).unwrap_or(i32::MAX) * speed.signum();
        other
            .clock
            .set_speed(&other.playback.clip.timeline, I16F16::from_bits(speed));
    }

    /// The frames of one pass through the clip and its rate in 16.16, unless either is zero.
    fn cycle(&self) -> Option<(u32, u32)> {
        let timeline = self.playback.clip.timeline;
        let frames = self.clock.mode.far_end(timeline).frame();
        let rate = u32::try_from(timeline.rate.to_fixed().to_bits() >> 16).ok()?;
        (frames != 0 && rate != 0).then_some((frames, rate))
    }
}
