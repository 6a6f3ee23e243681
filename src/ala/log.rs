//! What `defmt` says of the views. Deriving it would send each one's whole file down the wire.

use super::{Bone, Bound, Chunk, Clip, Cursor, Keys, Mesh, Model, SubMesh};
use crate::{Animation, Sample};

macro_rules! summaries {
    ($([$($generics:tt)*] $view:ty: |$it:ident| ($($message:tt)*),)*) => {$(
        impl<$($generics)*> defmt::Format for $view {
            fn format(&self, formatter: defmt::Formatter<'_>) {
                let $it = self;
                defmt::write!(formatter, $($message)*);
            }
        }
    )*};
}

summaries! {
    [] Clip<'_>: |it| ("ALA clip: {} bones, {} frames", it.bone_count(), it.frame_count()),
    [] Bound<'_>: |it| ("{}, bound to {} bones", it.clip(), it.bone_count()),
    [] Cursor<'_, '_>: |it| ("ALA cursor: {} bones, {}", it.bone_count(), it.timeline()),
    [] Bone<'_>: |it| ("ALA bone {}: {=[u8]:a}", it.index(), it.name()),
    [Word: Copy, const N: usize] Keys<'_, Word, N>: |it| ("ALA keys in slot {}", it.slot()),
    [] Chunk<'_>: |it| ("ALA chunk {=u32:#x}: {} bytes", it.id(), it.payload().len()),
    [] Model<'_>: |it| ("ALO model: {} bones", it.bone_count()),
    [] Mesh<'_>: |it| ("ALO mesh {}: {=[u8]:a}", it.object(), it.name()),
    [] SubMesh<'_>: |it| ("ALO sub-mesh: {} triangles", it.triangles().len()),
}

#[cfg(feature = "embedded-io")]
summaries! {
    [D: embedded_io::Read + embedded_io::Seek] super::Stream<'_, D>:
        |it| ("ALA stream: {} bones, {}", it.bone_count(), it.timeline()),
}
