//! A clip of any format on storage that is not mapped.

use super::{Clip, Cursor, File};
use crate::{
    Animation, Error, Position, Sample, Saturation, Skeleton, StreamError, Timeline, Transform,
    Visibility, WideTransform, stream,
};
use embedded_io::{Read, Seek};

/// Plays one clip of a file of any format, which is all of a device.
///
/// | Format | The scratch holds |
/// |---|---|
/// | ACL, ALA | The clip's tables, and the keys around the playhead |
/// | FF7 pack, x8an | The one clip |
/// | FF7 container, x8pc | The whole file |
///
/// ```
/// # use embedded_io::{Read, Seek};
/// # use ossicle::{Sample, StreamError, any::Stream};
/// # fn list<D: Read + Seek>(card: D) -> Result<(), StreamError<D::Error>> {
/// for frame in Stream::new(card, 0, None, &mut [0; 4096])?.frames::<64>()? {
///     println!("{:?}", frame?.pose());
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
pub struct Stream<'s, D>(Source<'s, D>);

#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box one in")]
enum Source<'s, D> {
    #[cfg(feature = "acl")]
    Acl(crate::acl::Stream<'s, D>),
    #[cfg(feature = "ala")]
    Ala(crate::ala::Stream<'s, D>),
    Loaded(Cursor<'s, 's>, core::marker::PhantomData<D>),
}

/// How a file is played, going by its headers.
enum Way {
    #[cfg(feature = "acl")]
    Acl,
    #[cfg(feature = "ala")]
    Ala,
    /// Its part of `len` bytes is loaded, and a cursor over it wants so many words.
    Load {
        part: Part,
        len: usize,
        cursor_len: usize,
    },
}

enum Part {
    #[cfg(feature = "ff7")]
    Ff7(crate::ff7::Location, core::num::NonZeroU16),
    #[cfg(feature = "x8an")]
    X8an(crate::x8an::Location),
    Whole,
}

impl<'s, D: Read + Seek> Stream<'s, D> {
    /// The words of scratch with which [`new`](Self::new) plays at full speed. A whole file's bones
    /// are counted only if there is a `skeleton`.
    ///
    /// # Errors
    /// The device's, [`Error::NoSuchClip`], or what is wrong with the headers.
    pub fn scratch_len(
        device: &mut D,
        index: usize,
        skeleton: Option<Skeleton<'_>>,
    ) -> Result<usize, StreamError<D::Error>> {
        match Way::find(device, index, skeleton)? {
            #[cfg(feature = "acl")]
            Way::Acl => crate::acl::Stream::fast_scratch_len(device),
            #[cfg(feature = "ala")]
            Way::Ala => crate::ala::Stream::scratch_len(device),
            Way::Load {
                len, cursor_len, ..
            } => Ok(len.div_ceil(4).saturating_add(cursor_len)),
        }
    }

    /// Opens the clip numbered `index`, [bound](Clip::bind) to `skeleton` if there is one. With
    /// none, an FF7 pack is believed about its number of bones.
    ///
    /// # Errors
    /// The device's, [`Error::BufferTooSmall`], or as [`File::parse`], [`File::clip`] and
    /// [`Clip::bind`].
    pub fn new(
        mut device: D,
        index: usize,
        skeleton: Option<Skeleton<'s>>,
        scratch: &'s mut [u32],
    ) -> Result<Self, StreamError<D::Error>> {
        Ok(Self(match Way::find(&mut device, index, skeleton)? {
            #[cfg(feature = "acl")]
            Way::Acl => {
                let stream = crate::acl::Stream::new(device, scratch)?;
                if let Some(skeleton) = skeleton {
                    crate::skeleton::same_bone_count(stream.bone_count(), skeleton.bone_count())?;
                }
                Source::Acl(stream)
            }
            #[cfg(feature = "ala")]
            Way::Ala => {
                let stream = crate::ala::Stream::new(device, scratch)?;
                Source::Ala(match skeleton {
                    Some(skeleton) => stream.bind(skeleton)?,
                    None => stream,
                })
            }
            Way::Load { part, len, .. } => {
                let needed = len.div_ceil(4);
                let (buffer, scratch) = scratch
                    .split_at_mut_checked(needed)
                    .ok_or(Error::BufferTooSmall { needed })?;
                let buffer = bytemuck::must_cast_slice_mut(buffer)
                    .get_mut(..len)
                    .unwrap_or_default();
                let clip = part.load(&mut device, index, buffer)?;
                let clip = skeleton.map_or(Ok(clip), |skeleton| clip.bind(skeleton))?;
                Source::Loaded(clip.cursor(scratch)?, core::marker::PhantomData)
            }
        }))
    }
}

impl Way {
    fn find<D: Read + Seek>(
        device: &mut D,
        index: usize,
        skeleton: Option<Skeleton<'_>>,
    ) -> Result<Self, StreamError<D::Error>> {
        let file_len = usize::try_from(stream::len(device)?).unwrap_or(usize::MAX);
        let mut start = [0; 12];
        stream::read_at(
            device,
            0,
            start.get_mut(..file_len.min(12)).unwrap_or_default(),
        )?;
        #[cfg(any(feature = "acl", feature = "ala"))]
        let only_clip = |way| {
            Ok((index == 0)
                .then_some(way)
                .ok_or(Error::NoSuchClip { index })?)
        };
        #[cfg(feature = "acl")]
        if crate::acl::recognize(&start) {
            return only_clip(Self::Acl);
        }
        #[cfg(feature = "ala")]
        if crate::ala::recognize(&start) {
            return only_clip(Self::Ala);
        }
        #[cfg(feature = "x8an")]
        if fits(crate::x8an::Location::find(device, 0))? {
            let clip = crate::x8an::Location::find(device, index)?;
            let cursor_len = clip
                .bone_count
                .saturating_mul(crate::x8an::SCRATCH_WORDS_PER_BONE);
            return Ok(Self::Load {
                part: Part::X8an(clip),
                len: clip.len,
                cursor_len,
            });
        }
        #[cfg(feature = "ff7")]
        if fits(crate::ff7::Location::find(device, index))? {
            let clip = crate::ff7::Location::find(device, index)?;
            let bones = skeleton.map_or(clip.stated_bone_count as usize, |it| it.bone_count());
            let bones = u16::try_from(bones)
                .ok()
                .and_then(core::num::NonZeroU16::new);
            let bones = bones.ok_or(crate::ff7::Fault::UnknownBoneCount.at(clip.offset))?;
            return Ok(Self::Load {
                part: Part::Ff7(clip, bones),
                len: clip.len,
                cursor_len: 3 * usize::from(bones.get()),
            });
        }
        let cursor_len =
            skeleton.map_or(0, |it| it.bone_count().saturating_mul(MOST_WORDS_PER_BONE));
        Ok(Self::Load {
            part: Part::Whole,
            len: file_len,
            cursor_len,
        })
    }
}

/// What the cursor of a format that is loaded whole may want.
#[cfg(feature = "x8an")]
const MOST_WORDS_PER_BONE: usize = crate::x8an::SCRATCH_WORDS_PER_BONE;
#[cfg(not(feature = "x8an"))]
const MOST_WORDS_PER_BONE: usize = 3;

/// Whether a search found the file to be of its format, though perhaps without that clip.
fn fits<T, E>(found: Result<T, StreamError<E>>) -> Result<bool, StreamError<E>> {
    match found {
        Ok(_) | Err(StreamError::Data(Error::NoSuchClip { .. })) => Ok(true),
        #[cfg(feature = "ff7")]
        Err(StreamError::Data(Error::Ff7 {
            fault: crate::ff7::Fault::EmptySlot,
            ..
        })) => Ok(true),
        Err(StreamError::Data(_)) => Ok(false),
        Err(failure) => Err(failure),
    }
}

impl Part {
    fn load<'s, D: Read + Seek>(
        &self,
        device: &mut D,
        index: usize,
        buffer: &'s mut [u8],
    ) -> Result<Clip<'s>, StreamError<D::Error>> {
        match self {
            #[cfg(feature = "ff7")]
            Self::Ff7(clip, bones) => clip
                .load(device, crate::ff7::Skeleton::unparented(*bones), buffer)
                .map(Clip::Ff7),
            #[cfg(feature = "x8an")]
            Self::X8an(clip) => clip.load(device, buffer).map(Clip::X8an),
            Self::Whole => {
                stream::read_at(device, 0, buffer)?;
                Ok(File::parse(buffer)?.clip(index)?)
            }
        }
    }
}

/// Evaluates `$call` on the source inside, whatever its type.
macro_rules! forward {
    ($any:expr, $source:ident => $call:expr) => {
        match $any {
            #[cfg(feature = "acl")]
            Source::Acl($source) => $call,
            #[cfg(feature = "ala")]
            Source::Ala($source) => $call,
            Source::Loaded($source, _) => $call,
        }
    };
}

impl<D: Read + Seek> Sample for Stream<'_, D> {
    type Error = StreamError<D::Error>;

    fn bone_count(&self) -> usize {
        forward!(&self.0, source => source.bone_count())
    }

    fn timeline(&self) -> Timeline {
        forward!(&self.0, source => source.timeline())
    }

    fn missing_scratch(&self) -> Option<usize> {
        forward!(&self.0, source => source.missing_scratch())
    }

    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Self::Error> {
        Ok(forward!(&mut self.0, source => source.sample(at, pose)?))
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, Self::Error> {
        Ok(forward!(&mut self.0, source => source.sample_wide(at, pose)?))
    }

    fn visibility(&mut self, at: Position, bones: &mut [Visibility]) -> Result<(), Self::Error> {
        forward!(&mut self.0, source => source.visibility(at, bones)?);
        Ok(())
    }
}

#[cfg(feature = "defmt")]
log_as! {
    [D: Read + Seek] Stream<'_, D>: |it| ("stream of {} bones, {}", it.bone_count(), it.timeline()),
}
