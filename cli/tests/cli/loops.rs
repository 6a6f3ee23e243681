//! A loop keeps its period through every command, and any other clip its duration.

use crate::common::{Sandbox, ossicle};
use crate::library::{Opened, create_files, performing};
use ossicle::Seam;
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Motion, Rig, Trs, demo};
use ossicle_test_support::corpus;
use ossicle_tools::{Format, gltf};
use std::f64::consts::TAU;

/// Writes `frame_count` frames of a bone that takes twelve for a turn, as `wheel`.
fn wheel(format: Format, frame_count: usize) -> Sandbox {
    let turn = |frame, _| {
        Trs::new(
            DVec3::ZERO,
            DQuat::from_rotation_x(TAU * frame as f64 / 12.0),
        )
    };
    let wheel = performing(
        Rig::unparented(1),
        vec![Motion::from_fn(30.0, frame_count, 1, turn)],
    );
    let sandbox = Sandbox::new();
    for (path, bytes) in create_files(&wheel, format, "wheel") {
        sandbox.write(path, bytes);
    }
    sandbox
}

/// The seam, and the duration in milliseconds, of each clip of `file`.
fn timing(sandbox: &Sandbox, file: &str) -> Vec<(Option<Seam>, u32)> {
    let opened = Opened::new(sandbox.path(file));
    let motions = opened.takes().into_iter().map(|take| opened.motion(&take));
    Vec::from_iter(motions.map(|motion| (motion.seam, (motion.duration() * 1000.0).round() as u32)))
}

#[test]
fn a_format_with_a_rate_keeps_its_duration_unless_told_to_close_a_loop() {
    for format in [Format::Ala2, Format::CivV0, Format::Acl] {
        // It stops one step short of its start, as a dodge or a throw may.
        let sandbox = wheel(format, 12);
        for (flags, frames, said) in [
            ("--loop auto", 34, "with its duration kept"),
            ("--loop no", 34, "with its duration kept"),
            ("--loop yes", 37, "as a loop, closed by its first frame"),
            ("--loop-clips 0", 37, "as a loop, closed by its first frame"),
        ] {
            let run = sandbox
                .line(&format!("retime wheel --factor 3 {flags} -o new"))
                .fine();
            assert_eq!(
                run.stdout,
                format!("clip 0: from 12 to {frames} frames, {said}\n"),
                "{format}"
            );
            assert_eq!(sandbox.frames("new"), [frames], "{format} {flags}");
        }
        assert_eq!(timing(&sandbox, "new"), [(Some(Seam::Closed), 400)]);
        sandbox
            .line("retime wheel --factor 3 --loop-clips 1 -o x")
            .refused("no clip 1");
    }
}

#[test]
fn a_loop_keeps_its_period_into_ff7_and_back_whatever_its_slot() {
    let mut robot = demo::scene(&Axes::GLTF, 30.0);
    let last = robot.motions[0].frame_count() - 1;
    robot.motions[0].pose_mut(last)[0].translation.x += 0.5;
    let [once, wave, jump] =
        [0, 1, 2].map(|clip| (robot.motions[clip].duration() * 1000.0).round() as u32);
    let sandbox = Sandbox::new();
    sandbox.write("robot.glb", gltf::write(&robot).unwrap());
    for (format, file) in [("ff7", "rbda"), ("ff7-psx", "robot.lzs")] {
        sandbox
            .line(&format!("convert robot.glb --to {format} -o {file}"))
            .fine();
        let open = Some(Seam::Open);
        assert_eq!(
            timing(&sandbox, file),
            [(None, once), (open, wave), (open, jump)]
        );
        assert_eq!(
            sandbox.frames(file),
            [once * 15 / 1000 + 1, wave * 15 / 1000, jump * 15 / 1000]
        );

        for (clip, expected) in [(0, (None, once)), (2, (Some(Seam::Closed), jump))] {
            sandbox
                .line(&format!(
                    "convert {file} --clip {clip} --to ala2 -o back.ala --force"
                ))
                .fine();
            assert_eq!(timing(&sandbox, "back.ala"), [expected]);
        }
        sandbox
            .line(&format!("retime {file} --factor 2 -o fast.{format}"))
            .fine();
        let doubled = [once * 30 / 1000 + 1, wave * 30 / 1000, jump * 30 / 1000];
        assert_eq!(sandbox.frames(&format!("fast.{format}")), doubled);
    }
}

#[test]
fn with_no_table_or_scripts_an_ff7_pack_loops_by_slot_number_unless_clips_are_named() {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ff7, "");
    sandbox.write("rbda", sandbox.read("robot.a00"));
    sandbox.write("rbaa", sandbox.read("robot.d"));
    let old = sandbox.frames("rbda");
    for (flags, loops) in [
        ("--loop auto", [0].as_slice()),
        ("--loop-clips 1,2", &[1, 2]),
    ] {
        sandbox
            .line(&format!("retime rbda --factor 4 {flags} -o new"))
            .fine();
        let expected = (0..3).map(|clip| 4 * old[clip] - if loops.contains(&clip) { 0 } else { 3 });
        assert_eq!(sandbox.frames("new"), Vec::from_iter(expected), "{flags}");
    }
}

#[test]
fn a_closed_loop_that_is_imported_into_a_looping_slot_loses_its_repeated_frame() {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ff7Psx, "");
    let file = Opened::new(sandbox.path("robot.lzs"));
    let mut character = file.model();
    character
        .motions
        .push(file.motion(&file.takes()[0]).closed());
    sandbox.write(
        "closed.glb",
        gltf::write(&character.carried(&Axes::GLTF)).unwrap(),
    );
    sandbox
        .line("import closed.glb --into robot.lzs -o new.lzs")
        .fine();
    assert!(sandbox.read("new.lzs") == sandbox.read("robot.lzs"));
}

#[test]
fn a_loop_is_opened_though_its_first_frame_takes_the_slots_stored_values() {
    let sandbox = Sandbox::new();
    let robot = demo::scene(&Axes::GLTF, 30.0);
    sandbox.write("robot.glb", gltf::write(&robot).unwrap());
    sandbox
        .line("convert robot.glb --to ff7-psx -o old.lzs")
        .fine();
    sandbox
        .line("import robot.glb --into old.lzs --map walk=0 --map wave=1 --map jump=2 -o new.lzs")
        .fine();
    assert_eq!(sandbox.frames("new.lzs"), [18, 36, 24]);
}

#[test]
#[ignore = "needs the corpus"]
fn ff7_loops_are_those_of_the_60_fps_mod() {
    let (sandbox, psx) = (Sandbox::new(), corpus("ff7"));
    let rows = corpus("ff7-pc")
        .table::<(String, String, usize, u32, u32, String, u8)>("expected/loops.csv");
    let rows = Vec::from_iter(rows.into_iter().filter(|row| row.0.starts_with("battle")));
    let mut agreed = 0;
    for rows in rows.chunk_by(|a, b| a.1 == b.1) {
        ossicle!(
            sandbox,
            "retime",
            psx.path(&rows[0].1),
            "--factor",
            "4",
            "--no-game-limits",
            "-o",
            "new"
        )
        .fine();
        let clips = Opened::new(sandbox.path("new")).clips();
        agreed += (rows.iter().filter(|row| {
            clips
                .iter()
                .any(|it| (it.clip, it.frames) == (row.2, row.4))
        }))
        .count();
    }
    assert!(
        100 * agreed >= 95 * rows.len(),
        "{agreed} of {}",
        rows.len()
    );

    let cloud = psx.path("models/CLOUD.LZS");
    ossicle!(
        sandbox, "convert", cloud, "--clip", "0", "--to", "ala2", "-o", "idle.ala"
    )
    .fine();
    assert_eq!(
        timing(&sandbox, "idle.ala"),
        [(Some(Seam::Closed), 20_000 / 15)]
    );
}
