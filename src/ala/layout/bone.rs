//! Checks one bone of a clip and finds its tracks.

use super::{Channel, Layout, Version};
use crate::Error;
use crate::ala::chunk::{Seen, Siblings, Span};
use crate::ala::storage::{Key, POOL_LANES, Storage, Track};
use crate::ala::{Fault, Range, id};

const NO_SLOT: u16 = u16::MAX;
const ROTATION_KEY_LEN: u32 = 8;
const COMMON_FIELDS: [u32; 6] = [
    id::NAME,
    id::INDEX,
    id::TRANSLATION_OFFSET,
    id::TRANSLATION_STEP,
    id::SCALE_OFFSET,
    id::SCALE_STEP,
];
const POOL_FIELDS: [u32; 4] = [
    id::TRANSLATION_SLOT,
    id::SCALE_SLOT,
    id::ROTATION_SLOT,
    id::DEFAULT_ROTATION,
];

/// A bone that has been checked.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::ala) struct BoneLayout {
    pub span: Span,
    /// Its place in the clip.
    pub place: u32,
    /// Its number in the model.
    pub index: u32,
    pub name: Span,
    pub flag: Option<u32>,
    pub translation_range: Range,
    pub scale_range: Range,
    pub default_rotation: Option<Key<4>>,
    pub translations: Option<Track>,
    pub rotations: Option<Track>,
    pub scales: Option<Track>,
    pub visibility: Option<Track>,
    pub steps: Option<Track>,
}

/// A place among the bones of a clip.
#[derive(Clone, Copy, Debug)]
pub(in crate::ala) struct Bones {
    chunks: Siblings,
    place: u32,
    next_lane: u32,
}

impl Bones {
    pub fn new(clip: &Layout) -> Self {
        Self {
            chunks: clip.root.children(),
            place: 0,
            next_lane: POOL_LANES,
        }
    }

    pub fn next<S: Storage>(
        &mut self,
        storage: &mut S,
        clip: &Layout,
    ) -> Result<Option<BoneLayout>, S::Error> {
        while let Some(chunk) = self.chunks.next(storage)? {
            if chunk.id == id::BONE {
                let mut bone = BoneLayout {
                    span: chunk.container()?,
                    place: self.place,
                    ..BoneLayout::default()
                };
                bone.read_chunks(storage, clip)?;
                self.assign_lanes(&mut bone, clip.version);
                self.place += 1;
                return Ok(Some(bone));
            }
        }
        Ok(None)
    }

    /// Numbers the played tracks that lie outside the pools.
    fn assign_lanes(&mut self, bone: &mut BoneLayout, version: Version) {
        let mut assign = |track: &mut Option<Track>| {
            if let Some(track) = track {
                track.lane = self.next_lane;
                self.next_lane += 1;
            }
        };
        assign(&mut bone.visibility);
        if version == Version::One {
            assign(&mut bone.translations);
            assign(&mut bone.rotations);
            assign(&mut bone.scales);
        }
    }
}

impl BoneLayout {
    fn read_chunks<S: Storage>(&mut self, storage: &mut S, clip: &Layout) -> Result<(), S::Error> {
        let (mut chunks, mut seen) = (self.span.children(), Seen::default());
        while let Some(chunk) = chunks.next(storage)? {
            if !(id::BONE_HEADER..=id::STEPS).contains(&chunk.id) {
                continue;
            }
            seen.insert(&chunk.leaf()?)?;
            match chunk.id {
                id::BONE_HEADER => self.read_fields(storage, clip, &chunk)?,
                id::TRANSLATIONS => {
                    self.translations = own_keys(clip, &chunk, Channel::Translation)?
                }
                id::SCALES => self.scales = own_keys(clip, &chunk, Channel::Scale)?,
                id::ROTATIONS if chunk.len() == ROTATION_KEY_LEN => {
                    clip.require_version(Version::One, &chunk)?;
                    self.default_rotation = Some(chunk.quaternion(storage)?);
                }
                id::ROTATIONS => self.rotations = own_keys(clip, &chunk, Channel::Rotation)?,
                id::VISIBILITY => self.visibility = bits(clip, &chunk)?,
                _ => self.steps = bits(clip, &chunk)?,
            }
        }
        seen.require(&self.span, &[id::BONE_HEADER])?;
        if clip.version == Version::One {
            seen.require(&self.span, &[id::ROTATIONS])?;
        }
        let is_finite = self
            .translation_range
            .is_finite(self.translations.is_some())
            && self.scale_range.is_finite(self.scales.is_some());
        Ok(is_finite
            .then_some(())
            .ok_or(self.span.fault(Fault::NotFinite))?)
    }

    fn read_fields<S: Storage>(
        &mut self,
        storage: &mut S,
        clip: &Layout,
        header: &Span,
    ) -> Result<(), S::Error> {
        let (mut fields, mut seen) = (header.children(), Seen::default());
        while let Some(field) = fields.next(storage)? {
            match field.id {
                id::NAME => self.name = terminated(storage, field)?,
                id::INDEX => self.index = field.u32(storage)?,
                id::FLAG => self.flag = Some(field.u32(storage)?),
                id::TRANSLATION_OFFSET => self.translation_range.offset = field.vector(storage)?,
                id::TRANSLATION_STEP => self.translation_range.step = field.vector(storage)?,
                id::SCALE_OFFSET => self.scale_range.offset = field.vector(storage)?,
                id::SCALE_STEP => self.scale_range.step = field.vector(storage)?,
                id::TRANSLATION_SLOT => {
                    self.translations = pooled_keys(storage, clip, &field, Channel::Translation)?;
                }
                id::SCALE_SLOT => self.scales = pooled_keys(storage, clip, &field, Channel::Scale)?,
                id::ROTATION_SLOT => {
                    self.rotations = pooled_keys(storage, clip, &field, Channel::Rotation)?;
                }
                id::DEFAULT_ROTATION => {
                    clip.require_version(Version::Two, &field)?;
                    self.default_rotation = Some(field.quaternion(storage)?);
                }
                _ => continue,
            }
            seen.insert(&field)?;
        }
        seen.require(header, &COMMON_FIELDS)?;
        if clip.version == Version::Two {
            seen.require(header, &POOL_FIELDS)?;
        }
        Ok(())
    }
}

/// `name`, if it holds a NUL. That is nearly always its last byte.
fn terminated<S: Storage>(storage: &mut S, name: Span) -> Result<Span, S::Error> {
    for offset in (name.start..name.end).rev() {
        if *storage.array(offset)? == [0] {
            return Ok(name);
        }
    }
    Err(name.fault(Fault::UnterminatedName).into())
}

fn own_keys(clip: &Layout, chunk: &Span, channel: Channel) -> Result<Option<Track>, Error> {
    clip.require_version(Version::One, chunk)?;
    own_track(chunk, clip.frame_count, channel.key_words() * 2)
}

fn bits(clip: &Layout, chunk: &Span) -> Result<Option<Track>, Error> {
    own_track(chunk, clip.frame_count.div_ceil(u8::BITS), 1)
}

fn own_track(chunk: &Span, row_count: u32, stride: u32) -> Result<Option<Track>, Error> {
    if row_count.checked_mul(stride) != Some(chunk.len()) {
        return Err(chunk.fault(Fault::WrongTrackLength(chunk.id)));
    }
    Ok(Some(Track {
        start: chunk.start,
        stride,
        column: 0,
        lane: 0,
    }))
}

fn pooled_keys<S: Storage>(
    storage: &mut S,
    clip: &Layout,
    field: &Span,
    channel: Channel,
) -> Result<Option<Track>, S::Error> {
    clip.require_version(Version::Two, field)?;
    let pool = clip.pool(channel);
    let slot = match field.u16(storage)? {
        NO_SLOT => return Ok(None),
        slot => u32::from(slot),
    };
    if slot + channel.key_words() > pool.width {
        return Err(field.fault(Fault::SlotOutsidePool).into());
    }
    if pool.len == 0 {
        return Err(field
            .fault(Fault::WrongPoolLength(channel.pool_id()))
            .into());
    }
    Ok(Some(Track {
        start: pool.start,
        stride: pool.width.wrapping_mul(2),
        column: slot * 2,
        lane: channel as u32,
    }))
}
