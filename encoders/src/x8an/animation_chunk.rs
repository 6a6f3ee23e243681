//! The chunk of a model that holds its actions, their events and its keys.

use super::channel::frame_number;
use super::writer::Writer;
use super::{Clip, Event, Fault};
use crate::{Error, Motion};
use alloc::vec::Vec;
use core::ops::RangeInclusive;
use ossicle::math::sgl::Fixed;
use ossicle::x8an as view;

const END_MARK: u16 = 0xFFFF;
const FRAME_BITS: u32 = 12;

/// One thing that a model does. [`view::Action`] explains the fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Action {
    /// At most 4,095.
    pub first_frame: u16,
    /// The first and the last included.
    pub frame_count: u16,
    /// Whether its keys are elsewhere.
    pub is_external: bool,
    /// At most 7.
    pub spare_bits: u8,
    /// Its role.
    pub kind: u16,
    /// The distance to keep.
    pub distance: u16,
    /// On frames of the model's timeline, below 65,535, in any order.
    pub events: Vec<Event>,
}

/// All of a model's animation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnimationChunk {
    /// A box around the model.
    pub bounds: [Fixed; 6],
    /// In table order.
    pub actions: Vec<Action>,
    /// The keys of every action that is not external.
    pub clip: Clip,
    /// The keys of each external action in order, or none if they are in an x8an file. They are
    /// stored [packed](Clip::pack), in the chunks that follow this one.
    pub packed_clips: Vec<Clip>,
}

impl Action {
    /// Copies an action and its events.
    pub fn decode(action: view::Action<'_>) -> Self {
        Self {
            first_frame: action.first_frame(),
            frame_count: action.frame_count(),
            is_external: action.is_external(),
            spare_bits: action.spare_bits(),
            kind: action.kind(),
            distance: action.distance(),
            events: action.events().collect(),
        }
    }

    /// Gives it the length of `motion`, which is its new one. Each event stays with the pose that it
    /// was on, or moves to the nearest that is left.
    ///
    /// # Errors
    /// [`Fault::FrameOutOfRange`].
    pub fn follow(&mut self, motion: &Motion) -> Result<(), Error> {
        let (first, frame_count) = (
            usize::from(self.first_frame),
            frame_number(motion.frame_count())?,
        );
        if frame_count < self.frame_count || motion.is_rearranged() {
            for event in self
                .events
                .iter_mut()
                .filter(|it| usize::from(it.frame) >= first)
            {
                event.frame =
                    frame_number(first + motion.frame_showing(usize::from(event.frame) - first))?;
            }
        }
        if motion.is_rearranged() {
            self.events.sort_by_key(|event| event.frame);
        }
        self.frame_count = frame_count;
        Ok(())
    }

    /// Whether one of its events is on a part that `motion` leaves out.
    pub fn loses_frames_of_events(&self, motion: &Motion) -> bool {
        let [a, b] = [0, motion.frame_count().saturating_sub(1)].map(|it| motion.source_frame(it));
        let mut frames = self
            .events
            .iter()
            .filter_map(|it| it.frame.checked_sub(self.first_frame));
        frames.any(|frame| {
            frame < self.frame_count && !(a.min(b)..=a.max(b)).contains(&usize::from(frame))
        })
    }

    /// The frames of the model's own keys that it plays, if any.
    pub(super) fn embedded_frames(&self) -> Option<RangeInclusive<u16>> {
        self.frames().filter(|_| !self.is_external)
    }

    pub(super) fn frames(&self) -> Option<RangeInclusive<u16>> {
        let intervals = self.frame_count.checked_sub(1)?;
        Some(self.first_frame..=self.first_frame.saturating_add(intervals))
    }

    /// Gives its start and its events the frames that `renumber` says.
    pub(super) fn renumber(&mut self, renumber: impl Fn(usize) -> usize) -> Result<(), Error> {
        let events = self.events.iter_mut().map(|event| &mut event.frame);
        for frame in events.chain([&mut self.first_frame]) {
            *frame = frame_number(renumber((*frame).into()))?;
        }
        Ok(())
    }

    /// The first frame with the bits above it, for the action numbered `number`.
    fn start(&self, number: usize) -> Result<u16, Fault> {
        if self.first_frame >> FRAME_BITS != 0 {
            return Err(Fault::ActionOutOfRange(number));
        }
        let flags = u32::from(self.spare_bits) << 1 | u32::from(self.is_external);
        let start = u16::try_from(flags << FRAME_BITS | u32::from(self.first_frame)).ok();
        (start.filter(|&start| start != END_MARK)).ok_or(Fault::SpareBits(number))
    }
}

impl AnimationChunk {
    /// Copies a model's actions and keys.
    ///
    /// # Errors
    /// As [`Clip::decode`] and [`Clip::unpack`].
    pub fn decode(model: view::Model<'_>) -> Result<Self, Error> {
        Ok(Self {
            bounds: model.bounds(),
            actions: model.actions().map(Action::decode).collect(),
            clip: Clip::decode(model.clip())?,
            packed_clips: (model.packed_clips().map(Clip::unpack)).collect::<Result<_, _>>()?,
        })
    }

    /// The chunk as the game's tools lay it out.
    ///
    /// # Errors
    /// As [`Clip::encode`], [`Fault::ActionOutOfRange`], [`Fault::SpareBits`], or
    /// [`Fault::FrameOutOfRange`] for an event.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let mut out = Writer::default();
        out.fixed(self.bounds);
        let bone_table = out.pointer();
        let mut event_lists = Vec::new();
        for (number, action) in self.actions.iter().enumerate() {
            let start = action.start(number)?;
            out.halves([start, action.frame_count, action.kind, action.distance]);
            event_lists.push((out.pointer(), &action.events));
        }
        out.halves([END_MARK, 0]);
        for (pointer, events) in event_lists {
            if events.iter().any(|event| event.frame == END_MARK) {
                return Err(Error::from(Fault::FrameOutOfRange).at_frame(END_MARK.into()));
            }
            out.resolve(pointer);
            out.halves(events.iter().flat_map(|event| [event.frame, event.code]));
            out.halves([END_MARK]);
        }
        out.align(4, 0);
        self.clip.write(&mut out, bone_table)?;
        out.finish()
    }
}
