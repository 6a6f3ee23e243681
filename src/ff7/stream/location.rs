//! Finding one clip of a pack without loading the others.

use crate::ff7::pack::SLOT_HEADER_LEN;
use crate::ff7::skeleton::word;
use crate::ff7::{Clip, Fault, Skeleton, Slot, slot};
use crate::{Error, StreamError, stream};
use embedded_io::{Read, Seek};

/// Where a clip lies in a PC pack that starts at position 0 of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Location {
    /// Where the slot's bytes start.
    pub offset: usize,
    /// How many there are: the buffer that [`load`](Self::load) needs.
    pub len: usize,
    /// As [`Slot::stated_bone_count`].
    pub stated_bone_count: u32,
}

impl Location {
    /// Reads 12 bytes for each slot, to be sure that the file is a pack, and leaves the device at
    /// the clip's start, where [`Stream::new`](super::Stream::new) wants it.
    ///
    /// # Errors
    /// The device's, [`Fault::NotAPack`], [`Error::NoSuchClip`], [`Error::Truncated`] or
    /// [`Fault::EmptySlot`].
    pub fn find<D: Read + Seek>(
        device: &mut D,
        index: usize,
    ) -> Result<Self, StreamError<D::Error>> {
        let file_len = stream::len(device)?;
        let mut count = [0; 4];
        stream::read_at(device, 0, &mut count)?;
        let (slot_count, mut end, mut found) = (word(&count, 0), count.len(), None);
        for number in 0..slot_count as usize {
            let mut header = [0; SLOT_HEADER_LEN];
            stream::read_at(device, end, &mut header)?;
            let (offset, len) = (
                end.saturating_add(SLOT_HEADER_LEN),
                word(&header, 2) as usize,
            );
            if offset.saturating_add(len) as u64 > file_len {
                return Err(Fault::NotAPack.at(end).into());
            }
            end = offset.saturating_add(len);
            if number == index {
                found = Some(Self {
                    offset,
                    len,
                    stated_bone_count: word(&header, 0),
                });
            }
        }
        let found = found.ok_or(Error::NoSuchClip { index })?;
        if found.len < slot::SHORTEST_CLIP {
            return Err(Fault::EmptySlot.at(found.offset).into());
        }
        stream::read_at(device, found.offset, &mut [])?;
        Ok(found)
    }

    /// Reads the clip into the front of `buffer` and opens it. A weapon clip takes
    /// [`Skeleton::WEAPON`].
    ///
    /// # Errors
    /// The device's, [`Error::BufferTooSmall`], or as [`Slot::clip`].
    pub fn load<'a, D: Read + Seek>(
        &self,
        device: &mut D,
        skeleton: Skeleton<'a>,
        buffer: &'a mut [u8],
    ) -> Result<Clip<'a>, StreamError<D::Error>> {
        let needed = self.len;
        let bytes = (buffer.get_mut(..needed)).ok_or(Error::BufferTooSmall { needed })?;
        stream::read_at(device, self.offset, bytes)?;
        Ok(Slot::new(crate::bytes::Reader::within(bytes, self.offset)).clip(skeleton)?)
    }
}
