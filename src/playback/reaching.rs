//! Inverse kinematics: rotating bones of a local pose toward a point in model space.

use crate::math::scalar::floor_sqrt;
use crate::math::vector::{self, Vector};
use crate::math::{Axis, quaternion};
use crate::{Error, Saturation, Skeleton, Transform};
use fixed::types::I16F16;

impl Skeleton<'_> {
    /// Rotates `bone` the shortest way until its own axis `forward` points at `target`.
    ///
    /// It misses by at most 2⁻¹⁰ radians for each level of the bone's depth. The scales of the bone
    /// and its ancestors must be even and positive.
    ///
    /// # Errors
    /// As [`model_transform`](Self::model_transform).
    pub fn aim(
        &self,
        pose: &mut [Transform],
        bone: usize,
        forward: Axis,
        target: [I16F16; 3],
    ) -> Result<Saturation, Error> {
        let mut limb = Limb {
            skeleton: self,
            pose,
            saturation: Saturation::InRange,
        };
        let toward = limb.seen_from(bone, &target)?;
        limb.swing(bone, forward.vector(), toward);
        Ok(limb.saturation)
    }

    /// Bends a limb of two bones so that its end is at `target`, or as near as it gets. The joints
    /// are such as a shoulder, an elbow and a wrist, and the middle one bends toward `pole`.
    ///
    /// The end misses by at most 2⁻¹⁰ of the limb's length for each level of its depth. Scales must
    /// be even and positive.
    ///
    /// # Errors
    /// As [`model_transform`](Self::model_transform), or [`Error::BadParent`] for a joint that does
    /// not hang from the one before.
    pub fn reach(
        &self,
        pose: &mut [Transform],
        [upper, middle, end]: [usize; 3],
        target: [I16F16; 3],
        pole: [I16F16; 3],
    ) -> Result<Saturation, Error> {
        let mut limb = Limb {
            skeleton: self,
            pose,
            saturation: Saturation::InRange,
        };
        let (elbow, wrist) = (limb.position(middle)?, limb.position(end)?);
        for (bone, ancestor) in [(middle, upper), (end, middle)] {
            let mut ancestors =
                core::iter::successors(self.parent(bone), |&bone| self.parent(bone));
            ancestors
                .find(|&bone| bone == ancestor)
                .ok_or(Error::BadParent { bone })?;
        }
        let mut seen = [elbow, wrist, target, pole];
        for point in &mut seen {
            *point = limb.seen_from(upper, point)?;
        }
        let [elbow, wrist, toward, pole] = seen;
        let lower = vector::subtract(&wrist, &elbow, &mut limb.saturation);
        let lengths = [vector::length(&elbow), vector::length(&lower)];
        limb.swing(upper, elbow, bent(lengths, &toward, &pole));

        let wrist = limb.position(end)?;
        let (from, to) = (
            limb.seen_from(middle, &wrist)?,
            limb.seen_from(middle, &target)?,
        );
        limb.swing(middle, from, to);
        Ok(limb.saturation)
    }
}

/// A pose while it is being bent.
struct Limb<'a> {
    skeleton: &'a Skeleton<'a>,
    pose: &'a mut [Transform],
    saturation: Saturation,
}

impl Limb<'_> {
    fn placed(&mut self, bone: usize) -> Result<Transform, Error> {
        let (placed, saturation) = self.skeleton.model_transform(self.pose, bone)?;
        self.saturation |= saturation;
        Ok(placed)
    }

    fn position(&mut self, bone: usize) -> Result<Vector, Error> {
        self.placed(bone).map(|placed| placed.translation)
    }

    /// The way from `bone` to a `point` of model space, along the bone's own axes.
    fn seen_from(&mut self, bone: usize, point: &Vector) -> Result<Vector, Error> {
        let placed = self.placed(bone)?;
        let mut way = vector::subtract(point, &placed.translation, &mut self.saturation);
        vector::project(
            &mut way,
            &quaternion::axes(placed.rotation),
            &mut self.saturation,
        );
        Ok(way)
    }

    fn swing(&mut self, bone: usize, from: Vector, to: Vector) {
        if let Some(local) = self.pose.get_mut(bone) {
            local.rotation = quaternion::multiply(local.rotation, quaternion::between(from, to));
        }
    }
}

/// The direction of the first of two bones of these `lengths` that lead from the origin to
/// `target`, on the side of `pole`.
fn bent(lengths: [u32; 2], target: &Vector, pole: &Vector) -> Vector {
    // The law of cosines, on lengths short enough to square.
    let [upper, lower, distance] = [lengths[0], lengths[1], vector::length(target)];
    let excess = (upper | lower | distance)
        .checked_ilog2()
        .unwrap_or(0)
        .saturating_sub(19);
    let [upper, lower, distance] =
        [upper, lower, distance].map(|length| i64::from(length >> excess));
    let cos = ((upper * upper + distance * distance - lower * lower) << 20)
        .checked_div(2 * upper * distance)
        .map_or(0, |cos| cos.clamp(-1 << 20, 1 << 20));
    let sin = i64::from(floor_sqrt(((1 << 40) - cos * cos).cast_unsigned()));

    let along = quaternion::direction(target);
    let across = |toward: &Vector| {
        let mut rest = quaternion::direction(toward);
        let shared = rest.iter().zip(along).map(|(a, b)| a * b).sum::<i64>() >> 30;
        rest.iter_mut()
            .zip(along)
            .for_each(|(part, along)| *part -= (shared * along) >> 30);
        Some(vector::from_bits(rest.map(|part| part as i32)))
            .filter(|rest| vector::length(rest) > 1 << 16)
    };
    // A pole on the line to the target leaves the side free.
    let side = [*pole, Axis::X.vector(), Axis::Y.vector()]
        .iter()
        .find_map(across);
    let mut bent = quaternion::direction(&side.unwrap_or_default());
    bent.iter_mut()
        .zip(along)
        .for_each(|(side, along)| *side = (along * cos + *side * sin) >> 21);
    vector::from_bits(bent.map(|part| part as i32))
}
