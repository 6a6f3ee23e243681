//! The bones that a clip moves, from a PC file, a PlayStation section or constants.

use super::Fault;
use crate::bytes::Reader;
use crate::{Error, Joint, Transform};
use core::num::NonZeroU16;
use fixed::types::I16F16;

/// A hierarchy of bones. Bone 0 is the root, which a clip translates. Every other bone stands at
/// the end of its parent, along the parent's Z.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Skeleton<'a> {
    bone_count: u16,
    pub(super) bones: Bones<'a>,
}

/// One bone as stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Node {
    /// The parent's number, or `None` for a root.
    pub parent: Option<u16>,
    /// The Z offset of this bone's children, which is never positive in the game's files.
    pub length: i16,
    /// Whether a mesh hangs on it.
    pub has_mesh: bool,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) enum Bones<'a> {
    Unparented,
    /// A whole PC file.
    Pc(&'a [u8; PC_HEADER_LEN], &'a [[u8; 12]]),
    /// The records of a PlayStation section.
    Psx(&'a [[u8; 8]]),
    /// Parents and a rest pose.
    Bound(&'a [u16], &'a [Transform]),
}

const PC_HEADER_LEN: usize = 52;
const PC_KIND_WORD: usize = 0;
const PC_BONES_WORD: usize = 3;
const PC_BODY_SLOTS_WORD: usize = 7;
const PC_WEAPON_SLOTS_WORD: usize = 10;
/// An enemy, a stage or a player.
const PC_KIND_COUNT: u32 = 3;
/// The bits of 32,767.5, the smallest float that does not round to an `i16`.
const LENGTH_LIMIT: u32 = 0x46FF_FF00;
/// The exponent of the floats just below that.
const LARGEST_EXPONENT: u8 = (LENGTH_LIMIT >> 23) as u8;
/// The top bit of a PlayStation mesh offset is a flag.
const MESH_OFFSET_MASK: u32 = 0x7FFF_FFFF;

impl<'a> Skeleton<'a> {
    /// The single bone of a weapon clip.
    pub const WEAPON: Self = Self::unparented(NonZeroU16::MIN);

    /// Opens a PC `??aa` or `.d` file, in time linear in its bones. Lengths round to whole units.
    ///
    /// # Errors
    /// [`Error::Truncated`], [`Fault::NotASkeleton`], [`Fault::BadBoneCount`],
    /// [`Fault::BadParent`] or [`Fault::BadNumber`].
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut reader = Reader::new(bytes);
        let header = reader.array()?;
        if word(header, PC_KIND_WORD) >= PC_KIND_COUNT {
            return Err(Fault::NotASkeleton.at(0));
        }
        let with_root = checked_count(word(header, PC_BONES_WORD), 4 * PC_BONES_WORD)?;
        let records = reader.records(with_root.wrapping_sub(1).into())?;
        // The root is not stored, unless it is the only bone.
        let bone_count = if records.len() == 1 { 1 } else { with_root };
        for (index, record) in records.iter().enumerate() {
            let offset = PC_HEADER_LEN.wrapping_add(index.wrapping_mul(12));
            if word(record, 0).wrapping_add(1) as usize > index {
                return Err(Fault::BadParent.at(offset));
            }
            if word(record, 1) << 1 >> 1 >= LENGTH_LIMIT {
                return Err(Fault::BadNumber.at(offset.wrapping_add(4)));
            }
        }
        let bones = Bones::Pc(header, records);
        Ok(Self { bone_count, bones })
    }

    /// Opens the skeleton section of a container.
    pub(super) fn parse_section(mut section: Reader<'a>) -> Result<Self, Error> {
        let offset = section.offset();
        let bone_count = checked_count(section.u32_le()?, offset)?;
        let first_record = section.offset();
        let records = section.records::<8>(bone_count.into())?;
        for (bone, &[low, high, ..]) in records.iter().enumerate().skip(1) {
            if usize::from(u16::from_le_bytes([low, high])) >= bone {
                return Err(Fault::BadParent.at(first_record.wrapping_add(bone.wrapping_mul(8))));
            }
        }
        let bones = Bones::Psx(records);
        Ok(Self { bone_count, bones })
    }

    /// Stands in where only the number of bones is known. Each is a root, and offsets are zero.
    pub const fn unparented(bone_count: NonZeroU16) -> Self {
        Self {
            bone_count: bone_count.get(),
            bones: Bones::Unparented,
        }
    }

    /// The number of bones, the root included.
    pub const fn bone_count(&self) -> usize {
        self.bone_count as usize
    }

    /// The same bones without the last, if that is a root and there are `bone_count` before it.
    pub(super) fn before_weapon(self, bone_count: usize) -> Self {
        if self.bone_count() == bone_count + 1 && self.parent(bone_count).is_none() {
            return Self {
                bone_count: bone_count as u16,
                ..self
            };
        }
        self
    }

    /// The rest pose of the root that [`before_weapon`](Self::before_weapon) left out.
    pub(super) const fn weapon_rest(&self) -> Option<&'a Transform> {
        match self.bones {
            Bones::Bound(_, rest @ [.., last]) if rest.len() > self.bone_count() => Some(last),
            _ => None,
        }
    }

    /// The transforms in a pose: the bones, and any weapon.
    pub(super) const fn pose_len(&self) -> usize {
        self.bone_count() + self.weapon_rest().is_some() as usize
    }

    /// Each bone as stored, the root first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node> + Clone + use<'a> {
        let skeleton = *self;
        (0..self.bone_count()).map(move |bone| skeleton.node(bone))
    }

    /// Each bone for the common [`Skeleton`](crate::Skeleton). The files have no names and no rest
    /// pose, so nothing is turned.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = Joint<'a>> + Clone + use<'a> {
        let skeleton = *self;
        self.nodes().enumerate().map(move |(bone, node)| {
            let rest = Transform {
                translation: skeleton.offset(bone),
                ..Transform::IDENTITY
            };
            Joint::new(node.parent, &[], rest)
        })
    }

    /// The numbers of body slots and of weapon slots that a PC file gives its pack.
    pub(super) fn slot_counts(&self) -> Option<(u32, u32)> {
        let Bones::Pc(header, _) = self.bones else {
            return None;
        };
        Some((
            word(header, PC_BODY_SLOTS_WORD),
            word(header, PC_WEAPON_SLOTS_WORD),
        ))
    }

    /// Where the mesh of `bone` starts in a PlayStation section, if it has one.
    pub(super) fn mesh_offset(&self, bone: usize) -> Option<usize> {
        let Bones::Psx(records) = self.bones else {
            return None;
        };
        let offset = word(records.get(bone)?, 1) & MESH_OFFSET_MASK;
        (offset != 0).then_some(offset as usize)
    }

    /// The place of `bone` in its parent's space.
    #[inline]
    pub(super) fn offset(&self, bone: usize) -> [I16F16; 3] {
        if let Bones::Bound(_, rest) = self.bones {
            return rest.get(bone).unwrap_or(&Transform::IDENTITY).translation;
        }
        let [_, _, z] = self.whole_link(bone).1;
        [I16F16::ZERO, I16F16::ZERO, I16F16::from(z)]
    }

    /// The parent of `bone`, and its place in the parent's space in whole units.
    #[inline(always)]
    pub(super) fn whole_link(&self, bone: usize) -> (Option<u16>, [i16; 3]) {
        let parent = self.parent(bone);
        if let Bones::Bound(_, rest) = self.bones {
            let round = |value: I16F16| (value.to_bits().saturating_add(1 << 15) >> 16) as i16;
            let [x, y, z] = rest.get(bone).unwrap_or(&Transform::IDENTITY).translation;
            return (parent, [round(x), round(y), round(z)]);
        }
        let length = parent.and_then(|parent| self.length(parent.into()));
        (parent, [0, 0, length.unwrap_or(0)])
    }

    fn node(&self, bone: usize) -> Node {
        let has_mesh = match self.bones {
            Bones::Pc(_, [lone]) => word(lone, 2) != 0,
            Bones::Pc(_, records) => {
                (records.get(bone.wrapping_sub(1))).is_some_and(|record| word(record, 2) != 0)
            }
            _ => self.mesh_offset(bone).is_some(),
        };
        Node {
            parent: self.parent(bone),
            length: self.length(bone).unwrap_or(0),
            has_mesh,
        }
    }

    #[inline(always)]
    fn parent(&self, bone: usize) -> Option<u16> {
        match self.bones {
            Bones::Unparented => None,
            Bones::Pc(_, records) => {
                let &[low, high, ..] = records.get(bone.wrapping_sub(1))?;
                Some(u16::from_le_bytes([low, high]).wrapping_add(1))
            }
            Bones::Psx(records) => {
                let &[low, high, ..] = records.get(bone).filter(|_| bone != 0)?;
                Some(u16::from_le_bytes([low, high]))
            }
            Bones::Bound(parents, _) => {
                (parents.get(bone).copied()).filter(|&parent| parent != crate::Skeleton::NO_PARENT)
            }
        }
    }

    #[inline(always)]
    fn length(&self, bone: usize) -> Option<i16> {
        match self.bones {
            Bones::Pc(_, records) => Some(pc_length(records.get(bone.wrapping_sub(1))?) as i16),
            Bones::Psx(records) => {
                let &[_, _, low, high, ..] = records.get(bone)?;
                Some(i16::from_le_bytes([low, high]))
            }
            Bones::Unparented | Bones::Bound(..) => None,
        }
    }
}

/// Takes the parents and the rest translations, which may point any way.
impl<'a> TryFrom<crate::Skeleton<'a>> for Skeleton<'a> {
    type Error = Error;

    fn try_from(skeleton: crate::Skeleton<'a>) -> Result<Self, Error> {
        let count = u32::try_from(skeleton.bone_count()).unwrap_or(u32::MAX);
        Ok(Self {
            bone_count: checked_count(count.wrapping_sub(1), 0)?,
            bones: Bones::Bound(skeleton.parents(), skeleton.rest()),
        })
    }
}

/// The bone count of a root and `others`, a number stored at `offset`.
fn checked_count(others: u32, offset: usize) -> Result<u16, Error> {
    (u16::try_from(others).ok())
        .and_then(|others| others.checked_add(1))
        .ok_or(Fault::BadBoneCount(others.wrapping_add(1)).at(offset))
}

/// The little-endian word `index` of a record, or 0 past its end.
#[inline(always)]
pub(super) fn word<const N: usize>(record: &[u8; N], index: usize) -> u32 {
    (record.as_chunks().0.get(index)).map_or(0, |&bytes| u32::from_le_bytes(bytes))
}

/// The length in a PC record, rounded to nearest.
///
/// It is read for every bone of every frame, so it uses only the three bytes that can matter.
#[inline(always)]
fn pc_length(&[_, _, _, _, _, low, middle, high, ..]: &[u8; 12]) -> i32 {
    let top = u32::from(high) << 16 | u32::from(middle) << 8 | u32::from(low);
    let significand = top & 0x7FFF | 0x8000;
    let shift = LARGEST_EXPONENT.wrapping_sub((top >> 15) as u8);
    let magnitude = ((significand.unbounded_shr(shift.into()) + 1) >> 1).cast_signed();
    if high < 0x80 { magnitude } else { -magnitude }
}
