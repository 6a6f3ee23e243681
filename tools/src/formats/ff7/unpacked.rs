//! A file's content, inside LZS, an overlay or neither.

use super::overlay;
use crate::error::Within;
use crate::{Result, Source, limits};
use ossicle::ff7::{Container, Kind, lzs};
use std::ops::Range;
use std::sync::Arc;

/// Where a section table's first offset is, and where an LZS stream starts.
const AFTER_COUNT: usize = 4;
const TEXTURE_TAG: usize = 16;
const PALETTE_FLAG: usize = 8;

#[derive(Clone)]
pub(super) struct Unpacked {
    pub(super) bytes: Arc<[u8]>,
    /// The file as it is stored.
    pub(super) file: Arc<[u8]>,
    /// Where the LZS stream ends in the file, if there is one. Padding may follow.
    pub(super) packed_len: Option<usize>,
    /// Where the content lies in the file, if that is an overlay.
    pub(super) extent: Option<Range<usize>>,
}

impl Unpacked {
    pub(super) fn bare(source: &Source) -> Self {
        Self {
            bytes: source.bytes.clone(),
            file: source.bytes.clone(),
            packed_len: None,
            extent: None,
        }
    }

    /// A container that parses: the whole file, or else the one inside an overlay.
    pub(super) fn container(source: &Source) -> Result<Self> {
        Self::whole_container(source).or_else(|error| {
            let extent = overlay::find(&source.bytes).ok_or(error)?;
            Ok(Self {
                bytes: source.bytes[extent.clone()].into(),
                extent: Some(extent),
                ..Self::bare(source)
            })
        })
    }

    /// A file that does not start with a section table is unpacked.
    fn whole_container(source: &Source) -> Result<Self> {
        let file = &source.bytes;
        match Container::parse(file) {
            Ok(_) => return Ok(Self::bare(source)),
            Err(error) if error.offset() != Some(AFTER_COUNT) => return Err(error.into()),
            Err(_) => {}
        }
        let len = lzs::unpacked_len(file)?;
        limits::UNPACKED_BYTES.check(len as u64)?;
        let mut bytes = vec![0; len];
        Container::parse(lzs::unpack(file, &mut bytes)?).within("after unpacking")?;
        let count = file.first_chunk().map(|&count| u32::from_le_bytes(count));
        Ok(Self {
            bytes: bytes.into(),
            packed_len: count.map(|count| AFTER_COUNT + count as usize),
            ..Self::bare(source)
        })
    }

    /// Refuses a container that was cut inside the texture at its end. The section table cannot
    /// show that, as it gives the last section no length. LZS does state one.
    pub(super) fn check_end(&self) -> Result<()> {
        let container = Container::parse(&self.bytes)?;
        let ends_in_texture = matches!(
            container.kind(),
            Kind::Effect | Kind::Enemy | Kind::ArmedEnemy
        );
        let last = container.sections().last().unwrap_or_default();
        if self.packed_len.is_none() && ends_in_texture && is_cut_texture(last) {
            let offset = self.bytes.len() - last.len();
            return Err(ossicle::Error::Truncated { offset }.into());
        }
        Ok(())
    }

    /// `content` stored in the way that this file is.
    pub(super) fn repack(&self, content: Vec<u8>) -> Result<Vec<u8>> {
        if let Some(extent) = &self.extent {
            return overlay::splice(&self.file, extent.clone(), content);
        }
        let Some(packed_len) = self.packed_len else {
            return Ok(content);
        };
        let mut file = ossicle_encoders::ff7::lzs::pack(&content)?;
        file.extend(&self.file[packed_len..]);
        Ok(file)
    }
}

fn is_cut_texture(image: &[u8]) -> bool {
    word(image, 0) == Some(TEXTURE_TAG) && texture_len(image).is_none_or(|len| len > image.len())
}

/// A TIM image is a tag and flags, then a palette if flagged and the pixels, each led by its length.
pub(super) fn texture_len(image: &[u8]) -> Option<usize> {
    word(image, 0).filter(|&tag| tag == TEXTURE_TAG)?;
    let blocks = 1 + usize::from(word(image, 4)? & PALETTE_FLAG != 0);
    (0..blocks).try_fold(8_usize, |at, _| at.checked_add(word(image, at)?))
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}
