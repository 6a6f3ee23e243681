//! Shining Force III's files.

use crate::common::{Run, Sandbox, ossicle};
use crate::library::Opened;
use ossicle_encoders::x8an::{ClipFile, Model};
use ossicle_encoders::{Axes, Deviation, Motion};
use ossicle_test_support::corpus;
use ossicle_tools::Format;
use ossicle_tools::gltf;
use std::path::Path;

fn take_names(document: &Opened) -> Vec<String> {
    document.takes().into_iter().map(|take| take.name).collect()
}

/// `X8AN07.BIN` with the robot's three clips in each of two groups, and a model for each letter.
fn character(sandbox: &Sandbox, letters: &str) {
    let bytes = sandbox.read(sandbox.robot(Format::X8an, "made"));
    let file = ClipFile::decode(ossicle::x8an::ClipFile::parse(&bytes).unwrap()).unwrap();
    let doubled = ClipFile::new([file.clips.clone(), file.clips].concat());
    sandbox.write("X8AN07.BIN", doubled.encode().unwrap());
    for letter in letters.chars() {
        sandbox.write(
            format!("x8Pc07{letter}.bin"),
            sandbox.read("made/robot.model.x8pc"),
        );
    }
}

#[test]
fn created_clips_find_their_model_under_any_name() {
    let sandbox = Sandbox::new();
    let robot = sandbox.robot(Format::X8pc, "");
    for (clips, model) in [
        ("robot.x8an", "robot.model.x8pc"),
        ("X8AN07.BIN", "X8PC07A.BIN"),
        ("out", "out.model.x8pc"),
    ] {
        ossicle!(sandbox, "convert", robot, "--to", "x8an", "-o", clips).fine();
        let run = ossicle!(sandbox, "verify", clips, model).fine();
        assert_eq!(run.last_line(), "2 files, 4 clips, 4 identical");
        let document = Opened::playing(sandbox.path(clips), &[]);
        assert!(document.warnings().is_empty() && !document.model().meshes.is_empty());
    }
}

#[test]
fn a_models_letter_gives_its_group() {
    for (letters, wanted) in [("B", &[][..]), ("AB", &[4]), ("AD", &[4])] {
        let sandbox = Sandbox::new();
        character(&sandbox, letters);
        let document = Opened::playing(sandbox.path("X8AN07.BIN"), wanted);
        assert_eq!(
            take_names(&document),
            ["clip03", "clip04", "clip05"],
            "{letters}"
        );
        let others = "the model has 3 of the 6 clips; --group or --clip chooses others";
        assert_eq!(
            document.warnings(),
            Vec::from_iter(wanted.is_empty().then_some(others))
        );
    }
}

#[test]
fn group_and_action_choose_one_clip() {
    let sandbox = Sandbox::new();
    character(&sandbox, "A");
    let dump = |group| {
        ossicle!(
            sandbox,
            "dump",
            "X8AN07.BIN",
            "--skeleton",
            "x8Pc07A.bin",
            "--group",
            group,
            "--action",
            "1"
        )
    };
    assert!(dump("1").fine().rows().iter().all(|row| row[0] == 4.0));
    let group = ossicle!(sandbox, "dump", "X8AN07.BIN", "--group", "1").fine();
    assert!(group.rows().iter().all(|row| row[0] >= 3.0));
    dump("2").refused("there is no group 2");
}

#[test]
fn with_no_model_bones_have_no_parents_and_a_warning_says_so() {
    let sandbox = Sandbox::new();
    character(&sandbox, "");
    let run = ossicle!(sandbox, "export", "X8AN07.BIN", "-o", "out.glb").fine();
    assert!(run.stderr.contains("no model was found"), "{}", run.stderr);
    let rig = Opened::playing(sandbox.path("X8AN07.BIN"), &[]).model().rig;
    assert!(rig.bone_count() > 1 && rig.bones().iter().all(|bone| bone.parent.is_none()));
}

#[test]
fn a_mesh_that_hangs_on_no_bone_is_left_out_with_a_warning() {
    let sandbox = Sandbox::new();
    let robot = sandbox.robot(Format::X8pc, "");
    let bytes = sandbox.read(&robot);
    let file = ossicle::x8an::ModelFile::parse(&bytes).unwrap();
    let mut file = ossicle_encoders::x8an::ModelFile::decode(file).unwrap();
    let meshes = &mut file.models[0].meshes;
    meshes.body.insert(0, meshes.body[0].clone());
    (meshes.program).insert(0, ossicle::x8an::Instruction::Mesh { opcode: 0 });
    let warning = format!("no bone are left out: 1 of {}", meshes.body.len());
    sandbox.write(&robot, file.encode().unwrap());
    let run = ossicle!(sandbox, "export", robot, "-o", "robot.glb").fine();
    assert!(run.stderr.contains(&warning), "{}", run.stderr);
}

#[test]
fn an_action_is_dumped_from_its_own_start_but_raw_with_stored_frames() {
    let sandbox = Sandbox::new();
    let (model, clips) = (
        sandbox.robot(Format::X8pc, ""),
        sandbox.robot(Format::X8an, ""),
    );
    let poses =
        |run: Run| Vec::from_iter(run.fine().rows().into_iter().map(|row| row[1..].to_vec()));
    assert_eq!(
        poses(ossicle!(sandbox, "dump", model, "--action", "1")),
        poses(ossicle!(sandbox, "dump", clips, "--clip", "1"))
    );

    let raw = ossicle!(sandbox, "dump", model, "--raw", "--action", "1")
        .fine()
        .stdout;
    let first_frame = raw
        .lines()
        .skip(1)
        .map(|line| line.split(',').nth(3).unwrap().parse::<usize>().unwrap())
        .min();
    let document = Opened::playing(&model, &[]);
    let first_action = document.motion(&document.takes()[0]);
    assert_eq!(first_frame, Some(1 + first_action.frame_count()));
    ossicle!(sandbox, "dump", model, "--action", "3").refused("there is no action 3");
    assert_eq!(
        poses(ossicle!(
            sandbox,
            "dump",
            "robot.model.x8pc",
            "--action",
            "1"
        )),
        poses(ossicle!(sandbox, "dump", clips, "--clip", "1"))
    );
    std::fs::remove_file(&clips).unwrap();
    ossicle!(sandbox, "dump", "robot.model.x8pc", "--action", "0")
        .refused("in the character's x8an file");
}

#[test]
fn a_cut_file_under_its_usual_name_is_refused_with_the_offset() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cut/X8AN01.BIN",
        &sandbox.read(sandbox.robot(Format::X8an, ""))[..100],
    );
    sandbox.write("cut/x8an01.txt", "notes");
    let run = ossicle!(sandbox, "verify", "cut")
        .refused("an offset points past the end of its file or chunk, at byte 0");
    assert!(run.stderr.contains("skipped 1 file"), "{}", run.stderr);
}

#[test]
fn a_file_whose_bones_all_share_one_array_is_past_the_limit() {
    let record: [u32; 16] = [
        60_000, 60_000, 60_000, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4,
    ];
    let words = [
        &[240_004][..],
        &[0; 60_000],
        &record.repeat(8000),
        &[u32::MAX],
    ]
    .concat();
    let sandbox = Sandbox::new();
    sandbox.write(
        "big.x8an",
        Vec::from_iter(words.into_iter().flat_map(u32::to_be_bytes)),
    );
    ossicle!(sandbox, "info", "big.x8an").refused("keys in a file is past the limit");
}

#[test]
fn files_retimed_alike_still_pair() {
    for looping in ["no", "yes"] {
        let sandbox = Sandbox::new();
        let before = Opened::playing(sandbox.robot(Format::X8an, ""), &[]).clips();
        for (old, new) in [
            ("robot.x8an", "fast.x8an"),
            ("robot.model.x8pc", "fast.x8pc"),
        ] {
            ossicle!(
                sandbox, "retime", old, "--factor", "2", "--loop", looping, "-o", new
            )
            .fine();
        }
        for (old, new) in before
            .iter()
            .zip(Opened::playing(sandbox.path("fast.x8an"), &[]).clips())
        {
            assert_eq!(new.name, format!("group 0, action {}", new.clip));
            assert_eq!(new.frames, 2 * old.frames - u32::from(looping == "no"));
        }
    }
}

#[test]
fn an_embedded_take_is_a_clip_of_just_its_action() {
    let sandbox = Sandbox::new();
    let document = Opened::playing(sandbox.robot(Format::X8pc, ""), &[]);
    let takes = document.takes();
    for (take, file) in takes.iter().zip(document.embed(&takes).1) {
        sandbox.write("take.x8an", file);
        let alone = Opened::playing(sandbox.path("take.x8an"), &[]);
        let played = alone.motion(&alone.takes()[0]);
        assert!(played.poses().eq(document.motion(take).poses()));
    }
}

/// Lifts one bone of take 0 and adds frames to it, through glTF and `import`.
fn lengthen_first_take(sandbox: &Sandbox, original: &Path) {
    let before = Opened::playing(original, &[]);
    let takes = before.takes();
    let old = before.motion(&takes[0]);
    let longer = Motion::from_fn(
        old.rate,
        old.frame_count() + 4,
        old.bone_count(),
        |frame, bone| {
            let mut transform = old.pose(frame.min(old.frame_count() - 1))[bone];
            transform.translation.y -= if bone == 2 { frame as f64 / 8.0 } else { 0.0 };
            transform
        },
    );
    let mut scene = before.model();
    scene.motions.push(longer.clone().named(&old.name));
    sandbox.write(
        "edited.glb",
        gltf::write(&scene.clone().carried(&Axes::GLTF)).unwrap(),
    );
    ossicle!(
        sandbox,
        "import",
        "edited.glb",
        "--into",
        original,
        "-o",
        "new.x8pc"
    )
    .fine();

    if let Ok(clips) = std::fs::read(original.with_file_name("X8AN00.BIN")) {
        sandbox.write("new.x8an", clips);
    }
    let after = Opened::playing(sandbox.path("new.x8pc"), &[]);
    let error = Deviation::between(&scene.rig, &longer, &after.motion(&takes[0]), 1.6);
    assert!(error.distance < 0.001, "{error}");
    assert_eq!(after.motion(&takes[0]).frame_count(), longer.frame_count());
    for take in &takes[1..] {
        assert!(after.motion(take) == before.motion(take), "{}", take.name);
    }
    let [old, new] = [original, &sandbox.path("new.x8pc")].map(|path| {
        let bytes = std::fs::read(path).unwrap();
        let file = ossicle::x8an::ModelFile::parse(&bytes).unwrap();
        let mut models = Vec::from_iter(file.models().map(|model| Model::decode(model).unwrap()));
        models[0].animation = Default::default();
        models
    });
    assert!(old == new);
}

#[test]
fn an_imported_action_may_grow_and_nothing_else_changes() {
    let sandbox = Sandbox::new();
    lengthen_first_take(&sandbox, &sandbox.robot(Format::X8pc, ""));
}

#[test]
#[ignore = "needs the corpus"]
fn an_imported_action_may_grow_in_a_real_file() {
    let corpus = corpus("x8an");
    for name in ["X8PC00A.BIN", "X8PC40X.BIN"] {
        let sandbox = Sandbox::new();
        lengthen_first_take(&sandbox, &corpus.path(name));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_verify_and_dump_their_keys() {
    let (corpus, sandbox) = (corpus("x8an"), Sandbox::new());
    assert_eq!(
        ossicle!(sandbox, "verify", corpus.path(""))
            .fine()
            .last_line(),
        "3 files, 57 clips, 57 identical"
    );
    let raw = ossicle!(
        sandbox,
        "dump",
        corpus.path("X8AN00.BIN"),
        "--raw",
        "--clip",
        "0"
    )
    .fine()
    .stdout;
    let expected = String::from_utf8(corpus.read("expected/X8AN00.set0.keys.csv")).unwrap();
    assert!(raw.lines().skip(1).eq(expected.lines().skip(1)));
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_model_has_its_weapon_and_a_clip_number_picks_a_model() {
    let corpus = corpus("x8an");
    let mut meshes = Opened::playing(corpus.path("X8PC00A.BIN"), &[])
        .model()
        .meshes;
    meshes.dedup_by(|a, b| a.name == b.name);
    let weapon = meshes.iter().find(|mesh| mesh.name == "weapon").unwrap();
    assert_eq!((meshes.len(), weapon.vertices[0].main_bone()), (20, 15));
    let second = Opened::playing(corpus.path("X8PC40X.BIN"), &[1]);
    assert_eq!(
        (
            second.model().rig.bone_count(),
            take_names(&second)[5].as_str()
        ),
        (34, "model1_action05")
    );
}

#[test]
fn retime_asks_for_the_other_file_only_if_it_did_not_retime_that_too() {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::X8an, "both");
    sandbox.write("one/robot.x8an", sandbox.read("both/robot.x8an"));
    for (folder, is_asked) in [("one", true), ("both", false)] {
        let run = sandbox.line(&format!("retime {folder} --factor 2 -o new_{folder}"));
        assert_eq!(run.fine().stderr.contains("in the same way"), is_asked);
    }
}
