//! Views are logged by their counts, not by the bytes that they borrow.

use super::{Bone, Chunk, Clip, Cursor, Keys, Mesh, Model, SubMesh};
use crate::Sample;

log_as! {
    [] Clip<'_>: |it| ("ALA clip: {} bones, {} frames", it.bone_count(), it.frame_count()),
    [] Cursor<'_, '_>: |it| ("ALA cursor: {} bones, {}", it.bone_count(), it.timeline()),
    [] Bone<'_>: |it| ("ALA bone {}: {=[u8]:a}", it.index(), it.name()),
    [Word: Copy, const N: usize] Keys<'_, Word, N>: |it| ("ALA keys in slot {}", it.slot()),
    [] Chunk<'_>: |it| ("ALA chunk {=u32:#x}: {} bytes", it.id(), it.payload().len()),
    [] Model<'_>: |it| ("ALO model: {} bones", it.bone_count()),
    [] Mesh<'_>: |it| ("ALO mesh {}: {=[u8]:a}", it.object(), it.name()),
    [] SubMesh<'_>: |it| ("ALO sub-mesh: {} triangles", it.triangles().len()),
}

#[cfg(feature = "embedded-io")]
log_as! {
    [D: embedded_io::Read + embedded_io::Seek] super::Stream<'_, D>:
        |it| ("ALA stream: {} bones, {}", it.bone_count(), it.timeline()),
}
