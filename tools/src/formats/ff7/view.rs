//! What packs and containers have in common, borrowed and owned.

use crate::error::Within;
use crate::{Result, limits};
use ossicle::ff7::{Clip, Container, Pack, Slot};
use ossicle_encoders::ff7 as owned;

#[derive(Clone, Copy)]
pub(super) enum View<'a> {
    Pack(Pack<'a>),
    Container(Container<'a>),
}

/// A whole file as values.
pub(super) enum Values {
    Pack(owned::Pack),
    Container(owned::Container),
}

impl<'a> View<'a> {
    pub(super) fn clip_count(&self) -> usize {
        match self {
            Self::Pack(pack) => pack.clip_count(),
            Self::Container(container) => container.clip_count(),
        }
    }

    pub(super) fn first_weapon_slot(&self) -> usize {
        match self {
            Self::Pack(pack) => pack.first_weapon_slot(),
            Self::Container(container) => container.first_weapon_slot(),
        }
    }

    pub(super) fn slots(&self) -> Vec<Slot<'a>> {
        match self {
            Self::Pack(pack) => pack.slots().collect(),
            Self::Container(container) => container.slots().collect(),
        }
    }

    /// The slots that are not empty, with their numbers.
    pub(super) fn filled_slots(&self) -> impl Iterator<Item = (usize, Slot<'a>)> + use<'a> {
        (self.slots().into_iter().enumerate()).filter(|(_, slot)| !slot.is_empty())
    }

    pub(super) fn clip(&self, number: usize) -> Result<Clip<'a>, ossicle::Error> {
        match self {
            Self::Pack(pack) => pack.clip(number),
            Self::Container(container) => container.clip(number),
        }
    }

    /// Decodes every clip, unless `growth` times their size is past the limit.
    pub(super) fn decode(&self, growth: u32) -> Result<Values> {
        let mut bone_frames = 0;
        for (number, _) in self.filled_slots() {
            let size =
                |clip: Clip<'_>| Ok(clip.bone_count() as u64 * u64::from(clip.frame_count()?));
            let size = self.clip(number).and_then(size);
            bone_frames += size.within(format_args!("clip {number}"))? * u64::from(growth);
            limits::BONE_FRAMES.check(bone_frames)?;
        }
        Ok(match *self {
            Self::Pack(pack) => Values::Pack(owned::Pack::decode(pack)?),
            Self::Container(container) => Values::Container(owned::Container::decode(container)?),
        })
    }
}

impl Values {
    pub(super) fn slots(&mut self) -> &mut [owned::Slot] {
        match self {
            Self::Pack(pack) => &mut pack.slots,
            Self::Container(container) => &mut container.slots,
        }
    }

    pub(super) fn encode(&self) -> Result<Vec<u8>> {
        Ok(match self {
            Self::Pack(pack) => pack.encode()?,
            Self::Container(container) => container.encode()?,
        })
    }
}
