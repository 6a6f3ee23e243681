//! What every format decodes to.

use crate::Error;
use crate::math::vector;
use bytemuck::{Pod, Zeroable};
use core::ops::{BitOr, BitOrAssign};
use fixed::types::{I2F14, I2F30, I16F16, I40F24};

/// A bone's place relative to its parent: scale, then rotate, then translate. 32 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    /// A unit quaternion: x, y, z, w.
    pub rotation: [I2F14; 4],
    /// In the format's own axes and units.
    pub translation: [I16F16; 3],
    /// A factor for each axis.
    pub scale: [I16F16; 3],
}

/// A [`Transform`] with the range and precision that tools need. 64 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct WideTransform {
    /// A unit quaternion: x, y, z, w.
    pub rotation: [I2F30; 4],
    /// In the format's own axes and units.
    pub translation: [I40F24; 3],
    /// A factor for each axis.
    pub scale: [I40F24; 3],
}

/// Whether a bone is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Visibility {
    /// The clip does not say, so the model's own setting holds.
    #[default]
    Untracked,
    /// The clip shows the bone.
    Visible,
    /// The clip hides the bone.
    Hidden,
}

/// Whether every value of a result fitted its type. Values never wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Saturation {
    /// Every value fitted.
    #[default]
    InRange,
    /// Some value was held at the end of its range. The others are good.
    Saturated,
}

impl Transform {
    /// No rotation, no translation, and a scale of one.
    pub const IDENTITY: Self = Self {
        rotation: [I2F14::ZERO, I2F14::ZERO, I2F14::ZERO, I2F14::ONE],
        translation: [I16F16::ZERO; 3],
        scale: [I16F16::ONE; 3],
    };

    /// Builds a transform from raw 2.14 and 16.16 integers, in constants too.
    pub const fn from_bits(rotation: [i16; 4], translation: [i32; 3], scale: [i32; 3]) -> Self {
        let [x, y, z, w] = rotation;
        Self {
            rotation: [
                I2F14::from_bits(x),
                I2F14::from_bits(y),
                I2F14::from_bits(z),
                I2F14::from_bits(w),
            ],
            translation: vector::from_bits(translation),
            scale: vector::from_bits(scale),
        }
    }
}

impl WideTransform {
    /// No rotation, no translation, and a scale of one.
    pub const IDENTITY: Self = Self {
        rotation: [I2F30::ZERO, I2F30::ZERO, I2F30::ZERO, I2F30::ONE],
        translation: [I40F24::ZERO; 3],
        scale: [I40F24::ONE; 3],
    };

    /// Rounds to the nearest [`Transform`], halves upward, saturating past ±32,768.
    pub fn narrow(&self) -> (Transform, Saturation) {
        let mut saturation = Saturation::InRange;
        let mut narrow =
            |wide: I40F24| saturation.clamp(wide.to_bits().saturating_add(1 << 7) >> 8);
        let transform = Transform::from_bits(
            self.rotation
                .map(|wide| (wide.to_bits().saturating_add(1 << 15) >> 16) as i16),
            self.translation.map(&mut narrow),
            self.scale.map(&mut narrow),
        );
        (transform, saturation)
    }
}

impl From<Transform> for WideTransform {
    fn from(narrow: Transform) -> Self {
        Self {
            rotation: narrow.rotation.map(I2F30::from),
            translation: narrow.translation.map(I40F24::from),
            scale: narrow.scale.map(I40F24::from),
        }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Default for WideTransform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Saturation {
    /// Narrows `wide`, and remembers if it did not fit.
    #[inline]
    pub(crate) fn clamp(&mut self, wide: i64) -> i32 {
        i32::try_from(wide).unwrap_or_else(|_| {
            *self = Self::Saturated;
            if wide < 0 { i32::MIN } else { i32::MAX }
        })
    }
}

impl BitOr for Saturation {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        if self == Self::Saturated { self } else { other }
    }
}

impl BitOrAssign for Saturation {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// The first `bone_count` entries of the caller's pose.
#[inline]
pub(crate) fn bones<T>(pose: &mut [T], bone_count: usize) -> Result<&mut [T], Error> {
    pose.get_mut(..bone_count)
        .ok_or(Error::PoseTooSmall { needed: bone_count })
}

/// Copies as many bones as both poses have.
#[inline(never)]
pub(crate) fn copy(pose: &mut [Transform], source: &[Transform]) {
    for (bone, source) in pose.iter_mut().zip(source) {
        *bone = *source;
    }
}

#[cfg(feature = "defmt")]
macro_rules! log_as_bits {
    ($($transform:ty),*) => {$(
        impl defmt::Format for $transform {
            fn format(&self, formatter: defmt::Formatter<'_>) {
                defmt::write!(
                    formatter,
                    "rotation {} translation {} scale {}",
                    self.rotation.map(|value| value.to_bits()),
                    self.translation.map(|value| value.to_bits()),
                    self.scale.map(|value| value.to_bits()),
                );
            }
        }
    )*};
}

#[cfg(feature = "defmt")]
log_as_bits!(Transform, WideTransform);
