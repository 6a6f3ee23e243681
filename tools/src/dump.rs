//! Clips as CSV rows, a frame at a time.

use crate::document::{Cursor, Table};
use crate::error::{Cause, Within, ensure};
use crate::{Document, Note, Result, limits};
use ossicle::fixed::types::U32F32;
use ossicle::playback::{Mode, Player};
use ossicle::{Position, Saturation, Visibility, WideTransform};
use std::fmt::{Display, Write};
use std::io;

const POSE_COLUMNS: [&str; 14] = [
    "clip", "frame", "bone", "tx", "ty", "tz", "qx", "qy", "qz", "qw", "sx", "sy", "sz", "visible",
];

/// What to write of each clip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rows {
    /// Every bone's pose on every frame, or this many times a second.
    Poses(Option<f64>),
    /// The stored integers.
    Raw,
}

/// Writes the clips with these `numbers`, or all for none, and says what to know about them.
///
/// # Errors
/// What is past the limits is refused before the first row, so that a script never takes part of a
/// table for the whole.
pub fn dump(
    document: &dyn Document,
    numbers: &[usize],
    rows: Rows,
    output: &mut dyn io::Write,
) -> Result<Vec<Note>> {
    let summary = document.summary()?.selected(numbers)?;
    let (columns, per_second) = match rows {
        Rows::Poses(per_second) => (&POSE_COLUMNS[..], per_second),
        Rows::Raw => (document.format().facts().raw_columns, None),
    };
    ensure!(!columns.is_empty(), Cause::NeedsGameFile("--raw"));
    for per_second in [None, per_second] {
        let clips = summary.clips.iter();
        limits::check_motions(clips.map(|clip| {
            (
                clip.bones,
                Moments::new(clip.frames, clip.rate, per_second).count,
            )
        }))?;
    }
    let (mut table, mut notes) = (Table::from_writer(output), Vec::from_iter(summary.guess));
    table.write_record(columns)?;
    for clip in summary.clips.iter().map(|info| info.clip) {
        let place = format!("clip {clip}");
        let written = match rows {
            Rows::Raw => document.dump_raw(clip, &mut table),
            Rows::Poses(_) => document.play(clip, &mut |cursor| {
                let saturation = write_poses(clip, cursor, per_second, &mut table)?;
                notes.extend(
                    (saturation == Saturation::Saturated).then(|| Note::Saturated.in_clip(&place)),
                );
                Ok(())
            }),
        };
        written.within(place)?;
    }
    table.flush()?;
    Ok(notes)
}

/// The moments at which a clip is sampled.
#[derive(Clone, Copy)]
struct Moments {
    count: u64,
    frames_apart: f64,
}

impl Moments {
    /// Every whole frame, or with `per_second` every such moment up to the last frame.
    fn new(frame_count: u32, rate: f64, per_second: Option<f64>) -> Self {
        /// Keeps the last frame when the two rates divide but for rounding.
        const SLACK: f64 = 1e-6;
        match (per_second, frame_count) {
            (Some(per_second), frames @ 2..) => {
                let frames_apart = rate / per_second;
                let intervals = (f64::from(frames - 1) / frames_apart + SLACK) as u64;
                Self {
                    count: intervals.saturating_add(1),
                    frames_apart: frames_apart.min(frames.into()),
                }
            }
            (_, frames) => Self {
                count: frames.into(),
                frames_apart: 1.0,
            },
        }
    }

    fn position(&self, moment: u64) -> Position {
        Position::from_fixed(U32F32::saturating_from_num(
            moment as f64 * self.frames_apart,
        ))
    }
}

/// Writes a row for every bone at every moment.
fn write_poses(
    clip: usize,
    cursor: &mut Cursor<'_>,
    per_second: Option<f64>,
    table: &mut Table<'_>,
) -> Result<Saturation> {
    let timeline = cursor.timeline();
    let moments = Moments::new(
        timeline.frame_count,
        timeline.rate.to_fixed().to_num(),
        per_second,
    );
    let mut pose = vec![WideTransform::IDENTITY; cursor.bone_count()];
    let mut visibility = vec![Visibility::Untracked; cursor.bone_count()];
    let mut player = Player::new(cursor, Mode::Once);
    let mut saturation = Saturation::InRange;
    let mut field = String::new();
    for frame in 0..moments.count {
        // Each moment is sought, because 1 / R is seldom a whole number of microseconds.
        player.seek(moments.position(frame));
        saturation |= player.sample_wide(&mut pose)?;
        player.visibility(&mut visibility)?;
        for (bone, (transform, visibility)) in pose.iter().zip(&visibility).enumerate() {
            let WideTransform {
                translation: [tx, ty, tz],
                rotation: [qx, qy, qz, qw],
                scale: [sx, sy, sz],
            } = transform;
            let visible = u8::from(*visibility != Visibility::Hidden);
            let row: [&dyn Display; 14] = [
                &clip, &frame, &bone, tx, ty, tz, qx, qy, qz, qw, sx, sy, sz, &visible,
            ];
            for value in row {
                field.clear();
                write!(field, "{value}").map_err(io::Error::other)?;
                table.write_field(&field)?;
            }
            table.write_record(None::<&str>)?;
        }
    }
    Ok(saturation)
}
