//! A camera that keeps a figure of any size in view, and swings from side to side before it.

use crate::{Lens, Vertex};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use ossicle::embedded::Axes;
use ossicle::fixed::types::I16F16;
use ossicle::math::quaternion;
use ossicle::{Angle, Axis};

const SWING: Angle = Angle::degrees(70);
const SWING_MICROS: u32 = 9_600_000;
/// The camera looks down by this angle, whose sine is a quarter.
const TILT: Angle = Angle::from_bits(2636);
/// The view widens at once, and closes in over about this time.
const SETTLE_MICROS: i64 = 6_000_000;
/// The view follows a figure that wanders off over about this time.
const FOLLOW_MICROS: i64 = 500_000;

/// Raw 16.16, along the figure's left, up and forward. The floor is at zero, unless it sinks below.
type Upright = [i64; 3];

/// Where the camera stands, and what it looks at.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    axes: Axes,
    swing_micros: u32,
    stage: Option<Cylinder>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Cylinder {
    base: Upright,
    radius: i64,
    height: i64,
}

impl Camera {
    /// A camera for a figure that stands in `axes`.
    pub const fn new(axes: Axes) -> Self {
        Self {
            axes,
            swing_micros: SWING_MICROS / 16,
            stage: None,
        }
    }

    /// Keeps the view, in metres, for a figure in other `axes`.
    pub fn set_axes(&mut self, axes: Axes) {
        let [old, new] = [self.axes, axes].map(|it| i64::from(it.units_per_metre.to_bits()).max(1));
        if let Some(Cylinder {
            base,
            radius,
            height,
        }) = &mut self.stage
        {
            for length in base.iter_mut().chain([radius, height]) {
                *length =
                    (length.saturating_mul(new) / old).clamp(i32::MIN.into(), i32::MAX.into());
            }
        }
        self.axes = axes;
    }

    /// Moves on by `micros`, with all `vertices` in view.
    pub fn follow(&mut self, vertices: &[Vertex], micros: u32) {
        self.swing_micros = (self.swing_micros + micros % SWING_MICROS) % SWING_MICROS;
        let approach =
            |from: i64, to: i64, over: i64| from + (to - from) * over.min(micros.into()) / over;
        let [one, other] = bounds(vertices).map(|corner| self.upright(corner));
        let wanted = [
            (one[0] + other[0]) / 2,
            one[1].min(other[1]).min(0),
            (one[2] + other[2]) / 2,
        ];
        let old = self.stage.unwrap_or(Cylinder {
            base: wanted,
            ..Cylinder::default()
        });
        let mut base = [0, 1, 2].map(|axis| approach(old.base[axis], wanted[axis], FOLLOW_MICROS));
        base[1] = base[1].min(wanted[1]);

        let reach = |axis: usize| {
            one[axis]
                .abs_diff(base[axis])
                .max(other[axis].abs_diff(base[axis]))
        };
        let ground = match self.axes.up {
            Axis::X | Axis::MinusX => [1, 2],
            Axis::Y | Axis::MinusY => [0, 2],
            Axis::Z | Axis::MinusZ => [0, 1],
        };
        let radius = radius(
            vertices,
            self.in_model(base),
            ground,
            reach(0).max(reach(2)),
        );
        let settle =
            |old: i64, needed: u64| approach(old, needed as i64, SETTLE_MICROS).max(needed as i64);
        self.stage = Some(Cylinder {
            base,
            radius: settle(old.radius, radius),
            height: settle(old.height, reach(1)),
        });
    }

    /// The view that fits the figure into `area`.
    pub fn lens(&self, area: Rectangle) -> Lens {
        let Cylinder {
            base: [x, y, z],
            height,
            ..
        } = self.stage.unwrap_or_default();
        let phase = ((self.swing_micros >> 8) << 16) / (SWING_MICROS >> 8);
        let [half_sine, _, _, half_cosine] =
            quaternion::about(Axis::X, Angle::from_bits(phase as i16));
        let swing =
            (i32::from(SWING.to_bits()) * i32::from((half_sine * half_cosine).to_bits())) >> 13;
        let rotation = quaternion::multiply(
            quaternion::about(Axis::Y, Angle::from_bits(swing as i16)),
            quaternion::about(Axis::X, -TILT),
        );
        let direction = |axis: Axis| {
            let (upright, _) = quaternion::rotate(rotation, axis.vector());
            self.in_model(upright.map(|part| part.to_bits().into()))
        };
        let (reach, pixels) = self.fit(area);
        Lens::new(
            [Axis::X, Axis::Y, Axis::Z].map(direction),
            self.in_model([x, y + height / 2, z]),
            area.center(),
            narrow(reach),
            pixels,
        )
    }

    /// The box around a disc of floor under the figure, as the [`lens`](Self::lens) for `area` shows it.
    pub fn floor(&self, area: Rectangle) -> Rectangle {
        let (stage, (reach, pixels)) = (self.stage.unwrap_or_default(), self.fit(area));
        let width = (2 * stage.radius * i64::from(pixels) / reach) as u32;
        let centre = self.lens(area).see(&self.in_model(stage.base));
        Rectangle::with_center(centre, Size::new(width, width / 4))
    }

    /// Half the cylinder's tighter extent, and the pixels that it may take.
    fn fit(&self, area: Rectangle) -> (i64, u32) {
        let Cylinder { radius, height, .. } = self.stage.unwrap_or_default();
        let (across, upward) = (radius.max(1), height / 2 + radius / 4 + 1);
        let Size { width, height } = area.size / 2;
        if across * i64::from(height) > upward * i64::from(width) {
            (across, width)
        } else {
            (upward, height)
        }
    }

    /// The figure's left, up and forward in model space. Each has one entry of 1 or −1.
    fn basis(&self) -> [[i64; 3]; 3] {
        let [up, forward] =
            [self.axes.up, self.axes.forward].map(|axis| axis.vector().map(I16F16::to_num::<i64>));
        let left = [(1, 2), (2, 0), (0, 1)].map(|(a, b)| up[a] * forward[b] - up[b] * forward[a]);
        [left, up, forward]
    }

    fn upright(&self, vertex: Vertex) -> Upright {
        let [x, y, z] = vertex.map(|part| i64::from(part.to_bits()));
        self.basis().map(|[a, b, c]| a * x + b * y + c * z)
    }

    fn in_model(&self, [x, y, z]: Upright) -> Vertex {
        let [left, up, forward] = self.basis();
        [0, 1, 2].map(|axis| narrow(left[axis] * x + up[axis] * y + forward[axis] * z))
    }
}

fn narrow(bits: i64) -> I16F16 {
    I16F16::from_bits(bits.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

/// The lowest and the highest of each coordinate.
fn bounds(vertices: &[Vertex]) -> [Vertex; 2] {
    let ranges = [0, 1, 2].map(|axis| {
        let mut parts = vertices.iter().map(|vertex| vertex[axis].to_bits());
        let first = parts.next().unwrap_or(0);
        parts.fold([first; 2], |[low, high], part| {
            [low.min(part), high.max(part)]
        })
    });
    [0, 1].map(|end| ranges.map(|range| I16F16::from_bits(range[end])))
}

/// The longest distance from `centre` in the plane of two axes. On neither is it over `reach`.
fn radius(vertices: &[Vertex], centre: Vertex, [a, b]: [usize; 2], reach: u64) -> u64 {
    let shift = (reach | 1 << 14).ilog2() - 14;
    let square = |vertex: &Vertex, axis: usize| {
        (vertex[axis].to_bits().abs_diff(centre[axis].to_bits()) >> shift).pow(2)
    };
    let longest = vertices
        .iter()
        .map(|vertex| square(vertex, a) + square(vertex, b))
        .max();
    u64::from(longest.unwrap_or(0).isqrt()) << shift
}
