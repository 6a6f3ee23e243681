use embedded_hal::pwm::{ErrorType, SetDutyCycle};
use puppet::servo::{Channel, Degrees, Pulses, Servo};
use std::convert::Infallible;

fn pulses(channel: Channel, angles: impl IntoIterator<Item = i32>) -> Vec<u16> {
    let mut servo = Servo::new(channel);
    let pulse = |angle| {
        servo.follow(Degrees::from_num(angle));
        servo.next_pulse()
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
    let Ok(()) = Pulses([625, 1250, 1875, 2500]).send(outputs.each_mut().map(|output| output as _));
    assert_eq!(outputs, [128, 256, 384, 512].map(Output));
}
