//! Every public function of `ossicle`. `cargo xtask test no-panic` names any that is missing.

#![no_std]
#![no_main]

#[macro_use]
extern crate no_panic;

mod acl;
mod ala;
mod animator;
mod any;
mod common;
mod ff7;
mod math;
mod playback;
mod x8an;

/// The capacity in bones, wherever one is asked for.
const N: usize = 64;

/// A cursor that may answer anything.
type AnyCursor = &'static mut dyn ossicle::Sample<Error = ossicle::Error>;

#[unsafe(no_mangle)]
extern "C" fn _start() {
    acl::keep();
    ala::keep();
    animator::keep();
    any::keep();
    common::keep();
    ff7::keep();
    math::keep();
    playback::keep();
    x8an::keep();
}
