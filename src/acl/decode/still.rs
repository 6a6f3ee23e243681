//! The parts of a pose that do not move: defaults and constants.

use super::floats::{Floats, load, read_planar};
use super::precision::{Precision, Window};
use super::rotation::{self, rebuild_w};
use crate::acl::header::Section;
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
    for section in &tables.header.sections {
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
            pose.set_floats(bones.next(tables, section), section.kind, &load(floats));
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
                None => floats.read_units(&mut xyz, section.constant(index), rotation::EXPONENT),
            }
            let [x, y, z] = xyz;
            bone.set_rotation([x, y, z, rebuild_w(x, y, z)]);
        }
    }
}

/// Vectors that are aligned and fit the pose. Gives up with `None` if they are not.
#[inline(never)]
fn usual_vectors<T: Precision>(
    tables: &Tables<'_>,
    section: &Section,
    pose: &mut Window<'_, T>,
    floats: &Floats<'_>,
) -> Option<()> {
    let (mut bones, mut floats) = (Bones::new(Storage::Constant), floats.aligned);
    for _ in 0..section.constant_count {
        let vector: &[u32; 3];
        (vector, floats) = floats.split_first_chunk()?;
        if let Some(bone) = pose.bone(bones.next(tables, section)) {
            for (scalar, &float) in bone.vector(section.kind).iter_mut().zip(vector) {
                *scalar = T::from_float(u32::from_le(float))?;
            }
        }
    }
    Some(())
}
