//! The firmware's show, on the host.

use crate::recording::{Display, Recording};
use crate::screen::Screen;
use ossicle::Error;
use puppet::{Board, Event, Picture, Tick};
use servos::Pulse;
use std::collections::VecDeque;

/// A board that takes its time from a log, and keeps all that it is given.
#[derive(Default)]
pub struct Replay {
    coming: VecDeque<Tick>,
    display: Option<Display>,
    micros: u32,
    /// Each with the microseconds since the show began.
    pub events: Vec<(u32, Event)>,
    pub pulses: Vec<Vec<Pulse>>,
    pub screens: Vec<Screen>,
}

impl Replay {
    pub fn of(recording: &Recording) -> Result<Self, Error> {
        let mut replay = Self {
            coming: recording.ticks.iter().copied().collect(),
            display: recording.pins.script.display,
            ..Self::default()
        };
        let (mut servos, mut memory) = (
            cast::SERVOS,
            vec![0; puppet::memory_words(cast::CHARACTERS)],
        );
        puppet::perform(cast::CHARACTERS, &mut servos, &mut memory, &mut replay)?;
        Ok(replay)
    }
}

impl Board for Replay {
    fn tick(&mut self) -> Option<Tick> {
        self.coming
            .pop_front()
            .inspect(|tick| self.micros += tick.micros)
    }

    fn move_servos(&mut self, pulses: impl Iterator<Item = Pulse>) {
        self.pulses.push(pulses.collect());
    }

    fn show(&mut self, picture: Picture<'_>) -> Result<(), Error> {
        match self.display {
            Some(Display::St7789) => self.screens.push(Screen::in_color(picture)?),
            Some(Display::Ssd1306) => self.screens.push(Screen::dithered(picture)?),
            None => {}
        }
        Ok(())
    }

    fn tell(&mut self, event: Event) {
        self.events.push((self.micros, event));
    }
}
