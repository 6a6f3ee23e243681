//! Seeing some of a file's nodes as bones, whatever nodes lie between them.

use super::names::VISIBILITY_PREFIX;
use crate::Note;
use ossicle::Visibility;
use ossicle_encoders::glam::{DMat3, DQuat, DVec3};
use ossicle_encoders::{Rig, Trs};

/// A file's nodes, of which some are bones.
pub(crate) struct Hierarchy<'a> {
    pub(crate) nodes: &'a Rig,
    /// For each node, the bone that it is.
    pub(crate) bones: Vec<Option<usize>>,
    /// For each node, the nearest bone above it.
    pub(crate) anchors: Vec<Option<usize>>,
    /// The nodes that show and hide a bone, each with that bone.
    pub(crate) switches: Vec<(usize, usize)>,
}

impl<'a> Hierarchy<'a> {
    /// `bone_nodes` are pairs of a bone and its node.
    pub(crate) fn new(nodes: &'a Rig, bone_nodes: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut bones = vec![None; nodes.bone_count()];
        bone_nodes.for_each(|(bone, node)| bones[node] = Some(bone));
        let mut anchors = vec![None; bones.len()];
        for &node in nodes.parents_first() {
            let parent = nodes.bones()[node].parent;
            anchors[node] = parent.and_then(|parent| bones[parent].or(anchors[parent]));
        }
        let switches = (0..bones.len())
            .filter(|&node| bones[node].is_none() && is_switch(nodes, node))
            .filter_map(|node| Some((node, anchors[node]?)))
            .collect();
        Self {
            nodes,
            bones,
            anchors,
            switches,
        }
    }

    /// Makes each node's local transform relative to its anchor, or to the scene if it has none.
    pub(crate) fn anchored(&self, pose: Vec<Trs>) -> Vec<Trs> {
        accumulate(self.nodes, pose, |parent| self.bones[parent].is_none())
    }

    /// Sets the visibility of the bones that have a switch, from the nodes' local transforms.
    pub(crate) fn read_visibility(&self, pose: &[Trs], visibility: &mut [Visibility]) {
        for &(node, bone) in &self.switches {
            visibility[bone] = if pose[node].scale.abs().max_element() < 0.5 {
                Visibility::Hidden
            } else {
                Visibility::Visible
            };
        }
    }

    /// For each node, whether it is a bone or lies above one.
    pub(crate) fn carriers(&self) -> Vec<bool> {
        let mut carries: Vec<_> = self.bones.iter().map(Option::is_some).collect();
        for &node in self.nodes.parents_first().iter().rev() {
            if let Some(parent) = self.nodes.bones()[node].parent {
                carries[parent] |= carries[node];
            }
        }
        carries
    }

    /// Says so if a node that is folded into the bones below it may shear them.
    pub(crate) fn shear_note(&self) -> Option<Note> {
        let mut nodes = self
            .nodes
            .bones()
            .iter()
            .zip(self.carriers())
            .zip(&self.bones);
        let ((node, _), _) = nodes
            .find(|((node, carries), bone)| *carries && bone.is_none() && is_uneven(&node.rest))?;
        Some(Note::Shear(node.name.clone()))
    }
}

/// Whether its scale differs from axis to axis by more than an exporter's rounding.
pub(crate) fn is_uneven(transform: &Trs) -> bool {
    let scale = transform.scale.abs();
    scale.max_element() > scale.min_element() * 1.000_01
}

/// Whether `node` is named as the joint that shows and hides its parent.
pub(crate) fn is_switch(nodes: &Rig, node: usize) -> bool {
    let node = &nodes.bones()[node];
    node.parent.is_some() && node.name.starts_with(VISIBILITY_PREFIX)
}

/// Each local transform of `pose` in the space of the whole scene.
pub(crate) fn in_scene(rig: &Rig, pose: Vec<Trs>) -> Vec<Trs> {
    accumulate(rig, pose, |_| true)
}

fn accumulate(rig: &Rig, mut pose: Vec<Trs>, is_folded: impl Fn(usize) -> bool) -> Vec<Trs> {
    for &node in rig.parents_first() {
        if let Some(parent) = rig.bones()[node].parent.filter(|&parent| is_folded(parent)) {
            pose[node] = compose(&pose[parent], &pose[node]);
        }
    }
    pose
}

/// `inner`, then `outer`, both with unit rotations. Exact but for shear, which is dropped.
///
/// Unlike a matrix taken apart again, it keeps zero and negative scales as they were given.
pub(crate) fn compose(outer: &Trs, inner: &Trs) -> Trs {
    let signs = outer.scale.signum();
    let mirrored_axis = inner.rotation.xyz() * signs * signs.element_product();
    let stretch = outer.scale.abs();
    let turn = DMat3::from_quat(inner.rotation);
    let stretch_along = |axis: DVec3| (axis * axis).dot(stretch - stretch.x) + stretch.x;
    let inner_stretch = [turn.x_axis, turn.y_axis, turn.z_axis].map(stretch_along);
    Trs {
        translation: outer.translation + outer.rotation * (outer.scale * inner.translation),
        rotation: outer.rotation * DQuat::from_vec4(mirrored_axis.extend(inner.rotation.w)),
        scale: signs * DVec3::from(inner_stretch) * inner.scale,
    }
}

/// The transform that undoes `transform`, as far as [`compose`] is exact.
pub(crate) fn invert(transform: &Trs) -> Trs {
    let back = transform.rotation.conjugate();
    let unscale = Trs {
        scale: transform.scale.recip(),
        ..Trs::IDENTITY
    };
    compose(&unscale, &Trs::new(back * -transform.translation, back))
}

#[cfg(test)]
mod tests {
    use super::*;
    use ossicle_encoders::glam::dvec3;

    #[test]
    fn composing_agrees_with_matrices_wherever_there_is_no_shear() {
        let tilt = DQuat::from_scaled_axis(dvec3(0.3, -1.1, 0.7));
        let quarter_turn = DQuat::from_rotation_z(std::f64::consts::FRAC_PI_2);
        for (scale, rotation) in [
            (dvec3(2.0, 2.0, 2.0), tilt),
            (dvec3(-2.0, 2.0, 2.0), tilt),
            (dvec3(1.0, -3.0, 0.0), quarter_turn),
        ] {
            let outer = Trs {
                scale,
                ..Trs::new(dvec3(1.0, 2.0, 3.0), tilt)
            };
            let inner = Trs {
                scale: dvec3(0.5, -4.0, 0.0),
                ..Trs::new(dvec3(-5.0, 0.5, 2.0), rotation)
            };
            let expected = outer.to_affine() * inner.to_affine();
            let composed = compose(&outer, &inner).to_affine();
            assert!(composed.abs_diff_eq(expected, 1e-12), "{scale}");
        }
    }
}
