//! Cutting skinned meshes into one rigid part for each node.

use super::nodes::Nodes;
use crate::ff7::Fault;
use crate::{Character, Error, Note, Trs};
use alloc::collections::BTreeMap;
use alloc::{vec, vec::Vec};
use glam::DVec3;

#[derive(Clone, Copy)]
pub(super) struct Corner {
    /// In the node's space.
    pub(super) position: DVec3,
    pub(super) color: [u8; 3],
}

/// Clockwise seen from outside, as both platforms store it.
pub(super) type Triangle = [Corner; 3];

/// For each triangle of the model, the bone with the largest share in its corners.
pub(super) fn owners(model: &Character) -> Vec<usize> {
    model.triangles().map(|triangle| triangle.owner()).collect()
}

pub(super) fn notes(model: &Character) -> Vec<Note> {
    let triangles = model.triangles().filter(|it| it.bends()).count();
    Vec::from_iter((triangles > 0).then_some(Note::MeshesMadeRigid { triangles }))
}

/// The triangles of each node, then those of the weapon if there is one.
pub(super) fn split(
    model: &Character,
    owners: &[usize],
    nodes: &Nodes,
    rest: &[Trs],
) -> Vec<Vec<Triangle>> {
    let numbers = nodes.bone_numbers();
    let has_weapon = numbers.contains(&nodes.nodes.len());
    let mut parts = vec![Vec::new(); nodes.nodes.len() + usize::from(has_weapon)];
    for (triangle, &bone) in model.triangles().zip(owners) {
        let [a, b, c] = triangle.0;
        let to_node = (rest[bone].rotation * nodes.aim(bone)).conjugate();
        parts[numbers[bone]].push([a, c, b].map(|vertex| Corner {
            position: to_node * (vertex.position - rest[bone].translation),
            color: vertex.color,
        }));
    }
    parts
}

/// The distinct vertices of a part, and each triangle's numbers among them.
pub(super) struct Indexed<V> {
    pub(super) vertices: Vec<V>,
    pub(super) triangles: Vec<[u16; 3]>,
}

impl<V: Copy + Ord> Indexed<V> {
    pub(super) fn new(
        part: &[Triangle],
        most_vertices: usize,
        vertex: impl Fn(&Corner) -> Result<V, Error>,
    ) -> Result<Self, Error> {
        let (mut vertices, mut numbers) = (Vec::new(), BTreeMap::new());
        let mut number = |corner| {
            let number = numbers.entry(vertex(corner)?).or_insert_with_key(|&new| {
                vertices.push(new);
                vertices.len() - 1
            });
            Ok::<_, Error>(*number as u16)
        };
        let triangles = (part.iter())
            .map(|[a, b, c]| Ok([number(a)?, number(b)?, number(c)?]))
            .collect::<Result<Vec<_>, Error>>()?;
        if vertices.len() > most_vertices || triangles.len() > usize::from(u16::MAX) {
            return Err(Fault::MeshTooLarge(most_vertices).into());
        }
        Ok(Self {
            vertices,
            triangles,
        })
    }
}
