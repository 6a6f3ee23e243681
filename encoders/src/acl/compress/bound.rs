//! How close a compressed clip must stay to its motion.

use crate::acl::Fault;
use crate::{Error, Motion, Rig};
use glam::DVec3;

/// The size of the characters that ACL's defaults are meant for: a person, in centimetres.
const REFERENCE_SIZE: f64 = 150.0;
/// With more centimetres to the unit, the error would be near the steps of the player's numbers.
const MOST_CENTIMETRES_EXPONENT: f64 = 3.0;

/// The furthest that any point on a bone's shell may stray, on any whole frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bound {
    /// In model space and the motion's units.
    pub max_error: f64,
    /// How far along each of a bone's axes its three points are.
    pub shell_distance: f64,
}

impl Bound {
    /// At most `max_error`, measured at `shell_distance` from each bone.
    pub const fn new(max_error: f64, shell_distance: f64) -> Self {
        Self {
            max_error,
            shell_distance,
        }
    }

    /// ACL's 0.01 at 3, which assume centimetres, times the power of ten that suits the size of
    /// `rig` in the first pose of `motion`: 0.0001 at 0.03 for a person in metres.
    pub fn suited_to(rig: &Rig, motion: &Motion) -> Self {
        let placed = rig.to_model_space(motion.poses().next().unwrap_or_default());
        let joints = placed.iter().map(|matrix| matrix.translation);
        let greatest = joints.clone().fold(DVec3::NEG_INFINITY, DVec3::max);
        let size = greatest.distance(joints.fold(DVec3::INFINITY, DVec3::min));
        // A lone joint has no size. It is taken for a metre, the unit of glTF.
        let size = if size.is_normal() { size } else { 1.0 };
        let exponent = libm::round(libm::log10(REFERENCE_SIZE / size));
        let centimetres = libm::exp10(exponent.min(MOST_CENTIMETRES_EXPONENT));
        Self::new(1.0 / (100.0 * centimetres), 3.0 / centimetres)
    }

    pub(in crate::acl) fn check(self) -> Result<(), Error> {
        let is_valid = |number: f64| number.is_finite() && number > 0.0;
        if is_valid(self.max_error) && is_valid(self.shell_distance) {
            Ok(())
        } else {
            Err(Fault::BadBound.into())
        }
    }
}
