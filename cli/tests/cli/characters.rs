//! One file for one character: a model with the clips that lie beside it, and files of several models.

use crate::common::{Sandbox, ossicle};
use crate::library::{Opened, read_gltf};
use ossicle_encoders::glam::DQuat;
use ossicle_encoders::x8an::ModelFile;
use ossicle_encoders::{Character, Deviation};
use ossicle_test_support::corpus;
use ossicle_tools::{Format, gltf};
use std::fs;

const ROBOT: [&str; 3] = ["robot.ala", "robot_jump_00.ala", "robot_wave_00.ala"];

fn with_robot(format: Format) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.robot(format, "in");
    sandbox
}

fn actions(sandbox: &Sandbox, glb: &str) -> Vec<String> {
    let takes = Opened::new(sandbox.path(glb)).takes();
    takes.into_iter().map(|take| take.name).collect()
}

/// Exports `file`, and leaves what `edit` makes of it as `edited.glb`.
fn edit_export(sandbox: &Sandbox, file: &str, edit: impl FnOnce(&mut Character)) {
    ossicle!(sandbox, "export", file, "-o", "whole.glb").fine();
    let mut character = read_gltf(&sandbox.read("whole.glb"), &[]).unwrap();
    edit(&mut character);
    sandbox.write("edited.glb", gltf::write(&character).unwrap());
}

fn add_copies(character: &mut Character, names: &[&str]) {
    let copies = names
        .iter()
        .map(|&name| character.motions[1].clone().named(name));
    let copies = Vec::from_iter(copies);
    character.motions.extend(copies);
}

#[test]
fn a_model_has_the_clips_that_belong_to_it_and_fit() {
    let sandbox = with_robot(Format::Ala2);
    let clip = sandbox.read("in/robot.ala");
    sandbox.write("in/ROBOT_IDLE_00.ALA", &clip);
    sandbox.write("in/robot_die_00.ala", &clip[..100]);
    sandbox.write("in/robots_idle_00.ala", &clip);
    sandbox.write("in/robot_elite.alo", sandbox.read("in/robot.alo"));
    sandbox.write("in/robot_elite_idle_00.ala", &clip);

    let run = sandbox.line("export in/robot.alo -o robot.glb").fine();
    assert!(run.stderr.contains("robot_die_00.ala is left out"));
    assert_eq!(
        actions(&sandbox, "robot.glb"),
        ["robot", "IDLE_00", "jump_00", "wave_00"]
    );
    let info = sandbox.line("info in/robot.alo").fine().stdout;
    assert!(
        info.contains("4 clips") && info.contains("wave_00") && info.contains("robot_die_00.ala"),
        "{info}"
    );

    sandbox.line("export in -o all").refused("robot_die_00.ala");
    assert_eq!(
        sandbox.names("all"),
        ["robot.glb", "robot_elite.glb", "robots_idle_00.glb"]
    );
    assert_eq!(sandbox.read("all/robot.glb"), sandbox.read("robot.glb"));
}

#[test]
fn a_model_is_drawn_embedded_verified_and_converted_with_its_clips() {
    let sandbox = with_robot(Format::Ala2);
    sandbox
        .line("preview in/robot.alo --clip 1 -o model.gif")
        .fine();
    sandbox
        .line("preview in/robot_jump_00.ala -o clip.gif")
        .fine();
    assert!(sandbox.read("model.gif") == sandbox.read("clip.gif"));
    let embedded = sandbox
        .line("embed in/robot.alo --lang rust --mesh -o robot.rs")
        .fine();
    assert!(embedded.stdout.contains("3 clips"));
    for path in ["in/robot.alo", "in"] {
        let run = ossicle!(sandbox, "verify", path).fine();
        assert!(run.last_line().ends_with("3 clips, 3 identical"));
    }
    sandbox
        .line("convert in/robot.alo --to ala1 -o old/robot.ala")
        .fine();
    assert_eq!(
        sandbox.line("diff in/robot.alo old/robot.alo").status,
        Some(0)
    );
    assert_eq!(
        sandbox.frames("old/robot.alo"),
        sandbox.frames("in/robot.alo")
    );
}

#[test]
fn one_edit_and_one_new_action_change_two_files() {
    let sandbox = with_robot(Format::Ala1);
    edit_export(&sandbox, "in/robot.alo", |character| {
        add_copies(character, &["celebrate"]);
        character.motions[2].pose_mut(3)[4].rotation *= DQuat::from_rotation_x(0.5);
    });
    sandbox
        .line("import whole.glb --into in/robot.alo -o same")
        .fine();
    assert_eq!(sandbox.names("same"), ROBOT);
    let run = sandbox
        .line("import edited.glb --into in/robot.alo -o out")
        .fine();
    assert_eq!((run.last_line(), &*run.stderr), ("4 clips, 2 changed", ""));
    let is_copy = |folder, name| {
        sandbox.read(format!("{folder}/{name}")) == sandbox.read(format!("in/{name}"))
    };
    assert_eq!(ROBOT.map(|name| is_copy("same", name)), [true; 3]);
    assert_eq!(ROBOT.map(|name| is_copy("out", name)), [true, true, false]);

    sandbox.write("out/robot.alo", sandbox.read("in/robot.alo"));
    let [new, old] = ["out/robot_celebrate_00.ala", "in/robot_jump_00.ala"]
        .map(|it| Opened::new(sandbox.path(it)));
    assert_eq!(new.document.format(), Format::Ala1);
    let [a, b] = [&new, &old].map(|file| file.motion(&file.takes()[0]));
    assert_eq!((a.frame_count(), a.rate), (b.frame_count(), b.rate));
    assert!(Deviation::between(&old.model().rig, &a, &b, 1.0).distance < 0.005);
}

#[test]
fn a_new_action_is_named_as_the_game_looks_for_it() {
    let sandbox = with_robot(Format::Ala2);
    sandbox.write("in/robot_elite.alo", sandbox.read("in/robot.alo"));
    edit_export(&sandbox, "in/robot.alo", |character| {
        add_copies(
            character,
            &["Armature|jump", "robot_die_00", "die_02", "../moonwalk"],
        );
        character.motions[2].name = "WAVE_00".into();
    });
    let said = sandbox
        .line("import edited.glb --into in/robot.alo -o out")
        .fine()
        .stderr;
    let mut new = sandbox.names("out");
    new.retain(|name| !ROBOT.contains(&name.as_str()));
    assert_eq!(
        new,
        [
            "robot____moonwalk.ala",
            "robot_die_00.ala",
            "robot_die_02.ala",
            "robot_jump_01.ala"
        ]
    );
    let is_warned = |name: &String| said.contains(&format!("will not look for {name}"));
    assert_eq!(
        Vec::from_iter(new.iter().map(is_warned)),
        [true, false, true, false]
    );
    (sandbox.line("import edited.glb --into in/robot.alo --map die_02=elite_die_00 -o other"))
        .refused("a clip of the model robot_elite.alo");
}

#[test]
fn a_model_with_no_clips_gains_its_first() {
    let sandbox = with_robot(Format::Ala2);
    sandbox.write("bare/robot.alo", sandbox.read("in/robot.alo"));
    assert!(
        sandbox
            .line("export bare/robot.alo -o bare.glb")
            .fine()
            .stdout
            .contains("0 animations")
    );
    sandbox
        .line("export in/robot.alo --clip 1 -o jump.glb")
        .fine();
    sandbox
        .line("import jump.glb --into bare/robot.alo -o bare")
        .fine();
    assert_eq!(
        sandbox.frames("bare/robot.alo"),
        sandbox.frames("in/robot_jump_00.ala")
    );
}

#[test]
fn a_model_and_its_x8an_file_change_together() {
    let sandbox = with_robot(Format::X8an);
    for (into, out) in [
        ("robot.model.x8pc", "a/new.model.x8pc"),
        ("robot.x8an", "b/new.x8an"),
    ] {
        edit_export(&sandbox, &format!("in/{into}"), |character| {
            assert_eq!(character.motions.len(), 3);
            character.motions[1] = character.motions[1].trimmed(0..=4).unwrap();
        });
        sandbox
            .line(&format!("import edited.glb --into in/{into} -o {out}"))
            .fine();
        let model = Opened::new(sandbox.path(&out[..1]).join("new.model.x8pc"));
        let mut expected = sandbox.frames("in/robot.x8an");
        expected[1] = 5;
        assert_eq!(
            Vec::from_iter(model.takes().iter().map(|take| take.frames as u32)),
            expected
        );
    }
    sandbox.line("export in -o all").fine();
    assert_eq!(sandbox.names("all"), ["robot.model.glb"]);
}

/// Exports `file` as `outputs`, each of which imports back to its bytes, and converts all `clips`.
fn check_several(sandbox: &Sandbox, file: &str, outputs: usize, clips: usize) {
    let folder = format!("{file}.out");
    ossicle!(sandbox, "export", file, "-o", format!("{folder}/x.glb")).fine();
    let names = sandbox.names(&folder);
    assert_eq!((names.len(), names[0].as_str()), (outputs, "x.glb"));
    let paths = Vec::from_iter(names.iter().map(|name| format!("{folder}/{name}")));
    assert_eq!(
        paths.iter().flat_map(|path| actions(sandbox, path)).count(),
        clips
    );
    for path in paths {
        ossicle!(sandbox, "import", path, "--into", file, "-o", "back.bin").fine();
        assert!(sandbox.read("back.bin") == sandbox.read(file), "{path}");
    }
    let run = ossicle!(
        sandbox,
        "convert",
        file,
        "--to",
        "ala2",
        "-o",
        format!("{file}.ala/x.ala")
    )
    .fine();
    assert_eq!(run.stdout.matches("worst error").count(), clips);
    assert_eq!(run.stdout.matches(".alo:").count(), outputs);
}

#[test]
fn each_model_of_a_file_gets_an_output() {
    let sandbox = with_robot(Format::X8pc);
    let bytes = sandbox.read("in/robot.x8pc");
    let model = ModelFile::decode(ossicle::x8an::ModelFile::parse(&bytes).unwrap())
        .unwrap()
        .models
        .remove(0);
    sandbox.write(
        "two.x8pc",
        ModelFile::new(vec![model.clone(), model]).encode().unwrap(),
    );
    check_several(&sandbox, "two.x8pc", 2, 6);
    assert_eq!(sandbox.names("two.x8pc.out"), ["x.glb", "x_model1.glb"]);
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_give_every_model_and_clip() {
    let sandbox = Sandbox::new();
    let files = [
        ("X8PC00A.BIN", 1, 10),
        ("X8AN00.BIN", 8, 50),
        ("X8PC40X.BIN", 6, 54),
    ];
    for (name, ..) in files {
        fs::copy(corpus("x8an").path(name), sandbox.path(name)).unwrap();
    }
    for (name, outputs, clips) in files {
        check_several(&sandbox, name, outputs, clips);
    }
}
