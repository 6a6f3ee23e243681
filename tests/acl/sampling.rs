//! The ways to get a pose, which must all agree, and what a caller can choose.

use crate::common::{demo, narrow_pose, position, random_tracks, seeds, tour, vectors, wide_pose};
use ossicle::acl::{Clip, Fault, Format, recognize};
use ossicle::{Animation, Error, Position, Rate, Sample, Saturation, Transform};
use ossicle_encoders::acl::{Body, Container, Layout, PlainFrames, Segment, SubTrack, Tracks};
use ossicle_test_support::{corpus, seeded};
use proptest::prelude::*;

/// Scratch full of junk, an odd address and a single bone all give what plain sampling gives.
fn check_agreement(bytes: &[u8], positions: usize) {
    let clip = Clip::parse(bytes).unwrap();
    let shifted = [&[0], bytes].concat();
    let mut scratch = vec![0xA5C3_F00D; clip.scratch_len()];
    let mut cold = clip.cursor(&mut []).unwrap();
    let mut cached = clip.cursor(&mut scratch).unwrap();
    let mut unaligned = Clip::parse(&shifted[1..]).unwrap().cursor(&mut []).unwrap();
    for (step, at) in tour(clip.frame_count()).enumerate().take(positions) {
        let expected = narrow_pose(&mut cold, at);
        assert_eq!(
            narrow_pose(&mut cached, at),
            expected,
            "with scratch at {at:?}"
        );
        assert_eq!(
            narrow_pose(&mut unaligned, at),
            expected,
            "unaligned at {at:?}"
        );
        if let Some(bone) = step.checked_rem(clip.bone_count()) {
            assert_eq!(
                cached.sample_bone(at, bone).unwrap().0,
                expected.0[bone],
                "bone {bone} at {at:?}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn every_way_of_sampling_a_random_clip_agrees(seed in seeds()) {
        check_agreement(&random_tracks(&seed).encode().unwrap(), usize::MAX);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_way_of_sampling_a_vector_agrees() {
    for (_, bytes) in vectors(&corpus("acl")) {
        check_agreement(&bytes, 120);
    }
}

#[test]
fn frames_are_the_samples_at_whole_positions() {
    for layout in [Layout::Named, Layout::CivV0, Layout::CivV1] {
        let bytes = demo(layout);
        let clip = Clip::parse(&bytes).unwrap();
        let mut cursor = clip.cursor(&mut []).unwrap();
        let frames: Vec<_> = clip
            .cursor(&mut [])
            .unwrap()
            .frames::<32>()
            .unwrap()
            .map(Result::unwrap)
            .collect();
        assert!(recognize(&bytes));
        assert_eq!(frames.len(), clip.frame_count() as usize);
        for frame in frames {
            assert_eq!(
                frame.pose(),
                narrow_pose(&mut cursor, Position::at_frame(frame.index())).0
            );
        }
    }
    assert!(!recognize(b"frame,bone,tx,ty,tz"));
}

#[test]
fn too_little_scratch_still_plays_and_too_little_pose_does_not() {
    let bytes = demo(Layout::Bare);
    let clip = Clip::parse(&bytes).unwrap().with_rate(Rate::per_second(7));
    let (needed, at) = (clip.bone_count(), position(2.5));
    let mut scratch = vec![0; clip.scratch_len() - 1];
    let mut cursor = clip.cursor(&mut scratch).unwrap();
    assert_eq!(cursor.timeline().rate, Rate::per_second(7));
    assert_eq!(
        narrow_pose(&mut cursor, at),
        narrow_pose(&mut clip.cursor(&mut []).unwrap(), at)
    );
    assert_eq!(
        cursor.sample(at, &mut []),
        Err(Error::PoseTooSmall { needed })
    );
    assert_eq!(
        cursor.sample_bone(at, needed),
        Err(Error::NoSuchBone { index: needed })
    );
}

/// One bone, with a constant translation and nothing else.
fn translated(translation: [f32; 3]) -> Vec<u8> {
    let [x, y, z] = translation;
    let (mut tracks, mut segment) = (Tracks::default(), Segment::default());
    segment.sample_count = 1;
    (tracks.format, tracks.rate) = (Format::new(10, 0x3E), 30.0);
    tracks.bones = vec![[
        SubTrack::Default,
        SubTrack::Constant([x, y, z, 0.0]),
        SubTrack::Default,
    ]];
    tracks.segments = vec![segment];
    tracks.encode().unwrap()
}

#[test]
fn a_default_pose_fills_only_the_default_sub_tracks() {
    let bytes = translated([1.0, 2.0, 3.0]);
    let clip = Clip::parse(&bytes).unwrap();
    let defaults = [Transform::from_bits([16384, 0, 0, 0], [9; 3], [5; 3])];
    let expected = Transform::from_bits([16384, 0, 0, 0], [1 << 16, 2 << 16, 3 << 16], [5; 3]);
    let posed = clip.with_default_pose(&defaults).unwrap();
    for scratch in [&mut [][..], &mut [0; 8]] {
        assert_eq!(
            narrow_pose(&mut posed.cursor(scratch).unwrap(), Position::START).0,
            [expected]
        );
    }
    assert_eq!(posed.joints().next().unwrap().rest, defaults[0]);
    assert_eq!(
        clip.with_default_pose(&[]).unwrap_err(),
        Error::BoneCountMismatch {
            expected: 1,
            found: 0
        }
    );
}

#[test]
fn a_constant_saturates_just_past_the_range_and_the_others_stay_exact() {
    for (x, bits, saturation) in [
        (32767.5, 0x7FFF_8000, Saturation::InRange),
        (-32768.0, i32::MIN, Saturation::InRange),
        (32768.0, i32::MAX, Saturation::Saturated),
        (-3e38, i32::MIN, Saturation::Saturated),
    ] {
        let bytes = translated([x, 0.75 / 65536.0, 1e-30]);
        let expected = Transform::from_bits([0, 0, 0, 16384], [bits, 1, 0], [1 << 16; 3]);
        for scratch in [&mut [][..], &mut [0; 8]] {
            let mut cursor = Clip::parse(&bytes).unwrap().cursor(scratch).unwrap();
            assert_eq!(
                narrow_pose(&mut cursor, Position::START),
                (vec![expected], saturation)
            );
        }
    }
}

/// A V0 file of one bone.
pub fn plain(values: &[[f32; 10]]) -> Vec<u8> {
    let frames = PlainFrames {
        bone_count: 1,
        values: values.to_vec(),
    };
    Container::new(b"plain", Body::Plain(frames), values.len(), 30.0)
        .unwrap()
        .encode()
        .unwrap()
}

#[test]
fn plain_frames_come_unchanged_and_blend_by_the_shortest_arc() {
    let bytes = plain(&[
        [0.5, 0.0, 0.0, 0.0, 0.25, 60000.0, 0.0, 1.0, 1.0, 1.0],
        [-0.3, -0.4, 0.0, 0.0, 0.75, 0.0, 0.0, 3.0, 1.0, 1.0],
    ]);
    let mut cursor = Clip::parse(&bytes).unwrap().cursor(&mut []).unwrap();
    let first = wide_pose(&mut cursor, Position::START)[0];
    assert_eq!(first.rotation.map(f64::from), [0.0, 0.0, 0.0, 0.5]);
    assert_eq!(
        first.translation.map(|value| value.to_num::<f64>()),
        [0.25, 60000.0, 0.0]
    );
    // Halfway the rotation lies along (1, 0, 0, 2), and the translation is back in range.
    let halfway = Transform::from_bits(
        [7327, 0, 0, 14654],
        [1 << 15, 30000 << 16, 0],
        [2 << 16, 1 << 16, 1 << 16],
    );
    assert_eq!(
        narrow_pose(&mut cursor, position(0.5)),
        (vec![halfway], Saturation::InRange)
    );
}

#[test]
fn a_plain_float_that_is_not_finite_fails_only_the_frames_that_use_it() {
    let mut bytes = plain(&[[1.0; 10]; 3]);
    let offset = 0x60 + 2 * 40 + 16;
    bytes[offset..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
    let mut cursor = Clip::parse(&bytes).unwrap().cursor(&mut []).unwrap();
    let pose = &mut [Transform::IDENTITY];
    assert_eq!(cursor.sample(position(1.0), pose), Ok(Saturation::InRange));
    assert_eq!(
        cursor.sample(position(1.5), pose),
        Err(Error::Acl {
            fault: Fault::BadFloat,
            offset
        })
    );
}
