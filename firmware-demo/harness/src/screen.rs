//! The SSD1306's memory, to draw on and to look at.

use anyhow::{Context, Result};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::*;
use std::convert::Infallible;
use std::fs;
use std::path::Path;

const WIDTH: usize = 128;
const HEIGHT: usize = 64;
const GIF_SCALE: usize = 3;
const GIF_PALETTE: [u8; 6] = [8, 10, 18, 150, 226, 255];

/// Each byte is eight rows of one column, the top one in the low bit.
#[derive(Clone, PartialEq, Eq)]
pub struct Screen(pub [u8; WIDTH * HEIGHT / 8]);

impl Screen {
    pub const DARK: Self = Self([0; WIDTH * HEIGHT / 8]);

    fn pixel(&self, x: usize, y: usize) -> u8 {
        self.0[y / 8 * WIDTH + x] >> (y % 8) & 1
    }
}

impl OriginDimensions for Screen {
    fn size(&self) -> Size {
        Size::new(WIDTH as u32, HEIGHT as u32)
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
            let (x, y) = (point.x as usize, point.y as usize);
            let byte = &mut self.0[y / 8 * WIDTH + x];
            *byte = *byte & !(1 << (y % 8)) | u8::from(color.is_on()) << (y % 8);
        }
        Ok(())
    }
}

/// Writes `screens`, each shown for its microseconds.
pub fn write_gif<'a>(path: &Path, screens: impl Iterator<Item = (&'a Screen, u32)>) -> Result<()> {
    let (width, height) = (WIDTH * GIF_SCALE, HEIGHT * GIF_SCALE);
    let mut gif = gif::Encoder::new(Vec::new(), width as u16, height as u16, &GIF_PALETTE)?;
    gif.set_repeat(gif::Repeat::Infinite)?;
    let mut owed_micros = 0;
    for (screen, micros) in screens {
        let pixel = |at| screen.pixel(at % width / GIF_SCALE, at / width / GIF_SCALE);
        let pixels: Vec<_> = (0..width * height).map(pixel).collect();
        let mut frame = gif::Frame::from_indexed_pixels(width as u16, height as u16, pixels, None);
        // A GIF counts hundredths of a second, so what is left over goes to the next frame.
        owed_micros += micros;
        frame.delay = (owed_micros / 10_000) as u16;
        owed_micros %= 10_000;
        gif.write_frame(&frame)?;
    }
    fs::write(path, gif.into_inner()?).with_context(|| path.display().to_string())
}
