//! Puts a motion in the place of a take, and measures what the file then plays.

use crate::curves::{frame_times, intervals};
use crate::document::{OpenOptions, Replacement, Take, Takes};
use crate::error::{Cause, Within};
use crate::measure::{Measure, gaps};
use crate::{
    ClipReport, Document, Outcome, Output, Result, Source, WorstError, WriteOptions, bound,
    formats, limits,
};
use ossicle_encoders::{Channels, Motion, Rig};

/// A value that is this near to the stored one has only been through some arithmetic.
const NOISE: f64 = 1e-7;

/// An opened file, and one of its models.
pub(crate) struct Target<'a> {
    pub(crate) source: &'a Source,
    /// How it was opened, its format included.
    pub(crate) options: &'a OpenOptions,
    pub(crate) document: &'a dyn Document,
    pub(crate) model: &'a Takes,
}

/// New motion for a take.
pub(crate) struct Change<'a> {
    pub(crate) take: &'a Take,
    /// What errors are measured against.
    pub(crate) given: &'a Motion,
    /// The frames to store of it.
    pub(crate) frames: Motion,
}

impl<'a> Change<'a> {
    /// `given` at the rate of `take`, with a loop open or closed as the format wants it.
    pub(crate) fn new(take: &'a Take, given: &'a Motion, document: &dyn Document) -> Result<Self> {
        let format = document.format();
        let mut frames = match given.name == take.name {
            true => given.clone(),
            false => given.clone().detached(),
        };
        let has_own_rate = take.is_empty && format.fixed_rate().is_none();
        if !has_own_rate && (given.rate / take.rate - 1.0).abs() > 1e-6 {
            limits::check_motion(given.bone_count(), intervals(given.duration(), take.rate))?;
            frames = frames.resampled(take.rate);
        }
        frames.rate = if has_own_rate { given.rate } else { take.rate };
        let frames = match format.facts().has_open_loops && take.is_loop {
            true => frames.opened(),
            false => frames.closed(),
        };
        Ok(Self {
            take,
            given,
            frames,
        })
    }

    /// How far `stored` is from the given motion. A loop that was stretched is compared by phase.
    fn error_of(&self, mut stored: Motion, measure: Measure<'_>) -> WorstError {
        let given = self.given;
        (stored.rate, stored.seam) = (self.frames.rate, self.frames.seam);
        let pace = Some(stored.duration() / given.duration())
            .filter(|pace| given.seam.is_some() && pace.is_normal());
        let pace = pace.unwrap_or(1.0);
        let stored_times = frame_times(&stored).into_iter().map(|time| time / pace);
        let times = Vec::from_iter(stored_times.chain(frame_times(given)));
        measure.throughout(times, |seconds| {
            [given.pose_at(seconds), stored.pose_at(seconds * pace)]
                .map(|pose| measure.rig.to_model_space(&pose))
        })
    }

    /// What turns `old` into the new frames, unless they are its own.
    fn replacement(&self, old: &Motion, rig: &Rig) -> Option<Replacement> {
        let new = &self.frames;
        let noise = Channels {
            translation: NOISE * rig.size(),
            rotation: NOISE,
            scale: NOISE,
        };
        let mut touched = vec![Channels::ALL.map(|_| self.take.is_empty); rig.bone_count()];
        let mut is_same =
            !new.is_rearranged() && (new.frame_count(), new.rate) == (old.frame_count(), old.rate);
        for frame in 0..new.frame_count() {
            let source = new.source_frame(frame).min(old.frame_count() - 1);
            is_same &= new.visibility(frame) == old.visibility(source);
            for ((touched, new), old) in touched
                .iter_mut()
                .zip(new.pose(frame))
                .zip(old.pose(source))
            {
                let channels = gaps(new, old).zip(noise).zip(*touched);
                *touched = channels.map(|((gap, noise), was)| was || gap > noise);
            }
        }
        is_same &= touched.iter().all(|&bone| bone == Channels::NONE);
        (!is_same).then(|| Replacement {
            take: self.take.clone(),
            motion: new.clone(),
            touched,
        })
    }
}

impl Target<'_> {
    /// The files that `changes` change, with a report for each of those.
    pub(crate) fn store(&self, changes: &[Change<'_>], options: &WriteOptions) -> Result<Output> {
        let Self {
            source,
            document,
            model,
            ..
        } = *self;
        let rig = document.rig(model)?;
        let tolerance = options.tolerance.resolved(&rig);
        let measure = Measure {
            rig: &rig,
            shell_distance: tolerance.shell_distance.unwrap_or_default(),
        };
        limits::check_motions(
            changes
                .iter()
                .map(|it| (rig.bone_count(), it.frames.frame_count() as u64)),
        )?;
        let olds = document.motions(&model.with(changes.iter().map(|it| it.take.clone())), &rig)?;
        let (mut replacements, mut unavoidable) = (Vec::new(), 0.0_f64);
        for (change, old) in changes.iter().zip(&olds) {
            old.check(&rig)
                .and(change.frames.check(&rig))
                .within(&change.take.name)?;
            replacements.extend(change.replacement(old, &rig));
            if tolerance.max_error.is_some() {
                unavoidable =
                    unavoidable.max(change.error_of(change.frames.clone(), measure).distance);
            }
        }

        let fit = |tolerance| {
            let mut output = match replacements.is_empty() {
                true => Output::default(),
                false => document.replace(&rig, &replacements, tolerance)?,
            };
            formats::check_room(&mut output, document.format(), options)?;
            let written = formats::open(&source.updated(&output.files), self.options)?;
            let takes = written.takes(&model.chosen_by)?;
            for (change, old) in changes.iter().zip(&olds) {
                let take = takes.successor(change.take)?;
                let stored = written
                    .motions(&takes.with([take.clone()]), &rig)?
                    .remove(0);
                let played = written
                    .decode_as_game(take)?
                    .into_iter()
                    .chain([stored.clone()]);
                output.clips.push(ClipReport {
                    name: change.take.name.clone(),
                    outcome: match replacements.iter().any(|it| it.take == *change.take) {
                        false => Outcome::Unchanged,
                        true if stored == *old
                            && !change.take.is_empty
                            && !change.frames.is_rearranged() =>
                        {
                            Outcome::NotStored
                        }
                        true => Outcome::Changed,
                    },
                    frames: (change.take.frames as usize, stored.frame_count()),
                    seam: stored.seam,
                    error: played
                        .map(|it| change.error_of(it, measure))
                        .reduce(WorstError::max),
                });
            }
            Ok(output)
        };
        bound::keep(tolerance, unavoidable, fit, |bound, error| {
            let looser = bound::that_would_hold(error.distance);
            Cause::BoundNotKept(bound, error, looser)
        })
    }
}
