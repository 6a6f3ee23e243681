//! The `acl` suite: cold sampling and forward playback, against ACL 2.1's own decoder.

use crate::harness::{Bench, Run};
use anyhow::Result;
use bytemuck::cast_slice;
use ossicle::acl::Clip;
use ossicle::fixed::types::U32F32;
use ossicle::{Animation, Position, Sample, Transform};
use ossicle_encoders::acl::{Layout, author};
use ossicle_encoders::{Axes, Tolerance, demo};

/// What a bone of one pose costs ACL 2.1.0 at the cold positions.
struct Baseline {
    /// On the same emulator, built by GCC 12.2 at `-O2` with libgcc's soft float.
    cycles: f64,
    /// Its SSE2 build, under callgrind.
    host_instructions: f64,
}

/// Each clip of the corpus, with the two figures of its [`Baseline`].
const CLIPS: [(&str, f64, f64); 7] = [
    ("cmu_104_30.acl", 7560.0, 171.0),
    ("cmu_09_02.acl", 6276.0, 157.0),
    ("fox_survey.acl", 12632.0, 274.0),
    ("fox_walk.acl", 10149.0, 252.0),
    ("fox_run.acl", 10264.0, 257.0),
    ("cesium_man.acl", 15546.0, 332.0),
    ("civ_v1_474x192.anim", 24774.0, 515.0),
];

const DISPLAY_RATE: u64 = 60;
/// Forward playback stops at the clip's end or after this many bones, to spare the emulator.
const MOST_FORWARD_BONES: usize = 33_000;

pub fn measure(bench: &mut Bench) -> Result<()> {
    let mut runs = Vec::new();
    if let Some(corpus) = bench.corpus("acl") {
        for (file, cycles, host_instructions) in CLIPS {
            let name = file.split_once('.').map_or(file, |(stem, _)| stem);
            let baseline = Baseline {
                cycles,
                host_instructions,
            };
            runs.push(measure_clip(
                bench,
                name,
                &corpus.read(file),
                Some(baseline),
            )?);
        }
        runs.push(measure_unaligned(bench, &corpus.read("fox_walk.acl"))?);
    } else {
        let authored = author(
            &demo::scene(&Axes::GLTF, 30.0),
            Layout::Bare,
            Tolerance::default(),
        )?;
        runs.push(measure_clip(bench, "demo", &authored.animations[0], None)?);
    }
    let (mut stack_bytes, mut hot_bytes) = (0.0, 0.0);
    for run in &runs {
        for span in ["parse", "cursor", "cold", "forward"] {
            stack_bytes = run.span(span)?.stack_bytes.max(stack_bytes);
            hot_bytes = run.span(span)?.hot_bytes.max(hot_bytes);
        }
    }
    let flash_bytes = bench.flash_bytes("acl_minimal")?;
    bench.cost("acl.flash_bytes", flash_bytes);
    let sampling_bytes = bench.flash_bytes("acl_sampling")?;
    bench.cost("acl.sampling_flash_bytes", sampling_bytes);
    bench.cost("acl.hot_bytes", hot_bytes);
    bench.cost("acl.stack_bytes", stack_bytes);
    Ok(())
}

fn measure_clip(
    bench: &mut Bench,
    name: &str,
    bytes: &[u8],
    baseline: Option<Baseline>,
) -> Result<Run> {
    let clip = Clip::parse(bytes)?;
    let (cold, forward) = (cold_positions(&clip), forward_positions(&clip)?);
    let inputs = [bytes, cast_slice(&cold), cast_slice(&forward)];
    let run = bench.run("acl", &inputs)?;
    let bones = clip.bone_count() as f64;
    for (span, positions) in [("cold", &cold), ("forward", &forward)] {
        run.check(span, &poses(&clip, positions)?)?;
        let (mean, worst) = (
            run.span(span)?.mean() / bones,
            run.span(span)?.worst() / bones,
        );
        bench.cost(format!("acl.{span}.{name}"), mean);
        if let Some(Baseline { cycles, .. }) = baseline {
            bench.note(format!("acl.{span}_speedup.{name}"), cycles / mean);
        }
        bench.cost(format!("acl.{span}_worst.{name}"), worst);
    }
    let instructions = bench.host_instructions("acl", &inputs, "forward")? / forward.len() as f64;
    bench.note(format!("acl.host_forward.{name}"), instructions / bones);
    if let Some(baseline) = baseline {
        bench.note(
            format!("acl.host_baseline.{name}"),
            baseline.host_instructions,
        );
    }
    let scratch_bytes = size_of::<u32>() * clip.scratch_len();
    let state_bytes = scratch_bytes + size_of::<Transform>() * clip.bone_count();
    bench.cost(format!("acl.scratch_bytes.{name}"), scratch_bytes as f64);
    let ram_bytes = state_bytes as f64 + run.span("forward")?.stack_bytes;
    bench.cost(format!("acl.ram_bytes.{name}"), ram_bytes);
    Ok(run)
}

/// Cold sampling of a clip at an odd address, where floats are loaded byte by byte.
fn measure_unaligned(bench: &mut Bench, bytes: &[u8]) -> Result<Run> {
    let clip = Clip::parse(bytes)?;
    let positions = cold_positions(&clip);
    let padded = [&[0], bytes].concat();
    let run = bench.run(
        "acl",
        &[
            &padded,
            cast_slice(&positions),
            cast_slice(&positions),
            &[1],
        ],
    )?;
    run.check("cold", &poses(&clip, &positions)?)?;
    bench.cost(
        "acl.cold_unaligned.fox_walk",
        run.span("cold")?.mean() / clip.bone_count() as f64,
    );
    Ok(run)
}

/// Sixteen places across the clip, each three eighths past a frame, as ACL was measured.
fn cold_positions(clip: &Clip<'_>) -> Vec<u64> {
    let samples = clip
        .tracks()
        .map_or(clip.frame_count(), |tracks| tracks.sample_count());
    let place = |index| Position::new(index * (samples - 1) / 16, 3 << 29);
    (0..16)
        .map(|index| place(index).to_fixed().to_bits())
        .collect()
}

/// From the start, so that the first frame pays for two keys and for folding the ranges.
fn forward_positions(clip: &Clip<'_>) -> Result<Vec<u64>> {
    let timeline = clip.timeline()?;
    let (rate, end) = (timeline.rate.to_fixed(), timeline.end().to_fixed());
    let positions = (0..)
        .map(|tick| rate * tick / DISPLAY_RATE)
        .take_while(|&at| at <= end);
    Ok(positions
        .take(MOST_FORWARD_BONES / clip.bone_count())
        .map(U32F32::to_bits)
        .collect())
}

/// What the host samples, with no scratch.
fn poses(clip: &Clip<'_>, positions: &[u64]) -> Result<Vec<Transform>> {
    let mut cursor = clip.cursor(&mut [])?;
    let mut poses = vec![Transform::IDENTITY; positions.len() * clip.bone_count()];
    for (pose, &bits) in poses.chunks_mut(clip.bone_count()).zip(positions) {
        cursor.sample(Position::from_fixed(U32F32::from_bits(bits)), pose)?;
    }
    Ok(poses)
}
