//! The way that a player went in one step, and the events on it.

use crate::math::scalar;
use crate::{Position, Timeline};
use core::iter;
use fixed::types::U32F32;

/// What a [`Player`](super::Player) does at the end of its clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Mode {
    /// Stops on the last frame, or on the first when playing backward.
    Once,
    /// Starts again, across the clip's [`Seam`](crate::Seam).
    Loop,
    /// Turns round on the last frame and on the first.
    PingPong,
}

/// What one call of [`Player::advance`](super::Player::advance) passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Step {
    mode: Mode,
    far_end: Position,
    from: Position,
    to: Position,
    laps: u64,
    starts_backward: bool,
    includes_start: bool,
}

/// A part of a step that passes no end. It includes `to`.
#[derive(Clone, Copy)]
struct Leg {
    from: Position,
    to: Position,
    is_backward: bool,
    includes_start: bool,
}

impl Mode {
    pub(crate) fn far_end(self, timeline: Timeline) -> Position {
        match self {
            Self::Loop => timeline.loop_end(),
            Self::Once | Self::PingPong => timeline.end(),
        }
    }
}

impl Step {
    /// A step that goes nowhere.
    pub(super) fn still(
        timeline: Timeline,
        mode: Mode,
        at: Position,
        includes_start: bool,
    ) -> Self {
        Self {
            mode,
            far_end: mode.far_end(timeline),
            from: at,
            to: at,
            laps: 0,
            starts_backward: false,
            includes_start,
        }
    }

    /// The step that goes `distance` from the same start.
    pub(super) fn travel(mut self, distance: u64, is_backward: bool) -> Self {
        let length = self.far_end.to_fixed().to_bits();
        // Measured from the end that the player is leaving, both directions are alike.
        let facing = |place: u64, is_backward| {
            if is_backward {
                length.saturating_sub(place)
            } else {
                place
            }
        };
        let done = facing(self.from.to_fixed().to_bits(), is_backward);
        // A loop is back on its first frame as soon as it ends. Others stay until they move on.
        let lingers = u64::from(is_backward || self.mode != Mode::Loop);
        let room = length.saturating_sub(done).saturating_add(lingers);
        let done = match distance.checked_sub(room) {
            Some(beyond) if self.mode != Mode::Once && length > 0 && distance > 0 => {
                let (laps, rest) = scalar::divide(beyond >> 32, self.far_end.frame());
                self.laps = laps.saturating_add(1);
                Position::new(rest, beyond as u32).to_fixed().to_bits() + lingers
            }
            _ => done.saturating_add(distance).min(length),
        };
        self.starts_backward = is_backward;
        let to = facing(done, self.is_backward_on(self.laps));
        self.to = Position::from_fixed(U32F32::from_bits(to));
        self
    }

    /// Where the player stood before.
    pub fn from(&self) -> Position {
        self.from
    }

    /// Where the player stands now.
    pub fn to(&self) -> Position {
        self.to
    }

    /// How many times the player started again or turned round.
    pub fn laps(&self) -> u64 {
        self.laps
    }

    /// The `events` whose frames the player reached, once for each time and in that order.
    ///
    /// `frame_of` counts from the clip's start. The list need not be sorted: events on one frame
    /// come in its order. It passes over the list twice, and up to thrice for each event delivered.
    ///
    /// ```
    /// # fn run(player: &mut ossicle::playback::Player<impl ossicle::Sample>) {
    /// let sounds = [(3, "left foot"), (11, "right foot")];
    /// for (_, sound) in player.advance(16_667).events(sounds, |&(frame, _)| frame) {
    ///     println!("{sound}");
    /// }
    /// # }
    /// ```
    pub fn events<I, F>(self, events: I, frame_of: F) -> impl Iterator<Item = I::Item>
    where
        I: IntoIterator<IntoIter: Clone>,
        F: Fn(&I::Item) -> u32,
    {
        let events = events.into_iter();
        // A short clip at a huge rate makes millions of laps, which must not be walked for nothing.
        let is_in_clip = |event| frame_of(&event) <= self.far_end.frame();
        let last_lap = if events.clone().any(is_in_clip) {
            self.laps
        } else {
            0
        };
        let (mut lap, mut delivered) = (0, None);
        iter::from_fn(move || {
            while lap <= last_lap {
                let leg = self.leg(lap);
                let next = (events.clone().zip(0..=u32::MAX))
                    .filter_map(|(event, index)| {
                        Some(((leg.rank(frame_of(&event))?, index), event))
                    })
                    .filter(|&(order, _)| Some(order) > delivered)
                    .min_by_key(|&(order, _)| order);
                if let Some((order, event)) = next {
                    delivered = Some(order);
                    return Some(event);
                }
                (lap, delivered) = (lap.checked_add(1)?, None);
            }
            None
        })
    }

    /// The loops completed, negative when playing backward.
    pub(crate) fn signed_loops(&self) -> i64 {
        let laps = i64::try_from(self.laps).unwrap_or(i64::MAX);
        match (self.mode, self.starts_backward) {
            (Mode::Loop, false) => laps,
            (Mode::Loop, true) => -laps,
            _ => 0,
        }
    }

    fn is_backward_on(&self, lap: u64) -> bool {
        self.starts_backward != (self.mode == Mode::PingPong && lap % 2 == 1)
    }

    fn leg(&self, lap: u64) -> Leg {
        let is_backward = self.is_backward_on(lap);
        let (entry, exit) = if is_backward {
            (self.far_end, Position::START)
        } else {
            (Position::START, self.far_end)
        };
        let (from, includes_start) = if lap == 0 {
            (self.from, self.includes_start)
        } else {
            // A turning point belongs to the leg that arrived at it.
            (entry, self.mode == Mode::Loop)
        };
        Leg {
            from,
            to: if lap == self.laps { self.to } else { exit },
            is_backward,
            includes_start,
        }
    }
}

impl Leg {
    /// A number that grows along the leg, if `frame` is on it.
    fn rank(&self, frame: u32) -> Option<u32> {
        let at = Position::at_frame(frame);
        let is_within = self.from.min(self.to) <= at && at <= self.from.max(self.to);
        (is_within && (self.includes_start || at != self.from)).then_some(if self.is_backward {
            !frame
        } else {
            frame
        })
    }
}
