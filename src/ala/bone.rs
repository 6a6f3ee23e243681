//! One bone of a clip, exactly as stored.

use super::layout::{BoneLayout, Layout};
use super::storage::{Storage, Track};
use super::track;
use super::{Chunk, Range, Version};

/// One bone of a [`Clip`](super::Clip). Every getter takes constant time.
#[derive(Clone, Copy, Debug)]
pub struct Bone<'a> {
    file: &'a [u8],
    version: Version,
    frame_count: u32,
    layout: BoneLayout,
}

/// A track with a key of `N` words for each frame.
#[derive(Clone, Copy, Debug)]
pub struct Keys<'a, Word, const N: usize> {
    file: &'a [u8],
    track: Track,
    frame_count: u32,
    version: Version,
    word: fn([u8; 2]) -> Word,
}

/// A track with a bit for each frame.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Bits<'a> {
    bytes: &'a [u8],
    frame_count: u32,
}

impl<'a> Bone<'a> {
    pub(super) fn new(file: &'a [u8], clip: &Layout, layout: BoneLayout) -> Self {
        Self {
            file,
            version: clip.version,
            frame_count: clip.frame_count,
            layout,
        }
    }

    /// Its name without the NUL. Names may repeat, and may hold any byte.
    pub fn name(&self) -> &'a [u8] {
        let (file, span) = (self.file, self.layout.name);
        Chunk { file, span }.text().unwrap_or_default()
    }

    /// Its number in the model.
    pub fn index(&self) -> u32 {
        self.layout.index
    }

    /// A flag that some files leave out. It is 1 only on bones that do not move.
    pub fn flag(&self) -> Option<u32> {
        self.layout.flag
    }

    /// Its translation, and the meaning of its [`translations`](Self::translations).
    pub fn translation_range(&self) -> Range {
        self.layout.translation_range
    }

    /// Its scale, and the meaning of its [`scales`](Self::scales).
    pub fn scale_range(&self) -> Range {
        self.layout.scale_range
    }

    /// The rotation of a bone with no rotation track. Format 2 stores one beside a track too.
    pub fn default_rotation(&self) -> Option<[i16; 4]> {
        Some(self.layout.default_rotation?.map(i16::from_le_bytes))
    }

    /// Its translation track, if it has one.
    pub fn translations(&self) -> Option<Keys<'a, u16, 3>> {
        Some(self.keys(self.layout.translations?, u16::from_le_bytes))
    }

    /// Its rotation track, if it has one: x, y, z and w, with 32767 for one.
    pub fn rotations(&self) -> Option<Keys<'a, i16, 4>> {
        Some(self.keys(self.layout.rotations?, i16::from_le_bytes))
    }

    /// Its scale track, if it has one.
    pub fn scales(&self) -> Option<Keys<'a, u16, 3>> {
        Some(self.keys(self.layout.scales?, u16::from_le_bytes))
    }

    /// Its visibility track, if it has one. A set bit shows the bone.
    pub fn visibility(&self) -> Option<Bits<'a>> {
        self.bits(self.layout.visibility?)
    }

    /// Its step track, if it has one. What the games do with these bits is not known.
    pub fn steps(&self) -> Option<Bits<'a>> {
        self.bits(self.layout.steps?)
    }

    /// The chunk that holds it.
    pub fn chunk(&self) -> Chunk<'a> {
        Chunk {
            file: self.file,
            span: self.layout.span,
        }
    }

    fn keys<Word, const N: usize>(
        &self,
        track: Track,
        word: fn([u8; 2]) -> Word,
    ) -> Keys<'a, Word, N> {
        Keys {
            file: self.file,
            track,
            frame_count: self.frame_count,
            version: self.version,
            word,
        }
    }

    fn bits(&self, track: Track) -> Option<Bits<'a>> {
        let end = track.row_offset(self.frame_count.div_ceil(u8::BITS));
        Some(Bits {
            bytes: self.file.get(track.start as usize..end as usize)?,
            frame_count: self.frame_count,
        })
    }
}

impl<'a, Word: Copy, const N: usize> Keys<'a, Word, N> {
    /// The key of `frame`, or `None` past the last.
    pub fn get(&self, frame: u32) -> Option<[Word; N]> {
        let mut file = (frame < self.frame_count).then_some(self.file)?;
        let key = self.track.key(file.rows(&self.track, frame).ok()?).ok()?;
        Some(key.map(self.word))
    }

    /// Every frame's key, in order.
    pub fn iter(&self) -> impl Iterator<Item = [Word; N]> + use<'a, Word, N> {
        let keys = *self;
        (0..keys.frame_count).map_while(move |frame| keys.get(frame))
    }

    /// The word at which its keys start in each row of their pool. Format 1 has no pools.
    pub fn slot(&self) -> Option<u16> {
        (self.version == Version::Two).then_some((self.track.column / 2) as u16)
    }
}

impl<'a> Bits<'a> {
    /// The bit of `frame`, or `None` past the last.
    pub fn get(&self, frame: u32) -> Option<bool> {
        let byte = self.bytes.get((frame / u8::BITS) as usize)?;
        (frame < self.frame_count).then_some(track::bit(*byte, frame))
    }

    /// Every frame's bit, in order.
    pub fn iter(&self) -> impl Iterator<Item = bool> + use<'a> {
        let bits = *self;
        (0..bits.frame_count).map_while(move |frame| bits.get(frame))
    }

    /// The bits of the last byte that no frame uses, in their places. The games' files have none set.
    pub fn spare(&self) -> u8 {
        let last = self.bytes.last().copied().unwrap_or_default();
        match self.frame_count % u8::BITS {
            0 => 0,
            used => last >> used << used,
        }
    }
}
