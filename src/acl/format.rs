//! What the version and the flags say about how a clip is stored.

use super::words::{Word, words_at};

/// One of a bone's three sub-tracks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Kind {
    /// A quaternion: x, y, z, and in one format w.
    Rotation,
    /// A vector.
    Translation,
    /// A factor for each axis.
    Scale,
}

/// How much of a sub-track is stored. The values are the two-bit codes of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Storage {
    /// Nothing: it keeps its default.
    Default = 0,
    /// One value.
    Constant = 1,
    /// A value in every key.
    Animated = 2,
}

/// A clip's version and flags. Each method takes constant time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Format {
    flags: u32,
    version: u16,
}

/// The bits of a component that is stored as a float.
pub(super) const FLOAT_BITS: u8 = 32;
/// The most bits of a component that is stored as an integer.
pub(super) const WIDEST: u8 = 23;

impl Kind {
    /// The order of every table in a file.
    pub const ALL: [Self; 3] = [Self::Rotation, Self::Translation, Self::Scale];

    /// The byte at which this kind starts in a record of ten floats.
    pub(super) fn record_offset(self) -> usize {
        4 * (3 * self as usize + usize::from(self != Self::Rotation))
    }

    /// This kind's floats in the record at `offset`.
    pub(super) fn floats_in(self, bytes: &[u8], offset: usize) -> &[Word] {
        words_at(
            bytes,
            offset + self.record_offset(),
            3 + usize::from(self == Self::Rotation),
        )
    }

    /// This kind's one of three values.
    #[inline]
    pub(super) fn pick<T>(self, values: &[T; 3]) -> &T {
        values.get(self as usize).unwrap_or(&values[0])
    }

    #[inline]
    pub(super) fn pick_mut<T>(self, [rotation, translation, scale]: &mut [T; 3]) -> &mut T {
        match self {
            Self::Rotation => rotation,
            Self::Translation => translation,
            Self::Scale => scale,
        }
    }
}

impl Format {
    /// The flag of [`has_scale`](Self::has_scale).
    pub const HAS_SCALE: u32 = 1;
    /// The flag of [`has_unit_default_scale`](Self::has_unit_default_scale).
    pub const UNIT_DEFAULT_SCALE: u32 = 1 << 1;
    /// The flags that make scales and translations [variable](Self::is_variable).
    pub const VARIABLE_VECTORS: u32 = 0b11 << 2;
    /// The flag that makes rotations [variable](Self::is_variable). It needs [`Self::DROPS_W`].
    pub const VARIABLE_ROTATION: u32 = 1 << 4;
    /// The flag of rotations that store three components.
    pub const DROPS_W: u32 = 1 << 5;
    /// The flag of clips whose keys lie partly in a database, which do not play.
    pub const DATABASE: u32 = 1 << 8;
    /// The flag of [`has_identity_defaults`](Self::has_identity_defaults).
    pub const IDENTITY_DEFAULTS: u32 = 1 << 9;
    /// The flag of [`has_stripped_keys`](Self::has_stripped_keys).
    pub const STRIPPED_KEYS: u32 = 1 << 10;
    /// The flag of [`wraps`](Self::wraps).
    pub const WRAPS: u32 = 1 << 30;
    /// The flag of [`has_metadata`](Self::has_metadata).
    pub const HAS_METADATA: u32 = 1 << 31;

    /// From the header's two fields, unchecked.
    pub const fn new(version: u16, flags: u32) -> Self {
        Self { flags, version }
    }

    /// From 7 (ACL 2.0) to 10 (ACL 2.1) in a clip that was parsed.
    pub const fn version(self) -> u16 {
        self.version
    }

    /// The flags as stored.
    pub const fn flags(self) -> u32 {
        self.flags
    }

    /// Whether scales have sub-track types. If not, all are default.
    pub const fn has_scale(self) -> bool {
        self.has(Self::HAS_SCALE)
    }

    /// Whether the default scale is one. In one kind of additive clip it is zero.
    pub const fn has_unit_default_scale(self) -> bool {
        self.has(Self::UNIT_DEFAULT_SCALE)
    }

    /// Whether the clip says that all its defaults are the identity. Version 7 cannot say so.
    pub const fn has_identity_defaults(self) -> bool {
        self.version > 7 && self.has(Self::IDENTITY_DEFAULTS)
    }

    /// Whether animated sub-tracks of `kind` have ranges and widths. If not, they hold floats.
    pub fn is_variable(self, kind: Kind) -> bool {
        self.has(Self::VARIABLE_ROTATION >> kind as u32)
    }

    /// The components in a stored value of `kind`: 4 for rotations that keep w, else 3.
    pub fn component_count(self, kind: Kind) -> usize {
        3 + usize::from(kind == Kind::Rotation && !self.has(Self::DROPS_W))
    }

    /// Whether segments have key masks.
    pub const fn has_stripped_keys(self) -> bool {
        self.version > 7 && self.has(Self::STRIPPED_KEYS)
    }

    /// Whether the clip loops, so that one more frame than is stored repeats the first.
    pub const fn wraps(self) -> bool {
        self.version > 7 && self.has(Self::WRAPS)
    }

    /// Whether the clip ends in metadata.
    pub const fn has_metadata(self) -> bool {
        self.has(Self::HAS_METADATA)
    }

    /// The width that stands for floats: 32 before version 9, then 31.
    pub const fn raw_width(self) -> u8 {
        if self.version < 9 { 32 } else { 31 }
    }

    /// The floats in a bone's description. From version 8 the last ten are its rest value.
    pub const fn description_len(self) -> usize {
        match self.version {
            ..=7 => 5,
            8 => 15,
            _ => 12,
        }
    }

    /// The bytes in the error record of one sample.
    pub const fn key_error_len(self) -> usize {
        if self.version < 10 { 8 } else { 20 }
    }

    pub(super) const fn has_rest_values(self) -> bool {
        self.version > 7
    }

    pub(super) const fn needs_database(self) -> bool {
        self.has(Self::DATABASE)
    }

    pub(super) const fn rotation_format(self) -> u8 {
        (self.flags >> 4 & 0xF) as u8
    }

    const fn has(self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

/// The bits that a component of this `width` takes in a key.
#[inline]
pub(super) const fn component_bits(width: u8) -> u8 {
    if width > WIDEST { FLOAT_BITS } else { width }
}
