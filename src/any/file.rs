//! A file of any format, and the clips in it.

use super::{Clip, Format};
#[cfg(feature = "acl")]
use crate::acl;
#[cfg(feature = "ala")]
use crate::ala;
#[cfg(feature = "ff7")]
use crate::ff7;
#[cfg(feature = "x8an")]
use crate::x8an;
use crate::{Animation, Error, Joint, Transform};
use core::iter;

/// An opened file. Match on it for what only one format has.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum File<'a> {
    /// See [`Format::Ff7`].
    #[cfg(feature = "ff7")]
    Ff7(ff7::Pack<'a>),
    /// See [`Format::Ff7Psx`].
    #[cfg(feature = "ff7")]
    Ff7Psx(ff7::Container<'a>),
    /// See [`Format::X8an`].
    #[cfg(feature = "x8an")]
    X8an(x8an::ClipFile<'a>),
    /// See [`Format::X8pc`].
    #[cfg(feature = "x8an")]
    X8pc(x8an::ModelFile<'a>),
    /// See [`Format::Ala`].
    #[cfg(feature = "ala")]
    Ala(ala::Clip<'a>),
    /// See [`Format::Acl`].
    #[cfg(feature = "acl")]
    Acl(acl::Clip<'a>),
}

/// Chains `$items` on to `$iterator` if `$file` is of that variant. An `impl Iterator` has one
/// type, so each format has a link in the chain, and all but one are empty.
macro_rules! chain_if {
    ($iterator:expr, $file:expr, $variant:pat => $items:expr) => {
        $iterator.chain(
            match $file {
                $variant => Some($items),
                #[allow(unreachable_patterns, reason = "one format may be alone")]
                _ => None,
            }
            .into_iter()
            .flatten(),
        )
    };
}

impl<'a> File<'a> {
    /// Finds the format of `bytes`, and opens them.
    ///
    /// # Errors
    /// As [`Format::of`] and [`parse_as`](Self::parse_as).
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        Self::parse_as(bytes, Format::of(bytes)?)
    }

    /// Opens `bytes` as `format`, at the cost of that format's `parse`. An FF7 file with no
    /// skeleton in it also has its clips decoded once, to be sure of their bone count.
    ///
    /// # Errors
    /// Those of the format's `parse`, or for FF7 of its `infer`.
    pub fn parse_as(bytes: &'a [u8], format: Format) -> Result<Self, Error> {
        match format {
            #[cfg(feature = "ff7")]
            Format::Ff7 => ff7::Pack::infer(bytes).map(Self::Ff7),
            #[cfg(feature = "ff7")]
            Format::Ff7Psx => ff7::Container::infer(bytes).map(Self::Ff7Psx),
            #[cfg(feature = "x8an")]
            Format::X8an => x8an::ClipFile::parse(bytes).map(Self::X8an),
            #[cfg(feature = "x8an")]
            Format::X8pc => x8an::ModelFile::parse(bytes).map(Self::X8pc),
            #[cfg(feature = "ala")]
            Format::Ala => ala::Clip::parse(bytes).map(Self::Ala),
            #[cfg(feature = "acl")]
            Format::Acl => acl::Clip::parse(bytes).map(Self::Acl),
        }
    }

    /// The file's format.
    pub const fn format(&self) -> Format {
        match self {
            #[cfg(feature = "ff7")]
            Self::Ff7(_) => Format::Ff7,
            #[cfg(feature = "ff7")]
            Self::Ff7Psx(_) => Format::Ff7Psx,
            #[cfg(feature = "x8an")]
            Self::X8an(_) => Format::X8an,
            #[cfg(feature = "x8an")]
            Self::X8pc(_) => Format::X8pc,
            #[cfg(feature = "ala")]
            Self::Ala(_) => Format::Ala,
            #[cfg(feature = "acl")]
            Self::Acl(_) => Format::Acl,
        }
    }

    /// The number of clips, FF7's empty slots included.
    pub fn clip_count(&self) -> usize {
        match self {
            #[cfg(feature = "ff7")]
            Self::Ff7(pack) => pack.clip_count(),
            #[cfg(feature = "ff7")]
            Self::Ff7Psx(container) => container.clip_count(),
            #[cfg(feature = "x8an")]
            Self::X8an(file) => file.clip_count(),
            #[cfg(feature = "x8an")]
            Self::X8pc(file) => file.clip_count(),
            #[cfg(feature = "ala")]
            Self::Ala(_) => 1,
            #[cfg(feature = "acl")]
            Self::Acl(_) => 1,
        }
    }

    /// The clip numbered `index`, in time at most linear in the index.
    ///
    /// # Errors
    /// [`Error::NoSuchClip`], or for FF7 an empty slot or a bad header.
    pub fn clip(&self, index: usize) -> Result<Clip<'a>, Error> {
        match self {
            #[cfg(feature = "ff7")]
            Self::Ff7(pack) => pack.clip(index).map(Clip::Ff7),
            #[cfg(feature = "ff7")]
            Self::Ff7Psx(container) => container.clip(index).map(Clip::Ff7),
            #[cfg(feature = "x8an")]
            Self::X8an(file) => file.clip(index).map(Clip::X8an),
            #[cfg(feature = "x8an")]
            Self::X8pc(file) => file.clip(index).map(Clip::X8an),
            #[cfg(feature = "ala")]
            Self::Ala(clip) if index == 0 => Ok(Clip::Ala(*clip)),
            #[cfg(feature = "acl")]
            Self::Acl(clip) if index == 0 => Ok(Clip::Acl(*clip)),
            #[cfg(any(feature = "ala", feature = "acl"))]
            _ => Err(Error::NoSuchClip { index }),
        }
    }

    /// Every clip with its number, without the empty slots, in one pass over the file.
    pub fn clips(&self) -> impl Iterator<Item = (usize, Result<Clip<'a>, Error>)> + use<'a> {
        let clips = iter::empty();
        #[cfg(feature = "ff7")]
        let clips = {
            let wrap = |(index, clip): (_, Result<_, _>)| (index, clip.map(Clip::Ff7));
            let clips = chain_if!(clips, self, Self::Ff7(pack) => pack.clips().map(wrap));
            chain_if!(clips, self, Self::Ff7Psx(container) => container.clips().map(wrap))
        };
        #[cfg(feature = "x8an")]
        let clips = {
            let wrap = |(clip, index)| (index, Ok(Clip::X8an(clip)));
            let numbers = || 0..self.clip_count();
            let clips =
                chain_if!(clips, self, Self::X8an(file) => file.clips().zip(numbers()).map(wrap));
            chain_if!(clips, self, Self::X8pc(file) => file.clips().zip(numbers()).map(wrap))
        };
        #[cfg(feature = "ala")]
        let clips = chain_if!(clips, *self, Self::Ala(clip) => Some((0, Ok(Clip::Ala(clip)))));
        #[cfg(feature = "acl")]
        let clips = chain_if!(clips, *self, Self::Acl(clip) => Some((0, Ok(Clip::Acl(clip)))));
        clips
    }

    /// The bones of clip `index`, for a [`SkeletonBuffer`](crate::SkeletonBuffer). A PlayStation
    /// container, an x8pc and ACL metadata hold a hierarchy. In other files every bone is a root.
    ///
    /// # Errors
    /// As [`clip`](Self::clip).
    pub fn joints(&self, index: usize) -> Result<impl Iterator<Item = Joint<'a>> + use<'a>, Error> {
        let clip = self.clip(index)?;
        let joints = iter::empty();
        #[cfg(feature = "ff7")]
        let joints = chain_if!(joints, clip, Clip::Ff7(clip) => clip.skeleton().joints());
        #[cfg(feature = "x8an")]
        let joints = chain_if!(joints, self, Self::X8pc(file) => file.model(index)?.joints());
        #[cfg(feature = "acl")]
        let joints = chain_if!(joints, clip, Clip::Acl(clip) => clip.joints());
        let roots = iter::repeat(Joint::new(None, &[], Transform::IDENTITY));
        Ok(joints.chain(roots).take(clip.bone_count()))
    }
}
