//! Random rigs and motions, as `.glb` files.

use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_test_support::gltf::{Channel, Gltf, quat};
use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;
use serde_json::json;
use std::f64::consts::TAU;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keys {
    Linear,
    /// Linear, with other keys left out of each channel.
    Thinned,
    Step,
    /// With much of the motion in the tangents.
    Spline,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Seam {
    Once,
    /// The last key repeats the first.
    Closed,
    /// The key after the last would repeat the first.
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rig {
    /// The bones rotate and the root travels, which every format can store.
    Rigid,
    /// All the bones travel.
    Sliding,
    /// They also change scale, unevenly.
    Stretching,
    /// Rigid, under a node that never moves and is unevenly scaled.
    Squeezed,
}

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub keys: Keys,
    pub seam: Seam,
    pub rig: Rig,
    pub rate: f64,
}

/// The nodes that come before the bones: the holder, and the one with the mesh.
const FIRST_BONE: usize = 2;

impl Recipe {
    /// A skinned tree of bones about a metre across, with one animation of about a second.
    pub fn make(self, random: &mut TestRng) -> Gltf {
        let mut gltf = self.rig(random);
        let intervals = (self.rate * random.random_range(0.6..1.4)).round().max(3.0);
        let times = Vec::from_iter((0..=intervals as u32).map(|key| f64::from(key) / self.rate));
        let lap = match self.seam {
            Seam::Once => 2.7 * intervals,
            Seam::Closed => intervals,
            Seam::Open => intervals + 1.0,
        };
        let mut channels = Vec::new();
        for node in gltf.joints() {
            let paths: &[&str] = match self.rig {
                Rig::Stretching => &["rotation", "translation", "scale"],
                Rig::Rigid | Rig::Squeezed if node > FIRST_BONE => &["rotation"],
                _ => &["rotation", "translation"],
            };
            for path in paths {
                let rest = Channel::constant(node, path, &times, gltf.rest(node, path));
                channels.push(self.animate(rest, lap / self.rate, random));
            }
        }
        gltf.json["animations"] = json!([{"name": "sway", "channels": []}]);
        gltf.edit_animation(0, |none| *none = channels);
        gltf
    }

    fn rig(self, random: &mut TestRng) -> Gltf {
        let scale = if self.rig == Rig::Squeezed {
            [0.6, 1.0, 1.2]
        } else {
            [1.0; 3]
        };
        let bones = FIRST_BONE..FIRST_BONE + random.random_range(2..=6);
        let mut gltf = Gltf::new(json!({
            "scenes": [{"nodes": [0, 1]}],
            "nodes": [
                {"name": "holder", "scale": scale, "rotation": rotation(random).to_array()},
                {"name": "skin", "mesh": 0, "skin": 0},
            ],
        }));
        for node in bones.clone() {
            let parent = match node {
                FIRST_BONE => 0,
                _ => random.random_range(FIRST_BONE.max(node - 2)..node),
            };
            let offset = vector(random).normalize() * random.random_range(0.15..0.35);
            let bone = json!({"name": format!("joint{node}"), "translation": offset.to_array(),
                "rotation": rotation(random).to_array()});
            gltf.push("nodes", bone);
            gltf.json["nodes"][parent]["children"] =
                [gltf.children(parent), vec![node]].concat().into();
        }

        // A triangle on each bone.
        let bind = gltf.world(&[], 0.0).split_off(FIRST_BONE);
        let (mut inverses, mut positions, mut joints) = (Vec::new(), Vec::new(), Vec::new());
        for (joint, bone) in bind.iter().enumerate() {
            inverses.push(bone.inverse().to_cols_array().into());
            for axis in DVec3::AXES {
                positions.push(bone.transform_point3(0.05 * axis).to_array().into());
                joints.extend([joint as u8, 0, 0, 0]);
            }
        }
        let joints = json!({"bufferView": gltf.add_view(&joints), "componentType": 5121,
            "count": positions.len(), "type": "VEC4"});
        gltf.json["meshes"] = json!([{"primitives": [{"attributes": {
            "POSITION": gltf.add_floats(&positions),
            "JOINTS_0": gltf.push("accessors", joints),
            "WEIGHTS_0": gltf.add_floats(&vec![vec![1.0, 0.0, 0.0, 0.0]; positions.len()]),
        }}]}]);
        let inverses = gltf.add_floats(&inverses);
        gltf.json["skins"] =
            json!([{"joints": Vec::from_iter(bones), "inverseBindMatrices": inverses}]);
        gltf
    }

    /// Swings a constant `channel` to and fro, once in `lap` seconds.
    fn animate(self, mut channel: Channel, lap: f64, random: &mut TestRng) -> Channel {
        let (reach, phases) = (vector(random), TAU * vector(random));
        if self.keys == Keys::Thinned {
            let ends = [0.0, channel.times[channel.times.len() - 1]];
            (channel.times).retain(|time| ends.contains(time) || random.random_bool(0.4));
        }
        let rest = channel.values.swap_remove(0);
        let value = |time: &f64| -> Vec<f64> {
            let swing = reach * (phases + TAU * time / lap).map(f64::sin);
            match channel.path.as_str() {
                "rotation" => (quat(&rest) * DQuat::from_scaled_axis(0.5 * swing))
                    .to_array()
                    .into(),
                "translation" => (DVec3::from_slice(&rest) + 0.08 * swing).to_array().into(),
                _ => (1.0 + 0.25 * swing).to_array().into(),
            }
        };
        channel.values = channel.times.iter().map(value).collect();
        match self.keys {
            Keys::Linear | Keys::Thinned => {}
            Keys::Step => channel.interpolation = "STEP",
            Keys::Spline => {
                channel.interpolation = "CUBICSPLINE";
                let mut tangent =
                    || Vec::from_iter(rest.iter().map(|_| random.random_range(-0.6..0.6)));
                let keys = channel.values.into_iter();
                channel.values = keys
                    .flat_map(|value| [tangent(), value, tangent()])
                    .collect();
            }
        }
        channel
    }
}

fn vector(random: &mut TestRng) -> DVec3 {
    [(); 3].map(|()| random.random_range(-1.0..1.0)).into()
}

fn rotation(random: &mut TestRng) -> DQuat {
    DQuat::from_scaled_axis(2.0 * vector(random))
}
