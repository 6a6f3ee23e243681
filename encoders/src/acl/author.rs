//! From a character to files.

use super::compress::{Bound, ErrorMetric};
use super::split::check_motion;
use super::{Body, Container, Metadata, PlainFrames, fit};
use crate::{Authored, Character, Error, Fitted, Motion, Note, Rig, Tolerance, name_to_bytes};
use alloc::vec::Vec;

/// The kind of file to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// ACL tracks with the clip's name and the bones' names, parents and bind pose.
    #[default]
    Named,
    /// ACL tracks with no metadata, which is the smallest.
    Bare,
    /// Civilization VII V0: floats.
    CivV0,
    /// Civilization VII V1: tracks with no metadata in the container.
    CivV1,
}

/// Writes a file for each motion of `character`. Meshes have no place in them.
///
/// Each is compressed as by [`fit`]. V0 gets the nearest floats, so a largest error is only checked.
///
/// # Errors
/// As for [`fit`], with the clip; or [`Fault::NulInName`](super::Fault::NulInName).
pub fn author(
    character: &Character,
    layout: Layout,
    tolerance: Tolerance,
) -> Result<Authored, Error> {
    let rig = &character.rig;
    let mut authored = Authored::new((0..rig.bone_count()).collect(), rig.rest_pose());
    if !character.meshes.is_empty() {
        authored.notes.push(Note::MeshesLeftOut);
    }
    for (clip, motion) in character.motions.iter().enumerate() {
        let motion = &motion.clone().closed();
        let written = match layout {
            Layout::CivV0 => plain_file(rig, motion, tolerance),
            _ => compressed_file(rig, motion, layout, tolerance),
        };
        let mut file = written.map_err(|error| error.in_clip(clip))?;
        if motion.hides_bones() {
            (file.notes).push(Note::VisibilityLeftOut);
        }
        authored.record(file.deviation, file.notes);
        authored.animations.push(file.clip);
    }
    Ok(authored)
}

fn plain_file(rig: &Rig, motion: &Motion, tolerance: Tolerance) -> Result<Fitted<Vec<u8>>, Error> {
    tolerance.check()?;
    check_motion(rig, motion)?;
    let file = contained(motion, Body::Plain(PlainFrames::from_motion(motion)))?;
    let shell_distance = Bound::of(tolerance, rig, motion).shell_distance;
    let deviation = ErrorMetric::new(rig, motion, shell_distance).deviation(&file)?;
    if !tolerance.allows(deviation) {
        return Err(deviation.too_tight());
    }
    Ok(Fitted::new(file, deviation))
}

fn compressed_file(
    rig: &Rig,
    motion: &Motion,
    layout: Layout,
    tolerance: Tolerance,
) -> Result<Fitted<Vec<u8>>, Error> {
    let Fitted {
        clip: mut tracks,
        deviation,
        notes,
    } = fit(rig, motion, tolerance)?;
    if layout == Layout::Named {
        let bound = Bound::of(tolerance, rig, motion);
        let precision = bound.max_error.max(deviation.distance);
        tracks.metadata = Some(Metadata {
            descriptions: Some(tracks.describe(rig, [precision, bound.shell_distance])),
            ..Metadata::of_rig(&motion.name, rig)
        });
    }
    let clip = match layout {
        Layout::CivV1 => contained(motion, Body::Compressed(tracks))?,
        _ => tracks.encode()?,
    };
    Ok(Fitted {
        clip,
        deviation,
        notes,
    })
}

fn contained(motion: &Motion, body: Body) -> Result<Vec<u8>, Error> {
    Container::new(
        &name_to_bytes(&motion.name),
        body,
        motion.frame_count(),
        motion.rate as f32,
    )?
    .encode()
}
