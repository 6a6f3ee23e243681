use core::hint::black_box;

/// The ends of each width, which playing a character seldom reaches.
const EDGES: [u64; 8] = [
    0,
    1,
    0x7F,
    0x8000,
    0x7FFF_FFFF,
    0x1_0000_0021,
    0x7FFF_FFFF_FFFF_FFFF,
    0x0123_4567_89AB_CDEF,
];

/// A checksum of what every kind of integer operation gives for pairs of edges.
pub fn checksum(seed: u32) -> u32 {
    let mut sum = seed;
    let edges = || EDGES.iter().flat_map(|&edge| [edge, !edge]);
    for (a, b) in edges().flat_map(|a| edges().map(move |b| (a, b))) {
        let (a, b) = black_box((a, b));
        let mut add = |value: u64| sum = mix(sum, value);
        macro_rules! at_each_width {
            ($($int:ty)*) => {$({
                let (a, b, count) = (a as $int, b as $int, b as u32);
                for checked in [a.checked_add(b), a.checked_sub(b), a.checked_mul(b)] {
                    add(checked.map_or(1, |value| value as u64));
                }
                add(a.checked_div(b).map_or(1, |value| value as u64));
                add(a.checked_rem(b).map_or(1, |value| value as u64));
                add(a.saturating_add(b) as u64);
                add(a.saturating_sub(b) as u64);
                add(a.min(b) as u64);
                add(a.max(b) as u64);
                add(a.cmp(&b) as u64);
                add(a.abs_diff(b) as u64);
                add(a.wrapping_shl(count) as u64);
                add(a.wrapping_shr(count) as u64);
                add(a.rotate_left(count) as u64);
                add(a.rotate_right(count) as u64);
                add((a >> 7) as u64);
                add(a.swap_bytes() as u64);
                add(a.leading_zeros().into());
                add(a.trailing_zeros().into());
                add(a.count_ones().into());
                add((i64::from(a as i32) * i64::from(b as i32 >> 13)) as u64);
                add(u64::from(a as u32) * u64::from(b as u32));
                add((a as i64).wrapping_abs() as u64);
                let bytes = black_box((0_u8, a.to_le_bytes())).1;
                add(<$int>::from_be_bytes(bytes) as u64);
            })*};
        }
        at_each_width!(u8 i8 u16 i16 u32 i32 u64 i64);
        let (wide, other) = (i128::from(a as i64), i128::from(b));
        for value in [wide + other, wide - other, wide * other, wide << (b & 63)] {
            add((black_box(b) as u128 + (value as u128 >> 61)) as u64);
        }
    }
    sum
}

#[inline(never)]
fn mix(sum: u32, value: u64) -> u32 {
    let halves = [value as u32, (value >> 32) as u32];
    halves.iter().fold(sum, |sum, half| {
        (sum.rotate_left(5) ^ half).wrapping_mul(16_777_619)
    })
}
