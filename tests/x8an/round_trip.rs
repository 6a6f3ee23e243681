use crate::samples::{clips, robot_model, slide, word};
use ossicle::x8an as view;
use ossicle_encoders::x8an::{Clip, ClipFile, ModelFile};
use ossicle_test_support::seeded;
use proptest::{collection::vec, prelude::*};
use std::collections::BTreeMap;

fn decode_models(bytes: &[u8]) -> ModelFile {
    ModelFile::decode(view::ModelFile::parse(bytes).unwrap()).unwrap()
}

#[test]
fn a_clip_is_laid_out_as_the_games_tools_do() {
    let words: [u32; 22] = [
        20,          // where the bone table is
        0x0005_0000, // the one frame, and the padding after an odd number of them
        0x0002_0000,
        0,
        0, // x, y, z
        1,
        0,
        0, // counts
        4,
        6,
        6, // frames
        8,
        12,
        16,
        20,
        20,
        20,
        20,
        20,
        20,
        20, // values
        u32::MAX,
    ];
    assert_eq!(
        slide(&[(5, 2)]).encode().unwrap(),
        words.map(u32::to_be_bytes).as_flattened()
    );
}

#[test]
fn bytes_after_the_last_clip_are_kept() {
    let clip = slide(&[(5, 2)]).encode().unwrap();
    for trailing in [&b"saved by a tool"[..], &[0; 5000], &[0xFF; 5000]] {
        let bytes = [&clip, trailing].concat();
        let file = ClipFile::decode(view::ClipFile::parse(&bytes).unwrap()).unwrap();
        assert_eq!((file.clips.len(), file.encode().unwrap()), (1, bytes));
    }
}

#[test]
fn a_replaced_clip_leaves_the_others_in_their_own_layout() {
    let mut odd = slide(&[(5, 2)]).encode().unwrap();
    odd[6] = 0xAA; // padding
    let bytes = [&odd[..], &[0; 2048 - 88], &odd].concat();
    let replacements =
        BTreeMap::from([(0, slide(&Vec::from_iter((0..200).map(|frame| (frame, 1)))))]);
    let spliced =
        ClipFile::splice_resized(view::ClipFile::parse(&bytes).unwrap(), &replacements).unwrap();
    assert_eq!(spliced[4096..], odd);
    assert_eq!(
        Clip::decode(view::Clip::parse(&spliced).unwrap()).unwrap(),
        replacements[&0]
    );
}

#[test]
fn models_share_a_file_in_equal_slots_that_grow_together() {
    let large = decode_models(&robot_model()).models.remove(0);
    let mut small = large.clone();
    small.animation.clip.bones.fill(Default::default());
    small.has_end_word = true;
    let bytes = ModelFile::new(vec![small.clone(), large.clone(), small.clone()])
        .encode()
        .unwrap();
    let slot_len = large.encode().unwrap().len();
    assert_eq!(
        (bytes.len(), word(&bytes, slot_len), bytes.last()),
        (3 * slot_len, 2048, Some(&0xFF))
    );
    assert_eq!(
        decode_models(&bytes).models,
        [small.clone(), large, small.clone()]
    );

    let mut grown = small.clone();
    grown.animation.clip.bones[0] = slide(&Vec::from_iter((0..9000).map(|frame| (frame, 1))))
        .bones
        .remove(0);
    let replacements = BTreeMap::from([(0, grown.animation.clone())]);
    let spliced =
        ModelFile::splice(view::ModelFile::parse(&bytes).unwrap(), &replacements).unwrap();
    assert_eq!(spliced.len(), 3 * grown.encode().unwrap().len());
    let models = decode_models(&spliced).models;
    assert_eq!((&models[0], &models[2]), (&grown, &small));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_keys_decode_to_themselves(clips in vec(clips(u16::MAX, any::<[i16; 4]>()), 1..4)) {
        let file = ClipFile::new(clips);
        let bytes = file.encode().unwrap();
        prop_assert_eq!(ClipFile::decode(view::ClipFile::parse(&bytes).unwrap()).unwrap(), file);
    }
}
