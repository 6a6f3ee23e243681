//! The same motion at a multiple of the frame rate.

use crate::document::{Looping, check_present};
use crate::{Document, Output, Result, WriteOptions, formats};

/// The file with frame i of every clip as frame i × `factor`, and new frames between. A clip that
/// `looping` includes also gains those from its last frame to its first.
///
/// # Errors
/// If `looping` names a clip that is not there, or the format or its game has no room.
pub fn retime(
    document: &dyn Document,
    factor: u32,
    looping: &Looping,
    options: &WriteOptions,
) -> Result<Output> {
    if let Looping::Only(clips) = looping {
        check_present(
            clips,
            document.summary()?.clips.iter().map(|info| info.clip),
        )?;
    }
    let mut output = document.retime(factor, looping)?;
    formats::check_room(&mut output, document.format(), options)?;
    Ok(output)
}
