//! What the tests of this format share.

use ossicle::fixed::types::U32F32;
use ossicle::{Position, Sample, Saturation, Transform, WideTransform};
use ossicle_test_support::Corpus;
use serde::Deserialize;
use std::fmt::Debug;

pub const VECTOR_COUNT: usize = 40;

/// One bone at one position, as ACL decoded it.
#[derive(Debug, Deserialize)]
pub struct Row {
    #[serde(default)]
    pub frame: f64,
    pub bone: usize,
    tx: f64,
    ty: f64,
    tz: f64,
    qx: f64,
    qy: f64,
    qz: f64,
    qw: f64,
    sx: f64,
    sy: f64,
    sz: f64,
}

impl Row {
    pub fn rotation(&self) -> [f64; 4] {
        [self.qx, self.qy, self.qz, self.qw]
    }

    pub fn vectors(&self) -> [f64; 6] {
        [self.tx, self.ty, self.tz, self.sx, self.sy, self.sz]
    }
}

/// The name, less its extension, and the bytes of every clip that ACL wrote.
pub fn vectors(corpus: &Corpus) -> Vec<(String, Vec<u8>)> {
    let paths = corpus
        .path("")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| {
            path.extension()
                .is_some_and(|kind| kind == "acl" || kind == "anim")
        })
        .map(|path| {
            (
                path.file_stem().unwrap().display().to_string(),
                std::fs::read(path).unwrap(),
            )
        })
        .collect()
}

pub fn position(frames: f64) -> Position {
    Position::from_fixed(U32F32::from_num(frames))
}

pub fn narrow_pose(
    cursor: &mut impl Sample<Error: Debug>,
    at: Position,
) -> (Vec<Transform>, Saturation) {
    let junk = Transform::from_bits([7; 4], [7; 3], [7; 3]);
    let mut pose = vec![junk; cursor.bone_count()];
    let saturation = cursor.sample(at, &mut pose).unwrap();
    (pose, saturation)
}

pub fn wide_pose(cursor: &mut impl Sample<Error: Debug>, at: Position) -> Vec<WideTransform> {
    let mut pose = vec![WideTransform::IDENTITY; cursor.bone_count()];
    cursor.sample_wide(at, &mut pose).unwrap();
    pose
}
