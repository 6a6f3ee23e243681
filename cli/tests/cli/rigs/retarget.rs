//! `retarget`, judged by the tests' own glTF evaluator and players.

use super::person::{LIMBS, NAMES, Person, TAIL};
use crate::common::{Run, Sandbox, ossicle};
use ossicle_encoders::glam::{DMat4, DQuat, DVec3};
use ossicle_encoders::{Axes, demo};
use ossicle_test_support::corpus;
use ossicle_test_support::gltf::Gltf;
use ossicle_test_support::reference::Player;
use ossicle_tools::Format;
use std::f64::consts::PI;

const ROBOT_LIMBS: [[usize; 3]; 4] = [[4, 5, 6], [10, 11, 12], [7, 8, 9], [13, 14, 15]];
const ROBOT_LEG: f64 = 0.7;
const SECONDS: [f64; 3] = [1.2, 2.4, 1.6];

/// The joints of the four limbs at one moment.
type Limbs = [[DVec3; 3]; 4];

fn with_robot() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_gltf("robot.glb", &demo::scene(&Axes::GLTF, 30.0));
    sandbox
}

fn limbs(world: &[DMat4], bones: [[usize; 3]; 4]) -> Limbs {
    bones.map(|limb| limb.map(|bone| world[bone].w_axis.truncate()))
}

/// The limbs on every other frame of one of the robot's clips.
fn played(sandbox: &Sandbox, file: &str, clip: usize, bones: [[usize; 3]; 4]) -> Vec<Limbs> {
    let gltf = Gltf::parse(&sandbox.read(file));
    let channels = gltf.channels(clip);
    Vec::from_iter(times(clip).map(|time| limbs(&gltf.world(&channels, time), bones)))
}

fn times(clip: usize) -> impl Iterator<Item = f64> {
    (0..(SECONDS[clip] * 15.0).round() as usize).map(|frame| frame as f64 / 15.0)
}

/// The largest of the mean angles between the eight limb bones, in degrees.
fn worst_mean_angle(source: &[Limbs], target: &[Limbs], turn: DQuat) -> f64 {
    let mean = |(limb, bone): (usize, usize)| {
        let along = |it: &Limbs| it[limb][bone + 1] - it[limb][bone];
        let angles = source
            .iter()
            .zip(target)
            .map(|(a, b)| (turn * along(a)).angle_between(along(b)));
        angles.sum::<f64>().to_degrees() / source.len() as f64
    };
    (0..8)
        .map(|bone| (bone / 2, bone % 2))
        .map(mean)
        .fold(0.0, f64::max)
}

fn pairs(run: &Run) -> Vec<&str> {
    run.stdout
        .lines()
        .filter(|line| !line.starts_with('#'))
        .collect()
}

#[test]
fn limbs_take_the_sources_directions_whatever_the_names_axes_and_bind_pose() {
    let sandbox = with_robot();
    for (number, names) in NAMES.iter().enumerate() {
        let person = Person {
            names,
            arms_out: [PI / 2.0, 0.8, 0.1][number % 3],
            heading: [0.0, PI, PI / 2.0][number % 3],
            ..[Person::LANKY, Person::STOCKY][number % 2]
        };
        sandbox.write_gltf("person.glb", &person.character());
        sandbox
            .line("retarget robot.glb --onto person.glb -o out.glb --force")
            .fine();
        // And back again, so that each is a source too.
        sandbox
            .line("retarget out.glb --onto robot.glb -o back.glb --force")
            .fine();
        for clip in 0..3 {
            let source = played(&sandbox, "robot.glb", clip, ROBOT_LIMBS);
            let target = played(&sandbox, "out.glb", clip, LIMBS);
            let angle = worst_mean_angle(&source, &target, DQuat::from_rotation_y(person.heading));
            assert!(angle < 8.0, "person {number}, clip {clip}: {angle}°");
            let back = played(&sandbox, "back.glb", clip, ROBOT_LIMBS);
            assert!(
                worst_mean_angle(&source, &back, DQuat::IDENTITY) < 8.0,
                "person {number}, clip {clip}"
            );
            for (limb, joints) in target.iter().flat_map(|limbs| limbs.iter().enumerate()) {
                let lengths = [0, 1].map(|bone| joints[bone].distance(joints[bone + 1]));
                let wanted = &person.lengths[limb / 2 * 2..];
                assert!(
                    (0..2).all(|bone| (lengths[bone] - wanted[bone]).abs() < 1e-5),
                    "{lengths:?}"
                );
            }
        }
        let gltf = Gltf::parse(&sandbox.read("out.glb"));
        let tail = gltf
            .channels(0)
            .into_iter()
            .filter(|channel| channel.node == TAIL);
        for channel in tail {
            let rest = gltf.rest(TAIL, &channel.path);
            assert!(channel.values.iter().all(|key| {
                key.iter()
                    .zip(&rest)
                    .all(|(a, b)| (a.abs() - b.abs()).abs() < 1e-6)
            }));
        }
    }
}

#[test]
fn planted_feet_stay_on_the_floor_and_travel_goes_by_the_length_of_the_legs() {
    let sandbox = Sandbox::new();
    let mut robot = demo::scene(&Axes::GLTF, 30.0);
    for frame in 0..robot.motions[0].frame_count() {
        robot.motions[0].pose_mut(frame)[0].translation.z += 0.05 * frame as f64;
    }
    sandbox.write_gltf("robot.glb", &robot);
    for person in [Person::LANKY, Person::STOCKY] {
        sandbox.write_gltf("person.glb", &person.character());
        sandbox
            .line("retarget robot.glb --onto person.glb -o out.glb --force")
            .fine();
        let travel = |frames: Vec<Limbs>| {
            let hips = |it: &Limbs| it[2][0].midpoint(it[3][0]).z;
            hips(frames.last().unwrap()) - hips(&frames[0])
        };
        let wanted =
            travel(played(&sandbox, "robot.glb", 0, ROBOT_LIMBS)) * person.leg() / ROBOT_LEG;
        assert!((travel(played(&sandbox, "out.glb", 0, LIMBS)) - wanted).abs() < 1e-3);

        // The robot waves, and crouches to jump, without moving its feet.
        for (clip, frames) in [(1, 36), (2, 7)] {
            let target = &played(&sandbox, "out.glb", clip, LIMBS)[..frames];
            for (limbs, leg) in target.iter().flat_map(|limbs| [(limbs, 2), (limbs, 3)]) {
                let (ankle, first) = (limbs[leg][2], target[0][leg][2]);
                assert!(
                    ankle.distance(first) < 1e-3 && (ankle.y - 0.08).abs() < 1e-3,
                    "clip {clip}: {ankle}, {first}"
                );
            }
        }
    }
}

#[test]
fn a_clip_goes_into_each_game_with_no_map_and_the_others_keep_their_bytes() {
    let sandbox = with_robot();
    let source = played(&sandbox, "robot.glb", 1, ROBOT_LIMBS);
    for (format, file) in [
        (Format::Ff7Psx, "a.lzs"),
        (Format::X8pc, "a.x8pc"),
        (Format::Ala2, "a.ala"),
        (Format::Acl, "a.acl"),
    ] {
        let person = Person {
            names: &NAMES[3],
            ..Person::STOCKY
        };
        let mut character = person.character();
        let has_slots = format.fixed_rate().is_some();
        if has_slots {
            character
                .motions
                .push(character.motions[0].clone().named("other"));
        }
        sandbox.write_gltf("person.glb", &character);
        sandbox
            .line(&format!("convert person.glb --to {format} -o {file}"))
            .fine();
        sandbox.write("old", sandbox.read(file));
        let slot = if format == Format::X8pc {
            "model0_action00"
        } else {
            "0"
        };
        let line =
            format!("retarget robot.glb --clip wave --onto {file} --as {slot} -o {file} --force");
        let run = sandbox.line(&line).fine();
        assert!(
            run.worst_error() < 0.05 * format.axes().units_per_metre,
            "{run:?}"
        );

        // Each format numbers the bones anew, so they are told by where they start.
        let name = format.facts().name;
        let player = Player::open(name, &sandbox.path(file), 0);
        sandbox.write(file, sandbox.read("old"));
        let (old, rest) = (
            Player::open(name, &sandbox.path(file), 0),
            character.rig.to_model_space(&[]),
        );
        let at = |bone: usize| {
            old.world(0.0)
                .iter()
                .rposition(|it| it.w_axis.truncate().distance(rest[bone].translation) < 0.01)
                .unwrap()
        };
        let bones = LIMBS.map(|limb| limb.map(at));
        let target = Vec::from_iter(times(1).map(|time| limbs(&player.world(time), bones)));
        let angle = worst_mean_angle(&source, &target, DQuat::IDENTITY);
        assert!(angle < 8.0, "{format}: {angle}°");
        assert!(
            (player.period() - SECONDS[1]).abs() < 0.07,
            "{format}: {}",
            player.period()
        );
        if has_slots {
            let other = |file: &str| Player::open(name, &sandbox.path(file), 1).local(2.0);
            let before = other(file);
            sandbox.line(&line).fine();
            assert_eq!(other(file), before);
        }
    }
}

#[test]
fn the_same_skeleton_changes_nothing() {
    let sandbox = Sandbox::new();
    for format in [Format::Ff7Psx, Format::X8pc, Format::Ala2, Format::Acl] {
        let file = sandbox.robot(format, format.facts().name);
        let clip = if format == Format::X8pc {
            "model0_action01"
        } else {
            "0"
        };
        let out = file
            .with_file_name("new")
            .with_extension(file.extension().unwrap());
        ossicle!(
            sandbox, "retarget", file, "--clip", clip, "--onto", file, "--as", clip, "-o", out
        )
        .fine();
        assert!(sandbox.read(&out) == sandbox.read(&file), "{format}");
    }
    sandbox.write_gltf("a.glb", &Person::LANKY.character());
    sandbox
        .line("retarget a.glb --onto a.glb -o out.glb")
        .fine();
    let [old, new] = ["a.glb", "out.glb"].map(|file| Gltf::parse(&sandbox.read(file)));
    let [old, new] = [old, new].map(|gltf| gltf.world(&gltf.channels(0), 0.2));
    assert!(
        old.iter()
            .zip(new)
            .all(|(old, new)| old.abs_diff_eq(new, 1e-5))
    );
}

#[test]
fn what_is_printed_reads_back_as_a_map_however_it_was_saved() {
    let sandbox = with_robot();
    let mut character = Person::STOCKY.character();
    let mut bones = character.rig.bones().to_vec();
    bones[7].name = "=elbow, \"left\"".into();
    character.rig = ossicle_encoders::Rig::new(bones).unwrap();
    sandbox.write_gltf("person.glb", &character);
    let line = "retarget robot.glb --clip 0 --onto person.glb -o out.glb --force";
    let run = sandbox.line(line).fine();
    assert!(
        pairs(&run).contains(&"left_forearm,\"'=elbow, \"\"left\"\"\""),
        "{run:?}"
    );
    let (text, first) = (&run.stdout, sandbox.read("out.glb"));
    let wide = Vec::from_iter(
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    let texts = [
        text.clone(),
        text.replace('\n', ",,\r\n"),
        "Note;Target;Source\n\nx;P2;LEFT_ARM".into(),
        "hips\ta".into(),
    ];
    for map in texts.map(String::into_bytes).into_iter().chain([wide]) {
        sandbox.write("map.csv", map);
        assert_eq!(
            pairs(&sandbox.line(&format!("{line} --map-file map.csv")).fine()),
            pairs(&run)
        );
        assert!(sandbox.read("out.glb") == first);
    }
    let unpaired = sandbox.line(&format!("{line} --map =e")).fine();
    assert_eq!(pairs(&unpaired).len(), pairs(&run).len() - 1);
    for (map, cause) in [
        ("hips", "line 1: expected two cells"),
        ("source,target", "no pair"),
        ("hips,toe", "the target has no bone `toe`"),
        ("hips,a\nhead,a", "`a` two sources"),
    ] {
        sandbox.write("map.csv", map);
        sandbox
            .line(&format!("{line} --map-file map.csv"))
            .refused(cause);
    }
}

#[test]
fn what_is_no_humanoid_is_refused_until_a_map_pairs_it() {
    let sandbox = with_robot();
    let line = "retarget robot.glb --clip wave --onto reed.glb -o out.glb";
    let reed = Gltf::parse(&sandbox.input("reed.glb").read("reed.glb"));
    sandbox
        .line(line)
        .refused("which bones of the target are a humanoid's");
    let joints = reed.joints();
    let name = |joint: usize| reed.json["nodes"][joints[joint]]["name"].as_str().unwrap();
    let map = format!(
        "--map right_arm={} --map right_forearm={}",
        name(0),
        name(1)
    );
    assert_eq!(
        pairs(&sandbox.line(&format!("{line} {map}")).fine()).len(),
        3
    );
    let out = Gltf::parse(&sandbox.read("out.glb"));
    let [from, to] = [0, 1].map(|joint| out.node(name(joint)));
    for (time, source) in times(0).zip(played(&sandbox, "robot.glb", 1, ROBOT_LIMBS)) {
        let world = out.world(&out.channels(0), time);
        let along = (world[to].w_axis - world[from].w_axis).truncate();
        assert!(along.angle_between(source[1][1] - source[1][0]) < 0.01);
    }
}

#[test]
fn a_converted_creature_is_paired_by_the_names_in_its_table() {
    let sandbox = Sandbox::new();
    let reed = Gltf::parse(&sandbox.input("reed.glb").read("reed.glb"));
    let bend = |gltf: &Gltf, time| {
        // FF7 adds a root, so count from the tip.
        let [from, to] = [4, 3].map(|back| gltf.joints()[gltf.joints().len() - back]);
        let [rest, posed] = [&[], &gltf.channels(0)[..]].map(|it| gltf.world(it, time));
        let way = |world: &[DMat4]| world[to].w_axis - world[from].w_axis;
        (way(&posed) - way(&rest)).length() / way(&rest).length()
    };
    for format in ["ff7-psx", "x8pc"] {
        let convert = format!("convert reed.glb --to {format} -o {format}.bin");
        sandbox.line(&convert).fine();
        let retarget = format!("retarget reed.glb --onto {format}.bin -o out.glb");
        sandbox.line(&retarget).fine();
        let out = Gltf::parse(&sandbox.read("out.glb"));
        let bends = [0.2, 0.4, 0.6].map(|time| [&reed, &out].map(|it| bend(it, time)));
        assert!(bends.iter().any(|[source, _]| *source > 0.05), "{bends:?}");
        assert!(bends.iter().all(|[a, b]| (a - b).abs() < 0.02), "{bends:?}");
    }
}

#[test]
fn a_missing_or_unclear_clip_is_refused_by_name() {
    let sandbox = with_robot();
    let file = sandbox.robot(Format::Ff7Psx, "ff7");
    let run = |flags: &str| {
        sandbox.line(&format!(
            "retarget robot.glb --onto {} -o out.lzs {flags}",
            file.display()
        ))
    };
    run("--clip dance --as 0")
        .refused("the source: there is no clip called `dance`: there are `walk`, `wave`, `jump`");
    run("--as 0").refused("the source has 3 clips");
    run("--clip walk").refused("--as");
}

#[test]
#[ignore = "needs the corpus"]
fn the_robot_waves_as_cloud_the_rifleman_and_synbios() {
    let sandbox = with_robot();
    let source = played(&sandbox, "robot.glb", 1, ROBOT_LIMBS);
    let parts = [
        "upper_arm.#",
        "forearm.#",
        "hand.#",
        "thigh.#",
        "shin.#",
        "foot.#",
    ];
    let biped =
        ["UpperArm", "Forearm", "Hand", "Thigh", "Calf", "Foot"].map(|it| format!("Bip01 # {it}"));
    for (file, names) in [
        (corpus("ff7").path("models/CLOUD.LZS"), parts),
        (corpus("x8an").path("X8PC00A.BIN"), parts),
        (
            corpus("ala").path("rifleman.alo"),
            biped.each_ref().map(String::as_str),
        ),
    ] {
        ossicle!(
            sandbox,
            "retarget",
            "robot.glb",
            "--onto",
            file,
            "-o",
            "out.glb",
            "--force"
        )
        .fine();
        let gltf = Gltf::parse(&sandbox.read("out.glb"));
        let limb = |(first, side): (usize, &str)| {
            [0, 1, 2].map(|bone: usize| gltf.node(&names[first + bone].replace('#', side)))
        };
        let target = played(
            &sandbox,
            "out.glb",
            1,
            [(0, "L"), (0, "R"), (3, "L"), (3, "R")].map(limb),
        );
        let angle = worst_mean_angle(&source, &target, DQuat::IDENTITY);
        assert!(angle < 8.0, "{file:?}: {angle}°");
        let soles = gltf
            .vertices(&gltf.world(&gltf.channels(1), 0.0))
            .into_iter()
            .map(|it| it.y);
        let floor = soles.fold(f64::MAX, f64::min);
        assert!(floor.abs() < 0.03, "{file:?}: {floor}");
    }
}
