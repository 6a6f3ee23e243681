//! The firmware's show, on the host.

use crate::recording::Frame;
use crate::screen::Screen;
use embedded_graphics::Drawable;
use puppet::servo::Pulses;
use puppet::{Board, Event, Picture, Tick};
use std::collections::VecDeque;

/// A board that takes its time from a log, and keeps all that it is given.
#[derive(Default)]
pub struct Replay {
    coming: VecDeque<Frame>,
    cycles: u32,
    micros: u32,
    /// Each with the microseconds since the show began.
    pub events: Vec<(u32, Event)>,
    pub pulses: Vec<Pulses>,
    pub screens: Vec<Screen>,
}

impl Replay {
    pub fn of(frames: &[Frame]) -> Self {
        let mut replay = Self {
            coming: frames.iter().copied().collect(),
            ..Self::default()
        };
        let mut room = cast::Room::EMPTY;
        puppet::perform(cast::CHARACTERS, &mut room, &mut replay);
        replay
    }
}

impl Board for Replay {
    fn tick(&mut self) -> Option<Tick> {
        let Frame { tick, cycles } = self.coming.pop_front()?;
        self.cycles = cycles;
        self.micros += tick.micros;
        Some(tick)
    }

    fn count_cycles<T>(&mut self, work: impl FnOnce() -> T) -> (T, u32) {
        (work(), self.cycles)
    }

    fn move_servos(&mut self, pulses: Pulses) {
        self.pulses.push(pulses);
    }

    fn show(&mut self, picture: &Picture) {
        let mut screen = Screen::DARK;
        let Ok(()) = picture.draw(&mut screen);
        self.screens.push(screen);
    }

    fn tell(&mut self, event: Event) {
        self.events.push((self.micros, event));
    }
}
