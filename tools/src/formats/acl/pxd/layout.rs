//! Where the buffers lie in a file, and the file around new ones.

use crate::Result;
use crate::error::{GameFault, ensure};
use ossicle::acl::{self, Clip, Tracks};
use ossicle::{Animation, Error};

const HEADER_LEN: usize = 0x80;
/// Where the animation's own header starts, and its offsets count from.
const BASE: usize = 0x40;
const ADDITIVE: usize = 0x48;
const CODING: usize = 0x49;
const ACL_CODING: u8 = 8;
const DURATION: usize = 0x58;
const FRAME_COUNT: usize = 0x5C;
const BONE_COUNT: usize = 0x60;
const BODY_OFFSET: usize = 0x68;
const ROOT_OFFSET: usize = 0x70;

/// A file whose buffers have the right hashes.
pub(super) struct Layout<'a> {
    header: &'a [u8; HEADER_LEN],
    pub(super) body: Tracks<'a>,
    pub(super) root_motion: Option<Tracks<'a>>,
}

/// Whether `file` is the game's binary container with an animation in it, and not a skeleton.
pub(in crate::formats::acl) fn recognize(file: &[u8]) -> bool {
    file.starts_with(b"BINA210L") && file.get(BASE..BASE + 4) == Some(b"NAXP")
}

impl<'a> Layout<'a> {
    /// Modding tools leave sizes, counts and the root's offset stale, so only the buffers are believed.
    pub(super) fn parse(file: &'a [u8]) -> Result<Self> {
        let header = file.first_chunk().ok_or(Error::Truncated { offset: 0 })?;
        ensure!(recognize(file), Error::UnknownFormat);
        ensure!(header[CODING] == ACL_CODING, GameFault::UncompressedPxd);
        let tracks = |offset: usize| {
            let bytes = file.get(offset..).ok_or(Error::Truncated { offset })?;
            let checked = Tracks::parse(bytes).and_then(|it| it.check_hash().map(|()| it));
            checked.map_err(|error| error.shifted(offset))
        };
        let [body_start, root_start] =
            [BODY_OFFSET, ROOT_OFFSET].map(|field| word(header, field).saturating_add(BASE));
        let body = tracks(body_start)?;
        let has_root_motion = root_start >= body_start + body.bytes().len()
            && file.get(root_start..).is_some_and(acl::recognize);
        let root_motion = has_root_motion.then(|| tracks(root_start)).transpose()?;
        if let Some(root) = root_motion {
            let [ours, theirs] = [root, body].map(|it| Clip::from(it).timeline());
            let (ours, theirs) = (ours?, theirs?);
            let keeps_time = (ours.frame_count, ours.rate) == (theirs.frame_count, theirs.rate);
            ensure!(
                root.bone_count() == 1 && keeps_time,
                GameFault::RootMotionMisfits(root_start)
            );
        }
        Ok(Self {
            header,
            body,
            root_motion,
        })
    }

    pub(super) fn is_additive(&self) -> bool {
        self.header[ADDITIVE] == 1
    }

    /// Whether the header points at root motion that the file does not have.
    pub(super) fn lacks_root_motion(&self) -> bool {
        self.root_motion.is_none() && word(self.header, ROOT_OFFSET) != 0
    }

    /// A file of other buffers, with its sizes, counts and offsets made true.
    pub(super) fn rebuilt(&self, body: &[u8], root_motion: Option<&[u8]>) -> Result<Vec<u8>> {
        let (mut file, mut root_offset) = ([self.header, body].concat(), 0);
        if let Some(root_motion) = root_motion {
            file.resize(file.len().next_multiple_of(16), 0);
            root_offset = file.len() - BASE;
            file.extend(root_motion);
        }
        file.resize(file.len().next_multiple_of(4), 0);
        // The closing table lists the offset fields that are in use.
        file.extend([0x44, 0x46, root_motion.map_or(0, |_| 0x42), 0]);

        let (len, clip) = (file.len(), Clip::parse(body)?);
        let rate: f32 = clip.timeline()?.rate.to_fixed().to_num();
        let duration = clip.frame_count().saturating_sub(1) as f32 / rate;
        let words = [
            (0x08, len),
            (0x14, len - 0x10),
            (0x18, len - BASE - 4),
            (DURATION, duration.to_bits() as usize),
            (FRAME_COUNT, clip.frame_count() as usize),
            (BONE_COUNT, clip.bone_count()),
            (BODY_OFFSET, HEADER_LEN - BASE),
            (ROOT_OFFSET, root_offset),
        ];
        for (field, value) in words {
            file[field..][..4].copy_from_slice(&(value as u32).to_le_bytes());
        }
        Ok(file)
    }
}

fn word(header: &[u8; HEADER_LEN], field: usize) -> usize {
    u32::from_le_bytes(header.as_chunks().0[field / 4]) as usize
}
