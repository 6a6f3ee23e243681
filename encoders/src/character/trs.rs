//! One bone's transform in floating point.

use glam::{DAffine3, DQuat, DVec3};
use ossicle::WideTransform;

/// Scale, then rotate, then translate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trs {
    /// The offset from the parent.
    pub translation: DVec3,
    /// A quaternion of about unit length.
    pub rotation: DQuat,
    /// A factor for each axis.
    pub scale: DVec3,
}

impl Trs {
    /// No rotation, no translation, and a scale of one.
    pub const IDENTITY: Self = Self::new(DVec3::ZERO, DQuat::IDENTITY);

    /// A rigid transform.
    pub const fn new(translation: DVec3, rotation: DQuat) -> Self {
        Self {
            translation,
            rotation,
            scale: DVec3::ONE,
        }
    }

    /// The rotation at unit length; the identity if it has no length.
    pub fn unit_rotation(&self) -> DQuat {
        glam::DVec4::from(self.rotation)
            .try_normalize()
            .map_or(DQuat::IDENTITY, DQuat::from_vec4)
    }

    /// The same transform as a matrix.
    pub fn to_affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(
            self.scale,
            self.unit_rotation(),
            self.translation,
        )
    }

    /// Moves `weight` of the way to `other` as the players do: linearly, and by the shortest arc.
    #[must_use]
    pub fn lerp(&self, other: &Self, weight: f64) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, weight),
            rotation: self.unit_rotation().lerp(other.unit_rotation(), weight),
            scale: self.scale.lerp(other.scale, weight),
        }
    }

    /// Whether it holds no infinity and no NaN.
    pub fn is_finite(&self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }
}

impl Default for Trs {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<WideTransform> for Trs {
    fn from(wide: WideTransform) -> Self {
        Self {
            translation: wide.translation.map(|value| value.to_num()).into(),
            rotation: DQuat::from_array(wide.rotation.map(|value| value.to_num())),
            scale: wide.scale.map(|value| value.to_num()).into(),
        }
    }
}

impl From<ossicle::Transform> for Trs {
    fn from(narrow: ossicle::Transform) -> Self {
        WideTransform::from(narrow).into()
    }
}

impl Trs {
    /// The nearest fixed-point transform. Values out of range saturate, and NaN becomes zero.
    pub fn to_wide(&self) -> WideTransform {
        use ossicle::fixed::types::{I2F30, I40F24};
        let vector = |value: f64| I40F24::from_bits(libm::round(value * f64::from(1 << 24)) as i64);
        let unit = |value: f64| I2F30::from_bits(libm::round(value * f64::from(1 << 30)) as i32);
        WideTransform {
            rotation: self.unit_rotation().to_array().map(unit),
            translation: self.translation.to_array().map(vector),
            scale: self.scale.to_array().map(vector),
        }
    }
}
