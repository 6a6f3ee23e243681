//! Changing one action on a timeline that it shares with others, which keep their motion.

use super::channel::{Channel, Value, each_channel, frame_number};
use super::{AnimationChunk, Clip, Fault};
use crate::{Edit, Error, Fitted};
use core::ops::RangeInclusive;

/// Where an action's new keys go, and what that does to the frames around them.
struct Opening {
    /// The frames that are replaced.
    old: RangeInclusive<u16>,
    /// The frames that replace them.
    new: RangeInclusive<u16>,
    /// Where the old last frame goes, and later frames after it. It is one past the new last frame
    /// if the next action needs the old pose.
    resumes_at: u16,
    /// The last frame of the action before, and the first of the action after.
    neighbours: [Option<u16>; 2],
}

impl AnimationChunk {
    /// As [`Clip::refit`], for the action numbered `action`.
    ///
    /// No other action's motion changes. Later actions and their events move to make room, by a
    /// frame more for each shared end whose pose changed; external ones stay, so that they still
    /// pair. An action that overlaps another moves to the timeline's end. Its own events
    /// [follow](super::Action::follow) the new motion. A packed
    /// action has a clip of its own, and moves nothing.
    ///
    /// # Errors
    /// As [`Clip::refit`], or [`Fault::ActionNotEmbedded`].
    pub fn refit(&self, action: usize, edit: &Edit<'_>) -> Result<Fitted<Self>, Error> {
        if let Some(packed) = self.packed_clip_of(action) {
            return self.refit_packed(action, packed, edit);
        }
        let keys = (self.clip).refit_frames(&self.embedded_frames(action)?, edit)?;
        let mut changed = self.clone();
        // Placing needs the action's old length.
        let mut followed = self.actions[action].clone();
        followed.follow(edit.motion)?;
        changed.actions[action].events = followed.events;
        changed.place(action, keys.clip)?;
        Ok(Fitted::new(changed, keys.deviation))
    }

    /// Makes `keys`, which count from 0, those of the action numbered `number`.
    pub(super) fn place(&mut self, number: usize, mut keys: Clip) -> Result<(), Error> {
        let opening = self.opening(number, &mut keys)?;
        keys.renumber(|frame| frame + usize::from(*opening.new.start()))?;
        for (index, (bone, new)) in self.clip.bones.iter_mut().zip(&mut keys.bones).enumerate() {
            let at_bone = |error: Error| error.at_bone(index);
            each_channel!(old in bone, new in new => opening.fill(&mut old, &mut new).map_err(at_bone)?);
        }
        for (index, action) in self.actions.iter_mut().enumerate() {
            if index == number {
                let (old_first, new) = (usize::from(action.first_frame), &opening.new);
                let [first, last] = [new.start(), new.end()].map(|&end| usize::from(end));
                action.renumber(|frame| (frame + first).saturating_sub(old_first).min(last))?;
                action.frame_count = frame_number(new.len())?;
            } else if action
                .embedded_frames()
                .is_some_and(|frames| opening.precedes(&frames))
            {
                action.renumber(|frame| opening.moved(frame))?;
            }
        }
        Ok(())
    }

    pub(super) fn embedded_frames(&self, action: usize) -> Result<RangeInclusive<u16>, Error> {
        let frames = self
            .actions
            .get(action)
            .and_then(|action| action.embedded_frames());
        frames.ok_or(Fault::ActionNotEmbedded(action).into())
    }

    fn opening(&mut self, number: usize, keys: &mut Clip) -> Result<Opening, Error> {
        let others = (self.actions.iter().enumerate())
            .filter_map(|(index, action)| action.embedded_frames().filter(|_| index != number));
        let mut old = self.embedded_frames(number)?;
        if others
            .clone()
            .any(|other| other.end() > old.start() && other.start() < old.end())
        {
            let ends = others
                .clone()
                .chain(self.clip.frames())
                .map(|frames| *frames.end());
            let free = frame_number(usize::from(ends.max().unwrap_or(0)) + 1)?;
            old = free..=free;
        }
        let (earlier, later) = (others.clone().map(|it| *it.end()), others);
        let neighbours = [
            earlier.filter(|end| end <= old.start()).max(),
            later
                .filter(|it| it.end() > old.start())
                .map(|it| *it.start())
                .min(),
        ];
        let intervals = keys.frames().map_or(0, |frames| *frames.end());
        let mut parts = |neighbour: Option<u16>, old_end: u16, new_end: u16| {
            usize::from(
                neighbour == Some(old_end) && !same_pose(&mut self.clip, old_end, keys, new_end),
            )
        };
        let first = usize::from(*old.start()) + parts(neighbours[0], *old.start(), 0);
        let last = first + usize::from(intervals);
        Ok(Opening {
            new: frame_number(first)?..=frame_number(last)?,
            resumes_at: frame_number(last + parts(neighbours[1], *old.end(), intervals))?,
            old,
            neighbours,
        })
    }
}

impl Opening {
    fn precedes(&self, frames: &RangeInclusive<u16>) -> bool {
        frames.end() > self.old.start()
    }

    /// Where a frame from the old end onward goes.
    fn moved(&self, frame: usize) -> usize {
        (frame + usize::from(self.resumes_at)).saturating_sub((*self.old.end()).into())
    }

    fn fill<V: Value>(
        &self,
        old: &mut Channel<'_, V>,
        new: &mut Channel<'_, V>,
    ) -> Result<(), Error> {
        let stays = self.old == self.new && self.resumes_at == *self.old.end();
        if stays
            && self
                .old
                .clone()
                .all(|frame| old.value_at(frame) == new.value_at(frame))
        {
            return Ok(());
        }
        self.neighbours
            .into_iter()
            .flatten()
            .for_each(|frame| old.pin(frame));
        new.pin(*self.new.start());
        new.pin(*self.new.end());
        let mut keys = old.keys.clone();
        keys.retain(|key| key.frame < *self.new.start());
        keys.append(new.keys);

        let resumes = |frame: u16| self.moved(frame.into()) > usize::from(*self.new.end());
        old.keys.retain(|key| resumes(key.frame));
        old.renumber(|frame| self.moved(frame))?;
        old.keys.splice(..0, keys);
        Ok(())
    }
}

fn same_pose(a: &mut Clip, a_frame: u16, b: &mut Clip, b_frame: u16) -> bool {
    let mut same = true;
    for (a, b) in a.bones.iter_mut().zip(&mut b.bones) {
        each_channel!(x in a, y in b => same &= x.value_at(a_frame) == y.value_at(b_frame));
    }
    same
}
