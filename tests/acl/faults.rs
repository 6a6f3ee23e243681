//! Each refusal, by changing one field of a good file.

use crate::common::{demo, random_tracks, seeds, tour};
use ossicle::acl::{Clip, Container, Fault, Stream};
use ossicle::{Animation, Error, Sample, Transform, WideTransform};
use ossicle_encoders::acl::Layout;
use ossicle_test_support::{Device, seeded};
use proptest::prelude::*;

fn word(bytes: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(bytes[offset..][..4].try_into().unwrap())
}

/// Where the offset that is stored at `field` of the tracks points.
fn target(bytes: &[u8], field: usize) -> usize {
    0x20 + word(bytes, field) as usize
}

fn refusal(bytes: &[u8], offset: usize, field: &[u8]) -> Error {
    let mut changed = bytes.to_vec();
    changed[offset..][..field.len()].copy_from_slice(field);
    Clip::parse(&changed)
        .and_then(|clip| clip.check_hash())
        .unwrap_err()
}

/// Each of the `changes` to a word is refused with its fault, at that word.
fn check_words(bytes: &[u8], changes: &[(usize, u32, Fault)]) {
    for &(offset, value, fault) in changes {
        assert_eq!(
            refusal(bytes, offset, &value.to_le_bytes()),
            Error::Acl { fault, offset }
        );
    }
}

#[test]
fn other_kinds_of_data_are_refused_by_name() {
    let bytes = demo(Layout::Bare);
    let flags = word(&bytes, 0x1C);
    check_words(
        &bytes,
        &[
            (0x08, 0, Fault::BadTag),
            (0x08, 0xAC10_AC10, Fault::Acl1),
            (0x08, 0xAC11_DB01, Fault::Database),
            (0x0C, 6, Fault::UnsupportedVersion(6)),
            (0x0C, 11, Fault::UnsupportedVersion(11)),
            (0x1C, flags | 1 << 8, Fault::Database),
            (0x1C, flags & !0x20, Fault::UnknownRotationFormat(1)),
        ],
    );
    for (offset, value, fault) in [
        (0x0E, 1, Fault::UnknownAlgorithm(1)),
        (0x0F, 4, Fault::ScalarTracks),
        (0x0F, 5, Fault::UnknownTrackType(5)),
    ] {
        assert_eq!(
            refusal(&bytes, offset, &[value]),
            Error::Acl { fault, offset }
        );
    }
    assert_eq!(
        Container::parse(&bytes).unwrap_err(),
        Error::Acl {
            fault: Fault::BadMagic,
            offset: 0
        }
    );
}

#[test]
fn a_header_or_table_that_makes_no_sense_is_refused_at_its_field() {
    let bytes = demo(Layout::Bare);
    check_words(
        &bytes,
        &[
            (0x00, 1 << 29, Fault::TooLarge),
            (0x04, 0, Fault::BadHash),
            (0x10, 1 << 16, Fault::TooManyBones),
            (0x14, 0, Fault::NoFrames),
            (0x18, (-30.0_f32).to_bits(), Fault::BadRate),
            (0x18, f32::INFINITY.to_bits(), Fault::BadRate),
            (0x20, 0, Fault::BadSegmentStart),
            (0x24, word(&bytes, 0x24) + 1, Fault::BadCount),
            (0x28, word(&bytes, 0x28) + (1 << 16), Fault::BadCount),
            (0x38, word(&bytes, 0x38) + 1, Fault::BadCount),
            (target(&bytes, 0x48), u32::MAX, Fault::BadSubTrackType),
            (target(&bytes, 0x4C), f32::NAN.to_bits(), Fault::BadFloat),
            (target(&bytes, 0x50), 4.0_f32.to_bits(), Fault::BadFloat),
        ],
    );
    let offset = 0x20 + (1 << 20);
    assert_eq!(
        refusal(&bytes, 0x48, &(1_u32 << 20).to_le_bytes()),
        Error::Truncated { offset }
    );
}

#[test]
fn a_segment_that_makes_no_sense_is_refused_at_its_field() {
    let bytes = demo(Layout::Bare);
    let (count, header) = (word(&bytes, 0x20) as usize, target(&bytes, 0x44));
    assert!(count > 1);
    check_words(
        &bytes,
        &[
            (0x54, 1, Fault::BadSegmentStart),
            (0x54 + 4 * count, 1000, Fault::BadSegmentStart),
            (header, word(&bytes, header) - 1, Fault::BadBitCount),
            (header + 12, 0, Fault::BadOffset),
        ],
    );
    let offset = target(&bytes, header + 12);
    for width in [24, 32] {
        assert_eq!(
            refusal(&bytes, offset, &[width]),
            Error::Acl {
                fault: Fault::BadWidth(width),
                offset
            }
        );
    }
}

#[test]
fn a_key_mask_must_hold_the_first_and_the_last_sample() {
    let clips = (0..=255).map(|seed| random_tracks(&[seed; 400]));
    let mut stripped = clips.filter(|tracks| tracks.format.has_stripped_keys());
    let bytes = stripped.next().unwrap().encode().unwrap();
    let offset = target(&bytes, 0x44) + 16;
    let mask = word(&bytes, offset);
    check_words(
        &bytes,
        &[
            (offset, mask << 1 >> 1, Fault::BadKeyMask),
            (offset, mask & (mask - 1), Fault::BadKeyMask),
        ],
    );
}

#[test]
fn names_and_parents_must_lie_within_the_clip() {
    let bytes = demo(Layout::Named);
    let part = |index: usize| word(&bytes, bytes.len() - 20 + 4 * index) as usize;
    check_words(
        &bytes,
        &[
            (part(1), 1 << 20, Fault::BadName),
            (part(2), word(&bytes, 0x10), Fault::BadParent),
        ],
    );
}

#[test]
fn offsets_in_a_container_count_from_the_start_of_the_file() {
    check_words(
        &demo(Layout::CivV1),
        &[
            (0x0C, 0, Fault::NoFrames),
            (0x64, 0, Fault::BadHash),
            (0x68, 0, Fault::BadTag),
        ],
    );
    check_words(
        &demo(Layout::CivV0),
        &[
            (0x08, 0, Fault::BadRate),
            (0x10, 1 << 16, Fault::TooManyBones),
        ],
    );
}

#[test]
fn every_cut_of_the_body_is_reported_as_truncated() {
    for layout in [Layout::Named, Layout::CivV0, Layout::CivV1] {
        let bytes = demo(layout);
        let trailing = Container::parse(&bytes).map_or(0, |container| container.trailing().len());
        for len in 0..bytes.len() - trailing {
            let error = Clip::parse(&bytes[..len]).unwrap_err();
            assert!(
                matches!(error, Error::Truncated { .. }),
                "{layout:?} cut at {len}: {error}"
            );
        }
    }
}

/// Samples here and there, and returns how often that worked.
fn play(mut cursor: impl Sample) -> usize {
    let mut narrow = vec![Transform::IDENTITY; cursor.bone_count()];
    let mut wide = vec![WideTransform::IDENTITY; cursor.bone_count()];
    let positions = tour(cursor.timeline().frame_count.min(130)).step_by(11);
    positions
        .filter(|&at| {
            cursor.sample(at, &mut narrow).is_ok() & cursor.sample_wide(at, &mut wide).is_ok()
        })
        .count()
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Overflow checks are on, so this also shows that no arithmetic overflows unasked.
    #[test]
    fn a_damaged_clip_is_refused_or_plays_the_same_from_a_device(
        seed in seeds(),
        damage in proptest::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..6),
    ) {
        let mut bytes = random_tracks(&seed).encode().unwrap();
        for (index, byte) in damage {
            let offset = index.index(bytes.len().min(1200));
            bytes[offset] = byte;
        }
        let mut scratch = vec![0; 1 << 14];
        let streamed = Stream::new(Device::new(&bytes, 64), &mut scratch).map(play);
        if let Ok(clip) = Clip::parse(&bytes) {
            prop_assert_eq!(clip.joints().count(), clip.bone_count());
            let played = play(clip.cursor(&mut scratch).unwrap());
            // A stream also refuses tables that lie out of order.
            prop_assert!(streamed.is_err() || streamed == Ok(played));
        }
    }
}
