//! Real models, against tables that were computed from them in double precision.

use crate::common::sample;
use ossicle::ala::{Clip, Fault, Model, SubMesh};
use ossicle::{Error, Position, SkeletonBuffer};
use ossicle_encoders::glam::DVec3;
use ossicle_encoders::{Rig, Trs};
use ossicle_test_support::corpus;

const MODELS: [&str; 3] = ["frigate", "mara", "rifleman"];

/// Number, name, parent, visibility, billboard mode and matrix.
type BoneRow = (usize, String, i32, u8, u32, [[f32; 4]; 3]);

fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.into()).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn skeletons_match_and_their_matrices_split_into_rest_poses() {
    let corpus = corpus("ala");
    for name in MODELS {
        let file = corpus.read(format!("{name}.alo"));
        let model = Model::parse(&file).unwrap();
        let rows: Vec<BoneRow> = corpus.table(&format!("expected/{name}.skeleton.csv"));
        assert_eq!(
            (model.bone_count(), model.joints().count()),
            (rows.len(), rows.len())
        );
        for ((number, bone), (joint, row)) in
            model.bones().enumerate().zip(model.joints().zip(rows))
        {
            let matrix = bone.matrix.map(|row| row.map(f32::from_bits));
            let parent = bone.parent.map_or(-1, i32::from);
            assert_eq!(
                (
                    number,
                    text(bone.name),
                    parent,
                    bone.is_visible.into(),
                    bone.billboard,
                    matrix
                ),
                row
            );
            assert_eq!((joint.name, joint.parent), (bone.name, bone.parent));
            crate::models::assert_rest_is(joint.rest, matrix);
        }
    }
}

fn checksum(sub_mesh: &SubMesh<'_>) -> u32 {
    let positions = sub_mesh
        .vertices()
        .flat_map(|it| it.position)
        .flat_map(u32::to_le_bytes);
    let corners = sub_mesh.triangles().flatten().flat_map(u16::to_le_bytes);
    let bones = sub_mesh
        .vertices()
        .filter_map(|it| it.bones[0])
        .flat_map(|it| u32::from(it).to_le_bytes());
    crc32fast::hash(&positions.chain(corners).chain(bones).collect::<Vec<_>>())
}

#[test]
#[ignore = "needs the corpus"]
fn meshes_match() {
    let corpus = corpus("ala");
    for name in MODELS {
        let file = corpus.read(format!("{name}.alo"));
        let model = Model::parse(&file).unwrap();
        let mut found = Vec::new();
        for (number, mesh) in model.meshes().map(Result::unwrap).enumerate() {
            let connection = model
                .connections()
                .map(Result::unwrap)
                .find(|it| it.object == mesh.object());
            let (bone, hidden) = (connection.unwrap().bone, u8::from(mesh.is_hidden()));
            for (part, it) in mesh.sub_meshes().map(Result::unwrap).enumerate() {
                let [name, shader, format] =
                    [mesh.name(), it.shader(), it.vertex_format()].map(text);
                let (vertices, triangles, palette) = (
                    it.vertices().len(),
                    it.triangles().len(),
                    it.palette().len(),
                );
                found.push(format!(
                    "{number},{part},{name},{bone},{hidden},{shader},{format},144,\
                     {vertices},{triangles},{palette},{:08x}",
                    checksum(&it)
                ));
            }
        }
        let rows: Vec<Vec<String>> = corpus.table(&format!("expected/{name}.meshes.csv"));
        assert_eq!(found, Vec::from_iter(rows.iter().map(|row| row.join(","))));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn bound_clips_put_every_bone_where_the_tables_do() {
    let corpus = corpus("ala");
    for (model_name, clip_name) in [("mara", "mara_attack"), ("rifleman", "rifleman_move")] {
        let (alo, ala) = (
            corpus.read(format!("{model_name}.alo")),
            corpus.read(format!("{clip_name}.ala")),
        );
        let model = Model::parse(&alo).unwrap();
        let mut bones = SkeletonBuffer::<64>::new();
        let clip = Clip::parse(&ala)
            .unwrap()
            .bind(bones.fill(model.joints()).unwrap())
            .unwrap();
        let rig = Rig::from_joints(model.joints()).unwrap();
        let rows: Vec<(u32, usize, [f64; 3])> =
            corpus.table(&format!("expected/{model_name}.{clip_name}.pose.csv"));
        for rows in rows.chunk_by(|a, b| a.0 == b.0) {
            let pose = sample(clip, Position::at_frame(rows[0].0)).wide;
            let matrices = rig.to_model_space(&Vec::from_iter(pose.into_iter().map(Trs::from)));
            for &(frame, bone, origin) in rows {
                let error = matrices[bone].translation.distance(DVec3::from(origin));
                assert!(
                    error < 1e-6,
                    "{clip_name}, frame {frame}, bone {bone}: {error}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_clip_on_another_model_says_which_bone() {
    let corpus = corpus("ala");
    let (alo, ala) = (corpus.read("frigate.alo"), corpus.read("rifleman_move.ala"));
    let mut bones = SkeletonBuffer::<64>::new();
    let skeleton = bones.fill(Model::parse(&alo).unwrap().joints()).unwrap();
    let fault = Fault::NameMismatch { bone: 0, index: 1 };
    assert_eq!(
        Clip::parse(&ala).unwrap().bind(skeleton).err(),
        Some(Error::Ala { fault, offset: 68 })
    );
}
