//! A weight that grows with time.

use super::{Weight, blend};
use crate::math::scalar;
use crate::{Error, Transform};

/// Moves evenly from one pose to another over a set time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct CrossFade {
    elapsed_micros: u32,
    duration_micros: u32,
}

impl CrossFade {
    /// A fade at its start. One of no duration is already finished.
    pub const fn new(duration_micros: u32) -> Self {
        Self {
            elapsed_micros: 0,
            duration_micros,
        }
    }

    /// Moves on by `micros` microseconds.
    pub fn advance(&mut self, micros: u32) {
        self.elapsed_micros = self.elapsed_micros.saturating_add(micros);
    }

    /// Whether only the incoming pose is left.
    pub const fn is_finished(&self) -> bool {
        self.elapsed_micros >= self.duration_micros
    }

    /// The share of the incoming pose, rounded down.
    pub fn weight(&self) -> Weight {
        if self.is_finished() {
            return Weight::ONE;
        }
        let elapsed = u64::from(self.elapsed_micros) << Weight::FRAC_NBITS;
        Weight::from_bits(scalar::divide(elapsed, self.duration_micros).0 as u16)
    }

    /// Moves the outgoing `pose` toward the `incoming` one by [`weight`](Self::weight).
    ///
    /// # Errors
    /// As [`blend`], whose rounding and cost this has.
    pub fn apply(&self, pose: &mut [Transform], incoming: &[Transform]) -> Result<(), Error> {
        blend(pose, incoming, self.weight())
    }
}
