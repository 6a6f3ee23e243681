//! One clip of an embedded character.

use super::Decoder;
use crate::Timeline;
use crate::playback::Mode;

/// A clip in its game format, with all that playing it needs to know.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Clip<'a> {
    /// As in the file that it came from.
    pub name: &'a str,
    /// Its length, rate and seam. These hold, whatever the file says.
    pub timeline: Timeline,
    /// What happens at its end.
    pub mode: Mode,
    /// In any order.
    pub events: &'a [Event],
    pub(super) decoder: &'static Decoder,
    pub(super) file: &'a [u8],
    pub(super) index: &'a [u32],
}

/// Something that happens on a frame, such as a footstep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Event {
    /// Counted from the clip's start.
    pub frame: u32,
    /// What it means is up to the game.
    pub code: u32,
}

impl<'a> Clip<'a> {
    /// A looping clip of `file`, with the `decoder` and the `index` that
    /// [`Indexed::new`](super::Indexed::new) gave for it.
    pub const fn new(
        name: &'a str,
        timeline: Timeline,
        decoder: &'static Decoder,
        file: &'a [u8],
        index: &'a [u32],
    ) -> Self {
        Self {
            name,
            timeline,
            mode: Mode::Loop,
            events: &[],
            decoder,
            file,
            index,
        }
    }

    /// The same clip with another way of ending.
    #[must_use]
    pub const fn with_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// The same clip with these events in place of its own.
    #[must_use]
    pub const fn with_events(self, events: &'a [Event]) -> Self {
        Self { events, ..self }
    }
}

#[cfg(feature = "defmt")]
log_as! {
    [] Clip<'_>: |it| ("clip {=str}: {}", it.name, it.timeline),
}
