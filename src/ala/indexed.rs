//! An embedded clip, whose index stands in for its bone headers.
//!
//! The index has the last frame, the numbers of rotation, translation, scale and visibility tracks,
//! and then each track in that order: its bone, the offset of its first key, the bytes from key to
//! key, and for a translation or scale its [`Range`].

use super::layout::{BoneLayout, Bones, TrackCounts};
use super::plan::{Plain, Plan, Ranged};
use super::storage::Track;
use super::track::VectorTrack;
use super::{Clip, Range};
use crate::index::{self, END_OF_CONSTANTS, Index, Sink};
use crate::{Error, Position, Saturation, Transform, Visibility};

/// One playback, apart from its scratch.
#[derive(Clone, Debug)]
pub(crate) struct State<'a> {
    file: &'a [u8],
    last_frame: u32,
    tracks: TrackCounts,
}

/// Writes the index of a `clip` that fits `bind_pose`, and returns the words of scratch it needs.
pub(crate) fn write(
    clip: &Clip<'_>,
    bind_pose: &[Transform],
    sink: Sink<'_>,
) -> Result<usize, Error> {
    let each_bone = |visit: &mut dyn FnMut(&BoneLayout) -> Result<(), Error>| {
        let (mut bones, mut file) = (Bones::new(&clip.layout), clip.file);
        while let Some(bone) = bones.next(&mut file, &clip.layout)? {
            visit(&bone)?;
        }
        Ok::<_, Error>(())
    };
    each_bone(&mut |bone| {
        if let Some(bind) = bind_pose.get(bone.index as usize) {
            let is_animated =
                [bone.rotations, bone.translations, bone.scales].map(|track| track.is_some());
            let mut saturation = Saturation::InRange;
            let (first, bone) = (bone.still(&mut saturation), bone.index as usize);
            if saturation == Saturation::Saturated {
                return Err(Error::PastFixedPoint { bone });
            }
            index::write_constant(sink, bone, (&first, bind), is_animated);
        }
        Ok(())
    })?;
    let TrackCounts {
        rotation,
        translation,
        scale,
        visibility,
    } = clip.layout.tracks;
    [
        END_OF_CONSTANTS,
        clip.frame_count().saturating_sub(1),
        rotation,
        translation,
        scale,
        visibility,
    ]
    .into_iter()
    .for_each(&mut *sink);
    for list in 0..4 {
        each_bone(&mut |bone| {
            let (track, range) = match list {
                0 => (bone.rotations, None),
                1 => (bone.translations, Some(bone.translation_range)),
                2 => (bone.scales, Some(bone.scale_range)),
                _ => (bone.visibility, None),
            };
            if let Some(track) = track {
                let place = [
                    bone.index,
                    track.start.wrapping_add(track.column),
                    track.stride,
                ];
                let range = range
                    .into_iter()
                    .flat_map(bytemuck::must_cast::<_, [u32; 6]>);
                place.into_iter().chain(range).for_each(&mut *sink);
            }
            Ok(())
        })?;
    }
    Ok(Plan::scratch_len(0, &clip.layout.tracks))
}

impl<'a> State<'a> {
    pub(crate) fn new(
        file: &'a [u8],
        index: &mut Index<'_>,
        _: usize,
        scratch: &mut [u32],
    ) -> Result<Self, Error> {
        let &[last_frame, rotation, translation, scale, visibility] = index.words()?;
        let state = Self {
            file,
            last_frame,
            tracks: TrackCounts {
                translation,
                rotation,
                scale,
                visibility,
            },
        };
        let plan = state.plan(scratch)?;
        let place = |index: &mut Index<'_>| {
            let &[target, start, stride] = index.words()?;
            Ok::<_, Error>(Plain {
                target,
                track: Track {
                    start,
                    stride,
                    column: 0,
                    lane: 0,
                },
            })
        };
        for entry in plan.rotations {
            *entry = place(index)?;
        }
        for entry in plan.translations.iter_mut().chain(plan.scales) {
            let Plain { target, track } = place(index)?;
            let range: Range = bytemuck::must_cast(*index.words::<6>()?);
            *entry = Ranged {
                target,
                track: VectorTrack::new(track, range),
            };
        }
        for entry in plan.visibility {
            *entry = place(index)?;
        }
        Ok(state)
    }

    /// Writes the animated tracks.
    pub(crate) fn sample(
        &mut self,
        scratch: &mut [u32],
        at: Position,
        pose: &mut [Transform],
    ) -> Result<Saturation, Error> {
        self.plan(scratch)?.sample(
            &mut self.file,
            at.min(Position::at_frame(self.last_frame)),
            pose,
        )
    }

    /// Writes the bones that have a visibility track.
    pub(crate) fn visibility(
        &mut self,
        scratch: &mut [u32],
        frame: u32,
        bones: &mut [Visibility],
    ) -> Result<(), Error> {
        self.plan(scratch)?
            .visibility(&mut self.file, frame.min(self.last_frame), bones)
    }

    fn plan<'s>(&self, mut scratch: &'s mut [u32]) -> Result<Plan<'s>, Error> {
        Plan::take(0, &self.tracks, &mut scratch).ok_or(Error::BadIndex)
    }
}
