//! The game files and exports that version 0.1.0 wrote still open, whole.

use crate::common::{Sandbox, ossicle};
use ossicle_test_support::gltf::Gltf;
use ossicle_test_support::reference::{FORMATS, Player};
use ossicle_test_support::released;
use std::fs;
use std::path::PathBuf;

/// A copy of the files of `format`, and the name of the one that holds the walk.
fn stored(format: &str) -> (Sandbox, PathBuf) {
    let (sandbox, file) = (Sandbox::new(), released::file(format));
    for entry in file
        .with_file_name("")
        .read_dir()
        .unwrap()
        .map(Result::unwrap)
    {
        sandbox.write(entry.file_name(), fs::read(entry.path()).unwrap());
    }
    (sandbox, file.file_name().unwrap().into())
}

#[test]
fn each_game_file_is_rebuilt_from_its_values() {
    for format in FORMATS {
        let (sandbox, file) = stored(format);
        let clips = if format.starts_with("ff7") || format == "x8an" {
            3
        } else {
            1
        };
        let summary = format!("1 files, {clips} clips, {clips} identical");
        assert_eq!(
            ossicle!(sandbox, "verify", file).fine().last_line(),
            summary
        );
    }
}

#[test]
fn each_export_is_imported_back_byte_for_byte() {
    for format in FORMATS {
        let (sandbox, file) = stored(format);
        let new = file
            .with_file_name("new")
            .with_extension(file.extension().unwrap());
        ossicle!(sandbox, "import", "robot.glb", "--into", file, "-o", new).fine();
        assert!(sandbox.read(new) == sandbox.read(file), "{format}");
    }
}

/// The evaluator and the reference players agree, though neither knows the other.
#[test]
fn each_file_plays_as_its_old_export_and_its_new_one_do() {
    for format in FORMATS {
        let ((sandbox, file), walk) = (stored(format), released::walk(format));
        ossicle!(sandbox, "export", file, "-o", "new.glb").fine();
        for name in ["robot.glb", "new.glb"] {
            let export = Gltf::parse(&sandbox.read(name));
            let (channels, joints) = (export.channels(0), export.joints());
            assert_eq!(joints.len(), walk.bones.len(), "{format} {name}");
            for frame in 0..walk.frame_count {
                let time = frame as f64 / walk.rate;
                let world = export.world(&channels, time);
                for (&node, expected) in joints.iter().zip(walk.world(time)) {
                    let gap = world[node].w_axis.distance(expected.w_axis);
                    assert!(
                        gap < released::tolerance(&world),
                        "{format} {name}: node {node} is {gap} off at {time} s"
                    );
                }
            }
        }
    }
}

#[test]
fn each_export_is_converted_with_the_walk_that_its_game_file_has() {
    for format in FORMATS {
        let ((sandbox, _), walk) = (stored(format), released::walk(format));
        ossicle!(
            sandbox,
            "convert",
            "robot.glb",
            "--clip",
            "0",
            "--to",
            "acl",
            "-o",
            "new.acl"
        )
        .fine();
        let new = Player::open("acl", &sandbox.path("new.acl"), 0);
        for frame in 0..walk.frame_count {
            let time = frame as f64 / walk.rate;
            let (found, tolerance) = (new.world(time), released::tolerance(&walk.world(time)));
            for expected in walk.world(time) {
                let is_there = found
                    .iter()
                    .any(|it| it.w_axis.distance(expected.w_axis) < tolerance);
                assert!(
                    is_there,
                    "{format}: no joint is at {} at {time} s",
                    expected.w_axis
                );
            }
        }
    }
}
