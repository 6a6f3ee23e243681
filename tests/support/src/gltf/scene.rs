//! Where the nodes and the vertices are.

use super::{Channel, Gltf, items, number, quat};
use glam::{DMat4, DVec3};
use serde_json::Value;
use std::iter;

/// Each of the `local` matrices behind all of its ancestors'. Parents may follow their children.
pub(crate) fn compose(parents: &[Option<usize>], local: &[DMat4]) -> Vec<DMat4> {
    let world = |node| {
        let chain = iter::successors(Some(node), |&node| parents[node]);
        chain.fold(DMat4::IDENTITY, |below, node| local[node] * below)
    };
    (0..local.len()).map(world).collect()
}

impl Gltf {
    /// The node relative to its parent, as the file has it.
    pub fn local_matrix(&self, node: usize) -> DMat4 {
        self.posed(node, &[], 0.0)
    }

    fn posed(&self, node: usize, channels: &[Channel], time: f64) -> DMat4 {
        if let Some(matrix) = self.json["nodes"][node].get("matrix") {
            return DMat4::from_cols_array(&serde_json::from_value(matrix.clone()).unwrap());
        }
        let value = |path: &str| {
            let channel = (channels.iter()).find(|it| it.node == node && it.path == path);
            channel.map_or_else(|| self.rest(node, path), |channel| channel.at(time))
        };
        DMat4::from_scale_rotation_translation(
            DVec3::from_slice(&value("scale")),
            quat(&value("rotation")).normalize(),
            DVec3::from_slice(&value("translation")),
        )
    }

    /// Each node's parent.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let mut parents = vec![None; items(&self.json["nodes"]).len()];
        for node in 0..parents.len() {
            for child in self.children(node) {
                parents[child] = Some(node);
            }
        }
        parents
    }

    /// Each node in the scene's space, `time` seconds into the animation that has these `channels`.
    pub fn world(&self, channels: &[Channel], time: f64) -> Vec<DMat4> {
        let parents = self.parents();
        let local = (0..parents.len()).map(|node| self.posed(node, channels, time));
        compose(&parents, &Vec::from_iter(local))
    }

    /// The vertices of the default scene, node by node, when the nodes are at `world`.
    pub fn vertices(&self, world: &[DMat4]) -> Vec<DVec3> {
        let parts = self.parts(world).into_iter();
        parts
            .flat_map(|(_, vertices)| vertices)
            .map(|(point, _)| point)
            .collect()
    }

    /// Its triangles, each counter-clockwise as seen from its front. All primitives must be lists.
    pub fn triangles(&self, world: &[DMat4]) -> Vec<[DVec3; 3]> {
        let mut triangles = Vec::new();
        for (part, vertices) in self.parts(world) {
            let corners: Vec<_> = match part.get("indices") {
                Some(indices) => self
                    .floats(indices)
                    .iter()
                    .map(|it| vertices[it[0] as usize])
                    .collect(),
                None => vertices,
            };
            for &[(a, is_mirrored), (b, _), (c, _)] in corners.as_chunks().0 {
                triangles.push(if is_mirrored { [a, c, b] } else { [a, b, c] });
            }
        }
        triangles
    }

    /// Each primitive with its vertices, and whether each of those is mirrored.
    fn parts(&self, world: &[DMat4]) -> Vec<(&Value, Vec<(DVec3, bool)>)> {
        let scene = &self.json["scenes"][self.json.get("scene").map_or(0, number)];
        let mut nodes = Vec::from_iter(items(&scene["nodes"]).iter().map(number));
        let mut parts = Vec::new();
        while let Some(index) = nodes.pop() {
            nodes.extend(self.children(index));
            let node = &self.json["nodes"][index];
            let Some(mesh) = node.get("mesh").map(|it| &self.json["meshes"][number(it)]) else {
                continue;
            };
            let morphs = items(node.get("weights").unwrap_or(&mesh["weights"]));
            for part in items(&mesh["primitives"]) {
                let positions = self.positions(part, morphs);
                let matrices = match node.get("skin") {
                    // A skinned mesh does not follow its own node.
                    Some(skin) => self.skinning(number(skin), part, world, positions.len()),
                    None => vec![world[index]; positions.len()],
                };
                let placed = matrices.iter().zip(positions);
                let place = |(matrix, point): (&DMat4, _)| {
                    (matrix.transform_point3(point), matrix.determinant() < 0.0)
                };
                parts.push((part, placed.map(place).collect()));
            }
        }
        parts
    }

    /// With the morph targets at their default `weights`.
    fn positions(&self, part: &Value, weights: &[Value]) -> Vec<DVec3> {
        let points = |accessor| {
            self.floats(accessor)
                .into_iter()
                .map(|it| DVec3::from_slice(&it))
        };
        let mut positions = Vec::from_iter(points(&part["attributes"]["POSITION"]));
        for (target, weight) in items(&part["targets"]).iter().zip(weights) {
            let offsets = target.get("POSITION").into_iter().flat_map(points);
            for (position, offset) in positions.iter_mut().zip(offsets) {
                *position += offset * weight.as_f64().unwrap();
            }
        }
        positions
    }

    /// The matrix of each of the `count` vertices of `part`.
    fn skinning(&self, skin: usize, part: &Value, world: &[DMat4], count: usize) -> Vec<DMat4> {
        let skin = &self.json["skins"][skin];
        let inverses = skin.get("inverseBindMatrices").map(|it| self.floats(it));
        let matrix = |joint: usize| {
            let inverse = inverses
                .as_ref()
                .map(|it| DMat4::from_cols_slice(&it[joint]));
            world[number(&skin["joints"][joint])] * inverse.unwrap_or_default()
        };
        let set = |set| {
            let attribute =
                |name| Some(self.floats(part["attributes"].get(format!("{name}_{set}"))?));
            attribute("JOINTS").zip(attribute("WEIGHTS"))
        };
        let mut matrices = vec![DMat4::ZERO; count];
        for (joints, weights) in (0..).map_while(set) {
            for (vertex, sum) in matrices.iter_mut().enumerate() {
                for (&joint, &weight) in joints[vertex].iter().zip(&weights[vertex]) {
                    *sum += matrix(joint as usize) * weight;
                }
            }
        }
        matrices
    }
}
