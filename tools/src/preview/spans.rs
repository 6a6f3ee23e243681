//! The samples that a triangle covers, row by row.

use ossicle_encoders::glam::{Vec2, Vec3, Vec4};
use std::ops::Range;

/// The samples along each side of a picture.
pub(super) const SAMPLES: usize = 640;

/// Samples in a row.
pub(super) struct Span {
    /// Their numbers in the picture.
    pub(super) samples: Range<usize>,
    /// The middle of the first.
    pub(super) first: Vec2,
}

/// The spans of a triangle. Two triangles that share an edge share no sample, and miss none.
pub(super) struct Spans {
    rows: Range<usize>,
    /// From the top corner to the bottom one, then the two edges through the middle one.
    edges: [Edge; 3],
}

#[derive(Clone, Copy)]
struct Edge {
    top: Vec2,
    slope: f32,
}

/// Four values that change evenly over the picture.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    origin: Vec2,
    value: Vec4,
    /// The change from one sample to the next in a row.
    pub(super) across: Vec4,
    down: Vec4,
}

impl Spans {
    pub(super) fn of(corners: [Vec3; 3]) -> Self {
        let mut corners = corners.map(Vec3::truncate);
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [top, middle, bottom] = corners;
        let edge = |top: Vec2, bottom: Vec2| Edge {
            top,
            slope: (bottom.x - top.x) / (bottom.y - top.y),
        };
        let has_area = (middle - top).perp_dot(bottom - top).is_normal();
        Self {
            rows: if has_area {
                next_sample(top.y)..next_sample(bottom.y)
            } else {
                0..0
            },
            edges: [edge(top, bottom), edge(top, middle), edge(middle, bottom)],
        }
    }
}

impl Iterator for Spans {
    type Item = Span;

    fn next(&mut self) -> Option<Span> {
        let row = self.rows.next()?;
        let (y, [long, upper, lower]) = (row as f32 + 0.5, self.edges);
        let crossing = |edge: Edge| next_sample(edge.top.x + (y - edge.top.y) * edge.slope);
        let (a, b) = (
            crossing(long),
            crossing(if y <= lower.top.y { upper } else { lower }),
        );
        Some(Span {
            samples: row * SAMPLES + a.min(b)..row * SAMPLES + a.max(b),
            first: Vec2::new(a.min(b) as f32 + 0.5, y),
        })
    }
}

/// The first sample whose middle is past `place`, or the end of the picture.
fn next_sample(place: f32) -> usize {
    ((place + 0.5) as u32 as usize).min(SAMPLES)
}

impl Plane {
    /// With each of `values` at its corner.
    pub(super) fn through(corners: [Vec3; 3], [value, second, third]: [Vec4; 3]) -> Self {
        let [origin, b, c] = corners.map(Vec3::truncate);
        let (b, c, second, third) = (b - origin, c - origin, second - value, third - value);
        let area = b.perp_dot(c);
        Self {
            origin,
            value,
            across: (second * c.y - third * b.y) / area,
            down: (third * b.x - second * c.x) / area,
        }
    }

    pub(super) fn at(&self, point: Vec2) -> Vec4 {
        let offset = point - self.origin;
        self.value + self.across * offset.x + self.down * offset.y
    }
}
