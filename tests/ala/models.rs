//! Models built byte by byte.

use crate::tree::{Node::*, *};
use ossicle::ala::{Fault, Model, Vertex};
use ossicle::{Error, Transform};
use ossicle_encoders::Trs;
use ossicle_encoders::glam::{DAffine3, DQuat, DVec3};
use ossicle_test_support::seeded;
use proptest::prelude::*;

const IDENTITY: [[f32; 4]; 3] = [
    [1.0, 0.0, 0.0, 0.0],
    [0.0, 1.0, 0.0, 0.0],
    [0.0, 0.0, 1.0, 0.0],
];
const BONE: &[u32] = &[0x200, 0x202];
const GEOMETRY: &[u32] = &[0x400, 0x10000];

fn pose(id: u32, head: &[u32], matrix: [[f32; 4]; 3]) -> Node {
    longs(
        id,
        &[head, matrix.map(|row| row.map(f32::to_bits)).as_flattened()].concat(),
    )
}

/// Three vertices of `len` bytes at (1, 2, 3), each on place 0 of the palette.
fn vertices(id: u32, len: usize) -> Node {
    let mut vertex = vec![0.0; len / 4];
    vertex[..3].copy_from_slice(&[1.0, 2.0, 3.0]);
    vertex[len / 4 - 4] = 1.0;
    floats(id, &vertex.repeat(3))
}

/// Two bones, a light and a skinned triangle, as children of a chunk that is not written.
fn model() -> Node {
    let root = vec![
        text(0x203, "Root"),
        pose(0x206, &[u32::MAX, 1, 0], IDENTITY),
    ];
    let old_bone = vec![text(0x203, "old"), pose(0x205, &[0, 0], IDENTITY)];
    let geometry = vec![
        longs(0x10001, &[3, 1]),
        text(0x10002, "alD3dVertRSkinNU2"),
        vertices(0x10007, 144),
        words(0x10004, &[0, 1, 2]),
        longs(0x10006, &[1]),
    ];
    let diffuse = Fields(0x10106, vec![text(1, "Diffuse"), longs(2, &[5, 6, 7, 8])]);
    let mesh = vec![
        text(0x401, "hull"),
        longs(0x402, &[1; 32]),
        Container(0x10100, vec![text(0x10101, "RSkinGloss.fx"), diffuse]),
        Container(0x10000, geometry),
    ];
    let chunks = vec![
        Container(
            0x200,
            vec![
                longs(0x201, &[2]),
                Container(0x202, root),
                Container(0x202, old_bone),
            ],
        ),
        Container(0x1300, vec![]),
        Container(0x400, mesh),
        Container(
            0x600,
            vec![Fields(0x602, vec![longs(2, &[1]), longs(3, &[1])])],
        ),
    ];
    Container(0, chunks)
}

/// Reads all of a model, and returns its vertices.
fn read(file: &[u8]) -> Result<Vec<Vertex>, Error> {
    let model = Model::parse(file)?;
    assert_eq!(model.joints().count(), model.bone_count());
    model
        .connections()
        .try_for_each(|connection| connection.map(drop))?;
    let mut vertices = Vec::new();
    for mesh in model.meshes() {
        for sub_mesh in mesh?.sub_meshes() {
            vertices.extend(sub_mesh?.vertices());
        }
    }
    Ok(vertices)
}

#[track_caller]
fn fault(model: Node) -> Fault {
    match read(&model.payload()) {
        Err(Error::Ala { fault, .. }) => fault,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
pub fn assert_rest_is(rest: Transform, rows: [[f32; 4]; 3]) {
    let columns = [0, 1, 2, 3].map(|column| rows.map(|row| f64::from(row[column])));
    let rest = Trs::from(rest);
    let tolerance = 2e-4 * rest.scale.abs().max_element().max(1.0);
    assert!(
        rest.to_affine()
            .abs_diff_eq(DAffine3::from_cols_array_2d(&columns), tolerance),
        "{rest:?}"
    );
}

#[test]
fn old_bones_are_read_and_lights_are_numbered_with_meshes() {
    let file = model().payload();
    let model = Model::parse(&file).unwrap();
    let old = model.bones().nth(1).unwrap();
    assert_eq!(
        (old.name, old.parent, old.is_visible),
        (&b"old"[..], Some(0), false)
    );
    assert!(
        model
            .joints()
            .all(|joint| joint.rest == Transform::IDENTITY)
    );
    let (mesh, connection) = (
        model.meshes().next().unwrap().unwrap(),
        model.connections().next().unwrap().unwrap(),
    );
    assert_eq!(
        (mesh.object(), connection.object, connection.bone),
        (1, 1, 1)
    );
    let sub_mesh = mesh.sub_meshes().next().unwrap().unwrap();
    assert_eq!(sub_mesh.vector_parameter(b"Diffuse"), Some([5, 6, 7, 8]));
    assert_eq!(sub_mesh.vector_parameter(b"Specular"), None);
}

#[test]
fn old_vertices_read_as_new_ones_do() {
    let new = read(&model().payload()).unwrap();
    assert_eq!(new[2].position.map(f32::from_bits), [1.0, 2.0, 3.0]);
    assert_eq!(
        (new[2].bones[0], f32::from_bits(new[2].weights[0])),
        (Some(1), 1.0)
    );
    let old = model()
        .without(GEOMETRY, 0x10007)
        .inserting(GEOMETRY, 2, vertices(0x10005, 128));
    assert_eq!(read(&old.payload()), Ok(new));
}

#[test]
fn each_kind_of_damage_is_named() {
    let mut not_finite = IDENTITY;
    not_finite[1][3] = f32::INFINITY;
    let far_bone = Fields(0x602, vec![longs(2, &[1]), longs(3, &[2])]);
    for (damaged, expected) in [
        (
            model().inserting(&[], 0, Container(0x900, vec![])),
            Fault::NotAModel,
        ),
        (
            model().with(&[0x200], longs(0x201, &[3])),
            Fault::WrongBoneCount {
                stated: 3,
                found: 2,
            },
        ),
        (
            model().with(BONE, pose(0x206, &[0, 1, 0], IDENTITY)),
            Fault::BadParent,
        ),
        (
            model().with(BONE, pose(0x206, &[u32::MAX, 1, 0], not_finite)),
            Fault::NotFinite,
        ),
        (
            model().with(BONE, longs(0x206, &[0])),
            Fault::WrongSize(0x206),
        ),
        (model().without(BONE, 0x206), Fault::Missing(0x206)),
        (
            model().with(BONE, Leaf(0x203, b"Root".into())),
            Fault::UnterminatedName,
        ),
        (
            model().with(GEOMETRY, longs(0x10001, &[u32::MAX, 1])),
            Fault::WrongSize(0x10007),
        ),
        (
            model().with(GEOMETRY, words(0x10004, &[0, 1, 3])),
            Fault::BadIndex,
        ),
        (
            model().with(GEOMETRY, longs(0x10006, &[2])),
            Fault::BadIndex,
        ),
        (model().with(&[0x600], far_bone), Fault::BadIndex),
        (model().without(&[0x400], 0x10100), Fault::Missing(0x10100)),
    ] {
        assert_eq!(fault(damaged), expected);
    }
}

#[test]
fn a_cut_is_reported_unless_it_falls_between_chunks() {
    let file = model().payload();
    let errors = (0..file.len()).filter_map(|len| read(&file[..len]).err());
    let truncations = errors.filter(|error| matches!(error, Error::Truncated { .. }));
    assert_eq!(truncations.count(), file.len() - 3);
}

fn rest_of(matrix: [[f32; 4]; 3]) -> Result<Transform, Error> {
    let file = model()
        .with(BONE, pose(0x206, &[u32::MAX, 1, 0], matrix))
        .payload();
    Ok(Model::parse(&file)?.joints().next().unwrap().rest)
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn turned_scaled_and_mirrored_matrices_split(
        axis in prop::array::uniform3(-3.2..3.2),
        scale in prop::array::uniform3(prop_oneof![Just(1.0), 0.01..300.0, -2.0..-0.5]),
        translation in prop::array::uniform3(-9000.0..9000.0),
    ) {
        let rotation = DQuat::from_scaled_axis(DVec3::from(axis));
        let columns = DAffine3::from_scale_rotation_translation(scale.into(), rotation, translation.into())
            .to_cols_array_2d();
        let matrix = [0, 1, 2].map(|row| columns.map(|column| column[row] as f32));
        assert_rest_is(rest_of(matrix).unwrap(), matrix);
    }

    #[test]
    fn any_finite_matrix_gives_a_unit_rotation(bits: [[u32; 4]; 3], zeros: [[bool; 4]; 3]) {
        let value = |row: usize, column: usize| if zeros[row][column] { 0.0 } else { f32::from_bits(bits[row][column]) };
        if let Ok(rest) = rest_of([0, 1, 2].map(|row| [0, 1, 2, 3].map(|column| value(row, column)))) {
            prop_assert!((Trs::from(rest).rotation.length() - 1.0).abs() < 2e-4);
        }
    }
}
