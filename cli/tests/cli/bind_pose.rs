//! The bind pose survives `convert`, `export` and `embed`, in formats that have no room for it too.

use crate::common::Sandbox;
use crate::library::{Opened, read_gltf};
use ossicle_encoders::glam::DVec3;
use ossicle_encoders::{Axes, Rig, Trs};
use ossicle_tools::Format;
use ossicle_tools::document::OpenOptions;
use ossicle_tools::embed::Constants;
use ossicle_tools::{Source, formats};

fn joints(rig: &Rig, pose: &[Trs], axes: Axes) -> Vec<DVec3> {
    let matrices = rig.to_model_space(pose).into_iter();
    Vec::from_iter(matrices.map(|matrix| axes.carry_point(matrix.translation, &Axes::GLTF)))
}

/// Formats that must add bones may have more joints.
#[track_caller]
fn assert_has_joints(found: &[DVec3], wanted: &[DVec3], what: &str) {
    for joint in wanted {
        let miss = found
            .iter()
            .map(|it| it.distance(*joint))
            .fold(f64::INFINITY, f64::min);
        assert!(miss < 0.01, "{what}: {joint} is {miss} off");
    }
}

#[test]
fn a_clip_that_starts_bent_rests_straight() {
    let sandbox = Sandbox::new();
    let source = read_gltf(
        &sandbox.input("starts-bent.glb").read("starts-bent.glb"),
        &[],
    )
    .unwrap();
    let straight = joints(&source.rig, &[], Axes::GLTF);
    let bent = joints(&source.rig, source.motions[0].pose(0), Axes::GLTF);
    assert!(straight.last().unwrap().distance(*bent.last().unwrap()) > 0.5);

    let ways = Format::GAMES.map(|format| (format, "--force"));
    for (format, flag) in ways.into_iter().chain([(Format::Acl, "--max-error=0.01")]) {
        let out = format!("{format}{flag}/out.{}", format.facts().extension);
        sandbox
            .line(&format!(
                "convert starts-bent.glb --to {format} {flag} -o {out}"
            ))
            .fine();
        // A new version of the file takes its table along.
        let copy = out.replace("out.", "out_copy.");
        let copy = if format == Format::Ff7 || format == Format::X8an {
            &out
        } else {
            &copy
        };
        if *copy != out {
            sandbox
                .line(&format!("retime {out} --factor 2 -o {copy}"))
                .fine();
        }
        sandbox.line(&format!("export {copy} -o back.glb")).fine();
        let back = read_gltf(&sandbox.read("back.glb"), &[]).unwrap();
        assert_has_joints(&joints(&back.rig, &[], Axes::GLTF), &straight, &out);

        let document = formats::open(
            &Source::read(&sandbox.path(copy)).unwrap(),
            &OpenOptions::default(),
        )
        .unwrap();
        let embedded = Constants::new(&*document, &document.takes(&[]).unwrap()).unwrap();
        let rest = Vec::from_iter(embedded.rest.iter().map(|&rest| Trs::from(rest)));
        let rig = Opened::new(sandbox.path(copy)).model().rig;
        assert_has_joints(&joints(&rig, &rest, format.axes()), &straight, &out);
    }
}

#[test]
fn a_model_with_no_table_rests_as_its_first_clip_starts() {
    for format in [Format::X8pc, Format::Ff7Psx, Format::CivV0] {
        let sandbox = Sandbox::new();
        sandbox.write("alone", sandbox.read(sandbox.robot(format, "made")));
        let file = Opened::new(sandbox.path("alone"));
        let (rig, motion) = (file.model().rig, file.motion(&file.takes()[0]));
        assert_has_joints(
            &joints(&rig, &[], format.axes()),
            &joints(&rig, motion.pose(0), format.axes()),
            "alone",
        );
    }
}

#[test]
fn a_table_of_another_model_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.robot(Format::Ff7Psx, "");
    sandbox.write("robot.lzs.skeleton.csv", "bone,parent\n0,-1\n");
    sandbox
        .line("export robot.lzs -o out.glb")
        .refused("delete it if it belongs to an older one");
}
