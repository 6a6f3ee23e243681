//! A skeleton with its clips.

use super::Clip;
use crate::{Axis, Skeleton};
use fixed::types::I16F16;

/// A skeleton in its bind pose, and the clips that move it.
///
/// It has at most `BONES` bones, and no clip needs more than `SCRATCH` words. An
/// [`Animator`](crate::Animator) with less room does not compile.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Character<'a, const BONES: usize, const SCRATCH: usize> {
    /// The bones. Their rest is the bind pose.
    pub skeleton: Skeleton<'a>,
    /// Every clip.
    pub clips: &'a [Clip<'a>],
    /// How it stands in model space.
    pub axes: Axes,
}

/// The directions and the unit of a model's space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Axes {
    /// From the feet to the head.
    pub up: Axis,
    /// The way that it faces.
    pub forward: Axis,
    /// The length of a metre.
    pub units_per_metre: I16F16,
}

impl<'a, const BONES: usize, const SCRATCH: usize> Character<'a, BONES, SCRATCH> {
    /// A character from its parts.
    pub const fn new(skeleton: Skeleton<'a>, clips: &'a [Clip<'a>], axes: Axes) -> Self {
        Self {
            skeleton,
            clips,
            axes,
        }
    }

    /// The first clip called `name`, in any ASCII letter case.
    pub fn find(&self, name: &str) -> Option<&'a Clip<'a>> {
        self.clips
            .iter()
            .find(|clip| clip.name.eq_ignore_ascii_case(name))
    }
}

impl Axes {
    /// Axes from their parts.
    pub const fn new(up: Axis, forward: Axis, units_per_metre: I16F16) -> Self {
        Self {
            up,
            forward,
            units_per_metre,
        }
    }
}

#[cfg(feature = "defmt")]
log_as! {
    [] Axes: |it| ("up {}, forward {}, {} units to a metre", it.up, it.forward, crate::Decimal(it.units_per_metre)),
}
