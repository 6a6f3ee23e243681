use crate::samples::{patched, poses, robot_pair, word};
use ossicle::x8an::{ClipFile, Location};
use ossicle::{Error, StreamError};
use ossicle_test_support::{Device, DeviceFailure, corpus};

fn load(mut device: Device<'_>, index: usize) -> Result<Vec<u8>, StreamError<DeviceFailure>> {
    let location = Location::find(&mut device, index)?;
    Ok(location
        .load(&mut device, &mut vec![0; location.len])?
        .bytes()
        .into())
}

#[test]
fn short_reads_give_the_same_frames() {
    let (bytes, _) = robot_pair();
    for (index, clip) in ClipFile::parse(&bytes).unwrap().clips().enumerate() {
        let mut device = Device::new(&bytes, 3);
        let location = Location::find(&mut device, index).unwrap();
        assert_eq!(
            (location.offset, location.len),
            (clip.offset(), clip.bytes().len())
        );
        assert_eq!(
            poses(
                location
                    .load(&mut device, &mut vec![0; location.len + 9])
                    .unwrap()
            ),
            poses(clip)
        );
    }
}

#[test]
fn a_short_buffer_is_told_the_size_needed() {
    let (bytes, _) = robot_pair();
    let mut device = Device::new(&bytes, 512);
    let location = Location::find(&mut device, 1).unwrap();
    let error = location
        .load(&mut device, &mut vec![0; location.len - 1])
        .unwrap_err();
    assert_eq!(
        error,
        Error::BufferTooSmall {
            needed: location.len
        }
        .into()
    );
}

#[test]
fn a_clip_past_the_last_does_not_exist_whatever_fills_the_file() {
    let (bytes, _) = robot_pair();
    for filling in [&[][..], &[0; 5000], &[0xFF; 5000]] {
        let bytes = [&bytes, filling].concat();
        assert_eq!(
            load(Device::new(&bytes, 512), 3),
            Err(Error::NoSuchClip { index: 3 }.into())
        );
    }
}

#[test]
fn a_failing_device_gives_its_error_at_any_read() {
    let (bytes, _) = robot_pair();
    let results = (0..).map(|reads| load(Device::new(&bytes, 512).failing_after(reads), 1));
    let errors: Vec<_> = results.map_while(Result::err).collect();
    assert!(errors.len() > 20);
    assert!(
        errors
            .iter()
            .all(|error| *error == StreamError::Device(DeviceFailure))
    );
}

#[test]
fn damage_gives_the_error_that_a_slice_gives() {
    let (bytes, _) = robot_pair();
    let last = ClipFile::parse(&bytes).unwrap().clip(2).unwrap().offset();
    let table = last + word(&bytes, last);
    let cuts = [last + 4, table, table + 70, bytes.len() - 1].map(|len| bytes[..len].to_vec());
    let patches = [table, table + 64 + 13].map(|offset| patched(&bytes, offset, &[0x7F]));
    for damaged in cuts.into_iter().chain(patches) {
        let expected = ClipFile::parse(&damaged).unwrap_err();
        assert_eq!(load(Device::new(&damaged, 7), 2), Err(expected.into()));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn finding_the_last_real_clip_reads_a_tenth_of_the_file() {
    let bytes = corpus("x8an").read("X8AN00.BIN");
    let mut device = Device::new(&bytes, 512);
    let location = Location::find(&mut device, 49).unwrap();
    assert_eq!(location.offset + location.len, bytes.len());
    assert!(device.bytes_read < bytes.len() / 10);
}
