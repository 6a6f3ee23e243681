//! How `import` pairs names.

use super::robot::Robot;
use crate::common::ossicle;
use ossicle_encoders::glam::DQuat;
use ossicle_test_support::corpus;
use ossicle_tools::Format;

#[test]
fn names_that_differ_are_refused_until_mapped() {
    let robot = Robot::new(Format::Ff7);
    let (mut gltf, limb) = (robot.exported.clone(), robot.limb());
    let replace = |name: &mut serde_json::Value, new: &str| {
        format!(
            "{new}={}",
            std::mem::replace(name, new.into()).as_str().unwrap()
        )
    };
    let bone_map = replace(&mut gltf.json["nodes"][limb]["name"], "Elbow");
    gltf.list("animations").truncate(1);
    let clip_map = replace(&mut gltf.json["animations"][0]["name"], "Stroll");

    robot
        .import(&gltf, &[])
        .refused("no bone is node `Elbow`: pair them with --map");
    robot
        .import(&gltf, &["--map", &bone_map])
        .refused("no clip is called `Stroll`");
    let both = ["--map", &bone_map, "--map", &clip_map];
    robot
        .import(&gltf, &[&both[..], &["--map", "a=b"]].concat())
        .refused("--map a=b names no");
    assert_eq!(robot.sandbox.read(&robot.result), b"not yet written");
    robot.import(&gltf, &both).fine();
    assert!(robot.has_original_bytes());
}

#[test]
fn two_animations_for_one_clip_are_refused_until_one_is_chosen() {
    let robot = Robot::new(Format::Ff7);
    let mut gltf = robot.exported.clone();
    let mut copy = gltf.json["animations"][0].clone();
    let name = copy["name"].as_str().unwrap().to_owned();
    copy["name"] = format!("{name}.001").into();
    let copy = gltf.push("animations", copy);
    gltf.turn(copy, robot.limb(), DQuat::from_rotation_x(1.0));
    robot.import(&gltf, &[]).refused("could both be");
    let run = robot
        .import(&gltf, &["--map", &format!("{name}.001={name}")])
        .fine();
    assert_eq!(run.last_line(), "3 clips, 1 changed");
}

#[test]
#[ignore = "needs the corpus"]
fn a_later_model_of_an_x8pc_is_found_by_its_clips_names() {
    let corpus = corpus("x8an");
    let (sandbox, original) = (crate::common::Sandbox::new(), corpus.path("X8PC40X.BIN"));
    ossicle!(
        sandbox, "export", original, "--clip", "3", "--action", "0", "-o", "one.glb"
    )
    .fine();
    let run = ossicle!(
        sandbox, "import", "one.glb", "--into", original, "-o", "new"
    )
    .fine();
    assert!(run.stdout.starts_with("model3"), "{run:?}");
    assert_eq!(run.last_line(), "1 clip, 0 changed");
}
