//! Keeping time, events and root motion.

use crate::common::{Ramp, frames, ramp};
use ossicle::fixed::types::I16F16;
use ossicle::playback::{Mode, Player, RootMotion};
use ossicle::{Error, Position, Seam, Transform, Visibility};
use ossicle_test_support::seeded;
use proptest::prelude::*;

const SECOND: u32 = 1_000_000;

/// Five frames, one a second.
fn player(mode: Mode, seam: Seam, speed: i32) -> Player<Ramp> {
    Player::new(ramp(5, 1, seam), mode).with_speed(I16F16::from_num(speed))
}

fn each_second(mut player: Player<Ramp>) -> Vec<u32> {
    (0..10)
        .map(|_| player.advance(SECOND).to().frame())
        .collect()
}

fn events(player: &mut Player<Ramp>, micros: u32, list: &[(u32, char)]) -> String {
    let step = player.advance(micros);
    step.events(list, |event| event.0)
        .map(|event| event.1)
        .collect()
}

const EVERY_FRAME: [(u32, char); 5] = [(3, '3'), (0, '0'), (4, '4'), (1, '1'), (2, '2')];

#[test]
fn each_mode_does_its_own_thing_at_the_ends() {
    for (mode, seam, speed, expected) in [
        (Mode::Once, Seam::Open, 1, [1, 2, 3, 4, 4, 4, 4, 4, 4, 4]),
        (Mode::Once, Seam::Open, -1, [3, 2, 1, 0, 0, 0, 0, 0, 0, 0]),
        (Mode::Loop, Seam::Closed, 1, [1, 2, 3, 0, 1, 2, 3, 0, 1, 2]),
        (Mode::Loop, Seam::Open, 1, [1, 2, 3, 4, 0, 1, 2, 3, 4, 0]),
        (Mode::Loop, Seam::Open, -1, [4, 3, 2, 1, 0, 4, 3, 2, 1, 0]),
        (Mode::Loop, Seam::Open, 12, [2, 4, 1, 3, 0, 2, 4, 1, 3, 0]),
        (Mode::Loop, Seam::Open, 0, [0; 10]),
        (
            Mode::PingPong,
            Seam::Open,
            1,
            [1, 2, 3, 4, 3, 2, 1, 0, 1, 2],
        ),
        (
            Mode::PingPong,
            Seam::Open,
            -3,
            [1, 2, 3, 0, 3, 2, 1, 4, 1, 2],
        ),
    ] {
        assert_eq!(
            each_second(player(mode, seam, speed)),
            expected,
            "{mode:?} {seam:?} {speed}"
        );
    }
}

#[test]
fn ten_hours_of_uneven_steps_end_on_the_exact_frame() {
    let mut player = Player::new(ramp(38, 30, Seam::Closed), Mode::Loop);
    for _ in 0..10 * 3600 {
        for micros in [16_667, 333_331, 1, 650_001] {
            player.advance(micros);
        }
    }
    assert_eq!(player.position(), Position::at_frame(10 * 3600 * 30 % 37));
}

#[test]
fn a_clip_played_once_finishes_at_the_end_it_is_heading_for() {
    let mut player = player(Mode::Once, Seam::Open, 1);
    player.advance(4 * SECOND - 1);
    assert!(!player.is_finished());
    player.advance(1);
    assert!(player.is_finished());
    player.set_speed(-I16F16::ONE);
    assert!(!player.is_finished());
    player.advance(u32::MAX);
    assert_eq!(
        (player.is_finished(), player.position()),
        (true, Position::START)
    );
}

#[test]
fn seeking_is_held_to_the_clip_and_the_pose_follows() {
    let mut player = player(Mode::Once, Seam::Open, 3);
    let (mut pose, mut shown) = ([Transform::IDENTITY], [Visibility::Hidden]);
    player.seek_micros(2_500_000);
    player.sample(&mut pose).unwrap();
    player.visibility(&mut shown).unwrap();
    assert_eq!(
        (f64::from(pose[0].translation[0]), shown),
        (2.5, [Visibility::Untracked])
    );
    player.seek(Position::at_frame(99));
    assert_eq!(frames(player.position()), 4.0);
}

#[test]
fn leaving_a_loop_inside_its_seam_stops_on_the_last_frame() {
    let mut player = player(Mode::Loop, Seam::Open, 1);
    player.advance(4_500_000);
    player.set_mode(Mode::Once);
    assert_eq!(
        (player.is_finished(), frames(player.position())),
        (true, 4.0)
    );
}

#[test]
fn leaving_ping_pong_on_the_way_back_runs_out_to_the_start() {
    let mut player = player(Mode::PingPong, Seam::Closed, 1);
    player.advance(5 * SECOND);
    player.set_mode(Mode::Once);
    assert_eq!(events(&mut player, 60 * SECOND, &EVERY_FRAME), "210");
    assert!(player.is_finished());
}

#[test]
fn billions_of_laps_with_no_event_in_them_are_not_walked() {
    let mut player = Player::new(ramp(2, u32::MAX, Seam::Closed), Mode::Loop);
    let step = player.advance(SECOND);
    assert_eq!(step.laps(), u64::from(u32::MAX));
    assert_eq!(step.events([7], |&frame| frame).next(), None);
}

#[test]
fn a_clip_of_one_frame_or_none_stands_still_and_fires_once() {
    for frame_count in [0, 1] {
        for mode in [Mode::Once, Mode::Loop, Mode::PingPong] {
            let mut player = Player::new(ramp(frame_count, 30, Seam::Closed), mode);
            let fired = [0; 2].map(|_| events(&mut player, SECOND, &EVERY_FRAME));
            assert_eq!(
                (fired.concat(), player.position()),
                ("0".into(), Position::START)
            );
        }
    }
}

#[test]
fn a_long_step_delivers_every_passing_in_order() {
    for (mode, seam, speed, expected) in [
        (Mode::Once, Seam::Closed, 1, "01234"),
        (Mode::Once, Seam::Closed, -1, "43210"),
        (Mode::Loop, Seam::Closed, 1, "0123401234012"),
        (Mode::Loop, Seam::Open, 1, "01234012340"),
        (Mode::Loop, Seam::Open, -1, "4321043210"),
        (Mode::PingPong, Seam::Closed, 1, "01234321012"),
    ] {
        let fired = events(&mut player(mode, seam, speed), 10 * SECOND, &EVERY_FRAME);
        assert_eq!(fired, expected, "{mode:?} {seam:?} {speed}");
    }
}

#[test]
fn events_on_one_frame_keep_their_order_and_a_seek_skips_the_rest() {
    let list = [(2, 'b'), (1, 'x'), (2, 'a'), (9, 'y'), (2, 'b')];
    let mut player = player(Mode::Once, Seam::Closed, 1);
    player.seek(Position::at_frame(2));
    assert_eq!(events(&mut player, 0, &list), "bab");
    assert_eq!(events(&mut player, 60 * SECOND, &list), "");
}

#[test]
fn root_motion_holds_the_chosen_axes_and_starts_afresh_after_a_seek() {
    let mut player = player(Mode::Once, Seam::Closed, 1);
    let mut pose = [Transform::IDENTITY];
    let only_x = [true, false, false];
    let refused = RootMotion::new(player.cursor_mut(), 1, only_x, &mut pose);
    assert_eq!(refused.unwrap_err(), Error::NoSuchBone { index: 1 });
    let mut root = RootMotion::new(player.cursor_mut(), 0, only_x, &mut pose).unwrap();
    player.seek(Position::at_frame(2));
    let step = player.advance(SECOND);
    let delta = root.sample(player.cursor_mut(), step, &mut pose).unwrap();
    assert_eq!(delta.translation, [1, 0, 0]);
    assert_eq!(pose[0].translation, [0, 3, 0]);
}

fn modes() -> impl Strategy<Value = Mode> {
    prop::sample::select(&[Mode::Once, Mode::Loop, Mode::PingPong])
}

fn seams() -> impl Strategy<Value = Seam> {
    prop::sample::select(&[Seam::Closed, Seam::Open])
}

fn steps() -> impl Strategy<Value = Vec<u32>> {
    let whole_seconds = (0..10_u32).prop_map(|seconds| seconds * SECOND);
    prop::collection::vec(prop_oneof![0..3 * SECOND, whole_seconds], 1..12)
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn how_time_is_cut_up_changes_neither_the_place_nor_the_events(
        mode in modes(),
        seam in seams(),
        speed in prop_oneof![-200_000..200_000, Just(1 << 16), Just(-1 << 16)],
        steps in steps(),
    ) {
        let new = || player(mode, seam, 0).with_speed(I16F16::from_bits(speed));
        let (mut cut, mut whole) = (new(), new());
        let fired: String = steps.iter().map(|&step| events(&mut cut, step, &EVERY_FRAME)).collect();
        prop_assert_eq!(fired, events(&mut whole, steps.iter().sum(), &EVERY_FRAME));
        prop_assert_eq!(cut.position(), whole.position());
    }

    #[test]
    fn a_looping_root_travels_on_evenly(seam in seams(), speed in -3..=3, steps in steps()) {
        let mut player = player(Mode::Loop, seam, speed);
        let mut pose = [Transform::IDENTITY];
        let mut root = RootMotion::new(player.cursor_mut(), 0, [true; 3], &mut pose).unwrap();
        let (mut travelled, mut seconds) = (0.0, 0.0);
        for micros in steps {
            let step = player.advance(micros);
            let delta = root.sample(player.cursor_mut(), step, &mut pose).unwrap();
            travelled += f64::from(delta.translation[0]);
            seconds += f64::from(micros) / 1e6;
            prop_assert!((travelled - seconds * f64::from(speed)).abs() < 2e-5);
            prop_assert_eq!(pose[0], Transform::IDENTITY);
        }
    }

    #[test]
    fn any_rate_speed_and_step_stay_inside_the_clip(
        (frame_count, rate, speed, micros) in any::<(u32, u32, i32, [u32; 3])>(),
        mode in modes(),
    ) {
        let cursor = ramp(frame_count, rate, Seam::Open);
        let mut player = Player::new(cursor, mode).with_speed(I16F16::from_bits(speed));
        for micros in micros {
            prop_assert!(player.advance(micros).to() <= Position::at_frame(frame_count));
        }
    }
}
