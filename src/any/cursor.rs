//! A cursor over a clip of any format.

use crate::{Error, Position, Sample, Saturation, Timeline, Transform, Visibility, WideTransform};

/// One playback of a [`Clip`](super::Clip).
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box one in")]
pub enum Cursor<'a, 's> {
    /// Over a clip from Final Fantasy VII.
    #[cfg(feature = "ff7")]
    Ff7(crate::ff7::Cursor<'a, 's>),
    /// Over a clip from Shining Force III.
    #[cfg(feature = "x8an")]
    X8an(crate::x8an::Cursor<'a, 's>),
    /// Over a clip from a Petroglyph game.
    #[cfg(feature = "ala")]
    Ala(crate::ala::Cursor<'a, 's>),
    /// Over a clip from ACL or Civilization VII.
    #[cfg(feature = "acl")]
    Acl(crate::acl::Cursor<'a, 's>),
}

/// Evaluates `$call` on the cursor inside, whatever its type.
macro_rules! forward {
    ($any:expr, $cursor:ident => $call:expr) => {
        match $any {
            #[cfg(feature = "ff7")]
            Cursor::Ff7($cursor) => $call,
            #[cfg(feature = "x8an")]
            Cursor::X8an($cursor) => $call,
            #[cfg(feature = "ala")]
            Cursor::Ala($cursor) => $call,
            #[cfg(feature = "acl")]
            Cursor::Acl($cursor) => $call,
        }
    };
}

impl Sample for Cursor<'_, '_> {
    type Error = Error;

    fn bone_count(&self) -> usize {
        forward!(self, cursor => cursor.bone_count())
    }

    fn timeline(&self) -> Timeline {
        forward!(self, cursor => cursor.timeline())
    }

    fn missing_scratch(&self) -> Option<usize> {
        forward!(self, cursor => cursor.missing_scratch())
    }

    fn sample(&mut self, at: Position, pose: &mut [Transform]) -> Result<Saturation, Error> {
        forward!(self, cursor => cursor.sample(at, pose))
    }

    fn sample_wide(
        &mut self,
        at: Position,
        pose: &mut [WideTransform],
    ) -> Result<Saturation, Error> {
        forward!(self, cursor => cursor.sample_wide(at, pose))
    }

    fn visibility(&mut self, at: Position, bones: &mut [Visibility]) -> Result<(), Error> {
        forward!(self, cursor => cursor.visibility(at, bones))
    }
}
