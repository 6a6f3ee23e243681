use crate::stage::Stage;
use cast::{CHARACTERS, SERVOS};
use ossicle::Error;
use servos::{Channel, Servo};

#[test]
fn formats_take_turns_and_keep_the_chosen_clip() {
    let stage = Stage::new(100, 10_000).press(3000..3100).run(CHARACTERS);
    let expected = [
        "0 FF7 walk",
        "2400 SF III walk",
        "3000 wave",
        "4800 ALA wave",
        "7200 Civ VII wave",
        "9600 FF7 wave",
    ];
    assert_eq!(stage.log, expected);
}

#[test]
fn a_held_button_counts_once_and_a_fade_can_be_interrupted_and_outlasts_its_turn() {
    let stage = Stage::new(50, 3000)
        .press(100..1500)
        .press(2100..2150)
        .press(2200..2250);
    let expected = [
        "0 FF7 walk",
        "100 wave",
        "2100 jump",
        "2200 walk",
        "2550 SF III walk",
    ];
    assert_eq!(stage.run(CHARACTERS).log, expected);
}

#[test]
fn motion_follows_the_clock_at_any_frame_rate() {
    // The chest turns slowly enough for its servo to keep up at both rates.
    let chest = |tick_millis| {
        Stage::new(tick_millis, 4000)
            .run(CHARACTERS)
            .pulses
            .pop()
            .unwrap()[3]
    };
    assert_eq!(chest(20), chest(25));
    assert_ne!(chest(20), 1500);
}

#[test]
fn every_format_moves_the_servos_alike() {
    let pulses = |character| {
        Stage::new(20, 6000)
            .press(1200..1300)
            .press(3700..3800)
            .run(&[character])
            .pulses
    };
    let first = pulses(CHARACTERS[0]);
    for servo in 0..SERVOS.len() {
        let widths = first.iter().map(|pulses| pulses[servo]);
        assert!(
            widths.clone().max().unwrap() - widths.min().unwrap() > 200,
            "servo {servo}"
        );
    }
    for &character in &CHARACTERS[1..] {
        let other = pulses(character);
        for servo in 0..SERVOS.len() {
            let apart = |(a, b): (&Vec<u16>, &Vec<u16>)| usize::from(a[servo].abs_diff(b[servo]));
            let mean = first.iter().zip(&other).map(apart).sum::<usize>() / first.len();
            // Three degrees: the formats have different keys, and cut corners differently.
            assert!(mean <= 33, "servo {servo}: {mean} µs");
        }
    }
}

#[test]
fn a_servo_turns_as_far_as_its_joint() {
    // Half a stride swings the left arm back by 1.1 radians, which is 63° and 700 µs.
    let pulses = Stage::new(20, 1800).run(&CHARACTERS[3..]).pulses;
    let swing = i32::from(pulses[89][0]) - i32::from(pulses[59][0]);
    assert!((swing - 700).abs() <= 11, "{swing}");
}

#[test]
fn no_servo_jumps_at_the_start_or_between_clips_and_formats_or_after_a_stall() {
    for tick_millis in [20, 700] {
        let presses = (1..10).map(|press| press * 1400);
        let stage = presses.fold(Stage::new(tick_millis, 15_000), |stage, at| {
            stage.press(at..at + 100)
        });
        let mut before = vec![1500; 4];
        for pulses in stage.run(CHARACTERS).pulses {
            for (servo, channel) in SERVOS.iter().map(Servo::channel).enumerate() {
                let limit = (channel.degrees_per_second * 2).div_ceil(9);
                assert!(
                    pulses[servo].abs_diff(before[servo]) <= limit,
                    "{before:?} {pulses:?}"
                );
            }
            before = pulses;
        }
    }
}

#[test]
fn a_servo_whose_bone_is_missing_is_told_and_stays_parked() {
    let (mut stage, mut memory) = (
        Stage::new(20, 500),
        vec![0; puppet::memory_words(CHARACTERS)],
    );
    let mut servos = [Servo::new(Channel {
        bone: "tail",
        ..Channel::USUAL
    })];
    puppet::perform(CHARACTERS, &mut servos, &mut memory, &mut stage).unwrap();
    assert_eq!(stage.log, ["0 no tail", "0 FF7 walk"]);
    assert_eq!(stage.pulses, [[1500]; 25]);
}

#[test]
fn too_little_memory_is_refused_with_what_is_needed() {
    let needed = puppet::memory_words(&CHARACTERS[..1]);
    let result = puppet::perform(
        CHARACTERS,
        &mut [],
        &mut vec![0; needed - 1],
        &mut Stage::new(20, 20),
    );
    assert_eq!(result, Err(Error::BufferTooSmall { needed }));
}
