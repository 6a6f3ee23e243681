//! Hierarchies and model space, against glam in `f64`.

use crate::common::{STEP, affine, exact, moved, transforms, vector};
use glam::{DAffine3, DMat3, DVec3};
use ossicle::fixed::types::{I4F12, I16F16};
use ossicle::math::{psx, sgl};
use ossicle::playback::{self, Weight};
use ossicle::{Error, Saturation, Skeleton, Transform};
use ossicle_test_support::seeded;
use proptest::prelude::*;

const ROOT: u16 = Skeleton::NO_PARENT;
const BONES: usize = 12;
const FITS: Result<Saturation, Error> = Ok(Saturation::InRange);
const HELD: Result<Saturation, Error> = Ok(Saturation::Saturated);

/// The documented error that a level adds to each axis of a bone, for each unit of its length.
const TURN_BOUND: f64 = 1.0 / 2048.0;

/// A random tree whose bones are numbered in any order.
fn hierarchies() -> impl Strategy<Value = Vec<u16>> {
    let numbers = Just((0..BONES as u16).collect::<Vec<_>>());
    let numbers = prop_oneof![numbers.clone(), numbers.prop_shuffle()];
    (numbers, prop::array::uniform12(1..4_usize)).prop_map(|(numbers, back)| {
        let mut parents = vec![ROOT; BONES];
        for (place, &bone) in numbers.iter().enumerate() {
            parents[usize::from(bone)] = place
                .checked_sub(back[place])
                .map_or(ROOT, |up| numbers[up]);
        }
        parents
    })
}

fn poses() -> impl Strategy<Value = [Transform; BONES]> {
    prop::array::uniform12(transforms(100.0, 0.9..1.1))
}

/// A bone in model space, with what the bounds depend on.
struct Placed {
    matrix: DAffine3,
    levels: f64,
    /// The length of the chain from the origin.
    reach: f64,
}

impl Placed {
    fn new(parents: &[u16], pose: &[Transform], bone: u16) -> Self {
        let Some(&local) = pose.get(usize::from(bone)) else {
            return Self {
                matrix: DAffine3::IDENTITY,
                levels: 0.0,
                reach: 0.0,
            };
        };
        let parent = Self::new(parents, pose, parents[usize::from(bone)]);
        let matrix = parent.matrix * exact(local).to_affine();
        let reach = parent.reach + matrix.translation.distance(parent.matrix.translation);
        Self {
            matrix,
            levels: parent.levels + 1.0,
            reach,
        }
    }

    /// Whether `found` is this bone, if each level may add `turn` and `shift`.
    fn is_near(&self, found: DAffine3, turn: f64, shift: f64) -> bool {
        let mut axes = (0..3).map(|axis| (self.matrix.matrix3.col(axis), found.matrix3.col(axis)));
        axes.all(|(axis, found)| axis.distance(found) <= self.levels * turn * axis.length())
            && self.matrix.translation.distance(found.translation)
                <= self.levels * (turn * self.reach + shift)
    }
}

fn placed(parents: &[u16], pose: &[Transform]) -> impl Iterator<Item = Placed> {
    (0..BONES as u16).map(|bone| Placed::new(parents, pose, bone))
}

fn refusal(parents: &[u16]) -> Option<Error> {
    Skeleton::new(parents, &vec![Transform::IDENTITY; parents.len()]).err()
}

#[test]
fn cycles_and_missing_parents_are_refused_by_bone() {
    assert_eq!(refusal(&[ROOT, 1]), Some(Error::BadParent { bone: 1 }));
    assert_eq!(refusal(&[ROOT, 0, 3]), Some(Error::BadParent { bone: 2 }));
    assert_eq!(
        refusal(&[4, 2, 3, 2, ROOT]),
        Some(Error::BadParent { bone: 1 })
    );
    assert_eq!(refusal(&[]), None);
}

#[test]
fn only_a_sorted_skeleton_may_be_huge() {
    let most = Skeleton::MOST_UNSORTED_BONES;
    let leaf_first = |count: usize| (1..count as u16).chain([ROOT]).collect::<Vec<_>>();
    assert_eq!(refusal(&leaf_first(most)), None);
    assert_eq!(
        refusal(&leaf_first(most + 1)),
        Some(Error::TooManyUnsortedBones { most })
    );
    assert_eq!(
        refusal(&[ROOT].into_iter().chain(0..60_000).collect::<Vec<_>>()),
        None
    );
}

#[test]
fn a_constant_skeleton_may_put_a_parent_last() {
    const ARM: Skeleton<'_> = match Skeleton::new(&[1, ROOT], &[Transform::IDENTITY; 2]) {
        Ok(skeleton) => skeleton.with_names(&[b"Hand", b"Elbow"]),
        Err(_) => panic!("the hierarchy is sound"),
    };
    let mut model = [Transform::IDENTITY; 2];
    assert_eq!(
        ARM.model_transforms(&[moved([1, 0, 0]), moved([0, 2, 0])], &mut model),
        FITS
    );
    assert_eq!(model, [moved([1, 2, 0]), moved([0, 2, 0])]);
    assert_eq!((ARM.find(b"ELBOW"), ARM.find(b"Foot")), (Some(1), None));
    let too_small = Err(Error::PoseTooSmall { needed: 2 });
    assert_eq!(
        ARM.model_transforms(&ARM.rest()[..1], &mut model),
        too_small
    );
    assert_eq!(ARM.model_transforms(ARM.rest(), &mut model[..1]), too_small);
}

#[test]
fn a_bone_out_of_range_is_held_and_reported_and_the_others_are_good() {
    let pose = [[30_000, -30_000, 1], [30_000, -30_000, 1], [-5, 0, 0]].map(moved);
    let skeleton = Skeleton::new(&[ROOT, 0, 0], &pose).unwrap();
    let held = [I16F16::MAX, I16F16::MIN, I16F16::from_num(2)];
    let good = moved([29_995, -30_000, 1]).translation;

    let mut model = [Transform::IDENTITY; 3];
    assert_eq!(skeleton.model_transforms(&pose, &mut model), HELD);
    assert_eq!((model[1].translation, model[2].translation), (held, good));

    let mut matrices = [sgl::Matrix::IDENTITY; 3];
    assert_eq!(skeleton.sgl_matrices(&pose, &mut matrices), HELD);
    assert_eq!((matrices[1].rows[3], matrices[2].rows[3]), (held, good));
    let point = playback::transform_point(&matrices[0], pose[1].translation);
    assert_eq!(point, (held, Saturation::Saturated));

    let mut matrices = [psx::Matrix::IDENTITY; 3];
    assert_eq!(
        skeleton.psx_matrices(&pose, I16F16::from_num(100), &mut matrices),
        FITS
    );
    assert_eq!(matrices[1].translation, [6_000_000, -6_000_000, 200]);
}

#[test]
fn scales_that_a_matrix_cannot_hold_are_reported() {
    let pose = [Transform {
        scale: [9, -9, 0].map(I16F16::from_num),
        ..Transform::IDENTITY
    }];
    let skeleton = Skeleton::new(&[ROOT], &pose).unwrap();
    let mut matrices = [psx::Matrix::IDENTITY];
    assert_eq!(
        skeleton.psx_matrices(&pose, I16F16::ONE, &mut matrices),
        HELD
    );
    let [x, y, z] = matrices[0].rotation;
    assert_eq!([x[0], y[1], z[2]], [I4F12::MAX, I4F12::MIN, I4F12::ZERO]);
    assert_eq!(
        skeleton.inverse_bind_matrices(&mut [sgl::Matrix::IDENTITY]),
        HELD
    );
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn transforms_are_within_their_bounds(parents in hierarchies(), mut pose in poses()) {
        pose.iter_mut().for_each(|bone| bone.scale = [bone.scale[0]; 3]);
        let mut model = [Transform::IDENTITY; BONES];
        prop_assert_eq!(Skeleton::new(&parents, &pose)?.model_transforms(&pose, &mut model), FITS);
        for (expected, found) in placed(&parents, &pose).zip(model) {
            prop_assert!(expected.is_near(exact(found).to_affine(), TURN_BOUND, 3.0 * STEP));
        }
    }

    #[test]
    fn sgl_matrices_are_within_their_bounds(parents in hierarchies(), pose in poses()) {
        let mut model = [sgl::Matrix::IDENTITY; BONES];
        prop_assert_eq!(Skeleton::new(&parents, &pose)?.sgl_matrices(&pose, &mut model), FITS);
        for (expected, found) in placed(&parents, &pose).zip(&model) {
            prop_assert!(expected.is_near(affine(found), TURN_BOUND / 2.0, 3.0 * STEP));
        }
    }

    #[test]
    fn psx_matrices_are_within_their_bounds(parents in hierarchies(), pose in poses(), units in 1..4000) {
        let (units, mut model) = (I16F16::from_num(units) / 8, [psx::Matrix::IDENTITY; BONES]);
        prop_assert_eq!(Skeleton::new(&parents, &pose)?.psx_matrices(&pose, units, &mut model), FITS);
        let unit = 1.0 / f64::from(units);
        for (expected, found) in placed(&parents, &pose).zip(model) {
            let rows = DMat3::from_cols_array_2d(&found.rotation.map(|row| row.map(f64::from)));
            let translation = DVec3::from(found.translation.map(f64::from)) * unit;
            let found = DAffine3::from_mat3_translation(rows.transpose(), translation);
            prop_assert!(expected.is_near(found, TURN_BOUND, unit));
        }
    }

    #[test]
    fn a_skinned_vertex_follows_its_bone(
        parents in hierarchies(),
        (rest, pose) in (poses(), poses()),
        vertex in transforms(100.0, 0.0..1.0).prop_map(|random| random.translation),
    ) {
        let skeleton = Skeleton::new(&parents, &rest)?;
        let [mut inverses, mut matrices] = [[sgl::Matrix::IDENTITY; BONES]; 2];
        prop_assert_eq!(skeleton.inverse_bind_matrices(&mut inverses), FITS);
        skeleton.sgl_matrices(&pose, &mut matrices)?;
        prop_assert_eq!(playback::to_skinning_matrices(&mut matrices, &inverses), FITS);
        for ((rest, posed), matrix) in placed(&parents, &rest).zip(placed(&parents, &pose)).zip(&matrices) {
            let expected = (posed.matrix * rest.matrix.inverse()).transform_point3(vector(vertex));
            let reach = rest.reach + posed.reach + vector(vertex).length();
            let found = vector(playback::transform_point(matrix, vertex).0);
            prop_assert!(found.distance(expected) <= rest.levels * TURN_BOUND * reach);
        }
    }

    #[test]
    fn any_bits_leave_a_root_in_place_and_never_panic(
        parents in hierarchies(),
        bits in prop::array::uniform12(prop_oneof![
            any::<([i16; 4], [i32; 3], [i32; 3])>(),
            Just(([i16::MIN; 4], [i32::MIN; 3], [i32::MIN; 3])),
            Just(([0; 4], [i32::MAX; 3], [0; 3])),
        ]),
        (units, weight) in any::<(i32, u16)>(),
    ) {
        let rest = bits.map(|(rotation, translation, scale)| Transform::from_bits(rotation, translation, scale));
        let skeleton = Skeleton::new(&parents, &rest)?;
        let [mut inverses, mut matrices] = [[sgl::Matrix::IDENTITY; BONES]; 2];
        let mut pose = rest;
        pose.reverse();
        let posed = Skeleton::new(&parents, &pose)?;
        posed.psx_matrices(&pose, I16F16::from_bits(units), &mut [psx::Matrix::IDENTITY; BONES])?;
        posed.sgl_matrices(&pose, &mut matrices)?;
        skeleton.inverse_bind_matrices(&mut inverses)?;
        playback::to_skinning_matrices(&mut matrices, &inverses)?;
        playback::blend(&mut pose, &rest, Weight::from_bits(weight))?;
        playback::subtract(&mut pose, &rest)?;
        playback::add(&mut pose, &rest, Weight::from_bits(weight))?;
        skeleton.model_transforms(&rest, &mut pose)?;
        let root = parents.iter().position(|&parent| parent == ROOT).unwrap();
        prop_assert_eq!(pose[root].translation, rest[root].translation);
    }
}
