//! The kinds of file that hold clips.

use clap::ValueEnum;
use ossicle_encoders::Axes;
use serde::Serialize;
use std::fmt;

/// A kind of file that holds clips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// Final Fantasy VII battle pack, PC
    Ff7,
    /// Final Fantasy VII battle container, PlayStation
    Ff7Psx,
    /// Shining Force III clips
    X8an,
    /// Shining Force III model
    X8pc,
    /// Petroglyph animation, format 1
    Ala1,
    /// Petroglyph animation, format 2
    Ala2,
    /// ACL compressed tracks
    Acl,
    /// Civilization VII, uncompressed
    CivV0,
    /// Civilization VII, AC11AC11
    CivV1,
}

impl Format {
    /// The format's directions and default unit.
    pub fn axes(self) -> Axes {
        match self {
            Self::Ff7 | Self::Ff7Psx => Axes::FF7,
            Self::X8an | Self::X8pc => Axes::X8AN,
            Self::Ala1 | Self::Ala2 => Axes::ALA,
            Self::Acl | Self::CivV0 | Self::CivV1 => Axes::GLTF,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}
