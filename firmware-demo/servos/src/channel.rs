//! The settings of one servo.

use crate::PERIOD_MICROS;
use core::ops::RangeInclusive;
use ossicle::Axis;

/// How one servo follows one joint.
#[derive(Clone, Debug)]
pub struct Channel {
    /// The name of the bone whose rotation against its parent is followed.
    pub bone: &'static str,
    /// The axis of that rotation, on the upright figure: X to its left, Y up and Z ahead.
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
    /// The shortest and the longest pulse that the servo takes, from its data sheet.
    pub pulse_micros: RangeInclusive<u16>,
    /// How far it turns from the one to the other.
    pub travel_degrees: u16,
}

impl Channel {
    /// Settings that any hobby servo can follow: its pulses stay between 1,000 and 2,000 µs.
    pub const USUAL: Self = Self {
        bone: "",
        axis: Axis::X,
        middle: 0,
        is_reversed: false,
        range: -45..=45,
        trim_micros: 0,
        degrees_per_second: 360,
        pulse_micros: 500..=2500,
        travel_degrees: 180,
    };

    /// The pulse for so many 16.16 degrees from the middle, to the nearest microsecond.
    pub(crate) const fn pulse_at(&self, degrees: i32) -> i64 {
        let (shortest, longest) = (
            *self.pulse_micros.start() as i64,
            *self.pulse_micros.end() as i64,
        );
        let turned = degrees as i64 * (longest - shortest) / self.travel_degrees as i64;
        ((((shortest + longest + 1) << 15) + turned) >> 16) + self.trim_micros as i64
    }

    /// The ends of the range, in 16.16 degrees.
    pub(crate) const fn ends(&self) -> [i32; 2] {
        [
            (*self.range.start() as i32) << 16,
            (*self.range.end() as i32) << 16,
        ]
    }

    pub(crate) const fn check(&self) {
        let ([low, high], pulses) = (self.ends(), &self.pulse_micros);
        let (shortest, longest) = (*pulses.start(), *pulses.end());
        assert!(
            0 < shortest && shortest < longest && longest < PERIOD_MICROS,
            "a servo's `pulse_micros` must rise, between 0 and the period"
        );
        assert!(
            0 < self.travel_degrees && self.travel_degrees <= 360,
            "a servo's `travel_degrees` must be from 1 to 360"
        );
        assert!(
            self.degrees_per_second > 0,
            "a servo's `degrees_per_second` must not be 0"
        );
        assert!(low <= high, "a servo's `range` must not be empty");
        assert!(
            shortest as i64 <= self.pulse_at(low) && self.pulse_at(high) <= longest as i64,
            "a servo's `range`, with its trim, needs pulses outside its `pulse_micros`"
        );
    }
}
