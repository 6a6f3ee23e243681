//! A `.glb` file taken apart, to be rewritten as other tools would. It shares no code with the product.

use ossicle_encoders::glam::{DMat4, DQuat, DVec3};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub data: Vec<u8>,
}

/// One channel, with its sampler's content.
#[derive(Clone)]
pub struct Channel {
    pub node: usize,
    pub path: String,
    pub interpolation: &'static str,
    pub times: Vec<f64>,
    pub values: Vec<Vec<f64>>,
}

pub fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

pub fn quat(values: &[f64]) -> DQuat {
    DQuat::from_slice(values)
}

impl Gltf {
    pub fn parse(glb: &[u8]) -> Self {
        let json_len = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
        Self {
            json: serde_json::from_slice(&glb[20..20 + json_len]).unwrap(),
            data: glb[28 + json_len..].into(),
        }
    }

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

    pub fn list(&mut self, name: &str) -> &mut Vec<Value> {
        self.json[name].as_array_mut().unwrap()
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        self.list(list).push(item);
        self.list(list).len() - 1
    }

    pub fn node(&self, name: &str) -> usize {
        let mut nodes = self.json["nodes"].as_array().unwrap().iter();
        nodes.position(|node| node["name"] == name).unwrap()
    }

    pub fn joints(&self) -> Vec<usize> {
        serde_json::from_value(self.json["skins"][0]["joints"].clone()).unwrap()
    }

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

    pub fn local_matrix(&self, node: usize) -> DMat4 {
        DMat4::from_scale_rotation_translation(
            DVec3::from_slice(&self.rest(node, "scale")),
            quat(&self.rest(node, "rotation")),
            DVec3::from_slice(&self.rest(node, "translation")),
        )
    }

    /// The elements of a tightly packed float accessor.
    pub fn floats(&self, accessor: &Value) -> Vec<Vec<f64>> {
        let accessor = &self.json["accessors"][number(accessor)];
        let view = &self.json["bufferViews"][number(&accessor["bufferView"])];
        let bytes = &self.data[number(&view["byteOffset"])..][..number(&view["byteLength"])];
        let floats = bytes.as_chunks().0.iter();
        let floats: Vec<_> = floats
            .map(|&float| f32::from_le_bytes(float).into())
            .collect();
        let elements = floats.chunks(floats.len() / number(&accessor["count"]));
        elements.map(Vec::from).collect()
    }

    pub fn add_view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len()});
        self.data.extend(bytes);
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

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

    pub fn channels(&self, animation: usize) -> Vec<Channel> {
        let animation = &self.json["animations"][animation];
        let read = |channel: &Value| {
            let sampler = &animation["samplers"][number(&channel["sampler"])];
            Channel {
                node: number(&channel["target"]["node"]),
                path: channel["target"]["path"].as_str().unwrap().into(),
                interpolation: if sampler["interpolation"] == "STEP" {
                    "STEP"
                } else {
                    "LINEAR"
                },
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

    pub fn edit_animations(&mut self, mut edit: impl FnMut(&mut Vec<Channel>)) {
        for animation in 0..self.list("animations").len() {
            self.edit_animation(animation, &mut edit);
        }
    }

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

pub fn find<'a>(channels: &'a mut [Channel], node: usize, path: &str) -> &'a mut Channel {
    let mut channels = channels.iter_mut();
    channels
        .find(|channel| channel.node == node && channel.path == path)
        .unwrap()
}

impl Channel {
    pub fn constant(node: usize, path: &str, times: &[f64], value: Vec<f64>) -> Self {
        Self {
            node,
            path: path.into(),
            interpolation: "LINEAR",
            times: times.into(),
            values: vec![value; times.len()],
        }
    }

    /// The value at `time`, as the specification defines it for STEP and LINEAR.
    pub fn at(&self, time: f64) -> Vec<f64> {
        let next = self.times.partition_point(|&key| key <= time).max(1);
        let from = &self.values[next - 1];
        let Some(to) = self
            .values
            .get(next)
            .filter(|_| self.interpolation == "LINEAR")
        else {
            return from.clone();
        };
        let weight = (time - self.times[next - 1]) / (self.times[next] - self.times[next - 1]);
        match from.len() {
            4 => quat(from).slerp(quat(to), weight).to_array().into(),
            _ => (from.iter().zip(to).map(|(a, b)| a + (b - a) * weight)).collect(),
        }
    }
}
