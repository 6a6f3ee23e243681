//! Playing from a device.

use crate::common::*;
use embedded_io::Read;
use ossicle::ff7::{Angles, Clip, Fault, Location, Pack, Skeleton, Stream, Translation, lzs};
use ossicle::{Animation, Error, Position, StreamError};
use ossicle_encoders::ff7::{self as owned, Slot};
use ossicle_test_support::{Device, DeviceFailure, seeded};
use proptest::prelude::*;
use std::cell::Cell;

type Frames = Vec<(Translation, Vec<Angles>)>;

/// The frames that come before the end or an error, and that error.
fn stream<D: Read>(
    device: D,
    len: usize,
    bone_count: usize,
) -> (Frames, Option<StreamError<D::Error>>) {
    let (mut frames, mut buffer, mut angles) = (Vec::new(), [0; 64], vec![[0; 3]; bone_count]);
    let read = Stream::new(device, len, bones(bone_count), &mut buffer).and_then(|mut stream| {
        while let Some(translation) = stream.next_frame(&mut angles)? {
            frames.push((translation, angles.clone()));
        }
        Ok(())
    });
    (frames, read.err())
}

/// A [`Device`] that counts its bytes for whoever lent it the cell, and fails while told to.
struct Watched<'a>(Device<'a>, &'a Cell<usize>, &'a Cell<bool>);

impl embedded_io::ErrorType for Watched<'_> {
    type Error = DeviceFailure;
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, DeviceFailure> {
        if self.2.get() {
            return Err(DeviceFailure);
        }
        (self.0.read(buffer)).inspect(|len| self.1.set(self.1.get() + len))
    }
}

impl embedded_io::Seek for Watched<'_> {
    fn seek(&mut self, to: embedded_io::SeekFrom) -> Result<u64, DeviceFailure> {
        self.0.seek(to)
    }
}

#[test]
fn a_failing_or_cut_device_gives_good_frames_and_then_its_error() {
    let slot = noisy_clip(20, 6).encode().unwrap();
    let clip = Clip::parse(&slot, bones(20)).unwrap();
    let (expected, stream_end) = (raw_frames(&clip).unwrap(), slot.len() - clip.tail().len());
    for len in 0..stream_end {
        let (frames, error) = stream(Device::new(&slot, 1).failing_after(len), slot.len(), 20);
        assert!(expected.starts_with(&frames));
        assert_eq!(error, Some(StreamError::Device(DeviceFailure)));
        let (frames, error) = stream(Device::new(&slot[..len], 64), slot.len(), 20);
        assert!(expected.starts_with(&frames));
        assert_eq!(error, Some(Error::Truncated { offset: 0 }.into()));
    }
}

#[test]
fn one_clip_of_a_pack_is_loaded_without_the_others() {
    let slots = vec![
        noisy_clip(9, 40).into(),
        Slot::default(),
        noisy_clip(9, 3).into(),
    ];
    let bytes = owned::Pack::new(slots).encode().unwrap();
    let mut device = Device::new(&bytes, 7);
    let location = Location::find(&mut device, 2).unwrap();
    let expected = raw_frames(&Pack::parse(&bytes, bones(9)).unwrap().clip(2).unwrap()).unwrap();
    assert_eq!(device.bytes_read, 4 + 3 * 12);
    assert_eq!(
        stream(&mut device, location.len, 9),
        (expected.clone(), None)
    );

    let mut buffer = vec![0; location.len];
    let clip = location.load(&mut device, bones(9), &mut buffer).unwrap();
    assert_eq!(raw_frames(&clip).unwrap(), expected);
    let too_small = Error::BufferTooSmall {
        needed: location.len,
    };
    assert_eq!(
        location.load(&mut device, bones(9), &mut []).err(),
        Some(too_small.into())
    );
    let empty = fault(Fault::EmptySlot, location.offset - 16);
    assert_eq!(Location::find(&mut device, 1), Err(empty.into()));
    assert_eq!(
        Location::find(&mut device, 3),
        Err(Error::NoSuchClip { index: 3 }.into())
    );
}

#[test]
fn seek_points_spare_the_device_and_a_failed_sample_can_be_repeated() {
    let slot = noisy_clip(4, 400).encode().unwrap();
    let clip = Clip::parse(&slot, bones(4)).unwrap();
    let (bytes_read, fails) = (Cell::new(0), Cell::new(false));
    let device = Watched(Device::new(&slot, 64), &bytes_read, &fails);
    let mut buffer = [0; 64];
    let stream = Stream::new(device, slot.len(), bones(4), &mut buffer).unwrap();
    let mut scratch = vec![0; stream.seek_scratch_len(19)];
    let mut cursor = stream.cursor(&mut scratch).unwrap();
    pose_at(&mut cursor, Position::at_frame(399)).unwrap();
    for frame in (0..390).rev().step_by(37) {
        let at = Position::new(frame, 1 << 30);
        fails.set(true);
        assert_eq!(
            pose_at(&mut cursor, at),
            Err(StreamError::Device(DeviceFailure))
        );
        fails.set(false);
        bytes_read.set(0);
        let expected = pose_at(&mut clip.cursor(&mut []).unwrap(), at).unwrap();
        assert_eq!(pose_at(&mut cursor, at).unwrap(), expected);
        assert!(
            bytes_read.get() < slot.len() / 15,
            "{bytes_read:?} for frame {frame}"
        );
    }
}

#[test]
fn a_clip_plays_through_the_lzs_reader() {
    let (skeleton, pack) = robot_files();
    let pack = Pack::parse(&pack, Skeleton::parse(&skeleton).unwrap()).unwrap();
    let (slot, clip) = (pack.slots().next().unwrap().bytes, pack.clip(0).unwrap());
    let (packed, mut window) = (owned::lzs::pack(slot).unwrap(), [0xAA; lzs::WINDOW_LEN]);
    let reader = lzs::Reader::new(Device::new(&packed, 5), &mut window).unwrap();
    let expected = raw_frames(&clip).unwrap();
    assert_eq!(
        stream(reader, slot.len(), clip.bone_count()),
        (expected, None)
    );
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn short_reads_give_the_frames_and_poses_of_a_slice(values in any_clip(), longest_read in 1..70_usize) {
        let (slot, bone_count) = (values.encode()?, values.bone_count());
        let clip = Clip::parse(&slot, bones(bone_count))?;
        let mut device = Device::new(&slot, longest_read);
        prop_assert_eq!(stream(&mut device, slot.len(), bone_count), (raw_frames(&clip)?, None));
        prop_assert_eq!(device.bytes_read, slot.len() - clip.tail().len());

        let (device, mut buffer) = (Device::new(&slot, longest_read), [0; 5]);
        let mut cursor = Stream::new(device, slot.len(), clip.skeleton(), &mut buffer)?.cursor(&mut [])?;
        for at in [7, 0, 12, 3].map(|frame| Position::new(frame, 1 << 29)) {
            prop_assert_eq!(pose_at(&mut cursor, at)?, pose_at(&mut clip.cursor(&mut [])?, at)?);
        }
    }

    #[test]
    fn the_lzs_reader_gives_the_bytes_of_a_slice_or_the_devices_error(
        stream in prop::collection::vec(any::<u8>(), 0..2500),
        reads in 2..500_usize,
    ) {
        let packed = [&(stream.len() as u32).to_le_bytes(), &stream[..]].concat();
        let mut expected = vec![0; lzs::unpacked_len(&packed)?];
        lzs::unpack(&packed, &mut expected)?;
        let mut window = [0xAA; lzs::WINDOW_LEN];
        let mut reader = lzs::Reader::new(Device::new(&packed, 7).failing_after(reads), &mut window)?;
        let (mut bytes, mut buffer) = (Vec::new(), [0; 11]);
        let end = loop {
            match reader.read(&mut buffer) {
                Ok(len @ 1..) => bytes.extend(&buffer[..len]),
                end => break end,
            }
        };
        if reads > stream.len().div_ceil(7) {
            prop_assert_eq!((end, bytes), (Ok(0), expected));
        } else {
            prop_assert_eq!(end, Err(StreamError::Device(DeviceFailure)));
            prop_assert!(expected.starts_with(&bytes));
        }
    }
}
