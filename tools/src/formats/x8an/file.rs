//! A checked file of either kind, with an index that the format itself lacks.

use crate::error::{GameFault, Within, ensure};
use crate::{Format, Result, Source, limits};
use ossicle::Error;
use ossicle::x8an::{Clip, ClipFile, Model, ModelFile};
use std::ops::Range;

#[derive(Clone)]
pub(super) struct File {
    pub(super) source: Source,
    pub(super) format: Format,
    /// The bytes of each clip of an x8an file, or each model of an x8pc file.
    parts: Vec<Range<usize>>,
}

impl File {
    pub(super) fn open(source: &Source, format: Format) -> Result<Self> {
        let range = |offset: usize, bytes: &[u8]| offset..offset + bytes.len();
        let (parts, clips): (Vec<_>, Vec<_>) = if format == Format::X8an {
            let file = ClipFile::parse(&source.bytes)?;
            limits::CLIPS.check(file.clip_count() as u64)?;
            file.clips()
                .map(|clip| (range(clip.offset(), clip.bytes()), clip))
                .unzip()
        } else {
            let file = ModelFile::parse(&source.bytes)?;
            limits::CLIPS.check(file.clip_count() as u64)?;
            (file.models())
                .try_for_each(|model| limits::CLIPS.check(model.action_count() as u64))?;
            file.models()
                .map(|model| (range(model.offset(), model.bytes()), model.clip()))
                .unzip()
        };
        (clips.iter()).try_for_each(|clip| limits::BONES.check(clip.bone_count() as u64))?;
        limits::KEYS.check(clips.iter().map(Clip::key_count).sum())?;
        clips.iter().try_for_each(Clip::check_order)?;
        Ok(Self {
            source: source.clone(),
            format,
            parts,
        })
    }

    pub(super) fn clip_count(&self) -> usize {
        self.parts.len()
    }

    /// The bytes of a clip or model.
    pub(super) fn part(&self, index: usize) -> Result<&[u8], Error> {
        let range = self.parts.get(index).ok_or(Error::NoSuchClip { index })?;
        Ok(&self.source.bytes[range.clone()])
    }

    pub(super) fn clip(&self, index: usize) -> Result<Clip<'_>, Error> {
        match self.format {
            Format::X8an => Clip::parse(self.part(index)?),
            _ => Ok(self.model(index)?.clip()),
        }
    }

    pub(super) fn model(&self, index: usize) -> Result<Model<'_>, Error> {
        ModelFile::parse(self.part(index)?)?.model(0)
    }

    /// One action of a model.
    pub(super) fn action_clip(&self, index: usize, action: usize) -> Result<Clip<'_>> {
        let model = self.model(index)?;
        let count = model.action_count();
        ensure!(
            action < count,
            GameFault::NoSuchAction(action, index, count)
        );
        let in_file = |error: Error| error.shifted(self.parts[index].start);
        let clip = model.action_clip(action).map_err(in_file);
        clip.within(format_args!("action {action}"))
    }
}
