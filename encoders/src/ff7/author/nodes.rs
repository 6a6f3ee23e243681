//! The written skeleton, and how it follows the character's.
//!
//! A "bone" here is the character's, and a "node" is the written skeleton's.

use crate::ff7::{Clip, Fault};
use crate::{Bone, Deviation, Error, Motion, Note, Rig, Trs};
use alloc::{vec, vec::Vec};
use glam::{DQuat, DVec3};

/// A PlayStation parent number is a signed 16-bit integer.
const MOST_NODES: usize = 1 << 15;

pub(super) struct Nodes {
    pub(super) nodes: Vec<Node>,
    /// Each bone's node. A weapon has none.
    node_of: Vec<Option<usize>>,
    rig: Rig,
}

pub(super) struct Node {
    pub(super) parent: Option<usize>,
    /// The Z offset of its children.
    pub(super) length: i16,
    pub(super) role: Role,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    /// It turns with `bone`, and then by `aim`, which points −Z at the bone's first child.
    Bone { bone: usize, aim: DQuat },
    /// It never turns. As the root, it carries the translation.
    Still,
    /// It leads from the end of the node `base` to `bone`: alone, or as one of two that bend to
    /// any distance. `aim` points −Z there in the first pose.
    Link {
        base: usize,
        bone: usize,
        aim: DQuat,
        bend: f64,
    },
}

impl Nodes {
    pub(super) fn new(nodes: Vec<Node>, node_of: Vec<Option<usize>>) -> Result<Self, Error> {
        if nodes.len() > MOST_NODES {
            return Err(Fault::BadBoneCount(nodes.len()).into());
        }
        let bone = |node: &Node| {
            let offset = node.parent.map_or(DVec3::ZERO, |at| nodes[at].end());
            Bone {
                parent: node.parent,
                rest: Trs::new(offset, DQuat::IDENTITY),
                ..Bone::default()
            }
        };
        let rig = Rig::new(nodes.iter().map(bone).collect())?;
        Ok(Self {
            nodes,
            node_of,
            rig,
        })
    }

    /// Each bone's node, and for a weapon the number after the last.
    pub(super) fn bone_numbers(&self) -> Vec<usize> {
        let number = |node: &Option<usize>| node.unwrap_or(self.nodes.len());
        self.node_of.iter().map(number).collect()
    }

    /// The turn from the axes of `bone` to those of its node.
    pub(super) fn aim(&self, bone: usize) -> DQuat {
        match self.node_of[bone].map(|node| self.nodes[node].role) {
            Some(Role::Bone { aim, .. }) => aim,
            _ => DQuat::IDENTITY,
        }
    }

    pub(super) fn notes(&self) -> Vec<Note> {
        let aimed = (0..self.node_of.len()).filter(|&bone| self.aim(bone) != DQuat::IDENTITY);
        let helpers = self.nodes.len() - self.node_of.iter().flatten().count();
        match (aimed.count(), helpers) {
            (0, 0) => Vec::new(),
            (aimed, helpers) => vec![Note::RigAdapted { aimed, helpers }],
        }
    }

    /// The local motion of the nodes that follows `placed`, the bones' in model space.
    pub(super) fn follow(&self, placed: &Motion) -> Motion {
        let root = self.root();
        Motion::from_fn(
            placed.rate,
            placed.frame_count(),
            self.nodes.len(),
            |frame, node| {
                let pose = placed.pose(frame);
                let rotation = place(&self.nodes, node, root, pose).rotation;
                let Some(parent) = self.nodes[node].parent else {
                    return Trs::new(pose[root].translation, rotation);
                };
                let parent_rotation = place(&self.nodes, parent, root, pose).rotation;
                Trs::new(
                    self.nodes[parent].end(),
                    parent_rotation.conjugate() * rotation,
                )
            },
        )
    }

    /// How far `clip` strays from `placed`, measured at the character's bones.
    pub(super) fn deviation(&self, placed: &Motion, clip: &Clip, shell_distance: f64) -> Deviation {
        let mut played = placed.clone();
        for (frame, pose) in clip.to_motion(&self.rig).poses().enumerate() {
            let matrices = self.rig.to_model_space(pose);
            for (bone, transform) in played.pose_mut(frame).iter_mut().enumerate() {
                if let Some(matrix) = self.node_of[bone].map(|node| matrices[node]) {
                    let rotation = DQuat::from_mat3(&matrix.matrix3) * self.aim(bone).conjugate();
                    *transform = Trs::new(matrix.translation, rotation);
                }
            }
        }
        let loose = Rig::unparented(placed.bone_count());
        Deviation::between(&loose, placed, &played, shell_distance)
    }

    /// The first bone to have a node, whose translation is the root node's.
    fn root(&self) -> usize {
        let bone = |node: &Node| match node.role {
            Role::Bone { bone, .. } => Some(bone),
            _ => None,
        };
        self.nodes.iter().find_map(bone).unwrap_or(0)
    }
}

impl Node {
    /// Where its children stand, in its own space.
    fn end(&self) -> DVec3 {
        DVec3::Z * f64::from(self.length)
    }
}

/// Where `node` should be in model space. Links have only their rotation.
fn place(nodes: &[Node], node: usize, root: usize, pose: &[Trs]) -> Trs {
    match nodes[node].role {
        Role::Bone { bone, aim } => Trs::new(pose[bone].translation, pose[bone].rotation * aim),
        Role::Still => Trs::new(pose[root].translation, DQuat::IDENTITY),
        Role::Link {
            base,
            bone,
            aim,
            bend,
        } => {
            let gap = gap(nodes, base, bone, root, pose);
            let first_direction = aim * DVec3::NEG_Z;
            let swing = arc(first_direction, gap.normalize_or(first_direction));
            let stretch = gap.length() / (2.0 * nodes[node].end().length());
            let bend = DQuat::from_rotation_x(bend * libm::acos(stretch.min(1.0)));
            let base = place(nodes, base, root, pose).rotation;
            Trs::new(DVec3::ZERO, base * swing * aim * bend)
        }
    }
}

/// The way from the end of the node `base` to `bone`, in that node's axes.
pub(super) fn gap(nodes: &[Node], base: usize, bone: usize, root: usize, pose: &[Trs]) -> DVec3 {
    let from = place(nodes, base, root, pose);
    from.rotation.conjugate() * (pose[bone].translation - from.translation) - nodes[base].end()
}

/// The shortest turn between unit vectors. Glam's is lost to rounding when they are all but opposite.
pub(super) fn arc(from: DVec3, to: DVec3) -> DQuat {
    let sum = from + to;
    let halfway = if sum.length() > 1e-6 {
        sum.normalize()
    } else {
        from.any_orthonormal_vector()
    };
    DQuat::from_vec4(from.cross(halfway).extend(from.dot(halfway)))
}
