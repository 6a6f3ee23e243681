//! A camera that circles a figure of any size and keeps it in view.

use embedded_graphics::prelude::Point;

/// A place in raw 16.16, upright: X to the figure's left, Y up, Z ahead. The floor is at Y = 0.
pub type Place = [i64; 3];

/// A turn, and also the one of a sine.
const TURN: i32 = 1 << 12;
const TURN_MICROS: u32 = 9_000_000;
/// The view widens at once, and closes in over about this time.
const SETTLE_MICROS: i64 = 2_000_000;
/// The view follows a figure that wanders off over about this time.
const FOLLOW_MICROS: i64 = 400_000;
/// The pixels that the view's height takes, and its width.
const VIEW_PIXELS: i64 = 54;
/// Depth moves a point down the screen by this fraction, as if seen from a little above.
const TILT_DIVISOR: i32 = 5;
/// Points are turned with this many fraction bits of a pixel.
const SUBPIXEL_BITS: u32 = 4;

/// What the camera looks at, and from where.
#[derive(Clone, Copy, Debug, Default)]
pub struct Camera {
    turn_micros: u32,
    view: Option<View>,
}

#[derive(Clone, Copy, Debug, Default)]
struct View {
    /// The middle of the view's bottom.
    base: Place,
    /// The view's height and width.
    size: i64,
}

impl Camera {
    /// Forgets the figure, before one of another size, but keeps circling.
    pub fn cut(&mut self) {
        self.view = None;
    }

    /// Moves on by `micros`, with all `places` in view.
    pub fn follow(&mut self, places: impl Iterator<Item = Place>, micros: u32) -> Lens {
        self.turn_micros = (self.turn_micros + micros % TURN_MICROS) % TURN_MICROS;
        let [low, high] = bounds(places);
        let wanted = [
            (low[0] + high[0]) / 2,
            low[1].min(0),
            (low[2] + high[2]) / 2,
        ];
        let mut view = self.view.unwrap_or(View {
            base: wanted,
            size: 0,
        });
        for (base, wanted) in view.base.iter_mut().zip(wanted) {
            *base = approach(*base, wanted, micros, FOLLOW_MICROS);
        }
        view.base[1] = view.base[1].min(wanted[1]);

        let reach = |axis: usize| (high[axis] - view.base[axis]).max(view.base[axis] - low[axis]);
        let needed = (high[1] - view.base[1])
            .max(2 * reach(0).max(reach(2)))
            .max(1);
        view.size = approach(view.size, needed, micros, SETTLE_MICROS).max(needed);
        self.view = Some(view);

        let angle = (self.turn_micros / (TURN_MICROS / TURN as u32)) as i32;
        Lens {
            base: view.base,
            scale: (VIEW_PIXELS << (32 + SUBPIXEL_BITS)) / view.size,
            size: view.size,
            sine: sine(angle),
            cosine: sine(angle + TURN / 4),
        }
    }
}

/// The lowest and the highest of each coordinate.
fn bounds(mut places: impl Iterator<Item = Place>) -> [Place; 2] {
    let first = places.next().unwrap_or_default();
    places.fold([first; 2], |[low, high], place| {
        [
            [0, 1, 2].map(|axis| low[axis].min(place[axis])),
            [0, 1, 2].map(|axis| high[axis].max(place[axis])),
        ]
    })
}

/// Bhāskara's ratio, which is within 0.002 of the sine and needs no table.
fn sine(angle: i32) -> i32 {
    const HALF: i32 = TURN / 2;
    let arch = angle % HALF * (HALF - angle % HALF) / HALF;
    let size = 16 * TURN * arch / (5 * HALF - 4 * arch);
    if angle % TURN < HALF { size } else { -size }
}

fn approach(from: i64, to: i64, micros: u32, over_micros: i64) -> i64 {
    from + (to - from) * i64::from(micros).min(over_micros) / over_micros
}

/// The camera at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    base: Place,
    size: i64,
    /// Subpixels for each raw unit, with 32 fraction bits.
    scale: i64,
    sine: i32,
    cosine: i32,
}

impl Lens {
    /// Where `place` is seen, in pixels from the middle of the view's bottom, with Y down.
    pub fn see(&self, place: Place) -> Point {
        let [x, y, z] =
            [0, 1, 2].map(|axis| (((place[axis] - self.base[axis]) * self.scale) >> 32) as i32);
        let across = (x * self.cosine + z * self.sine) >> 12;
        let nearness = (z * self.cosine - x * self.sine) >> 12;
        let pixels = |subpixels: i32| (subpixels + (1 << (SUBPIXEL_BITS - 1))) >> SUBPIXEL_BITS;
        Point::new(pixels(across), pixels(nearness / TILT_DIVISOR - y))
    }

    /// The corners of a square of floor under the figure.
    pub fn floor(&self) -> [Point; 4] {
        let half = self.size / 3;
        let corner = |(x, z): (i64, i64)| self.see([self.base[0] + x, 0, self.base[2] + z]);
        [(-half, -half), (half, -half), (half, half), (-half, half)].map(corner)
    }
}
