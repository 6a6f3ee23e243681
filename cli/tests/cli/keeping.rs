//! No file is destroyed that the user did not name, and nothing is left half done.

use crate::common::{Sandbox, ossicle};
use crate::lgp::{archive, battle_archive};
use ossicle_tools::{Format, Source};
use std::fs;
use std::process::Stdio;

fn member(sandbox: &Sandbox, path: &str) -> Vec<u8> {
    Source::read(&sandbox.path(path)).unwrap().bytes.to_vec()
}

#[test]
fn an_archive_keeps_its_other_members_so_that_edits_add_up() {
    let sandbox = battle_archive();
    sandbox.write("pc/sbda", sandbox.read("loose/robot.a00"));
    sandbox.write("pc/sbaa", sandbox.read("loose/robot.d"));
    sandbox.line("export pc/sbda -o x.glb").fine();
    sandbox
        .line("retime battle.lgp/rtda --factor 2 -o my.lgp")
        .fine();
    let retimed = member(&sandbox, "my.lgp/rtda");
    sandbox.line("import x.glb --into pc/sbda -o my.lgp").fine();
    sandbox
        .line("retime pc/sbda --factor 3 -o my.lgp/abda")
        .fine();

    assert!(member(&sandbox, "my.lgp/rtda") == retimed && retimed != sandbox.read("pc/sbda"));
    assert!(member(&sandbox, "my.lgp/sbda") == sandbox.read("pc/sbda"));
    assert_eq!(member(&sandbox, "my.lgp/rtac"), b"pixels");
    assert_eq!(
        sandbox.frames("my.lgp/abda")[0],
        3 * sandbox.frames("pc/sbda")[0]
    );

    // The game finds a name through its bucket: 30 times its first letter, plus its second, plus 1.
    let bytes = sandbox.read("my.lgp");
    let word = |at: usize| usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]]));
    for (name, bucket, sharers) in [
        ("abda", 2, 1),
        ("rtaa", 30 * 17 + 20, 3),
        ("sbda", 30 * 18 + 2, 1),
    ] {
        let row = 16 + 5 * 27 + 4 * bucket;
        assert_eq!(
            (&bytes[16 + 27 * (word(row) - 1)..][..4], word(row + 2)),
            (name.as_bytes(), sharers)
        );
    }

    sandbox
        .line("retime battle.lgp --factor 4 -o my.lgp")
        .fine();
    assert!(
        member(&sandbox, "my.lgp/rtda") != retimed
            && member(&sandbox, "my.lgp/sbda") == sandbox.read("pc/sbda")
    );
    let before = sandbox.read("my.lgp");
    for command in [
        "export pc/sbda",
        "preview pc/sbda",
        "embed pc/sbda --lang c",
    ] {
        sandbox
            .line(&format!("{command} -o my.lgp --force"))
            .refused("it is an archive");
    }
    sandbox
        .line("retime pc/sbda --factor 2 -o my.lgp/é")
        .refused("cannot name a new member");
    assert!(sandbox.read("my.lgp") == before);
}

#[test]
fn a_conversion_goes_into_an_archive_with_its_model() {
    let sandbox = battle_archive();
    let before = sandbox.read("battle.lgp");
    sandbox
        .input("reed.glb")
        .line("convert reed.glb --to ff7 -o battle.lgp/zzda")
        .fine();
    assert!(
        sandbox
            .line("export battle.lgp/zzda -o x.glb")
            .fine()
            .stderr
            .is_empty()
    );
    assert!(!sandbox.path("battle.lgp.1.bak").exists());

    sandbox.write("battle.lgp", &before);
    sandbox
        .line("convert reed.glb --to ff7 -o battle.lgp/rtda")
        .fine();
    assert!(
        sandbox.read("battle.lgp.1.bak") == before,
        "its skeleton was in the way"
    );
}

#[test]
fn runs_that_edit_one_archive_at_once_all_land() {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ff7, "");
    sandbox.write("my.lgp", archive(&[("big", &vec![7; 4 << 20])]));
    for archive in ["my.lgp", "out/new.lgp"] {
        let start = |name| {
            let mut command = sandbox.command();
            command.args(["retime", "robot.a00", "--factor", "2", "-o"]);
            let command = command.arg(format!("{archive}/{name}"));
            command.stdout(Stdio::null()).spawn().unwrap()
        };
        for mut child in ["aada", "abda", "acda", "adda", "aeda", "afda"].map(start) {
            assert!(child.wait().unwrap().success());
        }
        assert_eq!(
            sandbox
                .line(&format!("verify {archive}"))
                .fine()
                .last_line(),
            "6 files, 18 clips, 18 identical"
        );
    }
    assert_eq!(sandbox.names("out"), ["new.lgp"]);
}

#[test]
fn a_file_in_the_way_is_kept_as_a_numbered_copy() {
    for (format, output, beside) in [
        ("ala2", "keep.ala", "keep.alo"),
        ("ff7", "keep.a00", "keep.d"),
        ("ff7", "rtda", "rtaa"),
        ("civ-v0", "keep.anim", "keep.skeleton.csv"),
        ("x8an", "keep.x8an", "keep.model.x8pc"),
    ] {
        let sandbox = Sandbox::new();
        let convert = |flag: &str| {
            sandbox
                .line(&format!("convert reed.glb --to {format} -o {output}{flag}"))
                .fine()
        };
        sandbox.input("reed.glb");
        for number in 1..=2 {
            sandbox.write(beside, format!("old {number}"));
            let backup = format!("{beside}.{number}.bak");
            assert!(convert("").stderr.contains(&backup));
            assert_eq!(sandbox.read(backup), format!("old {number}").as_bytes());
        }
        let names = sandbox.names("");
        convert("");
        sandbox.write(beside, "old 3");
        convert(" --force");
        assert_eq!(
            sandbox.names(""),
            names,
            "no copy of the same bytes, nor by force"
        );
        sandbox.line(&format!("export {output} -o x.glb")).fine();
    }
}

#[test]
fn a_write_protected_output_is_replaced_only_by_force() {
    let sandbox = Sandbox::new();
    sandbox.input("reed.glb").write("out.acl", "old");
    let mut permissions = fs::metadata(sandbox.path("out.acl")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("out.acl"), permissions).unwrap();
    sandbox
        .line("convert reed.glb --to acl -o out.acl")
        .refused("write-protected: pass --force");
    assert_eq!(
        (sandbox.read("out.acl"), sandbox.names("").len()),
        (b"old".into(), 2)
    );
    sandbox
        .line("convert reed.glb --to acl -o out.acl --force")
        .fine();
    sandbox.line("verify out.acl").fine();
}

#[test]
fn a_name_that_is_too_long_fails_before_anything_is_replaced() {
    let sandbox = Sandbox::new();
    let robot = sandbox.robot(Format::X8pc, "");
    // Its later clips get longer names.
    let name = "x".repeat(250) + ".ala";
    sandbox.write(&name, "old");
    let names = sandbox.names("");
    ossicle!(sandbox, "convert", robot, "--to", "ala2", "-o", name).refused("cannot write");
    assert_eq!(
        (sandbox.read(&name), sandbox.names("")),
        (b"old".into(), names)
    );
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_leaves_nothing_and_a_killed_ones_leftovers_are_never_read() {
    let sandbox = Sandbox::new();
    let clip = sandbox.read(sandbox.robot(Format::CivV0, "made"));
    (0..2000).for_each(|number| sandbox.write(format!("in/{number}.anim"), &clip));
    for signal in ["-INT", "-TERM", "-KILL"] {
        let mut command = sandbox.command();
        let command = command.args("convert in --to ala2 -o out/deep".split(' '));
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        while fs::read_dir(sandbox.path("out/deep")).map_or(0, Iterator::count) < 3 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        let mut kill = std::process::Command::new("sh");
        kill.args(["-c", &format!("kill {signal} {}", child.id())])
            .status()
            .unwrap();
        assert!(!child.wait().unwrap().success());
        assert_eq!(sandbox.path("out").exists(), signal == "-KILL");
    }
    sandbox
        .line("verify out")
        .refused("no file there holds clips");
}

#[test]
#[cfg(unix)]
fn a_retimed_copy_has_every_folder_and_link() {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ala2, "in/real");
    sandbox.robot(Format::Ala2, "elsewhere");
    fs::create_dir_all(sandbox.path("in/empty/deeper")).unwrap();
    for (link, destination) in [
        ("alias", "real"),
        ("empty/up", ".."),
        ("far", "../elsewhere"),
        ("dead", "nowhere"),
    ] {
        std::os::unix::fs::symlink(destination, sandbox.path("in").join(link)).unwrap();
    }
    sandbox.line("retime in --factor 2 -o out").fine();
    for folder in [
        "",
        "real",
        "alias",
        "far",
        "empty",
        "empty/deeper",
        "empty/up",
    ] {
        assert_eq!(
            sandbox.names(&format!("out/{folder}")),
            sandbox.names(&format!("in/{folder}"))
        );
    }
    for folder in ["real", "alias", "far", "empty/up/real"] {
        assert_eq!(sandbox.frames(&format!("out/{folder}/robot.ala")), [37]);
    }
    assert_eq!(sandbox.frames("elsewhere/robot.ala"), [19]);
}

#[test]
fn a_closed_pipe_does_not_hide_a_difference() {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ala2, "");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = sandbox.command();
    let command = command.args(["diff", "robot.ala", "robot_wave_00.ala"]);
    assert_eq!(command.stdout(writer).status().unwrap().code(), Some(1));
}

#[test]
fn nothing_is_no_success() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("empty")).unwrap();
    sandbox
        .line("verify empty")
        .refused("no file there holds clips");
    sandbox
        .line("diff empty empty")
        .refused("neither holds any clips");
}

#[test]
fn a_flag_is_honoured_refused_or_said_to_change_nothing() {
    let sandbox = Sandbox::new();
    for format in [Format::Ff7Psx, Format::Ala2, Format::X8pc] {
        sandbox.robot(format, "");
    }
    for (command, flag) in [
        ("dump robot.lzs --group 1", "--group"),
        ("info robot.ala --action 1", "--action"),
        ("export robot.ala --rate 60 -o x.glb", "--rate"),
        ("verify robot.x8pc --skeleton robot.alo", "--skeleton"),
        (
            "convert robot.ala --to ala1 --shell-distance 2 -o x.ala",
            "--shell-distance",
        ),
        (
            "convert robot.ala --to acl --no-game-limits -o x.acl",
            "--no-game-limits",
        ),
    ] {
        let said = sandbox.line(command).fine().stderr;
        assert!(
            said.contains(&format!("{flag} changes nothing")),
            "{command}: {said}"
        );
    }
    sandbox
        .line("retime robot.x8pc --factor 2 --action 1 -o x")
        .refused("--action");
    sandbox
        .line("info robot.ala --skeleton absent.alo")
        .refused("absent.alo");
    sandbox
        .line("convert robot.ala --to ala1 --rate 60 -o fast.ala")
        .fine();
    assert_eq!(sandbox.frames("fast.ala"), [73]);
}

#[test]
#[cfg(target_os = "linux")]
fn names_in_a_code_page_keep_their_bytes() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ala2, "made");
    // In Shift JIS, two characters that differ only in what would be a letter's case.
    let name =
        |start: &[u8], end: &str| OsStr::from_bytes(&[start, end.as_bytes()].concat()).to_owned();
    let renamed = |file: &str| {
        let mut bytes = sandbox.read(file);
        let at = bytes.windows(5).position(|it| it == b"head\0").unwrap();
        bytes[at + 1] = 0xE9;
        bytes
    };
    sandbox.write(name(b"\x83\x41", "_walk_00.ala"), renamed("made/robot.ala"));
    sandbox.write(name(b"\x83\x41", ".ALO"), renamed("made/robot.alo"));
    sandbox.write(name(b"\x83\x61", ".alo"), "another model");
    sandbox.write(name(b"\x84\x41", ".alo"), "a third");
    let clip = name(b"\x83\x41", "_walk_00.ala");
    ossicle!(sandbox, "embed", clip, "--lang", "rust", "-o", "hero.rs").fine();
    assert!(
        String::from_utf8(sandbox.read("hero.rs"))
            .unwrap()
            .contains(r#"b"h\xe9ad""#)
    );

    fs::create_dir(sandbox.path("out")).unwrap();
    let said = ossicle!(sandbox, "convert", clip, "--to", "civ-v0", "-o", "out")
        .fine()
        .stdout;
    assert!(said.contains(r"out/\x83A_walk_00.anim"), "{said}");
    let table = sandbox.read(
        sandbox
            .path("out")
            .join(name(b"\x83\x41", "_walk_00.skeleton.csv")),
    );
    assert!(table.windows(4).any(|it| it == b"h\xE9ad"));
}
