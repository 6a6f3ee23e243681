//! Whole frames of an embedded character at 60 a second, and skinning.

use crate::harness::Bench;
use anyhow::Result;
use bytemuck::cast_slice;
use ossicle::any::{Clip, File};
use ossicle::embedded::{self, Indexed};
use ossicle::fixed::types::I16F16;
use ossicle::math::sgl::Matrix;
use ossicle::playback::transform_point;
use ossicle::{Angle, AnimatorIn, Axis, Fade, Joint, Seam, Skeleton, Transform, ala, ff7, x8an};
use ossicle_encoders::{Axes, Tolerance, acl, demo};

/// As in the guest.
const TICK_MICROS: u32 = 16_667;
const BATCH_LEN: i16 = 64;
const LAPS: f64 = 2.0;

/// A clip of a file, with its bones.
struct Subject<'a> {
    name: &'a str,
    file: &'a [u8],
    clip: Clip<'a>,
    joints: Vec<Joint<'a>>,
    is_skinned: bool,
}

pub fn measure(bench: &mut Bench) -> Result<()> {
    measure_vertices(bench)?;
    let Some(corpus) = bench.corpus("") else {
        let character = demo::scene(&Axes::GLTF, 30.0);
        let files = acl::author(&character, acl::Layout::Named, Tolerance::default())?;
        return Subject::of_acl("demo", &files.animations[0])?.measure(bench);
    };

    let (model, file) = (
        corpus.read("ff7/derived/rtaa"),
        corpus.read("ff7/derived/rtda"),
    );
    let skeleton = ff7::Skeleton::parse(&model)?;
    let clip = Clip::Ff7(ff7::Pack::parse(&file, skeleton)?.clip(0)?);
    Subject::new("cloud", &file, clip, skeleton.joints(), false).measure(bench)?;

    let file = corpus.read("x8an/X8PC00A.BIN");
    let model = x8an::ModelFile::parse(&file)?.model(0)?;
    let clip = Clip::X8an(model.action_clip(0)?);
    Subject::new("synbios", &file, clip, model.joints(), false).measure(bench)?;

    let (model, file) = (
        corpus.read("ala/rifleman.alo"),
        corpus.read("ala/rifleman_move.ala"),
    );
    let (clip, joints) = (
        File::parse(&file)?.clip(0)?,
        ala::Model::parse(&model)?.joints(),
    );
    Subject::new("rifleman", &file, clip, joints, true).measure(bench)?;

    Subject::of_acl("fox", &corpus.read("acl/fox_walk_names.acl"))?.measure(bench)?;

    // The file has no hierarchy, so it is given a binary tree.
    let file = corpus.read("acl/civ_v1_474x192.anim");
    let mut civ = Subject::of_acl("civ", &file)?;
    for (bone, joint) in (0_u16..).zip(&mut civ.joints) {
        joint.parent = bone.checked_sub(1).map(|later| later / 2);
    }
    civ.measure(bench)
}

/// The sizes of the programs that play one format each.
pub fn measure_flash(bench: &mut Bench) -> Result<()> {
    for format in ["ff7", "x8an", "ala", "acl"] {
        let bytes = bench.flash_bytes(&format!("{format}_frame"))?;
        bench.cost(format!("flash.{format}.bytes"), bytes);
    }
    Ok(())
}

impl<'a> Subject<'a> {
    fn new(
        name: &'a str,
        file: &'a [u8],
        clip: Clip<'a>,
        joints: impl Iterator<Item = Joint<'a>>,
        is_skinned: bool,
    ) -> Self {
        Self {
            name,
            file,
            clip,
            joints: joints.collect(),
            is_skinned,
        }
    }

    fn of_acl(name: &'a str, bytes: &'a [u8]) -> Result<Self> {
        let file = File::parse(bytes)?;
        Ok(Self::new(name, bytes, file.clip(0)?, file.joints(0)?, true))
    }

    fn measure(&self, bench: &mut Bench) -> Result<()> {
        let parents = self
            .joints
            .iter()
            .map(|joint| joint.parent.unwrap_or(Skeleton::NO_PARENT));
        let (parents, rest) = (
            Vec::from_iter(parents),
            Vec::from_iter(self.joints.iter().map(|joint| joint.rest)),
        );
        let (skeleton, mut index) = (Skeleton::new(&parents, &rest)?, Vec::new());
        let Indexed {
            decoder,
            timeline,
            scratch_len,
            ..
        } = Indexed::new(self.clip, None, skeleton, &mut |word| index.push(word))?;
        let lap_seconds: f64 = (timeline.loop_end().to_fixed() / timeline.rate.to_fixed()).to_num();
        let ticks = (LAPS * lap_seconds * 60.0).ceil() as u64;

        let mut inverses: Vec<u8> = Vec::new();
        if self.is_skinned {
            let mut matrices = vec![Matrix::IDENTITY; rest.len()];
            skeleton.inverse_bind_matrices(&mut matrices)?;
            inverses = bench
                .run("frame", &[b"invert", cast_slice::<_, u8>(&matrices)])?
                .output("inverses")?;
        }
        let numbers = [
            timeline.frame_count.into(),
            timeline.rate.to_fixed().to_bits(),
            (timeline.seam == Seam::Open).into(),
            scratch_len as u64,
            ticks,
        ];
        let inputs = [
            b"play",
            cast_slice(&parents),
            cast_slice(&rest),
            cast_slice(&numbers),
            decoder.name().as_bytes(),
            self.file,
            cast_slice(&index),
            &inverses,
        ];
        let run = bench.run("frame", &inputs)?;

        let mut memory = vec![0; 28 * rest.len() + 2 * scratch_len];
        let mut animator = AnimatorIn::with_memory(skeleton, Axis::Y, scratch_len, &mut memory)?;
        animator.fade_to(
            &embedded::Clip::new("", timeline, decoder, self.file, &index),
            Fade::CUT,
        )?;
        let mut last_bone: Vec<Matrix> = Vec::new();
        for _ in 0..ticks {
            animator.advance(TICK_MICROS)?;
            last_bone.extend(animator.sgl_matrices()?.0.last());
        }
        run.check("last_bone", &last_bone)?;
        run.check("model", animator.sgl_matrices()?.0)?;

        let (name, frame) = (self.name, run.span("frame")?);
        for (kind, cycles) in [
            ("", frame.mean()),
            ("worst_", frame.worst()),
            ("cold_cache_", frame.cold_mean()),
            ("code_in_ram_", frame.cold_mean_from_ram()),
            ("fading_", run.span("fading")?.mean()),
        ] {
            bench.cost(
                format!("frame.{name}.{kind}cycles_per_bone"),
                cycles / rest.len() as f64,
            );
        }
        bench.cost(format!("frame.{name}.hot_bytes"), frame.hot_bytes);
        bench.cost(format!("frame.{name}.stack_bytes"), frame.stack_bytes);
        bench.cost(format!("switch.{name}.cycles"), run.span("switch")?.mean());
        Ok(())
    }
}

fn measure_vertices(bench: &mut Bench) -> Result<()> {
    let mut pose = [Transform {
        translation: [I16F16::ONE; 3],
        ..Transform::IDENTITY
    }; 2];
    pose[0].rotate(Axis::X, Angle::degrees(25));
    pose[1].rotate(Axis::Y, Angle::degrees(70));
    let mut model = [Matrix::IDENTITY; 2];
    Skeleton::new(&[Skeleton::NO_PARENT, 0], &pose)?.sgl_matrices(&pose, &mut model)?;
    let positions = Vec::from_iter(
        (0..BATCH_LEN).map(|number| [2477, -5003, 9973].map(|step| number.wrapping_mul(step))),
    );
    let run = bench.run(
        "frame",
        &[b"skin", cast_slice::<_, u8>(&model), cast_slice(&positions)],
    )?;
    for (span, share) in [("rigid", 0.0), ("blended", 0.25)] {
        let expected = positions.iter().flat_map(|position| {
            let point = position.map(|part| I16F16::from_bits(i32::from(part) << 2));
            let [first, second] =
                model.map(|matrix| transform_point(&matrix, point).0.map(f64::from));
            (0..3).map(move |axis| first[axis] + share * (second[axis] - first[axis]))
        });
        let found = run.output::<I16F16>(span)?;
        let is_near = expected
            .zip(&found)
            .filter(|&(expected, &found)| (expected - f64::from(found)).abs() < 1e-3);
        anyhow::ensure!(
            is_near.count() == 3 * positions.len(),
            "the {span} vertices are misplaced"
        );
        bench.cost(
            format!("vertex.{span}_cycles"),
            run.span(span)?.mean() / f64::from(BATCH_LEN),
        );
    }
    Ok(())
}
