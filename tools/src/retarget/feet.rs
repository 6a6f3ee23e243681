//! Keeps a foot on the floor, and in its place, while the source's is.
//!
//! Legs that only copy directions slide, since no two figures have the same hips, thighs and shins.
//! Lengths here are in legs of the target.

use ossicle::Seam;
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Character, Figure, Humanoid, Limb, Motion};

/// An ankle is on the floor up to the first of these above its standing height, and clear of it from
/// the second.
const CONTACT: [f64; 2] = [0.08, 0.35];
/// A foot on the floor is planted while it travels less than this in a second.
const PLANTED_SPEED: f64 = 0.3;

/// How a figure stands in the shared pose.
pub(super) struct Stance {
    /// Between the hips, with the soles at height 0; or else the first paired joint.
    pub(super) centre: DVec3,
    /// The length of a leg, or else the spread of the paired joints.
    pub(super) size: f64,
    /// The bones whose joints have the centre between them.
    tops: [usize; 2],
    legs: Option<([Limb; 2], DQuat)>,
}

/// One frame of the target, in its model space.
pub(super) struct Frame {
    pub(super) turns: Vec<Option<DQuat>>,
    pub(super) centre: DVec3,
    /// The source's, scaled.
    pub(super) ankles: Option<[DVec3; 2]>,
}

impl Stance {
    pub(super) fn on_legs(character: &Character, humanoid: &Humanoid, figure: &Figure<'_>) -> Self {
        let (legs, up) = (&humanoid.legs, humanoid.facing * DVec3::Y);
        let mut is_low = vec![false; figure.pose().len()];
        for &bone in character.rig.parents_first() {
            let parent = character.rig.bones()[bone].parent;
            is_low[bone] =
                legs.iter().any(|leg| leg.lower == bone) || parent.is_some_and(|it| is_low[it]);
        }
        let rest = character.rig.to_model_space(&[]);
        let moves = Vec::from_iter(
            figure
                .matrices()
                .iter()
                .zip(rest)
                .map(|(now, rest)| *now * rest.inverse()),
        );
        let vertices = character.meshes.iter().flat_map(|mesh| &mesh.vertices);
        let soles = vertices
            .filter(|it| is_low[it.main_bone()])
            .map(|it| it.skinned(&moves).dot(up));
        let hips = figure
            .joint(legs[0].upper)
            .midpoint(figure.joint(legs[1].upper));
        Self {
            centre: hips - up * soles.reduce(f64::min).unwrap_or(0.0),
            size: legs[0].length(figure).midpoint(legs[1].length(figure)),
            tops: [legs[0].upper, legs[1].upper],
            legs: Some((legs.clone(), humanoid.facing)),
        }
    }

    /// For a figure with no known legs.
    pub(super) fn around(
        figure: &Figure<'_>,
        top: usize,
        bones: impl Iterator<Item = usize>,
    ) -> Self {
        let centre = figure.joint(top);
        Self {
            centre,
            size: bones.map(|bone| figure.joint(bone).distance(centre)).sum(),
            tops: [top; 2],
            legs: None,
        }
    }

    pub(super) fn centre_in(&self, figure: &Figure<'_>) -> DVec3 {
        figure
            .joint(self.tops[0])
            .midpoint(figure.joint(self.tops[1]))
    }

    pub(super) fn ankles_in(&self, figure: &Figure<'_>) -> Option<[DVec3; 2]> {
        Some(
            self.legs
                .as_ref()?
                .0
                .each_ref()
                .map(|leg| leg.joints(figure)[2]),
        )
    }
}

/// Bends the knees and moves the hips of `frames`, which are those of `motion`, as little as it takes.
pub(super) fn plant(frames: &mut [Frame], target: &Figure<'_>, stance: &Stance, motion: &Motion) {
    let Some((legs, facing)) = &stance.legs else {
        return;
    };
    let up = *facing * DVec3::Y;
    let placed = |frame: &Frame| {
        let figure = target.in_pose(target.turned(&frame.turns));
        let shift = frame.centre - stance.centre_in(&figure);
        legs.each_ref()
            .map(|leg| leg.joints(&figure).map(|joint| joint + shift))
    };
    let joints = Vec::from_iter(frames.iter().map(placed));
    let floor = stance.centre.dot(up) - stance.size;
    let goals = [0, 1].map(|side| {
        let wanted = Vec::from_iter(frames.iter().filter_map(|frame| Some(frame.ankles?[side])));
        let contact = |ankle: &DVec3| {
            let lift =
                ((ankle.dot(up) - floor) / stance.size - CONTACT[0]) / (CONTACT[1] - CONTACT[0]);
            let lift = lift.clamp(0.0, 1.0);
            1.0 - lift * lift * (3.0 - 2.0 * lift)
        };
        let is_still = |frame: usize, next: usize| {
            contact(&wanted[frame]) > 0.5
                && wanted[frame].distance(wanted[next]) * motion.rate < PLANTED_SPEED * stance.size
        };
        let strays = Vec::from_iter(
            joints
                .iter()
                .zip(&wanted)
                .map(|(it, &wanted)| it[side][2] - wanted),
        );
        let mends = steadying(&strays, is_still, motion.seam)
            .into_iter()
            .enumerate();
        Vec::from_iter(mends.map(|(frame, mend)| {
            let contact = contact(&wanted[frame]);
            let mend = mend.reject_from(up) - strays[frame].project_onto(up) * contact;
            (joints[frame][side][2] + mend, contact)
        }))
    });

    for (number, frame) in frames.iter_mut().enumerate() {
        // The hips rise or sink until one leg on the floor is as straight as it was, and none straighter.
        let rises = [0, 1].map(|side| {
            let ([hip, _, ankle], (goal, contact)) = (joints[number][side], goals[side][number]);
            let steepness = (hip - goal).normalize_or_zero().dot(up);
            let slack = hip.distance(ankle) - hip.distance(goal);
            (
                contact * slack * steepness / (steepness * steepness).max(0.5),
                contact,
            )
        });
        let most = rises[0].0.max(rises[1].0).max(0.0);
        let [a, b] = rises.map(|(rise, contact)| rise + (1.0 - contact) * most);
        let rise = up * a.min(b);
        frame.centre += rise;
        for (side, leg) in legs.iter().enumerate() {
            let (goal, contact) = goals[side][number];
            let [Some(thigh), Some(shin)] = [leg.upper, leg.lower].map(|bone| frame.turns[bone])
            else {
                continue;
            };
            let bends = reach(
                joints[number][side],
                goal - rise * contact,
                thigh * *facing * DVec3::X,
            );
            frame.turns[leg.upper] = Some(bends[0] * thigh);
            frame.turns[leg.lower] = Some(bends[1] * shin);
        }
    }
}

/// What to add to each of `strays` to hold it at its mean through each run of still frames. Between
/// runs that changes evenly, and in a loop across the seam too.
fn steadying(
    strays: &[DVec3],
    is_still: impl Fn(usize, usize) -> bool,
    seam: Option<Seam>,
) -> Vec<DVec3> {
    let count = strays.len();
    let period = (count - usize::from(seam == Some(Seam::Closed))).max(1);
    let (laps, start) = if seam.is_some() { (3, period) } else { (1, 0) };
    let frames = Vec::from_iter((0..period * laps).map(|place| place % period));

    let (mut known, mut place) = (Vec::new(), 0);
    for run in frames.chunk_by(|&frame, &next| is_still(frame, next)) {
        if run.len() > 1 {
            let mean = run.iter().map(|&frame| strays[frame]).sum::<DVec3>() / run.len() as f64;
            known.extend(
                (place..)
                    .zip(run)
                    .map(|(place, &frame)| (place, mean - strays[frame])),
            );
        }
        place += run.len();
    }
    let mend = |place: usize| {
        let next = known.partition_point(|&(at, _)| at < place);
        match (
            next.checked_sub(1).map(|it| known[it]),
            known.get(next).copied(),
        ) {
            (Some((from, a)), Some((to, b))) => {
                a.lerp(b, (place - from) as f64 / (to - from) as f64)
            }
            (before, after) => before.or(after).map_or(DVec3::ZERO, |(_, mend)| mend),
        }
    };
    (start..start + count).map(mend).collect()
}

/// The rotations of a thigh and a shin that bring the ankle as near to `goal` as it comes. The knee
/// keeps its plane, and a straight one bends about `hinge`.
fn reach([hip, knee, ankle]: [DVec3; 3], goal: DVec3, hinge: DVec3) -> [DQuat; 2] {
    let (thigh, shin) = (knee - hip, ankle - knee);
    let hinge = (thigh.normalize().cross(shin.normalize()) + hinge * 0.1)
        .reject_from(thigh)
        .normalize_or(hinge);
    let (upper, lower) = (thigh.length(), shin.length());
    let cosine =
        (goal.distance_squared(hip) - upper * upper - lower * lower) / (2.0 * upper * lower);
    let bent = DQuat::from_axis_angle(hinge, cosine.clamp(-1.0, 1.0).acos()) * thigh / upper;
    let (Some(from), Some(to)) = (
        (thigh + bent * lower).try_normalize(),
        (goal - hip).try_normalize(),
    ) else {
        return [DQuat::IDENTITY; 2];
    };
    let swing = DQuat::from_rotation_arc(from, to);
    [
        swing,
        swing * DQuat::from_rotation_arc(shin / lower, bent.normalize()),
    ]
}
