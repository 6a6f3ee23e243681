//! The robot's clips, as functions of a phase from 0 to 1. Angles are in radians.
//!
//! A positive turn about X swings a hanging limb backward, and tips the chest forward.

use super::body::{ANKLE_HEIGHT, ANTENNA, CHEST, HEAD, HIPS, LEFT, LEG_SEGMENT, RIGHT, Side};
use crate::Trs;
use core::f64::consts::TAU;
use glam::{DQuat, DVec3, EulerRot, dvec3};

pub(super) struct Clip {
    pub(super) name: &'static str,
    pub(super) seconds: f64,
    /// Moves a rest pose to the given phase.
    pub(super) pose: fn(f64, &mut [Trs]),
}

pub(super) const ALL: [Clip; 3] = [
    Clip {
        name: "walk",
        seconds: 1.2,
        pose: walk,
    },
    Clip {
        name: "wave",
        seconds: 2.4,
        pose: wave,
    },
    Clip {
        name: "jump",
        seconds: 1.6,
        pose: jump,
    },
];

fn walk(phase: f64, pose: &mut [Trs]) {
    let stride = cosine(phase);
    pose[HIPS].translation += dvec3(
        -0.02 * sine(phase),
        -0.04 - 0.022 * cosine(2.0 * phase),
        0.0,
    );
    pose[HIPS].rotation = turn(0.0, 0.12 * stride, 0.03 * sine(phase));
    pose[CHEST].rotation = turn(0.07, -0.26 * stride, -0.04 * sine(phase));
    pose[HEAD].rotation = turn(-0.05 + 0.03 * sine(2.0 * phase), 0.12 * stride, 0.0);
    pose[ANTENNA].rotation = turn(
        0.25 * sine(2.0 * phase - 0.2),
        0.0,
        0.15 * sine(phase - 0.1),
    );
    for (side, phase) in [(LEFT, phase), (RIGHT, phase + 0.5)] {
        let lift = sine(phase).max(0.0);
        let heel_up = 0.45 * cosine(phase - 0.08).max(0.0) * cosine(phase - 0.08).max(0.0);
        let toe_up = 0.25 * (-cosine(phase)).max(0.0) * (-cosine(phase)).max(0.0);
        let step = dvec3(
            0.0,
            0.1 * lift * lift + 0.16 * heel_up + 0.08 * toe_up,
            -0.24 * cosine(phase),
        );
        plant_foot(pose, side, step, heel_up - toe_up);
        bend_arm(
            pose,
            side,
            -0.55 * cosine(phase),
            0.1,
            0.55 + 0.3 * cosine(phase - 0.08),
        );
    }
}

fn wave(phase: f64, pose: &mut [Trs]) {
    let raised = ease(phase, &[(0.0, 0.0), (0.2, 1.0), (0.8, 1.0), (1.0, 0.0)]);
    let swing = |lag: f64| raised * sine(4.0 * phase - lag);
    pose[HIPS].translation += dvec3(0.04 * raised, -0.015 - 0.01 * raised, 0.0);
    pose[CHEST].rotation = turn(0.0, 0.15 * raised, -0.1 * raised + 0.015 * swing(0.0));
    pose[HEAD].rotation = turn(-0.08 * raised, -0.12 * raised, -0.14 * raised);
    pose[ANTENNA].rotation = turn(0.0, 0.0, 0.3 * swing(0.25));
    bend_arm(
        pose,
        LEFT,
        0.1 * raised,
        0.1 + 0.12 * raised,
        0.2 + 0.2 * raised,
    );
    pose[RIGHT.arm].rotation = turn(
        -0.25 * raised,
        0.0,
        -0.1 - 1.75 * raised + 0.08 * swing(0.0),
    );
    pose[RIGHT.arm + 1].rotation = turn(
        -0.2 * (1.0 - raised),
        0.0,
        -0.85 * raised + 0.45 * swing(0.05),
    );
    pose[RIGHT.arm + 2].rotation = turn(0.0, 1.2 * raised, 0.3 * swing(0.15));
    plant_foot(pose, LEFT, DVec3::ZERO, 0.0);
    plant_foot(pose, RIGHT, DVec3::ZERO, 0.0);
}

fn jump(phase: f64, pose: &mut [Trs]) {
    const TAKE_OFF: f64 = 0.34;
    const LANDING: f64 = 0.68;
    let flight = ((phase - TAKE_OFF) / (LANDING - TAKE_OFF)).clamp(0.0, 1.0);
    let arc = 4.0 * flight * (1.0 - flight);
    let crouch = |phase: f64| {
        ease(
            phase,
            &[
                (0.0, 0.0),
                (0.24, 1.0),
                (TAKE_OFF + 0.02, 0.0),
                (LANDING - 0.02, 0.0),
                (0.77, 0.8),
                (1.0, 0.0),
            ],
        )
    };
    let (low, late) = (crouch(phase), crouch(phase - 0.05));
    let reach = ease(
        phase,
        &[
            (0.0, 0.0),
            (0.24, 0.9),
            (0.44, -2.6),
            (0.56, -2.4),
            (0.78, -0.5),
            (1.0, 0.0),
        ],
    );
    pose[HIPS].translation += dvec3(0.0, 0.42 * arc - 0.27 * low - 0.015, -0.1 * low);
    pose[HIPS].rotation = turn(0.25 * low, 0.0, 0.0);
    pose[CHEST].rotation = turn(0.35 * low - 0.15 * arc, 0.0, 0.0);
    pose[HEAD].rotation = turn(-0.35 * low - 0.15 * arc, 0.0, 0.0);
    pose[ANTENNA].rotation = turn(0.9 * (late - low), 0.0, 0.0);
    for side in [LEFT, RIGHT] {
        let tuck = arc * arc;
        plant_foot(
            pose,
            side,
            dvec3(
                0.05 * side.outward * arc,
                0.42 * arc + 0.16 * tuck,
                -0.1 * tuck,
            ),
            0.6 * arc,
        );
        bend_arm(pose, side, reach, 0.1 + 0.3 * arc, 0.2 + 0.4 * low);
    }
}

fn bend_arm(pose: &mut [Trs], side: Side, backward: f64, outward: f64, elbow: f64) {
    pose[side.arm].rotation = turn(backward, 0.0, outward * side.outward);
    pose[side.arm + 1].rotation = turn(-elbow, 0.0, 0.0);
    pose[side.arm + 2].rotation = turn(-0.25 * elbow, 0.0, 0.0);
}

/// Bends a leg so that its foot is `step` away from where it stands, wherever the hips are.
fn plant_foot(pose: &mut [Trs], side: Side, step: DVec3, pitch: f64) {
    let (hips, socket) = (pose[HIPS], pose[side.leg].translation);
    let ankle = dvec3(socket.x, ANKLE_HEIGHT, 0.0) + step;
    let leg = hips.rotation.inverse() * (ankle - hips.translation) - socket;
    let half_bend = libm::acos((leg.length() / (2.0 * LEG_SEGMENT)).min(1.0));
    let thigh =
        DQuat::from_rotation_arc(DVec3::NEG_Y, leg.normalize()) * turn(-half_bend, 0.0, 0.0);
    let shin = turn(2.0 * half_bend, 0.0, 0.0);
    pose[side.leg].rotation = thigh;
    pose[side.leg + 1].rotation = shin;
    pose[side.leg + 2].rotation = (hips.rotation * thigh * shin).inverse() * turn(pitch, 0.0, 0.0);
}

/// A curve through `(phase, value)` keys that comes to rest on each.
fn ease(phase: f64, keys: &[(f64, f64)]) -> f64 {
    keys.iter()
        .zip(&keys[1..])
        .fold(keys[0].1, |value, (from, to)| {
            let way = ((phase - from.0) / (to.0 - from.0)).clamp(0.0, 1.0);
            value + (to.1 - from.1) * way * way * (3.0 - 2.0 * way)
        })
}

fn turn(x: f64, y: f64, z: f64) -> DQuat {
    DQuat::from_euler(EulerRot::XZY, x, z, y)
}

fn sine(turns: f64) -> f64 {
    libm::sin(turns * TAU)
}

fn cosine(turns: f64) -> f64 {
    libm::cos(turns * TAU)
}
