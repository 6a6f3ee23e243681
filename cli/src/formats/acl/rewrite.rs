//! The file with other motion, at another rate, or in or out of its container.

use super::File;
use super::create::tables;
use crate::document::{Channels, Created, Edit, FitOptions, Looping, Rewrite, Rewritten, Take};
use crate::format::Format;
use anyhow::Result;
use ossicle_encoders::acl::{Body, Clip, Container};
use std::path::Path;

impl Rewrite for File {
    fn tolerances(&self, _take: &Take) -> Result<Vec<Channels<f64>>> {
        Ok(match self.values()?.tracks() {
            Some(tracks) => tracks.half_steps(),
            None => vec![Channels::default(); self.rig()?.bone_count()],
        })
    }

    fn replace(&self, edits: &[Edit], options: &FitOptions) -> Result<Rewritten> {
        let (rig, old) = (self.rig()?, self.values()?);
        let Some(edit) = edits.last() else {
            return self.rewritten(&old, &old);
        };
        self.rewritten(&old, &old.refit(&edit.on(&rig, options))?.clip)
    }

    fn retime(&self, factor: u32, looping: Looping) -> Result<Rewritten> {
        self.check_size(factor)?;
        let seam = looping.seam_of(self);
        let old = self.values()?;
        self.rewritten(&old, &old.retimed(factor, seam)?.clip)
    }

    fn transcode(
        &self,
        _: &[Take],
        to: Format,
        output: &Path,
        options: &FitOptions,
    ) -> Result<Option<Created>> {
        if options.max_error.is_some() {
            return Ok(None);
        }
        let mut notes = Vec::new();
        let clip = match (self.values()?, to) {
            (clip, _) if to == self.format => clip,
            (Clip::Bare(tracks), Format::CivV1) => {
                let (frame_count, rate) = (tracks.frame_count(), tracks.rate);
                let body = Body::Compressed(tracks);
                Clip::Contained(Container::new(
                    self.name()?.as_bytes(),
                    body,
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
                    let own = tracks.frame_count();
                    notes.push(format!("the container counts {frame_count} frames, and its tracks keep their own {own}"));
                }
                Clip::Bare(tracks)
            }
            _ => return Ok(None),
        };
        let mut files = vec![(output.into(), clip.encode()?)];
        if self.stored_hierarchy()?.is_none() && self.hierarchy()?.is_some() {
            files.extend(tables(&[output.into()], &self.rig()?)?);
        }
        Ok(Some(Created {
            files,
            notes,
            ..Created::default()
        }))
    }
}

impl File {
    /// The file with `new`, and what that lost of `old`.
    fn rewritten(&self, old: &Clip, new: &Clip) -> Result<Rewritten> {
        let has_key_errors = |clip: &Clip| {
            let metadata = clip.tracks().and_then(|tracks| tracks.metadata.as_ref());
            metadata.is_some_and(|metadata| metadata.key_errors.is_some())
        };
        let note = "the compressor's record of each key's error no longer applies, and is left out";
        let notes =
            Vec::from_iter((has_key_errors(old) && !has_key_errors(new)).then(|| note.into()));
        Ok(Rewritten {
            bytes: self.with_values(new)?,
            notes,
        })
    }
}
