//! How a benchmark program gets its inputs, marks what is measured and hands back results.
//!
//! The same program runs on the emulated Cortex-M0+, for cycles, and under callgrind on the host,
//! for instructions.

#![no_std]

#[cfg_attr(target_os = "none", path = "emulated.rs")]
#[cfg_attr(not(target_os = "none"), path = "native.rs")]
mod machine;

use bytemuck::Pod;
use core::hint::black_box;
use ossicle::Animator;
use ossicle::embedded::{Clip, Decoder};

/// Names the function that is the program.
#[macro_export]
macro_rules! entry {
    ($program:path) => {
        #[unsafe(export_name = "main")]
        extern "C" fn guest_entry() -> i32 {
            $program();
            0
        }
    };
}

/// The input numbered `index`, or nothing past the last. It lies in flash, aligned to 8 bytes.
pub fn input(index: usize) -> &'static [u8] {
    machine::input(index).unwrap_or_default()
}

/// The input numbered `index`, as the values that the host cast to bytes.
pub fn input_as<T: Pod>(index: usize) -> &'static [T] {
    bytemuck::cast_slice(input(index))
}

/// Every input, in order.
pub fn inputs() -> impl Iterator<Item = &'static [u8]> {
    (0..).map_while(machine::input)
}

/// Runs `work` as one call of the span `name`. Spans do not nest.
///
/// The cost is that of calling `work` as a function of its own, its stack frame included. The
/// optimiser sees neither what `work` captures nor what becomes of its result.
#[inline(always)]
pub fn measure<Work: FnOnce() -> T, T>(name: &str, work: Work) -> T {
    let opaque: fn(Work) -> T = black_box(|work| work());
    machine::measure(name, opaque, work)
}

/// Appends `values` to the output `name`, at no cost in cycles.
pub fn output<T: Pod>(name: &str, values: &[T]) {
    machine::output(name, bytemuck::cast_slice(values));
}

/// Links all that a frame of an embedded character takes, with fades and none of its data.
#[inline(always)]
pub fn whole_frame<const IS_SKINNED: bool>(decoder: &'static Decoder) {
    let Some((animator, timeline, fade)) = black_box(None::<(&mut Animator<24, 1024>, _, _)>)
    else {
        return;
    };
    let clip = Clip::new("", timeline, decoder, black_box(&[]), black_box(&[]));
    black_box(&animator.fade_to(&clip, fade));
    black_box(&animator.advance(black_box(0)));
    if IS_SKINNED {
        black_box(&animator.skinning_matrices(black_box(&[]), black_box(&mut [])));
    } else {
        black_box(&animator.sgl_matrices());
    }
}
