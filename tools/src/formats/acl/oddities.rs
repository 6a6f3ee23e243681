//! What is unusual about compressed tracks.

use crate::text::count;
use ossicle::acl::{Kind, Tracks};

const LATEST_VERSION: u16 = 10;

pub(super) fn of(tracks: Tracks<'_>, frame_count: u32) -> Vec<String> {
    let format = tracks.format();
    let key_count: u32 = tracks.segments().map(|segment| segment.key_count()).sum();
    let stripped = tracks.sample_count().saturating_sub(key_count) as usize;
    let own_frames = tracks.sample_count().saturating_add(format.wraps().into());
    let phrases = [
        (
            format.version() != LATEST_VERSION,
            format!("version {}", format.version()),
        ),
        (format.wraps(), "loops".into()),
        (stripped > 0, format!("{} stripped", count(stripped, "key"))),
        (
            !format.is_variable(Kind::Rotation),
            "rotations stored as floats".into(),
        ),
        (
            !format.has_unit_default_scale(),
            "additive, with a default scale of 0".into(),
        ),
        (
            tracks.bone_count() > 0 && own_frames != frame_count,
            format!("its tracks have {own_frames} frames"),
        ),
    ];
    phrases
        .into_iter()
        .filter_map(|(applies, phrase)| applies.then_some(phrase))
        .collect()
}
