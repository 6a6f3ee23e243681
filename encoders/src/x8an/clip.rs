//! A clip's keys, which alone decide its bytes.

use super::channel::{Channel, each_channel};
use super::writer::{END_WORD, Pointer, Writer};
use super::{Fault, Key};
use crate::{Cause, Error};
use alloc::vec::Vec;
use core::array;
use core::ops::RangeInclusive;
use ossicle::math::sgl::{CFixed, Fixed};
use ossicle::x8an as view;

/// One bone's keys. In each channel the frames must rise; a channel with none is the identity.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bone {
    /// x, y, z.
    pub translation: Vec<Key<[Fixed; 3]>>,
    /// Quaternions: x, y, z, w.
    pub rotation: Vec<Key<[CFixed; 4]>>,
    /// x, y, z.
    pub scale: Vec<Key<[Fixed; 3]>>,
}

/// A clip of an x8an file, or all the keys of a model.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clip {
    /// In the order of the model's skeleton.
    pub bones: Vec<Bone>,
}

impl Bone {
    fn frames(&self) -> [Vec<u16>; 3] {
        fn of<V>(keys: &[Key<V>]) -> Vec<u16> {
            keys.iter().map(|key| key.frame).collect()
        }
        [of(&self.translation), of(&self.rotation), of(&self.scale)]
    }

    /// Writes the arrays, and gives the record that points at them.
    fn write(&self, out: &mut Writer) -> Vec<usize> {
        let frames = self.frames();
        let mut record = Vec::from(frames.each_ref().map(Vec::len));
        record.extend(frames.map(|frames| out.halves(frames)));
        out.align(4, 0);
        record.extend(write_components(out, &self.translation, Fixed::to_be_bytes));
        record.extend(write_components(out, &self.rotation, CFixed::to_be_bytes));
        record.extend(write_components(out, &self.scale, Fixed::to_be_bytes));
        record
    }
}

impl Clip {
    /// Copies every key of a clip, even if the view plays one action.
    ///
    /// # Errors
    /// As [`view::Clip::check_order`], or [`Fault::SharedArrays`].
    pub fn decode(clip: view::Clip<'_>) -> Result<Self, Error> {
        if clip.key_count() > clip.bytes().len() as u64 {
            return Err(Fault::SharedArrays.into());
        }
        clip.check_order()?;
        let bone = |bone: view::Bone<'_>| Bone {
            translation: bone.translation().collect(),
            rotation: bone.rotation().collect(),
            scale: bone.scale().collect(),
        };
        Ok(Self {
            bones: clip.bones().map(bone).collect(),
        })
    }

    /// The clip as the game's tools lay it out, which is also a whole x8an file.
    ///
    /// # Errors
    /// [`Fault::KeysOutOfOrder`] with the bone and frame, or [`Fault::TooLarge`].
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let mut out = Writer::default();
        let table = out.pointer();
        self.write(&mut out, table)?;
        out.finish()
    }

    /// As [`decode`](Self::decode), with only the frames that the view plays.
    ///
    /// # Errors
    /// As [`decode`](Self::decode).
    pub fn decode_played(clip: view::Clip<'_>) -> Result<Self, Error> {
        let last = u32::from(clip.first_frame()) + clip.frame_count() - 1;
        Self::decode(clip)?.cut(clip.first_frame()..=last.try_into().unwrap_or(u16::MAX))
    }

    /// Only `frames`, counted from the clip's start. The result starts where the clip did. Where
    /// that cuts between two keys, the values on the frames between are stored, rounded to nearest.
    ///
    /// # Errors
    /// [`Cause::BadFrames`] or [`Fault::KeysOutOfOrder`].
    pub fn cropped(&self, frames: RangeInclusive<u16>) -> Result<Self, Error> {
        let (start, end) = self.frames().unwrap_or(0..=0).into_inner();
        let (first, last) = frames.into_inner();
        if first > last || last > end - start {
            return Err(Cause::BadFrames(first.into(), last.into(), (end - start).into()).into());
        }
        let mut clip = self.cut(start + first..=start + last)?;
        clip.renumber(|frame| frame - usize::from(first))?;
        Ok(clip)
    }

    /// The same motion on these `frames` of the timeline, with no key outside them.
    fn cut(&self, frames: RangeInclusive<u16>) -> Result<Self, Error> {
        self.check_order()?;
        let mut clip = self.clone();
        for bone in &mut clip.bones {
            each_channel!(channel in bone => channel.crop(&frames));
        }
        clip.span(&frames);
        Ok(clip)
    }

    /// Writes the arrays, then the bone table that `table` is to point at.
    pub(super) fn write(&self, out: &mut Writer, table: Pointer) -> Result<(), Error> {
        self.check_order()?;
        let records: Vec<_> = self.bones.iter().flat_map(|bone| bone.write(out)).collect();
        out.resolve(table);
        out.words(records);
        out.bytes(&END_WORD);
        Ok(())
    }

    pub(super) fn check_order(&self) -> Result<(), Error> {
        for (number, bone) in self.bones.iter().enumerate() {
            let frames = bone.frames();
            let mut pairs = frames.iter().flat_map(|frames| frames.windows(2));
            if let Some(pair) = pairs.find(|pair| pair[0] >= pair[1]) {
                let error = Error::from(Fault::KeysOutOfOrder);
                return Err(error.at_bone(number).at_frame(pair[1].into()));
            }
        }
        Ok(())
    }

    /// From the earliest key to the latest.
    pub(super) fn frames(&self) -> Option<RangeInclusive<u16>> {
        let frames = || self.bones.iter().flat_map(Bone::frames).flatten();
        Some(frames().min()?..=frames().max()?)
    }

    /// A clip is as long as its keys say, so this adds one at an end of `frames` that has none.
    pub(super) fn span(&mut self, frames: &RangeInclusive<u16>) {
        for end in [*frames.start(), *frames.end()] {
            let is_reached = self.frames().is_some_and(|frames| frames.contains(&end));
            if let (false, Some(bone)) = (is_reached, self.bones.first_mut()) {
                Channel::translation(bone).pin(end);
            }
        }
    }

    /// Gives every key the frame that `renumber` says, which must keep their order.
    pub(super) fn renumber(&mut self, renumber: impl Fn(usize) -> usize) -> Result<(), Error> {
        for (number, bone) in self.bones.iter_mut().enumerate() {
            let at_bone = |error: Error| error.at_bone(number);
            each_channel!(channel in bone => channel.renumber(&renumber).map_err(at_bone)?);
        }
        Ok(())
    }

    /// What it does on `frames`, counted from 0.
    pub(super) fn excerpt(&self, frames: &RangeInclusive<u16>) -> Result<Self, Error> {
        let mut excerpt = self.cut(frames.clone())?;
        excerpt.renumber(|frame| frame - usize::from(*frames.start()))?;
        Ok(excerpt)
    }

    /// The keys of an excerpt on `picks`, counted from 0, if those run on in one direction.
    pub(super) fn picked(&self, picks: &[usize]) -> Result<Option<Self>, Error> {
        let (first, last) = (picks[0], picks[picks.len() - 1]);
        let is_run = first.abs_diff(last) == picks.len() - 1
            && picks.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1);
        if !is_run {
            return Ok(None);
        }
        let mut clip = self.excerpt(&(first.min(last) as u16..=first.max(last) as u16))?;
        if first > last {
            clip.renumber(|frame| first - last - frame)?;
            for bone in &mut clip.bones {
                each_channel!(channel in bone => channel.keys.reverse());
            }
        }
        Ok(Some(clip))
    }
}

/// Writes an array for each component, and gives their offsets.
fn write_components<T: Copy, const N: usize, const SIZE: usize>(
    out: &mut Writer,
    keys: &[Key<[T; N]>],
    to_bytes: fn(T) -> [u8; SIZE],
) -> [usize; N] {
    array::from_fn(|axis| out.array(keys.iter().map(|key| to_bytes(key.value[axis]))))
}
