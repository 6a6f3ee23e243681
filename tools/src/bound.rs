//! Keeps `--max-error` from the user's input to the written bytes.
//!
//! An encoder keeps a bound on the frames that it is given. Resampling, blending and a skeleton's
//! rounding add to that, so the output is measured and fitted again with less until it holds.

use crate::error::Cause;
use crate::{Error, Output, Result, WorstError};
use ossicle_encoders::Tolerance;

const MOST_ATTEMPTS: usize = 6;

/// The first output of `fit` that keeps the bound of `tolerance`, or with none the only one.
///
/// `unavoidable` is the error of the frames before any fitting. `refusal` is given the error of
/// the closest fit.
pub(crate) fn keep(
    tolerance: Tolerance,
    unavoidable: f64,
    fit: impl Fn(Tolerance) -> Result<Output>,
    refusal: impl FnOnce(f64, WorstError) -> Cause,
) -> Result<Output> {
    let within = |max_error| {
        let mut tolerance = tolerance;
        tolerance.max_error = max_error;
        fit(tolerance)
    };
    let Some(bound) = tolerance.max_error else {
        return fit(tolerance);
    };
    let distance = |output: &Output| output.worst_error().map_or(0.0, |error| error.distance);
    let mut budget = bound;
    for attempt in (0..MOST_ATTEMPTS).take_while(|_| unavoidable < bound) {
        let output = match within(Some(budget)) {
            Err(error) if is_too_tight(&error) => break,
            output => output?,
        };
        if distance(&output) <= bound {
            return Ok(output);
        }
        // Each attempt aims further below the bound, so that they do not creep up on it.
        let margin = 1.0 - 0.01 * 2.3_f64.powi(attempt as i32);
        budget *= margin * (bound - unavoidable) / (distance(&output) - unavoidable);
    }
    let closest = within(None)?;
    match closest.worst_error() {
        Some(error) if error.distance > bound => Err(refusal(bound, error.clone()).into()),
        _ => Ok(closest),
    }
}

/// A bound of two digits that `error` is within.
pub(crate) fn that_would_hold(error: f64) -> f64 {
    let exponent = error.log10().floor() - 1.0;
    let digits = (error / 10_f64.powf(exponent)).floor() + 1.0;
    format!("{digits}e{exponent}").parse().unwrap_or(error)
}

fn is_too_tight(error: &Error) -> bool {
    matches!(error.cause(), Cause::Encode(error) if matches!(error.cause, ossicle_encoders::Cause::BoundTooTight(..)))
}
