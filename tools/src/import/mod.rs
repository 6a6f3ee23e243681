//! Puts edited glTF animations back into the file that they were exported from.
//!
//! Nothing but the two files is needed. In order, it works out:
//!
//! 1. which rig it has (`rigs`), which animation is which take (`clips`), and which node which bone
//!    (`bones`);
//! 2. the scale, wrapper and bone axes that the glTF file uses (`alignment`);
//! 3. which values differ by more than rounding explains (`noise`);
//! 4. how its keys fall on the take's frames, and so the new motion (`timing`).

mod additions;
mod alignment;
mod bones;
mod clips;
mod edited;
mod noise;
mod onto;
mod original;
mod renames;
mod rigs;
mod timing;

use crate::curves::intervals;
use crate::document::{OpenOptions, Replacement, Takes};
use crate::error::{Cause, ImportFault, Within, ensure};
use crate::gltf::Asset;
use crate::measure::Measure;
use crate::{ClipReport, Document, Outcome, Output, Result, Source, WriteOptions, bound, formats};
use alignment::Alignment;
use edited::Edited;
pub(crate) use onto::onto;
use original::Original;
use renames::Renames;
pub(crate) use rigs::is_posable;
use rigs::posable_in;
use timing::{Sampled, Sampler};

/// What an import cannot work out by itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// Pairs of a bone or animation of the edited file, and the original's bone or clip.
    pub map: Vec<(String, String)>,
    /// Only these clips of the original; all for none.
    pub clips: Vec<usize>,
    /// The scale that it was exported at. By default it is measured from the bones.
    pub scale: Option<f64>,
    /// How to write the new file.
    pub write: WriteOptions,
    /// How to open the original.
    pub open: OpenOptions,
}

/// Makes `original` play the animations of `edited`, and changes only what was edited. If nothing
/// was, the output has the original's bytes. Meshes are not imported.
///
/// For an `.alo`, the output is the file of each animation's clip, which is new for a new name.
///
/// # Errors
/// If an animation or a bone cannot be paired, the file has another skeleton, the format or its
/// game refuses the new motion, or the largest error cannot be kept.
pub fn import(edited: &Asset, original: &Source, options: &ImportOptions) -> Result<Output> {
    let document = formats::open(original, &options.open)?;
    let mut model = model_of(edited, original, &*document, options)?;
    let posable = posable_in(edited, &*document, &model, &options.map)?;
    let view = posable.as_ref().map(|posable| posable.view(&*document));
    let (stored, document) = (document.rig(&model)?, view.as_deref().unwrap_or(&*document));
    if posable.is_some() {
        model.former_names.clear();
    }
    let (rig, format) = (document.rig(&model)?, document.format());
    ensure!(
        model.has_skeleton || !edited.has_hierarchy(),
        ImportFault::NoSkeleton
    );
    let (mut notes, mut renames) = (model.notes.clone(), Renames::new(&options.map));
    let bone_nodes = bones::pair(
        edited,
        &rig,
        &stored,
        &model.former_names,
        &mut renames,
        &mut notes,
    )?;
    let edited = Edited::new(edited, &rig, bone_nodes, format);
    if options.clips.is_empty() {
        additions::make_room(&edited, document, &mut model, &options.map)?;
    }
    let pairs = clips::pair(
        &edited,
        original,
        &model,
        &options.clips,
        &mut renames,
        &mut notes,
    )?;
    renames.check_all_used()?;
    let takes = model.with(pairs.iter().map(|pair| pair.take.clone()));
    let originals = Original::read_all(document, &takes, &rig)?;

    notes.extend(edited.unstorable(pairs.iter().map(|pair| pair.animation)));
    let probes = pairs.iter().zip(&originals).map(|(pair, original)| {
        let frames = intervals(
            pair.animation.duration(),
            pair.animation.key_rate.unwrap_or(pair.take.rate),
        ) + 1;
        (
            pair.animation,
            original,
            !pair.take.is_empty && (pair.is_export || frames == pair.take.frames),
        )
    });
    let alignment = Alignment::find(&edited, probes, options.scale)?;
    notes.extend_from_slice(&alignment.notes);

    let tolerance = options.write.tolerance.resolved(&rig);
    let measure = Measure {
        rig: &rig,
        shell_distance: tolerance.shell_distance.unwrap_or_default(),
    };
    let mut sampler = Sampler::new(&alignment, measure);
    let (mut reports, mut changed, mut replacements) = (Vec::new(), Vec::new(), Vec::new());
    for (pair, original) in pairs.iter().zip(&originals) {
        let (sampled, motion) = (sampler.read(pair, original))
            .within(format_args!("animation `{}`", pair.animation.name))?;
        reports.push(original.report(&sampled.error));
        if let Some(replacement) = original.replacement(motion) {
            let said = sampled
                .notes
                .iter()
                .cloned()
                .chain(original.visibility_note(&replacement.motion, &rig));
            notes.extend(said.map(|note| note.in_clip(&original.take.name)));
            changed.push((reports.len() - 1, sampled));
            replacements.push(replacement);
        }
    }
    notes.extend(sampler.note());
    let version = |mut files, clips, notes| {
        formats::complete(&mut files, original, format, &takes.list)?;
        Ok(Output {
            files,
            clips,
            notes,
            ..Output::default()
        })
    };
    if replacements.is_empty() {
        return version(Vec::new(), reports, notes);
    }

    let edits = || changed.iter().zip(&replacements);
    let unavoidable = (edits().filter(|_| tolerance.max_error.is_some()))
        .map(|((_, sampled), new)| sampled.error_of(&new.motion, new).distance)
        .fold(0.0, f64::max);
    let fit = |tolerance| {
        let mut output = document.replace(&rig, &replacements, tolerance)?;
        formats::check_room(&mut output, format, &options.write)?;
        let open = OpenOptions {
            format: Some(format),
            ..options.open.clone()
        };
        let written = formats::open(&original.updated(&output.files), &open)?;
        let view = posable.as_ref().map(|posable| posable.view(&*written));
        let written = view.as_deref().unwrap_or(&*written);
        let takes = written.takes(&model.chosen_by)?;
        for ((place, sampled), new) in edits() {
            let report = read_back(written, &takes, sampled, new, &originals[*place]);
            output
                .clips
                .push(report.within("reading the new file back")?);
        }
        Ok(output)
    };
    let refusal = |bound, error: crate::WorstError| {
        let looser = bound::that_would_hold(error.distance);
        Cause::BoundNotKept(bound, error, looser)
    };
    let output = bound::keep(tolerance, unavoidable, fit, refusal)?;
    for ((place, _), report) in changed.iter().zip(output.clips) {
        reports[*place] = report;
    }
    notes.extend(output.notes);
    version(output.files, reports, notes)
}

/// The model whose takes `edited` has, or else the first.
fn model_of(
    edited: &Asset,
    source: &Source,
    original: &dyn Document,
    options: &ImportOptions,
) -> Result<Takes> {
    let claimed = |takes: &Takes| clips::claimed(edited, source, takes, &options.map);
    let first = original.takes(&options.clips);
    if !options.clips.is_empty() {
        return first;
    }
    let mut clips = first.as_ref().map_or(Vec::new(), claimed);
    if clips.is_empty() {
        let mut found = original.models()?.into_iter().map(|takes| claimed(&takes));
        clips = found.find(|clips| !clips.is_empty()).unwrap_or_default();
    }
    original.takes(&clips)
}

/// What the `written` file really plays in place of `original`.
fn read_back(
    written: &dyn Document,
    takes: &Takes,
    sampled: &Sampled<'_>,
    new: &Replacement,
    original: &Original,
) -> Result<ClipReport> {
    let take = takes.successor(&new.take)?;
    let stored = written
        .motions(&takes.with([take.clone()]), sampled.rig())?
        .remove(0);
    let in_game = written
        .decode_as_game(take)?
        .map(|motion| sampled.error_of(&motion, new));
    let error = in_game
        .into_iter()
        .fold(sampled.error_of(&stored, new), |a, b| a.max(b));
    let mut report = original.report(&error);
    report.frames.1 = stored.frame_count();
    report.outcome = if stored == original.motion && !original.take.is_empty {
        Outcome::NotStored
    } else {
        Outcome::Changed
    };
    Ok(report)
}
