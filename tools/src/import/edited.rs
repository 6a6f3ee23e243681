//! The glTF file's nodes, arranged as the original's bones.

use crate::gltf::hierarchy::{Hierarchy, compose, in_scene, invert, is_switch};
use crate::gltf::{Animation, Asset};
use crate::text::list;
use crate::{Format, Note};
use ossicle_encoders::{Rig, Trs};
use std::collections::BTreeSet;

pub(super) struct Edited<'a> {
    pub(super) asset: &'a Asset,
    /// The original's, in its own axes.
    pub(super) rig: &'a Rig,
    pub(super) format: Format,
    /// Each bone's node, unless it was deleted with all below it, or is a root that never moves.
    pub(super) bone_nodes: Vec<Option<usize>>,
    pub(super) hierarchy: Hierarchy<'a>,
}

impl<'a> Edited<'a> {
    pub(super) fn new(
        asset: &'a Asset,
        rig: &'a Rig,
        bone_nodes: Vec<Option<usize>>,
        format: Format,
    ) -> Self {
        let pairs = (bone_nodes.iter().enumerate()).filter_map(|(bone, &node)| Some((bone, node?)));
        Self {
            hierarchy: Hierarchy::new(&asset.nodes, pairs),
            asset,
            rig,
            format,
            bone_nodes,
        }
    }

    /// Each bone's transform from the parent that it has in the original, or from the scene.
    pub(super) fn bone_pose(&self, node_pose: Vec<Trs>) -> Vec<Trs> {
        let anchored = self.hierarchy.anchored(node_pose.clone());
        let mut scene_pose = None;
        let mut pose = vec![Trs::IDENTITY; self.bone_nodes.len()];
        for (number, local) in pose.iter_mut().enumerate() {
            let Some(node) = self.bone_nodes[number] else {
                continue;
            };
            *local = if self.hierarchy.anchors[node] == self.parent(number) {
                anchored[node]
            } else {
                // It was given another parent, as a weapon is given a hand.
                let scene_pose: &Vec<_> = scene_pose
                    .get_or_insert_with(|| in_scene(&self.asset.nodes, node_pose.clone()));
                match self
                    .parent(number)
                    .and_then(|parent| self.bone_nodes[parent])
                {
                    Some(parent) => compose(&invert(&scene_pose[parent]), &scene_pose[node]),
                    None => scene_pose[node],
                }
            };
        }
        pose
    }

    /// The parent of `bone`, if that has a node.
    pub(super) fn parent(&self, bone: usize) -> Option<usize> {
        (self.rig.bones()[bone].parent).filter(|&parent| self.bone_nodes[parent].is_some())
    }

    /// Gives each bone of `pose` that has no node its transform in `stand_in`.
    pub(super) fn fill_deleted(&self, pose: &mut [Trs], stand_in: &[Trs]) {
        for bone in (0..pose.len()).filter(|&bone| self.bone_nodes[bone].is_none()) {
            pose[bone] = stand_in[bone];
        }
    }

    /// The node that holds the first root bone, such as Blender's `Armature`.
    pub(super) fn wrapper(&self) -> Option<usize> {
        let mut nodes = self.bone_nodes.iter().flatten();
        let &root = nodes.find(|&&node| self.hierarchy.anchors[node].is_none())?;
        self.asset.nodes.bones()[root].parent
    }

    /// What `animations` do that no bone of the original can.
    pub(super) fn unstorable(&self, animations: impl Iterator<Item = &'a Animation>) -> Vec<Note> {
        let mut notes = Vec::from_iter(self.hierarchy.shear_note());
        let mut moving = BTreeSet::new();
        for animation in animations {
            notes.extend(animation.note.clone());
            moving.extend(animation.moving_nodes());
        }
        let (nodes, carriers) = (&self.asset.nodes, self.hierarchy.carriers());
        let strays =
            (moving.into_iter()).filter(|&node| !carriers[node] && !is_switch(nodes, node));
        notes.extend(list(strays.map(|node| &nodes.bones()[node].name)).map(Note::StrayNodes));
        notes
    }
}
