//! The same motion on more frames. Keys only move apart, so no value is rounded again.

use super::channel::{Channel, Value, each_channel, frame_number};
use super::{AnimationChunk, Clip, Fault, Key};
use crate::{Cause, Error, Retimed};
use core::num::NonZeroU16;
use ossicle::Seam;

impl Clip {
    /// The clip with every key on `factor` times its frame.
    ///
    /// The game's loops end on their first pose, which is [`Seam::Closed`]. With [`Seam::Open`] the
    /// clip also gains `factor` − 1 frames that lead from its last pose toward its first.
    ///
    /// # Errors
    /// [`Cause::BadRate`] for a factor of zero; [`Fault::KeysOutOfOrder`] or
    /// [`Fault::FrameOutOfRange`], with the bone and frame.
    pub fn retimed(&self, factor: u32, seam: Seam) -> Result<Retimed<Self>, Error> {
        let factor = narrow(factor)?;
        self.check_order()?;
        let mut clip = self.clone();
        clip.renumber(|frame| frame * usize::from(factor.get()))?;
        if seam == Seam::Open {
            clip.lead_back(factor)?;
        }
        Ok(Retimed::new(clip))
    }

    fn lead_back(&mut self, factor: NonZeroU16) -> Result<(), Error> {
        let Some((first, last)) = self.frames().map(|frames| frames.into_inner()) else {
            return Ok(());
        };
        let end = frame_number(usize::from(last) + usize::from(factor.get() - 1))?;
        for bone in &mut self.bones {
            each_channel!(channel in bone => lead_back(&mut channel, [first, last, end]));
        }
        self.span(&(first..=end));
        Ok(())
    }
}

impl AnimationChunk {
    /// As [`Clip::retimed`] for every action, with its events and any packed clip. Other external
    /// actions still pair with their clips once those are retimed in the same way.
    ///
    /// # Errors
    /// As [`Clip::retimed`].
    pub fn retimed(&self, factor: u32, seam: Seam) -> Result<Retimed<Self>, Error> {
        let mut chunk = Self {
            bounds: self.bounds,
            actions: self.actions.clone(),
            clip: self.clip.retimed(factor, Seam::Closed)?.clip,
            packed_clips: (self.packed_clips.iter())
                .map(|clip| Ok(clip.retimed(factor, seam)?.clip))
                .collect::<Result<_, Error>>()?,
        };
        let factor = narrow(factor)?;
        let scaled = |frames: usize| frames * usize::from(factor.get());
        for action in &mut chunk.actions {
            action.renumber(scaled)?;
            action.frame_count = frame_number(match usize::from(action.frame_count) {
                0 => 0,
                frames if action.is_external && seam == Seam::Open => scaled(frames),
                frames => scaled(frames - 1) + 1,
            })?;
        }
        if seam == Seam::Open && factor > NonZeroU16::MIN {
            for number in 0..chunk.actions.len() {
                if let Ok(frames) = chunk.embedded_frames(number) {
                    let mut keys = chunk.clip.excerpt(&frames)?;
                    keys.lead_back(factor)?;
                    chunk.place(number, keys)?;
                }
            }
        }
        Ok(Retimed::new(chunk))
    }
}

fn narrow(factor: u32) -> Result<NonZeroU16, Error> {
    let factor = u16::try_from(factor).or(Err(Fault::FrameOutOfRange))?;
    NonZeroU16::new(factor).ok_or(Cause::BadRate.into())
}

/// Adds a key on each frame after `last` up to `end`, one frame short of the pose on `first`.
fn lead_back<V: Value>(channel: &mut Channel<'_, V>, [first, last, end]: [u16; 3]) {
    let (from, to) = (channel.value_at(last), channel.value_at(first));
    if from == to {
        return;
    }
    channel.pin(last);
    let steps = end - last;
    channel.keys.extend((1..=steps).map(|step| {
        let real = V::blend(from, to, f64::from(step) / (f64::from(steps) + 1.0));
        Key {
            frame: last + step,
            value: V::quantize(real).unwrap_or(from),
        }
    }));
}
