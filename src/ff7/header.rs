//! The few bytes before a clip's stream.

use super::Fault;
use crate::Error;
use crate::bytes::Reader;

/// How many low bits a clip leaves out of every angle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Key {
    /// 4,096 steps to a turn.
    #[default]
    Zero = 0,
    /// 1,024 steps to a turn.
    Two = 2,
    /// 256 steps to a turn.
    Four = 4,
}

/// What a clip says about itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Header {
    /// A frame count that the game never reads, and that is sometimes wrong. One PC clip, the
    /// frog's, has a short header without it.
    pub stated_frame_count: Option<u16>,
    /// The bytes in the stream.
    pub stream_len: u16,
    /// The precision of the angles.
    pub key: Key,
}

impl Key {
    /// Every key, from the finest to the coarsest.
    pub const ALL: [Self; 3] = [Self::Zero, Self::Two, Self::Four];

    /// The low bits left out of an angle: the number in the file.
    pub const fn dropped_bits(self) -> u32 {
        self as u32
    }

    /// The bits stored of a whole angle.
    pub const fn angle_bits(self) -> u32 {
        12 - self.dropped_bits()
    }

    const fn from_byte(byte: u8) -> Option<Self> {
        match byte {
            0 => Some(Self::Zero),
            2 => Some(Self::Two),
            4 => Some(Self::Four),
            _ => None,
        }
    }
}

impl Header {
    /// The bytes of a whole header. A short one is made up to this by two bytes after the stream.
    pub(super) const LEN: usize = 5;
    const SHORT_LEN: usize = 3;

    /// Reads the start of a slot of `slot_len` bytes at `offset`, which must hold the stream.
    pub(super) fn parse(start: &[u8], slot_len: usize, offset: usize) -> Result<Self, Error> {
        let &[a, b, c, d, key] = Reader::within(start, offset).array::<{ Self::LEN }>()?;
        let first = u16::from_le_bytes([a, b]);
        // No true frame count is as large as the stream is long.
        if usize::from(first) + Self::LEN == slot_len
            && let Some(key) = Key::from_byte(c)
        {
            return Ok(Self {
                stated_frame_count: None,
                stream_len: first,
                key,
            });
        }
        let header = Self {
            stated_frame_count: Some(first),
            stream_len: u16::from_le_bytes([c, d]),
            key: Key::from_byte(key).ok_or(Fault::BadKey(key).at(offset.wrapping_add(4)))?,
        };
        if usize::from(header.stream_len) + Self::LEN > slot_len {
            return Err(Error::Truncated { offset });
        }
        Ok(header)
    }

    /// Where in its slot the stream starts.
    pub(super) const fn stream_start(&self) -> usize {
        match self.stated_frame_count {
            Some(_) => Self::LEN,
            None => Self::SHORT_LEN,
        }
    }
}
