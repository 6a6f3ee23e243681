//! `cargo xtask scaling`: what ten times the frames, bones or files cost the command line.

use crate::{project, setup};
use anyhow::{Context, Result};
use ossicle_encoders::glam::{DQuat, DVec3};
use serde_json::json;
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const RATE: f32 = 30.0;
const BONES: usize = 20;
/// FF7 holds no more than 64 KB in a clip, so its frames are spread over several.
const FRAMES: usize = 1000;
const FILES: usize = 20;
const GROWTH: usize = 10;

/// Each format, the name of its file, and the clips that share the frames.
const FORMATS: [(&str, &str, usize); 4] = [
    ("ff7", "a.a00", 20),
    ("x8pc", "a.x8pc", 1),
    ("ala2", "a.ala", 1),
    ("acl", "a.acl", 1),
];

/// In order, since each may read what an earlier one wrote.
const COMMANDS: &[&str] = &[
    "convert a.gltf --to FORMAT --no-game-limits -o one/FILE",
    "verify one/FILE",
    "dump one/FILE",
    "export one/FILE -o a.glb",
    "import a.glb --into one/FILE --no-game-limits -o one/imported",
    "retime one/FILE --factor 2 --no-game-limits -o one/retimed",
    "diff one/FILE one/FILE",
    "edit one/FILE --clip 0 --reverse --speed 2 --no-game-limits -o one/edited",
    "retarget a.gltf --onto one/FILE -o b.glb",
    "embed one/FILE --lang c -o a.h",
    "preview one/FILE -o a.gif",
];
/// These get a folder of copies.
const WALKS: [&str; 2] = ["verify many", "export many -o exported"];

#[derive(Clone, Copy)]
struct Cost {
    cpu_seconds: f64,
    peak_megabytes: f64,
}

struct Meter {
    sh: Shell,
    ossicle: PathBuf,
}

pub fn run() -> Result<()> {
    setup::GNU_TIME.fetch()?;
    let sh = project::shell()?;
    project::run_aside(cmd!(sh, "cargo build --release --package ossicle-cli"))?;
    let ossicle = project::target_dir().join("release/ossicle");
    let meter = Meter { sh, ossicle };

    println!("| Format | Command | Usual | {GROWTH}× frames | {GROWTH}× bones |");
    println!("|---|---|---|---|---|");
    let mut walks = Vec::new();
    for (format, file, clips) in FORMATS {
        let measure = |bones, frames| {
            let folder = tempfile::tempdir()?;
            meter.sh.change_dir(folder.path());
            write_gltf(&meter.sh, bones, frames / clips, clips)?;
            let cost = |command: &&str| {
                meter.cost(&command.replace("FORMAT", format).replace("FILE", file))
            };
            let costs = COMMANDS.iter().map(cost).collect::<Result<Vec<_>>>()?;
            anyhow::Ok((costs, folder))
        };
        let (usual, folder) = measure(BONES, FRAMES)?;
        let few = meter.walk(folder.path(), FILES)?;
        let many = meter.walk(folder.path(), GROWTH * FILES)?;
        for ((command, few), many) in WALKS.into_iter().zip(few).zip(many) {
            let (name, many) = (name_of(command), many.against(few));
            walks.push(format!("| {format} | `{name}` | {few} | {many} |"));
        }
        let (longer, _) = measure(BONES, GROWTH * FRAMES)?;
        let (wider, _) = measure(GROWTH * BONES, FRAMES)?;
        for (number, command) in COMMANDS.iter().enumerate() {
            let (name, usual) = (name_of(command), usual[number]);
            let [longer, wider] = [longer[number], wider[number]].map(|it| it.against(usual));
            println!("| {format} | `{name}` | {usual} | {longer} | {wider} |");
        }
    }

    println!("\n| Format | Command | {FILES} files | {GROWTH}× files |\n|---|---|---|---|");
    println!("{}", walks.join("\n"));
    Ok(())
}

fn name_of(command: &str) -> &str {
    command.split(' ').next().unwrap_or_default()
}

impl Meter {
    /// The shell counts milliseconds, and only GNU `time` tells the peak memory.
    fn cost(&self, command: &str) -> Result<Cost> {
        const SCRIPT: &str =
            r#"TIMEFORMAT="%3U %3S"; time command time -f %M -o peak "$@" >/dev/null"#;
        let Self { sh, ossicle } = self;
        let timed = cmd!(sh, "bash -c {SCRIPT} bash {ossicle}").args(command.split(' '));
        let output = timed.env("LC_ALL", "C").ignore_status().output()?;
        let said = String::from_utf8(output.stderr)?;
        anyhow::ensure!(output.status.success(), "{command}: {said}");
        let times = said.lines().last().context("the shell printed no time")?;
        Ok(Cost {
            cpu_seconds: (times.split(' ').map(str::parse::<f64>)).sum::<Result<_, _>>()?,
            peak_megabytes: sh.read_file("peak")?.trim().parse::<f64>()? / 1024.0,
        })
    }

    /// The cost of each walk over `count` copies of what `convert` wrote in `folder`.
    fn walk(&self, folder: &Path, count: usize) -> Result<Vec<Cost>> {
        let mut files = self.sh.read_dir(folder.join("one"))?;
        files.retain(|file| file.extension().is_some());
        for copy in 0..count {
            let place = self.sh.create_dir(format!("many/{copy}"))?;
            (files.iter()).try_for_each(|file| self.sh.copy_file(file, &place))?;
        }
        self.sh.remove_path("exported")?;
        WALKS.iter().map(|command| self.cost(command)).collect()
    }
}

impl Cost {
    fn against(self, usual: Self) -> String {
        let growth = self.cpu_seconds / usual.cpu_seconds;
        format!("{growth:.1}×, {:.0} MB", self.peak_megabytes)
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let milliseconds = self.cpu_seconds * 1e3;
        write!(f, "{milliseconds:.0} ms, {:.0} MB", self.peak_megabytes)
    }
}

/// Writes `a.gltf`: a binary tree of bones that all swing, in `clips` equal animations.
fn write_gltf(sh: &Shell, bones: usize, frames: usize, clips: usize) -> Result<()> {
    const FLOAT: u32 = 5126;
    let accessor = |shape, first_float: usize| {
        let offset = 4 * first_float;
        json!({"bufferView": 0, "byteOffset": offset, "componentType": FLOAT, "type": shape, "count": frames})
    };
    let mut floats = Vec::from_iter((0..frames).map(|frame| frame as f32 / RATE));
    let mut accessors = vec![accessor("SCALAR", 0)];
    let (mut nodes, mut samplers, mut channels) = (Vec::new(), Vec::new(), Vec::new());
    for bone in 0..bones {
        let children = Vec::from_iter((2 * bone + 1..bones).take(2));
        nodes.push(json!({"name": format!("b{bone}"), "children": children, "translation": [0.0, 0.0, 0.1]}));
        samplers.push(json!({"input": 0, "output": accessors.len()}));
        channels.push(json!({"sampler": bone, "target": {"node": bone, "path": "rotation"}}));
        accessors.push(accessor("VEC4", floats.len()));
        floats.extend((0..frames).flat_map(|frame| swing(frame, bone)));
    }
    let bytes: Vec<_> = floats.into_iter().flat_map(f32::to_le_bytes).collect();
    let gltf = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "a.bin", "byteLength": bytes.len()}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "accessors": accessors,
        "nodes": nodes,
        "animations": vec![json!({"samplers": samplers, "channels": channels}); clips],
    });
    sh.write_file("a.bin", bytes)?;
    Ok(sh.write_file("a.gltf", gltf.to_string())?)
}

fn swing(frame: usize, bone: usize) -> [f32; 4] {
    let angles = DVec3::new(0.11, 0.07, 0.13).map(|pace| (frame as f64 * pace + bone as f64).sin());
    DQuat::from_scaled_axis(0.4 * angles).as_quat().to_array()
}
