//! How a change to one bone shows in model space.

use crate::{Deviation, Motion, Rig, Trs};
use alloc::{vec, vec::Vec};
use glam::DAffine3;

/// A motion to stay close to, and the hierarchy that magnifies errors.
pub(in crate::acl) struct Gauge<'a> {
    pub rig: &'a Rig,
    pub motion: &'a Motion,
    shell_distance: f64,
    /// For each bone and kind, at most how far a point moves for each unit or radian of error.
    pub leverage: Vec<[f64; 3]>,
    /// The bones, each followed by all its descendants.
    depth_first: Vec<usize>,
    /// Each bone's place in `depth_first`.
    places: Vec<usize>,
    /// For each bone, the number of its descendants plus one.
    subtree_lens: Vec<usize>,
}

impl<'a> Gauge<'a> {
    pub fn new(rig: &'a Rig, motion: &'a Motion, shell_distance: f64) -> Self {
        let mut subtree_lens = vec![1; rig.bone_count()];
        for (bone, parent) in links(rig).rev() {
            subtree_lens[parent] += subtree_lens[bone];
        }
        let places = depth_first_places(rig, &subtree_lens);
        let mut depth_first = vec![0; rig.bone_count()];
        for (bone, &place) in places.iter().enumerate() {
            depth_first[place] = bone;
        }
        let leverage = leverage(rig, motion, shell_distance);
        Self {
            rig,
            motion,
            shell_distance,
            leverage,
            depth_first,
            places,
            subtree_lens,
        }
    }

    /// `bone` and its descendants, parents first.
    pub fn subtree(&self, bone: usize) -> &[usize] {
        &self.depth_first[self.places[bone]..][..self.subtree_lens[bone]]
    }

    /// Where the motion puts each bone on `frame`.
    pub fn targets(&self, frame: usize) -> Vec<DAffine3> {
        self.rig.to_model_space(self.motion.pose(frame))
    }

    /// Whether no point of a bone's shell is more than `budget` from its target.
    pub fn is_near(&self, placed: &DAffine3, target: &DAffine3, budget: f64) -> bool {
        let turn = placed.matrix3 - target.matrix3;
        let shift = placed.translation - target.translation;
        [turn.x_axis, turn.y_axis, turn.z_axis]
            .iter()
            .all(|&axis| (axis * self.shell_distance + shift).length_squared() <= budget * budget)
    }

    /// Whether `pose` keeps every bone within `budget` of its target.
    pub fn keeps(&self, pose: &[Trs], targets: &[DAffine3], budget: f64) -> bool {
        let placed = self.rig.to_model_space(pose);
        (placed.iter().zip(targets)).all(|(placed, target)| self.is_near(placed, target, budget))
    }

    /// The worst error of `played`. Players compose matrices, and ACL's metric composes without
    /// shear. The two differ under uneven scale, and this gives the worse.
    pub fn deviation(&self, played: &Motion) -> Deviation {
        let (rig, shell_distance) = (self.rig, self.shell_distance);
        let with_shear = Deviation::between(rig, self.motion, played, shell_distance);
        if !has_uneven_scale(self.motion) && !has_uneven_scale(played) {
            return with_shear;
        }
        let [a, b] = [self.motion, played].map(|motion| without_shear(rig, motion));
        let roots = Rig::unparented(rig.bone_count());
        with_shear.max(Deviation::between(&roots, &a, &b, shell_distance))
    }
}

/// Each bone that has a parent, with that parent, parents first.
fn links(rig: &Rig) -> impl DoubleEndedIterator<Item = (usize, usize)> {
    (rig.parents_first().iter()).filter_map(|&bone| Some((bone, rig.bones()[bone].parent?)))
}

fn depth_first_places(rig: &Rig, subtree_lens: &[usize]) -> Vec<usize> {
    let mut places = vec![0; rig.bone_count()];
    let mut next_child_places = places.clone();
    let mut next_root_place = 0;
    for &bone in rig.parents_first() {
        let parent = rig.bones()[bone].parent;
        let next = parent.map_or(&mut next_root_place, |parent| {
            &mut next_child_places[parent]
        });
        places[bone] = *next;
        *next += subtree_lens[bone];
        next_child_places[bone] = places[bone] + 1;
    }
    places
}

fn leverage(rig: &Rig, motion: &Motion, shell_distance: f64) -> Vec<[f64; 3]> {
    let greatest = |size: fn(Trs) -> f64| -> Vec<f64> {
        let of_bone = |bone| motion.track(bone).map(size).fold(0.0, f64::max);
        (0..rig.bone_count()).map(of_bone).collect()
    };
    let lengths = greatest(|transform| transform.translation.length());
    let scales = greatest(|transform| transform.scale.abs().max_element());

    let mut reaches = vec![shell_distance; rig.bone_count()];
    for (bone, parent) in links(rig).rev() {
        reaches[parent] = reaches[parent].max(lengths[bone] + scales[bone] * reaches[bone]);
    }
    let mut inherited_scales = vec![1.0; rig.bone_count()];
    for (bone, parent) in links(rig) {
        inherited_scales[bone] = inherited_scales[parent] * scales[parent];
    }
    let of_bone = |bone: usize| {
        let (inherited, reach) = (inherited_scales[bone], reaches[bone]);
        [
            inherited * scales[bone] * reach,
            inherited,
            inherited * reach,
        ]
    };
    (0..rig.bone_count()).map(of_bone).collect()
}

fn has_uneven_scale(motion: &Motion) -> bool {
    let mut scales = motion.poses().flatten().map(|transform| transform.scale);
    scales.any(|scale| scale.min_element() != scale.max_element())
}

/// The motion in model space, with scales multiplied axis by axis.
fn without_shear(rig: &Rig, motion: &Motion) -> Motion {
    let mut flat = motion.clone();
    for frame in 0..flat.frame_count() {
        let pose = flat.pose_mut(frame);
        for (bone, parent) in links(rig) {
            let (parent, local) = (pose[parent], pose[bone]);
            pose[bone] = Trs {
                translation: parent.to_affine().transform_point3(local.translation),
                rotation: parent.unit_rotation() * local.unit_rotation(),
                scale: parent.scale * local.scale,
            };
        }
    }
    flat
}
