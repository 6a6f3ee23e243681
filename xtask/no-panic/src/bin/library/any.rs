//! Any format behind one type.

use no_panic::Device;
use ossicle::any;

pub fn keep() {
    functions![
        any::Clip::bind,
        any::Clip::with_rate,
        any::File::clip,
        any::File::clip_count,
        any::File::format,
        any::File::parse,
        any::File::parse_as,
        any::Format::of,
        any::Stream::<Device>::new,
        any::Stream::<Device>::scratch_len,
    ];
    iterators![any::File::clips,];
    wrapped_iterators![any::File::joints,];
    implementations![animation: any::Clip];
    implementations![sample: any::Cursor, any::Stream<Device>];
}
