//! What a display shows: from its memory or from the host's drawing, and as a GIF.

use anyhow::{Context, Result};
use embedded_graphics::pixelcolor::raw::RawU16;
use embedded_graphics::pixelcolor::{BinaryColor, Rgb565, Rgb888};
use embedded_graphics::prelude::*;
use ossicle::Error;
use puppet::Picture;
use puppet::picture::{SIDE, STRIP_COUNT};
use std::convert::Infallible;
use std::fs;
use std::path::Path;

const MONO_WIDTH: usize = 128;
const MONO_HEIGHT: usize = 64;
const MONO_GIF_SCALE: usize = 3;
/// The SSD1306's pixels, dark and lit.
const MONO_COLORS: [u16; 2] = [0x0842, 0x971F];
const CLEAR: [u8; 4] = [0; 4];

/// Raw [`Rgb565`], row by row.
#[derive(PartialEq, Eq)]
pub struct Screen {
    width: usize,
    pixels: Vec<u16>,
}

impl Screen {
    pub fn of_st7789(memory: &[u8; 2 * SIDE * SIDE]) -> Self {
        let pixels = memory
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u16::from_be_bytes)
            .collect();
        Self {
            width: SIDE,
            pixels,
        }
    }

    /// Each byte is eight rows of one column, the top one in the low bit.
    pub fn of_ssd1306(memory: &[u8; MONO_WIDTH * MONO_HEIGHT / 8]) -> Self {
        let bit = |x: usize, y: usize| usize::from(memory[y / 8 * MONO_WIDTH + x] >> (y % 8) & 1);
        let pixels = (0..MONO_WIDTH * MONO_HEIGHT)
            .map(|at| MONO_COLORS[bit(at % MONO_WIDTH, at / MONO_WIDTH)]);
        Self {
            width: MONO_WIDTH,
            pixels: pixels.collect(),
        }
    }

    pub fn in_color(picture: Picture<'_>) -> Result<Self, Error> {
        let (mut strips, mut pixels) = (picture.in_color()?, vec![0; SIDE * SIDE]);
        for (number, colors) in (0..STRIP_COUNT).zip(pixels.as_chunks_mut().0) {
            strips.draw(number, colors)?;
        }
        Ok(Self {
            width: SIDE,
            pixels,
        })
    }

    pub fn dithered(picture: Picture<'_>) -> Result<Self, Error> {
        let mut screen = Self {
            width: MONO_WIDTH,
            pixels: vec![0; MONO_WIDTH * MONO_HEIGHT],
        };
        let Ok(()) = picture.dither(&mut screen)?;
        Ok(screen)
    }
}

impl OriginDimensions for Screen {
    fn size(&self) -> Size {
        Size::new(self.width as u32, (self.pixels.len() / self.width) as u32)
    }
}

impl DrawTarget for Screen {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let area = self.bounding_box();
        for Pixel(point, color) in pixels.into_iter().filter(|pixel| area.contains(pixel.0)) {
            self.pixels[point.y as usize * self.width + point.x as usize] =
                MONO_COLORS[usize::from(color.is_on())];
        }
        Ok(())
    }
}

/// Writes `screens`, each shown for its microseconds.
pub fn write_gif<'a>(path: &Path, screens: impl Iterator<Item = (&'a Screen, u32)>) -> Result<()> {
    let mut screens = screens.peekable();
    let (first, _) = screens.peek().context("no frame reached the display")?;
    let scale = if first.width == MONO_WIDTH {
        MONO_GIF_SCALE
    } else {
        1
    };
    let (width, height) = (
        first.width * scale,
        first.pixels.len() / first.width * scale,
    );
    let mut gif = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[])?;
    gif.set_repeat(gif::Repeat::Infinite)?;
    let rgba = Vec::from_iter((0..=u16::MAX).map(|raw| {
        let color = Rgb888::from(Rgb565::from(RawU16::new(raw)));
        [color.r(), color.g(), color.b(), u8::MAX]
    }));
    let (mut owed_micros, mut shown) = (0, vec![CLEAR; width * height]);
    for (screen, micros) in screens {
        // A pixel that is right already is left clear, which packs well.
        let pixel = |at: usize| {
            let raw = screen.pixels[at / width / scale * screen.width + at % width / scale];
            Some(rgba[usize::from(raw)])
                .filter(|&due| due != shown[at])
                .unwrap_or(CLEAR)
        };
        let mut pixels = Vec::from_iter((0..width * height).map(pixel));
        let mut frame =
            gif::Frame::from_rgba(width as u16, height as u16, pixels.as_flattened_mut());
        // Past 256 colours the palette is only near, and such pixels are drawn again.
        let (palette, _) = frame.palette.as_deref().unwrap_or_default().as_chunks();
        for (shown, &index) in shown.iter_mut().zip(&*frame.buffer) {
            if Some(index) != frame.transparent {
                let [red, green, blue] = palette[usize::from(index)];
                *shown = [red, green, blue, u8::MAX];
            }
        }
        // A GIF counts hundredths of a second, so what is left over goes to the next frame.
        owed_micros += micros;
        frame.delay = (owed_micros / 10_000) as u16;
        owed_micros %= 10_000;
        gif.write_frame(&frame)?;
    }
    fs::write(path, gif.into_inner()?).with_context(|| path.display().to_string())
}
