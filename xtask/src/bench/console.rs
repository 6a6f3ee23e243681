//! The fox on each console, by its own timer.

use crate::console::Console;
use crate::harness::Bench;
use crate::project;
use anyhow::Result;

pub fn measure(console: &Console, bench: &mut Bench) -> Result<()> {
    let fox = project::corpus().map(|corpus| corpus.join("gltf/Fox.glb"));
    let example = console.check(fox.ok().as_deref())?;
    for (figure, value) in [
        ("frame_cycles", example.frame_cycles),
        ("code_bytes", example.size.code_bytes),
        ("ram_bytes", example.size.ram_bytes),
    ] {
        bench.cost(format!("{}.{figure}", console.name), value.into());
    }
    Ok(())
}
