//! Names the files of a new model and its clips.

use super::model::place_for;
use super::version_of;
use crate::error::{GameFault, ensure};
use crate::formats::{Files, Plan};
use crate::text::shown;
use crate::{Result, Source, naming};
use ossicle::ala::Version;
use ossicle_encoders::glam::DAffine3;
use ossicle_encoders::{Authored, Character, Note, ala};
use std::collections::HashMap;

/// The first motion goes to the output, the others to `<stem>_<action>_<nn>.ala`, and the model to
/// `<stem>.alo` with its textures.
pub(in crate::formats) fn author(
    character: &Character,
    plan: Plan<'_>,
) -> Result<(Files, Authored)> {
    let output = plan.output;
    let is_model_name = (output.extension()).is_some_and(|it| it.eq_ignore_ascii_case("alo"));
    ensure!(
        !is_model_name || character.motions.is_empty(),
        GameFault::ClipNamedAsModel(shown(output))
    );
    let version = version_of(plan.format).unwrap_or(Version::Two);
    let mut authored = match plan.model {
        Some(model) => clips_for(model, character, version, plan)?,
        None => ala::author(character, version, plan.tolerance)?,
    };

    let mut uses = HashMap::new();
    let later_paths = character.motions.iter().skip(1).map(|motion| {
        let action = action(&motion.name);
        let number = uses
            .entry(action.clone())
            .and_modify(|it| *it += 1)
            .or_insert(0);
        naming::labelled(output, &format!("{action}_{number:02}"), "ala")
    });
    let paths = [output.into()].into_iter().chain(later_paths);
    let model_path = plan.model.map_or(output.with_extension("alo"), |model| {
        place_for(model, output)
    });
    let model = authored.model.take().map(|bytes| (model_path, bytes));
    let textures =
        (authored.textures.drain(..)).map(|(name, bytes)| (output.with_file_name(name), bytes));
    let files = paths
        .zip(authored.animations.drain(..))
        .chain(model)
        .chain(textures)
        .collect();
    Ok((files, authored))
}

/// The clips of `character`, with its bones' own numbers, and `model` as it is.
fn clips_for(
    model: &Source,
    character: &Character,
    version: Version,
    plan: Plan<'_>,
) -> Result<Authored> {
    let (mut authored, count) = (Authored::default(), character.rig.bone_count());
    for (number, motion) in character.motions.iter().enumerate() {
        let in_clip = |error: ossicle_encoders::Error| error.in_clip(number);
        let clip = ala::fit(&character.rig, motion, version, plan.tolerance)
            .map_err(in_clip)?
            .clip;
        if clip.bones.iter().any(|bone| bone.scale.keys.is_some()) {
            authored
                .notes
                .push(Note::InClip(number, Box::new(Note::ScaleAnimated)));
        }
        authored.animations.push(clip.encode().map_err(in_clip)?);
    }
    authored.model = Some(model.bytes.to_vec());
    (authored.bone_numbers, authored.bone_frames) =
        (Vec::from_iter(0..count), vec![DAffine3::IDENTITY; count]);
    Ok(authored)
}

/// What of a motion's name can stand between underscores in a file name.
fn action(name: &str) -> String {
    match naming::label(name).replace(['_', '-'], "") {
        action if action.is_empty() => "clip".into(),
        action => action.to_lowercase(),
    }
}
