//! The stored values of one channel of one bone, and what they mean.

use alloc::vec::Vec;
use glam::{DQuat, DVec3, DVec4, Vec3};
use ossicle::ala as view;

/// The word that stands for one in a rotation.
pub(super) const ROTATION_ONE: f64 = 32767.0;

/// A bone's translation or scale: `offset + key × step` on each axis.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vectors {
    /// The value of a key of zero, and of a bone with no track.
    pub offset: [f32; 3],
    /// What each unit of a key adds. It is stored but not used when there is no track.
    pub step: [f32; 3],
    /// The track: a key for each frame.
    pub keys: Option<Vec<[u16; 3]>>,
}

/// A bone's rotation: quaternions as x, y, z and w, with 32767 for one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rotations {
    /// The rotation of a bone with no track. Beside a track, only format 2 stores it.
    pub default: [i16; 4],
    /// The track: a key for each frame.
    pub keys: Option<Vec<[i16; 4]>>,
}

/// A track with a bit for each frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    /// The bit of each frame.
    pub frames: Vec<bool>,
    /// The bits of the last byte that no frame uses, in their places.
    pub spare: u8,
}

impl Vectors {
    pub(super) fn decode(range: view::Range, keys: Option<view::Keys<'_, u16, 3>>) -> Self {
        Self {
            offset: range.offset.map(f32::from_bits),
            step: range.step.map(f32::from_bits),
            keys: keys.map(|keys| keys.iter().collect()),
        }
    }

    /// The difference that one unit of a key makes: zero when there is no track.
    pub fn resolution(&self) -> DVec3 {
        (self.keys.as_ref()).map_or(DVec3::ZERO, |_| Vec3::from(self.step).as_dvec3())
    }

    /// The key of `frame`, held at the last.
    pub(super) fn key(&self, frame: usize) -> [u16; 3] {
        held(self.keys.as_deref(), frame).unwrap_or_default()
    }

    /// The value on `frame`, held at the last.
    pub fn value(&self, frame: usize) -> DVec3 {
        let key = DVec3::from(self.key(frame).map(f64::from));
        Vec3::from(self.offset).as_dvec3() + key * self.resolution()
    }
}

impl Rotations {
    /// The angle that one unit of a key makes, in radians.
    pub const RESOLUTION: f64 = 2.0 / ROTATION_ONE;

    pub(super) fn decode(bone: &view::Bone<'_>) -> Self {
        let first_key = bone.rotations().and_then(|keys| keys.get(0));
        Self {
            default: bone.default_rotation().or(first_key).unwrap_or_default(),
            keys: bone.rotations().map(|keys| keys.iter().collect()),
        }
    }

    /// The key of `frame`, held at the last.
    pub(super) fn key(&self, frame: usize) -> [i16; 4] {
        held(self.keys.as_deref(), frame).unwrap_or(self.default)
    }

    /// The rotation on `frame`, held at the last, at unit length.
    pub fn value(&self, frame: usize) -> DQuat {
        let direction = DVec4::from(self.key(frame).map(f64::from));
        direction
            .try_normalize()
            .map_or(DQuat::IDENTITY, DQuat::from_vec4)
    }
}

impl Default for Rotations {
    fn default() -> Self {
        Self {
            default: [0, 0, 0, i16::MAX],
            keys: None,
        }
    }
}

impl Bits {
    pub(super) fn decode(bits: view::Bits<'_>) -> Self {
        Self {
            frames: bits.iter().collect(),
            spare: bits.spare(),
        }
    }

    /// The bit of `frame`, held at the last.
    pub(super) fn get(&self, frame: usize) -> bool {
        held(Some(&self.frames), frame).unwrap_or_default()
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let pack = |bits: &[bool]| {
            let spare = self
                .spare
                .checked_shr(bits.len() as u32)
                .unwrap_or_default();
            bits.iter()
                .rfold(spare, |byte, &bit| byte << 1 | u8::from(bit))
        };
        self.frames.chunks(8).map(pack).collect()
    }
}

impl FromIterator<bool> for Bits {
    fn from_iter<I: IntoIterator<Item = bool>>(frames: I) -> Self {
        Self {
            frames: frames.into_iter().collect(),
            spare: 0,
        }
    }
}

fn held<T: Copy>(keys: Option<&[T]>, frame: usize) -> Option<T> {
    keys?.get(frame).or(keys?.last()).copied()
}
