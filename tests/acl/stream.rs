//! Playing from a device.

use crate::common::{demo, narrow_pose, position, random_tracks, seeds, tour, vectors, wide_pose};
use crate::sampling::plain;
use ossicle::acl::{Clip, Fault, Stream};
use ossicle::{Animation, Error, Position, Sample, StreamError, Transform};
use ossicle_encoders::acl::{Layout, fit};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Motion, Rig, Tolerance, Trs};
use ossicle_test_support::{Device, DeviceFailure, corpus, seeded};
use proptest::prelude::*;

/// With the least scratch and with the most, short reads give the poses of the clip in memory.
fn check_stream(bytes: &[u8], positions: usize) {
    let clip = Clip::parse(bytes).unwrap();
    let mut cursor = clip.cursor(&mut []).unwrap();
    let mut device = Device::new(bytes, 7);
    for len in [
        Stream::scratch_len(&mut device),
        Stream::fast_scratch_len(&mut device),
    ] {
        let mut scratch = vec![0xA5C3_F00D; len.unwrap()];
        let mut stream = Stream::new(&mut device, &mut scratch).unwrap();
        assert_eq!(stream.timeline(), cursor.timeline());
        for (step, at) in tour(clip.frame_count()).enumerate().take(positions) {
            assert_eq!(
                narrow_pose(&mut stream, at),
                narrow_pose(&mut cursor, at),
                "at {at:?}"
            );
            if step % 8 == 0 {
                assert_eq!(
                    wide_pose(&mut stream, at),
                    wide_pose(&mut cursor, at),
                    "at {at:?}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_random_clip_streams_as_it_plays(seed in seeds()) {
        check_stream(&random_tracks(&seed).encode().unwrap(), usize::MAX);
    }
}

#[test]
fn tables_in_another_order_stream_as_they_play() {
    const RANGES_FIELD: usize = 0x50;
    let still = Motion::from_fn(30.0, 1, 2, |_, _| Trs::new(DVec3::X, DQuat::IDENTITY));
    let fitted = fit(&Rig::unparented(2), &still, Tolerance::default()).unwrap();
    let mut bytes = fitted.clip.encode().unwrap();
    // There are no clip ranges, so they may as well come first.
    bytes[RANGES_FIELD..][..4].fill(0);
    check_stream(&bytes, usize::MAX);
}

#[test]
fn both_containers_stream_as_they_play() {
    check_stream(&demo(Layout::CivV0), usize::MAX);
    check_stream(&demo(Layout::CivV1), usize::MAX);
}

#[test]
#[ignore = "needs the corpus"]
fn every_vector_streams_as_it_plays() {
    for (_, bytes) in vectors(&corpus("acl")) {
        check_stream(&bytes, 50);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_474_bone_clip_plays_in_under_128_kb_and_is_read_about_once() {
    /// More than the benchmarks allow the decoder, for the stream's own frames.
    const STACK_BYTES: usize = 2048;
    let bytes = corpus("acl").read("civ_v1_474x192.anim");
    let mut device = Device::new(&bytes, 512);
    let mut scratch = vec![0_u32; Stream::scratch_len(&mut device).unwrap()];
    let mut pose = [Transform::IDENTITY; 474];
    let ram_bytes =
        size_of_val(&*scratch) + size_of_val(&pose) + size_of::<Stream<Device>>() + STACK_BYTES;
    assert!(ram_bytes < 128_000, "{ram_bytes} bytes");
    let mut cursor = Clip::parse(&bytes).unwrap().cursor(&mut []).unwrap();
    let mut stream = Stream::new(device, &mut scratch).unwrap();
    for frame in 0..192 {
        let at = Position::new(frame, 1 << 31);
        stream.sample(at, &mut pose).unwrap();
        assert_eq!(pose[..], narrow_pose(&mut cursor, at).0);
    }
    assert!(stream.into_inner().bytes_read < bytes.len() * 11 / 10);
}

#[test]
fn the_scratch_that_is_needed_is_told() {
    let bytes = demo(Layout::Bare);
    let needed = Stream::scratch_len(&mut Device::new(&bytes, 512)).unwrap();
    let refused = Stream::new(Device::new(&bytes, 512), &mut vec![0; needed - 1]).err();
    assert_eq!(refused, Some(Error::BufferTooSmall { needed }.into()));
}

#[test]
fn a_default_pose_reaches_the_scratch() {
    let bytes = demo(Layout::Bare);
    let clip = Clip::parse(&bytes).unwrap();
    let defaults = vec![Transform::from_bits([16384, 0, 0, 0], [9; 3], [5; 3]); clip.bone_count()];
    let mut cursor = clip
        .with_default_pose(&defaults)
        .unwrap()
        .cursor(&mut [])
        .unwrap();
    let mut scratch = [0; 4096];
    let stream = Stream::new(Device::new(&bytes, 512), &mut scratch).unwrap();
    let mut stream = stream.with_default_pose(&defaults).unwrap();
    assert_eq!(
        narrow_pose(&mut stream, position(1.5)),
        narrow_pose(&mut cursor, position(1.5))
    );
}

#[test]
fn a_failing_device_gives_the_same_frames_and_then_its_error() {
    let bytes = demo(Layout::Named);
    let expected: Vec<_> = Clip::parse(&bytes)
        .unwrap()
        .cursor(&mut [])
        .unwrap()
        .frames::<32>()
        .unwrap()
        .map(Result::unwrap)
        .collect();
    for reads in 0..30 {
        let mut scratch = [0; 4096];
        let failure = match Stream::new(Device::new(&bytes, 512).failing_after(reads), &mut scratch)
        {
            Err(error) => Some(error),
            Ok(stream) => {
                (stream.frames::<32>().unwrap().zip(&expected)).find_map(|(frame, expected)| {
                    frame.map(|frame| assert_eq!(&frame, expected)).err()
                })
            }
        };
        assert_eq!(
            failure,
            Some(StreamError::Device(DeviceFailure)),
            "after {reads} reads"
        );
    }
}

#[test]
fn faults_have_the_offsets_of_the_file() {
    let mut scratch = [0; 4096];
    let good = demo(Layout::CivV1);
    let mut miscounted = good.clone();
    miscounted[0x60 + 0x24] += 1;
    for bytes in [&good[..good.len() / 2], &miscounted] {
        let refused = Stream::new(Device::new(bytes, 512), &mut scratch).err();
        assert_eq!(refused, Some(Clip::parse(bytes).unwrap_err().into()));
    }
    let (mut bytes, offset) = (plain(&[[1.0; 10]; 3]), 0x60 + 2 * 40);
    bytes[offset..][..4].copy_from_slice(&2.0_f32.to_le_bytes());
    let mut stream = Stream::new(Device::new(&bytes, 512), &mut scratch).unwrap();
    let sampled = stream.sample(position(1.5), &mut [Transform::IDENTITY]);
    assert_eq!(
        sampled,
        Err(Error::Acl {
            fault: Fault::BadFloat,
            offset
        }
        .into())
    );
}
