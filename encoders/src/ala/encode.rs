//! From a clip's values to its bytes.

use super::chunks::{BONE_CHUNKS, BONE_FIELDS, CLIP_CHUNKS, CLIP_FIELDS, Piece};
use super::pool::NO_SLOT;
use super::{Bone, Channel, Clip, Fault, Pool, Version};
use crate::Error;
use alloc::{vec, vec::Vec};
use ossicle::ala::{self as view, id};

/// The longest name: a field has at most 255 bytes, and the NUL takes one.
pub(super) const LONGEST_NAME: usize = 254;

/// The numbers that go with one channel, beside that of its pool.
struct ChannelIds {
    width: u32,
    slot: u32,
    track: u32,
}

impl Clip {
    /// The file with exactly these values.
    ///
    /// # Errors
    /// [`Fault::WrongTrackLength`], [`Fault::BadName`], [`Fault::BadField`] or [`Fault::PoolFull`],
    /// with the bone; [`Fault::ChunkTooLong`]; or [`Cause::Decode`](crate::Cause::Decode) for
    /// values that no reader takes, such as no frames or an offset that is not finite.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        for (place, bone) in self.bones.iter().enumerate() {
            bone.check(self.frame_count)
                .map_err(|error| error.at_bone(place))?;
        }
        let (pools, mut chunks) = self.pools()?;
        chunks.push(self.header(&pools)?);
        for (place, bone) in self.bones.iter().enumerate() {
            let chunk = bone.chunk(self.version, &pools, place);
            chunks.push(chunk.map_err(|error| error.at_bone(place))?);
        }
        let root = Piece::container(id::CLIP, self.chunks.arrange(chunks, CLIP_CHUNKS))?;
        let bytes = Piece::file([root])?;
        view::Clip::parse(&bytes)?;
        Ok(bytes)
    }

    /// The layouts of the pools and their chunks: none in format 1.
    fn pools(&self) -> Result<(Vec<Pool>, Vec<Piece>), Error> {
        let (mut pools, mut chunks) = (Vec::new(), Vec::new());
        if self.version == Version::Two {
            for channel in Channel::ALL {
                let (pool, words) = Pool::laid_out(self, channel)?;
                if pool.is_kept_empty || !words.is_empty() {
                    chunks.push(Piece::words(channel.pool_id(), words));
                }
                pools.push(pool);
            }
        }
        Ok((pools, chunks))
    }

    fn header(&self, pools: &[Pool]) -> Result<Piece, Error> {
        let mut fields = vec![
            Piece::longs(id::FRAME_COUNT, [self.frame_count]),
            Piece::longs(id::RATE, [self.rate.to_bits()]),
            Piece::longs(id::BONE_COUNT, [self.bones.len() as u32]),
        ];
        fields.extend(
            pools
                .iter()
                .map(|pool| Piece::longs(ids(pool.channel).width, [pool.width])),
        );
        Piece::of_fields(id::HEADER, self.fields.arrange(fields, CLIP_FIELDS))
    }
}

impl Bone {
    fn check(&self, frame_count: u32) -> Result<(), Error> {
        if self.name.contains(&0) || self.name.len() + self.after_name.len() > LONGEST_NAME {
            return Err(Fault::BadName.into());
        }
        let lengths = [
            self.translation.keys.as_ref().map(Vec::len),
            self.rotation.keys.as_ref().map(Vec::len),
            self.scale.keys.as_ref().map(Vec::len),
            self.visibility.as_ref().map(|bits| bits.frames.len()),
            self.steps.as_ref().map(|bits| bits.frames.len()),
        ];
        let wrong = lengths
            .into_iter()
            .flatten()
            .find(|&len| len != frame_count as usize);
        wrong.map_or(Ok(()), |len| Err(Fault::WrongTrackLength(len).into()))
    }

    fn chunk(&self, version: Version, pools: &[Pool], place: usize) -> Result<Piece, Error> {
        let (mut fields, mut chunks) = (self.common_fields(), Vec::new());
        let default_rotation = self.rotation.default.map(i16::cast_unsigned);
        match version {
            Version::One => {
                chunks.extend(Channel::ALL.into_iter().filter_map(|channel| {
                    Some(Piece::words(
                        ids(channel).track,
                        self.words(channel)?.iter().copied(),
                    ))
                }));
                if self.rotation.keys.is_none() {
                    chunks.push(Piece::words(id::ROTATIONS, default_rotation));
                }
            }
            Version::Two => {
                fields.extend(pools.iter().map(|pool| {
                    Piece::words(
                        ids(pool.channel).slot,
                        [pool.slots[place].unwrap_or(NO_SLOT)],
                    )
                }));
                fields.push(Piece::words(id::DEFAULT_ROTATION, default_rotation));
            }
        }
        for (id, bits) in [(id::VISIBILITY, &self.visibility), (id::STEPS, &self.steps)] {
            chunks.extend(bits.as_ref().map(|bits| Piece::leaf(id, bits.to_bytes())));
        }
        chunks.push(Piece::of_fields(
            id::BONE_HEADER,
            self.fields.arrange(fields, BONE_FIELDS),
        )?);
        Piece::container(id::BONE, self.chunks.arrange(chunks, BONE_CHUNKS))
    }

    fn common_fields(&self) -> Vec<Piece> {
        let floats = |id, values: [f32; 3]| Piece::longs(id, values.map(f32::to_bits));
        let mut fields = vec![
            Piece::leaf(id::NAME, [&self.name[..], &[0], &self.after_name].concat()),
            Piece::longs(id::INDEX, [self.index]),
            floats(id::TRANSLATION_OFFSET, self.translation.offset),
            floats(id::TRANSLATION_STEP, self.translation.step),
            floats(id::SCALE_OFFSET, self.scale.offset),
            floats(id::SCALE_STEP, self.scale.step),
        ];
        fields.extend(self.flag.map(|flag| Piece::longs(id::FLAG, [flag])));
        fields
    }
}

const fn ids(channel: Channel) -> ChannelIds {
    let (width, slot, track) = match channel {
        Channel::Translation => (
            id::TRANSLATION_WIDTH,
            id::TRANSLATION_SLOT,
            id::TRANSLATIONS,
        ),
        Channel::Rotation => (id::ROTATION_WIDTH, id::ROTATION_SLOT, id::ROTATIONS),
        Channel::Scale => (id::SCALE_WIDTH, id::SCALE_SLOT, id::SCALES),
    };
    ChannelIds { width, slot, track }
}
