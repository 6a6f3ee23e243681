use embedded_hal::pwm::{ErrorType, SetDutyCycle};
use ossicle::embedded::Axes;
use ossicle::fixed::types::I16F16;
use ossicle::{Angle, Axis, Skeleton, Transform};
use servos::{Channel, Joint, NoSuchBone, Pulse, Servo};
use std::convert::Infallible;
use std::panic::catch_unwind;

fn pulses(channel: Channel, angles: impl IntoIterator<Item = i32>) -> Vec<u16> {
    let mut servo = Servo::new(channel);
    let pulse = |angle| {
        servo.head_for(Angle::degrees(angle));
        servo.next_pulse().0
    };
    angles.into_iter().map(pulse).collect()
}

#[test]
fn a_servo_leaves_its_middle_at_its_speed_and_stops_at_its_range() {
    // 360° a second is 7.2°, or 80 µs, a pulse. The range ends at 45°.
    assert_eq!(
        pulses(Channel::USUAL, [90; 8]),
        [1580, 1660, 1740, 1820, 1900, 1980, 2000, 2000]
    );
}

#[test]
fn middle_direction_and_trim_move_the_pulse() {
    let channel = Channel {
        middle: 30,
        is_reversed: true,
        trim_micros: 25,
        ..Channel::USUAL
    };
    assert_eq!(pulses(channel, [30, 39, 39]), [1525, 1445, 1425]);
}

#[test]
fn a_range_that_leaves_out_the_middle_holds_from_the_first_pulse() {
    assert_eq!(
        pulses(
            Channel {
                range: 18..=45,
                ..Channel::USUAL
            },
            [0]
        ),
        [1700]
    );
}

#[test]
fn an_angle_that_wavers_around_a_half_turn_leaves_the_servo_at_its_end() {
    let angles = [100; 10]
        .into_iter()
        .chain([170, 179, -179, -170, 178, -175, -160]);
    assert_eq!(pulses(Channel::USUAL, angles)[9..], [2000; 8]);
}

#[test]
fn a_middle_at_a_half_turn_is_crossed_smoothly() {
    let channel = Channel {
        middle: 180,
        ..Channel::USUAL
    };
    assert_eq!(pulses(channel, [177, 180, -177]), [1467, 1500, 1533]);
}

#[test]
fn a_joint_that_spins_is_followed_on_every_turn_without_a_jump() {
    let pulses = pulses(
        Channel::USUAL,
        (0..1080).step_by(3).map(|angle| (angle + 180) % 360 - 180),
    );
    assert!(
        pulses
            .windows(2)
            .all(|pair| pair[0].abs_diff(pair[1]) <= 80)
    );
    assert_eq!(pulses[120..240], pulses[240..]);
    assert!(pulses[240..].contains(&1000) && pulses[240..].contains(&2000));
}

#[test]
fn a_servo_of_270_degrees_reaches_its_own_limits_and_no_further() {
    let channel = Channel {
        range: -135..=135,
        pulse_micros: 600..=2400,
        travel_degrees: 270,
        degrees_per_second: u16::MAX,
        ..Channel::USUAL
    };
    assert_eq!(
        pulses(channel, [-140, -135, 0, 90, 135, 149]),
        [600, 600, 1500, 2100, 2400, 2400]
    );
}

#[test]
#[allow(clippy::reversed_empty_ranges, reason = "those are the faults")]
fn an_impossible_channel_is_refused() {
    let usual = || Channel::USUAL;
    for (channel, cause) in [
        (
            Channel {
                range: -140..=140,
                ..usual()
            },
            "outside",
        ),
        (
            Channel {
                range: 0..=91,
                ..usual()
            },
            "outside",
        ),
        (
            Channel {
                range: -90..=0,
                trim_micros: -1,
                ..usual()
            },
            "outside",
        ),
        (
            Channel {
                range: 10..=-10,
                ..usual()
            },
            "empty",
        ),
        (
            Channel {
                pulse_micros: 2000..=1000,
                ..usual()
            },
            "must rise",
        ),
        (
            Channel {
                pulse_micros: 500..=20_000,
                ..usual()
            },
            "must rise",
        ),
        (
            Channel {
                travel_degrees: 0,
                ..usual()
            },
            "travel",
        ),
        (
            Channel {
                degrees_per_second: 0,
                ..usual()
            },
            "degrees_per_second",
        ),
    ] {
        let refusal = catch_unwind(|| Servo::new(channel)).unwrap_err();
        assert!(
            refusal.downcast_ref::<&str>().unwrap().contains(cause),
            "{cause}"
        );
    }
}

#[test]
fn a_joint_is_measured_against_its_parent_about_the_axes_of_the_figure() {
    // The figure stands along Z and faces −Y. The root lays the bone's own X along the figure's up.
    let axes = Axes::new(Axis::Z, Axis::MinusY, I16F16::ONE);
    let mut rest = [Transform::IDENTITY; 2];
    rest[0].rotate(Axis::Y, Angle::degrees(-90));
    let skeleton = Skeleton::new(&[Skeleton::NO_PARENT, 0], &rest)
        .unwrap()
        .with_names(&[b"hips", b"chest"]);
    let joint = |name, axis| Joint::new(name, axis, skeleton, axes, &rest);
    let mut pose = rest;
    pose[0].rotate(Axis::Z, Angle::degrees(77));
    pose[1].rotate(Axis::X, Angle::degrees(40));
    let degrees = |axis| {
        joint("chest", axis)
            .unwrap()
            .angle(&pose)
            .unwrap()
            .to_degrees()
            .round()
    };
    assert_eq!(
        [Axis::X, Axis::Y, Axis::MinusY, Axis::Z].map(degrees),
        [0, 40, -40, 0]
    );
    assert_eq!(joint("tail", Axis::X).unwrap_err(), NoSuchBone("tail"));
}

/// A 12-bit output, as on a PCA9685.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Output(u16);

impl ErrorType for Output {
    type Error = Infallible;
}

impl SetDutyCycle for Output {
    fn max_duty_cycle(&self) -> u16 {
        4096
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Infallible> {
        self.0 = duty;
        Ok(())
    }
}

#[test]
fn pulses_are_scaled_to_the_resolution_of_the_output() {
    let mut outputs = [Output(0); 4];
    for (micros, output) in [625, 1250, 1875, 2500].into_iter().zip(&mut outputs) {
        let Ok(()) = Pulse(micros).send(output);
    }
    assert_eq!(outputs, [128, 256, 384, 512].map(Output));
}
