//! `defmt` output that is not derived: deriving it for a view would send its whole file down the wire.

use crate::{Frame, Frames, Sample, SkeletonBuffer};

/// Logs a fixed-point number, such as a translation's component or a
/// [`Weight`](crate::playback::Weight), with five decimals: `info!("{}", Decimal(weight))`.
///
/// The versions of `fixed` that embedded-graphics 0.8 can live with have no `defmt` of their own.
#[derive(Clone, Copy, Debug)]
pub struct Decimal<T>(pub T);

impl<T: fixed::traits::Fixed> defmt::Format for Decimal<T> {
    fn format(&self, formatter: defmt::Formatter<'_>) {
        let bits = self.0.saturating_to_num::<fixed::types::I40F24>().to_bits();
        let (sign, size) = (if bits < 0 { "-" } else { "" }, bits.unsigned_abs());
        let decimals = (((size & 0xFF_FFFF) * 100_000) >> 24) as u32;
        defmt::write!(
            formatter,
            "{=str}{=u64}.{=u32:05}",
            sign,
            size >> 24,
            decimals
        );
    }
}

/// Implements `defmt::Format` for each `[generics] Type: |value| (message, arguments),`.
macro_rules! log_as {
    ($([$($generics:tt)*] $type:ty: |$it:pat_param| ($($message:tt)*),)*) => {$(
        impl<$($generics)*> defmt::Format for $type {
            fn format(&self, formatter: defmt::Formatter<'_>) {
                let $it = self;
                defmt::write!(formatter, $($message)*);
            }
        }
    )*};
}

log_as! {
    [const N: usize] Frame<N>: |it| ("frame {}: {}", it.index(), it.pose()),
    [S: Sample, const N: usize] Frames<S, N>: |it| ("at most {} more frames", it.size_hint().1),
    [const N: usize] SkeletonBuffer<'_, N>: |_| ("room for {} bones", N),
}
