//! Sampling with scratch: constants are converted once, ranges folded once a segment, and forward
//! playback reads each key once.

use super::floats::BadFloat;
use super::key::{Interval, Key};
use super::number::Value;
use super::precision::{Precision, Window};
use super::reader::Reader;
use super::still::{self, Defaults};
use super::track::KeyedTrack;
use crate::acl::header::{Header, Section};
use crate::acl::tables::{Bones, Tables};
use crate::acl::{Kind, Storage};
use crate::math::quaternion;
use crate::scratch::{take, words_for};
use crate::{Position, Saturation, Transform};

/// The still parts of the pose, and the state of each animated sub-track.
#[derive(Debug)]
pub(in crate::acl) struct Cache<'s> {
    still: &'s mut [Transform],
    still_saturation: Saturation,
    tracks: [&'s mut [KeyedTrack]; 3],
    pub(in crate::acl) loaded: Loaded,
}

/// Which keys the scratch holds.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::acl) struct Loaded {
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
        words_for::<Transform>(header.bone_count) + words_for::<KeyedTrack>(animated.sum())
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
        let still = take(&mut scratch, tables.header.bone_count)?;
        let mut cache = Self::of_tracks(&tables.header, scratch, Loaded::default())?;
        cache.still = still;
        cache.find_bones(tables);
        cache.write_still(tables, defaults);
        Some(cache)
    }

    /// The animated sub-tracks alone, with whatever `scratch` holds of them.
    #[inline]
    pub(in crate::acl) fn of_tracks(
        header: &Header,
        mut scratch: &'s mut [u32],
        loaded: Loaded,
    ) -> Option<Self> {
        let mut tracks_of = |section: &Section| take(&mut scratch, section.animated_count.into());
        let [rotations, translations, scales] = &header.sections;
        Some(Self {
            still: &mut [],
            still_saturation: Saturation::InRange,
            tracks: [
                tracks_of(rotations)?,
                tracks_of(translations)?,
                tracks_of(scales)?,
            ],
            loaded,
        })
    }

    /// Tells each track which bone it moves.
    #[inline(never)]
    pub(in crate::acl) fn find_bones(&mut self, tables: &Tables<'_>) {
        for (section, tracks) in tables.header.sections.iter().zip(&mut self.tracks) {
            let mut bones = Bones::new(Storage::Animated);
            for KeyedTrack { track, .. } in tracks.iter_mut() {
                track.bone = bones.next(tables, section) as u16;
            }
        }
    }

    /// Converts the defaults and the constants.
    #[inline]
    pub(in crate::acl) fn write_still(&mut self, tables: &Tables<'_>, defaults: &Defaults<'_>) {
        let mut pose = Window::new(0, self.still);
        still::write(tables, defaults, &mut pose);
        self.still_saturation = pose.saturation;
    }

    /// Whether the keys around `at` are loaded.
    pub(in crate::acl) fn covers(&self, at: Position) -> bool {
        self.loaded.older.contains(at)
    }

    /// Loads two keys, but for the first if it is the one loaded last.
    #[inline]
    pub(in crate::acl) fn load(
        &mut self,
        tables: &Tables<'_>,
        [from, to]: &[Key; 2],
    ) -> Result<(), BadFloat> {
        if self.loaded.newer != from.interval {
            self.push(tables, from)?;
        }
        self.push(tables, to)?;
        self.loaded.older = from.interval;
        Ok(())
    }

    /// Makes `key` the newer key, and the one that was newer the older.
    #[inline(never)]
    fn push(&mut self, tables: &Tables<'_>, key: &Key) -> Result<(), BadFloat> {
        let is_folded =
            self.loaded.newer != Interval::default() && self.loaded.segment == key.segment;
        (self.loaded.older, self.loaded.newer) = Default::default();
        for (section, tracks) in tables.header.sections.iter().zip(&mut self.tracks) {
            push_tracks(tracks, tables, section, key, is_folded)?;
        }
        (self.loaded.newer, self.loaded.segment) = (key.interval, key.segment);
        Ok(())
    }

    /// Writes the pose at `at`, which the cache [`covers`](Self::covers).
    #[inline]
    pub(in crate::acl) fn sample(&self, at: Position, pose: &mut Window<'_, Transform>) {
        pose.copy_from(self.still);
        pose.saturation = self.still_saturation;
        pose.fraction = self.loaded.older.fraction(at);
        for (kind, tracks) in Kind::ALL.into_iter().zip(&self.tracks) {
            if !tracks.is_empty() {
                blend_tracks(tracks, pose, kind);
            }
        }
    }

    /// Writes the animated sub-tracks alone. Rotations may be a step from those of
    /// [`sample`](Self::sample), and take half as long.
    #[inline]
    pub(in crate::acl) fn blend(&self, at: Position, pose: &mut Window<'_, Transform>) {
        pose.fraction = self.loaded.older.fraction(at);
        let [rotations, translations, scales] = &self.tracks;
        blend_rotations(rotations, pose);
        blend_tracks(translations, pose, Kind::Translation);
        blend_tracks(scales, pose, Kind::Scale);
    }
}

#[inline(never)]
fn blend_rotations(tracks: &[KeyedTrack], pose: &mut Window<'_, Transform>) {
    #[cfg_attr(not(feature = "wide-multiplier"), inline(never))]
    fn blend(keys @ [from, to]: &[Value; 2], fraction: u32, bone: &mut Transform) {
        let key = |index: usize| [from, to].map(|key| key.get(index).map_or(0, |part| part >> 14));
        if !quaternion::nlerp_near(key, fraction >> 16, &mut bone.rotation) {
            bone.blend_rotation(keys, fraction);
        }
    }
    let (bones, fraction) = (&mut *pose.bones, pose.fraction);
    for KeyedTrack { track, keys } in tracks {
        if let Some(bone) = bones.get_mut(usize::from(track.bone)) {
            blend(keys, fraction, bone);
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
