//! A skeleton and its clips, in flash.

use core::ops::Neg;
use ossicle::{Error, Skeleton, any};

/// What `ossicle embed` writes, and how to stand it upright.
#[derive(Clone, Copy, Debug)]
pub struct Character {
    /// The name on the display.
    pub format: &'static str,
    /// Which way is up in its files.
    pub up: Up,
    /// The bones that the clips move.
    pub skeleton: &'static Skeleton<'static>,
    /// Each clip's name, and a file that holds it alone.
    pub clips: &'static [(&'static str, &'static [u8])],
    /// For each bone that a servo's channel may name, its number in `skeleton`, to which a format
    /// may have added bones. Empty if the numbers are the same.
    pub bone_numbers: &'static [u16],
    /// The bone of `skeleton` on top of the head. The limb that ends there is drawn round.
    pub crown: Option<u16>,
}

/// The axis that points up in a format's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Up {
    /// Facing +Z: glTF and ACL.
    Y,
    /// Facing −Z: Final Fantasy VII and Shining Force III.
    MinusY,
    /// Facing −Y: Petroglyph.
    Z,
}

impl Character {
    pub(crate) fn clip(&self, index: usize) -> Result<any::Clip<'static>, Error> {
        any::File::parse(self.clips[index].1)?
            .clip(0)?
            .bind(*self.skeleton)
    }

    /// The number in the skeleton of a servo channel's `bone`, if there is such a bone.
    pub(crate) fn bone_number(&self, bone: usize) -> Option<usize> {
        match self.bone_numbers {
            [] => (bone < self.skeleton.bone_count()).then_some(bone),
            numbers => numbers.get(bone).copied().map(usize::from),
        }
    }

    pub(crate) fn parent(&self, bone: usize) -> Option<usize> {
        let parent = self.skeleton.parents()[bone];
        (parent != Skeleton::NO_PARENT).then_some(parent.into())
    }
}

impl Up {
    /// A vector of the files, with X to the figure's left, Y up and Z ahead.
    pub(crate) fn upright<T: Neg<Output = T>>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        match self {
            Self::Y => [x, y, z],
            Self::MinusY => [x, -y, -z],
            Self::Z => [x, z, -y],
        }
    }
}
