//! What no real file has: scale tracks, step tracks in format 2, and other writers' layouts.

use crate::common::{HALF, decode, sample};
use crate::tree::{Node::*, *};
use ossicle::ala::{self, Clip, Version};
use ossicle::{Animation, Error, Position, Rate, Sample, Seam, Timeline, Transform, Visibility};
use ossicle_encoders::Trs;
use ossicle_encoders::glam::{DQuat, dvec3};
use std::f64::consts::FRAC_PI_4;

fn both() -> [Vec<u8>; 2] {
    [format_1().bytes(), format_2().bytes()]
}

#[test]
fn the_native_layer_gives_the_stored_words() {
    for (file, version, slot) in [
        (format_1(), Version::One, None),
        (format_2(), Version::Two, Some(0)),
    ] {
        let file = file.bytes();
        assert!(ala::recognize(&file));
        let clip = Clip::parse(&file).unwrap();
        assert_eq!(clip.version(), version);
        assert_eq!(
            clip.timeline(),
            Ok(Timeline::new(3, Rate::per_second(30), Seam::Closed))
        );
        let [arm, hand] = clip.bones().collect::<Vec<_>>()[..] else {
            panic!()
        };
        assert_eq!(
            (arm.name(), arm.index(), arm.flag()),
            (&b"arm"[..], 1, Some(0))
        );
        assert_eq!(arm.translations().unwrap().get(1), Some([4, 8, 65535]));
        assert_eq!(arm.translations().unwrap().get(3), None);
        assert_eq!(
            arm.rotations().unwrap().get(1),
            Some([0, 0, -23170, -23170])
        );
        assert_eq!(arm.scales().unwrap().get(2), Some([4; 3]));
        assert_eq!(arm.scales().unwrap().slot(), slot);
        assert_eq!(
            Vec::from_iter(arm.steps().unwrap().iter()),
            [false, true, false]
        );
        assert_eq!(hand.default_rotation(), Some([ONE, 0, 0, 0]));
        assert!(hand.rotations().is_none() && hand.visibility().is_none());
    }
}

#[test]
fn a_frame_is_offset_plus_key_times_step_and_a_step_with_no_track_is_ignored() {
    for file in both() {
        let frame = sample(Clip::parse(&file).unwrap(), Position::at_frame(1));
        let arm = Transform::from_bits(
            [0, 0, -11585, -11585],
            [2 << 16, 2 << 16, (1 << 15) + 65535 * 64],
            [3 << 15, 4 << 15, 5 << 15],
        );
        let hand = Transform::from_bits(
            [1 << 14, 0, 0, 0],
            [1 << 16, -2 << 16, 1 << 15],
            [1 << 16; 3],
        );
        assert_eq!(frame.narrow, [arm, hand]);
        assert_eq!(frame.shown, [Visibility::Hidden, Visibility::Untracked]);
    }
}

#[test]
fn between_frames_it_takes_the_shortest_arc_and_holds_visibility() {
    for file in both() {
        let halfway = sample(Clip::parse(&file).unwrap(), Position::new(0, HALF));
        for arm in [Trs::from(halfway.narrow[0]), halfway.wide[0].into()] {
            assert!(
                arm.rotation
                    .abs_diff_eq(DQuat::from_rotation_z(FRAC_PI_4), 1.3e-4)
            );
            assert_eq!(arm.translation, dvec3(1.5, 0.0, 0.5 + 65535.0 / 2048.0));
            assert_eq!(arm.scale, dvec3(1.25, 1.5, 1.75));
        }
        assert_eq!(halfway.shown[0], Visibility::Visible);
    }
}

#[test]
fn positions_past_the_end_are_held_at_the_last_frame() {
    for file in both() {
        let clip = Clip::parse(&file).unwrap();
        let last = sample(clip, Position::at_frame(2));
        assert_eq!(sample(clip, Position::new(2, HALF)), last);
        assert_eq!(sample(clip, Position::new(u32::MAX, u32::MAX)), last);
        let frames: Vec<_> = clip
            .cursor(&mut [])
            .unwrap()
            .frames::<2>()
            .unwrap()
            .map(Result::unwrap)
            .collect();
        assert_eq!((frames.len(), frames[2].pose()), (3, &last.narrow[..]));
    }
}

#[test]
fn a_short_pose_is_refused() {
    let file = format_1().bytes();
    let mut cursor = Clip::parse(&file).unwrap().cursor(&mut []).unwrap();
    let refused = cursor.sample(Position::START, &mut [Transform::IDENTITY]);
    assert_eq!(refused, Err(Error::PoseTooSmall { needed: 2 }));
}

#[test]
fn each_format_converts_into_its_twin() {
    let [one, two] = both();
    assert_eq!(decode(&one).converted(Version::Two).encode().unwrap(), two);
    assert_eq!(decode(&two).converted(Version::One).encode().unwrap(), one);
}

/// Files that hold the same clip as `format_2`, as other writers might lay it out.
fn variants() -> Vec<(&'static str, Node)> {
    let reversed = |path| {
        let mut file = format_2();
        file.children(path).reverse();
        file
    };
    let mut header_last = format_2();
    header_last.children(&[]).rotate_left(1);
    header_last.children(&[]).swap(2, 3);
    let spare_words = [7, 0, 0, 0, 8, 9, 4, 8, 65535, 10, 11, 8, 0, 40000, 12];
    vec![
        (
            "an unknown chunk",
            format_2().inserting(&[], 2, Leaf(0x7777, vec![1, 2, 3])),
        ),
        (
            "an unknown container",
            format_2().inserting(ARM, 1, Container(0x1234, vec![text(1, "x")])),
        ),
        (
            "an unknown header field",
            format_2().inserting(HEADER, 0, longs(99, &[5])),
        ),
        (
            "an empty unknown field",
            format_2().inserting(ARM_FIELDS, 11, Leaf(0, vec![])),
        ),
        ("header last and pools swapped", header_last),
        ("header fields reversed", reversed(HEADER)),
        ("bone chunks reversed", reversed(ARM)),
        ("bone fields reversed", reversed(ARM_FIELDS)),
        ("no flag", format_2().without(ARM_FIELDS, 10)),
        (
            "bytes after the name",
            format_2().with(ARM_FIELDS, Leaf(4, b"arm\0junk".into())),
        ),
        (
            "spare bits",
            format_2().with(ARM, Leaf(0x1007, vec![0b1010_0101])),
        ),
        (
            "another default rotation",
            format_2().with(ARM_FIELDS, signed(17, &[1, 2, 3, 4])),
        ),
        (
            "unused pool words",
            (format_2()
                .with(HEADER, longs(12, &[5]))
                .with(ARM_FIELDS, words(14, &[1])))
            .with(&[], words(0x100A, &spare_words)),
        ),
    ]
}

#[test]
fn other_layouts_play_the_same_and_come_back_exactly() {
    let (usual, at) = (format_2().bytes(), Position::new(1, HALF));
    let expected = sample(Clip::parse(&usual).unwrap(), at);
    for (what, file) in variants() {
        let file = file.bytes();
        assert_eq!(sample(Clip::parse(&file).unwrap(), at), expected, "{what}");
        assert_eq!(decode(&file).encode().unwrap(), file, "{what}");
        let converted = decode(&file).converted(Version::One).encode().unwrap();
        assert_eq!(
            sample(Clip::parse(&converted).unwrap(), at),
            expected,
            "{what}"
        );
    }
}

#[test]
fn unknown_chunks_stay_in_place_through_conversion() {
    let with_unknown = |file: Node| {
        (file
            .inserting(&[], 1, Leaf(0x7777, vec![1]))
            .inserting(ARM, 0, Leaf(0x8888, vec![2])))
        .inserting(ARM_FIELDS, 2, Leaf(77, vec![3]))
        .bytes()
    };
    let (one, two) = (with_unknown(format_1()), with_unknown(format_2()));
    assert_eq!(decode(&one).converted(Version::Two).encode().unwrap(), two);
    assert_eq!(decode(&two).converted(Version::One).encode().unwrap(), one);
}

#[test]
fn shared_slots_come_back_exactly_and_part_when_one_track_changes() {
    let mut file = format_2();
    file.children(&[])[2] = file.children(&[])[1].clone();
    let file = file.bytes();
    let mut clip = decode(&file);
    assert_eq!(clip.encode().unwrap(), file);
    clip.bones[1].translation.keys.as_mut().unwrap()[0] = [9; 3];
    assert_eq!(decode(&clip.encode().unwrap()).bones, clip.bones);
}

#[test]
fn a_stub_that_claims_four_billion_frames_opens_and_samples_at_once() {
    let mut stub = (format_2()
        .with(HEADER, longs(1, &[u32::MAX]))
        .with(HEADER, longs(3, &[1])))
    .with(HEADER, longs(12, &[1_774_376_404]))
    .with(&[], words(0x100A, &[]))
    .with(&[], words(0x1009, &[]))
    .without(&[], 0x100B)
    .with(HEADER, longs(11, &[u32::MAX]));
    stub.children(&[]).remove(1);
    let stub = stub.bytes();
    let clip = Clip::parse(&stub).unwrap();
    assert_eq!(
        sample(clip, Position::new(u32::MAX - 2, HALF)),
        sample(clip, Position::START)
    );
    assert_eq!(decode(&stub).encode().unwrap(), stub);
}
