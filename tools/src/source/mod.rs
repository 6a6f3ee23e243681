//! A file's bytes, and the way to the files beside it.

mod directory;

pub(crate) use directory::Directory;

use crate::error::{FileFault, Within, ensure};
use crate::lgp::Archive;
use crate::text::shown;
use crate::{Result, naming};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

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
            ensure!(!path.is_dir(), FileFault::IsFolder);
            ensure!(!Archive::recognize(path), FileFault::IsArchive);
            return Self::from_directory(&Directory::around(path), path);
        };
        let directory = Directory::of_archive(Archive::open(archive)?);
        let found = directory.find(&naming::folded(path), path);
        Self::from_directory(&directory, found.first().ok_or(FileFault::NoSuchMember)?)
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

    /// Each of `files`, with the others as its neighbours.
    pub fn together(files: &[(PathBuf, Vec<u8>)]) -> impl Iterator<Item = Self> {
        let directory = Directory::of_files(files, None);
        (files.iter()).flat_map(move |(path, _)| Self::from_directory(&directory, path))
    }

    pub(crate) fn from_directory(directory: &Arc<Directory>, path: &Path) -> Result<Self> {
        let on_disk = directory.archive().map_or(path, Archive::path);
        Ok(Self {
            path: path.into(),
            bytes: directory.read(path)?,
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

    /// The same file as it will be once `files`, itself or its neighbours, are written.
    #[must_use]
    pub fn updated(&self, files: &[(PathBuf, Vec<u8>)]) -> Self {
        let own = files.iter().find(|(path, _)| *path == self.path);
        Self {
            directory: Some(Directory::of_files(files, self.directory.clone())),
            ..self.with_bytes(own.map_or(self.bytes.clone(), |(_, bytes)| bytes[..].into()))
        }
    }

    /// The file's name without its folder, in lower case.
    pub fn name(&self) -> String {
        naming::folded(&self.path)
    }

    /// The file's name as it is written, without its folder and extension.
    pub(crate) fn stem(&self) -> String {
        let stem = self.path.file_stem().unwrap_or_default();
        ossicle_encoders::name_from_bytes(stem.as_encoded_bytes())
    }

    /// Reads a file that goes with this one and lies elsewhere.
    pub(crate) fn companion(&self, path: &Path) -> Result<Self> {
        let found = Self::read(path)?;
        self.record().extend(found.files_read());
        Ok(Self {
            files_read: self.files_read.clone(),
            ..found
        })
    }

    /// The lower-case names of the files beside this one that start so, in order.
    pub(crate) fn neighbour_names(&self, prefix: &str) -> impl Iterator<Item = &str> {
        let prefix = prefix.to_owned();
        self.directory
            .iter()
            .flat_map(move |directory| directory.names_from(prefix.clone()))
    }

    /// Reads the file beside this one whose name is `name` in lower case.
    pub fn neighbour(&self, name: &str) -> Result<Option<Self>> {
        let Some(directory) = &self.directory else {
            return Ok(None);
        };
        let mut found: Option<Self> = None;
        for path in directory.find(name, &self.path) {
            let bytes = directory.read(path).within(shown(path))?;
            if let Some(first) = &found {
                let (a, b) = (shown(&first.path), shown(path));
                ensure!(*first.bytes == *bytes, FileFault::AmbiguousNeighbour(a, b));
            }
            self.record().push(path.into());
            found = Some(Self {
                path: path.into(),
                ..self.with_bytes(bytes)
            });
        }
        Ok(found)
    }

    /// The same file, whose neighbours are those in the `Textures` folder beside its own.
    pub(crate) fn in_textures_folder(&self) -> Option<Self> {
        Some(Self {
            directory: Some(self.directory.as_ref()?.textures()?),
            ..self.clone()
        })
    }

    /// Whether it is a file on disk.
    pub(crate) fn is_in_folder(&self) -> bool {
        self.directory.as_ref().is_some_and(|it| it.is_folder())
    }

    /// The path of the archive that holds it, if one does.
    pub(crate) fn archive_path(&self) -> Option<&Path> {
        Some(self.directory.as_ref()?.archive()?.path())
    }

    /// Its own file on disk, and those that were read with it so far.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.record().clone()
    }

    fn record(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        (self.files_read.lock()).unwrap_or_else(PoisonError::into_inner)
    }
}
