//! From each bone's place in its parent to its place in the model.

use crate::math::affine::Placer;
use crate::math::{psx, sgl};
use crate::{Error, Saturation, Skeleton, Transform, pose};
use fixed::types::I16F16;

impl Skeleton<'_> {
    /// Writes each bone's transform in model space.
    ///
    /// A `Transform` cannot shear, so scales multiply axis by axis: under a parent that is scaled
    /// unevenly, use [`sgl_matrices`](Self::sgl_matrices). Each level adds at most 2⁻¹¹ radians of
    /// error. An unscaled bone costs about 60 multiplications and no division.
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`] if either slice is shorter than the skeleton, or [`Error::NotBound`].
    pub fn model_transforms(
        &self,
        pose: &[Transform],
        model: &mut [Transform],
    ) -> Result<Saturation, Error> {
        self.check_bound(pose)?;
        let (mut saturation, origin) = (Saturation::InRange, &Transform::IDENTITY);
        self.carry(pose, model, origin, |parent, local, child| {
            *child = if core::ptr::eq(parent, origin) {
                *local
            } else {
                parent.then(local, &mut saturation)
            };
        })?;
        Ok(saturation)
    }

    /// The transform of one `bone` in model space, as [`model_transforms`](Self::model_transforms)
    /// rounds it. It visits only the bone's ancestors.
    ///
    /// # Errors
    /// [`Error::NoSuchBone`], or [`Error::PoseTooSmall`] if `pose` is shorter than the skeleton.
    pub fn model_transform(
        &self,
        pose: &[Transform],
        bone: usize,
    ) -> Result<(Transform, Saturation), Error> {
        let pose = self.own(pose)?;
        let local = |index| pose.get(index).ok_or(Error::NoSuchBone { index });
        let (mut placed, mut saturation, mut bone) = (*local(bone)?, Saturation::InRange, bone);
        while let Some(parent) = self.parent(bone) {
            (placed, bone) = (local(parent)?.then(&placed, &mut saturation), parent);
        }
        Ok((placed, saturation))
    }

    /// Writes each bone's model-space matrix as SGL lays it out, in 16.16.
    ///
    /// Unlike SGL's own routines, it saturates. Each level adds at most 2⁻¹² radians of error. An
    /// unscaled bone costs 61 multiplications of 32 bits. One that is over 2,048 units from its
    /// parent, or under a scale of 2 or more, takes twice as long.
    ///
    /// # Errors
    /// As [`model_transforms`](Self::model_transforms).
    pub fn sgl_matrices(
        &self,
        pose: &[Transform],
        model: &mut [sgl::Matrix],
    ) -> Result<Saturation, Error> {
        self.check_bound(pose)?;
        let mut placer = Placer::new(self.bone_count());
        self.place(pose, model, &mut placer)?;
        Ok(placer.saturation)
    }

    /// Writes each bone's model-space matrix as the PlayStation lays it out. Its translations are
    /// whole numbers, so they are multiplied by `units`, as the caller's vertices must be.
    ///
    /// Unlike the console's own routines, it rounds to nearest and saturates, entries at ±8. Each
    /// level adds at most 2⁻¹¹ radians and one whole unit of error. FF7's exact matrices come from
    /// its own clips instead.
    ///
    /// # Errors
    /// As [`model_transforms`](Self::model_transforms).
    pub fn psx_matrices(
        &self,
        pose: &[Transform],
        units: I16F16,
        model: &mut [psx::Matrix],
    ) -> Result<Saturation, Error> {
        self.check_bound(pose)?;
        let mut placer = Placer::new(self.bone_count());
        let [from, to] = &mut [sgl::Matrix::IDENTITY; 2];
        self.carry(
            pose,
            model,
            &psx::Matrix::IDENTITY,
            |parent, local, child| {
                // The parent's own translation may be out of 16.16's range, so it is added afterward.
                parent.load_axes(from);
                placer.place(from, local, to);
                child.store(to, units, &mut placer.saturation);
                for (place, origin) in child.translation.iter_mut().zip(parent.translation) {
                    *place = placer
                        .saturation
                        .clamp(i64::from(*place) + i64::from(origin));
                }
            },
        )?;
        Ok(placer.saturation)
    }

    /// [`sgl_matrices`](Self::sgl_matrices) for a pose that is known to be bound.
    #[inline(never)]
    pub(crate) fn place(
        &self,
        pose: &[Transform],
        model: &mut [sgl::Matrix],
        placer: &mut Placer,
    ) -> Result<(), Error> {
        if !self.is_sorted() {
            return self.place_unsorted(pose, model, placer);
        }
        let (pose, model) = (self.own(pose)?, pose::bones(model, self.bone_count())?);
        for (bone, (local, &parent)) in pose.iter().zip(self.parents()).enumerate() {
            if let Some((placed, [child, ..])) = model.split_at_mut_checked(bone) {
                placer.place(
                    placed
                        .get(usize::from(parent))
                        .unwrap_or(&sgl::Matrix::IDENTITY),
                    local,
                    child,
                );
            }
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn place_unsorted(
        &self,
        pose: &[Transform],
        model: &mut [sgl::Matrix],
        placer: &mut Placer,
    ) -> Result<(), Error> {
        self.carry(
            pose,
            model,
            &sgl::Matrix::IDENTITY,
            |parent, local, child| placer.place(parent, local, child),
        )
    }

    /// Has `child` set each bone's result from its parent's and its own local transform.
    #[inline(always)]
    pub(super) fn carry<T>(
        &self,
        pose: &[Transform],
        results: &mut [T],
        origin: &T,
        mut child: impl FnMut(&T, &Transform, &mut T),
    ) -> Result<(), Error> {
        let (pose, results) = (self.own(pose)?, pose::bones(results, self.bone_count())?);
        self.descend(results, origin, |bone, parent, result| {
            if let Some(local) = pose.get(bone) {
                child(parent, local, result);
            }
        });
        Ok(())
    }
}
