//! A model small enough that most mutations of its files land on something that matters.

use ossicle::Visibility;
use ossicle_cli::document::FitOptions;
use ossicle_cli::format::Format;
use ossicle_cli::formats;
use ossicle_cli::source::Source;
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Bone, Mesh, Motion, Rig, Character, Trs, Vertex};

/// Every format of the command line.
pub const FORMATS: [Format; 9] = [
    Format::Ff7,
    Format::Ff7Psx,
    Format::X8an,
    Format::X8pc,
    Format::Ala1,
    Format::Ala2,
    Format::Acl,
    Format::CivV0,
    Format::CivV1,
];

/// An arm of three bones and a triangle, which bends for four frames.
pub fn arm() -> Character {
    let rest = Trs::new(DVec3::Z * 8.0, DQuat::IDENTITY);
    let bone = |(name, number): (&str, usize)| Bone {
        name: name.into(),
        parent: number.checked_sub(1),
        rest,
    };
    let bones = ["Root", "elbow", "hand"].into_iter().zip(0..).map(bone);

    let mut bend = Motion::from_fn(15.0, 4, 3, |frame, bone| {
        let turn = DQuat::from_rotation_x(0.1 * (frame * frame * bone) as f64);
        let stride = if bone == 0 {
            (frame * frame) as f64
        } else {
            0.0
        };
        Trs::new(rest.translation + DVec3::X * stride, turn)
    });
    bend.pose_mut(2)[2].scale = DVec3::splat(1.5);
    bend.visibility_mut(3)[2] = Visibility::Hidden;

    let mut mesh = Mesh::default();
    let vertex = |axis| Vertex::rigid(axis * 4.0, [200, 90, 40], 1);
    mesh.vertices.extend(DVec3::AXES.map(vertex));
    mesh.triangles.push([0, 1, 2]);

    let mut scene = Character::new(Rig::new(bones.collect()).unwrap(), Axes::GLTF);
    scene.meshes.push(mesh);
    scene.motions.push(bend.named("bend"));
    scene
}

/// The files of [`arm`] in `format`, the one with its clip first.
pub fn files(format: Format) -> Vec<Source> {
    let name = formats::usual_name(format, "arm");
    let created = formats::create(&arm(), format, name.as_ref(), &FitOptions::default());
    let files = created.unwrap().files.into_iter();
    (files.map(|(path, bytes)| Source::from_bytes(path, bytes))).collect()
}
