//! Values to bytes, exactly.

use crate::common::*;
use ossicle::acl::Format;
use ossicle_encoders::acl::{
    Body, Clip, Container, Fault, Layout, Metadata, SubTrack, Tracks, author, bind_pose,
};
use ossicle_encoders::glam::DQuat;
use ossicle_encoders::{Cause, Rig, Tolerance, Trs};
use ossicle_test_support::corpus;

#[test]
#[ignore = "needs the corpus"]
fn every_vector_is_rebuilt_from_its_values() {
    let corpus = corpus("acl");
    for name in vectors(&corpus) {
        let file = corpus.read(&name);
        assert!(decode(&file).encode().unwrap() == file, "{name}");
    }
}

#[test]
fn the_hash_is_computed_and_not_carried_over() {
    let file = compressed(&swaying(40, 3)).encode().unwrap();
    let mut damaged = file.clone();
    damaged[4] ^= 1;
    assert_eq!(decode(&damaged).encode().unwrap(), file);
}

#[test]
fn every_layout_is_rebuilt_and_plays_within_its_reported_error() {
    let scene = robot(30.0);
    for layout in [Layout::Named, Layout::Bare, Layout::CivV0, Layout::CivV1] {
        let authored = author(&scene, layout, Tolerance::default()).unwrap();
        assert_eq!(authored.animations.len(), scene.motions.len());
        for (clip, file) in authored.animations.iter().enumerate() {
            assert!(decode(file).encode().unwrap() == *file, "{layout:?}");
            let error = acl_error(
                &scene.rig,
                &scene.motions[clip],
                &play(file),
                scene.rig.shell_distance(),
            );
            assert!(
                error <= authored.deviations[clip].distance + 1e-9 && error <= 0.01,
                "{layout:?}: {error}"
            );
        }
    }
}

#[test]
fn named_tracks_give_their_joints_back() {
    let scene = robot(15.0);
    let file = &author(&scene, Layout::Named, Tolerance::default())
        .unwrap()
        .animations[0];
    let joints = ossicle::acl::Clip::parse(file).unwrap().joints();
    let stored: Vec<_> = joints
        .map(|joint| (joint.name, joint.parent.map(usize::from)))
        .collect();
    let bones = scene.rig.bones().iter();
    assert_eq!(
        stored,
        Vec::from_iter(bones.map(|bone| (bone.name.as_bytes(), bone.parent)))
    );
}

#[test]
fn named_tracks_hold_the_bind_pose_and_play_alike_for_a_decoder_that_ignores_it() {
    let mut robot = robot(15.0);
    let mut bones = robot.rig.bones().to_vec();
    // No clip has these, so they must not stand in for what the clips leave at the identity.
    bones[6].rest.scale *= 2.0;
    bones[6].rest.rotation = DQuat::from_rotation_x(1.0);
    robot.rig = Rig::new(bones).unwrap();
    for frame in 0..robot.motions[0].frame_count() {
        robot.motions[0].pose_mut(frame)[6] = Trs::IDENTITY;
    }
    let stored =
        |file: &[u8]| bind_pose(ossicle::acl::Clip::parse(file).unwrap().tracks().unwrap());
    let file = author(&robot, Layout::Named, CENTIMETRES)
        .unwrap()
        .animations
        .remove(0);
    let pairs = stored(&file)
        .unwrap()
        .into_iter()
        .zip(robot.rig.rest_pose());
    assert_eq!(pairs.filter(|(a, b)| gap(a, b) < 1e-5).count(), 16);

    let mut bare = decode(&file).tracks().unwrap().clone();
    bare.metadata = None;
    let bare = bare.encode().unwrap();
    assert_eq!((stored(&bare), play(&bare)), (None, play(&file)));
    assert_eq!(play(&file).pose(3)[6], Trs::IDENTITY);
}

#[test]
fn values_that_contradict_each_other_are_refused_by_name() {
    let good = compressed(&swaying(40, 3));
    let width = good.segments[0].runs[0].slot.width;
    let with_metadata = |change: fn(&mut Metadata)| {
        move |tracks: &mut Tracks| change(tracks.metadata.insert(Metadata::default()))
    };
    type Change<'a> = &'a dyn Fn(&mut Tracks);
    let cases: [(Change<'_>, Fault); 8] = [
        (
            &|tracks| tracks.bones[1][2] = SubTrack::Constant([2.0; 4]),
            Fault::UnflaggedScale,
        ),
        (
            &|tracks| tracks.segments[1].runs.clear(),
            Fault::RunCountMismatch(1),
        ),
        (
            &|tracks| tracks.segments[0].runs[0].keys.truncate(1),
            Fault::KeyCountMismatch,
        ),
        (
            &|tracks| tracks.segments[0].key_mask = Some(1 << 31),
            Fault::BadKeyMasks,
        ),
        (
            &|tracks| tracks.segments[0].runs[0].slot.width = 24,
            Fault::BadWidth(24),
        ),
        (
            &|tracks| tracks.segments[0].runs[0].keys[3][1] = 1 << width,
            Fault::ValueTooWide(width),
        ),
        (
            &with_metadata(|metadata| metadata.name = Some(b"a\0b".into())),
            Fault::NulInName,
        ),
        (
            &with_metadata(|metadata| metadata.parents = Some(vec![None])),
            Fault::MetadataMismatch,
        ),
    ];
    for (change, fault) in cases {
        let mut tracks = good.clone();
        change(&mut tracks);
        assert_eq!(tracks.encode().unwrap_err().cause, Cause::Acl(fault));
    }
}

#[test]
fn what_the_player_would_refuse_is_not_written() {
    let mut tracks = compressed(&swaying(5, 1));
    tracks.format = Format::new(11, tracks.format.flags());
    let message = tracks.encode().unwrap_err().to_string();
    assert!(message.contains("unsupported version 11"), "{message}");
}

#[test]
fn a_header_that_counts_too_few_frames_is_refused() {
    let file = &author(&robot(15.0), Layout::CivV0, Tolerance::default())
        .unwrap()
        .animations[0];
    let Clip::Contained(mut container) = decode(file) else {
        panic!("not a container")
    };
    container.words[3] -= 1;
    assert_eq!(
        container.encode().unwrap_err().cause,
        Cause::Acl(Fault::HeaderMismatch)
    );
}

#[test]
fn a_new_body_moves_the_name_and_keeps_unknown_words_and_bytes() {
    let body = |frame_count| Body::Compressed(compressed(&swaying(frame_count, 2)));
    let mut container = Container::new(b"walk", body(10), 10, 30.0).unwrap();
    container.trailing.extend(b"tail");
    container.words[1] = container.encode().unwrap().len() as u32;
    container.words[22] = 0xDEAD_BEEF;

    container.set_body(body(50), 50, 30.0).unwrap();
    let file = container.encode().unwrap();
    let view = ossicle::acl::Container::parse(&file).unwrap();
    assert_eq!(view.name(), Some(b"walk".as_slice()));
    assert_eq!(view.trailing(), b"walk\0tail");
    let len = file.len() as u32;
    assert_eq!(
        [1, 3, 10, 22].map(|word| view.words()[word]),
        [len, 50, len - 96 - 9, 0xDEAD_BEEF]
    );
}
