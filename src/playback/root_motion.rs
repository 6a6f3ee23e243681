//! Taking a clip's travel out of its root, so that the game can move the character instead.

use super::Step;
use crate::math::scalar::lerp_wide;
use crate::math::vector::{self, Vector};
use crate::{Error, Position, Sample, Saturation, Seam, Timeline, Transform};
use fixed::types::I16F16;

/// Holds one bone where the clip starts it, and reports how far the clip would have moved it.
///
/// Only translation is taken out. The deltas add up exactly, over any number of steps and loops.
/// Across an [open seam](crate::Seam::Open) the bone goes on at the clip's mean velocity.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct RootMotion {
    bone: usize,
    tracks: [Track; 3],
    /// The place that was sampled last.
    latest: Position,
}

/// What [`RootMotion`] took out of one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RootDelta {
    /// How far the bone would have moved, in its parent's space.
    pub translation: [I16F16; 3],
    /// Whether that and the pose fitted 16.16.
    pub saturation: Saturation,
}

/// The bone's place along one axis, with 16 fraction bits.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Track {
    is_taken: bool,
    first: i32,
    last: i32,
    /// Where a loop would leave it.
    after_loop: i64,
    latest: i64,
}

impl RootMotion {
    /// Takes out the motion of `bone` along the chosen X, Y and Z `axes`. Leave the vertical one in
    /// to keep a walk's bounce. It samples the clip's last and first frames into `pose`.
    ///
    /// # Errors
    /// [`Error::NoSuchBone`], or as [`Sample::sample`].
    pub fn new<S: Sample>(
        cursor: &mut S,
        bone: usize,
        axes: [bool; 3],
        pose: &mut [Transform],
    ) -> Result<Self, S::Error> {
        if bone >= cursor.bone_count() {
            return Err(Error::NoSuchBone { index: bone }.into());
        }
        let timeline = cursor.timeline();
        cursor.sample(timeline.end(), pose)?;
        let last = *translation(pose, bone)?;
        cursor.sample(Position::START, pose)?;
        let ends = translation(pose, bone)?.iter().zip(last);
        let mut tracks = [Track::default(); 3];
        for ((track, is_taken), (first, last)) in tracks.iter_mut().zip(axes).zip(ends) {
            *track = Track::new(is_taken, first.to_bits(), last.to_bits(), timeline);
        }
        Ok(Self {
            bone,
            tracks,
            latest: Position::START,
        })
    }

    /// Writes the pose at the end of `step` with the bone held still, and gives its motion.
    ///
    /// Call it instead of [`Player::sample`](super::Player::sample), with the same clip's cursor.
    /// It costs one sample, or two after a seek or a step that it was not shown.
    ///
    /// # Errors
    /// As [`Sample::sample`].
    pub fn sample<S: Sample>(
        &mut self,
        cursor: &mut S,
        step: Step,
        pose: &mut [Transform],
    ) -> Result<RootDelta, S::Error> {
        if self.latest != step.from() {
            self.visit(cursor, step.from(), pose)?;
        }
        let before = self.tracks.map(|track| track.latest);
        let mut saturation = self.visit(cursor, step.to(), pose)?;
        let mut moved = [0; 3];
        for ((moved, track), before) in moved.iter_mut().zip(&self.tracks).zip(before) {
            let lap = track.after_loop.wrapping_sub(track.first.into());
            let laps = lap.saturating_mul(step.signed_loops());
            *moved = laps.saturating_add(track.latest.wrapping_sub(before));
        }
        let translation = vector::narrow(moved, &mut saturation);
        Ok(RootDelta {
            translation,
            saturation,
        })
    }

    /// Samples `at`, notes where the bone is, and puts it back at its start.
    fn visit<S: Sample>(
        &mut self,
        cursor: &mut S,
        at: Position,
        pose: &mut [Transform],
    ) -> Result<Saturation, S::Error> {
        let saturation = cursor.sample(at, pose)?;
        let end = cursor.timeline().end();
        let parts = self.tracks.iter_mut().zip(translation(pose, self.bone)?);
        for (track, part) in parts.filter(|(track, _)| track.is_taken) {
            track.latest = match at.frame().checked_sub(end.frame()) {
                None => part.to_bits().into(),
                Some(0) => lerp_wide(track.last.into(), track.after_loop, at.fraction()),
                Some(_) => track.after_loop,
            };
            *part = I16F16::from_bits(track.first);
        }
        self.latest = at;
        Ok(saturation)
    }
}

impl Track {
    fn new(is_taken: bool, first: i32, last: i32, timeline: Timeline) -> Self {
        if !is_taken {
            return Self::default();
        }
        let travel = i64::from(last) - i64::from(first);
        let across_seam = match timeline.seam {
            Seam::Closed => 0,
            Seam::Open => travel
                .checked_div(timeline.end().frame().into())
                .unwrap_or(0),
        };
        Self {
            is_taken,
            first,
            last,
            after_loop: i64::from(last) + across_seam,
            latest: first.into(),
        }
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for RootDelta {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        let translation = self.translation.map(I16F16::to_bits);
        defmt::write!(formatter, "translation {} {}", translation, self.saturation);
    }
}

fn translation(pose: &mut [Transform], bone: usize) -> Result<&mut Vector, Error> {
    let transform = pose
        .get_mut(bone)
        .ok_or(Error::NoSuchBone { index: bone })?;
    Ok(&mut transform.translation)
}
