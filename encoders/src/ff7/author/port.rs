//! A model's stored values, written for either platform.

use super::meshes::{Corner, Triangle};
use super::nodes::{Node, Nodes, Role};
use super::{Parts, Platform, Weapon, psx};
use crate::ff7::Slot;
use crate::{Authored, Error};
use alloc::vec::Vec;
use ossicle::ff7 as view;

/// What both platforms store of a model. Textures and action scripts are not part of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Model {
    /// The bones, the root first. Any other bone with no parent hangs on the root.
    pub nodes: Vec<view::Node>,
    /// The triangles of each bone, then those of each weapon. Missing ones are empty.
    pub meshes: Vec<Vec<[view::Corner; 3]>>,
    /// The clips of the body.
    pub body_slots: Vec<Slot>,
    /// The weapon clip that goes with each of those.
    pub weapon_slots: Vec<Slot>,
}

impl Model {
    /// Whether `platform` has a place for every bone and slot. A PC skeleton does not store a root
    /// that has children, and the PlayStation allows 52 body slots before weapon slots.
    pub fn fits(&self, platform: Platform) -> bool {
        let is_root_bare = self.meshes.first().is_none_or(Vec::is_empty);
        match (platform, &self.nodes[..]) {
            // One stored bone would read as a root alone.
            (_, []) | (Platform::Pc, [_, _]) => false,
            (Platform::Pc, [root, _, ..]) => root.length == 0 && is_root_bare,
            (Platform::Pc, [_]) => true,
            (Platform::Psx, _) => {
                self.weapon_slots.is_empty() || self.body_slots.len() <= psx::MOST_ARMED_CLIPS
            }
        }
    }

    /// The files for `platform`, with every clip's values unchanged. Body clips keep their numbers.
    /// On the PlayStation, weapon clips start at slot 16 or 52 and vertices round to whole units.
    ///
    /// # Errors
    /// [`Fault::BadBoneCount`](crate::ff7::Fault::BadBoneCount) unless it [`fits`](Self::fits) and
    /// parents precede their children, or as [`author`](super::author) and [`Slot::encode`].
    pub fn encode(&self, platform: Platform) -> Result<Authored, Error> {
        let is_in_order = (self.nodes.iter().enumerate())
            .all(|(bone, node)| node.parent.map(usize::from) < Some(bone));
        if !self.fits(platform) || !is_in_order {
            return Err(crate::ff7::Fault::BadBoneCount(self.nodes.len()).into());
        }
        let node = |node: &view::Node| Node {
            parent: node.parent.map(usize::from),
            length: node.length,
            role: Role::Still,
        };
        let slots = |slots: &[Slot]| Vec::from_iter(slots.iter().map(|it| it.ported(platform)));
        let bone_count = self.nodes.len();
        let mut meshes = Vec::from_iter(self.meshes.iter().map(|part| triangles(part)));
        meshes.resize(meshes.len().max(bone_count + 1), Vec::new());
        let weapon = Weapon {
            meshes: meshes.split_off(bone_count),
            slots: slots(&self.weapon_slots),
        };
        let parts = Parts {
            nodes: Nodes::new(self.nodes.iter().map(node).collect(), Vec::new())?,
            meshes,
            body_slots: slots(&self.body_slots),
            weapon: (!weapon.slots.is_empty()).then_some(weapon),
        };
        let mut authored = Authored::new((0..bone_count).collect(), Vec::new());
        parts.write(platform, &mut authored)?;
        Ok(authored)
    }
}

fn triangles(part: &[[view::Corner; 3]]) -> Vec<Triangle> {
    let corner = |corner: view::Corner| Corner {
        position: corner.position.map(f64::from).into(),
        color: corner.color,
    };
    part.iter().map(|corners| corners.map(corner)).collect()
}
