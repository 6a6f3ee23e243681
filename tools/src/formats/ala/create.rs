//! Names the files of a new model and its clips.

use super::model::place_for;
use super::version_of;
use crate::error::{GameFault, ensure};
use crate::formats::{Files, Plan};
use crate::text::shown;
use crate::{Result, naming};
use ossicle::ala::Version;
use ossicle_encoders::{Authored, Character, ala};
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
        Some(model) => {
            let mut authored = ala::author_clips(character, version, plan.tolerance)?;
            authored.model = Some(model.bytes.to_vec());
            authored
        }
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
    let model_path = match plan.model {
        Some(model) => place_for(model, output),
        None if is_model_name => output.into(),
        None => output.with_extension("alo"),
    };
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

/// What of a motion's name can stand between underscores in a file name.
fn action(name: &str) -> String {
    match naming::label(name).replace(['_', '-'], "") {
        action if action.is_empty() => "clip".into(),
        action => action.to_lowercase(),
    }
}
