//! A checked hierarchy of named bones.

use super::{Trs, name_from_bytes};
use crate::{Cause, Error};
use alloc::{string::String, vec, vec::Vec};
use glam::{DAffine3, DVec3};

/// The skin is about a twentieth of a figure's size from its bones.
const SHELLS_PER_SIZE: f64 = 20.0;

/// One bone of a [`Rig`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bone {
    /// Empty where the format has no names. Names may repeat, and [`name_from_bytes`] tells how
    /// one that is not UTF-8 is held.
    pub name: String,
    /// The parent's number, or `None` for a root.
    pub parent: Option<usize>,
    /// The local transform in the bind pose, in which the meshes are modelled.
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

    /// The rig of a model file's joints.
    ///
    /// # Errors
    /// As [`Rig::new`].
    pub fn from_joints<'a>(
        joints: impl IntoIterator<Item = ossicle::Joint<'a>>,
    ) -> Result<Self, Error> {
        let bone = |joint: ossicle::Joint<'_>| Bone {
            name: name_from_bytes(joint.name),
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

    /// `bone`, then its parent, and so on up to a root.
    pub fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> + Clone {
        core::iter::successors(Some(bone), |&bone| self.bones[bone].parent)
    }

    /// For each bone, those whose parent it is.
    pub fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.bones.len()];
        for (number, bone) in self.bones.iter().enumerate() {
            if let Some(parent) = bone.parent {
                children[parent].push(number);
            }
        }
        children
    }

    /// Each bone's local rest transform.
    pub fn rest_pose(&self) -> Vec<Trs> {
        self.bones.iter().map(|bone| bone.rest).collect()
    }

    /// The diagonal of the box around the joints in the bind pose.
    pub fn size(&self) -> f64 {
        self.size_in(&[])
    }

    /// Where errors are measured unless a [`Tolerance`](super::Tolerance) says: a twentieth of the
    /// [`size`](Self::size), to two digits. A rig of no size is taken to be one unit across.
    ///
    /// It is a length in the bones' own units, so it is divided by their median scale: a person whose
    /// bones count centimetres, under a root that scales them to metres, gets about 10.
    pub fn shell_distance(&self) -> f64 {
        let scale = |matrix: &DAffine3| libm::cbrt(matrix.matrix3.determinant().abs());
        let mut scales = Vec::from_iter(self.to_model_space(&[]).iter().map(scale));
        scales.sort_by(f64::total_cmp);
        let median_scale = scales.get(scales.len() / 2).unwrap_or(&1.0);
        let usual = to_digits(self.size() / median_scale / SHELLS_PER_SIZE, 2, libm::round);
        if usual.is_normal() {
            usual
        } else {
            1.0 / SHELLS_PER_SIZE
        }
    }

    /// The diagonal of the box around the joints in `pose`.
    pub(crate) fn size_in(&self, pose: &[Trs]) -> f64 {
        let placed = self.to_model_space(pose);
        let joints = placed.iter().map(|matrix| matrix.translation);
        let corners = (joints.clone().reduce(DVec3::min)).zip(joints.reduce(DVec3::max));
        corners.map_or(0.0, |(least, greatest)| least.distance(greatest))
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

/// A positive `value` as `round` takes it to that many significant digits.
pub(super) fn to_digits(value: f64, digits: u8, round: fn(f64) -> f64) -> f64 {
    let decimals = f64::from(digits) - 1.0 - libm::floor(libm::log10(value));
    // Only positive powers of ten are exact, and the result should print as a short number.
    match libm::exp10(decimals.abs()) {
        power if !power.is_finite() => value,
        power if decimals < 0.0 => round(value / power) * power,
        power => round(value * power) / power,
    }
}
