//! A file's bytes, and the way to the files beside it.

use crate::limits;
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A file on disk, a member of an archive, or bytes from nowhere.
#[derive(Clone)]
pub struct Source {
    /// For a member, the archive's path with the member's name joined on.
    pub path: PathBuf,
    /// The whole content.
    pub bytes: Arc<[u8]>,
    neighbours: Option<Arc<dyn Directory>>,
}

/// A folder or an archive.
pub(crate) trait Directory: Send + Sync {
    /// The paths of its files by lower-case name.
    fn index(&self) -> &BTreeMap<String, Vec<PathBuf>>;

    fn read(&self, path: &Path) -> Result<Vec<u8>>;
}

/// A folder on disk, listed once and only when a neighbour is wanted.
pub(crate) struct Folder {
    path: PathBuf,
    index: OnceLock<BTreeMap<String, Vec<PathBuf>>>,
}

impl Source {
    /// Reads the file at `path`, refusing one past [`limits::FILE_BYTES`].
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_directory(Arc::new(Folder::around(path)), path)
    }

    /// Bytes with a name and no neighbours.
    pub fn from_bytes(name: impl Into<PathBuf>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self {
            path: name.into(),
            bytes: bytes.into(),
            neighbours: None,
        }
    }

    pub(crate) fn from_directory(directory: Arc<dyn Directory>, path: &Path) -> Result<Self> {
        let bytes = directory.read(path)?.into();
        Ok(Self {
            path: path.into(),
            bytes,
            neighbours: Some(directory),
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
        let start = prefix.clone();
        (self.neighbours.iter())
            .flat_map(move |directory| directory.index().range(start.clone()..))
            .map(|(name, _)| name.as_str())
            .take_while(move |name| name.starts_with(&prefix))
    }

    /// Reads the file beside this one that is called `name` in any letter case.
    pub fn neighbour(&self, name: &str) -> Result<Option<Self>> {
        let Some(directory) = &self.neighbours else {
            return Ok(None);
        };
        let read = |path: &PathBuf| {
            Self::from_directory(directory.clone(), path)
                .with_context(|| path.display().to_string())
        };
        let mut found = directory
            .index()
            .get(&name.to_lowercase())
            .into_iter()
            .flatten()
            .map(read);
        let Some(first) = found.next().transpose()? else {
            return Ok(None);
        };
        for other in found {
            let other = other?;
            let (a, b) = (first.path.display(), other.path.display());
            anyhow::ensure!(
                first.bytes == other.bytes,
                "{a} and {b} differ, and either could be meant"
            );
        }
        Ok(Some(first))
    }
}

impl Folder {
    /// The folder that holds `file`.
    pub(crate) fn around(file: &Path) -> Self {
        Self {
            path: file.parent().unwrap_or(file).into(),
            index: OnceLock::new(),
        }
    }
}

impl Directory for Folder {
    fn index(&self) -> &BTreeMap<String, Vec<PathBuf>> {
        self.index.get_or_init(|| {
            let entries = fs::read_dir(Path::new(".").join(&self.path))
                .into_iter()
                .flatten()
                .flatten();
            index_by_name(
                entries
                    .map(|entry| self.path.join(entry.file_name()))
                    .filter(|path| path.is_file()),
            )
        })
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let file = File::open(path)?;
        let stated_len = file.metadata()?.len();
        limits::FILE_BYTES.check(stated_len)?;
        // A pipe or a device states no length, so the limit also bounds the read.
        let mut bytes = Vec::with_capacity(stated_len as usize);
        file.take(limits::FILE_BYTES.most + 1)
            .read_to_end(&mut bytes)?;
        limits::FILE_BYTES.check(bytes.len() as u64)?;
        Ok(bytes)
    }
}

pub(crate) fn index_by_name(
    paths: impl Iterator<Item = PathBuf>,
) -> BTreeMap<String, Vec<PathBuf>> {
    let mut index = BTreeMap::<_, Vec<_>>::new();
    for path in paths {
        index.entry(lower_case_name(&path)).or_default().push(path);
    }
    index
}

fn lower_case_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}
