//! Which sub-tracks move too little to be worth animating.

use super::gauge::Gauge;
use crate::Trs;
use crate::acl::value::{self, Arithmetic, Form, Value};
use crate::acl::{SubTrack, flags};
use alloc::vec::Vec;
use ossicle::acl::Kind;

/// How often the tolerance of a single sub-track is halved before only exact ones stay still.
const HALVINGS: i32 = 20;

/// One value that could stand for a whole sub-track.
#[derive(Clone, Copy, PartialEq)]
struct Still {
    stored: SubTrack,
    /// In each arithmetic.
    played: [Value; 2],
    /// At most how far it alone moves any point.
    harm: f64,
}

/// For each bone and kind, the one value of a sub-track that is not animated.
#[derive(PartialEq)]
pub(super) struct Stills(Vec<[Option<Still>; 3]>);

impl Stills {
    /// As many as keep the motion within `budget` together.
    pub fn choose(gauge: &Gauge<'_>, budget: f64) -> Self {
        let candidates: Vec<_> = (0..gauge.rig.bone_count())
            .map(|bone| Kind::ALL.map(|kind| candidates(gauge, bone, kind)))
            .collect();
        let within = |tolerance: f64| {
            let cheapest =
                |stills: [Still; 2]| stills.into_iter().find(|still| still.harm <= tolerance);
            Self(candidates.iter().map(|bone| bone.map(cheapest)).collect())
        };
        let mut refused = None;
        for halvings in 0..HALVINGS {
            let stills = within(libm::scalbn(budget, -halvings));
            if refused.as_ref() != Some(&stills) && stills.keep(gauge, budget) {
                return stills;
            }
            refused = Some(stills);
        }
        within(0.0)
    }

    /// What to store for a sub-track, unless it is animated.
    pub fn stored(&self, bone: usize, kind: Kind) -> Option<SubTrack> {
        self.0[bone][kind as usize].map(|still| still.stored)
    }

    /// `pose` with the stills in place of its own values.
    pub fn applied_to(&self, pose: &[Trs], arithmetic: Arithmetic) -> Vec<Trs> {
        let mut pose = pose.to_vec();
        for (transform, stills) in pose.iter_mut().zip(&self.0) {
            for (kind, still) in Kind::ALL.into_iter().zip(stills) {
                if let Some(still) = still {
                    value::set(transform, kind, still.played[arithmetic as usize]);
                }
            }
        }
        pose
    }

    fn keep(&self, gauge: &Gauge<'_>, budget: f64) -> bool {
        (0..gauge.motion.frame_count()).all(|frame| self.reach(gauge, frame, frame, budget))
    }

    /// Whether the pose of frame `stored`, with the stills in it, is within `budget` of `frame`.
    pub fn reach(&self, gauge: &Gauge<'_>, stored: usize, frame: usize, budget: f64) -> bool {
        let (pose, targets) = (gauge.motion.pose(stored), gauge.targets(frame));
        (Arithmetic::BOTH.iter())
            .all(|&it| gauge.keeps(&self.applied_to(pose, it), &targets, budget))
    }
}

/// The default, which costs nothing, and the best constant.
fn candidates(gauge: &Gauge<'_>, bone: usize, kind: Kind) -> [Still; 2] {
    let values: Vec<_> = value::track(gauge.motion, bone, kind).collect();
    let form = Form::of(kind, flags::QUANTIZED);
    let constant = form.floats(value::middle(kind, values.iter().copied()));
    let still = |stored, played: [Value; 2]| {
        let errors = values
            .iter()
            .flat_map(|&value| played.map(|played| value::distance(kind, played, value)));
        let harm = errors.fold(0.0, f64::max) * gauge.leverage[bone][kind as usize];
        Still {
            stored,
            played,
            harm,
        }
    };
    [
        still(SubTrack::Default, [value::get(&Trs::IDENTITY, kind); 2]),
        still(
            SubTrack::Constant(constant),
            Arithmetic::BOTH.map(|it| form.read(constant, it)),
        ),
    ]
}
