//! What every format's `fit`, `refit` and `retimed` take and give.

use super::{Deviation, Motion, Rig};
use crate::{Cause, Error};
use alloc::{string::String, vec::Vec};

/// How closely to fit motion. What is not given is left to the format, whose `fit` tells its choice.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tolerance {
    /// The largest [`Deviation`] allowed, in the motion's units. A format that can trade error for
    /// size does so up to here, and any that cannot keep it fails.
    pub max_error: Option<f64>,
    /// How far from each bone the error is measured. It stands for the skin.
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
    /// on the frames that the clip already had.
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
    /// What had to be lowered or adapted, a sentence each.
    pub notes: Vec<String>,
}

/// The result of multiplying a clip's frame rate.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Retimed<T> {
    /// The values to encode.
    pub clip: T,
    /// What had to be lowered or adapted, a sentence each.
    pub notes: Vec<String>,
}

impl Tolerance {
    /// At most `max_error`, measured at `shell_distance` from each bone.
    pub const fn new(max_error: f64, shell_distance: f64) -> Self {
        Self {
            max_error: Some(max_error),
            shell_distance: Some(shell_distance),
        }
    }

    /// At most `max_error`, measured at the format's usual distance.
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

    pub(crate) fn allows(self, deviation: Deviation) -> bool {
        (self.max_error).is_none_or(|bound| deviation.distance <= bound)
    }

    pub(crate) fn check(self) -> Result<(), Error> {
        let mut given = self.max_error.into_iter().chain(self.shell_distance);
        let is_valid = given.all(|number| number.is_finite() && number > 0.0);
        is_valid.then_some(()).ok_or(Cause::BadTolerance.into())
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
