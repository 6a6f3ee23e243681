//! Writing files whole or not at all, and destroying none that the user did not name.
//!
//! Everything that can fail is done on temporary files beside their targets. Only then are they
//! renamed into place.

mod archives;
mod litter;
mod lock;

pub use litter::abandon_and;
pub(crate) use litter::is_leftover;

use crate::error::{FileFault, Within, ensure};
use crate::lgp::Archive;
use crate::text::shown;
use crate::{Note, Result, Source, naming};
use archives::ArchiveEdit;
use litter::Litter;
use lock::Lock;
use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf, is_separator};

/// Files that are written aside, and put in place together by [`commit`](Self::commit).
pub struct Staging {
    /// The one file that the user named, as it is on disk.
    named: PathBuf,
    force: bool,
    inputs: HashSet<PathBuf>,
    files: Vec<Staged>,
    /// By the archive's path on disk.
    archives: BTreeMap<PathBuf, ArchiveEdit>,
    litter: Litter,
}

struct Staged {
    temporary: PathBuf,
    target: PathBuf,
    /// Whether what it replaces may go with no copy kept.
    is_named: bool,
}

impl Staged {
    /// The target, in one letter case if its folder takes all for one, as on Windows and macOS.
    fn identity(&self) -> PathBuf {
        match self.temporary.with_extension("TMP").exists() {
            true => naming::fold(self.target.as_os_str()).into(),
            false => self.target.clone(),
        }
    }
}

impl Staging {
    /// For a run whose output is `named`. `force` lets it replace an input or a write-protected
    /// file, and keep no copy of what it replaces.
    pub fn new(named: &Path, force: bool) -> Self {
        Self {
            named: on_disk(named),
            force,
            inputs: HashSet::new(),
            files: Vec::new(),
            archives: BTreeMap::new(),
            litter: Litter::default(),
        }
    }

    /// Marks `paths` as inputs.
    pub fn protect(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        let found = paths.into_iter().flat_map(fs::canonicalize);
        self.inputs.extend(found);
    }

    /// Stages `bytes` for `path`, which may be a member of an archive.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.add_with(path, |file| Ok(file.write_all(bytes)?))
    }

    /// Stages whatever `write` writes for `path`, making its folder if need be.
    pub fn add_with(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let is_named = on_disk(path) == self.named;
        if let Some((archive, member)) = split_at_archive(path) {
            let mut bytes = Vec::new();
            write(&mut bytes)?;
            return self.edit(archive).put(member, bytes, is_named);
        }
        let stage = || {
            ensure!(!is_folder(path), FileFault::IsFolder);
            ensure!(!Archive::is_signed(path), FileFault::OverwritesArchive);
            self.stage(on_disk(path), is_named, write)
        };
        stage().within(format_args!("cannot write {}", shown(path)))
    }

    /// Stages `bytes` as the new content of `source`.
    ///
    /// If `path` is an archive, or named like one, they become its member of the same name. A new
    /// archive starts as a copy of the one that holds `source`.
    pub(crate) fn add_version_of(
        &mut self,
        source: &Source,
        path: &Path,
        bytes: Vec<u8>,
    ) -> Result<()> {
        let home = source.archive_path();
        let own_name = home.and_then(|home| source.path.strip_prefix(home).ok());
        let own_name = own_name.or(source.path.file_name().map(Path::new));
        let whole = own_name
            .filter(|_| is_archive(path))
            .map(|name| (path, name));
        let Some((archive, member)) = whole.or_else(|| split_at_archive(path)) else {
            return self.add(path, &bytes);
        };
        let edit = self.edit(archive);
        edit.template = home.map(PathBuf::from);
        if home.is_some_and(|home| on_disk(home) == on_disk(archive)) && Some(member) == own_name {
            edit.expected = Some((member.into(), source.bytes.clone()));
        }
        edit.put(member, bytes, true)
    }

    /// Stages a copy of the archive at `original` for `path`, with `members` in place of its own.
    /// An archive that is there already keeps its other members, and gains those that it lacks.
    pub fn add_archive(
        &mut self,
        original: &Path,
        path: &Path,
        members: BTreeMap<PathBuf, Vec<u8>>,
    ) -> Result<()> {
        let is_named = on_disk(path) == self.named;
        let edit = self.edit(path);
        (edit.template, edit.takes_all_of_template) = (Some(original.into()), true);
        (members.into_iter()).try_for_each(|(member, bytes)| edit.put(&member, bytes, is_named))
    }

    /// Makes a folder, which goes again unless the files are committed.
    pub fn add_folder(&mut self, path: &Path) -> Result<()> {
        (self.litter.make_folder(path)).within(format_args!("cannot write {}", shown(path)))
    }

    /// Makes a link to `destination`, unless something is at `path`.
    pub fn add_link(&mut self, path: &Path, destination: &Path) -> Result<()> {
        if fs::symlink_metadata(path).is_ok() {
            return Ok(());
        }
        (self.litter.make_link(path, destination))
            .within(format_args!("cannot write {}", shown(path)))
    }

    /// Puts every staged file in place, and says which old files were kept under another name.
    pub fn commit(mut self) -> Result<Vec<(PathBuf, Note)>> {
        // Each archive stays locked from its reading to its renaming.
        let mut locks = Vec::new();
        for (path, edit) in std::mem::take(&mut self.archives) {
            let place = format!("cannot write {}", shown(&path));
            let stage = || {
                self.make_folder_of(&path)?;
                locks.push(Lock::wait_for(&path)?);
                edit.stage(path, &mut self)
            };
            stage().within(place)?;
        }
        let mut identities = HashSet::new();
        for staged in &self.files {
            ensure!(
                identities.insert(staged.identity()),
                FileFault::SameOutputTwice(shown(&staged.target))
            );
        }
        let mut targets = HashSet::from_iter(self.files.iter().map(|file| file.target.clone()));
        let mut notes = Vec::new();
        for staged in std::mem::take(&mut self.files) {
            let place = format!("cannot write {}", shown(&staged.target));
            notes.extend(self.clear_the_way(staged, &mut targets).within(place)?);
        }
        self.litter.rename_all(&self.files)?;
        Ok(notes)
    }

    /// Stages `staged` again, after a copy of what it would destroy; unless it changes nothing.
    fn clear_the_way(
        &mut self,
        staged: Staged,
        targets: &mut HashSet<PathBuf>,
    ) -> Result<Option<(PathBuf, Note)>> {
        let (target, mut note) = (&staged.target, None);
        if let Some(old) = existing(target)? {
            if !staged.is_named && have_same_bytes(&staged.temporary, target)? {
                fs::remove_file(&staged.temporary)?;
                return Ok(None);
            }
            if !self.force {
                ensure!(
                    !self.inputs.contains(target),
                    FileFault::OverwritesInput(shown(target))
                );
                ensure!(!old.permissions().readonly(), FileFault::WriteProtected);
            }
            if !self.force && !staged.is_named {
                let backup = backup_path(target, targets)?;
                note = Some((target.clone(), Note::BackedUp(shown(&backup))));
                self.stage(backup, true, |file| {
                    Ok(io::copy(&mut File::open(target)?, file).map(drop)?)
                })?;
            }
            fs::set_permissions(&staged.temporary, old.permissions())?;
        }
        self.files.push(staged);
        Ok(note)
    }

    fn edit(&mut self, archive: &Path) -> &mut ArchiveEdit {
        self.archives.entry(on_disk(archive)).or_default()
    }

    fn make_folder_of(&self, target: &Path) -> Result<PathBuf> {
        let folder = Path::new(".").join(target.parent().ok_or(FileFault::NotRegular)?);
        self.litter.make_folder(&folder)?;
        Ok(folder)
    }

    fn stage(
        &mut self,
        target: PathBuf,
        is_named: bool,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let folder = self.make_folder_of(&target)?;
        // A name that the file system cannot take fails here, and not among the renames.
        let old = existing(&target)?;
        ensure!(old.is_none_or(|old| old.is_file()), FileFault::NotRegular);
        let (file, temporary) = self.litter.make_file(&folder)?;
        let mut buffered = io::BufWriter::new(&file);
        write(&mut buffered)?;
        buffered.flush()?;
        file.sync_data()?;
        self.files.push(Staged {
            temporary,
            target,
            is_named,
        });
        Ok(())
    }
}

/// Whether `path` is a folder, or is written as one with a slash at its end.
pub fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(is_separator)
}

/// Whether `path` is an archive, or would be made as one.
pub fn is_archive(path: &Path) -> bool {
    Archive::recognize(path) || (!path.exists() && Archive::is_named_like_one(path))
}

/// The archive that `path` leads into, and the rest of it.
pub(crate) fn split_at_archive(path: &Path) -> Option<(&Path, &Path)> {
    let archive = path.ancestors().skip(1).find(|above| is_archive(above))?;
    Some((archive, path.strip_prefix(archive).ok()?))
}

/// Whether `path` is named as the copy of a replaced file, `NAME.N.bak`.
pub(crate) fn is_backup(path: &Path) -> bool {
    let number = Path::new(path.file_stem().unwrap_or_default()).extension();
    path.extension().is_some_and(|extension| extension == "bak")
        && number.is_some_and(|number| number.as_encoded_bytes().iter().all(u8::is_ascii_digit))
}

/// One spelling for each file. Through a link, it is the file linked to that is replaced.
fn on_disk(path: &Path) -> PathBuf {
    let through = |above: &Path| {
        let real = fs::canonicalize(Path::new(".").join(above)).ok()?;
        Some(
            real.components()
                .chain(path.strip_prefix(above).ok()?.components())
                .collect(),
        )
    };
    path.ancestors()
        .find_map(through)
        .unwrap_or_else(|| path.into())
}

fn existing(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        found => found.map(Some),
    }
}

fn backup_path(target: &Path, taken: &mut HashSet<PathBuf>) -> Result<PathBuf> {
    for number in 1_u64.. {
        let mut name = target.as_os_str().to_owned();
        name.push(format!(".{number}.bak"));
        if existing(name.as_ref())?.is_none() && taken.insert(name.clone().into()) {
            return Ok(name.into());
        }
    }
    Err(FileFault::NotRegular.into())
}

fn have_same_bytes(a: &Path, b: &Path) -> io::Result<bool> {
    let (mut a, mut b) = (
        BufReader::new(File::open(a)?),
        BufReader::new(File::open(b)?),
    );
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let len = left.len().min(right.len());
        if len == 0 || left[..len] != right[..len] {
            return Ok(left == right);
        }
        a.consume(len);
        b.consume(len);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_part_way_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("clip");
        fs::write(&path, "old").unwrap();
        let mut staging = Staging::new(&path, false);
        staging
            .add(&folder.path().join("deep/other"), b"new")
            .unwrap();
        let failure = staging.add_with(&path, |file| {
            file.write_all(&[0; 100_000])?;
            Err(io::Error::from(io::ErrorKind::StorageFull).into())
        });
        assert!(
            failure
                .unwrap_err()
                .to_string()
                .ends_with("clip: no storage space")
        );
        drop(staging);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn outputs_that_differ_in_case_alone_are_refused_where_they_would_be_one_file() {
        let folder = tempfile::tempdir().unwrap();
        let mut staging = Staging::new(folder.path(), false);
        for name in ["Run.ala", "run.ala"] {
            staging.add(&folder.path().join(name), b"new").unwrap();
        }
        // As a folder that ignores case would answer.
        for staged in &staging.files {
            fs::write(staged.temporary.with_extension("TMP"), "new").unwrap();
        }
        let error = staging.commit().unwrap_err().to_string();
        assert!(error.contains("two outputs would both be"), "{error}");
    }

    #[test]
    fn an_input_is_overwritten_only_by_force_under_any_spelling() {
        let folder = tempfile::tempdir().unwrap();
        let (path, spelled) = (folder.path().join("clip"), folder.path().join("./clip"));
        for (force, expected) in [(false, "old"), (true, "new")] {
            fs::write(&path, "old").unwrap();
            let mut staging = Staging::new(&spelled, force);
            staging.protect([&path]);
            staging.add(&spelled, b"new").unwrap();
            assert_eq!(staging.commit().is_ok(), force);
            assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        }
    }
}
