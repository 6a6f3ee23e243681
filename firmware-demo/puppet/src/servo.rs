//! Hobby servos that follow joints, and never jump.

pub use crate::angle::Degrees;
use crate::angle::wrap;
use core::ops::RangeInclusive;
use embedded_hal::pwm::SetDutyCycle;

/// The time from one pulse to the next.
pub const PERIOD_MICROS: u32 = 20_000;
const PERIODS_PER_SECOND: i32 = 1_000_000 / PERIOD_MICROS as i32;
const MIDDLE_PULSE_MICROS: i32 = 1500;
/// Most servos turn 180° from 500 µs to 2500 µs.
const MICROS_PER_DEGREE: Degrees = Degrees::lit("11.111");
/// Farther than this from a servo's middle, a joint is about to change sides.
const FAR_SIDE_DEGREES: i32 = 150;

/// Which joint each servo follows, in the order of the board's outputs.
///
/// A joint's angle is measured from the first frame of the first clip.
#[rustfmt::skip]
pub const CHANNELS: [Channel; 4] = [
    // The left shoulder swings, and the right one lifts.
    Channel { bone: 4, axis: Axis::X, range: -80..=80, ..Channel::USUAL },
    Channel { bone: 10, axis: Axis::Z, middle: -60, range: -60..=60, is_reversed: true, ..Channel::USUAL },
    // The left knee bends, and the chest turns.
    Channel { bone: 8, axis: Axis::X, middle: 30, range: -60..=60, ..Channel::USUAL },
    Channel { bone: 1, axis: Axis::Y, range: -30..=30, degrees_per_second: 120, ..Channel::USUAL },
];

/// An axis of the upright figure.
#[derive(Clone, Copy, Debug)]
pub enum Axis {
    /// To its left.
    X,
    /// Up.
    Y,
    /// Ahead.
    Z,
}

/// How one servo follows one joint.
#[derive(Clone, Debug)]
pub struct Channel {
    /// The bone whose turn against its parent is followed.
    pub bone: usize,
    /// The axis of that turn.
    pub axis: Axis,
    /// The joint's angle, in degrees, at which the servo is in its middle.
    pub middle: i16,
    /// Whether the servo turns against the joint.
    pub is_reversed: bool,
    /// How far the servo may turn from its middle, in degrees.
    pub range: RangeInclusive<i16>,
    /// Added to every pulse, for a horn that sits askew.
    pub trim_micros: i16,
    /// The speed limit, which holds from each pulse to the next.
    pub degrees_per_second: u16,
}

impl Channel {
    /// Settings that any hobby servo can follow.
    pub const USUAL: Self = Self {
        bone: 0,
        axis: Axis::X,
        middle: 0,
        is_reversed: false,
        range: -45..=45,
        trim_micros: 0,
        degrees_per_second: 360,
    };

    fn within_range(&self, angle: Degrees) -> Degrees {
        angle.clamp((*self.range.start()).into(), (*self.range.end()).into())
    }
}

/// Where one servo is, and where it is going.
#[derive(Clone, Debug)]
pub struct Servo {
    channel: Channel,
    position: Degrees,
    target: Degrees,
}

impl Servo {
    /// A servo that is parked in its middle, or as near to it as its range allows.
    pub fn new(channel: Channel) -> Self {
        let position = channel.within_range(Degrees::ZERO);
        Self {
            channel,
            position,
            target: position,
        }
    }

    /// Heads for the joint's `angle`. While the joint is on the far side, the servo keeps its
    /// course, or an angle that wavered around 180° would throw it from one end to the other.
    pub fn follow(&mut self, angle: Degrees) {
        let turn = wrap(angle - Degrees::from(self.channel.middle));
        if turn.abs() <= FAR_SIDE_DEGREES {
            let turn = if self.channel.is_reversed {
                -turn
            } else {
                turn
            };
            self.target = self.channel.within_range(turn);
        }
    }

    /// The width of the next pulse, in microseconds. Call it at most once a period.
    pub fn next_pulse(&mut self) -> u16 {
        let speed = Degrees::saturating_from_num(self.channel.degrees_per_second);
        let limit = speed / PERIODS_PER_SECOND;
        self.position += (self.target - self.position).clamp(-limit, limit);
        let micros: i32 = (self.position * MICROS_PER_DEGREE).round().to_num();
        (MIDDLE_PULSE_MICROS + i32::from(self.channel.trim_micros) + micros) as u16
    }
}

/// A pulse width in microseconds for each of the [`CHANNELS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pulses(pub [u16; CHANNELS.len()]);

impl Pulses {
    /// Sets `outputs`, whose period must be [`PERIOD_MICROS`], at any resolution.
    pub fn send<E: embedded_hal::pwm::Error>(
        self,
        outputs: [&mut dyn SetDutyCycle<Error = E>; CHANNELS.len()],
    ) -> Result<(), E> {
        let mut pairs = outputs.into_iter().zip(self.0);
        pairs.try_for_each(|(output, micros)| {
            output.set_duty_cycle_fraction(micros, PERIOD_MICROS as u16)
        })
    }
}
