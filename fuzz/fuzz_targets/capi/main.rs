//! Any sequence of the C functions gives what the Rust library gives, and writes only inside the
//! arrays that it is lent. The first bytes choose the calls, and the rest is a file.

#![no_main]

mod animating;
mod playing;
mod posing;

use libfuzzer_sys::arbitrary::Unstructured;
use ossicle::{Error, Saturation};
use ossicle_capi::status::*;
use ossicle_capi::storage::ossicle_error_text;
use ossicle_fuzz::{seeds, start};
use std::ffi::CStr;
use std::fmt::Debug;

const CHOICES_LEN: usize = 256;

libfuzzer_sys::fuzz_target!(init: start(seeds), |input: &[u8]| {
    // SAFETY: each array is as long as its stated length, and outlives the objects that keep it.
    let _ = unsafe {
        match input.split_at_checked(CHOICES_LEN) {
            Some((choices, file)) => playing::check(file, &mut Unstructured::new(choices)),
            None => Unstructured::new(input).arbitrary().map(|script| animating::check(&script)),
        }
    };
});

/// An input with no file is for an animator.
fn seeds() -> seeds::Seeds {
    let noise = seeds::noise()?;
    let scripts = noise.iter().map(|noise| noise[..CHOICES_LEN - 1].to_vec());
    let files = [seeds::ff7()?, seeds::x8an()?, seeds::ala()?, seeds::acl()?].concat();
    // Zeros open everything in the usual way.
    let calls =
        |(file, noise): (Vec<u8>, &Vec<u8>)| [&[0; 8], &noise[8..CHOICES_LEN], &file].concat();
    Ok(files
        .into_iter()
        .zip(noise.iter().cycle())
        .map(calls)
        .chain(scripts)
        .collect())
}

/// What the Rust library gave, or `None` if an object that the call needs is not open.
type Expected<T> = Option<Result<T, Error>>;

/// What a call gives when it works.
trait Success {
    fn status(&self) -> Status;
}

impl Success for () {
    fn status(&self) -> Status {
        OSSICLE_OK
    }
}

impl Success for Status {
    fn status(&self) -> Status {
        *self
    }
}

impl Success for Saturation {
    fn status(&self) -> Status {
        if *self == Self::InRange {
            OSSICLE_OK
        } else {
            OSSICLE_SATURATED
        }
    }
}

#[track_caller]
fn assert_status(status: Status, expected: Expected<impl Success>) {
    match expected {
        Some(Ok(success)) => assert_eq!(status, success.status()),
        Some(Err(error)) => assert!(
            status < 0 && status != OSSICLE_NOT_OPEN,
            "{status} for {error}"
        ),
        None => assert_eq!(status, OSSICLE_NOT_OPEN),
    }
}

/// Asserts that `object` opened as its Rust value did, or holds that one's error. Gives the value.
#[track_caller]
unsafe fn opened<O, T>(status: Status, object: &O, expected: Expected<T>) -> Option<T> {
    assert_status(
        status,
        expected
            .as_ref()
            .map(|it| it.as_ref().map(|_| ()).map_err(|error| *error)),
    );
    let mut text = [1_u8; 256];
    // SAFETY: the caller has passed `object` to a function that opens it.
    let told = unsafe {
        ossicle_error_text(
            (&raw const *object).cast(),
            text.as_mut_ptr().cast(),
            text.len(),
        )
    };
    let text = CStr::from_bytes_until_nul(&text).unwrap().to_str().unwrap();
    let result = expected?;
    assert_eq!(
        (told, text),
        (
            OSSICLE_OK,
            &*result
                .as_ref()
                .err()
                .map_or(String::new(), Error::to_string)
        )
    );
    result.ok()
}

/// Lends a copy of `array` to C and another to Rust, asserts that they do the same, and gives the result.
#[track_caller]
fn written<T: Copy + PartialEq + Debug, S: Success>(
    array: &[T],
    guard: T,
    c: impl FnOnce(*mut T, usize) -> Status,
    rust: impl FnOnce(&mut [T]) -> Expected<S>,
) -> Vec<T> {
    let (mut found, mut expected) = ([&[guard], array, &[guard]].concat(), array.to_vec());
    let status = c(found[1..].as_mut_ptr(), array.len());
    assert_status(status, rust(&mut expected));
    assert_eq!([found[0], found[array.len() + 1]], [guard; 2]);
    if status >= 0 {
        assert_eq!(found[1..=array.len()], expected);
    }
    expected
}

/// Mostly `usual`, and else a little less or more.
fn about(usual: usize, choices: &mut Unstructured<'_>) -> usize {
    match choices.arbitrary().unwrap_or(0_u8) {
        0..240 => usual,
        near @ 240..250 => (usual + usize::from(near % 5)).saturating_sub(2),
        _ => 0,
    }
}
