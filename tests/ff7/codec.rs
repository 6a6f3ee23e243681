//! One clip, to bytes and back.

use crate::common::*;
use ossicle::ff7::{self, Fault, Skeleton};
use ossicle::{Animation, Error, Sample};
use ossicle_encoders::Cause;
use ossicle_encoders::ff7::{self as owned, Clip, Key, StatedFrameCount, Writer};
use ossicle_test_support::seeded;
use proptest::prelude::*;

#[rustfmt::skip]
const TWO_FRAMES: [u8; 21] = [
    2, 0, 16, 0, 4,
    0x00, 0x00, 0xFE, 0x2E, 0x00, 0x00, 0x00, 0x40, 0xFF,
    0x01, 0x00, 0x80, 0x32, 0x45, 0xFF, 0x80,
];

fn two_frames() -> Clip {
    let translations = vec![[0, -466, 0], [1, -466, 100]];
    Clip::new(translations, vec![[0, 1024, -16], [-16, 944, -2064]]).unwrap()
}

fn decode(slot: &[u8], bone_count: usize) -> Clip {
    Clip::decode(ff7::Clip::parse(slot, bones(bone_count)).unwrap()).unwrap()
}

fn refusal(clip: &Clip) -> (Cause, Option<usize>) {
    let error = clip.encode().unwrap_err();
    (error.cause, error.frame)
}

#[test]
fn a_new_clip_gets_the_coarsest_lossless_key_and_is_padded_to_a_word() {
    assert_eq!(
        two_frames().encode().unwrap(),
        [&TWO_FRAMES[..], &[0; 3]].concat()
    );
}

#[test]
fn every_angle_step_at_every_key_comes_back_in_the_shortest_code() {
    for key in Key::ALL {
        let half_turn = 1_i16 << (key.angle_bits() - 1);
        for step in -half_turn..half_turn {
            let angles = vec![[0; 3], [step << key.dropped_bits(), 0, 0]];
            let clip = Clip::new(vec![[0; 3]; 2], angles).unwrap().with_key(key);
            let slot = clip.encode().unwrap();
            assert_eq!(decode(&slot, 1), clip);

            let view = ff7::Clip::parse(&slot, Skeleton::WEAPON).unwrap();
            let spare = u32::from(view.survey(|_| ()).unwrap().spare_bit_count);
            let others = 48 + 3 * key.angle_bits() + 24 + 2;
            let expected = match step {
                0 => 1,
                -64..64 => {
                    (0..)
                        .find(|&n| (-(1 << n)..1 << n).contains(&step))
                        .unwrap()
                        + 4
                }
                _ => key.angle_bits() + 4,
            };
            let bits = 8 * u32::from(view.header().stream_len) - spare - others;
            assert_eq!(bits, expected, "step {step} at {key:?}");
        }
    }
}

#[test]
fn a_bad_key_is_refused_with_its_offset() {
    let slot = patched(&TWO_FRAMES, 4, &[3]);
    let error = ff7::Clip::parse(&slot, Skeleton::WEAPON).unwrap_err();
    assert_eq!(error, fault(Fault::BadKey(3), 4));
}

#[test]
fn every_cut_of_a_clip_is_reported_as_truncated() {
    for len in 0..TWO_FRAMES.len() {
        let error = ff7::Clip::parse(&TWO_FRAMES[..len], Skeleton::WEAPON).unwrap_err();
        assert_eq!(error, Error::Truncated { offset: 0 }, "cut at {len}");
    }
}

#[test]
fn a_frame_past_the_stated_length_fails_after_the_good_ones() {
    let slot = patched(&TWO_FRAMES, 2, &[15]);
    let clip = ff7::Clip::parse(&slot, Skeleton::WEAPON).unwrap();
    let frames = clip.raw_frames::<1>().unwrap();
    let translations: Vec<_> = frames.map(|frame| Ok(frame?.translation())).collect();
    let overrun = fault(Fault::FrameOverrun(1), 0);
    assert_eq!(translations, [Ok([0, -466, 0]), Err(overrun)]);
    assert_eq!(clip.frame_count(), Err(overrun));
}

#[test]
fn too_little_room_for_the_bones_is_refused() {
    let clip = ff7::Clip::parse(&TWO_FRAMES, Skeleton::WEAPON).unwrap();
    let error = Error::PoseTooSmall { needed: 1 };
    assert_eq!(clip.decoder().next_frame(&mut []), Err(error));
    assert_eq!(clip.raw_frames::<0>().err(), Some(error));
    assert_eq!(
        clip.cursor(&mut []).unwrap().frames::<0>().err(),
        Some(error)
    );
}

#[test]
fn a_short_header_is_told_by_its_length() {
    let slot = [&TWO_FRAMES[2..], &[0, 0]].concat();
    let mut expected = two_frames();
    expected.choices.stated_frame_count = StatedFrameCount::Omitted;
    assert_eq!(decode(&slot, 1), expected);
    assert_eq!(expected.encode().unwrap(), slot);

    expected.choices.tail = Some(vec![0; 3]);
    assert_eq!(
        refusal(&expected).0,
        Cause::Ff7(owned::Fault::AmbiguousHeader)
    );
}

#[test]
fn an_angle_that_is_too_fine_or_too_far_still_comes_back() {
    for (angle, expected) in [(8, 8), (2048, -2048)] {
        let mut clip = two_frames();
        clip.angles[1][0] = angle;
        let bytes = clip.encode().unwrap();
        let view = ossicle::ff7::Clip::parse(&bytes, ossicle::ff7::Skeleton::WEAPON).unwrap();
        clip.angles[1][0] = expected;
        assert_eq!(Clip::decode(view).unwrap().angles, clip.angles);
    }
}

#[test]
fn values_that_would_not_come_back_are_refused_by_name() {
    assert_eq!(refusal(&Clip::default()).0, Cause::NoFrames);
    let mut uneven = two_frames();
    uneven.angles.push([0; 3]);
    assert_eq!(refusal(&uneven).0, Cause::Ff7(owned::Fault::UnevenFrames));
}

#[test]
fn a_stream_of_65535_bytes_is_the_longest() {
    // The first frame takes 72 bits, and each still one after it 27.
    let still = |frames| Clip::new(vec![[0; 3]; frames], vec![[0; 3]; frames]).unwrap();
    let slot = still(19_416).encode().unwrap();
    assert_eq!(slot[2..4], 65_535_u16.to_le_bytes());
    assert_eq!(decode(&slot, 1).frame_count(), 19_416);
    let too_long = Cause::Ff7(owned::Fault::ClipTooLong);
    assert_eq!(refusal(&still(19_417)), (too_long, Some(19_416)));
}

#[test]
fn a_recording_that_fills_its_buffer_keeps_the_frames_before() {
    let (mut buffer, mut previous) = ([0xAA; 22], [[7; 3]]);
    let mut writer = Writer::new(&mut buffer, &mut previous, Key::Four).unwrap();
    writer.push([0, -466, 0], &[[7, 1017, -24]]).unwrap();
    writer.push([1, -466, 100], &[[-16, 944, 2032]]).unwrap();
    let error = writer.push([0; 3], &[[0; 3]]).unwrap_err();
    assert!(
        matches!(error.cause, Cause::BufferTooSmall(23..)),
        "{error}"
    );
    assert_eq!(writer.finish().unwrap(), TWO_FRAMES);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn values_and_choices_come_back(clip in any_clip()) {
        prop_assert_eq!(decode(&clip.encode()?, clip.bone_count()), clip);
    }

    #[test]
    fn any_frames_come_back_with_angles_equal_modulo_a_turn(
        frames in prop::collection::vec(any::<([i16; 3], [[i16; 3]; 3])>(), 1..20),
    ) {
        let (translations, angles): (Vec<_>, Vec<_>) = frames.into_iter().unzip();
        let slot = Clip::new(translations.clone(), angles.concat())?.encode()?;
        let decoded = decode(&slot, 3);
        prop_assert!(slot.len() <= Writer::buffer_len(3, translations.len(), Key::Zero));
        prop_assert_eq!(decoded.translations, translations);
        let reduced = |angles: &[[i16; 3]]| angles.concat().iter().map(|a| a & 4095).collect::<Vec<_>>();
        prop_assert_eq!(reduced(&decoded.angles), reduced(&angles.concat()));
    }

    #[test]
    fn any_stream_that_decodes_encodes_to_the_same_bytes(
        key in prop::sample::select(&Key::ALL[..]),
        stream in prop::collection::vec(any::<u8>(), 60),
    ) {
        let mut decoded = 0;
        for len in 0..=stream.len() as u8 {
            let slot = [&[1, 0, len, 0, key as u8], &stream[..]].concat();
            let view = ff7::Clip::parse(&slot, Skeleton::WEAPON)?;
            prop_assert_eq!(raw_frames(&view).map(|frames| frames.len() as u32), view.frame_count());
            if let Ok(clip) = Clip::decode(view) {
                prop_assert_eq!(clip.encode()?, slot);
                decoded += 1;
            }
        }
        prop_assert!(decoded > 0);
    }
}
