//! Products and axes that normalise with no table, from one check of the length.

use super::{Quaternion, dot, normalize, round, widen};

/// A rotation whose squared length is within 2⁻⁸ of one.
#[derive(Clone, Copy)]
pub(crate) struct NearUnit {
    pub(super) parts: [i32; 4],
    /// With 28 fraction bits.
    square: i32,
}

impl NearUnit {
    #[inline(always)]
    pub(crate) fn new(rotation: Quaternion) -> Self {
        #[cold]
        #[inline(never)]
        fn normalized(x: i32, y: i32, z: i32, w: i32) -> [i32; 4] {
            widen(normalize([x, y, z, w]))
        }
        let mut parts @ [x, y, z, w] = widen(rotation);
        let mut square = dot(parts, parts);
        if square.wrapping_sub((1 << 28) - (1 << 20)) >> 21 != 0 {
            parts = normalized(x, y, z, w);
            square = dot(parts, parts);
        }
        Self { parts, square }
    }

    /// As [`multiply`](super::multiply).
    #[inline(always)]
    pub(crate) fn times(self, inner: Quaternion) -> Quaternion {
        let Self {
            parts: [x, y, z, w],
            square,
        } = Self::new(inner);
        // Lengths multiply, and so near to one a step of Newton's method undoes both.
        let factor = ((4 << 28) + (1 << 13) - self.square - square) >> 14;
        let with = |inner| (dot(self.parts, inner) >> 13) * factor;
        round([
            with([w, z, -y, x]),
            with([-z, w, x, y]),
            with([y, -x, w, z]),
            with([-x, -y, -z, w]),
        ])
    }

    /// Where it takes the X, Y and Z axes, with `BITS` fraction bits.
    #[inline(always)]
    pub(crate) fn axes<const BITS: u32>(self) -> [[i32; 3]; 3] {
        let Self {
            parts: [x, y, z, w],
            square,
        } = self;
        // Within 2⁻⁸ of one, 2 − `square` is its reciprocal. This is twice that, with 15 fraction bits.
        let factor = ((2 << 28) - square) >> 12;
        let (shift, half) = (29 - BITS, 1 << (28 - BITS));
        let doubled = |part: i32| (part * factor) >> 14;
        let pair = |shared: i32, twist: i32| {
            (
                (shared + half + twist) >> shift,
                (shared + half - twist) >> shift,
            )
        };
        let (x2, y2, z2) = (doubled(x), doubled(y), doubled(z));
        let (xy, yx) = pair(x2 * y, z2 * w);
        let (zx, xz) = pair(x2 * z, y2 * w);
        let (yz, zy) = pair(y2 * z, x2 * w);
        let (x, y, z, one) = (x2 * x, y2 * y, z2 * z, (1 << 29) + half);
        let (xx, yy, zz) = (
            (one - y - z) >> shift,
            (one - x - z) >> shift,
            (one - x - y) >> shift,
        );
        [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]]
    }
}
