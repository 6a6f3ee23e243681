//! The rest of a humanoid, once its limbs are known.

use super::by_name::Label;
use super::{Humanoid, Limb, Limbs, fork};
use crate::{Axes, Figure, nearest_axis};
use alloc::vec::Vec;
use glam::{DQuat, DVec3};

/// The cosine of the furthest that a trunk leans from the line of its legs.
const UPRIGHT: f64 = 0.55;
/// These are in lengths of the trunk, from the hips to the shoulders.
const SAME_PLACE: f64 = 0.02;
const ASYMMETRY: f64 = 0.15;
const LONGEST_NECK: f64 = 0.4;
/// The neck starts no further than this below the shoulders.
const NECK_DROP: f64 = 0.1;

/// The line from between the hips to between the shoulders.
struct Trunk<'a> {
    figure: &'a Figure<'a>,
    start: DVec3,
    span: DVec3,
}

pub(super) fn around(figure: &Figure<'_>, axes: &Axes, mut limbs: Limbs) -> Option<Humanoid> {
    let rig = figure.rig();
    are_separate(figure, &limbs).then_some(())?;
    let joints = limbs.each_ref().map(|limb| limb.joints(figure));
    let middle = |pair: usize, joint: usize| joints[pair][joint].midpoint(joints[pair + 1][joint]);
    let (shoulders, hips, ankles) = (middle(0, 0), middle(2, 0), middle(2, 2));
    let trunk = Trunk {
        figure,
        start: hips,
        span: shoulders - hips,
    };
    let up = nearest_axis(hips - ankles);
    (trunk.span.try_normalize()?.dot(up) > UPRIGHT).then_some(())?;

    let [arm_fork, leg_fork] = [0, 2].map(|it| fork(rig, limbs[it].upper, limbs[it + 1].upper));
    let (arm_fork, leg_fork) = (arm_fork?, leg_fork?);
    let head = trunk.head(arm_fork, &limbs);
    let mut root = fork(rig, arm_fork, leg_fork)?;
    // Biped hangs the thighs on the first bone of the spine.
    let named_hips = rig
        .lineage(leg_fork)
        .find(|&bone| trunk.is_named(bone, &["hips", "pelvis"]));
    root = named_hips
        .and_then(|hips| fork(rig, root, hips))
        .unwrap_or(root);
    let path = |from: usize, to: usize| {
        let mut path = Vec::from_iter(rig.lineage(to).take_while(|&bone| bone != from));
        path.reverse();
        path
    };
    let mut above = path(root, head.unwrap_or(arm_fork));
    for (limb, fork) in limbs
        .iter_mut()
        .zip([arm_fork, arm_fork, leg_fork, leg_fork])
    {
        limb.girdle = path(fork, limb.upper);
        limb.girdle.pop();
    }
    for leg in &mut limbs[2..] {
        leg.toe = leg
            .end
            .and_then(|foot| figure.children(foot).first().copied());
    }

    let mut pelvis = path(root, leg_fork);
    pelvis.retain(|bone| !above.contains(bone));
    pelvis.insert(0, root);
    let mut hips = named_hips.unwrap_or(leg_fork);
    // FF7's root only carries the body, whose pelvis is the next bone, in the same place.
    while let [next, _, ..] = above[..]
        && hips == *pelvis.last()?
        && (trunk.is_named(next, &["hips", "pelvis"])
            || named_hips.is_none() && trunk.is_at(next, root))
        && hips == rig.bones()[next].parent?
    {
        hips = above.remove(0);
        pelvis.push(hips);
    }
    above.retain(|&bone| Some(bone) != head);
    let is_neck = |&bone: &usize| {
        trunk.is_named(bone, &["neck"]) || bone != arm_fork && trunk.is_above_chest(bone)
    };
    let neck = above.split_off(
        above
            .iter()
            .skip(1)
            .position(is_neck)
            .map_or(above.len(), |it| it + 1),
    );

    let across = (joints[2][0] - joints[3][0])
        .reject_from(up)
        .try_normalize()?;
    let mirrored = |point: DVec3| point - 2.0 * (point - trunk.start).project_onto(across);
    let mut twins = [0, 2]
        .into_iter()
        .flat_map(|it| joints[it].into_iter().zip(joints[it + 1]));
    let is_symmetric =
        twins.all(|(a, b)| mirrored(a).distance(b) < ASYMMETRY * trunk.span.length());
    // A fighter stands sideways, but still faces the way that his format does.
    let usual_left = axes.direction(DVec3::X);
    let left = match is_symmetric || usual_left.dot(up) != 0.0 || across.dot(usual_left) < -0.5 {
        true => nearest_axis(across),
        false => usual_left,
    };
    let [left_arm, right_arm, left_leg, right_leg] = limbs;
    Some(Humanoid {
        pelvis,
        hips,
        spine: above,
        neck,
        head,
        arms: [left_arm, right_arm],
        legs: [left_leg, right_leg],
        facing: DQuat::from_rotation_axes(left, up, left.cross(up)),
        is_symmetric: is_symmetric && across.dot(left) > 0.98,
    })
}

/// Whether each limb is a chain of bones with some length, and none hangs on another.
fn are_separate(figure: &Figure<'_>, limbs: &Limbs) -> bool {
    let rig = figure.rig();
    let is_below = |bone: usize, above: usize| {
        bone < rig.bone_count() && rig.lineage(bone).any(|it| it == above)
    };
    let is_chain = |limb: &Limb| {
        is_below(limb.lower, limb.upper)
            && limb.end.is_none_or(|end| is_below(end, limb.lower))
            && limb
                .joints(figure)
                .windows(2)
                .all(|it| it[0].distance(it[1]).is_normal())
    };
    let holders = |limb: &Limb| {
        limbs
            .iter()
            .filter(|it| is_below(limb.upper, it.upper))
            .count()
    };
    limbs
        .iter()
        .all(|limb| is_chain(limb) && holders(limb) == 1)
}

impl Trunk<'_> {
    /// The bone so named, or else the first that points up from between the shoulders, unless that
    /// is a neck.
    fn head(&self, arm_fork: usize, limbs: &Limbs) -> Option<usize> {
        let (figure, rig) = (self.figure, self.figure.rig());
        let mut is_free = alloc::vec![false; rig.bone_count()];
        for &bone in rig.parents_first() {
            let parent = rig.bones()[bone].parent;
            is_free[bone] = parent.is_some_and(|parent| parent == arm_fork || is_free[parent])
                && limbs.iter().all(|limb| limb.upper != bone);
        }
        for bone in limbs.iter().flat_map(|limb| rig.lineage(limb.upper)) {
            is_free[bone] = false;
        }
        let free = rig
            .parents_first()
            .iter()
            .copied()
            .filter(|&bone| is_free[bone]);
        if let Some(head) = free.clone().find(|&bone| self.is_named(bone, &["head"])) {
            return Some(head);
        }
        let is_first = |&bone: &usize| {
            let parent = rig.bones()[bone].parent.filter(|&parent| is_free[parent]);
            self.is_above_chest(bone) && !parent.is_some_and(|it| self.is_above_chest(it))
        };
        let rise = |bone: usize| {
            let ends = figure
                .children(bone)
                .iter()
                .map(|&child| figure.joint(child));
            let ends = ends.chain(figure.tip(bone)).chain([figure.joint(bone)]);
            let aside = (figure.joint(bone) - self.start).reject_from(self.span);
            ends.map(|end| self.height(end)).fold(f64::MIN, f64::max)
                - aside.length() / self.span.length()
        };
        let first = free
            .filter(is_first)
            .max_by(|&a, &b| rise(a).total_cmp(&rise(b)))?;
        let is_head = |bone: usize| {
            let neck = figure.joint(bone).distance(figure.joint(first));
            let top = figure.tip(bone).map_or(f64::MAX, |tip| self.height(tip));
            neck < LONGEST_NECK * self.span.length() && top > self.height(figure.joint(bone))
        };
        Some(match figure.children(first) {
            &[next] if is_head(next) => next,
            _ => first,
        })
    }

    /// 0 at the hips and 1 at the shoulders.
    fn height(&self, point: DVec3) -> f64 {
        (point - self.start).dot(self.span) / self.span.length_squared()
    }

    fn is_above_chest(&self, bone: usize) -> bool {
        self.height(self.figure.joint(bone)) > 1.0 - NECK_DROP
    }

    fn is_at(&self, bone: usize, other: usize) -> bool {
        let gap = self.figure.joint(bone).distance(self.figure.joint(other));
        gap < SAME_PLACE * self.span.length()
    }

    fn is_named(&self, bone: usize, names: &[&str]) -> bool {
        Label::of(&self.figure.rig().bones()[bone].name)
            .rank(names)
            .is_some()
    }
}
