//! Motions to encode, and an independent measure of error.

use ossicle::{Animation, acl};
use ossicle_encoders::acl::{Clip, Tracks, fit};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Bone, Character, Motion, Rig, Tolerance, Trs, demo};

pub const CENTIMETRES: Tolerance = Tolerance::new(0.01, 3.0);

pub fn robot(rate: f64) -> Character {
    demo::scene(&Axes::GLTF.with_units_per_metre(100.0), rate)
}

pub fn rig(parents: impl IntoIterator<Item = Option<usize>>) -> Rig {
    let bone = |parent| Bone {
        parent,
        ..Bone::default()
    };
    Rig::new(parents.into_iter().map(bone).collect()).unwrap()
}

pub fn chain(bone_count: usize) -> Rig {
    rig((0..bone_count).map(|bone| bone.checked_sub(1)))
}

/// Bones of 10 units that swing out of step and never repeat. The first also travels.
pub fn swaying(frame_count: usize, bone_count: usize) -> Motion {
    Motion::from_fn(30.0, frame_count, bone_count, |frame, bone| {
        let wave = |speed: f64| (frame as f64 * speed + bone as f64).sin();
        let travel = if bone == 0 { 20.0 * wave(0.13) } else { 0.0 };
        let axis = DVec3::new(wave(0.31), wave(0.17), wave(0.23));
        Trs::new(
            DVec3::new(travel, 10.0, 0.0),
            DQuat::from_scaled_axis(0.4 * axis),
        )
    })
}

pub fn compressed(motion: &Motion) -> Tracks {
    fit(&chain(motion.bone_count()), motion, CENTIMETRES)
        .unwrap()
        .clip
}

pub fn play(file: &[u8]) -> Motion {
    let clip = acl::Clip::parse(file).unwrap();
    clip.check_hash().unwrap();
    Motion::decode(clip.cursor(&mut []).unwrap()).unwrap()
}

pub fn decode(file: &[u8]) -> Clip {
    Clip::decode(acl::Clip::parse(file).unwrap())
}

/// ACL's own metric, in which scales multiply axis by axis.
pub fn acl_error(rig: &Rig, a: &Motion, b: &Motion, shell_distance: f64) -> f64 {
    assert_eq!(a.frame_count(), b.frame_count());
    let map = |t: &Trs, point: DVec3| t.unit_rotation() * (t.scale * point) + t.translation;
    let points = |pose: &[Trs]| -> Vec<DVec3> {
        let mut placed = pose.to_vec();
        for &bone in rig.parents_first() {
            if let Some(parent) = rig.bones()[bone].parent.map(|parent| placed[parent]) {
                placed[bone] = Trs {
                    translation: map(&parent, pose[bone].translation),
                    rotation: parent.rotation * pose[bone].rotation,
                    scale: parent.scale * pose[bone].scale,
                };
            }
        }
        placed
            .iter()
            .flat_map(|t| DVec3::AXES.map(|axis| map(t, axis * shell_distance)))
            .collect()
    };
    (a.poses().zip(b.poses()))
        .flat_map(|(a, b)| points(a).into_iter().zip(points(b)))
        .fold(0.0, |worst, (a, b)| worst.max(a.distance(b)))
}

/// The largest difference of any component, whatever the signs of the quaternions.
pub fn gap(a: &Trs, b: &Trs) -> f64 {
    let (p, q) = (a.unit_rotation(), b.unit_rotation());
    let vectors = (a.translation - b.translation)
        .abs()
        .max((a.scale - b.scale).abs());
    vectors
        .max_element()
        .max((p - q).length().min((p + q).length()))
}

/// The names of the corpus's vectors.
pub fn vectors(corpus: &ossicle_test_support::Corpus) -> Vec<String> {
    let entries = std::fs::read_dir(corpus.path("")).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names
        .filter(|name| name.ends_with(".acl") || name.ends_with(".anim"))
        .collect();
    assert!(names.len() >= 40);
    names
}
