//! The two keys around the playhead, and how they follow it.

use super::track::Track;
use bytemuck::{Pod, Zeroable};

/// One past the last frame that a key can have.
const TIMELINE_END: u32 = 1 << 16;

/// Up to this many frames past a span, stepping from key to key is faster than a search.
const STEPPING_RANGE: u32 = 4;

/// 65535 / n from n = 1. Nearly all real keys are this close together.
static RECIPROCALS: [u16; 32] = reciprocals();

/// The whole frames on which a channel stays between the same two keys, or beyond its first or
/// last. Its [`Lane`]s lie beside it, since a generic struct cannot be `Pod`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Span {
    first: u32,
    len: u32,
    /// `len` if the value changes over the span, else 0.
    moving_len: u32,
    /// How many keys follow the one that ends the span, and where the frame of the next is.
    keys_left: u32,
    next_offset: u32,
}

/// One component over a [`Span`], and where the next key has it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Lane {
    pub(super) from: i32,
    pub(super) to: i32,
    next_offset: u32,
}

impl Span {
    /// Moves to the span that holds `frame`, by binary search.
    #[inline(never)]
    pub(super) fn seek<const N: usize>(
        &mut self,
        lanes: &mut [Lane; N],
        track: &Track<'_, N>,
        frame: u32,
    ) {
        let frames = track.frames;
        let passed = frames.passed(frame);
        let (next, count) = (passed + 1, frames.stored.len());
        // Before the first key and after the last, both ends are the same key.
        let (earlier, is_between) = (passed.saturating_sub(1), passed != 0 && passed < count);
        let mut changed_bits = 0;
        for ((lane, column), &identity) in lanes.iter_mut().zip(track.columns).zip(track.identity) {
            let offset = Track::<N>::offset_in(column, earlier);
            let after = offset.wrapping_add(Track::<N>::COMPONENT_LEN);
            lane.next_offset = after.wrapping_add(if passed == 0 {
                0
            } else {
                Track::<N>::COMPONENT_LEN
            }) as u32;
            lane.from = if count == 0 {
                identity
            } else {
                Track::<N>::component(track.bytes, offset)
            };
            lane.to = if is_between {
                Track::<N>::component(track.bytes, after)
            } else {
                lane.from
            };
            changed_bits |= lane.from ^ lane.to;
        }
        let first = frames.get(passed.wrapping_sub(1)).map_or(0, u32::from);
        let len = (frames.get(passed).map_or(TIMELINE_END, u32::from)).wrapping_sub(first);
        *self = Self {
            first,
            len,
            moving_len: if changed_bits == 0 { 0 } else { len },
            keys_left: count.saturating_sub(next) as u32,
            next_offset: frames.offset.wrapping_add(2 * next) as u32,
        };
        if may_be_long(lanes, |lane| lane.from) || may_be_long(lanes, |lane| lane.to) {
            self.halve_long_rotations(lanes);
        }
    }

    /// Steps forward to the span that holds `frame`, and says whether that could be done.
    #[inline(always)]
    pub(super) fn reach<const N: usize>(
        &mut self,
        lanes: &mut [Lane; N],
        bytes: &[u8],
        frame: u32,
    ) -> bool {
        while frame.wrapping_sub(self.first) >= self.len {
            let excess = frame.wrapping_sub(self.first).wrapping_sub(self.len);
            if excess >= STEPPING_RANGE || self.keys_left == 0 {
                return false;
            }
            self.step(lanes, bytes);
        }
        true
    }

    #[inline(never)]
    fn step<const N: usize>(&mut self, lanes: &mut [Lane; N], bytes: &[u8]) {
        let mut changed_bits = 0;
        for lane in &mut *lanes {
            let offset = lane.next_offset;
            lane.next_offset = offset.wrapping_add(Track::<N>::COMPONENT_LEN as u32);
            let next = Track::<N>::component(bytes, offset as usize);
            (lane.from, lane.to) = (lane.to, next);
            changed_bits |= lane.from ^ next;
        }
        let offset = self.next_offset;
        self.next_offset = offset.wrapping_add(2);
        self.keys_left = self.keys_left.wrapping_sub(1);
        // A frame is as wide as a component of a quaternion.
        let end = Track::<4>::component(bytes, offset as usize) as u16;
        self.first = self.first.wrapping_add(self.len);
        self.len = u32::from(end).wrapping_sub(self.first);
        self.moving_len = if changed_bits == 0 { 0 } else { self.len };
        if may_be_long(lanes, |lane| lane.to) {
            self.halve_long_rotations(lanes);
        }
    }

    /// A quaternion longer than 2 would overflow when it is interpolated or blended.
    #[cold]
    #[inline(never)]
    fn halve_long_rotations(&mut self, lanes: &mut [Lane]) {
        let halvings = |end: fn(&Lane) -> i32| {
            let squares = (lanes.iter().map(end)).map(|part| part.wrapping_mul(part) >> 2);
            u32::from(squares.fold(0, i32::wrapping_add) > 4 << 26)
        };
        let (from, to) = (halvings(|lane| lane.from), halvings(|lane| lane.to));
        self.moving_len = 0;
        for lane in lanes {
            (lane.from, lane.to) = (lane.from >> from, lane.to >> to);
            if lane.from != lane.to {
                self.moving_len = self.len;
            }
        }
    }

    /// How far `time`, a frame in 16.16, is from the earlier value to the later, out of 2¹⁶.
    /// `None` where the earlier one holds.
    #[inline(always)]
    pub(super) fn weight(&self, time: u32) -> Option<u32> {
        if self.moving_len == 0 {
            return None;
        }
        let elapsed = time.wrapping_sub(self.first << 16);
        (elapsed != 0).then(|| divide(elapsed, self.moving_len))
    }

    /// As [`weight`](Self::weight) for a frame in 32.32, out of 2³², and 0 in place of `None`.
    pub(super) fn wide_weight(&self, time: u64) -> u32 {
        let elapsed = time.wrapping_sub(u64::from(self.first) << 32);
        elapsed.checked_div(self.moving_len.into()).unwrap_or(0) as u32
    }
}

/// Whether `end` is a quaternion with a component above 1, or of −1 or less.
#[inline(always)]
fn may_be_long<const N: usize>(lanes: &[Lane; N], end: impl Fn(&Lane) -> i32) -> bool {
    let [x, y, z, w] = lanes.as_slice() else {
        return false;
    };
    let biased = |lane| end(lane).wrapping_add((1 << 14) - 1);
    (biased(x) | biased(y) | biased(z) | biased(w)) >> 15 != 0
}

/// `elapsed / len` exactly, for an `elapsed` below `len` × 2¹⁶. Small cores have no divider.
#[inline(always)]
fn divide(elapsed: u32, len: u32) -> u32 {
    if len == 1 {
        return elapsed;
    }
    let Some(reciprocal) = RECIPROCALS
        .get(len.wrapping_sub(1) as usize)
        .map(|&entry| u32::from(entry))
    else {
        return elapsed.checked_div(len).unwrap_or(0);
    };
    // Without its low 5 bits `elapsed` fits 16, and what they and the rounding leave is so small
    // that a second product divides it exactly.
    let estimate = (elapsed >> 5).wrapping_mul(reciprocal) >> 11;
    let rest = elapsed.wrapping_sub(estimate.wrapping_mul(len));
    estimate.wrapping_add(rest.wrapping_mul(reciprocal + 1) >> 16)
}

const fn reciprocals<const N: usize>() -> [u16; N] {
    let mut table = [0; N];
    let mut unfilled: &mut [u16] = &mut table;
    while let [earlier @ .., entry] = unfilled {
        *entry = u16::MAX / (earlier.len() as u16 + 1);
        unfilled = earlier;
    }
    table
}

#[cfg(test)]
mod tests {
    use super::divide;

    #[test]
    fn dividing_by_reciprocal_is_exact() {
        for len in 1..=34 {
            assert!(
                (0..len << 16).all(|elapsed| divide(elapsed, len) == elapsed / len),
                "{len}"
            );
        }
    }
}
