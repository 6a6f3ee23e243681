//! The robot's bones and boxes: Y up, facing +Z, in metres.

use crate::{Axes, Bone, Character, Mesh, Rig, Trs, Vertex};
use alloc::{format, vec, vec::Vec};
use glam::{DQuat, DVec3, dvec3};

pub(super) const HIPS: usize = 0;
pub(super) const CHEST: usize = 1;
pub(super) const HEAD: usize = 2;
pub(super) const ANTENNA: usize = 3;
/// The length of a thigh, and of a shin.
pub(super) const LEG_SEGMENT: f64 = 0.35;
pub(super) const ANKLE_HEIGHT: f64 = 0.08;

/// The left or right limbs. Each is three bones in a row, from the shoulder or the hip.
#[derive(Clone, Copy)]
pub(super) struct Side {
    name: &'static str,
    /// The sign of X on this side.
    pub(super) outward: f64,
    pub(super) arm: usize,
    pub(super) leg: usize,
}

pub(super) const LEFT: Side = Side {
    name: "left",
    outward: 1.0,
    arm: 4,
    leg: 7,
};
pub(super) const RIGHT: Side = Side {
    name: "right",
    outward: -1.0,
    arm: 10,
    leg: 13,
};

const IVORY: [u8; 3] = [232, 224, 200];
const TEAL: [u8; 3] = [32, 144, 160];
const SLATE: [u8; 3] = [64, 72, 96];
const AMBER: [u8; 3] = [248, 168, 48];

pub(super) fn character() -> Character {
    let rig = Rig::new(bones()).expect("every parent precedes its children");
    let rest = rig.to_model_space(&[]);
    let mut mesh = Mesh::named("robot");
    for (bone, centre, size, color) in boxes() {
        add_box(
            &mut mesh,
            bone,
            rest[bone].translation + centre,
            size,
            color,
        );
    }
    Character {
        meshes: vec![mesh],
        ..Character::new(rig, Axes::GLTF)
    }
}

fn bones() -> Vec<Bone> {
    let bone = |name, parent, offset| Bone {
        name,
        parent,
        rest: Trs::new(offset, DQuat::IDENTITY),
    };
    let hip_height = ANKLE_HEIGHT + 2.0 * LEG_SEGMENT;
    let mut bones = vec![
        bone("hips".into(), None, DVec3::Y * (hip_height + 0.06)),
        bone("chest".into(), Some(HIPS), DVec3::Y * 0.1),
        bone("head".into(), Some(CHEST), DVec3::Y * 0.42),
        bone("antenna".into(), Some(HEAD), DVec3::Y * 0.3),
    ];
    for Side {
        name: side,
        outward,
        arm,
        leg,
    } in [LEFT, RIGHT]
    {
        let limbs = [
            ("arm", CHEST, dvec3(0.27 * outward, 0.33, 0.0)),
            ("forearm", arm, DVec3::NEG_Y * 0.27),
            ("hand", arm + 1, DVec3::NEG_Y * 0.24),
            ("thigh", HIPS, dvec3(0.11 * outward, -0.06, 0.0)),
            ("shin", leg, DVec3::NEG_Y * LEG_SEGMENT),
            ("foot", leg + 1, DVec3::NEG_Y * LEG_SEGMENT),
        ];
        bones
            .extend(limbs.map(|(limb, parent, offset)| {
                bone(format!("{side}_{limb}"), Some(parent), offset)
            }));
    }
    bones
}

/// Each box's bone, its centre from that bone, its size and its colour.
fn boxes() -> Vec<(usize, DVec3, DVec3, [u8; 3])> {
    let mut boxes = vec![
        (HIPS, dvec3(0.0, 0.01, 0.0), dvec3(0.34, 0.16, 0.2), SLATE),
        (CHEST, dvec3(0.0, 0.2, 0.0), dvec3(0.42, 0.38, 0.26), TEAL),
        (
            CHEST,
            dvec3(0.0, 0.24, 0.135),
            dvec3(0.14, 0.1, 0.02),
            AMBER,
        ),
        (HEAD, dvec3(0.0, 0.15, 0.01), dvec3(0.36, 0.29, 0.3), IVORY),
        (
            ANTENNA,
            dvec3(0.0, 0.05, 0.0),
            dvec3(0.025, 0.1, 0.025),
            SLATE,
        ),
        (ANTENNA, dvec3(0.0, 0.115, 0.0), DVec3::splat(0.06), AMBER),
    ];
    for Side {
        outward, arm, leg, ..
    } in [LEFT, RIGHT]
    {
        boxes.extend([
            (
                HEAD,
                dvec3(0.08 * outward, 0.17, 0.165),
                dvec3(0.06, 0.09, 0.02),
                SLATE,
            ),
            (arm, dvec3(0.0, -0.1, 0.0), dvec3(0.11, 0.3, 0.12), IVORY),
            (arm + 1, dvec3(0.0, -0.11, 0.0), dvec3(0.1, 0.23, 0.1), TEAL),
            (
                arm + 2,
                dvec3(0.0, -0.05, 0.0),
                dvec3(0.08, 0.12, 0.12),
                AMBER,
            ),
            (leg, dvec3(0.0, -0.17, 0.0), dvec3(0.14, 0.33, 0.15), IVORY),
            (
                leg + 1,
                dvec3(0.0, -0.17, 0.0),
                dvec3(0.12, 0.34, 0.13),
                TEAL,
            ),
            (
                leg + 2,
                dvec3(0.0, -ANKLE_HEIGHT / 2.0, 0.05),
                dvec3(0.15, ANKLE_HEIGHT, 0.27),
                SLATE,
            ),
        ]);
    }
    boxes
}

fn add_box(mesh: &mut Mesh, bone: usize, centre: DVec3, size: DVec3, color: [u8; 3]) {
    // Bits 0, 1 and 2 of a corner's number choose its side in X, Y and Z.
    const FACES: [[u32; 4]; 6] = [
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
    ];
    let first = mesh.vertices.len() as u32;
    mesh.vertices.extend((0..8).map(|corner| {
        let side = DVec3::from([0, 1, 2].map(|axis| f64::from(corner >> axis & 1) - 0.5));
        Vertex::rigid(centre + side * size, color, bone as u16)
    }));
    for [a, b, c, d] in FACES.map(|face| face.map(|corner| first + corner)) {
        mesh.triangles.extend([[a, b, c], [a, c, d]]);
    }
}
