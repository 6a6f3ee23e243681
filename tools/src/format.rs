//! The kinds of file that hold clips, and one table of what differs between them.

use ossicle::Rate;
use ossicle_encoders::Axes;
use std::ffi::{OsStr, OsString};
use std::fmt;

/// A kind of file that holds clips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// Petroglyph model, with the clips beside it
    Alo,
    /// ACL compressed tracks
    Acl,
    /// Civilization VII, uncompressed
    CivV0,
    /// Civilization VII, AC11AC11
    CivV1,
    /// Sonic Frontiers animation, which is edited but never made anew
    Pxd,
    /// glTF 2.0, as text or binary
    Gltf,
}

/// Formats that one adapter serves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Ff7,
    X8an,
    Ala,
    Acl,
    Gltf,
}

/// What commands need to know of a format.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Facts {
    /// Its name on the command line.
    pub name: &'static str,
    /// What it is, in a few words.
    pub description: &'static str,
    /// The usual extension of its files.
    pub extension: &'static str,
    /// Its directions and default unit.
    pub axes: Axes,
    /// The rate at which its game plays, if its files store none.
    pub fixed_rate: Option<Rate>,
    /// The largest coordinate, where it stores integers of a fixed range.
    pub largest_coordinate: Option<f64>,
    /// The header of `dump --raw`.
    pub raw_columns: &'static [&'static str],
    pub(crate) family: Family,
    /// Whether a loop runs on from its last frame to its first, and so cannot be told by its poses.
    pub(crate) has_open_loops: bool,
    /// Whether a bone keeps the axes that it had in the character that was written.
    pub(crate) keeps_bone_axes: bool,
    /// The bones that writing a character may add, in a format with no tighter limit of its own.
    pub(crate) added_bones: usize,
    /// The bytes that every bone takes on every frame, even if it does not move.
    pub(crate) bytes_per_pose: u64,
    /// The bytes that a vertex takes, in a format with no tighter limit of its own.
    pub(crate) bytes_per_vertex: u64,
}

const GLTF: Facts = Facts {
    name: "gltf",
    description: "glTF 2.0",
    extension: "glb",
    axes: Axes::GLTF,
    fixed_rate: None,
    largest_coordinate: None,
    raw_columns: &[],
    family: Family::Gltf,
    has_open_loops: false,
    keeps_bone_axes: true,
    added_bones: 0,
    bytes_per_pose: 0,
    bytes_per_vertex: 0,
};
const FF7: Facts = Facts {
    axes: Axes::FF7,
    fixed_rate: Some(ossicle::ff7::DEFAULT_RATE),
    largest_coordinate: Some(32767.0),
    raw_columns: &["clip", "frame", "bone", "x", "y", "z"],
    family: Family::Ff7,
    has_open_loops: true,
    keeps_bone_axes: false,
    ..GLTF
};
const X8AN: Facts = Facts {
    axes: Axes::X8AN,
    fixed_rate: Some(ossicle::x8an::DEFAULT_RATE),
    largest_coordinate: Some(32767.0),
    raw_columns: &["clip", "bone", "channel", "frame", "v0", "v1", "v2", "v3"],
    family: Family::X8an,
    ..GLTF
};
const ALA: Facts = Facts {
    extension: "ala",
    axes: Axes::ALA,
    raw_columns: &[
        "clip", "frame", "bone", "index", "tx", "ty", "tz", "qx", "qy", "qz", "qw", "sx", "sy",
        "sz", "visible", "step",
    ],
    family: Family::Ala,
    added_bones: 1,
    bytes_per_vertex: 144,
    ..GLTF
};
const ACL: Facts = Facts {
    extension: "anim",
    raw_columns: &[
        "clip", "bone", "channel", "record", "frame", "width", "v0", "v1", "v2", "v3",
    ],
    family: Family::Acl,
    ..GLTF
};

impl Format {
    /// Every game format that a character can be written as.
    pub const GAMES: [Self; 9] = [
        Self::Ff7,
        Self::Ff7Psx,
        Self::X8an,
        Self::X8pc,
        Self::Ala1,
        Self::Ala2,
        Self::Acl,
        Self::CivV0,
        Self::CivV1,
    ];

    /// Its row of the table.
    #[rustfmt::skip]
    pub const fn facts(self) -> Facts {
        match self {
            Self::Ff7 => Facts { name: "ff7", description: "Final Fantasy VII battle pack, PC", extension: "a00", ..FF7 },
            Self::Ff7Psx => Facts { name: "ff7-psx", description: "Final Fantasy VII battle container, PlayStation", extension: "lzs", ..FF7 },
            Self::X8an => Facts { name: "x8an", description: "Shining Force III clips", extension: "x8an", ..X8AN },
            Self::X8pc => Facts { name: "x8pc", description: "Shining Force III model", extension: "x8pc", ..X8AN },
            Self::Ala1 => Facts { name: "ala1", description: "Petroglyph animation, format 1", ..ALA },
            Self::Ala2 => Facts { name: "ala2", description: "Petroglyph animation, format 2", ..ALA },
            Self::Alo => Facts { name: "alo", description: "Petroglyph model", extension: "alo", ..ALA },
            Self::Acl => Facts { name: "acl", description: "ACL compressed tracks", extension: "acl", ..ACL },
            Self::CivV0 => Facts { name: "civ-v0", description: "Civilization VII, uncompressed", bytes_per_pose: 40, ..ACL },
            Self::CivV1 => Facts { name: "civ-v1", description: "Civilization VII, AC11AC11", ..ACL },
            Self::Pxd => Facts { name: "pxd", description: "Sonic Frontiers animation", extension: "anm.pxd", ..ACL },
            Self::Gltf => GLTF,
        }
    }

    /// Its directions and default unit.
    pub const fn axes(self) -> Axes {
        self.facts().axes
    }

    /// The frames a second at which its game plays, if its files store no rate.
    pub fn fixed_rate(self) -> Option<f64> {
        (self.facts().fixed_rate).map(|rate| rate.to_fixed().to_num())
    }

    /// The name that its files usually have, for a model called `stem`.
    pub fn usual_name(self, stem: impl AsRef<OsStr>) -> OsString {
        [stem.as_ref(), ".".as_ref(), self.facts().extension.as_ref()]
            .into_iter()
            .collect()
    }

    pub(crate) const fn family(self) -> Family {
        self.facts().family
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.facts().name)
    }
}
