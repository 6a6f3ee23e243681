//! Tells an edit from the rounding of a trip through glTF and Blender.

use super::Original;
use super::alignment::Alignment;
use ossicle::Visibility;
use ossicle_encoders::Trs;
use ossicle_encoders::glam::{DMat3, DQuat, DVec3};
use std::f64::consts::PI;

/// Blender bakes from `f32` matrices in model space, so a bone's position is only good to this part
/// of its distance along the chain from the origin.
const POSITION_NOISE: f64 = 4e-6;
/// Radians, and the part of a scale, that the same baking blurs.
const SHAPE_NOISE: f64 = 1e-5;
/// The part of a key's time that two roundings to `f32` blur.
const TIME_NOISE: f64 = 4e-7;
/// The most radians that Blender loses in storing a bone's rest pose as a head, a tail and a roll.
const MOST_WOBBLE: f64 = 5e-4;

/// The original at some place between its frames.
pub(super) struct Expected {
    pub(super) pose: Vec<Trs>,
    /// For each bone, whether the file shows or hides it as the original does.
    pub(super) keeps_visibility: Vec<bool>,
}

/// How a bone's space lies in the model's, as far as rounding cares.
#[derive(Clone, Copy)]
struct Chain {
    length: f64,
    least_scale: f64,
    most_scale: f64,
}

/// Makes every value of `pose` and `visibility` that rounding explains equal the original's at
/// `place`, in frames. What still differs was edited.
pub(super) fn settle(
    alignment: &Alignment<'_>,
    original: &Original,
    place: f64,
    pose: &mut [Trs],
    visibility: &mut [Visibility],
) -> Expected {
    let motion = &original.motion;
    let frame = |place: f64| (place as usize).min(motion.frame_count() - 1);
    let (here, next) = (motion.pose(frame(place)), motion.pose(frame(place + 1.0)));
    let previous = motion.pose(frame(place.ceil() - 1.0));
    let noise = baking_noise(alignment, pose);

    let mut expected = Vec::with_capacity(pose.len());
    for (bone, found) in pose.iter_mut().enumerate() {
        match_mirroring(found, here[bone].scale);
        let stored = between(&here[bone], &next[bone], place.fract(), found);
        let (half_step, speed) = (
            original.half_steps[bone],
            gaps(&previous[bone], &next[bone]),
        );
        let half_step = [half_step.translation, half_step.rotation, half_step.scale];
        let allowed = DVec3::from(half_step) + noise[bone] + speed * place * TIME_NOISE;
        let is_edited = gaps(found, &stored).cmpgt(allowed);
        if !is_edited.x {
            found.translation = stored.translation;
        }
        if !is_edited.y {
            found.rotation = stored.rotation;
        }
        if !is_edited.z {
            found.scale = stored.scale;
        }
        expected.push(stored);
    }

    let stored = motion.visibility(frame(place)).iter().zip(noise);
    let settle_visibility = |(found, (&stored, noise)): (&mut Visibility, (_, DVec3))| {
        let is_told = *found != Visibility::Untracked && noise.y < PI;
        let is_kept = !is_told || (*found == Visibility::Hidden) == (stored == Visibility::Hidden);
        if is_kept {
            *found = stored;
        }
        is_kept
    };
    Expected {
        pose: expected,
        keeps_visibility: visibility
            .iter_mut()
            .zip(stored)
            .map(settle_visibility)
            .collect(),
    }
}

/// For each bone, the noise of its translation, rotation and scale. Under a scale of zero, and for
/// a deleted bone, the file says nothing and the noise has no bound.
fn baking_noise(alignment: &Alignment<'_>, pose: &[Trs]) -> Vec<DVec3> {
    let (rig, wobbles) = (alignment.puppet.rig, &alignment.wobbles);
    let mut chains = vec![Chain::ORIGIN; pose.len()];
    let mut noise = vec![DVec3::INFINITY; pose.len()];
    for &number in rig.parents_first() {
        let (bone, local) = (&rig.bones()[number], &pose[number]);
        let above = bone.parent.map_or(Chain::ORIGIN, |parent| chains[parent]);
        let chain = above.extended(local, &bone.rest);
        chains[number] = chain;
        if alignment.puppet.bone_nodes[number].is_some() && above.skew().is_finite() {
            let wobble = wobbles[number] + bone.parent.map_or(0.0, |parent| wobbles[parent]);
            noise[number] = DVec3::new(
                POSITION_NOISE * chain.length / above.least_scale
                    + wobble * local.translation.distance(bone.rest.translation),
                SHAPE_NOISE * chain.skew() + 2.0 * wobbles[number],
                SHAPE_NOISE * above.skew() * local.scale.abs().max_element().max(1.0),
            );
        }
    }
    noise
}

impl Chain {
    const ORIGIN: Self = Self {
        length: 0.0,
        least_scale: 1.0,
        most_scale: 1.0,
    };

    fn extended(self, local: &Trs, rest: &Trs) -> Self {
        let offset = local.translation.length().max(rest.translation.length());
        Self {
            length: self.length + offset * self.most_scale.max(1.0),
            least_scale: self.least_scale * local.scale.abs().min_element(),
            most_scale: self.most_scale * local.scale.abs().max_element(),
        }
    }

    /// How much undoing its scale magnifies an error in direction.
    fn skew(self) -> f64 {
        if self.least_scale > 0.0 {
            self.most_scale / self.least_scale
        } else {
            f64::INFINITY
        }
    }
}

/// The radians by which `aim` misses a turn of axes onto axes. Blender makes only such turns unless
/// told otherwise, so the rest is its rounding.
pub(super) fn wobble(aim: DQuat) -> f64 {
    let cells = DMat3::from_quat(aim).to_cols_array().into_iter();
    let miss = cells.map(|cell| (cell - cell.round()).powi(2)).sum::<f64>() / 2.0;
    miss.sqrt().min(MOST_WOBBLE)
}

/// Negating two scales is a half turn, and a tool may write either. This takes the original's way.
fn match_mirroring(found: &mut Trs, original_scale: DVec3) {
    let flips = found.scale.signum() * original_scale.signum();
    if flips != DVec3::ONE && flips.element_product() > 0.0 {
        found.scale *= flips;
        found.rotation *= DQuat::from_vec4(flips.max(DVec3::ZERO).extend(0.0));
    }
}

/// Blender blends quaternions linearly and other tools spherically: the one nearer to `found`.
fn between(from: &Trs, to: &Trs, weight: f64, found: &Trs) -> Trs {
    if weight == 0.0 || from == to {
        return *from;
    }
    let linear = from.lerp(to, weight);
    let spherical = Trs {
        rotation: from.unit_rotation().slerp(to.unit_rotation(), weight),
        ..linear
    };
    if gaps(found, &spherical).y < gaps(found, &linear).y {
        spherical
    } else {
        linear
    }
}

/// How far apart the translations, the rotations and the scales are.
pub(super) fn gaps(a: &Trs, b: &Trs) -> DVec3 {
    // Twice the chord is the angle while that is small, where an arc cosine would be all noise.
    let (p, q) = (a.unit_rotation(), b.unit_rotation());
    DVec3::new(
        (a.translation - b.translation).abs().max_element(),
        2.0 * (p - q).length().min((p + q).length()),
        (a.scale - b.scale).abs().max_element(),
    )
}

pub(super) fn same_channels(a: &Trs, b: &Trs) -> [bool; 3] {
    [
        a.translation == b.translation,
        a.rotation == b.rotation,
        a.scale == b.scale,
    ]
}
