//! Sampling the plain floats of a V0 file.

use super::floats::{BadFloat, load, read_value};
use super::key::Key;
use super::number::Value;
use super::precision::{Precision, Window};
use crate::acl::Kind;
use crate::acl::words::RECORD_LEN;

/// Writes the bones in `pose` as they are at its fraction of the way between two of the `frames`.
/// A whole frame is given as it is stored.
#[inline]
pub(in crate::acl) fn sample<T: Precision>(
    frames: &[u8],
    keys: &[Key; 2],
    pose: &mut Window<'_, T>,
) -> Result<(), BadFloat> {
    for bone in pose.numbers() {
        for kind in Kind::ALL {
            sub_track(frames, keys, bone, kind, pose)?;
        }
    }
    Ok(())
}

#[inline(never)]
fn sub_track<T: Precision>(
    frames: &[u8],
    [from, to]: &[Key; 2],
    bone: usize,
    kind: Kind,
    pose: &mut Window<'_, T>,
) -> Result<(), BadFloat> {
    let (mut keys, mut floats) = ([[0; 4]; 2], [0; 4]);
    let [older, newer] = &mut keys;
    read(
        older,
        &mut floats,
        frames,
        from.at + bone * RECORD_LEN,
        kind,
    )?;
    if pose.fraction == 0 {
        pose.set_floats(bone, kind, &floats);
    } else {
        read(newer, &mut floats, frames, to.at + bone * RECORD_LEN, kind)?;
        pose.blend(bone, &keys, kind);
    }
    Ok(())
}

/// Reads a sub-track of the record at `offset`, as `floats` with w last and as a `value`.
#[inline(never)]
fn read(
    value: &mut Value,
    floats: &mut [u32; 4],
    frames: &[u8],
    offset: usize,
    kind: Kind,
) -> Result<(), BadFloat> {
    *floats = load(kind.floats_in(frames, offset));
    if kind == Kind::Rotation {
        let [w, x, y, z] = *floats;
        *floats = [x, y, z, w];
    }
    read_value(value, kind, floats, true).ok_or(BadFloat(offset + kind.record_offset()))
}
