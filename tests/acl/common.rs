//! What the tests of this format share.

use arbitrary::{Arbitrary, Unstructured};
use ossicle::fixed::types::U32F32;
use ossicle::{Position, Sample, Saturation, Transform, WideTransform};
use ossicle_encoders::acl::{Layout, Tracks, author};
use ossicle_encoders::{Axes, Tolerance, demo};
use ossicle_test_support::Corpus;
use proptest::prelude::{Strategy, any};
use serde::Deserialize;
use std::fmt::Debug;
use std::sync::Mutex;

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

/// A small valid clip of any version, format and width, made from `seed`.
pub fn random_tracks(seed: &[u8]) -> Tracks {
    Tracks::arbitrary(&mut Unstructured::new(seed)).unwrap()
}

pub fn seeds() -> impl Strategy<Value = Vec<u8>> {
    proptest::collection::vec(any::<u8>(), 6000)
}

/// The first clip of the demo character, in a file of this `layout`.
pub fn demo(layout: Layout) -> Vec<u8> {
    static FILES: Mutex<Vec<(Layout, Vec<u8>)>> = Mutex::new(Vec::new());
    let mut files = FILES.lock().unwrap();
    if files.iter().all(|(made, _)| *made != layout) {
        let mut scene = demo::scene(&Axes::GLTF, 60.0);
        scene.motions.truncate(1);
        files.push((
            layout,
            author(&scene, layout, Tolerance::default())
                .unwrap()
                .animations
                .remove(0),
        ));
    }
    files
        .iter()
        .find(|(made, _)| *made == layout)
        .unwrap()
        .1
        .clone()
}

/// Forward in steps that are no whole fraction of a frame and past the end, then back in jumps.
pub fn tour(frame_count: u32) -> impl Iterator<Item = Position> {
    let forward = (0..)
        .map(|step| f64::from(step) * 0.7)
        .take_while(move |&at| at < f64::from(frame_count) + 1.0);
    forward
        .chain((0..frame_count).rev().step_by(5).map(f64::from))
        .map(position)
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
