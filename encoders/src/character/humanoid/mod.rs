//! Which bones of a character are its trunk, head, arms and legs.

mod by_name;
mod by_shape;
mod t_pose;
mod trunk;

pub(super) use by_name::side_and_rest;

use super::{Character, Figure, Rig};
use alloc::{format, string::String, vec::Vec};
use glam::{DQuat, DVec3};

/// An arm or a leg.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limb {
    /// The bones from the trunk to the shoulder or the hip, such as a collarbone.
    pub girdle: Vec<usize>,
    /// The upper arm or the thigh.
    pub upper: usize,
    /// The forearm or the shin.
    pub lower: usize,
    /// The hand or the foot.
    pub end: Option<usize>,
    /// The toes of a foot.
    pub toe: Option<usize>,
}

/// The parts of a figure that stands upright on two legs and has two arms, as numbers of bones.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Humanoid {
    /// The bones that move with the pelvis. The first carries the whole body.
    pub pelvis: Vec<usize>,
    /// The one of those that is the pelvis itself.
    pub hips: usize,
    /// The bones above the hips. The last is the chest.
    pub spine: Vec<usize>,
    /// The bones between the chest and the head.
    pub neck: Vec<usize>,
    /// The head.
    pub head: Option<usize>,
    /// Left, then right.
    pub arms: [Limb; 2],
    /// Left, then right.
    pub legs: [Limb; 2],
    /// Takes +X to its left, +Y to its up and +Z to its front, in model space.
    pub facing: DQuat,
    /// Whether it was modelled in a symmetric pose, as opposed to one from a clip.
    pub is_symmetric: bool,
}

/// The left and right arm, then the left and right leg.
type Limbs = [Limb; 4];

impl Limb {
    /// A limb of two bones, with a hand or a foot if it has one.
    pub const fn new(upper: usize, lower: usize, end: Option<usize>) -> Self {
        Self {
            girdle: Vec::new(),
            upper,
            lower,
            end,
            toe: None,
        }
    }

    /// Its shoulder, elbow and wrist, or its hip, knee and ankle. Where nothing tells how its lower
    /// bone ends, that runs straight on.
    pub fn joints(&self, figure: &Figure<'_>) -> [DVec3; 3] {
        let (top, middle) = (figure.joint(self.upper), figure.joint(self.lower));
        let end = self.end.map(|end| figure.joint(end));
        let end = end.or_else(|| figure.tip(self.lower));
        [top, middle, end.unwrap_or(2.0 * middle - top)]
    }

    /// From the shoulder to the wrist or the hip to the ankle, when it is straight.
    pub fn length(&self, figure: &Figure<'_>) -> f64 {
        let [top, middle, end] = self.joints(figure);
        top.distance(middle) + middle.distance(end)
    }

    /// Each of its bones with the same one of `other`. Girdles are paired from their outer ends.
    pub fn paired_with<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (usize, usize)> + 'a {
        let girdles = self.girdle.iter().rev().zip(other.girdle.iter().rev());
        let own = [Some(self.upper), Some(self.lower), self.end, self.toe];
        let others = [Some(other.upper), Some(other.lower), other.end, other.toe];
        let rest = own.into_iter().zip(others).filter_map(|(a, b)| a.zip(b));
        girdles.map(|(&a, &b)| (a, b)).chain(rest)
    }
}

impl Humanoid {
    /// The parts of `character`, by the usual names of its limbs, or else by its shape. It gives
    /// `None` for any other creature, and where two sets of bones would do as well.
    pub fn find(character: &Character) -> Option<Self> {
        let (figure, axes) = (Figure::of(character), &character.axes);
        let limbs =
            by_name::limbs(&figure, character).or_else(|| by_shape::limbs(&figure, axes))?;
        trunk::around(&figure, axes, limbs)
    }

    /// The parts of `character`, given its limbs, left before right. It gives `None` if those are not
    /// four separate limbs on an upright trunk.
    pub fn with_limbs(character: &Character, arms: [Limb; 2], legs: [Limb; 2]) -> Option<Self> {
        let ([left_arm, right_arm], [left_leg, right_leg]) = (arms, legs);
        let limbs = [left_arm, right_arm, left_leg, right_leg];
        trunk::around(&Figure::of(character), &character.axes, limbs)
    }

    /// The bone that the arms move with.
    pub fn chest(&self) -> usize {
        self.spine.last().copied().unwrap_or(self.hips)
    }

    /// Each bone of the left limbs, with the same bone on the right.
    pub fn twins(&self) -> impl Iterator<Item = (usize, usize)> {
        [&self.arms, &self.legs]
            .into_iter()
            .flat_map(|[left, right]| left.paired_with(right))
    }

    /// A distinct name for each part, as Blender's Rigify has them: `hips`, `upper_arm.L`, `shin.R`.
    pub fn names(&self) -> Vec<(usize, String)> {
        let mut names = Vec::from([(self.hips, "hips".into())]);
        let mut add = |bones: &[usize], name: &str, side: &str| {
            names.extend(bones.iter().zip(1..).map(|(&bone, place)| match place {
                1 => (bone, format!("{name}{side}")),
                _ => (bone, format!("{name}_{place}{side}")),
            }));
        };
        let (spine, chest) = self.spine.split_at(self.spine.len().saturating_sub(1));
        add(spine, "spine", "");
        add(chest, "chest", "");
        add(&self.neck, "neck", "");
        add(self.head.as_slice(), "head", "");
        let arm = ["collar", "shoulder", "upper_arm", "forearm", "hand"];
        let leg = ["waist", "pelvis", "thigh", "shin", "foot"];
        for (limbs, [inner, outer, upper, lower, end]) in [(&self.arms, arm), (&self.legs, leg)] {
            for (limb, side) in limbs.iter().zip([".L", ".R"]) {
                let girdle = limb.girdle.split_at(limb.girdle.len().saturating_sub(1));
                add(girdle.0, inner, side);
                add(girdle.1, outer, side);
                add(&[limb.upper], upper, side);
                add(&[limb.lower], lower, side);
                add(limb.end.as_slice(), end, side);
                add(limb.toe.as_slice(), "toe", side);
            }
        }
        names
    }
}

/// The lowest bone that is `a` or above it, and `b` or above it.
fn fork(rig: &Rig, a: usize, b: usize) -> Option<usize> {
    let [a, b] = [a, b].map(|bone| Vec::from_iter(rig.lineage(bone)));
    let shared = a.iter().rev().zip(b.iter().rev());
    shared.take_while(|(a, b)| a == b).last().map(|(&a, _)| a)
}
