//! The compressor's guarantee, and its sizes.

use crate::common::*;
use ossicle_encoders::acl::{
    Fault, RAW_WIDTH, SubTrack, Tracks, fit, play_in_floats, usual_tolerance,
};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Cause, Deviation, Motion, Note, Rig, Tolerance, Trs};
use ossicle_test_support::{corpus, seeded};
use proptest::prelude::*;
use serde::Deserialize;

/// Compresses, and checks the bound by both ways of composing transforms, in both ways of decoding
/// them, on frames and halfway between.
#[track_caller]
fn kept(rig: &Rig, motion: &Motion, bound: Tolerance) -> Tracks {
    let fitted = fit(rig, motion, bound).unwrap();
    let (file, shell) = (fitted.clip.encode().unwrap(), bound.shell_distance.unwrap());
    let halved = |motion: &Motion| motion.resampled(2.0 * motion.rate);
    for played in [play(&file), play_in_floats(&file).unwrap()] {
        let (wanted, played) = (halved(motion), halved(&played));
        let error = acl_error(rig, &wanted, &played, shell)
            .max(Deviation::between(rig, &wanted, &played, shell).distance);
        assert!(error <= fitted.deviation.distance + 1e-9, "{error}");
    }
    assert!(Some(fitted.deviation.distance) <= bound.max_error);
    assert_eq!(
        fitted.clip.format.flags() & 0xFC,
        0x3C,
        "only variable formats"
    );
    fitted.clip
}

#[test]
fn values_that_one_width_stores_exactly_keep_the_bound() {
    // Thirds, fifths and fifteenths of a range all lie on the grid of 8 bits.
    for frame_count in [4, 6, 16] {
        let walk = Motion::from_fn(30.0, frame_count, 1, |frame, _| {
            Trs::new(DVec3::X * frame as f64, DQuat::IDENTITY)
        });
        kept(&chain(1), &walk, Tolerance::new(0.01, 3.0));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn files_are_no_larger_than_acls_at_acls_own_error() {
    #[derive(Deserialize)]
    struct Row {
        clip: String,
        shell_distance: f64,
        default_bytes: usize,
        default_max_error: f64,
    }
    #[derive(Deserialize)]
    struct Joint {
        parent: isize,
    }
    let corpus = corpus("acl");
    for row in corpus.table::<Row>("compression.csv") {
        let joints = corpus.table::<Joint>(&format!("raw/{}.skeleton.csv", row.clip));
        let rig = rig(joints.iter().map(|joint| joint.parent.try_into().ok()));
        let motion = play(&corpus.read(format!("raw/{}.anim", row.clip)));
        let tracks = kept(
            &rig,
            &motion,
            Tolerance::new(row.default_max_error, row.shell_distance),
        );
        let len = tracks.encode().unwrap().len();
        assert!(len <= row.default_bytes, "{}: {len} bytes", row.clip);
    }
}

#[test]
fn segments_are_split_as_acl_splits_them() {
    let cases: [(usize, &[u32]); 6] = [
        (1, &[1]),
        (31, &[31]),
        (32, &[16, 16]),
        (48, &[24, 24]),
        (49, &[17, 16, 16]),
        (83, &[17, 17, 17, 16, 16]),
    ];
    for (frame_count, expected) in cases {
        let tracks = kept(&chain(1), &swaying(frame_count, 1), CENTIMETRES);
        assert_eq!(
            Vec::from_iter(tracks.segments.iter().map(|segment| segment.sample_count)),
            expected
        );
    }
}

#[test]
fn a_last_frame_that_repeats_the_first_is_not_stored() {
    let mut motion = swaying(41, 3);
    assert!(!compressed(&motion).format.wraps());
    let first = motion.pose(0).to_vec();
    motion.pose_mut(40).copy_from_slice(&first);
    motion.pose_mut(40)[0].translation.x += 0.005;
    let tracks = kept(&chain(3), &motion, CENTIMETRES);
    assert_eq!((tracks.format.wraps(), tracks.sample_count()), (true, 40));
}

#[test]
fn keys_on_a_straight_line_are_stripped() {
    let bent = |frame: usize| DVec3::new(frame as f64, frame.abs_diff(10) as f64, 0.0);
    let motion = Motion::from_fn(30.0, 30, 1, |frame, _| {
        Trs::new(bent(frame), DQuat::IDENTITY)
    });
    let tracks = kept(&chain(1), &motion, CENTIMETRES);
    assert_eq!(
        Vec::from_iter(tracks.segments[0].stored_samples()),
        [0, 10, 29]
    );
}

#[test]
fn one_frame_needs_only_constants_and_defaults() {
    let tracks = kept(&chain(2), &swaying(1, 2), CENTIMETRES);
    assert!(matches!(
        tracks.bones[1],
        [
            SubTrack::Constant(_),
            SubTrack::Constant(_),
            SubTrack::Default
        ]
    ));
    assert_eq!(tracks.frame_count(), 1);
}

#[test]
fn no_bones_give_the_empty_clip() {
    let file = compressed(&swaying(10, 0)).encode().unwrap();
    assert_eq!((file.len(), play(&file).bone_count()), (84 + 16 + 15, 0));
}

#[test]
fn a_clip_of_65536_frames_keeps_the_bound() {
    let tracks = kept(&chain(1), &swaying(65_536, 1), CENTIMETRES);
    assert_eq!(
        (tracks.frame_count(), tracks.segments.len()),
        (65_536, 4095)
    );
}

#[test]
fn a_long_chain_keeps_the_bound_with_quantised_rotations() {
    let tracks = kept(&chain(300), &swaying(4, 300), Tolerance::new(0.1, 3.0));
    assert!(
        tracks.segments[0]
            .runs
            .iter()
            .all(|run| run.slot.width < RAW_WIDTH)
    );
}

#[test]
fn parents_may_follow_their_children() {
    kept(
        &rig([Some(2), Some(0), None, Some(2)]),
        &swaying(20, 4),
        CENTIMETRES,
    );
}

#[test]
fn a_bound_that_a_rebuilt_w_cannot_keep_is_refused_or_if_it_is_the_usual_one_loosened() {
    let near_half_turn = |frame: usize, _| {
        let angle = std::f64::consts::PI - 1e-4 * (frame * frame) as f64;
        Trs::new(DVec3::ZERO, DQuat::from_rotation_z(angle))
    };
    let motion = Motion::from_fn(30.0, 30, 1, near_half_turn);
    kept(&chain(1), &motion, Tolerance::new(1e-3, 1.0));
    let refusal = fit(&chain(1), &motion, Tolerance::new(1e-6, 1.0)).unwrap_err();
    assert!(matches!(refusal.cause, Cause::BoundTooTight(1e-5..1e-3)));

    let mut far_skin = Tolerance::default();
    far_skin.shell_distance = Some(100.0);
    let fitted = fit(&chain(1), &motion, far_skin).unwrap();
    assert!(
        matches!(fitted.notes[..], [Note::BoundLoosened(to)] if fitted.deviation.distance <= to)
    );
}

#[test]
fn a_bone_that_points_backwards_keeps_a_tight_bound() {
    for tilt in 1..40 {
        let mut motion = swaying(8, 2);
        let axis = DQuat::from_rotation_x(0.013 * f64::from(tilt)) * DVec3::Z;
        for frame in 0..8 {
            motion.pose_mut(frame)[0].rotation = DQuat::from_axis_angle(axis, std::f64::consts::PI);
        }
        kept(&chain(2), &motion, Tolerance::new(0.004, 3.0));
    }
}

#[test]
fn a_bound_that_floats_cannot_keep_is_refused_with_one_that_they_can() {
    let motion = swaying(5, 3);
    let error = fit(&chain(3), &motion, Tolerance::new(1e-12, 3.0)).unwrap_err();
    let Cause::BoundTooTight(least) = error.cause else {
        panic!("{error}")
    };
    assert!(error.bone.is_some() && error.frame.is_some() && least < 1e-4);
    kept(&chain(3), &motion, Tolerance::new(least, 3.0));
}

#[test]
fn what_cannot_be_compressed_is_refused_by_name() {
    let cause = |motion: &Motion, bound| {
        fit(&chain(motion.bone_count()), motion, bound)
            .unwrap_err()
            .cause
    };
    let mut far = swaying(2, 1);
    far.pose_mut(1)[0].translation.z = 1e20;
    assert_eq!(cause(&far, CENTIMETRES), Cause::ValueOutOfRange);
    assert_eq!(cause(&swaying(0, 1), CENTIMETRES), Cause::NoFrames);
    assert_eq!(
        cause(&swaying(1, 65_536), CENTIMETRES),
        Cause::Acl(Fault::TooManyBones(65_536))
    );
    for bound in [
        Tolerance::new(0.0, 3.0),
        Tolerance::new(f64::NAN, 3.0),
        Tolerance::new(0.01, -1.0),
    ] {
        assert_eq!(cause(&swaying(2, 1), bound), Cause::BadTolerance);
    }
}

#[test]
fn the_default_bound_follows_the_unit() {
    for (units_per_metre, expected) in [
        (100.0, Tolerance::new(0.01, 8.3)),
        (1.0, Tolerance::new(0.0001, 0.083)),
        (1000.0, Tolerance::new(0.1, 83.0)),
    ] {
        let scene = ossicle_encoders::demo::scene(
            &ossicle_encoders::Axes::GLTF.with_units_per_metre(units_per_metre),
            5.0,
        );
        assert_eq!(usual_tolerance(&scene.rig, &scene.motions[0]), expected);
    }
}

/// A bone's parent, and for each kind a centre and how far it swings.
type Recipe = (prop::sample::Index, [([f64; 3], f64); 3]);

fn recipe() -> impl Strategy<Value = Recipe> {
    let swing = prop::sample::select(&[0.0, 1e-5, 1e-3, 0.1, 1.0][..]);
    (
        any::<prop::sample::Index>(),
        prop::array::uniform3((prop::array::uniform3(-1.0..1.0), swing)),
    )
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_motion_keeps_any_bound(
        recipes in prop::collection::vec(recipe(), 1..7),
        frame_count in 1..70usize,
        speed in 0.0..1.0f64,
        exponent in -3.0..0.5f64,
    ) {
        let parents = recipes.iter().enumerate().map(|(bone, recipe)| recipe.0.index(bone + 1).checked_sub(1));
        let motion = Motion::from_fn(30.0, frame_count, recipes.len(), |frame, bone| {
            let wave = DVec3::new(1.0, 0.7, 0.4).map(|pace| (frame as f64 * speed * pace).sin());
            let [turn, offset, stretch] = recipes[bone].1.map(|(centre, swing)| DVec3::from(centre) + wave * swing);
            Trs { translation: offset * 10.0, rotation: DQuat::from_scaled_axis(turn * 3.0), scale: 1.0 + stretch * 0.8 }
        });
        kept(&rig(parents), &motion, Tolerance::new(10f64.powf(exponent), 3.0));
    }
}
