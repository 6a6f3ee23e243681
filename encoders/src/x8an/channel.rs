//! The keys of one channel, as a curve that can be read, cut and moved.

use super::{Fault, Key};
use crate::Error;
use alloc::{vec, vec::Vec};
use core::ops::RangeInclusive;
use glam::{DVec3, DVec4};
use ossicle::Transform;
use ossicle::math::sgl::{CFixed, Fixed};

/// A stored value, and its counterpart in floating point. Vectors leave `w` at zero.
pub(super) trait Value: Copy + PartialEq {
    /// The distance between neighbouring values of a component.
    const STEP: f64;

    fn to_real(self) -> DVec4;

    /// The nearest value, if it is in range.
    fn quantize(real: DVec4) -> Option<Self>;

    /// The same transform as `real`, written as near to `other` as it can be.
    fn toward(real: DVec4, other: DVec4) -> DVec4;

    /// What a player gives `weight` of the way between two keys.
    fn blend(from: Self, to: Self, weight: f64) -> DVec4;

    /// The largest difference in a component.
    fn distance(a: DVec4, b: DVec4) -> f64 {
        (Self::toward(a, b) - b).abs().max_element()
    }
}

impl Value for [Fixed; 3] {
    const STEP: f64 = 1.0 / 65536.0;

    fn to_real(self) -> DVec4 {
        DVec3::from(self.map(f64::from)).extend(0.0)
    }

    fn quantize(real: DVec4) -> Option<Self> {
        let [x, y, z] = real.truncate().to_array().map(Fixed::checked_from_num);
        Some([x?, y?, z?])
    }

    fn toward(real: DVec4, _: DVec4) -> DVec4 {
        real
    }

    fn blend(from: Self, to: Self, weight: f64) -> DVec4 {
        from.to_real().lerp(to.to_real(), weight)
    }
}

impl Value for [CFixed; 4] {
    const STEP: f64 = 1.0 / 16384.0;

    fn to_real(self) -> DVec4 {
        DVec4::from(self.map(f64::from)).normalize_or(DVec4::W)
    }

    fn quantize(real: DVec4) -> Option<Self> {
        let [x, y, z, w] = real.to_array().map(CFixed::checked_from_num);
        Some([x?, y?, z?, w?])
    }

    fn toward(real: DVec4, other: DVec4) -> DVec4 {
        if real.dot(other) < 0.0 { -real } else { real }
    }

    fn blend(from: Self, to: Self, weight: f64) -> DVec4 {
        let as_played = |key: DVec4| key / if key.length() > 2.0 { 2.0 } else { 1.0 };
        let [from, to] = [from, to].map(|key| as_played(DVec4::from(key.map(f64::from))));
        from.lerp(Self::toward(to, from), weight)
            .normalize_or(DVec4::W)
    }
}

/// A channel's keys in rising order, with the value that it has if there are none.
pub(super) struct Channel<'a, V> {
    pub(super) keys: &'a mut Vec<Key<V>>,
    identity: V,
}

/// Runs `$body`, which may use `?`, on the three channels of each of some bones together.
macro_rules! each_channel {
    ($($channel:ident in $bone:expr),+ => $body:expr) => {{
        { $(#[allow(unused_mut, reason = "some bodies only read")] let mut $channel = Channel::translation($bone);)+ $body; }
        { $(#[allow(unused_mut, reason = "some bodies only read")] let mut $channel = Channel::rotation($bone);)+ $body; }
        { $(#[allow(unused_mut, reason = "some bodies only read")] let mut $channel = Channel::scale($bone);)+ $body; }
    }};
}
pub(super) use each_channel;

impl<'a> Channel<'a, [Fixed; 3]> {
    pub(super) fn translation(bone: &'a mut super::Bone) -> Self {
        Self::new(&mut bone.translation, Transform::IDENTITY.translation)
    }

    pub(super) fn scale(bone: &'a mut super::Bone) -> Self {
        Self::new(&mut bone.scale, Transform::IDENTITY.scale)
    }
}

impl<'a> Channel<'a, [CFixed; 4]> {
    pub(super) fn rotation(bone: &'a mut super::Bone) -> Self {
        Self::new(&mut bone.rotation, Transform::IDENTITY.rotation)
    }
}

impl<'a, V: Value> Channel<'a, V> {
    fn new(keys: &'a mut Vec<Key<V>>, identity: V) -> Self {
        Self { keys, identity }
    }

    /// The nearest stored value to what a player gives on `frame`.
    pub(super) fn value_at(&self, frame: u16) -> V {
        match self.around(frame) {
            (Some(from), Some(to)) if from.frame < frame && from.value != to.value => {
                let weight = f64::from(frame - from.frame) / f64::from(to.frame - from.frame);
                V::quantize(V::blend(from.value, to.value, weight)).unwrap_or(from.value)
            }
            (from, to) => from.or(to).map_or(self.identity, |key| key.value),
        }
    }

    /// Makes sure of a key on `frame`, so that either side can change without the other.
    ///
    /// Half of a normalised blend is not the blend of its ends, so each frame of a moving span
    /// gets a key.
    pub(super) fn pin(&mut self, frame: u16) {
        let frames = match self.around(frame) {
            (Some(from), _) if from.frame == frame => return,
            (Some(from), Some(to)) if from.value != to.value => from.frame + 1..=to.frame - 1,
            _ => frame..=frame,
        };
        let key = |frame| Key {
            frame,
            value: self.value_at(frame),
        };
        let added: Vec<_> = frames.map(key).collect();
        let index = self.passed(frame);
        self.keys.splice(index..index, added);
    }

    /// Keeps only what it does on `frames`.
    pub(super) fn crop(&mut self, frames: &RangeInclusive<u16>) {
        if self.keys.is_empty() {
            return;
        }
        let (frame, value) = (*frames.start(), self.value_at(*frames.start()));
        for &end in [frames.start(), frames.end()] {
            if let (Some(_), Some(_)) = self.around(end) {
                self.pin(end);
            }
        }
        self.keys.retain(|key| frames.contains(&key.frame));
        if self.keys.is_empty() {
            *self.keys = vec![Key { frame, value }];
        }
    }

    /// Gives every key the frame that `renumber` says, which must keep their order.
    pub(super) fn renumber(&mut self, renumber: impl Fn(usize) -> usize) -> Result<(), Error> {
        for key in self.keys.iter_mut() {
            key.frame = frame_number(renumber(key.frame.into()))?;
        }
        Ok(())
    }

    fn passed(&self, frame: u16) -> usize {
        self.keys.partition_point(|key| key.frame <= frame)
    }

    /// The last key at or before `frame`, and the first after it.
    fn around(&self, frame: u16) -> (Option<Key<V>>, Option<Key<V>>) {
        let (before, after) = self.keys.split_at(self.passed(frame));
        (before.last().copied(), after.first().copied())
    }
}

pub(super) fn frame_number(frame: usize) -> Result<u16, Error> {
    u16::try_from(frame).map_err(|_| Error::from(Fault::FrameOutOfRange).at_frame(frame))
}
