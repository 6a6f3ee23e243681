//! Walks, outputs and pipes as they go wrong on real machines.

use crate::common::{Sandbox, ossicle};
use ossicle_tools::Format;
use std::fs::{self, File};
use std::io::Read;
use std::process::Stdio;

fn with_robot() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ff7Psx, "");
    sandbox
}

#[test]
fn a_walk_goes_on_past_bad_files_and_counts_foreign_ones() {
    let sandbox = with_robot();
    let whole = sandbox.read(sandbox.robot(Format::Ala2, "ala"));
    fs::remove_dir_all(sandbox.path("ala")).unwrap();
    sandbox.write("a/cut.ala", &whole[..100]);
    sandbox.write("a/notes.txt", "hello");
    let run = ossicle!(sandbox, "verify", ".").refused("skipped 2 files of other kinds");
    assert_eq!(run.last_line(), "1 files, 3 clips, 3 identical");
    let complaint = run.stderr.lines().next().unwrap();
    assert!(
        complaint.contains("cut.ala: ") && complaint.contains("byte"),
        "{complaint}"
    );
}

#[test]
fn a_named_foreign_or_missing_file_gets_one_line() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.txt", "hello");
    for command in ["info", "verify", "dump"] {
        let run =
            ossicle!(sandbox, command, "notes.txt").refused("notes.txt: no known animation format");
        assert_eq!(run.stderr.lines().count(), 1);
        let run = ossicle!(sandbox, command, "absent").refused("absent: ");
        assert!(run.stderr.contains("(os error 2)"), "{}", run.stderr);
    }
}

#[test]
fn a_mistake_in_the_arguments_exits_with_2() {
    let sandbox = with_robot();
    assert_eq!(ossicle!(sandbox, "verify").status, Some(2));
    assert_eq!(
        ossicle!(sandbox, "dump", "robot.lzs", "--fps", "0").status,
        Some(2)
    );
    assert_eq!(
        ossicle!(sandbox, "retime", "robot.lzs", "--factor", "0", "-o", "x").status,
        Some(2)
    );
}

#[test]
#[cfg(unix)]
fn links_that_loop_are_not_followed() {
    use std::os::unix::fs::symlink;
    let sandbox = with_robot();
    symlink(".", sandbox.path("again")).unwrap();
    symlink("itself", sandbox.path("itself")).unwrap();
    assert_eq!(
        ossicle!(sandbox, "verify", ".").fine().last_line(),
        "1 files, 3 clips, 3 identical"
    );
}

#[test]
fn folders_nested_past_the_limit_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("d/".repeat(70) + "file", "");
    ossicle!(sandbox, "verify", ".").refused("nested folders is past the limit of 64");
}

#[test]
fn a_huge_file_is_refused_when_named_and_skipped_when_found() {
    let sandbox = with_robot();
    File::create(sandbox.path("disc.iso"))
        .unwrap()
        .set_len(1 << 32)
        .unwrap();
    ossicle!(sandbox, "info", "disc.iso").refused("past the limit of 268435456");
    assert!(
        ossicle!(sandbox, "verify", ".")
            .fine()
            .stderr
            .contains("skipped 2 files")
    );
}

#[test]
#[cfg(unix)]
fn odd_file_names_stay_text() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let sandbox = with_robot();
    fs::rename(
        sandbox.path("robot.lzs"),
        sandbox.path(OsStr::from_bytes(b"\xFF\x1B[2J\n\".lzs")),
    )
    .unwrap();
    assert!(
        ossicle!(sandbox, "info", ".")
            .fine()
            .stdout
            .starts_with("./\\xff\\u{1b}[2J\\n\".lzs: ff7-psx")
    );
    let json: serde_json::Value =
        serde_json::from_str(&ossicle!(sandbox, "info", "--json", ".").fine().stdout).unwrap();
    assert_eq!(json[0]["path"], "./\\xff\x1B[2J\n\".lzs");
    assert_eq!(json[0]["clips"][1]["frames"], 36);
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let sandbox = with_robot();
    let mut command = sandbox.command();
    let mut child = command
        .args(["dump", "robot.lzs", "--fps", "600"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 10])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    let sandbox = with_robot();
    for command in ["dump", "info", "verify"] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        crate::common::Run::of(sandbox.command().args([command, "robot.lzs"]).stdout(full))
            .refused("No space left");
    }
}

#[test]
#[cfg(unix)]
fn a_folder_that_cannot_be_written_is_reported() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = with_robot();
    let retime = |output: &str| {
        ossicle!(
            sandbox,
            "retime",
            "robot.lzs",
            "--factor",
            "2",
            "-o",
            output
        )
    };
    retime("robot.lzs/inside").refused("cannot write robot.lzs/inside");
    fs::create_dir_all(sandbox.path("locked/robot.lzs")).unwrap();
    retime("locked").refused("this is a folder");
    fs::set_permissions(sandbox.path("locked"), fs::Permissions::from_mode(0o555)).unwrap();
    // The superuser writes anywhere.
    if File::create(sandbox.path("locked/probe")).is_err() {
        retime("locked/new").refused("Permission denied");
    }
}

#[test]
fn neither_an_input_nor_its_skeleton_is_overwritten_unasked() {
    let sandbox = Sandbox::new();
    let before = sandbox.read(sandbox.robot(Format::Ff7, ""));
    for output in ["robot.a00", "robot.d"] {
        ossicle!(
            sandbox,
            "retime",
            "robot.a00",
            "--factor",
            "2",
            "-o",
            output
        )
        .refused("--force");
    }
    assert_eq!(sandbox.read("robot.a00"), before);
    ossicle!(
        sandbox,
        "retime",
        "robot.a00",
        "--factor",
        "2",
        "-o",
        "robot.a00",
        "--force"
    )
    .fine();
    assert!(sandbox.read("robot.a00").len() > before.len());
}

#[test]
fn a_retimed_folder_keeps_its_other_files() {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ff7, "in/deep");
    ossicle!(
        sandbox, "retime", "in", "--factor", "3", "--loop", "no", "-o", "out"
    )
    .fine();
    assert_eq!(
        sandbox.read("out/deep/robot.d"),
        sandbox.read("in/deep/robot.d")
    );
    let last_frame = |path: &str| {
        ossicle!(sandbox, "dump", path, "--clip", "0")
            .fine()
            .rows()
            .pop()
            .unwrap()[1]
    };
    assert_eq!(
        last_frame("out/deep/robot.a00"),
        3.0 * last_frame("in/deep/robot.a00")
    );
}
