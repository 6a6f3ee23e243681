//! Sampling with scratch: constants are converted once, ranges folded once a segment, and forward
//! playback reads each key once.

use super::floats::BadFloat;
use super::key::{Interval, Key};
use super::precision::Window;
use super::reader::Reader;
use super::still::{self, Defaults};
use super::track::KeyedTrack;
use crate::acl::header::{Header, Section};
use crate::acl::tables::{Bones, Tables};
use crate::acl::{Kind, Storage};
use crate::{Position, Saturation, Transform};
use bytemuck::Pod;

/// The still parts of the pose, and the state of each animated sub-track.
#[derive(Debug)]
pub(in crate::acl) struct Cache<'s> {
    still: &'s mut [Transform],
    still_saturation: Saturation,
    tracks: [&'s mut [KeyedTrack]; 3],
    /// What the older and the newer key start. Both are empty until the keys are whole.
    older: Interval,
    newer: Interval,
    /// The segment for which the tracks are folded, if there is a newer key.
    segment: usize,
}

impl<'s> Cache<'s> {
    /// The words of scratch that [`new`](Self::new) needs.
    pub(in crate::acl) fn scratch_len(header: &Header) -> usize {
        if header.is_plain() {
            return 0;
        }
        let animated = header
            .sections
            .iter()
            .map(|section| usize::from(section.animated_count));
        words::<Transform>(header.bone_count) + words::<KeyedTrack>(animated.sum())
    }

    /// `None` if the scratch is too short, or for plain frames, which need no decoding.
    #[inline(always)] // Built in place, it takes 300 bytes less of the stack.
    pub(super) fn new(
        tables: &Tables<'_>,
        defaults: &Defaults<'_>,
        mut scratch: &'s mut [u32],
    ) -> Option<Self> {
        if tables.header.is_plain() || scratch.len() < Self::scratch_len(&tables.header) {
            return None;
        }
        let still = take(&mut scratch, tables.header.bone_count);
        let mut tracks_of = |section| take_tracks(&mut scratch, tables, section);
        let [rotations, translations, scales] = &tables.header.sections;
        let mut cache = Self {
            still,
            still_saturation: Saturation::InRange,
            tracks: [
                tracks_of(rotations),
                tracks_of(translations),
                tracks_of(scales),
            ],
            older: Interval::default(),
            newer: Interval::default(),
            segment: 0,
        };
        cache.write_still(tables, defaults);
        Some(cache)
    }

    /// Converts the defaults and the constants.
    #[inline]
    pub(in crate::acl) fn write_still(&mut self, tables: &Tables<'_>, defaults: &Defaults<'_>) {
        let mut pose = Window::new(0, self.still);
        still::write(tables, defaults, &mut pose);
        self.still_saturation = pose.saturation;
    }

    /// Whether the keys around `at` are loaded.
    pub(super) fn covers(&self, at: Position) -> bool {
        self.older.contains(at)
    }

    /// Loads two keys, but for the first if it is the one loaded last.
    #[inline]
    pub(super) fn load(
        &mut self,
        tables: &Tables<'_>,
        [from, to]: &[Key; 2],
    ) -> Result<(), BadFloat> {
        if self.newer != from.interval {
            self.push(tables, from)?;
        }
        self.push(tables, to)?;
        self.older = from.interval;
        Ok(())
    }

    /// Makes `key` the newer key, and the one that was newer the older.
    #[inline(never)]
    fn push(&mut self, tables: &Tables<'_>, key: &Key) -> Result<(), BadFloat> {
        let is_folded = self.newer != Interval::default() && self.segment == key.segment;
        (self.older, self.newer) = Default::default();
        for (section, tracks) in tables.header.sections.iter().zip(&mut self.tracks) {
            push_tracks(tracks, tables, section, key, is_folded)?;
        }
        (self.newer, self.segment) = (key.interval, key.segment);
        Ok(())
    }

    /// Writes the pose at `at`, which the cache [`covers`](Self::covers).
    #[inline]
    pub(super) fn sample(&self, at: Position, pose: &mut Window<'_, Transform>) {
        pose.copy_from(self.still);
        pose.saturation = self.still_saturation;
        pose.fraction = self.older.fraction(at);
        for (kind, tracks) in Kind::ALL.into_iter().zip(&self.tracks) {
            blend_tracks(tracks, pose, kind);
        }
    }
}

#[inline(never)]
fn push_tracks(
    tracks: &mut [KeyedTrack],
    tables: &Tables<'_>,
    section: &Section,
    key: &Key,
    is_folded: bool,
) -> Result<(), BadFloat> {
    let reader = Reader::new(tables, section);
    let mut bit = reader.start(key);
    for (
        index,
        KeyedTrack {
            track,
            keys: [older, newer],
        },
    ) in tracks.iter_mut().enumerate()
    {
        if !is_folded {
            reader.fold(track, key, index);
        }
        *older = *newer;
        bit = reader.read(track, newer, bit)?;
    }
    Ok(())
}

#[inline(never)]
fn blend_tracks(tracks: &[KeyedTrack], pose: &mut Window<'_, Transform>, kind: Kind) {
    for KeyedTrack { track, keys } in tracks {
        pose.blend(track.bone.into(), keys, kind);
    }
}

/// Cuts a track for each animated sub-track of `section` off the front of `scratch`.
#[inline(never)]
fn take_tracks<'s>(
    scratch: &mut &'s mut [u32],
    tables: &Tables<'_>,
    section: &Section,
) -> &'s mut [KeyedTrack] {
    let tracks: &mut [KeyedTrack] = take(scratch, section.animated_count.into());
    let mut bones = Bones::new(Storage::Animated);
    for KeyedTrack { track, .. } in tracks.iter_mut() {
        track.bone = bones.next(tables, section) as u16;
    }
    tracks
}

/// Cuts `count` values off the front of `scratch`, or none if it is too short.
fn take<'s, T: Pod>(scratch: &mut &'s mut [u32], count: usize) -> &'s mut [T] {
    let taken = scratch.split_off_mut(..words::<T>(count));
    taken
        .and_then(|words| bytemuck::try_cast_slice_mut(words).ok())
        .unwrap_or_default()
}

const fn words<T>(count: usize) -> usize {
    count * (size_of::<T>() / 4)
}
