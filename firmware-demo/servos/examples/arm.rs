//! A 270° servo follows the robot's right arm as it waves.

#[allow(dead_code, reason = "the mesh is not needed")]
#[rustfmt::skip]
#[path = "../../../examples/character/robot.rs"]
mod robot;

use embedded_hal::pwm::{ErrorType, SetDutyCycle};
use ossicle::{Animator, Axis, Fade};
use servos::{Channel, PERIOD_MICROS, Servo};
use std::{convert::Infallible, error::Error};

const SHOULDER: Servo = Servo::new(Channel {
    bone: "right_arm",
    axis: Axis::Z,
    range: -135..=45,
    travel_degrees: 270,
    ..Channel::USUAL
});

fn main() -> Result<(), Box<dyn Error>> {
    let mut animator =
        Animator::<{ robot::BONE_COUNT }, { robot::SCRATCH_WORDS }>::new(&robot::CHARACTER);
    let (mut shoulder, mut pin) = (SHOULDER, Printer);
    shoulder.attach(
        robot::SKELETON,
        robot::CHARACTER.axes,
        robot::SKELETON.rest(),
    )?;
    animator.fade_to(robot::WAVE, Fade::CUT)?;
    for _ in 0..50 {
        animator.advance(PERIOD_MICROS.into())?;
        shoulder.follow(animator.pose()).send(&mut pin)?;
    }
    Ok(())
}

/// Stands in for a PWM channel that counts microseconds.
struct Printer;

impl ErrorType for Printer {
    type Error = Infallible;
}

impl SetDutyCycle for Printer {
    fn max_duty_cycle(&self) -> u16 {
        PERIOD_MICROS
    }

    fn set_duty_cycle(&mut self, micros: u16) -> Result<(), Infallible> {
        println!("{micros} µs");
        Ok(())
    }
}
