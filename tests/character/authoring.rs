//! What every `author` keeps: speed, period, the bind pose and names.

use crate::written::Format;
use ossicle::Seam;
use ossicle_encoders::glam::{DAffine3, DQuat, DVec3};
use ossicle_encoders::{
    Axes, Bone, Cause, Character, Deviation, Motion, Rig, Tolerance, Trs, demo, ff7,
    name_from_bytes, name_to_bytes, x8an,
};
use ossicle_test_support::seeded;
use proptest::prelude::*;

/// The robot in FF7's unit, which is the coarsest. Its first clip takes 1.2 s.
fn robot(rate: f64) -> Character {
    demo::scene(&Axes::FF7, rate)
}

fn furthest(a: &[DAffine3], b: &[DAffine3], shell_distance: f64) -> f64 {
    let errors = a.iter().zip(b).flat_map(|(a, b)| {
        let points = DVec3::AXES.map(|axis| axis * shell_distance);
        points.map(|point| {
            a.transform_point3(point)
                .distance(b.transform_point3(point))
        })
    });
    errors.fold(0.0, f64::max)
}

#[test]
fn a_clip_keeps_its_duration_and_strays_no_more_than_is_reported() {
    let seams = [None, Some(Seam::Closed), Some(Seam::Open)];
    for (rate, seam) in [10.0, 50.0]
        .into_iter()
        .flat_map(|rate| seams.map(|it| (rate, it)))
    {
        let mut robot = robot(rate);
        let mut walk = robot.motions.swap_remove(0);
        match seam {
            Some(Seam::Open) => walk = walk.opened(),
            _ => walk.seam = seam,
        }
        robot.motions = vec![walk.clone()];
        for format in Format::ALL {
            let written = format.write(&robot);
            let (rig, mut played, players_seam) = written.play();
            played.seam = seam.map(|_| players_seam);
            assert!(
                (played.duration() - 1.2).abs() < 1e-9,
                "{format:?} {rate} {seam:?}"
            );
            let error = |(frame, pose)| {
                let found = rig.to_model_space(&played.pose_at(frame as f64 / rate));
                let wanted = robot.rig.to_model_space(pose);
                furthest(&written.bones(&found), &wanted, robot.rig.shell_distance())
            };
            let error = walk.poses().enumerate().map(error).fold(0.0, f64::max);
            let reported = written.authored.deviations[0].distance;
            assert!(
                error <= reported + 1e-4,
                "{format:?} {rate}: {error} {reported}"
            );
            assert!(
                reported < 0.02 * robot.rig.size(),
                "{format:?} {rate}: {reported}"
            );
        }
    }
}

#[test]
fn fitting_resamples_and_counts_that_against_the_bound() {
    let rig = Rig::unparented(1);
    let shaking = Motion::from_fn(60.0, 61, 1, |frame, _| {
        Trs::new(DVec3::X * (8 * (frame % 2)) as f64, DQuat::IDENTITY)
    });
    let fitted = ff7::fit(&rig, &shaking, Tolerance::default()).unwrap();
    assert_eq!(
        (fitted.clip.frame_count(), fitted.deviation.distance),
        (16, 8.0)
    );
    let bound = Tolerance::within(1.0);
    let refusals = [
        ff7::fit(&rig, &shaking, bound).map(drop),
        x8an::fit(&rig, &shaking, 0, bound).map(drop),
    ];
    assert_eq!(
        refusals.map(|it| it.unwrap_err().cause),
        [Cause::BoundTooTight(8.0); 2]
    );

    let mut character = Character::new(rig, Axes::FF7);
    character.motions.push(shaking);
    let at_60 = [
        ff7::author_at(&character, ff7::Platform::Psx, bound, 60.0),
        x8an::author_at(&character, x8an::Layout::X8an, bound, 60.0),
    ];
    assert_eq!(at_60.map(|it| it.unwrap().deviations[0].distance), [0.0; 2]);
}

#[test]
fn a_rate_that_would_take_endless_frames_is_refused_at_once() {
    let slow = Motion::from_fn(1e-12, 2, 1, |_, _| Trs::IDENTITY);
    let refusal = ff7::fit(&Rig::unparented(1), &slow, Tolerance::default()).unwrap_err();
    assert_eq!(refusal, ff7::Fault::ClipTooLong.into());
}

#[test]
fn the_written_bind_pose_is_the_characters_and_not_a_frame() {
    let robot = robot(15.0);
    for format in Format::ALL {
        let written = format.write(&robot);
        let bound = written.play().0.to_model_space(&written.authored.bind_pose);
        assert_eq!(bound.len(), written.authored.bind_pose.len());
        let error = furthest(&written.bones(&bound), &robot.rig.to_model_space(&[]), 50.0);
        let allowed = if format == Format::Ff7 { 1.5 } else { 1e-9 };
        assert!(error < allowed, "{format:?}: {error}");
    }
}

#[test]
fn names_in_a_code_page_keep_their_bytes_and_may_repeat() {
    let mut robot = robot(15.0);
    let name = b"\x8D\xB6\x98\x72 \xE9paule";
    let renamed = |bone: &Bone| Bone {
        name: name_from_bytes(name),
        ..bone.clone()
    };
    robot.rig = Rig::new(robot.rig.bones().iter().map(renamed).collect()).unwrap();
    for format in [Format::Ala, Format::Acl] {
        let written = format.write(&robot);
        let mut places = written.authored.animations[0].windows(name.len());
        assert!(places.any(|it| it == name), "{format:?}");
        let rig = written.play().0;
        for &number in &written.authored.bone_numbers {
            assert_eq!(name_to_bytes(&rig.bones()[number].name), name);
        }
    }
}

#[test]
fn the_shell_distance_is_a_twentieth_of_the_size_in_the_bones_own_unit() {
    assert_eq!(Rig::unparented(3).shell_distance(), 0.05);
    let mut bones = demo::scene(&Axes::GLTF.with_units_per_metre(100.0), 5.0)
        .rig
        .bones()
        .to_vec();
    assert_eq!(Rig::new(bones.clone()).unwrap().shell_distance(), 8.3);
    bones[0].rest.scale = DVec3::splat(0.01);
    let in_metres = Rig::new(bones).unwrap();
    assert!((in_metres.size() - 1.67).abs() < 0.01);
    assert_eq!(
        Tolerance::within(1.0).resolved(&in_metres),
        Tolerance::new(1.0, 8.3)
    );
}

#[test]
fn a_value_that_is_no_number_is_the_worst_error() {
    let at = |x: [f64; 3]| {
        Motion::from_fn(30.0, 3, 1, |frame, _| {
            Trs::new(DVec3::X * x[frame], DQuat::IDENTITY)
        })
    };
    let worst = Deviation::between(
        &Rig::unparented(1),
        &at([0.0; 3]),
        &at([1.0, f64::NAN, 9.0]),
        1.0,
    );
    assert!(worst.distance.is_nan() && worst.frame == 1, "{worst}");
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_bytes_survive_as_a_name(
        // These make UTF-8, broken UTF-8, and the very characters that stand for bytes.
        bytes in prop::collection::vec(prop::sample::select(b"a\0\xC3\xA9\xEF\x9E\x9F\x80\xFF"), 0..8),
    ) {
        prop_assert_eq!(name_to_bytes(&name_from_bytes(&bytes)), bytes);
    }
}
