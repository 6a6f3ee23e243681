//! Where a character's joints are, and how to turn its bones about them.

mod assembly;

use super::{Character, Rig, Trs};
use alloc::{rc::Rc, vec, vec::Vec};
use assembly::Bounds;
use glam::{DAffine3, DMat3, DQuat, DVec3};

/// The share of a rig's offsets that lie along one axis, if its bones all point that way.
const AXIS_SHARE: f64 = 0.6;

/// A rig in one pose, with the points that its bones turn about.
///
/// A joint is usually its bone's origin. Shining Force III models every part in one space and keeps
/// the joints inside its keys, so there they are taken from where the parts meet.
#[derive(Clone, Debug)]
pub struct Figure<'a> {
    rig: &'a Rig,
    pose: Vec<Trs>,
    matrices: Vec<DAffine3>,
    children: Rc<[Vec<usize>]>,
    /// Each bone's joint and far end, in its own space.
    pivots: Rc<[DVec3]>,
    tips: Rc<[Option<DVec3>]>,
}

impl<'a> Figure<'a> {
    /// `character` in the pose that it was modelled in.
    pub fn of(character: &'a Character) -> Self {
        let (rig, bounds) = (&character.rig, Bounds::of_bones(character));
        match assembly::pivots(rig, &bounds) {
            Some(pivots) => Self::new(rig, vec![Trs::IDENTITY; pivots.len()], pivots, &bounds),
            None => Self::at_origins(rig, &bounds),
        }
    }

    /// `character` at rest, with each joint at its bone's origin.
    pub fn at_rest(character: &'a Character) -> Self {
        Self::at_origins(&character.rig, &Bounds::of_bones(character))
    }

    fn at_origins(rig: &'a Rig, bounds: &[Option<Bounds>]) -> Self {
        let pivots = vec![DVec3::ZERO; rig.bone_count()];
        Self::new(rig, rig.rest_pose(), pivots, bounds)
    }

    fn new(rig: &'a Rig, pose: Vec<Trs>, pivots: Vec<DVec3>, bounds: &[Option<Bounds>]) -> Self {
        let axis = shared_axis(rig, &pose);
        let tip = |bone: usize| match axis {
            Some(axis) => Some(axis * pose[bone].translation.length()),
            None => Some(2.0 * bounds[bone]?.centre() - pivots[bone]),
        };
        Self {
            rig,
            matrices: rig.to_model_space(&pose),
            children: rig.children().into(),
            tips: (0..pose.len()).map(tip).collect(),
            pose,
            pivots: pivots.into(),
        }
    }

    /// The same figure in `pose`, which has every bone.
    #[must_use]
    pub fn in_pose(&self, pose: Vec<Trs>) -> Self {
        Self {
            matrices: self.rig.to_model_space(&pose),
            pose,
            ..self.clone()
        }
    }

    /// Its bones.
    pub fn rig(&self) -> &'a Rig {
        self.rig
    }

    /// Each bone's local transform.
    pub fn pose(&self) -> &[Trs] {
        &self.pose
    }

    /// Each bone's matrix in model space.
    pub fn matrices(&self) -> &[DAffine3] {
        &self.matrices
    }

    /// The bones whose parent is `bone`.
    pub fn children(&self, bone: usize) -> &[usize] {
        &self.children[bone]
    }

    /// The joint of `bone`, in its own space.
    pub fn pivot(&self, bone: usize) -> DVec3 {
        self.pivots[bone]
    }

    /// The joint of `bone`, in model space.
    pub fn joint(&self, bone: usize) -> DVec3 {
        self.matrices[bone].transform_point3(self.pivots[bone])
    }

    /// Where `bone` probably ends, in model space, if the rig's axes or its vertices tell.
    pub fn tip(&self, bone: usize) -> Option<DVec3> {
        let tip = self.tips[bone].filter(|&tip| tip != self.pivots[bone])?;
        Some(self.matrices[bone].transform_point3(tip))
    }

    /// The pose in which each bone is turned about its joint by its entry of `turns`, a rotation in
    /// model space. A bone with none keeps its place on its parent.
    pub fn turned(&self, turns: &[Option<DQuat>]) -> Vec<Trs> {
        let mut pose = self.pose.clone();
        let mut applied = vec![DQuat::IDENTITY; pose.len()];
        for &bone in self.rig.parents_first() {
            let parent = self.rig.bones()[bone].parent;
            let inherited = parent.map_or(DQuat::IDENTITY, |parent| applied[parent]);
            applied[bone] = turns[bone].unwrap_or(inherited);
            if applied[bone] == inherited {
                continue;
            }
            let space = parent.map_or(DMat3::IDENTITY, |parent| self.matrices[parent].matrix3);
            let turn = DMat3::from_quat(inherited.conjugate() * applied[bone]);
            let turn = rotation_of(space.inverse() * turn * space);
            let local = &mut pose[bone];
            let joint = local.to_affine().transform_point3(self.pivots[bone]);
            local.translation = joint + turn * (local.translation - joint);
            local.rotation = turn * local.unit_rotation();
        }
        pose
    }

    /// The rotation in model space that takes `bone` from here to where `other` has it.
    pub fn turn_to(&self, other: &Self, bone: usize) -> DQuat {
        rotation_of(other.matrices[bone].matrix3 * self.matrices[bone].matrix3.inverse())
    }
}

/// The rotation in a matrix that is nearly one, but for its size; the identity if it has none.
fn rotation_of(matrix: DMat3) -> DQuat {
    let square = || {
        let x = matrix.x_axis.try_normalize()?;
        let z = x.cross(matrix.y_axis).try_normalize()?;
        Some(DQuat::from_rotation_axes(x, z.cross(x), z).normalize())
    };
    square().unwrap_or_default()
}

/// The axis of its own along which every bone runs, in a rig that was made so.
fn shared_axis(rig: &Rig, pose: &[Trs]) -> Option<DVec3> {
    let bones = rig.bones().iter().zip(pose);
    let offsets = bones.filter_map(|(bone, local)| {
        bone.parent?;
        local.translation.try_normalize()
    });
    let is_shared = |axis: &DVec3| {
        let along = offsets.clone().filter(|offset| offset.dot(*axis) > 0.999);
        along.count() as f64 > AXIS_SHARE * offsets.clone().count() as f64
    };
    let mut axes = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    axes.find(is_shared)
}
