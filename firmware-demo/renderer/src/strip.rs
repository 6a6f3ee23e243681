//! A part of a picture, in memory.

use core::convert::Infallible;
use core::ops::Range;
use embedded_graphics::pixelcolor::raw::RawU16;
use embedded_graphics::pixelcolor::{BinaryColor, Rgb565};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use ossicle::Error;

/// The depth where no triangle is.
const EMPTY: u16 = 0;
/// Bayer's order: a pixel is lit if its brightness, out of 16, is over its entry.
const THRESHOLDS: [[u32; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// The colours and depths of a rectangle, row by row. Draw on it as on any target, in the whole
/// picture's coordinates, and then draw it on the display or send its colours there.
#[derive(Debug)]
pub struct Strip<'a> {
    pub(crate) area: Rectangle,
    colors: &'a mut [u16],
    depths: &'a mut [u16],
}

impl<'a> Strip<'a> {
    /// Empties `depths`. `colors` are raw [`Rgb565`], and stay until they are drawn over.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`], unless each has a value for every pixel of `area`.
    pub fn new(
        area: Rectangle,
        colors: &'a mut [u16],
        depths: &'a mut [u16],
    ) -> Result<Self, Error> {
        let needed = area.size.width.saturating_mul(area.size.height) as usize;
        let both = colors.get_mut(..needed).zip(depths.get_mut(..needed));
        let (colors, depths) = both.ok_or(Error::BufferTooSmall { needed })?;
        fill(depths, EMPTY);
        Ok(Self {
            area,
            colors,
            depths,
        })
    }

    /// Draws its triangles on a display of one colour: dithered, with a line around them so that
    /// dark ones show too.
    ///
    /// # Errors
    /// The target's.
    pub fn dither<D: DrawTarget<Color = BinaryColor>>(
        &self,
        target: &mut D,
    ) -> Result<(), D::Error> {
        let width = self.area.size.width as usize;
        let is_empty = |at: usize| self.depths.get(at) == Some(&EMPTY);
        let is_lit = |at: usize, Point { x, y }: Point| {
            let color = Rgb565::from(RawU16::new(self.colors[at]));
            // White is 19, because most figures are dark.
            let brightness =
                (5 * u32::from(color.r()) + 5 * u32::from(color.g()) + 2 * u32::from(color.b()))
                    / 28;
            let is_outline = is_empty(at.wrapping_sub(1))
                || is_empty(at + 1)
                || is_empty(at.wrapping_sub(width))
                || is_empty(at + width);
            is_outline || brightness > THRESHOLDS[y as usize % 4][x as usize % 4]
        };
        let covered = self
            .area
            .points()
            .enumerate()
            .filter(|&(at, _)| !is_empty(at));
        target.draw_iter(covered.map(|(at, point)| Pixel(point, is_lit(at, point).into())))
    }

    pub(crate) fn rows(&self) -> Range<i32> {
        self.area.top_left.y..self.area.top_left.y + self.area.size.height as i32
    }

    /// The colours and the depths. Cutting them to one length spares a bounds check for each span.
    #[inline(always)]
    pub(crate) fn pixels(&mut self) -> (&mut [u16], &mut [u16]) {
        let len = self.colors.len();
        (self.colors, &mut self.depths[..len])
    }
}

/// Stores whole words, eight at a time, which `slice::fill` does not on a small core.
#[inline(never)]
fn fill(values: &mut [u16], value: u16) {
    let (head, blocks, tail) = bytemuck::pod_align_to_mut::<u16, [u32; 8]>(values);
    head.fill(value);
    blocks.fill([u32::from(value) * 0x1_0001; 8]);
    tail.fill(value);
}

impl Dimensions for Strip<'_> {
    fn bounding_box(&self) -> Rectangle {
        self.area
    }
}

impl DrawTarget for Strip<'_> {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let Size { width, height } = self.area.size;
        for Pixel(point, color) in pixels {
            let Point { x, y } = point - self.area.top_left;
            if (x as u32) < width && (y as u32) < height {
                self.colors[(y * width as i32 + x) as usize] = color.into_storage();
            }
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, color: Rgb565) -> Result<(), Infallible> {
        let (area, width) = (area.intersection(&self.area), self.area.size.width as i32);
        let Point { x, y } = area.top_left - self.area.top_left;
        for row in (y..)
            .take(area.size.height as usize)
            .filter(|_| area.size.width > 0)
        {
            let start = (row * width + x) as usize;
            fill(
                &mut self.colors[start..][..area.size.width as usize],
                color.into_storage(),
            );
        }
        Ok(())
    }

    fn clear(&mut self, color: Rgb565) -> Result<(), Infallible> {
        fill(self.colors, color.into_storage());
        Ok(())
    }
}

impl Drawable for Strip<'_> {
    type Color = Rgb565;
    type Output = ();

    fn draw<D: DrawTarget<Color = Rgb565>>(&self, target: &mut D) -> Result<(), D::Error> {
        target.fill_contiguous(
            &self.area,
            self.colors.iter().map(|&raw| RawU16::new(raw).into()),
        )
    }
}
