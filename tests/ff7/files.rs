//! Packs, containers, skeletons, meshes and LZS.

use crate::common::*;
use ossicle::Error;
use ossicle::ff7::{self, Container, Fault, Kind, Pack, PcMesh, Skeleton, lzs};
use ossicle_encoders::Cause;
use ossicle_encoders::ff7::{self as owned, Content, Platform, Slot};
use ossicle_test_support::seeded;
use proptest::prelude::*;

fn robot_container() -> Vec<u8> {
    robot(Platform::Psx).animations.remove(0)
}

fn bone_count(slots: &[Slot]) -> usize {
    (slots.iter().find_map(Slot::clip)).map_or(1, owned::Clip::bone_count)
}

/// The robot's first clip in slot 0 and a weapon's in slot 8, of 16.
fn limit_slots() -> Vec<Slot> {
    let bytes = robot_container();
    let body = owned::Clip::decode(Container::parse(&bytes).unwrap().clip(0).unwrap()).unwrap();
    let mut slots = vec![Slot::default(); 16];
    slots[8] = noisy_clip(1, body.frame_count()).into();
    slots[0] = body.into();
    slots
}

fn limit_container() -> Vec<u8> {
    let bytes = robot_container();
    let mut container = owned::Container::decode(Container::parse(&bytes).unwrap()).unwrap();
    (container.kind, container.slots) = (Kind::Limit, limit_slots());
    (container.sections_before, container.sections_after) = (Vec::new(), Vec::new());
    container.encode().unwrap()
}

#[test]
fn every_cut_of_a_pc_file_is_reported_as_truncated() {
    let (skeleton, pack) = robot_files();
    let mesh = robot(Platform::Pc).meshes.remove(0).1;
    let is_cut = |error| matches!(error, Some(Error::Truncated { .. }));
    assert!((0..skeleton.len()).all(|len| is_cut(Skeleton::parse(&skeleton[..len]).err())));
    assert!((0..pack.len()).all(|len| is_cut(Pack::parse(&pack[..len], bones(1)).err())));
    let before_bounding_box = mesh.len() - 28 - 4 * PcMesh::parse(&mesh).unwrap().vertex_count();
    assert!((0..before_bounding_box).all(|len| is_cut(PcMesh::parse(&mesh[..len]).err())));
}

#[test]
fn every_cut_of_a_container_before_its_texture_is_reported_as_truncated() {
    let bytes = robot_container();
    let texture = Container::parse(&bytes).unwrap().sections().last().unwrap();
    for len in 0..bytes.len() - texture.len() {
        let error = Container::parse(&bytes[..len]).unwrap_err();
        assert!(
            matches!(error, Error::Truncated { offset } if offset <= len),
            "cut at {len}"
        );
    }
    let packed = owned::lzs::pack(&bytes).unwrap();
    assert!((0..packed.len()).all(|len| lzs::unpacked_len(&packed[..len]).is_err()));
}

#[test]
fn each_wrong_field_of_a_pc_skeleton_is_named() {
    let (good, _) = robot_files();
    let error =
        |offset, word: u32| Skeleton::parse(&patched(&good, offset, &word.to_le_bytes())).err();
    assert_eq!(error(0, 3), Some(fault(Fault::NotASkeleton, 0)));
    assert_eq!(
        error(12, 65_535),
        Some(fault(Fault::BadBoneCount(65_536), 12))
    );
    assert_eq!(error(64, 1), Some(fault(Fault::BadParent, 64)));
    for length in [f32::NAN, f32::INFINITY, -32_767.5] {
        assert_eq!(
            error(56, length.to_bits()),
            Some(fault(Fault::BadNumber, 56))
        );
    }
}

#[test]
fn pc_lengths_round_to_the_nearest_unit() {
    let (good, _) = robot_files();
    for length in [
        0.0,
        -0.0,
        1e-40,
        1e-9,
        0.499,
        -0.5,
        -39.0,
        -39.5,
        100.49,
        16_384.5,
        -32_767.4_f32,
    ] {
        let bytes = patched(&good, 56, &length.to_le_bytes());
        let bone = Skeleton::parse(&bytes).unwrap().nodes().nth(1).unwrap();
        assert_eq!(f32::from(bone.length), length.round());
    }
}

#[test]
fn each_wrong_field_of_a_container_is_named() {
    let good = robot_container();
    let skeleton = 4 + 4 * usize::from(good[0]);
    let error = |offset, new: &[u8]| Container::parse(&patched(&good, offset, new)).err();
    assert_eq!(error(4, &[1]), Some(fault(Fault::BadSectionTable, 4)));
    assert_eq!(error(12, &[0; 4]), Some(fault(Fault::BadSectionTable, 12)));
    assert_eq!(
        error(skeleton + 12, &[1]),
        Some(fault(Fault::BadParent, skeleton + 12))
    );
    let settings = usize::from(u16::from_le_bytes([good[8], good[9]]));
    let player = patched(
        &patched(&good, settings + 2, &[0x80]),
        good.len() - 20,
        &[0],
    );
    assert_eq!(
        Container::parse(&player).err(),
        Some(fault(Fault::TooFewSections(6), 0))
    );
}

#[test]
fn a_triangle_with_a_missing_vertex_is_refused() {
    let good = robot(Platform::Pc).meshes.remove(0).1;
    let mesh = PcMesh::parse(&good).unwrap();
    let first_triangle = 128 + 16 * mesh.vertex_count() + 4 * mesh.triangles().count();
    let bad = patched(&good, first_triangle + 2, &[0xFF]);
    let first = PcMesh::parse(&bad).unwrap().triangles().next().unwrap();
    assert_eq!(first, Err(fault(Fault::BadPolygon, first_triangle)));
    assert_eq!(
        PcMesh::parse(&patched(&good, 0, &[2])).err(),
        Some(fault(Fault::NotAMesh, 0))
    );
}

#[test]
fn a_limit_break_takes_a_skeleton_or_infers_its_bone_count() {
    let (bytes, (skeleton, _)) = (limit_container(), robot_files());
    let skeleton = Skeleton::parse(&skeleton).unwrap();
    let bare = Container::parse(&bytes).unwrap();
    assert_eq!(bare.clip(0).err(), Some(fault(Fault::NoSkeleton, 0)));
    for container in [
        bare.with_skeleton(skeleton),
        Container::infer(&bytes).unwrap(),
    ] {
        let bone_counts = container
            .clips()
            .map(|(at, clip)| (at, clip.unwrap().bone_count()));
        assert_eq!(
            Vec::from_iter(bone_counts),
            [(0, skeleton.bone_count()), (8, 1)]
        );
    }
    let wrong_count = patched(&bytes, 68, &[0xFF]);
    assert_eq!(
        Container::infer(&wrong_count).err(),
        Some(fault(Fault::UnknownBoneCount, 68))
    );
}

#[test]
fn padding_after_a_container_does_not_fill_its_last_slot() {
    let bytes = [limit_container(), vec![0; 100]].concat();
    assert_eq!(Container::infer(&bytes).unwrap().clips().count(), 2);
}

#[test]
fn a_pc_limit_break_has_eight_body_slots_whatever_its_skeleton_says() {
    let (skeleton, _) = robot_files();
    let player = patched(&patched(&skeleton, 28, &[52]), 40, &[42]);
    let bytes = owned::Pack::new(limit_slots()).encode().unwrap();
    let pack = Pack::parse(&bytes, Skeleton::parse(&player).unwrap()).unwrap();
    assert_eq!(pack.first_weapon_slot(), 8);
    assert_eq!(Pack::infer(&bytes).unwrap().first_weapon_slot(), 8);
    let empty = pack.slots().nth(1).unwrap().offset;
    assert_eq!(pack.clip(1).err(), Some(fault(Fault::EmptySlot, empty)));
    assert_eq!(pack.clip(16).err(), Some(Error::NoSuchClip { index: 16 }));
}

#[test]
fn a_wrong_bone_count_in_the_first_slot_does_not_mislead_inference() {
    let (skeleton, pack) = robot_files();
    let bone_count = Skeleton::parse(&skeleton).unwrap().bone_count();
    for stated in [0, 1, bone_count as u8 - 1] {
        let pack = patched(&pack, 4, &[stated]);
        assert_eq!(
            Pack::infer(&pack).unwrap().skeleton().bone_count(),
            bone_count
        );
    }
}

#[test]
fn only_files_of_clips_are_recognised() {
    let pc = robot(Platform::Pc);
    assert!(Pack::recognize(&pc.animations[0]) && !Container::recognize(&pc.animations[0]));
    assert!(Container::recognize(&robot_container()) && !Pack::recognize(&robot_container()));
    for other in [
        &pc.model.unwrap(),
        &pc.meshes[0].1,
        &vec![0; 64],
        &Vec::new(),
    ] {
        assert!(!ff7::recognize(other));
    }
}

#[test]
fn slots_that_would_read_back_as_others_are_refused() {
    let bytes = robot_container();
    let mut container = owned::Container::decode(Container::parse(&bytes).unwrap()).unwrap();
    container.kind = Kind::Player;
    assert_eq!(
        container.encode().unwrap_err().cause,
        Cause::Ff7(owned::Fault::BadSections)
    );
    container.slots[1].content = Content::Empty(vec![1; 11]);
    let error = container.encode().unwrap_err();
    let too_long = Cause::Ff7(owned::Fault::PlaceholderTooLong(11));
    assert_eq!((error.cause, error.clip), (too_long, Some(1)));
}

#[test]
fn a_copy_may_overlap_itself_and_start_before_the_beginning() {
    // Three bytes from before the start, an `a`, and then four bytes from one back.
    let packed = [6, 0, 0, 0, 0b010, 0x00, 0x00, b'a', 0xF1, 0xF1];
    assert_eq!(lzs::unpack(&packed, &mut [9; 10]).unwrap(), b"\0\0\0aaaaa");
    assert_eq!(
        lzs::unpack(&packed, &mut [0; 7]),
        Err(Error::BufferTooSmall { needed: 8 })
    );
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_pack_comes_back(pack in any_value::<owned::Pack>()) {
        let bytes = pack.encode()?;
        let view = Pack::parse(&bytes, bones(bone_count(&pack.slots)))?;
        prop_assert_eq!(owned::Pack::decode(view)?, pack);
    }

    #[test]
    fn any_container_comes_back(container in any_value::<owned::Container>()) {
        let bytes = container.encode()?;
        let view = Container::parse(&bytes)?.with_skeleton(bones(bone_count(&container.slots)));
        prop_assert_eq!(owned::Container::decode(view)?, container);
    }

    #[test]
    fn any_bytes_come_back_through_lzs(bytes in prop::collection::vec(0..4_u8, 0..9000)) {
        let packed = owned::lzs::pack(&bytes)?;
        let mut buffer = vec![0; lzs::unpacked_len(&packed)?];
        prop_assert_eq!(lzs::unpack(&packed, &mut buffer)?, bytes);
    }
}
