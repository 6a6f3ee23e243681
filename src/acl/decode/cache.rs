//! Sampling with scratch: constants are converted once, ranges folded once a segment, and forward
//! playback reads each key once.

use super::key::{Interval, Key, Span};
use super::number::Weight;
use super::precision::{Precision, Window};
use super::reader::{KeyReader, Track};
use super::rotation::Arc;
use super::still::{self, Defaults};
use super::vector::Vector;
use crate::acl::header::Header;
use crate::acl::tables::Tables;
use crate::acl::{Kind, Storage};
use crate::{Error, Position, Saturation, Transform};
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Turning {
    arc: Arc,
    track: Track,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Moving {
    keys: [Vector; 2],
    track: Track,
}

/// The still parts of the pose, and each animated sub-track with the two keys around the playhead.
#[derive(Debug)]
pub(in crate::acl) struct Cache<'s> {
    still: &'s [Transform],
    still_saturation: Saturation,
    rotations: &'s mut [Turning],
    translations: &'s mut [Moving],
    scales: &'s mut [Moving],
    interval: Interval,
    /// The sample of the second key, and the segment for which the tracks are folded.
    newest: Option<(u32, usize)>,
}

impl<'s> Cache<'s> {
    /// The words of scratch that [`new`](Self::new) needs.
    pub(in crate::acl) fn scratch_len(header: &Header) -> usize {
        let vectors = header.animated_count(Kind::Translation) + header.animated_count(Kind::Scale);
        words::<Transform>(header.bone_count())
            + words::<Turning>(header.animated_count(Kind::Rotation))
            + words::<Moving>(vectors)
    }

    /// `None` if the scratch is too short.
    #[inline(never)]
    pub(in crate::acl) fn new(
        tables: &Tables<'_>,
        defaults: &Defaults<'_>,
        mut scratch: &'s mut [u32],
    ) -> Option<Self> {
        let count = |kind| tables.header.animated_count(kind);
        let mut still = Window::new(0, take(&mut scratch, tables.header.bone_count())?);
        let rotations: &mut [Turning] = take(&mut scratch, count(Kind::Rotation))?;
        let translations: &mut [Moving] = take(&mut scratch, count(Kind::Translation))?;
        let scales: &mut [Moving] = take(&mut scratch, count(Kind::Scale))?;
        still::write(tables, defaults, &mut still);
        for kind in Kind::ALL {
            for (index, bone) in (0..count(kind)).zip(tables.bones(kind, Storage::Animated)) {
                let track = match kind {
                    Kind::Rotation => &mut rotations.get_mut(index)?.track,
                    Kind::Translation => &mut translations.get_mut(index)?.track,
                    Kind::Scale => &mut scales.get_mut(index)?.track,
                };
                track.bone = bone as u16;
            }
        }
        Some(Self {
            still: still.bones,
            still_saturation: still.saturation,
            rotations,
            translations,
            scales,
            interval: Interval::default(),
            newest: None,
        })
    }

    /// Whether the keys around `at` are loaded.
    pub(in crate::acl) fn covers(&self, at: Position) -> bool {
        self.interval.contains(at)
    }

    /// Loads the keys of `span`, but for the first if it is the one loaded last.
    pub(in crate::acl) fn load(&mut self, tables: &Tables<'_>, span: &Span) -> Result<(), Error> {
        let [from, to] = &span.keys;
        self.interval = Interval::default();
        if self.newest.is_none_or(|(sample, _)| sample != from.sample) {
            self.push(tables, from)?;
        }
        self.push(tables, to)?;
        self.interval = span.interval;
        Ok(())
    }

    /// Makes `key` the second key, and the one that was second the first.
    #[inline(never)]
    fn push(&mut self, tables: &Tables<'_>, key: &Key) -> Result<(), Error> {
        let refolds = self
            .newest
            .take()
            .is_none_or(|(_, segment)| segment != key.segment);
        for kind in Kind::ALL {
            if tables.header.animated_count(kind) == 0 {
                continue;
            }
            let reader = &mut KeyReader::new(tables, key, kind);
            let pushed = match kind {
                Kind::Rotation => push_rotations(reader, refolds, self.rotations),
                Kind::Translation => push_vectors(reader, refolds, self.translations),
                Kind::Scale => push_vectors(reader, refolds, self.scales),
            };
            pushed.ok_or_else(|| reader.fault())?;
        }
        self.newest = Some((key.sample, key.segment));
        Ok(())
    }

    /// Writes the pose at `at`, which the cache [`covers`](Self::covers).
    #[inline(never)]
    pub(in crate::acl) fn sample(&self, at: Position, pose: &mut [Transform]) -> Saturation {
        let weight = Weight::new(self.interval.fraction(at));
        let mut saturation = self.still_saturation;
        for (bone, still) in pose.iter_mut().zip(self.still) {
            *bone = *still;
        }
        for Turning { arc, track } in self.rotations.iter() {
            if let Some(bone) = pose.get_mut(usize::from(track.bone)) {
                bone.set_rotation_on(arc, weight);
            }
        }
        for (kind, vectors) in [
            (Kind::Translation, &self.translations),
            (Kind::Scale, &self.scales),
        ] {
            for Moving { keys, track } in vectors.iter() {
                if let Some(bone) = pose.get_mut(usize::from(track.bone)) {
                    bone.set_between(kind, keys, weight, &mut saturation);
                }
            }
        }
        saturation
    }
}

fn push_rotations(
    reader: &mut KeyReader<'_>,
    refolds: bool,
    rotations: &mut [Turning],
) -> Option<()> {
    let mut key = [0; 4];
    for (index, Turning { arc, track }) in rotations.iter_mut().enumerate() {
        if refolds {
            reader.fold(index, track);
        }
        reader.rotation(track, &mut key)?;
        arc.extend(&key);
    }
    Some(())
}

#[inline(never)]
fn push_vectors(reader: &mut KeyReader<'_>, refolds: bool, vectors: &mut [Moving]) -> Option<()> {
    for (
        index,
        Moving {
            keys: [from, to],
            track,
        },
    ) in vectors.iter_mut().enumerate()
    {
        if refolds {
            reader.fold(index, track);
        }
        *from = *to;
        reader.vector(track, to)?;
    }
    Some(())
}

const fn words<T>(count: usize) -> usize {
    count * (size_of::<T>() / 4)
}

/// Cuts `count` values off the front of `scratch`.
fn take<'s, T: Pod>(scratch: &mut &'s mut [u32], count: usize) -> Option<&'s mut [T]> {
    bytemuck::try_cast_slice_mut(scratch.split_off_mut(..words::<T>(count))?).ok()
}
