//! Quantises motion, as a new clip or into a stored one.

use super::quantize::{is_near, tool_noise};
use super::{Bits, Bone, Channel, Clip, Fault, Vectors, Version};
use crate::{
    Channels, Deviation, Edit, Error, Fitted, Motion, Note, Rig, Tolerance, Trs, name_to_bytes,
};
use alloc::{vec, vec::Vec};
use glam::DVec3;
use ossicle::Visibility;

/// A translation that varies by this much of its size is still: two units of an `f32`.
const TRANSLATION_NOISE: f64 = 2.0 * f32::EPSILON as f64;
/// Scales come out of matrices with more noise, and other programs refuse a track of them.
const SCALE_NOISE: f64 = 1e-5;

/// Quantises `motion` for the model whose bones are `rig`, scale and visibility included. A loop
/// is stored closed.
///
/// Translation and scale are within half a step on each axis, of 65,535 that span its range, and
/// each component of a rotation is within 1 / 32767. A channel that does not move gets no track,
/// and neither does a bone that is never hidden. Bone 0, the root, is left out unless it moves.
/// The precision is fixed, so a largest error is only checked.
///
/// # Errors
/// As [`Edit::check`]; [`Fault::TooManyFrames`]; [`Cause::ValueOutOfRange`](crate::Cause::ValueOutOfRange) with the bone; or
/// [`Cause::BoundTooTight`](crate::Cause::BoundTooTight) with the bone and frame.
pub fn fit(
    rig: &Rig,
    motion: &Motion,
    version: Version,
    tolerance: Tolerance,
) -> Result<Fitted<Clip>, Error> {
    let motion = &motion.clone().closed();
    let mut blank = Clip::new(version, 0, motion.rate as f32);
    blank.bones = (1..rig.bone_count())
        .map(|index| Bone::of_rig(rig, index))
        .collect();
    let mut touched = vec![Channels::ALL; rig.bone_count()];
    if let Some(root) = touched.first_mut() {
        *root = Channels::NONE;
    }
    let mut fitted = blank.refit(&Edit::new(rig, motion, &touched).with_tolerance(tolerance))?;
    for bone in &mut fitted.clip.bones {
        bone.visibility
            .take_if(|bits| !bits.frames.contains(&false));
    }
    let is_scaled = fitted.clip.bones.iter().any(|it| it.scale.keys.is_some());
    fitted
        .notes
        .extend(is_scaled.then_some(Note::ScaleAnimated));
    Ok(fitted)
}

impl Clip {
    /// The clip with the length, visibility and touched channels of `edit`. The rate stays, and
    /// the frames are stored as they come, whatever their seam.
    ///
    /// A channel that is not edited keeps its floats, and its keys on the frames that it had; only
    /// if added frames leave its range is that axis quantised again. A bone of the rig that the
    /// clip lacks is added if it is edited or leaves its rest pose.
    ///
    /// # Errors
    /// As [`fit`], [`Cause::NotTouched`](crate::Cause::NotTouched) or [`Fault::BoneNotInRig`].
    pub fn refit(&self, edit: &Edit<'_>) -> Result<Fitted<Self>, Error> {
        edit.check()?;
        let Edit {
            rig,
            motion,
            touched,
            tolerance,
        } = *edit;
        let movers = self.movers(rig)?;
        let mut clip = self.clone();
        if let Some(picks) = motion.picks(self.frame_count as usize) {
            clip.bones.iter_mut().for_each(|bone| bone.pick(&picks));
            clip.frame_count = picks.len().try_into().or(Err(Fault::TooManyFrames))?;
        }
        edit.check_untouched(|| clip.motion(rig))?;
        let kept = motion.frame_count().min(clip.frame_count as usize);
        clip.frame_count = motion
            .frame_count()
            .try_into()
            .or(Err(Fault::TooManyFrames))?;
        for bone in &mut clip.bones {
            bone.refit(motion, touched[bone.index as usize], kept)?;
        }
        for index in (0..movers.len()).filter(|&index| movers[index].is_none()) {
            if touched[index] != Channels::NONE || leaves_rest(rig, motion, index, kept) {
                let mut bone = Bone::of_rig(rig, index);
                bone.refit(motion, Channels::ALL, 0)?;
                clip.bones.push(bone);
            }
        }
        if self.bones.is_sorted_by_key(|bone| bone.index) {
            clip.bones.sort_by_key(|bone| bone.index);
        }
        let shell_distance = tolerance.shell_distance_for(rig);
        let deviation = Deviation::between(rig, motion, &clip.motion(rig)?, shell_distance);
        if !tolerance.allows(deviation) {
            return Err(deviation.too_tight());
        }
        Ok(Fitted::new(clip, deviation))
    }
}

impl Bone {
    fn of_rig(rig: &Rig, index: usize) -> Self {
        Self::new(name_to_bytes(&rig.bones()[index].name), index as u32)
    }

    /// Keeps the keys of these frames, in this order.
    fn pick(&mut self, picks: &[usize]) {
        fn of<T>(picks: &[usize], key: impl Fn(usize) -> T) -> Vec<T> {
            picks.iter().copied().map(key).collect()
        }
        for vectors in [&mut self.translation, &mut self.scale] {
            vectors.keys = (vectors.keys.as_ref()).map(|_| of(picks, |frame| vectors.key(frame)));
        }
        let rotation = &mut self.rotation;
        rotation.keys = (rotation.keys.as_ref()).map(|_| of(picks, |frame| rotation.key(frame)));
        rotation.default = rotation.key(0);
        if let Some(steps) = &mut self.steps {
            steps.frames = of(picks, |frame| steps.get(frame));
        }
    }

    /// Takes its values from `motion`, but for the first `kept` frames of untouched channels.
    fn refit(
        &mut self,
        motion: &Motion,
        touched: Channels<bool>,
        kept: usize,
    ) -> Result<(), Error> {
        let kept = |is_touched| if is_touched { 0 } else { kept };
        let index = self.index as usize;
        let refit = |stored: &Vectors, is_touched, noise, pick: fn(Trs) -> DVec3| {
            let values: Vec<_> = motion.track(index).map(pick).collect();
            match kept(is_touched) {
                0 => stored.fitted(&values, noise),
                kept => stored.continued(&values, kept),
            }
            .map_err(|error| error.at_bone(index))
        };
        self.translation = refit(
            &self.translation,
            touched.translation,
            TRANSLATION_NOISE,
            |it| it.translation,
        )?;
        self.scale = refit(&self.scale, touched.scale, SCALE_NOISE, |it| it.scale)?;
        let rotations: Vec<_> = motion.track(index).map(|it| it.unit_rotation()).collect();
        self.rotation = self.rotation.fitted(&rotations, kept(touched.rotation));
        self.refit_bits(motion);
        if self.flag == Some(1) && Channel::ALL.iter().any(|&it| self.words(it).is_some()) {
            self.flag = Some(0);
        }
        Ok(())
    }

    fn refit_bits(&mut self, motion: &Motion) {
        let shown = || visibility(motion, self.index as usize);
        let is_tracked = shown().any(|it| it != Visibility::Untracked);
        self.visibility = is_tracked.then(|| Bits {
            frames: shown().map(|it| it != Visibility::Hidden).collect(),
            spare: self.visibility.as_ref().map_or(0, |bits| bits.spare),
        });
        if let Some(steps) = &mut self.steps {
            steps.frames.resize(motion.frame_count(), false);
        }
    }
}

/// Whether `bone` is ever shown or hidden, or is away from rest after the first `skipped` frames.
pub(super) fn leaves_rest(rig: &Rig, motion: &Motion, bone: usize, skipped: usize) -> bool {
    let rest = rig.bones()[bone].rest;
    visibility(motion, bone).any(|it| it != Visibility::Untracked)
        || motion
            .track(bone)
            .skip(skipped)
            .any(|transform| !is_same(&rest, &transform))
}

pub(super) fn is_same(a: &Trs, b: &Trs) -> bool {
    let is_close = |a: DVec3, b| a.abs_diff_eq(b, tool_noise(a));
    is_close(a.translation, b.translation)
        && is_close(a.scale, b.scale)
        && is_near(a.unit_rotation(), b.unit_rotation())
}

fn visibility(motion: &Motion, bone: usize) -> impl Iterator<Item = Visibility> {
    (0..motion.frame_count()).map(move |frame| motion.visibility(frame)[bone])
}
