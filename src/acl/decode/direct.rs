//! Sampling with no scratch: each sub-track is folded, read from both keys and blended in turn.

use super::floats::BadFloat;
use super::key::Key;
use super::precision::{Precision, Window};
use super::reader::Reader;
use super::still::{self, Defaults};
use super::track::KeyedTrack;
use crate::acl::Storage;
use crate::acl::header::Section;
use crate::acl::tables::{Bones, Tables};

/// Writes the bones in `pose` as they are at its fraction of the way between the `keys`.
#[inline]
pub(super) fn sample<T: Precision>(
    tables: &Tables<'_>,
    defaults: &Defaults<'_>,
    keys: &[Key; 2],
    keyed: &mut KeyedTrack,
    pose: &mut Window<'_, T>,
) -> Result<(), BadFloat> {
    still::write(tables, defaults, pose);
    let mut animated = tables
        .header
        .sections
        .iter()
        .filter(|section| section.animated_count > 0);
    animated.try_for_each(|section| animate(tables, section, keys, keyed, pose))
}

#[inline(never)]
fn animate<T: Precision>(
    tables: &Tables<'_>,
    section: &Section,
    [from, to]: &[Key; 2],
    KeyedTrack { track, keys }: &mut KeyedTrack,
    pose: &mut Window<'_, T>,
) -> Result<(), BadFloat> {
    let reader = Reader::new(tables, section);
    let (mut from_bit, mut to_bit) = (reader.start(from), reader.start(to));
    let mut bones = Bones::new(Storage::Animated);
    for index in 0..section.animated_count.into() {
        let bone = bones.next(tables, section);
        if !pose.contains(bone) {
            from_bit = reader.skip(from, index, from_bit);
            to_bit = reader.skip(to, index, to_bit);
            continue;
        }
        let [older, newer] = &mut *keys;
        reader.fold(track, from, index);
        from_bit = reader.read(track, older, from_bit)?;
        if pose.fraction == 0 {
            *newer = *older;
        } else {
            if from.segment != to.segment {
                reader.fold(track, to, index);
            }
            to_bit = reader.read(track, newer, to_bit)?;
        }
        pose.blend(bone, keys, section.kind);
    }
    Ok(())
}
