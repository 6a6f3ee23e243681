//! A board with a steady clock and a scripted button.

use embedded_graphics::pixelcolor::IntoStorage;
use ossicle::Error;
use puppet::picture::{FLOOR, SIDE, SKY};
use puppet::{Board, Character, Event, Picture, Tick};
use servos::Pulse;
use std::collections::BTreeSet;
use std::ops::Range;

/// The rows above the caption.
pub const FIGURE_ROWS: usize = 216;

#[derive(Default)]
pub struct Stage {
    tick_millis: u32,
    end_millis: u32,
    presses: Vec<Range<u32>>,
    has_display: bool,
    millis: u32,
    /// Each event, after its time in milliseconds.
    pub log: Vec<String>,
    pub pulses: Vec<Vec<u16>>,
    /// The column and row of each pixel that is not sky or floor.
    pub figures: Vec<BTreeSet<(usize, usize)>>,
}

impl Stage {
    pub fn new(tick_millis: u32, end_millis: u32) -> Self {
        Self {
            tick_millis,
            end_millis,
            ..Self::default()
        }
    }

    pub fn press(mut self, millis: Range<u32>) -> Self {
        self.presses.push(millis);
        self
    }

    pub fn with_display(self) -> Self {
        Self {
            has_display: true,
            ..self
        }
    }

    pub fn run(mut self, characters: &[Character]) -> Self {
        let (mut servos, mut memory) = (cast::SERVOS, vec![0; puppet::memory_words(characters)]);
        puppet::perform(characters, &mut servos, &mut memory, &mut self).unwrap();
        self
    }
}

impl Board for Stage {
    fn tick(&mut self) -> Option<Tick> {
        self.millis += self.tick_millis;
        (self.millis <= self.end_millis).then(|| Tick {
            micros: self.tick_millis * 1000,
            cost_micros: 12_345,
            is_button_down: self
                .presses
                .iter()
                .any(|press| press.contains(&self.millis)),
        })
    }

    fn move_servos(&mut self, pulses: impl Iterator<Item = Pulse>) {
        self.pulses.push(pulses.map(|pulse| pulse.0).collect());
    }

    fn show(&mut self, picture: Picture<'_>) -> Result<(), Error> {
        if !self.has_display {
            return Ok(());
        }
        let (mut strips, mut pixels) = (picture.in_color()?, vec![0; SIDE * FIGURE_ROWS]);
        for (number, colors) in pixels.as_chunks_mut().0.iter_mut().enumerate() {
            strips.draw(number, colors)?;
        }
        let backdrop = [SKY, FLOOR].map(IntoStorage::into_storage);
        let figure = (0..pixels.len()).filter(|&at| !backdrop.contains(&pixels[at]));
        self.figures
            .push(figure.map(|at| (at % SIDE, at / SIDE)).collect());
        Ok(())
    }

    fn tell(&mut self, event: Event) {
        let text = match event {
            Event::Entered { name, clip } => format!("{name} {clip}"),
            Event::Fading { clip } => clip.into(),
            Event::NoBone { bone } => format!("no {bone}"),
        };
        self.log.push(format!("{} {text}", self.millis));
    }
}
