//! The method of the format's published description: a bit at a time, and a call for each field.

use guest::{measure, output};
use ossicle::ff7::{Clip, Pack};

struct Bits<'a> {
    stream: &'a [u8],
    position: usize,
}

pub fn decode(pack: &Pack<'_>) {
    let slots = pack.slots().filter(|slot| !slot.is_empty());
    for (slot, (_, clip)) in slots.zip(pack.clips()) {
        let clip = clip.unwrap();
        let end = slot.bytes.len() - clip.tail().len();
        let stream = &slot.bytes[end - usize::from(clip.header().stream_len)..end];
        decode_clip::<false>("published", &clip, stream);
        decode_clip::<true>("inlined", &clip, stream);
    }
}

fn decode_clip<const INLINED: bool>(name: &str, clip: &Clip<'_>, stream: &[u8]) {
    let values = &mut [0; 3 + 3 * crate::MOST_BONES][..3 + 3 * clip.bone_count()];
    let key = clip.header().key.dropped_bits();
    let position = 0;
    let mut bits = Bits { stream, position };
    while bits.position.div_ceil(8) < stream.len() {
        measure(name, || bits.frame::<INLINED>(values, key));
        output(name, values);
    }
}

impl Bits<'_> {
    fn frame<const INLINED: bool>(&mut self, values: &mut [i16], key: u32) {
        let (translation, angles) = values.split_at_mut(3);
        if self.position == 0 {
            translation.fill_with(|| self.field::<INLINED>(16));
            angles.fill_with(|| self.field::<INLINED>(12 - key) << key);
            return;
        }
        for value in translation {
            let width = if self.field::<INLINED>(1) == 0 { 7 } else { 16 };
            *value = value.wrapping_add(self.field::<INLINED>(width));
        }
        for angle in angles {
            *angle = angle.wrapping_add(self.step::<INLINED>(key) << key);
        }
    }

    #[inline(always)]
    fn step<const INLINED: bool>(&mut self, key: u32) -> i16 {
        if self.field::<INLINED>(1) == 0 {
            return 0;
        }
        match self.field::<INLINED>(3) as u32 & 7 {
            0 => -1,
            7 => self.field::<INLINED>(12 - key),
            width => match self.field::<INLINED>(width) {
                value @ 0.. => value + (1 << (width - 1)),
                value => value - (1 << (width - 1)),
            },
        }
    }

    #[inline(always)]
    fn field<const INLINED: bool>(&mut self, width: u32) -> i16 {
        if INLINED {
            self.read(width)
        } else {
            self.read_by_call(width)
        }
    }

    #[inline(never)]
    fn read_by_call(&mut self, width: u32) -> i16 {
        self.read(width)
    }

    #[inline(always)]
    fn read(&mut self, width: u32) -> i16 {
        let mut value = 0_i32;
        for _ in 0..width {
            let bit = self.stream[self.position / 8] >> (7 - self.position % 8) & 1;
            value = value << 1 | i32::from(bit);
            self.position += 1;
        }
        (value << (32 - width) >> (32 - width)) as i16
    }
}
