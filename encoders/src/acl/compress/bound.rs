//! How close a compressed clip must stay to its motion.

use crate::{Motion, Rig, Tolerance};

/// The size of the characters that ACL's defaults are meant for: a person, in centimetres.
const REFERENCE_SIZE: f64 = 150.0;
/// With more centimetres to the unit, the error would be near the steps of the player's numbers.
const MOST_CENTIMETRES_EXPONENT: f64 = 3.0;

/// The furthest that any point on a bone's shell may stray.
#[derive(Clone, Copy)]
pub(in crate::acl) struct Bound {
    pub max_error: f64,
    pub shell_distance: f64,
}

/// What [`fit`](super::fit) takes where a tolerance gives nothing.
///
/// The bound is ACL's 0.01, which assumes centimetres, times the power of ten that suits the size
/// of `rig` in the first pose of `motion`: 0.0001 for a person in metres. It is measured at
/// [`Rig::shell_distance`].
pub fn usual_tolerance(rig: &Rig, motion: &Motion) -> Tolerance {
    let usual = Bound::of(Tolerance::default(), rig, motion);
    Tolerance::new(usual.max_error, usual.shell_distance)
}

impl Bound {
    /// What `tolerance` gives, and for the rest what is usual.
    pub fn of(tolerance: Tolerance, rig: &Rig, motion: &Motion) -> Self {
        let size = rig.size_in(motion.poses().next().unwrap_or_default());
        // A lone joint has no size. It is taken for a metre, the unit of glTF.
        let size = if size.is_normal() { size } else { 1.0 };
        let exponent = libm::round(libm::log10(REFERENCE_SIZE / size));
        let centimetres = libm::exp10(exponent.min(MOST_CENTIMETRES_EXPONENT));
        Self {
            max_error: tolerance.max_error.unwrap_or(1.0 / (100.0 * centimetres)),
            shell_distance: tolerance.shell_distance_for(rig),
        }
    }
}
