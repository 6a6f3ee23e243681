//! Forward playback of every clip of `X8AN00.BIN`, between frames and a whole frame a step.

use crate::harness::{Bench, Run};
use anyhow::Result;
use ossicle::x8an::{Clip, ClipFile};
use ossicle::{Animation, Position, Sample, Transform};
use ossicle_encoders::x8an::{Layout, author};
use ossicle_encoders::{Axes, Tolerance, demo};

/// Where between two frames the guest samples.
const FRACTION: u32 = 3 << 29;
/// How many clips are also played with no scratch and in soft floating point.
const SLOW_CLIPS: u32 = 3;

/// Each sample of a clip.
type Poses = Vec<Vec<Transform>>;

pub fn measure(bench: &mut Bench) -> Result<()> {
    let bytes = match bench.corpus("x8an") {
        Some(corpus) => corpus.read("X8AN00.BIN"),
        None => author(
            &demo::scene(&Axes::X8AN, 30.0),
            Layout::X8an,
            Tolerance::default(),
        )?
        .animations
        .remove(0),
    };
    let clips: Vec<_> = ClipFile::parse(&bytes)?.clips().collect();
    let played = clips.iter().map(play).collect::<Result<Vec<_>>>()?;
    let slow = &played[..SLOW_CLIPS as usize];
    let (all_bones, slow_bones) = (played.concat().concat(), slow.concat().concat());

    let run = bench.run("x8an", &[&bytes[..], &SLOW_CLIPS.to_le_bytes()])?;
    run.check("forward", &all_bones)?;
    run.check("cold", &slow_bones)?;
    check_baseline(&run, slow)?;

    let forward = run.span("forward")?;
    let frames = forward.cycles.iter().zip(played.iter().flatten());
    let worst = frames
        .map(|(&cycles, pose)| cycles / pose.len() as f64)
        .fold(0.0, f64::max);
    bench.cost(
        "x8an.cycles_per_bone",
        forward.total() / all_bones.len() as f64,
    );
    bench.cost("x8an.worst_frame_cycles_per_bone", worst);
    bench.cost(
        "x8an.cold_cycles_per_bone",
        run.span("cold")?.total() / slow_bones.len() as f64,
    );

    let baseline = run.span("f32")?.total();
    let same_frames = forward.cycles.iter().take(slow.iter().map(Vec::len).sum());
    bench.note(
        "x8an.baseline_cycles_per_bone",
        baseline / slow_bones.len() as f64,
    );
    bench.note("x8an.times_faster", baseline / same_frames.sum::<f64>());

    bench.cost(
        "x8an.open_cycles_per_clip",
        run.span("open")?.total() / clips.len() as f64,
    );
    bench.cost("x8an.start_cycles", run.span("start")?.mean());
    bench.cost(
        "x8an.scratch_bytes_per_bone",
        (4 * clips[0].scratch_len() / clips[0].bone_count()) as f64,
    );
    bench.cost("x8an.stack_bytes", forward.stack_bytes);
    bench.cost("x8an.hot_bytes", forward.hot_bytes);
    let flash_bytes = bench.flash_bytes("x8an_minimal")?;
    bench.cost("x8an.flash_bytes", flash_bytes);
    Ok(())
}

fn play(clip: &Clip<'_>) -> Result<Poses> {
    let mut cursor = clip.cursor(&mut [])?;
    let sample = |frame| {
        let mut pose = vec![Transform::IDENTITY; clip.bone_count()];
        cursor.sample(Position::new(frame, FRACTION), &mut pose)?;
        Ok(pose)
    };
    (0..clip.frame_count() - 1).map(sample).collect()
}

/// The baseline plays a clip bone by bone, and must come to the same poses.
fn check_baseline(run: &Run, clips: &[Poses]) -> Result<()> {
    let expected = clips.iter().flat_map(|poses| {
        (0..poses[0].len()).flat_map(move |bone| poses.iter().map(move |pose| pose[bone]))
    });
    run.check_floats("f32", &Vec::from_iter(expected), 1e-3)
}
