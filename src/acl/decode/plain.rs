//! Sampling the plain floats of a V0 file.

use super::number::Weight;
use super::precision::{Precision, Window};
use super::rotation::{Arc, Quaternion};
use super::still::{set_stored_vector, stored_rotation, stored_vector};
use super::vector::Vector;
use crate::Error;
use crate::acl::Kind;
use crate::acl::words::{Record, Word, check_record};

/// A frame's bones, and their offset in the file.
pub(in crate::acl) type Frame<'a> = (&'a [Record], usize);

/// Writes the bones in `pose` as they are `fraction` / 2³² of the way between two frames. A whole
/// frame is given as it is stored, and the second is then not read.
#[inline(never)]
pub(in crate::acl) fn sample<T: Precision>(
    [from, to]: &[Frame<'_>; 2],
    fraction: u32,
    pose: &mut Window<'_, T>,
) -> Result<(), Error> {
    let weight = Weight::new(fraction);
    for (bone, number) in pose.bones.iter_mut().zip(pose.first..usize::MAX) {
        let from = record(from, number)?;
        let to = if weight.is_zero() {
            None
        } else {
            Some(record(to, number)?)
        };
        match to {
            None => bone.set_rotation(rotation(from)),
            Some(to) => {
                let mut arc = Arc::at(rotation(from));
                arc.extend(&rotation(to));
                bone.set_rotation_on(&arc, weight);
            }
        }
        for kind in [Kind::Translation, Kind::Scale] {
            let key = |record| Vector::from_floats(stored_vector(vector(record, kind)));
            match to {
                None => set_stored_vector(bone, kind, vector(from, kind), &mut pose.saturation),
                Some(to) => {
                    bone.set_between(kind, &[key(from), key(to)], weight, &mut pose.saturation)
                }
            }
        }
    }
    Ok(())
}

#[inline(never)]
fn record<'a>(&(records, offset): &Frame<'a>, bone: usize) -> Result<&'a Record, Error> {
    let offset = offset.wrapping_add(bone.wrapping_mul(size_of::<Record>()));
    let record = records.get(bone).ok_or(Error::Truncated { offset })?;
    check_record(record, offset).map(|()| record)
}

fn rotation([floats @ .., _, _, _, _, _, _]: &Record) -> Quaternion {
    let [w, x, y, z] = stored_rotation(floats);
    [x, y, z, w]
}

fn vector(record: &Record, kind: Kind) -> &[Word; 3] {
    let [_, _, _, _, translation @ .., _, _, _] = record;
    let [_, _, _, _, _, _, _, scale @ ..] = record;
    if kind == Kind::Scale {
        scale
    } else {
        translation
    }
}
