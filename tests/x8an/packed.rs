//! The clips that a model carries packed.

use crate::samples::*;
use ossicle::Error;
use ossicle::x8an::{Clip, Fault, ModelFile};
use ossicle_encoders::x8an as encoder;
use ossicle_test_support::{corpus, seeded};
use proptest::prelude::*;
use std::collections::{BTreeMap, HashMap};

/// The robot's external actions, with `clips` packed for the first of them.
fn model_with(clips: Vec<encoder::Clip>) -> Vec<u8> {
    let mut model = encoder::Model::decode(first_model(&robot_pair().1)).unwrap();
    let bone_count = model.animation.clip.bones.len();
    model.animation.packed_clips = clips;
    for clip in &mut model.animation.packed_clips {
        clip.bones.resize_with(bone_count, Default::default);
    }
    model.encode().unwrap()
}

/// A model with one packed clip, and where that starts.
fn sliding() -> (Vec<u8>, usize) {
    let bytes = model_with(vec![slide(&[(1, 0), (9, 400), (20, -3)])]);
    let start = word(&bytes, 4 * 16);
    (bytes, start)
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn any_keys_come_back(clip in clips(u16::MAX, any::<[i16; 4]>())) {
        let bytes = model_with(vec![clip.clone()]);
        let unpacked = encoder::Clip::unpack(first_model(&bytes).packed_clips().next().unwrap());
        prop_assert_eq!(&unpacked.unwrap().bones[..clip.bones.len()], clip.bones);
    }
}

#[test]
fn the_smallest_clip_packs_as_the_layout_says() {
    // The words 0, 4, 0xFFFF and 0xFFFF change their slopes by 0, 4, -1 and -9.
    let plain = [0, 0, 0, 8];
    let bits = [0b1000_0110, 0b0010_0000, 0, 0];
    assert_eq!(
        encoder::Clip::default().pack().unwrap(),
        [[0, 0, 0, 4], [0, 0, 0, 8], plain, bits].concat()
    );
}

#[test]
fn a_packed_action_plays_as_its_clip_in_an_x8an_file_does() {
    let clips = robot_pair().0;
    let clips = ossicle::x8an::ClipFile::parse(&clips).unwrap();
    let keys = |clip| encoder::Clip::decode(clip).unwrap();
    let bytes = model_with(clips.clips().take(2).map(keys).collect());
    let (model, mut buffer) = (first_model(&bytes), vec![0; 1 << 16]);
    for (action, clip) in clips.clips().enumerate().take(2) {
        let unpacked = model.unpack_action(action, &mut buffer).unwrap();
        assert_eq!(poses(unpacked), poses(clip));
        let needed = clip.bytes().len();
        let error = model.unpack_action(action, &mut buffer[..needed - 1]);
        assert_eq!(error.unwrap_err(), Error::BufferTooSmall { needed });
    }
    let error = model.unpack_action(2, &mut buffer).unwrap_err();
    assert!(error.to_string().contains("x8an file"), "{error}");

    let own = robot_model();
    let own = first_model(&own);
    let played = poses(own.unpack_action(1, &mut []).unwrap());
    assert_eq!(played, poses(own.action_clip(1).unwrap()));
}

#[test]
fn damage_is_named_with_its_place() {
    let (bytes, start) = sliding();
    let why = |offset, patch: &[u8]| {
        let bytes = patched(&bytes, offset, patch);
        let mut buffer = vec![0; 1 << 16];
        first_model(&bytes)
            .unpack_action(0, &mut buffer)
            .unwrap_err()
    };
    let fault = |fault, offset| Error::X8an { fault, offset };
    let bits = start + 4 + word(&bytes, start + 4);
    assert_eq!(why(start, &[0xFF]), Error::Truncated { offset: start + 4 });
    assert_eq!(why(start + 4, &[1]), fault(Fault::BadOffset, start + 4));
    assert_eq!(
        why(start + 4, &[0; 4]),
        Error::Truncated { offset: start + 8 }
    );
    assert_eq!(why(bits, &[0xFE]), fault(Fault::BadCode, bits));
    assert_eq!(why(bits, &[0xFD, 0xFF, 0xFF]), fault(Fault::BadCode, bits));
    assert_eq!(
        why(start, &[0, 0, 0, 2]),
        fault(Fault::BadPackedClip, start)
    );
    let boneless = encoder::Clip::default().pack().unwrap();
    assert_eq!(why(start, &boneless), fault(Fault::TrackCount, start));
}

#[test]
fn a_packed_clip_that_keeps_its_keys_keeps_its_bytes() {
    let (bytes, start) = sliding();
    // Another packer's chunk, with four bytes more.
    let len = word(&bytes, 4 * 16 + 4) + 4;
    let bytes = patched(&bytes, 4 * 16 + 4, &(len as u32).to_be_bytes());
    let chunk = encoder::AnimationChunk::decode(first_model(&bytes)).unwrap();
    let file = ModelFile::parse(&bytes).unwrap();
    let spliced = encoder::ModelFile::splice(file, &BTreeMap::from([(0, chunk)])).unwrap();
    assert_eq!(
        first_model(&spliced).chunks().last(),
        bytes.get(start..start + len)
    );
}

#[test]
#[ignore = "needs the corpus"]
fn real_clips_unpack_to_their_checksums_and_pack_to_their_bytes() {
    let corpus = corpus("x8an");
    let bytes = corpus.read("X8PC40X.BIN");
    let rows: Vec<HashMap<String, String>> = corpus.table("expected/packed.csv");
    assert_eq!(rows.len(), 30);
    let mut buffer = vec![0; 37_800];
    for row in rows {
        let number = |column: &str| row[column].parse::<usize>().unwrap();
        let model = ModelFile::parse(&bytes)
            .unwrap()
            .model(number("model"))
            .unwrap();
        let action = model.unpack_action(number("action"), &mut buffer).unwrap();
        let checksum = format!("{:08x}", crc32fast::hash(action.bytes()));
        assert_eq!(checksum, row["clip_crc32"], "{row:?}");
        for clip in [action, Clip::parse(action.bytes()).unwrap()] {
            let first = usize::from(clip.first_frame());
            let frames = [first, first + clip.frame_count() as usize - 1];
            assert_eq!(frames, ["first_frame", "last_frame"].map(number));
        }
        let packed = encoder::Clip::decode(action).unwrap().pack().unwrap();
        assert!(
            model.chunks().nth(4 + number("packed")) == Some(&packed),
            "{row:?}"
        );
    }
}
