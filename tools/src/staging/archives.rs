//! Members bound for an archive. They are merged into it as it is at the last moment, under a lock,
//! so that the edits of several runs add up.

use super::Staging;
use crate::Result;
use crate::error::{FileFault, ensure};
use crate::lgp::{self, Archive};
use crate::text::shown;
use std::collections::BTreeMap;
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

    /// Stages the whole archive for `path`. The caller holds its lock.
    pub(super) fn stage(mut self, path: PathBuf, staging: &mut Staging) -> Result<()> {
        let template = self.template.as_deref().map(Archive::open);
        if !Archive::is_signed(&path) {
            let is_named = path == staging.named;
            return staging.stage(path, is_named, |file| match template {
                Some(template) => template?.write_with(self.members, file),
                None => lgp::write_new(&self.members, file),
            });
        }
        let old = Archive::open(&path)?;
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
        staging.stage(path, is_named, |file| old.write_with(self.members, file))
    }
}
