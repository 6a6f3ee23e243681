//! Which clips `retime` takes for loops.

use crate::common::{Sandbox, ossicle};
use ossicle_cli::format::Format;
use ossicle_cli::formats;
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Model, Motion, Rig, Scene, Trs};
use std::f64::consts::TAU;

/// Writes `frame_count` frames of a bone that takes twelve for a turn, as `wheel`.
fn wheel(format: Format, frame_count: usize) -> Sandbox {
    let turn = |frame, _| {
        Trs::new(
            DVec3::ZERO,
            DQuat::from_rotation_x(TAU * frame as f64 / 12.0),
        )
    };
    let scene = Scene {
        model: Model {
            rig: Rig::unparented(1),
            meshes: Vec::new(),
        },
        motions: vec![Motion::from_fn(30.0, frame_count, 1, turn)],
    };
    let created = formats::create(&scene, format, "wheel".as_ref(), &Default::default());
    let sandbox = Sandbox::new();
    for (path, bytes) in created.unwrap().files {
        sandbox.write(path, bytes);
    }
    sandbox
}

#[test]
fn only_a_clip_that_stops_a_step_short_of_its_start_gains_frames() {
    for format in [Format::Ala2, Format::CivV0, Format::Acl] {
        // ACL also counts the frame that closes the loop.
        let closed = 36 + usize::from(format == Format::Acl);
        for (old, looping, new) in [
            (12, "auto", closed),
            (12, "no", 34),
            (13, "auto", 37),
            (7, "auto", 19),
        ] {
            let sandbox = wheel(format, old);
            ossicle!(
                sandbox, "retime", "wheel", "--factor", "3", "--loop", looping, "-o", "new"
            )
            .fine();
            let rows = ossicle!(sandbox, "dump", "new").fine().rows();
            let frame_count = rows.last().unwrap()[1] as usize + 1;
            assert_eq!(frame_count, new, "{format}, {old} frames, {looping}");
        }
    }
}
