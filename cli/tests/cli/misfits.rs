//! What would wreck a clip, or not load in its game, is refused.

use crate::common::{Sandbox, ossicle};
use crate::gltf::robot::{self, Robot, motions};
use crate::library::{Opened, create_files, performing};
use ossicle::Visibility::{Hidden, Visible};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Bone, Motion, Rig, Trs, demo};
use ossicle_test_support::corpus;
use ossicle_test_support::gltf::{Channel, find};
use ossicle_tools::{Format, gltf};

const BLENDER: &str = "Khronos glTF Blender I/O v5.0.21";

#[test]
fn a_rigged_export_is_not_imported_on_a_made_up_skeleton() {
    for format in [Format::Ff7, Format::X8an, Format::Ala2, Format::CivV0] {
        let Robot {
            sandbox, original, ..
        } = Robot::new(format);
        sandbox.write("mod/copy", sandbox.read(&original));
        sandbox
            .line("import robot.glb --into mod/copy -o new")
            .refused("name one with --skeleton");

        sandbox.line("export mod/copy -o flat.glb").fine();
        sandbox
            .line("import flat.glb --into mod/copy -o flat")
            .fine();
        assert!(sandbox.read("flat") == sandbox.read(&original), "{format}");
        let rigged = ossicle!(
            sandbox, "import", "flat.glb", "--into", original, "-o", "other"
        );
        assert_eq!(rigged.status, Some(1), "{format}: {rigged:?}");
    }
}

#[test]
fn another_skeleton_with_the_same_names_is_refused() {
    for format in [Format::Ff7, Format::X8pc, Format::Ala2, Format::Acl] {
        let mut other = robot::scene(format);
        let stretch = |bone: usize| 1.0 + (bone % 4) as f64 / 5.0;
        let mut bones = other.rig.bones().to_vec();
        (bones.iter_mut().enumerate())
            .for_each(|(number, bone)| bone.rest.translation *= stretch(number));
        other.rig = Rig::new(bones).unwrap();
        for motion in &mut other.motions {
            for frame in 0..motion.frame_count() {
                (motion.pose_mut(frame).iter_mut().enumerate())
                    .for_each(|(bone, at)| at.translation *= stretch(bone));
            }
        }
        let other = Robot::performing(format, &other).exported;
        Robot::new(format)
            .import(&other, &[])
            .refused("it has another skeleton");
    }
}

#[test]
fn one_clip_goes_into_another_only_when_mapped() {
    for (format, wave, walk, name) in [
        (
            Format::Ala2,
            "robot_wave_00.ala",
            "robot.ala",
            "robot_wave_00",
        ),
        (Format::Acl, "robot_wave.acl", "robot.acl", "wave"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.robot(format, "");
        sandbox.line(&format!("export {wave} -o wave.glb")).fine();
        let import = format!("import wave.glb --into {walk} -o new");
        sandbox
            .line(&import)
            .refused(&format!("no clip is called `{name}`"));
        sandbox.line(&format!("{import} --map {name}=0")).fine();
        assert_eq!(sandbox.frames("new"), sandbox.frames(wave));
    }
}

#[test]
fn a_renamed_action_is_refused_until_it_is_mapped_or_left_out() {
    let robot = Robot::new(Format::Ff7);
    let mut gltf = robot.exported.clone();
    gltf.turn(1, robot.limb(), DQuat::from_rotation_x(0.4));
    gltf.json["animations"][1]["name"] = "Salute".into();
    robot
        .import(&gltf, &[])
        .refused("--map ANIMATION=CLIP")
        .refused("--clip N");
    robot
        .import(&gltf, &["--clip", "1"])
        .refused("no animation is `clip_01`");
    let chosen = robot.import(&gltf, &["--clip", "0", "--clip", "2"]).fine();
    assert_eq!(chosen.last_line(), "2 clips, 0 changed");
    assert!(chosen.stdout.contains("meshes are not imported"));
    let mapped = robot.import(&gltf, &["--map", "Salute=1"]).fine();
    assert_eq!(mapped.last_line(), "3 clips, 1 changed");
}

#[test]
fn a_weapon_slot_is_not_taken_for_its_body() {
    let sandbox = crate::ff7::armed_pack();
    sandbox.line("export rbda --clip 0 -o one.glb").fine();
    for flag in ["--map clip_00=4", "--clip 4"] {
        let import = format!("import one.glb --into rbda {flag} -o new");
        sandbox
            .line(&import)
            .refused("clip 4 is the weapon of clip 1");
    }
}

#[test]
fn a_new_action_leaves_hidden_effects_hidden_and_a_change_is_reported() {
    const EFFECT: usize = 2;
    let mut scene = robot::scene(Format::Ala2);
    for frame in 0..scene.motions[0].frame_count() {
        scene.motions[0].visibility_mut(frame)[EFFECT] = Hidden;
    }
    let robot = Robot::performing(Format::Ala2, &scene);
    let (name, mut gltf) = (&scene.rig.bones()[EFFECT].name, robot.exported.clone());
    let (bone, switch) = (gltf.node(name), gltf.node(&format!("visibility:{name}")));
    gltf.json["asset"]["generator"] = BLENDER.into();
    gltf.turn(0, robot.limb(), DQuat::from_rotation_x(0.4));
    gltf.edit_animation(0, |channels| {
        *find(channels, switch, "scale") = Channel::constant(switch, "scale", &[0.0], vec![1.0; 3]);
    });
    for (action, expected) in [("robot", Visible), ("Wave", Hidden)] {
        gltf.json["animations"][0]["name"] = action.into();
        let said = robot.import(&gltf, &[]).fine().stderr;
        assert_eq!(motions(&robot.result)[0].visibility(3)[bone], expected);
        assert_eq!(
            said.contains(&format!("visibility of `{name}` changed")),
            expected == Visible
        );
    }
}

#[test]
fn what_ff7_has_no_room_for_is_written_only_when_asked() {
    let sandbox = Sandbox::new();
    let bone = |number: usize| Bone {
        parent: number.checked_sub(1),
        rest: Trs::new(DVec3::Z / 8.0, DQuat::IDENTITY),
        ..Bone::default()
    };
    let rig = Rig::new((0..60).map(bone).collect()).unwrap();
    let still = Motion::from_fn(15.0, 2, 60, |_, number| bone(number).rest);
    sandbox.write(
        "snake.glb",
        gltf::write(&performing(rig, vec![still])).unwrap(),
    );
    for format in ["ff7", "ff7-psx"] {
        let convert = format!("convert snake.glb --to {format} -o {format}.out");
        sandbox
            .line(&convert)
            .refused("50")
            .refused("--no-game-limits");
        assert!(!sandbox.path(format!("{format}.out")).exists());
        sandbox.line(&format!("{convert} --no-game-limits")).fine();
        sandbox
            .line(&format!("retime {format}.out --factor 2 -o fast"))
            .refused("--no-game-limits");
        sandbox
            .line(&format!("embed {format}.out --lang c -o snake.h"))
            .fine();
    }
}

#[test]
fn two_bones_of_one_name_and_japanese_clip_names_survive_in_ala() {
    let (sandbox, mut robot) = (Sandbox::new(), demo::scene(&Axes::ALA, 15.0));
    let mut bones = robot.rig.bones().to_vec();
    bones[5].name = bones[3].name.clone();
    robot.rig = Rig::new(bones).unwrap();
    robot.motions[1].name = "手を振る".into();
    for (path, bytes) in create_files(&robot, Format::Ala2, "robot.ala") {
        sandbox.write(path, bytes);
    }
    let wave = Opened::new(sandbox.path("robot_手を振る_00.ala"));
    assert_eq!(wave.model().rig.bone_count(), robot.rig.bone_count() + 1);
    sandbox
        .line("embed robot_手を振る_00.ala --lang c -o wave.h")
        .fine();
}

#[test]
#[ignore = "needs the corpus"]
fn cloud_neither_becomes_barret_nor_outgrows_his_slot() {
    let (sandbox, ff7) = (Sandbox::new(), corpus("ff7"));
    let (cloud, barret) = (ff7.path("models/CLOUD.LZS"), ff7.path("models/BARRETT.LZS"));
    ossicle!(sandbox, "export", cloud, "--clip", "0", "-o", "cloud.glb").fine();
    let into_barret = ossicle!(
        sandbox,
        "import",
        "cloud.glb",
        "--into",
        barret,
        "-o",
        "new"
    );
    into_barret.refused("another skeleton");
    let retime = |flag| ossicle!(sandbox, "retime", cloud, "--factor", "2", flag, "-o", "new");
    retime("--force")
        .refused("61440")
        .refused("--no-game-limits");
    assert_eq!(sandbox.names(""), ["cloud.glb"]);
    retime("--no-game-limits").fine();
}

#[test]
#[ignore = "needs the corpus"]
fn files_that_came_back_from_blender_import_as_they_play() {
    let (sandbox, edits) = (Sandbox::new(), corpus("edits"));
    let (untouched, clip) = (
        edits.path("troop/untouched.glb"),
        edits.path("troop/ReI_clonetrooper_p1_attack_00.ala"),
    );
    ossicle!(sandbox, "import", untouched, "--into", clip, "-o", "same").fine();
    assert!(sandbox.read("same") == sandbox.read(clip));

    let (wave, clip) = (
        edits.path("blaze/new_action.glb"),
        edits.path("blaze/Clone_Blaze_trooper_Idle_00.ALA"),
    );
    ossicle!(
        sandbox, "import", wave, "--into", clip, "--map", "Wave=0", "-o", "wave"
    )
    .fine();
    let hidden = |file: &std::path::Path| {
        let rows = ossicle!(sandbox, "dump", file).fine().rows();
        Vec::from_iter(
            rows.iter()
                .filter(|row| row[1] == 0.0 && row[13] == 0.0)
                .map(|row| row[2]),
        )
    };
    assert!(!hidden(&clip).is_empty() && hidden("wave".as_ref()) == hidden(&clip));

    for edited in ["cloud_arm_turned.glb", "cloud_root_raised.glb"] {
        let cloud = corpus("ff7").path("models/CLOUD.LZS");
        let run = ossicle!(
            sandbox,
            "import",
            edits.path(edited),
            "--into",
            cloud,
            "-o",
            "cloud"
        )
        .fine();
        assert!(run.last_line().ends_with(", 1 changed"), "{run:?}");
    }
}
