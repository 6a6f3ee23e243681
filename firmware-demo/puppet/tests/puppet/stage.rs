//! A board with a steady clock and a scripted button.

use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use puppet::servo::Pulses;
use puppet::{Board, Character, Event, Picture, Tick};
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::ops::Range;

#[derive(Default)]
pub struct Stage {
    tick_millis: u32,
    end_millis: u32,
    presses: Vec<Range<u32>>,
    millis: u32,
    /// All but the frames, each with its time in milliseconds.
    pub events: Vec<(u32, Event)>,
    pub pulses: Vec<[u16; 4]>,
    pub pictures: Vec<Lit>,
}

/// The lit pixels of a picture, on the screen or off it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lit(pub BTreeSet<(i32, i32)>);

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

    pub fn run(mut self, characters: &[Character]) -> Self {
        let mut room = cast::Room::EMPTY;
        puppet::perform(characters, &mut room, &mut self);
        self
    }

    /// When each clip started, as `millis format clip`.
    pub fn programme(&self) -> Vec<String> {
        let line = |(millis, event): &(u32, Event)| match event {
            Event::Playing { format, clip } => Some(format!("{millis} {format} {clip}")),
            Event::Skipped { format, clip, .. } => Some(format!("{millis} {format} skips {clip}")),
            _ => None,
        };
        self.events.iter().filter_map(line).collect()
    }
}

impl Board for Stage {
    fn tick(&mut self) -> Option<Tick> {
        self.millis += self.tick_millis;
        (self.millis <= self.end_millis).then(|| Tick {
            micros: self.tick_millis * 1000,
            is_button_down: self
                .presses
                .iter()
                .any(|press| press.contains(&self.millis)),
        })
    }

    fn count_cycles<T>(&mut self, work: impl FnOnce() -> T) -> (T, u32) {
        (work(), 12_345)
    }

    fn move_servos(&mut self, pulses: Pulses) {
        self.pulses.push(pulses.0);
    }

    fn show(&mut self, picture: &Picture) {
        let mut lit = Lit::default();
        let Ok(()) = picture.draw(&mut lit);
        self.pictures.push(lit);
    }

    fn tell(&mut self, event: Event) {
        if !matches!(event, Event::Frame { .. }) {
            self.events.push((self.millis, event));
        }
    }
}

impl Lit {
    /// The pixels to the right of the caption.
    pub fn figure(&self) -> BTreeSet<(i32, i32)> {
        self.0.range((56, i32::MIN)..).copied().collect()
    }
}

impl OriginDimensions for Lit {
    fn size(&self) -> Size {
        Size::new(128, 64)
    }
}

impl DrawTarget for Lit {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(Point { x, y }, color) in pixels {
            match color {
                BinaryColor::On => self.0.insert((x, y)),
                BinaryColor::Off => self.0.remove(&(x, y)),
            };
        }
        Ok(())
    }

    fn clear(&mut self, _: BinaryColor) -> Result<(), Infallible> {
        self.0.clear();
        Ok(())
    }
}
