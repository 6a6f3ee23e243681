//! Data of our own.

use ossicle::ff7::{self, Angles, Skeleton, Translation};
use ossicle::{Error, Sample, Transform};
use ossicle_encoders::ff7::{Clip, Platform, author};
use ossicle_encoders::{Authored, Axes, Tolerance, demo};
use proptest::prelude::*;

pub fn robot(platform: Platform) -> Authored {
    let scene = demo::scene(&Axes::FF7, 15.0);
    author(&scene, platform, Tolerance::default()).unwrap()
}

/// The robot's skeleton file and pack.
pub fn robot_files() -> (Vec<u8>, Vec<u8>) {
    let mut authored = robot(Platform::Pc);
    (authored.model.unwrap(), authored.animations.remove(0))
}

pub fn bones(count: usize) -> Skeleton<'static> {
    Skeleton::unparented((count as u16).try_into().unwrap())
}

pub fn fault(fault: ff7::Fault, offset: usize) -> Error {
    Error::Ff7 { fault, offset }
}

pub fn patched(bytes: &[u8], offset: usize, new: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[offset..][..new.len()].copy_from_slice(new);
    bytes
}

pub fn raw_frames(clip: &ff7::Clip<'_>) -> Result<Vec<(Translation, Vec<Angles>)>, Error> {
    let owned = |frame: ff7::RawFrame<64>| (frame.translation(), frame.angles().to_vec());
    clip.raw_frames()?.map(|frame| frame.map(owned)).collect()
}

pub fn pose_at<S: Sample>(
    cursor: &mut S,
    at: ossicle::Position,
) -> Result<Vec<Transform>, S::Error> {
    let mut pose = vec![Transform::IDENTITY; cursor.bone_count()];
    cursor.sample(at, &mut pose).map(|_| pose)
}

/// A valid clip with any values and any choices.
pub fn any_clip() -> impl Strategy<Value = Clip> {
    any_value()
}

pub fn any_value<T>() -> impl Strategy<Value = T>
where
    T: for<'a> arbitrary::Arbitrary<'a> + std::fmt::Debug,
{
    prop::collection::vec(any::<u8>(), 1500)
        .prop_map(|data| arbitrary::Unstructured::new(&data).arbitrary().unwrap())
}

/// Angles that jump at random, at about 6 bytes a bone and frame.
pub fn noisy_clip(bone_count: usize, frame_count: usize) -> Clip {
    let noise = |seed: usize| (crc32fast::hash(&seed.to_le_bytes()) >> 8) as i16;
    let angles = (0..bone_count * frame_count).map(|at| [0, 1, 2].map(|axis| noise(3 * at + axis)));
    Clip::new(vec![[0; 3]; frame_count], angles.collect()).unwrap()
}
