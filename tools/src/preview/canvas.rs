//! Shaded triangles to pixels, with a depth buffer.

use super::camera::Camera;
use super::figure::Face;
use super::spans::{Plane, SAMPLES, Spans};
use ossicle_encoders::glam::{DVec3, Vec3, Vec4};
use ossicle_encoders::{Alpha, Texture};

/// The picture's width and height. Each pixel is the mean of four samples, for smooth edges.
pub(super) const SIZE: u16 = SAMPLES as u16 / 2;
pub(super) const BACKGROUND: Color = u32::from_le_bytes([196, 208, 220, 0]);
const SHADOW: Color = u32::from_le_bytes([164, 176, 192, 0]);
/// Toward the light, in the picture's axes.
const LIGHT: Vec3 = Vec3::new(-0.36, -0.48, 0.8);
const AMBIENT: f32 = 0.55;

/// Red, green and blue, from the lowest byte.
pub(super) type Color = u32;

/// Its memory serves one picture after another.
pub(super) struct Canvas {
    colors: Vec<Color>,
    depths: Vec<f32>,
}

impl Canvas {
    pub(super) fn new() -> Self {
        Self {
            colors: vec![BACKGROUND; SAMPLES * SAMPLES],
            depths: vec![f32::MIN; SAMPLES * SAMPLES],
        }
    }

    /// The picture's rows from the top.
    pub(super) fn draw(&mut self, faces: &[Face<'_>], camera: &Camera) -> Vec<Color> {
        self.colors.fill(BACKGROUND);
        self.depths.fill(f32::MIN);
        let project =
            |point: DVec3| camera.projection.transform_point3(point).as_vec3() * SAMPLES as f32;
        let is_blended = |face: &&Face<'_>| {
            (face.texture).is_some_and(|it| matches!(it.alpha, Alpha::Blend | Alpha::Add))
        };
        let (mut blended, solid): (Vec<_>, Vec<_>) = faces.iter().partition(is_blended);
        for face in &solid {
            let shadow = face
                .corners
                .map(|corner| project(corner.with_y(camera.ground)));
            Spans::of(shadow).for_each(|span| self.colors[span.samples].fill(SHADOW));
        }
        let depth = |face: &Face<'_>| project(face.corners.iter().sum()).z;
        blended.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        for face in solid.into_iter().chain(blended) {
            self.fill(face.corners.map(project), face);
        }
        self.pixels()
    }

    fn fill(&mut self, corners @ [a, b, c]: [Vec3; 3], face: &Face<'_>) {
        // Both sides are lit alike, since games draw many faces from either.
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let facing = (normal * normal.z.signum()).dot(LIGHT).max(0.0);
        let is_lit = face.texture.is_none_or(|it| it.alpha != Alpha::Add);
        let brightness = if is_lit {
            AMBIENT + (1.0 - AMBIENT) * facing
        } else {
            1.0
        };
        // The colour and the depth change evenly across the triangle.
        let shades = [0, 1, 2].map(|at| {
            (Vec3::from(face.colors[at].map(f32::from)) * brightness).extend(corners[at].z)
        });
        let shade = Plane::through(corners, shades);
        match face.texture {
            Some(texture) => {
                let uvs = face.uvs.map(|[u, v]| Vec4::new(u, v, 0.0, 0.0));
                self.fill_textured(corners, shade, Plane::through(corners, uvs), texture);
            }
            None if face.colors == [face.colors[0]; 3] => {
                let color = packed(shades[0]);
                self.fill_opaque(corners, shade, |_| color);
            }
            None => self.fill_opaque(corners, shade, packed),
        }
    }

    /// It has no branch, so that it works on several samples at once.
    fn fill_opaque(&mut self, corners: [Vec3; 3], shade: Plane, color: impl Fn(Vec4) -> Color) {
        for span in Spans::of(corners) {
            let (colors, depths) = (
                &mut self.colors[span.samples.clone()],
                &mut self.depths[span.samples],
            );
            let first = shade.at(span.first);
            for ((old_color, old_depth), step) in
                colors.iter_mut().zip(depths).zip(0_i32..SAMPLES as i32)
            {
                let depth = first.w + shade.across.w * step as f32;
                let is_nearer = depth > *old_depth;
                *old_color = if is_nearer {
                    color(first + shade.across * step as f32)
                } else {
                    *old_color
                };
                *old_depth = if is_nearer { depth } else { *old_depth };
            }
        }
    }

    fn fill_textured(&mut self, corners: [Vec3; 3], shade: Plane, uv: Plane, texture: &Texture) {
        for span in Spans::of(corners) {
            let (first_shade, first_uv) = (shade.at(span.first), uv.at(span.first));
            for (sample, step) in span.samples.zip(0_u16..) {
                let shade = first_shade + shade.across * f32::from(step);
                if shade.w <= self.depths[sample] {
                    continue;
                }
                let uv = first_uv + uv.across * f32::from(step);
                let texel = texture.sample([uv.x, uv.y]);
                let color = unpacked(texel) * shade * (1.0 / 255.0);
                if texel[3] == u8::MAX {
                    (self.colors[sample], self.depths[sample]) = (packed(color), shade.w);
                } else {
                    let behind = unpacked(self.colors[sample].to_le_bytes());
                    self.colors[sample] = packed(behind.lerp(color, f32::from(texel[3]) / 255.0));
                }
            }
        }
    }

    fn pixels(&self) -> Vec<Color> {
        // Each byte of two words at once.
        let mean = |a: Color, b: Color| (a & b) + ((a ^ b) >> 1 & 0x7F7F_7F7F);
        let mut pixels = Vec::with_capacity(self.colors.len() / 4);
        for [upper, lower] in self.colors.as_chunks::<SAMPLES>().0.as_chunks().0 {
            let blocks = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
            pixels.extend(blocks.map(|(&[a, b], &[c, d])| mean(mean(a, b), mean(c, d))));
        }
        pixels
    }
}

fn unpacked([red, green, blue, _]: [u8; 4]) -> Vec4 {
    Vec4::new(red.into(), green.into(), blue.into(), 0.0)
}

/// Adding 2²³ leaves a number that is rounded in the low bits, which is quicker than a cast.
fn packed(color: Vec4) -> Color {
    let levels = color.clamp(Vec4::ZERO, Vec4::splat(255.0)) + 8_388_608.0;
    let [red, green, blue] = [levels.x, levels.y, levels.z].map(|level| level.to_bits() & 0xFF);
    red | green << 8 | blue << 16
}
