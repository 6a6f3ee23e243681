//! The same motion at another frame rate.

use crate::curves::intervals;
use crate::document::{Looping, OpenOptions, Takes, check_present};
use crate::edit::{Change, Target};
use crate::error::{Cause, GameFault, Within, ensure};
use crate::format::Family;
use crate::{
    Document, Format, Note, Output, Result, Source, WriteOptions, formats, limits, naming,
};
use ossicle::Seam;

/// Rates that differ by less than this share are one, stored in two ways.
const RATE_SLACK: f64 = 1e-6;

/// The file with frame i of every clip as frame i × `factor`, and new frames between. A clip that
/// `looping` includes also gains those from its last frame to its first.
///
/// # Errors
/// If `looping` names a clip that is not there, or the format or its game has no room.
pub fn retime(
    document: &dyn Document,
    factor: u32,
    looping: &Looping,
    options: &WriteOptions,
) -> Result<Output> {
    check_loops(document, looping)?;
    let mut output = document.retime(factor, looping)?;
    formats::check_room(&mut output, document.format(), options)?;
    Ok(output)
}

/// As [`retime`], to `rate` frames a second from whatever rate each clip has. Where that is no whole
/// factor, the clip is resampled, and its report has the error.
///
/// # Errors
/// As [`retime`], or if Shining Force III would need a factor that is not whole.
pub fn retime_to(
    source: &Source,
    open: &OpenOptions,
    rate: f64,
    looping: &Looping,
    options: &WriteOptions,
) -> Result<Output> {
    let document = formats::open(source, open)?;
    let (format, summary) = (document.format(), document.summary()?);
    ensure!(format != Format::Gltf, Cause::NeedsGameFile("retime"));
    check_loops(&*document, looping)?;
    if format == Format::Alo {
        return each_clip_to(source, &document.takes(&[])?, rate, looping, options);
    }
    let old_rate = summary.clips.first().map_or(rate, |clip| clip.rate);
    let factor = (rate / old_rate).round();
    if (factor * old_rate / rate - 1.0).abs() < RATE_SLACK {
        return retime(&*document, factor as u32, looping, options);
    }
    ensure!(
        format.family() != Family::X8an,
        GameFault::NeedsWholeFactor(old_rate)
    );

    let model = document.takes(&[])?.selected(&[])?;
    let mut motions = document.motions(&model, &document.rig(&model)?)?;
    for (take, motion) in model.list.iter().zip(&mut motions) {
        let loops = take
            .clips
            .iter()
            .any(|&clip| looping.includes(clip, take.is_loop));
        ensure!(
            !loops || format != Format::Pxd || take.clips.len() == 1,
            GameFault::RootMotionLoops
        );
        if motion.seam != Some(Seam::Closed) {
            motion.seam = loops.then_some(Seam::Open);
        }
    }
    let (mut changes, mut notes) = (Vec::new(), Vec::new());
    for (take, given) in model.list.iter().zip(&motions) {
        limits::check_motion(given.bone_count(), intervals(given.duration(), rate))?;
        let mut frames = given.sped_up(given.rate / rate)?;
        frames.rate = rate;
        if (frames.duration() - given.duration()).abs() >= 1e-3 {
            notes.push(
                Note::DurationRounded(given.duration(), frames.duration()).in_clip(&take.name),
            );
        }
        let frames = if format.facts().has_open_loops {
            frames
        } else {
            frames.closed()
        };
        changes.push(Change {
            take,
            given,
            frames,
        });
    }
    let open = OpenOptions {
        format: Some(format),
        ..open.clone()
    };
    let target = Target {
        source,
        options: &open,
        document: &*document,
        model: &model,
    };
    let mut output = target.store(&changes, options)?.with_notes(notes);
    for (report, change) in output.clips.iter_mut().zip(&changes) {
        report.seam = change
            .given
            .seam
            .filter(|&seam| seam == Seam::Open)
            .and(change.frames.seam);
    }
    formats::complete(&mut output.files, source, format, &[])?;
    Ok(output)
}

/// Each clip of an `.alo` is a file with a rate of its own.
fn each_clip_to(
    source: &Source,
    model: &Takes,
    rate: f64,
    looping: &Looping,
    options: &WriteOptions,
) -> Result<Output> {
    let mut whole = Output::default().with_notes(model.notes.clone());
    for take in &model.list {
        let name = naming::folded(take.file.as_deref().unwrap_or(&source.path));
        let clip = source.neighbour(&name)?.ok_or(Cause::NothingToPlay)?;
        let looping = looping.of_clip(take.clips[0]);
        let mut output = retime_to(&clip, &OpenOptions::default(), rate, &looping, options)
            .within(&take.name)?;
        output.clips[0].name.clone_from(&take.name);
        whole.append(output);
    }
    Ok(whole)
}

fn check_loops(document: &dyn Document, looping: &Looping) -> Result<()> {
    match looping {
        Looping::Only(clips) => check_present(
            clips,
            document.summary()?.clips.iter().map(|info| info.clip),
        ),
        _ => Ok(()),
    }
}
