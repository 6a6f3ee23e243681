//! An x8pc file: models in equal slots, each a directory and its chunks.

use super::clip_file::{check_numbers, each_clip};
use super::writer::{END_WORD, Writer};
use super::{AnimationChunk, Clip, Fault, MeshChunk};
use crate::{Cause, Error};
use alloc::{collections::BTreeMap, vec, vec::Vec};
use core::iter;
use ossicle::x8an::{self as view, SECTOR_LEN};

const ENTRY_LEN: usize = 16;
const ANIMATION_CHUNK: usize = 3;

/// A battle model.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Model {
    /// The texture table, as stored.
    pub textures: Vec<u8>,
    /// The compressed pixels, as stored.
    pub pixels: Vec<u8>,
    /// The meshes and the skeleton.
    pub meshes: MeshChunk,
    /// The actions and the keys.
    pub animation: AnimationChunk,
    /// Whether an end word follows the directory, as in the game's files of several models.
    pub has_end_word: bool,
}

/// An `X8PC*.BIN` file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ModelFile {
    /// At least one.
    pub models: Vec<Model>,
    /// The least sectors in each slot of a file of several models. Slots grow to hold the largest.
    pub slot_sectors: u16,
    /// What follows the last model, where that is not the usual filling of its slot.
    pub trailing: Option<Vec<u8>>,
}

impl Model {
    /// Copies a model.
    ///
    /// # Errors
    /// As [`MeshChunk::decode`] and [`AnimationChunk::decode`].
    pub fn decode(model: view::Model<'_>) -> Result<Self, Error> {
        let mut chunks = model.chunks().map(Vec::from);
        Ok(Self {
            textures: chunks.next().unwrap_or_default(),
            pixels: chunks.next().unwrap_or_default(),
            meshes: MeshChunk::decode(model)?,
            animation: AnimationChunk::decode(model)?,
            has_end_word: has_end_word(&model),
        })
    }

    /// The directory and chunks as the game's tools lay them out, which is also a whole x8pc file.
    ///
    /// # Errors
    /// As [`MeshChunk::encode`] and [`AnimationChunk::encode`], or [`Cause::BoneCountMismatch`].
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let meshes = self.meshes.encode()?;
        let animation = encode_for(&self.animation, self.meshes.bone_count())?;
        let fixed = [&self.textures, &self.pixels, &meshes];
        let chunks: Vec<_> = fixed
            .into_iter()
            .chain(&animation)
            .map(Vec::as_slice)
            .collect();
        write_model(&chunks, self.has_end_word)
    }
}

impl ModelFile {
    /// A file of `models`.
    pub fn new(models: Vec<Model>) -> Self {
        Self {
            models,
            ..Self::default()
        }
    }

    /// Copies every model of a file.
    ///
    /// # Errors
    /// As [`Model::decode`], with the model's number as the clip.
    pub fn decode(file: view::ModelFile<'_>) -> Result<Self, Error> {
        Ok(Self {
            models: each_clip(file.models(), |_, model| Model::decode(model))?,
            ..Self::slots_of(file)
        })
    }

    /// The file as the game's tools lay it out.
    ///
    /// # Errors
    /// As [`Model::encode`] with the model's number as the clip, [`Fault::Empty`] or
    /// [`Fault::TrailingBytes`].
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        self.assemble(&each_clip(&self.models, |_, model| model.encode())?)
    }

    /// `file` with the animation of the models that `replacements` numbers. Every other chunk and
    /// model keeps its bytes, as does a packed clip that keeps its keys.
    ///
    /// # Errors
    /// As [`encode`](Self::encode), or [`ossicle::Error::NoSuchClip`].
    pub fn splice(
        file: view::ModelFile<'_>,
        replacements: &BTreeMap<usize, AnimationChunk>,
    ) -> Result<Vec<u8>, Error> {
        check_numbers(replacements, file.clip_count())?;
        let models = each_clip(file.models(), |number, model| {
            let Some(replacement) = replacements.get(&number) else {
                return Ok(model.bytes().into());
            };
            let animation = encode_for(replacement, model.bone_count())?;
            let mut chunks: Vec<_> = model.chunks().take(ANIMATION_CHUNK).collect();
            chunks.extend(animation.iter().map(Vec::as_slice));
            let old = (model.packed_clips()).zip(model.chunks().skip(ANIMATION_CHUNK + 1));
            for (index, ((old, bytes), new)) in old.zip(&replacement.packed_clips).enumerate() {
                if Clip::unpack(old).as_ref() == Ok(new) {
                    chunks[ANIMATION_CHUNK + 1 + index] = bytes;
                }
            }
            write_model(&chunks, has_end_word(&model))
        })?;
        Self::slots_of(file).assemble(&models)
    }

    /// The layout of `file`, without its models.
    fn slots_of(file: view::ModelFile<'_>) -> Self {
        let slot_len = file.models().nth(1).map_or(0, |second| second.offset());
        let last_len = file.models().last().map_or(0, |last| last.bytes().len());
        let is_usual = file.trailing() == last_filling(slot_len.saturating_sub(last_len));
        Self {
            models: Vec::new(),
            slot_sectors: u16::try_from(slot_len / SECTOR_LEN).unwrap_or(0),
            trailing: (!is_usual).then(|| file.trailing().into()),
        }
    }

    fn assemble(&self, models: &[Vec<u8>]) -> Result<Vec<u8>, Error> {
        let last = models.last().ok_or(Fault::Empty)?;
        let least = usize::from(self.slot_sectors) * SECTOR_LEN;
        let slot_len = models.iter().map(Vec::len).fold(least, usize::max);
        u32::try_from(slot_len.saturating_mul(models.len())).map_err(|_| Fault::TooLarge)?;
        let mut out = Writer::default();
        for model in models {
            out.align(slot_len, 0);
            out.bytes(model);
        }
        let usual = last_filling(slot_len - last.len());
        out.bytes(self.trailing.as_ref().unwrap_or(&usual));
        let bytes = out.finish()?;
        let reads_back =
            view::ModelFile::parse(&bytes).is_ok_and(|file| file.clip_count() == models.len());
        reads_back
            .then_some(bytes)
            .ok_or(Fault::TrailingBytes.into())
    }
}

/// What fills the last slot: zeros, and `FF` as the file's very last byte.
fn last_filling(len: usize) -> Vec<u8> {
    let mut filling = vec![0; len];
    if let Some(last) = filling.last_mut() {
        *last = 0xFF;
    }
    filling
}

fn has_end_word(model: &view::Model<'_>) -> bool {
    model.bytes()[model.chunks().count() * ENTRY_LEN..].starts_with(&END_WORD)
}

/// The animation chunk, and then each packed clip.
fn encode_for(animation: &AnimationChunk, bone_count: usize) -> Result<Vec<Vec<u8>>, Error> {
    let mut clips = iter::once(&animation.clip).chain(&animation.packed_clips);
    if let Some(clip) = clips.find(|clip| clip.bones.len() != bone_count) {
        return Err(Cause::BoneCountMismatch(clip.bones.len(), bone_count).into());
    }
    let packed = animation.packed_clips.iter().map(Clip::pack);
    iter::once(animation.encode()).chain(packed).collect()
}

fn write_model(chunks: &[&[u8]], has_end_word: bool) -> Result<Vec<u8>, Error> {
    if chunks.len() >= SECTOR_LEN / ENTRY_LEN {
        return Err(Fault::TooLarge.into());
    }
    let mut out = Writer::default();
    let mut offset = SECTOR_LEN;
    for chunk in chunks {
        let padded_len = chunk.len().next_multiple_of(SECTOR_LEN);
        out.words([offset, chunk.len(), padded_len, 0]);
        offset += padded_len;
    }
    if has_end_word {
        out.bytes(&END_WORD);
    }
    out.align(SECTOR_LEN, 0);
    for chunk in chunks {
        out.bytes(chunk);
        out.align(SECTOR_LEN, 0xFF);
    }
    out.finish()
}
