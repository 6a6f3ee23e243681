//! Fades a robot from a walk into a wave, turns its head, and skins its mesh.
//!
//! `cargo run --example character`

#[rustfmt::skip]
mod robot; // ossicle embed robot.glb --to acl --mesh --lang rust -o examples/character/robot.rs

use ossicle::fixed::types::I16F16;
use ossicle::{Angle, Animator, Axis, Error, Fade};

fn main() -> Result<(), Error> {
    let mut robot =
        Animator::<{ robot::BONE_COUNT }, { robot::SCRATCH_WORDS }>::new(&robot::CHARACTER);
    let mut vertices = [[I16F16::ZERO; 3]; robot::VERTEX_COUNT];
    robot.fade_to(robot::WALK, Fade::CUT)?;
    for tick in 0..20 {
        if tick == 10 {
            robot.fade_to(robot::WAVE, Fade::millis(250).keep_phase())?;
        }
        robot.advance(50_000)?;
        robot.pose_mut()[robot::HEAD].rotate(Axis::Y, Angle::degrees(2 * tick));
        robot.skin(&robot::MESH, &mut vertices)?;

        // A game would draw each of `robot::MESH.triangles` here.
        let widest = vertices.iter().map(|[x, _, _]| x.abs()).max();
        println!(
            "tick {tick}: it reaches {:.2} m to the side",
            widest.unwrap_or_default()
        );
    }
    Ok(())
}
