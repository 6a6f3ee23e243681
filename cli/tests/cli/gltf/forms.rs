//! The same animation as Blender and other tools write it gives the same result.

use super::robot::{FORMATS, Robot, motions};
use ossicle_encoders::glam::{DMat4, DQuat, DVec3};
use ossicle_test_support::gltf::{Channel, Gltf, number, quat};
use serde_json::{Value, json};
use std::f64::consts::FRAC_PI_2;
use std::sync::{LazyLock, Mutex, PoisonError};

/// Making the files takes longer than the tests do, so they take turns with one set.
static ROBOTS: LazyLock<Mutex<[Robot; 5]>> = LazyLock::new(|| Mutex::new(FORMATS.map(Robot::new)));

/// In `form`, an unedited export gives the original bytes, and an edit gives that edit alone.
pub fn gives_the_same_result(form: impl Fn(&mut Gltf)) {
    let robots = ROBOTS.lock().unwrap_or_else(PoisonError::into_inner);
    for (robot, format) in robots.iter().zip(FORMATS) {
        let mut gltf = robot.exported.clone();
        form(&mut gltf);
        let run = robot.import(&gltf, &[]).fine();
        assert!(robot.has_original_bytes(), "{format}: {run:?}");
    }

    let (robot, turn) = (&robots[0], DQuat::from_rotation_x(0.4));
    let (mut gltf, limb) = (robot.exported.clone(), robot.limb());
    gltf.turn(0, limb, turn);
    form(&mut gltf);
    robot.import(&gltf, &[]).fine();
    let (old, new) = (motions(&robot.original), motions(&robot.result));
    assert_eq!(old[1..], new[1..]);
    assert_eq!(old[0].frame_count(), new[0].frame_count());
    for bone in (0..old[0].bone_count()).filter(|&bone| bone != limb) {
        assert!(old[0].track(bone).eq(new[0].track(bone)), "bone {bone}");
    }
    for (old, new) in old[0].track(limb).zip(new[0].track(limb)) {
        let miss = (old.unit_rotation() * turn).angle_between(new.unit_rotation());
        assert!(miss < std::f64::consts::TAU / 4096.0, "{miss}");
    }
}

fn rename(items: &mut [Value], new_name: impl Fn(&str) -> String) {
    for item in items {
        item["name"] = new_name(item["name"].as_str().unwrap()).into();
    }
}

fn key_interval(channels: &[Channel]) -> f64 {
    let times = &channels[0].times;
    times[times.len() - 1] / (times.len() - 1) as f64
}

/// Gives every joint all three channels, with a key on every frame.
fn bake(gltf: &mut Gltf) {
    let rest = gltf.clone();
    gltf.edit_animations(|channels| {
        let times = channels[0].times.clone();
        for (node, path) in
            (rest.joints().into_iter()).flat_map(|n| [(n, "translation"), (n, "scale")])
        {
            if !channels.iter().any(|c| c.node == node && c.path == path) {
                channels.push(Channel::constant(node, path, &times, rest.rest(node, path)));
            }
        }
        channels
            .iter_mut()
            .for_each(|channel| resample(channel, &times));
    });
}

fn resample(channel: &mut Channel, times: &[f64]) {
    channel.values = times.iter().map(|&time| channel.at(time)).collect();
    channel.times = times.into();
}

/// Turns each joint's own axes by `aim(node)`, and nothing else.
fn reaim(gltf: &mut Gltf, aim: impl Fn(usize) -> DQuat) {
    let joints = gltf.joints();
    let mut parent_aims = vec![DQuat::IDENTITY; gltf.list("nodes").len()];
    for &joint in &joints {
        (gltf.children(joint).into_iter()).for_each(|child| parent_aims[child] = aim(joint));
    }
    gltf.change_values(|node, path, value| match path {
        "translation" => (parent_aims[node].inverse() * DVec3::from_slice(value))
            .to_array()
            .into(),
        "rotation" if joints.contains(&node) => {
            (parent_aims[node].inverse() * quat(value) * aim(node))
                .to_array()
                .into()
        }
        _ => value.into(),
    });
    let mut binds = gltf.floats(&gltf.json["skins"][0]["inverseBindMatrices"]);
    for (bind, &joint) in binds.iter_mut().zip(&joints) {
        let turned = DMat4::from_quat(aim(joint).inverse()) * DMat4::from_cols_slice(bind);
        *bind = turned.to_cols_array().into();
    }
    gltf.json["skins"][0]["inverseBindMatrices"] = gltf.add_floats(&binds).into();
}

#[test]
fn as_exported() {
    gives_the_same_result(|_| {});
}

#[test]
fn nodes_and_clips_reordered() {
    gives_the_same_result(|gltf| {
        let last = gltf.list("nodes").len() - 1;
        let renumber = |list: &mut Value| {
            let nodes = list.as_array_mut().unwrap().iter_mut();
            nodes.for_each(|node| *node = (last - number(node)).into());
        };
        gltf.edit_channels(|channel| channel.node = last - channel.node);
        let nodes = gltf.list("nodes").iter_mut();
        nodes
            .filter_map(|node| node.get_mut("children"))
            .for_each(renumber);
        renumber(&mut gltf.json["skins"][0]["joints"]);
        renumber(&mut gltf.json["scenes"][0]["nodes"]);
        gltf.list("nodes").reverse();
        gltf.list("animations").reverse();
    });
}

#[test]
fn wrapped_in_another_armature() {
    gives_the_same_result(|gltf| {
        let roots = gltf.json["scenes"][0]["nodes"].take();
        let wrapper = gltf.push("nodes", json!({"name": "Armature", "children": roots}));
        gltf.json["scenes"][0]["nodes"] = json!([wrapper]);
    });
}

#[test]
fn wrapped_in_an_armature_that_lies_on_its_back_in_centimetres() {
    gives_the_same_result(|gltf| {
        let (armature, tip) = (gltf.node("Armature"), DQuat::from_rotation_x(FRAC_PI_2));
        let roots = gltf.children(armature);
        gltf.change_values(|node, path, value| {
            let back = if roots.contains(&node) {
                tip.inverse()
            } else {
                DQuat::IDENTITY
            };
            match path {
                "translation" => (back * DVec3::from_slice(value) * 100.0).to_array().into(),
                "rotation" => (back * quat(value)).to_array().into(),
                _ => value.into(),
            }
        });
        gltf.json["nodes"][armature]["rotation"] = json!(tip.to_array());
        gltf.json["nodes"][armature]["scale"] = json!([0.01, 0.01, 0.01]);
    });
}

#[test]
fn the_armature_placed_elsewhere_in_the_scene() {
    gives_the_same_result(|gltf| {
        let armature = gltf.node("Armature");
        gltf.json["nodes"][armature]["translation"] = json!([3, 0, -1]);
        gltf.json["nodes"][armature]["rotation"] = json!(DQuat::from_rotation_y(0.7).to_array());
    });
}

#[test]
fn nodes_suffixed_as_copies() {
    gives_the_same_result(|gltf| rename(gltf.list("nodes"), |name| format!("{name}.001")));
}

#[test]
fn clips_renamed_with_a_prefix_and_suffixes() {
    gives_the_same_result(|gltf| {
        rename(gltf.list("animations"), |name| {
            format!("Armature|{name}_Armature.001")
        });
    });
}

#[test]
fn no_extras_and_another_generator() {
    gives_the_same_result(|gltf| {
        assert!(!gltf.json.to_string().contains("extras"));
        gltf.json["asset"] = json!({"version": "2.0"});
    });
}

#[test]
fn quaternion_signs_flipped() {
    gives_the_same_result(|gltf| {
        gltf.edit_channels(|channel| {
            let keys = channel.values.iter_mut().filter(|key| key.len() == 4);
            keys.step_by(2).flatten().for_each(|part| *part = -*part);
        });
    });
}

#[test]
fn step_keys() {
    gives_the_same_result(|gltf| gltf.edit_channels(|channel| channel.interpolation = "STEP"));
}

#[test]
fn cubic_spline_keys() {
    gives_the_same_result(|gltf| {
        gltf.edit_channels(|channel| {
            let with_tangents =
                |key: &Vec<f64>| [vec![0.3; key.len()], key.clone(), vec![-0.2; key.len()]];
            channel.values = channel.values.iter().flat_map(with_tangents).collect();
            channel.interpolation = "CUBICSPLINE";
        });
    });
}

#[test]
fn a_key_for_each_frame_of_a_24_fps_scene_from_frame_1() {
    gives_the_same_result(|gltf| {
        gltf.edit_animations(|channels| {
            let interval = key_interval(channels);
            let times = channels.iter_mut().flat_map(|channel| &mut channel.times);
            times.for_each(|time| *time = ((*time / interval).round() + 1.0) / 24.0);
        });
    });
}

#[test]
fn sampled_afresh_in_a_24_fps_scene_from_frame_1() {
    gives_the_same_result(|gltf| {
        gltf.edit_animations(|channels| {
            let last = (channels[0].times.last().unwrap() * 24.0) as u32;
            let times = Vec::from_iter((0..=last).map(|frame| f64::from(frame) / 24.0));
            for channel in channels {
                resample(channel, &times);
                channel
                    .times
                    .iter_mut()
                    .for_each(|time| *time += 1.0 / 24.0);
            }
        });
    });
}

#[test]
fn constant_channels_baked() {
    gives_the_same_result(bake);
}

#[test]
fn joints_with_no_channel_and_given_as_a_matrix() {
    gives_the_same_result(|gltf| {
        gltf.list("animations").truncate(1);
        let channels = gltf.channels(0);
        let still = |node: &usize| {
            let mut own = channels.iter().filter(|channel| channel.node == *node);
            own.all(|channel| channel.values.iter().all(|key| *key == channel.values[0]))
        };
        let still = Vec::from_iter(gltf.joints().into_iter().filter(still));
        assert!(!still.is_empty());
        for channel in channels.iter().filter(|c| still.contains(&c.node)) {
            gltf.json["nodes"][channel.node][&channel.path] = json!(channel.values[0]);
        }
        gltf.edit_animations(|channels| channels.retain(|channel| !still.contains(&channel.node)));
        for node in still {
            let matrix = gltf.local_matrix(node).to_cols_array();
            let (name, children) = (&gltf.json["nodes"][node]["name"], gltf.children(node));
            gltf.json["nodes"][node] =
                json!({"name": name, "children": children, "matrix": matrix});
        }
    });
}

#[test]
fn bone_axes_swapped() {
    let quarter_turn = |node: usize| DQuat::from_axis_angle(DVec3::AXES[node % 3], FRAC_PI_2);
    gives_the_same_result(|gltf| reaim(gltf, quarter_turn));
}

#[test]
fn bone_axes_aimed_anywhere() {
    let aim = |node: usize| DQuat::from_scaled_axis(DVec3::new(0.3, -0.2 * node as f64, 1.0));
    gives_the_same_result(|gltf| reaim(gltf, aim));
}

#[test]
fn bone_axes_aimed_with_no_skin_to_say_so() {
    gives_the_same_result(|gltf| {
        reaim(gltf, |node| DQuat::from_rotation_z(node as f64));
        gltf.list("skins").clear();
    });
}

#[test]
fn a_channel_with_no_target() {
    gives_the_same_result(|gltf| {
        let channels = gltf.json["animations"][0]["channels"]
            .as_array_mut()
            .unwrap();
        channels.insert(0, json!({"sampler": 0, "target": {"path": "rotation"}}));
    });
}
