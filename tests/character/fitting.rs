//! Every format's encoder reads a tolerance in the same way.

use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Cause, Deviation, Error, Motion, Rig, Tolerance, Trs, acl, ala, ff7, x8an};

fn fit_in_every_format(tolerance: Tolerance) -> [Result<Deviation, Error>; 4] {
    let rig = Rig::unparented(2);
    let motion = Motion::from_fn(30.0, 5, 2, |frame, _| {
        Trs::new(DVec3::ZERO, DQuat::from_rotation_x(0.1 * frame as f64))
    });
    [
        ff7::fit(&rig, &motion, tolerance).map(|fitted| fitted.deviation),
        x8an::fit(&rig, &motion, 0, tolerance).map(|fitted| fitted.deviation),
        ala::fit(&rig, &motion, ala::Version::Two, tolerance).map(|fitted| fitted.deviation),
        acl::fit(&rig, &motion, tolerance).map(|fitted| fitted.deviation),
    ]
}

#[test]
fn a_largest_error_is_kept_or_refused() {
    for fitted in fit_in_every_format(Tolerance::new(0.01, 1.0)) {
        assert!(fitted.unwrap().distance <= 0.01);
    }
    for fitted in fit_in_every_format(Tolerance::new(1e-12, 1.0)) {
        assert!(fitted.unwrap_err().to_string().contains("bound"));
    }
}

#[test]
fn a_tolerance_must_be_a_number_above_zero() {
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        for tolerance in [Tolerance::within(bad), Tolerance::new(1.0, bad)] {
            assert_eq!(
                fit_in_every_format(tolerance),
                [Err(Cause::BadTolerance.into()); 4]
            );
        }
    }
}
