//! FF7: native decoding beside the published method, and the console's matrices beside floats.

use crate::harness::{Bench, Run};
use anyhow::{Result, ensure};
use ossicle::ff7::{Clip, Pack, Skeleton};
use ossicle::math::psx::Matrix;
use ossicle::{Animation, Position, Sample, Transform};
use ossicle_encoders::ff7::{Platform, author};
use ossicle_encoders::{Axes, Tolerance, demo};

/// The models of the corpus, with Cloud first.
const MODELS: [&str; 9] = ["rt", "aa", "aq", "ar", "at", "aw", "sb", "zc", "zq"];
/// How far the console's rounding may put a joint from where floats do, in units.
const JOINT_TOLERANCE: f32 = 8.0;

/// A skeleton file and a pack.
type Model = [Vec<u8>; 2];

pub fn measure(bench: &mut Bench) -> Result<()> {
    let models = match bench.corpus("ff7") {
        Some(corpus) => MODELS
            .map(|name| ["aa", "da"].map(|suffix| corpus.read(format!("derived/{name}{suffix}"))))
            .into(),
        None => vec![demo_model()?],
    };
    measure_decoding(bench, &models)?;
    measure_playing(bench, &models[0])
}

fn demo_model() -> Result<Model> {
    let scene = demo::scene(&Axes::FF7, 15.0);
    let mut authored = author(&scene, Platform::Pc, Tolerance::default())?;
    Ok([
        authored.model.unwrap_or_default(),
        authored.animations.remove(0),
    ])
}

fn open([skeleton, pack]: &Model) -> Result<Pack<'_>> {
    Ok(Pack::parse(pack, Skeleton::parse(skeleton)?)?)
}

fn run(bench: &mut Bench, task: &str, models: &[Model]) -> Result<Run> {
    let inputs = [&[task.as_bytes().to_vec()], models.as_flattened()].concat();
    bench.run("ff7", &inputs)
}

fn measure_decoding(bench: &mut Bench, models: &[Model]) -> Result<()> {
    let mut values = Vec::new();
    for model in models {
        for (_, clip) in open(model)?.clips() {
            for frame in clip?.raw_frames::<64>()? {
                let frame = frame?;
                values.extend(frame.translation());
                values.extend(frame.angles().as_flattened());
            }
        }
    }
    let ours = run(bench, "decode", models)?;
    ours.check("values", &values)?;
    let (open, frame) = (ours.span("open")?, ours.span("frame")?);
    let cycles = (open.total() + frame.total()) / values.len() as f64;
    bench.cost("ff7.cycles_per_value", cycles);
    bench.cost("ff7.worst_frame_cycles", frame.worst());
    bench.cost("ff7.hot_bytes", frame.hot_bytes);
    let stack_bytes = open.stack_bytes.max(frame.stack_bytes);
    bench.cost("ff7.stack_bytes", stack_bytes);
    let flash_bytes = bench.flash_bytes("ff7_minimal")?;
    bench.cost("ff7.flash_bytes", flash_bytes);

    let theirs = run(bench, "published", models)?;
    let per_value = |name| -> Result<f64> {
        theirs.check(name, &values)?;
        Ok(theirs.span(name)?.total() / values.len() as f64)
    };
    let baseline = per_value("published")?;
    bench.note("ff7.baseline_cycles_per_value", baseline);
    bench.note(
        "ff7.baseline_inlined_cycles_per_value",
        per_value("inlined")?,
    );
    bench.note("ff7.speed_up", baseline / cycles);
    Ok(())
}

fn measure_playing(bench: &mut Bench, model: &Model) -> Result<()> {
    let clip = open(model)?.clip(0)?;
    let run = run(bench, "play", std::slice::from_ref(model))?;
    let joints = joints(&clip)?;
    run.check("joints", &joints)?;
    run.check("poses", &quarter_frame_poses(&clip)?)?;
    let floats = run.output::<f32>("float_joints")?;
    let agrees = |(float, &whole): (&f32, &i32)| (float - whole as f32).abs() < JOINT_TOLERANCE;
    ensure!(
        floats.len() == joints.len() && floats.iter().zip(&joints).all(agrees),
        "the baseline puts the joints elsewhere"
    );

    let bones = clip.bone_count() as f64;
    let (matrices, sample) = (run.span("matrices")?, run.span("sample")?);
    bench.cost("ff7.matrix_cycles_per_bone", matrices.mean() / bones);
    bench.cost(
        "ff7.matrix_worst_frame_cycles_per_bone",
        matrices.worst() / bones,
    );
    bench.cost("ff7.matrix_hot_bytes", matrices.hot_bytes);
    let baseline = run.span("float_matrices")?.mean() / bones;
    bench.note("ff7.matrix_baseline_cycles_per_bone", baseline);
    bench.cost("ff7.pose_cycles_per_bone", run.span("pose")?.mean() / bones);
    bench.cost("ff7.sample_cycles_per_bone", sample.mean() / bones);
    bench.cost(
        "ff7.sample_worst_frame_cycles_per_bone",
        sample.worst() / bones,
    );
    bench.cost("ff7.sample_stack_bytes", sample.stack_bytes);
    bench.cost("ff7.scratch_bytes", 4.0 * clip.scratch_len() as f64);
    let values = f64::from(clip.frame_count()?) * (3.0 + 3.0 * bones);
    bench.cost(
        "ff7.stream_cycles_per_value",
        run.span("stream")?.total() / values,
    );
    Ok(())
}

/// The position of every joint on every frame.
fn joints(clip: &Clip<'_>) -> Result<Vec<i32>> {
    let (mut joints, mut matrices) = (Vec::new(), vec![Matrix::IDENTITY; clip.bone_count()]);
    for frame in clip.raw_frames::<64>()? {
        let (frame, actor) = (frame?, Matrix::IDENTITY);
        (clip.skeleton()).matrices(&actor, frame.translation(), frame.angles(), &mut matrices)?;
        joints.extend(matrices.iter().flat_map(|matrix| matrix.translation));
    }
    Ok(joints)
}

fn quarter_frame_poses(clip: &Clip<'_>) -> Result<Vec<Transform>> {
    let mut cursor = clip.cursor(&mut [])?;
    let mut poses = vec![Transform::IDENTITY; 4 * clip.frame_count()? as usize * clip.bone_count()];
    for (quarter, pose) in (0..).zip(poses.chunks_mut(clip.bone_count())) {
        cursor.sample(Position::new(quarter / 4, quarter << 30), pose)?;
    }
    Ok(poses)
}
