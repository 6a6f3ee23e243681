//! Keeping the two frames around a position decoded, for cursors over memory and over devices.

use super::bits::ByteSource;
use super::decoder::{FrameReader, Next};
use super::kinematics::Precision;
use super::{Angles, Skeleton, Translation};
use crate::math::scalar;
use crate::{Error, Position, Saturation, Timeline, pose};
use bytemuck::{Pod, Zeroable};

/// A stream that can be read again.
pub(super) trait Rewind {
    type Bytes: ByteSource;
    type Error: From<Error>;

    fn reader(&mut self) -> &mut FrameReader<Self::Bytes>;

    /// Goes to `byte_count` bytes before the stream's end, or to its start if that is nearer.
    fn seek_from_end(&mut self, byte_count: u16) -> Result<(), Self::Error>;

    /// Fails if the source gave zeros in place of bytes that it could not get.
    fn check_bytes(&mut self) -> Result<(), Self::Error>;
}

/// One bone's angles on the last two frames decoded.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(4))]
pub(super) struct Keys {
    pub(super) earlier: Angles,
    pub(super) latest: Angles,
}

#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Playhead<'a, 's, Source> {
    skeleton: Skeleton<'a>,
    scratch: &'s mut [u32],
    walk: Walk<Source>,
}

/// How far a stream has been decoded.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Walk<Source> {
    source: Source,
    timeline: Timeline,
    /// The frames decoded, counting the first again after the last; 0 when the keys hold nothing.
    pub(super) decoded: u32,
    /// Whether [`Keys::earlier`] is the frame before the latest, which it is not after a seek.
    has_earlier: bool,
    earlier_translation: Translation,
    /// Seek point i is the state after (i + 1) × `point_spacing` frames.
    point_spacing: u32,
    points_stored: u32,
}

/// A seek point is rows of three values: the bits left, the translation, then each bone's angles.
const POINT_HEADER_ROWS: usize = 2;
type Row = [i16; 3];

/// The words for the keys and for `point_count` seek points.
pub(super) const fn scratch_len(bone_count: usize, point_count: usize) -> usize {
    let point_rows = point_count.saturating_mul(bone_count.saturating_add(POINT_HEADER_ROWS));
    let rows = point_rows.saturating_add(bone_count.saturating_mul(2));
    rows.saturating_mul(size_of::<Row>()).div_ceil(4)
}

impl<'a, 's, Source: Rewind> Playhead<'a, 's, Source> {
    pub(super) fn new(
        source: Source,
        skeleton: Skeleton<'a>,
        timeline: Timeline,
        scratch: &'s mut [u32],
    ) -> Self {
        let bone_count = skeleton.bone_count();
        let point_rows = split(scratch, bone_count).map_or(0, |(_, points)| points.len());
        let point_count = point_rows / bone_count.saturating_add(POINT_HEADER_ROWS);
        let stretches = (point_count as u32).saturating_add(1);
        let walk = Walk::new(source, timeline, timeline.frame_count.div_ceil(stretches));
        Self {
            skeleton,
            scratch,
            walk,
        }
    }

    pub(super) fn bone_count(&self) -> usize {
        self.skeleton.pose_len()
    }

    pub(super) fn missing_scratch(&self) -> Option<usize> {
        Some(scratch_len(self.skeleton.bone_count(), 0)).filter(|&len| len > self.scratch.len())
    }

    pub(super) fn timeline(&self) -> Timeline {
        self.walk.timeline
    }

    pub(super) fn sample<T: Precision>(
        &mut self,
        at: Position,
        pose: &mut [T],
    ) -> Result<Saturation, Source::Error> {
        let pose = pose::bones(pose, self.bone_count())?;
        let (pose, weapon) = pose
            .split_at_mut_checked(self.skeleton.bone_count())
            .unwrap_or_default();
        if let ([weapon], Some(rest)) = (weapon, self.skeleton.weapon_rest()) {
            *weapon = T::from(*rest);
        }
        let at = self.walk.hold(at);
        let mut lent = split(self.scratch, pose.len());
        if let Some((keys, points)) = &mut lent {
            self.walk.go_to(at, keys, points)?;
        } else {
            // The front of the pose serves as scratch, and nothing in it is remembered.
            self.walk.decoded = 0;
            self.walk.go_to(at, keys_in(pose), &mut [])?;
        }
        // Going backward, a transform overwrites only keys that have been used.
        for bone in (0..pose.len()).rev() {
            let keys = match &lent {
                Some((keys, _)) => keys.get(bone),
                None => keys_in(pose).get(bone),
            };
            if let (Some(keys), Some(transform)) = (keys.copied(), pose.get_mut(bone)) {
                transform.place(self.skeleton.offset(bone));
                transform.turn(keys.earlier, keys.latest, at.fraction());
            }
        }
        self.walk.slide_root(at, pose);
        Ok(Saturation::InRange)
    }
}

impl<Source: Rewind> Walk<Source> {
    pub(super) fn new(source: Source, timeline: Timeline, point_spacing: u32) -> Self {
        Self {
            source,
            timeline,
            decoded: 0,
            has_earlier: false,
            earlier_translation: [0; 3],
            point_spacing,
            points_stored: 0,
        }
    }

    pub(super) fn hold(&self, at: Position) -> Position {
        at.min(self.timeline.loop_end())
    }

    /// Sets the translation of the first bone of `pose`, at the position last gone to.
    pub(super) fn slide_root<T: Precision>(&mut self, at: Position, pose: &mut [T]) {
        if let Some(root) = pose.first_mut() {
            let latest = self.source.reader().translation;
            root.slide(self.earlier_translation, latest, at.fraction());
        }
    }

    /// Makes the latest frame the one at `at`, or the one after it if `at` lies between two.
    pub(super) fn go_to(
        &mut self,
        at: Position,
        keys: &mut [Keys],
        points: &mut [Row],
    ) -> Result<(), Source::Error> {
        let is_between = at.fraction() != 0;
        let through_frame = at.frame().saturating_add(1);
        let wanted = through_frame.saturating_add(is_between.into());
        if self.decoded == wanted && (self.has_earlier || !is_between) {
            return Ok(());
        }
        // Should anything fail, the keys are not to be trusted.
        let mut decoded = core::mem::take(&mut self.decoded);
        if decoded != wanted.wrapping_sub(1) || decoded == 0 {
            decoded = self.jump(decoded, through_frame, keys, points)?;
        }
        while decoded < wanted {
            if decoded == self.timeline.frame_count {
                self.restart()?;
            }
            self.advance(keys)?;
            decoded += 1;
            self.store_point(decoded, keys, points);
        }
        self.decoded = decoded;
        Ok(())
    }

    /// Goes to the best place from which to reach `wanted` frames, and tells how many that is.
    fn jump(
        &mut self,
        decoded: u32,
        wanted: u32,
        keys: &mut [Keys],
        points: &mut [Row],
    ) -> Result<u32, Source::Error> {
        let usable = match self.points_stored {
            0 => 0,
            stored => stored.min(scalar::divide(wanted.into(), self.point_spacing).0 as u32),
        };
        let at_point = usable.wrapping_mul(self.point_spacing);
        if (at_point.max(1)..=wanted).contains(&decoded) {
            return Ok(decoded);
        }
        let point = (usable.checked_sub(1)).and_then(|index| point(points, index, keys.len()));
        let Some([[bytes, bits, _], translation, angles @ ..]) = point else {
            return self.restart().map(|()| 0);
        };
        self.source.seek_from_end(bytes.cast_unsigned())?;
        let reader = self.source.reader();
        reader.next = Next::Changes;
        reader.window.top_up_by_call(&mut reader.input);
        reader.window.skip(*bits as u32 % 8);
        reader.translation = *translation;
        for (keys, angles) in keys.iter_mut().zip(angles) {
            keys.latest = *angles;
        }
        self.has_earlier = false;
        Ok(at_point)
    }

    fn restart(&mut self) -> Result<(), Source::Error> {
        self.source.reader().next = Next::FirstFrame;
        self.source.seek_from_end(u16::MAX)
    }

    fn advance(&mut self, keys: &mut [Keys]) -> Result<(), Source::Error> {
        let reader = self.source.reader();
        (self.earlier_translation, self.has_earlier) = (reader.translation, true);
        let bones = keys.iter_mut().take(reader.bone_count.into());
        reader.read(bones.map(|keys| {
            keys.earlier = keys.latest;
            &mut keys.latest
        }));
        self.source.check_bytes()?;
        Ok(self.source.reader().check_end()?)
    }

    /// Stores the next seek point if it is due after `decoded` frames, and has room.
    fn store_point(&mut self, decoded: u32, keys: &[Keys], points: &mut [Row]) {
        let with_this = self.points_stored.wrapping_add(1);
        if decoded == with_this.wrapping_mul(self.point_spacing)
            && decoded < self.timeline.frame_count
            && let Some([place, translation, angles @ ..]) =
                point(points, self.points_stored, keys.len())
        {
            let reader = self.source.reader();
            let bits_left = reader.bits_left().cast_unsigned();
            let bits_into_byte = bits_left.wrapping_neg() % 8;
            *place = [bits_left.div_ceil(8) as i16, bits_into_byte as i16, 0];
            *translation = reader.translation;
            for (angles, keys) in angles.iter_mut().zip(keys) {
                *angles = keys.latest;
            }
            self.points_stored = with_this;
        }
    }
}

/// The scratch as keys and rows for seek points, if it holds the keys.
fn split(scratch: &mut [u32], bone_count: usize) -> Option<(&mut [Keys], &mut [Row])> {
    let (keys, points) = scratch.split_at_mut_checked(bone_count.checked_mul(3)?)?;
    let points = bytemuck::try_cast_slice_mut(points).ok()?;
    Some((keys_in(keys), points.as_chunks_mut().0))
}

/// As many keys as fit in `memory`.
fn keys_in<T: Pod>(memory: &mut [T]) -> &mut [Keys] {
    let words: &mut [u32] = bytemuck::try_cast_slice_mut(memory).unwrap_or_default();
    bytemuck::try_cast_slice_mut(words.as_chunks_mut::<3>().0).unwrap_or_default()
}

fn point(points: &mut [Row], index: u32, bone_count: usize) -> Option<&mut [Row]> {
    let len = bone_count.wrapping_add(POINT_HEADER_ROWS);
    points
        .get_mut((index as usize).wrapping_mul(len)..)?
        .get_mut(..len)
}
