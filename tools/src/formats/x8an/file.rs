//! A checked file of either kind, with an index that the format itself lacks.

use crate::error::{GameFault, Within, ensure};
use crate::{Format, Result, Source, limits};
use ossicle::Error;
use ossicle::x8an::{Clip, ClipFile, Model, ModelFile};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub(super) struct File {
    pub(super) source: Source,
    pub(super) format: Format,
    /// The bytes of each clip of an x8an file, or each model of an x8pc file.
    parts: Vec<Range<usize>>,
    unpacked: Arc<Unpacked>,
}

/// The clip of each packed action, by the numbers of its model and of the action.
type Unpacked = BTreeMap<(usize, usize), Vec<u8>>;

impl File {
    pub(super) fn open(source: &Source, format: Format) -> Result<Self> {
        let range = |offset: usize, bytes: &[u8]| offset..offset + bytes.len();
        let (mut unpacked, mut packed_keys) = Default::default();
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
            (unpacked, packed_keys) = unpack(file)?;
            file.models()
                .map(|model| (range(model.offset(), model.bytes()), model.clip()))
                .unzip()
        };
        (clips.iter()).try_for_each(|clip| limits::BONES.check(clip.bone_count() as u64))?;
        limits::KEYS.check(clips.iter().map(Clip::key_count).sum::<u64>() + packed_keys)?;
        clips.iter().try_for_each(Clip::check_order)?;
        Ok(Self {
            source: source.clone(),
            format,
            parts,
            unpacked: Arc::new(unpacked),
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
        let clip = self.action_of(&model, index, action).map_err(in_file);
        clip.within(format_args!("action {action}"))
    }

    /// As [`action_clip`](Self::action_clip), with `model` already opened as the one at `index`.
    pub(super) fn action_of<'a>(
        &'a self,
        model: &Model<'a>,
        index: usize,
        action: usize,
    ) -> Result<Clip<'a>, Error> {
        let packed = self.unpacked.get(&(index, action));
        match packed.and_then(|bytes| Some((bytes, model.actions().nth(action)?))) {
            Some((bytes, action)) => Clip::parse(bytes)?.with_action(&action),
            None => model.action_clip(action),
        }
    }
}

/// The checked clips of the packed actions, and the number of keys in all packed clips.
fn unpack(file: ModelFile<'_>) -> Result<(Unpacked, u64)> {
    let (mut unpacked, mut len, mut keys) = (Unpacked::new(), 0, 0);
    for (index, model) in file.models().enumerate() {
        let mut actions = external_actions(&model);
        for (number, packed) in model.packed_clips().enumerate() {
            let mut check = || -> Result<_> {
                len += packed.unpacked_len()? as u64;
                limits::UNPACKED_BYTES.check(len)?;
                let mut bytes = vec![0; packed.unpacked_len()?];
                let clip = packed.unpack(&mut bytes)?;
                keys += clip.key_count();
                limits::KEYS.check(keys)?;
                clip.check_order().within("after unpacking")?;
                Ok(bytes)
            };
            let bytes = check().within(format_args!("packed clip {number} of model {index}"))?;
            unpacked.extend(actions.next().map(|action| ((index, action), bytes)));
        }
    }
    Ok((unpacked, keys))
}

/// The numbers of the actions that have no keys among the model's own. The first ones may be packed.
pub(super) fn external_actions<'a>(model: &Model<'a>) -> impl Iterator<Item = usize> + use<'a> {
    (model.actions().enumerate())
        .filter_map(|(number, action)| action.is_external().then_some(number))
}
