//! Dense poses as a clip, within an error bound in model space.

use super::channel::{Channel, Value, frame_number};
use super::reduce::Samples;
use super::{Bone, Clip, Fault};
use crate::character::Resampling;
use crate::{Cause, Channels, Deviation, Edit, Error, Fitted, Motion, Rig, Tolerance, Trs};
use alloc::{vec, vec::Vec};
use core::ops::RangeInclusive;
use glam::DVec4;
use ossicle::Animation;
use ossicle::x8an::DEFAULT_RATE;

/// The share of the bound that each channel gets, tried in turn. The errors of a chain of bones
/// rarely all add up, so a large share usually holds. The last drops only keys that change nothing.
const SHARES: [f64; 8] = [0.5, 0.35, 0.25, 0.15, 0.1, 0.05, 0.01, 0.0];

/// Rounds `motion` to nearest and drops the keys that `tolerance` can spare. The clip starts on
/// `first_frame`. The motion is resampled to 30 frames a second, which counts toward the error, and
/// a loop is stored closed.
///
/// With no largest error, every component stays within one quantisation step.
///
/// # Errors
/// As [`Edit::check`]; [`Fault::Empty`]; and [`Fault::FrameOutOfRange`],
/// [`Cause::ValueOutOfRange`](crate::Cause::ValueOutOfRange) or [`Cause::BoundTooTight`](crate::Cause::BoundTooTight) with the bone and frame.
pub fn fit(
    rig: &Rig,
    motion: &Motion,
    first_frame: u16,
    tolerance: Tolerance,
) -> Result<Fitted<Clip>, Error> {
    fit_at(
        rig,
        motion,
        first_frame,
        tolerance,
        DEFAULT_RATE.to_fixed().to_num(),
    )
}

/// As [`fit`], at `rate` frames a second.
pub(super) fn fit_at(
    rig: &Rig,
    motion: &Motion,
    first_frame: u16,
    tolerance: Tolerance,
    rate: f64,
) -> Result<Fitted<Clip>, Error> {
    motion.check(rig)?;
    let frames = Resampling::new(motion, rate, Motion::closed, Fault::FrameOutOfRange)?;
    let touched = vec![Channels::ALL; rig.bone_count()];
    let edit = Edit::new(rig, &frames.stored, &touched).with_tolerance(tolerance);
    let empty = Clip {
        bones: vec![Bone::default(); rig.bone_count()],
    };
    let mut fitted = Fitter(edit, &frames).apply(&empty, 0)?;
    (fitted.clip).renumber(|frame| frame + usize::from(first_frame))?;
    Ok(fitted)
}

impl Clip {
    /// As [`fit`], for an edit of this clip, from the same first frame. Channels that were not
    /// touched keep their keys, and the frames are stored as they come, whatever their rate and seam.
    ///
    /// # Errors
    /// As [`fit`], [`Cause::NotTouched`](crate::Cause::NotTouched) or [`Fault::KeysOutOfOrder`].
    pub fn refit(&self, edit: &Edit<'_>) -> Result<Fitted<Self>, Error> {
        let frames = self.frames().unwrap_or(0..=0);
        let mut fitted = self.refit_frames(&frames, edit)?;
        (fitted.clip).renumber(|frame| frame + usize::from(*frames.start()))?;
        Ok(fitted)
    }

    /// The keys that `edit` puts in place of those on `frames`, counted from 0.
    pub(super) fn refit_frames(
        &self,
        frames: &RangeInclusive<u16>,
        edit: &Edit<'_>,
    ) -> Result<Fitted<Self>, Error> {
        edit.check()?;
        let (mut old, mut last) = (self.excerpt(frames)?, frames.end() - frames.start());
        let (mut edit, all) = (*edit, vec![Channels::ALL; edit.touched.len()]);
        if let Some(picks) = edit.motion.picks(usize::from(last) + 1) {
            match old.picked(&picks)? {
                Some(picked) => (old, last) = (picked, frame_number(picks.len() - 1)?),
                // At another speed the keys fall between frames.
                None => edit.touched = &all,
            }
        }
        let fitted = Fitter(edit, &Resampling::none(edit.motion)).apply(&old, last)?;
        edit.check_untouched(|| old.played())?;
        Ok(fitted)
    }

    fn played(&self) -> Result<Motion, Error> {
        let bytes = self.encode()?;
        let view = ossicle::x8an::Clip::parse(&bytes)?;
        Ok(Motion::decode(
            view.cursor(&mut vec![0; view.scratch_len()])?,
        )?)
    }
}

/// Turns an edit into keys, and measures them against the source of its frames.
struct Fitter<'a>(Edit<'a>, &'a Resampling<'a>);

impl Fitter<'_> {
    /// The new keys, from frame 0, in place of `old`, which runs from 0 to `old_last`.
    fn apply(&self, old: &Clip, old_last: u16) -> Result<Fitted<Clip>, Error> {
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
            Ok::<_, Error>(Fitted::new(clip, deviation))
        };
        let Some(bound) = self.0.tolerance.max_error else {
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
        Err(worst.too_tight())
    }

    /// Gives the last frame's number.
    fn check(&self, old: &Clip) -> Result<u16, Error> {
        self.0.check()?;
        let (given, needed) = (self.0.rig.bone_count(), old.bones.len());
        if given != needed {
            return Err(Cause::BoneCountMismatch(given, needed).into());
        }
        if needed == 0 {
            return Err(Fault::Empty.into());
        }
        frame_number(self.0.motion.frame_count() - 1)
    }

    fn shell_distance(&self) -> f64 {
        self.0.tolerance.shell_distance_for(self.0.rig)
    }

    /// For each bone, about how far from it the furthest point that it moves can be.
    fn levers(&self) -> Vec<f64> {
        let Edit { rig, motion, .. } = self.0;
        let mut levers = vec![self.shell_distance(); rig.bone_count()];
        for &bone in rig.parents_first().iter().rev() {
            if let Some(parent) = rig.bones()[bone].parent {
                let lengths = motion.track(bone).map(|it| it.translation.length());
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
            |part: fn(Trs) -> DVec4| -> Vec<_> { self.0.motion.track(number).map(part).collect() };
        let Channels {
            translation,
            rotation,
            scale,
        } = self.0.touched[number];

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
        let between = |a: &_, b: &_| Deviation::between(self.0.rig, a, b, self.shell_distance());
        Ok(self.1.deviation(clip.played()?, between))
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
