//! Every stored number as a CSV row. Floats appear as their bits.

use crate::Result;
use crate::document::Table;
use ossicle::acl::Kind;
use ossicle_encoders::acl::{Body, Clip, Container, PlainFrames, RAW_WIDTH, SubTrack, Tracks};

/// What a row says about its numbers.
#[derive(Clone, Copy)]
struct Row {
    clip: usize,
    bone: usize,
    kind: Kind,
    /// `None` for what holds through the whole clip.
    frame: Option<usize>,
    width: u8,
}

pub(super) fn write(number: usize, clip: &Clip, table: &mut Table<'_>) -> Result<()> {
    if let Clip::Contained(Container {
        body: Body::Plain(frames),
        ..
    }) = clip
    {
        write_plain(number, frames, table)?;
    }
    if let Some(tracks) = clip.tracks() {
        write_sub_tracks(number, tracks, table)?;
        write_segments(number, tracks, table)?;
    }
    Ok(())
}

fn write_plain(clip: usize, frames: &PlainFrames, table: &mut Table<'_>) -> Result<()> {
    for (index, record) in frames.values.iter().enumerate() {
        let [w, x, y, z, vectors @ ..] = record.map(f32::to_bits);
        let (frame, bone) = (Some(index / frames.bone_count), index % frames.bone_count);
        for (kind, values) in
            Kind::ALL
                .into_iter()
                .zip([&[x, y, z, w], &vectors[..3], &vectors[3..]])
        {
            Row {
                clip,
                bone,
                kind,
                frame,
                width: RAW_WIDTH,
            }
            .write("key", values, table)?;
        }
    }
    Ok(())
}

fn write_sub_tracks(clip: usize, tracks: &Tracks, table: &mut Table<'_>) -> Result<()> {
    for (bone, sub_tracks) in tracks.bones.iter().enumerate() {
        for (kind, sub_track) in Kind::ALL.into_iter().zip(sub_tracks) {
            let row = Row {
                clip,
                bone,
                kind,
                frame: None,
                width: RAW_WIDTH,
            };
            match sub_track {
                SubTrack::Default => Row { width: 0, ..row }.write("default", &[], table)?,
                SubTrack::Constant(value) => {
                    let stored = &value.map(f32::to_bits)[..tracks.format.component_count(kind)];
                    row.write("constant", stored, table)?;
                }
                SubTrack::Animated { min, extent } if tracks.format.is_variable(kind) => {
                    row.write("clip_min", &min.map(f32::to_bits), table)?;
                    row.write("clip_extent", &extent.map(f32::to_bits), table)?;
                }
                SubTrack::Animated { .. } => {}
            }
        }
    }
    Ok(())
}

fn write_segments(clip: usize, tracks: &Tracks, table: &mut Table<'_>) -> Result<()> {
    let animated: Vec<_> = tracks.animated().collect();
    for (span, segment) in tracks.spans() {
        for (run, &(bone, kind)) in segment.runs.iter().zip(&animated) {
            let row = Row {
                clip,
                bone,
                kind,
                frame: Some(span.start),
                width: run.slot.width,
            };
            if tracks.segments.len() > 1 && tracks.format.is_variable(kind) {
                let range = run.slot.range.map(u32::from);
                row.write("segment_min", &range[..3], table)?;
                row.write("segment_extent", &range[3..], table)?;
            }
            for (key, sample) in run.keys.iter().zip(segment.stored_samples()) {
                let row = Row {
                    frame: Some(span.start + sample),
                    ..row
                };
                row.write("key", &key[..tracks.format.component_count(kind)], table)?;
            }
        }
    }
    Ok(())
}

impl Row {
    fn write(self, record: &str, values: &[u32], table: &mut Table<'_>) -> Result<()> {
        let channel = ["rotation", "translation", "scale"][self.kind as usize];
        let values = [0, 1, 2, 3].map(|component| values.get(component));
        Ok(table.serialize((
            self.clip, self.bone, channel, record, self.frame, self.width, values,
        ))?)
    }
}
