//! `defmt` output that is not derived: deriving it for a view would send its whole file down the wire.

use crate::{Frame, Frames, Sample, SkeletonBuffer};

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
