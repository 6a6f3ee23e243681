//! Finding and loading one clip of an x8an file on storage that is not mapped.

use super::bone::{RECORD_LEN, Record};
use super::clip_file::starts_clip;
use super::layout::{END_WORD, next_sector, number};
use super::{Clip, Fault};
use crate::stream::{self, read_at, read_exact};
use crate::{Error, StreamError};
use embedded_io::{Read, Seek};

/// Where a clip lies in an x8an file that is all of a device. Keep it, to load the clip again
/// without a search.
///
/// ```
/// use embedded_io::{Read, Seek};
/// use ossicle::{StreamError, x8an};
///
/// fn load<'a, D: Read + Seek>(
///     card: &mut D,
///     buffer: &'a mut [u8],
/// ) -> Result<x8an::Clip<'a>, StreamError<D::Error>> {
///     let location = x8an::Location::find(card, 3)?;
///     println!("{} bytes are needed", location.len);
///     location.load(card, buffer)
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Location {
    /// Its first byte.
    pub offset: usize,
    /// The bytes of buffer that [`load`](Self::load) needs.
    pub len: usize,
    /// The number of its bones.
    pub bone_count: usize,
}

impl Location {
    /// Finds the clip numbered `index`. It reads the bone tables up to that clip's, 64 bytes at a
    /// time, and no keys.
    ///
    /// # Errors
    /// The device's, [`Error::NoSuchClip`], or as [`Clip::parse`].
    pub fn find<D: Read + Seek>(
        device: &mut D,
        index: usize,
    ) -> Result<Self, StreamError<D::Error>> {
        let end = stream::len(device)?;
        let file_len = usize::try_from(end).unwrap_or(usize::MAX);
        let mut search = Search { device, file_len };
        let mut location = search.measure(0)?;
        for _ in 0..index {
            let offset = next_sector(location.offset + location.len);
            if !search.has_clip_at(offset)? {
                return Err(Error::NoSuchClip { index }.into());
            }
            location = search.measure(offset)?;
        }
        Ok(location)
    }

    /// Reads the clip into the front of `buffer`, with one seek, and opens it.
    ///
    /// # Errors
    /// The device's, [`Error::BufferTooSmall`], or as [`Clip::parse`].
    pub fn load<'a, D: Read + Seek>(
        &self,
        device: &mut D,
        buffer: &'a mut [u8],
    ) -> Result<Clip<'a>, StreamError<D::Error>> {
        let needed = self.len;
        let bytes = (buffer.get_mut(..needed)).ok_or(Error::BufferTooSmall { needed })?;
        read_at(device, self.offset, bytes)?;
        Ok(Clip::parse(bytes).map_err(|error| error.shifted(self.offset))?)
    }
}

/// A walk from clip to clip.
struct Search<'a, D> {
    device: &'a mut D,
    file_len: usize,
}

impl<D: Read + Seek> Search<'_, D> {
    fn has_clip_at(&mut self, offset: usize) -> Result<bool, StreamError<D::Error>> {
        let mut word = [0; 4];
        let left = self.file_len.saturating_sub(offset);
        if let Some(present @ [_, ..]) = word.get_mut(..left.min(4)) {
            read_at(self.device, offset, present)?;
        }
        Ok(starts_clip(&word))
    }

    fn measure(&mut self, offset: usize) -> Result<Location, StreamError<D::Error>> {
        let room = self.file_len.saturating_sub(offset);
        let mut word = [0; 4];
        read_at(self.device, offset, &mut word)?;
        if number(word) > room {
            return Err(Fault::BadOffset.at(offset).into());
        }
        let table = offset + number(word);
        read_at(self.device, table, &mut [])?;

        let (mut position, mut arrays_end) = (table, 0);
        let unended = |error| match error {
            StreamError::Data(_) => Fault::MissingEndWord.at(table).into(),
            device => device,
        };
        while let Some(record) = self.next_record().map_err(unended)? {
            arrays_end = arrays_end.max(record.arrays_end(position, room)?);
            position = position.saturating_add(RECORD_LEN);
        }
        let len = arrays_end.max((position - offset).saturating_add(END_WORD.len()));
        Ok(Location {
            offset,
            len,
            bone_count: (position - table) / RECORD_LEN,
        })
    }

    /// `None` at the end word, after which the file may end.
    fn next_record(&mut self) -> Result<Option<Record>, StreamError<D::Error>> {
        let mut words = [[0; 4]; RECORD_LEN / 4];
        let [first, rest @ ..] = &mut words;
        read_exact(self.device, 0, first)?;
        if *first == END_WORD {
            return Ok(None);
        }
        read_exact(self.device, 0, rest.as_flattened_mut())?;
        Ok(Some(bytemuck::must_cast(words)))
    }
}
