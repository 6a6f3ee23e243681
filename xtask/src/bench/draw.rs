//! The firmware's whole colour picture, from the clock's tick to the last pixel on the display.

use crate::firmware::{Cost, Display, Firmware, Script};
use crate::harness::Bench;
use crate::project;
use anyhow::Result;
use tempfile::TempDir;

/// Two seconds of the show, with a fade to the second clip.
const SCRIPT: Script = Script {
    end: 2_300,
    presses: &[1_300],
    display: Some(Display::St7789),
    fault: None,
};

pub fn measure(bench: &mut Bench) -> Result<()> {
    let subjects = match project::corpus() {
        Ok(corpus) => vec![
            ("cloud", Some(corpus.join("ff7/models/CLOUD.LZS"))),
            ("fox", Some(corpus.join("gltf/Fox.glb"))),
        ],
        Err(_) => vec![("demo", None)],
    };
    for (name, file) in subjects {
        let folder = TempDir::new()?;
        let firmware = Firmware::build(file.as_deref(), folder.path())?;
        let (_, counts) = firmware.play(&SCRIPT, None)?;
        let mean = |part: fn(&Cost) -> f64| {
            counts.costs.iter().map(part).sum::<f64>() / counts.costs.len() as f64
        };
        for (kind, cycles) in [
            ("", mean(|cost| cost.cycles)),
            (
                "worst_",
                counts
                    .costs
                    .iter()
                    .map(|cost| cost.cycles)
                    .fold(0.0, f64::max),
            ),
            ("work_", mean(|cost| cost.work_cycles)),
            ("bus_", mean(|cost| cost.bus_cycles)),
        ] {
            bench.cost(
                format!("draw.{name}.{kind}cycles_per_frame"),
                cycles.round(),
            );
        }
        // The next build replaces the program, which the profile needs later.
        let program = firmware.elf.with_file_name(format!("draw-{name}"));
        std::fs::copy(&firmware.elf, &program)?;
        bench.profile.add_span(&program, name, &counts.profile);
    }
    Ok(())
}
