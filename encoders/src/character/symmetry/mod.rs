//! Swapping a motion's left and right.
//!
//! In model space a bone becomes the reflection of its twin. A second reflection, from its own axes
//! to the twin's, makes that a rotation again. Joints keep their own places on their parents, so
//! limbs of uneven lengths stay whole.

mod prop;
mod twins;

use super::{Axes, Character, Figure, Humanoid, Motion, Rig, Trs};
use crate::{Cause, Error};
use alloc::{vec, vec::Vec};
use glam::{DMat3, DQuat, DVec3};
use prop::Prop;

/// A hand with more things on it than this has fingers that found no twin.
const MOST_PROPS: usize = 8;

/// A character's left and right, for [`Motion::mirrored`].
#[derive(Clone, Debug)]
pub struct Symmetry {
    rig: Rig,
    reflection: DMat3,
    bones: Vec<Image>,
    props: Vec<Prop>,
}

/// How one bone is mirrored.
#[derive(Clone, Copy, Debug)]
struct Image {
    twin: Option<usize>,
    /// From its axes to its twin's.
    axes: DMat3,
    /// Its joint in its own space.
    pivot: DVec3,
    /// The place on its parent from which the joint's movement is mirrored.
    home: DVec3,
    /// Its scale at rest.
    scale: DVec3,
}

impl Symmetry {
    /// Pairs the bones of `character` as a [`Humanoid`]'s limbs, by names such as `hand.L` and
    /// `RightHand`, and by where they are. It needs no motions, but the meshes help.
    ///
    /// # Errors
    /// [`Cause::NoSides`] if no two bones pair.
    pub fn of(character: &Character) -> Result<Self, Error> {
        let (rig, figure, humanoid) = (
            &character.rig,
            Figure::of(character),
            Humanoid::find(character),
        );
        let mut pairs = Vec::from_iter(humanoid.iter().flat_map(Humanoid::twins));
        pairs.extend(twins::by_name(rig));
        let across: DVec3 = pairs
            .iter()
            .map(|&(left, right)| figure.joint(left) - figure.joint(right))
            .sum();
        let normal = match &humanoid {
            Some(humanoid) => humanoid.facing * DVec3::X,
            None => across,
        };
        let normal = DVec3::AXES[normal.abs().max_position()];
        let twins = twins::all(&figure, &pairs, normal);
        if pairs.is_empty() && !twins::are_most(&figure, &twins, normal) {
            return Err(Cause::NoSides.into());
        }

        // A stance from a clip says nothing of how the sides match, so the T pose has to.
        let reflection = DMat3::from_diagonal(DVec3::ONE - 2.0 * normal);
        let (mut is_posed, mut upright) = (vec![false; twins.len()], figure.clone());
        if let Some(humanoid) = humanoid.as_ref().filter(|humanoid| !humanoid.is_symmetric) {
            let parts = humanoid.names().into_iter().map(|(bone, _)| bone);
            parts
                .chain(humanoid.pelvis.iter().copied())
                .for_each(|bone| is_posed[bone] = true);
            upright = figure.in_pose(humanoid.t_pose(&figure));
        }
        let (pose, placed) = (figure.pose(), orientations(rig, upright.pose()));
        let image = |(bone, &twin): (usize, &Option<usize>)| Image {
            twin,
            axes: reflection,
            pivot: figure.pivot(bone),
            home: match rig.bones()[bone].parent {
                None if is_posed[bone] => DVec3::ZERO,
                _ => pose[bone].to_affine().transform_point3(figure.pivot(bone)),
            },
            scale: pose[bone].scale,
        };
        let mut symmetry = Self {
            rig: rig.clone(),
            reflection,
            bones: twins.iter().enumerate().map(image).collect(),
            props: Vec::new(),
        };
        let mut is_done = vec![false; twins.len()];
        for &bone in rig.parents_first() {
            let Some(twin) = twins[bone] else { continue };
            is_done[bone] = true;
            let across = placed[twin].transpose() * reflection * placed[bone];
            symmetry.bones[bone].axes = match symmetry.parent_axes(bone, twin) {
                // Each of a pair must undo the other, even if they were not found in the same way.
                _ if twin != bone && is_done[twin] => symmetry.bones[twin].axes.transpose(),
                _ if is_posed[bone] => nearest_permutation(across, twin == bone),
                Some(above) => {
                    orientation(&pose[twin]).transpose() * above * orientation(&pose[bone])
                }
                None => across,
            };
        }
        // FF7 cannot move a bone on its parent.
        let arms = humanoid
            .iter()
            .filter(|_| character.axes != Axes::FF7)
            .flat_map(|it| &it.arms);
        for hand in arms.filter_map(|arm| arm.end) {
            let props = figure
                .children(hand)
                .iter()
                .filter(|&&bone| twins[bone].is_none());
            (symmetry.props).extend(
                props
                    .take(MOST_PROPS)
                    .map(|&bone| Prop::new(character, bone, hand, twins[hand])),
            );
        }
        Ok(symmetry)
    }

    /// The same, where `weapon` moves with `hand` without being its child. Panics if `character`,
    /// which this was made of, lacks either.
    #[must_use]
    pub fn holding(mut self, character: &Character, weapon: usize, hand: usize) -> Self {
        self.props
            .push(Prop::new(character, weapon, hand, self.bones[hand].twin));
        self
    }

    /// The bone whose motion `bone` takes: itself in the middle, and none if it is on one side only.
    pub fn twin(&self, bone: usize) -> Option<usize> {
        self.bones.get(bone)?.twin
    }

    /// From the axes of the parent of `bone` to those of its twin's, if those parents are twins too.
    fn parent_axes(&self, bone: usize, twin: usize) -> Option<DMat3> {
        match [bone, twin].map(|bone| self.rig.bones()[bone].parent) {
            [None, None] => Some(self.reflection),
            [Some(own), other @ Some(_)] if self.bones[own].twin == other => {
                Some(self.bones[own].axes)
            }
            _ => None,
        }
    }

    fn mirror(&self, old: &[Trs], new: &mut [Trs]) {
        let (old_placed, mut placed) = (
            orientations(&self.rig, old),
            vec![DMat3::IDENTITY; old.len()],
        );
        for &bone in self.rig.parents_first() {
            let parent = (self.rig.bones()[bone].parent).map_or(DMat3::IDENTITY, |it| placed[it]);
            let own = &self.bones[bone];
            if let Some(twin) = own.twin {
                let (other, from) = (&self.bones[twin], &old[twin]);
                let joint = |bone: usize| {
                    old[bone]
                        .to_affine()
                        .transform_point3(self.bones[bone].pivot)
                };
                let ratio = from.scale / other.scale;
                let stretch = [0, 1, 2].map(|axis| ratio[own.axes.col(axis).abs().max_position()]);
                let scale = own.scale * DVec3::from(stretch);
                let (turn, joint) = match self.parent_axes(bone, twin) {
                    Some(above) => {
                        let turn = orientation(&Trs {
                            scale: other.scale,
                            ..*from
                        });
                        let back = above.transpose();
                        (
                            back * turn * own.axes * signs(own.scale),
                            own.home + back * (joint(twin) - other.home),
                        )
                    }
                    None => {
                        let turn =
                            parent.transpose() * self.reflection * old_placed[twin] * own.axes;
                        (turn * signs(scale), joint(bone))
                    }
                };
                let rotation = DQuat::from_mat3(&turn).normalize();
                new[bone] = Trs {
                    translation: joint - rotation * (scale * own.pivot),
                    rotation,
                    scale,
                };
            }
            placed[bone] = parent * orientation(&new[bone]);
        }
    }
}

impl Motion {
    /// The same motion with its left and right swapped. Mirroring twice gives it back.
    ///
    /// A bone on one side only, such as a sword in a hand, keeps its own motion on its parent.
    /// What both hands hold throughout is mirrored with them. It may not come back if the arms
    /// are so uneven that they no longer both hold it.
    ///
    /// # Errors
    /// As [`check`](Self::check), for the symmetry's rig.
    pub fn mirrored(&self, symmetry: &Symmetry) -> Result<Self, Error> {
        self.check(&symmetry.rig)?;
        let mut mirrored = self.clone();
        for frame in 0..self.frame_count {
            symmetry.mirror(self.pose(frame), mirrored.pose_mut(frame));
            for (bone, shown) in mirrored.visibility_mut(frame).iter_mut().enumerate() {
                *shown = self.visibility(frame)[symmetry.twin(bone).unwrap_or(bone)];
            }
        }
        for prop in &symmetry.props {
            prop.place(&symmetry.rig, self, &mut mirrored, symmetry.reflection);
        }
        Ok(mirrored)
    }
}

fn signs(scale: DVec3) -> DMat3 {
    DMat3::from_diagonal(scale.signum())
}

/// A transform's axes at unit length.
fn orientation(local: &Trs) -> DMat3 {
    DMat3::from_quat(local.unit_rotation()) * signs(local.scale)
}

/// The same for each bone in model space.
fn orientations(rig: &Rig, pose: &[Trs]) -> Vec<DMat3> {
    let unit = |local: &Trs| Trs {
        scale: local.scale.signum(),
        ..*local
    };
    let placed = rig.to_model_space(&Vec::from_iter(pose.iter().map(unit)));
    placed.iter().map(|matrix| matrix.matrix3).collect()
}

/// Of the matrices that only swap and reverse axes, the nearest to `matrix` with its handedness.
/// That of a bone in the middle must undo itself.
fn nearest_permutation(matrix: DMat3, is_own_inverse: bool) -> DMat3 {
    let directions = || DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let handedness = matrix.determinant().signum();
    let with_x = |x: DVec3| {
        let ys = directions().filter(move |y| y.dot(x) == 0.0);
        ys.map(move |y| DMat3::from_cols(x, y, x.cross(y) * handedness))
    };
    let likeness = |other: &DMat3| {
        (0..3)
            .map(|axis| other.col(axis).dot(matrix.col(axis)))
            .sum::<f64>()
    };
    (directions().flat_map(with_x))
        .filter(|other| !is_own_inverse || *other == other.transpose())
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .unwrap_or(matrix)
}
