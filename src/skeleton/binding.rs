//! Telling a pose that was sampled without its skeleton.

use super::Skeleton;
use crate::math::vector::{self, Vector};
use crate::{Error, Transform};
use fixed::types::I16F16;

impl Skeleton<'_> {
    /// The same skeleton, which takes every pose for its own and never gives [`Error::NotBound`].
    ///
    /// A skeleton from an ACL or x8pc file is so already, as is one that `embed` writes for their clips.
    #[must_use]
    pub const fn assume_bound(self) -> Self {
        Self {
            is_assumed_bound: true,
            ..self
        }
    }

    /// The skeleton's part of `pose`.
    #[inline]
    pub(crate) fn own<'p>(&self, pose: &'p [Transform]) -> Result<&'p [Transform], Error> {
        let needed = self.bone_count();
        pose.get(..needed).ok_or(Error::PoseTooSmall { needed })
    }

    /// Refuses a pose in which most bones have no offset or scale at all, as in an FF7 clip that was
    /// not bound, or have the next bone's offset, as in such an ALA clip. A pose carries no other sign
    /// of where it came from. Two bones at their own offsets settle the matter.
    #[inline(never)]
    pub(crate) fn check_bound(&self, pose: &[Transform]) -> Result<(), Error> {
        const ZERO: Vector = [I16F16::ZERO; 3];
        let pose = self.own(pose)?;
        if self.is_assumed_bound {
            return Ok(());
        }
        let is_bare =
            |bone: &Transform| bone.translation == ZERO && vector::is_unit_scale(&bone.scale);
        let (mut counted, mut in_place, mut astray, mut next) = (0_usize, 0_usize, 0, &ZERO);
        for ((local, rest), &parent) in pose.iter().zip(self.rest).zip(self.parents).rev() {
            let (offset, own) = (&local.translation, &rest.translation);
            if parent != Self::NO_PARENT && !is_near(own, &ZERO) {
                counted += 1;
                match (is_near(offset, own), is_near(offset, next)) {
                    (true, false) if in_place > astray => return Ok(()),
                    (true, false) => in_place += 1,
                    (false, is_next) if is_next || is_bare(local) => astray += 1,
                    _ => {}
                }
            }
            next = own;
        }
        // A pose that nothing has written yet is no clip's.
        let is_blank = || pose.iter().all(|bone| *bone == Transform::IDENTITY);
        if astray > (counted / 2).max(1) && !is_blank() {
            return Err(Error::NotBound);
        }
        Ok(())
    }
}

/// Whether no component is further from `reference`'s than 1/64 of that, and four steps.
#[inline(always)]
fn is_near(vector: &Vector, reference: &Vector) -> bool {
    vector.iter().zip(reference).all(|(part, reference)| {
        part.to_bits().abs_diff(reference.to_bits())
            <= (reference.to_bits().unsigned_abs() >> 6) + 4
    })
}
