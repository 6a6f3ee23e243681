//! A folder or an archive, searched by name in any letter case.

use crate::lgp::Archive;
use crate::limits;
use anyhow::Result;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// It is listed once, and only when a neighbour is wanted.
pub(crate) struct Directory {
    store: Store,
    by_name: OnceLock<BTreeMap<String, Vec<PathBuf>>>,
}

enum Store {
    Folder(PathBuf),
    Archive(Archive),
}

impl Directory {
    /// The folder that holds `file`.
    pub(crate) fn around(file: &Path) -> Arc<Self> {
        let store = Store::Folder(file.parent().unwrap_or(file).into());
        Arc::new(Self {
            store,
            by_name: OnceLock::new(),
        })
    }

    pub(crate) fn of_archive(archive: Archive) -> Arc<Self> {
        Arc::new(Self {
            store: Store::Archive(archive),
            by_name: OnceLock::new(),
        })
    }

    pub(crate) fn archive(&self) -> Option<&Archive> {
        match &self.store {
            Store::Folder(_) => None,
            Store::Archive(archive) => Some(archive),
        }
    }

    pub(super) fn read(&self, path: &Path) -> Result<Vec<u8>> {
        self.archive()
            .map_or_else(|| read_file(path), |archive| archive.read(path))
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
                Store::Folder(folder) => (fs::read_dir(Path::new(".").join(folder))
                    .into_iter()
                    .flatten())
                .filter_map(|entry| Some(folder.join(entry.ok()?.file_name())))
                .filter(|path| path.is_file())
                .collect(),
            };
            let mut by_name = BTreeMap::<_, Vec<_>>::new();
            for path in paths {
                by_name
                    .entry(lower_case_name(&path))
                    .or_default()
                    .push(path);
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

pub(super) fn lower_case_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}
