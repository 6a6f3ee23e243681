//! The rigid part that hangs on each node.

use crate::character::RigidTriangle;
use crate::ff7::Fault;
use crate::{Authored, Error};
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

/// The triangles of each of `count` nodes, given each bone's number and frame among them.
pub(super) fn split(
    triangles: &[RigidTriangle],
    count: usize,
    to: &Authored,
) -> Vec<Vec<Triangle>> {
    let mut parts = vec![Vec::new(); count];
    for triangle in triangles {
        parts[to.bone_numbers[triangle.bone]].push([0, 2, 1].map(|corner| Corner {
            position: to.bone_frames[triangle.bone].transform_point3(triangle.corners[corner]),
            color: triangle.colors[corner],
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
