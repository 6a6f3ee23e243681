//! The consoles' ways to map a texture, as triangles that any renderer draws alike.

use super::{Mapping, Mesh, Vertex};
use alloc::{borrow::Cow, vec, vec::Vec};
use glam::{DVec3, Vec2};

/// How far a decal is lifted, as a share of the model's size: half a unit on an FF7 character.
const LIFT: f64 = 1.0 / 2048.0;
/// The cells along each side of a quad. Against 16, four leave 0.3% of a figure's pixels wrong.
const GRID: usize = 4;
/// A quad that is this close to a parallelogram, as a share of its diagonal, needs no grid.
const NEGLIGIBLE_WARP: f64 = 0.02;

/// `meshes` with decals lifted off what they lie on, and quads cut into grids.
pub fn resolve_mappings(meshes: &[Mesh]) -> Cow<'_, [Mesh]> {
    let mapping = |mesh: &Mesh| (mesh.texture.as_ref()).map_or(Mapping::Triangles, |it| it.mapping);
    if meshes.iter().all(|it| mapping(it) == Mapping::Triangles) {
        return meshes.into();
    }
    let positions = || {
        meshes
            .iter()
            .flat_map(|it| &it.vertices)
            .map(|it| it.position)
    };
    let size = positions().fold(DVec3::MIN, DVec3::max) - positions().fold(DVec3::MAX, DVec3::min);
    let resolved = |mesh: &Mesh| {
        let mut mesh = mesh.clone();
        match mapping(&mesh) {
            Mapping::Triangles => {}
            Mapping::Decal => lift(&mut mesh, LIFT * size.max_element()),
            Mapping::Quads => cut_quads(&mut mesh),
        }
        (mesh.texture.iter_mut()).for_each(|texture| texture.mapping = Mapping::Triangles);
        mesh
    };
    meshes.iter().map(resolved).collect()
}

fn lift(mesh: &mut Mesh, distance: f64) {
    for (normal, vertex) in mesh.normals().into_iter().zip(&mut mesh.vertices) {
        vertex.position += normal * distance;
    }
}

fn cut_quads(mesh: &mut Mesh) {
    let quads = core::mem::take(&mut mesh.vertices);
    mesh.triangles = vec![];
    for &[a, b, c, d] in quads.as_chunks().0 {
        let warp = (a.position - b.position + c.position - d.position).length();
        let is_even = warp <= NEGLIGIBLE_WARP * a.position.distance(c.position);
        let cells = if is_even { 1 } else { GRID };
        let (first, side) = (mesh.vertices.len(), cells + 1);
        let share = |step: usize| step as f64 / cells as f64;
        mesh.vertices.extend((0..side * side).map(|point| {
            let (across, down) = (share(point % side), share(point / side));
            between(between(a, b, across), between(d, c, across), down)
        }));
        for cell in 0..cells * cells {
            let a = first + cell / cells * side + cell % cells;
            let halves = [[a, a + 1, a + side + 1], [a, a + side + 1, a + side]];
            let has_area = |corners: &[usize; 3]| {
                let [a, b, c] = corners.map(|corner| mesh.vertices[corner].position);
                a != b && b != c && c != a
            };
            let halves = Vec::from_iter(halves.into_iter().filter(has_area));
            (mesh.triangles).extend(halves.iter().map(|it| it.map(|corner| corner as u32)));
        }
    }
}

/// Points that coincide stay exactly where they are.
fn between(from: Vertex, to: Vertex, share: f64) -> Vertex {
    Vertex {
        position: from.position + (to.position - from.position) * share,
        uv: Vec2::from(from.uv).lerp(to.uv.into(), share as f32).into(),
        ..from
    }
}
