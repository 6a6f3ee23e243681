//! One clip, and the ways into its frames.

use super::bits::Memory;
use super::decoder::FrameReader;
use super::playhead;
use super::{Cursor, DEFAULT_RATE, Decoder, Header, RawFrames, Skeleton};
use crate::bytes::Reader;
use crate::{Animation, Error, Rate, Seam, Timeline};

/// One clip, with the skeleton that it moves.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Clip<'a> {
    header: Header,
    stream: &'a [u8],
    tail: &'a [u8],
    offset: usize,
    skeleton: Skeleton<'a>,
    rate: Rate,
}

/// What only decoding a whole clip can tell, from [`Clip::survey`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Survey {
    /// The true number of frames.
    pub frame_count: u32,
    /// The unused low bits of the stream's last byte, which the game's tools left at random.
    pub spare_bits: u8,
    /// How many bits are unused: 0 to 7.
    pub spare_bit_count: u8,
}

impl<'a> Clip<'a> {
    /// Opens the bytes of one slot, in constant time. Faults in frames show when they are decoded.
    ///
    /// # Errors
    /// [`Error::Truncated`] or [`Fault::BadKey`](super::Fault::BadKey).
    pub fn parse(slot: &'a [u8], skeleton: Skeleton<'a>) -> Result<Self, Error> {
        Self::parse_at(slot, 0, skeleton)
    }

    pub(super) fn parse_at(
        slot: &'a [u8],
        offset: usize,
        skeleton: Skeleton<'a>,
    ) -> Result<Self, Error> {
        let header = Header::parse(slot, slot.len(), offset)?;
        let mut reader = Reader::within(slot, offset).ahead(header.stream_start())?;
        Ok(Self {
            header,
            stream: reader.take(header.stream_len.into())?,
            tail: reader.rest(),
            offset,
            skeleton,
            rate: DEFAULT_RATE,
        })
    }

    /// The same clip with the hierarchy and bone offsets of `skeleton`. That may end in one more
    /// root, for the weapon, which poses then have at rest.
    ///
    /// # Errors
    /// [`Error::BoneCountMismatch`].
    pub fn bind(self, skeleton: crate::Skeleton<'a>) -> Result<Self, Error> {
        let (expected, found) = (self.bone_count(), skeleton.bone_count());
        let rate = skeleton.rate_or(self.rate);
        match Skeleton::try_from(skeleton).map(|skeleton| skeleton.before_weapon(expected)) {
            Ok(skeleton) if skeleton.bone_count() == expected => Ok(Self {
                skeleton,
                rate,
                ..self
            }),
            _ => Err(Error::BoneCountMismatch { expected, found }),
        }
    }

    /// The same clip at another rate than [`DEFAULT_RATE`].
    #[must_use]
    pub const fn with_rate(self, rate: Rate) -> Self {
        Self { rate, ..self }
    }

    /// The header as stored.
    pub const fn header(&self) -> Header {
        self.header
    }

    /// The bytes of the slot after the stream.
    pub const fn tail(&self) -> &'a [u8] {
        self.tail
    }

    /// The skeleton, which turns stored frames into poses or matrices.
    pub const fn skeleton(&self) -> Skeleton<'a> {
        self.skeleton
    }

    /// The number of bones, the root included, that the stream holds. A pose has
    /// [`Animation::bone_count`], which is one more if [`bind`](Self::bind) added a weapon.
    pub const fn bone_count(&self) -> usize {
        self.skeleton.bone_count()
    }

    /// The true number of frames, found by passing over them all.
    ///
    /// # Errors
    /// As [`Decoder::next_frame`].
    pub fn frame_count(&self) -> Result<u32, Error> {
        self.survey(|_| ()).map(|survey| survey.frame_count)
    }

    /// Passes over every frame, for the choices that the clip's writer made.
    ///
    /// `on_long_code` gets the number of each code that is long where a short one would do. Codes
    /// count from 0 at the second frame, 3 + 3 × bones to a frame.
    ///
    /// # Errors
    /// As [`Decoder::next_frame`].
    pub fn survey(&self, mut on_long_code: impl FnMut(u32)) -> Result<Survey, Error> {
        let mut reader = self.decoder().0;
        let mut code = 0_u32;
        let frame_count = reader.skip_frames(|is_wasteful| {
            if is_wasteful {
                on_long_code(code);
            }
            code = code.wrapping_add(1);
        })?;
        let spare_bit_count = reader.bits_left() as u8 % 8;
        let last_byte = self.stream.last().copied().unwrap_or_default();
        Ok(Survey {
            frame_count,
            spare_bits: last_byte & !(0xFF << spare_bit_count),
            spare_bit_count,
        })
    }

    /// Starts decoding the stored integers into the caller's slice: the fastest way to play.
    #[inline]
    pub fn decoder(&self) -> Decoder<'a> {
        let (stream, bone_count) = (Memory::open(self.stream), self.bone_count() as u16);
        Decoder(FrameReader::new(
            stream,
            self.header.key,
            bone_count,
            self.offset,
        ))
    }

    /// Iterates over the stored integers of every frame, each with room for `N` bones.
    ///
    /// # Errors
    /// [`Error::PoseTooSmall`] if the clip has more than `N` bones.
    pub fn raw_frames<const N: usize>(&self) -> Result<RawFrames<'a, N>, Error> {
        RawFrames::new(self)
    }

    /// The words of scratch with which a cursor also keeps `point_count` evenly spread seek points.
    pub const fn seek_scratch_len(&self, point_count: usize) -> usize {
        playhead::scratch_len(self.bone_count(), point_count)
    }

    /// Where its slot lies in the file: the offset and the length.
    pub(super) fn place(&self) -> [usize; 2] {
        [
            self.offset,
            self.header.stream_start() + self.stream.len() + self.tail.len(),
        ]
    }

    /// The stream from `byte` on.
    pub(super) fn stream_from(&self, byte: usize) -> &'a [u8] {
        self.stream.get(byte..).unwrap_or_default()
    }
}

impl<'a> Animation for Clip<'a> {
    type Cursor<'s> = Cursor<'a, 's>;

    fn bone_count(&self) -> usize {
        self.skeleton.pose_len()
    }

    fn timeline(&self) -> Result<Timeline, Error> {
        Ok(Timeline::new(self.frame_count()?, self.rate, Seam::Open))
    }

    fn scratch_len(&self) -> usize {
        self.seek_scratch_len(0)
    }

    fn cursor<'s>(&self, scratch: &'s mut [u32]) -> Result<Self::Cursor<'s>, Error> {
        Cursor::new(*self, scratch)
    }
}
