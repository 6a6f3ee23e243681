//! Bones as nodes and joints.

use super::buffer::{Buffer, narrow};
use super::without_empty_lists;
use crate::Result;
use crate::gltf::names::{self, VISIBILITY_PREFIX};
use ossicle::Visibility;
use ossicle_encoders::glam::{DAffine3, DMat4};
use ossicle_encoders::{Motion, Rig};
use serde_json::{Value, json};

/// The joints: every bone, then a switch for each bone whose visibility some motion tracks.
///
/// glTF has no visibility that Blender keeps. Scaling the bone itself to zero would hide its
/// children too and lose their keys, so a childless switch is scaled instead.
pub(super) struct Skin<'a> {
    pub(super) rig: &'a Rig,
    /// The bone of each switch, in rising order.
    switched_bones: Vec<usize>,
}

impl<'a> Skin<'a> {
    pub(super) fn new(rig: &'a Rig, motions: &[&Motion]) -> Self {
        let is_tracked = |&bone: &usize| {
            motions.iter().any(|motion| {
                (0..motion.frame_count())
                    .any(|frame| motion.visibility(frame)[bone] != Visibility::Untracked)
            })
        };
        Self {
            rig,
            switched_bones: (0..rig.bone_count()).filter(is_tracked).collect(),
        }
    }

    /// The joint that shows and hides `bone`.
    pub(super) fn switch(&self, bone: usize) -> Option<usize> {
        let place = self.switched_bones.binary_search(&bone).ok()?;
        Some(self.rig.bone_count() + place)
    }

    /// The joints, then the one parent of all roots that glTF requires of a skin.
    pub(super) fn nodes(&self) -> Result<Vec<Value>> {
        let bones = self.rig.bones();
        let names = names::distinct(bones.iter().map(|bone| bone.name.as_str()), "bone");
        let mut children = vec![Vec::new(); bones.len()];
        let mut roots = Vec::new();
        for (number, bone) in bones.iter().enumerate() {
            let siblings = (bone.parent).map_or(&mut roots, |parent| &mut children[parent]);
            siblings.push(number);
            children[number].extend(self.switch(number));
        }
        let mut nodes = Vec::new();
        for ((bone, name), children) in bones.iter().zip(&names).zip(children) {
            nodes.push(without_empty_lists(json!({
                "name": name,
                "children": children,
                "translation": narrow(bone.rest.translation.to_array())?,
                "rotation": narrow(bone.rest.unit_rotation().to_array())?,
                "scale": narrow(bone.rest.scale.to_array())?,
            })));
        }
        let switch = |&bone: &usize| json!({"name": format!("{VISIBILITY_PREFIX}{}", names[bone])});
        nodes.extend(self.switched_bones.iter().map(switch));
        let armature = json!({"name": "Armature", "children": roots});
        nodes.push(without_empty_lists(armature));
        Ok(nodes)
    }

    /// The skin, unless there are no bones.
    pub(super) fn write(&self, buffer: &mut Buffer) -> Result<Option<Value>> {
        let mut rest = self.rig.to_model_space(&[]);
        if rest.is_empty() {
            return Ok(None);
        }
        for &bone in &self.switched_bones {
            rest.push(rest[bone]);
        }
        let inverse = |matrix: &DAffine3| DMat4::from(matrix.inverse()).to_cols_array();
        Ok(Some(json!({
            "name": "Armature",
            "joints": Vec::from_iter(0..rest.len()),
            "inverseBindMatrices": buffer.floats(rest.iter().map(inverse))?,
        })))
    }
}
