//! Finds the model that a clip belongs to, and reads its skeleton.

use super::names::model_names;
use crate::error::{GameFault, Within};
use crate::text::shown;
use crate::{Result, Source, limits};
use ossicle::ala::{self, Fault, ModelBone};
use ossicle::{Error, Skeleton, Transform};
use ossicle_encoders::glam::{DAffine3, DVec3};
use ossicle_encoders::{Bone, Rig, Trs, name_from_bytes};
use std::path::{Path, PathBuf};

/// An `.alo` file, with its skeleton.
#[derive(Clone)]
pub(super) struct FoundModel {
    pub(super) source: Source,
    pub(super) rig: Rig,
}

impl FoundModel {
    /// The model beside the clip with the longest name that fits.
    /// If there are some and none fits, the error is that of the longest name.
    pub(super) fn find(beside: &Source, clip: ala::Clip<'_>) -> Result<Option<Self>> {
        let mut first_error = None;
        for name in model_names(beside) {
            match beside
                .neighbour(&name)?
                .map(|source| Self::open(source, clip))
            {
                Some(Ok(model)) => return Ok(Some(model)),
                Some(Err(error)) => first_error = first_error.or(Some(error)),
                None => {}
            }
        }
        first_error.map_or(Ok(None), Err)
    }

    /// The path and content of a copy that `clip` will find once it is at `output`, unless a model
    /// that fits is there already.
    pub(super) fn copy_for(
        &self,
        output: &Path,
        clip: ala::Clip<'_>,
    ) -> Option<(PathBuf, Vec<u8>)> {
        let path = place_for(&self.source, output);
        let is_there = Source::read(&path).is_ok_and(|there| Self::open(there, clip).is_ok());
        (!is_there && path != output).then(|| (path, self.source.bytes.to_vec()))
    }

    pub(super) fn open(source: Source, clip: ala::Clip<'_>) -> Result<Self> {
        let name = format!("the model {}", shown(&source.path));
        let model = Self::read(source).within(&name)?;
        model
            .check_fit(clip)
            .within(format_args!("it does not fit {name}"))?;
        Ok(model)
    }

    pub(super) fn read(source: Source) -> Result<Self> {
        let model = ala::Model::parse(&source.bytes)?;
        limits::BONES.check(model.bone_count() as u64)?;
        let rig = Rig::new(model.bones().map(bone).collect())?;
        Ok(Self { source, rig })
    }

    pub(super) fn check_fit(&self, clip: ala::Clip<'_>) -> Result<()> {
        check_fit(clip, &ala::Model::parse(&self.source.bytes)?)
    }
}

/// Where a clip at `output` would find `model`.
pub(super) fn place_for(model: &Source, output: &Path) -> PathBuf {
    let names = model_names(&Source::from_bytes(output, []));
    match model.path.file_name() {
        Some(name) if names.contains(&model.name()) => output.with_file_name(name),
        _ => output.with_extension("alo"),
    }
}

/// Binds as a player would, and adds the names to the message.
fn check_fit(clip: ala::Clip<'_>, model: &ala::Model<'_>) -> Result<()> {
    let names: Vec<_> = model.bones().map(|bone| bone.name).collect();
    let parents = vec![Skeleton::NO_PARENT; names.len()];
    let rest = vec![Transform::IDENTITY; names.len()];
    let Err(error) = clip.bind(Skeleton::new(&parents, &rest)?.with_names(&names)) else {
        return Ok(());
    };
    let text = |name: Option<&[u8]>| name_from_bytes(name.unwrap_or_default());
    let in_clip = |bone: u32| text(clip.bones().nth(bone as usize).map(|bone| bone.name()));
    Err(match error {
        Error::Ala {
            fault: Fault::NameMismatch { bone, index },
            ..
        } => {
            let in_model = text(names.get(index as usize).copied());
            GameFault::BoneNamesDiffer(error, in_clip(bone), in_model).into()
        }
        Error::Ala {
            fault: Fault::BoneNotInModel { bone, .. } | Fault::BoneMovedTwice { bone, .. },
            ..
        } => GameFault::BoneMisfits(error, in_clip(bone)).into(),
        _ => error.into(),
    })
}

fn bone(bone: ModelBone<'_>) -> Bone {
    let rows = bone
        .matrix
        .map(|row| row.map(|bits| f64::from(f32::from_bits(bits))));
    let columns = [0, 1, 2, 3].map(|column| rows.map(|row| row[column]));
    Bone {
        name: name_from_bytes(bone.name),
        parent: bone.parent.map(usize::from),
        rest: split(DAffine3::from_cols_array_2d(&columns)),
    }
}

/// A matrix with no inverse keeps only its translation.
fn split(matrix: DAffine3) -> Trs {
    let (mut rest, translation) = (Trs::IDENTITY, matrix.translation);
    if matrix.matrix3.determinant() != 0.0 {
        (rest.scale, rest.rotation, _) = matrix.to_scale_rotation_translation();
    }
    // A rigid matrix of `f32`s comes apart with noise in its scale.
    if rest.scale.abs_diff_eq(DVec3::ONE, 1e-5) {
        rest.scale = DVec3::ONE;
    }
    Trs {
        translation,
        rotation: rest.unit_rotation(),
        ..rest
    }
}
