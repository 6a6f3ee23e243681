use crate::samples::{crc, pose_at};
use ossicle::fixed::types::U16F16;
use ossicle::math::sgl::{self, Fixed, Matrix};
use ossicle::x8an::{self, Bone, Clip, ClipFile, Instruction, Model, ModelFile, Placement};
use ossicle::{Animation, Position};
use ossicle_encoders::x8an as encoder;
use ossicle_test_support::corpus;
use serde_json::{Value, json};

fn clip(bytes: &[u8], index: usize) -> Clip<'_> {
    if x8an::ModelFile::recognize(bytes) {
        ModelFile::parse(bytes).unwrap().clip(index).unwrap()
    } else {
        ClipFile::parse(bytes).unwrap().clip(index).unwrap()
    }
}

/// Each channel's keys, as the frame and then the stored values.
fn channels(bone: Bone<'_>) -> [Vec<Vec<i32>>; 3] {
    let row = |frame: u16, values: &[i32]| [&[frame.into()], values].concat();
    let vector = |key: x8an::Key<[Fixed; 3]>| row(key.frame, &key.value.map(Fixed::to_bits));
    let rotations = bone
        .rotation()
        .map(|key| row(key.frame, &key.value.map(|part| part.to_bits().into())));
    [
        bone.translation().map(vector).collect(),
        rotations.collect(),
        bone.scale().map(vector).collect(),
    ]
}

fn bits(placement: Placement) -> Vec<i32> {
    let parts = [
        &placement.translation[..],
        &placement.rotation,
        &placement.scale,
    ];
    parts.concat().into_iter().map(Fixed::to_bits).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn every_file_is_rebuilt_from_its_values() {
    let corpus = corpus("x8an");
    let bytes = corpus.read("X8AN00.BIN");
    assert!(x8an::ClipFile::recognize(&bytes) && !x8an::ModelFile::recognize(&bytes));
    let file = encoder::ClipFile::decode(ClipFile::parse(&bytes).unwrap()).unwrap();
    assert!(encoder::ClipFile::new(file.clips).encode().unwrap() == bytes);
    for name in ["X8PC00A.BIN", "X8PC40X.BIN"] {
        let bytes = corpus.read(name);
        let file = encoder::ModelFile::decode(ModelFile::parse(&bytes).unwrap()).unwrap();
        assert!(
            encoder::ModelFile::new(file.models).encode().unwrap() == bytes,
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn keys_equal_the_tables() {
    let corpus = corpus("x8an");
    for (name, table) in [("X8AN00.BIN", "X8AN00.set0"), ("X8PC00A.BIN", "X8PC00A")] {
        type Row = (usize, usize, char, i32, i32, i32, i32, Option<i32>);
        let bytes = corpus.read(name);
        let mut rows: Vec<Row> = Vec::new();
        for (number, bone) in clip(&bytes, 0).bones().enumerate() {
            for (channel, keys) in "TRS".chars().zip(channels(bone)) {
                let row = |key: Vec<i32>| {
                    (
                        0,
                        number,
                        channel,
                        key[0],
                        key[1],
                        key[2],
                        key[3],
                        key.get(4).copied(),
                    )
                };
                rows.extend(keys.into_iter().map(row));
            }
        }
        assert_eq!(
            rows,
            corpus.table::<Row>(&format!("expected/{table}.keys.csv"))
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_clip_has_its_size_range_and_checksum() {
    let corpus = corpus("x8an");
    let rows: Vec<(String, usize, usize, u64, u16, u32, String)> =
        corpus.table("expected/sets.csv");
    for (name, index, bones, keys, first, last, checksum) in rows {
        let bytes = corpus.read(&name);
        let clip = clip(&bytes, index);
        let found = (
            clip.bone_count(),
            clip.key_count(),
            clip.first_frame(),
            clip.frame_count(),
        );
        assert_eq!(found, (bones, keys, first, last + 1 - u32::from(first)));
        let words = clip
            .bones()
            .flat_map(channels)
            .flat_map(|keys| [vec![keys.len() as i32], keys.concat()].concat());
        assert_eq!(crc(words), checksum, "{name} {index}");
    }
}

fn describe(model: &Model<'_>) -> Value {
    let tag = |(bone, step): (Option<u16>, Instruction)| {
        let values = match step {
            Instruction::Tag { point, .. } => point.map(Fixed::to_bits).into(),
            Instruction::Weapon(placement) => bits(placement),
            _ => return None,
        };
        Some(json!({"type": step.opcode(), "bone": bone, "values": values}))
    };
    let action = |it: x8an::Action<'_>| {
        let events = Vec::from_iter(it.events().map(|event| [event.frame, event.code]));
        json!({"start": it.first_frame(), "external": it.is_external(), "frames": it.frame_count(),
            "type": it.kind(), "distance": it.distance(), "events": events})
    };
    let mesh = |group: usize, it: x8an::Mesh<'_>| {
        let corners = it
            .polygons()
            .flat_map(|polygon| polygon.vertices.map(i32::from));
        let checksum = crc(it.vertices().flatten().map(Fixed::to_bits).chain(corners));
        json!({"group": group, "vertices": it.vertices().len(), "polygons": it.polygons().len(), "crc32": checksum})
    };
    let weapon = model.weapon().into_iter().flatten().map(|it| mesh(1, it));
    let attachments = model
        .program()
        .filter(|(_, step)| matches!(step, Instruction::Mesh { .. }));
    json!({
        "offset": model.offset(),
        "parents": Vec::from_iter(model.joints().map(|joint| joint.parent.map_or(-1, i32::from))),
        "mesh_bones": Vec::from_iter(attachments.map(|(bone, _)| bone)),
        "tags": Vec::from_iter(model.program().filter_map(tag)),
        "box": model.bounds().map(Fixed::to_bits),
        "actions": Vec::from_iter(model.actions().map(action)),
        "meshes": Vec::from_iter(model.meshes().map(|it| mesh(0, it)).chain(weapon)),
        "packed_sizes": Vec::from_iter(model.chunks().skip(4).map(<[u8]>::len)),
    })
}

#[test]
#[ignore = "needs the corpus"]
fn every_model_equals_its_description() {
    let corpus = corpus("x8an");
    let expected: Vec<Value> =
        serde_json::from_slice(&corpus.read("expected/models.json")).unwrap();
    assert_eq!(expected.len(), 7);
    for row in expected {
        let bytes = corpus.read(row["file"].as_str().unwrap());
        let number = row["model"].as_u64().unwrap() as usize;
        let model = ModelFile::parse(&bytes).unwrap().model(number).unwrap();
        for (field, value) in describe(&model).as_object().unwrap() {
            assert_eq!(value, &row[field], "{field} of model {number}");
        }
        if let Some(expected) = row.get("action_clips") {
            let clips = corpus.read("X8AN00.BIN");
            let group = ClipFile::parse(&clips).unwrap().groups().next().unwrap();
            let paired =
                (0..model.action_count()).map(|action| Some(group.pair(&model, action)?.0));
            assert_eq!(&json!(Vec::from_iter(paired)), expected);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn groups_open_where_the_published_description_says() {
    let bytes = corpus("x8an").read("X8AN00.BIN");
    let starts = ClipFile::parse(&bytes)
        .unwrap()
        .groups()
        .map(|group| group.clip_numbers().start);
    assert_eq!(Vec::from_iter(starts), [0, 6, 12, 18, 25, 31, 37, 43]);
}

/// The model's file and number, the clip's, the time, the bone, its transform and its matrix.
type PoseRow = (
    String,
    usize,
    String,
    usize,
    u32,
    usize,
    [i32; 10],
    [i32; 12],
);

/// Compares each bone of each expected pose with the one that `place` gives.
fn compare_poses(
    place: fn(Clip<'_>, u32) -> Vec<Placement>,
    compare: fn(Placement, Matrix, &PoseRow),
) {
    let corpus = corpus("x8an");
    let rows: Vec<PoseRow> = corpus.table("expected/poses.csv");
    for pose in rows.chunk_by(|_, next| next.5 > 0) {
        let (model_file, model, clip_file, index, time, ..) = &pose[0];
        let (model_bytes, clip_bytes) = (corpus.read(model_file), corpus.read(clip_file));
        let model = ModelFile::parse(&model_bytes)
            .unwrap()
            .model(*model)
            .unwrap();
        let placements = place(clip(&clip_bytes, *index), *time);
        assert_eq!(placements.len(), pose.len());
        let mut matrices: Vec<Matrix> = Vec::new();
        for ((joint, placement), row) in model.joints().zip(placements).zip(pose) {
            let parent = joint
                .parent
                .map_or(Matrix::IDENTITY, |parent| matrices[usize::from(parent)]);
            matrices.push(placement.to_matrix(&parent));
            compare(placement, matrices[row.5], row);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn poses_in_fixed_are_exact() {
    compare_poses(
        |clip, time| {
            clip.bones()
                .map(|bone| bone.sample(U16F16::from_bits(time)))
                .collect()
        },
        |placement, matrix, row| {
            assert_eq!(bits(placement), row.6, "{row:?}");
            assert_eq!(bytemuck::cast::<_, [i32; 12]>(matrix), row.7, "{row:?}");
        },
    );
}

#[test]
#[ignore = "needs the corpus"]
fn poses_through_the_common_transform_are_close() {
    compare_poses(
        |clip, time| {
            let elapsed = time.saturating_sub(u32::from(clip.first_frame()) << 16);
            let pose = pose_at(
                &mut clip.cursor(&mut []).unwrap(),
                Position::new(elapsed >> 16, elapsed << 16),
            );
            let widen = |it: ossicle::Transform| Placement {
                translation: it.translation,
                rotation: it.rotation.map(sgl::widen),
                scale: it.scale,
            };
            pose.into_iter().map(widen).collect()
        },
        |_, matrix, row| {
            for (index, (found, expected)) in
                matrix.rows.as_flattened().iter().zip(row.7).enumerate()
            {
                let bound = if index < 9 { 0.001 } else { 0.01 };
                assert!(
                    found.dist(Fixed::from_bits(expected)) <= bound,
                    "{found} at {index} of {row:?}"
                );
            }
        },
    );
}
