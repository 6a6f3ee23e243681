//! Sampling ALA between frames: a soldier's walk, and a clip in which every bone turns and slides.

use crate::harness::{Bench, Run};
use anyhow::Result;
use ossicle::{Animation, Position, Sample, Transform, ala};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Motion, Rig, Tolerance, Trs, ala as encoder, demo};

/// As in the guest.
const FRACTION: u32 = 3 << 29;
const SLOW_STRIDE: usize = 8;

pub fn measure(bench: &mut Bench) -> Result<()> {
    let walk = match bench.corpus("ala") {
        Some(corpus) => corpus.read("rifleman_move.ala"),
        None => demo_walk()?,
    };
    let clip = ala::Clip::parse(&walk)?;
    let run = run_checked(bench, &walk)?;
    let bones = clip.bone_count() as f64;
    let (between, baseline) = (run.span("between")?, run.span("between_f32")?);
    bench.cost("ala.cycles_per_bone", between.mean() / bones);
    bench.cost("ala.worst_frame_cycles_per_bone", between.worst() / bones);
    bench.note("ala.baseline_cycles_per_bone", baseline.mean() / bones);
    bench.note("ala.speedup", baseline.mean() / between.mean());
    for span in ["on_frame", "visibility", "cold", "parse", "start"] {
        bench.cost(
            format!("ala.{span}_cycles_per_bone"),
            run.span(span)?.mean() / bones,
        );
    }
    bench.cost(
        "ala.scratch_bytes",
        (clip.scratch_len() * size_of::<u32>()) as f64,
    );
    bench.cost("ala.hot_bytes", between.hot_bytes);
    bench.cost("ala.stack_bytes", between.stack_bytes);
    bench.cost("ala.cold_stack_bytes", run.span("cold")?.stack_bytes);
    let flash_bytes = bench.flash_bytes("ala_minimal")?;
    bench.cost("ala.flash_bytes", flash_bytes);

    let busy = all_moving()?;
    let bones = ala::Clip::parse(&busy)?.bone_count() as f64;
    let run = run_checked(bench, &busy)?;
    bench.cost(
        "ala.all_moving_cycles_per_bone",
        run.span("between")?.mean() / bones,
    );
    bench.note(
        "ala.all_moving_baseline_cycles_per_bone",
        run.span("between_f32")?.mean() / bones,
    );
    Ok(())
}

fn demo_walk() -> Result<Vec<u8>> {
    let mut authored = encoder::author(
        &demo::scene(&Axes::ALA, 30.0),
        ala::Version::Two,
        Tolerance::default(),
    )?;
    Ok(authored.animations.swap_remove(0))
}

fn all_moving() -> Result<Vec<u8>> {
    let rig = Rig::unparented(32);
    let motion = Motion::from_fn(30.0, 17, rig.bone_count(), |frame, bone| {
        let phase = DVec3::new(0.1, 0.2, 0.3) * (frame + 3 * bone) as f64;
        Trs::new(phase.map(f64::sin), DQuat::from_scaled_axis(phase))
    });
    Ok(
        encoder::fit(&rig, &motion, ala::Version::Two, Tolerance::default())?
            .clip
            .encode()?,
    )
}

/// Runs the guest, whose poses must equal the host's and be close to its baseline's.
fn run_checked(bench: &mut Bench, file: &[u8]) -> Result<Run> {
    let clip = ala::Clip::parse(file)?;
    let mut cursor = clip.cursor(&mut [])?;
    let mut poses =
        vec![vec![Transform::IDENTITY; clip.bone_count()]; clip.frame_count() as usize - 1];
    for (frame, pose) in (0..).zip(&mut poses) {
        cursor.sample(Position::new(frame, FRACTION), pose)?;
    }
    let slow_poses: Vec<Transform> = poses
        .iter()
        .step_by(SLOW_STRIDE)
        .flatten()
        .copied()
        .collect();

    let run = bench.run("ala", &[file])?;
    run.check("poses", &poses.concat())?;
    run.check("cold_poses", &slow_poses)?;
    run.check_floats("f32_poses", &slow_poses, 2e-4)?;
    Ok(run)
}
