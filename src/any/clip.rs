//! A clip of any format.

use super::Cursor;
use crate::{Animation, Error, Rate, Skeleton, Timeline};

/// A clip of any format. It rounds and costs as the clip inside, and one branch a call.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Clip<'a> {
    /// From Final Fantasy VII.
    #[cfg(feature = "ff7")]
    Ff7(crate::ff7::Clip<'a>),
    /// From Shining Force III.
    #[cfg(feature = "x8an")]
    X8an(crate::x8an::Clip<'a>),
    /// From a Petroglyph game.
    #[cfg(feature = "ala")]
    Ala(crate::ala::Clip<'a>),
    /// From ACL or Civilization VII.
    #[cfg(feature = "acl")]
    Acl(crate::acl::Clip<'a>),
}

/// Evaluates `$call` on the clip inside, whatever its type.
macro_rules! forward {
    ($any:expr, $clip:ident => $call:expr) => {
        match $any {
            #[cfg(feature = "ff7")]
            Clip::Ff7($clip) => $call,
            #[cfg(feature = "x8an")]
            Clip::X8an($clip) => $call,
            #[cfg(feature = "ala")]
            Clip::Ala($clip) => $call,
            #[cfg(feature = "acl")]
            Clip::Acl($clip) => $call,
        }
    };
}

impl<'a> Clip<'a> {
    /// The clip whose poses are those of `skeleton`, bone for bone.
    ///
    /// FF7 takes its bone offsets from the skeleton, and ALA its bone order and the bones that it
    /// does not move. The others hold whole poses, so only their bone count is checked. FF7
    /// and x8an take the skeleton's [rate](Skeleton::with_rate), if it has one.
    ///
    /// # Errors
    /// [`Error::BoneCountMismatch`], or for ALA the first bone that does not fit.
    pub fn bind(self, skeleton: Skeleton<'a>) -> Result<Self, Error> {
        match self {
            #[cfg(feature = "ff7")]
            Self::Ff7(clip) => clip.bind(skeleton).map(Self::Ff7),
            #[cfg(feature = "ala")]
            Self::Ala(clip) => clip.bind(skeleton).map(Self::Ala),
            #[cfg(feature = "x8an")]
            Self::X8an(clip) => {
                crate::skeleton::same_bone_count(clip.bone_count(), skeleton.bone_count())
                    .and(clip.timeline())
                    .map(|timeline| self.with_rate(skeleton.rate_or(timeline.rate)))
            }
            #[cfg(feature = "acl")]
            Self::Acl(clip) => {
                crate::skeleton::same_bone_count(clip.bone_count(), skeleton.bone_count())
                    .map(|()| self)
            }
        }
    }

    /// The same clip at another rate than its stored or usual one.
    #[must_use]
    pub fn with_rate(self, rate: Rate) -> Self {
        match self {
            #[cfg(feature = "ff7")]
            Self::Ff7(clip) => Self::Ff7(clip.with_rate(rate)),
            #[cfg(feature = "x8an")]
            Self::X8an(clip) => Self::X8an(clip.with_rate(rate)),
            #[cfg(feature = "ala")]
            Self::Ala(clip) => Self::Ala(clip.with_rate(rate)),
            #[cfg(feature = "acl")]
            Self::Acl(clip) => Self::Acl(clip.with_rate(rate)),
        }
    }
}

impl<'a> Animation for Clip<'a> {
    type Cursor<'s> = Cursor<'a, 's>;

    fn bone_count(&self) -> usize {
        forward!(self, clip => Animation::bone_count(clip))
    }

    fn timeline(&self) -> Result<Timeline, Error> {
        forward!(self, clip => Animation::timeline(clip))
    }

    fn scratch_len(&self) -> usize {
        forward!(self, clip => Animation::scratch_len(clip))
    }

    fn cursor<'s>(&self, scratch: &'s mut [u32]) -> Result<Cursor<'a, 's>, Error> {
        match self {
            #[cfg(feature = "ff7")]
            Self::Ff7(clip) => clip.cursor(scratch).map(Cursor::Ff7),
            #[cfg(feature = "x8an")]
            Self::X8an(clip) => clip.cursor(scratch).map(Cursor::X8an),
            #[cfg(feature = "ala")]
            Self::Ala(clip) => clip.cursor(scratch).map(Cursor::Ala),
            #[cfg(feature = "acl")]
            Self::Acl(clip) => clip.cursor(scratch).map(Cursor::Acl),
        }
    }
}
