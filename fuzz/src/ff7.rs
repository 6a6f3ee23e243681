//! Final Fantasy VII: clips, packs, PlayStation containers, skeletons and meshes.

#[path = "../../tests/support/src/reference/ff7/stream.rs"]
mod reference;

use crate::playback::Playing;
use crate::{device, dirty_scratch, playback, visit};
use ossicle::ff7::{Clip, Container, Location, Pack, PcMesh, Skeleton, Slot, Stream};
use ossicle::math::psx::Matrix;
use ossicle_encoders::ff7 as owned;
use std::num::NonZeroU16;

/// A file's clips are alike, and a short input tests as much as a long one.
const MOST_CLIPS_PLAYED: usize = 3;
/// Without scratch, every seek decodes the slot again for every few bones.
const LONGEST_SLOT_SOUGHT: usize = 512;

/// None of these files has a signature, so `file` is tried as each.
pub fn check(file: &[u8], playing: Playing) {
    let bone_count = NonZeroU16::MIN.saturating_add(file.len() as u16 % 4);
    if let Ok(clip) = Clip::parse(file, Skeleton::unparented(bone_count)) {
        check_clip(clip, file, playing);
    }
    if let Ok(pack) = Pack::infer(file) {
        check_pack(pack, file, playing);
    }
    if let Ok(container) = Container::infer(file) {
        check_container(container, file, playing);
    }
    if let Ok(skeleton) = Skeleton::parse(file) {
        assert_eq!(skeleton.joints().count(), skeleton.bone_count());
    }
    if let Ok(mesh) = PcMesh::parse(file) {
        visit(mesh.triangles());
    }
}

fn check_pack(pack: Pack<'_>, file: &[u8], playing: Playing) {
    check_slots(pack.slots(), |index| pack.clip(index).ok(), playing);
    for (index, slot) in pack.slots().enumerate().take(MOST_CLIPS_PLAYED) {
        if let Ok(clip) = pack.clip(index) {
            let (mut device, mut buffer) = (device(file), vec![0; slot.bytes.len()]);
            let location = Location::find(&mut device, index).unwrap();
            let loaded = location.load(&mut device, clip.skeleton(), &mut buffer);
            assert_eq!(loaded.unwrap().frame_count(), clip.frame_count());
            assert_eq!(buffer, slot.bytes);
        }
    }
    if let Ok(values) = owned::Pack::decode(pack) {
        assert_eq!(values.encode().unwrap(), file);
    }
}

fn check_container(container: Container<'_>, file: &[u8], playing: Playing) {
    check_slots(
        container.slots(),
        |index| container.clip(index).ok(),
        playing,
    );
    let bone_count = container.skeleton().map_or(0, |bones| bones.bone_count());
    let bodies = (0..bone_count).map(|bone| container.mesh(bone));
    let weapons = (0..=16).map(|index| container.weapon_mesh(index));
    for mesh in bodies.chain(weapons).flatten().flatten().take(4) {
        visit(mesh.triangles());
    }
    if let Ok(values) = owned::Container::decode(container) {
        assert_eq!(values.encode().unwrap(), file);
    }
}

fn check_slots<'a>(
    slots: impl Iterator<Item = Slot<'a>>,
    clip: impl Fn(usize) -> Option<Clip<'a>>,
    playing: Playing,
) {
    let clips = (slots.enumerate()).filter_map(|(index, slot)| Some((clip(index)?, slot)));
    for (clip, slot) in clips.take(MOST_CLIPS_PLAYED) {
        check_clip(clip, slot.bytes, playing);
    }
}

fn check_clip(clip: Clip<'_>, slot: &[u8], playing: Playing) {
    decodes_as_the_reference_does(clip, slot);
    if let Ok(values) = owned::Clip::decode(clip) {
        assert_eq!(values.encode().unwrap(), slot);
    }
    if slot.len() <= LONGEST_SLOT_SOUGHT
        && let Some(recording) = playback::check(clip, slot, playing)
    {
        let mut buffer = vec![0; 5 + slot.len() % 64];
        let stream = Stream::new(device(slot), slot.len(), clip.skeleton(), &mut buffer).unwrap();
        let mut scratch = dirty_scratch(stream.seek_scratch_len(slot.len() % 3));
        recording.assert_same(stream.cursor(&mut scratch).unwrap());
    }
}

fn decodes_as_the_reference_does(clip: Clip<'_>, slot: &[u8]) {
    let (header, bone_count) = (clip.header(), clip.bone_count());
    let end = slot.len() - clip.tail().len();
    let stream = &slot[end - usize::from(header.stream_len)..end];
    let (frames, is_whole) = reference::frames(stream, header.key.dropped_bits(), bone_count);
    let frame_count = is_whole.then_some(frames.len() as u32);
    assert_eq!(clip.frame_count().ok(), frame_count);

    let (mut decoder, mut angles) = (clip.decoder(), vec![[0; 3]; bone_count]);
    for (translation, expected) in &frames {
        assert_eq!(decoder.next_frame(&mut angles), Ok(Some(*translation)));
        assert_eq!(&angles, expected);
    }
    assert_eq!(
        decoder.next_frame(&mut angles).ok(),
        is_whole.then_some(None)
    );

    if let Some((translation, angles)) = frames.last() {
        let (skeleton, mut matrices) = (clip.skeleton(), vec![Matrix::IDENTITY; bone_count]);
        (skeleton.matrices(&Matrix::IDENTITY, *translation, angles, &mut matrices)).unwrap();
    }
}
