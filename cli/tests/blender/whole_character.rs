//! A model with all its clips, through Blender and back, by the commands of the manual.

use crate::{python, robot, run, script};
use ossicle_test_support::corpus;
use ossicle_test_support::gltf::Gltf;
use ossicle_test_support::reference::Player;
use ossicle_tools::Format;
use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

/// The files that are new or differ after one action of `model` is edited and one is added.
fn changed_files(model: &Path, action: &str, bone: &str) -> Vec<String> {
    let folder = TempDir::new().unwrap();
    let [exported, edited, output] = ["a.glb", "b.glb", "mod"].map(|name| folder.path().join(name));
    let ossicle = || Command::new(env!("CARGO_BIN_EXE_ossicle"));
    run(ossicle().arg("export").arg(model).arg("-o").arg(&exported));
    run(python()
        .args([&script("edit_and_add.py"), &exported, &edited])
        .args([action, bone]));
    run(ossicle()
        .arg("import")
        .arg(&edited)
        .arg("--into")
        .arg(model)
        .arg("-o")
        .arg(&output));

    let gltf = Gltf::parse(&fs::read(&edited).unwrap());
    let animations = gltf.json["animations"].as_array().unwrap();
    let names = fs::read_dir(&output)
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    let mut changed = Vec::from_iter(names.map(|name| name.into_string().unwrap()));
    assert_eq!(changed.len(), animations.len());
    changed.retain(|name| {
        fs::read(output.join(name)).ok() != fs::read(model.with_file_name(name)).ok()
    });
    changed.sort();

    for name in &changed {
        let is_it =
            |it: &serde_json::Value| name.contains(&format!("_{}", it["name"].as_str().unwrap()));
        let channels = gltf.channels(animations.iter().position(is_it).unwrap());
        fs::copy(model, output.join(name).with_extension("alo")).unwrap();
        let player = Player::open("ala2", &output.join(name), 0);
        let (found, wanted) = (player.world(0.3), gltf.world(&channels, 0.3));
        for (bone, found) in player.bones.iter().zip(found) {
            let wanted = wanted[gltf.node(bone.name.as_ref().unwrap())];
            assert!(
                found.w_axis.distance(wanted.w_axis) < 1e-3,
                "{name}: {bone:?}"
            );
        }
    }
    changed
}

#[test]
#[ignore = "needs Blender"]
fn editing_one_action_of_the_robot_and_adding_one_changes_two_files() {
    let folder = TempDir::new().unwrap();
    let model = robot(Format::Ala2, folder.path()).with_file_name("robot.alo");
    assert_eq!(
        changed_files(&model, "wave_00", "left_arm"),
        ["robot_attack_00.ala", "robot_wave_00.ala"]
    );
}

#[test]
#[ignore = "needs Blender and the corpus"]
fn editing_one_action_of_the_rifleman_and_adding_one_changes_two_files() {
    let model = corpus("ala").path("rifleman.alo");
    assert_eq!(
        changed_files(&model, "move", "Bip01 R UpperArm"),
        ["rifleman_attack_00.ala", "rifleman_move.ala"]
    );
}
