//! Where a playback stands in its clip, and how time moves it.

use super::{Mode, Step};
use crate::math::scalar::divide;
use crate::{Position, Timeline};
use fixed::types::{I16F16, U32F32};

const MICROS_PER_SECOND: u32 = 1_000_000;

/// The time-keeping of a `Player` or an `Animator`, whose methods tell the rules.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Clock {
    pub(crate) mode: Mode,
    /// Whether ping-pong has turned the direction round.
    is_returning: bool,
    /// Whether the events at `position` are still to come.
    is_placed: bool,
    speed_bits: i32,
    pub(crate) position: Position,
    pace: Pace,
}

/// Turns microseconds into distance, in the units of a [`Position`].
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Pace {
    /// The distance of a microsecond is `whole + millionths / 10⁶`.
    whole: u64,
    millionths: u32,
    /// `millionths / 10⁶` out of 2³², rounded down, which spares each step a division.
    fraction: u32,
    /// The millionths that earlier steps left over.
    carried: u32,
}

impl Clock {
    pub(crate) fn new(timeline: &Timeline, mode: Mode, speed: I16F16) -> Self {
        let mut clock = Self {
            mode,
            is_returning: false,
            is_placed: true,
            speed_bits: 0,
            position: Position::START,
            pace: Pace::default(),
        };
        clock.set_speed(timeline, speed);
        clock.rewind(timeline);
        clock
    }

    /// Where `micros` microseconds at the clip's own rate lead.
    pub(crate) fn position_after(timeline: &Timeline, micros: u32) -> Position {
        let mut pace = Self::new(timeline, Mode::Once, I16F16::ONE).pace;
        Position::from_fixed(U32F32::from_bits(pace.distance(micros)))
    }

    pub(crate) fn speed(&self) -> I16F16 {
        I16F16::from_bits(self.speed_bits)
    }

    #[inline(never)]
    pub(crate) fn set_speed(&mut self, timeline: &Timeline, speed: I16F16) {
        let rate = timeline.rate.to_fixed().to_bits();
        let factor = speed.to_bits().unsigned_abs();
        let per_second =
            times(rate >> 16, factor).saturating_add(times(rate & 0xFFFF, factor) >> 16);
        if speed.is_negative() != (self.speed_bits < 0) {
            // What was left over lies in the old direction, and is under 2⁻³² of a frame.
            self.pace.carried = 0;
        }
        self.speed_bits = speed.to_bits();
        let (whole, millionths) = divide(per_second, MICROS_PER_SECOND);
        (self.pace.whole, self.pace.millionths) = (whole, millionths);
        self.pace.fraction = divide(u64::from(millionths) << 32, MICROS_PER_SECOND).0 as u32;
    }

    pub(crate) fn set_mode(&mut self, timeline: &Timeline, mode: Mode) {
        self.mode = mode;
        self.position = self.position.min(mode.far_end(*timeline));
    }

    #[inline(never)]
    pub(crate) fn advance(&mut self, timeline: &Timeline, micros: u32) -> Step {
        let distance = self.pace.distance(micros);
        let step = Step::still(*timeline, self.mode, self.position, self.is_placed)
            .travel(distance, self.is_backward());
        self.position = step.to();
        self.is_returning ^= self.mode == Mode::PingPong && step.laps() % 2 == 1;
        self.is_placed = false;
        step
    }

    pub(crate) fn seek(&mut self, timeline: &Timeline, position: Position) {
        self.position = position.min(self.mode.far_end(*timeline));
        self.pace.carried = 0;
        self.is_placed = true;
    }

    pub(crate) fn rewind(&mut self, timeline: &Timeline) {
        self.is_returning = false;
        self.seek(timeline, self.ends(timeline).0);
    }

    pub(crate) fn is_finished(&self, timeline: &Timeline) -> bool {
        self.mode == Mode::Once && !self.is_placed && self.position == self.ends(timeline).1
    }

    fn is_backward(&self) -> bool {
        (self.speed_bits < 0) != self.is_returning
    }

    /// Where playing begins and where it ends.
    fn ends(&self, timeline: &Timeline) -> (Position, Position) {
        let far_end = self.mode.far_end(*timeline);
        if self.is_backward() {
            (far_end, Position::START)
        } else {
            (Position::START, far_end)
        }
    }
}

impl Pace {
    fn distance(&mut self, micros: u32) -> u64 {
        // The estimate is at most two too low, so what it leaves fits a word.
        let mut parts = (times(self.fraction.into(), micros) >> 32) as u32;
        self.carried = (self.millionths.wrapping_mul(micros))
            .wrapping_add(self.carried)
            .wrapping_sub(parts.wrapping_mul(MICROS_PER_SECOND));
        for _ in 0..2 {
            if let Some(rest) = self.carried.checked_sub(MICROS_PER_SECOND) {
                (parts, self.carried) = (parts.wrapping_add(1), rest);
            }
        }
        times(self.whole, micros).saturating_add(parts.into())
    }
}

/// The product, held to 64 bits.
#[inline(never)]
fn times(wide: u64, narrow: u32) -> u64 {
    match u32::try_from(wide) {
        Ok(low) => u64::from(low) * u64::from(narrow),
        Err(_) => wide.saturating_mul(narrow.into()),
    }
}
