//! The one clip of a file, as it is stored.

use super::{File, check_clip_number, raw};
use crate::document::{self, ClipInfo, Cursor, Inspect, RawTable, Verdict};
use crate::format::Format;
use crate::text::count;
use anyhow::Result;
use ossicle::Animation;
use ossicle::acl::{Kind, Tracks};

const LATEST_VERSION: u16 = 10;

impl Inspect for File {
    fn format(&self) -> Format {
        self.format
    }

    fn clips(&self) -> Result<Vec<ClipInfo>> {
        let (clip, tracks) = (self.clip()?, self.tracks()?);
        let timeline = clip.timeline()?;
        Ok(vec![ClipInfo {
            clip: 0,
            name: self.name()?,
            bones: clip.bone_count(),
            frames: timeline.frame_count,
            rate: timeline.rate.to_fixed().to_num(),
            bytes: self.source.bytes.len(),
            oddities: tracks
                .map(|tracks| oddities(tracks, timeline.frame_count))
                .unwrap_or_default(),
        }])
    }

    fn oddities(&self) -> Vec<String> {
        let trailing = self.trailing().map_or(0, <[u8]>::len);
        Vec::from_iter(
            (trailing > 0).then(|| format!("{} after the tracks", count(trailing, "byte"))),
        )
    }

    fn play(
        &self,
        clip: usize,
        visit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>,
    ) -> Result<()> {
        check_clip_number(clip)?;
        document::play(self.clip()?, visit)
    }

    fn raw_columns(&self) -> &'static [&'static str] {
        &raw::COLUMNS
    }

    fn write_raw(&self, clip: usize, table: &mut RawTable<'_>) -> Result<()> {
        check_clip_number(clip)?;
        raw::write(&self.values()?, table)
    }

    fn verify(&self) -> Result<Verdict> {
        let first_difference =
            Verdict::compare(&self.source.bytes, &self.with_values(&self.values()?)?);
        let differing_clips = Vec::from_iter(first_difference.map(|_| 0));
        Ok(Verdict {
            clips: 1,
            differing_clips,
            first_difference,
        })
    }
}

fn oddities(tracks: Tracks<'_>, frame_count: u32) -> Vec<String> {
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
