//! The parts of a pose that do not move: defaults and constants.

use super::floats::{Floats, load, read_planar};
use super::precision::{Precision, Window};
use super::rotation::{self, rebuild_w};
use crate::acl::header::{Section, TYPES_PER_WORD};
use crate::acl::metadata::Rest;
use crate::acl::tables::{Bones, Tables};
use crate::acl::{Kind, Storage};
use crate::{Error, Transform};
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
    // A rest value that is not used must not be reported as saturated.
    let is_used =
        |kind, bone| tables.type_code(tables.header.section(kind), bone) == Storage::Default as u32;
    defaults.write(tables, pose, is_used);
    for section in tables
        .header
        .sections
        .iter()
        .filter(|section| section.constant_count > 0)
    {
        constants(tables, section, pose);
    }
}

impl<'a> Defaults<'a> {
    pub(in crate::acl) fn from_pose(pose: &'a [Transform], expected: usize) -> Result<Self, Error> {
        match pose.len() {
            found if found == expected => Ok(Self::Pose(pose)),
            found => Err(Error::BoneCountMismatch { expected, found }),
        }
    }

    /// Writes the defaults of at least the sub-tracks for which `is_wanted` holds.
    #[inline]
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
            Self::Pose(defaults) => pose.copy_from(defaults),
            Self::Rest(rest) => {
                for bone in pose.numbers() {
                    for kind in Kind::ALL.into_iter().filter(|&kind| is_wanted(kind, bone)) {
                        set_rest(pose, rest, bone, kind);
                    }
                }
            }
        }
    }
}

#[inline(never)]
fn set_rest<T: Precision>(pose: &mut Window<'_, T>, rest: &Rest<'_>, bone: usize, kind: Kind) {
    pose.set_floats(bone, kind, &load(rest.floats(bone, kind)));
}

#[inline(never)]
fn constants<T: Precision>(tables: &Tables<'_>, section: &Section, pose: &mut Window<'_, T>) {
    let floats = Floats::new(tables.constants(section));
    let len = section.component_count.into();
    if section.is_rotation() && len == 3 {
        planar_rotations(tables, section, pose, &floats);
    } else if section.is_rotation() || usual_vectors(tables, section, pose, &floats).is_none() {
        let (mut bones, mut stored) = (Bones::new(Storage::Constant), floats.stored);
        while let Some(floats) = stored.split_off(..len).filter(|floats| !floats.is_empty()) {
            let bone = bones.next(tables, section);
            if pose.contains(bone) {
                pose.set_floats(bone, section.kind, &load(floats));
            }
        }
    }
}

/// Rotations whose w is dropped, in planar groups.
#[inline(never)]
fn planar_rotations<T: Precision>(
    tables: &Tables<'_>,
    section: &Section,
    pose: &mut Window<'_, T>,
    floats: &Floats<'_>,
) {
    let (mut bones, mut xyz) = (Bones::new(Storage::Constant), [0; 3]);
    for index in 0..section.constant_count.into() {
        if let Some(bone) = pose.bone(bones.next(tables, section)) {
            match floats.planar::<3, 9>(index) {
                Some(span) => read_planar(&mut xyz, span),
                None => read_any_rotation(&mut xyz, floats, section, index),
            }
            let [x, y, z] = xyz;
            bone.set_rotation([x, y, z, rebuild_w(x, y, z)]);
        }
    }
}

#[cold]
#[inline(never)]
fn read_any_rotation(xyz: &mut [i32; 3], floats: &Floats<'_>, section: &Section, index: usize) {
    floats.read_units(xyz, section.constant(index), rotation::EXPONENT);
}

/// The vectors of a whole pose. Gives up with `None` unless they are aligned, and fit. This
/// short cut saves a sixth of a sample that has no scratch.
#[inline(never)]
fn usual_vectors<T: Precision>(
    tables: &Tables<'_>,
    section: &Section,
    pose: &mut Window<'_, T>,
    floats: &Floats<'_>,
) -> Option<()> {
    if pose.first > 0 || floats.aligned.len() < floats.stored.len() {
        return None;
    }
    let (mut bones, mut floats) = (&mut *pose.bones, floats.aligned);
    for types in tables.types(section) {
        let sixteen = bones.split_off_mut(..TYPES_PER_WORD.min(bones.len()))?;
        // Of the types that a checked clip has, only that of a constant sets the low bit.
        let mut constants = u32::from_le_bytes(*types) << 1;
        for bone in sixteen {
            if constants >> 31 == 1 {
                let vector: &[u32; 3];
                (vector, floats) = floats.split_first_chunk()?;
                for (scalar, &float) in bone.vector(section.kind).iter_mut().zip(vector) {
                    *scalar = T::from_float(u32::from_le(float))?;
                }
            }
            constants <<= 2;
        }
    }
    Some(())
}
