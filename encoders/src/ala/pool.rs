//! The pools of format 2: which words of a row belong to which bone.

use super::chunks::child;
use super::{Channel, Clip, Fault};
use crate::Error;
use alloc::{vec, vec::Vec};
use ossicle::ala as view;

pub(super) const NO_SLOT: u16 = u16::MAX;

/// The layout of one pool. One that no longer fits its clip's tracks gives way to the usual
/// layout, in which slots follow each other in the order of the bones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    /// The keys that it holds.
    pub channel: Channel,
    /// Words in a row, as the header states it. Any number will do for a pool with no words.
    pub width: u32,
    /// For each bone with a track, the word of a row at which its key starts.
    pub slots: Vec<Option<u16>>,
    /// Whether its chunk is written even if it has no words.
    pub is_kept_empty: bool,
    /// The words that no slot covers, row after row.
    pub spare: Vec<u16>,
}

impl Pool {
    pub(super) fn decode(clip: &view::Clip<'_>, channel: Channel) -> Self {
        let slot = |bone: view::Bone<'_>| match channel {
            Channel::Translation => bone.translations()?.slot(),
            Channel::Rotation => bone.rotations()?.slot(),
            Channel::Scale => bone.scales()?.slot(),
        };
        let bytes = child(&clip.chunk(), channel.pool_id()).map(|chunk| chunk.payload());
        let mut pool = Self {
            channel,
            width: clip.pool_width(channel),
            slots: clip.bones().map(slot).collect(),
            is_kept_empty: bytes.is_some_and(<[u8]>::is_empty),
            spare: Vec::new(),
        };
        let words = bytes.unwrap_or_default().as_chunks().0.iter();
        let covered = pool.covered_columns();
        let spare = words
            .zip(pool.spare_places(&covered))
            .filter(|&(_, is_spare)| is_spare);
        pool.spare = spare.map(|(&word, _)| u16::from_le_bytes(word)).collect();
        pool
    }

    /// The layout that the games' tools write.
    pub(super) fn usual(clip: &Clip, channel: Channel) -> Result<Self, Error> {
        let (mut width, mut slots) = (0, Vec::new());
        for (place, bone) in clip.bones.iter().enumerate() {
            let slot = bone.words(channel).map(|_| width);
            if slot >= Some(NO_SLOT.into()) {
                return Err(Error::from(Fault::PoolFull).at_bone(place));
            }
            slots.push(slot.map(|slot| slot as u16));
            width += slot.map_or(0, |_| channel.key_words());
        }
        Ok(Self {
            channel,
            width,
            slots,
            is_kept_empty: false,
            spare: Vec::new(),
        })
    }

    /// The layout to write for `channel`, and its words. Every track has the clip's length.
    pub(super) fn laid_out(clip: &Clip, channel: Channel) -> Result<(Self, Vec<u16>), Error> {
        let recorded = clip.pools.iter().find(|pool| pool.channel == channel);
        if let Some(pool) = recorded
            && let Some(words) = pool.words(clip)
        {
            return Ok((pool.clone(), words));
        }
        let usual = Self::usual(clip, channel)?;
        let words = usual.words(clip).ok_or(Fault::ChunkTooLong)?;
        Ok((usual, words))
    }

    /// The pool's words, if this layout can hold the tracks of `clip`.
    fn words(&self, clip: &Clip) -> Option<Vec<u16>> {
        let tracks = self.placed_tracks(clip)?;
        if tracks.is_empty() && self.spare.is_empty() {
            return Some(Vec::new());
        }
        let (width, key_words) = (self.width as usize, self.channel.key_words() as usize);
        let mut words = self.spare_rows(clip.frame_count as usize)?;
        for &(slot, track) in &tracks {
            for (row, key) in words.chunks_mut(width).zip(track.chunks(key_words)) {
                row.get_mut(slot..slot + key_words)?.copy_from_slice(key);
            }
        }
        // Slots may overlap, so long as the tracks agree there.
        let is_intact = |&(slot, track): &(usize, &[u16])| {
            (words.chunks(width).zip(track.chunks(key_words)))
                .all(|(row, key)| row[slot..].starts_with(key))
        };
        tracks.iter().all(is_intact).then_some(words)
    }

    /// Each track with its slot, if the bones that have one have the other.
    fn placed_tracks<'a>(&self, clip: &'a Clip) -> Option<Vec<(usize, &'a [u16])>> {
        let bones = (self.slots.len() == clip.bones.len()).then_some(&clip.bones)?;
        let mut tracks = Vec::new();
        for (slot, bone) in self.slots.iter().zip(bones) {
            match (*slot, bone.words(self.channel)) {
                (Some(slot), Some(track)) if slot != NO_SLOT => tracks.push((slot.into(), track)),
                (None, None) => {}
                _ => return None,
            }
        }
        Some(tracks)
    }

    /// Rows with nothing but the spare words in them, if there is one for each spare place.
    fn spare_rows(&self, frame_count: usize) -> Option<Vec<u16>> {
        let covered = self.covered_columns();
        let covered_count = covered.iter().filter(|&&is_covered| is_covered).count();
        let spare_len = (self.width as usize)
            .checked_sub(covered_count)?
            .checked_mul(frame_count)?;
        let mut spare = (spare_len == self.spare.len()).then_some(self.spare.iter())?;
        let places = self
            .spare_places(&covered)
            .take(frame_count.checked_mul(self.width as usize)?);
        places
            .map(|is_spare| {
                if is_spare {
                    spare.next().copied()
                } else {
                    Some(0)
                }
            })
            .collect()
    }

    /// For each word, row after row without end, whether it is outside the `covered` columns.
    fn spare_places<'a>(&self, covered: &'a [bool]) -> impl Iterator<Item = bool> + use<'a> {
        (0..self.width as usize)
            .cycle()
            .map(|column| covered.get(column) != Some(&true))
    }

    /// For each word up to the end of the last slot, whether a slot covers it.
    fn covered_columns(&self) -> Vec<bool> {
        let key_words = self.channel.key_words() as usize;
        let slots = || self.slots.iter().flatten().map(|&slot| usize::from(slot));
        let mut covered = vec![false; slots().max().map_or(0, |last| last + key_words)];
        slots().for_each(|slot| covered[slot..slot + key_words].fill(true));
        covered
    }
}
