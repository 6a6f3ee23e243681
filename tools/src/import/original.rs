//! A take as the original file has it.

use crate::document::{Replacement, Take, Takes};
use crate::error::Within;
use crate::measure::same_channels;
use crate::{ClipReport, Document, Note, Outcome, Result, WorstError, text};
use ossicle::Visibility;
use ossicle_encoders::{Channels, Motion, Rig};

pub(super) struct Original {
    pub(super) take: Take,
    /// For an empty slot, one frame of the bind pose.
    pub(super) motion: Motion,
    pub(super) half_steps: Vec<Channels<f64>>,
}

impl Original {
    pub(super) fn read_all(document: &dyn Document, takes: &Takes, rig: &Rig) -> Result<Vec<Self>> {
        let read = |(take, motion): (&Take, Motion)| {
            motion.check(rig).within(&take.name)?;
            let half_steps = document.half_steps(take, rig).within(&take.name)?;
            Ok(Self {
                take: take.clone(),
                motion,
                half_steps,
            })
        };
        takes
            .list
            .iter()
            .zip(document.motions(takes, rig)?)
            .map(read)
            .collect()
    }

    /// The report that holds if the take was not edited.
    pub(super) fn report(&self, error: &WorstError) -> ClipReport {
        let frames = self.take.frames as usize;
        ClipReport {
            name: self.take.name.clone(),
            outcome: Outcome::Unchanged,
            frames: (frames, frames),
            seam: self.motion.seam,
            error: Some(error.clone()),
        }
    }

    /// What turns the take into `motion`, whose unedited values equal the original's exactly.
    pub(super) fn replacement(&self, motion: Motion) -> Option<Replacement> {
        let touched = |bone| {
            let keys = motion.track(bone).zip(self.motion.track(bone));
            let start = if self.take.is_empty {
                Channels::ALL
            } else {
                Channels::NONE
            };
            keys.fold(start, |touched, (new, old)| {
                touched
                    .zip(same_channels(&new, &old))
                    .map(|(touched, same)| touched || !same)
            })
        };
        let touched: Vec<_> = (0..motion.bone_count()).map(touched).collect();
        let mut frames = 0..motion.frame_count();
        let is_same = motion.frame_count() == self.motion.frame_count()
            && touched.iter().all(|&bone| bone == Channels::NONE)
            && frames.all(|frame| motion.visibility(frame) == self.motion.visibility(frame));
        (!is_same).then(|| Replacement {
            take: self.take.clone(),
            motion: motion.named(&self.take.name),
            touched,
        })
    }

    /// How `bone` is on most of the frames.
    pub(super) fn usual_visibility(&self, bone: usize) -> Visibility {
        let frames = self.motion.frame_count();
        let hidden =
            (0..frames).filter(|&frame| self.motion.visibility(frame)[bone] == Visibility::Hidden);
        if 2 * hidden.count() > frames {
            Visibility::Hidden
        } else {
            Visibility::Visible
        }
    }

    /// Names the bones that `motion` shows or hides otherwise.
    pub(super) fn visibility_note(&self, motion: &Motion, rig: &Rig) -> Option<Note> {
        let is_hidden = |motion: &Motion, frame: usize, bone: usize| {
            motion.visibility(frame.min(motion.frame_count() - 1))[bone] == Visibility::Hidden
        };
        let differs = |&bone: &usize| {
            (0..motion.frame_count())
                .any(|frame| is_hidden(motion, frame, bone) != is_hidden(&self.motion, frame, bone))
        };
        let bones = (0..rig.bone_count()).filter(differs);
        text::list(bones.map(|bone| &rig.bones()[bone].name)).map(Note::VisibilityChanged)
    }
}
