//! The PlayStation's skeleton and mesh sections.

use super::Parts;
use super::meshes::{Indexed, Triangle};
use crate::ff7::fit::whole_units;
use crate::ff7::slot::word;
use crate::ff7::{Container, Slot};
use crate::{Authored, Error, Note};
use alloc::{vec, vec::Vec};
use ossicle::ff7::Kind;

/// A player has the most body slots before its weapon slots.
pub(super) const MOST_ARMED_CLIPS: usize = 52;
const VERTEX_LEN: usize = 8;
/// A polygon finds its vertices by 16-bit byte offsets.
const MOST_VERTICES: usize = (1 << 16) / VERTEX_LEN;
const SETTINGS_LEN: usize = 104;
/// The GPU command that follows a polygon's first colour.
const SHADED_TRIANGLE: u8 = 0x30;
const ARMED_FLAG: u8 = 0x80;
/// A TIM image of 16-bit colour with no pixels.
const NO_TEXTURE: [u8; 20] = [16, 0, 0, 0, 2, 0, 0, 0, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];

pub(super) fn write(parts: Parts, authored: &mut Authored) -> Result<(), Error> {
    let nodes = parts.nodes.nodes.iter().zip(&parts.meshes);
    let skeleton = skeleton(nodes.map(|(node, part)| (node.parent, node.length, &part[..])))?;
    let mut settings = vec![0; SETTINGS_LEN];
    let mut slots = parts.body_slots;
    let (mut kind, mut sections_after) = (Kind::Enemy, vec![NO_TEXTURE.to_vec()]);
    if let Some(weapon) = parts.weapon {
        settings[2] = ARMED_FLAG;
        let models = weapon.meshes.iter().map(|mesh| skeleton_of_weapon(mesh));
        let models = models.collect::<Result<Vec<_>, _>>();
        let models = models.map_err(|error| error.at_bone(parts.meshes.len()))?;
        if Some(slots.len()) <= Kind::ArmedEnemy.first_weapon_slot() && models.len() == 1 {
            kind = Kind::ArmedEnemy;
            sections_after.splice(..0, models);
        } else {
            kind = Kind::Player;
            sections_after.extend(models);
            sections_after.resize(kind.sections_around_slots().1, skeleton_of_weapon(&[])?);
        }
        let first_weapon_slot = kind.first_weapon_slot().unwrap_or(0);
        if first_weapon_slot != slots.len() {
            (authored.notes).push(Note::WeaponClipsMoved(first_weapon_slot));
        }
        slots.resize_with(first_weapon_slot, Slot::default);
        slots.extend(weapon.slots);
    }
    let container = Container {
        kind,
        sections_before: vec![skeleton, settings],
        slots,
        sections_after,
    };
    authored.animations.push(container.encode()?);
    Ok(())
}

fn skeleton_of_weapon(part: &[Triangle]) -> Result<Vec<u8>, Error> {
    skeleton([(None, 0, part)].into_iter())
}

/// A record for each node's parent, length and triangles, then the meshes.
fn skeleton<'a>(
    nodes: impl ExactSizeIterator<Item = (Option<usize>, i16, &'a [Triangle])>,
) -> Result<Vec<u8>, Error> {
    let first_mesh = 4 + 8 * nodes.len();
    let (mut section, mut meshes) = (Vec::from(word(nodes.len() - 1)?), Vec::new());
    for (node, (parent, length, part)) in nodes.enumerate() {
        section.extend((parent.unwrap_or(0) as u16).to_le_bytes());
        section.extend(length.to_le_bytes());
        if part.is_empty() {
            section.extend(word(0)?);
        } else {
            section.extend(word(first_mesh + meshes.len())?);
            meshes.extend(mesh(part).map_err(|error| error.at_bone(node))?);
        }
    }
    section.extend(meshes);
    Ok(section)
}

/// Vertices, then four lists of which only the coloured triangles are used.
fn mesh(part: &[Triangle]) -> Result<Vec<u8>, Error> {
    const EMPTY_LIST: [u8; 4] = [0; 4];
    let mesh = Indexed::new(part, MOST_VERTICES, |corner| whole_units(corner.position))?;
    let mut bytes = Vec::from(word(mesh.vertices.len() * VERTEX_LEN)?);
    for [x, y, z] in mesh.vertices {
        bytes.extend([x, y, z, 0].map(i16::to_le_bytes).as_flattened());
    }
    bytes.extend([EMPTY_LIST, EMPTY_LIST, word(part.len())?].as_flattened());
    for (&[a, b, c], corners) in mesh.triangles.iter().zip(part) {
        let offsets = [a, b, c, 0].map(|vertex| (vertex * VERTEX_LEN as u16).to_le_bytes());
        bytes.extend(offsets.as_flattened());
        for (corner, command) in corners.iter().zip([SHADED_TRIANGLE, 0, 0]) {
            bytes.extend(corner.color.into_iter().chain([command]));
        }
    }
    bytes.extend(EMPTY_LIST);
    Ok(bytes)
}
