//! Makes the compiler show that functions cannot panic. See `docs/safety.md`.
//!
//! A function whose address escapes is compiled for every possible argument, `self` included. If
//! any path through it still reaches the panic handler, the program does not link.

#![no_std]

pub mod traits;

use core::hint::black_box;
use embedded_io::{ErrorKind, ErrorType, Read, Seek, SeekFrom};

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        /// Defined nowhere.
        safe fn something_can_panic() -> !;
    }
    something_can_panic()
}

/// Keeps each function in the program.
#[macro_export]
macro_rules! functions {
    ($($function:expr),+ $(,)?) => {
        $(core::hint::black_box($function as *const ());)+
    };
}

/// Keeps each function, and the iterator that it returns.
#[macro_export]
macro_rules! iterators {
    ($($function:expr),+ $(,)?) => {
        $($crate::functions![$function]; $crate::returned_iterator($function);)+
    };
}

/// Keeps each function, and the iterator in the `Option` or `Result` that it returns.
#[macro_export]
macro_rules! wrapped_iterators {
    ($($function:expr),+ $(,)?) => {
        $($crate::functions![$function]; $crate::wrapped_iterator($function);)+
    };
}

/// Keeps the methods of one of [`traits`], for each type.
#[macro_export]
macro_rules! implementations {
    ($name:ident: $($type:ty),+ $(,)?) => {
        $($crate::traits::$name::<$type>();)+
    };
    ($name:ident<$parameter:ty>: $type:ty) => {
        $crate::traits::$name::<$type, $parameter>();
    };
}

/// Names the result of a function, which may have no other name.
pub trait Returns<Arguments> {
    type Output;
}

impl<F: Fn(A) -> R, A, R> Returns<(A,)> for F {
    type Output = R;
}

impl<F: Fn(A, B) -> R, A, B, R> Returns<(A, B)> for F {
    type Output = R;
}

impl<F: Fn(A, B, C) -> R, A, B, C, R> Returns<(A, B, C)> for F {
    type Output = R;
}

pub fn returned_iterator<A, F: Returns<A, Output: Iterator>>(_: F) {
    traits::iterator::<F::Output>();
}

pub fn wrapped_iterator<A, F: Returns<A, Output: IntoIterator<Item: Iterator>>>(_: F) {
    traits::iterator::<<F::Output as IntoIterator>::Item>();
}

/// Storage that may answer anything, even that it read more than was asked for.
pub struct Device;

impl ErrorType for Device {
    type Error = ErrorKind;
}

impl Read for Device {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize, ErrorKind> {
        black_box(buffer);
        black_box(Ok(0))
    }
}

impl Seek for Device {
    fn seek(&mut self, to: SeekFrom) -> Result<u64, ErrorKind> {
        black_box(to);
        black_box(Ok(0))
    }
}
