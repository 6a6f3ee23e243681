//! Blending and kinematics, on the demo character's walk and its jump.

use crate::harness::{Bench, Run};
use anyhow::Result;
use bytemuck::cast_slice;
use ossicle::playback::{self, Weight};
use ossicle::{Skeleton, Transform};
use ossicle_encoders::{Axes, Motion, Trs, demo};

/// The weight that the guest blends with.
const WEIGHT: Weight = Weight::lit("0.375");
const FRAMES: usize = 16;

pub fn measure(bench: &mut Bench) -> Result<()> {
    let scene = demo::scene(&Axes::GLTF, 15.0);
    let number = |parent: Option<usize>| parent.map_or(Skeleton::NO_PARENT, |bone| bone as u16);
    let bones = scene.rig.bones();
    let parents: Vec<u16> = bones.iter().map(|bone| number(bone.parent)).collect();
    let per_bone = |run: &Run, span| anyhow::Ok(run.span(span)?.mean() / bones.len() as f64);
    let (walk, jump) = (poses(&scene.motions[0], |bone| bone), &scene.motions[2]);

    let run = run_checked(bench, &parents, &walk, &poses(jump, |bone| bone))?;
    let blend = per_bone(&run, "blend")?;
    bench.cost("pose.blend_cycles_per_bone", blend);
    let worst_frame = run.span("blend")?.worst() / bones.len() as f64;
    bench.cost("pose.blend_worst_frame_cycles_per_bone", worst_frame);
    bench.note(
        "pose.blend_baseline_cycles_per_bone",
        per_bone(&run, "blend_f32")?,
    );
    bench.cost("pose.blend_hot_bytes", run.span("blend")?.hot_bytes);
    for span in [
        "add",
        "model_transforms",
        "sgl_matrices",
        "psx_matrices",
        "skinning",
    ] {
        bench.cost(
            format!("pose.{span}_cycles_per_bone"),
            per_bone(&run, span)?,
        );
        bench.cost(
            format!("pose.{span}_stack_bytes"),
            run.span(span)?.stack_bytes,
        );
    }

    // No short cut applies where every translation and scale differs.
    let stretched = poses(jump, |bone| Trs {
        translation: bone.translation + 0.01,
        scale: bone.scale * 1.1,
        ..bone
    });
    let run = run_checked(bench, &parents, &walk, &stretched)?;
    for span in ["blend", "sgl_matrices"] {
        bench.cost(
            format!("pose.{span}_stretched_cycles_per_bone"),
            per_bone(&run, span)?,
        );
    }
    Ok(())
}

fn poses(motion: &Motion, change: impl Fn(Trs) -> Trs) -> Vec<Transform> {
    let bones = motion.poses().cycle().take(FRAMES).flatten();
    bones
        .map(|&bone| change(bone).to_wide().narrow().0)
        .collect()
}

/// Runs the guest, whose blend must equal the host's and be close to its baseline's.
fn run_checked(
    bench: &mut Bench,
    parents: &[u16],
    from: &[Transform],
    to: &[Transform],
) -> Result<Run> {
    let inputs: [&[u8]; 3] = [cast_slice(parents), cast_slice(from), cast_slice(to)];
    let run = bench.run("pose", &inputs)?;
    let mut blended = from.to_vec();
    playback::blend(&mut blended, to, WEIGHT)?;
    run.check("blended", &blended)?;
    run.check_floats("blended_f32", &blended, 2e-4)?;
    Ok(run)
}
