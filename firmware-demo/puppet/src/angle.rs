//! From a quaternion to an angle about one axis.

use fixed::types::I16F16;

/// An angle in degrees.
pub type Degrees = I16F16;

const QUARTER_TURN: Degrees = Degrees::lit("90");
const HALF_TURN: Degrees = Degrees::lit("180");
const TURN: Degrees = Degrees::lit("360");

/// The same direction, from −180° up to 180°.
pub fn wrap(angle: Degrees) -> Degrees {
    (angle + HALF_TURN).rem_euclid(TURN) - HALF_TURN
}

/// The twist of a quaternion about an axis, from its component `along` that axis and its `w`.
/// Within 0.2°.
pub fn twist(along: I16F16, w: I16F16) -> Degrees {
    let (rise, run) = (along.abs(), w.abs());
    let half = if rise <= run {
        arctangent(rise.checked_div(run).unwrap_or_default())
    } else {
        QUARTER_TURN - arctangent(run / rise)
    };
    // A quaternion and its negative are the same rotation.
    if along.is_negative() == w.is_negative() {
        2 * half
    } else {
        -2 * half
    }
}

/// For a `slope` from 0 to 1: the straight line between the ends, plus a fitted bulge.
fn arctangent(slope: I16F16) -> Degrees {
    const BULGE: [Degrees; 2] = [Degrees::lit("14.02"), Degrees::lit("3.8")];
    slope * (QUARTER_TURN / 2 + (I16F16::ONE - slope) * (BULGE[0] + BULGE[1] * slope))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twist_is_within_a_fifth_of_a_degree_for_either_sign_of_the_quaternion() {
        for tenths in -7200..7200 {
            let degrees = f64::from(tenths) / 10.0;
            let (along, w) = (degrees / 2.0).to_radians().sin_cos();
            let found = twist(I16F16::from_num(along), I16F16::from_num(w));
            let error = wrap(found - Degrees::from_num(degrees));
            assert!(error.abs() < 0.2, "{found} for {degrees}");
        }
    }

    #[test]
    fn a_half_turn_about_another_axis_has_no_twist() {
        assert_eq!(twist(I16F16::ZERO, I16F16::ZERO), 0);
    }
}
