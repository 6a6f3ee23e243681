//! A clip that plays: bare compressed tracks, or either version of the container.

use super::container::{CONTAINER_LEN, has_magic};
use super::decode::{Cache, Defaults, Window};
use super::tables::Tables;
use super::timing::Timing;
use super::{Container, Cursor, Metadata, Tracks};
use crate::{Animation, Error, Joint, Position, Rate, Timeline, Transform};
use core::slice;
use fixed::types::I32F32;

/// An ACL clip or a Civilization VII animation, borrowed from its file.
///
/// A looping clip's frames include the one that closes the loop.
///
/// Against exact arithmetic, a wide rotation is within 10⁻⁶ unless a key's rebuilt w is below 0.1,
/// and a wide translation or scale within 2⁻²³ of the largest float that its sub-track stores, or of
/// one. Narrow poses add their rounding: 0.8 of the last place in a rotation, and half elsewhere.
#[derive(Clone, Copy, Debug)]
pub struct Clip<'a> {
    /// Of a V0 file, only the bytes of its frames and the bone count.
    pub(super) tables: Tables<'a>,
    pub(super) defaults: Defaults<'a>,
    pub(super) timing: Timing,
    /// The whole file if it is a container, else empty.
    container: &'a [u8],
}

/// Which frame a time between two of them gives, as in ACL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Rounding {
    /// A blend of the two.
    #[default]
    None,
    /// The earlier.
    Floor,
    /// The later, even at the very time of the earlier.
    Ceil,
    /// The nearer, and halfway the later.
    Nearest,
}

impl<'a> Clip<'a> {
    /// Opens bare tracks or a container, by their content, with the checks of [`Tracks::parse`].
    /// Takes time in proportion to the bones times the segments.
    ///
    /// `bytes` may lie at any address. At a multiple of four, they play faster without scratch.
    ///
    /// # Errors
    /// [`Error::Truncated`], or [`Error::Acl`] with what is wrong or not supported.
    #[inline(never)]
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let mut tables = Tables::EMPTY;
        let container = if has_magic(bytes) { bytes } else { &[] };
        tables.open_file(bytes, !container.is_empty())?;
        Ok(Self::new(&tables, container))
    }

    /// A clip of checked `tables`, which lie in `container` unless that is empty.
    #[inline(never)]
    fn new(tables: &Tables<'a>, container: &'a [u8]) -> Self {
        Self {
            defaults: Metadata::new(&tables.header, tables.bytes).rest().into(),
            timing: Timing::new(&tables.header, container),
            tables: *tables,
            container,
        }
    }

    /// The container, unless the clip is bare tracks.
    pub fn container(&self) -> Option<Container<'a>> {
        (!self.container.is_empty()).then(|| Container::new(self.container, self.tables))
    }

    /// The compressed tracks, unless the clip is a V0 file.
    pub fn tracks(&self) -> Option<Tracks<'a>> {
        (!self.tables.header.is_plain()).then_some(Tracks {
            tables: self.tables,
        })
    }

    /// Checks the hash of the tracks, reading all of them. A V0 file has none, and passes.
    ///
    /// # Errors
    /// [`Fault::BadHash`](super::Fault::BadHash).
    pub fn check_hash(&self) -> Result<(), Error> {
        let checked = self.tracks().map_or(Ok(()), |tracks| tracks.check_hash());
        checked.map_err(|error| error.shifted(self.body_offset()))
    }

    /// The number of bones, at most 65,535.
    pub fn bone_count(&self) -> usize {
        self.tables.header.bone_count
    }

    /// The number of frames, with the one that closes a loop. A container gives its own count.
    pub fn frame_count(&self) -> u32 {
        self.timing.timeline.frame_count
    }

    /// The same clip at another rate than the stored one.
    #[must_use]
    pub fn with_rate(mut self, rate: Rate) -> Self {
        self.timing.timeline.rate = rate;
        self
    }

    /// The same clip, with its default sub-tracks taken from `pose` instead of its rest values or
    /// the identity. See [`Format::has_identity_defaults`](super::Format::has_identity_defaults).
    ///
    /// # Errors
    /// [`Error::BoneCountMismatch`].
    pub fn with_default_pose(self, pose: &'a [Transform]) -> Result<Self, Error> {
        let defaults = Defaults::from_pose(pose, self.bone_count())?;
        Ok(Self { defaults, ..self })
    }

    /// Each bone's parent and name from the metadata, and its default transform, saturated. Without
    /// metadata every bone is a root with no name. A parent may follow its child.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = Joint<'a>> + use<'a> {
        let (tracks, defaults) = (self.tracks(), self.defaults);
        (0..self.bone_count()).map(move |bone| {
            let mut joint = Joint::new(None, &[], Transform::IDENTITY);
            joint.has_whole_poses = true;
            if let Some(tracks) = &tracks {
                joint.parent = tracks.metadata().parent(bone);
                joint.name = tracks.metadata().bone_name(bone).unwrap_or_default();
                let mut rest = Window::new(bone, slice::from_mut(&mut joint.rest));
                defaults.write(&tracks.tables, &mut rest, |_, _| true);
            }
            joint
        })
    }

    /// The position `seconds` into the clip, held to its ends and then rounded.
    pub fn position(&self, seconds: I32F32, rounding: Rounding) -> Position {
        let Timeline { rate, .. } = self.timing.timeline;
        let end = self.timing.timeline.end();
        let frames = rate.to_fixed().saturating_mul(seconds.saturating_to_num());
        let exact = Position::from_fixed(frames).min(end);
        let step = match rounding {
            Rounding::None => return exact,
            Rounding::Floor => 0,
            Rounding::Ceil => 1,
            Rounding::Nearest => exact.fraction() >> 31,
        };
        Position::at_frame(exact.frame().saturating_add(step)).min(end)
    }

    /// Where the frames or the tracks start in the file.
    pub(super) fn body_offset(&self) -> usize {
        if self.container.is_empty() {
            0
        } else {
            CONTAINER_LEN
        }
    }
}

impl<'a> From<Tracks<'a>> for Clip<'a> {
    fn from(tracks: Tracks<'a>) -> Self {
        Self::new(&tracks.tables, &[])
    }
}

impl<'a> Animation for Clip<'a> {
    type Cursor<'s> = Cursor<'a, 's>;

    fn bone_count(&self) -> usize {
        self.bone_count()
    }

    fn timeline(&self) -> Result<Timeline, Error> {
        Ok(self.timing.timeline)
    }

    /// 8 words a bone and 15 an animated sub-track. A V0 file needs none.
    fn scratch_len(&self) -> usize {
        Cache::scratch_len(&self.tables.header)
    }

    /// With enough scratch, this converts the constants. It never fails.
    fn cursor<'s>(&self, scratch: &'s mut [u32]) -> Result<Cursor<'a, 's>, Error> {
        Ok(Cursor::new(self, scratch))
    }
}
