//! Durations, seams and resampling.

use ossicle::{Seam, Visibility};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Motion, Rig, Trs, demo};

/// One bone that visits these places along X, ten a second.
fn visiting(places: &[f64], seam: Option<Seam>) -> Motion {
    let mut motion = Motion::from_fn(10.0, places.len(), 1, |frame, _| {
        Trs::new(DVec3::X * places[frame], DQuat::IDENTITY)
    });
    motion.seam = seam;
    motion
}

/// To a millionth.
fn places(motion: &Motion) -> Vec<f64> {
    (motion
        .track(0)
        .map(|it| (it.translation.x * 1e6).round() / 1e6))
    .collect()
}

#[test]
fn an_open_loop_lasts_until_it_is_back_at_its_start() {
    let open = visiting(&[0.0, 4.0, 8.0], Some(Seam::Open));
    let closed = visiting(&[0.0, 4.0, 8.0, 0.0], Some(Seam::Closed));
    assert_eq!(
        (&open.clone().closed(), &closed.clone().opened()),
        (&closed, &open)
    );
    for motion in [&open, &closed] {
        let found = [-1.0, 0.05, 0.25, 0.3, 9.0].map(|at| motion.pose_at(at)[0].translation.x);
        assert_eq!((motion.duration(), found), (0.3, [0.0, 2.0, 4.0, 0.0, 0.0]));
    }
    let once = visiting(&[0.0, 4.0, 8.0], None);
    assert_eq!(
        (once.duration(), once.pose_at(9.0)[0].translation.x),
        (0.2, 8.0)
    );
    assert_eq!(
        (&once.clone().closed(), &once.clone().opened()),
        (&once, &once)
    );
}

#[test]
fn resampling_stretches_a_loop_but_keeps_the_speed_of_any_other_clip() {
    let at_8 = |places_before: &[f64], seam| places(&visiting(places_before, seam).resampled(8.0));
    assert_eq!(at_8(&[0.0, 4.0, 8.0, 12.0], None), [0.0, 5.0, 12.0]);
    assert_eq!(
        at_8(&[0.0, 4.0, 8.0, 0.0], Some(Seam::Closed)),
        [0.0, 6.0, 0.0]
    );
    assert_eq!(at_8(&[0.0, 4.0, 8.0], Some(Seam::Open)), [0.0, 6.0]);
}

#[test]
fn resampling_keeps_the_name_the_seam_and_what_is_hidden() {
    let mut motion = visiting(&[0.0, 4.0, 8.0], Some(Seam::Open)).named("blink");
    motion.visibility_mut(1)[0] = Visibility::Hidden;
    let tripled = motion.resampled(30.0);
    let hidden = (0..9).filter(|&frame| tripled.visibility(frame) == [Visibility::Hidden]);
    assert_eq!(Vec::from_iter(hidden), [3, 4, 5]);
    assert_eq!(tripled.resampled(10.0), motion);
}

#[test]
fn poses_tell_a_closed_loop_from_an_open_one_and_from_no_loop() {
    let seam = |places: &[f64]| visiting(places, None).seam_by_poses(&Rig::unparented(1));
    assert_eq!(
        seam(&[0.0, 0.7, 1.0, 0.7, 0.0, -0.7, -1.0, -0.7]),
        Some(Seam::Open)
    );
    assert_eq!(seam(&[0.0, 0.7, 1.0, 0.7, 1e-5]), Some(Seam::Closed));
    for once in [
        &[0.0, 1.0, 2.0, 3.0][..],
        &[0.0, 1.0, 2.0, 1.0, 0.05],
        &[3.0; 5],
        &[0.0, 1.0],
        &[],
    ] {
        assert_eq!(seam(once), None, "{once:?}");
    }
    let robot = demo::scene(&Axes::GLTF, 30.0);
    let walk = &robot.motions[0];
    assert_eq!(walk.seam_by_poses(&robot.rig), Some(Seam::Closed));
    assert_eq!(
        walk.clone().opened().seam_by_poses(&robot.rig),
        Some(Seam::Open)
    );
}
