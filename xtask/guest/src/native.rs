//! The host, under callgrind. The arguments are the span to count and then the input files.

extern crate std;

use std::string::String;
use std::sync::LazyLock;
use std::vec::Vec;
use std::{env, fs, hint};

static COUNTED_SPAN: LazyLock<String> =
    LazyLock::new(|| env::args().nth(1).expect("the span to count"));

// The system allocator aligns each file as the emulator does.
static INPUTS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let read = |path| fs::read(path).expect("an input file");
    env::args_os().skip(2).map(read).collect()
});

pub fn input(index: usize) -> Option<&'static [u8]> {
    INPUTS.get(index).map(Vec::as_slice)
}

pub fn measure<Work, T>(name: &str, call: fn(Work) -> T, work: Work) -> T {
    if name == *COUNTED_SPAN {
        counted_by_callgrind(call, work)
    } else {
        call(work)
    }
}

#[inline(never)]
fn counted_by_callgrind<Work, T>(call: fn(Work) -> T, work: Work) -> T {
    let result = call(work);
    // A tail call would leave this function before the work began.
    hint::black_box(());
    result
}

pub fn output(_name: &str, bytes: &[u8]) {
    hint::black_box(bytes);
}
