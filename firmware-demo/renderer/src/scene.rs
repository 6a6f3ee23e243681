//! The work that is done once for a whole picture: projecting, culling and lighting.

use crate::lens::Place;
use crate::triangle::{self, first_pixel_from};
use crate::{Lens, Strip, Vertex, reciprocal};
use bytemuck::{Pod, Zeroable};
use ossicle::embedded::Triangle;
use ossicle::fixed::types::I16F16;
use ossicle::{Error, Visibility};

/// A face's brightness is this, out of 256, plus [`LIGHT`] along its normal.
const AMBIENT: i32 = 178;
/// From the viewer's upper left: to the right, up and toward the viewer.
const LIGHT: [i32; 3] = [-42, 58, 62];

/// Room for one triangle of a [`Scene`].
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Face {
    /// The triangle's number, above a byte of brightness.
    triangle_and_light: u32,
    top: i16,
    bottom: i16,
}

/// A posed mesh as one lens sees it, ready to be drawn into any number of strips.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    places: &'a [Place],
    triangles: &'a [Triangle],
    faces: &'a [Face],
}

impl<'a> Scene<'a> {
    /// Keeps the triangles that face the viewer, unless `visibility` hides their bone. It writes
    /// over `vertices`, and `faces` needs room for every triangle.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`] for `faces`, or [`Error::BadIndex`] for a corner with no vertex.
    #[inline(never)]
    pub fn new(
        lens: &Lens,
        vertices: &'a mut [Vertex],
        triangles: &'a [Triangle],
        visibility: &[Visibility],
        faces: &'a mut [Face],
    ) -> Result<Self, Error> {
        let needed = triangles.len();
        let faces = faces
            .get_mut(..needed)
            .ok_or(Error::BufferTooSmall { needed })?;
        for vertex in &mut *vertices {
            *vertex = lens.place(vertex).map(I16F16::from_bits);
        }
        let (places, mut len) = (bytemuck::cast_slice(vertices), 0);
        for (number, triangle) in (0..).zip(triangles) {
            let [a, b, c] = corners(places, triangle).ok_or(Error::BadIndex)?;
            let is_front = (b[1] - a[1]) * (c[0] - a[0]) > (b[0] - a[0]) * (c[1] - a[1]);
            if !is_front || visibility.get(usize::from(triangle.bone)) == Some(&Visibility::Hidden)
            {
                continue;
            }
            let top = first_pixel_from(a[1].min(b[1]).min(c[1])) as i16;
            let bottom = first_pixel_from(a[1].max(b[1]).max(c[1])) as i16;
            if top < bottom {
                let triangle_and_light = number << 8 | u32::from(light(a, b, c));
                faces[len] = Face {
                    triangle_and_light,
                    top,
                    bottom,
                };
                len += 1;
            }
        }
        Ok(Self {
            places,
            triangles,
            faces: &faces[..len],
        })
    }

    /// Draws the part that lies in `strip`, wherever it is nearer than what the strip has.
    #[inline(never)]
    pub fn draw(&self, strip: &mut Strip<'_>) {
        let rows = strip.rows();
        for face in self.faces {
            if i32::from(face.top) < rows.end && i32::from(face.bottom) > rows.start {
                let triangle = &self.triangles[(face.triangle_and_light >> 8) as usize];
                if let Some(corners) = corners(self.places, triangle) {
                    triangle::draw(
                        corners,
                        &triangle.colors,
                        face.triangle_and_light as u8,
                        strip,
                    );
                }
            }
        }
    }
}

#[inline(always)]
fn corners<'a>(places: &'a [Place], triangle: &Triangle) -> Option<[&'a Place; 3]> {
    let place = |corner: usize| places.get(usize::from(triangle.corners[corner]));
    Some([place(0)?, place(1)?, place(2)?])
}

/// The brightness of a triangle that faces the viewer.
#[inline(never)]
fn light(a: &Place, b: &Place, c: &Place) -> u8 {
    let side = |to: &Place| [to[0] - a[0], a[1] - to[1], to[2] - a[2]];
    let [[bx, by, bz], [cx, cy, cz]] = [side(b), side(c)];
    let (x, y, z) = (by * cz - bz * cy, bz * cx - bx * cz, bx * cy - by * cx);
    // Seven bits of each part keep the length within the table.
    let (size, mut shift) = (x.abs() | y.abs() | z, 0);
    while size >> shift >= 1 << 7 {
        shift += 1;
    }
    let (x, y, z) = (x >> shift, y >> shift, z >> shift);
    // A guess within a tenth of the length, and one step of Newton's method.
    let guess = ((x.abs().max(y.abs()).max(z) * 5 + (x.abs() + y.abs() + z) * 3) >> 3) as u32;
    let other = ((x * x + y * y + z * z) as u32 * reciprocal::of(guess)) >> reciprocal::BITS;
    let along = (LIGHT[0] * x + LIGHT[1] * y + LIGHT[2] * z)
        * reciprocal::of((guess + other + 1) >> 1) as i32;
    (AMBIENT + (along >> reciprocal::BITS)).min(255) as u8
}
