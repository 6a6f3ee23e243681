//! ossicle for C. The doc comments of public items become `include/ossicle.h`, whose first comment
//! states what a caller promises. `SAFETY` notes cite those promises by name.

#![no_std]

#[cfg(not(any(feature = "ff7", feature = "x8an", feature = "ala", feature = "acl")))]
compile_error!("enable at least one of the features ff7, x8an, ala and acl");

// The header lists functions in this order, which the blank lines keep from being sorted.
pub mod status;

pub mod sizes;

pub mod storage;

pub mod file;

pub mod skeleton;

pub mod clip;

pub mod player;

pub mod pose;

pub mod rotation;

pub mod animator;

#[cfg(feature = "ff7")]
pub mod ff7;

mod buffer;
mod embedded;

/// Rust requires a handler. The library does not panic, and a console has nowhere to report to.
/// The fuzz target unwinds, and has the handler of `std`.
#[cfg(panic = "abort")]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
