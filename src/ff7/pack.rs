//! The PC's files of clips.

use super::skeleton::word;
use super::{Clip, Skeleton, Slot, slot};
use crate::Error;
use crate::bytes::Reader;
use core::iter;
use core::num::NonZeroU16;
use core::ops::RangeInclusive;

/// A limit break has this many body slots, whatever the character's skeleton says.
pub(super) const LIMIT_BODY_SLOTS: usize = 8;
const LIMIT_SLOT_COUNTS: RangeInclusive<usize> = 16..=17;
/// A stated bone count, a stated frame count and a length.
pub(super) const SLOT_HEADER_LEN: usize = 12;

/// A PC `??da` or `.a00` file: body clips, then the weapon clips that go with them.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Pack<'a> {
    /// From the first slot's header to the last slot's end.
    slots: &'a [u8],
    trailing: &'a [u8],
    slot_count: usize,
    first_weapon_slot: usize,
    skeleton: Skeleton<'a>,
}

impl<'a> Pack<'a> {
    /// Whether `bytes` are slots that end exactly with the file, and whose clips have sound headers.
    pub fn recognize(bytes: &[u8]) -> bool {
        Pack::parse(bytes, Skeleton::WEAPON)
            .is_ok_and(|pack| pack.trailing.is_empty() && slot::are_clips(pack.slots()))
    }

    /// As [`recognize`](Self::recognize), with any bytes after the last slot.
    pub(crate) fn recognize_padded(bytes: &[u8]) -> bool {
        Pack::parse(bytes, Skeleton::WEAPON).is_ok_and(|pack| slot::are_clips(pack.slots()))
    }

    /// Opens a pack, in time linear in its slots.
    ///
    /// A PC skeleton also tells where the weapon clips start, in its own pack and in its limit
    /// breaks. With any other, see [`with_first_weapon_slot`](Self::with_first_weapon_slot).
    ///
    /// # Errors
    /// [`Error::Truncated`].
    pub fn parse(bytes: &'a [u8], skeleton: Skeleton<'a>) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes);
        let slot_count = reader.u32_le()? as usize;
        let mut end = reader;
        for _ in 0..slot_count {
            read_slot(&mut end)?;
        }
        let first_weapon_slot = match skeleton.slot_counts() {
            Some((body, 1..))
                if body as usize > slot_count && LIMIT_SLOT_COUNTS.contains(&slot_count) =>
            {
                LIMIT_BODY_SLOTS
            }
            Some((body, _)) => slot_count.min(body as usize),
            None => slot_count,
        };
        Ok(Self {
            slots: reader.take(end.offset().wrapping_sub(reader.offset()))?,
            trailing: end.rest(),
            slot_count,
            first_weapon_slot,
            skeleton,
        })
    }

    /// Opens a pack whose skeleton is lost, with an [unparented](Skeleton::unparented) one.
    ///
    /// It believes the bone count that the first clip's slot states if every body clip decodes
    /// with it, and otherwise searches as [`Container::infer`](super::Container::infer) does.
    ///
    /// # Errors
    /// As [`parse`](Self::parse) and [`Clip::parse`], or
    /// [`Fault::UnknownBoneCount`](super::Fault::UnknownBoneCount).
    pub fn infer(bytes: &'a [u8]) -> Result<Self, Error> {
        let pack = Self::parse(bytes, Skeleton::WEAPON)?;
        let pack = pack.with_first_weapon_slot(pack.stated_first_weapon_slot());
        let body = pack.slots().take(pack.first_weapon_slot);
        let body = body.filter(|slot| !slot.is_empty());
        let decodes = |skeleton: &Skeleton<'a>| {
            (body.clone()).all(|slot| slot.clip(*skeleton).and_then(|c| c.frame_count()).is_ok())
        };
        let stated = (body.clone().next())
            .and_then(|slot| NonZeroU16::new(slot.stated_bone_count.try_into().ok()?))
            .map(Skeleton::unparented)
            .filter(decodes);
        let skeleton = stated.map_or_else(|| slot::infer_skeleton(body.clone()), Ok)?;
        Ok(Self { skeleton, ..pack })
    }

    /// The same pack, with weapon clips from `slot` on.
    #[must_use]
    pub fn with_first_weapon_slot(self, slot: usize) -> Self {
        Self {
            first_weapon_slot: slot.min(self.slot_count),
            ..self
        }
    }

    /// Where the weapon clips start going by the slots' own bone counts: at the first clip that
    /// states one bone, less any empty slots that the body clips start with.
    pub fn stated_first_weapon_slot(&self) -> usize {
        let mut clips = self.slots().enumerate().filter(|(_, s)| !s.is_empty());
        let first_body = clips.next().filter(|(_, slot)| slot.stated_bone_count != 1);
        let first_weapon = clips.find(|(_, slot)| slot.stated_bone_count == 1);
        (first_body.zip(first_weapon)).map_or(self.slot_count, |((body, _), (weapon, _))| {
            weapon.wrapping_sub(body)
        })
    }

    /// The skeleton of the body clips.
    pub const fn skeleton(&self) -> Skeleton<'a> {
        self.skeleton
    }

    /// The number of slots, empty ones included.
    pub const fn clip_count(&self) -> usize {
        self.slot_count
    }

    /// Body clip i plays with clip i plus this. It equals the slot count if there is no weapon.
    pub const fn first_weapon_slot(&self) -> usize {
        self.first_weapon_slot
    }

    /// Every slot, in order.
    pub fn slots(&self) -> impl Iterator<Item = Slot<'a>> + Clone + use<'a> {
        let mut reader = Reader::within(self.slots, size_of::<u32>());
        iter::from_fn(move || read_slot(&mut reader).ok())
    }

    /// The bytes after the last slot.
    pub const fn trailing(&self) -> &'a [u8] {
        self.trailing
    }

    /// The clip in slot `index`, in time linear in the index.
    ///
    /// # Errors
    /// [`Error::NoSuchClip`], or as [`Slot::clip`].
    pub fn clip(&self, index: usize) -> Result<Clip<'a>, Error> {
        let slot = self.slots().nth(index).ok_or(Error::NoSuchClip { index })?;
        slot.clip(skeleton_of(index, self.first_weapon_slot, self.skeleton))
    }

    /// Every clip with its number, without the empty slots.
    pub fn clips(&self) -> impl Iterator<Item = (usize, Result<Clip<'a>, Error>)> + use<'a> {
        let (first_weapon_slot, body) = (self.first_weapon_slot, self.skeleton);
        let clips = self.slots().enumerate().filter(|(_, s)| !s.is_empty());
        clips.map(move |(index, slot)| {
            (
                index,
                slot.clip(skeleton_of(index, first_weapon_slot, body)),
            )
        })
    }
}

fn skeleton_of(index: usize, first_weapon_slot: usize, body: Skeleton<'_>) -> Skeleton<'_> {
    if index < first_weapon_slot {
        body
    } else {
        Skeleton::WEAPON
    }
}

#[inline]
fn read_slot<'a>(reader: &mut Reader<'a>) -> Result<Slot<'a>, Error> {
    let header = reader.array::<SLOT_HEADER_LEN>()?;
    Ok(Slot {
        stated_bone_count: word(header, 0),
        stated_frame_count: word(header, 1),
        ..Slot::new(reader.part(word(header, 2) as usize)?)
    })
}
