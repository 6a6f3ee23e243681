//! The two keys around the playhead, and how they follow it.

use super::track::{Track, Value};
use bytemuck::{Pod, Zeroable};

/// The whole frames on which a channel stays between the same two keys, or beyond its first or
/// last. The keys' values lie beside it, since a generic struct cannot be `Pod`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Span {
    first: u32,
    len: u32,
    /// `len` if the value changes over the span, else 0.
    moving_len: u32,
    /// The number of keys at or before `first`.
    keys_passed: u32,
}

/// One past the last frame that a key can have.
const TIMELINE_END: u32 = 1 << 16;

/// 65535 / n from n = 1. Nearly all real keys are this close together.
static RECIPROCALS: [u16; 32] = reciprocals();

impl Span {
    /// The span that holds `frame` and its two values, by binary search.
    pub(super) fn find<V: Value>(track: &Track<'_, V>, frame: u32) -> (Self, [V; 2]) {
        let frames = track.frames();
        let keys_passed =
            frames.partition_point(|&key| u32::from(u16::from_be_bytes(key)) <= frame);
        let keys = match frames.len().checked_sub(1) {
            Some(last) => [
                track.value(keys_passed.saturating_sub(1)),
                track.value(keys_passed.min(last)),
            ],
            None => [*track.identity; 2],
        };
        (Self::after(frames, keys_passed, &keys), keys)
    }

    /// Moves to the span that holds `frame`, if this one does not.
    #[inline(always)]
    pub(super) fn follow<'a, V: Value>(
        &mut self,
        keys: &mut [V; 2],
        track: impl FnOnce() -> Track<'a, V>,
        frame: u32,
    ) {
        if frame.wrapping_sub(self.first) >= self.len {
            self.leave(keys, &track(), frame);
        }
    }

    #[inline(never)]
    fn leave<V: Value>(&mut self, keys: &mut [V; 2], track: &Track<'_, V>, frame: u32) {
        let frames = track.frames();
        let next = self.keys_passed as usize + 1;
        let ends_later = |&end| frame < u32::from(u16::from_be_bytes(end));
        if frame >= self.first && frames.get(next).is_some_and(ends_later) {
            *keys = [keys[1], track.value(next)];
            *self = Self::after(frames, next, keys);
        } else {
            (*self, *keys) = Self::find(track, frame);
        }
    }

    #[inline(always)]
    fn after<V: Value>(frames: &[[u8; 2]], keys_passed: usize, [from, to]: &[V; 2]) -> Self {
        let frame = |index| Some(u32::from(u16::from_be_bytes(*frames.get(index)?)));
        let first = frame(keys_passed.wrapping_sub(1)).unwrap_or(0);
        let len = frame(keys_passed)
            .unwrap_or(TIMELINE_END)
            .wrapping_sub(first);
        Self {
            first,
            len,
            moving_len: if from == to { 0 } else { len },
            keys_passed: keys_passed as u32,
        }
    }

    /// The value at `time`, a frame in 16.16 that lies in this span.
    #[inline(always)]
    pub(super) fn value<V: Value>(&self, [from, to]: &[V; 2], time: u32) -> V {
        let elapsed = self.elapsed(time);
        if self.moving_len == 0 || elapsed == 0 {
            return *from;
        }
        from.blend(to, divide(elapsed, self.moving_len))
    }

    /// The time since the earlier key in 16.16, and the frames to the later one, if `time` is
    /// strictly between two keys.
    pub(super) fn between_keys(&self, time: u32) -> Option<(u32, u32)> {
        let has_both = self.keys_passed > 0 && self.first.wrapping_add(self.len) < TIMELINE_END;
        let elapsed = self.elapsed(time);
        (has_both && elapsed > 0).then_some((elapsed, self.len))
    }

    /// How far `time`, a frame in 32.32, is from the earlier value to the later, out of 2³².
    pub(super) fn wide_weight(&self, time: u64) -> u32 {
        let elapsed = time.wrapping_sub(u64::from(self.first) << 32);
        elapsed.checked_div(self.moving_len.into()).unwrap_or(0) as u32
    }

    #[inline(always)]
    fn elapsed(&self, time: u32) -> u32 {
        time.wrapping_sub(self.first << 16)
    }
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
