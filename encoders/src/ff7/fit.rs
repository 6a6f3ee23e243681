//! Quantising motion for a skeleton that the format can express.

use super::{Angles, Clip, Fault, Key, Translation, angles};
use crate::character::Resampling;
use crate::{Cause, Channels, Deviation, Edit, Error, Fitted, Motion, Note, Rig, Tolerance, Trs};
use alloc::{vec, vec::Vec};
use glam::DVec3;
use ossicle::ff7::DEFAULT_RATE;

/// A stored clip, and the channels of each bone that an edit changed.
type Stored<'a> = (&'a Clip, &'a [Channels<bool>]);

/// Quantises the root's translation and every bone's rotation. Other translations and all scales
/// are those of `rig`, and count toward the error where `motion` has others.
///
/// The motion is resampled to the game's 15 frames a second, which counts toward the error too, and
/// a loop is stored open. Each rotation is within √3/2 of a step, and takes the angles nearest to the frame before,
/// through gimbal lock too. With a largest error, the coarsest key that keeps it is chosen. With
/// none, the finest is, and a note tells if 65,535 bytes force a coarser one.
///
/// # Errors
/// [`Fault::ClipTooLong`], [`Cause::ValueOutOfRange`](crate::Cause::ValueOutOfRange), [`Cause::BoundTooTight`](crate::Cause::BoundTooTight), or as [`Edit::check`].
pub fn fit(rig: &Rig, motion: &Motion, tolerance: Tolerance) -> Result<Fitted<Clip>, Error> {
    tolerance.check()?;
    motion.check(rig)?;
    let frames = resampling(motion, DEFAULT_RATE.to_fixed().to_num())?;
    let shell_distance = tolerance.shell_distance_for(rig);
    let between = |a: &_, b: &_| Deviation::between(rig, a, b, shell_distance);
    let measure = |clip: &Clip| frames.deviation(clip.to_motion(rig), between);
    fit_measuring(&frames.stored, tolerance, measure)
}

/// The frames to store of a checked motion, for a game that plays `rate` of them a second.
pub(super) fn resampling(motion: &Motion, rate: f64) -> Result<Resampling<'_>, Error> {
    Resampling::new(motion, rate, Motion::opened, Fault::ClipTooLong)
}

/// As [`fit`], for frames that are stored as they are, and whose error is measured in another way.
pub(super) fn fit_measuring(
    motion: &Motion,
    tolerance: Tolerance,
    measure: impl Fn(&Clip) -> Deviation,
) -> Result<Fitted<Clip>, Error> {
    let quantize = |key| quantize(motion, key, None);
    choose_key(Key::Zero, Key::Four, tolerance, quantize, measure)
}

impl Clip {
    /// As [`fit`], for an edit of this clip, whose key stays unless a largest error needs a finer
    /// one. What was not touched keeps its stored values, unless the key has to be lowered.
    /// The frames are stored as they come, whatever their rate and seam.
    ///
    /// # Errors
    /// [`Cause::NotTouched`](crate::Cause::NotTouched), or as for [`fit`].
    pub fn refit(&self, edit: &Edit<'_>) -> Result<Fitted<Self>, Error> {
        edit.check()?;
        let picked = edit
            .motion
            .picks(self.frame_count())
            .map(|picks| self.picked(&picks));
        let stored = picked.as_ref().unwrap_or(self);
        if stored.bone_count() == edit.rig.bone_count() {
            edit.check_untouched(|| Ok(stored.to_motion(edit.rig)))?;
        }
        let quantize = |key| {
            let clip = quantize(edit.motion, key, Some((stored, edit.touched)))?;
            Ok(self.replaced_by(clip.with_key(key)))
        };
        let Edit { rig, motion, .. } = *edit;
        let shell_distance = edit.tolerance.shell_distance_for(rig);
        let measure =
            |clip: &Self| Deviation::between(rig, motion, &clip.to_motion(rig), shell_distance);
        // A bound must not coarsen the bones that were left alone.
        choose_key(self.key, self.key, edit.tolerance, quantize, measure)
    }

    /// The values of these frames, in this order.
    fn picked(&self, picks: &[usize]) -> Self {
        let frames = Vec::from_iter(self.frames());
        let frames = picks.iter().filter_map(|&frame| frames.get(frame));
        Self {
            translations: frames.clone().map(|frame| frame.0).collect(),
            angles: frames.flat_map(|frame| frame.1).copied().collect(),
            ..Self::default()
        }
    }

    /// Every frame as transforms of `rig`, at the default rate.
    pub(super) fn to_motion(&self, rig: &Rig) -> Motion {
        let (rate, bone_count) = (DEFAULT_RATE.to_fixed().to_num(), self.bone_count());
        Motion::from_fn(rate, self.frame_count(), bone_count, |frame, bone| {
            let translation = match bone {
                0 => self.translations[frame].map(f64::from).into(),
                _ => rig.bones()[bone].rest.translation,
            };
            let angles = self.angles[frame * bone_count + bone];
            Trs::new(translation, angles::to_rotation(angles))
        })
    }
}

/// Takes the `usual` key, or for a bound the first that keeps it from `coarsest` down.
fn choose_key(
    usual: Key,
    coarsest: Key,
    tolerance: Tolerance,
    quantize: impl Fn(Key) -> Result<Clip, Error>,
    measure: impl Fn(&Clip) -> Deviation,
) -> Result<Fitted<Clip>, Error> {
    let is_bounded = tolerance.max_error.is_some();
    let keys: Vec<Key> = match is_bounded {
        true => (Key::ALL.into_iter().rev().filter(|&key| key <= coarsest)).collect(),
        false => Key::ALL.into_iter().filter(|&key| key >= usual).collect(),
    };
    let mut misses = Vec::new();
    for key in keys {
        let clip = quantize(key)?;
        if !clip.fits() {
            continue;
        }
        let deviation = measure(&clip);
        if tolerance.allows(deviation) {
            let mut fitted = Fitted::new(clip, deviation);
            (fitted.notes).extend((!is_bounded && key != usual).then(|| coarsened(key)));
            return Ok(fitted);
        }
        misses.push(deviation);
    }
    let nearest = (misses.into_iter()).min_by(|a, b| a.distance.total_cmp(&b.distance));
    Err(nearest.map_or(Fault::ClipTooLong.into(), Deviation::too_tight))
}

pub(super) fn coarsened(key: Key) -> Note {
    let steps = 1 << key.angle_bits();
    Note::AnglesCoarsened { steps }
}

fn quantize(motion: &Motion, key: Key, edit: Option<Stored<'_>>) -> Result<Clip, Error> {
    let bone_count = motion.bone_count();
    if !(1..=usize::from(u16::MAX)).contains(&bone_count) {
        return Err(Fault::BadBoneCount(bone_count).into());
    }
    let mut translations = Vec::with_capacity(motion.frame_count());
    let mut all_angles = Vec::with_capacity(motion.frame_count() * bone_count);
    let mut tracks = vec![Track::default(); bone_count];
    let mut stored_frames = edit.iter().flat_map(|(clip, _)| clip.frames());
    for (frame, pose) in motion.poses().enumerate() {
        let stored = stored_frames.next().zip(edit.map(|(_, touched)| touched));
        translations.push(match stored {
            Some(((translation, _), touched)) if !touched[0].translation => translation,
            _ => whole_units(pose[0].translation).map_err(|e| e.at_bone(0).at_frame(frame))?,
        });
        for (bone, (track, transform)) in tracks.iter_mut().zip(pose).enumerate() {
            let angles = stored.and_then(|((_, angles), _)| angles.get(bone).copied());
            let is_kept = stored.is_some_and(|(_, touched)| !touched[bone].rotation);
            all_angles.push(track.advance(transform, angles, is_kept, key));
        }
    }
    Clip::new(translations, all_angles)
}

/// One bone's angles so far.
#[derive(Clone, Copy, Default)]
struct Track {
    previous: Option<Angles>,
    /// Whether some frame has departed from the stored angles.
    has_departed: bool,
}

impl Track {
    fn advance(&mut self, to: &Trs, stored: Option<Angles>, is_kept: bool, key: Key) -> Angles {
        let rotation = to.unit_rotation();
        let still_holds = |&stored: &Angles| {
            angles::between(angles::to_rotation(stored), rotation) <= angles::step(key) / 2.0
        };
        let kept = stored.filter(|stored| is_kept || !self.has_departed && still_holds(stored));
        self.has_departed |= kept.is_none();
        let near = self.previous.or(stored).unwrap_or_default();
        *(self.previous).insert(kept.unwrap_or_else(|| angles::nearest(rotation, near, key)))
    }
}

/// Rounds to nearest.
pub(super) fn whole_units(position: DVec3) -> Result<Translation, Error> {
    let whole = position.round().to_array();
    let range = f64::from(i16::MIN)..=f64::from(i16::MAX);
    if !whole.iter().all(|value| range.contains(value)) {
        return Err(Cause::ValueOutOfRange.into());
    }
    Ok(whole.map(|value| value as i16))
}
