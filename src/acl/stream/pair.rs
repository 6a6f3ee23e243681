//! Two equal parts of the buffer, each holding a stretch of the file.

use super::plan::Source;
use crate::StreamError;
use embedded_io::{Read, Seek};

/// Room for what two neighbouring keys need of one sort: their bits, or their segments' slots.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    at: usize,
    len: usize,
    /// The offset in the source of what each part holds.
    holds: [Option<usize>; 2],
}

impl Pair {
    /// Two parts of `len` bytes, from `at` in the buffer on.
    pub(super) fn new(at: usize, len: usize) -> Self {
        Self {
            at,
            len,
            holds: [None; 2],
        }
    }

    /// Has a part hold the stretch at `wanted`, and returns where in the buffer that is. A part that
    /// holds the stretch at `kept` is left alone.
    pub(super) fn load<D: Read + Seek>(
        &mut self,
        source: &mut Source<D>,
        buffer: &mut [u8],
        wanted: usize,
        kept: usize,
    ) -> Result<usize, StreamError<D::Error>> {
        let [first, second] = &mut self.holds;
        let takes_second = *second == Some(wanted) || (*first == Some(kept) && kept != wanted);
        let (holds, at) = if takes_second {
            (second, self.at + self.len)
        } else {
            (first, self.at)
        };
        if *holds != Some(wanted) {
            *holds = None;
            source.read(
                wanted,
                buffer.get_mut(at..at + self.len).unwrap_or_default(),
            )?;
            *holds = Some(wanted);
        }
        Ok(at)
    }

    /// The offset in the source of the byte at `offset` in one of the parts.
    pub(super) fn origin(&self, offset: usize) -> usize {
        let ([first, second], distance) = (self.holds, offset.saturating_sub(self.at));
        match distance.checked_sub(self.len) {
            None => first.unwrap_or(0).saturating_add(distance),
            Some(distance) => second.unwrap_or(0).saturating_add(distance),
        }
    }
}
