//! Finding the files under the paths that the user named.

use crate::document::{OpenOptions, Takes};
use crate::error::FileFault;
use crate::lgp::Archive;
use crate::source::Directory;
use crate::{Document, Format, Result, Source, formats, limits, staging};
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;

/// Everything under a path, in order of name.
#[derive(Default)]
#[non_exhaustive]
pub struct Listing {
    /// The files, with archives opened like folders.
    pub entries: Vec<Entry>,
    /// The folders, by their paths from the top.
    pub folders: Vec<PathBuf>,
    /// Each link to a folder that is listed under another path: both paths, from the top.
    pub aliases: Vec<(PathBuf, PathBuf)>,
    /// The links that lead nowhere, by their paths from the top.
    pub dead_links: Vec<PathBuf>,
}

/// A file or archive member that has been found and not yet read.
pub struct Entry {
    /// For a member, the archive's path with its name joined on.
    pub path: PathBuf,
    /// Its path from the folder or archive that was named; empty if it was named itself.
    pub relative: PathBuf,
    origin: Origin,
}

/// An opened file, and the characters in it.
#[non_exhaustive]
pub struct Characters {
    /// The file.
    pub source: Source,
    /// What it holds.
    pub document: Box<dyn Document>,
    /// The takes of each character.
    pub models: Vec<Takes>,
}

enum Origin {
    Named,
    Found(Arc<Directory>),
    Unreachable(String),
}

/// Whether `path` is walked instead of being read.
pub fn is_container(path: &Path) -> bool {
    path.is_dir() || Archive::recognize(path)
}

/// Lists `root`, which may be one file. Each folder is visited once, however many links lead to it.
pub fn list(root: &Path) -> Listing {
    let mut listing = Listing::default();
    if !is_container(root) {
        listing.entries.push(Entry::new(root, root, Origin::Named));
        return listing;
    }
    let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    let real_root = fs::canonicalize(root).unwrap_or_else(|_| root.into());
    let (mut directories, mut outside) = (HashMap::new(), HashMap::new());
    let mut walk = (WalkDir::new(root).follow_links(true))
        .max_depth(limits::FOLDER_DEPTH.most as usize + 1)
        .sort_by_file_name()
        .into_iter();
    while let Some(found) = walk.next() {
        let found = match found {
            Ok(found) => found,
            Err(error) => {
                let path = error.path().unwrap_or(root);
                if let Some(ancestor) = error.loop_ancestor() {
                    listing.aliases.push((relative(path), relative(ancestor)));
                } else if path.is_symlink() && !path.exists() {
                    listing.dead_links.push(relative(path));
                } else {
                    let cause =
                        (error.io_error()).map_or_else(|| error.to_string(), ToString::to_string);
                    listing
                        .entries
                        .push(Entry::new(root, path, Origin::Unreachable(cause)));
                }
                continue;
            }
        };
        let path = found.path();
        if found.file_type().is_dir() {
            // A folder under the root is listed where it really is, and any other where it is first met.
            let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
            let home = match real.strip_prefix(&real_root) {
                Ok(inside) => inside.to_owned(),
                Err(_) => outside
                    .entry(real)
                    .or_insert_with(|| relative(path))
                    .clone(),
            };
            if home != relative(path) {
                listing.aliases.push((relative(path), home));
                walk.skip_current_dir();
            } else if let Err(error) = limits::FOLDER_DEPTH.check(found.depth() as u64) {
                listing.entries.push(Entry::new(
                    root,
                    path,
                    Origin::Unreachable(error.to_string()),
                ));
            } else {
                listing.folders.push(home);
            }
        } else if staging::is_leftover(path) {
            continue;
        } else if Archive::recognize(path) && (found.depth() == 0 || !staging::is_backup(path)) {
            listing.entries.extend(members(root, path));
        } else if found.file_type().is_file() {
            let folder = directories.entry(path.parent().map(PathBuf::from));
            let directory = folder.or_insert_with(|| Directory::around(path));
            listing
                .entries
                .push(Entry::new(root, path, Origin::Found(directory.clone())));
        }
    }
    listing
}

fn members(root: &Path, path: &Path) -> Vec<Entry> {
    let directory = match Archive::open(path) {
        Ok(archive) => Directory::of_archive(archive),
        Err(error) => {
            return vec![Entry::new(
                root,
                path,
                Origin::Unreachable(error.to_string()),
            )];
        }
    };
    let members = directory.archive().into_iter().flat_map(Archive::members);
    (members.map(|member| Entry::new(root, member, Origin::Found(directory.clone())))).collect()
}

impl Entry {
    fn new(root: &Path, path: &Path, origin: Origin) -> Self {
        Self {
            path: path.into(),
            relative: path.strip_prefix(root).unwrap_or(path).into(),
            origin,
        }
    }

    /// The path of the archive that it was found in, if any.
    pub fn archive(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Found(directory) => directory.archive().map(Archive::path),
            _ => None,
        }
    }

    /// Reads and opens it. `None` is a file that the user did not name, and that holds no
    /// game's clips.
    pub fn open(&self, options: &OpenOptions) -> Result<Option<(Source, Box<dyn Document>)>> {
        self.open_if(options, |format| {
            !matches!(format, Format::Gltf | Format::Alo)
        })
    }

    /// As [`read`](Self::read), and opens it with the characters that play `clips`, or for none all. Over a
    /// whole walk each character comes once: clips that belong to a model come with that model.
    pub fn characters(
        &self,
        options: &OpenOptions,
        clips: &[usize],
        is_wanted: fn(Format) -> bool,
    ) -> Result<Option<Characters>> {
        let Some((source, document)) = self.open_if(options, is_wanted)? else {
            return Ok(None);
        };
        let mut models = document.selection(clips)?;
        if !matches!(self.origin, Origin::Named) {
            if models.iter().all(|takes| takes.list.is_empty()) {
                return Ok(None);
            }
            models.retain(|takes| !takes.is_lent || options.skeleton.is_some());
        }
        Ok(Some(Characters {
            source,
            document,
            models,
        }))
    }

    fn open_if(
        &self,
        options: &OpenOptions,
        is_wanted: fn(Format) -> bool,
    ) -> Result<Option<(Source, Box<dyn Document>)>> {
        let Some((source, options)) = self.read(options, is_wanted)? else {
            return Ok(None);
        };
        let document = formats::open(&source, &options)?;
        Ok(Some((source, document)))
    }

    /// Reads it, unless the user did not name it and it is of no format that `is_wanted`. Detection
    /// may unpack the whole file, so its answer is passed on in the options.
    pub fn read(
        &self,
        options: &OpenOptions,
        is_wanted: fn(Format) -> bool,
    ) -> Result<Option<(Source, OpenOptions)>> {
        let directory = match &self.origin {
            Origin::Named => return Ok(Some((Source::read(&self.path)?, options.clone()))),
            Origin::Unreachable(cause) => return Err(FileFault::Unreachable(cause.clone()).into()),
            Origin::Found(directory) => directory,
        };
        let detect = |source: &Source| formats::detect(source).filter(|&format| is_wanted(format));
        // A disc image beside the clips is past the limit, and only its name can claim it.
        let is_huge =
            fs::metadata(&self.path).is_ok_and(|file| file.len() > limits::FILE_BYTES.most);
        if staging::is_backup(&self.path)
            || is_huge && detect(&Source::from_bytes(&self.path, [])).is_none()
        {
            return Ok(None);
        }
        let source = Source::from_directory(directory, &self.path)?;
        Ok(detect(&source).map(|detected| {
            let format = (options.format.filter(|_| detected != Format::Alo)).or(Some(detected));
            (
                source,
                OpenOptions {
                    format,
                    ..options.clone()
                },
            )
        }))
    }
}
