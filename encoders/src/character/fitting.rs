//! What every format's `fit`, `refit`, `retimed` and `author` take and give.

use super::{Deviation, Motion, Note, Rig, Trs};
use crate::{Cause, Error};
use alloc::{string::String, vec, vec::Vec};
use glam::DAffine3;

/// More than any format's rounding: in radians, shell distances, or as a factor.
const UNTOUCHED_SLACK: f64 = 0.04;

/// How closely to fit motion. With no largest error, each format's `fit` tells its choice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tolerance {
    /// The largest [`Deviation`] allowed, in the motion's units. A format that can trade error for
    /// size does so up to here, and any that cannot keep it fails.
    pub max_error: Option<f64>,
    /// How far from each bone the error is measured. It stands for the skin, and is
    /// [`Rig::shell_distance`] unless it is given.
    pub shell_distance: Option<f64>,
}

/// Something about each channel of one bone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Channels<T> {
    /// For its translation.
    pub translation: T,
    /// For its rotation.
    pub rotation: T,
    /// For its scale.
    pub scale: T,
}

/// New motion for a stored clip.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Edit<'a> {
    /// The hierarchy in which errors are measured.
    pub rig: &'a Rig,
    /// Every bone of the rig, for any number of frames.
    pub motion: &'a Motion,
    /// For each bone of the rig, the channels that were edited. The others keep their stored values
    /// on the frames that the clip already had, wherever a trim or a reversal has put those.
    pub touched: &'a [Channels<bool>],
    /// For what is quantised again.
    pub tolerance: Tolerance,
}

/// The result of quantising a motion.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fitted<T> {
    /// The values to encode.
    pub clip: T,
    /// Their worst error, measured by decoding them.
    pub deviation: Deviation,
    /// What had to be lowered or adapted.
    pub notes: Vec<Note>,
}

/// The result of multiplying a clip's frame rate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Retimed<T> {
    /// The values to encode.
    pub clip: T,
    /// What had to be lowered or adapted.
    pub notes: Vec<Note>,
}

/// A [`Character`](super::Character) as the files of one format.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Authored {
    /// One file with every clip, or a file for each where the format holds only one.
    pub animations: Vec<Vec<u8>>,
    /// The skeleton's file, where the format keeps it apart from the clips.
    pub model: Option<Vec<u8>>,
    /// Mesh files and their bones, where the format keeps them apart from the skeleton.
    pub meshes: Vec<(usize, Vec<u8>)>,
    /// Texture files, with the names under which the model looks for them beside itself.
    pub textures: Vec<(String, Vec<u8>)>,
    /// For each bone of the character, its number in the written skeleton, which may have more.
    pub bone_numbers: Vec<usize>,
    /// For each bone of the character, its axes in those of its written bone: the written bone's
    /// model-space matrix times this is the character's.
    pub bone_frames: Vec<DAffine3>,
    /// For each bone of the written skeleton, its local transform in the character's bind pose.
    pub bind_pose: Vec<Trs>,
    /// The worst error of each motion.
    pub deviations: Vec<Deviation>,
    /// What was adapted or could not be stored.
    pub notes: Vec<Note>,
}

impl Tolerance {
    /// At most `max_error`, measured at `shell_distance` from each bone.
    pub const fn new(max_error: f64, shell_distance: f64) -> Self {
        Self {
            max_error: Some(max_error),
            shell_distance: Some(shell_distance),
        }
    }

    /// At most `max_error`, measured at the rig's own shell distance.
    pub const fn within(max_error: f64) -> Self {
        Self {
            max_error: Some(max_error),
            shell_distance: None,
        }
    }

    /// What this one gives, and for the rest what `fallback` does.
    #[must_use]
    pub fn or(self, fallback: Self) -> Self {
        Self {
            max_error: self.max_error.or(fallback.max_error),
            shell_distance: self.shell_distance.or(fallback.shell_distance),
        }
    }

    /// The same tolerance with a shell distance: its own, or else that of `rig`.
    #[must_use]
    pub fn resolved(self, rig: &Rig) -> Self {
        Self {
            shell_distance: Some(self.shell_distance_for(rig)),
            ..self
        }
    }

    pub(crate) fn shell_distance_for(self, rig: &Rig) -> f64 {
        self.shell_distance.unwrap_or_else(|| rig.shell_distance())
    }

    pub(crate) fn allows(self, deviation: Deviation) -> bool {
        (self.max_error).is_none_or(|bound| deviation.distance <= bound)
    }

    pub(crate) fn check(self) -> Result<(), Error> {
        let mut given = self.max_error.into_iter().chain(self.shell_distance);
        let is_valid = given.all(|number| number.is_finite() && number > 0.0);
        is_valid.then_some(()).ok_or(Cause::BadTolerance.into())
    }
}

impl<T> Channels<T> {
    /// What `change` makes of each.
    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Channels<U> {
        let [translation, rotation, scale] = self.into_array().map(change);
        Channels {
            translation,
            rotation,
            scale,
        }
    }

    /// Each with its like in `other`.
    pub fn zip<U>(self, other: Channels<U>) -> Channels<(T, U)> {
        Channels {
            translation: (self.translation, other.translation),
            rotation: (self.rotation, other.rotation),
            scale: (self.scale, other.scale),
        }
    }

    /// Translation, rotation and scale.
    pub fn into_array(self) -> [T; 3] {
        [self.translation, self.rotation, self.scale]
    }
}

impl Channels<bool> {
    /// No channel.
    pub const NONE: Self = Self {
        translation: false,
        rotation: false,
        scale: false,
    };
    /// All three.
    pub const ALL: Self = Self {
        translation: true,
        rotation: true,
        scale: true,
    };
}

impl<'a> Edit<'a> {
    /// An edit with the default tolerance.
    pub fn new(rig: &'a Rig, motion: &'a Motion, touched: &'a [Channels<bool>]) -> Self {
        Self {
            rig,
            motion,
            touched,
            tolerance: Tolerance::default(),
        }
    }

    /// The same edit with another tolerance.
    #[must_use]
    pub fn with_tolerance(self, tolerance: Tolerance) -> Self {
        Self { tolerance, ..self }
    }

    /// Checks what every `refit` needs.
    ///
    /// # Errors
    /// As [`Motion::check`], [`Cause::BadTolerance`], or [`Cause::BoneCountMismatch`] for `touched`.
    pub fn check(&self) -> Result<(), Error> {
        self.tolerance.check()?;
        self.motion.check(self.rig)?;
        let (given, needed) = (self.touched.len(), self.rig.bone_count());
        if given != needed {
            return Err(Cause::BoneCountMismatch(given, needed).into());
        }
        Ok(())
    }

    /// With no bound to catch it, refuses a channel that is to keep its `stored` values and plainly
    /// has others.
    pub(crate) fn check_untouched(
        &self,
        stored: impl FnOnce() -> Result<Motion, Error>,
    ) -> Result<(), Error> {
        if self.tolerance.max_error.is_some() || self.touched.iter().all(|&it| it == Channels::ALL)
        {
            return Ok(());
        }
        let shell_distance = self.tolerance.shell_distance_for(self.rig);
        for (frame, (new, old)) in self.motion.poses().zip(stored()?.poses()).enumerate() {
            let differs = |((new, old), touched): ((&Trs, &Trs), &Channels<bool>)| {
                let gaps = Channels {
                    translation: new.translation.distance(old.translation) / shell_distance,
                    rotation: new.unit_rotation().angle_between(old.unit_rotation()),
                    scale: new.scale.distance(old.scale),
                };
                let mut channels = gaps.zip(*touched).into_array().into_iter();
                channels.any(|(gap, is_touched)| !is_touched && gap > UNTOUCHED_SLACK)
            };
            if let Some(bone) = new.iter().zip(old).zip(self.touched).position(differs) {
                return Err(Error::from(Cause::NotTouched).at_bone(bone).at_frame(frame));
            }
        }
        Ok(())
    }
}

impl<T> Fitted<T> {
    pub(crate) const fn new(clip: T, deviation: Deviation) -> Self {
        Self {
            clip,
            deviation,
            notes: Vec::new(),
        }
    }
}

impl<T> Retimed<T> {
    pub(crate) const fn new(clip: T) -> Self {
        Self {
            clip,
            notes: Vec::new(),
        }
    }
}

impl Authored {
    /// No files yet, for a skeleton whose bones keep their axes.
    pub(crate) fn new(bone_numbers: Vec<usize>, bind_pose: Vec<Trs>) -> Self {
        Self {
            bone_frames: vec![DAffine3::IDENTITY; bone_numbers.len()],
            bone_numbers,
            bind_pose,
            ..Self::default()
        }
    }

    /// Takes the error of the next motion, and the notes on it.
    pub(crate) fn record(&mut self, deviation: Deviation, notes: impl IntoIterator<Item = Note>) {
        let clip = self.deviations.len();
        self.deviations.push(deviation);
        (self.notes).extend(notes.into_iter().map(|note| note.in_clip(clip)));
    }
}
