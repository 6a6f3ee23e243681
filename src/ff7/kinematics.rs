//! From a frame's stored integers to transforms and to the console's matrices.

use super::skeleton::Bones;
use super::{Angles, Skeleton, Translation, rotation};
use crate::math::psx::Matrix;
use crate::math::{quaternion, scalar};
use crate::{Error, Transform, WideTransform, pose};
use bytemuck::Pod;
use fixed::types::{I16F16, I40F24};

impl Skeleton<'_> {
    /// Writes each bone's local transform for one decoded frame. Each component of a rotation is
    /// within 2⁻¹³ of exact. Time is linear in the bones.
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`] if either slice is shorter than the skeleton.
    pub fn pose(
        &self,
        translation: Translation,
        angles: &[Angles],
        pose: &mut [Transform],
    ) -> Result<(), Error> {
        self.write_pose(translation, angles, pose)
    }

    /// As [`pose`](Self::pose), with rotations within 2⁻²⁹.
    ///
    /// # Errors
    /// As for [`pose`](Self::pose).
    pub fn pose_wide(
        &self,
        translation: Translation,
        angles: &[Angles],
        pose: &mut [WideTransform],
    ) -> Result<(), Error> {
        self.write_pose(translation, angles, pose)
    }

    /// Writes each bone's matrix for one decoded frame, bit for bit as the PlayStation computes it.
    ///
    /// `actor` places the model, and [`Matrix::IDENTITY`] gives model space. A weapon hangs from
    /// the actor too. Each bone costs one `RotMatrixYXZ` and one `CompMatrix`.
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`] if either slice is shorter than the skeleton, or
    /// [`Error::BadParent`] if a bound skeleton has a parent after its child.
    pub fn matrices(
        &self,
        actor: &Matrix,
        translation: Translation,
        angles: &[Angles],
        matrices: &mut [Matrix],
    ) -> Result<(), Error> {
        let (angles, matrices) = (self.own(angles)?, pose::bones(matrices, self.bone_count())?);
        let frame = (translation, angles);
        if !actor.has_room_for(self.bone_count()) {
            return self.hang(actor, frame, matrices, compose_clamped);
        }
        // Each arm becomes a loop that reads one kind of record.
        match self.bones {
            Bones::Pc(..) => self.hang(actor, frame, matrices, compose),
            Bones::Psx(..) => self.hang(actor, frame, matrices, compose),
            _ => self.hang(actor, frame, matrices, compose),
        }
    }

    /// Hangs each bone from its parent, and roots from `actor`.
    #[inline(always)]
    fn hang(
        self,
        actor: &Matrix,
        (translation, angles): (Translation, &[Angles]),
        matrices: &mut [Matrix],
        compose: impl Fn(&Matrix, &Angles, [i16; 3], &mut Matrix),
    ) -> Result<(), Error> {
        if let (Some(angles), Some(root)) = (angles.first(), matrices.first_mut()) {
            compose(actor, angles, translation, root);
        }
        for bone in 1..angles.len() {
            if let Some((placed, [matrix, ..])) = matrices.split_at_mut_checked(bone)
                && let Some(angles) = angles.get(bone)
            {
                let (parent, offset) = self.whole_link(bone);
                let parent = parent.map_or(Some(actor), |parent| placed.get(usize::from(parent)));
                compose(
                    parent.ok_or(Error::BadParent { bone })?,
                    angles,
                    offset,
                    matrix,
                );
            }
        }
        Ok(())
    }

    fn write_pose<T: Precision>(
        &self,
        translation: Translation,
        angles: &[Angles],
        pose: &mut [T],
    ) -> Result<(), Error> {
        let pose = pose::bones(pose, self.bone_count())?;
        for (bone, (transform, &angles)) in pose.iter_mut().zip(self.own(angles)?).enumerate() {
            transform.place(self.offset(bone));
            transform.turn(angles, angles, 0);
        }
        if let Some(root) = pose.first_mut() {
            root.slide(translation, translation, 0);
        }
        Ok(())
    }

    fn own<'b>(&self, angles: &'b [Angles]) -> Result<&'b [Angles], Error> {
        let needed = self.bone_count();
        angles.get(..needed).ok_or(Error::PoseTooSmall { needed })
    }
}

#[inline(always)]
fn compose(parent: &Matrix, angles: &Angles, offset: [i16; 3], child: &mut Matrix) {
    let [x, y, z] = offset;
    parent.compose_yxz(angles, z.into(), child);
    if x | y != 0 {
        move_off_axis(parent, offset, child);
    }
}

#[inline(never)]
fn move_off_axis(parent: &Matrix, offset: [i16; 3], child: &mut Matrix) {
    child.translation = parent.transform_point(offset);
}

/// For an actor so magnified, or a skeleton so deep, that the console might clamp an entry.
#[cold]
#[inline(never)]
fn compose_clamped(parent: &Matrix, angles: &Angles, offset: [i16; 3], child: &mut Matrix) {
    *child = parent.compose(&Matrix::rotation_yxz(*angles).rotation, offset);
}

/// A transform of either width. A `fraction` of 0 means `to` itself, the frame last decoded.
pub(super) trait Precision: Pod + From<Transform> {
    /// Sets the translation, and a scale of one.
    fn place(&mut self, offset: [I16F16; 3]);

    /// Sets the rotation.
    fn turn(&mut self, from: Angles, to: Angles, fraction: u32);

    /// Sets the translation.
    fn slide(&mut self, from: Translation, to: Translation, fraction: u32);
}

impl Precision for Transform {
    #[inline]
    fn place(&mut self, offset: [I16F16; 3]) {
        (self.translation, self.scale) = (offset, Self::IDENTITY.scale);
    }

    fn turn(&mut self, from: Angles, to: Angles, fraction: u32) {
        self.rotation = rotation::narrow(to);
        if fraction != 0 && from != to {
            self.rotation =
                quaternion::nlerp(rotation::narrow(from), self.rotation, fraction >> 16);
        }
    }

    fn slide(&mut self, from: Translation, to: Translation, fraction: u32) {
        let from = if fraction == 0 { to } else { from };
        for ((value, from), to) in self.translation.iter_mut().zip(from).zip(to) {
            // The result fits, so what the product loses at the top does not matter.
            let moved =
                (i32::from(to) - i32::from(from)).wrapping_mul((fraction >> 16).cast_signed());
            *value = I16F16::from_bits((i32::from(from) << 16).wrapping_add(moved));
        }
    }
}

impl Precision for WideTransform {
    fn place(&mut self, offset: [I16F16; 3]) {
        (self.translation, self.scale) = (offset.map(I40F24::from), Self::IDENTITY.scale);
    }

    fn turn(&mut self, from: Angles, to: Angles, fraction: u32) {
        self.rotation = rotation::wide(to);
        if fraction != 0 && from != to {
            self.rotation = quaternion::nlerp_wide(rotation::wide(from), self.rotation, fraction);
        }
    }

    fn slide(&mut self, from: Translation, to: Translation, fraction: u32) {
        let from = if fraction == 0 { to } else { from };
        for ((value, from), to) in self.translation.iter_mut().zip(from).zip(to) {
            let (from, to) = (i64::from(from) << 24, i64::from(to) << 24);
            *value = I40F24::from_bits(scalar::lerp_wide(from, to, fraction));
        }
    }
}
