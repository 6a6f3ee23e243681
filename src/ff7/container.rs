//! The PlayStation's files of models and clips.

use super::pack::LIMIT_BODY_SLOTS;
use super::{Clip, Fault, PsxMesh, Skeleton, Slot, slot};
use crate::Error;
use crate::bytes::Reader;
use core::ops::Range;

/// A skeleton section has at least a count and the root.
const SHORTEST_SKELETON: usize = 12;
/// An enemy's settings are at least this long, and an effect's are shorter.
const ENEMY_SETTINGS_LEN: usize = 104;
/// In byte 2 of the settings.
const ARMED_FLAG: u8 = 0x80;
/// The first word of a TIM image.
const TEXTURE_TAG: [u8; 4] = [0x10, 0, 0, 0];
const PLAYER_WEAPON_COUNT: usize = 16;

/// What a [`Container`] holds, which decides the order of its sections.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Kind {
    /// A skeleton and slots, with offsets counted in words.
    Knight,
    /// Slots alone, for the skeleton of the character who performs them.
    Limit,
    /// A skeleton, settings, slots and a texture.
    Enemy,
    /// A summon or spell: like an enemy, with short settings.
    Effect,
    /// Like an enemy, with a weapon model before the texture.
    ArmedEnemy,
    /// Like an enemy, with 16 weapon models after the texture.
    Player,
}

/// A PlayStation battle model or limit break, after any [`lzs`](super::lzs).
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Container<'a> {
    sections: Sections<'a>,
    kind: Kind,
    skeleton: Option<Skeleton<'a>>,
}

/// The table at the start of a container.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
struct Sections<'a> {
    file: &'a [u8],
    starts: &'a [[u8; 4]],
    /// The bytes that one step of an offset stands for.
    unit: usize,
}

impl Kind {
    /// How many sections come before the slots, and how many after.
    pub const fn sections_around_slots(self) -> (usize, usize) {
        match self {
            Self::Knight => (1, 0),
            Self::Limit => (0, 0),
            Self::Enemy | Self::Effect => (2, 1),
            Self::ArmedEnemy => (2, 2),
            Self::Player => (2, 1 + PLAYER_WEAPON_COUNT),
        }
    }

    /// Where the weapon clips start, if this kind has any.
    pub const fn first_weapon_slot(self) -> Option<usize> {
        match self {
            Self::Knight | Self::Enemy | Self::Effect => None,
            Self::Limit => Some(LIMIT_BODY_SLOTS),
            Self::ArmedEnemy => Some(16),
            Self::Player => Some(52),
        }
    }

    fn of(sections: Sections<'_>) -> Self {
        let section = |index| sections.get(index).rest();
        if sections.unit != 1 {
            return Self::Knight;
        }
        // A skeleton starts with a small count, and a clip has its length in the upper half.
        if section(0).len() < SHORTEST_SKELETON || !matches!(section(0), [_, _, 0, 0, ..]) {
            return Self::Limit;
        }
        let is_armed = matches!(section(1), [_, _, flags, ..] if flags & ARMED_FLAG != 0);
        let last = section(sections.starts.len().wrapping_sub(1));
        match is_armed {
            false if section(1).len() < ENEMY_SETTINGS_LEN => Self::Effect,
            false => Self::Enemy,
            true if last.first_chunk() == Some(&TEXTURE_TAG) => Self::ArmedEnemy,
            true => Self::Player,
        }
    }
}

impl<'a> Sections<'a> {
    fn parse(file: &'a [u8]) -> Result<Self, Error> {
        let mut reader = Reader::new(file);
        let count = reader.u32_le()? as usize;
        let starts = reader.records(count)?;
        let table_len = reader.offset();
        let unit = match starts
            .first()
            .map(|&start| u32::from_le_bytes(start) as usize)
        {
            Some(first) if first == table_len => 1,
            Some(first) if first == table_len / 4 => 4,
            _ => return Err(Fault::BadSectionTable.at(4)),
        };
        let sections = Self { file, starts, unit };
        for index in 1..count {
            let (offset, next) = (sections.start(index - 1), sections.start(index));
            if next < offset {
                return Err(Fault::BadSectionTable.at(index.wrapping_add(1).wrapping_mul(4)));
            }
            if next > file.len() {
                return Err(Error::Truncated { offset });
            }
        }
        Ok(sections)
    }

    /// Where section `index` starts. Those past the last start at the end of the file.
    fn start(&self, index: usize) -> usize {
        self.starts.get(index).map_or(self.file.len(), |&start| {
            (u32::from_le_bytes(start) as usize).saturating_mul(self.unit)
        })
    }

    fn get(&self, index: usize) -> Reader<'a> {
        let (start, end) = (self.start(index), self.start(index.saturating_add(1)));
        Reader::within(self.file.get(start..end).unwrap_or_default(), start)
    }
}

impl<'a> Container<'a> {
    /// Whether `bytes` parse, and hold at least one clip, all with sound headers.
    pub fn recognize(bytes: &[u8]) -> bool {
        Container::parse(bytes).is_ok_and(|container| slot::are_clips(container.slots()))
    }

    /// Opens a container, in time linear in its sections and bones.
    ///
    /// The clips of a [limit break](Kind::Limit) also need [`with_skeleton`](Self::with_skeleton).
    ///
    /// # Errors
    /// [`Error::Truncated`], [`Fault::BadSectionTable`], [`Fault::TooFewSections`],
    /// [`Fault::BadBoneCount`] or [`Fault::BadParent`].
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let sections = Sections::parse(bytes)?;
        let kind = Kind::of(sections);
        let (before, after) = kind.sections_around_slots();
        if sections.starts.len() < before + after {
            return Err(Fault::TooFewSections(sections.starts.len() as u32).at(0));
        }
        let skeleton = (kind != Kind::Limit).then(|| Skeleton::parse_section(sections.get(0)));
        Ok(Self {
            sections,
            kind,
            skeleton: skeleton.transpose()?,
        })
    }

    /// As [`parse`](Self::parse), but a limit break gets an [unparented](Skeleton::unparented)
    /// skeleton: the smallest for which every body clip has its stated number of frames and no
    /// needlessly long code. That decodes the first clip up to 255 times.
    ///
    /// # Errors
    /// As [`parse`](Self::parse) and [`Clip::parse`], or [`Fault::UnknownBoneCount`].
    pub fn infer(bytes: &'a [u8]) -> Result<Self, Error> {
        let container = Self::parse(bytes)?;
        if container.skeleton.is_some() {
            return Ok(container);
        }
        let body = container.slots().take(container.first_weapon_slot());
        Ok(container.with_skeleton(slot::infer_skeleton(body)?))
    }

    /// The same container, with `skeleton` for its body clips.
    #[must_use]
    pub const fn with_skeleton(self, skeleton: Skeleton<'a>) -> Self {
        Self {
            skeleton: Some(skeleton),
            ..self
        }
    }

    /// What it holds.
    pub const fn kind(&self) -> Kind {
        self.kind
    }

    /// The skeleton of the body clips.
    ///
    /// # Errors
    /// [`Fault::NoSkeleton`] for a limit break that was given none.
    pub fn skeleton(&self) -> Result<Skeleton<'a>, Error> {
        self.skeleton.ok_or(Fault::NoSkeleton.at(0))
    }

    /// The bytes of every section, in order.
    pub fn sections(&self) -> impl ExactSizeIterator<Item = &'a [u8]> + Clone + use<'a> {
        let sections = self.sections;
        (0..sections.starts.len()).map(move |index| sections.get(index).rest())
    }

    /// The number of slots, empty ones included.
    pub fn clip_count(&self) -> usize {
        self.slot_sections().len()
    }

    /// Body clip i plays with clip i plus this. It equals the slot count if there is no weapon.
    pub fn first_weapon_slot(&self) -> usize {
        (self.kind.first_weapon_slot().unwrap_or(usize::MAX)).min(self.clip_count())
    }

    /// Every slot, in order.
    pub fn slots(&self) -> impl Iterator<Item = Slot<'a>> + Clone + use<'a> {
        let sections = self.sections;
        (self.slot_sections()).map(move |index| Slot::new(sections.get(index)))
    }

    /// The clip in slot `index`, in constant time.
    ///
    /// # Errors
    /// [`Error::NoSuchClip`], [`Fault::NoSkeleton`], or as [`Slot::clip`].
    pub fn clip(&self, index: usize) -> Result<Clip<'a>, Error> {
        let section = (self.slot_sections().nth(index)).ok_or(Error::NoSuchClip { index })?;
        let skeleton = if index < self.first_weapon_slot() {
            self.skeleton()?
        } else {
            Skeleton::WEAPON
        };
        Slot::new(self.sections.get(section)).clip(skeleton)
    }

    /// Every clip with its number, without the empty slots.
    pub fn clips(&self) -> impl Iterator<Item = (usize, Result<Clip<'a>, Error>)> + use<'a> {
        let container = *self;
        let clips = self.slots().enumerate().filter(|(_, s)| !s.is_empty());
        clips.map(move |(index, _)| (index, container.clip(index)))
    }

    /// The mesh that hangs on `bone`, if this container has one.
    ///
    /// # Errors
    /// [`Error::Truncated`].
    pub fn mesh(&self, bone: usize) -> Result<Option<PsxMesh<'a>>, Error> {
        let skeleton = self.skeleton.filter(|_| self.kind != Kind::Limit);
        let offset = skeleton.and_then(|skeleton| skeleton.mesh_offset(bone));
        (offset.map(|offset| PsxMesh::parse(self.sections.get(0).ahead(offset)?))).transpose()
    }

    /// The mesh of weapon `index`, if there is one. A player has 16, and an armed enemy has one.
    ///
    /// # Errors
    /// As for the skeleton in [`parse`](Self::parse).
    pub fn weapon_mesh(&self, index: usize) -> Result<Option<PsxMesh<'a>>, Error> {
        let after_slots = self.slot_sections().end;
        let section = match self.kind {
            Kind::ArmedEnemy if index == 0 => after_slots,
            Kind::Player if index < PLAYER_WEAPON_COUNT => after_slots.wrapping_add(1 + index),
            _ => return Ok(None),
        };
        let section = self.sections.get(section);
        if section.rest().len() < SHORTEST_SKELETON {
            return Ok(None);
        }
        let offset = Skeleton::parse_section(section)?.mesh_offset(0);
        (offset.map(|offset| PsxMesh::parse(section.ahead(offset)?))).transpose()
    }

    fn slot_sections(&self) -> Range<usize> {
        let (before, after) = self.kind.sections_around_slots();
        before..self.sections.starts.len().saturating_sub(after)
    }
}
