//! A take as the original file has it.

use super::{Outcome, TakeReport, noise};
use crate::document::{Channels, Document, Edit, OpenOptions, Take, check_takes};
use crate::edit::convert::unstored_rate;
use anyhow::{Context, Result};
use ossicle_encoders::{Deviation, Motion, Rig};

pub(super) struct Original {
    pub(super) take: Take,
    /// For an empty slot, one frame of the rest pose.
    pub(super) motion: Motion,
    pub(super) half_steps: Vec<Channels<f64>>,
}

impl Original {
    pub(super) fn read_all(
        document: &dyn Document,
        rig: &Rig,
        takes: &[&Take],
        options: &OpenOptions,
    ) -> Result<Vec<Self>> {
        check_takes(document, takes.iter().copied())?;
        let read = |take: &Take| {
            let motion = if take.is_empty {
                let rate = options.rate.or(unstored_rate(document.format()));
                let rate = rate.context("an empty slot has no frame rate: give --rate")?;
                Motion::from_fn(rate, 1, rig.bone_count(), |_, bone| rig.bones()[bone].rest)
            } else {
                document.motion(take)?
            };
            motion.check(rig)?;
            anyhow::Ok(Self {
                take: take.clone(),
                motion,
                half_steps: document.tolerances(take)?,
            })
        };
        (takes
            .iter()
            .map(|take| read(take).with_context(|| take.name.clone())))
        .collect()
    }

    /// The report that holds unless `motion` turns out to be an edit.
    pub(super) fn report(&self, motion: &Motion, deviation: Deviation) -> TakeReport {
        let old_frames = if self.take.is_empty {
            0
        } else {
            self.motion.frame_count()
        };
        TakeReport {
            take: self.take.clone(),
            outcome: Outcome::Unchanged,
            frames: (old_frames, motion.frame_count()),
            deviation,
        }
    }

    /// What turns the take into `motion`, whose unedited values equal the original's exactly.
    pub(super) fn edit(&self, motion: Motion) -> Option<Edit> {
        let touched = |bone| {
            let mut differs = [self.take.is_empty; 3];
            for (new, old) in motion.track(bone).zip(self.motion.track(bone)) {
                let same = noise::same_channels(&new, &old);
                differs = std::array::from_fn(|channel| differs[channel] || !same[channel]);
            }
            let [translation, rotation, scale] = differs;
            Channels {
                translation,
                rotation,
                scale,
            }
        };
        let touched: Vec<_> = (0..motion.bone_count()).map(touched).collect();
        let mut frames = 0..motion.frame_count();
        let is_same = motion.frame_count() == self.motion.frame_count()
            && touched.iter().all(|&bone| bone == Channels::default())
            && frames.all(|frame| motion.visibility(frame) == self.motion.visibility(frame));
        (!is_same).then(|| Edit {
            take: self.take.clone(),
            motion: motion.named(&self.take.name),
            touched,
        })
    }
}
