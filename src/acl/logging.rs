//! Views are logged by their counts, not by the bytes that they borrow.

use super::{Clip, Container, Cursor, Metadata, PlainFrames, Segment, Tracks};
use crate::Sample;

log_as! {
    [] Clip<'_>: |clip| ("ACL clip of {} bones, {} frames", clip.bone_count(), clip.frame_count()),
    [] Cursor<'_, '_>: |cursor| ("ACL cursor of {} bones, {}", cursor.bone_count(), cursor.timeline()),
    [] Tracks<'_>: |tracks| ("ACL tracks of {} bones, {}", tracks.bone_count(), tracks.format()),
    [] Segment<'_>: |segment| ("ACL segment of samples {}", segment.samples()),
    [] Metadata<'_>: |metadata| ("ACL metadata of {}", metadata.name()),
    [] Container<'_>: |container| ("Civilization VII container of {}", container.body()),
    [] PlainFrames<'_>: |frames| ("plain frames of {} bones", frames.bone_count()),
}

#[cfg(feature = "embedded-io")]
log_as! {
    [D: embedded_io::Read + embedded_io::Seek] super::Stream<'_, D>:
        |stream| ("ACL stream of {} bones, {}", stream.bone_count(), stream.timeline()),
}
