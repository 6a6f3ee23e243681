//! What the show needs from the hardware, and what it tells it.

use crate::Picture;
use crate::servo::Pulses;
use ossicle::{Error, Transform};

/// A clock, a button, servos, a display and a log.
pub trait Board {
    /// Waits for the next frame, and at least until the last pulses have gone out. `None` ends the
    /// show.
    fn tick(&mut self) -> Option<Tick>;

    /// Runs `work`, and tells the cycles that it took.
    fn count_cycles<T>(&mut self, work: impl FnOnce() -> T) -> (T, u32);

    /// Sets the servos' pulses.
    fn move_servos(&mut self, pulses: Pulses);

    /// Draws `picture`, if there is a display.
    fn show(&mut self, picture: &Picture);

    /// Logs `event`.
    fn tell(&mut self, event: Event);
}

/// The world at the start of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tick {
    /// The time since the tick before.
    pub micros: u32,
    /// The button, as it is now. Ticks are farther apart than it bounces.
    pub is_button_down: bool,
}

/// Something for the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum Event {
    /// A frame began with `tick`, and sampling its pose took `cycles`.
    Frame { tick: Tick, cycles: u32 },
    /// A clip started, or went on in another format.
    Playing {
        format: &'static str,
        clip: &'static str,
    },
    /// A clip could not be played.
    Skipped {
        format: &'static str,
        clip: &'static str,
        error: Error,
    },
    /// A format's turn is over.
    Played { format: &'static str, tally: Tally },
}

/// The frames of one format's turn, summed up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The number of poses.
    pub frame_count: u32,
    /// Of every bit of every pose, in order.
    pub checksum: u32,
    cycles: u32,
}

impl Tally {
    /// The cycles that a pose took to sample, on average.
    pub fn mean_cycles(&self) -> u32 {
        self.cycles.checked_div(self.frame_count).unwrap_or(0)
    }

    pub(crate) fn add(&mut self, pose: &[Transform], cycles: u32) {
        const FNV_PRIME: u32 = 0x0100_0193;
        // Without the rotation, a word's high bits would never reach the low ones.
        let mix = |sum: u32, word: &u32| (sum ^ word).wrapping_mul(FNV_PRIME).rotate_left(5);
        self.checksum = bytemuck::cast_slice(pose).iter().fold(self.checksum, mix);
        self.frame_count += 1;
        self.cycles = self.cycles.saturating_add(cycles);
    }
}
