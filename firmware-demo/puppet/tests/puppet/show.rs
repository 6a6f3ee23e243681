use crate::stage::Stage;
use cast::CHARACTERS;
use puppet::servo::CHANNELS;
use puppet::{Character, Event};

const JUNK: (&str, &[u8]) = ("junk", b"not a clip");

#[test]
fn formats_take_turns_and_keep_the_chosen_clip() {
    let stage = Stage::new(100, 15_000).press(4000..4100).run(CHARACTERS);
    let expected = [
        "0 FF7 walk",
        "3600 SF III walk",
        "4000 SF III wave",
        "7200 ALA wave",
        "10800 Civ VII wave",
        "14400 FF7 wave",
    ];
    assert_eq!(stage.programme(), expected);
}

#[test]
fn a_held_button_counts_once_and_a_press_during_a_fade_waits_for_it() {
    let stage = Stage::new(50, 3000)
        .press(100..1500)
        .press(2000..2050)
        .press(2100..2150);
    let expected = [
        "0 FF7 walk",
        "100 FF7 wave",
        "2000 FF7 jump",
        "2400 FF7 walk",
    ];
    assert_eq!(stage.run(CHARACTERS).programme(), expected);
}

#[test]
fn a_change_of_clip_fades() {
    let walking = Stage::new(20, 1500).run(CHARACTERS).pictures;
    let changing = Stage::new(20, 1500)
        .press(600..700)
        .run(CHARACTERS)
        .pictures;
    let apart = |frame: usize| {
        walking[frame]
            .figure()
            .symmetric_difference(&changing[frame].figure())
            .count()
    };
    assert_eq!(apart(29), 0);
    assert!(apart(30) * 3 < apart(55), "{} {}", apart(30), apart(55));
}

#[test]
fn motion_follows_the_clock_at_any_frame_rate() {
    // The chest turns slowly enough for its servo to keep up at both rates.
    let chest = |tick_millis| {
        Stage::new(tick_millis, 5000)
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
    for servo in 0..CHANNELS.len() {
        let widths = first.iter().map(|pulses| pulses[servo]);
        assert!(
            widths.clone().max().unwrap() - widths.min().unwrap() > 200,
            "servo {servo}"
        );
    }
    for &character in &CHARACTERS[1..] {
        let other = pulses(character);
        for servo in 0..CHANNELS.len() {
            let apart = |(a, b): (&[u16; 4], &[u16; 4])| usize::from(a[servo].abs_diff(b[servo]));
            let mean = first.iter().zip(&other).map(apart).sum::<usize>() / first.len();
            // Three degrees: the formats have different keys, and cut corners differently.
            assert!(mean <= 33, "{} servo {servo}: {mean} µs", character.format);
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
        let mut before = [1500; 4];
        for pulses in stage.run(CHARACTERS).pulses {
            for (servo, channel) in CHANNELS.iter().enumerate() {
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
fn a_bad_clip_is_told_and_skipped() {
    let robot = CHARACTERS[2];
    let cut = ("cut", &robot.clips[1].1[..100]);
    let clips = vec![JUNK, robot.clips[0], cut, robot.clips[2]].leak();
    let stage = Stage::new(50, 1000)
        .press(500..600)
        .run(&[Character { clips, ..robot }]);
    let expected = [
        "0 ALA skips junk",
        "0 ALA walk",
        "500 ALA skips cut",
        "500 ALA jump",
    ];
    assert_eq!(stage.programme(), expected);
    assert_eq!(stage.pictures.len(), 20);
}

#[test]
fn a_character_with_nothing_to_play_waits_out_its_turn() {
    let broken = Character {
        clips: &[JUNK],
        ..CHARACTERS[0]
    };
    let stage = Stage::new(100, 4000).run(&[broken, CHARACTERS[2]]);
    assert_eq!(stage.programme()[0], "0 FF7 skips junk");
    assert_eq!(stage.programme()[1..], ["3600 ALA walk"]);
    assert_eq!(stage.pulses[..36], [[1500; 4]; 36]);
}

#[test]
fn the_checksum_tells_poses_apart() {
    let checksum = |tick_millis| {
        let events = Stage::new(tick_millis, 4000).run(CHARACTERS).events;
        events.iter().find_map(|(_, event)| match event {
            Event::Played { tally, .. } => {
                Some((tally.frame_count, tally.mean_cycles(), tally.checksum))
            }
            _ => None,
        })
    };
    let (one, other) = (checksum(400).unwrap(), checksum(401).unwrap());
    assert_eq!((one.0, one.1), (9, 12_345));
    assert_eq!(other.0, 9);
    assert_ne!(one.2, other.2);
}
