//! A clip's poses as CSV rows, a frame at a time.

use crate::document::{Cursor, RawTable};
use crate::limits;
use anyhow::Result;
use ossicle::fixed::types::U32F32;
use ossicle::playback::{Mode, Player};
use ossicle::{Position, Saturation, Visibility, WideTransform};
use std::fmt::{Display, Write};

pub(crate) const POSE_COLUMNS: [&str; 14] = [
    "clip", "frame", "bone", "tx", "ty", "tz", "qx", "qy", "qz", "qw", "sx", "sy", "sz", "visible",
];

/// The moments at which a clip is sampled.
#[derive(Clone, Copy)]
pub(crate) struct Moments {
    pub(crate) count: u64,
    frames_apart: f64,
}

impl Moments {
    /// Every whole frame, or with `per_second` every such moment up to the last frame.
    pub(crate) fn new(frame_count: u32, rate: f64, per_second: Option<f64>) -> Self {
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
pub(crate) fn write_poses(
    clip: usize,
    cursor: &mut Cursor<'_>,
    per_second: Option<f64>,
    table: &mut RawTable<'_>,
) -> Result<Saturation> {
    let timeline = cursor.timeline();
    let moments = Moments::new(
        timeline.frame_count,
        timeline.rate.to_fixed().to_num(),
        per_second,
    );
    limits::check_motion(cursor.bone_count(), moments.count)?;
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
                write!(field, "{value}")?;
                table.write_field(&field)?;
            }
            table.write_record(None::<&str>)?;
        }
    }
    Ok(saturation)
}
