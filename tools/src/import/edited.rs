//! The glTF file's nodes, arranged as the original's bones.

use crate::format::Family;
use crate::gltf::hierarchy::{Hierarchy, compose, in_scene, invert, is_switch};
use crate::gltf::{Animation, Asset};
use crate::text::list;
use crate::{Format, Note};
use ossicle_encoders::glam::DQuat;
use ossicle_encoders::{Rig, Trs};
use std::collections::BTreeSet;

/// The most by which an offset changed when FF7 rounded it to lengths and angles.
const FF7_ROUNDING: f64 = 1.5;

pub(super) struct Edited<'a> {
    pub(super) asset: &'a Asset,
    /// The original's, in its own axes.
    pub(super) rig: &'a Rig,
    pub(super) format: Format,
    /// Each bone's node, unless it was deleted with all below it, or was added by its format.
    pub(super) bone_nodes: Vec<Option<usize>>,
    pub(super) hierarchy: Hierarchy<'a>,
    /// For each bone, the nearest above it that has a node, and where its own parent rests on that.
    parents: Vec<(Option<usize>, Trs)>,
}

impl<'a> Edited<'a> {
    pub(super) fn new(
        asset: &'a Asset,
        rig: &'a Rig,
        bone_nodes: Vec<Option<usize>>,
        format: Format,
    ) -> Self {
        let pairs = (bone_nodes.iter().enumerate()).filter_map(|(bone, &node)| Some((bone, node?)));
        let mut parents = vec![(None, Trs::IDENTITY); rig.bone_count()];
        for &bone in rig.parents_first() {
            match rig.bones()[bone].parent {
                Some(parent) if bone_nodes[parent].is_none() => {
                    let ((above, place), rest) = (parents[parent], rig.bones()[parent].rest);
                    let rest = Trs {
                        rotation: rest.unit_rotation(),
                        ..rest
                    };
                    parents[bone] = (above, compose(&place, &rest));
                }
                parent => parents[bone].0 = parent,
            }
        }
        Self {
            parents,
            hierarchy: Hierarchy::new(&asset.nodes, pairs),
            asset,
            rig,
            format,
            bone_nodes,
        }
    }

    /// Each bone's transform from its [`parent`](Self::parent), or from the scene.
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

    /// The nearest bone above `bone` that has a node.
    pub(super) fn parent(&self, bone: usize) -> Option<usize> {
        self.parents[bone].0
    }

    /// Where the helpers between `bone` and its [`parent`](Self::parent) end, if it has any.
    pub(super) fn helpers(&self, bone: usize) -> Option<Trs> {
        Some(self.parents[bone].1).filter(|&place| place != Trs::IDENTITY)
    }

    /// Whether bone 0 is the root that FF7 added, as the only bone that it lets travel.
    pub(super) fn has_added_mover(&self) -> bool {
        self.format.family() == Family::Ff7 && matches!(self.bone_nodes[..], [None, Some(_), ..])
    }

    /// Has that root travel in place of bone 1, and gives the others the offsets that FF7 stored.
    pub(super) fn move_added_root(&self, pose: &mut [Trs]) {
        let bones = self.rig.bones();
        let shift = pose[1].translation - bones[1].rest.translation;
        pose[0] = compose(&bones[0].rest, &Trs::new(shift, DQuat::IDENTITY));
        for (local, bone) in pose.iter_mut().zip(bones) {
            if bone.parent == Some(0) {
                local.translation -= shift;
            }
            if bone.parent.is_some()
                && local.translation.distance(bone.rest.translation) < FF7_ROUNDING
            {
                local.translation = bone.rest.translation;
            }
        }
    }

    /// Gives each bone of `pose` that has no node its transform in `stand_in`.
    pub(super) fn fill_deleted(&self, pose: &mut [Trs], stand_in: &[Trs]) {
        for bone in (0..pose.len()).filter(|&bone| {
            self.bone_nodes[bone].is_none() && !(bone == 0 && self.has_added_mover())
        }) {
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
            notes.extend_from_slice(&animation.notes);
            moving.extend(animation.moving_nodes());
        }
        let (nodes, carriers) = (&self.asset.nodes, self.hierarchy.carriers());
        let strays =
            (moving.into_iter()).filter(|&node| !carriers[node] && !is_switch(nodes, node));
        notes.extend(list(strays.map(|node| &nodes.bones()[node].name)).map(Note::StrayNodes));
        notes
    }
}
