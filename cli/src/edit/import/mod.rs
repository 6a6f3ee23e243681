//! Puts edited glTF animations back into the file that they were exported from.
//!
//! Nothing but the two files is needed. In order, it works out:
//!
//! 1. which animation is which take, and which node which bone (`pairing`);
//! 2. the scale, wrapper and bone axes that the glTF file uses (`alignment`);
//! 3. which values differ by more than rounding explains (`noise`);
//! 4. how its keys fall on the take's frames, and so the new motion (`timing`).

mod alignment;
mod noise;
mod original;
mod pairing;
mod puppet;
mod timing;

use crate::document::{Document, Edit, FitOptions, OpenOptions, Take, positive};
use crate::format::Format;
use crate::formats;
use crate::gltf::Asset;
use crate::source::Source;
use alignment::Alignment;
use anyhow::{Context, Result};
use original::Original;
use ossicle_encoders::Deviation;
use pairing::Renames;
use puppet::Puppet;
use timing::Sampler;

/// What an import cannot work out by itself.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The edited file's bone or clip A is the original's B, which may be a clip number; may repeat
    #[arg(long, value_name = "A=B", value_parser = pairing::parse_rename)]
    pub map: Vec<(String, String)>,
    /// The scale that it was exported at [default: measured from the bones]
    #[arg(long, value_name = "S", value_parser = positive)]
    pub scale: Option<f64>,
    /// How closely to fit.
    #[command(flatten)]
    pub fit: FitOptions,
    /// How to open the original.
    #[command(flatten)]
    pub open: OpenOptions,
}

/// The result of [`import()`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The whole new file: the original's bytes, if nothing was edited.
    pub bytes: Vec<u8>,
    /// One for each take that the glTF file has, in the original's order.
    pub takes: Vec<TakeReport>,
    /// What was assumed, resampled, lowered or could not be stored, a sentence each.
    pub notes: Vec<String>,
}

/// What became of one take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TakeReport {
    /// The take, as the original had it.
    pub take: Take,
    /// Whether it changed.
    pub outcome: Outcome,
    /// Its frames before and after.
    pub frames: (usize, usize),
    /// How far the new file is from the glTF file, in model space and the original's units.
    pub deviation: Deviation,
}

/// Whether a take changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It was not edited, and keeps its bytes.
    Unchanged,
    /// It was edited, and plays differently now.
    Changed,
    /// It was edited only in ways that the format cannot store.
    NotStored,
}

/// Makes `original` play the animations of `edited`, and changes only what was edited.
///
/// # Errors
/// If no animation or too few bones can be paired by name, a name is ambiguous, or the format
/// refuses the new motion.
pub fn import(edited: &Asset, original: &Source, options: &ImportOptions) -> Result<Imported> {
    let (document, open) = open_model_of(edited, original, options)?;
    let (rig, takes) = (document.model()?.rig, document.takes()?);
    let mut notes = document.warnings();
    let mut renames = Renames::new(&options.map);
    let bone_nodes = pairing::bones(edited, &rig, &mut renames, &mut notes)?;
    let pairs = pairing::takes(edited, &takes, &mut renames, &mut notes)?;
    renames.check_all_used()?;
    let (takes, animations): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let originals = Original::read_all(&*document, &rig, &takes, &options.open)?;

    let puppet = Puppet::new(edited, &rig, bone_nodes, document.format());
    notes.extend(puppet.unstorable(&animations));
    let pairs = animations.into_iter().zip(&originals);
    let alignment = Alignment::find(&puppet, pairs.clone(), options.scale);
    notes.extend_from_slice(&alignment.notes);

    let shell = (options.fit.shell_distance).unwrap_or(super::shell_distance(document.format()));
    let mut sampler = Sampler::new(&alignment, shell);
    let (mut reports, mut edits) = (Vec::new(), Vec::new());
    for (animation, original) in pairs {
        let (motion, deviation) = (sampler.read(animation, original))
            .with_context(|| format!("animation `{}`", animation.name))?;
        reports.push(original.report(&motion, deviation));
        edits.extend(original.edit(motion));
    }
    notes.extend(sampler.notes());

    let mut bytes = original.bytes.to_vec();
    if !edits.is_empty() {
        let rewritten = document.replace(&edits, &options.fit)?;
        notes.extend(rewritten.notes);
        bytes = rewritten.bytes;
        (formats::open(&original.with_bytes(bytes.as_slice()), &open))
            .and_then(|written| measure(&*written, &edits, &originals, &mut reports, shell))
            .context("reading the new file back")?;
    }
    Ok(Imported {
        bytes,
        takes: reports,
        notes,
    })
}

/// Opens `original` on the model whose takes `edited` has, and says how to open it so again.
fn open_model_of(
    edited: &Asset,
    original: &Source,
    options: &ImportOptions,
) -> Result<(Box<dyn Document>, OpenOptions)> {
    let first = formats::open(original, &options.open)?;
    let mut open = options.open.clone();
    open.format = Some(first.format());
    let has_takes = |document: &dyn Document| {
        let renames = &mut Renames::new(&options.map);
        let pairs =
            |takes: Vec<_>| pairing::takes(edited, &takes, renames, &mut Vec::new()).is_ok();
        document.takes().is_ok_and(pairs)
    };
    let holds_several_models = matches!(first.format(), Format::X8pc | Format::X8an);
    if holds_several_models && !has_takes(&*first) {
        for info in first.clips()? {
            let open = open.wanting(&[info.clip]);
            if let Ok(other) = formats::open(original, &open)
                && has_takes(&*other)
            {
                return Ok((other, open));
            }
        }
    }
    Ok((first, open))
}

/// Brings the reports of the edited takes up to date with what the `written` file really plays.
fn measure(
    written: &dyn Document,
    edits: &[Edit],
    originals: &[Original],
    reports: &mut [TakeReport],
    shell_distance: f64,
) -> Result<()> {
    let (rig, takes) = (written.model()?.rig, written.takes()?);
    for (report, original) in reports.iter_mut().zip(originals) {
        let Some(edit) = edits.iter().find(|edit| edit.take == original.take) else {
            continue;
        };
        let take = takes.iter().find(|take| take.name == edit.take.name);
        let stored = written.motion(take.context("a clip is gone")?)?;
        report.frames.1 = stored.frame_count();
        report.deviation = Deviation::between(&rig, &edit.motion, &stored, shell_distance);
        report.outcome = if stored == original.motion {
            Outcome::NotStored
        } else {
            Outcome::Changed
        };
    }
    Ok(())
}
