//! What belongs to the default scene.

use super::schema::{Root, item};
use crate::Result;
use ossicle_encoders::Rig;
use ossicle_encoders::glam::DAffine3;

/// For each node, whether the default scene has it or is skinned by it. The skins of other scenes
/// are emptied. A file that shows nothing by default is a library, of which all counts.
pub(super) fn members(
    root: &Root,
    nodes: &Rig,
    skins: &mut [Vec<(usize, DAffine3)>],
) -> Result<Vec<bool>> {
    let scene = match root.scene {
        Some(number) if !root.scenes.is_empty() => Some(item(&root.scenes, number, "scene")?),
        _ => root.scenes.first(),
    };
    let tops = scene.map_or(&[][..], |scene| &scene.nodes);
    let mut is_member = vec![tops.is_empty(); nodes.bone_count()];
    for &top in tops {
        item(nodes.bones(), top, "node")?;
        is_member[top.0] = true;
    }
    for &node in nodes.parents_first() {
        is_member[node] |= nodes.bones()[node]
            .parent
            .is_some_and(|parent| is_member[parent]);
    }

    // For each skin that some mesh wears, whether the scene has such a mesh.
    let mut is_worn = vec![None; skins.len()];
    for (node, &is_member) in root.nodes.iter().zip(&is_member) {
        if let Some(is_worn) = node.skin.and_then(|skin| is_worn.get_mut(skin.0)) {
            *is_worn = Some(is_member).max(*is_worn);
        }
    }
    for (joints, is_worn) in skins.iter_mut().zip(is_worn) {
        if !is_worn.unwrap_or_else(|| joints.iter().any(|&(node, _)| is_member[node])) {
            joints.clear();
        }
    }
    // Some exporters leave the armature out of the scene's list.
    skins
        .iter()
        .flatten()
        .for_each(|&(node, _)| is_member[node] = true);
    for &node in nodes.parents_first().iter().rev() {
        if let Some(parent) = nodes.bones()[node].parent {
            is_member[parent] |= is_member[node];
        }
    }
    Ok(is_member)
}
