//! Writing new clips and models.

use crate::common::{VERSIONS, decode, robot};
use ossicle::ala::{Clip, Model, Version};
use ossicle::{Animation, SkeletonBuffer, Visibility};
use ossicle_encoders::ala::{self as encoder, Bits, Fault, author, fit};
use ossicle_encoders::glam::{DQuat, DVec3, Vec3};
use ossicle_encoders::{
    Axes, Bone, Cause, Character, Deviation, Error, Mesh, Motion, Rig, Tolerance, Trs, Vertex,
};
use ossicle_test_support::seeded;
use proptest::prelude::*;

fn scene(bones: Vec<Bone>, meshes: Vec<Mesh>) -> Character {
    let rig = Rig::new(bones).unwrap();
    let motions = vec![Motion::from_fn(30.0, 2, rig.bone_count(), |_, bone| {
        rig.bones()[bone].rest
    })];
    let mut scene = Character::new(rig, Axes::ALA);
    (scene.meshes, scene.motions) = (meshes, motions);
    scene
}

fn bone(name: &str, parent: Option<usize>) -> Bone {
    Bone {
        name: name.into(),
        parent,
        rest: Trs::IDENTITY,
    }
}

#[test]
fn the_robot_plays_on_its_model_within_the_reported_error() {
    let scene = robot();
    for version in VERSIONS {
        let authored = author(&scene, version, Tolerance::default()).unwrap();
        let model = Model::parse(authored.model.as_ref().unwrap()).unwrap();
        let mut bones = SkeletonBuffer::<32>::new();
        let skeleton = bones.fill(model.joints()).unwrap();
        for (clip, motion) in scene.motions.iter().enumerate() {
            let bound = Clip::parse(&authored.animations[clip])
                .unwrap()
                .bind(skeleton)
                .unwrap();
            let played = Motion::decode(bound.cursor(&mut []).unwrap()).unwrap();
            let played = Motion::from_fn(
                15.0,
                played.frame_count(),
                motion.bone_count(),
                |frame, bone| played.pose(frame)[authored.bone_numbers[bone]],
            );
            let (error, reported) = (
                Deviation::between(&scene.rig, motion, &played, scene.rig.shell_distance()),
                authored.deviations[clip],
            );
            assert!(
                (error.distance - reported.distance).abs() < 1e-6 && error.distance < 1e-3,
                "{error}"
            );
        }
    }
}

#[test]
fn a_root_is_added_only_where_needed_and_parents_come_first() {
    let joints = |bones| {
        let authored = author(&scene(bones, vec![]), Version::Two, Tolerance::default()).unwrap();
        let rig = Rig::from_joints(
            Model::parse(authored.model.as_ref().unwrap())
                .unwrap()
                .joints(),
        );
        (
            rig.unwrap().bones().to_vec(),
            authored.bone_numbers,
            authored.notes.len(),
        )
    };
    let usual = vec![bone("Root", None), bone("arm", Some(0))];
    assert_eq!(joints(usual.clone()), (usual, vec![0, 1], 0));
    let long_name = "é".repeat(200);
    let adapted = vec![
        bone("Root", None),
        bone(&long_name[..254], Some(0)),
        bone("bone_0", Some(1)),
        bone("a_b", Some(0)),
    ];
    let odd = vec![
        bone("", Some(1)),
        bone(&long_name, None),
        bone("a\0b", None),
    ];
    assert_eq!(joints(odd), (adapted, vec![2, 1, 3], 2));
}

#[test]
fn a_mesh_is_split_to_fit_the_palette_and_16_bit_corners() {
    const TRIANGLES: u32 = 23_000;
    let vertex = |number: u32| Vertex {
        position: DVec3::new(number.into(), (number % 3).into(), 0.0),
        color: [1, 128, 255],
        uv: [0.0; 2],
        bones: [0, number.saturating_sub(TRIANGLES * 3 - 40) as u16, 0, 0],
        weights: [0.25, 0.75, 0.0, 0.0],
    };
    let mesh = Mesh {
        name: "strip".into(),
        vertices: (0..TRIANGLES * 3).map(vertex).collect(),
        triangles: (0..TRIANGLES)
            .map(|it| [0, 1, 2].map(|corner| it * 3 + corner))
            .collect(),
        ..Mesh::default()
    };
    let authored = author(
        &scene(vec![bone("part", None); 40], vec![mesh.clone()]),
        Version::One,
        Tolerance::default(),
    )
    .unwrap();
    let model = Model::parse(authored.model.as_ref().unwrap()).unwrap();
    let parts: Vec<_> = model
        .meshes()
        .next()
        .unwrap()
        .unwrap()
        .sub_meshes()
        .map(Result::unwrap)
        .collect();
    assert_eq!(parts.len(), 3);
    assert!(parts.iter().all(|part| part.palette().len() <= 24));
    let mut expected = mesh.vertices.iter();
    for part in parts {
        let vertices: Vec<_> = part.vertices().collect();
        for (corner, expected) in part.triangles().flatten().zip(&mut expected) {
            let found = vertices[usize::from(corner)];
            assert_eq!(
                Vec3::from(found.position.map(f32::from_bits)).as_dvec3(),
                expected.position
            );
            assert_eq!(found.bones[..2], [Some(expected.bones[1] + 1), Some(1)]);
            assert_eq!(found.weights.map(f32::from_bits), [0.75, 0.25, 0.0, 0.0]);
            assert_eq!(
                found.color.map(|it| (f32::from_bits(it) * 255.0).round()),
                [1.0, 128.0, 255.0, 255.0]
            );
        }
    }
    assert_eq!(expected.len(), 0);
}

#[test]
fn every_corner_finds_its_colour_in_the_texture_that_the_material_names() {
    let authored = author(&robot(), Version::Two, Tolerance::default()).unwrap();
    let ([(name, image)], file) = (&authored.textures[..], authored.model.unwrap()) else {
        panic!("there is one texture")
    };
    let find = |text: &[u8]| file.windows(text.len()).position(|it| it == text).unwrap();
    let parameters = [
        "RSkinGloss.fx",
        "Emissive",
        "Diffuse",
        "Specular",
        "Shininess",
        "BaseTexture",
        name,
    ];
    assert!(parameters.map(|it| find(it.as_bytes())).is_sorted());
    find(b"alD3dVertRSkinNU2\0");

    let (header, pixels) = image.split_at(18);
    assert_eq!((header[2], &header[12..]), (2, &[4, 0, 4, 0, 32, 8][..]));
    let part = Model::parse(&file)
        .unwrap()
        .meshes()
        .next()
        .unwrap()
        .unwrap()
        .sub_meshes()
        .next();
    let vertex_count = part.unwrap().unwrap().vertices().len();
    let vertices = &file[find(&0x1_0007_u32.to_le_bytes()) + 8..][..144 * vertex_count];
    for vertex in vertices.chunks(144) {
        let float = |at: usize| f32::from_le_bytes(*vertex[at..].first_chunk().unwrap());
        let [column, row] = [float(24), 1.0 - float(28)].map(|it| (it * 4.0) as usize);
        let blue_first = [88, 84, 80, 92].map(|at| (float(at) * 255.0).round() as u8);
        assert_eq!(pixels.as_chunks().0[4 * row + column], blue_first);
    }
}

#[test]
fn a_model_past_256_mebibytes_is_refused() {
    // Each sub-mesh is soon full of bones, so these few vertices are stored over and over.
    let vertex = |number| Vertex::rigid(DVec3::ZERO, [0; 3], number);
    let mesh = Mesh {
        name: String::new(),
        vertices: (0..27).map(vertex).collect(),
        triangles: (0..600_000)
            .map(|it| [0, 1, 2].map(|corner| it % 9 * 3 + corner))
            .collect(),
        ..Mesh::default()
    };
    let scene = scene(vec![bone("part", None); 27], vec![mesh]);
    let refusal = author(&scene, Version::Two, Tolerance::default()).err();
    assert_eq!(refusal, Some(Fault::ModelTooLarge.into()));
}

#[test]
fn only_what_moves_or_hides_gets_a_track() {
    let rig = Rig::unparented(3);
    let mut motion = Motion::from_fn(24.0, 9, 3, |frame, bone| Trs {
        translation: DVec3::X * (frame * (bone / 2)) as f64,
        // The same rotation with either sign, and a scale with a modelling tool's noise.
        rotation: DQuat::from_rotation_x(1.0)
            * if frame % 2 == 0 || bone == 0 {
                1.0
            } else {
                -1.0
            },
        scale: DVec3::splat(1.0 + 1e-7 * frame as f64),
    });
    motion.visibility_mut(8)[1..].copy_from_slice(&[Visibility::Visible, Visibility::Hidden]);
    let clip = fit(&rig, &motion, Version::Two, Tolerance::default())
        .unwrap()
        .clip;
    let [_, still, moving] = &clip.bones[..] else {
        panic!("the root is away from rest, so it is stored")
    };
    assert_eq!((still.flag, moving.flag), (Some(1), Some(0)));
    assert!(
        still.translation.keys.is_none()
            && still.rotation.keys.is_none()
            && still.scale.keys.is_none()
    );
    assert_eq!(still.visibility, None);
    assert_eq!(
        moving.visibility,
        Some((0..9).map(|frame| frame < 8).collect())
    );
}

fn transforms() -> impl Strategy<Value = Trs> {
    let vector = |size: f64| prop::array::uniform3(-size..size).prop_map(DVec3::from);
    (vector(1e6), vector(7.0), vector(3.0), -12..1).prop_map(|(translation, axis, scale, power)| {
        Trs {
            translation: translation * 10_f64.powi(power),
            rotation: DQuat::from_scaled_axis(axis),
            scale,
        }
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn fitted_values_are_within_half_a_step(
        track in prop::collection::vec(transforms(), 2..12),
        version in prop::sample::select(&VERSIONS),
    ) {
        let motion = Motion::from_fn(30.0, track.len(), 2, |frame, bone| [Trs::IDENTITY, track[frame]][bone]);
        let stored = decode(&fit(&Rig::unparented(2), &motion, version, Tolerance::default()).unwrap().clip.encode().unwrap());
        let [bone] = &stored.bones[..] else { panic!("the root rests, so it is left out") };
        for (frame, wanted) in track.iter().enumerate() {
            for (vectors, wanted) in [(&bone.translation, wanted.translation), (&bone.scale, wanted.scale)] {
                let error = (vectors.value(frame) - wanted).abs();
                let noise = 1e-5 * wanted.length();
                let allowed = vectors.resolution().map(|step| if step == 0.0 { noise } else { step * 0.500_001 });
                prop_assert!(error.cmple(allowed).all(), "{error} is past {allowed}");
            }
            let found = bone.rotation.value(frame);
            prop_assert!((found * found.dot(wanted.rotation).signum()).abs_diff_eq(wanted.rotation, 1.0 / 32767.0));
        }
    }
}

#[test]
fn values_that_cannot_be_stored_are_refused_with_their_bone() {
    let refusal = |change: fn(&mut encoder::Bone)| {
        let mut clip = encoder::Clip::new(Version::Two, 2, 30.0);
        clip.bones = vec![encoder::Bone::new("bone", 1); 2];
        change(&mut clip.bones[1]);
        clip.encode().unwrap_err()
    };
    let at_bone = |fault| Error::from(fault).at_bone(1);
    assert_eq!(
        refusal(|bone| bone.name = vec![b'a'; 255]),
        at_bone(Fault::BadName)
    );
    assert_eq!(refusal(|bone| bone.name = vec![0]), at_bone(Fault::BadName));
    assert_eq!(
        refusal(|bone| bone.scale.keys = Some(vec![[0; 3]; 3])),
        at_bone(Fault::WrongTrackLength(3))
    );
    assert_eq!(
        refusal(|bone| bone.steps = Some(Bits::default())),
        at_bone(Fault::WrongTrackLength(0))
    );
    assert!(matches!(
        refusal(|bone| bone.scale.offset[0] = f32::NAN).cause,
        Cause::Decode(_)
    ));

    let far = Motion::from_fn(30.0, 1, 2, |_, bone| {
        Trs::new(DVec3::X * 1e300 * bone as f64, DQuat::IDENTITY)
    });
    assert_eq!(
        fit(
            &Rig::unparented(2),
            &far,
            Version::One,
            Tolerance::default()
        )
        .unwrap_err(),
        Error::from(Cause::ValueOutOfRange).at_bone(1)
    );
}

#[test]
fn format_2_runs_out_of_slots_where_format_1_does_not() {
    let mut bone = encoder::Bone::new("", 1);
    bone.rotation.keys = Some(vec![[0; 4]; 2]);
    let mut clip = encoder::Clip::new(Version::One, 2, 30.0);
    clip.bones = vec![bone; 16385];
    assert!(clip.encode().is_ok());
    assert_eq!(
        clip.converted(Version::Two).encode(),
        Err(Error::from(Fault::PoolFull).at_bone(16384))
    );
}
