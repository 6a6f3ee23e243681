//! Sampling with no scratch: each sub-track is folded, read from both keys and blended in turn.

use super::key::Span;
use super::number::Weight;
use super::precision::{Precision, Window};
use super::reader::{KeyReader, Track};
use super::rotation::Arc;
use super::still::{self, Defaults};
use super::vector::Vector;
use crate::acl::tables::Tables;
use crate::acl::{Kind, Storage};
use crate::{Error, Position};
use bytemuck::Zeroable;

/// Writes the bones in `pose` as they are at `at`, which lies in `span`.
pub(in crate::acl) fn sample<T: Precision>(
    tables: &Tables<'_>,
    defaults: &Defaults<'_>,
    span: &Span,
    at: Position,
    pose: &mut Window<'_, T>,
) -> Result<(), Error> {
    still::write(tables, defaults, pose);
    let weight = Weight::new(span.interval.fraction(at));
    for kind in Kind::ALL {
        if tables.header.animated_count(kind) > 0 {
            animate(tables, span, kind, weight, pose)?;
        }
    }
    Ok(())
}

#[inline(never)]
fn animate<T: Precision>(
    tables: &Tables<'_>,
    span: &Span,
    kind: Kind,
    weight: Weight,
    pose: &mut Window<'_, T>,
) -> Result<(), Error> {
    let [from_key, to_key] = &span.keys;
    let from = &mut KeyReader::new(tables, from_key, kind);
    let to = &mut KeyReader::new(tables, to_key, kind);
    let is_between = !weight.is_zero();
    let refolds = is_between && from_key.segment != to_key.segment;
    let track = &mut Track::zeroed();
    let indices = 0..tables.header.animated_count(kind);
    for (index, number) in indices.zip(tables.bones(kind, Storage::Animated)) {
        let Some((bone, saturation)) = pose.get(number) else {
            from.skip(index);
            to.skip(index);
            continue;
        };
        from.fold(index, track);
        if kind == Kind::Rotation {
            let mut key = [0; 4];
            from.rotation(track, &mut key).ok_or_else(|| from.fault())?;
            let mut arc = Arc::at(key);
            if refolds {
                to.fold(index, track);
            }
            if is_between {
                to.rotation(track, &mut key).ok_or_else(|| to.fault())?;
                arc.extend(&key);
            }
            bone.set_rotation_on(&arc, weight);
        } else {
            let mut keys = [Vector::zeroed(); 2];
            let [first, second] = &mut keys;
            from.vector(track, first).ok_or_else(|| from.fault())?;
            if refolds {
                to.fold(index, track);
            }
            if is_between {
                to.vector(track, second).ok_or_else(|| to.fault())?;
            } else {
                *second = *first;
            }
            bone.set_between(kind, &keys, weight, saturation);
        }
    }
    Ok(())
}
