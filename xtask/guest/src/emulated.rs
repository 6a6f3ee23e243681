//! Requests to `emulator/bench.cjs`: a breakpoint with a number, and arguments in r0 to r3.

use core::arch::asm;
use core::fmt::{self, Write};
use core::panic::PanicInfo;
use core::slice;

const INPUT: u8 = 1;
const BEGIN: u8 = 2;
const END: u8 = 3;
const OUTPUT: u8 = 4;
const ABORT: u8 = 5;

pub fn input(index: usize) -> Option<&'static [u8]> {
    let (start, len): (*const u8, usize);
    // SAFETY: the emulator sets r0 and r1 to a range of flash that never changes, or r0 to null.
    unsafe {
        asm!("bkpt {}", const INPUT, inout("r0") index => start, out("r1") len, options(nostack));
        (!start.is_null()).then(|| slice::from_raw_parts(start, len))
    }
}

#[inline(always)]
pub fn measure<Work, T>(name: &str, call: fn(Work) -> T, work: Work) -> T {
    // SAFETY: the emulator only reads the name.
    unsafe {
        asm!("bkpt {}", const BEGIN, in("r0") name.as_ptr(), in("r1") name.len(), options(nostack));
    }
    let result = call(work);
    // SAFETY: the emulator changes nothing.
    unsafe { asm!("bkpt {}", const END, options(nostack)) };
    result
}

pub fn output(name: &str, bytes: &[u8]) {
    // SAFETY: the emulator only reads the two slices.
    unsafe {
        asm!(
            "bkpt {}", const OUTPUT,
            in("r0") name.as_ptr(), in("r1") name.len(),
            in("r2") bytes.as_ptr(), in("r3") bytes.len(),
            options(nostack),
        );
    }
}

struct PanicMessage;

impl Write for PanicMessage {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        output("panic", text.as_bytes());
        Ok(())
    }
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    let _ = write!(PanicMessage, "{info}");
    // SAFETY: the emulator stops here.
    unsafe { asm!("bkpt {}", const ABORT, options(noreturn)) }
}
