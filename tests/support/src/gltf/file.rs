//! Taking a file apart, changing it, and putting it together.

use super::{Channel, find, number, quat};
use glam::DQuat;
use serde_json::{Value, json};

/// A file with one buffer.
#[derive(Clone)]
pub struct Gltf {
    /// The document.
    pub json: Value,
    /// The buffer.
    pub data: Vec<u8>,
}

impl Gltf {
    /// A file with the nodes, scenes and so on of `json`, and no data yet.
    pub fn new(mut json: Value) -> Self {
        json["asset"] = json!({"version": "2.0"});
        json["buffers"] = json!([{}]);
        (json["bufferViews"], json["accessors"]) = (json!([]), json!([]));
        let data = Vec::new();
        Self { json, data }
    }

    /// Reads a `.glb` file.
    pub fn parse(glb: &[u8]) -> Self {
        let json_len = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        Self {
            json: serde_json::from_slice(&glb[20..20 + json_len]).unwrap(),
            data: glb[28 + json_len..].into(),
        }
    }

    /// As a `.glb` file.
    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"][0]["byteLength"] = self.data.len().into();
        let mut text = serde_json::to_vec(&json).unwrap();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let (text_len, data_len) = (text.len(), self.data.len());
        let header = [
            *b"glTF",
            word(2),
            word(28 + text_len + data_len),
            word(text_len),
            *b"JSON",
        ];
        [
            header.as_flattened(),
            &text,
            &word(data_len),
            b"BIN\0",
            &self.data,
        ]
        .concat()
    }

    /// As a `.gltf` file whose buffer is at `uri`.
    pub fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0] = json!({"uri": uri, "byteLength": self.data.len()});
        serde_json::to_string_pretty(&json).unwrap()
    }

    /// One of the arrays at the top of the document.
    pub fn list(&mut self, name: &str) -> &mut Vec<Value> {
        self.json[name].as_array_mut().unwrap()
    }

    /// Adds to one of those arrays, and gives the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        self.list(list).push(item);
        self.list(list).len() - 1
    }

    /// The index of the node with this name.
    pub fn node(&self, name: &str) -> usize {
        let mut nodes = self.json["nodes"].as_array().unwrap().iter();
        nodes.position(|node| node["name"] == name).unwrap()
    }

    /// The first skin's nodes.
    pub fn joints(&self) -> Vec<usize> {
        serde_json::from_value(self.json["skins"][0]["joints"].clone()).unwrap()
    }

    /// The node's children.
    pub fn children(&self, node: usize) -> Vec<usize> {
        serde_json::from_value(self.json["nodes"][node]["children"].clone()).unwrap_or_default()
    }

    /// The node's own value for a channel.
    pub fn rest(&self, node: usize, path: &str) -> Vec<f64> {
        let default = match path {
            "translation" => vec![0.0; 3],
            "rotation" => vec![0.0, 0.0, 0.0, 1.0],
            _ => vec![1.0; 3],
        };
        serde_json::from_value(self.json["nodes"][node][path].clone()).unwrap_or(default)
    }

    /// Gives the index of a new buffer view.
    pub fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// Gives the index of a new accessor.
    pub fn add_floats(&mut self, elements: &[Vec<f64>]) -> usize {
        let floats = elements.iter().flatten();
        let view = self.add_view(&Vec::from_iter(
            floats.flat_map(|&v| (v as f32).to_le_bytes()),
        ));
        let shape = match elements[0].len() {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            width => format!("VEC{width}"),
        };
        let count = elements.len();
        let accessor =
            json!({"bufferView": view, "componentType": 5126, "count": count, "type": shape});
        self.push("accessors", accessor)
    }

    /// The curves of one animation.
    pub fn channels(&self, animation: usize) -> Vec<Channel> {
        let animation = &self.json["animations"][animation];
        let read = |channel: &Value| {
            let sampler = &animation["samplers"][number(&channel["sampler"])];
            Channel {
                node: number(&channel["target"]["node"]),
                path: channel["target"]["path"].as_str().unwrap().into(),
                interpolation: (["STEP", "CUBICSPLINE"].into_iter())
                    .find(|&kind| sampler["interpolation"] == kind)
                    .unwrap_or("LINEAR"),
                times: self.floats(&sampler["input"]).concat(),
                values: self.floats(&sampler["output"]),
            }
        };
        animation["channels"]
            .as_array()
            .unwrap()
            .iter()
            .map(read)
            .collect()
    }

    /// Replaces the curves of one animation.
    pub fn edit_animation(&mut self, animation: usize, edit: impl FnOnce(&mut Vec<Channel>)) {
        let mut channels = self.channels(animation);
        edit(&mut channels);
        let (mut samplers, mut targets) = (Vec::new(), Vec::new());
        for (sampler, channel) in channels.iter().enumerate() {
            let input = self.add_floats(&Vec::from_iter(channel.times.iter().map(|&t| vec![t])));
            let output = self.add_floats(&channel.values);
            let Channel {
                node,
                path,
                interpolation,
                ..
            } = channel;
            samplers
                .push(json!({"input": input, "output": output, "interpolation": interpolation}));
            targets.push(json!({"sampler": sampler, "target": {"node": node, "path": path}}));
        }
        self.json["animations"][animation]["samplers"] = samplers.into();
        self.json["animations"][animation]["channels"] = targets.into();
    }

    /// Replaces the curves of each animation.
    pub fn edit_animations(&mut self, mut edit: impl FnMut(&mut Vec<Channel>)) {
        for animation in 0..self.list("animations").len() {
            self.edit_animation(animation, &mut edit);
        }
    }

    /// Changes each curve of each animation.
    pub fn edit_channels(&mut self, mut edit: impl FnMut(&mut Channel)) {
        self.edit_animations(|channels| channels.iter_mut().for_each(&mut edit));
    }

    /// Changes the rest values and keys of all nodes alike: `change(node, path, value)`.
    pub fn change_values(&mut self, change: impl Fn(usize, &str, &[f64]) -> Vec<f64>) {
        for node in 0..self.list("nodes").len() {
            for path in ["translation", "rotation", "scale"] {
                self.json["nodes"][node][path] = change(node, path, &self.rest(node, path)).into();
            }
        }
        self.edit_channels(
            |Channel {
                 node, path, values, ..
             }| {
                values
                    .iter_mut()
                    .for_each(|value| *value = change(*node, path, value));
            },
        );
    }

    /// Turns `node` by `turn`, about its own axes, on every key of `animation`.
    pub fn turn(&mut self, animation: usize, node: usize, turn: DQuat) {
        self.edit_animation(animation, |channels| {
            for value in &mut find(channels, node, "rotation").values {
                *value = (quat(value) * turn).to_array().into();
            }
        });
    }
}
