//! What a run has put on disk and must take away again if it fails or is interrupted.

use super::Staged;
use crate::Result;
use crate::error::Within;
use crate::text::shown;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

const PREFIX: &str = ".ossicle-";
const SUFFIX: &str = ".tmp";

/// The paths of every [`Litter`], oldest first. It is held while any is made or renamed.
static MADE: Mutex<BTreeMap<u64, Vec<PathBuf>>> = Mutex::new(BTreeMap::new());

/// Files, links and folders that go when it is dropped.
pub(super) struct Litter(u64);

/// Takes away all that is staged, in every thread, and lets nothing more be written until `exit`
/// returns. Renames that have begun are finished first. It is meant for a handler of Ctrl-C.
pub fn abandon_and(exit: impl FnOnce()) {
    let mut made = made();
    std::mem::take(&mut *made)
        .into_values()
        .rev()
        .for_each(remove);
    exit();
}

/// Whether `path` is a temporary file, which a run that was killed may have left.
pub(crate) fn is_leftover(path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str());
    name.is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX))
}

/// The one temporary name that every run gives to `path`.
pub(super) fn temporary_for(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default();
    path.with_file_name(OsString::from_iter([
        PREFIX.as_ref(),
        name,
        SUFFIX.as_ref(),
    ]))
}

impl Default for Litter {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Litter {
    pub(super) fn of(path: PathBuf) -> Self {
        let litter = Self::default();
        made().insert(litter.0, vec![path]);
        litter
    }

    pub(super) fn make_folder(&self, path: &Path) -> io::Result<()> {
        let mut made = made();
        let is_missing = |above: &&Path| !above.as_os_str().is_empty() && !above.exists();
        let missing: Vec<_> = path.ancestors().take_while(is_missing).collect();
        (made.entry(self.0).or_default()).extend(missing.into_iter().rev().map(PathBuf::from));
        fs::create_dir_all(path)
    }

    pub(super) fn make_file(&self, folder: &Path) -> io::Result<(File, PathBuf)> {
        let mut made = made();
        // Opened as any new file is, because a temporary file's default mode shuts out other users.
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let mut builder = tempfile::Builder::new();
        let builder = builder.prefix(PREFIX).suffix(SUFFIX).disable_cleanup(true);
        let (file, path) = builder.make_in(folder, create)?.into_parts();
        made.entry(self.0).or_default().push(path.to_path_buf());
        Ok((file, path.to_path_buf()))
    }

    pub(super) fn make_link(&self, path: &Path, destination: &Path) -> io::Result<()> {
        let mut made = made();
        symlink(destination, path)?;
        made.entry(self.0).or_default().push(path.into());
        Ok(())
    }

    /// Puts `files` in place, and keeps all that was made.
    pub(super) fn rename_all(&self, files: &[Staged]) -> Result<()> {
        let mut made = made();
        for file in files {
            rename(file).within(format_args!("cannot write {}", shown(&file.target)))?;
        }
        made.remove(&self.0);
        Ok(())
    }
}

impl Drop for Litter {
    fn drop(&mut self) {
        made().remove(&self.0).into_iter().for_each(remove);
    }
}

fn rename(file: &Staged) -> io::Result<()> {
    // Windows renames nothing over a write-protected file. The new file has its permissions already.
    #[cfg(windows)]
    if let Ok(mut permissions) = fs::metadata(&file.target).map(|old| old.permissions()) {
        #[allow(clippy::permissions_set_readonly_false, reason = "this is not Unix")]
        permissions.set_readonly(false);
        fs::set_permissions(&file.target, permissions)?;
    }
    fs::rename(&file.temporary, &file.target)
}

fn made() -> MutexGuard<'static, BTreeMap<u64, Vec<PathBuf>>> {
    MADE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A folder that has gained other files stays.
fn remove(paths: Vec<PathBuf>) {
    for path in paths.iter().rev() {
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
    }
}
