//! Finds a file's format, and hands it to that format's adapter.

mod acl;
mod ala;
mod ff7;
mod model;
pub(crate) mod table;
mod version;
mod x8an;

pub(crate) use model::Model;
pub(crate) use version::complete;
pub use version::stage_version;

use crate::document::OpenOptions;
use crate::error::{GameFault, ensure};
use crate::format::Family;
use crate::{Document, Format, Note, Output, Result, Source, WriteOptions, gltf, limits};
use ossicle_encoders::{Authored, Character, Tolerance};
use std::path::{Path, PathBuf};

/// How to write a character as new files.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    pub(crate) format: Format,
    /// The first file's path, which the others are named after.
    pub(crate) output: &'a Path,
    pub(crate) tolerance: Tolerance,
    /// The rate that the game will run at, where the format stores none.
    pub(crate) rate: f64,
    /// Whether the user is trading error for size, which names inside the file would add to.
    pub(crate) is_compact: bool,
    /// The `.alo` file that the character came from, where only its clips are new.
    pub(crate) model: Option<&'a Source>,
}

/// The format of `source`, or `None` for a file of another kind.
///
/// The content decides. The name only claims what no content did, so that a damaged file gets its
/// own format's error instead of being passed over.
pub fn detect(source: &Source) -> Option<Format> {
    // Formats with a signature come first.
    let by_content = [
        gltf::by_content,
        acl::by_content,
        ala::by_content,
        x8an::by_content,
        ff7::by_content,
    ];
    let by_name = [
        gltf::by_name,
        acl::by_name,
        ala::by_name,
        x8an::by_name,
        ff7::by_name,
    ];
    (by_content.iter().chain(&by_name)).find_map(|detect| detect(source))
}

/// Opens `source` with the skeleton that `options` names or that lies beside it.
pub fn open(source: &Source, options: &OpenOptions) -> Result<Box<dyn Document>> {
    let format =
        (options.format.or_else(|| detect(source))).ok_or(ossicle::Error::UnknownFormat)?;
    let open = match format.family() {
        Family::Ff7 => ff7::open,
        Family::X8an => x8an::open,
        Family::Ala => ala::open,
        Family::Acl => acl::open,
        Family::Gltf => gltf::open,
    };
    open(source, format, options)
}

/// The character in `source`, performing `clips` or for none all, and what was left out of it.
pub fn load(
    source: &Source,
    options: &OpenOptions,
    clips: &[usize],
) -> Result<(Character, Vec<Note>)> {
    let (document, mut notes) = (open(source, options)?, Vec::new());
    let character = document.character(&document.takes(clips)?.selected(clips)?, &mut notes)?;
    Ok((character, notes))
}

/// Encodes `character`, which is in the axes and units of the plan's format. The files are moved
/// out of what the encoder gave, and named: those with clips come first, in the order of the motions.
pub(crate) fn author(character: &Character, plan: Plan<'_>) -> Result<(Files, Authored)> {
    character.check()?;
    let (files, authored) = match plan.format.family() {
        Family::Ff7 => ff7::author(character, plan)?,
        Family::X8an => x8an::author(character, plan)?,
        Family::Ala => ala::author(character, plan)?,
        Family::Acl => acl::author(character, plan)?,
        Family::Gltf => (
            vec![(plan.output.into(), gltf::write(character)?)],
            Authored::default(),
        ),
    };
    ensure!(!files.is_empty(), GameFault::NothingToWrite);
    Ok((files, authored))
}

/// Paths, each with its content.
pub(crate) type Files = Vec<(PathBuf, Vec<u8>)>;

/// Refuses files of `format` that could not be read back, or that their game has no room for or
/// would no longer find.
pub(crate) fn check_room(
    output: &mut Output,
    format: Format,
    options: &WriteOptions,
) -> Result<()> {
    for (_, bytes) in &output.files {
        limits::FILE_BYTES.check(bytes.len() as u64)?;
        if format.family() == Family::Ff7 && !options.ignores_game_limits {
            ossicle_encoders::ff7::check_room(bytes).map_err(GameFault::NoRoom)?;
        }
    }
    let unpaired = output.notes.iter().find_map(|note| match note {
        Note::InClip(clip, note) if **note == Note::MayUnpair => Some(clip.clone()),
        _ => None,
    });
    if let Some(clip) = unpaired {
        ensure!(options.ignores_game_limits, GameFault::LengthUnpairs(clip));
    } else if options.ignores_game_limits && format.family() != Family::Ff7 {
        output
            .notes
            .push(Note::IdleFlag("--no-game-limits", format));
    }
    Ok(())
}
