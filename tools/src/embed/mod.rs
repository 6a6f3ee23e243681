//! A character as constants, for a program to carry in flash.

mod arrays;
mod c;
mod constants;
mod mesh;
mod names;
mod rust;

pub use constants::{Clip, Constants};
pub use mesh::Mesh;

use crate::convert::{self, ConvertOptions, scale};
use crate::document::{OpenOptions, Takes};
use crate::error::{Cause, Within, ensure};
use crate::format::Family;
use crate::text::shown;
use crate::{ClipReport, Curves, Document, Format, Note, Result, Source, Textures, formats};
use ossicle_encoders::glam::DAffine3;
use ossicle_encoders::{Character, Rig, name_to_bytes};
use std::path::PathBuf;

/// A figure is scaled until it reaches no further than this, which leaves room to move its limbs.
const LONGEST_REACH: f64 = 16384.0;
/// It is also scaled until it is this large, which is 32,768 steps of 16.16.
const SMALLEST_SIZE: f64 = 0.5;

/// What to embed, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct EmbedOptions {
    /// The format of the clips. By default a game file keeps its own, and glTF becomes ACL.
    pub to: Option<Format>,
    /// Whether to embed the mesh too.
    pub has_mesh: bool,
    /// The clips of each file, and how to read and convert them.
    pub convert: ConvertOptions,
}

/// A character, and what became of its clips.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Embedded {
    /// What to write.
    pub constants: Constants,
    /// Empty if the clips kept their stored values.
    pub clips: Vec<ClipReport>,
    /// What was assumed, adapted or left out.
    pub notes: Vec<Note>,
}

/// An opened file, and what is wanted of it.
struct Input<'a> {
    source: &'a Source,
    document: Box<dyn Document>,
    takes: Takes,
}

/// Embeds the clips of `sources`, which share a skeleton, and the mesh of the first.
///
/// Clips keep their stored values unless they change format, are given a scale or an error, or
/// would leave the player's range.
///
/// # Errors
/// If a file cannot be read or converted, the skeletons differ, or the scale given does not fit.
pub fn embed(sources: &[Source], options: &EmbedOptions) -> Result<Embedded> {
    let ConvertOptions {
        clips,
        scale,
        write,
        open,
    } = &options.convert;
    let open = |source| {
        let document = formats::open(source, open)?;
        let takes = document.takes(clips)?.selected(clips)?;
        Ok(Input {
            source,
            document,
            takes,
        })
    };
    let inputs = Vec::from_iter(sources.iter().map(|source| within(source, open(source))));
    let inputs = inputs.into_iter().collect::<Result<Vec<_>>>()?;
    let first = inputs.first().ok_or(Cause::NothingToPlay)?;
    let from = first.document.format();
    let other = inputs.iter().find(|input| input.document.format() != from);
    if let (Some(other), None) = (other, options.to) {
        return within(
            other.source,
            Err(Cause::MixedFormats(other.document.format(), from).into()),
        );
    }
    let to = options.to.unwrap_or(if from == Format::Gltf {
        Format::Acl
    } else {
        from
    });
    if to == from && other.is_none() && scale.is_none() && write.tolerance.max_error.is_none() {
        match as_stored(&inputs, options.has_mesh) {
            Err(error) if matches!(error.cause(), Cause::PastFixedPoint) => {}
            embedded => return embedded,
        }
    }
    converted(&inputs, to, options)
}

/// As [`embed`], for a character in any axes.
///
/// # Errors
/// If it cannot be converted, or the scale given does not fit.
pub fn embed_character(character: &Character, options: &EmbedOptions) -> Result<Embedded> {
    character.check()?;
    let curves = character.motions.iter().map(|_| None).collect();
    write(
        character,
        curves,
        options.to.unwrap_or(Format::Acl),
        options,
    )
}

fn within<T>(source: &Source, result: Result<T>) -> Result<T> {
    result.within(shown(&source.path))
}

fn as_stored(inputs: &[Input<'_>], has_mesh: bool) -> Result<Embedded> {
    let (first, mut notes) = (&inputs[0], Vec::new());
    let mut constants = within(first.source, Constants::new(&*first.document, &first.takes))?;
    for input in &inputs[1..] {
        let more = within(input.source, Constants::new(&*input.document, &input.takes))?;
        within(
            input.source,
            constants.append(more, &shown(&first.source.path)),
        )?;
    }
    inputs
        .iter()
        .for_each(|input| notes.extend_from_slice(&input.takes.notes));
    if has_mesh {
        let mut mesh = || {
            let rig = first.document.rig(&first.takes)?;
            let bones =
                Vec::from_iter((0..rig.bone_count()).map(|bone| (bone, DAffine3::IDENTITY)));
            Mesh::new(
                &first
                    .document
                    .meshes(&first.takes, &rig, Textures::Read, &mut notes)?,
                &rig,
                &bones,
            )
        };
        constants.mesh = Some(within(first.source, mesh())?);
    }
    within(first.source, constants.check_range())?;
    Ok(Embedded {
        constants,
        clips: Vec::new(),
        notes,
    })
}

fn converted(inputs: &[Input<'_>], to: Format, options: &EmbedOptions) -> Result<Embedded> {
    let (mut notes, mut curves, mut events) = (Vec::new(), Vec::new(), Vec::new());
    let mut all: Option<Character> = None;
    for Input {
        source,
        document,
        takes,
    } in inputs
    {
        let mut add = || {
            ensure!(
                !takes.notes.contains(&Note::Additive),
                crate::error::GameFault::Additive
            );
            convert::check_size(takes, to, &options.convert)?;
            let textures = Textures::read_if(options.has_mesh && all.is_none());
            let character = document.character_with(takes, textures, &mut notes)?;
            for take in &takes.list {
                curves.push(document.curves(take));
                events.push((take.rate, document.events(take)?));
            }
            match &mut all {
                None => all = Some(character),
                Some(all) => {
                    let is_same =
                        all.axes == character.axes && have_same_bones(&all.rig, &character.rig);
                    ensure!(is_same, Cause::OtherSkeleton(shown(&inputs[0].source.path)));
                    all.motions.extend(character.motions);
                }
            }
            Ok(())
        };
        within(source, add())?;
    }
    let mut embedded = within(
        inputs[0].source,
        write(&all.ok_or(Cause::NothingToPlay)?, curves, to, options),
    )?;
    for (clip, (rate, events)) in embedded.constants.clips.iter_mut().zip(events) {
        let factor = clip.timeline.rate.to_fixed().to_num::<f64>() / rate;
        clip.events = events;
        clip.events
            .iter_mut()
            .for_each(|event| event.frame = (f64::from(event.frame) * factor).round() as u32);
    }
    embedded.notes.splice(..0, notes);
    Ok(embedded)
}

fn have_same_bones(first: &Rig, second: &Rig) -> bool {
    let mut pairs = first.bones().iter().zip(second.bones());
    first.bone_count() == second.bone_count()
        && pairs.all(|(a, b)| (&a.name, a.parent) == (&b.name, b.parent))
}

/// Converts `source` in memory, and embeds what comes of it.
fn write(
    source: &Character,
    curves: Vec<Option<Box<dyn Curves + '_>>>,
    to: Format,
    options: &EmbedOptions,
) -> Result<Embedded> {
    let (mut convert, mut notes) = (options.convert.clone(), Vec::new());
    let scale = *convert
        .scale
        .get_or_insert_with(|| fitting_scale(source, to, &mut notes));
    // No game plays these files, so neither its memory nor its rate binds them.
    convert.write.ignores_game_limits = to.family() == Family::Ff7;
    if to.fixed_rate().is_some() {
        convert
            .open
            .rate
            .get_or_insert_with(|| convert::rate_for_all(source, &curves));
    }
    let mut character = Character::new(source.rig.clone(), source.axes);
    character.motions.clone_from(&source.motions);
    let output = convert::write(
        &character,
        curves,
        None,
        to,
        &PathBuf::from(to.usual_name("embedded")),
        &convert,
    )?;

    let open = OpenOptions {
        format: Some(to),
        rate: to.fixed_rate().and(convert.open.rate),
        ..OpenOptions::default()
    };
    let mut written: Option<Constants> = None;
    for file in Source::together(&output.files) {
        if written
            .as_ref()
            .is_some_and(|it| it.clips.len() == source.motions.len())
        {
            break;
        }
        let document = formats::open(&file, &open)?;
        for takes in document.models()? {
            let more = Constants::new(&*document, &takes)?;
            match &mut written {
                Some(all) => all.append(more, "the first clip")?,
                None => written = Some(more),
            }
        }
    }
    let mut constants = written.ok_or(Cause::NothingToPlay)?;
    constants.axes = to
        .axes()
        .with_units_per_metre(scale * source.axes.units_per_metre);
    for (clip, motion) in constants.clips.iter_mut().zip(&source.motions) {
        (clip.name, clip.loops) = (motion.name.clone(), motion.seam.is_some());
    }
    // An ALA clip is bound by the names that it stores.
    for (bone, &(number, _)) in source.rig.bones().iter().zip(&output.written_bones) {
        if to.family() != Family::Ala && !bone.name.is_empty() {
            constants.bone_names[number] = name_to_bytes(&bone.name);
        }
    }
    if options.has_mesh {
        (character.meshes, character.motions) = (source.meshes.clone(), Vec::new());
        let character = character.carried(&constants.axes);
        constants.mesh = Some(Mesh::new(
            &character.meshes,
            &character.rig,
            &output.written_bones,
        )?);
    }
    constants.check_range()?;
    notes.extend(output.notes);
    Ok(Embedded {
        constants,
        clips: output.clips,
        notes,
    })
}

/// The scale that keeps the size in metres, halved or doubled until it suits 16.16.
fn fitting_scale(character: &Character, to: Format, notes: &mut Vec<Note>) -> f64 {
    let natural = to.axes().units_per_metre / character.axes.units_per_metre;
    let (size, reach) = (
        character.rig.size() * natural,
        scale::reach(character) * natural,
    );
    let doublings = if size > 0.0 {
        (SMALLEST_SIZE / size).log2().ceil().max(0.0)
    } else {
        0.0
    };
    let scale = natural * doublings.min((LONGEST_REACH / reach).log2().floor()).exp2();
    notes.extend((scale != natural).then_some(Note::ScaledForPlayer(scale, natural)));
    scale
}
