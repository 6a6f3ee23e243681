//! The small files of `tests/inputs`: a plant 1.6 m across, each time with one oddity of real files.
//!
//! Both sides are judged by `tests/support`: the input as glTF defines it, and the output as written
//! or as exported.

mod clips;
mod meshes;
mod reading;

use crate::common::{Run, Sandbox};
use ossicle_test_support::gltf::Gltf;

/// A hundredth of the plant.
const KEPT_METRES: f64 = 0.016;

/// One input after `convert`, which wrote `out`.
struct Converted {
    sandbox: Sandbox,
    run: Run,
}

fn input(name: &str) -> Gltf {
    Gltf::parse(&Sandbox::new().input(name).read(name))
}

impl Converted {
    /// `flags` begin with the format.
    fn new(name: &str, flags: &str) -> Self {
        Self::of(&Sandbox::new().input(name).read(name), flags)
    }

    fn of(glb: &[u8], flags: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("in.glb", glb);
        let run = sandbox
            .line(&format!("convert in.glb -o out --to {flags}"))
            .fine();
        Self { sandbox, run }
    }

    fn exported(&self) -> Gltf {
        self.sandbox.line("export out -o back.glb --force").fine();
        Gltf::parse(&self.sandbox.read("back.glb"))
    }
}
