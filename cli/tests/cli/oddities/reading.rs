//! Every form of animation plays, with its true error; what cannot be read is named.

use super::{Converted, KEPT_METRES, input};
use crate::common::Sandbox;
use crate::motion::judge::{Comparison, key_times};
use ossicle_test_support::gltf::{Gltf, number};
use ossicle_test_support::reference::Player;
use serde_json::json;

/// The furthest that a joint of `output` strays from `plant`, at the `times` that `counts` keeps of
/// 200 even ones. Also the error that was printed, in metres.
fn errors(plant: &Gltf, output: &Converted, format: &str, counts: fn(f64) -> bool) -> (f64, f64) {
    let player = Player::open(format, &output.sandbox.path("out"), 0);
    let end = *key_times(&plant.channels(0)).last().unwrap();
    let times = Vec::from_iter((0..=200).map(|step| end * f64::from(step) / 200.0));
    let error = Comparison::new(plant, &player, &times, |time| time).joint_error(counts);
    (
        error,
        output.run.worst_error() * player.to_gltf.x_axis.length(),
    )
}

#[test]
fn the_motion_between_keys_is_kept_and_its_error_printed() {
    for name in ["cubic.glb", "thinned-keys.glb", "narrowed-holder.glb"] {
        let (error, printed) = errors(&input(name), &Converted::new(name, "acl"), "acl", |_| true);
        assert!(
            error < KEPT_METRES && error < printed * 1.02 + 1e-5,
            "{name}: {error}, {printed}"
        );
    }
    let name = "thinned-keys.glb";
    let (error, printed) = errors(&input(name), &Converted::new(name, "x8pc"), "x8pc", |_| {
        true
    });
    assert!(
        (0.98 * error..3.0 * error).contains(&printed),
        "{error}, {printed}"
    );
}

#[test]
fn held_poses_hold() {
    let (plant, output) = (
        input("held-poses.glb"),
        Converted::new("held-poses.glb", "acl"),
    );
    let (in_holds, _) = errors(&plant, &output, "acl", |time| time % 0.5 < 0.48);
    let (throughout, printed) = errors(&plant, &output, "acl", |_| true);
    assert!(
        in_holds < 0.001 && throughout <= printed,
        "{in_holds}, {throughout}, {printed}"
    );
}

#[test]
fn a_holder_that_a_format_cannot_store_counts_against_the_bound() {
    let sandbox = Sandbox::new();
    let line = "convert narrowed-holder.glb --to x8pc --max-error 0.000001 -o out";
    sandbox
        .input("narrowed-holder.glb")
        .line(line)
        .refused("cannot be kept");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn pointers_repeated_channels_and_parts_play_as_one_plain_animation() {
    let mut pointed = input("pointer.glb");
    for channel in pointed.json["animations"][0]["channels"]
        .as_array_mut()
        .unwrap()
    {
        let pointer = channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"].take();
        let words = Vec::from_iter(pointer.as_str().unwrap().split('/'));
        channel["target"] = json!({"node": words[2].parse::<usize>().unwrap(), "path": words[3]});
    }
    let mut joined = input("one-clip-a-bone.glb");
    let channels = (0..3).flat_map(|part| joined.channels(part)).collect();
    joined.edit_animation(0, |first| *first = channels);
    for (name, flags, plain) in [
        ("pointer.glb", "ala2", pointed),
        ("one-clip-a-bone.glb", "ala2 --join", joined),
        ("channel-twice.glb", "ala2", input("channel-twice.glb")),
    ] {
        let output = Converted::new(name, flags);
        let (error, _) = errors(&plain, &output, "ala2", |_| true);
        assert!(error < 0.002, "{name}: {error}");
        assert_eq!(output.run.stderr, "");
        assert_eq!(output.run.stdout.matches("worst error").count(), 1);
    }
    assert_eq!(
        Converted::new("pointer.glb", "ala2").sandbox.frames("out"),
        [25]
    );
}

#[test]
fn animations_that_disagree_are_not_joined() {
    let (sandbox, mut plant) = (Sandbox::new(), input("one-clip-a-bone.glb"));
    let target = plant.json["animations"][0]["channels"][0]["target"].clone();
    let bone = plant.json["nodes"][number(&target["node"])]["name"].clone();
    plant.json["animations"][2]["channels"][0]["target"] = target;
    plant.edit_animation(2, |channels| channels[0].values.rotate_left(3));
    sandbox.write("in.glb", plant.glb());
    let line = "convert in.glb --to ala2 --join -o out";
    sandbox
        .line(line)
        .refused(&format!("two animations move `{}`", bone.as_str().unwrap()));
    sandbox.line(&format!("{line} --clip 1 --clip 2")).fine();
}

#[test]
fn a_wait_that_is_cut_is_told() {
    let run = Converted::new("late-start.glb", "ala2").run;
    assert!(
        run.stderr
            .contains("the wait of 0.900 s before its first key is cut")
    );
}

#[test]
fn an_unknown_extension_is_refused_by_name_unless_it_is_for_materials() {
    let sandbox = Sandbox::new();
    let line = "convert needs-extension.glb --to ala2 -o out.ala";
    sandbox
        .input("needs-extension.glb")
        .line(line)
        .refused("VENDOR_packed_curves");
    assert_eq!(sandbox.names(""), ["needs-extension.glb"]);

    let mut plant = input("reed.glb");
    plant.json["extensionsRequired"] = json!(["VENDOR_toon", "KHR_texture_basisu"]);
    plant.json["materials"] = json!([{"extensions": {"VENDOR_toon": {}}}]);
    Converted::of(&plant.glb(), "ala2");
}

#[test]
fn damaged_compression_gets_one_line_with_its_place() {
    for (name, cause) in [
        ("draco.glb", "mesh 0: its Draco data is broken"),
        ("meshopt.glb", "buffer view 0: its meshopt data is broken"),
    ] {
        let (sandbox, mut plant) = (Sandbox::new(), input(name));
        let packed =
            &plant.json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"];
        let damaged = packed
            .get("bufferView")
            .map_or(0..plant.data.len(), |view| {
                let start = plant.json["bufferViews"][number(view)]
                    .get("byteOffset")
                    .map_or(0, number);
                start..start + 16
            });
        plant.data[damaged].fill(0x55);
        sandbox.write("in.glb", plant.glb());
        let run = sandbox
            .line("convert in.glb --to ala2 -o out")
            .refused(cause);
        assert_eq!(
            (run.stderr.lines().count(), sandbox.names("").len()),
            (1, 1)
        );
    }
}

#[test]
fn a_folder_exports_a_file_for_each() {
    let sandbox = Sandbox::new();
    sandbox.input("reed.glb").input("tip-turn.glb");
    sandbox
        .line("convert reed.glb --to x8pc -o models/reed.x8pc")
        .fine();
    sandbox
        .line("convert tip-turn.glb --to x8pc -o models/tip.x8pc")
        .fine();
    sandbox.line("export models -o exported").fine();
    assert_eq!(sandbox.names("exported"), ["reed.glb", "tip.glb"]);
    sandbox.line("export models/tip.x8pc -o alone.glb").fine();
    assert_eq!(sandbox.read("exported/tip.glb"), sandbox.read("alone.glb"));

    sandbox
        .line("convert reed.glb --to acl -o models/reed.acl")
        .fine();
    sandbox.write("models/broken.ala", "not a clip");
    sandbox.line("export models -o again").refused("broken.ala");
    assert_eq!(
        sandbox.names("again"),
        ["reed.acl.glb", "reed.x8pc.glb", "tip.glb"]
    );
}
