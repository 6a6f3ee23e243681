//! Which nodes are bones, and how their transforms follow from the nodes'.

use super::bind_pose::bind_pose;
use super::{Animation, Asset, BoneCurves, mesh};
use crate::error::{GltfFault, ensure};
use crate::gltf::hierarchy::{Hierarchy, is_switch, is_uneven};
use crate::{Note, Result, limits};
use ossicle_encoders::glam::{DAffine3, DVec3};
use ossicle_encoders::{Bone, Mesh, Rig, Trs};
use std::collections::HashSet;

/// The skins' joints in order, then the other nodes that are animated, then any above them whose
/// uneven scale would shear them, then one that holds the meshes that none of those move. In a file
/// with no skin and no motion, any node may be meant to move, so all are bones.
pub(crate) struct Skeleton<'a> {
    pub(super) asset: &'a Asset,
    pub(super) hierarchy: Hierarchy<'a>,
    bone_nodes: Vec<usize>,
    /// Each node's local transform in the bind pose.
    rest: Vec<Trs>,
    /// The bone of the meshes that never move.
    still_bone: usize,
    /// For each bone, the scale of the nodes above it that are not bones. It is moved into the
    /// translations, so that an armature scaled by 0.01 does not become bones scaled by 0.01.
    units: Vec<f64>,
}

impl<'a> Skeleton<'a> {
    pub(crate) fn new(asset: &'a Asset) -> Result<Self> {
        let nodes = &asset.nodes;
        let mut animated: Vec<_> = asset.animations.iter().flat_map(Animation::nodes).collect();
        animated.sort_unstable();
        let mut seen = HashSet::new();
        let mut bone_nodes: Vec<_> = (asset.joints().chain(animated))
            .filter(|&node| !is_switch(nodes, node) && seen.insert(node))
            .collect();
        if bone_nodes.is_empty() {
            bone_nodes.extend((0..nodes.bone_count()).filter(|&node| asset.in_scene[node]));
            seen.extend(&bone_nodes);
        }
        ensure!(!bone_nodes.is_empty(), GltfFault::NoBones);
        let arrange = |bones: &[usize]| Hierarchy::new(nodes, bones.iter().copied().enumerate());
        let carriers = arrange(&bone_nodes).carriers();
        let shears = |&node: &usize| {
            carriers[node] && !seen.contains(&node) && is_uneven(&nodes.bones()[node].rest)
        };
        bone_nodes.extend((0..nodes.bone_count()).filter(shears));
        let (rest, moved, still_bone) = (
            bind_pose(asset, &carriers),
            arrange(&bone_nodes),
            bone_nodes.len(),
        );
        let placed = nodes.to_model_space(&rest);
        let is_loose = |&node: &usize| {
            let stored = &asset.root.nodes[node];
            asset.in_scene[node]
                && stored.mesh.is_some()
                && stored.skin.is_none()
                && moved.bones[node].or(moved.anchors[node]).is_none()
                && placed[node].matrix3.determinant() != 0.0
        };
        // One that carries no bone leaves the hierarchy as it is.
        bone_nodes.extend(
            (0..nodes.bone_count())
                .filter(is_loose)
                .min_by_key(|&node| carriers[node]),
        );
        limits::BONES.check(bone_nodes.len() as u64)?;
        let hierarchy = arrange(&bone_nodes);

        let mut units = vec![1.0; nodes.bone_count()];
        for &node in nodes.parents_first() {
            let above = (nodes.bones()[node].parent).map_or(1.0, |parent| units[parent]);
            units[node] = match hierarchy.bones[node] {
                Some(_) => above,
                None => above * rest[node].scale.abs().max_element(),
            };
        }
        Ok(Self {
            asset,
            units: bone_nodes.iter().map(|&node| units[node]).collect(),
            hierarchy,
            bone_nodes,
            rest,
            still_bone,
        })
    }

    pub(crate) fn bone_count(&self) -> usize {
        self.bone_nodes.len()
    }

    pub(crate) fn rig(&self) -> Result<Rig> {
        let bone = |(&node, rest): (&usize, Trs)| Bone {
            name: self.hierarchy.nodes.bones()[node].name.clone(),
            parent: self.hierarchy.anchors[node],
            rest,
        };
        let pose = self.bone_pose(self.rest.clone());
        Ok(Rig::new(
            self.bone_nodes.iter().zip(pose).map(bone).collect(),
        )?)
    }

    pub(crate) fn meshes(
        &self,
        textures: crate::Textures,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Mesh>> {
        let Hierarchy { bones, anchors, .. } = &self.hierarchy;
        let placed = self.asset.nodes.to_model_space(&self.rest).into_iter();
        let binding = |(node, matrix): (usize, DAffine3)| {
            (
                bones[node].or(anchors[node]).unwrap_or(self.still_bone) as u16,
                matrix,
            )
        };
        mesh::read_all(
            self.asset,
            &Vec::from_iter(placed.enumerate().map(binding)),
            textures,
            notes,
        )
    }

    pub(crate) fn curves(self, animation: &'a Animation) -> BoneCurves<'a> {
        BoneCurves {
            animation,
            skeleton: self,
        }
    }

    /// Each bone's local transform, given every node's.
    pub(super) fn bone_pose(&self, node_pose: Vec<Trs>) -> Vec<Trs> {
        let anchored = self.hierarchy.anchored(node_pose);
        let transform = |(&node, unit): (&usize, &f64)| {
            let outer_unit = self.hierarchy.anchors[node].map_or(1.0, |bone| self.units[bone]);
            Trs {
                translation: anchored[node].translation * outer_unit,
                rotation: anchored[node].rotation,
                scale: anchored[node].scale * (outer_unit / unit),
            }
        };
        (self.bone_nodes.iter().zip(&self.units).map(transform)).collect()
    }

    /// Each bone's matrix in the scene, straight from every node's, so that no shear is lost.
    pub(super) fn bone_matrices(&self, node_pose: &[Trs]) -> Vec<DAffine3> {
        let in_scene = self.asset.nodes.to_model_space(node_pose);
        let matrix = |(&node, unit): (&usize, &f64)| {
            in_scene[node] * DAffine3::from_scale(DVec3::splat(unit.recip()))
        };
        self.bone_nodes
            .iter()
            .zip(&self.units)
            .map(matrix)
            .collect()
    }
}
