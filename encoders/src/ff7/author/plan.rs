//! Adapting any rig to FF7's, in which only the root translates and children stand on Z.

use super::nodes::{Node, Nodes, Role, arc, gap};
use super::placement::Placements;
use crate::ff7::Fault;
use crate::ff7::fit::whole_units;
use crate::{Error, Rig};
use alloc::{vec, vec::Vec};
use glam::{DQuat, DVec3};

/// Lengths are whole units, so points nearer than this cannot be told apart.
const TOLERANCE: f64 = 0.5;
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

/// `mesh_owners` has the bone of every triangle.
pub(super) fn plan(
    rig: &Rig,
    placements: &Placements,
    weapon: Option<usize>,
    mesh_owners: &[usize],
) -> Result<Nodes, Error> {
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
    Nodes::new(planner.nodes, node_of)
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

fn aim_at(offset: DVec3) -> DQuat {
    arc(DVec3::NEG_Z, offset.normalize_or(DVec3::NEG_Z))
}

/// A distance along −Z, as stored.
fn whole_length(distance: f64) -> Result<i16, Error> {
    whole_units(DVec3::NEG_Z * distance).map(|[_, _, z]| z)
}
