//! The file with other values, or in or out of its container.

use super::File;
use super::create::table_beside;
use crate::{Format, Note, Output, Result};
use ossicle_encoders::acl::{Body, Clip, Container};
use ossicle_encoders::name_to_bytes;
use std::path::Path;

impl File {
    pub(super) fn ported(&self, to: Format, path: &Path) -> Result<Option<Output>> {
        let mut note = None;
        let clip = match (self.values(1)?, to) {
            (clip, _) if to == self.format => clip,
            (Clip::Bare(tracks), Format::CivV1) => {
                let (name, frame_count, rate) = (
                    name_to_bytes(&self.name()?),
                    tracks.frame_count(),
                    tracks.rate,
                );
                Clip::Contained(Container::new(
                    &name,
                    Body::Compressed(tracks),
                    frame_count,
                    rate,
                )?)
            }
            (Clip::Contained(container), Format::Acl) => {
                let frame_count = container.frame_count();
                let Body::Compressed(tracks) = container.body else {
                    return Ok(None);
                };
                if tracks.frame_count() != frame_count {
                    note = Some(Note::TrackFramesDiffer(frame_count, tracks.frame_count()));
                }
                Clip::Bare(tracks)
            }
            _ => return Ok(None),
        };
        let mut output = Output::of(path, clip.encode()?).with_notes(note);
        if self.stored_hierarchy()?.is_none() && self.hierarchy()?.is_some() {
            output.files.extend(table_beside(path, &self.bones()?)?);
        }
        Ok(Some(output))
    }

    /// The file with `new`, and what that lost of `old`.
    pub(super) fn rewritten(&self, old: &Clip, new: &Clip) -> Result<Output> {
        let has_key_errors = |clip: &Clip| {
            let metadata = clip.tracks().and_then(|tracks| tracks.metadata.as_ref());
            metadata.is_some_and(|metadata| metadata.key_errors.is_some())
        };
        let note = (has_key_errors(old) && !has_key_errors(new)).then_some(Note::KeyErrorsDropped);
        Ok(Output::of(&self.source.path, self.with_values(new)?).with_notes(note))
    }
}
