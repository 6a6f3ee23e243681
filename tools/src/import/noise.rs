//! Tells an edit from the rounding of a trip through glTF and Blender.

use super::edited::Edited;
use crate::measure::{gaps, select};
use ossicle::Visibility;
use ossicle_encoders::glam::{DMat3, DQuat, DVec3};
use ossicle_encoders::{Channels, Motion, Trs};
use std::f64::consts::PI;

/// Blender bakes from `f32` matrices in model space, so a bone's position is only good to this part
/// of its distance along the chain from the origin.
const POSITION_NOISE: f64 = 4e-6;
/// Radians, and the part of a scale, that the same baking blurs.
const SHAPE_NOISE: f64 = 1e-5;
/// The part of a key's time that two roundings to `f32` blur.
const TIME_NOISE: f64 = 4e-7;
/// The most radians that Blender loses in storing a bone's rest pose as a head, a tail and a roll.
const MOST_AXIS_ERROR: f64 = 5e-4;
/// The same for a short bone so far from the origin that its tail is rounded coarsely.
const FAR_AXIS_ERROR: f64 = 1e-2;
/// The least length that Blender gives an imported bone, in glTF's units.
const SHORTEST_BONE: f64 = 0.004;
/// Blender's Optimize Animation Size keeps only the ends of a channel that varies by less than this.
const FLAT_RANGE: f64 = 1e-4;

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
    /// The part by which the rest poses down to here are out of square.
    warp: f64,
}

/// How much of a value is rounding, in one edited file.
pub(super) struct Noise<'a> {
    pub(super) edited: &'a Edited<'a>,
    /// For each bone, the radians by which its axes are uncertain.
    pub(super) axis_errors: &'a [f64],
}

impl Noise<'_> {
    /// Makes every value of `pose` and `visibility` that rounding explains equal that of `original`
    /// at `place`, in frames. What still differs was edited.
    pub(super) fn settle(
        &self,
        original: &Motion,
        half_steps: &[Channels<f64>],
        place: f64,
        pose: &mut [Trs],
        visibility: &mut [Visibility],
    ) -> Expected {
        let frame = |place: f64| (place as usize).min(original.frame_count() - 1);
        let (here, next) = (
            original.pose(frame(place)),
            original.pose(frame(place + 1.0)),
        );
        let previous = original.pose(frame(place.ceil() - 1.0));
        let noise = self.of_baking(pose);

        let mut expected = Vec::with_capacity(pose.len());
        for (bone, found) in pose.iter_mut().enumerate() {
            match_mirroring(found, here[bone].scale);
            let stored = between(&here[bone], &next[bone], place.fract(), found);
            let allowed = (half_steps[bone]
                .zip(noise[bone])
                .zip(gaps(&previous[bone], &next[bone])))
            .map(|((half_step, noise), speed)| half_step + noise + speed * place * TIME_NOISE);
            let is_edited = gaps(found, &stored)
                .zip(allowed)
                .map(|(gap, allowed)| gap > allowed);
            *found = select(is_edited, found, &stored);
            expected.push(stored);
        }

        let stored = original.visibility(frame(place)).iter().zip(noise);
        let settle_visibility =
            |(found, (&stored, noise)): (&mut Visibility, (_, Channels<f64>))| {
                let is_told = *found != Visibility::Untracked && noise.rotation < PI;
                let is_kept =
                    !is_told || (*found == Visibility::Hidden) == (stored == Visibility::Hidden);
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

    /// For a deleted bone, and where Blender met a scale of zero, the file says nothing and the
    /// noise has no bound.
    fn of_baking(&self, pose: &[Trs]) -> Vec<Channels<f64>> {
        let Self {
            edited,
            axis_errors,
        } = self;
        // Only baking has to undo the parents' scales, which magnifies the noise.
        let is_baked = edited.asset.is_from_blender();
        let mut chains = vec![Chain::ORIGIN; pose.len()];
        let mut noise = vec![Channels::ALL.map(|_| f64::INFINITY); pose.len()];
        if edited.has_added_mover() {
            noise[0].translation = 0.0;
        }
        for &number in edited.rig.parents_first() {
            let Some(node) = edited.bone_nodes[number] else {
                continue;
            };
            let (bone, local) = (&edited.rig.bones()[number], &pose[number]);
            let above = bone.parent.map_or(Chain::ORIGIN, |parent| chains[parent]);
            let baked = Trs {
                scale: if is_baked { local.scale } else { DVec3::ONE },
                ..*local
            };
            let warp = warp(&edited.asset.nodes.bones()[node].rest);
            let chain = above.extended(&baked, &bone.rest, warp);
            chains[number] = chain;
            if above.skew().is_finite() {
                let axis_error =
                    axis_errors[number] + bone.parent.map_or(0.0, |parent| axis_errors[parent]);
                let from_rest = local.translation.distance(bone.rest.translation);
                let shape = SHAPE_NOISE + chain.warp;
                noise[number] = Channels {
                    translation: POSITION_NOISE * chain.length.max(SHORTEST_BONE)
                        / above.least_scale
                        + axis_error * from_rest
                        + chain.warp * (from_rest + bone.rest.translation.length()),
                    rotation: shape * chain.skew() + 2.0 * axis_errors[number],
                    scale: shape * above.skew() * local.scale.abs().max_element().max(1.0),
                };
            }
        }
        noise
    }
}

/// Gives the original's values back to channels that barely vary, and that Blender has flattened
/// to make the file smaller. `scale` is glTF's units to one of the original's.
pub(super) fn restore_flattened_channels(motion: &mut Motion, original: &Motion, scale: f64) {
    // The range is Blender's for each component, along a bone's axes at rest.
    let flat = Channels {
        translation: 2.0 / scale,
        rotation: 4.0,
        scale: 1.0,
    }
    .map(|factor| factor * FLAT_RANGE);
    for bone in 0..motion.bone_count() {
        let first = original.pose(0)[bone];
        let range = |motion: &Motion| {
            let gaps = motion.track(bone).map(|key| gaps(&key, &first));
            gaps.fold(Channels::default(), |most: Channels<f64>, gap| {
                most.zip(gap).map(|(a, b)| a.max(b))
            })
        };
        let is_flattened = (range(original).zip(range(motion)).zip(flat))
            .map(|((old, new), flat)| old > 0.0 && old < flat && new < flat);
        for (frame, stored) in original.track(bone).enumerate().take(motion.frame_count()) {
            let found = &mut motion.pose_mut(frame)[bone];
            *found = select(is_flattened, &stored, found);
        }
    }
}

/// How far Blender has put a bone's rest pose out of square, as it does to one that points nearly
/// along its −Y. That shows as a scale just off one, and some of it as shear, which does not show.
fn warp(rest: &Trs) -> f64 {
    let stretch = (rest.scale - 1.0).abs().max_element();
    if stretch < MOST_AXIS_ERROR {
        2.0 * stretch
    } else {
        0.0
    }
}

impl Chain {
    const ORIGIN: Self = Self {
        length: 0.0,
        least_scale: 1.0,
        most_scale: 1.0,
        warp: 0.0,
    };

    fn extended(self, local: &Trs, rest: &Trs, warp: f64) -> Self {
        let offset = local.translation.length().max(rest.translation.length());
        Self {
            length: self.length + offset * self.most_scale.max(1.0),
            least_scale: self.least_scale * local.scale.abs().min_element(),
            most_scale: self.most_scale * local.scale.abs().max_element(),
            warp: self.warp + warp,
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

/// The radians by which `aim` misses a turn of axes onto axes, for a bone that rests `distance` from
/// the origin. Blender makes only such turns unless told otherwise, so the rest is its rounding.
pub(super) fn axis_error(aim: DQuat, distance: f64) -> f64 {
    let cells = DMat3::from_quat(aim).to_cols_array().into_iter();
    let miss = cells.map(|cell| (cell - cell.round()).powi(2)).sum::<f64>() / 2.0;
    let tail_rounding = distance * f64::from(f32::EPSILON) / SHORTEST_BONE;
    match miss.sqrt() {
        miss if miss <= tail_rounding.min(FAR_AXIS_ERROR) => miss,
        miss => miss.min(MOST_AXIS_ERROR),
    }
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
    if gaps(found, &spherical).rotation < gaps(found, &linear).rotation {
        spherical
    } else {
        linear
    }
}
