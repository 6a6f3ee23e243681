//! What is particular to Petroglyph's files.

use crate::common::{Sandbox, ossicle};
use crate::library::Opened;
use crate::library::create_files;
use ossicle::{Visibility, ala};
use ossicle_encoders::ala::{Bone, Clip, Version};
use ossicle_encoders::glam::DVec3;
use ossicle_encoders::{Axes, Channels, Character, Edit, demo};
use ossicle_test_support::corpus;
use ossicle_tools::Format;
use std::fs;
use std::path::Path;

fn decode(bytes: &[u8]) -> Clip {
    Clip::decode(ala::Clip::parse(bytes).unwrap())
}

/// Writes `scene` as format 2, and returns the names of its files.
fn create(sandbox: &Sandbox, scene: &Character, name: &str) -> Vec<String> {
    let created = create_files(scene, Format::Ala2, Path::new(name));
    let files = created;
    files
        .iter()
        .for_each(|(path, bytes)| sandbox.write(path, bytes));
    files
        .iter()
        .map(|(path, _)| path.display().to_string())
        .collect()
}

/// A folder with `robot.ala` and `robot.alo`.
fn robot() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ala2, "");
    sandbox
}

/// One bone, number 5 of its model, with no tracks.
fn still(frame_count: u32) -> Clip {
    let mut clip = Clip::new(Version::One, frame_count, 30.0);
    clip.bones.push(Bone::new("=lone,", 5));
    clip
}

#[test]
fn a_clip_with_a_nameless_bone_among_named_ones_equals_itself() {
    let (sandbox, mut clip) = (Sandbox::new(), still(2));
    clip.bones.extend([Bone::new("", 6), Bone::new("hand", 7)]);
    sandbox.write("a.ala", clip.encode().unwrap());
    sandbox.line("diff a.ala a.ala").fine();
    clip.bones[1].name = b"elbow".into();
    sandbox.write("b.ala", clip.encode().unwrap());
    assert_ne!(sandbox.line("diff a.ala b.ala").status, Some(0));
}

#[test]
fn a_clip_of_no_bones_becomes_acls_empty_clip() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ala", Clip::new(Version::One, 15, 30.0).encode().unwrap());
    sandbox.line("convert a.ala --to acl -o a.acl").fine();
    assert_eq!(sandbox.frames("a.acl"), [0]);
}

#[test]
fn created_clips_have_names_of_their_own_and_find_their_model() {
    let (sandbox, mut scene) = (Sandbox::new(), demo::scene(&Axes::ALA, 5.0));
    (scene.motions[1].name, scene.motions[2].name) = ("../Run!".into(), "run".into());
    let names = create(&sandbox, &scene, "My_Hero.v2.ala");
    let expected =
        [".ala", "_run_00.ala", "_run_01.ala", ".alo"].map(|end| format!("My_Hero.v2{end}"));
    assert_eq!(names[..4], expected);
    let corner = |model: &Character| {
        let mesh = &model.meshes[0];
        mesh.vertices[mesh.triangles.last().unwrap()[2] as usize]
    };
    for name in &names[..3] {
        let model = Opened::new(sandbox.path(name)).model();
        let (found, wanted) = (corner(&model), corner(&scene));
        assert!(found.position.abs_diff_eq(wanted.position, 1e-5));
        assert_eq!(
            (found.color, found.main_bone()),
            (wanted.color, wanted.main_bone() + 1)
        );
    }
}

#[test]
fn the_model_is_the_longest_name_that_fits_in_any_case() {
    let sandbox = robot();
    sandbox.write("EV_Big_Robot_Die_00.ALA", sandbox.read("robot.ala"));
    sandbox.write("ev_big_robot_die.alo", "not a model");
    sandbox.write("ev_BIG_robot.Alo", sandbox.read("robot.alo"));
    let document = Opened::new(sandbox.path("EV_Big_Robot_Die_00.ALA"));
    assert_eq!(
        document.model(),
        Opened::new(sandbox.path("robot.ala")).model()
    );
    assert!(document.warnings().is_empty());
}

#[test]
fn a_model_that_does_not_fit_names_the_bone_and_spoils_nothing_else() {
    let sandbox = robot();
    let mut clip = decode(&sandbox.read("robot.ala"));
    clip.bones[2].name = "tail".into();
    sandbox.write("robot.ala", clip.encode().unwrap());
    ossicle!(sandbox, "export", "robot.ala", "-o", "out.glb")
        .refused("bone 2 of the clip")
        .refused("\"tail\" in the clip, \"head\" in the model");
    let dumped = ossicle!(sandbox, "dump", "robot.ala").fine().stdout;
    ossicle!(sandbox, "verify", "robot.ala").fine();
    ossicle!(
        sandbox,
        "convert",
        "robot.ala",
        "--to",
        "ala1",
        "-o",
        "one.ala"
    )
    .fine();
    assert_eq!(ossicle!(sandbox, "dump", "one.ala").fine().stdout, dumped);
}

#[test]
fn with_no_model_bones_are_unparented_and_keep_their_indices() {
    let sandbox = Sandbox::new();
    let mut clip = still(2);
    sandbox.write("lone.ala", clip.encode().unwrap());
    let exported = ossicle!(sandbox, "export", "lone.ala", "-o", "lone.glb").fine();
    assert!(
        exported.stderr.contains("unparented"),
        "{}",
        exported.stderr
    );

    let document = Opened::new(sandbox.path("lone.ala"));
    let embedded = document.embed(&document.takes());
    assert_eq!(
        (embedded.0.bone_count(), embedded.0.bones()[5].name.as_str()),
        (6, "=lone,")
    );
    assert_eq!(embedded.1, [sandbox.read("lone.ala")]);

    clip.bones[0].translation.offset[1] = 4.0;
    sandbox.write("moved.ala", clip.encode().unwrap());
    ossicle!(sandbox, "export", "moved.ala", "-o", "moved.glb").fine();
    ossicle!(
        sandbox,
        "import",
        "moved.glb",
        "--map",
        "moved=0",
        "--into",
        "lone.ala",
        "-o",
        "new.ala"
    )
    .fine();
    assert_eq!(decode(&sandbox.read("new.ala")), clip);
}

#[test]
fn an_import_stores_scale_visibility_and_length_and_leaves_the_rest() {
    const HEAD: usize = 2;
    let (sandbox, mut scene) = (Sandbox::new(), demo::scene(&Axes::ALA, 15.0));
    scene.motions.truncate(1);
    create(&sandbox, &scene, "robot.ala");
    let mut edited = decode(&sandbox.read("robot.ala"));
    let rig = Opened::new(sandbox.path("robot.ala")).model().rig;
    let walk = edited.motion(&rig).unwrap();
    let mut shorter =
        ossicle_encoders::Motion::from_fn(15.0, 6, rig.bone_count(), |frame, bone| {
            walk.pose(frame)[bone]
        });
    shorter.pose_mut(3)[HEAD + 1].scale = DVec3::splat(2.0);
    shorter.visibility_mut(4)[HEAD + 1] = Visibility::Hidden;
    let mut touched = vec![Channels::NONE; rig.bone_count()];
    touched[HEAD + 1].scale = true;
    edited = edited
        .refit(&Edit::new(&rig, &shorter, &touched))
        .unwrap()
        .clip;
    sandbox.write("robot_edited.ala", edited.encode().unwrap());

    ossicle!(sandbox, "export", "robot_edited.ala", "-o", "edited.glb").fine();
    let run = ossicle!(
        sandbox,
        "import",
        "edited.glb",
        "--map",
        "robot_edited=robot",
        "--into",
        "robot.ala",
        "-o",
        "new.ala"
    )
    .fine();
    assert!(
        run.stderr.contains("gained a scale track"),
        "{}",
        run.stderr
    );
    let new = decode(&sandbox.read("new.ala"));
    assert!(
        new.bones[HEAD]
            .scale
            .value(3)
            .abs_diff_eq(DVec3::splat(2.0), 2e-5)
    );
    edited.bones[HEAD].scale = new.bones[HEAD].scale.clone();
    assert_eq!(new, edited);
}

#[test]
fn retiming_keeps_old_keys_and_raises_the_rate() {
    let sandbox = robot();
    let old = decode(&sandbox.read("robot.ala"));
    // It ends on its first pose, so it is a closed loop already.
    for looping in ["no", "yes"] {
        let name = format!("{looping}.ala");
        ossicle!(
            sandbox,
            "retime",
            "robot.ala",
            "--factor",
            "3",
            "--loop",
            looping,
            "-o",
            name
        )
        .fine();
        let new = decode(&sandbox.read(name));
        assert_eq!(
            (new.frame_count, new.rate),
            ((old.frame_count - 1) * 3 + 1, 45.0)
        );
        let (old_keys, new_keys) = (&old.bones[0].rotation.keys, &new.bones[0].rotation.keys);
        assert!(
            new_keys
                .iter()
                .flatten()
                .step_by(3)
                .eq(old_keys.as_ref().unwrap())
        );
    }
}

#[test]
fn dump_prints_true_values_and_raw_words() {
    let (sandbox, mut clip) = (Sandbox::new(), still(1));
    let translation = &mut clip.bones[0].translation;
    (translation.offset[0], translation.step[0], translation.keys) =
        (1e6, 2.0, Some(vec![[40000, 1, 2]]));
    clip.bones[0].visibility = Some([false].into_iter().collect());
    sandbox.write("far.ala", clip.encode().unwrap());
    let rows = ossicle!(sandbox, "dump", "far.ala").fine().rows();
    assert_eq!(
        rows,
        [[0, 0, 0, 1_080_000, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0].map(f64::from)]
    );
    let raw = ossicle!(sandbox, "dump", "far.ala", "--raw").fine();
    assert_eq!(raw.last_line(), "0,0,0,5,40000,1,2,0,0,0,32767,,,,0,");
    assert!(
        ossicle!(sandbox, "info", "far.ala")
            .fine()
            .stdout
            .contains("1 bone with values past 16.16")
    );
}

#[test]
fn four_billion_frames_are_listed_but_never_visited() {
    let sandbox = Sandbox::new();
    sandbox.write("long.ala", still(4_000_000_000).encode().unwrap());
    assert!(
        ossicle!(sandbox, "info", "long.ala")
            .fine()
            .stdout
            .contains("4000000000")
    );
    for command in [
        "dump",
        "dump --raw",
        "verify",
        "export -o x.glb",
        "preview -o x.gif",
        "retime --factor 2 -o x.ala",
    ] {
        let arguments: Vec<_> = command
            .split(' ')
            .chain(["long.ala"])
            .map(AsRef::as_ref)
            .collect();
        sandbox.run(&arguments).refused("past the limit");
    }
}

#[test]
fn a_walk_refuses_a_cut_clip_and_skips_the_model() {
    let sandbox = robot();
    fs::rename(sandbox.path("robot.ala"), sandbox.path("no extension")).unwrap();
    sandbox.write("CUT.ALA", &sandbox.read("no extension")[..3]);
    let run = ossicle!(sandbox, "verify", ".")
        .refused("at byte 0")
        .refused("skipped 2 files");
    assert_eq!(run.last_line(), "3 files, 3 clips, 3 identical");
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_verify_and_convert_into_their_twins() {
    let (corpus, sandbox) = (corpus("ala"), Sandbox::new());
    let run = ossicle!(sandbox, "verify", corpus.path("")).refused("reject_zero_prefix.ala");
    assert_eq!(run.last_line(), "41 files, 41 clips, 41 identical");
    for (from, to, twin) in [
        ("barge_die_f1.ala", "ala2", "barge_die_f2.ala"),
        ("barge_die_f2.ala", "ala1", "barge_die_f1.ala"),
    ] {
        ossicle!(
            sandbox,
            "convert",
            corpus.path(from),
            "--to",
            to,
            "-o",
            twin
        )
        .fine();
        assert!(sandbox.read(twin) == corpus.read(twin));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_model_shows_its_visible_meshes_and_poses_as_the_table_says() {
    let corpus = corpus("ala");
    let document = Opened::new(corpus.path("rifleman_move.ala"));
    let model = document.model();
    let names: Vec<_> = model.meshes.iter().map(|mesh| mesh.name.as_str()).collect();
    assert_eq!(
        names,
        ["RI_Infantry", "Box05", "Box01", "Object01", "Object02"]
    );
    let motion = document.motion(&document.takes()[0]);
    let poses: Vec<_> = motion
        .poses()
        .map(|pose| model.rig.to_model_space(pose))
        .collect();
    for (frame, bone, origin) in
        corpus.table::<(usize, usize, [f64; 3])>("expected/rifleman.rifleman_move.pose.csv")
    {
        assert!(
            poses[frame][bone]
                .translation
                .abs_diff_eq(origin.into(), 1e-6)
        );
    }
}
