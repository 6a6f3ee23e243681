//! Back faces for `doubleSided` materials, since the games draw one side of a triangle.

use ossicle_encoders::Mesh;
use std::collections::HashMap;

/// Gives a back, with vertices of its own, to each triangle that `is_double_sided` and can be seen
/// from behind. Blender marks every material so, and a closed shape would double for nothing.
///
/// Returns the numbers of those triangles, in the order in which their backs were added.
pub(super) fn add_backs(mesh: &mut Mesh, is_double_sided: &[bool]) -> Vec<usize> {
    if !is_double_sided.contains(&true) {
        return Vec::new();
    }
    let (is_exposed, mut copies) = (exposed(mesh), HashMap::new());
    let fronts = Vec::from_iter(
        (0..is_exposed.len()).filter(|&number| is_exposed[number] && is_double_sided[number]),
    );
    for &number in &fronts {
        let [a, b, c] = mesh.triangles[number].map(|corner| {
            *copies.entry(corner).or_insert_with(|| {
                mesh.vertices.push(mesh.vertices[corner as usize]);
                mesh.vertices.len() as u32 - 1
            })
        });
        mesh.triangles.push([a, c, b]);
    }
    fronts
}

/// For each triangle, whether the surface that it is part of is open or inside out.
fn exposed(mesh: &Mesh) -> Vec<bool> {
    // Exporters split vertices at seams, so corners are told by their place.
    let mut firsts = HashMap::new();
    let welded = Vec::from_iter(mesh.vertices.iter().enumerate().map(|(number, vertex)| {
        *firsts
            .entry(
                (vertex.position + 0.0)
                    .as_vec3()
                    .to_array()
                    .map(f32::to_bits),
            )
            .or_insert(number)
    }));
    let triangles = Vec::from_iter(
        mesh.triangles
            .iter()
            .map(|corners| corners.map(|corner| welded[corner as usize])),
    );

    let (mut leaders, mut edges) = (Vec::from_iter(0..welded.len()), HashMap::new());
    for &[a, b, c] in &triangles {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i64;
            let [from, to] = [from, to].map(|corner| leader(&mut leaders, corner));
            leaders[from.max(to)] = from.min(to);
        }
    }
    let (mut is_open, mut volumes) = (vec![false; welded.len()], vec![0.0; welded.len()]);
    for ((corner, _), balance) in edges {
        is_open[leader(&mut leaders, corner)] |= balance != 0;
    }
    let surfaces = Vec::from_iter(
        triangles
            .iter()
            .map(|corners| leader(&mut leaders, corners[0])),
    );
    for (corners, &surface) in triangles.iter().zip(&surfaces) {
        let [a, b, c] =
            corners.map(|corner| mesh.vertices[corner].position - mesh.vertices[surface].position);
        volumes[surface] += a.dot(b.cross(c));
    }
    surfaces
        .into_iter()
        .map(|surface| is_open[surface] || volumes[surface] < 0.0)
        .collect()
}

/// The corner that stands for all those joined to `corner`.
fn leader(leaders: &mut [usize], mut corner: usize) -> usize {
    while leaders[corner] != corner {
        leaders[corner] = leaders[leaders[corner]];
        corner = leaders[corner];
    }
    corner
}
