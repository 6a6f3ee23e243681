//! glTF or any format to any format.

use crate::document::{Extent, FitOptions, OpenOptions, check_takes, positive, select_takes};
use crate::format::Format;
use crate::gltf::{self, Asset};
use crate::source::Source;
use crate::{formats, limits};
use anyhow::Result;
use ossicle_encoders::{Axes, Deviation, Scene, Trs};
use std::path::{Path, PathBuf};

/// The largest coordinate of the consoles' formats, which is also the largest that the players hold.
const FIXED_POINT_RANGE: f64 = 32767.0;

/// What to convert, and how.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// Only this clip; may repeat
    #[arg(long = "clip", value_name = "N")]
    pub clips: Vec<usize>,
    /// Output units to one input unit [default: keeps the size in metres, if that fits]
    #[arg(long, value_name = "S", value_parser = positive)]
    pub scale: Option<f64>,
    /// How closely to fit.
    #[command(flatten)]
    pub fit: FitOptions,
    /// How to open the input. Its rate is also the output's, where that stores none.
    #[command(flatten)]
    pub open: OpenOptions,
}

/// The result of [`convert()`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Converted {
    /// Each file's path and content.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// Each clip's name and worst error, in the output's units. Empty if nothing was requantised.
    pub deviations: Vec<(String, Deviation)>,
    /// What was scaled, resampled, adapted or left out, a sentence each.
    pub notes: Vec<String>,
    /// The files that were read.
    pub inputs: Vec<PathBuf>,
}

/// Converts `source` to files of the format `to`, at and beside `output`.
///
/// # Errors
/// If the input cannot be read, or the target cannot express its rig or motion.
pub fn convert(
    source: &Source,
    to: Format,
    output: &Path,
    options: &ConvertOptions,
) -> Result<Converted> {
    let mut converted = Converted::default();
    let rate = unstored_rate(to).map(|default| options.open.rate.unwrap_or(default));
    let (mut scene, axes) = if gltf::recognize(source) {
        let asset = Asset::open(source)?;
        let (scene, notes) = asset.scene(&options.clips, rate.or(options.open.rate))?;
        converted.notes = notes;
        converted.inputs = [asset.files(), &source.files_read()].concat();
        (scene, Axes::GLTF)
    } else {
        let document = formats::open(source, &options.open.wanting(&options.clips))?;
        let chosen = match options.clips[..] {
            [] => Vec::new(),
            _ => select_takes(&*document, &options.clips)?,
        };
        if options.scale.is_none()
            && let Some(created) = document.transcode(&chosen, to, output, &options.fit)?
        {
            return Ok(Converted {
                files: created.files,
                notes: created.notes,
                inputs: source.files_read(),
                ..converted
            });
        }
        let takes = select_takes(&*document, &options.clips)?;
        if let Some(rate) = rate {
            let resampled = |it: Extent| (it.bones, (it.frames as f64 * rate / it.rate) as u64);
            limits::check_motions(check_takes(&*document, &takes)?.into_iter().map(resampled))?;
        }
        let scene = super::scene(&*document, &takes)?;
        converted.notes = document.warnings();
        converted.inputs = source.files_read();
        (scene, document.format().axes())
    };
    if let Some(rate) = rate {
        resample(&mut scene, rate, &mut converted.notes);
    }
    let scale =
        (options.scale).unwrap_or_else(|| fitting_scale(&scene, &axes, to, &mut converted.notes));
    let scene = scene.carried(
        &axes.with_units_per_metre(1.0),
        &to.axes().with_units_per_metre(scale),
    );

    let created = formats::create(&scene, to, output, &options.fit)
        .map_err(|error| with_names(error, &scene))?;
    let names = scene.motions.into_iter().map(|motion| motion.name);
    converted.deviations = names.zip(created.deviations).collect();
    converted.notes.extend(created.notes);
    converted.files = created.files;
    Ok(converted)
}

/// An encoder knows clips and bones by number, and the user by name.
fn with_names(error: anyhow::Error, scene: &Scene) -> anyhow::Error {
    let Some(ossicle_encoders::Error { clip, bone, .. }) = error.downcast_ref() else {
        return error;
    };
    let clip = clip.and_then(|clip| Some(&scene.motions.get(clip)?.name));
    let bone = bone.and_then(|bone| Some(&scene.model.rig.bones().get(bone)?.name));
    let names = [bone, clip]
        .into_iter()
        .flatten()
        .filter(|name| !name.is_empty());
    names.fold(error, |error, name| error.context(format!("`{name}`")))
}

/// The rate that `format` is played at, if its files store none.
pub(super) fn unstored_rate(format: Format) -> Option<f64> {
    let rate = match format {
        Format::Ff7 | Format::Ff7Psx => ossicle::ff7::DEFAULT_RATE,
        Format::X8an | Format::X8pc => ossicle::x8an::DEFAULT_RATE,
        _ => return None,
    };
    Some(rate.to_fixed().to_num())
}

fn resample(scene: &mut Scene, rate: f64, notes: &mut Vec<String>) {
    let mut old_rate = None;
    for motion in &mut scene.motions {
        if (motion.rate / rate - 1.0).abs() > 1e-6 {
            old_rate = Some(motion.rate);
            *motion = motion.resampled(rate);
        }
    }
    notes.extend(old_rate.map(|old| {
        format!("resampled from {old} to {rate} frames a second; --rate chooses another")
    }));
}

/// The scale that keeps the size in metres, halved until the scene is in the target's range.
fn fitting_scale(scene: &Scene, axes: &Axes, to: Format, notes: &mut Vec<String>) -> f64 {
    let natural = to.axes().units_per_metre / axes.units_per_metre;
    let stores_floats = unstored_rate(to).is_none();
    let excess = reach(scene) * natural / FIXED_POINT_RANGE;
    if stores_floats || excess <= 1.0 {
        return natural;
    }
    let scale = natural / excess.log2().ceil().exp2();
    notes.push(format!(
        "scaled by {scale}, as it does not fit the range of {to} at {natural}; --scale chooses another"
    ));
    scale
}

/// A bound on every coordinate that a format may store: of a bone or a vertex, from the origin or
/// from another bone.
fn reach(scene: &Scene) -> f64 {
    let rig = &scene.model.rig;
    let rest = rig.rest_pose();
    let poses = scene.motions.iter().flat_map(|motion| motion.poses());
    let bone_offsets = |pose: &[Trs]| {
        let in_model = rig
            .to_model_space(pose)
            .into_iter()
            .map(|at| at.translation);
        Vec::from_iter(in_model.chain(pose.iter().map(|local| local.translation)))
    };
    let at_rest = rig.to_model_space(&rest);
    let vertices = scene.model.meshes.iter().flat_map(|mesh| &mesh.vertices);
    let vertex_offsets = vertices.flat_map(|vertex| {
        let bone = at_rest[vertex.main_bone()].translation;
        [vertex.position, vertex.position - bone]
    });
    (poses.chain([rest.as_slice()]).flat_map(bone_offsets))
        .chain(vertex_offsets)
        .fold(0.0, |reach, offset| offset.length().max(reach))
}
