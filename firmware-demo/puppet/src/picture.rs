//! What the display shows: a caption on the left, and the figure on the right.

use crate::figure::Figure;
use core::fmt::Write;
use embedded_graphics::mono_font::ascii::{FONT_5X8, FONT_7X13_BOLD};
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::BinaryColor::{self, Off, On};
use embedded_graphics::prelude::*;
use embedded_graphics::text::Baseline;
use embedded_graphics::text::renderer::TextRenderer;

/// Where the middle of the floor is.
const STAGE: Point = Point::new(92, 57);
const CAPTION_PIXELS: u32 = 56;

/// One frame for a 128×64 display. Drawing it clears the target first.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    pub(crate) format: &'a str,
    pub(crate) clip: &'a str,
    pub(crate) cycles: u32,
    pub(crate) figure: Option<Figure<'a>>,
}

impl Drawable for Picture<'_> {
    type Color = BinaryColor;
    type Output = ();

    fn draw<D: DrawTarget<Color = BinaryColor>>(&self, target: &mut D) -> Result<(), D::Error> {
        target.clear(Off)?;
        draw_text(self.format, &FONT_7X13_BOLD, 0, target)?;
        draw_text(self.clip, &FONT_5X8, 16, target)?;
        let Some(figure) = self.figure else {
            return Ok(());
        };
        let mut cycles = heapless::String::<10>::new();
        // Every `u32` fits.
        let _ = write!(cycles, "{}", self.cycles);
        draw_text(&cycles, &FONT_7X13_BOLD, 34, target)?;
        draw_text("cycles", &FONT_5X8, 47, target)?;
        draw_text("a frame", &FONT_5X8, 56, target)?;
        figure.draw(&mut target.translated(STAGE))
    }
}

/// Draws as much of `text` as fits the caption.
fn draw_text<D: DrawTarget<Color = BinaryColor>>(
    text: &str,
    font: &MonoFont,
    top: i32,
    target: &mut D,
) -> Result<(), D::Error> {
    let room = (CAPTION_PIXELS / font.character_size.width) as usize;
    let mut characters = text.chars();
    characters.nth(room - 1);
    let shown = text.strip_suffix(characters.as_str()).unwrap_or(text);
    let style = MonoTextStyle::new(font, On);
    style.draw_string(shown, Point::new(0, top), Baseline::Top, target)?;
    Ok(())
}
