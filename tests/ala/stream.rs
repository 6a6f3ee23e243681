//! Playing from a device.

use crate::common::{HALF, VERSIONS, decode, robot, sample, snapshot, try_snapshot};
use crate::tree::{ARM_FIELDS, format_1, format_2};
use embedded_io::{ErrorType, Read, Seek, SeekFrom};
use ossicle::ala::{Clip, Model, Stream};
use ossicle::{
    Animation, Error, Position, Sample, SkeletonBuffer, StreamError, Transform, Visibility,
};
use ossicle_encoders::Tolerance;
use ossicle_encoders::ala::author;
use ossicle_test_support::{Device, DeviceFailure, corpus, seeded};
use proptest::prelude::*;

fn scratch_for(file: &[u8]) -> Vec<u32> {
    vec![u32::MAX; Stream::scratch_len(&mut Device::new(file, 512)).unwrap()]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn short_reads_in_any_order_give_the_poses_of_the_slice(
        version in prop::sample::select(&VERSIONS),
        longest_read in 1..40_usize,
        places in prop::collection::vec((0..24_u32, prop_oneof![Just(0), any::<u32>()]), 12),
    ) {
        let mut scene = robot();
        scene.motions.truncate(1);
        scene.motions[0].visibility_mut(9)[3] = Visibility::Hidden;
        scene.motions[0].pose_mut(4)[2].scale.x = 2.0;
        let authored = author(&scene, version, Tolerance::default()).unwrap();
        let (file, model) = (&authored.animations[0], authored.model.as_ref().unwrap());
        let mut bones = SkeletonBuffer::<32>::new();
        let skeleton = bones.fill(Model::parse(model).unwrap().joints()).unwrap();
        let (clip, mut scratch) = (Clip::parse(file).unwrap(), scratch_for(file));
        let places = places.iter().map(|&(frame, fraction)| Position::new(frame, fraction));

        let mut stream = Stream::new(Device::new(file, longest_read), &mut scratch).unwrap();
        prop_assert_eq!(stream.timeline(), clip.timeline().unwrap());
        for at in places.clone() {
            prop_assert_eq!(snapshot(&mut stream, at), sample(clip, at));
        }
        let mut stream = stream.bind(skeleton).unwrap();
        for at in places {
            prop_assert_eq!(snapshot(&mut stream, at), sample(clip.bind(skeleton).unwrap(), at));
        }
    }
}

#[test]
fn too_little_scratch_is_refused_with_the_size_that_was_told() {
    for file in [format_1().bytes(), format_2().bytes()] {
        let mut scratch = scratch_for(&file);
        let needed = scratch.len();
        let refused = Stream::new(Device::new(&file, 64), &mut scratch[1..]).err();
        assert_eq!(refused, Some(Error::BufferTooSmall { needed }.into()));
    }
}

#[test]
fn a_damaged_file_gets_the_error_of_the_slice() {
    let file = format_2().bytes();
    let cuts = (0..file.len()).map(|len| file[..len].to_vec());
    for damaged in cuts.chain([
        format_2().without(ARM_FIELDS, 7).bytes(),
        [&file[..], &[0]].concat(),
    ]) {
        let error = Stream::scratch_len(&mut Device::new(&damaged, 5)).unwrap_err();
        assert_eq!(error, Clip::parse(&damaged).unwrap_err().into());
    }
}

#[test]
fn a_failing_device_gives_the_same_pose_or_its_error() {
    for file in [format_1().bytes(), format_2().bytes()] {
        let (mut scratch, at) = (scratch_for(&file), Position::new(1, HALF));
        let pose = (0..).find_map(|reads| {
            let stream = Stream::new(Device::new(&file, 16).failing_after(reads), &mut scratch);
            let pose = stream.and_then(|mut stream| try_snapshot(&mut stream, at));
            pose.inspect_err(|error| assert_eq!(*error, StreamError::Device(DeviceFailure)))
                .ok()
        });
        assert_eq!(pose, Some(sample(Clip::parse(&file).unwrap(), at)));
    }
}

/// Spoils the buffer and fails on one read.
struct Hiccup<'a> {
    device: Device<'a>,
    reads_before: isize,
}

impl ErrorType for Hiccup<'_> {
    type Error = DeviceFailure;
}

impl Read for Hiccup<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, DeviceFailure> {
        self.reads_before -= 1;
        if self.reads_before == -1 {
            buffer.fill(0xEE);
            return Err(DeviceFailure);
        }
        self.device.read(buffer)
    }
}

impl Seek for Hiccup<'_> {
    fn seek(&mut self, to: SeekFrom) -> Result<u64, DeviceFailure> {
        self.device.seek(to)
    }
}

#[test]
fn a_sample_that_failed_can_be_tried_again() {
    let file = format_2().bytes();
    let (mut scratch, mut retries) = (scratch_for(&file), 0);
    for reads_before in 0..200 {
        let device = Hiccup {
            device: Device::new(&file, 64),
            reads_before,
        };
        let Ok(mut stream) = Stream::new(device, &mut scratch) else {
            continue;
        };
        for at in (0..2).map(|frame| Position::new(frame, HALF)) {
            let pose = try_snapshot(&mut stream, at).unwrap_or_else(|_| {
                retries += 1;
                snapshot(&mut stream, at)
            });
            assert_eq!(pose, sample(Clip::parse(&file).unwrap(), at));
        }
    }
    assert!(retries > 6);
}

#[test]
#[ignore = "needs the corpus"]
fn the_largest_real_clip_plays_in_under_128_kb_and_is_read_about_once() {
    const BONES: usize = 381;
    /// Many times what the benchmark measures.
    const STACK_BYTES: usize = 8_000;
    let stored = corpus("ala").read("sovereign_381_bones.ala");
    for version in VERSIONS {
        let file = decode(&stored).converted(version).encode().unwrap();
        let clip = Clip::parse(&file).unwrap();
        let (mut scratch, mut device) = (scratch_for(&file), Device::new(&file, 512));
        let (mut pose, mut shown) = ([Transform::IDENTITY; BONES], [Visibility::Untracked; BONES]);
        let lent = size_of_val(&scratch[..]) + size_of_val(&pose) + size_of_val(&shown);
        let mut stream = Stream::new(&mut device, &mut scratch).unwrap();
        let ram = lent + size_of_val(&stream) + STACK_BYTES;
        println!("{version:?}: {ram} bytes");
        assert!(ram < 128_000, "{ram} bytes");

        let mut slice_scratch = vec![0; clip.scratch_len()];
        let mut cursor = clip.cursor(&mut slice_scratch).unwrap();
        let (mut expected, mut expected_shown) = (pose, shown);
        for at in (0..clip.frame_count()).map(|frame| Position::new(frame, HALF)) {
            assert_eq!(
                stream.sample(at, &mut pose).unwrap(),
                cursor.sample(at, &mut expected).unwrap()
            );
            stream.visibility(at, &mut shown).unwrap();
            cursor.visibility(at, &mut expected_shown).unwrap();
            assert!(pose == expected && shown == expected_shown, "{at:?}");
        }
        assert!(
            device.bytes_read < file.len() * 11 / 10,
            "{}",
            device.bytes_read
        );
    }
}

#[test]
fn a_stream_takes_another_rate_and_gives_its_device_back() {
    let authored = author(&robot(), VERSIONS[0], Tolerance::default()).unwrap();
    let (file, rate) = (&authored.animations[0], ossicle::Rate::per_second(7));
    let mut scratch = scratch_for(file);
    let stream = Stream::new(Device::new(file, 64), &mut scratch)
        .unwrap()
        .with_rate(rate);
    assert_eq!(stream.timeline().rate, rate);
    assert!(stream.into_inner().bytes_read > 0);
}
