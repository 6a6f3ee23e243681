//! FF7's frames decoded a bit at a time, with no table and no window. The fuzz targets use
//! this file too.

/// One frame's root translation and angles.
pub type Frame = ([i16; 3], Vec<[i16; 3]>);

/// The whole frames of `stream`, and whether they end in its last byte. `key` is the number of
/// low bits that each angle leaves out.
pub fn frames(stream: &[u8], key: u32, bone_count: usize) -> (Vec<Frame>, bool) {
    let mut bits = Bits { stream, offset: 0 };
    let mut frames: Vec<Frame> = Vec::new();
    loop {
        let frame = match frames.last() {
            None => bits.first_frame(key, bone_count),
            Some(previous) => bits.later_frame(key, previous.clone()),
        };
        let Some(frame) = frame else {
            return (frames, false);
        };
        frames.push(frame);
        if bits.offset.div_ceil(8) == stream.len() {
            return (frames, true);
        }
    }
}

struct Bits<'a> {
    stream: &'a [u8],
    offset: usize,
}

impl Bits<'_> {
    fn first_frame(&mut self, key: u32, bone_count: usize) -> Option<Frame> {
        let translation = [self.signed(16)?, self.signed(16)?, self.signed(16)?];
        let mut angles = vec![[0; 3]; bone_count];
        for angle in angles.as_flattened_mut() {
            *angle = self.signed(12 - key)? << key;
        }
        Some((translation, angles))
    }

    fn later_frame(&mut self, key: u32, (mut translation, mut angles): Frame) -> Option<Frame> {
        for value in &mut translation {
            let width = if self.bit()? == 0 { 7 } else { 16 };
            *value = value.wrapping_add(self.signed(width)?);
        }
        for angle in angles.as_flattened_mut() {
            *angle = angle.wrapping_add(self.angle_step(key)? << key);
        }
        Some((translation, angles))
    }

    fn angle_step(&mut self, key: u32) -> Option<i16> {
        if self.bit()? == 0 {
            return Some(0);
        }
        match self.signed(3)? as u32 & 7 {
            0 => Some(-1),
            7 => self.signed(12 - key),
            width => {
                let (value, skipped) = (self.signed(width)?, 1 << (width - 1));
                Some(value + if value < 0 { -skipped } else { skipped })
            }
        }
    }

    fn signed(&mut self, width: u32) -> Option<i16> {
        let sign = -self.bit()?;
        (1..width).try_fold(sign, |value, _| Some(value << 1 | self.bit()?))
    }

    fn bit(&mut self) -> Option<i16> {
        let bit = self.stream.get(self.offset / 8)? >> (7 - self.offset % 8) & 1;
        self.offset += 1;
        Some(bit.into())
    }
}
