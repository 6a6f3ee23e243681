//! Filling one triangle, a row at a time.
//!
//! A pixel belongs to the triangle that holds its centre, so neighbours leave no gap. Depth and
//! colour are planes over the picture, in wrapping arithmetic: they are in range wherever they are used.

use crate::lens::{Place, SUBPIXEL_BITS};
use crate::{Strip, reciprocal};
use core::num::Wrapping;
use core::ops::Range;

const HALF_PIXEL: i32 = 1 << (SUBPIXEL_BITS - 1);
/// A depth has 14 bits, which leaves these for its fraction.
const PLANE_BITS: u32 = 18;
/// Added to each Z, so that no depth is negative.
const MIDDLE_DEPTH: i32 = 1 << 13;

type Word = Wrapping<i32>;

/// The first row or column whose centre is not before `subpixels`.
pub(crate) fn first_pixel_from(subpixels: i32) -> i32 {
    (subpixels + HALF_PIXEL - 1) >> SUBPIXEL_BITS
}

fn centre_of(pixel: i32) -> i32 {
    (pixel << SUBPIXEL_BITS) + HALF_PIXEL
}

/// A value at one pixel, and its change to the right and downward.
#[derive(Clone, Copy, Default)]
struct Plane {
    value: Word,
    per_column: Word,
    per_row: Word,
}

/// The shares of the second and the third corner, from the first corner's pixel.
struct Weights([Plane; 2]);

/// What fills a triangle, from the strip's first column and the triangle's first row in it.
#[derive(Default)]
struct Paint {
    depth: Plane,
    /// Blue in the upper half and red in the lower, each with 11 fraction bits.
    blue_red: Plane,
    /// With 26 fraction bits.
    green: Plane,
    /// The colour, if it is the same all over.
    flat: Option<u16>,
}

/// Where a side crosses a row, in 16.16 columns of the strip, such that the whole part is the
/// first pixel on its right.
#[derive(Default)]
struct Edge {
    x: i32,
    per_row: i32,
}

impl Plane {
    #[inline(always)]
    fn combine(self, other: Self, with: impl Fn(Word, Word) -> Word) -> Self {
        Self {
            value: with(self.value, other.value),
            per_column: with(self.per_column, other.per_column),
            per_row: with(self.per_row, other.per_row),
        }
    }

    #[inline(always)]
    fn moved(mut self, [columns, rows]: [i32; 2]) -> Self {
        self.value += self.per_column * Wrapping(columns) + self.per_row * Wrapping(rows);
        self
    }
}

impl Weights {
    #[inline(always)]
    fn new([a, b, c]: [&Place; 3]) -> Self {
        let ((bx, by), (cx, cy)) = ((b[0] - a[0], b[1] - a[1]), (c[0] - a[0], c[1] - a[1]));
        let twice_area = by * cx - bx * cy;
        // Across a sliver, values change so fast that rounding would take them out of range.
        if twice_area < HALF_PIXEL * bx.abs().max(by.abs()).max(cx.abs()).max(cy.abs()) {
            let value = Wrapping((1 << PLANE_BITS) / 3);
            return Self(
                [Plane {
                    value,
                    ..Plane::default()
                }; 2],
            );
        }
        let inverse = inverse(twice_area as u32) as i32;
        let to_centre = |subpixels: i32| centre_of(subpixels >> SUBPIXEL_BITS) - subpixels;
        let share = |x: i32, y: i32| {
            let slope = |side: i32| (side * inverse) >> (32 - PLANE_BITS - SUBPIXEL_BITS);
            let (x, y) = (slope(x), slope(y));
            Plane {
                value: Wrapping((x * to_centre(a[0]) + y * to_centre(a[1])) >> SUBPIXEL_BITS),
                per_column: Wrapping(x),
                per_row: Wrapping(y),
            }
        };
        Self([share(-cy, cx), share(by, -bx)])
    }

    /// The plane through a value at each corner, raised by a half so that cutting it rounds.
    #[inline(always)]
    fn plane(&self, [a, b, c]: [i32; 3]) -> Plane {
        let (to_b, to_c) = (Wrapping(b - a), Wrapping(c - a));
        let mut plane = self.0[0].combine(self.0[1], |b, c| b * to_b + c * to_c);
        plane.value += (2 * a + 1) << (PLANE_BITS - 1);
        plane
    }
}

/// 2³² over `area`, or up to 0.4% less for a small one. So no value overshoots its corners.
#[inline(always)]
fn inverse(area: u32) -> u32 {
    const LARGE: u32 = 1 << 16;
    if area >= LARGE {
        return u32::MAX / area;
    }
    let (mut rounded_up, mut shift) = (area, 32 - reciprocal::BITS);
    while rounded_up >= reciprocal::LIMIT {
        (rounded_up, shift) = ((rounded_up + 1) >> 1, shift - 1);
    }
    reciprocal::of(rounded_up) << shift
}

impl Edge {
    #[inline(never)]
    fn new(from: &Place, to: &Place, row: i32, left: i32) -> Self {
        let (run, rise) = (to[0] - from[0], to[1] - from[1]);
        let slope = match (run.unsigned_abs(), rise as u32) {
            (run, rise) if run | rise < reciprocal::LIMIT => {
                (run * reciprocal::of(rise)) >> (reciprocal::BITS - 16)
            }
            (run, rise) => (run << 16) / rise.max(1),
        } as i32;
        let per_row = if run < 0 { -slope } else { slope };
        let start = (from[0] << (16 - SUBPIXEL_BITS)) - (left << 16) + 0x7FFF;
        let x = start + (((centre_of(row) - from[1]) * per_row) >> SUBPIXEL_BITS);
        Self { x, per_row }
    }
}

/// Draws a triangle that faces the viewer and has a row in `strip`.
#[inline(never)]
pub(crate) fn draw(corners: [&Place; 3], colors: &[u16; 3], light: u8, strip: &mut Strip<'_>) {
    let [a, b, c] = corners;
    // Turning the corners keeps their order: down the left side, and up the right.
    let [top, left, right] = match (a[1] <= b[1], a[1] <= c[1], b[1] <= c[1]) {
        (true, true, _) => [a, b, c],
        (false, _, true) => [b, c, a],
        _ => [c, a, b],
    };
    let (rows, column) = (strip.rows(), strip.area.top_left.x);
    let row_of = |corner: &Place| first_pixel_from(corner[1]).max(rows.start).min(rows.end);
    let (first, left_end, right_end) = (row_of(top), row_of(left), row_of(right));
    let offset = [
        column - (a[0] >> SUBPIXEL_BITS),
        first - (a[1] >> SUBPIXEL_BITS),
    ];
    let mut paint = Paint::new(corners, colors, light, offset);

    let (mut edges, middle) = ([Edge::default(), Edge::default()], left_end.min(right_end));
    if first < left_end {
        edges[0] = Edge::new(top, left, first, column);
    }
    if first < right_end {
        edges[1] = Edge::new(top, right, first, column);
    }
    paint.fill(&mut edges, first..middle, strip);
    if middle < left_end {
        edges[1] = Edge::new(right, left, middle, column);
    } else if middle < right_end {
        edges[0] = Edge::new(left, right, middle, column);
    }
    paint.fill(&mut edges, middle..left_end.max(right_end), strip);
}

impl Paint {
    /// `offset` leads from the first corner's pixel to where the planes start.
    #[inline(always)]
    fn new(corners: [&Place; 3], &[a, b, c]: &[u16; 3], light: u8, offset: [i32; 2]) -> Self {
        let weights = Weights::new(corners);
        let depths = [corners[0][2], corners[1][2], corners[2][2]];
        let mut paint = Self {
            depth: weights.plane(depths).moved(offset),
            ..Self::default()
        };
        paint.depth.value += MIDDLE_DEPTH << PLANE_BITS;
        let lit = |color: u16, shift: u32, most: i32| {
            ((i32::from(color >> shift) & most) * (i32::from(light) + 1) + 128) >> 8
        };
        if a == b && b == c {
            paint.flat = Some((lit(a, 11, 31) << 11 | lit(a, 5, 63) << 5 | lit(a, 0, 31)) as u16);
            return paint;
        }
        let channel = |shift, most| {
            weights.plane([
                lit(a, shift, most),
                lit(b, shift, most),
                lit(c, shift, most),
            ])
        };
        let (red, green, blue) = (channel(11, 31), channel(5, 63), channel(0, 31));
        paint.blue_red = blue
            .combine(red, |blue, red| (blue >> 7 << 16) + (red >> 7))
            .moved(offset);
        paint.green = green.combine(green, |green, _| green << 8).moved(offset);
        paint
    }

    /// Fills `rows` between the edges, and moves them and the planes down as far.
    #[inline(always)]
    fn fill(&mut self, edges: &mut [Edge; 2], rows: Range<i32>, strip: &mut Strip<'_>) {
        match self.flat {
            _ if rows.is_empty() => {}
            Some(color) => self.fill_flat(edges, rows, strip, color),
            None => self.fill_blended(edges, rows, strip),
        }
    }

    #[inline(never)]
    fn fill_flat(
        &mut self,
        edges: &mut [Edge; 2],
        rows: Range<i32>,
        strip: &mut Strip<'_>,
        color: u16,
    ) {
        let plane = &mut self.depth;
        for_each_span(edges, rows, strip, |column, colors, depths| {
            let mut depth = plane.value + plane.per_column * column;
            for (pixel, nearest) in colors.iter_mut().zip(depths) {
                if upper(depth) >= *nearest {
                    (*pixel, *nearest) = (color, upper(depth));
                }
                depth += plane.per_column;
            }
            plane.value += plane.per_row;
        });
    }

    #[inline(never)]
    fn fill_blended(&mut self, edges: &mut [Edge; 2], rows: Range<i32>, strip: &mut Strip<'_>) {
        for_each_span(edges, rows, strip, |column, colors, depths| {
            let start = |plane: &mut Plane| {
                let value = plane.value + plane.per_column * column;
                plane.value += plane.per_row;
                value
            };
            let (mut depth, mut blue_red, mut green) = (
                start(&mut self.depth),
                start(&mut self.blue_red),
                start(&mut self.green),
            );
            for (pixel, nearest) in colors.iter_mut().zip(depths) {
                if upper(depth) >= *nearest {
                    *nearest = upper(depth);
                    *pixel = blue_red.0 as u16 & 0xF800
                        | upper(green) >> 10 << 5
                        | upper(blue_red) >> 11;
                }
                depth += self.depth.per_column;
                blue_red += self.blue_red.per_column;
                green += self.green.per_column;
            }
        });
    }
}

fn upper(word: Word) -> u16 {
    (word.0 as u32 >> 16) as u16
}

/// Hands `fill` each row's first column between the edges, and its colours and depths from there.
#[inline(always)]
fn for_each_span(
    [left, right]: &mut [Edge; 2],
    rows: Range<i32>,
    strip: &mut Strip<'_>,
    mut fill: impl FnMut(Word, &mut [u16], &mut [u16]),
) {
    let width = strip.area.size.width as i32;
    let mut start = (rows.start - strip.area.top_left.y) * width;
    let (colors, depths) = strip.pixels();
    for _ in rows {
        let (from, to) = ((left.x >> 16).max(0), (right.x >> 16).min(width));
        let span = (start + from) as usize..(start + to) as usize;
        match colors.get_mut(span.clone()).zip(depths.get_mut(span)) {
            Some((colors, depths)) => fill(Wrapping(from), colors, depths),
            None => fill(Wrapping(0), &mut [], &mut []),
        }
        (left.x, right.x) = (left.x + left.per_row, right.x + right.per_row);
        start += width;
    }
}
