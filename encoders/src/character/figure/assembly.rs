//! The joints of a model whose parts are all modelled in one space.
//!
//! They come from the meshes alone, so that editing a clip never moves them. Exported rigs have their
//! bones there: a change to these rules must still import the exports of every release.

use crate::{Character, Rig};
use alloc::{vec, vec::Vec};
use glam::DVec3;

/// A long part's length, in its widths.
const LONG: f64 = 1.3;
/// Two parts that share more than this much of one's length lie side by side, and not end to end.
const SIDE_BY_SIDE: f64 = 0.5;

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    least: DVec3,
    greatest: DVec3,
}

impl Bounds {
    /// For each bone, the box around the vertices that it mainly moves, in its own space.
    pub(super) fn of_bones(character: &Character) -> Vec<Option<Self>> {
        let matrices = character.rig.to_model_space(&[]);
        let inverses = Vec::from_iter(matrices.iter().map(glam::DAffine3::inverse));
        let mut bounds: Vec<Option<Self>> = vec![None; inverses.len()];
        for vertex in character.meshes.iter().flat_map(|mesh| &mesh.vertices) {
            let bone = vertex.main_bone();
            if let Some(inverse) = inverses.get(bone) {
                let point = Self::around(inverse.transform_point3(vertex.position));
                bounds[bone] = Some(bounds[bone].map_or(point, |so_far| so_far.union(point)));
            }
        }
        bounds
    }

    fn around(point: DVec3) -> Self {
        Self {
            least: point,
            greatest: point,
        }
    }

    fn union(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            greatest: self.greatest.max(other.greatest),
        }
    }

    /// Its size is negative along an axis on which the two are apart.
    fn overlap(self, other: Self) -> Self {
        Self {
            least: self.least.max(other.least),
            greatest: self.greatest.min(other.greatest),
        }
    }

    pub(super) fn centre(self) -> DVec3 {
        self.least.midpoint(self.greatest)
    }

    fn size(self) -> DVec3 {
        self.greatest - self.least
    }

    /// Whether the gap to `other` is small for a box of its size.
    fn is_near(self, other: Self) -> bool {
        -self.overlap(other).size().min_element() < self.size().max_element() / 4.0
    }
}

/// Each bone's joint, if most parts lie far from their bones' origins and meet their parents there.
pub(super) fn pivots(rig: &Rig, bounds: &[Option<Bounds>]) -> Option<Vec<DVec3>> {
    let holders = holders(rig, bounds);
    let parts = bounds.iter().zip(&holders);
    let parts = parts.filter_map(|(own, holder)| Some(((*own)?, (*holder)?)));
    let is_assembled = |(own, holder): &(Bounds, Bounds)| {
        own.is_near(*holder) && !own.is_near(Bounds::around(DVec3::ZERO))
    };
    if 3 * parts.clone().filter(is_assembled).count() <= 2 * parts.count() {
        return None;
    }

    let children = rig.children();
    let mut pivots: Vec<Option<DVec3>> = vec![None; bounds.len()];
    for &bone in rig.parents_first().iter().rev() {
        let below = Vec::from_iter(children[bone].iter().filter_map(|&child| pivots[child]));
        let below = (!below.is_empty()).then(|| below.iter().sum::<DVec3>() / below.len() as f64);
        pivots[bone] = match (bounds[bone], holders[bone]) {
            (Some(own), Some(holder)) => Some(joint(own, holder, below)),
            (own, _) => own.map(Bounds::centre).or(below),
        };
    }
    for &bone in rig.parents_first() {
        let above = rig.bones()[bone].parent.and_then(|parent| pivots[parent]);
        pivots[bone] = pivots[bone].or(above);
    }
    Some(pivots.into_iter().map(Option::unwrap_or_default).collect())
}

/// For each part, the one that it hangs on. A part with none above it hangs on all others of its kind.
fn holders(rig: &Rig, bounds: &[Option<Bounds>]) -> Vec<Option<Bounds>> {
    let mut holders = vec![None; bounds.len()];
    for &bone in rig.parents_first() {
        let parent = rig.bones()[bone].parent;
        holders[bone] = parent.and_then(|parent| bounds[parent].or(holders[parent]));
    }
    let is_topmost = |&bone: &usize| bounds[bone].is_some() && holders[bone].is_none();
    let topmost = Vec::from_iter((0..bounds.len()).filter(is_topmost));
    for &bone in &topmost {
        let others = topmost.iter().filter(|&&other| other != bone);
        holders[bone] = (others.filter_map(|&other| bounds[other])).reduce(Bounds::union);
    }
    holders
}

/// Where `own` meets `holder`. The joint of a long part lies on its middle line. An arm lies along
/// the chest, and turns about its end that is further from the joints `below` it.
fn joint(own: Bounds, holder: Bounds, below: Option<DVec3>) -> DVec3 {
    let (overlap, size) = (own.overlap(holder), own.size());
    let (axis, mut joint) = (size.max_position(), own.centre());
    let width = size[(axis + 1) % 3].max(size[(axis + 2) % 3]);
    match below {
        _ if size[axis] < LONG * width => joint = overlap.centre(),
        Some(below) if overlap.size()[axis] > SIDE_BY_SIDE * size[axis] => {
            joint += (joint - below).normalize_or_zero() * (size[axis] / 2.0 - width / 3.0);
        }
        _ => joint[axis] = overlap.centre()[axis],
    }
    joint
}
