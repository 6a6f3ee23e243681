//! The parts of a pose that do not move: defaults and constants.

use super::precision::{Precision, Window};
use super::rotation::{component, rebuild_w};
use crate::acl::metadata::Rest;
use crate::acl::tables::{Tables, type_code};
use crate::acl::words::{Entry, Word, word};
use crate::acl::{Kind, Storage};
use crate::{Error, Saturation, Transform};
use fixed::types::I16F16;

/// Where default sub-tracks get their values.
#[derive(Clone, Copy, Debug)]
pub(in crate::acl) enum Defaults<'a> {
    /// The identity, with the scale that the flags give.
    Identity,
    /// The clip's own rest values.
    Rest(Rest<'a>),
    /// The caller's pose, which has every bone.
    Pose(&'a [Transform]),
}

impl<'a> From<Option<Rest<'a>>> for Defaults<'a> {
    fn from(rest: Option<Rest<'a>>) -> Self {
        rest.map_or(Self::Identity, Self::Rest)
    }
}

/// Writes every default and every constant sub-track.
#[inline(never)]
pub(super) fn write<T: Precision>(
    tables: &Tables<'_>,
    defaults: &Defaults<'_>,
    pose: &mut Window<'_, T>,
) {
    defaults.write(tables, pose, |kind, bone| {
        type_code(tables.types(kind), bone) == 0
    });
    constant_rotations(tables, pose);
    constant_vectors(tables, Kind::Translation, pose);
    constant_vectors(tables, Kind::Scale, pose);
}

impl<'a> Defaults<'a> {
    pub(in crate::acl) fn from_pose(pose: &'a [Transform], expected: usize) -> Result<Self, Error> {
        match pose.len() {
            found if found == expected => Ok(Self::Pose(pose)),
            found => Err(Error::BoneCountMismatch { expected, found }),
        }
    }

    /// Writes the defaults of at least the sub-tracks for which `is_wanted` holds.
    #[inline(always)]
    pub(in crate::acl) fn write<T: Precision>(
        &self,
        tables: &Tables<'_>,
        pose: &mut Window<'_, T>,
        is_wanted: impl Fn(Kind, usize) -> bool,
    ) {
        match self {
            Self::Identity => {
                let scale = I16F16::from(u8::from(tables.header.format.has_unit_default_scale()));
                pose.bones.fill(T::from(Transform {
                    scale: [scale; 3],
                    ..Transform::IDENTITY
                }));
            }
            Self::Pose(defaults) => {
                let defaults = defaults.get(pose.first..).unwrap_or_default();
                for (bone, default) in pose.bones.iter_mut().zip(defaults) {
                    *bone = T::from(*default);
                }
            }
            Self::Rest(rest) => {
                for (bone, number) in pose.bones.iter_mut().zip(pose.first..usize::MAX) {
                    let Some([rotation @ .., tx, ty, tz, sx, sy, sz]) = rest.of(number) else {
                        return;
                    };
                    set_stored_rotation(bone, rotation);
                    for (kind, floats) in [
                        (Kind::Translation, [*tx, *ty, *tz]),
                        (Kind::Scale, [*sx, *sy, *sz]),
                    ] {
                        // A rest value that is not used must not be reported as saturated.
                        if is_wanted(kind, number) {
                            set_stored_vector(bone, kind, &floats, &mut pose.saturation);
                        }
                    }
                }
            }
        }
    }
}

#[inline(never)]
fn constant_rotations<T: Precision>(tables: &Tables<'_>, pose: &mut Window<'_, T>) {
    let floats = tables.constants(Kind::Rotation);
    let count = tables.header.constant_count(Kind::Rotation);
    let keeps_w = tables.header.format.component_count(Kind::Rotation) == 4;
    for (index, number) in (0..count).zip(tables.bones(Kind::Rotation, Storage::Constant)) {
        let Some((bone, _)) = pose.get(number) else {
            continue;
        };
        if !keeps_w {
            let entry = Entry::new(true, index, count, 3);
            let stored = |axis| component(word(floats, entry.field(axis)));
            let (x, y, z) = (stored(0), stored(1), stored(2));
            bone.set_rotation([x, y, z, rebuild_w(x, y, z)]);
        } else if let Some(floats) = floats.as_chunks().0.get(index) {
            set_stored_rotation(bone, floats);
        }
    }
}

#[inline(never)]
fn constant_vectors<T: Precision>(tables: &Tables<'_>, kind: Kind, pose: &mut Window<'_, T>) {
    let constants = tables.constants(kind).as_chunks().0;
    for (floats, number) in constants.iter().zip(tables.bones(kind, Storage::Constant)) {
        if let Some((bone, saturation)) = pose.get(number) {
            set_stored_vector(bone, kind, floats, saturation);
        }
    }
}

/// Sets a rotation from its four floats, w last.
#[inline(never)]
pub(super) fn set_stored_rotation<T: Precision>(bone: &mut T, floats: &[Word; 4]) {
    bone.set_rotation(stored_rotation(floats));
}

#[inline(never)]
pub(super) fn stored_rotation(floats: &[Word; 4]) -> [i32; 4] {
    let mut rotation = [0; 4];
    for (value, float) in rotation.iter_mut().zip(floats) {
        *value = component(u32::from_le_bytes(*float));
    }
    rotation
}

#[inline(never)]
pub(super) fn set_stored_vector<T: Precision>(
    bone: &mut T,
    kind: Kind,
    floats: &[Word; 3],
    saturation: &mut Saturation,
) {
    bone.set_floats(kind, stored_vector(floats), saturation);
}

#[inline(always)]
pub(super) fn stored_vector([x, y, z]: &[Word; 3]) -> [u32; 3] {
    [
        u32::from_le_bytes(*x),
        u32::from_le_bytes(*y),
        u32::from_le_bytes(*z),
    ]
}
