//! A clip as values, and the choices that make its bytes.

use super::writer::{HEADER_LEN, rounded, within_half_turn};
use super::{Angles, Fault, Key, Translation, Writer};
use crate::{Cause, Error};
use alloc::{vec, vec::Vec};
use ossicle::ff7 as view;

/// The bytes after the stream of a clip with a short header, by which that header is recognised.
const SHORT_HEADER_TAIL_LEN: usize = 2;

/// Every stored value of a clip.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clip {
    /// The root's translation on each frame.
    pub translations: Vec<Translation>,
    /// Every bone's angles on the first frame, then on the second, and so on.
    pub angles: Vec<Angles>,
    /// The precision of the angles.
    pub key: Key,
    /// What else decides the bytes.
    pub choices: Choices,
}

/// What a clip's writer was free to choose. The default is what the game's own tools chose.
///
/// Those of a decoded clip serve until its values change. From then on it gets the default ones,
/// with the same kind of header.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choices {
    /// The frame count in the header.
    pub stated_frame_count: StatedFrameCount,
    /// The unused low bits of the stream's last byte. Those that do not fit are ignored.
    pub spare_bits: u8,
    /// The codes that are long where a short one would do, in ascending order, numbered as by
    /// [`view::Clip::survey`].
    pub long_codes: Vec<u32>,
    /// The bytes after the stream, or `None` for zeros up to a multiple of four.
    pub tail: Option<Vec<u8>>,
    pub(super) made_for: MadeFor,
}

/// A checksum of the values that choices were decoded with. It is no part of the choices themselves.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub(super) struct MadeFor(Option<u64>);

impl PartialEq for MadeFor {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The frame count in a clip's header, which the game never reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum StatedFrameCount {
    /// The number of frames.
    #[default]
    True,
    /// Another number.
    Wrong(u16),
    /// None: the short header. The tail must then be two bytes, as it is by default.
    Omitted,
}

impl Clip {
    /// A clip of these frames, with the coarsest key that loses nothing.
    ///
    /// An angle more than half a turn from the one before it, or from 0 on the first frame, is
    /// brought within reach by whole turns.
    ///
    /// # Errors
    /// [`Cause::NoFrames`] or [`Fault::UnevenFrames`].
    pub fn new(translations: Vec<Translation>, angles: Vec<Angles>) -> Result<Self, Error> {
        let mut clip = Self {
            translations,
            angles,
            ..Self::default()
        };
        clip.check_shape()?;
        clip.bring_within_reach();
        clip.key = clip.lossless_key();
        Ok(clip)
    }

    /// Decodes every value and choice, so that [`encode`](Self::encode) gives the slot's bytes.
    ///
    /// # Errors
    /// As [`view::Decoder::next_frame`].
    pub fn decode(view: view::Clip<'_>) -> Result<Self, Error> {
        let mut long_codes = Vec::new();
        let survey = view.survey(|code| long_codes.push(code))?;
        let frame_count = survey.frame_count as usize;
        let mut translations = Vec::with_capacity(frame_count);
        let mut angles = Vec::with_capacity(frame_count * view.bone_count());
        let (mut decoder, mut frame) = (view.decoder(), vec![[0; 3]; view.bone_count()]);
        while let Some(translation) = decoder.next_frame(&mut frame)? {
            translations.push(translation);
            angles.extend(&frame);
        }
        let header = view.header();
        let stated_frame_count = match header.stated_frame_count {
            Some(stated) if usize::from(stated) == frame_count => StatedFrameCount::True,
            Some(stated) => StatedFrameCount::Wrong(stated),
            None => StatedFrameCount::Omitted,
        };
        let usual_tail = usual_tail(stated_frame_count, header.stream_len.into());
        let choices = Choices {
            stated_frame_count,
            spare_bits: survey.spare_bits,
            long_codes,
            tail: (view.tail() != usual_tail).then(|| view.tail().into()),
            made_for: MadeFor(Some(checksum(&translations, &angles, header.key))),
        };
        Ok(Self {
            translations,
            angles,
            key: header.key,
            choices,
        })
    }

    /// The bytes of a slot, which decode to these values. Angles get a finer key if they need one,
    /// and come back whole turns away if they are out of reach, as in [`new`](Self::new).
    ///
    /// # Errors
    /// [`Fault::ClipTooLong`], [`Fault::AmbiguousHeader`], or as [`new`](Self::new).
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        self.check_shape()?;
        let key = self.key.min(self.lossless_key());
        if self.is_changed() || key != self.key {
            let choices = Choices::default();
            return self
                .replaced_by(Self {
                    key,
                    choices,
                    ..self.clone()
                })
                .encode();
        }
        let mut slot = self.write_frames()?;
        let stated = self.choices.stated_frame_count;
        let usual_tail = usual_tail(stated, slot.len() - HEADER_LEN);
        slot.extend(self.choices.tail.as_deref().unwrap_or(usual_tail));
        match stated {
            StatedFrameCount::True => {}
            StatedFrameCount::Wrong(count) => slot[..2].copy_from_slice(&count.to_le_bytes()),
            StatedFrameCount::Omitted => drop(slot.drain(..2)),
        }
        let reads_as_short = view::Clip::parse(&slot, view::Skeleton::WEAPON)
            .map(|clip| clip.header().stated_frame_count.is_none());
        if reads_as_short != Ok(stated == StatedFrameCount::Omitted) {
            return Err(Fault::AmbiguousHeader.into());
        }
        Ok(slot)
    }

    /// The number of frames.
    pub fn frame_count(&self) -> usize {
        self.translations.len()
    }

    /// The number of bones, the root included.
    pub fn bone_count(&self) -> usize {
        (self.angles.len().checked_div(self.frame_count())).unwrap_or(0)
    }

    /// Each frame's translation and angles.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = (Translation, &[Angles])> + Clone {
        let angles = self.angles.chunks_exact(self.bone_count().max(1));
        self.translations.iter().copied().zip(angles)
    }

    /// The coarsest key that can store every angle.
    pub(crate) fn lossless_key(&self) -> Key {
        let all_bits = (self.angles.as_flattened().iter()).fold(0, |all, angle| all | angle);
        let is_lossless = |&key: &Key| rounded(all_bits, key) == all_bits;
        Key::ALL.into_iter().rfind(is_lossless).unwrap_or(Key::Zero)
    }

    /// The same clip with every angle rounded to the nearest that `key` can store.
    #[must_use]
    pub fn with_key(mut self, key: Key) -> Self {
        for angle in self.angles.as_flattened_mut() {
            *angle = rounded(*angle, key);
        }
        self.bring_within_reach();
        Self { key, ..self }
    }

    /// A clip of other frames with the same kind of header, and otherwise the usual choices.
    pub(super) fn replaced_by(&self, mut other: Self) -> Self {
        if self.choices.stated_frame_count == StatedFrameCount::Omitted {
            other.choices.stated_frame_count = StatedFrameCount::Omitted;
        }
        other
    }

    /// Whether it was decoded, and has other values since.
    pub(super) fn is_changed(&self) -> bool {
        (self.choices.made_for.0)
            .is_some_and(|sum| sum != checksum(&self.translations, &self.angles, self.key))
    }

    /// Whether the stream is short enough for the header to count.
    pub(super) fn fits(&self) -> bool {
        self.write_frames().is_ok()
    }

    fn write_frames(&self) -> Result<Vec<u8>, Error> {
        let bone_count = self.bone_count();
        let mut buffer = vec![0; Writer::buffer_len(bone_count, self.frame_count(), self.key)];
        let mut previous = vec![[0; 3]; bone_count];
        let mut writer = Writer::new(&mut buffer, &mut previous, self.key)?;
        for (frame, (translation, angles)) in self.frames().enumerate() {
            let first_code = frame.saturating_sub(1) * (3 + 3 * bone_count);
            let is_long = |value| {
                let code = (first_code + value) as u32;
                self.choices.long_codes.binary_search(&code).is_ok()
            };
            writer.push_choosing(translation, angles, is_long)?;
        }
        Ok(writer.finish_with(self.choices.spare_bits)?.into())
    }

    fn check_shape(&self) -> Result<(), Error> {
        if self.translations.is_empty() {
            return Err(Cause::NoFrames.into());
        }
        if self.angles.len() != self.frame_count() * self.bone_count() {
            return Err(Fault::UnevenFrames.into());
        }
        Ok(())
    }

    fn bring_within_reach(&mut self) {
        let per_frame = 3 * self.bone_count();
        let angles = self.angles.as_flattened_mut();
        for index in 0..angles.len() {
            let previous = index.checked_sub(per_frame).map_or(0, |at| angles[at]);
            angles[index] = nearest_turn(angles[index], previous);
        }
    }
}

/// The same turn as `angle` that one step from `previous` can reach.
pub(super) fn nearest_turn(angle: i16, previous: i16) -> i16 {
    previous.wrapping_add(within_half_turn(angle.wrapping_sub(previous)))
}

/// FNV-1a, a value at a time.
fn checksum(translations: &[Translation], angles: &[Angles], key: Key) -> u64 {
    let values = translations
        .as_flattened()
        .iter()
        .chain(angles.as_flattened());
    values.fold(
        0xCBF2_9CE4_8422_2325 ^ u64::from(key.dropped_bits()),
        |sum, value| (sum ^ u64::from(value.cast_unsigned())).wrapping_mul(0x100_0000_01B3),
    )
}

fn usual_tail(stated: StatedFrameCount, stream_len: usize) -> &'static [u8] {
    let len = match stated {
        StatedFrameCount::Omitted => SHORT_HEADER_TAIL_LEN,
        _ => (HEADER_LEN + stream_len).wrapping_neg() % 4,
    };
    &[0; 3][..len]
}
