//! A sub-track's value as four numbers, and its nearest form in 32-bit floats.

use crate::{Motion, Trs};
use glam::{DQuat, DVec3, DVec4, Vec3};
use ossicle::acl::{Format, Kind};

/// A unit quaternion with w ≥ 0, or a vector with w = 0.
pub(super) type Value = DVec4;

/// Above this w, rounding x, y and z each on its own gives about the nearest rotation.
const WELL_CONDITIONED_W: f64 = 0.7;
/// Below this w, the last place of a float moves the rebuilt w a hundred times as far.
const DELICATE_W: f64 = 0.01;

pub(super) fn get(transform: &Trs, kind: Kind) -> Value {
    match kind {
        Kind::Rotation => facing(transform.unit_rotation().into(), DVec4::W),
        Kind::Translation => transform.translation.extend(0.0),
        Kind::Scale => transform.scale.extend(0.0),
    }
}

pub(super) fn set(transform: &mut Trs, kind: Kind, value: Value) {
    match kind {
        Kind::Rotation => transform.rotation = DQuat::from_vec4(value),
        Kind::Translation => transform.translation = value.truncate(),
        Kind::Scale => transform.scale = value.truncate(),
    }
}

/// One sub-track's value on every frame.
pub(super) fn track(
    motion: &Motion,
    bone: usize,
    kind: Kind,
) -> impl Iterator<Item = Value> + Clone {
    (motion.track(bone)).map(move |transform| get(&transform, kind))
}

/// The angle between two rotations, in radians while it is small, or the length between two vectors.
pub(super) fn distance(kind: Kind, a: Value, b: Value) -> f64 {
    match kind {
        Kind::Rotation => 2.0 * a.distance(facing(b, a)),
        _ => a.distance(b),
    }
}

/// Blends as the player does.
pub(super) fn lerp(kind: Kind, from: Value, to: Value, weight: f64) -> Value {
    match kind {
        Kind::Rotation => from.lerp(facing(to, from), weight).normalize(),
        _ => from.lerp(to, weight),
    }
}

/// The middle of the box around `values`.
pub(super) fn middle(kind: Kind, mut values: impl Iterator<Item = Value>) -> Value {
    let first = values.next().unwrap_or(DVec4::W);
    if kind != Kind::Rotation {
        let (least, greatest) = bounds(first, values);
        return least.midpoint(greatest);
    }
    let (least, greatest) = bounds(first, values.map(|value| facing(value, first)));
    facing(least.midpoint(greatest).normalize_or(first), DVec4::W)
}

/// The least and the greatest of each component.
pub(super) fn bounds(first: Value, others: impl Iterator<Item = Value>) -> (Value, Value) {
    others.fold((first, first), |(least, greatest), value| {
        (least.min(value), greatest.max(value))
    })
}

/// `rotation`, or its negative if that is nearer to `other`.
fn facing(rotation: Value, other: Value) -> Value {
    if rotation.dot(other) < 0.0 {
        -rotation
    } else {
        rotation
    }
}

/// The eight corners of the box from `low` to `high`.
pub(super) fn corners(low: DVec3, high: DVec3) -> impl Iterator<Item = DVec3> {
    (0..8).map(move |corner| {
        let is_high = [1, 2, 4].map(|axis| corner & axis != 0);
        DVec3::select(is_high.into(), high, low)
    })
}

/// How a player computes a value from what is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arithmetic {
    /// As ossicle's wide samples, whose rounding hardly counts.
    Exact,
    /// As ACL: in 32-bit floats, in its order of operations.
    Floats,
}

impl Arithmetic {
    pub const BOTH: [Self; 2] = [Self::Exact, Self::Floats];
}

/// The numbers that a clip keeps of a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Vector,
    Quaternion,
    DroppedW,
}

impl Form {
    pub fn of(kind: Kind, format: Format) -> Self {
        match (kind, format.component_count(kind)) {
            (Kind::Rotation, 4) => Self::Quaternion,
            (Kind::Rotation, _) => Self::DroppedW,
            _ => Self::Vector,
        }
    }

    /// The value that stored numbers stand for.
    pub fn complete(self, stored: DVec4) -> Value {
        let xyz = stored.truncate();
        match self {
            Self::Vector => stored,
            Self::Quaternion => stored.normalize_or(DVec4::W),
            Self::DroppedW => xyz
                .extend(libm::sqrt((1.0 - xyz.length_squared()).abs()))
                .normalize(),
        }
    }

    /// The value that a player makes of stored floats.
    pub fn read(self, floats: [f32; 4], arithmetic: Arithmetic) -> Value {
        if self == Self::DroppedW && arithmetic == Arithmetic::Floats {
            let [x, y, z, _] = floats;
            let w = libm::sqrtf((1.0 - x * x - y * y - z * z).abs());
            return DVec4::from([x, y, z, w].map(f64::from)).normalize();
        }
        self.complete(floats.map(f64::from).into())
    }

    /// Whether a small error in x, y or z makes a much larger one in the rebuilt w.
    pub fn magnifies_errors(self, value: Value) -> bool {
        self == Self::DroppedW && value.w < WELL_CONDITIONED_W
    }

    /// The floats that play nearest to `value`.
    pub fn floats(self, value: Value) -> [f32; 4] {
        if self == Self::Quaternion {
            return value.as_vec4().into();
        }
        let floats = |xyz: DVec3| xyz.as_vec3().extend(0.0).to_array();
        let xyz = value.truncate();
        if !self.magnifies_errors(value) {
            return floats(xyz);
        }
        // Steps of a few last places harm nothing, and give many more values of w to choose from.
        let reach = if value.w < DELICATE_W { 4 } else { 1 };
        let step = xyz.abs() * f64::from(f32::EPSILON) / 2.0;
        let boxes = (1..=reach)
            .flat_map(|far| corners(xyz - step * f64::from(far), xyz + step * f64::from(far)));
        let around = boxes.chain([xyz]).flat_map(|near| {
            let [x, y, z] = [0, 1, 2].map(|axis| rebalanced(near.extend(value.w), axis));
            [near, x, y, z]
        });
        floats(nearest(value, around, |xyz, arithmetic| {
            self.read(floats(xyz), arithmetic)
        }))
    }
}

/// The candidate that comes out nearest to the rotation `target`, in the worse of the arithmetics.
pub(super) fn nearest(
    target: Value,
    candidates: impl Iterator<Item = DVec3>,
    play: impl Fn(DVec3, Arithmetic) -> Value,
) -> DVec3 {
    let error = |candidate| {
        let [exact, floats] =
            Arithmetic::BOTH.map(|it| play(candidate, it).distance_squared(target));
        exact.max(floats)
    };
    let rated = candidates.map(|candidate| (error(candidate), candidate));
    let best = rated.min_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or(DVec3::ZERO, |(_, candidate)| candidate)
}

/// x, y and z as floats, with `axis` making up for the rounding of the other two. A small
/// component has finer steps, so it can put the rebuilt w nearer than the large ones can.
fn rebalanced(rotation: Value, axis: usize) -> DVec3 {
    let mut xyz = rotation.truncate().as_vec3().as_dvec3();
    xyz[axis] = 0.0;
    let remainder = 1.0 - rotation.w * rotation.w - xyz.length_squared();
    xyz[axis] = libm::sqrt(remainder.max(0.0)).copysign(rotation[axis]);
    xyz.as_vec3().as_dvec3()
}

/// Each component rounded down to a float.
pub(super) fn floats_below(exact: DVec3) -> Vec3 {
    let nearest = exact.as_vec3();
    let is_above = nearest.as_dvec3().cmpgt(exact);
    Vec3::select(is_above, nearest.map(f32::next_down), nearest)
}

/// Each component rounded up to a float.
pub(super) fn floats_above(exact: DVec3) -> Vec3 {
    Vec3::ZERO - floats_below(-exact)
}
