//! Changing part of a stored clip, and its rate.

use crate::common::decode;
use crate::tree::{ONE, format_1, format_2};
use ossicle::{Seam, Visibility};
use ossicle_encoders::ala::{Channel, Clip, Fault};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Channels, Edit, Motion, Rig};
use ossicle_test_support::corpus;

const ARM: usize = 1;
const HAND: usize = 2;

/// The constructed clip, on a rig with one bone before its own and one after.
fn stored() -> (Clip, Rig, Motion) {
    let (clip, rig) = (decode(&format_2().bytes()), Rig::unparented(4));
    let motion = clip.motion(&rig).unwrap();
    (clip, rig, motion)
}

/// Cut short, or held on its last frame.
fn resized(motion: &Motion, frame_count: usize) -> Motion {
    let held = |frame: usize| frame.min(motion.frame_count() - 1);
    let mut resized = Motion::from_fn(
        motion.rate,
        frame_count,
        motion.bone_count(),
        |frame, bone| motion.pose(held(frame))[bone],
    );
    for frame in 0..frame_count {
        resized
            .visibility_mut(frame)
            .copy_from_slice(motion.visibility(held(frame)));
    }
    resized
}

fn refit(clip: &Clip, rig: &Rig, motion: &Motion, edited: &[(usize, Channel)]) -> Clip {
    let touched = |bone| Channels {
        translation: edited.contains(&(bone, Channel::Translation)),
        rotation: edited.contains(&(bone, Channel::Rotation)),
        scale: edited.contains(&(bone, Channel::Scale)),
    };
    let touched = Vec::from_iter((0..rig.bone_count()).map(touched));
    let fitted = clip.refit(&Edit::new(rig, motion, &touched)).unwrap();
    decode(&fitted.clip.encode().unwrap())
}

#[test]
#[ignore = "needs the corpus"]
fn with_nothing_edited_real_clips_keep_their_bytes() {
    let corpus = corpus("ala");
    for name in [
        "mara_move",
        "stub_7_frames",
        "transport_permuted",
        "venator_negative_zero",
        "visible_and_step",
        "factory_all_visible",
        "arc170_no_flag",
        "tower_one_frame",
    ] {
        let file = corpus.read(format!("{name}.ala"));
        let clip = decode(&file);
        let rig = Rig::unparented(clip.bones.len() + 1);
        let touched = vec![Channels::NONE; rig.bone_count()];
        let same = clip
            .refit(&Edit::new(&rig, &clip.motion(&rig).unwrap(), &touched))
            .unwrap();
        assert!(same.clip.encode().unwrap() == file, "{name}");
    }
}

#[test]
fn an_edit_changes_its_own_channel_and_axis_alone() {
    let (mut clip, rig, mut motion) = stored();
    motion.pose_mut(1)[ARM].translation.x = -70.0;
    motion.pose_mut(1)[ARM].scale.x += 0.01;
    let edited = refit(&clip, &rig, &motion, &[(ARM, Channel::Translation)]);
    let (old, new) = (&clip.bones[0].translation, &edited.bones[0].translation);
    assert!((new.value(1).x + 70.0).abs() <= new.resolution().x / 2.0);
    assert_eq!((new.offset[2], new.step[2]), (old.offset[2], old.step[2]));
    assert_eq!(new.keys.as_ref().unwrap()[2][2], 40000);
    clip.bones[0].translation = new.clone();
    assert_eq!(edited, clip);
}

#[test]
fn frames_of_an_edited_rotation_that_did_not_change_keep_their_words() {
    let (clip, rig, mut motion) = stored();
    motion.pose_mut(1)[ARM].rotation *= -1.0;
    motion.pose_mut(2)[ARM].rotation = DQuat::IDENTITY;
    let edited = refit(&clip, &rig, &motion, &[(ARM, Channel::Rotation)]);
    let expected = vec![[0, 0, 0, ONE], [0, 0, -23170, -23170], [0, 0, 0, -ONE]];
    assert_eq!(edited.bones[0].rotation.keys, Some(expected));
}

#[test]
fn a_still_bone_gains_tracks_and_a_missing_one_is_added_in_order() {
    let (clip, rig, mut motion) = stored();
    motion.pose_mut(2)[HAND].scale = DVec3::splat(3.0);
    motion.pose_mut(2)[0].translation.y = 5.0;
    motion.visibility_mut(0)[3] = Visibility::Hidden;
    let edited = refit(
        &clip,
        &rig,
        &motion,
        &[(HAND, Channel::Scale), (0, Channel::Translation)],
    );
    assert_eq!(
        Vec::from_iter(edited.bones.iter().map(|bone| bone.index)),
        [0, 1, 2, 3]
    );
    assert_eq!(edited.bones[ARM], clip.bones[0]);
    assert_eq!(edited.bones[HAND].flag, Some(0));
    let played = edited.motion(&rig).unwrap();
    assert!(
        played.pose(2)[HAND]
            .scale
            .abs_diff_eq(DVec3::splat(3.0), 2e-5)
    );
    assert!((played.pose(2)[0].translation.y - 5.0).abs() < 4e-5);
    assert_eq!(
        [0, 1].map(|frame| played.visibility(frame)[3]),
        [Visibility::Hidden, Visibility::Visible]
    );
}

#[test]
fn a_longer_clip_keeps_its_old_frames_and_cut_again_is_the_original() {
    let (clip, rig, motion) = stored();
    let mut longer = resized(&motion, 11);
    longer.pose_mut(10)[HAND].translation.x += 2e-6;
    let edited = refit(&clip, &rig, &longer, &[]);
    assert_eq!(edited.bones[1], clip.bones[1]);
    assert_eq!(
        edited.bones[0].translation.keys.as_ref().unwrap()[2..],
        [[8, 0, 40000]; 9]
    );
    assert_eq!(edited.bones[0].steps.as_ref().unwrap().frames.len(), 11);
    assert_eq!(refit(&edited, &rig, &motion, &[]), clip);
}

#[test]
fn added_frames_outside_a_stored_range_are_not_lost() {
    let (clip, rig, motion) = stored();
    let mut longer = resized(&motion, 4);
    longer.pose_mut(3)[ARM].translation.x = -9.0;
    longer.pose_mut(3)[HAND].rotation = DQuat::IDENTITY;
    longer.pose_mut(3)[3].translation.z = 1.0;
    let fitted = clip
        .refit(&Edit::new(&rig, &longer, &[Channels::NONE; 4]))
        .unwrap();
    assert!(fitted.deviation.distance < 1e-4, "{}", fitted.deviation);
    assert_eq!(
        fitted.clip.bones[0].translation.keys.as_ref().unwrap()[1][1..],
        [8, 65535]
    );
}

#[test]
fn retiming_keeps_old_keys_and_fills_in_the_shortest_way() {
    for file in [format_1().bytes(), format_2().bytes()] {
        let clip = decode(&file);
        let retimed = decode(
            &clip
                .retimed(2, Seam::Closed)
                .unwrap()
                .clip
                .encode()
                .unwrap(),
        );
        assert_eq!((retimed.frame_count, retimed.rate), (5, 60.0));
        let arm = &retimed.bones[0];
        let translations = [
            [0, 0, 0],
            [2, 4, 32768],
            [4, 8, 65535],
            [6, 4, 52768],
            [8, 0, 40000],
        ];
        assert_eq!(arm.translation.keys.as_ref().unwrap(), &translations);
        let rotations = [
            [0, 0, 0, ONE],
            [0, 0, 12539, 30273],
            [0, 0, -23170, -23170],
            [0, 0, -30273, -12539],
            [0, 0, ONE, 0],
        ];
        assert_eq!(arm.rotation.keys.as_ref().unwrap(), &rotations);
        assert_eq!(
            arm.visibility.as_ref().unwrap().frames,
            [true, true, false, false, true]
        );
        assert_eq!(retimed.bones[1], clip.bones[1]);
        assert_eq!(
            clip.retimed(1, Seam::Closed)
                .unwrap()
                .clip
                .encode()
                .unwrap(),
            file
        );
    }
}

#[test]
fn an_open_loop_is_closed_with_frames_from_its_last_to_its_first() {
    let retimed = stored().0.retimed(4, Seam::Open).unwrap().clip;
    assert_eq!(retimed.frame_count, 13);
    assert_eq!(
        retimed.bones[0].scale.keys.as_ref().unwrap()[8..],
        [[4; 3], [3; 3], [2; 3], [1; 3], [0; 3]]
    );
    let again = retimed.retimed(2, Seam::Open).unwrap().clip;
    assert_eq!(again.frame_count, 25, "a closed loop gains nothing");
    assert_eq!(
        retimed.retimed(u32::MAX, Seam::Open),
        Err(Fault::TooManyFrames.into())
    );
}
