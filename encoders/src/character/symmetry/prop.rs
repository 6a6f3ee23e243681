//! A thing in a hand, such as a weapon.
//!
//! It stays in that hand. But where both hands hold it they change places, and then only its own
//! mirror image is still in both.

use crate::{Character, Figure, Motion, Rig, Trs};
use alloc::{vec, vec::Vec};
use glam::{DAffine3, DMat3, DVec3};

/// How far a wrist can be from what its hand holds, in forearms.
const GRASP: f64 = 0.75;

#[derive(Clone, Debug)]
pub(super) struct Prop {
    bone: usize,
    hand: usize,
    grip: Option<Grip>,
}

/// What tells whether both hands hold a prop.
#[derive(Clone, Debug)]
struct Grip {
    /// Each hand's bone, and its joint in that bone's space.
    wrists: [(usize, DVec3); 2],
    reach: f64,
    /// The corners of the box around the prop, in its own space.
    corners: [DVec3; 2],
}

impl Prop {
    /// `bone` with all below it, in `hand`, which has the twin `other`.
    pub(super) fn new(
        character: &Character,
        bone: usize,
        hand: usize,
        other: Option<usize>,
    ) -> Self {
        let grip = other.and_then(|other| Grip::new(character, bone, [hand, other]));
        Self { bone, hand, grip }
    }

    /// Puts it in its place in `new`, whose other bones are `old` in the mirror of `reflection`.
    pub(super) fn place(&self, rig: &Rig, old: &Motion, new: &mut Motion, reflection: DMat3) {
        let in_both_hands = (self.grip.as_ref()).filter(|grip| {
            old.poses()
                .all(|pose| grip.holds(&rig.to_model_space(pose), self.bone))
        });
        let parent = rig.bones()[self.bone].parent;
        if in_both_hands.is_none() && parent == Some(self.hand) {
            return;
        }
        for frame in 0..old.frame_count() {
            let [from, to] = [old, &*new].map(|motion| rig.to_model_space(motion.pose(frame)));
            let placed = match in_both_hands {
                Some(grip) => {
                    DAffine3::from_mat3(reflection) * from[self.bone] * grip.own_reflection()
                }
                None => to[self.hand] * from[self.hand].inverse() * from[self.bone],
            };
            let local = parent.map_or(placed, |parent| to[parent].inverse() * placed);
            let (scale, rotation, translation) = local.to_scale_rotation_translation();
            let local = Trs {
                translation,
                rotation,
                scale,
            };
            let kept = old.pose(frame)[self.bone];
            new.pose_mut(frame)[self.bone] = if local.is_finite() { local } else { kept };
        }
    }
}

impl Grip {
    /// There is none if the prop has no mesh, or stands in place of a hand.
    fn new(character: &Character, prop: usize, hands: [usize; 2]) -> Option<Self> {
        let (rig, figure) = (&character.rig, Figure::of(character));
        let mut is_part = vec![false; rig.bone_count()];
        for &bone in rig.parents_first() {
            is_part[bone] = bone == prop || rig.bones()[bone].parent.is_some_and(|it| is_part[it]);
        }
        let vertices = || character.meshes.iter().flat_map(|mesh| &mesh.vertices);
        let has_mesh = |&hand: &usize| vertices().any(|vertex| vertex.main_bone() == hand);
        let inverse = rig.to_model_space(&[])[prop].inverse();
        let own = vertices().filter(|vertex| is_part.get(vertex.main_bone()) == Some(&true));
        let points = Vec::from_iter(own.map(|vertex| inverse.transform_point3(vertex.position)));
        let elbow = rig.bones()[hands[0]]
            .parent
            .filter(|_| hands.iter().all(has_mesh))?;
        Some(Self {
            wrists: hands.map(|hand| (hand, figure.pivot(hand))),
            reach: GRASP * figure.joint(elbow).distance(figure.joint(hands[0])),
            corners: [
                points.iter().copied().reduce(DVec3::min)?,
                points.iter().copied().reduce(DVec3::max)?,
            ],
        })
    }

    fn holds(&self, placed: &[DAffine3], prop: usize) -> bool {
        self.wrists.iter().all(|&(hand, pivot)| {
            let wrist = placed[hand].transform_point3(pivot);
            let nearest = (placed[prop].inverse().transform_point3(wrist))
                .max(self.corners[0])
                .min(self.corners[1]);
            placed[prop].transform_point3(nearest).distance(wrist) <= self.reach
        })
    }

    /// A blade or a gun is most alike on the two sides of its thinnest dimension.
    fn own_reflection(&self) -> DAffine3 {
        let [least, greatest] = self.corners;
        let normal = DVec3::AXES[(greatest - least).min_position()];
        DAffine3::from_mat3_translation(
            DMat3::from_diagonal(DVec3::ONE - 2.0 * normal),
            (least + greatest) * normal,
        )
    }
}
