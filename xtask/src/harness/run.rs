//! One run of a guest program, and what it measured.

use crate::{project, setup};
use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;
use ossicle::Transform;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;
use xshell::cmd;

/// The spans and outputs of a program that ran to its end.
pub struct Run {
    pub(super) spans: BTreeMap<String, Span>,
    outputs: TempDir,
}

/// What the calls of `guest::measure` with one name cost. Memory has no wait states.
#[derive(Deserialize)]
pub struct Span {
    /// The cycles of each call, in order.
    pub cycles: Vec<f64>,
    /// What each call would also wait for flash, if the RP2040's cache were empty at its start.
    cold_waits: Vec<f64>,
    /// The same, if the program were in RAM and only its inputs in flash.
    input_waits: Vec<f64>,
    /// The most stack that any call used.
    pub stack_bytes: f64,
    /// The code and tables that the calls read, in whole lines of the RP2040's flash cache.
    /// Inputs are not counted.
    pub hot_bytes: f64,
    pub(super) cycles_by_address: Vec<(u32, f64)>,
}

impl Span {
    /// The number of calls.
    pub fn count(&self) -> f64 {
        self.cycles.len() as f64
    }

    /// The cycles of all calls.
    pub fn total(&self) -> f64 {
        self.cycles.iter().sum()
    }

    /// The cycles of an average call.
    pub fn mean(&self) -> f64 {
        self.total() / self.count()
    }

    /// The cycles of an average call that finds the flash cache empty.
    pub fn cold_mean(&self) -> f64 {
        self.mean() + self.cold_waits.iter().sum::<f64>() / self.count()
    }

    /// As [`cold_mean`](Self::cold_mean), with the program's code and tables in RAM.
    pub fn cold_mean_from_ram(&self) -> f64 {
        self.mean() + self.input_waits.iter().sum::<f64>() / self.count()
    }

    /// The cycles of the slowest call.
    pub fn worst(&self) -> f64 {
        self.cycles.iter().copied().fold(0.0, f64::max)
    }
}

impl Run {
    /// Fails on a panic, an unaligned access, or an access outside memory.
    pub(super) fn emulate(elf: &Path, inputs: &[impl AsRef<[u8]>]) -> Result<Self> {
        setup::EMULATOR.fetch()?;
        let sh = project::shell()?;
        let (folder, outputs) = (TempDir::new()?, TempDir::new()?);
        let emulate = cmd!(sh, "node xtask/emulator/bench.cjs {elf}").arg(outputs.path());
        let json = project::capture(emulate.args(write_inputs(&folder, inputs)?))?;
        let spans = serde_json::from_str(&json)?;
        Ok(Self { spans, outputs })
    }

    /// The span `name`, which must have been called.
    pub fn span(&self, name: &str) -> Result<&Span> {
        let span = self.spans.get(name);
        span.with_context(|| format!("the program never measured `{name}`"))
    }

    /// All that the program passed to `guest::output` under `name`.
    pub fn output<T: Pod>(&self, name: &str) -> Result<Vec<T>> {
        let bytes = fs::read(self.outputs.path().join(name))
            .with_context(|| format!("the program has no output `{name}`"))?;
        let values = bytes.chunks_exact(size_of::<T>());
        ensure!(values.remainder().is_empty(), "`{name}` holds another type");
        Ok(values.map(bytemuck::pod_read_unaligned).collect())
    }

    /// Fails unless the output `name` is what the host computed.
    pub fn check<T: Pod + PartialEq + Debug>(&self, name: &str, expected: &[T]) -> Result<()> {
        let found = self.output::<T>(name)?;
        let differs = |&index: &usize| found.get(index) != expected.get(index);
        if let Some(index) = (0..found.len().max(expected.len())).find(differs) {
            let (found, expected) = (found.get(index), expected.get(index));
            bail!(
                "value {index} of `{name}` is {found:?} in the emulator, {expected:?} on the host"
            );
        }
        Ok(())
    }

    /// Fails unless the output `name`, a baseline's transforms in floats, is close to `expected`.
    pub fn check_floats(&self, name: &str, expected: &[Transform], tolerance: f64) -> Result<()> {
        let found = self.output::<[f32; 10]>(name)?;
        ensure!(found.len() == expected.len(), "`{name}` has other frames");
        for (index, (floats, bone)) in found.iter().zip(expected).enumerate() {
            let vectors = bone
                .translation
                .into_iter()
                .chain(bone.scale)
                .map(f64::from);
            let values = bone.rotation.map(f64::from).into_iter().chain(vectors);
            let mut gaps = values
                .zip(*floats)
                .map(|(value, float)| value - f64::from(float));
            ensure!(
                gaps.all(|gap| gap.abs() < tolerance),
                "transform {index} of `{name}` is {floats:?}, but {bone:?} in fixed point"
            );
        }
        Ok(())
    }
}

/// Runs `executable` under callgrind, counting only inside `span`.
pub(super) fn count_instructions(
    executable: &Path,
    inputs: &[impl AsRef<[u8]>],
    span: &str,
) -> Result<f64> {
    setup::VALGRIND.fetch()?;
    let sh = project::shell()?;
    let folder = TempDir::new()?;
    let counts = folder.path().join("counts");
    let inputs = write_inputs(&folder, inputs)?;
    let callgrind = [
        "--tool=callgrind",
        "--toggle-collect=*counted_by_callgrind*",
    ];
    project::capture(cmd!(
        sh,
        "valgrind -q {callgrind...} --callgrind-out-file={counts} {executable} {span} {inputs...}"
    ))?;
    let counts = sh.read_file(counts)?;
    let total = counts
        .lines()
        .find_map(|line| line.strip_prefix("totals: "));
    let total: f64 = total.context("callgrind gave no total")?.parse()?;
    ensure!(total > 0.0, "the program never measured `{span}`");
    Ok(total)
}

fn write_inputs(folder: &TempDir, inputs: &[impl AsRef<[u8]>]) -> Result<Vec<PathBuf>> {
    let write = |(index, bytes): (usize, _)| {
        let path = folder.path().join(index.to_string());
        fs::write(&path, bytes)?;
        Ok(path)
    };
    inputs.iter().enumerate().map(write).collect()
}
