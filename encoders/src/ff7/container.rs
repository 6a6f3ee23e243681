//! The PlayStation's files of models and clips.

use super::Fault;
use super::slot::{self, Slot, word};
use crate::Error;
use alloc::vec::Vec;
use ossicle::ff7::{self as view, Kind};

/// A PlayStation container before [`lzs`](super::lzs). Only its clips are taken apart.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Container {
    /// What the sections must read back as.
    pub kind: Kind,
    /// The skeleton with its meshes and the settings, where the kind has them.
    pub sections_before: Vec<Vec<u8>>,
    /// The body slots, then the weapon slots. To replace a clip, assign `Slot::from(clip)`.
    pub slots: Vec<Slot>,
    /// The texture and the weapon models, where the kind has them.
    pub sections_after: Vec<Vec<u8>>,
}

impl Container {
    /// A limit break, which has nothing but slots.
    pub fn limit_break(slots: Vec<Slot>) -> Self {
        Self {
            kind: Kind::Limit,
            sections_before: Vec::new(),
            slots,
            sections_after: Vec::new(),
        }
    }

    /// Decodes every slot, so that [`encode`](Self::encode) gives the container's bytes.
    ///
    /// # Errors
    /// As [`Clip::decode`](super::Clip::decode), with the clip's number.
    pub fn decode(view: view::Container<'_>) -> Result<Self, Error> {
        let (before, _) = view.kind().sections_around_slots();
        let after_slots = before + view.clip_count();
        Ok(Self {
            kind: view.kind(),
            sections_before: view.sections().take(before).map(Vec::from).collect(),
            slots: slot::decode_all(view.slots(), view.clips())?,
            sections_after: view.sections().skip(after_slots).map(Vec::from).collect(),
        })
    }

    /// The bytes of the container.
    ///
    /// # Errors
    /// [`Fault::BadSections`], or as [`Slot::encode`] with the clip's number.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let slots = slot::encode_all(&self.slots)?;
        let sections = (self.sections_before.iter())
            .chain(&slots)
            .chain(&self.sections_after);
        let count = sections.clone().count();
        let unit = if self.kind == Kind::Knight { 4 } else { 1 };
        let mut file = Vec::from(word(count)?);
        let mut offset = 4 + 4 * count;
        for section in sections.clone() {
            file.extend(word(offset / unit)?);
            offset += section.len();
        }
        file.extend(sections.clone().flatten());
        // Nothing names the kind, so the only test is to read the file as a reader will.
        let reads_back = view::Container::parse(&file).is_ok_and(|view| {
            let is_alike = view.kind() == self.kind && view.clip_count() == slots.len();
            is_alike && view.sections().eq(sections)
        });
        reads_back.then_some(file).ok_or(Fault::BadSections.into())
    }
}
