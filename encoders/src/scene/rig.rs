//! A checked hierarchy of named bones.

use super::Trs;
use crate::{Cause, Error};
use alloc::{string::String, vec, vec::Vec};
use glam::DAffine3;

/// One bone of a [`Rig`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bone {
    /// Empty where the format has no names. Names may repeat.
    pub name: String,
    /// The parent's number, or `None` for a root.
    pub parent: Option<usize>,
    /// The local transform in the pose that the meshes are modelled in.
    pub rest: Trs,
}

/// Bones whose parents all lead to a root. A parent may follow its child.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rig {
    pub(super) bones: Vec<Bone>,
    parents_first: Vec<usize>,
}

impl Rig {
    /// Checks the hierarchy, in linear time.
    ///
    /// # Errors
    /// [`Cause::BadParent`] for a missing parent or a cycle, or [`Cause::NotFinite`].
    pub fn new(bones: Vec<Bone>) -> Result<Self, Error> {
        let mut parents_first = Vec::with_capacity(bones.len());
        let mut placed = vec![false; bones.len()];
        for (bone, Bone { rest, .. }) in bones.iter().enumerate() {
            if !rest.is_finite() {
                return Err(Error::from(Cause::NotFinite).at_bone(bone));
            }
            let start = parents_first.len();
            let mut ancestor = Some(bone);
            while let Some(next) = ancestor.filter(|&next| placed.get(next) != Some(&true)) {
                // A chain longer than the rig has gone round a cycle.
                if next >= bones.len() || parents_first.len() == bones.len() {
                    return Err(Error::from(Cause::BadParent).at_bone(bone));
                }
                parents_first.push(next);
                ancestor = bones[next].parent;
            }
            parents_first[start..].reverse();
            parents_first[start..]
                .iter()
                .for_each(|&next| placed[next] = true);
        }
        Ok(Self {
            bones,
            parents_first,
        })
    }

    /// `bone_count` nameless roots, for clips that come with no skeleton.
    pub fn unparented(bone_count: usize) -> Self {
        Self {
            bones: vec![Bone::default(); bone_count],
            parents_first: (0..bone_count).collect(),
        }
    }

    /// The rig of a model file's joints. Names that are not UTF-8 get replacement characters.
    ///
    /// # Errors
    /// As [`Rig::new`].
    pub fn from_joints<'a>(
        joints: impl IntoIterator<Item = ossicle::Joint<'a>>,
    ) -> Result<Self, Error> {
        let bone = |joint: ossicle::Joint<'_>| Bone {
            name: String::from_utf8_lossy(joint.name).into_owned(),
            parent: joint.parent.map(usize::from),
            rest: joint.rest.into(),
        };
        Self::new(joints.into_iter().map(bone).collect())
    }

    /// The bones, by number.
    pub fn bones(&self) -> &[Bone] {
        &self.bones
    }

    /// The number of bones.
    pub fn bone_count(&self) -> usize {
        self.bones.len()
    }

    /// Every bone's number, each after its parent's.
    pub fn parents_first(&self) -> &[usize] {
        &self.parents_first
    }

    /// Each bone's local rest transform.
    pub fn rest_pose(&self) -> Vec<Trs> {
        self.bones.iter().map(|bone| bone.rest).collect()
    }

    /// Each bone's matrix in model space. Bones past the end of `pose` are at rest.
    pub fn to_model_space(&self, pose: &[Trs]) -> Vec<DAffine3> {
        let mut matrices = vec![DAffine3::IDENTITY; self.bones.len()];
        for &number in &self.parents_first {
            let bone = &self.bones[number];
            let local = pose.get(number).unwrap_or(&bone.rest).to_affine();
            matrices[number] = bone.parent.map_or(local, |parent| matrices[parent] * local);
        }
        matrices
    }
}
