//! A new version of a file, with the files that change along with it.

use super::{Files, table, x8an};
use crate::document::Take;
use crate::staging::{self, Staging};
use crate::{Format, Result, Source, naming};
use std::path::{Path, PathBuf};

/// Adds to the `changed` files a copy of each that a new version has in any case: `source` itself,
/// first; or for a model whose clips are files apart, those of `takes`.
pub(crate) fn complete(
    changed: &mut Files,
    source: &Source,
    format: Format,
    takes: &[Take],
) -> Result<()> {
    let has = |files: &Files, path: &Path| files.iter().any(|(changed, _)| changed == path);
    if format != Format::Alo {
        if !has(changed, &source.path) {
            changed.push((source.path.clone(), source.bytes.to_vec()));
        }
        changed.sort_by_key(|(path, _)| *path != source.path);
        return Ok(());
    }
    for path in takes.iter().filter_map(|take| take.file.as_deref()) {
        if !has(changed, path) {
            let copy = source.neighbour(&naming::folded(path))?;
            changed.extend(copy.map(|copy| (path.into(), copy.bytes.to_vec())));
        }
    }
    Ok(())
}

/// Stages `files`, which were rewritten from `source` and its neighbours, as a version at `path`.
/// It gives the path of each.
///
/// `source` goes to `path`, and its partners beside that, under the names by which it finds them.
/// Skeleton tables are copied along. If `path` is a folder, as it is for the clips of an `.alo`,
/// every file keeps its name.
///
/// # Errors
/// If a file cannot be written.
pub fn stage_version(
    staging: &mut Staging,
    source: &Source,
    format: Format,
    files: &[(PathBuf, Vec<u8>)],
    path: &Path,
) -> Result<Vec<PathBuf>> {
    let is_one_clip = files.len() == 1 && naming::folded(path).ends_with(".ala");
    let is_folder = staging::is_folder(path) || format == Format::Alo && !is_one_clip;
    let mut targets = Vec::new();
    for (old_path, bytes) in files {
        let mut old = source.clone();
        old.path.clone_from(old_path);
        let (target, format) = match format {
            Format::X8an if *old_path != source.path => {
                (x8an::model_version(old_path, path), Format::X8pc)
            }
            Format::X8pc if *old_path != source.path => {
                (x8an::clips_version(old_path, path), Format::X8an)
            }
            _ => (path.into(), format),
        };
        let target = match is_folder {
            true => path.join(old_path.file_name().unwrap_or_default()),
            false => target,
        };
        match *old_path == source.path {
            true => staging.add_version_of(source, &target, bytes.clone())?,
            false => staging.add(&target, bytes)?,
        }
        let is_archived =
            staging::is_archive(&target) || staging::split_at_archive(&target).is_some();
        if !is_archived && let Some(table) = source.neighbour(&table::name_beside(&old, format))? {
            staging.add(&table::path_beside(&target, format), &table.bytes)?;
        }
        targets.push(target);
    }
    staging.protect(source.files_read());
    Ok(targets)
}
