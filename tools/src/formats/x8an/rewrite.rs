//! The file again, with edited takes or at another rate.

use super::Opened;
use super::document::with_bone_count;
use super::pairing::absent_actions;
use crate::document::{Looping, Replacement};
use crate::error::{Cause, GameFault, Within, ensure};
use crate::{ClipReport, Format, Note, Output, Result};
use ossicle::Seam;
use ossicle::x8an::{ClipFile, ModelFile};
use ossicle_encoders::x8an::{self as encoder, AnimationChunk, Clip};
use ossicle_encoders::{Channels, Edit, Rig, Tolerance};
use std::collections::BTreeMap;

pub(super) fn replace(
    opened: &Opened,
    rig: &Rig,
    replacements: &[Replacement],
    tolerance: Tolerance,
) -> Result<Output> {
    let (file, source) = (&opened.file, &opened.file.source);
    if file.format == Format::X8an {
        let refit = |replacement: &Replacement| {
            let clip =
                refit_clip(opened, rig, replacement, tolerance).within(&replacement.take.name)?;
            Ok((replacement.take.index, clip))
        };
        let clips = replacements.iter().map(refit).collect::<Result<_>>()?;
        let bytes = encoder::ClipFile::splice(ClipFile::parse(&source.bytes)?, &clips)?;
        return Ok(Output::of(&source.path, bytes));
    }
    let model = replacements.first().map_or(0, |first| first.take.clips[0]);
    let (mut chunk, mut notes) = (AnimationChunk::decode(file.model(model)?)?, Vec::new());
    let starts = |chunk: &AnimationChunk| {
        Vec::from_iter(chunk.actions.iter().map(|action| action.first_frame))
    };
    let old_starts = starts(&chunk);
    for replacement @ Replacement { take, motion, .. } in replacements {
        chunk = chunk
            .refit(take.index, &replacement.on(rig, tolerance))
            .within(&take.name)?
            .clip;
        if (opened.clip_of(take)?.events())
            .any(|event| usize::from(event.frame) >= motion.frame_count())
        {
            notes.push(Note::EventsMoved.in_clip(&take.name));
        }
    }
    notes.extend((starts(&chunk) != old_starts).then_some(Note::ActionsMoved));
    let bytes = encoder::ModelFile::splice(
        ModelFile::parse(&source.bytes)?,
        &BTreeMap::from([(model, chunk)]),
    )?;
    Ok(Output::of(&source.path, bytes).with_notes(notes))
}

/// Only without a model can the rig have more bones than the clip.
fn refit_clip(
    opened: &Opened,
    rig: &Rig,
    replacement: &Replacement,
    tolerance: Tolerance,
) -> Result<Clip> {
    let Replacement {
        take,
        motion,
        touched,
    } = replacement;
    let view = opened.clip_of(take)?;
    let (bone_count, frames) = (view.bone_count(), view.frame_count() as usize);
    let is_paired =
        || Ok::<_, crate::Error>(opened.cast(&take.clips)?.actions.contains_key(&take.index));
    ensure!(
        motion.frame_count() == frames || !is_paired()?,
        GameFault::LengthUnpairs(frames, motion.frame_count())
    );
    let (touched, surplus) = touched.split_at(bone_count.min(touched.len()));
    ensure!(
        surplus.iter().all(|&bone| bone == Channels::NONE),
        GameFault::BonesPastClip(bone_count)
    );
    let rig = Rig::new(rig.bones().iter().take(bone_count).cloned().collect())?;
    let motion = with_bone_count(motion, bone_count);
    Ok(Clip::decode(view)?
        .refit(&Edit::new(&rig, &motion, touched).with_tolerance(tolerance))?
        .clip)
}

pub(super) fn retime(opened: &Opened, factor: u32, looping: &Looping) -> Result<Output> {
    let (file, source) = (&opened.file, &opened.file.source);
    let is_whole = opened.options.action.is_none() && opened.options.group.is_none();
    ensure!(
        is_whole,
        Cause::FlagRefused("--action or --group", "retime, which takes the whole file")
    );
    // The game's loops end on their first pose.
    let is_open = |clip| looping.includes(clip, false);
    let seam = |clip| {
        if is_open(clip) {
            Seam::Open
        } else {
            Seam::Closed
        }
    };
    let numbers = 0..file.clip_count();
    let (bytes, notes) = if file.format == Format::X8an {
        let clips = each(numbers.clone(), |clip| {
            Ok(Clip::decode(file.clip(clip)?)?
                .retimed(factor, seam(clip))?
                .clip)
        })?;
        let bytes = encoder::ClipFile::splice(ClipFile::parse(&source.bytes)?, &clips)?;
        (bytes, [Some(Note::RetimePartners(Format::X8pc)), None])
    } else {
        let view = ModelFile::parse(&source.bytes)?;
        let chunks = each(numbers.clone(), |model| {
            Ok(AnimationChunk::decode(file.model(model)?)?
                .retimed(factor, seam(model))?
                .clip)
        })?;
        let has_partner = view.models().any(|model| absent_actions(&model).is_some());
        let has_moved = factor > 1 && numbers.clone().any(is_open);
        let notes = [
            has_moved.then_some(Note::ActionsMoved),
            has_partner.then_some(Note::RetimePartners(Format::X8an)),
        ];
        (encoder::ModelFile::splice(view, &chunks)?, notes)
    };
    let new = super::File::open(&source.with_bytes(bytes.as_slice()), file.format)?;
    let mut output = Output::of(&source.path, bytes).with_notes(notes.into_iter().flatten());
    for clip in numbers {
        let frames = [file.clip(clip)?, new.clip(clip)?].map(|clip| clip.frame_count() as usize);
        (output.clips).push(ClipReport::retimed(
            clip,
            frames.into(),
            is_open(clip).then_some(Seam::Open),
        ));
    }
    Ok(output)
}

/// What `change` makes of each clip, by number.
fn each<T>(
    clips: impl Iterator<Item = usize>,
    change: impl Fn(usize) -> Result<T, ossicle_encoders::Error>,
) -> Result<BTreeMap<usize, T>> {
    clips
        .map(|clip| Ok((clip, change(clip).map_err(|error| error.in_clip(clip))?)))
        .collect()
}
