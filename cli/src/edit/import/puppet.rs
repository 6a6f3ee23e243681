//! The glTF file's nodes, arranged as the original's bones.

use super::pairing::list;
use crate::format::Format;
use crate::gltf::hierarchy::{Hierarchy, compose, in_scene, invert, is_switch};
use crate::gltf::{Animation, Asset};
use ossicle_encoders::{Rig, Trs};
use std::collections::BTreeSet;

pub(super) struct Puppet<'a> {
    pub(super) asset: &'a Asset,
    /// The original's, in its own axes.
    pub(super) rig: &'a Rig,
    pub(super) format: Format,
    /// Each bone's node, unless it was deleted. A bone with a node has a parent with one.
    pub(super) bone_nodes: Vec<Option<usize>>,
    pub(super) hierarchy: Hierarchy<'a>,
}

impl<'a> Puppet<'a> {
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
        for (number, bone) in self.rig.bones().iter().enumerate() {
            let Some(node) = self.bone_nodes[number] else {
                continue;
            };
            pose[number] = if self.hierarchy.anchors[node] == bone.parent {
                anchored[node]
            } else {
                // It was given another parent, as a weapon is given a hand.
                let scene_pose: &Vec<_> = scene_pose
                    .get_or_insert_with(|| in_scene(&self.asset.nodes, node_pose.clone()));
                match bone.parent.and_then(|parent| self.bone_nodes[parent]) {
                    Some(parent) => compose(&invert(&scene_pose[parent]), &scene_pose[node]),
                    None => scene_pose[node],
                }
            };
        }
        pose
    }

    /// The node that holds the first root bone, such as Blender's `Armature`.
    pub(super) fn wrapper(&self) -> Option<usize> {
        let mut nodes = self.bone_nodes.iter().flatten();
        let &root = nodes.find(|&&node| self.hierarchy.anchors[node].is_none())?;
        self.asset.nodes.bones()[root].parent
    }

    /// What `animations` do that no bone of the original can, a sentence each.
    pub(super) fn unstorable(&self, animations: &[&Animation]) -> Vec<String> {
        let mut notes = Vec::from_iter(self.hierarchy.shear_note());
        let mut moving = BTreeSet::new();
        for animation in animations {
            notes.extend_from_slice(&animation.notes);
            moving.extend(animation.moving_nodes());
        }
        let (nodes, carriers) = (&self.asset.nodes, self.hierarchy.carriers());
        let strays =
            (moving.into_iter()).filter(|&node| !carriers[node] && !is_switch(nodes, node));
        notes.extend(
            list(strays.map(|node| &nodes.bones()[node].name)).map(|names| {
                format!("left out the motion of {names}: the original has no such bone")
            }),
        );
        notes
    }
}
