//! Writing a clip a frame at a time, with no heap.

use super::{Angles, Fault, Key, Translation};
use crate::bits::BitWriter;
use crate::{Cause, Error};
use core::ops::RangeInclusive;

pub(super) const HEADER_LEN: usize = 5;
const LONGEST_STREAM: usize = u16::MAX as usize;
/// The changes that have a short code, for translations and for angle steps alike.
const SHORT_RANGE: RangeInclusive<i16> = -64..=63;

/// Records a clip into the caller's buffer, with the codes that the game's own tools chose.
///
/// ```
/// use ossicle::ff7::{Clip, Skeleton};
/// use ossicle_encoders::ff7::{Key, Writer};
///
/// let (mut buffer, mut previous) = ([0; 64], [[0; 3]; 1]);
/// let mut writer = Writer::new(&mut buffer, &mut previous, Key::Zero)?;
/// writer.push([0, -400, 0], &[[0, 100, 0]])?;
/// writer.push([5, -400, 0], &[[0, 130, 0]])?;
/// let slot = writer.finish()?;
/// assert_eq!(Clip::parse(slot, Skeleton::WEAPON)?.frame_count()?, 2);
/// # Ok::<(), ossicle_encoders::Error>(())
/// ```
#[derive(Debug)]
pub struct Writer<'a> {
    bits: BitWriter<'a>,
    capacity: usize,
    key: Key,
    frame_count: u16,
    translation: Translation,
    angles: &'a mut [Angles],
}

/// The low `width` bits of `bits`.
#[derive(Clone, Copy)]
struct Code {
    bits: u32,
    width: u32,
}

impl<'a> Writer<'a> {
    /// The most bytes that a clip of this size can take.
    pub const fn buffer_len(bone_count: usize, frame_count: usize, key: Key) -> usize {
        let angle_bits = bone_count.saturating_mul(3 * (4 + key.angle_bits() as usize));
        let bits = frame_count.saturating_mul(angle_bits.saturating_add(3 * 17));
        let stream_len = bits.div_ceil(8);
        HEADER_LEN
            + if stream_len < LONGEST_STREAM {
                stream_len
            } else {
                LONGEST_STREAM
            }
    }

    /// Starts a clip in `buffer`. `previous` has an entry for each bone, and is overwritten.
    ///
    /// # Errors
    /// [`Fault::BadBoneCount`] or [`Cause::BufferTooSmall`].
    pub fn new(buffer: &'a mut [u8], previous: &'a mut [Angles], key: Key) -> Result<Self, Error> {
        if !(1..=usize::from(u16::MAX)).contains(&previous.len()) {
            return Err(Fault::BadBoneCount(previous.len()).into());
        }
        let capacity = buffer.len();
        let mut bits = BitWriter::new(buffer);
        // The frame count and the length come with `finish`.
        bits.push(0, 32)?;
        bits.push(key.dropped_bits(), 8)?;
        Ok(Self {
            bits,
            capacity,
            key,
            frame_count: 0,
            translation: [0; 3],
            angles: previous,
        })
    }

    /// Appends a frame, in time linear in the bones. A frame that fails leaves no trace, so the
    /// clip can still be finished.
    ///
    /// Translations come back exactly. Angles are rounded to the nearest that the key can store,
    /// and may come back whole turns away.
    ///
    /// # Errors
    /// [`Cause::BoneCountMismatch`], [`Cause::BufferTooSmall`] or [`Fault::ClipTooLong`].
    pub fn push(&mut self, translation: Translation, angles: &[Angles]) -> Result<(), Error> {
        self.push_choosing(translation, angles, |_| false)
    }

    /// As [`push`](Self::push), with a long code for each value of the frame that `is_long` picks.
    pub(super) fn push_choosing(
        &mut self,
        translation: Translation,
        angles: &[Angles],
        is_long: impl Fn(usize) -> bool,
    ) -> Result<(), Error> {
        let at_frame = |error: Error| error.at_frame(self.frame_count.into());
        if angles.len() != self.angles.len() {
            let cause = Cause::BoneCountMismatch(angles.len(), self.angles.len());
            return Err(at_frame(cause.into()));
        }
        let (key, is_first) = (self.key, self.frame_count == 0);
        let old = self.translation.iter().chain(self.angles.as_flattened());
        let new = translation.iter().chain(angles.as_flattened());
        let codes =
            old.zip(new)
                .enumerate()
                .map(|(index, (&old, &new))| match (index < 3, is_first) {
                    (true, true) => Code::signed(new, 16),
                    (true, false) => Code::translation(new.wrapping_sub(old), is_long(index)),
                    (false, true) => Code::signed(steps(new, key), key.angle_bits()),
                    (false, false) => {
                        let change = rounded(new, key).wrapping_sub(rounded(old, key));
                        Code::angle(steps(change, key), key, is_long(index))
                    }
                });
        let frame_bits: usize = codes.clone().map(|code| code.width as usize).sum();
        let needed = (self.bits.bit_len() + frame_bits).div_ceil(8);
        if needed > HEADER_LEN + LONGEST_STREAM {
            return Err(at_frame(Fault::ClipTooLong.into()));
        }
        if needed > self.capacity {
            return Err(at_frame(Cause::BufferTooSmall(needed).into()));
        }
        for code in codes {
            self.bits.push(code.bits, code.width)?;
        }
        self.translation = translation;
        (self.angles.iter_mut().zip(angles)).for_each(|(old, new)| *old = *new);
        self.frame_count += 1;
        Ok(())
    }

    /// Completes the header, and returns the clip. In a PlayStation container, pad it with zeros
    /// to a multiple of four bytes.
    ///
    /// # Errors
    /// [`Cause::NoFrames`].
    pub fn finish(self) -> Result<&'a [u8], Error> {
        self.finish_with(0)
    }

    /// As [`finish`](Self::finish), with the low bits of `spare_bits` in what the last byte has left.
    pub(super) fn finish_with(mut self, spare_bits: u8) -> Result<&'a [u8], Error> {
        let spare_count = self.bits.bit_len().wrapping_neg() % 8;
        self.bits.push(spare_bits.into(), spare_count as u32)?;
        let len = self.bits.bit_len() / 8;
        let clip = self.bits.into_buffer().get_mut(..len).unwrap_or_default();
        let (1.., [a, b, c, d, _key, stream @ ..]) = (self.frame_count, &mut *clip) else {
            return Err(Cause::NoFrames.into());
        };
        [*a, *b] = self.frame_count.to_le_bytes();
        [*c, *d] = (stream.len() as u16).to_le_bytes();
        Ok(clip)
    }
}

impl Code {
    const ZERO: Self = Self { bits: 0, width: 1 };

    fn signed(value: i16, width: u32) -> Self {
        let bits = u32::from(value.cast_unsigned()) & ((1 << width) - 1);
        Self { bits, width }
    }

    fn after(self, prefix: u32, prefix_width: u32) -> Self {
        Self {
            bits: prefix << self.width | self.bits,
            width: prefix_width + self.width,
        }
    }

    fn translation(change: i16, is_long: bool) -> Self {
        if SHORT_RANGE.contains(&change) && !is_long {
            Self::signed(change, 7).after(0, 1)
        } else {
            Self::signed(change, 16).after(1, 1)
        }
    }

    fn angle(step: i16, key: Key, is_long: bool) -> Self {
        if is_long || !SHORT_RANGE.contains(&step) {
            return Self::signed(step, key.angle_bits()).after(0b1111, 4);
        }
        if step == 0 {
            return Self::ZERO;
        }
        // The top bit of the magnitude is implied by the width, so the sign takes its place.
        let width = i16::BITS - step.max(!step).leading_zeros();
        Self::signed(step ^ (1 << width >> 1), width).after(0b1000 | width, 4)
    }
}

/// The nearest angle that `key` can store, halves upward.
pub(super) fn rounded(angle: i16, key: Key) -> i16 {
    let step = 1 << key.dropped_bits();
    angle.wrapping_add(step / 2) & -step
}

/// The same turn as `angle` in −2,048 to 2,047.
pub(super) fn within_half_turn(angle: i16) -> i16 {
    angle << 4 >> 4
}

fn steps(angle: i16, key: Key) -> i16 {
    within_half_turn(rounded(angle, key)) >> key.dropped_bits()
}
