//! The written skeleton, and how it follows the character's.
//!
//! A "bone" here is the character's, and a "node" is the written skeleton's. A placed pose has each
//! bone's place and direction in model space.

use crate::ff7::Fault;
use crate::{Bone, Error, Note, Rig, Trs};
use alloc::vec::Vec;
use glam::{DQuat, DVec3};

/// A PlayStation parent number is a signed 16-bit integer.
const MOST_NODES: usize = 1 << 15;

pub(super) struct Nodes {
    pub(super) nodes: Vec<Node>,
    /// Each bone's node. A weapon has none.
    node_of: Vec<Option<usize>>,
    pub(super) rig: Rig,
}

pub(super) struct Node {
    pub(super) parent: Option<usize>,
    /// The Z offset of its children.
    pub(super) length: i16,
    pub(super) role: Role,
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    /// It rotates with `bone`, and then by `aim`, which points −Z at one of the bone's children.
    Bone { bone: usize, aim: DQuat },
    /// It never rotates. As the root, it carries the translation.
    Still,
    /// It leads to `bone`, alone or with an elbow after it. `aim` points −Z there in the first
    /// pose, in the axes of the bone's parent, `guide`.
    Link {
        bone: usize,
        guide: Option<usize>,
        aim: DQuat,
        has_elbow: bool,
    },
    /// It is as long as the link before it, and bends so that the two span any distance to `bone`.
    Elbow { bone: usize },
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

    /// The rotation from the axes of `bone` to those of its node.
    pub(super) fn aim(&self, bone: usize) -> DQuat {
        match self.node_of[bone].map(|node| self.nodes[node].role) {
            Some(Role::Bone { aim, .. }) => aim,
            _ => DQuat::IDENTITY,
        }
    }

    pub(super) fn note(&self) -> Option<Note> {
        let aimed = (0..self.node_of.len()).filter(|&bone| self.aim(bone) != DQuat::IDENTITY);
        let aimed = aimed.count();
        let helpers = self.nodes.len() - self.node_of.iter().flatten().count();
        (aimed + helpers > 0).then_some(Note::RigAdapted { aimed, helpers })
    }

    /// The local pose of the nodes that follows a placed one.
    pub(super) fn follow(&self, pose: &[Trs]) -> Vec<Trs> {
        let placed = self.place(pose);
        let local = |(node, own): (&Node, &Trs)| match node.parent {
            Some(parent) => Trs::new(
                self.nodes[parent].end(),
                placed[parent].rotation.conjugate() * own.rotation,
            ),
            None => *own,
        };
        self.nodes.iter().zip(&placed).map(local).collect()
    }

    /// The furthest that any node stands from its bone in a placed pose, before angles are rounded.
    pub(super) fn joint_error(&self, pose: &[Trs]) -> f64 {
        let placed = self.place(pose);
        let error = |(node, bone): (&Option<usize>, &Trs)| {
            Some(placed[(*node)?].translation.distance(bone.translation))
        };
        (self.node_of.iter().zip(pose).filter_map(error)).fold(0.0, f64::max)
    }

    /// Each node in model space. Links aim from where they really are, so they mend earlier errors.
    fn place(&self, pose: &[Trs]) -> Vec<Trs> {
        let origin = pose[self.root()].translation.round();
        let mut placed = Vec::<Trs>::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let from = node
                .parent
                .map_or(Trs::new(origin, DQuat::IDENTITY), |parent| {
                    let (at, end) = (placed[parent], self.nodes[parent].end());
                    Trs::new(at.translation + at.rotation * end, at.rotation)
                });
            placed.push(Trs::new(from.translation, node.rotation(&from, pose)));
        }
        placed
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
    pub(super) fn end(&self) -> DVec3 {
        DVec3::Z * f64::from(self.length)
    }

    /// Its rotation in model space, where `from` is the end of its parent.
    fn rotation(&self, from: &Trs, pose: &[Trs]) -> DQuat {
        let way_to = |bone: usize| pose[bone].translation - from.translation;
        match self.role {
            Role::Bone { bone, aim } => pose[bone].rotation * aim,
            Role::Still => DQuat::IDENTITY,
            Role::Link {
                bone,
                guide,
                aim,
                has_elbow,
            } => {
                let axes = axes_of(guide, pose);
                let (way, first_direction) = (axes.conjugate() * way_to(bone), aim * DVec3::NEG_Z);
                let swing = arc(first_direction, way.normalize_or(first_direction));
                let stretch = way.length() / (2.0 * self.end().length());
                let bend = if has_elbow {
                    libm::acos(stretch.min(1.0))
                } else {
                    0.0
                };
                axes * swing * aim * DQuat::from_rotation_x(bend)
            }
            Role::Elbow { bone } => {
                let way = from.rotation.conjugate() * way_to(bone);
                from.rotation * DQuat::from_rotation_x(libm::atan2(way.y, -way.z))
            }
        }
    }
}

/// The rotation of `bone` in a placed pose, or none for no bone.
pub(super) fn axes_of(bone: Option<usize>, pose: &[Trs]) -> DQuat {
    bone.map_or(DQuat::IDENTITY, |bone| pose[bone].rotation)
}

/// The shortest rotation between unit vectors. Glam's is lost to rounding when they are all but
/// opposite.
pub(super) fn arc(from: DVec3, to: DVec3) -> DQuat {
    let sum = from + to;
    let halfway = if sum.length() > 1e-6 {
        sum.normalize()
    } else {
        from.any_orthonormal_vector()
    };
    DQuat::from_vec4(from.cross(halfway).extend(from.dot(halfway)))
}
