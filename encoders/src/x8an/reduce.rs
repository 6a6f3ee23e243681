//! One channel's dense samples, as few keys.

use super::Key;
use super::channel::{Channel, Value};
use crate::{Cause, Error};
use alloc::{vec, vec::Vec};
use glam::DVec4;

/// The tightest tolerance, in quantisation steps. Rounding a key takes half a step.
const LEAST_STEPS: f64 = 0.75;

/// A channel's wanted value on every frame from 0, of which there are 1 to 65,536.
pub(super) struct Samples<'a> {
    pub(super) values: &'a [DVec4],
    /// The largest error of a component on a frame.
    pub(super) tolerance: f64,
}

impl Samples<'_> {
    /// Replaces all the keys of `channel`, which ran to `old_last`. Its first and last values stay
    /// if they are near enough, since another action may share them.
    pub(super) fn replace<V: Value>(
        &self,
        channel: &mut Channel<'_, V>,
        old_last: u16,
    ) -> Result<(), Error> {
        let mut keys = self.quantize::<V>(channel.value_at(0))?;
        let last = keys.len() - 1;
        for (frame, old) in [(0, channel.value_at(0)), (last, channel.value_at(old_last))] {
            if V::distance(old.to_real(), self.values[frame]) <= LEAST_STEPS * V::STEP {
                keys[frame].value = old;
            }
        }
        *channel.keys = self.reduce(&keys);
        Ok(())
    }

    /// Keeps the keys of `channel`, which ran to `old_last`, and cuts or continues it to this length.
    pub(super) fn continue_from<V: Value>(
        &self,
        channel: &mut Channel<'_, V>,
        old_last: u16,
    ) -> Result<(), Error> {
        let last = (self.values.len() - 1) as u16;
        if last <= old_last {
            channel.crop(&(0..=last));
            return Ok(());
        }
        let held = channel.value_at(old_last);
        let mut added = self.quantize(held)?.split_off(old_last.into());
        added[0].value = held;
        if let [_, later @ ..] = &self.reduce(&added)[..] {
            if !later.is_empty() {
                channel.pin(old_last);
            }
            channel.keys.extend(later);
        }
        Ok(())
    }

    /// A key for every frame, each of the sign nearest to the one before.
    fn quantize<V: Value>(&self, before: V) -> Result<Vec<Key<V>>, Error> {
        let mut previous = before.to_real();
        let key = |(&value, frame)| {
            previous = V::toward(value, previous);
            let out_of_range = Error::from(Cause::ValueOutOfRange).at_frame(usize::from(frame));
            let value = V::quantize(previous).ok_or(out_of_range)?;
            Ok(Key { frame, value })
        };
        self.values.iter().zip(0..=u16::MAX).map(key).collect()
    }

    /// The first of `keys`, and as few of the others as keep every frame within the tolerance.
    fn reduce<V: Value>(&self, keys: &[Key<V>]) -> Vec<Key<V>> {
        let first = keys[0];
        if keys[1..]
            .iter()
            .all(|key| self.is_near::<V>(first.value.to_real(), key.frame))
        {
            return vec![first];
        }
        let mut kept = vec![first];
        let mut rest = keys;
        while rest.len() > 1 {
            rest = &rest[self.reach(rest)..];
            kept.push(rest[0]);
        }
        kept
    }

    /// How many keys on the first can blend to. Doubling, then halving, makes a channel n log n.
    fn reach<V: Value>(&self, keys: &[Key<V>]) -> usize {
        let (mut good, mut bad) = (1, keys.len());
        while good + 1 < bad {
            let trial = if bad == keys.len() {
                (2 * good).min(bad - 1)
            } else {
                good.midpoint(bad)
            };
            if self.can_skip_between(keys[0], keys[trial]) {
                good = trial;
            } else {
                bad = trial;
            }
        }
        good
    }

    fn can_skip_between<V: Value>(&self, from: Key<V>, to: Key<V>) -> bool {
        (from.frame + 1..to.frame).all(|frame| {
            let weight = f64::from(frame - from.frame) / f64::from(to.frame - from.frame);
            self.is_near::<V>(V::blend(from.value, to.value, weight), frame)
        })
    }

    fn is_near<V: Value>(&self, value: DVec4, frame: u16) -> bool {
        V::distance(value, self.values[usize::from(frame)])
            <= self.tolerance.max(LEAST_STEPS * V::STEP)
    }
}
