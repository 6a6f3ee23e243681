//! ACL and Civilization VII files through the binary.

use crate::common::{Sandbox, ossicle};
use crate::library::Opened;
use crate::library::{create_files, performing};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Bone, Character, Motion, Rig, Trs};
use ossicle_test_support::corpus;
use ossicle_tools::Format;
use std::path::Path;

const TABLE: &str = "bone,parent,name\n0,-1,hip\n1,0,\"knee, left\"\n2,1,'-tip\n";

/// Three bones in a chain, swinging for 40 frames under each of `names`.
fn leg(names: &[&str]) -> Character {
    let bone = |(number, name): (usize, &str)| Bone {
        name: name.into(),
        parent: number.checked_sub(1),
        ..Bone::default()
    };
    let rig = Rig::new(
        ["hip", "knee, left", "-tip"]
            .into_iter()
            .enumerate()
            .map(bone)
            .collect(),
    )
    .unwrap();
    let swing = Motion::from_fn(30.0, 40, 3, |frame, bone| {
        Trs::new(
            DVec3::Y * 40.0,
            DQuat::from_rotation_x((frame as f64 * 0.2 + bone as f64).sin()),
        )
    });
    let motions = names
        .iter()
        .map(|&name| swing.clone().named(name))
        .collect();
    performing(rig, motions)
}

/// A folder with `leg.anim` in V0, and its table.
fn with_leg() -> Sandbox {
    let sandbox = Sandbox::new();
    let created = create_files(&leg(&["kick"]), Format::CivV0, sandbox.path("leg.anim"));
    created
        .iter()
        .for_each(|(path, bytes)| sandbox.write(path, bytes));
    sandbox
}

fn bones(path: &Path) -> Vec<(String, Option<usize>)> {
    let rig = Opened::new(path).model().rig;
    (rig.bones()
        .iter()
        .map(|bone| (bone.name.clone(), bone.parent)))
    .collect()
}

fn leg_bones() -> Vec<(String, Option<usize>)> {
    vec![
        ("hip".into(), None),
        ("knee, left".into(), Some(0)),
        ("-tip".into(), Some(1)),
    ]
}

#[test]
#[ignore = "needs the corpus"]
fn every_vector_verifies_and_every_bad_file_gets_its_cause() {
    let (corpus, sandbox) = (corpus("acl"), Sandbox::new());
    let run = ossicle!(sandbox, "verify", corpus.path(""));
    assert_eq!(run.last_line(), "47 files, 47 clips, 47 identical");
    for (name, cause) in [
        ("bad_hash", "bad hash"),
        ("bad_width", "bad bit width"),
        ("database_clip", "database"),
        ("scalar_tracks", "scalar tracks"),
        ("truncated", "byte"),
        ("version_11", "version 11"),
    ] {
        ossicle!(sandbox, "dump", corpus.path(format!("refuse/{name}.acl"))).refused(cause);
    }
}

#[test]
fn a_changed_byte_fails_the_hash_in_a_container_too() {
    let sandbox = with_leg();
    for (format, name) in [("acl", "a.acl"), ("civ-v1", "b.anim")] {
        ossicle!(
            sandbox,
            "convert",
            "leg.anim",
            "--to",
            format,
            "--max-error",
            "0.01",
            "-o",
            name
        )
        .fine();
        let mut bytes = sandbox.read(name);
        let in_last_stream = bytes.len() - 25;
        bytes[in_last_stream] ^= 1;
        sandbox.write(name, bytes);
        ossicle!(sandbox, "info", name).refused("bad hash");
    }
}

#[test]
fn a_walk_refuses_cut_files_and_skips_text_of_the_same_extension() {
    let sandbox = with_leg();
    sandbox.write("other.anim", "%YAML 1.1\nAnimationClip:\n");
    assert_eq!(
        ossicle!(sandbox, "verify", ".").fine().last_line(),
        "1 files, 1 clips, 1 identical"
    );
    for len in [0, 2, 50, 200] {
        sandbox.write("cut.anim", &sandbox.read("leg.anim")[..len]);
        ossicle!(sandbox, "verify", ".").refused("cut.anim");
    }
}

#[test]
fn the_skeleton_goes_inside_by_default_and_beside_when_size_is_asked_for() {
    let sandbox = with_leg();
    let table = String::from_utf8(sandbox.read("leg.skeleton.csv")).unwrap();
    let rows = TABLE.lines().zip(
        [",tx,ty,tz,qx,qy,qz,qw,sx,sy,sz"]
            .into_iter()
            .chain([",0,0,0,0,0,0,1,1,1,1"; 3]),
    );
    assert!(
        table
            .lines()
            .eq(rows.map(|(old, bind)| format!("{old}{bind}"))),
        "{table}"
    );
    let run = ossicle!(
        sandbox,
        "convert",
        "leg.anim",
        "--to",
        "acl",
        "-o",
        "named.acl"
    )
    .fine();
    assert!(run.stdout.contains("shell distance 0.05"), "{run:?}");
    assert!(!sandbox.path("named.skeleton.csv").exists());
    // Its table is the input's own, which already says the same.
    ossicle!(
        sandbox,
        "convert",
        "leg.anim",
        "--to",
        "acl",
        "--max-error",
        "0.01",
        "-o",
        "leg.acl"
    )
    .fine();
    assert!(sandbox.read("leg.acl").len() < sandbox.read("named.acl").len());
    for name in ["named.acl", "leg.acl"] {
        assert_eq!(bones(&sandbox.path(name)), leg_bones());
    }
}

#[test]
fn each_motion_gets_a_file_inside_the_output_folder() {
    let scene = leg(&["Walk", "Run", "run", "", "../up"]);
    let files = create_files(&scene, Format::Acl, "out/leg.acl");
    let paths = Vec::from_iter(files.iter().map(|(path, _)| path.as_path()));
    assert_eq!(
        paths,
        [
            "out/leg.acl",
            "out/leg_Run.acl",
            "out/leg_run2.acl",
            "out/leg_3.acl",
            "out/leg____up.acl"
        ]
        .map(Path::new)
    );
}

#[test]
fn a_table_is_read_as_spreadsheets_save_it() {
    let sandbox = with_leg();
    std::fs::remove_file(sandbox.path("leg.skeleton.csv")).unwrap();
    let run = ossicle!(sandbox, "export", "leg.anim", "-o", "leg.glb").fine();
    assert!(run.stderr.contains("no parents"), "{}", run.stderr);
    for table in [
        format!("\u{FEFF}{}", TABLE.replace('\n', "\r\n")),
        "bone;parent;name\n0;-1;hip\n1;0;knee, left\n2;1E+00;-tip".into(),
        "Name, Bone, Parent,\n,,,\n-tip,2,1,\nhip,0,,\n\"knee, left\",1,0.0,".into(),
    ] {
        sandbox.write("LEG.Skeleton.CSV", table);
        assert_eq!(bones(&sandbox.path("leg.anim")), leg_bones());
    }
}

#[test]
fn a_wrong_table_is_refused_with_its_cause() {
    let sandbox = with_leg();
    for (table, cause) in [
        (format!("My rig\n{TABLE}"), "must be the header"),
        (
            TABLE.replace("1,0,", "1,hip,"),
            "line 3: \"hip\" is not the number of a bone",
        ),
        (
            TABLE.replace("2,1,", "1,1,"),
            "line 4: bone 1 is listed twice",
        ),
        (TABLE.replace("2,1,", "3,1,"), "bone 2 is missing"),
        (TABLE.replace("0,-1", "0,2"), "do not lead to a root"),
        (TABLE.replace('"', ""), "line 3: it has more cells"),
        (
            format!("{TABLE}3,2,toe\n"),
            "it has 4 bones, and the clip has 3",
        ),
    ] {
        sandbox.write("wrong.csv", table);
        ossicle!(sandbox, "info", "leg.anim", "--skeleton", "wrong.csv").refused(cause);
    }
}

#[test]
fn tracks_pass_in_and_out_of_the_container_unchanged() {
    let sandbox = with_leg();
    ossicle!(sandbox, "convert", "leg.anim", "--to", "acl", "-o", "a.acl").fine();
    ossicle!(
        sandbox, "convert", "a.acl", "--to", "civ-v1", "-o", "b.anim"
    )
    .fine();
    ossicle!(sandbox, "convert", "b.anim", "--to", "acl", "-o", "c.acl").fine();
    let tracks = sandbox.read("a.acl");
    assert_eq!(
        sandbox.read("b.anim")[96..],
        [tracks.as_slice(), b"kick\0"].concat()
    );
    assert_eq!(sandbox.read("c.acl"), tracks);
}

#[test]
fn bytes_after_the_tracks_are_reported_and_kept() {
    let sandbox = with_leg();
    ossicle!(sandbox, "convert", "leg.anim", "--to", "acl", "-o", "a.acl").fine();
    sandbox.write(
        "a.acl",
        [sandbox.read("a.acl").as_slice(), b"tail"].concat(),
    );
    assert!(
        ossicle!(sandbox, "info", "a.acl")
            .fine()
            .stdout
            .contains("4 bytes after the tracks")
    );
    ossicle!(sandbox, "verify", "a.acl").fine();
    ossicle!(sandbox, "retime", "a.acl", "--factor", "2", "-o", "b.acl").fine();
    assert!(sandbox.read("b.acl").ends_with(b"tail"));
    assert_eq!(
        ossicle!(sandbox, "dump", "b.acl").fine().rows().len(),
        79 * 3
    );
}

#[test]
fn an_export_comes_back_byte_for_byte() {
    let sandbox = with_leg();
    for format in ["acl", "civ-v0", "civ-v1"] {
        ossicle!(sandbox, "convert", "leg.anim", "--to", format, "-o", "old").fine();
        ossicle!(sandbox, "export", "old", "-o", "leg.glb").fine();
        ossicle!(sandbox, "import", "leg.glb", "--into", "old", "-o", "new").fine();
        assert!(sandbox.read("new") == sandbox.read("old"), "{format}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn an_additive_clip_is_not_compressed_again() {
    let (corpus, sandbox) = (corpus("acl"), Sandbox::new());
    let run = ossicle!(
        sandbox,
        "convert",
        corpus.path("additive.acl"),
        "--to",
        "acl",
        "--max-error",
        "0.1",
        "-o",
        "a.acl"
    );
    run.refused("it is additive");
    ossicle!(
        sandbox,
        "convert",
        corpus.path("additive.acl"),
        "--to",
        "civ-v1",
        "-o",
        "a.anim"
    )
    .fine();
}

#[test]
#[ignore = "needs the corpus"]
fn the_raw_dump_has_the_stored_integers() {
    let (corpus, sandbox) = (corpus("acl"), Sandbox::new());
    let dump = ossicle!(sandbox, "dump", "--raw", corpus.path("frames_32.acl"))
        .fine()
        .stdout;
    let rows = "0,0,rotation,segment_min,16,10,21,0,0,\n0,0,rotation,segment_extent,16,10,234,255,255,\n0,0,rotation,key,16,10,2,918,0,\n";
    assert!(dump.contains(rows));
}

#[test]
fn the_raw_dump_of_plain_frames_has_the_bits_of_their_floats() {
    let dump = ossicle!(with_leg(), "dump", "--raw", "leg.anim")
        .fine()
        .stdout;
    let (one, forty) = (1f32.to_bits(), 40f32.to_bits());
    let start = format!(
        "clip,bone,channel,record,frame,width,v0,v1,v2,v3\n0,0,rotation,key,0,32,0,0,0,{one}\n0,0,translation,key,0,32,0,{forty},0,\n"
    );
    assert!(dump.starts_with(&start), "{}", &dump[..200]);
}
