//! glTF or any format to any format.

mod onto;
mod rate;
mod read_back;
pub(crate) mod scale;

use crate::curves::{Curves, Frames, intervals};
use crate::document::{OpenOptions, Takes};
use crate::error::{Cause, GameFault, Within, ensure};
use crate::format::Family;
use crate::formats::{self, Plan, table};
use crate::measure::{Measure, bone_label};
use crate::{
    Document, Error, Format, Note, Output, Result, Source, Textures, WriteOptions, bound, limits,
    naming, staging,
};
use ossicle_encoders::Character;
use read_back::Original;
use std::path::Path;
use std::{fs, mem};

/// What to convert, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// Only these clips; all for none.
    pub clips: Vec<usize>,
    /// Output units to one input unit. By default the size in metres is kept, if that fits.
    pub scale: Option<f64>,
    /// How to write the output.
    pub write: WriteOptions,
    /// How to open the input. Its rate is the output's too.
    pub open: OpenOptions,
}

/// Converts `source` to files of the format `to`, at and beside `path`. Each model of a file
/// that has several gets files of its own, by [`Takes::path_for`].
///
/// Sister formats take the stored values. Otherwise each clip keeps its duration and its loop, and
/// its error is measured from `source` to the written bytes, on its keys and between them.
///
/// The clips of a glTF file go onto the model that [`OpenOptions::skeleton`] names, if it names one.
///
/// # Errors
/// If the input cannot be read, the target cannot express its rig or motion, or the largest error
/// cannot be kept.
pub fn convert(
    source: &Source,
    to: Format,
    path: &Path,
    options: &ConvertOptions,
) -> Result<Output> {
    let is_gltf = options.open.format.or_else(|| formats::detect(source)) == Some(Format::Gltf);
    let mut options = options.clone();
    if is_gltf && options.open.joined.is_some() {
        options.open.joined = Some(mem::take(&mut options.clips));
    }
    let mut output = match &options.open.skeleton {
        Some(model) if is_gltf => onto::model(source, model, to, path, &options)?,
        _ => whole(source, to, path, &options)?,
    };
    if staging::split_at_archive(path).is_some()
        && output.files.iter().any(|(path, _)| table::is_table(path))
    {
        output.files.retain(|(path, _)| !table::is_table(path));
        output.notes.push(Note::NoTableInArchive);
    }
    Ok(output)
}

/// The clips of `source` with their own models.
fn whole(source: &Source, to: Format, path: &Path, options: &ConvertOptions) -> Result<Output> {
    let document = formats::open(source, &options.open)?;
    let (from, clips, tolerance) = (
        document.format(),
        &options.clips[..],
        options.write.tolerance,
    );
    if !clips.is_empty() {
        document.selection(clips)?;
    }
    // Whoever sets the error is trading it for size, which ALA cannot do.
    let keeps_values = options.scale.is_none()
        && (tolerance.max_error.is_none() || from.family() == Family::Ala)
        && (options.open.rate.is_none() || from.fixed_rate().is_some());
    let mut output = match keeps_values
        .then(|| document.port(clips, to, path))
        .transpose()?
        .flatten()
    {
        Some(mut ported) => {
            formats::check_room(&mut ported, to, &options.write)?;
            ported.with_notes(
                (tolerance.shell_distance).map(|_| Note::IdleFlag("--shell-distance", to)),
            )
        }
        None => {
            let (models, mut output) = (document.selection(clips)?, Output::default());
            limits::check_motions(models.iter().flat_map(Takes::sizes))?;
            for takes in &models {
                output.append(
                    one_model(&*document, takes, to, &takes.path_for(path), options)
                        .map_err(|error| takes.blame(error))?,
                );
            }
            output
        }
    };
    if from.family() == to.family() && options.scale.is_none() && to.family() == Family::Acl {
        // The input's own table serves the output as well.
        let inputs = Vec::from_iter(source.files_read().into_iter().flat_map(fs::canonicalize));
        let is_input =
            |path: &Path| fs::canonicalize(path).is_ok_and(|path| inputs.contains(&path));
        (output.files).retain(|(path, _)| !(table::is_table(path) && is_input(path)));
    }
    Ok(output)
}

fn one_model(
    document: &dyn Document,
    takes: &Takes,
    to: Format,
    path: &Path,
    options: &ConvertOptions,
) -> Result<Output> {
    ensure!(!takes.notes.contains(&Note::Additive), GameFault::Additive);
    check_size(takes, to, options)?;
    let mut notes = Vec::new();
    let textures = Textures::read_if(to.family() != Family::Acl);
    let mut character = document.character_with(takes, textures, &mut notes)?;
    if naming::folded(path).ends_with(".alo") && to.family() == Family::Ala {
        // A model that only stands there needs no clip.
        character.motions.retain(|motion| motion.frame_count() > 1);
    }
    let curves = takes.list.iter().map(|take| document.curves(take));
    let mut output = write(&character, curves.collect(), None, to, path, options)?;
    output.notes.splice(..0, notes);
    Ok(output)
}

/// As [`convert()`], for a character in any axes.
///
/// # Errors
/// As for [`convert()`].
pub fn create(
    character: &Character,
    to: Format,
    path: &Path,
    options: &ConvertOptions,
) -> Result<Output> {
    character.check()?;
    write(
        character,
        character.motions.iter().map(|_| None).collect(),
        None,
        to,
        path,
        options,
    )
}

/// Refuses what could not be written, before anything is decoded.
pub(crate) fn check_size(takes: &Takes, to: Format, options: &ConvertOptions) -> Result<()> {
    takes.check_limits()?;
    let (facts, rate) = (to.facts(), options.open.rate.or(to.fixed_rate()));
    let frames = takes.list.iter().map(|take| {
        let duration = take.frames.saturating_sub(1) as f64 / take.rate;
        rate.map_or(take.frames, |rate| {
            intervals(duration, rate).saturating_add(1)
        })
    });
    limits::FILE_BYTES
        .check(takes.vertex_count.min(limits::VERTICES.most) * facts.bytes_per_vertex)
        .within("its model")?;
    let bones = takes.bone_count + facts.added_bones;
    limits::check_motions(frames.clone().map(|frames| (bones, frames)))?;
    limits::FILE_BYTES.check(frames.max().unwrap_or(0) * bones as u64 * facts.bytes_per_pose)
}

/// The lowest rate that keeps every motion of `character`, whose `curves` are as for [`write()`].
pub(crate) fn rate_for_all(character: &Character, curves: &[Option<Box<dyn Curves + '_>>]) -> f64 {
    let measure = Measure {
        rig: &character.rig,
        shell_distance: character.rig.shell_distance(),
    };
    let rates = character
        .motions
        .iter()
        .zip(curves)
        .map(|(motion, curves)| {
            curves.as_deref().map_or(motion.rate, |curves| {
                let search = rate::Search {
                    curves,
                    seam: motion.seam,
                    measure,
                };
                search
                    .keeping(motion.rate, None, limits::BONE_FRAMES.most)
                    .rate
            })
        });
    rates.fold(0.0, f64::max)
}

/// `curves` has each motion as its file defines it, where that is not by even frames. `model` is as
/// in [`Plan`].
pub(crate) fn write(
    source: &Character,
    curves: Vec<Option<Box<dyn Curves + '_>>>,
    model: Option<&Source>,
    to: Format,
    path: &Path,
    options: &ConvertOptions,
) -> Result<Output> {
    let mut notes = Vec::new();
    let scale = (options.scale).unwrap_or_else(|| scale::fitting(source, to, &mut notes));
    let axes = to
        .axes()
        .with_units_per_metre(scale * source.axes.units_per_metre);
    let mut character = Character::new(source.rig.clone(), source.axes);
    character.meshes.clone_from(&source.meshes);
    let mut character = character.carried(&axes);
    let tolerance = options.write.tolerance.resolved(&character.rig);
    let shell_distance = tolerance.shell_distance.unwrap_or_default();

    // Rates are chosen in the source's units.
    let measure = Measure {
        rig: &source.rig,
        shell_distance: shell_distance / scale,
    };
    let bound = tolerance.max_error.map(|bound| bound / scale);
    let fixed_rate = options.open.rate.or(to.fixed_rate());
    let (mut originals, mut unavoidable, mut room) =
        (Vec::new(), 0.0_f64, limits::BONE_FRAMES.most);
    for (motion, curves) in source.motions.iter().zip(curves) {
        let is_even = curves.is_none();
        let curves = curves.unwrap_or_else(|| Box::new(Frames(&source.rig, motion)));
        let search = rate::Search {
            curves: &*curves,
            seam: motion.seam,
            measure,
        };
        let sampled = match fixed_rate {
            Some(rate) => curves.sampled(rate, motion.seam),
            None if is_even => motion.clone(),
            None => search.keeping(motion.rate, bound, room),
        };
        room = room.saturating_sub((sampled.frame_count() * sampled.bone_count()) as u64);
        if bound.is_some() {
            unavoidable = unavoidable.max(search.error(&sampled) * scale);
        }
        let resampled = Note::Resampled(motion.rate as f32, sampled.rate as f32);
        if fixed_rate.is_some()
            && motion.frame_count() > 1
            && motion.rate as f32 != sampled.rate as f32
            && !notes.contains(&resampled)
        {
            notes.push(resampled);
        }
        if (sampled.duration() - motion.duration()).abs() >= 1e-3 {
            notes.push(
                Note::DurationRounded(motion.duration(), sampled.duration()).in_clip(&motion.name),
            );
        }
        (character.motions).push(sampled.named(&motion.name).carried(&source.axes, &axes));
        originals.push(Original { curves, motion });
    }

    let is_compact = tolerance.max_error.is_some();
    let fit = |tolerance| {
        let rate = fixed_rate.unwrap_or_default();
        let plan = Plan {
            format: to,
            output: path,
            tolerance,
            rate,
            is_compact,
            model,
        };
        let (files, mut authored) =
            formats::author(&character, plan).map_err(|error| named(error, &character))?;
        let said = authored
            .notes
            .drain(..)
            .map(|note| Note::of(note, &character.rig, &character.motions));
        let mut output = Output {
            files,
            notes: notes.iter().cloned().chain(said).collect(),
            ..Output::default()
        };
        output.written_bones = Vec::from_iter(
            authored
                .bone_numbers
                .iter()
                .copied()
                .zip(authored.bone_frames.iter().copied()),
        );
        formats::check_room(&mut output, to, &options.write)?;
        let measure = Measure {
            shell_distance,
            ..measure
        };
        output.clips = read_back::reports(
            &output.files,
            &authored,
            plan,
            &originals,
            [source.axes, axes],
            measure,
        )?;
        Ok(output)
    };
    bound::keep(tolerance, unavoidable, fit, |bound, error| {
        let search = |original: &Original<'_>| {
            let search = rate::Search {
                curves: &*original.curves,
                seam: original.motion.seam,
                measure,
            };
            search.rate_within(fixed_rate?, bound / scale / 2.0)
        };
        let rates = originals.iter().map(search).collect::<Option<Vec<_>>>();
        match (fixed_rate, rates.into_iter().flatten().reduce(f64::max)) {
            (Some(rate), Some(faster)) if faster > rate => {
                let looser = bound::that_would_hold(error.distance);
                Cause::RateTooLow(bound, rate, error, looser, faster)
            }
            // A looser bound may be given a lower rate, which takes a share of it.
            _ => {
                let share = if fixed_rate.is_some() {
                    0.0
                } else {
                    rate::SHARE_OF_BOUND
                };
                let looser = bound::that_would_hold(error.distance / (1.0 - share));
                Cause::BoundNotKept(bound, error, looser)
            }
        }
    })
}

/// An encoder knows clips and bones by number, and the user by name.
fn named(error: Error, character: &Character) -> Error {
    let &Cause::Encode(mut fault) = error.cause() else {
        return error;
    };
    let clip =
        (fault.clip.take()).and_then(|clip| Some((clip, &character.motions.get(clip)?.name)));
    let bone = (fault.bone.take()).map(|bone| format!("bone {}", bone_label(&character.rig, bone)));
    let clip = clip.map(|(clip, name)| format!("clip {clip} `{name}`"));
    bone.into_iter()
        .chain(clip)
        .fold(fault.into(), Error::within)
}
