//! The PC's files of clips.

use super::slot::{self, Slot, word};
use crate::Error;
use alloc::vec::Vec;
use ossicle::ff7 as view;

/// A PC `??da` or `.a00` file. To replace a clip, assign `Slot::from(clip)` to its slot.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pack {
    /// The body slots, then the weapon slots.
    pub slots: Vec<Slot>,
    /// The bytes after the last slot.
    pub trailing: Vec<u8>,
}

impl Pack {
    /// A pack of these slots.
    pub fn new(slots: Vec<Slot>) -> Self {
        Self {
            slots,
            trailing: Vec::new(),
        }
    }

    /// Decodes every slot, so that [`encode`](Self::encode) gives the file's bytes.
    ///
    /// # Errors
    /// As [`Clip::decode`](super::Clip::decode), with the clip's number.
    pub fn decode(view: view::Pack<'_>) -> Result<Self, Error> {
        Ok(Self {
            slots: slot::decode_all(view.slots(), view.clips())?,
            trailing: view.trailing().into(),
        })
    }

    /// The bytes of the file.
    ///
    /// # Errors
    /// As [`Slot::encode`], with the clip's number.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let mut file = Vec::from(word(self.slots.len())?);
        for (slot, bytes) in self.slots.iter().zip(slot::encode_all(&self.slots)?) {
            file.extend(slot.stated_counts().map(u32::to_le_bytes).as_flattened());
            file.extend(word(bytes.len())?);
            file.extend(bytes);
        }
        file.extend(&self.trailing);
        Ok(file)
    }
}
