//! Every conversion keeps its input's motion and duration, and prints its true error.
//!
//! Random characters go through `convert` to each format. The input and the written bytes are then
//! played by `tests/support`, which shares no code with the product.

mod forms;
mod input;
pub mod judge;

use crate::common::{Sandbox, ossicle};
use input::{Keys, Recipe, Rig, Seam};
use judge::{Comparison, key_times};
use ossicle_test_support::gltf::Gltf;
use ossicle_test_support::reference::Player;
use ossicle_test_support::seeded;
use proptest::test_runner::TestRunner;

const RATES: [f64; 11] = [
    2.0, 4.0, 10.0, 12.0, 15.0, 24.0, 25.0, 29.97, 30.0, 48.0, 60.0,
];

/// How far a joint may stray where the format can store its motion. The rigs are about a metre.
const KEPT_METRES: f64 = 0.01;

/// Each kind of key with each seam on each rig, at each rate in turn.
fn inputs() -> Vec<(Recipe, Gltf)> {
    let (mut runner, mut rates) = (TestRunner::new(seeded(1)), RATES.into_iter().cycle());
    let mut inputs = Vec::new();
    for keys in [Keys::Linear, Keys::Thinned, Keys::Step, Keys::Spline] {
        for seam in [Seam::Once, Seam::Closed, Seam::Open] {
            for rig in [Rig::Rigid, Rig::Sliding, Rig::Stretching, Rig::Squeezed] {
                let rate = rates.next().unwrap();
                let recipe = Recipe {
                    keys,
                    seam,
                    rig,
                    rate,
                };
                inputs.push((recipe, recipe.make(runner.rng())));
            }
        }
    }
    inputs
}

fn number_after(label: &str, text: &str) -> Option<f64> {
    let word = text.split_once(label)?.1.split_whitespace().next()?;
    word.trim_end_matches([',', ';', ')', '.']).parse().ok()
}

/// What is wrong with the conversion of `input` to `format`.
fn faults(recipe: Recipe, input: &Gltf, format: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("in.glb", input.glb());
    let run = ossicle!(sandbox, "convert", "in.glb", "--to", format, "-o", "out");
    if run.status != Some(0) {
        return vec![format!("refused: {}", run.stderr.trim_end())];
    }
    let output = Player::open(format, &sandbox.path("out"), 0);
    let stores_rate = !format.starts_with("ff7") && !format.starts_with("x8");
    let mut faults = Vec::new();

    let keys = key_times(&input.channels(0));
    let (duration, is_loop) = (keys[keys.len() - 1], recipe.seam == Seam::Closed);
    let written = if is_loop {
        output.period()
    } else {
        output.duration()
    };
    // With a fixed rate, a loop takes the nearest number of frames. Another clip may round up.
    let allowed = match (stores_rate, is_loop) {
        (true, _) => 1e-4,
        (false, true) => 0.501 / output.rate,
        (false, false) => 0.999 / output.rate,
    };
    if (written - duration).abs() > allowed {
        faults.push(format!("{duration:.4} s became {written:.4} s"));
    }

    // What is lost in rounding the duration may go at the end, or be spread over the clip.
    let paces: &[f64] = if stores_rate {
        &[1.0]
    } else {
        &[1.0, written / duration]
    };
    let compare = |pace: f64| {
        // Four times for each frame that was written, on each key, and just before it.
        let quarters = (0..).map(|quarter| f64::from(quarter) / (4.0 * output.rate * pace));
        let mut times = Vec::from_iter(quarters.take_while(|&time| time < duration));
        times.extend(keys[1..].iter().flat_map(|&key| [key - 1e-5, key]));
        Comparison::new(input, &output, &times, |time| (time * pace).min(written))
    };
    let readings = Vec::from_iter(paces.iter().map(|&pace| (compare(pace), pace)));
    let least_joint_error = |counts: &dyn Fn(f64, f64) -> bool| {
        let errors = readings
            .iter()
            .map(|(it, pace)| it.joint_error(|time| counts(time, *pace)));
        errors.fold(f64::INFINITY, f64::min)
    };

    // A fixed rate can keep only its own frames, and no format can jump between two.
    let can_keep = |time: f64, pace: f64| {
        let frame = time * pace * output.rate;
        let is_frame = (frame - frame.round()).abs() < 1e-6 && time * pace < written - 1e-4;
        let margin = if stores_rate {
            0.26 / recipe.rate
        } else {
            1e-4
        };
        let is_jump =
            recipe.keys == Keys::Step && keys[1..].iter().any(|key| (key - time).abs() < margin);
        (stores_rate || is_frame) && !is_jump
    };
    let at_the_end = Comparison::new(input, &output, &[duration], |_| written);
    let kept_error = least_joint_error(&can_keep).max(at_the_end.joint_error(|_| true));
    let is_storable = recipe.rig == Rig::Rigid || !format.starts_with("ff7");
    if is_storable && kept_error > KEPT_METRES {
        faults.push(format!(
            "at {} frames a second a joint strays {kept_error:.6}",
            output.rate
        ));
    }

    // Both are in the units of the format that was written, as `--max-error` is.
    let metres = |label| Some(number_after(label, &run.stdout)? * output.to_gltf.x_axis.length());
    let numbers = ["worst error", "shell distance"].map(metres);
    let [Some(printed), Some(shell)] = numbers else {
        faults.push(format!("no error and shell distance in {:?}", run.stdout));
        return faults;
    };
    // The product samples at other times than these, and plays in fixed point.
    let joint_error = least_joint_error(&|_, _| true);
    if printed.is_nan() || printed < 0.98 * joint_error - 1e-5 {
        faults.push(format!(
            "it prints {printed:.6} m, but a joint strays {joint_error:.6}"
        ));
    }
    let shell_error = readings
        .iter()
        .map(|(it, _)| it.shell_error(shell))
        .fold(0.0, f64::max);
    if printed > 3.0 * shell_error + 1e-4 {
        faults.push(format!(
            "it prints {printed:.6} m, but the error at {shell:.4} is {shell_error:.6}"
        ));
    }
    faults
}

fn assert_keeps_every_motion(format: &str) {
    let mut report = String::new();
    for (recipe, input) in inputs() {
        for fault in faults(recipe, &input, format) {
            report += &format!("\n{recipe:?}: {fault}");
        }
    }
    assert!(report.is_empty(), "--to {format}:{report}");
}

/// FF7's loops are open and all the others' closed, so its idle gains the frame that closes it.
fn assert_keeps_the_period_of_an_ff7_loop(format: &str) {
    let is_fit = |it: &Recipe| it.seam == Seam::Closed && it.rig == Rig::Rigid;
    let (_, input) = inputs().into_iter().find(|it| is_fit(&it.0)).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("in.glb", input.glb());
    ossicle!(
        sandbox, "convert", "in.glb", "--to", "ff7", "-o", "idle.a00"
    )
    .fine();
    ossicle!(sandbox, "convert", "idle.a00", "--to", format, "-o", "out").fine();
    let period = |format, name| Player::open(format, &sandbox.path(name), 0).period();
    let (wanted, written) = (period("ff7", "idle.a00"), period(format, "out"));
    assert!(
        (written - wanted).abs() < 1e-4,
        "{wanted} s became {written} s"
    );
}

macro_rules! targets {
    ($($format:ident),*) => {$(
        mod $format {
            #[test]
            fn keeps_every_motion() {
                super::assert_keeps_every_motion(&stringify!($format).replace('_', "-"));
            }

            #[test]
            fn reads_every_form() {
                super::forms::assert_reads_every_form(&stringify!($format).replace('_', "-"));
            }

            #[test]
            fn keeps_the_period_of_an_ff7_loop() {
                super::assert_keeps_the_period_of_an_ff7_loop(&stringify!($format).replace('_', "-"));
            }
        }
    )*};
}

targets!(ff7, ff7_psx, x8an, x8pc, ala1, ala2, acl, civ_v0, civ_v1);
