//! Which sub-tracks move too little to be worth animating.

use super::metric::ErrorMetric;
use crate::Trs;
use crate::acl::value::{self, Arithmetic, Form, Value};
use crate::acl::{SubTrack, flags};
use alloc::vec::Vec;
use ossicle::acl::Kind;

/// How often the tolerance of a single sub-track is halved before only exact ones stay constant.
const HALVINGS: i32 = 20;

/// One value that could stand for a whole sub-track.
#[derive(Clone, Copy, PartialEq)]
struct Constant {
    stored: SubTrack,
    /// In each arithmetic.
    played: [Value; 2],
    /// At most how far it alone moves any point.
    harm: f64,
}

/// For each bone and kind, the one value of a sub-track that is not animated.
#[derive(PartialEq)]
pub(super) struct Constants(Vec<[Option<Constant>; 3]>);

impl Constants {
    /// As many as keep the motion within `budget` together.
    pub fn choose(metric: &ErrorMetric<'_>, budget: f64) -> Self {
        let candidates: Vec<_> = (0..metric.rig.bone_count())
            .map(|bone| Kind::ALL.map(|kind| candidates(metric, bone, kind)))
            .collect();
        let within = |tolerance: f64| {
            let cheapest = |constants: [Constant; 2]| {
                constants
                    .into_iter()
                    .find(|constant| constant.harm <= tolerance)
            };
            Self(candidates.iter().map(|bone| bone.map(cheapest)).collect())
        };
        let mut refused = None;
        for halvings in 0..HALVINGS {
            let constants = within(libm::scalbn(budget, -halvings));
            if refused.as_ref() != Some(&constants) && constants.keep(metric, budget) {
                return constants;
            }
            refused = Some(constants);
        }
        within(0.0)
    }

    /// What to store for a sub-track, unless it is animated.
    pub fn stored(&self, bone: usize, kind: Kind) -> Option<SubTrack> {
        self.0[bone][kind as usize].map(|constant| constant.stored)
    }

    /// `pose` with the constants in place of its own values.
    pub fn applied_to(&self, pose: &[Trs], arithmetic: Arithmetic) -> Vec<Trs> {
        let mut pose = pose.to_vec();
        for (transform, constants) in pose.iter_mut().zip(&self.0) {
            for (kind, constant) in Kind::ALL.into_iter().zip(constants) {
                if let Some(constant) = constant {
                    value::set(transform, kind, constant.played[arithmetic as usize]);
                }
            }
        }
        pose
    }

    fn keep(&self, metric: &ErrorMetric<'_>, budget: f64) -> bool {
        (0..metric.motion.frame_count()).all(|frame| self.reach(metric, frame, frame, budget))
    }

    /// Whether the pose of frame `stored`, with the constants in it, is within `budget` of `frame`.
    pub fn reach(
        &self,
        metric: &ErrorMetric<'_>,
        stored: usize,
        frame: usize,
        budget: f64,
    ) -> bool {
        let (pose, targets) = (metric.motion.pose(stored), metric.targets(frame));
        (Arithmetic::BOTH.iter())
            .all(|&it| metric.keeps(&self.applied_to(pose, it), &targets, budget))
    }
}

/// The default, which costs nothing, and the best constant.
fn candidates(metric: &ErrorMetric<'_>, bone: usize, kind: Kind) -> [Constant; 2] {
    let values: Vec<_> = value::track(metric.motion, bone, kind).collect();
    let form = Form::of(kind, flags::QUANTIZED);
    let floats = form.floats(value::middle(kind, values.iter().copied()));
    let constant = |stored, played: [Value; 2]| {
        let errors = values
            .iter()
            .flat_map(|&value| played.map(|played| value::distance(kind, played, value)));
        let harm = errors.fold(0.0, f64::max) * metric.leverage[bone][kind as usize];
        Constant {
            stored,
            played,
            harm,
        }
    };
    [
        constant(SubTrack::Default, [value::get(&Trs::IDENTITY, kind); 2]),
        constant(
            SubTrack::Constant(floats),
            Arithmetic::BOTH.map(|it| form.read(floats, it)),
        ),
    ]
}
