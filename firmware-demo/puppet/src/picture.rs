//! What a display shows: the figure, and a caption with the cost of a frame.

use core::fmt::Write;
use embedded_graphics::mono_font::ascii::{FONT_5X8, FONT_7X13_BOLD};
use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::{BinaryColor, Rgb565};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::Baseline;
use embedded_graphics::text::renderer::TextRenderer;
use ossicle::embedded::Triangle;
use ossicle::{Error, Visibility};
use renderer::{Camera, Face, Scene, Strip, Vertex};

/// The width and the height of the colour picture.
pub const SIDE: usize = 240;
/// The strips that it is drawn in. The last is the caption.
pub const STRIP_COUNT: usize = 10;
const STRIP_ROWS: usize = SIDE / STRIP_COUNT;

/// The rows of one strip, as raw [`Rgb565`].
pub type StripColors = [u16; SIDE * STRIP_ROWS];

const COLOR_STAGE: Rectangle = Rectangle::new(Point::new(4, 4), Size::new(232, 208));
const MONO_STAGE: Rectangle = Rectangle::new(Point::new(48, 0), Size::new(80, 64));
/// Room for the colours and depths of the small figure, which is more than a strip's depths take.
pub(crate) const CANVAS_PIXELS: usize =
    2 * (MONO_STAGE.size.width * MONO_STAGE.size.height) as usize;

/// Behind the figure.
pub const SKY: Rgb565 = Rgb565::new(15, 39, 24);
/// Under the figure.
pub const FLOOR: Rgb565 = Rgb565::new(11, 30, 19);
const CAPTION: Rgb565 = Rgb565::new(3, 8, 6);

/// One frame, for either kind of display.
#[derive(Debug)]
pub struct Picture<'a> {
    pub(crate) caption: Caption,
    pub(crate) camera: &'a Camera,
    pub(crate) vertices: &'a mut [Vertex],
    pub(crate) triangles: &'a [Triangle],
    pub(crate) visibility: &'a [Visibility],
    pub(crate) faces: &'a mut [Face],
    pub(crate) canvas: &'a mut [u16],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Caption {
    pub(crate) name: &'static str,
    pub(crate) clip: &'static str,
    pub(crate) cost_micros: u32,
}

/// A picture for a 240×240 colour display, to be drawn a strip at a time.
#[derive(Debug)]
pub struct Strips<'a> {
    caption: Caption,
    floor: Rectangle,
    scene: Scene<'a>,
    depths: &'a mut [u16],
}

impl<'a> Picture<'a> {
    /// Does what all strips of the colour picture share.
    ///
    /// # Errors
    /// [`Error::BadIndex`], if a triangle names a vertex that its mesh lacks.
    pub fn in_color(self) -> Result<Strips<'a>, Error> {
        let lens = self.camera.lens(COLOR_STAGE);
        Ok(Strips {
            caption: self.caption,
            floor: self.camera.floor(COLOR_STAGE),
            scene: Scene::new(
                &lens,
                self.vertices,
                self.triangles,
                self.visibility,
                self.faces,
            )?,
            depths: self.canvas,
        })
    }

    /// Draws it on a 128×64 display of one colour. The inner result is the target's.
    ///
    /// # Errors
    /// As [`in_color`](Self::in_color).
    pub fn dither<D: DrawTarget<Color = BinaryColor>>(
        self,
        target: &mut D,
    ) -> Result<Result<(), D::Error>, Error> {
        let lens = self.camera.lens(MONO_STAGE);
        let (colors, depths) = self.canvas.split_at_mut(CANVAS_PIXELS / 2);
        let mut strip = Strip::new(MONO_STAGE, colors, depths)?;
        Scene::new(
            &lens,
            self.vertices,
            self.triangles,
            self.visibility,
            self.faces,
        )?
        .draw(&mut strip);
        let mut draw = || {
            target.clear(BinaryColor::Off)?;
            for (text, font, top) in [
                (self.caption.name, &FONT_7X13_BOLD, 0),
                (self.caption.clip, &FONT_5X8, 16),
                (self.caption.cost().trim_start(), &FONT_5X8, 47),
                ("a frame", &FONT_5X8, 56),
            ] {
                draw_text(text, font, BinaryColor::On, Point::new(0, top), 49, target)?;
            }
            strip.dither(target)
        };
        Ok(draw())
    }
}

impl Strips<'_> {
    /// Draws strip `number` from the top into `colors`. Send those, or draw the strip on a target.
    ///
    /// # Errors
    /// None, for a picture that the show made.
    pub fn draw<'s>(
        &'s mut self,
        number: usize,
        colors: &'s mut StripColors,
    ) -> Result<Strip<'s>, Error> {
        let top = (number * STRIP_ROWS) as i32;
        let area = Rectangle::new(
            Point::new(0, top),
            Size::new(SIDE as u32, STRIP_ROWS as u32),
        );
        let mut strip = Strip::new(area, colors, self.depths)?;
        if number + 1 < STRIP_COUNT {
            let Ok(()) = strip.clear(SKY);
            fill_ellipse(self.floor, FLOOR, &mut strip);
            self.scene.draw(&mut strip);
            return Ok(strip);
        }
        let Ok(()) = strip.clear(CAPTION);
        for (text, color, left, width) in [
            (self.caption.name, Rgb565::new(31, 42, 6), 6, 56),
            (self.caption.clip, Rgb565::WHITE, 69, 105),
            (&self.caption.cost(), Rgb565::WHITE, 178, 56),
        ] {
            let Ok(()) = draw_text(
                text,
                &FONT_7X13_BOLD,
                color,
                Point::new(left, top + 5),
                width,
                &mut strip,
            );
        }
        Ok(strip)
    }
}

impl Caption {
    /// Nothing until a frame has been timed.
    fn cost(&self) -> heapless::String<16> {
        let (mut text, tenths) = (heapless::String::new(), self.cost_micros.div_ceil(100));
        if tenths > 0 {
            // Every `u32` fits.
            let _ = write!(text, "{:3}.{} ms", tenths / 10, tenths % 10);
        }
        text
    }
}

/// Draws as much of `text` as fits in `width` pixels.
fn draw_text<D: DrawTarget>(
    text: &str,
    font: &MonoFont,
    color: D::Color,
    top_left: Point,
    width: u32,
    target: &mut D,
) -> Result<(), D::Error> {
    let cut = text
        .char_indices()
        .nth((width / font.character_size.width) as usize);
    let shown = cut.map_or(text, |(end, _)| &text[..end]);
    MonoTextStyle::new(font, color).draw_string(shown, top_left, Baseline::Top, target)?;
    Ok(())
}

/// embedded-graphics' own would test each pixel of every row, for each strip.
fn fill_ellipse(around: Rectangle, color: Rgb565, strip: &mut Strip<'_>) {
    let Size { width, height } = around.size;
    for row in around.intersection(&strip.bounding_box()).rows() {
        let from_middle = (2 * (row - around.top_left.y) as u32 + 1).abs_diff(height);
        let chord = (height * height - from_middle * from_middle) * width / height * width / height;
        let span = Rectangle::with_center(
            Point::new(around.center().x, row),
            Size::new(chord.isqrt(), 1),
        );
        let Ok(()) = strip.fill_solid(&span, color);
    }
}
