//! One clip of a file.

use crate::buffer;
use crate::file::File;
use crate::skeleton::Skeleton;
use crate::status::{self, Status};
use crate::storage::{self, Kind, OSSICLE_KIND_CLIP, Storage};
use ossicle::{Animation, Timeline, any};

/// One animation. Any number of players can share it.
#[repr(C, align(8))]
pub struct Clip {
    aligned: u64,
    opaque: [usize; 70],
}

/// What `ossicle_clip_describe` tells.
#[repr(C)]
pub struct ClipInfo {
    /// The transforms in a pose.
    pub bone_count: usize,
    /// The scratch with which a player runs at full speed.
    pub scratch_words: usize,
    /// Whole frames, the first and the last included.
    pub frame_count: u32,
    /// Frames a second in 16.16, rounded down.
    pub rate: u32,
}

pub(crate) struct Opened {
    pub(crate) clip: any::Clip<'static>,
    timeline: Timeline,
}

impl Storage for Clip {
    const KIND: Kind = OSSICLE_KIND_CLIP;
    type Value = Opened;
}

/// Opens the clip numbered `index`, from 0. An FF7 clip is decoded once, to count its frames.
///
/// `skeleton` may be null. With one, poses are that skeleton's, bone for bone: FF7 takes its bone
/// offsets from it, and ALA its order of bones and those that the clip does not move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_clip_open(
    clip: *mut Clip,
    clip_size: usize,
    file: *const File,
    index: usize,
    skeleton: *const Skeleton,
) -> Status {
    let find = || {
        // SAFETY: the promises of size, lifetime and opacity.
        let mut clip = unsafe { storage::get(file) }?.clip(index)?;
        if !skeleton.is_null() {
            // SAFETY: the same.
            clip = clip.bind(*unsafe { storage::get(skeleton) }?)?;
        }
        let timeline = clip.timeline()?;
        Ok(Opened { clip, timeline })
    };
    // SAFETY: the promises of size and no sharing.
    unsafe { storage::open(clip, clip_size, find) }
}

/// Tells a clip's bones, length and rate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ossicle_clip_describe(clip: *const Clip, info: *mut ClipInfo) -> Status {
    status::of(|| {
        // SAFETY: the promises of size, lifetime and opacity.
        let Opened { clip, timeline } = unsafe { storage::get(clip) }?;
        let facts = ClipInfo {
            bone_count: clip.bone_count(),
            scratch_words: clip.scratch_len(),
            frame_count: timeline.frame_count,
            rate: u32::try_from(timeline.rate.to_fixed().to_bits() >> 16).unwrap_or(u32::MAX),
        };
        // SAFETY: the promise of size.
        unsafe { buffer::write(info, facts) }
    })
}
