//! A whole file as a rig, meshes and evenly sampled motions.

use super::{Animation, Asset, mesh};
use crate::gltf::hierarchy::{Hierarchy, is_switch};
use crate::limits;
use anyhow::{Context, Result, ensure};
use ossicle_encoders::glam::DVec3;
use ossicle_encoders::{Bone, Model, Motion, Rig, Scene, Trs};
use std::collections::HashSet;

/// Frames a second for keys that keep to no rate.
const USUAL_RATE: f64 = 30.0;

/// The file's bones, and how their transforms follow from its nodes'.
struct Skeleton<'a> {
    hierarchy: Hierarchy<'a>,
    bone_nodes: Vec<usize>,
    /// For each bone, the scale of the nodes above it that are not bones. It is moved into the
    /// translations, so that an armature scaled by 0.01 does not become bones scaled by 0.01.
    units: Vec<f64>,
}

impl Asset {
    /// The file as a scene, and what was left out of it, a sentence each.
    ///
    /// The bones are the skins' joints in order, then the other nodes that are animated. `clips`
    /// chooses animations by number, or all if it is empty. Each is sampled at `rate`; without
    /// one, at its own key rate, or at 30 frames a second if its keys keep to none.
    ///
    /// # Errors
    /// If there is no such animation, a mesh is malformed, or one of [`crate::limits`] is passed.
    pub fn scene(&self, clips: &[usize], rate: Option<f64>) -> Result<(Scene, Vec<String>)> {
        let count = self.animations.len();
        if let Some(missing) = clips.iter().find(|&&clip| clip >= count) {
            anyhow::bail!("there is no clip {missing}: the file has {count}");
        }
        let skeleton = Skeleton::new(self)?;
        let mut notes = Vec::from_iter(skeleton.hierarchy.shear_note());
        let mut plans = Vec::new();
        let mut total_poses = 0;
        for (number, animation) in self.animations.iter().enumerate() {
            if clips.is_empty() || clips.contains(&number) {
                let rate = rate.or(animation.key_rate()).unwrap_or(USUAL_RATE);
                let intervals = intervals(animation, rate);
                limits::FRAMES.check(intervals.saturating_add(1))?;
                total_poses += (intervals + 1) * self.nodes.bone_count() as u64;
                limits::BONE_FRAMES.check(total_poses)?;
                notes.extend_from_slice(&animation.notes);
                plans.push((animation, rate, intervals as usize));
            }
        }
        ensure!(!plans.is_empty(), "it has no animation");

        let rest = invertible_rest_pose(&self.nodes);
        let model = Model {
            meshes: mesh::read_all(self, &skeleton.hierarchy, &rest, &mut notes)?,
            rig: skeleton.rig(rest)?,
        };
        let sample = |(animation, rate, intervals)| skeleton.motion(animation, rate, intervals);
        let motions = plans.into_iter().map(sample).collect();
        let scene = Scene { model, motions };
        scene.check()?;
        Ok((scene, notes))
    }
}

/// The nearest whole number, but never none for an animation that lasts.
fn intervals(animation: &Animation, rate: f64) -> u64 {
    let duration = animation.duration();
    ((duration * rate).round() as u64).max((duration > 0.0).into())
}

/// A node that starts out hidden by a scale of zero would take its meshes' shape with it.
fn invertible_rest_pose(nodes: &Rig) -> Vec<Trs> {
    let mut pose = nodes.rest_pose();
    for Trs { scale, .. } in &mut pose {
        *scale = DVec3::select(scale.cmpeq(DVec3::ZERO), DVec3::ONE, *scale);
    }
    pose
}

impl<'a> Skeleton<'a> {
    fn new(asset: &'a Asset) -> Result<Self> {
        let nodes = &asset.nodes;
        let mut animated: Vec<_> = asset.animations.iter().flat_map(Animation::nodes).collect();
        animated.sort_unstable();
        let mut seen = HashSet::new();
        let bone_nodes: Vec<_> = (asset.joints().chain(animated))
            .filter(|&node| !is_switch(nodes, node) && seen.insert(node))
            .collect();
        ensure!(!bone_nodes.is_empty(), "it has no joints and moves no node");
        limits::BONES.check(bone_nodes.len() as u64)?;
        let hierarchy = Hierarchy::new(nodes, bone_nodes.iter().copied().enumerate());

        let mut units = vec![1.0; nodes.bone_count()];
        let rest = invertible_rest_pose(nodes);
        for &node in nodes.parents_first() {
            let above = (nodes.bones()[node].parent).map_or(1.0, |parent| units[parent]);
            units[node] = match hierarchy.bones[node] {
                Some(_) => above,
                None => above * rest[node].scale.abs().max_element(),
            };
        }
        Ok(Self {
            units: bone_nodes.iter().map(|&node| units[node]).collect(),
            hierarchy,
            bone_nodes,
        })
    }

    fn bone_pose(&self, node_pose: Vec<Trs>) -> Vec<Trs> {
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

    fn rig(&self, node_rest: Vec<Trs>) -> Result<Rig> {
        let bone = |(&node, rest): (&usize, Trs)| Bone {
            name: self.hierarchy.nodes.bones()[node].name.clone(),
            parent: self.hierarchy.anchors[node],
            rest,
        };
        let bones = self.bone_nodes.iter().zip(self.bone_pose(node_rest));
        Rig::new(bones.map(bone).collect()).context("in its rest pose")
    }

    /// The first and last keys are the first and last frames, so a loop stays a loop.
    fn motion(&self, animation: &Animation, rate: f64, intervals: usize) -> Motion {
        let bone_count = self.bone_nodes.len();
        let mut motion = Motion::from_fn(rate, intervals + 1, bone_count, |_, _| Trs::IDENTITY);
        for frame in 0..=intervals {
            let seconds = animation.duration() * frame as f64 / intervals.max(1) as f64;
            let pose = animation.pose(self.hierarchy.nodes, seconds);
            (self.hierarchy).read_visibility(&pose, motion.visibility_mut(frame));
            (motion.pose_mut(frame)).copy_from_slice(&self.bone_pose(pose));
        }
        motion.named(&animation.name)
    }
}
