//! A model small enough that most mutations of its files land on something that matters.

use ossicle::Visibility;
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Bone, Character, Mesh, Motion, Rig, Trs, Vertex};
use ossicle_tools::convert::{ConvertOptions, create};
use ossicle_tools::{Format, Source};

/// An arm of three bones and a triangle, which bends for four frames.
pub fn arm(axes: Axes) -> Character {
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

    let mut scene = Character::new(Rig::new(bones.collect()).unwrap(), axes);
    scene.meshes.push(mesh);
    scene.motions.push(bend.named("bend"));
    scene
}

/// The files of [`arm`] in `format`, the one with its clip first.
pub fn files(format: Format) -> Vec<Source> {
    let (arm, mut options) = (arm(format.axes()), ConvertOptions::default());
    options.open.rate = Some(arm.motions[0].rate);
    let output = create(&arm, format, format.usual_name("arm").as_ref(), &options).unwrap();
    Source::together(&output.files).collect()
}
