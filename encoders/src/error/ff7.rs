//! What FF7's files cannot store. A doc comment here is also the message.

use crate::{Cause, Error};

/// The detail of a [`Cause::Ff7`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[non_exhaustive]
pub enum Fault {
    /// the format cannot hold {0} bones
    BadBoneCount(usize),
    /// the clip passes the 65,535 bytes that its header can count
    ClipTooLong,
    /// the angles do not divide evenly among the frames
    UnevenFrames,
    /// the stated frame count and the tail would make the header read as the other kind
    AmbiguousHeader,
    /// a placeholder of {0} bytes would read as a clip
    PlaceholderTooLong(usize),
    /// the sections would not read back as this kind of container
    BadSections,
    /// the file passes the 4 GB that its offsets can count
    FileTooLong,
    /// the bone's mesh has more than {0} vertices or 65,535 triangles
    MeshTooLarge(usize),
    /// the game has room for {most} {what}, and this needs {needed}
    NoRoom {
        /// What there is too much of.
        what: Room,
        /// How much the file has.
        needed: usize,
        /// How much the game has room for.
        most: usize,
    },
}

/// Something that the game keeps in a fixed space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, displaydoc::Display)]
#[non_exhaustive]
pub enum Room {
    /// bones in a model
    Bones,
    /// bytes of a player before its texture
    Player,
    /// bytes of a weapon model
    Weapon,
    /// bytes of a battle's enemies before their textures
    Enemies,
}

impl Room {
    /// How much of it there is. Bones include the root, and bytes are counted unpacked.
    pub const fn most(self) -> usize {
        match self {
            Self::Bones => 50,
            Self::Player => 61_440,
            Self::Weapon => 4_096,
            Self::Enemies => 135_168,
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Cause::Ff7(fault).into()
    }
}
