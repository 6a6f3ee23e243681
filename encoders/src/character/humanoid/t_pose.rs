//! The one pose in which all humanoids are alike: upright, with straight legs and arms held out.

use super::{Humanoid, Limb};
use crate::{Figure, Trs, nearest_axis};
use alloc::{vec, vec::Vec};
use glam::{DMat3, DQuat, DVec3};

/// The sine of the least bend from which an elbow or a knee tells its hinge.
const LEAST_BEND: f64 = 0.25;
/// How quickly a greater bend outweighs the guess that the limb is not twisted.
const BEND_WEIGHT: f64 = 10.0;
/// The same for toes, against the guess that a foot points as its knee does.
const TOES_WEIGHT: f64 = 4.0;

/// The rotations in model space that take a figure's bones to the T pose.
struct Turns<'a> {
    humanoid: &'a Humanoid,
    figure: &'a Figure<'a>,
    turns: Vec<Option<DQuat>>,
    left: DVec3,
    up: DVec3,
}

impl Humanoid {
    /// The T pose of `figure`, which is [`Figure::of`] this humanoid's character. It is symmetric,
    /// and the ankles are as high as the lower one was.
    ///
    /// Where the figure is in a pose from a clip, each bone's twist is told from its own axes, one of
    /// which is taken to point to the left.
    pub fn t_pose(&self, figure: &Figure<'_>) -> Vec<Trs> {
        let mut turns = Turns {
            humanoid: self,
            figure,
            turns: vec![None; figure.pose().len()],
            left: self.facing * DVec3::X,
            up: self.facing * DVec3::Y,
        };
        if !self.is_symmetric {
            turns.square_trunk();
        }
        for side in [0, 1] {
            let outwards = turns.left * [1.0, -1.0][side];
            turns.straighten(&self.arms[side], self.chest(), outwards, -1.0);
            turns.straighten(&self.legs[side], self.hips, -turns.up, 1.0);
            turns.plant(&self.legs[side]);
        }
        if !self.is_symmetric {
            turns.even_out(&self.arms, self.chest());
            turns.even_out(&self.legs, self.hips);
        }

        let standing = figure.in_pose(figure.turned(&turns.turns));
        let floor = |figure: &Figure<'_>| {
            let [left, right] = self
                .legs
                .each_ref()
                .map(|leg| leg.joints(figure)[2].dot(turns.up));
            left.min(right)
        };
        let mut pose = standing.pose().to_vec();
        let top = figure
            .rig()
            .lineage(self.pelvis[0])
            .last()
            .unwrap_or_default();
        pose[top].translation += turns.up * (floor(figure) - floor(&standing));
        pose
    }
}

impl Turns<'_> {
    fn of(&self, bone: usize) -> DQuat {
        let mut lineage = self.figure.rig().lineage(bone);
        lineage
            .find_map(|bone| self.turns[bone])
            .unwrap_or_default()
    }

    /// Stands each bone of the trunk upright, facing forwards.
    fn square_trunk(&mut self) {
        let Humanoid {
            pelvis,
            spine,
            neck,
            head,
            arms,
            legs,
            ..
        } = self.humanoid;
        let tops = |limbs: &[Limb; 2]| limbs.each_ref().map(|it| self.figure.joint(it.upper));
        let [shoulders, hips] = [arms, legs].map(tops);
        let up = shoulders[0] + shoulders[1] - hips[0] - hips[1];
        let [shoulders, hips] = [shoulders, hips].map(|[a, b]| (a - b).normalize_or_zero());
        // A fighter looks ahead, however he stands.
        let gaze = shoulders + self.left;
        for (bones, left, up) in [
            (&pelvis[..], hips, up.normalize_or_zero() + self.up),
            (spine, shoulders, up),
            (neck, gaze, up),
            (head.as_slice(), gaze, self.up),
        ] {
            for &bone in bones {
                let up = self.own_axis(bone, up);
                let left = self.own_axis(bone, left.reject_from(up));
                self.turns[bone] = Some(turn_between([up, left], [self.up, self.left]));
            }
        }
    }

    /// Points both bones of `limb` in the direction `wanted`. A knee has a `bend` of 1, and an elbow
    /// of −1.
    fn straighten(&mut self, limb: &Limb, holder: usize, wanted: DVec3, bend: f64) {
        let [top, middle, end] = limb.joints(self.figure);
        let (upper, lower) = ((middle - top).normalize(), (end - middle).normalize());
        // The hinge points left while the limb hangs down.
        let swung =
            |from: DVec3, to: DVec3, hinge: DVec3| DQuat::from_rotation_arc(from, to) * hinge;
        let back = self.of(holder).conjugate();
        let untwisted = swung(back * -self.up, upper, back * self.left);
        let bent = upper.cross(lower) * bend;
        let weight = (bent.length() - LEAST_BEND).max(0.0) * BEND_WEIGHT;
        let mut hinge = untwisted + bent.normalize_or_zero() * weight;
        let wanted = [wanted, swung(-self.up, wanted, self.left)];

        let hand = limb
            .end
            .filter(|_| bend < 0.0 && !self.humanoid.is_symmetric);
        let hand = hand.map(|hand| (hand, self.own_axis(hand, lower)));
        let mut previous = upper;
        for (bone, along) in [(limb.upper, upper), (limb.lower, lower)]
            .into_iter()
            .chain(hand)
        {
            hinge = self.own_axis(bone, swung(previous, along, hinge).reject_from(along));
            self.turns[bone] = Some(turn_between([along, hinge], wanted));
            previous = along;
        }
    }

    /// Keeps the foot as it lies on the floor, but pointing forwards.
    fn plant(&mut self, leg: &Limb) {
        let Some(foot) = leg.end else { return };
        let toes = self.figure.tip(leg.toe.unwrap_or(foot));
        let by_toes = toes.map_or(DVec3::ZERO, |toes| {
            self.up
                .cross((toes - self.figure.joint(foot)).normalize_or_zero())
        });
        let by_shin = self.of(leg.lower).conjugate() * self.left;
        let left = match self.humanoid.is_symmetric {
            true => self.left,
            false => self.own_axis(foot, by_toes * TOES_WEIGHT + by_shin),
        };
        let level = left.reject_from(self.up).normalize_or(self.left);
        let unturn = turn_between([self.up, level], [self.up, self.left]);
        self.turns[foot] = Some(unturn * DQuat::from_rotation_arc(left, level));
    }

    /// Points each bone of the girdles and feet halfway between itself and its twin's mirror image.
    fn even_out(&mut self, limbs: &[Limb; 2], holder: usize) {
        let links = |limb: &Limb| {
            let girdle = limb.girdle.iter().copied();
            let next = girdle.clone().skip(1).chain([limb.upper]);
            Vec::from_iter(girdle.zip(next).chain(limb.end.zip(limb.toe)))
        };
        for &bone in limbs.iter().flat_map(|limb| &limb.girdle) {
            self.turns[bone] = Some(self.of(holder));
        }
        let (left, right) = (links(&limbs[0]), links(&limbs[1]));
        for links in left
            .iter()
            .zip(&right)
            .filter(|_| left.len() == right.len())
        {
            let links = [links.0, links.1];
            let [Some(left), Some(right)] = links.map(|&(bone, next)| {
                (self.of(bone) * (self.figure.joint(next) - self.figure.joint(bone)))
                    .try_normalize()
            }) else {
                continue;
            };
            let even = (left + right.reflect(self.left)).normalize_or(left);
            for (&(bone, _), arc) in links
                .into_iter()
                .zip([[left, even], [right, even.reflect(self.left)]])
            {
                self.turns[bone] = Some(DQuat::from_rotation_arc(arc[0], arc[1]) * self.of(bone));
            }
        }
    }

    /// `direction` at unit length; or in a pose from a clip, the axis of `bone` that is nearest to it.
    fn own_axis(&self, bone: usize, direction: DVec3) -> DVec3 {
        let axes = self.figure.matrices()[bone].matrix3;
        let axis = match self.humanoid.is_symmetric {
            true => direction,
            false => axes * nearest_axis(axes.inverse() * direction),
        };
        axis.normalize_or(self.left)
    }
}

/// The rotation that takes the first of `from` to the first of `to`, and the second as near as it can.
fn turn_between(from: [DVec3; 2], to: [DVec3; 2]) -> DQuat {
    let [from, to] = [from, to].map(|[first, second]| {
        let third = (first.cross(second).try_normalize()).unwrap_or(first.any_orthonormal_vector());
        DQuat::from_mat3(&DMat3::from_cols(first, third.cross(first), third))
    });
    (to * from.conjugate()).normalize()
}
