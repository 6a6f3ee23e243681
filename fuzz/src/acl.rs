//! ACL's compressed tracks, and Civilization VII's container around them.

use crate::playback::Playing;
use crate::{MOST_BONES, device, dirty_scratch, playback};
use ossicle::acl::{Clip, Stream};
use ossicle::{Animation, Position, Sample, SkeletonBuffer, Transform};
use ossicle_encoders::acl as owned;

/// Sections may lie anywhere and the hash may be wrong, and the encoder writes what ACL does. So any
/// file keeps its poses, and only one in that form keeps its bytes.
pub fn check(file: &[u8], playing: Playing) {
    let lens = [Stream::scratch_len, Stream::fast_scratch_len].map(|len| len(&mut device(file)));
    let Ok(clip) = Clip::parse(file) else {
        if let Ok(len) = lens[0] {
            let _ = Stream::new(device(file), &mut dirty_scratch(len));
        }
        return;
    };
    let _ = clip.check_hash();
    let _ = SkeletonBuffer::<MOST_BONES>::new().fill(clip.joints());
    if let Some(recording) = playback::check(clip, file, playing) {
        for len in lens {
            let mut scratch = dirty_scratch(len.unwrap());
            recording.assert_same(Stream::new(device(file), &mut scratch).unwrap());
        }
    }
    if clip.bone_count() > playing.most_poses() {
        return;
    }

    let at = Position::new(clip.frame_count() / 2, (file.len() as u32).reverse_bits());
    let Some(pose) = pose_at(clip, at) else {
        return;
    };
    let mut cursor = clip.cursor(&mut []).unwrap();
    for (bone, expected) in pose.iter().enumerate().take(MOST_BONES) {
        assert_eq!(&cursor.sample_bone(at, bone).unwrap().0, expected);
    }
    if let Ok(again) = owned::Clip::decode(clip).encode() {
        let view = Clip::parse(&again).unwrap();
        view.check_hash().unwrap();
        assert_eq!(pose_at(view, at), Some(pose));
        assert_eq!(owned::Clip::decode(view).encode().unwrap(), again);
    }
}

fn pose_at(clip: Clip<'_>, at: Position) -> Option<Vec<Transform>> {
    let mut pose = vec![Transform::IDENTITY; clip.bone_count()];
    clip.cursor(&mut []).ok()?.sample(at, &mut pose).ok()?;
    Some(pose)
}
