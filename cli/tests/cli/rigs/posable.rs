//! The rig of an export, as an animator meets it.

use super::person::{LIMBS, NAMES, Person};
use crate::common::{Sandbox, ossicle};
use crate::library::Opened;
use ossicle_encoders::glam::{DMat4, DQuat, DVec3};
use ossicle_encoders::{Axes, demo};
use ossicle_test_support::corpus;
use ossicle_test_support::gltf::Gltf;
use ossicle_tools::Format;
use std::path::Path;

/// A person in each kind of file that has meshes.
fn people(sandbox: &Sandbox) -> [&'static str; 3] {
    let mut robot = demo::scene(&Axes::GLTF, 30.0);
    robot.motions.truncate(1);
    sandbox.ship("a.lzs", Format::Ff7Psx, robot);
    sandbox.ship("a.x8pc", Format::X8pc, Person::STOCKY.in_one_space());
    sandbox.ship("a.ala", Format::Ala2, Person::LANKY.character());
    ["a.lzs", "a.x8pc", "a.ala"]
}

fn export(sandbox: &Sandbox, file: impl AsRef<Path>) -> Gltf {
    ossicle!(sandbox, "export", file.as_ref(), "-o", "out.glb", "--force").fine();
    Gltf::parse(&sandbox.read("out.glb"))
}

fn joint(matrix: DMat4) -> DVec3 {
    matrix.w_axis.truncate()
}

/// Asserts that each bone with one child points at it, and gives how many have one.
fn assert_bones_point_at_children(gltf: &Gltf) -> usize {
    let mut count = 0;
    for node in gltf.joints() {
        if let [child] = gltf.children(node)[..] {
            let name = gltf.json["nodes"][child]["name"].as_str().unwrap();
            let offset = DVec3::from_slice(&gltf.rest(child, "translation"));
            if offset.length() > 1e-3 && name != "weapon" {
                assert!(offset.normalize().y > 0.9999, "{name} is at {offset}");
                count += 1;
            }
        }
    }
    count
}

/// Asserts that the first animation moves each vertex as the game's own rig does.
fn assert_moves_as_stored(gltf: &Gltf, file: &Path) {
    let opened = Opened::new(file);
    let (model, motion) = (opened.model(), opened.motion(&opened.takes()[0]));
    let (rest, channels) = (model.rig.to_model_space(&[]), gltf.channels(0));
    for frame in (0..motion.frame_count()).step_by(4) {
        let posed = model.rig.to_model_space(motion.pose(frame)).into_iter();
        let moves = Vec::from_iter(posed.zip(&rest).map(|(now, rest)| now * rest.inverse()));
        let stored = model.meshes.iter().flat_map(|mesh| &mesh.vertices);
        let stored = stored.map(|it| model.axes.carry_point(it.skinned(&moves), &Axes::GLTF));
        let found = gltf.vertices(&gltf.world(&channels, frame as f64 / motion.rate));
        for point in stored.step_by(7) {
            assert!(
                found.iter().any(|it| it.distance(point) < 1e-4),
                "{file:?}, frame {frame}: {point}"
            );
        }
    }
}

#[test]
fn bones_point_at_their_children_and_the_mesh_moves_as_in_the_game() {
    let sandbox = Sandbox::new();
    for file in people(&sandbox) {
        let gltf = export(&sandbox, file);
        assert!(assert_bones_point_at_children(&gltf) >= 8, "{file}");
        assert_moves_as_stored(&gltf, &sandbox.path(file));
        sandbox
            .line(&format!("import out.glb --into {file} -o back --force"))
            .fine();
        assert!(sandbox.read("back") == sandbox.read(file), "{file}");
        let differences = sandbox.line(&format!("diff {file} out.glb"));
        assert!(
            !differences.stdout.contains("bones against"),
            "{differences:?}"
        );
    }
}

#[test]
fn the_stored_rig_can_be_exported_and_imports_too() {
    let sandbox = Sandbox::new();
    for file in people(&sandbox) {
        sandbox
            .line(&format!("export {file} --stored-rig -o out.glb"))
            .fine();
        let (gltf, model) = (
            Gltf::parse(&sandbox.read("out.glb")),
            Opened::new(sandbox.path(file)).model(),
        );
        for bone in model.rig.bones() {
            let wanted = model.axes.carry(bone.rest, &Axes::GLTF).to_affine();
            assert!(
                gltf.local_matrix(gltf.node(&bone.name))
                    .abs_diff_eq(wanted.into(), 1e-5),
                "{file}: {}",
                bone.name
            );
        }
        sandbox
            .line(&format!("import out.glb --into {file} -o back --force"))
            .fine();
        assert!(sandbox.read("back") == sandbox.read(file), "{file}");
    }
}

#[test]
fn acl_keeps_its_own_axes() {
    let (sandbox, character) = (Sandbox::new(), Person::LANKY.character());
    sandbox.write_gltf("a.glb", &character);
    sandbox.line("convert a.glb --to acl -o a.acl").fine();
    let gltf = export(&sandbox, "a.acl");
    for bone in character.rig.bones() {
        let rest = DQuat::from_slice(&gltf.rest(gltf.node(&bone.name), "rotation"));
        assert!(
            rest.angle_between(bone.rest.rotation) < 1e-3,
            "{}",
            bone.name
        );
    }
}

#[test]
fn parts_modelled_in_one_space_get_named_bones_at_their_joints() {
    let (sandbox, person) = (Sandbox::new(), Person::STOCKY);
    sandbox.ship("a.x8pc", Format::X8pc, person.in_one_space());
    let (gltf, wanted) = (
        export(&sandbox, "a.x8pc"),
        person.character().rig.to_model_space(&[]),
    );
    let (arm, leg) = (["upper_arm", "forearm", "hand"], ["thigh", "shin", "foot"]);
    for (bones, (names, side)) in LIMBS
        .iter()
        .zip([(arm, "L"), (arm, "R"), (leg, "L"), (leg, "R")])
    {
        for (&bone, name) in bones.iter().zip(names) {
            let miss = joint(gltf.world(&[], 0.0)[gltf.node(&format!("{name}.{side}"))])
                .distance(wanted[bone].translation);
            assert!(miss < 0.06, "{name}.{side}: {miss}");
        }
    }
}

/// Blender mirrors a pose by negating Y and Z of each local rotation, which needs mirrored axes.
fn assert_mirrors_in_blender(gltf: &Gltf, parts: &[&str]) {
    let (rest, mirror) = (
        gltf.world(&[], 0.0),
        DMat4::from_scale(DVec3::new(-1.0, 1.0, 1.0)),
    );
    for part in parts {
        let [left, right] = ["L", "R"].map(|side| rest[gltf.node(&part.replace('#', side))]);
        let (mirrored, mut right) = (mirror * left * mirror, right);
        right.w_axis.x += 2.0 * rest[gltf.node("hips")].w_axis.x;
        assert!(
            mirrored.abs_diff_eq(right, 0.11),
            "{part}: {mirrored} and {right}"
        );
    }
}

#[test]
fn left_and_right_bones_have_mirrored_axes() {
    let sandbox = Sandbox::new();
    sandbox.ship("a.x8pc", Format::X8pc, Person::STOCKY.in_one_space());
    let parts = [
        "chest",
        "upper_arm.#",
        "forearm.#",
        "hand.#",
        "thigh.#",
        "shin.#",
        "foot.#",
    ];
    assert_mirrors_in_blender(&export(&sandbox, "a.x8pc"), &parts);
}

#[test]
fn a_map_takes_a_bones_name_or_its_number() {
    let sandbox = Sandbox::new();
    sandbox.ship("a.x8pc", Format::X8pc, Person::STOCKY.in_one_space());
    let mut gltf = export(&sandbox, "a.x8pc");
    let node = gltf.node("forearm.L");
    gltf.json["nodes"][node]["name"] = "elbow".into();
    sandbox.write("edit.glb", gltf.glb());
    let import = "import edit.glb --into a.x8pc -o back --force";
    sandbox.line(import).refused("no node is bone `forearm.L`");
    for name in ["forearm.L", "bone07"] {
        sandbox.line(&format!("{import} --map elbow={name}")).fine();
        assert!(sandbox.read("back") == sandbox.read("a.x8pc"), "{name}");
    }
}

#[test]
fn an_export_still_imports_after_its_first_frame_was_changed_in_place() {
    let sandbox = Sandbox::new();
    let person = Person {
        names: &NAMES[2],
        ..Person::STOCKY
    };
    sandbox.ship("a.x8pc", Format::X8pc, person.in_one_space());
    sandbox.ship("a.lzs", Format::Ff7Psx, demo::scene(&Axes::GLTF, 30.0));
    for file in ["a.x8pc", "a.lzs"] {
        let mut gltf = export(&sandbox, file);
        gltf.turn(0, gltf.node("upper_arm.R"), DQuat::from_rotation_x(0.4));
        sandbox.write("edit.glb", gltf.glb());
        let import = format!("import edit.glb --into {file} -o {file} --force");
        assert!(
            sandbox
                .line(&import)
                .fine()
                .last_line()
                .ends_with(" 1 changed")
        );
        let run = sandbox.line(&import).fine();
        assert!(
            run.worst_error()
                < 0.002 * Opened::new(sandbox.path(file)).model().axes.units_per_metre,
            "{run:?}"
        );
        assert!(run.stdout.matches(": changed").count() <= 1, "{run:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_characters_are_named_symmetric_and_move_as_in_the_game() {
    let (sandbox, ff7, x8an) = (Sandbox::new(), corpus("ff7"), corpus("x8an"));
    let limbs = [
        "head",
        "upper_arm.#",
        "forearm.#",
        "thigh.#",
        "shin.#",
        "foot.#",
    ];
    for (file, forearm) in [
        (ff7.path("models/CLOUD.LZS"), 12),
        (ff7.path("models/BARRETT.LZS"), 12),
        (x8an.path("X8PC00A.BIN"), 12),
    ] {
        let gltf = export(&sandbox, &file);
        assert_eq!(gltf.node("forearm.R"), forearm);
        assert!(assert_bones_point_at_children(&gltf) >= 7, "{file:?}");
        assert_mirrors_in_blender(
            &gltf,
            &limbs[usize::from(file.starts_with(x8an.path("")))..],
        );
        assert_moves_as_stored(&gltf, &file);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn clouds_sword_follows_an_edit_of_his_arm_into_its_own_clip() {
    let (sandbox, cloud) = (Sandbox::new(), corpus("ff7").path("models/CLOUD.LZS"));
    let mut gltf = export(&sandbox, &cloud);
    let (weapon, hand) = (gltf.node("weapon"), gltf.node("hand.R"));
    assert_eq!(
        (gltf.parents()[weapon], gltf.node("root"), hand),
        (Some(hand), 0, 13)
    );
    assert_eq!(gltf.json["animations"][0]["name"], "clip_00_idle");
    gltf.turn(0, gltf.node("upper_arm.R"), DQuat::from_rotation_x(1.0));
    sandbox.write("edit.glb", gltf.glb());
    ossicle!(
        sandbox, "import", "edit.glb", "--into", cloud, "-o", "new.lzs"
    )
    .fine();

    let differences = ossicle!(sandbox, "diff", cloud, "new.lzs").stdout;
    assert_eq!(differences.matches(" differs").count(), 2, "{differences}");
    let player =
        ossicle_test_support::reference::Player::open("ff7-psx", &sandbox.path("new.lzs"), 0);
    let wanted = gltf.world(&gltf.channels(0), 0.2);
    assert!(joint(player.world(0.2)[hand]).distance(joint(wanted[hand])) < 0.005);
    let opened = Opened::new(sandbox.path("new.lzs"));
    let stored = Axes::FF7.carry(
        opened.motion(&opened.takes()[0]).pose(3)[weapon],
        &Axes::GLTF,
    );
    assert!(stored.translation.distance(joint(wanted[weapon])) < 0.005);
}

#[test]
fn a_figure_keeps_its_names_when_its_first_clip_lies_down() {
    let (sandbox, mut robot) = (Sandbox::new(), demo::scene(&Axes::GLTF, 30.0));
    sandbox.ship("a.lzs", Format::Ff7Psx, robot.clone());
    let mut gltf = export(&sandbox, "a.lzs");
    gltf.list("animations").remove(0);
    sandbox.write("later.glb", gltf.glb());

    for frame in 0..robot.motions[0].frame_count() {
        robot.motions[0].pose_mut(frame)[0].rotation = DQuat::from_rotation_x(1.6);
    }
    sandbox.write_gltf("lying.glb", &robot);
    sandbox
        .line("retarget lying.glb --clip 0 --onto a.lzs --as 0 -o b.lzs")
        .fine();
    assert_eq!(
        export(&sandbox, "b.lzs").node("shin.R"),
        gltf.node("shin.R")
    );
    let run = sandbox
        .line("import later.glb --into b.lzs -o c.lzs")
        .fine();
    assert_eq!(run.last_line(), "2 clips, 0 changed");
}

#[test]
fn an_export_still_imports_once_the_clip_that_gave_its_bind_pose_has_changed() {
    let (sandbox, mut robot) = (Sandbox::new(), demo::scene(&Axes::GLTF, 15.0));
    robot.motions.truncate(2);
    sandbox.ship("a.lzs", Format::Ff7Psx, robot);
    let mut gltf = export(&sandbox, "a.lzs");
    for bone in ["forearm.R", "foot.R"] {
        gltf.turn(0, gltf.node(bone), DQuat::from_rotation_y(1.2));
    }
    sandbox.write("edit.glb", gltf.glb());
    for line in [
        "import edit.glb --into a.lzs -o b.lzs",
        "import out.glb --into b.lzs -o c.lzs",
        "diff a.lzs c.lzs",
    ] {
        sandbox.line(line).fine();
    }
}
