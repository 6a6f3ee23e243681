//! Shaded triangles to pixels, with a depth buffer.

use super::camera::Camera;
use super::figure::Face;
use ossicle_encoders::glam::{DVec3, Vec2, Vec3};

/// The picture's width and height.
pub(super) const SIZE: u16 = 320;
/// Each pixel is the mean of four samples, for smooth edges.
const SAMPLES: usize = 2 * SIZE as usize;
const BACKGROUND: [u8; 3] = [196, 208, 220];
const SHADOW: Vec3 = Vec3::new(164.0, 176.0, 192.0);
/// Toward the light, in the picture's axes.
const LIGHT: Vec3 = Vec3::new(-0.36, -0.48, 0.8);
const AMBIENT: f32 = 0.55;

pub(super) struct Canvas {
    colors: Vec<[u8; 3]>,
    depths: Vec<f32>,
}

impl Canvas {
    /// The picture's rows from the top, as red, green and blue.
    pub(super) fn draw(faces: &[Face], camera: &Camera) -> Vec<[u8; 3]> {
        let mut canvas = Self {
            colors: vec![BACKGROUND; SAMPLES * SAMPLES],
            depths: vec![f32::MIN; SAMPLES * SAMPLES],
        };
        let project =
            |point: DVec3| camera.projection.transform_point3(point).as_vec3() * SAMPLES as f32;
        for face in faces {
            canvas.fill(
                face.corners
                    .map(|corner| project(corner.with_y(camera.ground))),
                [SHADOW; 3],
            );
        }
        canvas.depths.fill(f32::MIN);
        for face in faces {
            let corners @ [a, b, c] = face.corners.map(project);
            // Both sides are lit alike, since games draw many faces from either.
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let facing = (normal * normal.z.signum()).dot(LIGHT).max(0.0);
            let brightness = AMBIENT + (1.0 - AMBIENT) * facing;
            canvas.fill(
                corners,
                face.colors
                    .map(|color| Vec3::from(color.map(f32::from)) * brightness),
            );
        }
        canvas.pixels()
    }

    fn fill(&mut self, corners: [Vec3; 3], colors: [Vec3; 3]) {
        let [a, b, c] = corners.map(Vec3::truncate);
        let area = (b - a).perp_dot(c - a);
        if !area.is_normal() {
            return;
        }
        let depths = Vec3::from(corners.map(|corner| corner.z));
        let (first, last) = (
            a.min(b).min(c),
            a.max(b).max(c).ceil().min(Vec2::splat(SAMPLES as f32)),
        );
        for y in first.y as usize..last.y as usize {
            for x in first.x as usize..last.x as usize {
                let point = Vec2::new(x as f32, y as f32) + 0.5;
                let edge = |from: Vec2, to: Vec2| (to - from).perp_dot(point - from);
                let shares = Vec3::new(edge(b, c), edge(c, a), edge(a, b)) / area;
                let (sample, depth) = (y * SAMPLES + x, shares.dot(depths));
                if shares.min_element() >= 0.0 && depth > self.depths[sample] {
                    let color = colors[0] * shares.x + colors[1] * shares.y + colors[2] * shares.z;
                    (self.colors[sample], self.depths[sample]) =
                        ([color.x as u8, color.y as u8, color.z as u8], depth);
                }
            }
        }
    }

    fn pixels(&self) -> Vec<[u8; 3]> {
        let rows = self.colors.as_chunks().0.as_chunks::<{ SIZE as usize }>().0;
        let blocks = rows
            .as_chunks()
            .0
            .iter()
            .flat_map(|[upper, lower]| upper.iter().zip(lower));
        let mean = |a: [u8; 3], b: [u8; 3]| {
            [
                a[0].midpoint(b[0]),
                a[1].midpoint(b[1]),
                a[2].midpoint(b[2]),
            ]
        };
        blocks
            .map(|(&[a, b], &[c, d])| mean(mean(a, b), mean(c, d)))
            .collect()
    }
}
