//! A cursor with a clock.

use super::clock::Clock;
use super::{Mode, Step};
use crate::{Position, Sample, Saturation, Transform, Visibility, WideTransform};
use fixed::types::I16F16;

/// Plays a clip by the clock. Many players can share a clip, each with its own cursor.
///
/// Time does not drift: where a player stands depends on the sum of its steps, and not on how the
/// time was cut up.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Player<S> {
    cursor: S,
    clock: Clock,
}

impl<S: Sample> Player<S> {
    /// A player on the first frame, at the clip's own rate.
    pub fn new(cursor: S, mode: Mode) -> Self {
        let clock = Clock::new(&cursor.timeline(), mode, I16F16::ONE);
        Self { cursor, clock }
    }

    /// Sets the speed and rewinds, so that a negative speed starts from the end.
    #[must_use]
    pub fn with_speed(mut self, speed: I16F16) -> Self {
        self.set_speed(speed);
        self.rewind();
        self
    }

    /// Plays on at `speed` times the clip's rate: zero pauses, and a negative speed plays backward.
    /// The product is rounded down to 2⁻³² frames a second.
    pub fn set_speed(&mut self, speed: I16F16) {
        self.clock.set_speed(&self.cursor.timeline(), speed);
    }

    /// The multiple of the clip's rate at which it plays.
    pub fn speed(&self) -> I16F16 {
        self.clock.speed()
    }

    /// Changes what happens at the next end, such as letting a loop run out. The player keeps its
    /// direction.
    pub fn set_mode(&mut self, mode: Mode) {
        self.clock.set_mode(&self.cursor.timeline(), mode);
    }

    /// What happens at the clip's end.
    pub fn mode(&self) -> Mode {
        self.clock.mode
    }

    /// Moves on by `micros` microseconds, and tells what was passed. It decodes nothing, and divides
    /// only when it passes an end. One step covers at most 2³² frames.
    pub fn advance(&mut self, micros: u32) -> Step {
        self.clock.advance(&self.cursor.timeline(), micros)
    }

    /// Jumps to `position`, held to the clip. Events on the way are skipped; those exactly there
    /// come with the next step.
    pub fn seek(&mut self, position: Position) {
        self.clock.seek(&self.cursor.timeline(), position);
    }

    /// Jumps to `micros` microseconds into the clip at its own rate, as [`seek`](Self::seek) does.
    pub fn seek_micros(&mut self, micros: u32) {
        self.seek(Clock::position_after(&self.cursor.timeline(), micros));
    }

    /// Jumps to where playing begins: the start, or the end at a negative speed.
    pub fn rewind(&mut self) {
        self.clock.rewind(&self.cursor.timeline());
    }

    /// Where the player stands.
    pub fn position(&self) -> Position {
        self.clock.position
    }

    /// Whether a clip that plays [`Once`](Mode::Once) has run out, and its last step was taken.
    pub fn is_finished(&self) -> bool {
        self.clock.is_finished(&self.cursor.timeline())
    }

    /// Writes each bone's local transform, here.
    ///
    /// # Errors
    /// As [`Sample::sample`], whose rounding and cost this has.
    pub fn sample(&mut self, pose: &mut [Transform]) -> Result<Saturation, S::Error> {
        self.cursor.sample(self.clock.position, pose)
    }

    /// As [`sample`](Self::sample), at the precision of tools.
    ///
    /// # Errors
    /// As [`Sample::sample_wide`].
    pub fn sample_wide(&mut self, pose: &mut [WideTransform]) -> Result<Saturation, S::Error> {
        self.cursor.sample_wide(self.clock.position, pose)
    }

    /// Writes each bone's visibility, here.
    ///
    /// # Errors
    /// As [`Sample::visibility`].
    pub fn visibility(&mut self, bones: &mut [Visibility]) -> Result<(), S::Error> {
        self.cursor.visibility(self.clock.position, bones)
    }

    /// The cursor, which knows the bone count and the timeline.
    pub fn cursor(&self) -> &S {
        &self.cursor
    }

    /// The cursor, to sample elsewhere without moving the player.
    pub fn cursor_mut(&mut self) -> &mut S {
        &mut self.cursor
    }

    /// Gives the cursor back, and with it any device.
    pub fn into_cursor(self) -> S {
        self.cursor
    }
}
