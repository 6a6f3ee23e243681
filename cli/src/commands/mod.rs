//! A module for each command.

mod convert;
mod demo;
mod diff;
mod dump;
mod edit;
mod embed;
mod export;
mod import;
mod info;
mod preview;
mod retarget;
mod retime;
mod verify;

use anyhow::Result;
use clap::Parser;

/// Plays, checks, converts and rewrites game skeletal animations
///
/// Exit status: 0 fine, 1 a file was refused or differs, 2 usage.
#[derive(Parser)]
#[command(name = "ossicle", version)]
pub(crate) enum Command {
    /// Encode a built-in character in every format, check it and draw it
    Demo(demo::Args),
    /// List clips with their bones, frames, rate, size and oddities
    Info(info::Args),
    /// Decode to values, encode those again, and compare the bytes
    Verify(verify::Args),
    /// Print poses, or the stored integers, as CSV
    Dump(dump::Args),
    /// Write the model and its clips as glTF, for Blender
    Export(export::Args),
    /// Put edited glTF clips back into the file that they came from
    Import(import::Args),
    /// Turn glTF or any format into any format
    Convert(convert::Args),
    /// Say which clips differ, and by how much
    Diff(diff::Args),
    /// Trim, reverse, mirror or speed up a clip
    Edit(edit::Args),
    /// Write the same motion at another frame rate
    Retime(retime::Args),
    /// Put one character's clips on another's skeleton
    Retarget(retarget::Args),
    /// Draw the moving model as a GIF, or many clips as a page
    Preview(preview::Args),
    /// Write clips and their skeleton as Rust or C constants
    Embed(embed::Args),
}

/// How a command ended when it ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Fine,
    RefusedOrDiffers,
}

impl Command {
    pub(crate) fn run(&self) -> Result<Status> {
        match self {
            Self::Demo(args) => demo::run(args),
            Self::Info(args) => info::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Dump(args) => dump::run(args),
            Self::Export(args) => export::run(args),
            Self::Import(args) => import::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Edit(args) => edit::run(args),
            Self::Retime(args) => retime::run(args),
            Self::Retarget(args) => retarget::run(args),
            Self::Preview(args) => preview::run(args),
            Self::Embed(args) => embed::run(args),
        }
    }
}

impl Status {
    fn fine_if(is_fine: bool) -> Self {
        if is_fine {
            Self::Fine
        } else {
            Self::RefusedOrDiffers
        }
    }
}
