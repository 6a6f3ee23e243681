//! Meshes, in the space of the scene at the bind pose.

use super::accessor::Accessors;
use super::primitive::{Arrays, has_faces};
use super::schema::{self, Material, Node, Primitive, Whole, item};
use super::weights::{Shares, Weights};
use super::{Asset, sides, texture};
use crate::error::Within;
use crate::gltf::color;
use crate::textures::Images;
use crate::{Note, Result, Textures, limits};
use ossicle_encoders::glam::{DAffine3, DVec3};
use ossicle_encoders::{Mesh, Texture, Vertex};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The share of the meshes' reach by which a vertex's joints may disagree on its place unremarked.
const BINDING_SLACK: f64 = 1e-3;

/// A bone, and the matrix that takes a stored vertex to where that bone holds it at rest.
type Binding = (u16, DAffine3);

struct Reader<'a> {
    asset: &'a Asset,
    accessors: Accessors<'a>,
    images: Images<Option<usize>>,
    vertex_count: u64,
    triangle_count: u64,
    /// The kinds of thing that were left out.
    left_out: BTreeSet<&'static str>,
    unweighted: usize,
    /// The most by which a vertex's joints disagree on its place.
    disagreement: f64,
}

/// The meshes of the default scene. `nodes` has the binding of each node.
pub(super) fn read_all(
    asset: &Asset,
    nodes: &[Binding],
    textures: Textures,
    notes: &mut Vec<Note>,
) -> Result<Vec<Mesh>> {
    let bind = |&(node, inverse): &(usize, DAffine3)| (nodes[node].0, nodes[node].1 * inverse);
    let skins = Vec::from_iter(
        asset
            .skins
            .iter()
            .map(|joints| Vec::from_iter(joints.iter().map(bind))),
    );
    let mut instances = Vec::new();
    for (number, node) in asset.root.nodes.iter().enumerate() {
        let is_seen = asset.in_scene[number]
            && (node.skin.is_some() || nodes[number].1.matrix3.determinant() != 0.0);
        if let Some(mesh) = node.mesh.filter(|_| is_seen) {
            let joints = match node.skin {
                Some(skin) => item(&skins, skin, "skin")?,
                None => &nodes[number..=number],
            };
            instances.push((
                mesh.0,
                item(&asset.root.meshes, mesh, "mesh")?,
                node,
                joints,
            ));
        }
    }
    check_vertex_count(asset, instances.iter().map(|&(_, mesh, ..)| mesh))?;
    let mut reader = Reader {
        asset,
        accessors: Accessors::new(&asset.root, &asset.buffers),
        images: Images::new(textures),
        vertex_count: 0,
        triangle_count: 0,
        left_out: BTreeSet::new(),
        unweighted: 0,
        disagreement: 0.0,
    };
    let mut meshes = Vec::new();
    for (number, mesh, node, joints) in instances {
        meshes.extend(
            reader
                .mesh(mesh, node, joints)
                .within(format_args!("mesh {number}"))?,
        );
    }
    meshes.retain(|mesh| !mesh.triangles.is_empty());
    let vertices = meshes.iter().flat_map(|mesh| &mesh.vertices);
    let reach = vertices.fold(0.0, |reach, vertex| vertex.position.length().max(reach));
    notes.extend(reader.images.notes());
    notes.extend(reader.left_out.into_iter().map(Note::LeftOut));
    notes.extend((reader.unweighted > 0).then_some(Note::Unweighted(reader.unweighted)));
    notes.extend(
        (reader.disagreement > BINDING_SLACK * reach)
            .then_some(Note::BindPosesDiffer(reader.disagreement)),
    );
    Ok(meshes)
}

/// Adds up what `meshes` claim, before any is read. A primitive counts as at least one vertex.
fn check_vertex_count<'a>(
    asset: &Asset,
    meshes: impl Iterator<Item = &'a schema::Mesh>,
) -> Result<()> {
    let mut total = 0_u64;
    for primitive in meshes.flat_map(|mesh| &mesh.primitives) {
        let positions = primitive.attributes.get("POSITION");
        let positions = positions.and_then(|number| asset.root.accessors.get(number.0));
        total = total.saturating_add(positions.map_or(1, |it| it.count.0.max(1) as u64));
        limits::VERTICES.check(total)?;
    }
    Ok(())
}

/// A mesh for each texture. `materials` has, for each triangle, its key in `textures` or none.
fn split(
    whole: Mesh,
    materials: &[Option<usize>],
    textures: &HashMap<usize, Texture>,
) -> Vec<Mesh> {
    if textures.is_empty() {
        return vec![whole];
    }
    let (mut meshes, mut numbers) = (BTreeMap::new(), vec![None; whole.vertices.len()]);
    for (corners, &material) in whole.triangles.iter().zip(materials) {
        let mesh = meshes.entry(material).or_insert_with(|| Mesh {
            texture: material.map(|material| textures[&material].clone()),
            ..Mesh::named(&whole.name)
        });
        // No vertex is in two primitives.
        let corners = corners.map(|corner| {
            *numbers[corner as usize].get_or_insert_with(|| {
                mesh.vertices.push(whole.vertices[corner as usize]);
                mesh.vertices.len() as u32 - 1
            })
        });
        mesh.triangles.push(corners);
    }
    meshes.into_values().collect()
}

impl<'a> Reader<'a> {
    /// `joints` are those of the node's skin, or the node alone.
    fn mesh(
        &mut self,
        stored: &'a schema::Mesh,
        node: &Node,
        joints: &[Binding],
    ) -> Result<Vec<Mesh>> {
        let (mut materials, mut textures) = (Vec::new(), HashMap::new());
        let mut mesh = Mesh {
            name: stored.name.clone().unwrap_or_default(),
            ..Mesh::default()
        };
        let (shape_weights, mut is_double_sided) =
            (node.weights.as_ref().unwrap_or(&stored.weights), Vec::new());
        for primitive in stored
            .primitives
            .iter()
            .filter(|it| it.attributes.contains_key("POSITION"))
        {
            if !has_faces(primitive) {
                self.left_out.insert("points and lines");
                continue;
            }
            let material = primitive
                .material
                .map(|number| item(&self.asset.root.materials, number, "material"));
            let material = material.transpose()?;
            let part = self.primitive(
                primitive,
                material,
                shape_weights,
                node.skin.is_some(),
                joints,
            )?;
            let first = mesh.vertices.len() as u32;
            (mesh.triangles).extend(
                part.triangles
                    .iter()
                    .map(|corners| corners.map(|corner| first + corner)),
            );
            mesh.vertices.extend(part.vertices);
            let textured = primitive.material.map(|number| number.0).zip(part.texture);
            materials.resize(
                mesh.triangles.len(),
                textured.as_ref().map(|&(number, _)| number),
            );
            textures.extend(textured);
            is_double_sided.resize(
                mesh.triangles.len(),
                material.is_some_and(|it| it.double_sided),
            );
        }
        for front in sides::add_backs(&mut mesh, &is_double_sided) {
            materials.push(materials[front]);
        }
        Ok(split(mesh, &materials, &textures))
    }

    fn primitive(
        &mut self,
        stored: &'a Primitive,
        material: Option<&Material>,
        shape_weights: &[f32],
        is_skinned: bool,
        joints: &[Binding],
    ) -> Result<Mesh> {
        let mut arrays = Arrays::new(self.asset, stored, &mut self.accessors)?;
        let (positions, mut triangles) = (arrays.positions(shape_weights)?, arrays.triangles()?);
        self.vertex_count += positions.len() as u64;
        self.triangle_count += triangles.len() as u64;
        limits::VERTICES.check(self.vertex_count)?;
        limits::TRIANGLES.check(self.triangle_count)?;

        let surface = material.map(|material| &material.pbr_metallic_roughness);
        let texture = material.map(|it| texture::of(self.asset, it, &mut self.images));
        let texture = texture.transpose()?.flatten();
        let used = surface.and_then(|it| it.base_color_texture.as_ref());
        let mut uvs = Vec::new();
        if let Some((name, matrix)) = used.filter(|_| texture.is_some()).map(texture::coordinates) {
            let stored = arrays.any::<2>(&name, &["VEC2"])?.unwrap_or_default();
            uvs.extend(
                stored
                    .into_iter()
                    .map(|uv| matrix.transform_point2(uv.into())),
            );
        }
        let tint = surface
            .and_then(|it| it.base_color_factor)
            .unwrap_or([1.0; 4]);
        let colors = arrays.finite::<4>("COLOR_0", &["VEC3", "VEC4"])?;
        let color = |vertex: usize| {
            let linear = colors.as_ref().map_or([1.0; 4], |colors| colors[vertex]);
            [0, 1, 2].map(|c| color::to_srgb(f64::from(linear[c]) * tint[c]))
        };
        let weights = is_skinned.then(|| Weights::read(&mut arrays, positions.len(), &triangles));
        let weights = weights.transpose()?;
        if let Some(weights) = &weights {
            self.unweighted += weights.unweighted;
            (self.left_out).extend(
                weights
                    .is_cut
                    .then_some("bone weights past a vertex's heaviest four"),
            );
        }
        let shares = |vertex: usize| {
            weights
                .as_ref()
                .map_or(Weights::FIRST_JOINT, |it| it.shares[vertex])
        };
        let mut vertices = Vec::with_capacity(positions.len());
        for (vertex, &point) in positions.iter().enumerate() {
            let uv = uvs.get(vertex).copied().filter(|uv| uv.is_finite());
            vertices.push(Vertex {
                uv: uv.unwrap_or_default().into(),
                ..self.bound(point, color(vertex), shares(vertex), joints)?
            });
        }
        for corners in &mut triangles {
            let (joint, _) = shares(corners[0] as usize)[0];
            if joints[joint].1.matrix3.determinant() < 0.0 {
                corners.swap(1, 2);
            }
        }
        Ok(Mesh {
            vertices,
            triangles,
            texture,
            ..Mesh::default()
        })
    }

    fn bound(
        &mut self,
        point: DVec3,
        color: [u8; 3],
        shares: Shares,
        joints: &[Binding],
    ) -> Result<Vertex> {
        let mut vertex = Vertex::rigid(DVec3::ZERO, color, 0);
        let (mut places, mut total) = ([DVec3::ZERO; 4], 0.0);
        for (slot, (joint, weight)) in shares
            .into_iter()
            .enumerate()
            .filter(|(_, share)| share.1 > 0.0)
        {
            let &(bone, matrix) = item(joints, Whole(joint), "joint")?;
            (vertex.bones[slot], vertex.weights[slot], places[slot]) =
                (bone, weight, matrix.transform_point3(point));
            vertex.position += places[slot] * f64::from(weight);
            total += f64::from(weight);
            self.disagreement = self
                .disagreement
                .max(places[slot].distance(places[0]) * f64::from(weight));
        }
        vertex.position /= total;
        Ok(vertex)
    }
}
