//! Meshes, in the space of the scene at its rest pose.

use super::Asset;
use super::accessor::Accessors;
use super::schema::{Primitive, item};
use crate::error::{GltfFault, Within, ensure};
use crate::gltf::color;
use crate::gltf::hierarchy::Hierarchy;
use crate::{Note, Result, limits};
use ossicle_encoders::glam::{DAffine3, DVec3, Vec3};
use ossicle_encoders::{Mesh, Trs, Vertex};
use std::collections::BTreeSet;

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// A bone, and the matrix that takes a stored vertex to where that bone holds it at rest.
type Binding = (u16, DAffine3);

/// What moves a mesh.
#[derive(Clone, Copy)]
enum Mount<'a> {
    Rigid(Binding),
    Skinned(&'a [Binding]),
}

struct Reader<'a> {
    asset: &'a Asset,
    accessors: Accessors<'a>,
    /// The kinds of thing that were left out.
    left_out: BTreeSet<&'static str>,
}

pub(super) fn read_all(
    asset: &Asset,
    hierarchy: &Hierarchy<'_>,
    rest: &[Trs],
    notes: &mut Vec<Note>,
) -> Result<Vec<Mesh>> {
    let in_scene = asset.nodes.to_model_space(rest);
    let bone = |node: usize| Some(hierarchy.bones[node].or(hierarchy.anchors[node])? as u16);
    let bind =
        |&(node, inverse): &(usize, DAffine3)| (bone(node).unwrap_or(0), in_scene[node] * inverse);
    let skins: Vec<Vec<_>> = (asset.skins.iter())
        .map(|joints| joints.iter().map(bind).collect())
        .collect();
    let mut reader = Reader {
        asset,
        accessors: Accessors::new(&asset.root, &asset.buffers),
        left_out: BTreeSet::new(),
    };
    let mut instances = Vec::new();
    for (node, stored) in asset.root.nodes.iter().enumerate() {
        let Some(number) = stored.mesh else { continue };
        let mount = match (stored.skin, bone(node)) {
            (Some(skin), _) => Mount::Skinned(item(&skins, skin, "skin")?),
            (None, Some(bone)) => Mount::Rigid((bone, in_scene[node])),
            (None, None) => {
                reader.left_out.insert("meshes that no bone moves");
                continue;
            }
        };
        instances.push((number, mount));
    }
    check_vertex_count(asset, instances.iter().map(|&(number, _)| number))?;
    let mut meshes = Vec::new();
    for (number, mount) in instances {
        let mesh = reader.mesh(number, mount);
        meshes.push(mesh.within(format_args!("mesh {number}"))?);
    }
    meshes.retain(|mesh| !mesh.triangles.is_empty());
    notes.extend(reader.left_out.into_iter().map(Note::LeftOut));
    Ok(meshes)
}

/// Adds up what `meshes` claim, before any is read. A primitive counts as at least one vertex.
fn check_vertex_count(asset: &Asset, meshes: impl Iterator<Item = usize>) -> Result<()> {
    let meshes = meshes.filter_map(|number| asset.root.meshes.get(number));
    let mut total = 0_u64;
    for primitive in meshes.flat_map(|mesh| &mesh.primitives) {
        let positions = primitive.attributes.get("POSITION");
        let positions = positions.and_then(|&number| asset.root.accessors.get(number));
        total = total.saturating_add(positions.map_or(1, |it| it.count.max(1) as u64));
        limits::VERTICES.check(total)?;
    }
    Ok(())
}

impl Reader<'_> {
    fn mesh(&mut self, number: usize, mount: Mount<'_>) -> Result<Mesh> {
        let stored = item(&self.asset.root.meshes, number, "mesh")?;
        let mut mesh = Mesh {
            name: stored.name.clone().unwrap_or_default(),
            ..Mesh::default()
        };
        for primitive in &stored.primitives {
            if (primitive.extensions).contains_key("KHR_draco_mesh_compression") {
                self.left_out.insert("meshes compressed with Draco");
            } else if primitive.mode.is_some_and(|mode| mode < TRIANGLES) {
                self.left_out.insert("points and lines");
            } else {
                let vertices = self.vertices(primitive, mount)?;
                let triangles = self.triangles(primitive, vertices.len())?;
                let first = mesh.vertices.len() as u32;
                let is_mirrored =
                    matches!(mount, Mount::Rigid((_, at)) if at.matrix3.determinant() < 0.0);
                let wind = |[a, b, c]: [u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
                let place = |corners| wind(corners).map(|corner| first + corner);
                mesh.triangles.extend(triangles.into_iter().map(place));
                mesh.vertices.extend(vertices);
            }
        }
        Ok(mesh)
    }

    fn vertices(&mut self, primitive: &Primitive, mount: Mount<'_>) -> Result<Vec<Vertex>> {
        let positions = primitive.attributes.get("POSITION");
        let positions =
            (self.accessors).read(*positions.ok_or(GltfFault::NoPositions)?, &["VEC3"])?;
        let colors = self.colors(primitive, positions.len())?;
        let points = (positions.into_iter().map(|p| Vec3::from(p).as_dvec3())).zip(colors);
        match mount {
            Mount::Rigid((bone, matrix)) => Ok(points
                .map(|(point, color)| Vertex::rigid(matrix.transform_point3(point), color, bone))
                .collect()),
            Mount::Skinned(skin) => {
                if primitive.attributes.contains_key("JOINTS_1") {
                    self.left_out.insert("bone weights past a vertex's fourth");
                }
                let mut attribute = |name| self.attribute(primitive, name, &["VEC4"], points.len());
                let shares = attribute("JOINTS_0")?.zip(attribute("WEIGHTS_0")?);
                let (joints, weights) = shares.ok_or(GltfFault::NoWeights)?;
                (points.zip(joints.into_iter().zip(weights)))
                    .map(|(point, (joints, weights))| skinned(point, joints, weights, skin))
                    .collect()
            }
        }
    }

    fn attribute(
        &mut self,
        primitive: &Primitive,
        name: &str,
        shapes: &[&str],
        count: usize,
    ) -> Result<Option<Vec<[f32; 4]>>> {
        let Some(&accessor) = primitive.attributes.get(name) else {
            return Ok(None);
        };
        let values = self.accessors.read(accessor, shapes)?;
        ensure!(
            values.len() == count,
            GltfFault::AttributeLength(name.into())
        );
        Ok(Some(values))
    }

    /// The vertex colours, tinted by the material's.
    fn colors(&mut self, primitive: &Primitive, count: usize) -> Result<Vec<[u8; 3]>> {
        let mut tint = [1.0; 4];
        if let Some(material) = primitive.material {
            let material = item(&self.asset.root.materials, material, "material")?;
            let surface = &material.pbr_metallic_roughness;
            tint = surface.base_color_factor.unwrap_or(tint);
            if surface.base_color_texture.is_some() {
                self.left_out.insert("textures");
            }
        }
        let colors = self.attribute(primitive, "COLOR_0", &["VEC3", "VEC4"], count)?;
        let colors = colors.unwrap_or_else(|| vec![[1.0; 4]; count]);
        let srgb =
            |linear: [f32; 4]| [0, 1, 2].map(|c| color::to_srgb(f64::from(linear[c]) * tint[c]));
        Ok(colors.into_iter().map(srgb).collect())
    }

    fn triangles(&mut self, primitive: &Primitive, vertex_count: usize) -> Result<Vec<[u32; 3]>> {
        let corners: Vec<_> = match primitive.indices {
            Some(accessor) => (self.accessors.read(accessor, &["SCALAR"])?.into_iter())
                .map(|[index]| index as u32)
                .collect(),
            None => (0..vertex_count as u32).collect(),
        };
        ensure!(
            corners.iter().all(|&index| (index as usize) < vertex_count),
            GltfFault::IndexOverruns(vertex_count)
        );
        let windows = corners.windows(3);
        Ok(match primitive.mode {
            Some(TRIANGLE_STRIP) => windows
                .enumerate()
                .map(|(n, w)| [w[0], w[1 + n % 2], w[2 - n % 2]])
                .collect(),
            Some(TRIANGLE_FAN) => windows.map(|w| [w[1], w[2], corners[0]]).collect(),
            _ => corners.as_chunks().0.to_vec(),
        })
    }
}

fn skinned(
    (point, color): (DVec3, [u8; 3]),
    joints: [f32; 4],
    weights: [f32; 4],
    skin: &[Binding],
) -> Result<Vertex> {
    let weights = weights.map(|weight| weight.max(0.0));
    let sum: f32 = weights.iter().sum();
    let mut vertex = Vertex::rigid(DVec3::ZERO, color, 0);
    if sum > 0.0 {
        vertex.weights = weights.map(|weight| weight / sum);
    }
    for slot in (0..4).filter(|&slot| vertex.weights[slot] > 0.0) {
        let (bone, matrix) = item(skin, joints[slot] as usize, "joint")?;
        vertex.bones[slot] = *bone;
        vertex.position += matrix.transform_point3(point) * f64::from(vertex.weights[slot]);
    }
    Ok(vertex)
}
