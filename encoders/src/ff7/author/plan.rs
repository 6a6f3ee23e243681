//! Adapting any rig to FF7's, in which only the root translates and children stand on Z.

use super::nodes::{Node, Nodes, Role, arc, axes_of};
use crate::ff7::fit::whole_units;
use crate::ff7::{Fault, Room};
use crate::{Error, Rig, Trs};
use alloc::{vec, vec::Vec};
use glam::{DQuat, DVec3};

/// Lengths are whole units, so points nearer than this cannot be told apart.
const LEAST_SLACK: f64 = 0.5;
/// A link and its elbow each have this share of the furthest distance. Two that were ever straight
/// would bend in a rush, and stray between frames.
const ELBOW_SHARE: f64 = 0.75;
/// The slack grows by √2 at most this often, to 512 units.
const MOST_TRIES: u8 = 20;

/// What a skeleton is laid out for.
pub(super) struct Plan<'a> {
    pub rig: &'a Rig,
    /// The placed poses that it has to reach; at least one.
    pub poses: &'a [Vec<Trs>],
    pub weapon: Option<usize>,
    /// For each bone, whether a mesh hangs on it.
    pub has_mesh: &'a [bool],
}

/// Lays out the nodes one bone at a time, parents first.
struct Planner<'a> {
    plan: &'a Plan<'a>,
    /// For each bone, how far it may slide and get no links for that.
    slacks: Vec<f64>,
    nodes: Vec<Node>,
    /// The bone whose translation is the root node's.
    root: usize,
    /// For each bone, the nodes that its children may hang on: its own, the one that it hangs on
    /// itself, and the links to its children so far.
    anchors: Vec<Vec<usize>>,
}

impl Plan<'_> {
    /// The nodes that follow every bone as closely as whole units allow. If the game has no room
    /// for so many, it leaves out the links that matter least, unless a joint would then stray by
    /// more than `most_error`.
    pub fn nodes(&self, most_error: f64) -> Result<Nodes, Error> {
        let has_room = |nodes: &Nodes| nodes.nodes.len() <= Room::Bones.most();
        let bone_count = self.rig.bone_count();
        let exact = self.with_slack(LEAST_SLACK, 0)?;
        if has_room(&exact) || bone_count > Room::Bones.most() + 1 {
            return Ok(exact);
        }
        let is_near =
            |nodes: &Nodes| (self.poses.iter()).all(|at| nodes.joint_error(at) <= most_error);
        let slacks = (1..=MOST_TRIES).map(|step| LEAST_SLACK * libm::exp2(f64::from(step) / 2.0));
        let looser = slacks.take_while(|&slack| slack <= 2.0 * most_error);
        let with_room = |slack| {
            let plan = |count| self.with_slack(slack, count).ok().filter(has_room);
            plan(bone_count).and_then(|_| (1..=bone_count).find_map(plan))
        };
        Ok(looser.filter_map(with_room).find(is_near).unwrap_or(exact))
    }

    /// The nodes where the `count` bones furthest down the order have `slack`, and the rest none.
    fn with_slack(&self, slack: f64, count: usize) -> Result<Nodes, Error> {
        let rig = self.rig;
        let mut slacks = vec![LEAST_SLACK; rig.bone_count()];
        (rig.parents_first().iter().rev().take(count)).for_each(|&bone| slacks[bone] = slack);
        let bones = (rig.parents_first().iter().copied()).filter(|&bone| Some(bone) != self.weapon);
        let mut children = vec![Vec::new(); rig.bone_count()];
        let mut roots = Vec::new();
        for bone in bones.clone() {
            let parent = rig.bones()[bone].parent;
            (parent.map_or(&mut roots, |parent| &mut children[parent])).push(bone);
        }
        let &root = roots.first().ok_or(Fault::BadBoneCount(0))?;
        let mut planner = Planner {
            plan: self,
            slacks,
            nodes: Vec::new(),
            root,
            anchors: vec![Vec::new(); rig.bone_count()],
        };
        // The root node can have no length and no mesh.
        let has_length = planner.aim(root, &children[root])?.1 != 0;
        if roots.len() > 1 || has_length || self.has_mesh[root] {
            planner.add(None, 0, Role::Still);
        }
        let mut node_of = vec![None; rig.bone_count()];
        for bone in bones {
            let node = planner.add_bone(bone, &children[bone]);
            node_of[bone] = Some(node.map_err(|error| error.at_bone(bone))?);
        }
        // A PC skeleton with one stored bone is read as a root alone.
        if planner.nodes.len() == 2 {
            planner.add(Some(0), 0, Role::Still);
        }
        Nodes::new(planner.nodes, node_of)
    }
}

impl Planner<'_> {
    fn add(&mut self, parent: Option<usize>, length: i16, role: Role) -> usize {
        self.nodes.push(Node {
            parent,
            length,
            role,
        });
        self.nodes.len() - 1
    }

    /// Adds the node of `bone`, after any links that lead to it.
    fn add_bone(&mut self, bone: usize, children: &[usize]) -> Result<usize, Error> {
        let parent = (!self.nodes.is_empty())
            .then(|| self.reach(bone))
            .transpose()?;
        let (aim, length) = self.aim(bone, children)?;
        let node = self.add(parent, length, Role::Bone { bone, aim });
        self.anchors[bone] = [node].into_iter().chain(parent).collect();
        Ok(node)
    }

    /// The node at whose end `bone` stands: one that is there already, or else the last of the
    /// fewest links that lead to it.
    fn reach(&mut self, bone: usize) -> Result<usize, Error> {
        let guide = self.plan.rig.bones()[bone].parent;
        let anchors = guide.map_or(&[0][..], |parent| &self.anchors[parent]);
        // The length of an anchor is itself rounded.
        let is_there = |&&node: &&usize| {
            self.distances(node, bone)
                .all(|it| it <= self.slacks[bone] + 0.5)
        };
        if let Some(&node) = anchors.iter().find(is_there) {
            return Ok(node);
        }
        let span = |&node: &usize| {
            let widen = |(near, far): (f64, f64), it: f64| (it.min(near), it.max(far));
            (
                node,
                self.distances(node, bone).fold((f64::MAX, 0.0), widen),
            )
        };
        let mut spans = anchors.iter().take(2).map(span);
        let straight = spans.find(|(_, (near, far))| far - near <= self.slacks[bone]);
        let (base, (near, far)) = straight.unwrap_or_else(|| span(&anchors[0]));
        let has_elbow = straight.is_none();
        let length = whole_length(match has_elbow {
            true => libm::ceil(ELBOW_SHARE * far + LEAST_SLACK),
            false => far.midpoint(near),
        })?;
        let first = &self.plan.poses[0];
        let way =
            axes_of(guide, first).conjugate() * (first[bone].translation - self.end(base, first));
        let link = Role::Link {
            bone,
            guide,
            aim: aim_at(way),
            has_elbow,
        };
        let mut node = self.add(Some(base), length, link);
        if has_elbow {
            node = self.add(Some(node), length, Role::Elbow { bone });
        }
        if let Some(parent) = guide {
            self.anchors[parent].push(node);
        }
        Ok(node)
    }

    /// How far `bone` is from the end of `node`, in each pose.
    fn distances(&self, node: usize, bone: usize) -> impl Iterator<Item = f64> {
        let poses = self.plan.poses.iter();
        poses.map(move |pose| self.end(node, pose).distance(pose[bone].translation))
    }

    /// Where the children of an anchor should stand in a placed pose.
    fn end(&self, node: usize, pose: &[Trs]) -> DVec3 {
        let node = &self.nodes[node];
        match node.role {
            Role::Bone { bone, aim } => {
                pose[bone].translation + pose[bone].rotation * aim * node.end()
            }
            Role::Still => pose[self.root].translation,
            Role::Link { bone, .. } | Role::Elbow { bone } => pose[bone].translation,
        }
    }

    /// The aim and length that end `bone` at the first child that stands off it and never slides.
    fn aim(&self, bone: usize, children: &[usize]) -> Result<(DQuat, i16), Error> {
        let fixed_offset = |&child: &usize| {
            let offsets = self.plan.poses.iter().map(|pose| {
                pose[bone].rotation.conjugate() * (pose[child].translation - pose[bone].translation)
            });
            let [least, greatest] =
                [DVec3::min, DVec3::max].map(|pick| offsets.clone().reduce(pick));
            let middle = least?.midpoint(greatest?);
            let stays = offsets
                .clone()
                .all(|it| it.distance(middle) <= self.slacks[child]);
            (stays && middle.length() >= LEAST_SLACK).then_some(middle)
        };
        let offset = children.iter().find_map(fixed_offset).unwrap_or_default();
        let is_aimed = offset.distance(DVec3::NEG_Z * offset.length()) < LEAST_SLACK / 4.0;
        let aim = if is_aimed {
            DQuat::IDENTITY
        } else {
            aim_at(offset)
        };
        Ok((aim, whole_length(offset.length())?))
    }
}

fn aim_at(offset: DVec3) -> DQuat {
    arc(DVec3::NEG_Z, offset.normalize_or(DVec3::NEG_Z))
}

/// A distance along −Z, as stored.
fn whole_length(distance: f64) -> Result<i16, Error> {
    whole_units(DVec3::NEG_Z * distance).map(|[_, _, z]| z)
}
