//! Meshes in 16-bit integers, with each vertex in the spaces of its bones.

use crate::Result;
use crate::error::{Cause, ensure};
use ossicle::embedded::{self, Batch, Influence, Triangle};
use ossicle_encoders::glam::{DAffine3, DVec3};
use ossicle_encoders::{Rig, Vertex, bake_textures};
use std::collections::{BTreeMap, HashMap};

/// Vertices are numbered in 16 bits, and a batch counts them so.
const MOST_VERTICES: u64 = u16::MAX as u64;

/// The lists of an [`embedded::Mesh`]. Triangles keep the order of the input, and textures become their colours.
/// Those of a double-sided mesh are followed by their backs.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub(super) triangles: Vec<Triangle>,
    pub(super) positions: Vec<[i16; 3]>,
    pub(super) batches: Vec<Batch>,
    pub(super) influences: Vec<Influence>,
    pub(super) influence_batches: Vec<Batch>,
}

/// One bone's hold on a vertex.
#[derive(Clone, Copy)]
struct Hold {
    bone: u16,
    position: DVec3,
    weight: f64,
}

impl Mesh {
    /// `bones` has, for each bone of `rig`, the embedded bone's number and the matrix into its space.
    pub(super) fn new(
        meshes: &[ossicle_encoders::Mesh],
        rig: &Rig,
        bones: &[(usize, DAffine3)],
    ) -> Result<Self> {
        let bind = rig.to_model_space(&rig.rest_pose());
        let into_bone = Vec::from_iter(
            bind.iter()
                .zip(bones)
                .map(|(bind, &(bone, frame))| (bone as u16, frame * bind.inverse())),
        );
        // Corners that differ only in colour are one vertex.
        let (mut vertices, mut numbers, mut mesh) = (Vec::new(), HashMap::new(), Self::default());
        let mut corners = Vec::new();
        meshes.iter().try_for_each(|mesh| mesh.check(rig))?;
        for source in bake_textures(meshes).iter() {
            let backs = source.triangles.iter().filter(|_| source.is_double_sided);
            let backs = backs.map(|&[a, b, c]| [a, c, b]);
            for triangle in source.triangles.iter().copied().chain(backs) {
                let triangle = triangle.map(|corner| &source.vertices[corner as usize]);
                corners.push(triangle.map(|vertex| {
                    let key = (
                        vertex.position.to_array().map(f64::to_bits),
                        vertex.bones,
                        vertex.weights.map(f32::to_bits),
                    );
                    *numbers.entry(key).or_insert_with(|| {
                        vertices.push(holds(vertex, &into_bone));
                        vertices.len() - 1
                    })
                }));
                let bone = into_bone[triangle[0].main_bone()].0;
                mesh.triangles.push(Triangle {
                    corners: [0; 3],
                    colors: triangle.map(|it| packed(it.color)),
                    bone,
                });
            }
        }
        ensure!(!corners.is_empty(), Cause::NoMesh);
        ensure!(
            vertices.len() as u64 <= MOST_VERTICES,
            Cause::PastLimit(vertices.len() as u64, "vertices", MOST_VERTICES)
        );
        let numbers = mesh.add_vertices(&vertices)?;
        for (triangle, corners) in mesh.triangles.iter_mut().zip(corners) {
            triangle.corners = corners.map(|corner| numbers[corner]);
        }
        Ok(mesh)
    }

    /// Stores the vertices in batches by bone, and returns the number that each was given.
    fn add_vertices(&mut self, vertices: &[Vec<Hold>]) -> Result<Vec<u16>> {
        // A vertex's bones ascend, so one pass over the bones pulls it in the order of its shares.
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (vertex, holds) in vertices.iter().enumerate() {
            let mut sum = 0.0;
            for (rank, hold) in holds.iter().enumerate() {
                sum += hold.weight;
                groups.entry((rank > 0, hold.bone)).or_default().push((
                    vertex,
                    hold.position,
                    hold.weight / sum,
                ));
            }
        }
        let mut numbers = vec![0; vertices.len()];
        for ((is_influence, bone), group) in groups {
            let largest = group
                .iter()
                .map(|(_, position, _)| position.abs().max_element())
                .fold(0.0, f64::max);
            let fraction_bits = (f64::from(i16::MAX) / largest).log2().floor().min(16.0);
            ensure!(fraction_bits >= 0.0, Cause::PastFixedPoint);
            let batch = Batch {
                bone,
                len: group.len() as u16,
                fraction_bits: fraction_bits as u16,
            };
            if is_influence {
                &mut self.influence_batches
            } else {
                &mut self.batches
            }
            .push(batch);
            for (vertex, position, share) in group {
                let position = (position * fraction_bits.exp2())
                    .round()
                    .to_array()
                    .map(|part| part as i16);
                if is_influence {
                    let weight = (share * 65536.0).round() as u16;
                    self.influences.push(Influence {
                        position,
                        vertex: numbers[vertex],
                        weight,
                    });
                } else {
                    numbers[vertex] = self.positions.len() as u16;
                    self.positions.push(position);
                }
            }
        }
        Ok(numbers)
    }

    /// The mesh as the written source has it.
    pub fn view(&self) -> embedded::Mesh<'_> {
        embedded::Mesh::new(&self.triangles, &self.positions, &self.batches)
            .with_influences(&self.influences, &self.influence_batches)
    }

    /// The bone of each batch, and how far its furthest position is from that.
    pub(super) fn reaches(&self) -> Vec<(usize, f64)> {
        let mut positions = self
            .positions
            .iter()
            .chain(self.influences.iter().map(|it| &it.position));
        let reach = |batch: &Batch| {
            let lengths = positions
                .by_ref()
                .take(batch.len.into())
                .map(|it| DVec3::from(it.map(f64::from)).length());
            (
                batch.bone.into(),
                lengths.fold(0.0, f64::max) / f64::from(batch.fraction_bits).exp2(),
            )
        };
        self.batches
            .iter()
            .chain(&self.influence_batches)
            .map(reach)
            .collect()
    }

    pub(super) fn flash_bytes(&self) -> usize {
        let batches = size_of_val(&self.batches[..]) + size_of_val(&self.influence_batches[..]);
        size_of_val(&self.triangles[..])
            + size_of_val(&self.positions[..])
            + size_of_val(&self.influences[..])
            + batches
    }
}

/// The bones that move `vertex`, each once and in ascending order.
fn holds(vertex: &Vertex, into_bone: &[(u16, DAffine3)]) -> Vec<Hold> {
    let mut holds = BTreeMap::<u16, Hold>::new();
    for (source, weight) in vertex.bones.into_iter().zip(vertex.weights) {
        if weight > 0.0 || holds.is_empty() && usize::from(source) == vertex.main_bone() {
            let (bone, matrix) = into_bone[usize::from(source)];
            let hold = Hold {
                bone,
                position: matrix.transform_point3(vertex.position),
                weight: 0.0,
            };
            holds.entry(bone).or_insert(hold).weight += f64::from(weight).max(f64::MIN_POSITIVE);
        }
    }
    holds.into_values().collect()
}

/// The nearest colour of 5, 6 and 5 bits.
fn packed([red, green, blue]: [u8; 3]) -> u16 {
    let nearest = |value: u8, most: u16| (u16::from(value) * most + 127) / 255;
    nearest(red, 31) << 11 | nearest(green, 63) << 5 | nearest(blue, 31)
}
