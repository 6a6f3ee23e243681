//! From a scene to files.

use super::compress::{Gauge, too_tight};
use super::decode::play;
use super::split::check_motion;
use super::{Body, Bound, Container, Metadata, PlainFrames, fit};
use crate::{Authored, Deviation, Error, Fitted, Motion, Rig, Scene};
use alloc::{format, string::String, vec::Vec};
use ossicle::{Visibility, acl::Kind};

/// The kind of file to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// ACL tracks with the clip's name and the bones' names and parents.
    #[default]
    Named,
    /// ACL tracks with no metadata, which is the smallest.
    Bare,
    /// Civilization VII V0: floats.
    CivV0,
    /// Civilization VII V1: tracks with no metadata in the container.
    CivV1,
}

/// Writes a file for each motion of `scene`. Meshes and the rest pose have no place in them.
///
/// With no `bound`, each motion gets [`Bound::suited_to`], and V0 gets the nearest floats.
///
/// # Errors
/// As for [`fit`], with the clip; or [`Fault::NulInName`](super::Fault::NulInName).
pub fn author(scene: &Scene, layout: Layout, bound: Option<Bound>) -> Result<Authored, Error> {
    let rig = &scene.model.rig;
    let mut authored = Authored {
        bone_numbers: (0..rig.bone_count()).collect(),
        ..Authored::default()
    };
    if !scene.model.meshes.is_empty() {
        authored
            .notes
            .push("the format holds no meshes, so they are left out".into());
    }
    for (clip, motion) in scene.motions.iter().enumerate() {
        let mut notes = Vec::new();
        let written = match layout {
            Layout::CivV0 => plain_file(rig, motion, bound),
            _ => compressed_file(rig, motion, layout, bound, &mut notes),
        };
        let (file, deviation) = written.map_err(|error| error.in_clip(clip))?;
        if (0..motion.frame_count())
            .any(|frame| motion.visibility(frame).contains(&Visibility::Hidden))
        {
            notes.push("the format cannot hide bones, so all are shown".into());
        }
        authored.animations.push(file);
        authored.deviations.push(deviation);
        (authored.notes).extend(notes.iter().map(|note| format!("clip {clip}: {note}")));
    }
    Ok(authored)
}

fn plain_file(
    rig: &Rig,
    motion: &Motion,
    bound: Option<Bound>,
) -> Result<(Vec<u8>, Deviation), Error> {
    check_motion(rig, motion)?;
    bound.map(Bound::check).transpose()?;
    let file = contained(motion, Body::Plain(PlainFrames::from_motion(motion)))?;
    let shell_distance = bound
        .unwrap_or_else(|| Bound::suited_to(rig, motion))
        .shell_distance;
    let deviation = Gauge::new(rig, motion, shell_distance).deviation(&play(&file)?);
    if bound.is_some_and(|bound| deviation.distance > bound.max_error) {
        return Err(too_tight(deviation));
    }
    Ok((file, deviation))
}

fn compressed_file(
    rig: &Rig,
    motion: &Motion,
    layout: Layout,
    bound: Option<Bound>,
    notes: &mut Vec<String>,
) -> Result<(Vec<u8>, Deviation), Error> {
    let bound = bound.unwrap_or_else(|| Bound::suited_to(rig, motion));
    let Fitted {
        clip: mut tracks,
        deviation,
    } = fit(rig, motion, bound)?;
    if !tracks.format.is_variable(Kind::Rotation) {
        notes.push(
            "rotations take four floats each, since the error bound is too tight for fewer".into(),
        );
    }
    if layout == Layout::Named {
        tracks.metadata = Some(Metadata::of_rig(&motion.name, rig));
    }
    let file = match layout {
        Layout::CivV1 => contained(motion, Body::Compressed(tracks)),
        _ => tracks.encode(),
    };
    Ok((file?, deviation))
}

fn contained(motion: &Motion, body: Body) -> Result<Vec<u8>, Error> {
    Container::new(
        motion.name.as_bytes(),
        body,
        motion.frame_count(),
        motion.rate as f32,
    )?
    .encode()
}
