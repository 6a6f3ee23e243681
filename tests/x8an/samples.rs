//! Data of our own, and ways to play it.

use ossicle::math::sgl::{CFixed, Fixed};
use ossicle::x8an as view;
use ossicle::{Animation, Position, Sample, Transform};
use ossicle_encoders::x8an::{self, Bone, Clip, Key};
use ossicle_encoders::{Axes, Character, Tolerance, demo};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;

pub fn robot() -> Character {
    demo::scene(&Axes::X8AN, 30.0)
}

/// The robot as an x8pc file with three actions of its own.
pub fn robot_model() -> Vec<u8> {
    x8an::author(&robot(), x8an::Layout::X8pc, Tolerance::default())
        .unwrap()
        .animations
        .remove(0)
}

/// The robot as an x8an file and its x8pc file.
pub fn robot_pair() -> (Vec<u8>, Vec<u8>) {
    let mut authored = x8an::author(&robot(), x8an::Layout::X8an, Tolerance::default()).unwrap();
    (authored.animations.remove(0), authored.model.unwrap())
}

pub fn first_model(bytes: &[u8]) -> view::Model<'_> {
    view::ModelFile::parse(bytes).unwrap().model(0).unwrap()
}

/// One bone that moves along X, given as (frame, whole units).
pub fn slide(keys: &[(u16, i16)]) -> Clip {
    let key = |&(frame, x): &(u16, i16)| Key {
        frame,
        value: [x.into(), Fixed::ZERO, Fixed::ZERO],
    };
    let translation = keys.iter().map(key).collect();
    Clip {
        bones: vec![Bone {
            translation,
            ..Bone::default()
        }],
    }
}

pub fn pose_at(cursor: &mut impl Sample<Error = ossicle::Error>, at: Position) -> Vec<Transform> {
    let mut pose = vec![Transform::IDENTITY; cursor.bone_count()];
    cursor.sample(at, &mut pose).unwrap();
    pose
}

/// Every whole frame.
pub fn poses(clip: view::Clip<'_>) -> Vec<Vec<Transform>> {
    let mut scratch = vec![0; clip.scratch_len()];
    let mut cursor = clip.cursor(&mut scratch).unwrap();
    (0..clip.frame_count())
        .map(|frame| pose_at(&mut cursor, Position::at_frame(frame)))
        .collect()
}

/// Clips with any vectors, the given rotations, and frames up to `last_frame`.
pub fn clips(
    last_frame: u16,
    rotations: impl Strategy<Value = [i16; 4]>,
) -> impl Strategy<Value = Clip> {
    fn keys<V: std::fmt::Debug>(
        last: u16,
        values: impl Strategy<Value = V>,
    ) -> impl Strategy<Value = Vec<Key<V>>> {
        btree_map(0..=last, values, 0..12).prop_map(|keys| {
            keys.into_iter()
                .map(|(frame, value)| Key { frame, value })
                .collect()
        })
    }
    let vectors =
        || prop_oneof![any::<[i32; 3]>(), Just([7; 3])].prop_map(|bits| bits.map(Fixed::from_bits));
    let rotations = rotations.prop_map(|bits| bits.map(CFixed::from_bits));
    let channels = (
        keys(last_frame, vectors()),
        keys(last_frame, rotations),
        keys(last_frame, vectors()),
    );
    let bone = channels.prop_map(|(translation, rotation, scale)| Bone {
        translation,
        rotation,
        scale,
    });
    vec(bone, 0..4).prop_map(|bones| Clip { bones })
}

pub fn unit_rotations() -> impl Strategy<Value = [i16; 4]> {
    any::<[i16; 4]>().prop_map(|parts| {
        let parts = parts.map(|part| f64::from(part | 1));
        let length = parts.iter().map(|part| part * part).sum::<f64>().sqrt();
        parts.map(|part| (part / length * 16384.0).round() as i16)
    })
}

/// Over big-endian words.
pub fn crc(words: impl IntoIterator<Item = i32>) -> String {
    let bytes: Vec<_> = words.into_iter().flat_map(i32::to_be_bytes).collect();
    format!("{:08x}", crc32fast::hash(&bytes))
}

pub fn word(bytes: &[u8], offset: usize) -> usize {
    u32::from_be_bytes(bytes[offset..][..4].try_into().unwrap()) as usize
}

pub fn patched(bytes: &[u8], offset: usize, patch: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[offset..][..patch.len()].copy_from_slice(patch);
    bytes
}
