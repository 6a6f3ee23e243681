//! The same motion at a multiple of the frame rate.

use super::clip::nearest_turn;
use super::fit::coarsened;
use super::writer::within_half_turn;
use super::{Angles, Clip, Fault, Key, Translation, angles};
use crate::{Cause, Error, Note, Retimed};
use alloc::vec::Vec;
use glam::DVec3;
use ossicle::Seam;

/// A stream of 65,535 bytes holds fewer values than bits.
const MOST_VALUES: usize = 8 * u16::MAX as usize;
const HALF_TURN: i16 = 2048;
/// A new frame strays by up to one step of this key, if that keeps the next old one's numbers.
const LONGEST_DETOUR: Key = Key::Four;

impl Clip {
    /// The clip with frame i as frame i × `factor`, and new frames along the shortest rotations
    /// between. With [`Seam::Open`], it also gains frames from the last to the first.
    ///
    /// New frames get the finest key that fits, and are within √3/2 of a step. Where old angles
    /// leap by about half a turn, a new frame may stray by 1/256 of a turn so that they keep their
    /// numbers; failing that, they come back whole turns away. That and a key coarser than
    /// [`Key::Zero`] are told in the notes.
    ///
    /// # Errors
    /// [`Cause::BadRate`] for a factor of zero, or [`Fault::ClipTooLong`] if it fits at no key that
    /// leaves the old frames as they are.
    pub fn retimed(&self, factor: u32, seam: Seam) -> Result<Retimed<Self>, Error> {
        if factor == 0 {
            return Err(Cause::BadRate.into());
        }
        let (factor, loops) = (factor as usize, seam == Seam::Open);
        let intervals = self.frame_count().saturating_sub(usize::from(!loops));
        if factor == 1 || intervals == 0 {
            return Ok(Retimed::new(self.clone()));
        }
        let frame_count = intervals.saturating_mul(factor);
        if frame_count.saturating_mul(3 * self.bone_count()) > MOST_VALUES {
            return Err(Fault::ClipTooLong.into());
        }
        let coarsest = self.lossless_key();
        for key in Key::ALL.into_iter().filter(|&key| key <= coarsest) {
            let clip = self.subdivided(factor, loops, key)?;
            if !clip.fits() {
                continue;
            }
            let mut notes = Vec::from_iter((key != Key::Zero).then(|| coarsened(key)));
            if !clip.frames().step_by(factor).eq(self.frames()) {
                notes.push(Note::AnglesWrapped);
            }
            let clip = self.replaced_by(clip);
            return Ok(Retimed { clip, notes });
        }
        Err(Fault::ClipTooLong.into())
    }

    fn subdivided(&self, factor: usize, loops: bool, key: Key) -> Result<Self, Error> {
        let (mut translations, mut all_angles) = (Vec::new(), Vec::new());
        let mut following = (self.frames().skip(1)).chain(self.frames().take(loops.into()));
        for (translation, from) in self.frames() {
            translations.push(translation);
            all_angles.extend(from);
            let Some((next_translation, to)) = following.next() else {
                break;
            };
            for weight in (1..factor).map(|part| part as f64 / factor as f64) {
                let place = position(translation).lerp(position(next_translation), weight);
                translations.push(place.round().to_array().map(|value| value as i16));
                for (&from, &to) in from.iter().zip(to) {
                    let previous = all_angles[all_angles.len() - self.bone_count()];
                    all_angles.push(in_between(from, to, weight, previous, key));
                }
            }
        }
        Self::new(translations, all_angles)
    }
}

/// The angles `weight` of the way along the shortest rotation.
fn in_between(from: Angles, to: Angles, weight: f64, previous: Angles, key: Key) -> Angles {
    if from == to {
        return from;
    }
    let rotation = angles::to_rotation(from).slerp(angles::to_rotation(to), weight);
    let to = [0, 1, 2].map(|axis| nearest_turn(to[axis], from[axis]));
    let bridge = |angles: Angles| {
        [0, 1, 2].map(|axis| within_reach(angles[axis], previous[axis], to[axis], key))
    };
    let mut exact = angles::both(rotation, previous, key);
    exact.sort_by_key(|&angles| angles::distance(angles, previous));
    if let Some(&angles) = exact.iter().find(|&&angles| bridge(angles) == angles) {
        return angles;
    }
    // Where the old angles leap by about half a turn, the exact ones may go round the other way,
    // and `to` would come back a whole turn off. Near gimbal lock, Y and Z can make up for each other.
    let nearby = exact.map(bridge).into_iter().flat_map(|angles| {
        [angles::with_best_y, angles::with_best_z].map(|mend| bridge(mend(rotation, angles, key)))
    });
    let errors = nearby.map(|near| (angles::between(angles::to_rotation(near), rotation), near));
    let best = errors.min_by(|a, b| a.0.total_cmp(&b.0));
    let best = best.filter(|&(error, _)| error <= angles::step(LONGEST_DETOUR));
    best.map_or(exact[0], |(_, angles)| angles)
}

/// The angle nearest to `angle` that is one step from both `previous` and `next`.
fn within_reach(angle: i16, previous: i16, next: i16, key: Key) -> i16 {
    let furthest = HALF_TURN - (1 << key.dropped_bits());
    let gap = within_half_turn(next.wrapping_sub(previous));
    let (low, high) = (
        (gap - furthest).max(-HALF_TURN),
        (gap + HALF_TURN).min(furthest),
    );
    let change = within_half_turn(angle.wrapping_sub(previous));
    let miss = |&end: &i16| within_half_turn(end - change).abs();
    previous.wrapping_add(if (low..=high).contains(&change) {
        change
    } else {
        core::cmp::min_by_key(low, high, miss)
    })
}

fn position(translation: Translation) -> DVec3 {
    translation.map(f64::from).into()
}
