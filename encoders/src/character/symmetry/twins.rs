//! Which bone is each bone's mirror image.

use crate::character::humanoid::side_and_rest;
use crate::{Figure, Rig};
use alloc::{collections::BTreeMap, vec, vec::Vec};
use glam::DVec3;

/// Two joints are each other's image if they miss that by less than this share of their distance.
const MISS_SHARE: f64 = 0.1;
/// Joints nearer to each other than this share of the figure's size are on no side.
const LEAST_SPAN: f64 = 0.02;

/// Left and right bones whose names differ only in their side.
pub(super) fn by_name(rig: &Rig) -> Vec<(usize, usize)> {
    let mut namesakes = BTreeMap::<_, [Vec<usize>; 2]>::new();
    for (number, bone) in rig.bones().iter().enumerate() {
        if let Some((side, rest)) = side_and_rest(&bone.name) {
            namesakes.entry(rest).or_default()[side].push(number);
        }
    }
    let even = namesakes
        .into_values()
        .filter(|[left, right]| left.len() == right.len());
    even.flat_map(|[left, right]| left.into_iter().zip(right))
        .collect()
}

/// Each bone's twin: of the first of `pairs` that has it, or else the child of its parent's twin that
/// lies across from it along `normal`. A bone in the middle is its own twin. One that hangs on a
/// single side has none.
pub(super) fn all(
    figure: &Figure<'_>,
    pairs: &[(usize, usize)],
    normal: DVec3,
) -> Vec<Option<usize>> {
    let rig = figure.rig();
    let mut twins = vec![None; rig.bone_count()];
    for &(left, right) in pairs {
        if twins[left].or(twins[right]).is_none() {
            (twins[left], twins[right]) = (Some(right), Some(left));
        }
    }
    let joints = Vec::from_iter((0..twins.len()).map(|bone| figure.joint(bone)));
    let size = (joints
        .iter()
        .copied()
        .reduce(DVec3::max)
        .unwrap_or_default())
    .distance(
        joints
            .iter()
            .copied()
            .reduce(DVec3::min)
            .unwrap_or_default(),
    );
    let roots = Vec::from_iter((0..twins.len()).filter(|&bone| rig.bones()[bone].parent.is_none()));
    for &bone in rig.parents_first() {
        let parent = rig.bones()[bone].parent;
        let (middle, others) = match parent.map(|parent| (parent, twins[parent])) {
            _ if twins[bone].is_some() => continue,
            None => (DVec3::ZERO, &roots[..]),
            Some((_, None)) => continue,
            Some((parent, Some(twin))) => {
                (joints[parent].midpoint(joints[twin]), figure.children(twin))
            }
        };
        let image = middle + (joints[bone] - middle).reflect(normal);
        let span = image.distance(joints[bone]);
        let miss = |&other: &usize| joints[other].distance(image);
        let free = others
            .iter()
            .copied()
            .filter(|&other| twins[other].is_none());
        let nearest = free.min_by(|a, b| miss(a).total_cmp(&miss(b)));
        match nearest.filter(|other| span > LEAST_SPAN * size && miss(other) < MISS_SHARE * span) {
            Some(other) => (twins[bone], twins[other]) = (Some(other), Some(bone)),
            None if parent.is_none_or(|parent| twins[parent] == Some(parent)) => {
                twins[bone] = Some(bone)
            }
            None => {}
        }
    }
    twins
}

/// Whether most joints that are off the middle have a twin. In a lopsided pose a few have by chance.
pub(super) fn are_most(figure: &Figure<'_>, twins: &[Option<usize>], normal: DVec3) -> bool {
    let offsets = Vec::from_iter((0..twins.len()).map(|bone| figure.joint(bone).dot(normal).abs()));
    let widest = offsets.iter().copied().fold(0.0, f64::max);
    let aside = (0..twins.len()).filter(|&bone| offsets[bone] > MISS_SHARE * widest);
    let paired = aside
        .clone()
        .filter(|&bone| twins[bone].is_some_and(|twin| twin != bone));
    3 * paired.count() > 2 * aside.count()
}
