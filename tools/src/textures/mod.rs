//! The images of a model: each is decoded once, and only if it is wanted and within the limits.

mod files;

pub(crate) use files::{decode, from_masks, png};

use crate::error::{Cause, Within};
use crate::{Note, Result, limits, text};
use ossicle_encoders::Image;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

/// Whether to read a model's textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Textures {
    /// Those that cannot be found or decoded are left out, with a note.
    Read,
    /// The meshes have none.
    Skip,
}

impl Textures {
    /// [`Read`](Self::Read) if `is_wanted`.
    pub(crate) const fn read_if(is_wanted: bool) -> Self {
        if is_wanted { Self::Read } else { Self::Skip }
    }
}

/// The images of one model so far, by whatever its format knows them by.
pub(crate) struct Images<Key> {
    textures: Textures,
    known: HashMap<Key, Option<Image>>,
    budget: Budget,
    missing: BTreeSet<String>,
    unreadable: Vec<Note>,
}

/// Counts the pixels of one model.
#[derive(Default)]
pub(crate) struct Budget(u64);

/// An image's width, and its rows from the top.
pub(crate) type Pixels = (usize, Vec<[u8; 4]>);

impl Budget {
    /// Refuses an image that is too large, alone or with those before it, and else gives its pixels' number.
    pub(crate) fn spend(&mut self, width: usize, height: usize) -> Result<usize> {
        let count = (width as u64).saturating_mul(height as u64);
        limits::IMAGE_PIXELS.check(count)?;
        self.0 += count;
        limits::MODEL_PIXELS.check(self.0)?;
        Ok(count as usize)
    }
}

impl<Key: Eq + Hash> Images<Key> {
    pub(crate) fn new(textures: Textures) -> Self {
        Self {
            textures,
            known: HashMap::new(),
            budget: Budget::default(),
            missing: BTreeSet::new(),
            unreadable: Vec::new(),
        }
    }

    /// The image for `key`, which `read` finds and decodes the first time. The clips are of use
    /// without it, so only a limit is an error.
    pub(crate) fn get(
        &mut self,
        key: Key,
        name: &str,
        read: impl FnOnce(&mut Budget) -> Result<Option<Pixels>>,
    ) -> Result<Option<Image>> {
        if self.textures == Textures::Skip {
            return Ok(None);
        }
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let named =
            |(width, pixels)| Image::new(stem.into(), width, pixels).ok_or(bad("it is empty"));
        let image = match read(&mut self.budget).and_then(|it| it.map(named).transpose()) {
            Ok(image) => {
                self.missing.extend(image.is_none().then(|| name.into()));
                image
            }
            Err(error) if matches!(error.cause(), Cause::PastLimit(..)) => {
                return Err(error).within(format_args!("texture `{name}`"));
            }
            Err(error) => {
                self.unreadable
                    .push(Note::UnreadableTexture(name.into(), error.to_string()));
                None
            }
        };
        self.known.insert(key, image.clone());
        Ok(image)
    }

    /// Says what was left out.
    pub(crate) fn notes(self) -> impl Iterator<Item = Note> {
        let missing = text::list(self.missing).map(Note::MissingTextures);
        missing.into_iter().chain(self.unreadable)
    }
}

/// The error for an image that cannot be decoded.
pub(crate) fn bad(cause: impl ToString) -> crate::Error {
    Cause::BadImage(cause.to_string()).into()
}

/// A colour of the PlayStation or the Saturn: five bits a channel, red lowest. Only 0 is transparent.
pub(crate) fn console_color(word: u16) -> [u8; 4] {
    let level = |shift: u16| ((word >> shift & 31) * 255 / 31) as u8;
    [
        level(0),
        level(5),
        level(10),
        if word == 0 { 0 } else { u8::MAX },
    ]
}
