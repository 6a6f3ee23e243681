//! Where meshes land, and which side of them shows.

use crate::written::Format;
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Bone, Character, Mesh, Motion, Rig, Trs, Vertex};

/// A tetrahedron on the second of two bones, with `shared` of each corner on the first.
fn character(bind: [Trs; 2], frames: &[[Trs; 2]], shared: f32) -> Character {
    let bone = |number: usize| Bone {
        parent: number.checked_sub(1),
        rest: bind[number],
        ..Bone::default()
    };
    let mut character = Character::new(Rig::new(vec![bone(0), bone(1)]).unwrap(), Axes::FF7);
    let vertex = |corner: DVec3| Vertex {
        position: corner * 100.0 + 50.0,
        color: [0; 3],
        uv: [0.0; 2],
        bones: [1, 0, 0, 0],
        weights: [1.0 - shared, shared, 0.0, 0.0],
    };
    character.meshes.push(Mesh {
        vertices: [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z]
            .map(vertex)
            .into(),
        triangles: vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]],
        ..Mesh::default()
    });
    (character.motions).push(Motion::from_fn(15.0, frames.len(), 2, |frame, bone| {
        frames[frame][bone]
    }));
    character
}

fn limb(angle: f64, scale: [f64; 3]) -> Trs {
    Trs {
        translation: DVec3::new(20.0, 100.0, 0.0),
        rotation: DQuat::from_scaled_axis(DVec3::new(0.6, 0.0, 0.8) * angle),
        scale: scale.into(),
    }
}

/// Checks that the written triangles have the corners of `frame`, and face outward.
#[track_caller]
fn assert_lands(character: &Character, format: Format, frame: usize) {
    let rig = &character.rig;
    let placed = rig
        .to_model_space(character.motions[0].pose(frame))
        .into_iter();
    let pairs = placed.zip(rig.to_model_space(&[]));
    let skinning = Vec::from_iter(pairs.map(|(at, bound)| at * bound.inverse()));
    let wanted = Vec::from_iter(
        character.meshes[0]
            .vertices
            .iter()
            .map(|it| it.skinned(&skinning)),
    );
    let centre = wanted.iter().sum::<DVec3>() / 4.0;
    let written_frame = if format == Format::X8pc {
        2 * frame
    } else {
        frame
    };
    let triangles = format.write(character).triangles(written_frame);
    assert_eq!(triangles.len(), 4);
    let allowed = if format == Format::Ff7 { 1.5 } else { 0.1 };
    for [a, b, c] in triangles {
        for corner in [a, b, c] {
            let lands = wanted.iter().any(|it| it.distance(corner) < allowed);
            assert!(lands, "{format:?}: {corner} is none of {wanted:?}");
        }
        assert!(
            (b - a).cross(c - a).dot(a - centre) > 0.0,
            "{format:?} is inside out"
        );
    }
}

#[test]
fn meshes_are_right_on_the_first_frame_however_far_that_is_from_the_bind_pose() {
    let (straight, bent) = (limb(0.0, [1.0; 3]), limb(2.6, [1.0; 3]));
    for bind in [bent, limb(0.0, [0.08, 1.0, 0.08])] {
        let character = character([straight, bind], &[[straight; 2], [straight, bent]], 0.4);
        Format::WITH_MESHES
            .into_iter()
            .for_each(|format| assert_lands(&character, format, 0));
        assert_lands(&character, Format::Ala, 1);
    }
}

#[test]
fn mirrored_meshes_keep_their_outside() {
    let scales = [[1.0; 3], [-1.0, 1.0, 1.0], [1.0, 1.0, -2.0]];
    for choice in 0..81 {
        let [a, b, c, d] = [1, 3, 9, 27].map(|digit| scales[choice / digit % 3]);
        let frames = [0.3, 0.7].map(|angle| [limb(angle, c), limb(1.0, d)]);
        let character = character([limb(0.2, a), limb(0.5, b)], &frames, 0.0);
        Format::WITH_MESHES
            .into_iter()
            .for_each(|format| assert_lands(&character, format, 1));
    }
}

#[test]
fn a_bone_that_starts_shrunk_to_nothing_keeps_its_mesh() {
    let (shown, hidden) = (limb(0.4, [1.0; 3]), limb(0.4, [0.0; 3]));
    let character = character([shown; 2], &[[shown, hidden], [shown; 2]], 0.3);
    Format::WITH_MESHES
        .into_iter()
        .for_each(|format| assert_lands(&character, format, 1));
}
