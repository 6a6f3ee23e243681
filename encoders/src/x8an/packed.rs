//! The clips that a model carries for its external actions. The packer has no choices.

use super::writer::Writer;
use super::{AnimationChunk, Clip, Fault};
use crate::bits::BitWriter;
use crate::{Edit, Error, Fitted};
use alloc::{vec, vec::Vec};
use ossicle::x8an::PackedClip;

/// The longest code has 25 bits.
const MOST_CODE_BYTES: usize = 4;

impl Clip {
    /// Unpacks a clip and copies its keys.
    ///
    /// # Errors
    /// As [`PackedClip::unpack`] and [`Clip::decode`].
    pub fn unpack(packed: PackedClip<'_>) -> Result<Self, Error> {
        Self::decode(packed.unpack(&mut vec![0; packed.unpacked_len()?])?)
    }

    /// The clip as a chunk of a model, packed as by the game's tools.
    ///
    /// # Errors
    /// As [`encode`](Self::encode).
    pub fn pack(&self) -> Result<Vec<u8>, Error> {
        let bytes = self.encode()?;
        let words = bytes.as_chunks().0;
        let mut out = Writer::default();
        out.words([words.len()]);
        let (mut plain, mut buffer) = (Vec::new(), vec![0; MOST_CODE_BYTES * words.len()]);
        let mut bits = BitWriter::new(&mut buffer);
        // The value, slope and code before, for the high halves of 32-bit values and for the low.
        let mut series = [(0_u16, 0_u16, u16::MAX); 2];
        for (index, &word) in words.iter().enumerate() {
            let (last_value, last_slope, last_code) = series[index % 2];
            let value = u16::from_be_bytes(word);
            let slope = value.wrapping_sub(last_value);
            let change = slope.wrapping_sub(last_slope).cast_signed();
            let code = (change << 1 ^ change >> 15).cast_unsigned();
            if last_code >= PackedClip::LEAST_LARGE_CODE {
                plain.push(code);
            } else {
                push_code(&mut bits, code.into())?;
            }
            series[index % 2] = (value, slope, code);
        }
        let bits_len = bits.bit_len().div_ceil(8).next_multiple_of(4);
        out.words([4 + (2 * plain.len()).next_multiple_of(4)]);
        out.halves(plain);
        out.align(4, 0);
        out.bytes(&buffer[..bits_len]);
        out.finish()
    }
}

/// A width in unary, then in three bits for each the distance from the first code of that width.
fn push_code(bits: &mut BitWriter<'_>, mut code: u32) -> Result<(), Error> {
    let mut width = 0;
    while code >> width != 0 {
        bits.push(1, 1)?;
        code -= 1 << width;
        width += 3;
    }
    bits.push(code, 1 + width)
}

impl AnimationChunk {
    /// Which packed clip has the keys of the action numbered `action`, if one does.
    pub(super) fn packed_clip_of(&self, action: usize) -> Option<usize> {
        let actions = self.actions.iter().enumerate();
        let external = actions.filter(|(_, action)| action.is_external);
        (external.take(self.packed_clips.len())).position(|(number, _)| number == action)
    }

    /// As [`refit`](Self::refit), for an action with a clip of its own, so that no other moves.
    pub(super) fn refit_packed(
        &self,
        number: usize,
        packed: usize,
        edit: &Edit<'_>,
    ) -> Result<Fitted<Self>, Error> {
        let mut changed = self.clone();
        let (action, clip) = (
            &mut changed.actions[number],
            &mut changed.packed_clips[packed],
        );
        let frames = action.frames().ok_or(Fault::ActionNotEmbedded(number))?;
        let (keys, first) = (clip.refit_frames(&frames, edit)?, *frames.start());
        *clip = keys.clip;
        clip.renumber(|frame| frame + usize::from(first))?;
        action.follow(edit.motion)?;
        Ok(Fitted::new(changed, keys.deviation))
    }
}
