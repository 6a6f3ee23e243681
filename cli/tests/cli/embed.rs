//! `embed`: what an animator makes of its constants, against what was given.

use crate::common::Sandbox;
use crate::library::create_files;
use ossicle::fixed::types::I16F16;
use ossicle::playback::Mode;
use ossicle::{
    AnimatorIn, Fade, Position, Saturation, SkeletonBuffer, ala, any, embedded::Indexed,
};
use ossicle_encoders::glam::{DQuat, DVec3};
use ossicle_encoders::{Axes, Character, Motion, Rig, Trs, bake_textures, demo};
use ossicle_test_support::corpus;
use ossicle_test_support::gltf::Gltf;
use ossicle_tools::embed::{Constants, EmbedOptions, embed, embed_character};
use ossicle_tools::{Format, Source, formats, gltf};
use std::path::Path;

const FOUR_FORMATS: [Format; 4] = [Format::Ff7, Format::X8an, Format::Ala2, Format::Acl];

fn embedded(source: &Source, to: Option<Format>) -> Constants {
    let mut options = EmbedOptions::default();
    (options.to, options.has_mesh) = (to, true);
    embed(std::slice::from_ref(source), &options)
        .unwrap()
        .constants
}

/// How far a corner of `triangle` can be from the nearest of `other`.
fn gap(triangle: &[DVec3; 3], other: &[DVec3; 3]) -> f64 {
    let nearest = |corner: &DVec3| {
        other
            .iter()
            .map(|it| it.distance(*corner))
            .fold(f64::MAX, f64::min)
    };
    triangle.iter().map(nearest).fold(0.0, f64::max)
}

/// The worst error of any vertex on any frame, as a share of the figure's size.
fn worst_vertex(constants: &Constants, glb: &Source) -> f64 {
    let reference = Gltf::parse(&glb.bytes);
    let at_rest = reference.vertices(&reference.world(&[], 0.0));
    let extent = |end: fn(DVec3, DVec3) -> DVec3| at_rest.iter().copied().reduce(end).unwrap();
    let size = (extent(DVec3::max) - extent(DVec3::min)).max_element();

    let (mesh, mut memory, mut worst) =
        (constants.mesh.as_ref().unwrap().view(), Vec::new(), 0.0_f64);
    let (mut animator, mut vertices) = (
        constants.animator(&mut memory).unwrap(),
        vec![[I16F16::ZERO; 3]; mesh.vertex_count()],
    );
    // Each triangle's twin in the glTF file is the nearest on the first frame.
    let mut twins = Vec::new();
    for (number, clip) in constants.clips.iter().enumerate() {
        let (channels, rate) = (
            reference.channels(number),
            clip.timeline.rate.to_fixed().to_num::<f64>(),
        );
        animator
            .fade_to(&clip.view().with_mode(Mode::Once), Fade::CUT)
            .unwrap();
        for frame in 0..clip.timeline.frame_count {
            animator.seek(Position::at_frame(frame));
            assert_eq!(
                animator.advance(0).unwrap() | animator.skin(&mesh, &mut vertices).unwrap(),
                Saturation::InRange
            );
            let expected =
                reference.triangles(&reference.world(&channels, f64::from(frame) / rate));
            assert_eq!(mesh.triangles.len(), expected.len());
            for (number, triangle) in mesh.triangles.iter().enumerate() {
                let found = triangle.corners.map(|corner| {
                    let point = DVec3::from(vertices[usize::from(corner)].map(f64::from));
                    constants.axes.carry_point(point, &Axes::GLTF)
                });
                if twins.len() == number {
                    let gaps = expected.iter().map(|twin| gap(&found, twin)).zip(0..);
                    twins.push(gaps.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1);
                }
                worst = worst.max(gap(&found, &expected[twins[number]]));
            }
        }
    }
    worst / size
}

fn assert_follows(glb: &Source) {
    for format in FOUR_FORMATS {
        let error = worst_vertex(&embedded(glb, Some(format)), glb);
        println!("{format}: {:.3}% of the figure's size", 100.0 * error);
        assert!(error < 0.005, "{format}: {error}");
    }
}

/// The demo character as glTF, at so many times its size.
fn robot(times: f64) -> Source {
    let mut robot = demo::scene(&Axes::GLTF.with_units_per_metre(times), 15.0);
    robot.axes = Axes::GLTF;
    Source::from_bytes("robot.glb", gltf::write(&robot).unwrap())
}

fn on_first_clip<'a>(
    constants: &'a Constants,
    memory: &'a mut Vec<u32>,
) -> AnimatorIn<'a, &'a mut [u32]> {
    let mut animator = constants.animator(memory).unwrap();
    animator
        .fade_to(&constants.clips[0].view(), Fade::CUT)
        .unwrap();
    animator
}

#[test]
fn the_robots_vertices_follow_its_gltf_in_every_format() {
    assert_follows(&robot(1.0));
}

#[test]
#[ignore = "needs the corpus"]
fn the_foxs_vertices_follow_its_gltf_in_every_format() {
    let fox = Source::read(&corpus("gltf").path("Fox.glb")).unwrap();
    assert_follows(&fox);
    let rust = embedded(&fox, None).to_rust();
    assert!(rust.contains("pub const HEAD: usize") && rust.contains("pub const RUN: &"));
}

#[test]
fn a_double_sided_mesh_gets_a_back_for_each_triangle() {
    let (mut robot, mut options) = (demo::scene(&Axes::GLTF, 5.0), EmbedOptions::default());
    (robot.meshes[0].is_double_sided, options.has_mesh) = (true, true);
    let mesh = embed_character(&robot, &options)
        .unwrap()
        .constants
        .mesh
        .unwrap();
    let corners = Vec::from_iter(mesh.view().triangles.iter().map(|it| it.corners));
    let (fronts, backs) = corners.split_at(robot.meshes[0].triangles.len());
    assert_eq!(
        Vec::from_iter(fronts.iter().map(|&[a, b, c]| [a, c, b])),
        backs
    );
}

#[test]
fn a_huge_figure_and_a_tiny_one_are_scaled_to_suit_or_refused() {
    for times in [1e5, 1e-3] {
        let robot = robot(times);
        assert!(worst_vertex(&embedded(&robot, None), &robot) < 0.005);
    }
    let sandbox = Sandbox::new();
    sandbox.write("huge.glb", robot(1e5).bytes);
    sandbox
        .line("embed huge.glb --scale 1 --lang c -o out.h")
        .refused("smaller --scale");
}

#[test]
#[ignore = "needs the corpus"]
fn game_files_move_their_meshes_as_their_exports_do_with_any_weapon() {
    for (folder, name) in [
        ("ff7", "models/CLOUD.LZS"),
        ("x8an", "X8PC00A.BIN"),
        ("ala", "rifleman_move.ala"),
    ] {
        let source = Source::read(&corpus(folder).path(name)).unwrap();
        let (mut character, _) = formats::load(&source, &Default::default(), &[]).unwrap();
        character.meshes = bake_textures(&character.meshes).into_owned();
        for mesh in character.meshes.iter_mut().filter(|it| it.is_double_sided) {
            mesh.triangles.extend_from_within(..);
        }
        let export = Source::from_bytes(
            "export.glb",
            gltf::write(&character.carried(&Axes::GLTF)).unwrap(),
        );
        let error = worst_vertex(&embedded(&source, None), &export);
        assert!(error < 0.001, "{name}: {error}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_model_whose_textures_are_missing_is_grey_and_not_black() {
    let source = Source::read(&corpus("ala").path("rifleman_move.ala")).unwrap();
    let mesh = embedded(&source, None).mesh.unwrap();
    assert!(
        mesh.view()
            .triangles
            .iter()
            .all(|it| !it.colors.contains(&0))
    );
}

#[test]
fn several_files_make_one_character_if_they_share_a_skeleton() {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ala2, "ala");
    let clips = sandbox
        .names("ala")
        .into_iter()
        .filter(|name| name.ends_with(".ala"));
    let clips = Vec::from_iter(clips.map(|name| format!("ala/{name}"))).join(" ");
    let said = sandbox
        .line(&format!("embed {clips} --mesh --lang rust -o out.rs"))
        .fine()
        .stdout;
    assert!(said.contains("3 clips, 17 bones and"), "{said}");

    sandbox
        .input("reed.glb")
        .write("robot.glb", robot(1.0).bytes);
    sandbox
        .line("embed robot.glb reed.glb --lang c -o out.h")
        .refused("reed.glb: its skeleton is not that of robot.glb");
    sandbox
        .line(&format!("embed robot.glb {clips} --lang c -o out.h"))
        .refused("choose one format with --to");
}

#[test]
fn a_rate_that_is_given_reaches_the_animator_and_the_players() {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ff7, "");
    for (language, expected) in [
        (
            "rust",
            "with_rate(&const { ossicle::Rate::per_second(60) })",
        ),
        ("c", ", 262144}"),
    ] {
        sandbox
            .line(&format!(
                "embed robot.a00 --rate 60 --lang {language} -o out"
            ))
            .fine();
        assert!(
            String::from_utf8(sandbox.read("out"))
                .unwrap()
                .contains(expected)
        );
    }
    let mut options = EmbedOptions::default();
    options.convert.open.rate = Some(60.0);
    let constants = embed(
        &[Source::read(&sandbox.path("robot.a00")).unwrap()],
        &options,
    )
    .unwrap()
    .constants;
    let mut memory = Vec::new();
    let mut animator = on_first_clip(&constants, &mut memory);
    animator.advance(100_000).unwrap();
    assert_eq!(animator.position(), Position::at_frame(6));

    let rate = ossicle::Rate::per_second(60);
    let skeleton = animator.skeleton().with_rate(&rate);
    let clip = ossicle::any::File::parse(&constants.clips[0].file)
        .and_then(|file| file.clip(0)?.bind(skeleton));
    assert_eq!(
        ossicle::Animation::timeline(&clip.unwrap()).unwrap().rate,
        rate
    );
}

/// So the example, which is compiled and run, stands for today's output.
#[test]
fn the_examples_module_has_the_items_that_embed_writes() {
    let items = |source: &str| {
        let lines = source.lines().filter(|line| !line.starts_with(' '));
        Vec::from_iter(lines.map(|line| line.replace(|it: char| it.is_ascii_digit(), "")))
    };
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/character/robot.rs");
    assert_eq!(
        items(&std::fs::read_to_string(example).unwrap()),
        items(&embedded(&robot(1.0), None).to_rust())
    );
}

#[test]
fn a_constant_track_past_the_players_range_is_scaled_and_not_cut_short() {
    for format in [Format::Ala2, Format::Acl] {
        let mut character = Character::new(Rig::unparented(1), format.axes());
        let far = Trs::new(DVec3::X * 1e5, DQuat::IDENTITY);
        character
            .motions
            .push(Motion::from_fn(30.0, 2, 1, |_, _| far));
        let files = create_files(&character, format, format.usual_name("far"));
        let source = Source::together(&files).next().unwrap();
        let file = any::File::parse(&source.bytes).unwrap();
        let (clip, mut bones) = (file.clip(0).unwrap(), SkeletonBuffer::<2>::new());
        let skeleton = match format {
            Format::Ala2 => bones.fill(ala::Model::parse(&files[1].1).unwrap().joints()),
            _ => bones.fill(file.joints(0).unwrap()),
        };
        let refusal = Indexed::new(clip, None, skeleton.unwrap(), &mut |_| ()).unwrap_err();
        assert!(matches!(refusal, ossicle::Error::PastFixedPoint { .. }));

        let constants = embed(&[source], &EmbedOptions::default())
            .unwrap()
            .constants;

        let mut memory = Vec::new();
        let mut animator = on_first_clip(&constants, &mut memory);
        animator.advance(0).unwrap();
        let scale = constants.axes.units_per_metre / format.axes().units_per_metre;
        let x = f64::from(animator.pose().last().unwrap().translation[0]) / scale;
        assert!((x - 1e5).abs() < 1.0, "{format}: {x}");
    }
}
