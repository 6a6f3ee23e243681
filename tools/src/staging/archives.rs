//! Members bound for an archive. They are merged into it as it is at the last moment, under a lock,
//! so that the edits of several runs add up.

use super::Staging;
use crate::Result;
use crate::error::{FileFault, ensure};
use crate::lgp::{self, Archive};
use crate::text::shown;
use fs4::FileExt;
use same_file::Handle;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct ArchiveEdit {
    /// By their paths from the archive's top.
    members: BTreeMap<PathBuf, Vec<u8>>,
    /// Those of them that the user did not name.
    unnamed: Vec<PathBuf>,
    /// The archive that a new one starts as a copy of.
    pub(super) template: Option<PathBuf>,
    /// Whether one that exists gains the template's members that it lacks.
    pub(super) takes_all_of_template: bool,
    /// A member as it was read, which the new content was made from.
    pub(super) expected: Option<(PathBuf, Arc<[u8]>)>,
}

impl ArchiveEdit {
    pub(super) fn put(&mut self, member: &Path, bytes: Vec<u8>, is_named: bool) -> Result<()> {
        let earlier = self.members.insert(member.into(), bytes);
        ensure!(earlier.is_none(), FileFault::SameOutputTwice(shown(member)));
        self.unnamed.extend((!is_named).then(|| member.into()));
        Ok(())
    }

    /// Stages the whole archive for `path`, and returns the lock on the one that is there.
    pub(super) fn stage(mut self, path: PathBuf, staging: &mut Staging) -> Result<Option<File>> {
        let template = self.template.as_deref().map(Archive::open);
        let found = lock(&path)?;
        let (is_new, is_named) = (found.is_none(), path == staging.named);
        let Some(lock) = found.filter(lgp::is_signed) else {
            staging.stage(path, is_named, |file| match template {
                Some(template) => template?.write_with(self.members, file),
                None => lgp::write_new(&self.members, file),
            })?;
            (staging.files.last_mut().into_iter()).for_each(|staged| staged.must_be_new = is_new);
            return Ok(None);
        };
        let old = Archive::new(&path, &lock)?;
        let read = |member: &Path| old.find(member).map(|found| old.read(found)).transpose();
        if let Some((member, bytes)) = &self.expected {
            ensure!(
                read(member)?.as_deref() == Some(bytes),
                FileFault::ChangedMeanwhile
            );
        }
        let mut is_named = true;
        for member in &self.unnamed {
            is_named &= read(member)?.is_none_or(|old| old == self.members[member]);
        }
        if let Some(template) = template
            .filter(|_| self.takes_all_of_template)
            .transpose()?
        {
            for member in template.members() {
                let name = member.strip_prefix(template.path()).unwrap_or(member);
                if old.find(name).is_none() && !self.members.contains_key(name) {
                    self.members.insert(name.into(), template.read(member)?);
                }
            }
        }
        staging.stage(path, is_named, |file| old.write_with(self.members, file))?;
        Ok(Some(lock))
    }
}

/// Waits for the file at `path`, if there is one. Whoever held it may have renamed another over it.
fn lock(path: &Path) -> io::Result<Option<File>> {
    while super::existing(path)?.is_some() {
        let file = File::open(path)?;
        FileExt::lock(&file)?;
        if Handle::from_file(file.try_clone()?)? == Handle::from_path(path)? {
            return Ok(Some(file));
        }
    }
    Ok(None)
}
