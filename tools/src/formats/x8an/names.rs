//! File names, which are all that ties a file of clips to its models.
//!
//! The game's `X8AN07.BIN` serves `X8PC07A.BIN`, `X8PC07B.BIN` and so on. Any other `NAME.EXT`
//! serves `NAME.model.x8pc` or `NAME.x8pc`.

use crate::{Format, Source};
use std::path::{Path, PathBuf};

/// Not plain `x8pc`, which may be the same scene converted to a model of its own.
const MODEL_EXTENSION: &str = "model.x8pc";

/// What a lower-case `name` says that its file is.
pub(super) fn format_of(name: &str) -> Option<Format> {
    let kinds = [("x8an", Format::X8an), ("x8pc", Format::X8pc)];
    let (stem, extension) = name.rsplit_once('.')?;
    let fits = |kind| extension == kind || (extension == "bin" && stem.starts_with(kind));
    kinds
        .into_iter()
        .find_map(|(kind, format)| fits(kind).then_some(format))
}

/// Where to write the model of the clips at `path`.
pub(super) fn model_for(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match character_of_clips(&name.to_lowercase()) {
        Some(character) => path.with_file_name(format!("X8PC{character}A.BIN").to_uppercase()),
        None => path.with_extension(MODEL_EXTENSION),
    }
}

/// The lower-case names that models of `clips` may have beside it, best first.
pub(super) fn models_beside(clips: &Source) -> Vec<String> {
    let name = clips.name();
    if let Some(character) = character_of_clips(&name) {
        return models_of(character, clips);
    }
    let with = |extension| {
        Path::new(&name)
            .with_extension(extension)
            .display()
            .to_string()
    };
    vec![with(MODEL_EXTENSION), with("x8pc")]
}

/// The groups that the letter of `model` may stand for, likeliest first; `None` if it has none.
///
/// A letter with no model file has no group, so only a whole set of files shows which are skipped.
pub(super) fn groups_of(model: &Source, group_count: usize) -> Option<Vec<usize>> {
    let name = model.name();
    let (character, letter) = split_model_name(&name)?;
    let siblings = models_of(character, model);
    let mut groups = vec![usize::from(letter - b'a')];
    groups.extend(siblings.iter().position(|sibling| *sibling == name));
    if siblings.len() == group_count {
        groups.reverse();
    }
    Some(groups)
}

fn models_of(character: &str, beside: &Source) -> Vec<String> {
    let serves = |name: &&str| split_model_name(name).is_some_and(|(found, _)| found == character);
    let prefix = format!("x8pc{character}");
    let names = beside.neighbour_names(&prefix);
    names.filter(serves).map(String::from).collect()
}

fn character_of_clips(name: &str) -> Option<&str> {
    let character = name.strip_prefix("x8an")?.strip_suffix(".bin")?;
    character
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric())
        .then_some(character)
}

fn split_model_name(name: &str) -> Option<(&str, u8)> {
    let code = name.strip_prefix("x8pc")?.strip_suffix(".bin")?;
    let letter = code.bytes().last().filter(u8::is_ascii_lowercase)?;
    Some((&code[..code.len() - 1], letter))
}
