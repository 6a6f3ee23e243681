//! Finding the files under the paths that the user named.

use crate::document::{Document, OpenOptions};
use crate::lgp::Archive;
use crate::source::{Directory, Source};
use crate::{formats, limits, text};
use anyhow::{Result, anyhow};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

/// A file or archive member that has been found and not yet read.
pub(crate) struct Entry {
    pub(crate) path: PathBuf,
    /// Its path from the folder or archive that was named; empty if it was named itself.
    pub(crate) relative: PathBuf,
    origin: Origin,
}

enum Origin {
    Named,
    Found(Arc<Directory>),
    Unreachable(String),
}

/// Whether `path` is walked instead of being read.
pub(crate) fn is_container(path: &Path) -> bool {
    path.is_dir() || Archive::recognize(path)
}

/// Everything under `root` in order of name, with archives opened like folders.
pub(crate) fn list(root: &Path) -> Vec<Entry> {
    if !is_container(root) {
        return vec![Entry::new(root, root, Origin::Named)];
    }
    let mut entries = Vec::new();
    let mut directories = HashMap::new();
    let mut folders_seen = HashSet::new();
    // Links may lead to one folder by any number of ways.
    let is_new = |found: &walkdir::DirEntry| {
        !found.file_type().is_dir() || folders_seen.insert(fs::canonicalize(found.path()).ok())
    };
    let max_depth = limits::FOLDER_DEPTH.most as usize + 1;
    let walk = WalkDir::new(root)
        .follow_links(true)
        .max_depth(max_depth)
        .sort_by_file_name();
    for found in walk.into_iter().filter_entry(is_new) {
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                entries.extend(unreachable(root, &error));
                continue;
            }
        };
        let path = found.path();
        if found.file_type().is_dir() {
            let too_deep = limits::FOLDER_DEPTH.check(found.depth() as u64).err();
            entries.extend(
                too_deep
                    .map(|error| Entry::new(root, path, Origin::Unreachable(error.to_string()))),
            );
        } else if Archive::recognize(path) {
            entries.extend(members(root, path));
        } else if found.file_type().is_file() {
            let folder = path.parent().map(PathBuf::from);
            let directory = directories
                .entry(folder)
                .or_insert_with(|| Directory::around(path));
            entries.push(Entry::new(root, path, Origin::Found(directory.clone())));
        }
    }
    entries
}

/// Everything under each of `roots` in turn.
pub(crate) fn list_all(roots: &[PathBuf]) -> Vec<Entry> {
    roots.iter().flat_map(|root| list(root)).collect()
}

fn members(root: &Path, path: &Path) -> Vec<Entry> {
    let directory = match Archive::open(path) {
        Ok(archive) => Directory::of_archive(archive),
        Err(error) => {
            return vec![Entry::new(
                root,
                path,
                Origin::Unreachable(format!("{error:#}")),
            )];
        }
    };
    let members = directory.archive().into_iter().flat_map(Archive::members);
    members
        .map(|member| Entry::new(root, member, Origin::Found(directory.clone())))
        .collect()
}

/// A link that loops or leads nowhere hides no file, so it is only mentioned.
fn unreachable(root: &Path, error: &walkdir::Error) -> Option<Entry> {
    let path = error.path().unwrap_or(root);
    if error.loop_ancestor().is_some() || (path.is_symlink() && !path.exists()) {
        text::say(format_args!(
            "{}: not followed: the link loops or leads nowhere",
            path.display()
        ));
        return None;
    }
    let cause = error
        .io_error()
        .map_or_else(|| error.to_string(), ToString::to_string);
    Some(Entry::new(root, path, Origin::Unreachable(cause)))
}

impl Entry {
    fn new(root: &Path, path: &Path, origin: Origin) -> Self {
        Self {
            path: path.into(),
            relative: path.strip_prefix(root).unwrap_or(path).into(),
            origin,
        }
    }

    /// The archive that it was found in, if any.
    pub(crate) fn archive(&self) -> Option<&Archive> {
        match &self.origin {
            Origin::Found(directory) => directory.archive(),
            _ => None,
        }
    }

    pub(crate) fn read(&self) -> Result<Source> {
        match &self.origin {
            Origin::Named => Source::read(&self.path),
            Origin::Found(directory) => Source::from_directory(directory, &self.path),
            Origin::Unreachable(cause) => Err(anyhow!("{cause}")),
        }
    }

    /// Reads it, unless the user did not name it and `is_wanted` says that it is of another kind.
    pub(crate) fn read_if(
        &self,
        mut is_wanted: impl FnMut(&Source) -> bool,
    ) -> Result<Option<Source>> {
        if !matches!(self.origin, Origin::Found(_)) {
            return self.read().map(Some);
        }
        // A disc image beside the clips is past the limit, and only its name can claim it.
        let is_huge =
            fs::metadata(&self.path).is_ok_and(|file| file.len() > limits::FILE_BYTES.most);
        if is_huge && !is_wanted(&Source::from_bytes(&self.path, [])) {
            return Ok(None);
        }
        Ok(Some(self.read()?).filter(is_wanted))
    }

    /// Reads and opens it. `None` is a file with no clips that the user did not name.
    pub(crate) fn open(
        &self,
        options: &OpenOptions,
    ) -> Result<Option<(Source, Box<dyn Document>)>> {
        // Detection may unpack the whole file, so its answer is passed on.
        let mut detected = None;
        let holds_clips = |source: &Source| {
            detected = formats::detect(source);
            detected.is_some()
        };
        let Some(source) = self.read_if(holds_clips)? else {
            return Ok(None);
        };
        let options = OpenOptions {
            format: options.format.or(detected),
            ..options.clone()
        };
        let document = formats::open(&source, &options)?;
        Ok(Some((source, document)))
    }
}
