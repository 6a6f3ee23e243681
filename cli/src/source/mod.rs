//! A file's bytes, and the way to the files beside it.

mod directory;

pub(crate) use directory::Directory;

use crate::lgp::Archive;
use anyhow::{Context, Result, ensure};
use directory::lower_case_name;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// A file on disk, a member of an archive, or bytes from nowhere.
#[derive(Clone)]
pub struct Source {
    /// For a member, the archive's path with the member's name joined on.
    pub path: PathBuf,
    /// The whole content.
    pub bytes: Arc<[u8]>,
    directory: Option<Arc<Directory>>,
    /// Shared with its neighbours, so that a command knows which files not to overwrite.
    files_read: Arc<Mutex<Vec<PathBuf>>>,
}

impl Source {
    /// Reads the file at `path`, or a member named through its archive, as in `battle.lgp/rtda`.
    /// A file past [`crate::limits::FILE_BYTES`] is refused.
    pub fn read(path: &Path) -> Result<Self> {
        let Some(archive) = path
            .ancestors()
            .skip(1)
            .find(|&above| Archive::recognize(above))
        else {
            ensure!(!path.is_dir(), "this is a folder: name one file in it");
            ensure!(
                !Archive::recognize(path),
                "this is an archive: name one member, as ARCHIVE/MEMBER"
            );
            return Self::from_directory(&Directory::around(path), path);
        };
        let directory = Directory::of_archive(Archive::open(archive)?);
        let found = directory.find(&lower_case_name(path), path);
        Self::from_directory(
            &directory,
            found.first().context("the archive has no such member")?,
        )
    }

    /// Bytes with a name and no neighbours.
    pub fn from_bytes(name: impl Into<PathBuf>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self {
            path: name.into(),
            bytes: bytes.into(),
            directory: None,
            files_read: Arc::default(),
        }
    }

    pub(crate) fn from_directory(directory: &Arc<Directory>, path: &Path) -> Result<Self> {
        let on_disk = directory.archive().map_or(path, Archive::path);
        Ok(Self {
            path: path.into(),
            bytes: directory.read(path)?.into(),
            directory: Some(directory.clone()),
            files_read: Arc::new(Mutex::new(vec![on_disk.into()])),
        })
    }

    /// Other content under the same name and among the same neighbours.
    #[must_use]
    pub fn with_bytes(&self, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self {
            bytes: bytes.into(),
            ..self.clone()
        }
    }

    /// The file's name without its folder, in lower case.
    pub fn name(&self) -> String {
        lower_case_name(&self.path)
    }

    /// The lower-case names of the files beside this one that start with `prefix`, in order.
    pub fn neighbour_names(&self, prefix: &str) -> impl Iterator<Item = &str> {
        let prefix = prefix.to_lowercase();
        self.directory
            .iter()
            .flat_map(move |directory| directory.names_from(prefix.clone()))
    }

    /// Reads the file beside this one that is called `name` in any letter case.
    pub fn neighbour(&self, name: &str) -> Result<Option<Self>> {
        let Some(directory) = &self.directory else {
            return Ok(None);
        };
        let mut found: Option<Self> = None;
        for path in directory.find(&name.to_lowercase(), &self.path) {
            let bytes = directory
                .read(path)
                .with_context(|| path.display().to_string())?;
            if let Some(first) = &found {
                let (a, b) = (first.path.display(), path.display());
                ensure!(
                    *first.bytes == *bytes,
                    "{a} and {b} differ, and either could be meant"
                );
            }
            self.files_read
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(path.into());
            found = Some(Self {
                path: path.into(),
                ..self.with_bytes(bytes)
            });
        }
        Ok(found)
    }

    /// The path of the archive that holds it, if one does.
    pub(crate) fn archive_path(&self) -> Option<&Path> {
        Some(self.directory.as_ref()?.archive()?.path())
    }

    /// Its own file and the neighbours read so far.
    pub(crate) fn files_read(&self) -> Vec<PathBuf> {
        self.files_read
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }
}
