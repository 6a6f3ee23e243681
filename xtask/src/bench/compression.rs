//! The ACL compressor on this machine: its sizes and errors against ACL's, and how its time grows.

use crate::harness::Bench;
use anyhow::{Result, ensure};
use ossicle::{Animation, acl};
use ossicle_encoders::acl::fit;
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Bone, Motion, Rig, Tolerance, Trs, demo};
use ossicle_test_support::Corpus;
use serde::Deserialize;
use std::time::Instant;

/// ACL's default bound, which assumes centimetres.
const CENTIMETRES: Tolerance = Tolerance::new(0.01, 3.0);

/// What ACL 2.1.0 made of one clip.
#[derive(Deserialize)]
struct AclResult {
    clip: String,
    shell_distance: f64,
    default_bytes: f64,
    default_max_error: f64,
}

#[derive(Deserialize)]
struct SkeletonRow {
    parent: isize,
}

struct Compressed {
    bytes: f64,
    error: f64,
    seconds: f64,
}

pub fn measure(bench: &mut Bench) -> Result<()> {
    if let Some(corpus) = bench.corpus("acl") {
        for row in corpus.table("compression.csv") {
            against_acl(bench, &corpus, &row)?;
        }
    }
    let scene = demo::scene(&Axes::GLTF.with_units_per_metre(100.0), 30.0);
    for motion in &scene.motions {
        let bytes = compress(&scene.rig, motion, CENTIMETRES)?.bytes;
        bench.cost(format!("compression.demo_{}.bytes", motion.name), bytes);
    }
    growth(bench)
}

/// Asks for the error that ACL reached, and holds the size to ACL's.
fn against_acl(bench: &mut Bench, corpus: &Corpus, row: &AclResult) -> Result<()> {
    let skeleton = corpus.table::<SkeletonRow>(&format!("raw/{}.skeleton.csv", row.clip));
    let rig = rig(skeleton.iter().map(|row| row.parent.try_into().ok()))?;
    let file = corpus.read(format!("raw/{}.anim", row.clip));
    let motion = Motion::decode(acl::Clip::parse(&file)?.cursor(&mut [])?)?;
    let ours = compress(
        &rig,
        &motion,
        Tolerance::new(row.default_max_error, row.shell_distance),
    )?;

    let unit = if Some(row.shell_distance) == CENTIMETRES.shell_distance {
        ""
    } else {
        "_metres"
    };
    let name = |figure| format!("compression.{}{unit}.{figure}", row.clip);
    bench.cost(name("bytes"), ours.bytes);
    bench.note(name("error"), ours.error);
    bench.note(name("seconds"), ours.seconds);
    ensure!(
        ours.bytes <= row.default_bytes && ours.error <= row.default_max_error,
        "{} is larger or less exact than ACL's own file",
        row.clip
    );
    Ok(())
}

/// The time for each bone on each frame, which stays level if the whole is linear. One long chain
/// is the worst hierarchy.
fn growth(bench: &mut Bench) -> Result<()> {
    for (bone_count, frame_count) in [(8, 256), (8, 2048), (256, 16), (2048, 16)] {
        let chain = rig((0..bone_count).map(|bone: usize| bone.checked_sub(1)))?;
        let motion = Motion::from_fn(30.0, frame_count, bone_count, |frame, bone| {
            let swing =
                DVec3::new(0.31, 0.17, 0.23).map(|pace| (frame as f64 * pace + bone as f64).sin());
            Trs::new(DVec3::Y, DQuat::from_scaled_axis(0.4 * swing))
        });
        let seconds = compress(&chain, &motion, CENTIMETRES)?.seconds;
        bench.note(
            format!("compression.chain_{bone_count}x{frame_count}.us_per_bone_pose"),
            seconds * 1e6 / (bone_count * frame_count) as f64,
        );
    }
    Ok(())
}

fn rig(parents: impl Iterator<Item = Option<usize>>) -> Result<Rig> {
    Ok(Rig::new(
        parents
            .map(|parent| Bone {
                parent,
                ..Bone::default()
            })
            .collect(),
    )?)
}

fn compress(rig: &Rig, motion: &Motion, bound: Tolerance) -> Result<Compressed> {
    let start = Instant::now();
    let fitted = fit(rig, motion, bound)?;
    let bytes = fitted.clip.encode()?.len() as f64;
    Ok(Compressed {
        bytes,
        error: fitted.deviation.distance,
        seconds: start.elapsed().as_secs_f64(),
    })
}
