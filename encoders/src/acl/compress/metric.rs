//! How a change to one bone shows in model space.

use crate::acl::decode::play;
use crate::acl::play_in_floats;
use crate::character::separation;
use crate::{Deviation, Error, Motion, Rig, Trs};
use alloc::{vec, vec::Vec};
use glam::DAffine3;
use ossicle::acl::Kind;

/// A motion to stay close to, and the hierarchy that magnifies errors.
pub(in crate::acl) struct ErrorMetric<'a> {
    pub rig: &'a Rig,
    pub motion: &'a Motion,
    shell_distance: f64,
    /// For each bone and kind, at most how far a point moves for each unit or radian of error.
    pub leverage: Vec<[f64; 3]>,
    /// The bones, each followed by all its descendants.
    depth_first: Vec<usize>,
    /// Each bone's place in `depth_first`.
    places: Vec<usize>,
    /// For each bone, the number of its descendants plus one.
    subtree_lens: Vec<usize>,
}

impl<'a> ErrorMetric<'a> {
    pub fn new(rig: &'a Rig, motion: &'a Motion, shell_distance: f64) -> Self {
        let mut subtree_lens = vec![1; rig.bone_count()];
        for (bone, parent) in links(rig).rev() {
            subtree_lens[parent] += subtree_lens[bone];
        }
        let places = depth_first_places(rig, &subtree_lens);
        let mut depth_first = vec![0; rig.bone_count()];
        for (bone, &place) in places.iter().enumerate() {
            depth_first[place] = bone;
        }
        let leverage = leverage(rig, motion, shell_distance);
        Self {
            rig,
            motion,
            shell_distance,
            leverage,
            depth_first,
            places,
            subtree_lens,
        }
    }

    /// `bone` and its descendants, parents first.
    pub fn subtree(&self, bone: usize) -> &[usize] {
        &self.depth_first[self.places[bone]..][..self.subtree_lens[bone]]
    }

    /// Where the motion puts each bone on `frame`.
    pub fn targets(&self, frame: usize) -> Vec<DAffine3> {
        self.rig.to_model_space(self.motion.pose(frame))
    }

    /// Whether no point of a bone's shell is more than `budget` from its target.
    pub fn is_near(&self, placed: &DAffine3, target: &DAffine3, budget: f64) -> bool {
        let turn = placed.matrix3 - target.matrix3;
        let shift = placed.translation - target.translation;
        [turn.x_axis, turn.y_axis, turn.z_axis]
            .iter()
            .all(|&axis| (axis * self.shell_distance + shift).length_squared() <= budget * budget)
    }

    /// Whether `pose` keeps every bone within `budget` of its target.
    pub fn keeps(&self, pose: &[Trs], targets: &[DAffine3], budget: f64) -> bool {
        let placed = self.rig.to_model_space(pose);
        (placed.iter().zip(targets)).all(|(placed, target)| self.is_near(placed, target, budget))
    }

    /// About how far, at most, rebuilding w in floats moves a point on `frame`.
    pub fn float_harm(&self, frame: usize) -> f64 {
        let epsilon = f64::from(f32::EPSILON);
        let harm = |(transform, leverage): (&Trs, &[f64; 3])| {
            let w = transform.unit_rotation().w.abs().max(libm::sqrt(epsilon));
            leverage[Kind::Rotation as usize] * epsilon * (1.0 - w * w) / w
        };
        (self.motion.pose(frame).iter().zip(&self.leverage).map(harm)).fold(0.0, f64::max)
    }

    /// The worst error of a whole `file`, as [`deviations`](Self::deviations) judges it.
    pub fn deviation(&self, file: &[u8]) -> Result<Deviation, Error> {
        let deviations = self.deviations(file)?.into_iter();
        Ok(deviations.fold(Deviation::default(), Deviation::max))
    }

    /// For each frame, the worst error of `file` from there to the next: in quarters of a frame, and
    /// decoded both exactly and in floats.
    pub fn deviations(&self, file: &[u8]) -> Result<Vec<Deviation>, Error> {
        let played = [play(file)?, play_in_floats(file)?];
        let mut worst = vec![Deviation::default(); self.motion.frame_count()];
        for quarter in 0..=4 * (worst.len() - 1) {
            let pose = |motion: &Motion| motion.pose_at(quarter as f64 / 4.0 / motion.rate);
            let (frame, wanted) = (quarter / 4, pose(self.motion));
            for played in played.iter().filter(|played| played.frame_count() > 0) {
                let error = self.separation(&wanted, &pose(played));
                worst[frame] = worst[frame].max(Deviation { frame, ..error });
            }
        }
        Ok(worst)
    }

    /// Players compose matrices, and ACL's metric composes without shear. The two differ under
    /// uneven scale, and this gives the worse.
    fn separation(&self, a: &[Trs], b: &[Trs]) -> Deviation {
        let by = |place: fn(&Rig, &[Trs]) -> Vec<DAffine3>| {
            separation(
                &place(self.rig, a),
                &place(self.rig, b),
                self.shell_distance,
            )
        };
        let is_even =
            |transform: &Trs| transform.scale.min_element() == transform.scale.max_element();
        match a.iter().chain(b).all(is_even) {
            true => by(Rig::to_model_space),
            false => by(Rig::to_model_space).max(by(without_shear)),
        }
    }
}

/// Each bone that has a parent, with that parent, parents first.
fn links(rig: &Rig) -> impl DoubleEndedIterator<Item = (usize, usize)> {
    (rig.parents_first().iter()).filter_map(|&bone| Some((bone, rig.bones()[bone].parent?)))
}

fn depth_first_places(rig: &Rig, subtree_lens: &[usize]) -> Vec<usize> {
    let mut places = vec![0; rig.bone_count()];
    let mut next_child_places = places.clone();
    let mut next_root_place = 0;
    for &bone in rig.parents_first() {
        let parent = rig.bones()[bone].parent;
        let next = parent.map_or(&mut next_root_place, |parent| {
            &mut next_child_places[parent]
        });
        places[bone] = *next;
        *next += subtree_lens[bone];
        next_child_places[bone] = places[bone] + 1;
    }
    places
}

fn leverage(rig: &Rig, motion: &Motion, shell_distance: f64) -> Vec<[f64; 3]> {
    let greatest = |size: fn(Trs) -> f64| -> Vec<f64> {
        let of_bone = |bone| motion.track(bone).map(size).fold(0.0, f64::max);
        (0..rig.bone_count()).map(of_bone).collect()
    };
    let lengths = greatest(|transform| transform.translation.length());
    let scales = greatest(|transform| transform.scale.abs().max_element());

    let mut reaches = vec![shell_distance; rig.bone_count()];
    for (bone, parent) in links(rig).rev() {
        reaches[parent] = reaches[parent].max(lengths[bone] + scales[bone] * reaches[bone]);
    }
    let mut inherited_scales = vec![1.0; rig.bone_count()];
    for (bone, parent) in links(rig) {
        inherited_scales[bone] = inherited_scales[parent] * scales[parent];
    }
    let of_bone = |bone: usize| {
        let (inherited, reach) = (inherited_scales[bone], reaches[bone]);
        [
            inherited * scales[bone] * reach,
            inherited,
            inherited * reach,
        ]
    };
    (0..rig.bone_count()).map(of_bone).collect()
}

/// A pose in model space, with scales multiplied axis by axis.
fn without_shear(rig: &Rig, pose: &[Trs]) -> Vec<DAffine3> {
    let mut pose = pose.to_vec();
    for (bone, parent) in links(rig) {
        let (parent, local) = (pose[parent], pose[bone]);
        pose[bone] = Trs {
            translation: parent.to_affine().transform_point3(local.translation),
            rotation: parent.unit_rotation() * local.unit_rotation(),
            scale: parent.scale * local.scale,
        };
    }
    pose.iter().map(Trs::to_affine).collect()
}
