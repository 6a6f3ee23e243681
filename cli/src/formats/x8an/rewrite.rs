//! The file again, with edited takes or at another rate.

use super::Opened;
use super::stage::with_bone_count;
use crate::document::{Channels, Edit, FitOptions, Looping, Rewrite, Rewritten, Take};
use crate::format::Format;
use anyhow::{Context, Result};
use ossicle::Seam;
use ossicle::x8an::{ClipFile, ModelFile};
use ossicle_encoders::x8an::{self as encoder, AnimationChunk, Clip};
use ossicle_encoders::{self as encoders, Error, Fitted, Rig};
use std::collections::BTreeMap;

/// Half a step of 16.16, and the angle that half a step of 2.14 turns.
const HALF_STEPS: Channels<f64> = Channels {
    translation: 0.5 / 65536.0,
    rotation: 1.0 / 16384.0,
    scale: 0.5 / 65536.0,
};

const MOVED: &str = "actions were moved along the timeline, with their events, to make room";

impl Rewrite for Opened {
    fn tolerances(&self, _take: &Take) -> Result<Vec<Channels<f64>>> {
        Ok(vec![HALF_STEPS; self.cast.bone_count])
    }

    fn replace(&self, edits: &[Edit], options: &FitOptions) -> Result<Rewritten> {
        let mut rewriter = Rewriter {
            opened: self,
            rig: self.rig()?,
            options,
            notes: Vec::new(),
        };
        let bytes = match self.own_model() {
            Some(model) => rewriter.replace_actions(model, edits)?,
            None => rewriter.replace_clips(edits)?,
        };
        Ok(Rewritten {
            bytes,
            notes: rewriter.notes,
        })
    }

    fn retime(&self, factor: u32, looping: Looping) -> Result<Rewritten> {
        // The game's loops end on their first pose. No other is looked for, since a model could
        // not know which of its external actions grew.
        let seam = looping.seam(|| false);
        let (file, original) = (&self.file, &self.file.source.bytes);
        let numbers = 0..file.clip_count();
        let (bytes, partner) = if file.format == Format::X8an {
            let clips = each(numbers, |clip| {
                Ok(Clip::decode(file.clip(clip)?)?.retimed(factor, seam)?.clip)
            })?;
            let bytes = encoder::ClipFile::splice(ClipFile::parse(original)?, &clips)?;
            (
                bytes,
                Some("retime its x8pc files in the same way, so that their actions still pair"),
            )
        } else {
            let chunks = each(numbers, |model| {
                let chunk = AnimationChunk::decode(file.model(model)?)?;
                Ok(chunk.retimed(factor, seam)?.clip)
            })?;
            let view = ModelFile::parse(original)?;
            (
                encoder::ModelFile::splice(view, &chunks)?,
                left_to_retime(view),
            )
        };
        let moved =
            (file.format == Format::X8pc && seam == Seam::Open && factor > 1).then_some(MOVED);
        Ok(Rewritten {
            bytes,
            notes: moved.into_iter().chain(partner).map(String::from).collect(),
        })
    }
}

struct Rewriter<'a> {
    opened: &'a Opened,
    rig: Rig,
    options: &'a FitOptions,
    notes: Vec<String>,
}

impl Rewriter<'_> {
    fn replace_clips(&mut self, edits: &[Edit]) -> Result<Vec<u8>> {
        let mut clips = BTreeMap::new();
        for edit in edits {
            let view = self.opened.clip_of(&edit.take)?;
            let old = Clip::decode(view)?;
            let clip = self.apply(edit, view.bone_count(), |edit| old.refit(edit))?;
            if edit.motion.frame_count() != view.frame_count() as usize {
                self.note(
                    edit,
                    "its length changed, so it no longer pairs with an action of the x8pc file",
                );
            }
            clips.insert(self.opened.number_of(&edit.take)?, clip);
        }
        Ok(encoder::ClipFile::splice(
            ClipFile::parse(&self.opened.file.source.bytes)?,
            &clips,
        )?)
    }

    fn replace_actions(&mut self, model: usize, edits: &[Edit]) -> Result<Vec<u8>> {
        let file = &self.opened.file;
        let mut chunk = AnimationChunk::decode(file.model(model)?)?;
        let starts = |chunk: &AnimationChunk| {
            Vec::from_iter(chunk.actions.iter().map(|action| action.first_frame))
        };
        let old_starts = starts(&chunk);
        for edit in edits {
            let action = self.opened.number_of(&edit.take)?;
            chunk = self.apply(edit, self.rig.bone_count(), |edit| {
                chunk.refit(action, edit)
            })?;
            let mut events = self.opened.clip_of(&edit.take)?.events();
            if events.any(|event| usize::from(event.frame) >= edit.motion.frame_count()) {
                self.note(edit, "events past its new end were moved to its last frame");
            }
        }
        if starts(&chunk) != old_starts {
            self.notes.push(MOVED.into());
        }
        let replacements = BTreeMap::from([(model, chunk)]);
        Ok(encoder::ModelFile::splice(
            ModelFile::parse(&file.source.bytes)?,
            &replacements,
        )?)
    }

    /// Hands `refit` the edit of a clip of `bone_count` bones. Only without a model are there more.
    fn apply<T>(
        &mut self,
        edit: &Edit,
        bone_count: usize,
        refit: impl FnOnce(&encoders::Edit<'_>) -> Result<Fitted<T>, Error>,
    ) -> Result<T> {
        let (touched, surplus) = edit.touched.split_at(bone_count.min(edit.touched.len()));
        if surplus.iter().any(|&bone| bone != Channels::NONE) {
            self.note(
                edit,
                &format!("it has {bone_count} bones, so edits to later ones were not stored"),
            );
        }
        let bones = self.rig.bones().iter().take(bone_count);
        let rig = Rig::new(bones.cloned().collect())?;
        let motion = with_bone_count(&edit.motion, bone_count);
        let own = encoders::Edit::new(&rig, &motion, touched);
        let fitted = refit(&own.with_tolerance(self.options.tolerance()));
        Ok(fitted.with_context(|| edit.take.name.clone())?.clip)
    }

    fn note(&mut self, edit: &Edit, note: &str) {
        self.notes.push(format!("{}: {note}", edit.take.name));
    }
}

/// What `change` makes of each clip, by number.
fn each<T>(
    clips: impl Iterator<Item = usize>,
    change: impl Fn(usize) -> Result<T, Error>,
) -> Result<BTreeMap<usize, T>, Error> {
    clips
        .map(|clip| Ok((clip, change(clip).map_err(|error| error.in_clip(clip))?)))
        .collect()
}

/// A sentence on the keys of external actions, which are not the file's own.
fn left_to_retime(file: ModelFile<'_>) -> Option<&'static str> {
    if file.models().any(|model| model.packed_clip_count() > 0) {
        return Some(
            "packed clips are unsupported and keep their frames, though their actions were retimed",
        );
    }
    let mut actions = file.models().flat_map(|model| model.actions());
    (actions.any(|action| action.is_external()))
        .then_some("retime its x8an file in the same way, so that the external actions still pair")
}
