//! Limbs by the shape of a figure that stands: twin chains of two long bones, of which one pair
//! reaches the floor and one hangs above it. Lengths are in heights of the figure.

use super::{Limb, Limbs, fork};
use crate::{Axes, Figure};
use alloc::vec::Vec;
use core::ops::RangeInclusive;
use glam::DVec3;

/// Only this many of the longest chains are compared.
const MOST_CHAINS: usize = 64;
const SHORTEST_UPPER_BONE: f64 = 0.07;
/// The lower bone's length over the upper one's.
const PROPORTIONS: RangeInclusive<f64> = 0.4..=1.9;
/// The longer of two twin bones over the shorter.
const TWIN_RATIO: f64 = 1.15;
/// Twins start at least this far apart, and no further than `TWIN_STEP` in height.
const NARROWEST: f64 = 0.04;
const TWIN_STEP: f64 = 0.12;
const HIGHEST_ANKLE: f64 = 0.25;
const SHORTEST_TRUNK: f64 = 0.1;
/// Another pair with this much of the best one's score leaves the choice open.
const RIVALRY: f64 = 0.85;
/// Where feet and knees say little, the figure faces the way that its format does.
const FACING_BIAS: f64 = 0.05;

/// Two bones in a row. Its joints have the figure's lowest point at height 0 and its highest at 1.
#[derive(Clone)]
struct Chain {
    limb: Limb,
    joints: [DVec3; 3],
    /// The figure's height, in its own units.
    height: f64,
}

type Pair<'a> = [&'a Chain; 2];

pub(super) fn limbs(figure: &Figure<'_>, axes: &Axes) -> Option<Limbs> {
    let up = axes.direction(DVec3::Y);
    let bones = 0..figure.rig().bone_count();
    let heights = bones.map(|bone| figure.joint(bone).dot(up));
    let (floor, top) = (heights.clone().reduce(f64::min)?, heights.reduce(f64::max)?);
    let place = |point: DVec3| {
        let upright = axes.carry_point(point - up * floor, &Axes::GLTF);
        upright * axes.units_per_metre / (top - floor)
    };
    let chains = chains(figure, top - floor, place);
    let pairs = (chains.iter().enumerate())
        .flat_map(|(first, a)| chains[first + 1..].iter().map(move |b| [a, b]));
    let pairs = Vec::from_iter(pairs.filter(|&pair| are_twins(figure, pair)));

    let is_leg = |chain: &&Chain| {
        let [hip, _, ankle] = chain.joints;
        ankle.y < HIGHEST_ANKLE && hip.y - ankle.y > chain.length() / 3.0
    };
    let are_legs = |pair: &&Pair<'_>| {
        pair.iter().all(is_leg)
            && pair[0].limb.end.is_some() == pair[1].limb.end.is_some()
            && girdles(figure, **pair)[0] < pair[0].length()
    };
    let legs = best(figure, pairs.iter().filter(are_legs), |pair| {
        // A skirt or a cape stops short of the floor.
        pair[0].length() + pair[1].length() - pair[0].joints[2].y - pair[1].joints[2].y
    })?;
    let is_arm = |chain: &&Chain| chain.joints[0].y > legs[0].joints[0].y + SHORTEST_TRUNK;
    let is_abreast =
        |pair: Pair<'_>| across(pair).normalize().dot(across(legs).normalize()).abs() > 0.5;
    let arms = (pairs.iter()).filter(|&&pair| pair.iter().all(is_arm) && is_abreast(pair));
    // Hair hangs nearer to the spine, and a cape is longer than the legs.
    let is_short = |pair: Pair<'_>| pair[0].length() < legs[0].length();
    let arms = best(figure, arms, |pair| {
        across(pair).length() * if is_short(pair) { 2.0 } else { 1.0 }
    })?;

    let front = legs.iter().map(|leg| {
        let [hip, knee, ankle] = leg.joints;
        let toe = leg.limb.end.and_then(|foot| {
            let toe = figure.children(foot).first().map(|&toe| figure.joint(toe));
            toe.or_else(|| figure.tip(foot))
        });
        knee - hip.midpoint(ankle) + toe.map_or(DVec3::ZERO, |toe| place(toe) - ankle)
    });
    let left = DVec3::Y.cross(front.sum::<DVec3>() + DVec3::Z * FACING_BIAS);
    let left = across(legs) * across(legs).dot(left).signum();
    let [[left_arm, right_arm], [left_leg, right_leg]] = [arms, legs].map(|mut pair| {
        if across(pair).dot(left) < 0.0 {
            pair.reverse();
        }
        pair.map(|Chain { limb, .. }| Limb {
            // Fingers may hang straight from the forearm.
            end: limb.end.filter(|_| figure.children(limb.lower).len() <= 2),
            ..limb.clone()
        })
    });
    Some([left_arm, right_arm, left_leg, right_leg])
}

/// The longest runs of two bones that have a limb's proportions.
fn chains(figure: &Figure<'_>, height: f64, place: impl Fn(DVec3) -> DVec3) -> Vec<Chain> {
    let mut chains = Vec::new();
    for (lower, bone) in figure.rig().bones().iter().enumerate() {
        let Some(upper) = bone.parent else { continue };
        let children = figure.children(lower);
        let ends = children.iter().copied().map(Some);
        for end in ends.chain(children.is_empty().then_some(None)) {
            let limb = Limb::new(upper, lower, end);
            let joints = limb.joints(figure).map(&place);
            let chain = Chain {
                limb,
                joints,
                height,
            };
            let [upper, lower] = chain.lengths();
            if upper > SHORTEST_UPPER_BONE && PROPORTIONS.contains(&(lower / upper)) {
                chains.push(chain);
            }
        }
    }
    chains.sort_by(|a, b| b.length().total_cmp(&a.length()));
    chains.truncate(MOST_CHAINS);
    chains
}

fn are_twins(figure: &Figure<'_>, pair @ [a, b]: Pair<'_>) -> bool {
    let is_like = |bone: usize| {
        let [a, b] = pair.map(|chain| chain.lengths()[bone]);
        a.max(b) < TWIN_RATIO * a.min(b)
    };
    // A collarbone runs outwards, and starts at the spine or is shorter than the arm that follows it.
    let is_girdle = |chain: &Chain, outwards: DVec3| {
        let (along, [upper, lower]) = (chain.joints[1] - chain.joints[0], chain.lengths());
        along.normalize().dot(outwards.normalize()) > 0.7
            && (lower > 1.2 * upper || outwards.length() < 0.6 * upper)
            && chain.limb.end.is_some()
    };
    let (gap, uppers) = (across(pair), [a.limb.upper, b.limb.upper]);
    let start_alike = || {
        let [a, b] = girdles(figure, pair);
        a.max(b) < TWIN_RATIO * a.min(b) + NARROWEST
    };
    is_like(0)
        && (is_like(1) || a.limb.end.is_none() || b.limb.end.is_none())
        && gap.length() > NARROWEST
        && gap.y.abs() < TWIN_STEP.min(gap.length() / 2.0)
        && !(is_girdle(a, gap) && is_girdle(b, -gap))
        && fork(figure.rig(), uppers[0], uppers[1]).is_some_and(|fork| !uppers.contains(&fork))
        && start_alike()
}

/// For each, the length of the way along the bones from where the two part.
fn girdles(figure: &Figure<'_>, pair: Pair<'_>) -> [f64; 2] {
    let rig = figure.rig();
    let fork = fork(rig, pair[0].limb.upper, pair[1].limb.upper);
    pair.map(|chain| {
        let bones = (rig.lineage(chain.limb.upper)).take_while(|&bone| Some(bone) != fork);
        let links = bones.filter_map(|bone| Some([bone, rig.bones()[bone].parent?]));
        let lengths = links.map(|[bone, parent]| figure.joint(bone).distance(figure.joint(parent)));
        lengths.sum::<f64>() / chain.height
    })
}

/// The pair with the highest `score` among those that are not the further part of another.
fn best<'a, 'b: 'a>(
    figure: &Figure<'_>,
    pairs: impl Iterator<Item = &'a Pair<'b>> + Clone,
    score: impl Fn(Pair<'_>) -> f64,
) -> Option<Pair<'b>> {
    let mut is_below_a_limb = alloc::vec![false; figure.rig().bone_count()];
    for chain in pairs.clone().flatten() {
        is_below_a_limb[chain.limb.lower] = true;
    }
    for &bone in figure.rig().parents_first() {
        let parent = figure.rig().bones()[bone].parent;
        is_below_a_limb[bone] |= parent.is_some_and(|parent| is_below_a_limb[parent]);
    }
    let is_whole = |pair: &Pair<'_>| !pair.iter().any(|chain| is_below_a_limb[chain.limb.upper]);
    let pairs = pairs.copied().filter(is_whole);
    let best = (pairs.clone()).max_by(|a, b| score(*a).total_cmp(&score(*b)))?;
    let is_other = |chain: &Chain| best.iter().all(|it| it.limb.upper != chain.limb.upper);
    let is_rival =
        |pair: Pair<'_>| pair.into_iter().any(is_other) && score(pair) > RIVALRY * score(best);
    (!pairs.into_iter().any(is_rival)).then_some(best)
}

/// From where the second starts to where the first does.
fn across([a, b]: Pair<'_>) -> DVec3 {
    a.joints[0] - b.joints[0]
}

impl Chain {
    fn lengths(&self) -> [f64; 2] {
        [0, 1].map(|bone| self.joints[bone].distance(self.joints[bone + 1]))
    }

    fn length(&self) -> f64 {
        self.lengths().iter().sum()
    }
}
