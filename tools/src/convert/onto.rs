//! A glTF file's clips for a model that already exists.

use super::{ConvertOptions, check_size, write};
use crate::error::{Cause, Within, ensure};
use crate::format::Family;
use crate::formats::Model;
use crate::text::shown;
use crate::{Document, Format, Output, Result, Source, gltf, import};
use ossicle::Seam;
use ossicle_encoders::Rig;
use std::path::Path;

/// Writes the clips of `source` with the model at `model_path`. An `.alo` stays as it is.
pub(super) fn model(
    source: &Source,
    model_path: &Path,
    to: Format,
    path: &Path,
    options: &ConvertOptions,
) -> Result<Output> {
    let (file, mut notes) = (gltf::File::open(source, &options.open)?, Vec::new());
    let name = format!("the model {}", shown(model_path));
    let model_file = source.companion(model_path).within(&name)?;
    let model = Model::read(&model_file, to, &mut notes).within(&name)?;
    let mut options = options.clone();
    ensure!(
        options.scale.is_none() || model.format == Format::Gltf,
        Cause::FlagRefused("--scale", "a game's model, which sets the size")
    );
    if model.format.family() == to.family() {
        options.scale = Some(1.0);
    }

    let mut takes = file.takes(&options.clips)?.selected(&options.clips)?;
    (takes.bone_count, takes.vertex_count) = (model.character.rig.bone_count(), 0);
    check_size(&takes, to, &options)?;
    file.check_nodes(&takes)?;
    let animations = Vec::from_iter(
        takes
            .list
            .iter()
            .map(|take| &file.asset.animations[take.index]),
    );
    notes.extend(
        animations
            .iter()
            .filter_map(|animation| animation.late_start()),
    );
    let mut character = model.character.clone();
    let mut bones = character.rig.bones().to_vec();
    (bones.iter_mut().zip(&model.former_names)).for_each(|(bone, name)| bone.name.clone_from(name));
    character.rig = Rig::new(bones)?;

    let kept = Some(&model_file).filter(|_| model.is_alo && to.family() == Family::Ala);
    let written = import::onto(&file.asset, &animations, &model, &mut notes, |curves| {
        for (take, curves) in takes.list.iter().zip(&curves) {
            let mut motion = curves.sampled(take.rate, None).named(&take.name);
            motion.seam =
                (motion.seam_by_poses(&character.rig)).filter(|&seam| seam == Seam::Closed);
            character.motions.push(motion);
        }
        write(
            &character,
            curves.into_iter().map(Some).collect(),
            kept,
            to,
            path,
            &options,
        )
    });
    // The outer error is from pairing the bones, and the inner one from writing.
    let mut output = written.within(format_args!("it does not fit {name}"))??;
    // A file of the model that is already in its place need not be written.
    let is_there = |path: &Path, bytes: &[u8]| {
        bytes == &*model_file.bytes && Source::read(path).is_ok_and(|there| *there.bytes == *bytes)
    };
    output.files.retain(|(path, bytes)| !is_there(path, bytes));
    output.notes.splice(..0, notes);
    Ok(output)
}
