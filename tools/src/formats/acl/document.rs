//! The file as one clip, which is also its one take.

use super::{File, oddities, raw};
use crate::document::{
    self, ClipInfo, Cursor, Looping, Naming, Replacement, Summary, Table, Take, Takes, Verdict,
};
use crate::error::ensure;
use crate::formats::table;
use crate::text::{count, shown};
use crate::{ClipReport, Document, Format, Note, Output, Result};
use ossicle::{Animation, Seam};
use ossicle_encoders::acl::{Clip, play_in_floats};
use ossicle_encoders::{Channels, Motion, Rig, Tolerance};
use std::path::Path;

impl Document for File {
    fn format(&self) -> Format {
        self.format
    }

    fn summary(&self) -> Result<Summary> {
        let clip = self.clip()?;
        let timeline = clip.timeline()?;
        let info = ClipInfo {
            clip: 0,
            name: self.name()?,
            bones: clip.bone_count(),
            frames: timeline.frame_count,
            rate: timeline.rate.to_fixed().to_num(),
            bytes: self.source.bytes.len(),
            oddities: (clip.tracks()).map_or(Vec::new(), |tracks| {
                oddities::of(tracks, timeline.frame_count)
            }),
        };
        let trailing = self.trailing()?.len();
        let trailing =
            (trailing > 0).then(|| format!("{} after the tracks", count(trailing, "byte")));
        Ok(Summary::new(vec![info], trailing))
    }

    fn play(
        &self,
        clip: usize,
        visit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>,
    ) -> Result<()> {
        ensure!(clip == 0, ossicle::Error::NoSuchClip { index: clip });
        document::play(self.clip()?, visit)
    }

    fn dump_raw(&self, clip: usize, table: &mut Table<'_>) -> Result<()> {
        ensure!(clip == 0, ossicle::Error::NoSuchClip { index: clip });
        raw::write(clip, &self.values(1)?, table)
    }

    fn verify(&self) -> Result<Verdict> {
        Ok(Verdict::of_one_clip(
            &self.source.bytes,
            &self.with_values(&self.values(1)?)?,
        ))
    }

    fn takes(&self, _: &[usize]) -> Result<Takes> {
        let (clip, name) = (self.clip()?, self.name()?);
        let (name, naming) = match name.is_empty() {
            true => (self.source.stem(), Naming::File),
            false => (name, Naming::Stored),
        };
        let has_skeleton = clip.bone_count() == 0 || self.hierarchy()?.is_some();
        let no_table = || Note::NoTable(shown(table::path_beside(&self.source.path, self.format)));
        let is_additive =
            (clip.tracks()).is_some_and(|tracks| !tracks.format().has_unit_default_scale());
        Ok(Takes {
            list: vec![Take {
                naming,
                ..Take::new(name, 0, clip.timeline()?)
            }],
            bone_count: clip.bone_count(),
            has_skeleton,
            notes: Vec::from_iter(
                (!has_skeleton)
                    .then(no_table)
                    .into_iter()
                    .chain(is_additive.then_some(Note::Additive)),
            ),
            ..Takes::default()
        })
    }

    fn rig(&self, _: &Takes) -> Result<Rig> {
        self.bones()
    }

    fn decode(&self, _: &Take, _: &Rig) -> Result<Motion> {
        document::decode(self.clip()?)
    }

    fn decode_as_game(&self, _: &Take) -> Result<Option<Motion>> {
        let is_compressed = self.clip()?.tracks().is_some();
        Ok(is_compressed
            .then(|| play_in_floats(&self.source.bytes))
            .transpose()?)
    }

    fn half_steps(&self, _: &Take, rig: &Rig) -> Result<Vec<Channels<f64>>> {
        Ok(match self.values(1)?.tracks() {
            Some(tracks) => tracks.half_steps(),
            None => vec![Channels::default(); rig.bone_count()],
        })
    }

    fn replace(
        &self,
        rig: &Rig,
        replacements: &[Replacement],
        tolerance: Tolerance,
    ) -> Result<Output> {
        let old = self.values(1)?;
        let Some(replacement) = replacements.last() else {
            return self.rewritten(&old, &old);
        };
        let fitted = old.refit(&replacement.on(rig, tolerance))?;
        Ok(self
            .rewritten(&old, &fitted.clip)?
            .with_notes(Note::all_of(fitted.notes, rig)))
    }

    fn retime(&self, factor: u32, looping: &Looping) -> Result<Output> {
        let (old, is_loop) = (self.values(factor)?, looping.includes(0, false));
        let retimed = old.retimed(factor, if is_loop { Seam::Open } else { Seam::Closed })?;
        let mut output = self.rewritten(&old, &retimed.clip)?;
        let frames = [self.clip()?, ossicle::acl::Clip::parse(&output.files[0].1)?]
            .map(|clip| clip.frame_count() as usize);
        (output.clips).push(ClipReport::retimed(
            0,
            frames.into(),
            is_loop.then_some(Seam::Closed),
        ));
        Ok(output.with_notes(Note::all_of(retimed.notes, &Rig::default())))
    }

    fn port(&self, _: &[usize], to: Format, output: &Path) -> Result<Option<Output>> {
        self.ported(to, output)
    }

    fn extract(&self, takes: &Takes) -> Result<(Rig, Vec<Vec<u8>>)> {
        let mut clip = self.values(1)?;
        let mut file = clip.encode()?;
        if let Clip::Bare(tracks) = &mut clip {
            // Metadata is played only where it holds the values of default sub-tracks.
            tracks.metadata = None;
            let bare = clip.encode()?;
            if document::decode(ossicle::acl::Clip::parse(&bare)?)?
                == document::decode(self.clip()?)?
            {
                file = bare;
            }
        }
        Ok((self.bones()?, vec![file; takes.list.len()]))
    }
}
