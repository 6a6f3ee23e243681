//! Writing files whole or not at all.

use crate::lgp::Archive;
use crate::source::Source;
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, HashSet};
use std::fs::{self, OpenOptions};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Files that are written aside, and put in place together by [`commit`](Self::commit).
pub(crate) struct Outputs {
    overwrite_inputs: bool,
    inputs: HashSet<PathBuf>,
    staged: Vec<(TempPath, PathBuf)>,
}

impl Outputs {
    /// `force` allows an input to be overwritten.
    pub(crate) fn new(force: bool) -> Self {
        Self {
            overwrite_inputs: force,
            inputs: HashSet::new(),
            staged: Vec::new(),
        }
    }

    /// Marks `paths` as inputs.
    pub(crate) fn protect(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.inputs.extend(
            paths
                .into_iter()
                .filter_map(|path| fs::canonicalize(path).ok()),
        );
    }

    /// Marks `source` as an input, with the neighbours that have been read through it so far.
    pub(crate) fn protect_source(&mut self, source: &Source) {
        self.protect(source.files_read());
    }

    /// Stages `bytes` for `path`, making its folder if need be.
    pub(crate) fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.add_with(path, |file| Ok(file.write_all(bytes)?))
    }

    /// Stages `bytes` as the new content of `source`. An archive member bound for an `.lgp` file
    /// takes the rest of its archive along.
    pub(crate) fn add_version_of(
        &mut self,
        source: &Source,
        path: &Path,
        bytes: Vec<u8>,
    ) -> Result<()> {
        match source.archive_path() {
            Some(archive) if Archive::is_named_like_one(path) => {
                let replaced = BTreeMap::from([(source.path.clone(), bytes)]);
                self.add_with(path, |file| {
                    Archive::open(archive)?.write_replacing(&replaced, file)
                })
            }
            _ => self.add(path, &bytes),
        }
    }

    /// Stages whatever `write` writes for `path`.
    pub(crate) fn add_with(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        // Through a link, it is the file linked to that is replaced.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let temporary =
            stage(&target, write).with_context(|| format!("cannot write {}", path.display()))?;
        self.staged.push((temporary, target));
        Ok(())
    }

    /// Puts every staged file in place, unless one would overwrite an input.
    pub(crate) fn commit(self) -> Result<()> {
        let mut targets = HashSet::new();
        for (_, target) in &self.staged {
            ensure!(
                targets.insert(target),
                "two outputs would both be {}",
                target.display()
            );
            if self.inputs.contains(target) && !self.overwrite_inputs {
                bail!(
                    "{} is an input: pass --force to overwrite it",
                    target.display()
                );
            }
        }
        self.staged.into_iter().try_for_each(|(temporary, target)| {
            temporary
                .persist(&target)
                .with_context(|| format!("cannot write {}", target.display()))
        })
    }
}

fn stage(target: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<TempPath> {
    let existing = fs::metadata(target).ok();
    ensure!(
        existing.as_ref().is_none_or(|existing| existing.is_file()),
        "it is not a regular file"
    );
    let folder = Path::new(".").join(target.parent().context("it names no file")?);
    fs::create_dir_all(&folder)?;
    // Opened as any new file is, because a temporary file's default mode shuts out other users.
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let (file, temporary) = tempfile::Builder::new()
        .make_in(&folder, create)?
        .into_parts();
    if let Some(existing) = existing {
        file.set_permissions(existing.permissions())?;
    }
    let mut buffered = BufWriter::new(&file);
    write(&mut buffered)?;
    buffered.flush()?;
    file.sync_data()?;
    Ok(temporary)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_part_way_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("clip");
        fs::write(&path, "old").unwrap();
        let mut outputs = Outputs::new(false);
        outputs.add(&folder.path().join("other"), b"new").unwrap();
        let failure = outputs.add_with(&path, |file| {
            file.write_all(&[0; 100_000])?;
            Err(std::io::Error::from(std::io::ErrorKind::StorageFull).into())
        });
        assert!(format!("{:#}", failure.unwrap_err()).ends_with("clip: no storage space"));
        drop(outputs);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn an_input_is_overwritten_only_by_force_under_any_spelling() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("clip");
        for (force, expected) in [(false, "old"), (true, "new")] {
            fs::write(&path, "old").unwrap();
            let mut outputs = Outputs::new(force);
            outputs.protect([&path]);
            outputs.add(&folder.path().join("./clip"), b"new").unwrap();
            assert_eq!(outputs.commit().is_ok(), force);
            assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        }
    }
}
