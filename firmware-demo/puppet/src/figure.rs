//! A pose as a stick figure.

use crate::Character;
use crate::camera::{Camera, Lens, Place};
use embedded_graphics::pixelcolor::BinaryColor::{self, On};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Line, PrimitiveStyle};
use ossicle::Transform;

/// A skeleton with more bones than this is drawn in thin lines.
const MOST_THICK_BONES: usize = 32;

/// A pose and a view of it. It is drawn with the middle of its floor at the origin.
#[derive(Clone, Copy, Debug)]
pub struct Figure<'a> {
    character: &'a Character,
    model: &'a [Transform],
    lens: Lens,
}

impl<'a> Figure<'a> {
    /// Moves `camera` on by `micros`, and looks at `model`, a pose in model space.
    pub fn new(
        character: &'a Character,
        model: &'a [Transform],
        camera: &mut Camera,
        micros: u32,
    ) -> Self {
        let places = limbs(character, model).flat_map(|(_, ends)| ends);
        let lens = camera.follow(places, micros);
        Self {
            character,
            model,
            lens,
        }
    }
}

/// Each bone that is drawn, with its parent's place and its own.
fn limbs(character: &Character, model: &[Transform]) -> impl Iterator<Item = (usize, [Place; 2])> {
    let place = |bone: usize| {
        let [x, y, z] = model[bone].translation;
        character
            .up
            .upright([x.to_bits().into(), y.to_bits().into(), z.to_bits().into()])
    };
    (0..model.len()).filter_map(move |bone| {
        // A root is a dot, so that a clip with no hierarchy still shows.
        let from = place(character.parent(bone).unwrap_or(bone));
        // A bone at the origin only marks where the model stands.
        (from != [0; 3]).then(|| (bone, [from, place(bone)]))
    })
}

impl Drawable for Figure<'_> {
    type Color = BinaryColor;
    type Output = ();

    fn draw<D: DrawTarget<Color = BinaryColor>>(&self, target: &mut D) -> Result<(), D::Error> {
        let floor = self.lens.floor();
        for (side, &corner) in floor.iter().enumerate() {
            let edge = Line::new(corner, floor[(side + 1) % floor.len()]);
            draw_line(edge, 2, target)?;
        }
        let is_thick = self.model.len() <= MOST_THICK_BONES;
        for (bone, [from, to]) in limbs(self.character, self.model) {
            let line = Line::new(self.lens.see(from), self.lens.see(to));
            let Point { x, y } = line.delta();
            if self.character.crown == Some(bone as u16) {
                let diameter = (x * x + y * y).unsigned_abs().isqrt() + 1;
                let head = Circle::with_center(line.midpoint(), diameter);
                head.into_styled(PrimitiveStyle::with_stroke(On, 2))
                    .draw(target)?;
                continue;
            }
            draw_line(line, 1, target)?;
            // Two thin lines cost far less than a thick one, in flash and in cycles.
            if is_thick {
                let aside = if x.abs() > y.abs() {
                    Point::new(0, 1)
                } else {
                    Point::new(1, 0)
                };
                draw_line(Line::new(line.start + aside, line.end + aside), 1, target)?;
            }
        }
        Ok(())
    }
}

/// Lights one pixel of `line` in every `spacing`.
fn draw_line<D: DrawTarget<Color = BinaryColor>>(
    line: Line,
    spacing: usize,
    target: &mut D,
) -> Result<(), D::Error> {
    target.draw_iter(line.points().step_by(spacing).map(|point| Pixel(point, On)))
}
