//! `diff`, on files and folders.

use super::robot::{self, Robot};
use crate::common::{Sandbox, ossicle};
use crate::library::{create_files, performing};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Motion, Rig, Trs};
use ossicle_tools::Format;

#[test]
fn the_clip_that_differs_is_named_with_its_worst_bone_and_time() {
    let mut scene = robot::scene(Format::Ff7);
    let a = Robot::performing(Format::Ff7, &scene);
    scene.motions[1].pose_mut(4)[0].translation += DVec3::X * 25.0;
    let b = Robot::performing(Format::Ff7, &scene);

    let run = ossicle!(a.sandbox, "diff", a.original, a.result).fine();
    assert_eq!(run.stdout, "1 file compared, 0 clips with differences\n");
    let run = ossicle!(a.sandbox, "diff", a.original, b.original);
    assert_eq!(run.status, Some(1));
    let (line, _) = run.stdout.split_once('\n').unwrap();
    assert!(
        line.contains("clip 1 differs: worst error 25.000000 at bone "),
        "{line}"
    );
    assert!(line.contains("`, 0.267 s, shell distance "), "{line}");
    assert_eq!(run.last_line(), "1 file compared, 1 clip with differences");
}

#[test]
fn lengths_and_visibility_count_and_the_encoding_does_not() {
    let mut scene = robot::scene(Format::Ala1);
    let a = Robot::performing(Format::Ala1, &scene);
    ossicle!(
        a.sandbox, "convert", a.original, "--to", "ala2", "-o", a.result
    )
    .fine();
    let run = ossicle!(a.sandbox, "diff", a.original, a.result).fine();
    assert!(run.stdout.contains("the same motion in other bytes"));

    scene.motions[0].rate = 60.0;
    scene.motions[0].visibility_mut(8)[2] = ossicle::Visibility::Hidden;
    let b = Robot::performing(Format::Ala1, &scene);
    let run = ossicle!(a.sandbox, "diff", a.original, b.original);
    assert_eq!(run.status, Some(1));
    for change in ["frames against", "visibility of bone"] {
        assert!(run.stdout.contains(change), "{run:?}");
    }
}

#[test]
fn folders_are_paired_by_name_in_any_case() {
    let Robot {
        sandbox, original, ..
    } = Robot::new(Format::X8pc);
    let bytes = sandbox.read(original);
    sandbox.write("a/sub/one.x8pc", &bytes);
    sandbox.write("b/SUB/ONE.X8PC", &bytes);
    sandbox.write("b/notes.txt", "no clips");
    let run = ossicle!(sandbox, "diff", "a", "b").fine();
    assert_eq!(run.last_line(), "1 file compared, 0 clips with differences");

    sandbox.write("b/two.x8pc", &bytes);
    let run = ossicle!(sandbox, "diff", "a", "b");
    assert_eq!(run.status, Some(1));
    assert!(
        run.stdout
            .contains("two.x8pc: the other side has no such file")
    );
    ossicle!(sandbox, "diff", "a", "b/two.x8pc").refused("two files, or two folders");
}

#[test]
#[ignore = "needs the corpus"]
fn an_archive_compares_with_a_folder() {
    let corpus = ossicle_test_support::corpus("ff7");
    let (sandbox, archive) = (
        crate::common::Sandbox::new(),
        corpus.path("derived/sample.lgp"),
    );
    let run = ossicle!(sandbox, "diff", archive, corpus.path("derived"));
    assert!(
        run.last_line()
            .ends_with("files compared, 0 clips with differences"),
        "{run:?}"
    );
    assert!(!run.last_line().starts_with('0'));
}

#[test]
fn diff_finds_a_turn_of_a_bone_with_no_size() {
    let sandbox = Sandbox::new();
    for (name, angle) in [("a", 0.0), ("b", 1.0)] {
        let transform = |frame, bone| Trs {
            rotation: DQuat::from_rotation_x(if (frame, bone) == (2, 1) { angle } else { 0.0 }),
            scale: DVec3::ZERO,
            ..Trs::IDENTITY
        };
        let scene = performing(
            Rig::unparented(2),
            vec![Motion::from_fn(30.0, 4, 2, transform)],
        );
        let created = create_files(&scene, Format::CivV0, name);
        sandbox.write(name, &created[0].1);
    }
    let said = ossicle!(sandbox, "diff", "a", "b").stdout;
    assert!(said.contains("at bone 1, 0.067 s"), "{said}");
}

#[test]
fn a_copy_with_no_skeleton_beside_it_is_compared_on_the_other_sides() {
    let sandbox = Sandbox::new();
    let pack = sandbox.robot(Format::Ff7, "game");
    ossicle!(sandbox, "convert", pack, "--to", "ff7-psx", "-o", "psx").fine();
    sandbox.write("copy", sandbox.read(&pack));
    ossicle!(sandbox, "diff", pack, "copy").fine();
    ossicle!(sandbox, "diff", "copy", pack).fine();
    ossicle!(sandbox, "diff", "psx", "copy").fine();

    let clip = sandbox.robot(Format::Ala2, "game");
    for name in ["game/robot_slow.ala", "slow.ala"] {
        sandbox.write(name, sandbox.read("game/robot_wave_00.ala"));
    }
    let said = |name| ossicle!(sandbox, "diff", clip, name).stdout;
    assert!(said("slow.ala").contains("worst error"));
    assert_eq!(said("slow.ala"), said("game/robot_slow.ala"));
}
