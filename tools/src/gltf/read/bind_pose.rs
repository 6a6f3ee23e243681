//! The pose in which the meshes were skinned, which need not be the one that the nodes were saved in.
//!
//! A skin's inverse bind matrices place its joints in the space of its vertices. Where that space
//! lies in the scene changes no motion, but decides whether the figure rests upright and at its size.

use super::{Asset, decompose};
use crate::gltf::hierarchy::is_switch;
use ossicle_encoders::Trs;
use ossicle_encoders::glam::{DAffine3, DMat3, DVec3};
use std::cmp::Reverse;

/// The share by which matrices of 32-bit floats differ when they mean the same.
const NOISE: f64 = 1e-4;
/// As a share, the difference that a turn of about 65° makes.
const SAME_WAY_UP: f64 = 0.88;

/// Each node's local transform. `carriers` tells the nodes that are bones or lie above one.
pub(super) fn bind_pose(asset: &Asset, carriers: &[bool]) -> Vec<Trs> {
    let nodes = &asset.nodes;
    let mut pose = nodes.rest_pose();
    // A bone that starts out hidden by a scale of zero would take its meshes' shape with it.
    for (node, Trs { scale, .. }) in pose.iter_mut().enumerate() {
        if carriers[node] || is_switch(nodes, node) {
            *scale = DVec3::select(scale.cmpeq(DVec3::ZERO), DVec3::ONE, *scale);
        }
    }
    let mut placed = nodes.to_model_space(&pose);
    let reach = (placed.iter().zip(carriers).filter(|(_, carries)| **carries))
        .fold(0.0, |reach, (at, _)| at.translation.length().max(reach));
    let wanted = joints_in_scene(asset, &placed, reach);
    for &node in nodes.parents_first() {
        let outer =
            (nodes.bones()[node].parent).map_or(DAffine3::IDENTITY, |parent| placed[parent]);
        let (local, saved) = (
            &mut pose[node],
            outer * nodes.bones()[node].rest.to_affine(),
        );
        if let Some(wanted) = wanted[node] {
            let bound = decompose(&(outer.inverse() * wanted));
            if bound.is_finite() && wanted.translation.distance(saved.translation) > NOISE * reach {
                local.translation = bound.translation;
            }
            if bound.is_finite() && difference(saved.matrix3, wanted.matrix3) > NOISE {
                local.rotation = bound.rotation;
                if !(bound.scale / local.scale).abs_diff_eq(DVec3::ONE, NOISE) {
                    local.scale = bound.scale;
                }
            }
        }
        placed[node] = outer * local.to_affine();
    }
    pose
}

/// Each joint's matrix in the scene, by the largest skin that has it.
fn joints_in_scene(asset: &Asset, saved: &[DAffine3], reach: f64) -> Vec<Option<DAffine3>> {
    let mut wearers = vec![None; asset.skins.len()];
    for (node, stored) in asset.root.nodes.iter().enumerate() {
        if let Some(wearer) = stored.skin.and_then(|skin| wearers.get_mut(skin.0)) {
            *wearer = Some(node);
        }
    }
    let mut skins = Vec::from_iter(asset.skins.iter().zip(wearers));
    skins.sort_by_key(|(joints, _)| Reverse(joints.len()));
    let (mut wanted, mut is_joint) = (vec![None; saved.len()], vec![false; saved.len()]);
    asset.joints().for_each(|node| is_joint[node] = true);
    let parent = |node: usize| asset.nodes.bones()[node].parent;
    let is_top = |node: usize| !parent(node).is_some_and(|parent| is_joint[parent]);
    // Exporters give the identity to joints that move no vertex.
    let is_bound = |&&(node, inverse): &&(usize, DAffine3)| {
        inverse.inverse().is_finite()
            && !is_switch(&asset.nodes, node)
            && (is_top(node) || inverse != DAffine3::IDENTITY)
    };
    for (joints, wearer) in skins {
        let joints = Vec::from_iter(joints.iter().filter(is_bound));
        let shared = (joints.iter())
            .find_map(|&&(node, inverse)| wanted[node].map(|at: DAffine3| at * inverse));
        let top = joints.iter().find(|(node, _)| is_top(*node));
        let holders = [wearer, top.and_then(|&&(node, _)| parent(node))]
            .into_iter()
            .flatten();
        let likely = [DAffine3::IDENTITY]
            .into_iter()
            .chain(holders.map(|node| saved[node]));
        let by_joint = Vec::from_iter(
            top.into_iter()
                .chain(&joints)
                .map(|&&(node, inverse)| saved[node] * inverse),
        );
        let space = shared.unwrap_or_else(|| vertex_space(&by_joint, likely, reach));
        for &(node, inverse) in joints {
            wanted[node].get_or_insert(space * inverse.inverse());
        }
    }
    wanted
}

/// Where a skin's vertices lie in the scene. Each saved joint gives one answer, the topmost first.
/// If those differ, the joints were saved in another pose, and a `likely` place near them is taken.
fn vertex_space(
    by_joint: &[DAffine3],
    likely: impl Iterator<Item = DAffine3>,
    reach: f64,
) -> DAffine3 {
    let first = by_joint.first().copied().unwrap_or_default();
    let is_first = |space: &DAffine3| {
        difference(space.matrix3, first.matrix3) <= NOISE
            && space.translation.distance(first.translation) <= NOISE * reach
    };
    if by_joint.iter().all(is_first) {
        return first;
    }
    let stretch = |space: &DAffine3| decompose(space).scale.abs().max_element();
    let support = |space: &DAffine3| {
        let is_near = |other: &&DAffine3| {
            difference(other.matrix3, space.matrix3) < SAME_WAY_UP
                && (stretch(other) / stretch(space) - 1.0).abs() < 0.01
        };
        by_joint.iter().filter(is_near).count()
    };
    let gap = |space: &DAffine3| {
        difference(first.matrix3, space.matrix3) * reach
            + space.translation.distance(first.translation)
    };
    (likely.filter(|space| support(space) > 0))
        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
        .unwrap_or(first)
}

/// How far `matrix` is from `reference`, as a share of that.
fn difference(matrix: DMat3, reference: DMat3) -> f64 {
    let norm = |matrix: DMat3| {
        matrix
            .to_cols_array()
            .map(|it| it * it)
            .iter()
            .sum::<f64>()
            .sqrt()
    };
    norm(matrix - reference) / norm(reference)
}
