//! The file again, with edited takes or at another rate.

use super::pairing::absent_actions;
use super::{File, Opened};
use crate::document::{Looping, Replacement};
use crate::error::{Cause, GameFault, Within, ensure};
use crate::{ClipReport, Format, Note, Output, Result};
use ossicle::Seam;
use ossicle::x8an::{ClipFile, ModelFile};
use ossicle_encoders::x8an::{self as encoder, AnimationChunk, Clip};
use ossicle_encoders::{Channels, Edit, Rig, Tolerance};
use std::collections::BTreeMap;

/// A model and the x8an file of its external actions change together, so that they still pair.
pub(super) fn replace(
    opened: &Opened,
    rig: &Rig,
    replacements: &[Replacement],
    tolerance: Tolerance,
) -> Result<Output> {
    let (mut output, mut clips, mut clip_file) = (Output::default(), BTreeMap::new(), None);
    let cast = opened.cast(&Vec::from_iter(
        replacements.iter().map(|it| it.take.clips[0]),
    ))?;
    let model = cast.model.as_ref();
    let old = model
        .map(|(file, number)| AnimationChunk::decode(file.model(*number)?))
        .transpose()?;
    let mut chunk = old.clone().unwrap_or_default();
    for replacement @ Replacement { take, motion, .. } in replacements {
        let (action, lent) = match opened.file.format {
            Format::X8an => (
                cast.actions.get(&take.index).copied(),
                Some((&opened.file, take.index)),
            ),
            _ => (Some(take.index), opened.lent(take.clips[0], take.index)),
        };
        let mut note = |note: Note| output.notes.push(note.in_clip(&take.name));
        match action.map(|action| &chunk.actions[action]) {
            Some(action) if action.loses_frames_of_events(motion) => note(Note::EventsMoved),
            None if motion.frame_count() as u64 != take.frames => note(Note::MayUnpair),
            _ => {}
        }
        if let Some((file, number)) = lent {
            clip_file = Some(file);
            let clip = refit_clip(opened, rig, replacement, tolerance).within(&take.name)?;
            clips.insert(number, clip);
            action
                .map(|action| chunk.actions[action].follow(motion))
                .transpose()?;
        } else {
            let fitted = chunk.refit(take.index, &replacement.on(rig, tolerance));
            chunk = fitted.within(&take.name)?.clip;
        }
    }
    if let Some(File { source, .. }) = clip_file {
        let bytes = encoder::ClipFile::splice_resized(ClipFile::parse(&source.bytes)?, &clips)?;
        output.files.push((source.path.clone(), bytes));
    }
    if let Some(((File { source, .. }, number), old)) =
        model.zip(old).filter(|(_, old)| *old != chunk)
    {
        let has_moved =
            (old.actions.iter().zip(&chunk.actions)).any(|(a, b)| a.first_frame != b.first_frame);
        output.notes.extend(has_moved.then_some(Note::ActionsMoved));
        let chunks = BTreeMap::from([(*number, chunk)]);
        let bytes = encoder::ModelFile::splice(ModelFile::parse(&source.bytes)?, &chunks)?;
        output.files.push((source.path.clone(), bytes));
    }
    Ok(output)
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
    let bone_count = view.bone_count();
    let (touched, surplus) = touched.split_at(bone_count.min(touched.len()));
    ensure!(
        surplus.iter().all(|&bone| bone == Channels::NONE),
        GameFault::BonesPastClip(bone_count)
    );
    let rig = Rig::new(rig.bones().iter().take(bone_count).cloned().collect())?;
    let motion = motion.of_bones(0..bone_count);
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
        let bytes = encoder::ClipFile::splice_resized(ClipFile::parse(&source.bytes)?, &clips)?;
        (bytes, [Some(Note::RetimePartners(Format::X8pc)), None])
    } else {
        let view = ModelFile::parse(&source.bytes)?;
        let chunks = each(numbers.clone(), |model| {
            Ok(AnimationChunk::decode(file.model(model)?)?
                .retimed(factor, seam(model))?
                .clip)
        })?;
        let has_partner = view
            .models()
            .any(|model| absent_actions(&model).next().is_some());
        let has_moved = factor > 1 && numbers.clone().any(is_open);
        let notes = [
            has_moved.then_some(Note::ActionsMoved),
            has_partner.then_some(Note::RetimePartners(Format::X8an)),
        ];
        (encoder::ModelFile::splice(view, &chunks)?, notes)
    };
    let new = File::open(&source.with_bytes(bytes.as_slice()), file.format)?;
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
