//! A bound is kept or refused, and every command measures an error in the same way.

use crate::common::{Run, Sandbox, ossicle};
use crate::gltf::robot::Robot;
use ossicle_encoders::glam::DQuat;
use ossicle_test_support::corpus;
use ossicle_tools::Format;

/// The bound that a refusal says would be kept.
fn advice(run: Run) -> String {
    let run = run.refused("cannot be kept");
    let (_, advice) = run.stderr.rsplit_once("--max-error ").unwrap();
    advice.split(' ').next().unwrap().into()
}

#[test]
fn convert_and_diff_agree() {
    let sandbox = Sandbox::new();
    sandbox
        .input("tip-turn.glb")
        .line("convert tip-turn.glb --to civ-v0 -o raw.anim")
        .fine();
    let converted = sandbox.line("convert raw.anim --to civ-v1 --max-error 0.0008 -o small.anim");
    let error = converted.fine().worst_error();
    assert!(error > 0.0 && error <= 0.0008);
    assert_eq!(
        sandbox.line("diff raw.anim small.anim").worst_error(),
        error
    );
}

#[test]
fn a_bound_counts_resampling_and_a_refusal_says_what_would_hold() {
    let sandbox = Sandbox::new();
    for (file, format) in [
        ("cubic.glb", "x8pc"),
        ("thinned-keys.glb", "ff7"),
        ("held-poses.glb", "acl"),
    ] {
        let convert = |bound: &str| {
            sandbox.line(&format!(
                "convert {file} --to {format} --max-error {bound} -o {format}"
            ))
        };
        sandbox.input(file);
        let bound = advice(convert("0.001"));
        assert!(!sandbox.path(format).exists());
        assert!(convert(&bound).fine().worst_error() <= bound.parse::<f64>().unwrap());
    }
    let slow = sandbox.line("convert cubic.glb --to x8pc --rate 5 --max-error 0.05 -o slow");
    let (_, rate) = slow
        .refused("at 5 frames a second")
        .stderr
        .rsplit_once("--rate ")
        .map(|(a, b)| (a.to_owned(), b.to_owned()))
        .unwrap();
    let rate = rate.split(',').next().unwrap();
    let fast = sandbox.line(&format!(
        "convert cubic.glb --to x8pc --rate {rate} --max-error 0.05 -o fast"
    ));
    assert!(fast.fine().worst_error() <= 0.05);
}

#[test]
fn a_tight_bound_raises_the_rate_where_a_format_stores_one() {
    let sandbox = Sandbox::new();
    sandbox.input("cubic.glb");
    sandbox
        .line("convert cubic.glb --to acl -o usual.acl")
        .fine();
    let tight = sandbox.line("convert cubic.glb --to acl --max-error 0.0002 -o tight.acl");
    assert!(tight.fine().worst_error() <= 0.0002);
    assert!(sandbox.frames("tight.acl") > sandbox.frames("usual.acl"));
}

#[test]
fn an_import_prints_no_more_than_its_bound_or_fails() {
    for (format, bound) in [
        (Format::Acl, "0.004"),
        (Format::X8pc, "0.035"),
        (Format::Ff7, "3"),
    ] {
        let robot = Robot::new(format);
        let mut gltf = robot.exported.clone();
        gltf.turn(0, robot.limb(), DQuat::from_rotation_z(0.3));
        let kept = robot.import(&gltf, &["--max-error", bound]).fine();
        assert!(
            kept.worst_error() <= bound.parse::<f64>().unwrap(),
            "{kept:?}"
        );

        let looser = advice(robot.import(&gltf, &["--max-error", "1e-9"]));
        let kept = robot.import(&gltf, &["--max-error", &looser]).fine();
        assert!(
            kept.worst_error() <= looser.parse::<f64>().unwrap(),
            "{kept:?}"
        );
    }
}

#[test]
fn diff_pairs_bones_by_name_across_formats() {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ala2, "");
    // In ALA's units, of which the robot is 14 tall.
    for (format, most) in [
        ("civ-v0", 0.001),
        ("acl", 0.02),
        ("x8pc", 0.05),
        ("ff7-psx", 0.1),
    ] {
        sandbox
            .line(&format!("convert robot.ala --to {format} -o {format}"))
            .fine();
        let run = sandbox.line(&format!("diff robot.ala {format}"));
        assert!(!run.stdout.contains("against"), "{run:?}");
        assert!(
            run.worst_error() < most && run.stdout.contains("at bone `"),
            "{run:?}"
        );
    }
}

#[test]
fn diff_takes_a_retimed_copy_for_the_same_motion_and_lists_the_clips_that_are_not() {
    for format in [Format::Ala2, Format::Acl, Format::Ff7Psx, Format::X8pc] {
        let sandbox = Sandbox::new();
        let old = sandbox.robot(format, "");
        ossicle!(sandbox, "retime", old, "--factor", "3", "-o", "fast").fine();
        ossicle!(sandbox, "diff", old, "fast", "--factor", "3").fine();
        let by_time = ossicle!(sandbox, "diff", old, "fast");
        assert_eq!(
            by_time.status == Some(0),
            format.fixed_rate().is_none(),
            "{format}"
        );
        let wrong = ossicle!(sandbox, "diff", old, "fast", "--factor", "2");
        assert!(
            wrong.status == Some(1) && wrong.stdout.contains("frames against"),
            "{wrong:?}"
        );
    }

    let robot = Robot::new(Format::Ff7);
    let mut gltf = robot.exported.clone();
    gltf.turn(1, robot.limb(), DQuat::from_rotation_z(0.05));
    robot.import(&gltf, &[]).fine();
    ossicle!(
        robot.sandbox,
        "retime",
        robot.result,
        "--factor",
        "2",
        "-o",
        "fast"
    )
    .fine();
    let said = ossicle!(
        robot.sandbox,
        "diff",
        robot.original,
        "fast",
        "--factor",
        "2"
    );
    assert!(
        said.stdout.contains("clip 1 differs: worst error"),
        "{said:?}"
    );
    assert_eq!(said.last_line(), "1 file compared, 1 clip with differences");
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_clip_that_loses_frames_says_so() {
    let (sandbox, clip) = (Sandbox::new(), corpus("ala").path("rifleman_die.ala"));
    let convert = |flag| {
        ossicle!(
            sandbox, "convert", clip, "--to", "x8pc", "--rate", "5", flag, "-o", "out"
        )
    };
    convert("--max-error=0.05").refused("cannot be kept");
    assert!(convert("--force").fine().worst_error() > 1.0);

    ossicle!(sandbox, "convert", clip, "--to", "civ-v0", "-o", "copy").fine();
    assert!(ossicle!(sandbox, "diff", clip, "copy").worst_error() < 1e-4);
}

#[test]
#[ignore = "needs the corpus"]
fn converting_with_acls_error_gives_no_more_than_acls_size() {
    let (corpus, sandbox) = (corpus("acl"), Sandbox::new());
    let table = String::from_utf8(corpus.read("compression.csv")).unwrap();
    for row in table.lines().skip(1) {
        let cells: Vec<_> = row.split(',').collect();
        let (clip, shell, bytes, bound) = (cells[0], cells[6], cells[7], cells[8]);
        let clip = corpus.path(format!("raw/{clip}.anim"));
        let run = ossicle!(
            sandbox,
            "convert",
            clip,
            "--to",
            "acl",
            "--max-error",
            bound,
            "--shell-distance",
            shell,
            "-o",
            "out.acl"
        );
        assert!(run.fine().worst_error() <= bound.parse::<f64>().unwrap());
        let len = sandbox.read("out.acl").len();
        assert!(len <= bytes.parse::<usize>().unwrap(), "{row}: {len}");
    }
}
