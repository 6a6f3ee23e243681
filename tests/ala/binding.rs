//! Playing a clip on a skeleton.

use crate::common::{HALF, decode, sample};
use crate::tree::format_2;
use ossicle::ala::{Clip, Fault};
use ossicle::{Error, Position, Skeleton, Transform, Visibility};

const AT: Position = Position::new(1, HALF);

/// "arm" and "hand" with these indices.
fn indexed(indices: [u32; 2]) -> Vec<u8> {
    let mut clip = decode(&format_2().bytes());
    [clip.bones[0].index, clip.bones[1].index] = indices;
    clip.encode().unwrap()
}

fn roots(count: i32) -> (Vec<u16>, Vec<Transform>) {
    let rest = |bone| Transform::from_bits([0, 0, 0, 1 << 14], [bone; 3], [1 << 16; 3]);
    (0..count)
        .map(|bone| (Skeleton::NO_PARENT, rest(bone)))
        .unzip()
}

fn misfit(indices: [u32; 2], bone_count: i32, names: &[&[u8]]) -> Option<Fault> {
    let (file, (parents, rest)) = (indexed(indices), roots(bone_count));
    let skeleton = Skeleton::new(&parents, &rest).unwrap().with_names(names);
    match Clip::parse(&file).unwrap().bind(skeleton) {
        Ok(_) => None,
        Err(Error::Ala { fault, .. }) => Some(fault),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn bones_go_to_their_indices_and_the_others_rest() {
    let (parents, rest) = roots(4);
    let skeleton = Skeleton::new(&parents, &rest).unwrap();
    for indices in [[2, 3], [3, 2], [0, 1], [1, 3], [2, 0]] {
        let file = indexed(indices);
        let clip = Clip::parse(&file).unwrap();
        let (alone, bound) = (sample(clip, AT), sample(clip.bind(skeleton).unwrap(), AT));
        assert_eq!(bound.narrow.len(), 4);
        for (bone, &rest) in rest.iter().enumerate() {
            let expected = match indices.iter().position(|&index| index as usize == bone) {
                Some(place) => (alone.narrow[place], alone.wide[place], alone.shown[place]),
                None => (rest, rest.into(), Visibility::Untracked),
            };
            assert_eq!(
                (bound.narrow[bone], bound.wide[bone], bound.shown[bone]),
                expected
            );
        }
    }
}

#[test]
fn names_are_compared_in_any_case_where_the_skeleton_has_them() {
    assert_eq!(misfit([1, 2], 3, &[b"Root", b"ARM", b"Hand"]), None);
    assert_eq!(misfit([1, 2], 3, &[b"Root", b""]), None);
    for other in [&b"foot"[..], b"han", b"hands"] {
        let fault = misfit([1, 2], 3, &[b"Root", b"arm", other]);
        assert_eq!(fault, Some(Fault::NameMismatch { bone: 1, index: 2 }));
    }
}

#[test]
fn a_bone_that_the_model_lacks_is_named() {
    assert_eq!(
        misfit([1, 3], 3, &[]),
        Some(Fault::BoneNotInModel { bone: 1, index: 3 })
    );
}

#[test]
fn two_bones_may_not_move_one() {
    for index in [0, 511, 512, 1999] {
        assert_eq!(
            misfit([index; 2], 2000, &[]),
            Some(Fault::BoneMovedTwice { bone: 1, index })
        );
    }
    assert_eq!(misfit([513, 1], 2000, &[]), None);
}
