//! Where the cycles went: by function, and by instruction.

use super::Run;
use crate::elf;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Functions that take less of a span than this are left out.
const SMALLEST_SHOWN_PERCENT: f64 = 1.5;

type CyclesByAddress = BTreeMap<u32, f64>;

/// The cycles spent on each instruction, by program and span.
#[derive(Default)]
pub struct Profile(BTreeMap<(PathBuf, String), CyclesByAddress>);

impl Profile {
    pub(super) fn add(&mut self, program: &Path, run: &Run) {
        for (name, span) in &run.spans {
            self.add_span(program, name, &span.cycles_by_address);
        }
    }

    pub fn add_span(&mut self, program: &Path, name: &str, cycles_by_address: &[(u32, f64)]) {
        let sums = self.0.entry((program.into(), name.into())).or_default();
        for &(address, cycles) in cycles_by_address {
            *sums.entry(address).or_default() += cycles;
        }
    }

    /// Prints each span's functions, with those inlined into them indented below.
    pub fn print_functions(&self) -> Result<()> {
        for ((program, span), cycles) in &self.0 {
            let stacks = elf::inlined_functions(program, cycles.keys().copied())?;
            let mut all = Function::default();
            for (stack, &cycles) in stacks.into_iter().zip(cycles.values()) {
                all.add(&without_adapters(stack), cycles);
            }
            eprintln!("\n{span}: {} cycles", all.cycles);
            all.print_inlined(all.cycles, 0);
        }
        Ok(())
    }

    /// Prints the code that ran in spans or functions with `pattern` in their name, each
    /// instruction with its share of the span.
    pub fn print_code(&self, pattern: &str) -> Result<()> {
        for ((program, span), cycles) in &self.0 {
            let total: f64 = cycles.values().sum();
            let spent = |line: &str| cycles.get(&address_of(line)?);
            for function in elf::disassembly(program)? {
                let heading = function.lines().next().unwrap_or_default();
                let wanted = span == pattern || heading.contains(pattern);
                let percent = 100.0 * function.lines().filter_map(spent).sum::<f64>() / total;
                if !wanted || percent < SMALLEST_SHOWN_PERCENT {
                    continue;
                }
                eprintln!("\n{span}: {heading}");
                for line in function.lines().skip(1) {
                    let share = spent(line).map(|cycles| format!("{:.2}%", 100.0 * cycles / total));
                    // A branch's target is named after its address, at great length.
                    let code = line.split(" <").next().filter(|_| line.contains("+0x"));
                    eprintln!("{:>7} {}", share.unwrap_or_default(), code.unwrap_or(line));
                }
            }
        }
        Ok(())
    }
}

/// Drops the iterator adapters and other layers of `core` that lie between functions of ours.
fn without_adapters(mut stack: Vec<String>) -> Vec<String> {
    let is_core = |name: &String| name.trim_start_matches('<').starts_with("core::");
    let innermost = stack.pop();
    stack.retain(|name| !is_core(name));
    stack.extend(innermost);
    stack
}

fn address_of(instruction: &str) -> Option<u32> {
    u32::from_str_radix(instruction.split_once(':')?.0.trim(), 16).ok()
}

/// A function's cycles, including those of the functions inlined into it.
#[derive(Default)]
struct Function {
    cycles: f64,
    inlined: BTreeMap<String, Function>,
}

impl Function {
    fn add(&mut self, stack: &[String], cycles: f64) {
        self.cycles += cycles;
        if let Some((name, rest)) = stack.split_first() {
            self.inlined
                .entry(name.clone())
                .or_default()
                .add(rest, cycles);
        }
    }

    fn print_inlined(&self, total: f64, indent: usize) {
        let mut functions: Vec<_> = self.inlined.iter().collect();
        functions.sort_by(|(_, a), (_, b)| b.cycles.total_cmp(&a.cycles));
        for (name, function) in functions {
            let percent = 100.0 * function.cycles / total;
            if percent >= SMALLEST_SHOWN_PERCENT {
                eprintln!("{percent:6.1}%  {:indent$}{name}", "");
                function.print_inlined(total, indent + 2);
            }
        }
    }
}
