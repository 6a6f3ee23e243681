//! Quantising motion for a skeleton that the format can express.

use super::{Angles, Clip, Fault, Key, Translation, angles};
use crate::{Deviation, Error, Fitted, Motion, Rig, Trs};
use alloc::{format, string::String, vec, vec::Vec};
use glam::DVec3;
use ossicle::ff7::DEFAULT_RATE;

/// How closely to fit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// With a bound, the coarsest key that keeps it is chosen. With none, a new clip gets the
    /// finest key and an edited one keeps its own.
    pub max_error: Option<f64>,
    /// How far from each bone the error is measured. The default is 32 units, about a hand.
    pub shell_distance: f64,
}

/// What an edit changed. The rest keeps its stored values on the frames that the clip had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touched<'a> {
    /// Whether it changed the root's translation.
    pub translation: bool,
    /// For each bone, whether it changed the rotation. Bones past the end were changed.
    pub rotations: &'a [bool],
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_error: None,
            shell_distance: 32.0,
        }
    }
}

/// Quantises the root's translation and every bone's rotation. Other translations and all scales
/// are those of `rig`, and count toward the error where `motion` has others.
///
/// Each rotation is within √3/2 of a step, and takes the angles nearest to the frame before,
/// through gimbal lock too. A clip that would pass 65,535 bytes gets a coarser key, and a sentence
/// in `notes` says so.
///
/// # Errors
/// [`Fault::ClipTooLong`], [`Fault::OutOfRange`], [`Fault::BoundNotMet`], or as [`Motion::check`].
pub fn fit(
    rig: &Rig,
    motion: &Motion,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Fitted<Clip>, Error> {
    motion.check(rig)?;
    let measure = |clip: &Clip| deviation(rig, motion, clip, options);
    fit_measuring(motion, options, notes, measure)
}

/// As [`fit`], for a checked motion whose error is measured in another way.
pub(super) fn fit_measuring(
    motion: &Motion,
    options: &Options,
    notes: &mut Vec<String>,
    measure: impl Fn(&Clip) -> Deviation,
) -> Result<Fitted<Clip>, Error> {
    let quantize = |key| quantize(motion, key, None);
    choose_key(Key::Zero, Key::Four, options, notes, quantize, measure)
}

impl Clip {
    /// As [`fit`], for an edit of this clip of any length. What was not `touched` keeps its stored
    /// values, unless the key has to be lowered.
    ///
    /// # Errors
    /// As for [`fit`].
    pub fn refit(
        &self,
        rig: &Rig,
        motion: &Motion,
        touched: Touched<'_>,
        options: &Options,
        notes: &mut Vec<String>,
    ) -> Result<Fitted<Self>, Error> {
        motion.check(rig)?;
        let quantize = |key| {
            let clip = quantize(motion, key, Some((self, touched)))?;
            Ok(self.replaced_by(clip.with_key(key)))
        };
        let measure = |clip: &Self| deviation(rig, motion, clip, options);
        // A bound must not coarsen the bones that were left alone.
        choose_key(self.key, self.key, options, notes, quantize, measure)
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
    options: &Options,
    notes: &mut Vec<String>,
    quantize: impl Fn(Key) -> Result<Clip, Error>,
    measure: impl Fn(&Clip) -> Deviation,
) -> Result<Fitted<Clip>, Error> {
    if options.max_error.is_some() {
        let keys = Key::ALL.into_iter().rev().filter(|&key| key <= coarsest);
        let fitted = choose_among(keys, options, quantize, measure)?;
        return fitted.ok_or(Fault::BoundNotMet.into());
    }
    if let Some(fitted) = choose_among([usual], options, &quantize, &measure)? {
        return Ok(fitted);
    }
    let coarser = Key::ALL.into_iter().filter(|&key| key > usual);
    let fitted = choose_among(coarser, options, quantize, measure)?.ok_or(Fault::ClipTooLong)?;
    let [from, to] = [usual, fitted.clip.key].map(|key| 1 << key.angle_bits());
    notes.push(format!(
        "the precision of every angle was lowered from {from} to {to} steps a turn, \
         to keep the clip within 65,535 bytes"
    ));
    Ok(fitted)
}

/// The clip at the first of `keys` that fits and keeps the bound.
fn choose_among(
    keys: impl IntoIterator<Item = Key>,
    options: &Options,
    quantize: impl Fn(Key) -> Result<Clip, Error>,
    measure: impl Fn(&Clip) -> Deviation,
) -> Result<Option<Fitted<Clip>>, Error> {
    for key in keys {
        let clip = quantize(key)?;
        if clip.fits() {
            let deviation = measure(&clip);
            if (options.max_error).is_none_or(|bound| deviation.distance <= bound) {
                return Ok(Some(Fitted { clip, deviation }));
            }
        }
    }
    Ok(None)
}

fn deviation(rig: &Rig, motion: &Motion, clip: &Clip, options: &Options) -> Deviation {
    Deviation::between(rig, motion, &clip.to_motion(rig), options.shell_distance)
}

fn quantize(motion: &Motion, key: Key, edit: Option<(&Clip, Touched<'_>)>) -> Result<Clip, Error> {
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
            Some(((translation, _), touched)) if !touched.translation => translation,
            _ => whole_units(pose[0].translation).map_err(|e| e.at_bone(0).at_frame(frame))?,
        });
        for (bone, (track, transform)) in tracks.iter_mut().zip(pose).enumerate() {
            let angles = stored.and_then(|((_, angles), _)| angles.get(bone).copied());
            let is_kept = stored.is_some_and(|(_, t)| t.rotations.get(bone) == Some(&false));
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
        return Err(Fault::OutOfRange.into());
    }
    Ok(whole.map(|value| value as i16))
}
