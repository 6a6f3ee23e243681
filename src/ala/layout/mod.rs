//! Checks a clip and finds where its values lie, for slices and devices alike.

mod bone;

pub(super) use bone::{BoneLayout, Bones};

use super::chunk::{Seen, Span};
use super::storage::Storage;
use super::{Fault, id};
use crate::math::float;
use crate::{Error, Rate, Seam, Timeline};
use fixed::types::U32F32;

/// The two layouts of an `.ala` file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Version {
    /// Empire at War: each bone holds its own keys.
    #[default]
    One,
    /// Forces of Corruption and Universe at War: keys lie in pools, a row for each frame.
    Two,
}

/// A part of a bone's transform that has keys of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Channel {
    /// Three unsigned words a key.
    Translation,
    /// Four signed words a key.
    Rotation,
    /// Three unsigned words a key.
    Scale,
}

/// A clip that has been checked.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Layout {
    pub(super) root: Span,
    pub(super) version: Version,
    pub(super) frame_count: u32,
    pub(super) rate_bits: u32,
    /// Frames a second, as stored unless the caller has set another rate.
    pub(super) rate: U32F32,
    pub(super) bone_count: u32,
    pub(super) tracks: TrackCounts,
    pools: [Pool; 3],
}

/// How many bones have each kind of track.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TrackCounts {
    pub(super) translation: u32,
    pub(super) rotation: u32,
    pub(super) scale: u32,
    pub(super) visibility: u32,
}

/// The keys of one channel in format 2. A missing pool is empty.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pool {
    /// Words in a row. It may be junk when the pool is empty.
    pub(super) width: u32,
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Channel {
    /// The channels, in the order in which files hold their pools.
    pub const ALL: [Self; 3] = [Self::Translation, Self::Rotation, Self::Scale];

    /// The 16-bit words in one key.
    pub const fn key_words(self) -> u32 {
        match self {
            Self::Rotation => 4,
            Self::Translation | Self::Scale => 3,
        }
    }

    /// The number of the chunk that holds its pool.
    pub const fn pool_id(self) -> u32 {
        match self {
            Self::Translation => id::TRANSLATION_POOL,
            Self::Rotation => id::ROTATION_POOL,
            Self::Scale => id::SCALE_POOL,
        }
    }

    /// Its own among three things that are in the order of [`Self::ALL`].
    pub(super) fn pick<T>(self, [translation, rotation, scale]: [T; 3]) -> T {
        match self {
            Self::Translation => translation,
            Self::Rotation => rotation,
            Self::Scale => scale,
        }
    }
}

impl Layout {
    pub(super) fn parse<S: Storage>(storage: &mut S, file_len: u64) -> Result<Self, S::Error> {
        let root = Span::first(storage, file_len, id::CLIP, Fault::NotAClip)?;
        if u64::from(root.end) != file_len {
            return Err(Fault::TrailingBytes.at(root.end).into());
        }
        let mut layout = Self {
            root,
            ..Self::default()
        };
        let header = layout.read_header_and_pools(storage)?;
        layout.check_bones(storage, &header)?;
        Ok(layout)
    }

    pub(super) fn timeline(&self) -> Timeline {
        Timeline::new(self.frame_count, Rate::from_fixed(self.rate), Seam::Closed)
    }

    pub(super) fn pool(&self, channel: Channel) -> &Pool {
        channel.pick(self.pools.each_ref())
    }

    fn pool_mut(&mut self, channel: Channel) -> &mut Pool {
        channel.pick(self.pools.each_mut())
    }

    /// Returns the header's chunk.
    fn read_header_and_pools<S: Storage>(&mut self, storage: &mut S) -> Result<Span, S::Error> {
        let (mut chunks, mut seen, mut header) = (self.root.children(), Seen::default(), self.root);
        let mut pools = [None; 3];
        while let Some(chunk) = chunks.next(storage)? {
            if chunk.id == id::HEADER {
                seen.insert(&chunk)?;
                header = chunk.leaf()?;
            } else if let Some(channel) = Channel::ALL.iter().find(|it| it.pool_id() == chunk.id) {
                seen.insert(&chunk)?;
                *channel.pick(pools.each_mut()) = Some(chunk.leaf()?);
            }
        }
        seen.require(&self.root, &[id::HEADER])?;
        self.read_fields(storage, &header)?;
        for (channel, pool) in Channel::ALL.into_iter().zip(&pools) {
            if let Some(chunk) = pool {
                self.place_pool(channel, chunk)?;
            }
        }
        Ok(header)
    }

    fn read_fields<S: Storage>(&mut self, storage: &mut S, header: &Span) -> Result<(), S::Error> {
        const WIDTHS: [u32; 3] = [id::ROTATION_WIDTH, id::TRANSLATION_WIDTH, id::SCALE_WIDTH];
        let (mut fields, mut seen) = (header.children(), Seen::default());
        while let Some(field) = fields.next(storage)? {
            let place = match field.id {
                id::FRAME_COUNT => &mut self.frame_count,
                id::RATE => &mut self.rate_bits,
                id::BONE_COUNT => &mut self.bone_count,
                id::TRANSLATION_WIDTH => &mut self.pool_mut(Channel::Translation).width,
                id::ROTATION_WIDTH => &mut self.pool_mut(Channel::Rotation).width,
                id::SCALE_WIDTH => &mut self.pool_mut(Channel::Scale).width,
                _ => continue,
            };
            seen.insert(&field)?;
            *place = field.u32(storage)?;
            match (field.id, *place) {
                (id::FRAME_COUNT, 0) => Err(field.fault(Fault::NoFrames))?,
                (id::RATE, bits) => {
                    let rate = float::to_rate(bits).ok_or(field.fault(Fault::BadRate))?;
                    self.rate = rate.to_fixed();
                }
                _ => {}
            }
        }
        seen.require(header, &[id::FRAME_COUNT, id::RATE, id::BONE_COUNT])?;
        // No field holds the version: the widths give it away.
        if WIDTHS.iter().any(|&width| seen.contains(width)) {
            seen.require(header, &WIDTHS)?;
            self.version = Version::Two;
        }
        Ok(())
    }

    fn place_pool(&mut self, channel: Channel, chunk: &Span) -> Result<(), Error> {
        self.require_version(Version::Two, chunk)?;
        let frame_count = u64::from(self.frame_count);
        let pool = self.pool_mut(channel);
        let full_len = (frame_count * u64::from(pool.width)).saturating_mul(2);
        if chunk.len() != 0 && u64::from(chunk.len()) != full_len {
            return Err(chunk.fault(Fault::WrongPoolLength(chunk.id)));
        }
        (pool.start, pool.len) = (chunk.start, chunk.len());
        Ok(())
    }

    fn check_bones<S: Storage>(&mut self, storage: &mut S, header: &Span) -> Result<(), S::Error> {
        let (mut bones, mut tracks, mut found) = (Bones::new(self), TrackCounts::default(), 0);
        while let Some(bone) = bones.next(storage, self)? {
            tracks.translation += u32::from(bone.translations.is_some());
            tracks.rotation += u32::from(bone.rotations.is_some());
            tracks.scale += u32::from(bone.scales.is_some());
            tracks.visibility += u32::from(bone.visibility.is_some());
            found += 1;
        }
        self.tracks = tracks;
        match self.bone_count {
            stated if stated == found => Ok(()),
            stated => Err(header.fault(Fault::WrongBoneCount { stated, found }).into()),
        }
    }

    fn require_version(&self, version: Version, of: &Span) -> Result<(), Error> {
        let wrong = of.fault(Fault::WrongVersion(of.id));
        (self.version == version).then_some(()).ok_or(wrong)
    }
}
