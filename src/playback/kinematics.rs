//! From each bone's place in its parent to its place in the model.

use crate::math::vector::{self, Vector};
use crate::math::{psx, quaternion, scalar, sgl};
use crate::{Error, Saturation, Skeleton, Transform, pose};
use fixed::types::{I4F12, I16F16};

impl Skeleton<'_> {
    /// Writes each bone's transform in model space.
    ///
    /// A `Transform` cannot shear, so scales multiply axis by axis: under a parent that is scaled
    /// unevenly, use [`sgl_matrices`](Self::sgl_matrices). Each level adds at most 2⁻¹¹ radians of
    /// error. An unscaled bone costs about 60 multiplications and no division.
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`] if either slice is shorter than the skeleton.
    pub fn model_transforms(
        &self,
        pose: &[Transform],
        model: &mut [Transform],
    ) -> Result<Saturation, Error> {
        self.carry(pose, model, Transform::IDENTITY, child_transform)
    }

    /// Writes each bone's model-space matrix as SGL lays it out, in 16.16.
    ///
    /// Unlike SGL's own routines, it rounds to nearest and saturates. Each level adds at most 2⁻¹²
    /// radians of error. An unscaled bone costs at most 110 multiplications and no division.
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`] if either slice is shorter than the skeleton.
    pub fn sgl_matrices(
        &self,
        pose: &[Transform],
        model: &mut [sgl::Matrix],
    ) -> Result<Saturation, Error> {
        self.carry(pose, model, sgl::Matrix::IDENTITY, child_sgl_matrix)
    }

    /// Writes each bone's model-space matrix as the PlayStation lays it out. Its translations are
    /// whole numbers, so they are multiplied by `units`, as the caller's vertices must be.
    ///
    /// Unlike the console's own routines, it rounds to nearest and saturates, entries at ±8. Each
    /// level adds at most 2⁻¹¹ radians and one whole unit of error. An unscaled bone costs at most
    /// 75 multiplications and no division. FF7's exact matrices come from its own clips instead.
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`] if either slice is shorter than the skeleton.
    pub fn psx_matrices(
        &self,
        pose: &[Transform],
        units: I16F16,
        model: &mut [psx::Matrix],
    ) -> Result<Saturation, Error> {
        self.carry(
            pose,
            model,
            psx::Matrix::IDENTITY,
            |parent, local, saturation| child_psx_matrix(parent, local, units, saturation),
        )
    }

    /// Gives each bone `child` of its parent's result and its own local transform.
    pub(super) fn carry<T>(
        &self,
        pose: &[Transform],
        results: &mut [T],
        origin: T,
        child: impl Fn(&T, &Transform, &mut Saturation) -> T,
    ) -> Result<Saturation, Error> {
        let needed = self.bone_count();
        let pose = pose.get(..needed).ok_or(Error::PoseTooSmall { needed })?;
        let mut saturation = Saturation::InRange;
        self.descend(pose::bones(results, needed)?, origin, |bone, parent| {
            Some(child(parent, pose.get(bone)?, &mut saturation))
        });
        Ok(saturation)
    }
}

fn child_transform(
    parent: &Transform,
    local: &Transform,
    saturation: &mut Saturation,
) -> Transform {
    let (mut offset, mut scale) = (local.translation, local.scale);
    vector::scale(&mut offset, &parent.scale, saturation);
    vector::scale(&mut scale, &parent.scale, saturation);
    let rows = vector::transpose(quaternion::axes(parent.rotation));
    vector::project(&mut offset, &rows, saturation);
    Transform {
        rotation: quaternion::multiply(parent.rotation, local.rotation),
        translation: vector::add(&parent.translation, &offset, saturation),
        scale,
    }
}

fn child_sgl_matrix(
    parent: &sgl::Matrix,
    local: &Transform,
    saturation: &mut Saturation,
) -> sgl::Matrix {
    let [parent_axes @ .., origin] = &parent.rows;
    let axes = quaternion::axes(local.rotation);
    let mut rows = vector::transpose(*parent_axes);
    for row in &mut rows {
        vector::project(row, &axes, saturation);
        vector::scale(row, &local.scale, saturation);
    }
    let [x, y, z] = vector::transpose(rows);
    let origin = vector::combine(vector::widen(origin), parent_axes, &local.translation);
    sgl::Matrix {
        rows: [x, y, z, vector::narrow(origin, saturation)],
    }
}

fn child_psx_matrix(
    parent: &psx::Matrix,
    local: &Transform,
    units: I16F16,
    saturation: &mut Saturation,
) -> psx::Matrix {
    let axes = quaternion::axes(local.rotation);
    let offset = PsxOffset::new(&local.translation, units, saturation);
    let mut child = *parent;
    for (row, place) in child.rotation.iter_mut().zip(&mut child.translation) {
        let entries = psx::widen(row);
        *place = saturation.clamp(i64::from(*place) + offset.along(entries));
        for ((entry, axis), scale) in row.iter_mut().zip(&axes).zip(&local.scale) {
            *entry = psx_entry(vector::dot(entries, axis), *scale, saturation);
        }
    }
    child
}

/// A value with 27 fraction bits times `scale`, as the nearest entry.
#[inline(always)]
fn psx_entry(value: i32, scale: I16F16, saturation: &mut Saturation) -> I4F12 {
    let doubled = if scale == I16F16::ONE {
        value >> 14
    } else {
        saturation.clamp(scalar::product(value, scale.to_bits()) >> 14)
    };
    let rounded = (doubled >> 1) + (doubled & 1);
    I4F12::from_bits(i16::try_from(rounded).unwrap_or_else(|_| {
        *saturation = Saturation::Saturated;
        if rounded < 0 { i16::MIN } else { i16::MAX }
    }))
}

/// A translation in the caller's units, with 4 fraction bits.
struct PsxOffset([i32; 3]);

impl PsxOffset {
    fn new(translation: &Vector, units: I16F16, saturation: &mut Saturation) -> Self {
        let mut parts = [0; 3];
        for (part, value) in parts.iter_mut().zip(translation) {
            let scaled = scalar::product(value.to_bits(), units.to_bits());
            *part = saturation.clamp((scaled + (1 << 11)) >> 12);
        }
        Self(parts)
    }

    /// The product with a row of 4.12 entries, to the nearest whole number.
    #[inline(always)]
    fn along(&self, row: [i32; 3]) -> i64 {
        let (mut whole, mut fraction) = (0, 1 << 15);
        for (part, entry) in self.0.iter().zip(row) {
            whole += i64::from((part >> 16) * entry);
            fraction += i64::from((part & 0xFFFF) * entry);
        }
        whole + (fraction >> 16)
    }
}
