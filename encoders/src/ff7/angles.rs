//! Between rotations and stored angles.

use super::clip::nearest_turn;
use super::writer::{rounded, within_half_turn};
use super::{Angles, Key};
use core::f64::consts::{FRAC_PI_2, PI, TAU};
use glam::{DQuat, EulerRot};
use libm::{atan2, hypot};

const RADIANS_PER_UNIT: f64 = TAU / 4096.0;
const QUARTER_TURN: i16 = 1024;

/// The smallest change of an angle that `key` can store, in radians.
pub(super) fn step(key: Key) -> f64 {
    RADIANS_PER_UNIT * f64::from(1 << key.dropped_bits())
}

pub(super) fn to_rotation(angles: Angles) -> DQuat {
    let [x, y, z] = angles.map(|angle| f64::from(angle) * RADIANS_PER_UNIT);
    DQuat::from_euler(EulerRot::YXZ, y, x, z)
}

/// The angle of the turn from one unit quaternion to another, accurate for small ones too.
pub(super) fn between(from: DQuat, to: DQuat) -> f64 {
    let turn = from.conjugate() * to;
    2.0 * atan2(turn.xyz().length(), turn.w.abs())
}

/// Of the angles that give `rotation` to within √3/2 of a step, those nearest to `previous`.
pub(super) fn nearest(rotation: DQuat, previous: Angles, key: Key) -> Angles {
    let [first, second] = both(rotation, previous, key);
    if distance(second, previous) < distance(first, previous) {
        second
    } else {
        first
    }
}

/// The two sets of angles that give `rotation`, each within half a turn of `near`.
pub(super) fn both(rotation: DQuat, near: Angles, key: Key) -> [Angles; 2] {
    let DQuat { x, y, z, w } = rotation;
    // Half the sum and half the difference of the turns about Y and Z. In gimbal lock one of
    // them is noise, but the other and the turn about X stay accurate.
    let (half_sum, half_difference) = (atan2(y + z, w - x), atan2(y - z, w + x));
    let pitch = 2.0 * atan2(hypot(w + x, y - z), hypot(w - x, y + z)) - FRAC_PI_2;
    let yaw = half_sum + half_difference;
    [(pitch, yaw), (PI - pitch, yaw + PI)].map(|(pitch, yaw)| {
        let x = quantize(pitch, key);
        // In gimbal lock Z can do all that Y does, so Y stays where it was.
        let is_locked = within_half_turn(x).abs() == QUARTER_TURN;
        let y = if is_locked {
            rounded(near[1], key)
        } else {
            quantize(yaw, key)
        };
        let angles = with_best_z(rotation, [x, y, 0], key);
        [0, 1, 2].map(|axis| nearest_turn(angles[axis], near[axis]))
    })
}

/// The same turns about X and Y, and the one about Z that comes nearest to `rotation`.
pub(super) fn with_best_z(rotation: DQuat, [x, y, _]: Angles, key: Key) -> Angles {
    let rest = to_rotation([x, y, 0]).conjugate() * rotation;
    [x, y, quantize(2.0 * atan2(rest.z, rest.w), key)]
}

/// The same turns about X and Z, and the one about Y that comes nearest to `rotation`.
pub(super) fn with_best_y(rotation: DQuat, [x, _, z]: Angles, key: Key) -> Angles {
    let rest = rotation * to_rotation([x, 0, z]).conjugate();
    [x, quantize(2.0 * atan2(rest.y, rest.w), key), z]
}

/// The sum of the squared changes, each the shorter way round.
pub(super) fn distance(a: Angles, b: Angles) -> i32 {
    let change = |axis: usize| i32::from(within_half_turn(a[axis].wrapping_sub(b[axis])));
    (0..3).map(|axis| change(axis).pow(2)).sum()
}

fn quantize(radians: f64, key: Key) -> i16 {
    (libm::round(radians / step(key)) as i16) << key.dropped_bits()
}
