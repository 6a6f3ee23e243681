//! File names, which are all that ties a file of clips to its models.
//!
//! The game's `X8AN07.BIN` serves `X8PC07A.BIN`, `X8PC07B.BIN` and so on. Any other `NAME.EXT`
//! serves `NAME.model.x8pc` or `NAME.x8pc`.

use crate::naming::folded;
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

/// Where the model at `old` goes, for a version of its clips at `clips`.
pub(in crate::formats) fn model_version(old: &Path, clips: &Path) -> PathBuf {
    match (
        split_model_name(&folded(old)),
        character_of_clips(&folded(clips)),
    ) {
        (Some((was, _)), Some(character)) if was == character => {
            clips.with_file_name(old.file_name().unwrap_or_default())
        }
        (Some((_, letter)), Some(character)) => clips
            .with_file_name(format!("x8pc{character}{}.bin", char::from(letter)).to_uppercase()),
        _ => model_for(clips),
    }
}

/// Where the clips at `old` go, for a version of their model at `model`.
pub(in crate::formats) fn clips_version(old: &Path, model: &Path) -> PathBuf {
    let (own, name) = (old.file_name().unwrap_or_default(), folded(model));
    let wanted = clips_name(&name);
    match split_model_name(&name) {
        _ if wanted == folded(old) => model.with_file_name(own),
        Some(_) => model.with_file_name(wanted.to_uppercase()),
        None if name.ends_with(MODEL_EXTENSION) => model.with_extension("").with_extension("x8an"),
        None => model.with_extension("x8an"),
    }
}

/// The lower-case name of the clips that serve the model called `name`.
pub(super) fn clips_name(name: &str) -> String {
    if let Some((character, _)) = split_model_name(name) {
        return format!("x8an{character}.bin");
    }
    let plain = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let stem = name
        .strip_suffix(MODEL_EXTENSION)
        .and_then(|it| it.strip_suffix('.'));
    format!("{}.x8an", stem.unwrap_or(plain))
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
    let is_word = code.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_word.then(|| (&code[..code.len() - 1], letter))
}
