//! A model's actions: ranges of its timeline, with events.

use super::Fault;
use super::layout::{follow, list};
use crate::Error;
use crate::bytes::Reader;

const RECORD_LEN: usize = 12;
const END_MARK: [u8; 2] = [0xFF; 2];
const FRAME_BITS: u16 = 12;

/// Something that the game does on a frame, such as a sound or a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Event {
    /// On the model's timeline from [`Action::events`], and from the clip's start from
    /// [`Clip::events`](super::Clip::events).
    pub frame: u16,
    /// 0 to 8 in the files seen. The meanings are unknown.
    pub code: u16,
}

/// One thing that a model does, such as standing idle or attacking.
///
/// [`Model::action_clip`](super::Model::action_clip) plays it, or
/// [`Group::pair`](super::Group::pair) if it is external.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Action<'a> {
    pub(super) offset: usize,
    pub(super) events: &'a [[u8; 4]],
    start: u16,
    frame_count: u16,
    kind: u16,
    distance: u16,
}

/// The checked list of actions in an animation chunk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Actions<'a> {
    chunk: Reader<'a>,
    table: Reader<'a>,
    pub(super) count: usize,
}

impl Event {
    pub(super) fn read(&[f0, f1, c0, c1]: &[u8; 4]) -> Self {
        Self {
            frame: u16::from_be_bytes([f0, f1]),
            code: u16::from_be_bytes([c0, c1]),
        }
    }
}

impl<'a> Action<'a> {
    fn read(chunk: Reader<'a>, mut record: Reader<'a>) -> Result<Self, Error> {
        Ok(Self {
            offset: record.offset(),
            start: record.u16_be()?,
            frame_count: record.u16_be()?,
            kind: record.u16_be()?,
            distance: record.u16_be()?,
            events: list(follow(&mut record, chunk)?, END_MARK)?,
        })
    }

    /// Where it starts on the model's timeline: at most 4,095.
    pub const fn first_frame(&self) -> u16 {
        self.start & ((1 << FRAME_BITS) - 1)
    }

    /// The number of frames, the first and the last included. Actions may share frames.
    pub const fn frame_count(&self) -> u16 {
        self.frame_count
    }

    /// Whether its keys are in an x8an file or a packed clip, and not in the model's own tracks.
    pub const fn is_external(&self) -> bool {
        self.start >> FRAME_BITS & 1 != 0
    }

    /// The three bits stored above the external one. They are zero in the files seen.
    pub const fn spare_bits(&self) -> u8 {
        (self.start >> (FRAME_BITS + 1)) as u8
    }

    /// Its role. Reportedly `0x00` is idle, `0x10` hit, `0x20` block and `0x70` attack.
    pub const fn kind(&self) -> u16 {
        self.kind
    }

    /// Reportedly the distance to keep from the opponent.
    pub const fn distance(&self) -> u16 {
        self.distance
    }

    /// Its events in stored order, which is not always that of their frames.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event> + Clone + use<'a> {
        self.events.iter().map(Event::read)
    }
}

impl<'a> Actions<'a> {
    pub(super) fn read(chunk: Reader<'a>, table: Reader<'a>) -> Result<Self, Error> {
        let count = list::<RECORD_LEN, 2>(table, END_MARK)?.len();
        let actions = Self {
            chunk,
            table,
            count,
        };
        // Without a budget, actions that share one long list would take quadratic time.
        let mut room = chunk.rest().len();
        for index in 0..count {
            let action = actions.read_one(index)?;
            room = (room.checked_sub(action.events.len()))
                .ok_or(Fault::TooManyEvents.at(action.offset))?;
        }
        Ok(actions)
    }

    pub(super) fn get(&self, index: usize) -> Option<Action<'a>> {
        (index < self.count).then(|| self.read_one(index).ok())?
    }

    fn read_one(&self, index: usize) -> Result<Action<'a>, Error> {
        Action::read(self.chunk, self.table.ahead(index * RECORD_LEN)?)
    }
}
