//! Rotating, composing and undoing transforms.

use super::{Angle, Axis, quaternion, vector};
use crate::{Saturation, Transform};
use fixed::types::I16F16;

impl Transform {
    /// Rotates the bone by `angle` about its own `axis`.
    pub fn rotate(&mut self, axis: Axis, angle: Angle) {
        self.rotation = quaternion::multiply(self.rotation, quaternion::about(axis, angle));
    }

    /// The transform that is `inner` and then this one, such as a bone's and then its parent's.
    ///
    /// Scales multiply axis by axis, which is right unless this one's is uneven. The rotation is
    /// within 2⁻¹³ a component, and `inner`'s offset within 2⁻¹² of its length and two steps.
    pub fn compose(&self, inner: &Self) -> (Self, Saturation) {
        let mut saturation = Saturation::InRange;
        (self.then(inner, &mut saturation), saturation)
    }

    /// The transform that undoes this one, if its scale is even. A scale of zero saturates.
    pub fn inverse(&self) -> (Self, Saturation) {
        let rotation = quaternion::conjugate(self.rotation);
        let (turned, mut saturation) = quaternion::rotate(rotation, self.translation);
        let mut translation = vector::subtract(&[I16F16::ZERO; 3], &turned, &mut saturation);
        let mut scale = Self::IDENTITY.scale;
        vector::unscale(&mut translation, &self.scale, &mut saturation);
        vector::unscale(&mut scale, &self.scale, &mut saturation);
        (
            Self {
                rotation,
                translation,
                scale,
            },
            saturation,
        )
    }

    /// [`compose`](Self::compose), for a chain of them.
    #[inline]
    pub(crate) fn then(&self, inner: &Self, saturation: &mut Saturation) -> Self {
        let (mut offset, mut scale) = (inner.translation, inner.scale);
        if !vector::is_unit_scale(&self.scale) {
            vector::scale(&mut offset, &self.scale, saturation);
            vector::scale(&mut scale, &self.scale, saturation);
        }
        let outer = quaternion::NearUnit::new(self.rotation);
        let (rows, rotation) = (
            vector::transpose(outer.axes::<15>()),
            outer.times(inner.rotation),
        );
        vector::project(&mut offset, &rows, saturation);
        Self {
            rotation,
            translation: vector::add(&self.translation, &offset, saturation),
            scale,
        }
    }
}
