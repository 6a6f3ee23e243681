//! Textures as vertex colours, for what cannot draw them.

use super::{Mapping, Mesh, Texture, Vertex};
use alloc::{borrow::Cow, collections::BTreeMap, vec::Vec};
use glam::{Mat3, Vec2, Vec3};

/// A triangle is sampled in this many rows.
const ROWS: usize = 8;
/// A triangle that is less opaque than this is more hole than surface.
const LEAST_COVER: f32 = 1.0 / 3.0;

/// The colour at each place where an untextured mesh has a vertex.
type Backing = BTreeMap<[u64; 3], [u8; 3]>;

/// `meshes` with no textures. Each corner of a triangle takes the mean colour of its part of it.
///
/// Through the holes of a decal, that is the colour of what it lies on. Other triangles that are
/// mostly holes are left out. The meshes must have passed [`Mesh::check`].
pub fn bake_textures(meshes: &[Mesh]) -> Cow<'_, [Mesh]> {
    if meshes.iter().all(|mesh| mesh.texture.is_none()) {
        return meshes.into();
    }
    let plain = meshes.iter().filter(|mesh| mesh.texture.is_none());
    let backing = Backing::from_iter(
        (plain.flat_map(|mesh| &mesh.vertices)).map(|vertex| (place(vertex), vertex.color)),
    );
    let baked = |mesh: &Mesh| match &mesh.texture {
        Some(texture) => baked(mesh, texture, &backing),
        None => mesh.clone(),
    };
    meshes.iter().map(baked).collect()
}

fn place(vertex: &Vertex) -> [u64; 3] {
    vertex.position.to_array().map(f64::to_bits)
}

fn baked(mesh: &Mesh, texture: &Texture, backing: &Backing) -> Mesh {
    let (mut baked, mut numbers) = (Mesh::named(&mesh.name), BTreeMap::new());
    baked.is_double_sided = mesh.is_double_sided;
    for corners in &mesh.triangles {
        let vertices = corners.map(|corner| &mesh.vertices[corner as usize]);
        let behind = match vertices.map(|vertex| backing.get(&place(vertex))) {
            [Some(&a), Some(&b), Some(&c)] if texture.mapping == Mapping::Decal => Some([a, b, c]),
            _ => None,
        };
        let Some(colors) = corner_colors(vertices, texture, behind) else {
            continue;
        };
        baked.triangles.push([0, 1, 2].map(|at| {
            let color = colors[at];
            *numbers.entry((corners[at], color)).or_insert_with(|| {
                baked.vertices.push(Vertex {
                    color,
                    ..*vertices[at]
                });
                baked.vertices.len() as u32 - 1
            })
        }));
    }
    baked
}

fn corner_colors(
    corners: [&Vertex; 3],
    texture: &Texture,
    behind: Option<[[u8; 3]; 3]>,
) -> Option<[[u8; 3]; 3]> {
    let columns =
        |colors: [[u8; 3]; 3]| Mat3::from_cols_array_2d(&colors.map(|it| it.map(f32::from)));
    let (tints, behind) = (
        columns(corners.map(|it| it.color)) / 255.0,
        behind.map(columns),
    );
    let uvs = corners.map(|vertex| Vec2::from(vertex.uv));
    let (mut sums, mut totals, mut covers) = ([Vec3::ZERO; 3], Vec3::ZERO, Vec::new());
    for shares in sample_points() {
        let uv = uvs[0] * shares.x + uvs[1] * shares.y + uvs[2] * shares.z;
        let [red, green, blue, alpha] = texture.sample(uv.into()).map(f32::from);
        let (mut color, mut cover) = (
            Vec3::new(red, green, blue) * (tints * shares),
            alpha / 255.0,
        );
        if let Some(behind) = behind {
            (color, cover) = ((behind * shares).lerp(color, cover), 1.0);
        }
        let weights = shares * shares * cover;
        (0..3).for_each(|at| sums[at] += color * weights[at]);
        totals += weights;
        covers.push(cover);
    }
    let mean = |at: usize| {
        (sums[at] / totals[at])
            .round()
            .to_array()
            .map(|it| it as u8)
    };
    (covers.iter().sum::<f32>() >= LEAST_COVER * covers.len() as f32).then(|| [0, 1, 2].map(mean))
}

/// Points spread evenly inside a triangle, as the shares of its corners.
fn sample_points() -> impl Iterator<Item = Vec3> {
    let steps = (0..ROWS).flat_map(|a| (0..ROWS - a).map(move |b| [a, b, ROWS - 1 - a - b]));
    steps.map(|steps| (Vec3::from(steps.map(|it| it as f32)) + 1.0 / 3.0) / ROWS as f32)
}
