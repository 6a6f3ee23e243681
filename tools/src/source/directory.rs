//! A folder, an archive or files that are not yet written, searched by name in any letter case.

use crate::error::FileFault;
use crate::lgp::Archive;
use crate::{Result, limits, naming};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// It is listed once, and only when a neighbour is wanted.
pub(crate) struct Directory {
    store: Store,
    by_name: OnceLock<BTreeMap<String, Vec<PathBuf>>>,
    textures: OnceLock<Option<Arc<Directory>>>,
}

enum Store {
    Folder(PathBuf),
    Archive(Archive),
    /// Files that are not yet written, over those of another directory.
    Memory(BTreeMap<PathBuf, Arc<[u8]>>, Option<Arc<Directory>>),
}

impl Directory {
    /// The folder that holds `file`.
    pub(crate) fn around(file: &Path) -> Arc<Self> {
        Self::new(Store::Folder(file.parent().unwrap_or(file).into()))
    }

    pub(crate) fn of_archive(archive: Archive) -> Arc<Self> {
        Self::new(Store::Archive(archive))
    }

    pub(super) fn of_files(files: &[(PathBuf, Vec<u8>)], over: Option<Arc<Self>>) -> Arc<Self> {
        let files = files
            .iter()
            .map(|(path, bytes)| (path.clone(), bytes[..].into()));
        Self::new(Store::Memory(files.collect(), over))
    }

    fn new(store: Store) -> Arc<Self> {
        Arc::new(Self {
            store,
            by_name: OnceLock::new(),
            textures: OnceLock::new(),
        })
    }

    /// The folder called `Textures`, in any letter case, that is beside this one.
    pub(super) fn textures(&self) -> Option<Arc<Self>> {
        let Store::Folder(folder) = &self.store else {
            return None;
        };
        let find = || {
            let beside = fs::read_dir(folder.join(".."))
                .ok()?
                .flatten()
                .map(|entry| entry.path());
            let found = beside.filter(|path| naming::folded(path) == "textures" && path.is_dir());
            Some(Self::new(Store::Folder(found.min()?)))
        };
        self.textures.get_or_init(find).clone()
    }

    pub(super) fn is_folder(&self) -> bool {
        matches!(self.store, Store::Folder(_))
    }

    pub(crate) fn archive(&self) -> Option<&Archive> {
        match &self.store {
            Store::Archive(archive) => Some(archive),
            Store::Memory(_, Some(below)) => below.archive(),
            _ => None,
        }
    }

    pub(super) fn read(&self, path: &Path) -> Result<Arc<[u8]>> {
        Ok(match &self.store {
            Store::Folder(_) => read_file(path)?.into(),
            Store::Archive(archive) => archive.read(path)?.into(),
            Store::Memory(files, below) => match files.get(path) {
                Some(bytes) => bytes.clone(),
                None => below.as_ref().ok_or(FileFault::NoSuchMember)?.read(path)?,
            },
        })
    }

    /// The files with this lower-case `name`. Of an archive's folders, that of `near` comes first.
    pub(super) fn find(&self, name: &str, near: &Path) -> Vec<&Path> {
        let all = self
            .by_name()
            .get(name)
            .into_iter()
            .flatten()
            .map(PathBuf::as_path);
        let (beside, elsewhere): (Vec<_>, _) = all.partition(|path| path.parent() == near.parent());
        if beside.is_empty() { elsewhere } else { beside }
    }

    /// The lower-case names that start with `prefix`.
    pub(super) fn names_from(&self, prefix: String) -> impl Iterator<Item = &str> {
        let names = self
            .by_name()
            .range(prefix.clone()..)
            .map(|(name, _)| name.as_str());
        names.take_while(move |name| name.starts_with(&prefix))
    }

    fn by_name(&self) -> &BTreeMap<String, Vec<PathBuf>> {
        self.by_name.get_or_init(|| {
            let paths: Vec<PathBuf> = match &self.store {
                Store::Archive(archive) => archive.members().map(PathBuf::from).collect(),
                Store::Memory(files, below) => {
                    let below = below.iter().flat_map(|it| it.by_name().values().flatten());
                    let kept = below.filter(|&path| !files.contains_key(path));
                    files.keys().chain(kept).cloned().collect()
                }
                Store::Folder(folder) => (fs::read_dir(Path::new(".").join(folder))
                    .into_iter()
                    .flatten())
                .filter_map(|entry| Some(folder.join(entry.ok()?.file_name())))
                .filter(|path| path.is_file())
                .collect(),
            };
            let mut by_name = BTreeMap::<_, Vec<_>>::new();
            for path in paths {
                by_name.entry(naming::folded(&path)).or_default().push(path);
            }
            by_name
        })
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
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
