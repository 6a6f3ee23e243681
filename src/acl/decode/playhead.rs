//! The state of one playback, whether its keys are mapped or loaded from a device.

use super::cache::Cache;
use super::floats::BadFloat;
use super::key::Key;
use super::precision::{Precision, Window};
use super::still::Defaults;
use super::track::KeyedTrack;
use super::{direct, plain};
use crate::acl::header::Header;
use crate::acl::tables::Tables;
use crate::{Position, Transform};
use bytemuck::Zeroable;

/// The keys around a position, and with scratch what has been decoded from them.
#[derive(Debug)]
pub(in crate::acl) struct Playhead<'s> {
    /// Where [`locate`](Self::locate) found them.
    pub(in crate::acl) keys: [Key; 2],
    pub(in crate::acl) cache: Option<Cache<'s>>,
    /// Without scratch, the sub-tracks take turns in this one.
    keyed: KeyedTrack,
}

impl<'s> Playhead<'s> {
    #[inline(always)] // Built in place, it takes 300 bytes less of the stack.
    pub(in crate::acl) fn new(
        tables: &Tables<'_>,
        defaults: &Defaults<'_>,
        scratch: &'s mut [u32],
    ) -> Self {
        Self {
            keys: Default::default(),
            keyed: KeyedTrack::zeroed(),
            cache: Cache::new(tables, defaults, scratch),
        }
    }

    /// Whether [`sample`](Self::sample) can do without the keys around `at`.
    pub(in crate::acl) fn covers(&self, at: Position) -> bool {
        self.cache.as_ref().is_some_and(|cache| cache.covers(at))
    }

    /// The words of scratch that a cache needs, if there is none for want of them.
    pub(in crate::acl) fn missing_scratch(&self, header: &Header) -> Option<usize> {
        (self.cache.is_none() && !header.is_plain()).then(|| Cache::scratch_len(header))
    }

    /// Finds the keys on either side of `at`.
    pub(in crate::acl) fn locate(&mut self, tables: &Tables<'_>, at: Position) {
        Key::locate(&mut self.keys, tables, at);
    }

    /// Writes a whole pose at a position that is located or covered.
    #[inline]
    pub(in crate::acl) fn sample(
        &mut self,
        tables: &Tables<'_>,
        defaults: &Defaults<'_>,
        at: Position,
        pose: &mut Window<'_, Transform>,
    ) -> Result<(), BadFloat> {
        let Some(cache) = &mut self.cache else {
            return self.sample_directly(tables, defaults, at, pose);
        };
        if !cache.covers(at) {
            cache.load(tables, &self.keys)?;
        }
        cache.sample(at, pose);
        Ok(())
    }

    /// Writes some bones at a position that is located, without the scratch.
    #[inline]
    pub(in crate::acl) fn sample_directly<T: Precision>(
        &mut self,
        tables: &Tables<'_>,
        defaults: &Defaults<'_>,
        at: Position,
        pose: &mut Window<'_, T>,
    ) -> Result<(), BadFloat> {
        let [from, _] = &self.keys;
        pose.fraction = from.interval.fraction(at);
        if tables.header.is_plain() {
            plain::sample(tables.bytes, &self.keys, pose)
        } else {
            direct::sample(tables, defaults, &self.keys, &mut self.keyed, pose)
        }
    }
}
