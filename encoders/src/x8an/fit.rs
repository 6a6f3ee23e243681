//! Dense poses as a clip, within an error bound in model space.

use super::channel::{Channel, Value, frame_number};
use super::reduce::Samples;
use super::{Bone, Clip, Fault};
use crate::{Cause, Deviation, Error, Fitted, Motion, Rig, Trs};
use alloc::{vec, vec::Vec};
use glam::DVec4;
use ossicle::Animation;

/// The share of the bound that each channel gets, tried in turn. The errors of a chain of bones
/// rarely all add up, so a large share usually holds. The last drops only keys that change nothing.
const SHARES: [f64; 8] = [0.5, 0.35, 0.25, 0.15, 0.1, 0.05, 0.01, 0.0];

/// How closely to fit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tolerance {
    /// The largest error allowed in model space. With `None`, the default, every component stays
    /// within one quantisation step.
    pub max_error: Option<f64>,
    /// How far from each bone the error is measured. The default, 1.6, is about 10 cm.
    pub shell_distance: f64,
}

/// New motion for a clip or an action.
#[derive(Clone, Copy, Debug)]
pub struct Edit<'a> {
    /// The hierarchy in which errors are measured.
    pub rig: &'a Rig,
    /// Of any length. Its rate is not looked at.
    pub motion: &'a Motion,
    /// For each bone, whether its translation, rotation and scale were edited. The others keep
    /// their keys on the frames that there already were.
    pub touched: &'a [[bool; 3]],
    /// For the new keys.
    pub tolerance: Tolerance,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self {
            max_error: None,
            shell_distance: 1.6,
        }
    }
}

impl Clip {
    /// Rounds `motion` to nearest and drops the keys that `tolerance` can spare. The clip starts on
    /// `first_frame` and has the motion's frames, whatever its rate.
    ///
    /// # Errors
    /// As [`Motion::check`]; [`Fault::Empty`]; and [`Fault::FrameOutOfRange`],
    /// [`Fault::ValueOutOfRange`] or [`Fault::BoundTooTight`] with the bone and frame.
    pub fn fit(
        rig: &Rig,
        motion: &Motion,
        first_frame: u16,
        tolerance: Tolerance,
    ) -> Result<Fitted<Self>, Error> {
        let edit = Edit {
            rig,
            motion,
            touched: &vec![[true; 3]; rig.bone_count()],
            tolerance,
        };
        let empty = Self {
            bones: vec![Bone::default(); rig.bone_count()],
        };
        let mut fitted = edit.apply(&empty, 0)?;
        fitted
            .clip
            .renumber(|frame| frame + usize::from(first_frame))?;
        Ok(fitted)
    }

    /// Takes on `edit`, from the same first frame, and gives the worst error.
    ///
    /// # Errors
    /// As [`fit`](Self::fit), or [`Fault::KeysOutOfOrder`]. The clip is then unchanged.
    pub fn replace(&mut self, edit: &Edit<'_>) -> Result<Deviation, Error> {
        let frames = self.frames().unwrap_or(0..=0);
        let mut fitted = edit.apply(&self.excerpt(&frames)?, frames.end() - frames.start())?;
        fitted
            .clip
            .renumber(|frame| frame + usize::from(*frames.start()))?;
        *self = fitted.clip;
        Ok(fitted.deviation)
    }
}

impl Edit<'_> {
    /// The new keys, from frame 0, in place of `old`, which runs from 0 to `old_last`.
    pub(super) fn apply(&self, old: &Clip, old_last: u16) -> Result<Fitted<Clip>, Error> {
        let last = self.check(old)?;
        let levers = self.levers();
        let attempt = |budget: f64| {
            let mut clip = old.clone();
            for (number, bone) in clip.bones.iter_mut().enumerate() {
                (self.fit_bone(bone, number, old_last, budget, levers[number]))
                    .map_err(|error| error.at_bone(number))?;
            }
            clip.span(&(0..=last));
            let deviation = self.measure(&clip)?;
            Ok::<_, Error>(Fitted { clip, deviation })
        };
        let Some(bound) = self.tolerance.max_error else {
            return attempt(0.0);
        };
        let mut worst = Deviation::default();
        for share in SHARES {
            let fitted = attempt(bound * share)?;
            if fitted.deviation.distance <= bound {
                return Ok(fitted);
            }
            worst = fitted.deviation;
        }
        Err(Error::from(Fault::BoundTooTight)
            .at_bone(worst.bone)
            .at_frame(worst.frame))
    }

    /// Gives the last frame's number.
    fn check(&self, old: &Clip) -> Result<u16, Error> {
        self.motion.check(self.rig)?;
        let needed = old.bones.len();
        let counts = [self.rig.bone_count(), self.touched.len()];
        if let Some(given) = counts.into_iter().find(|&given| given != needed) {
            return Err(Cause::BoneCountMismatch(given, needed).into());
        }
        if needed == 0 {
            return Err(Fault::Empty.into());
        }
        frame_number(self.motion.frame_count() - 1)
    }

    /// For each bone, about how far from it the furthest point that it moves can be.
    fn levers(&self) -> Vec<f64> {
        let mut levers = vec![self.tolerance.shell_distance; self.rig.bone_count()];
        for &bone in self.rig.parents_first().iter().rev() {
            if let Some(parent) = self.rig.bones()[bone].parent {
                let lengths = self.motion.track(bone).map(|it| it.translation.length());
                levers[parent] = levers[parent].max(levers[bone] + lengths.fold(0.0, f64::max));
            }
        }
        levers
    }

    fn fit_bone(
        &self,
        bone: &mut Bone,
        number: usize,
        old_last: u16,
        budget: f64,
        lever: f64,
    ) -> Result<(), Error> {
        let track =
            |part: fn(Trs) -> DVec4| -> Vec<_> { self.motion.track(number).map(part).collect() };
        let [translation, rotation, scale] = self.touched[number];

        let values = &track(|it| it.translation.extend(0.0));
        let samples = Samples {
            values,
            tolerance: budget,
        };
        fit_channel(Channel::translation(bone), &samples, translation, old_last)?;

        // A quaternion moves by half the angle that it turns.
        let values = &track(|it| it.unit_rotation().into());
        let samples = Samples {
            values,
            tolerance: budget / lever / 2.0,
        };
        fit_channel(Channel::rotation(bone), &samples, rotation, old_last)?;

        let values = &track(|it| it.scale.extend(0.0));
        let samples = Samples {
            values,
            tolerance: budget / lever,
        };
        fit_channel(Channel::scale(bone), &samples, scale, old_last)
    }

    fn measure(&self, clip: &Clip) -> Result<Deviation, Error> {
        let bytes = clip.encode()?;
        let view = ossicle::x8an::Clip::parse(&bytes)?;
        let played = Motion::decode(view.cursor(&mut vec![0; view.scratch_len()])?)?;
        let shell_distance = self.tolerance.shell_distance;
        Ok(Deviation::between(
            self.rig,
            self.motion,
            &played,
            shell_distance,
        ))
    }
}

fn fit_channel<V: Value>(
    mut channel: Channel<'_, V>,
    samples: &Samples<'_>,
    is_touched: bool,
    old_last: u16,
) -> Result<(), Error> {
    if is_touched {
        samples.replace(&mut channel, old_last)
    } else {
        samples.continue_from(&mut channel, old_last)
    }
}
