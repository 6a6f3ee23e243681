//! A cursor with a clock.

use super::Step;
use crate::{Position, Sample, Saturation, Timeline, Transform, Visibility, WideTransform};
use fixed::types::{I16F16, U32F32};

const MICROS_PER_SECOND: u64 = 1_000_000;

/// What a [`Player`] does at the end of its clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Mode {
    /// Stops on the last frame, or on the first when playing backward.
    Once,
    /// Starts again, across the clip's [`Seam`](crate::Seam).
    Loop,
    /// Turns round on the last frame and on the first.
    PingPong,
}

/// Plays a clip by the clock. Many players can share a clip, each with its own cursor.
///
/// Time does not drift: where a player stands depends on the sum of its steps, and not on how the
/// time was cut up.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Player<S> {
    cursor: S,
    mode: Mode,
    clock: Clock,
    position: Position,
    /// Whether ping-pong has turned the clock's direction round.
    is_returning: bool,
    /// Whether the events at `position` are still to come.
    is_placed: bool,
}

/// Turns microseconds into distance, in the units of a [`Position`].
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Clock {
    speed_bits: i32,
    /// The distance of a microsecond is `whole + millionths / 10⁶`.
    whole: u64,
    millionths: u64,
    /// The millionths that earlier steps left over.
    carried: u64,
}

impl<S: Sample> Player<S> {
    /// A player on the first frame, at the clip's own rate.
    pub fn new(cursor: S, mode: Mode) -> Self {
        let player = Self {
            cursor,
            mode,
            clock: Clock::default(),
            position: Position::START,
            is_returning: false,
            is_placed: true,
        };
        player.with_speed(I16F16::ONE)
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
        self.clock.set(self.cursor.timeline(), speed);
    }

    /// The multiple of the clip's rate at which it plays.
    pub fn speed(&self) -> I16F16 {
        I16F16::from_bits(self.clock.speed_bits)
    }

    /// Changes what happens at the next end, such as letting a loop run out. The player keeps its
    /// direction.
    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        self.position = self.position.min(self.far_end());
    }

    /// What happens at the clip's end.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Moves on by `micros` microseconds, and tells what was passed. It decodes nothing, and costs
    /// one 64-bit division, or two when it passes an end. One step covers at most 2³² frames.
    pub fn advance(&mut self, micros: u32) -> Step {
        let distance = self.clock.distance(micros);
        let step = Step::still(
            self.cursor.timeline(),
            self.mode,
            self.position,
            self.is_placed,
        )
        .travel(distance, self.is_backward());
        self.position = step.to();
        self.is_returning ^= self.mode == Mode::PingPong && step.laps() % 2 == 1;
        self.is_placed = false;
        step
    }

    /// Jumps to `position`, held to the clip. Events on the way are skipped; those exactly there
    /// come with the next step.
    pub fn seek(&mut self, position: Position) {
        self.position = position.min(self.far_end());
        self.clock.carried = 0;
        self.is_placed = true;
    }

    /// Jumps to `micros` microseconds into the clip at its own rate, as [`seek`](Self::seek) does.
    pub fn seek_micros(&mut self, micros: u32) {
        let mut clock = Clock::default();
        clock.set(self.cursor.timeline(), I16F16::ONE);
        self.seek(Position::from_fixed(U32F32::from_bits(
            clock.distance(micros),
        )));
    }

    /// Jumps to where playing begins: the start, or the end at a negative speed.
    pub fn rewind(&mut self) {
        self.is_returning = false;
        self.seek(self.ends().0);
    }

    /// Where the player stands.
    pub fn position(&self) -> Position {
        self.position
    }

    /// Whether a clip that plays [`Once`](Mode::Once) has run out, and its last step was taken.
    pub fn is_finished(&self) -> bool {
        self.mode == Mode::Once && !self.is_placed && self.position == self.ends().1
    }

    /// Writes each bone's local transform, here.
    ///
    /// # Errors
    /// As [`Sample::sample`], whose rounding and cost this has.
    pub fn sample(&mut self, pose: &mut [Transform]) -> Result<Saturation, S::Error> {
        self.cursor.sample(self.position, pose)
    }

    /// As [`sample`](Self::sample), at the precision of tools.
    ///
    /// # Errors
    /// As [`Sample::sample_wide`].
    pub fn sample_wide(&mut self, pose: &mut [WideTransform]) -> Result<Saturation, S::Error> {
        self.cursor.sample_wide(self.position, pose)
    }

    /// Writes each bone's visibility, here.
    ///
    /// # Errors
    /// As [`Sample::visibility`].
    pub fn visibility(&mut self, bones: &mut [Visibility]) -> Result<(), S::Error> {
        self.cursor.visibility(self.position, bones)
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

    fn is_backward(&self) -> bool {
        self.speed().is_negative() != self.is_returning
    }

    fn far_end(&self) -> Position {
        self.mode.far_end(self.cursor.timeline())
    }

    /// Where playing begins and where it ends.
    fn ends(&self) -> (Position, Position) {
        if self.is_backward() {
            (self.far_end(), Position::START)
        } else {
            (Position::START, self.far_end())
        }
    }
}

impl Mode {
    pub(super) fn far_end(self, timeline: Timeline) -> Position {
        match self {
            Self::Loop => timeline.loop_end(),
            Self::Once | Self::PingPong => timeline.end(),
        }
    }
}

impl Clock {
    fn set(&mut self, timeline: Timeline, speed: I16F16) {
        let rate = u128::from(timeline.rate.to_fixed().to_bits());
        let product = (rate * u128::from(speed.to_bits().unsigned_abs())) >> 16;
        let per_second = u64::try_from(product).unwrap_or(u64::MAX);
        if speed.is_negative() != (self.speed_bits < 0) {
            // What was left over lies in the old direction, and is under 2⁻³² of a frame.
            self.carried = 0;
        }
        self.speed_bits = speed.to_bits();
        self.whole = per_second / MICROS_PER_SECOND;
        self.millionths = per_second % MICROS_PER_SECOND;
    }

    fn distance(&mut self, micros: u32) -> u64 {
        let millionths = self
            .millionths
            .wrapping_mul(micros.into())
            .wrapping_add(self.carried);
        self.carried = millionths % MICROS_PER_SECOND;
        let whole = self.whole.saturating_mul(micros.into());
        whole.saturating_add(millionths / MICROS_PER_SECOND)
    }
}
