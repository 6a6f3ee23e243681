//! Motion from one skeleton to another.
//!
//! Both are first put into one pose. Each paired bone of the target then turns from that pose as the
//! source's does, in model space, so neither bind pose nor any bone's own axes matter.

use super::feet::{self, Stance};
use super::pairs::Pairs;
use super::performer::Performer;
use crate::document::Held;
use crate::format::Family;
use crate::gltf::hierarchy::{compose, invert};
use crate::posable::in_model_space;
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Figure, Motion, Trs};

/// A loose bone that is within this much of a limb's length from its end goes with that limb.
const GRASP: f64 = 0.35;

pub(super) struct Transfer<'a> {
    pairs: &'a Pairs,
    /// Both in the shared pose.
    source: Figure<'a>,
    target: Figure<'a>,
    /// From the source's model space to the target's.
    turn: DQuat,
    scale: f64,
    /// The source's and the target's.
    stances: [Stance; 2],
    /// The bone of the target that travels.
    mover: usize,
    /// Bones outside the body that follow one in it, and their places on it.
    followers: Vec<(Held, Trs)>,
    /// One frame of the target, for what is not paired.
    usual: &'a Motion,
}

impl<'a> Transfer<'a> {
    /// `pairs` has at least one pair, and `usual` is the target's first frame.
    pub(super) fn new(
        source: &'a Performer,
        target: &'a Performer,
        pairs: &'a Pairs,
        usual: &'a Motion,
    ) -> Self {
        let turn = target.facing() * source.facing().conjugate();
        let (from, standing) = (source.standing(), target.standing());
        // Shining Force III has no bind pose, and only its clips say where loose parts belong.
        let base = standing.in_pose(match target.family {
            Family::X8an => usual.pose(0).to_vec(),
            _ => target.rig().rest_pose(),
        });
        let parts = target
            .humanoid
            .iter()
            .flat_map(|it| it.names())
            .map(|(bone, _)| bone);
        let mut turns = vec![None; pairs.len()];
        for bone in (0..pairs.len())
            .filter(|&bone| pairs[bone].is_some())
            .chain(parts)
        {
            let aim = target
                .humanoid
                .is_none()
                .then(|| aim(bone, pairs, [&from, &standing], turn));
            turns[bone] = Some(aim.flatten().unwrap_or_default() * base.turn_to(&standing, bone));
        }
        let to = base.in_pose(base.turned(&turns));

        let top = target
            .rig()
            .parents_first()
            .iter()
            .copied()
            .find(|&bone| pairs[bone].is_some());
        let top = target
            .humanoid
            .as_ref()
            .map(|it| it.pelvis[0])
            .or(top)
            .unwrap_or_default();
        let stances = match source.humanoid.as_ref().zip(target.humanoid.as_ref()) {
            Some((a, b)) => [
                Stance::on_legs(&source.character, a, &from),
                Stance::on_legs(&target.character, b, &to),
            ],
            None => [
                Stance::around(
                    &from,
                    pairs[top].unwrap_or_default(),
                    pairs.iter().flatten().copied(),
                ),
                Stance::around(
                    &to,
                    top,
                    (0..pairs.len()).filter(|&bone| pairs[bone].is_some()),
                ),
            ],
        };
        let root = target.rig().lineage(top).last().unwrap_or(top);
        Self {
            scale: Some(stances[1].size / stances[0].size)
                .filter(|it| it.is_normal())
                .unwrap_or(1.0),
            // FF7 stores no other bone's translation.
            mover: if target.family == Family::Ff7 {
                root
            } else {
                top
            },
            followers: followers(target, &base, pairs),
            source: from,
            target: to,
            pairs,
            turn,
            stances,
            usual,
        }
    }

    pub(super) fn transfer(&self, motion: &Motion) -> Motion {
        let mut frames = Vec::from_iter(motion.poses().map(|pose| self.frame(pose)));
        feet::plant(&mut frames, &self.target, &self.stances[1], motion);
        let mut result = Motion::from_fn(motion.rate, frames.len(), self.pairs.len(), |_, _| {
            Trs::IDENTITY
        });
        for (number, frame) in frames.iter().enumerate() {
            result.pose_mut(number).copy_from_slice(&self.pose(frame));
            result
                .visibility_mut(number)
                .copy_from_slice(self.usual.visibility(0));
        }
        result
    }

    fn frame(&self, pose: &[Trs]) -> feet::Frame {
        // A bone that shrinks to nothing still turns.
        let unscaled = |(local, rest): (&Trs, &Trs)| Trs {
            scale: rest.scale,
            ..*local
        };
        let source = self
            .source
            .in_pose(pose.iter().zip(self.source.pose()).map(unscaled).collect());
        let turn = |from| self.turn * self.source.turn_to(&source, from) * self.turn.conjugate();
        let [from, to] = &self.stances;
        let carried = |point: DVec3| to.centre + self.turn * (point - from.centre) * self.scale;
        feet::Frame {
            turns: self.pairs.iter().map(|pair| pair.map(turn)).collect(),
            centre: carried(from.centre_in(&source)),
            ankles: from.ankles_in(&source).map(|ankles| ankles.map(carried)),
        }
    }

    fn pose(&self, frame: &feet::Frame) -> Vec<Trs> {
        let (rig, turned) = (
            self.target.rig(),
            self.target.in_pose(self.target.turned(&frame.turns)),
        );
        let mut shift = frame.centre - self.stances[1].centre_in(&turned);
        if let Some(parent) = rig.bones()[self.mover].parent {
            shift = turned.matrices()[parent].matrix3.inverse() * shift;
        }
        let mut pose = turned.pose().to_vec();
        pose[self.mover].translation += shift;
        for (Held { weapon, hand }, grip) in &self.followers {
            let parent = rig.bones()[*weapon]
                .parent
                .map(|parent| in_model_space(rig, &pose, parent));
            let place = compose(&in_model_space(rig, &pose, *hand), grip);
            pose[*weapon] = parent.map_or(place, |parent| compose(&invert(&parent), &place));
        }
        pose
    }
}

/// The rotation that points `bone` as the source's points, if just one of its children is paired.
fn aim(bone: usize, pairs: &Pairs, [from, to]: [&Figure<'_>; 2], turn: DQuat) -> Option<DQuat> {
    let mut children = to
        .children(bone)
        .iter()
        .filter_map(|&child| Some((child, pairs[child]?)));
    let (child, source_child) = children.next().filter(|_| children.next().is_none())?;
    let own = (to.joint(child) - to.joint(bone)).try_normalize()?;
    let wanted = (from.joint(source_child) - from.joint(pairs[bone]?)).try_normalize()?;
    Some(DQuat::from_rotation_arc(own, turn * wanted))
}

/// The weapon in its hand, and any other mesh that hangs on no bone of the body but lies at the end of
/// a limb, as an enemy's weapon and an IK rig's foot do.
fn followers(target: &Performer, figure: &Figure<'_>, pairs: &Pairs) -> Vec<(Held, Trs)> {
    let (rig, pose) = (target.rig(), figure.pose());
    let mut is_loose = vec![false; pairs.len()];
    for vertex in target
        .character
        .meshes
        .iter()
        .flat_map(|mesh| &mesh.vertices)
    {
        is_loose[vertex.main_bone()] = true;
    }
    let mut is_driven = vec![false; pairs.len()];
    for &bone in rig.parents_first() {
        is_driven[bone] =
            pairs[bone].is_some() || rig.bones()[bone].parent.is_some_and(|it| is_driven[it]);
    }
    for bone in (0..pairs.len()).filter(|&bone| pairs[bone].is_some()) {
        rig.lineage(bone).for_each(|above| is_loose[above] = false);
    }
    let limbs = target
        .humanoid
        .iter()
        .flat_map(|it| it.arms.iter().chain(&it.legs));
    let holder = |bone: usize| {
        let gaps = limbs.clone().map(|limb| {
            (
                limb.joints(figure)[2].distance(figure.joint(bone)) / limb.length(figure),
                limb,
            )
        });
        let (gap, limb) = gaps.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (gap < GRASP && is_loose[bone]).then(|| limb.end.unwrap_or(limb.lower))
    };
    let follower = |weapon: usize| {
        let known = target
            .held
            .filter(|held| held.weapon == weapon)
            .map(|held| held.hand);
        let hand = known.or_else(|| holder(weapon))?;
        let [holder, place] = [hand, weapon].map(|bone| in_model_space(rig, pose, bone));
        Some((Held { weapon, hand }, compose(&invert(&holder), &place)))
    };
    let free = rig
        .parents_first()
        .iter()
        .copied()
        .filter(|&bone| !is_driven[bone]);
    free.filter_map(follower).collect()
}
