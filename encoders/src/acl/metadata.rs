//! The optional end of an ACL buffer: names, parents and the compressor's records.

use super::buffer::{Buffer, NONE, word};
use super::{Fault, Tracks};
use crate::{Error, Rig, name_to_bytes};
use alloc::vec::Vec;

/// The parts of a clip's metadata, each of which may be absent.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Metadata {
    /// The clip's name, without its NUL.
    pub name: Option<Vec<u8>>,
    /// Each bone's name, without its NUL.
    pub bone_names: Option<Vec<Vec<u8>>>,
    /// Each bone's parent, or `None` for a root.
    pub parents: Option<Vec<Option<u16>>>,
    /// For each bone in turn: 5, 15, 12 and 12 floats in versions 7, 8, 9 and 10.
    pub descriptions: Option<Vec<f32>>,
    /// For each sample in turn: 20 bytes in version 10, and 8 before.
    pub key_errors: Option<Vec<u8>>,
}

impl Metadata {
    /// The clip's `name`, and the names and parents of `rig`, which has at most 65,535 bones.
    pub(super) fn of_rig(name: &str, rig: &Rig) -> Self {
        let bones = || rig.bones().iter();
        Self {
            name: Some(name_to_bytes(name)),
            bone_names: Some(bones().map(|bone| name_to_bytes(&bone.name)).collect()),
            parents: Some(
                bones()
                    .map(|bone| bone.parent.map(|parent| parent as u16))
                    .collect(),
            ),
            ..Self::default()
        }
    }

    /// Copies the parts that `view` has.
    pub(super) fn decode(view: ossicle::acl::Metadata<'_>) -> Self {
        Self {
            name: view.name().map(Vec::from),
            bone_names: view
                .bone_names()
                .map(|names| names.map(Vec::from).collect()),
            parents: view.parents().map(Iterator::collect),
            descriptions: view
                .descriptions()
                .map(|bits| bits.map(f32::from_bits).collect()),
            key_errors: view.key_errors().map(Vec::from),
        }
    }

    /// Appends the parts that are present, and then the offsets of all five.
    pub(super) fn write(&self, tracks: &Tracks, out: &mut Buffer) -> Result<(), Error> {
        self.check(tracks)?;
        let offsets = [
            write_part(&self.name, out, |name, out| out.name(name))?,
            write_part(&self.bone_names, out, |names, out| write_names(names, out))?,
            write_part(&self.parents, out, |parents, out| {
                out.words(parents.iter().map(|parent| parent.map_or(NONE, u32::from)));
                Ok(())
            })?,
            write_part(&self.descriptions, out, |floats, out| {
                out.floats(floats.iter().copied());
                Ok(())
            })?,
            write_part(&self.key_errors, out, |bytes, out| {
                out.bytes(bytes.iter().copied());
                Ok(())
            })?,
        ];
        out.align(4);
        out.words(offsets);
        Ok(())
    }

    fn check(&self, tracks: &Tracks) -> Result<(), Fault> {
        fn fits<T>(part: &Option<Vec<T>>, count: usize, entry_len: usize) -> bool {
            (part.as_ref()).is_none_or(|part| count.checked_mul(entry_len) == Some(part.len()))
        }
        let (bones, samples) = (tracks.bone_count(), tracks.sample_count());
        let all_fit = fits(&self.bone_names, bones, 1)
            && fits(&self.parents, bones, 1)
            && fits(&self.descriptions, bones, tracks.format.description_len())
            && fits(&self.key_errors, samples, tracks.format.key_error_len());
        all_fit.then_some(()).ok_or(Fault::MetadataMismatch)
    }
}

/// Appends `part` if it is present, and returns its offset.
fn write_part<T>(
    part: &Option<T>,
    out: &mut Buffer,
    write: impl FnOnce(&T, &mut Buffer) -> Result<(), Error>,
) -> Result<u32, Error> {
    let Some(part) = part else {
        return Ok(NONE);
    };
    out.align(4);
    let offset = word(out.len())?;
    write(part, out)?;
    Ok(offset)
}

fn write_names(names: &[Vec<u8>], out: &mut Buffer) -> Result<(), Error> {
    let start = out.len();
    out.zeros(4 * names.len());
    for (bone, name) in names.iter().enumerate() {
        out.patch(start + 4 * bone, [word(out.len() - start)?]);
        out.name(name).map_err(|error| error.at_bone(bone))?;
    }
    Ok(())
}
