//! What the show needs from the hardware, and what it tells it.

use crate::Picture;
use ossicle::Error;
use servos::Pulse;

/// A clock, a button, servos, a display and a log.
pub trait Board {
    /// Waits for the next frame, and at least until the last pulses have gone out. `None` ends the
    /// show.
    fn tick(&mut self) -> Option<Tick>;

    /// Sends each servo's pulse, in their order.
    fn move_servos(&mut self, pulses: impl Iterator<Item = Pulse>);

    /// Draws `picture`, if there is a display.
    ///
    /// # Errors
    /// The picture's.
    fn show(&mut self, picture: Picture<'_>) -> Result<(), Error>;

    /// Logs `event`.
    fn tell(&mut self, event: Event);
}

/// The world at the start of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tick {
    /// The time since the tick before.
    pub micros: u32,
    /// How much of that the last frame took, until its last pixel had reached the display.
    pub cost_micros: u32,
    /// The button, as it is now. Ticks are farther apart than it bounces.
    pub is_button_down: bool,
}

/// Something for the log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are described with their variants")]
pub enum Event {
    /// A character came on, with a clip.
    Entered {
        name: &'static str,
        clip: &'static str,
    },
    /// The button began a fade to a clip.
    Fading { clip: &'static str },
    /// The character has no bone of this name, so a servo stays where it is.
    NoBone { bone: &'static str },
}
