//! Each way in which a clip is refused, by changing one thing in a good one.

use crate::common::{HALF, decode, sample};
use crate::tree::{Node::*, *};
use ossicle::ala::{Clip, Fault};
use ossicle::{Error, Position};
use ossicle_test_support::seeded;
use proptest::prelude::*;

/// Offsets in `format_1`, and the first two in `format_2`.
const HEADER_AT: usize = 8;
const FRAME_COUNT_AT: usize = 16;
const ARM_AT: usize = 34;
const NAME_AT: usize = 50;

#[track_caller]
fn refusal(file: &[u8]) -> (Fault, usize) {
    match Clip::parse(file) {
        Err(Error::Ala { fault, offset }) => (fault, offset),
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn fault(file: Node) -> Fault {
    refusal(&file.bytes()).0
}

fn patched(offset: usize, change: impl Fn(u8) -> u8) -> Vec<u8> {
    let mut file = format_1().bytes();
    file[offset] = change(file[offset]);
    file
}

#[test]
fn bytes_around_the_root_are_refused() {
    let file = format_1().bytes();
    assert_eq!(
        refusal(&[&[0; 64][..], &file].concat()),
        (Fault::NotAClip, 0)
    );
    assert_eq!(
        refusal(&[&file[..], &[0]].concat()),
        (Fault::TrailingBytes, file.len())
    );
}

#[test]
fn every_cut_is_reported_as_truncated() {
    for file in [format_1().bytes(), format_2().bytes()] {
        for len in 0..file.len() {
            assert_eq!(
                Clip::parse(&file[..len]).err(),
                Some(Error::Truncated { offset: 0 })
            );
        }
    }
}

#[test]
fn a_child_may_not_overrun_its_parent() {
    assert_eq!(
        refusal(&patched(ARM_AT + 6, |_| 1)),
        (Fault::Overrun, ARM_AT)
    );
    assert_eq!(
        refusal(&patched(NAME_AT + 1, |_| 255)),
        (Fault::Overrun, NAME_AT)
    );
}

#[test]
fn container_bits_must_be_right() {
    for (offset, id) in [
        (0, 0x1000),
        (HEADER_AT, 0x1001),
        (ARM_AT, 0x1002),
        (ARM_AT + 8, 0x1003),
    ] {
        let file = patched(offset + 7, |byte| byte ^ 0x80);
        assert_eq!(refusal(&file), (Fault::WrongContainerBit(id), offset));
    }
    assert_eq!(
        fault(format_2().with(&[], Container(0x1009, vec![]))),
        Fault::WrongContainerBit(0x1009)
    );
}

#[test]
fn every_field_must_be_there_once_at_its_size() {
    for (parent, ids) in [
        (HEADER, &[1, 2, 3, 11, 12, 13][..]),
        (ARM_FIELDS, &[5, 6, 7, 8, 9, 14, 15, 16, 17]),
    ] {
        for &id in ids {
            let field = format_2()
                .children(parent)
                .iter()
                .find(|it| it.id() == id)
                .unwrap()
                .clone();
            let longer = Leaf(id, [field.payload(), vec![0]].concat());
            assert_eq!(fault(format_2().without(parent, id)), Fault::Missing(id));
            assert_eq!(
                fault(format_2().inserting(parent, 0, field)),
                Fault::Repeated(id)
            );
            assert_eq!(fault(format_2().with(parent, longer)), Fault::WrongSize(id));
        }
    }
}

#[test]
fn needed_chunks_must_be_there_once() {
    assert_eq!(
        fault(format_1().without(&[], 0x1001)),
        Fault::Missing(0x1001)
    );
    assert_eq!(
        fault(format_1().without(ARM, 0x1003)),
        Fault::Missing(0x1003)
    );
    assert_eq!(
        fault(format_1().without(ARM, 0x1006)),
        Fault::Missing(0x1006)
    );
    assert_eq!(fault(format_1().without(ARM_FIELDS, 4)), Fault::Missing(4));
    assert_eq!(
        fault(format_1().inserting(ARM, 0, Leaf(0x1007, vec![0]))),
        Fault::Repeated(0x1007)
    );
    assert_eq!(
        fault(format_2().inserting(&[], 0, words(0x1009, &[]))),
        Fault::Repeated(0x1009)
    );
}

#[test]
fn the_formats_do_not_mix() {
    assert_eq!(
        fault(format_1().inserting(&[], 3, words(0x100A, &[]))),
        Fault::WrongVersion(0x100A)
    );
    assert_eq!(
        fault(format_1().inserting(ARM_FIELDS, 7, words(14, &[0]))),
        Fault::WrongVersion(14)
    );
    assert_eq!(
        fault(format_2().inserting(ARM, 1, words(0x1006, &[0; 4]))),
        Fault::WrongVersion(0x1006)
    );
}

#[test]
fn header_values_must_make_sense() {
    assert_eq!(
        refusal(&patched(FRAME_COUNT_AT + 2, |_| 0)),
        (Fault::NoFrames, FRAME_COUNT_AT)
    );
    for rate in [0.0, -30.0, f32::NAN, f32::INFINITY, 1e30] {
        assert_eq!(
            fault(format_1().with(HEADER, floats(2, &[rate]))),
            Fault::BadRate
        );
    }
    let miscounted = format_1().with(HEADER, longs(3, &[u32::MAX])).bytes();
    assert_eq!(
        refusal(&miscounted),
        (
            Fault::WrongBoneCount {
                stated: u32::MAX,
                found: 2
            },
            HEADER_AT
        )
    );
}

#[test]
fn a_name_needs_its_nul() {
    assert_eq!(
        refusal(&patched(NAME_AT + 5, |_| b'x')),
        (Fault::UnterminatedName, NAME_AT)
    );
    assert_eq!(
        fault(format_1().with(ARM_FIELDS, Leaf(4, vec![]))),
        Fault::UnterminatedName
    );
}

#[test]
fn floats_that_playback_uses_must_be_finite() {
    let spoiled = |id| format_1().with(ARM_FIELDS, floats(id, &[0.0, f32::NAN, 0.0]));
    for id in 6..=9 {
        assert_eq!(refusal(&spoiled(id).bytes()), (Fault::NotFinite, ARM_AT));
    }
    let unused_step = spoiled(7).without(ARM, 0x1004).bytes();
    assert_eq!(decode(&unused_step).encode().unwrap(), unused_step);
}

#[test]
fn tracks_and_pools_need_a_key_for_each_frame() {
    for id in 0x1004..=0x1008 {
        assert_eq!(
            fault(format_1().with(ARM, words(id, &[0; 8]))),
            Fault::WrongTrackLength(id)
        );
    }
    for id in 0x1009..=0x100B {
        assert_eq!(
            fault(format_2().with(&[], words(id, &[0; 8]))),
            Fault::WrongPoolLength(id)
        );
        assert_eq!(
            fault(format_2().with(&[], words(id, &[]))),
            Fault::WrongPoolLength(id)
        );
        assert_eq!(
            fault(format_2().without(&[], id)),
            Fault::WrongPoolLength(id)
        );
    }
    // 2 × 3 × this width is 24 again in 32 bits.
    let wrapping = format_2().with(HEADER, longs(11, &[(1 << 31) + 4]));
    assert_eq!(fault(wrapping), Fault::WrongPoolLength(0x1009));
}

#[test]
fn a_slot_must_lie_inside_its_pool() {
    for id in 14..=16 {
        assert_eq!(
            fault(format_2().with(ARM_FIELDS, words(id, &[1]))),
            Fault::SlotOutsidePool
        );
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn whatever_opens_plays_and_comes_back_exactly(
        is_pooled: bool,
        changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut file = if is_pooled { format_2() } else { format_1() }.bytes();
        for (place, byte) in changes {
            *place.get_mut(&mut file) = byte;
        }
        if let Ok(clip) = Clip::parse(&file) {
            sample(clip, Position::new(1, HALF));
            prop_assert_eq!(decode(&file).encode().unwrap(), file);
        }
    }
}
