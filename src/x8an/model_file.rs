//! An x8pc file: one model, or several in slots.

use super::layout::{SECTOR_LEN, Word, number};
use super::{Clip, Model};
use crate::Error;
use crate::bytes::Reader;
use core::iter;

/// An `X8PC*.BIN` file. It has no index, so reaching a model opens those before it.
#[derive(Clone, Copy, Debug)]
pub struct ModelFile<'a> {
    bytes: &'a [u8],
    model_count: usize,
    trailing: &'a [u8],
}

impl<'a> ModelFile<'a> {
    /// Whether `bytes` start like an x8pc file. It reads 20 bytes.
    pub fn recognize(bytes: &[u8]) -> bool {
        let words: Option<&[Word; 5]> = bytes.as_chunks().0.first_chunk();
        words.is_some_and(|words| {
            let [first, _, padded_len, zero, second] = words.map(number);
            first == SECTOR_LEN && zero == 0 && second.checked_sub(first) == Some(padded_len)
        })
    }

    /// Checks every model, in time linear in their tables. It reads no keys and no vertices.
    ///
    /// # Errors
    /// [`Error::Truncated`], or the [`Fault`](super::Fault) of a table or a skeleton program.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let (mut end, mut model_count) = (end_of(&Model::read(Reader::new(bytes))?), 1);
        while let Some(start) = next_model(bytes, end) {
            (end, model_count) = (end_of(&Model::read(start)?), model_count + 1);
        }
        Ok(Self {
            bytes,
            model_count,
            trailing: Reader::new(bytes).ahead(end)?.rest(),
        })
    }

    /// The model numbered `index`.
    ///
    /// # Errors
    /// [`Error::NoSuchClip`].
    pub fn model(&self, index: usize) -> Result<Model<'a>, Error> {
        self.models().nth(index).ok_or(Error::NoSuchClip { index })
    }

    /// Every model in order.
    pub fn models(&self) -> impl Iterator<Item = Model<'a>> + Clone + use<'a> {
        let file = self.bytes;
        let mut start = Some(Reader::new(file));
        iter::from_fn(move || {
            let model = Model::read(start?).ok()?;
            start = next_model(file, end_of(&model));
            Some(model)
        })
    }

    /// The number of models, each of which has one clip. It is at least one.
    pub const fn clip_count(&self) -> usize {
        self.model_count
    }

    /// [`Model::clip`] of the model numbered `index`.
    ///
    /// # Errors
    /// [`Error::NoSuchClip`].
    pub fn clip(&self, index: usize) -> Result<Clip<'a>, Error> {
        Ok(self.model(index)?.clip())
    }

    /// [`Model::clip`] of every model.
    pub fn clips(&self) -> impl Iterator<Item = Clip<'a>> + Clone + use<'a> {
        self.models().map(|model| model.clip())
    }

    /// The bytes after the last model, which fill its slot.
    pub const fn trailing(&self) -> &'a [u8] {
        self.trailing
    }
}

/// Skips the empty sectors of a slot from `end`, to a directory if one follows.
fn next_model(file: &[u8], end: usize) -> Option<Reader<'_>> {
    let mut sector = Reader::new(file).ahead(end).ok()?;
    loop {
        match number(*sector.rest().first_chunk()?) {
            0 => sector = sector.ahead(SECTOR_LEN).ok()?,
            first_chunk => return (first_chunk == SECTOR_LEN).then_some(sector),
        }
    }
}

fn end_of(model: &Model<'_>) -> usize {
    model.offset() + model.bytes().len()
}
