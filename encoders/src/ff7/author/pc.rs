//! The PC's skeleton and mesh files.

use super::Parts;
use super::meshes::{Indexed, Triangle};
use crate::character::mean_color;
use crate::ff7::Pack;
use crate::ff7::fit::whole_units;
use crate::{Authored, Error};
use alloc::vec::Vec;
use glam::DVec3;

const MOST_VERTICES: usize = 1 << 16;
/// The render state of an opaque, smooth-shaded group with no texture.
const RENDER_STATE: [i32; 25] = [
    1, 1, 0x3_8200, 0x2_0002, 0, 0, 0, 0, 0, 2, -1, 0, 0, 2, 1, 2, 0, 4, 0, 0, 0, 0, 0, 255, 0,
];
const OPAQUE: u8 = 0xFF;
const PLAYER: usize = 2;

pub(super) fn write(parts: Parts, authored: &mut Authored) -> Result<(), Error> {
    authored.model = Some(skeleton(&parts));
    let weapon_meshes = parts.weapon.iter().flat_map(|weapon| &weapon.meshes);
    for (node, part) in parts.meshes.iter().chain(weapon_meshes).enumerate() {
        if !part.is_empty() {
            let file = mesh(part).map_err(|error| error.at_bone(node))?;
            authored.meshes.push((node, file));
        }
    }
    let mut slots = parts.body_slots;
    slots.extend(parts.weapon.into_iter().flat_map(|weapon| weapon.slots));
    authored.animations.push(Pack::new(slots).encode()?);
    Ok(())
}

fn skeleton(parts: &Parts) -> Vec<u8> {
    // The root is stored only if it is the only bone.
    let nodes = &parts.nodes.nodes;
    let stored = nodes
        .iter()
        .zip(&parts.meshes)
        .skip(usize::from(nodes.len() > 1));
    let weapon = parts.weapon.as_ref();
    let mut header = [0; 13];
    // Only a player has a choice of weapons.
    if weapon.is_some_and(|weapon| weapon.meshes.len() > 1) {
        header[0] = PLAYER;
    }
    (header[1], header[2]) = (1, 1);
    header[3] = stored.len();
    header[5] = parts.meshes.iter().filter(|part| !part.is_empty()).count();
    header[7] = parts.body_slots.len();
    header[8] = parts.body_slots.len() + 2;
    header[9] = weapon.map_or(0, |weapon| weapon.meshes.len());
    header[10] = weapon.map_or(0, |weapon| weapon.slots.len());
    let mut file = words(&header);
    for (node, part) in stored {
        file.extend((node.parent.unwrap_or(0) as i32 - 1).to_le_bytes());
        file.extend(f32::from(node.length).to_le_bytes());
        file.extend(words(&[usize::from(!part.is_empty())]));
    }
    file
}

/// One untextured group with vertex colours. The game counts its parts by the header, while tools
/// always read the colours, one box and the normal indices, so it has them all.
fn mesh(part: &[Triangle]) -> Result<Vec<u8>, Error> {
    let mesh = Indexed::new(part, MOST_VERTICES, |corner| {
        whole_units(corner.position)?;
        let [red, green, blue] = corner.color;
        Ok((floats(corner.position), [blue, green, red, OPAQUE]))
    })?;
    let (vertex_count, triangle_count) = (mesh.vertices.len(), mesh.triangles.len());
    let mut header = [0; 32];
    header[..3].fill(1);
    (header[3], header[7], header[9]) = (vertex_count, vertex_count, triangle_count);
    let (render_states, groups, boxes) = (1, 1, 1);
    (header[12], header[13], header[14]) = (render_states, groups, boxes);
    let mut file = words(&header);
    file.extend(mesh.vertices.iter().flat_map(|(at, _)| at.as_flattened()));
    file.extend(mesh.vertices.iter().flat_map(|(_, color)| color));
    for corners in part {
        let [red, green, blue] = mean_color(corners.map(|corner| corner.color));
        file.extend([blue, green, red, OPAQUE]);
    }
    for &[a, b, c] in &mesh.triangles {
        let record = [0, a, b, c, 0, 0, 0, 0, 0, 0, 0, 0];
        file.extend(record.iter().flat_map(|value| value.to_le_bytes()));
    }
    file.extend(RENDER_STATE.map(i32::to_le_bytes).as_flattened());
    let mut group = [0; 14];
    (group[0], group[2], group[4]) = (1, triangle_count, vertex_count);
    file.extend(words(&group));
    let positions = part.as_flattened().iter().map(|corner| corner.position);
    let bounds = [DVec3::max, DVec3::min].map(|pick| positions.clone().reduce(pick));
    file.extend(words(&[0]));
    file.extend(bounds.into_iter().flatten().flat_map(floats).flatten());
    file.resize(file.len() + 4 * vertex_count, 0);
    Ok(file)
}

fn words(values: &[usize]) -> Vec<u8> {
    (values
        .iter()
        .flat_map(|&value| (value as u32).to_le_bytes()))
    .collect()
}

fn floats(position: DVec3) -> [[u8; 4]; 3] {
    (position.to_array()).map(|value| (value as f32).to_le_bytes())
}
