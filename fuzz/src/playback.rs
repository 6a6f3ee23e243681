//! Playing is the same however it is done: in any order, with any scratch, from memory or a device.

use crate::{choices, dirty_scratch};
use libfuzzer_sys::arbitrary::Unstructured;
use ossicle::{Animation, Error, Position, Sample, Saturation, Timeline};
use ossicle::{Transform, Visibility, WideTransform};
use std::fmt::Debug;

const STOP_COUNT: usize = 6;

/// How much a clip is played.
#[derive(Clone, Copy, PartialEq)]
pub enum Playing {
    /// Once through, on a few of its frames.
    Brief,
    /// Once through, and then to several places with each kind of cursor.
    Seeking,
}

impl Playing {
    /// A few bytes can claim billions of frames. Past this many bones times frames, playing leaps,
    /// and a clip with more bones is not played.
    pub fn most_poses(self) -> usize {
        match self {
            Self::Brief => 64,
            Self::Seeking => 2048,
        }
    }
}

/// What a clip gave at a few positions, while it played from its start to its end.
pub struct Recording {
    timeline: Timeline,
    /// In the order in which other cursors are to visit them.
    stops: Vec<(Position, Result<Snapshot, Error>)>,
}

#[derive(Debug, PartialEq)]
struct Snapshot {
    narrow: (Vec<Transform>, Saturation),
    wide: (Vec<WideTransform>, Saturation),
    visibility: Vec<Visibility>,
}

/// Plays `clip` to its end, and perhaps seeks about in it with all, some and none of its scratch.
pub fn check(clip: impl Animation, file: &[u8], playing: Playing) -> Option<Recording> {
    if clip.bone_count() > playing.most_poses() {
        return None;
    }
    if playing == Playing::Brief {
        let _ = play_briefly(clip, file);
        return None;
    }
    let (mut choices, full) = (choices(file), clip.scratch_len());
    let recording = Recording::of(clip.cursor(&mut vec![0; full]).ok()?, &mut choices);
    let some = choices.int_in_range(0..=3 * full).unwrap();
    for len in [full, some, 0] {
        recording.assert_same(clip.cursor(&mut dirty_scratch(len)).unwrap());
    }
    Some(recording)
}

fn play_briefly(clip: impl Animation, file: &[u8]) -> Result<Snapshot, Error> {
    let stop_count = Playing::Brief.most_poses() / clip.bone_count().max(8);
    let mut scratch = dirty_scratch(clip.scratch_len());
    let mut cursor = clip.cursor(&mut scratch)?;
    let timeline = cursor.timeline();
    let mut pose = vec![Transform::IDENTITY; clip.bone_count()];
    let leap = 1 + timeline.frame_count as usize / stop_count;
    for frame in (0..timeline.frame_count).step_by(leap) {
        let _ = cursor.sample(Position::at_frame(frame), &mut pose);
    }
    Snapshot::of(&mut cursor, position(timeline, &mut choices(file)))
}

impl Recording {
    fn of(mut cursor: impl Sample<Error = Error>, choices: &mut Unstructured<'_>) -> Self {
        let timeline = cursor.timeline();
        let mut pose = vec![Transform::IDENTITY; cursor.bone_count()];
        let leap =
            1 + timeline.frame_count as usize * pose.len().max(1) / Playing::Seeking.most_poses();
        let frames = (0..timeline.frame_count).step_by(leap);
        let mut frames = frames.map(Position::at_frame).peekable();

        let mut positions: Vec<_> = (0..STOP_COUNT)
            .map(|_| position(timeline, choices))
            .chain([timeline.end()])
            .enumerate()
            .collect();
        positions.sort_by_key(|&(_, at)| at);
        let mut stops = Vec::new();
        for (turn, at) in positions {
            while let Some(frame) = frames.next_if(|&frame| frame < at) {
                // A damaged key may be refused.
                let _ = cursor.sample(frame, &mut pose);
            }
            stops.push((turn, (at, Snapshot::of(&mut cursor, at))));
        }
        stops.sort_by_key(|&(turn, _)| turn);
        let stops = stops.into_iter().map(|(_, stop)| stop).collect();
        Self { timeline, stops }
    }

    /// Asserts that `cursor`, seeking to each stop, gives the same bits.
    ///
    /// Where playing met a damaged key, anything goes: a cursor that does not read ahead may never
    /// need that key.
    #[track_caller]
    pub fn assert_same(&self, mut cursor: impl Sample<Error: Debug>) {
        assert_eq!(cursor.timeline(), self.timeline);
        for (at, played) in &self.stops {
            let sought = Snapshot::of(&mut cursor, *at);
            if let Ok(played) = played {
                assert_eq!(&sought.unwrap(), played, "at {at:?}");
            }
        }
    }
}

/// On a frame or between two, inside the clip or a little past it.
pub fn position(timeline: Timeline, choices: &mut Unstructured<'_>) -> Position {
    let frame = choices.int_in_range(0..=timeline.frame_count.saturating_add(1));
    let fraction = choices.arbitrary::<Option<u32>>();
    Position::new(frame.unwrap(), fraction.unwrap().unwrap_or(0))
}

impl Snapshot {
    fn of<S: Sample>(cursor: &mut S, at: Position) -> Result<Self, S::Error> {
        let bone_count = cursor.bone_count();
        let mut narrow = vec![Transform::IDENTITY; bone_count];
        let mut wide = vec![WideTransform::IDENTITY; bone_count];
        let mut visibility = vec![Visibility::Untracked; bone_count];
        let narrow_saturation = cursor.sample(at, &mut narrow)?;
        let wide_saturation = cursor.sample_wide(at, &mut wide)?;
        cursor.visibility(at, &mut visibility)?;
        Ok(Self {
            narrow: (narrow, narrow_saturation),
            wide: (wide, wide_saturation),
            visibility,
        })
    }
}
