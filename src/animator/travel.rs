//! Root motion: taking a bone's way over the ground out of the pose.

use crate::embedded::Playback;
use crate::math::scalar::lerp;
use crate::math::vector::{self, Vector};
use crate::math::{Angle, Axis, quaternion};
use crate::playback::Step;
use crate::{Error, Position, Saturation, Seam, Skeleton, Transform};
use fixed::types::I16F16;

/// A move over the ground, in the character's own space before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Travel {
    /// How far the character moved. Nothing of it is along the up axis.
    pub translation: [I16F16; 3],
    /// How far it then turned about the up axis.
    pub turn: Angle,
}

/// What one step of a clip gave.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Outcome {
    pub(super) saturation: Saturation,
    pub(super) travel: Travel,
}

/// Which motion is taken out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ground<'a> {
    skeleton: Skeleton<'a>,
    bone: usize,
    up: Axis,
    takes_turn: bool,
    /// [`Ground::follow`], by a pointer so that only programs that ask for it link it.
    pub(super) follow: Follow,
}

type Follow = fn(
    &Ground<'_>,
    &mut Playback<'_>,
    &mut Option<Path>,
    &Step,
    &mut [u32],
    &mut [Transform],
) -> Result<Outcome, Error>;

/// The travel of one clip, measured from its first frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Path {
    /// The bone in model space on the first frame.
    first: Transform,
    end: Travel,
    /// From the last frame across an open seam, which goes on as the interval before it did.
    seam: Travel,
    latest: (Position, Travel),
}

/// One step's arithmetic.
struct Tracker<'g, 'p, 'a> {
    ground: &'g Ground<'g>,
    playback: &'p mut Playback<'a>,
    scratch: &'p mut [u32],
    pose: &'p mut [Transform],
    saturation: Saturation,
}

impl Travel {
    pub(super) const NONE: Self = Self {
        translation: [I16F16::ZERO; 3],
        turn: Angle::ZERO,
    };

    /// The same move as a transform, for a character with this `up` axis. To move the character,
    /// [`compose`](Transform::compose) its place in the world with it.
    pub fn to_transform(&self, up: Axis) -> Transform {
        Transform {
            rotation: quaternion::about(up, self.turn),
            translation: self.translation,
            ..Transform::IDENTITY
        }
    }

    /// `weight` / 2¹⁶ of the way to `other`.
    pub(super) fn lerp(mut self, other: &Self, weight: u32) -> Self {
        for (from, to) in self.translation.iter_mut().zip(other.translation) {
            *from = I16F16::from_bits(lerp(from.to_bits(), to.to_bits(), weight));
        }
        let turn = lerp(
            self.turn.to_bits().into(),
            other.turn.to_bits().into(),
            weight,
        );
        Self {
            turn: Angle::from_bits(turn as i16),
            ..self
        }
    }
}

impl<'a> Ground<'a> {
    pub(super) fn new(skeleton: Skeleton<'a>, bone: usize, up: Axis, takes_turn: bool) -> Self {
        Self {
            skeleton,
            bone,
            up,
            takes_turn,
            follow,
        }
    }
}

/// Writes the pose at the end of `step` without its travel, and gives the step's travel.
fn follow(
    ground: &Ground<'_>,
    playback: &mut Playback<'_>,
    path: &mut Option<Path>,
    step: &Step,
    scratch: &mut [u32],
    pose: &mut [Transform],
) -> Result<Outcome, Error> {
    let mut tracker = Tracker {
        ground,
        playback,
        scratch,
        pose,
        saturation: Saturation::InRange,
    };
    let path = match path {
        Some(path) => path,
        None => path.insert(tracker.survey()?),
    };
    if path.latest.0 != step.from() {
        tracker.visit(path, step.from())?;
    }
    let before = path.latest.1;
    let sampled = tracker.visit(path, step.to())?;
    let lap = tracker.then(&path.end, &path.seam);
    let laps = tracker.repeated(lap, step.signed_loops());
    let after = tracker.then(&laps, &path.latest.1);
    let travel = tracker.between(&before, &after);
    tracker.take_out(&sampled)?;
    Ok(Outcome {
        saturation: tracker.saturation,
        travel,
    })
}

impl Tracker<'_, '_, '_> {
    fn survey(&mut self) -> Result<Path, Error> {
        let timeline = self.playback.clip.timeline;
        let first = self.sample(Position::START)?;
        let before_end = match timeline.seam {
            Seam::Open => Position::at_frame(timeline.end().frame().saturating_sub(1)),
            Seam::Closed => timeline.end(),
        };
        let (before_end, end) = (
            self.measure(&first, before_end)?,
            self.measure(&first, timeline.end())?,
        );
        let seam = self.between(&before_end, &end);
        Ok(Path {
            first,
            end,
            seam,
            latest: (Position::START, Travel::NONE),
        })
    }

    /// Samples `at` and notes how far the path has come there. Gives the travel that the pose
    /// holds, which across an open seam is on its way back to the start.
    fn visit(&mut self, path: &mut Path, at: Position) -> Result<Travel, Error> {
        let sampled = self.measure(&path.first, at)?;
        let reached = match at
            .frame()
            .checked_sub(self.playback.clip.timeline.end().frame())
        {
            None => sampled,
            Some(0) => self.then(
                &path.end,
                &Travel::NONE.lerp(&path.seam, at.fraction() >> 16),
            ),
            Some(_) => self.then(&path.end, &path.seam),
        };
        path.latest = (at, reached);
        Ok(sampled)
    }

    /// The bone in model space at `at`.
    fn sample(&mut self, at: Position) -> Result<Transform, Error> {
        self.saturation |= self.playback.sample(self.scratch, at, self.pose)?;
        self.placed(self.ground.bone)
    }

    fn placed(&mut self, bone: usize) -> Result<Transform, Error> {
        let placed = self.ground.skeleton.model_transform(self.pose, bone)?;
        Ok(self.keep(placed))
    }

    /// The move that takes the bone from `first` to where it is at `at`, seen from above.
    fn measure(&mut self, first: &Transform, at: Position) -> Result<Travel, Error> {
        let (now, up) = (self.sample(at)?, self.ground.up);
        let change = quaternion::multiply(now.rotation, quaternion::conjugate(first.rotation));
        let turn = if self.ground.takes_turn {
            quaternion::twist(change, up)
        } else {
            Angle::ZERO
        };
        let carried = self.turned(turn, first.translation);
        let mut translation = vector::subtract(&now.translation, &carried, &mut self.saturation);
        for (part, _) in translation
            .iter_mut()
            .zip(up.signs())
            .filter(|&(_, sign)| sign != 0)
        {
            *part = I16F16::ZERO;
        }
        Ok(Travel { translation, turn })
    }

    /// Moves the bone back by `travel`, and with it every other root, such as FF7's weapon.
    fn take_out(&mut self, travel: &Travel) -> Result<(), Error> {
        let Ground {
            skeleton, bone, up, ..
        } = *self.ground;
        let back = self.between(travel, &Travel::NONE).to_transform(up);
        let own_root = core::iter::successors(Some(bone), |&bone| skeleton.parent(bone)).last();
        let mut in_parent = back;
        if let Some(parent) = skeleton.parent(bone) {
            let parent = self.placed(parent)?;
            let (undo, moved) = (
                self.keep(parent.inverse()),
                back.then(&parent, &mut self.saturation),
            );
            in_parent = Transform {
                scale: back.scale,
                ..undo.then(&moved, &mut self.saturation)
            };
        }
        for (number, local) in self.pose.iter_mut().enumerate() {
            if number == bone {
                *local = in_parent.then(local, &mut self.saturation);
            } else if skeleton.parent(number).is_none() && Some(number) != own_root {
                *local = back.then(local, &mut self.saturation);
            }
        }
        Ok(())
    }

    /// One move and then the `next`, which starts where the first ended.
    fn then(&mut self, first: &Travel, next: &Travel) -> Travel {
        let further = self.turned(first.turn, next.translation);
        Travel {
            translation: vector::add(&first.translation, &further, &mut self.saturation),
            turn: first.turn + next.turn,
        }
    }

    /// The move from the end of one to the end of another.
    fn between(&mut self, from: &Travel, to: &Travel) -> Travel {
        let way = vector::subtract(&to.translation, &from.translation, &mut self.saturation);
        Travel {
            translation: self.turned(-from.turn, way),
            turn: to.turn - from.turn,
        }
    }

    /// `lap` made `count` times, or undone that often if the count is negative.
    fn repeated(&mut self, lap: Travel, count: i64) -> Travel {
        let mut doubled = if count < 0 {
            self.between(&lap, &Travel::NONE)
        } else {
            lap
        };
        let (mut sum, mut count) = (Travel::NONE, count.unsigned_abs());
        while count != 0 {
            if count % 2 == 1 {
                sum = self.then(&sum, &doubled);
            }
            count /= 2;
            if count != 0 {
                doubled = self.then(&doubled, &doubled);
            }
        }
        sum
    }

    fn turned(&mut self, turn: Angle, vector: Vector) -> Vector {
        if turn == Angle::ZERO {
            return vector;
        }
        self.keep(quaternion::rotate(
            quaternion::about(self.ground.up, turn),
            vector,
        ))
    }

    fn keep<T>(&mut self, (value, saturation): (T, Saturation)) -> T {
        self.saturation |= saturation;
        value
    }
}

#[cfg(feature = "defmt")]
log_as! {
    [] Travel: |it| ("translation {} turn {}", it.translation.map(crate::Decimal), it.turn),
}
