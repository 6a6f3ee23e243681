//! Where a servo is, and the pulses that take it further.

use crate::{Channel, Joint, NoSuchBone};
use embedded_hal::pwm::SetDutyCycle;
use ossicle::embedded::Axes;
use ossicle::{Angle, Skeleton, Transform};

/// The time from one pulse to the next.
pub const PERIOD_MICROS: u16 = 20_000;
const PERIODS_PER_SECOND: u32 = 1_000_000 / PERIOD_MICROS as u32;
/// Farther than so many 16.16 degrees from a servo's middle, a joint is about to change sides.
const FAR_SIDE: i32 = 150 << 16;

/// One servo on its way to where its joint is.
#[derive(Clone, Debug)]
pub struct Servo {
    channel: Channel,
    joint: Option<Joint>,
    /// In 16.16 degrees from the middle, and always within the channel's range.
    position: i32,
    target: i32,
}

/// The width of a pulse, in microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pulse(pub u16);

impl Servo {
    /// A servo that is parked in its middle, or as near to it as its range allows.
    ///
    /// # Panics
    /// If the channel could need a pulse outside its limits. Make servos in a `const`, and such a
    /// channel fails to build:
    ///
    /// ```compile_fail,E0080
    /// # use servos::{Channel, Servo};
    /// const ARM: Servo = Servo::new(Channel { range: -140..=140, ..Channel::USUAL });
    /// ```
    ///
    /// ```
    /// # use servos::{Channel, Servo};
    /// const ARM: Servo = Servo::new(Channel { range: -135..=135, travel_degrees: 270, ..Channel::USUAL });
    /// ```
    pub const fn new(channel: Channel) -> Self {
        channel.check();
        let position = match channel.ends() {
            [low, _] if low > 0 => low,
            [_, high] if high < 0 => high,
            _ => 0,
        };
        Self {
            channel,
            joint: None,
            position,
            target: position,
        }
    }

    /// Its settings.
    pub const fn channel(&self) -> &Channel {
        &self.channel
    }

    /// Finds the channel's [`Joint`] in a character. It reads zero in `zero_pose`.
    ///
    /// # Errors
    /// If there is no such bone. The servo then stays where it was going.
    pub fn attach(
        &mut self,
        skeleton: Skeleton<'_>,
        axes: Axes,
        zero_pose: &[Transform],
    ) -> Result<(), NoSuchBone> {
        let joint = Joint::new(
            self.channel.bone,
            self.channel.axis,
            skeleton,
            axes,
            zero_pose,
        );
        self.joint = joint.ok();
        joint.map(drop)
    }

    /// The next pulse toward its joint in a local `pose`. Call it at most once a period.
    pub fn follow(&mut self, pose: &[Transform]) -> Pulse {
        if let Some(angle) = self.joint.and_then(|joint| joint.angle(pose)) {
            self.head_for(angle);
        }
        self.next_pulse()
    }

    /// Heads for the joint's `angle`. While the joint is on the far side, the servo keeps its
    /// course, or an angle that wavered around 180° would throw it from one end to the other.
    pub fn head_for(&mut self, angle: Angle) {
        let turn = (angle - Angle::degrees(self.channel.middle.into()))
            .to_degrees()
            .to_bits();
        let turn = if self.channel.is_reversed {
            -turn
        } else {
            turn
        };
        let [low, high] = self.channel.ends();
        if (low.min(-FAR_SIDE)..=high.max(FAR_SIDE)).contains(&turn) {
            self.target = turn.clamp(low, high);
        }
    }

    /// The next pulse on its way. Call it at most once a period.
    pub fn next_pulse(&mut self) -> Pulse {
        let limit =
            ((u32::from(self.channel.degrees_per_second) << 16) / PERIODS_PER_SECOND) as i32;
        self.position += (self.target - self.position).clamp(-limit, limit);
        Pulse(self.channel.pulse_at(self.position) as u16)
    }
}

impl Pulse {
    /// Sets `output`, whose period must be [`PERIOD_MICROS`], at any resolution.
    ///
    /// # Errors
    /// The output's.
    pub fn send<P: SetDutyCycle + ?Sized>(self, output: &mut P) -> Result<(), P::Error> {
        output.set_duty_cycle_fraction(self.0, PERIOD_MICROS)
    }
}
