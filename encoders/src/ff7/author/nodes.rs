//! Adapting any rig to FF7's, in which only the root translates and children stand on Z.
//!
//! A "bone" here is the scene's, and a "node" is the written skeleton's.

use super::placement::Placements;
use crate::ff7::fit::whole_units;
use crate::ff7::{Clip, Fault};
use crate::{Bone, Deviation, Error, Motion, Rig, Trs};
use alloc::{format, string::String, vec, vec::Vec};
use glam::{DQuat, DVec3};

/// Lengths are whole units, so points nearer than this cannot be told apart.
const TOLERANCE: f64 = 0.5;
/// A PlayStation parent number is a signed 16-bit integer.
const MOST_NODES: usize = 1 << 15;

/// The written skeleton, and how it follows the scene's.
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
    role: Role,
}

#[derive(Clone, Copy)]
enum Role {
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

/// The bend of each link of a chain, as a multiple of the angle that gives the distance.
const STRAIGHT: &[f64] = &[0.0];
const JOINTED: &[f64] = &[1.0, -1.0];

/// Lays out the nodes one bone at a time, parents first.
struct Planner<'a> {
    placements: &'a Placements,
    nodes: Vec<Node>,
    /// The bone whose translation is the root node's.
    root: usize,
}

impl Nodes {
    /// `mesh_owners` has the bone of every triangle.
    pub(super) fn plan(
        rig: &Rig,
        placements: &Placements,
        weapon: Option<usize>,
        mesh_owners: &[usize],
    ) -> Result<Self, Error> {
        let bones = (rig.parents_first().iter().copied()).filter(|&bone| Some(bone) != weapon);
        let mut children = vec![Vec::new(); rig.bone_count()];
        let mut roots = Vec::new();
        for bone in bones.clone() {
            let parent = rig.bones()[bone].parent;
            (parent.map_or(&mut roots, |parent| &mut children[parent])).push(bone);
        }
        let &root = roots.first().ok_or(Fault::BadBoneCount(0))?;
        let mut planner = Planner {
            placements,
            nodes: Vec::new(),
            root,
        };
        // The root node can have no length and no mesh.
        let has_length = planner.aim(root, &children[root])?.1 != 0;
        if roots.len() > 1 || has_length || mesh_owners.contains(&root) {
            planner.add(None, 0, Role::Still);
        }
        let mut node_of = vec![None; rig.bone_count()];
        for bone in bones {
            let base = match rig.bones()[bone].parent {
                Some(parent) => node_of[parent],
                None => (!planner.nodes.is_empty()).then_some(0),
            };
            let node = planner.add_bone(bone, base, &children[bone]);
            node_of[bone] = Some(node.map_err(|error| error.at_bone(bone))?);
        }
        // A PC skeleton with one stored bone is read as a root alone.
        if planner.nodes.len() == 2 {
            planner.add(Some(0), 0, Role::Still);
        }
        Self::new(planner.nodes, node_of)
    }

    fn new(nodes: Vec<Node>, node_of: Vec<Option<usize>>) -> Result<Self, Error> {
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

    pub(super) fn notes(&self) -> Vec<String> {
        let aimed = (0..self.node_of.len()).filter(|&bone| self.aim(bone) != DQuat::IDENTITY);
        let helpers = self.nodes.len() - self.node_of.iter().flatten().count();
        match (aimed.count(), helpers) {
            (0, 0) => Vec::new(),
            (aimed, helpers) => vec![format!(
                "the rig was adapted to FF7's kind (bones re-aimed: {aimed}, helper bones added: \
                 {helpers})"
            )],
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

    /// How far `clip` strays from `placed`, measured at the scene's bones.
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

impl Planner<'_> {
    fn add(&mut self, parent: Option<usize>, length: i16, role: Role) -> usize {
        self.nodes.push(Node {
            parent,
            length,
            role,
        });
        self.nodes.len() - 1
    }

    /// Adds the node of `bone`, after any links that lead to it from the node `base`.
    fn add_bone(
        &mut self,
        bone: usize,
        base: Option<usize>,
        children: &[usize],
    ) -> Result<usize, Error> {
        let parent = base.map(|base| self.add_links(base, bone)).transpose()?;
        let (aim, length) = self.aim(bone, children)?;
        Ok(self.add(parent, length, Role::Bone { bone, aim }))
    }

    /// Returns the node at whose end `bone` stands.
    fn add_links(&mut self, base: usize, bone: usize) -> Result<usize, Error> {
        let poses = self.placements.poses();
        let mut gaps = poses.map(|pose| gap(&self.nodes, base, bone, self.root, pose));
        let (nearest, furthest) = (gaps.clone().map(DVec3::length))
            .fold((f64::MAX, 0.0), |(low, high), d| (d.min(low), d.max(high)));
        // Twice the tolerance, because the length of the base is itself rounded.
        if furthest <= 2.0 * TOLERANCE {
            return Ok(base);
        }
        let aim = aim_at(gaps.next().unwrap_or_default());
        let (bends, length) = if furthest - nearest <= TOLERANCE {
            (STRAIGHT, furthest.midpoint(nearest))
        } else {
            (JOINTED, libm::ceil(furthest / 2.0))
        };
        let length = whole_length(length)?;
        Ok(bends.iter().fold(base, |parent, &bend| {
            let role = Role::Link {
                base,
                bone,
                aim,
                bend,
            };
            self.add(Some(parent), length, role)
        }))
    }

    /// The aim and length that end `bone` at the first of its children that never slides.
    fn aim(&self, bone: usize, children: &[usize]) -> Result<(DQuat, i16), Error> {
        let fixed_offset = |&child: &usize| {
            let mut offsets = self.placements.poses().map(|pose| {
                pose[bone].rotation.conjugate() * (pose[child].translation - pose[bone].translation)
            });
            let first = offsets.next()?;
            (offsets.all(|offset| offset.distance(first) <= TOLERANCE)).then_some(first)
        };
        let offset = children.iter().find_map(fixed_offset).unwrap_or_default();
        let length = whole_length(offset.length())?;
        let is_aimed = offset.distance(DVec3::NEG_Z * offset.length()) < TOLERANCE / 4.0;
        if is_aimed || length == 0 {
            return Ok((DQuat::IDENTITY, length));
        }
        Ok((aim_at(offset), length))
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
            let swing =
                DQuat::from_rotation_arc(first_direction, gap.normalize_or(first_direction));
            let stretch = gap.length() / (2.0 * nodes[node].end().length());
            let bend = DQuat::from_rotation_x(bend * libm::acos(stretch.min(1.0)));
            let base = place(nodes, base, root, pose).rotation;
            Trs::new(DVec3::ZERO, base * swing * aim * bend)
        }
    }
}

/// The way from the end of the node `base` to `bone`, in that node's axes.
fn gap(nodes: &[Node], base: usize, bone: usize, root: usize, pose: &[Trs]) -> DVec3 {
    let from = place(nodes, base, root, pose);
    from.rotation.conjugate() * (pose[bone].translation - from.translation) - nodes[base].end()
}

fn aim_at(offset: DVec3) -> DQuat {
    DQuat::from_rotation_arc(DVec3::NEG_Z, offset.normalize_or(DVec3::NEG_Z))
}

/// A distance along −Z, as stored.
fn whole_length(distance: f64) -> Result<i16, Error> {
    whole_units(DVec3::NEG_Z * distance).map(|[_, _, z]| z)
}
