//! Orders LLVM's MIPS I assembly for the PlayStation's processor.
//!
//! LLVM idles through each multiplication, pads with `nop` where work could stand, and misses some
//! of the padding that the processor needs. So its `nop`s are dropped, and each run of instructions
//! between labels and branches is ordered and padded anew. No run leaves a hazard to the next.

use super::hazards::PRODUCT_GAP;
use anyhow::{Context, Result, bail, ensure};
use std::cmp::Reverse;

/// About how long these take. A wrong figure costs only speed.
const MULTIPLY_CYCLES: u32 = 10;
const LOAD_CYCLES: u32 = 6;

/// Sets of registers have a bit for each.
const STACK_POINTER: u64 = 1 << 29;
const RETURN_ADDRESS: u64 = 1 << 31;
const LO: u64 = 1 << 32;
const HI: u64 = 1 << 33;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    Load,
    Store,
    WriteProduct,
    ReadProduct,
    Branch,
}

struct Instruction<'a> {
    line: &'a str,
    kind: Kind,
    reads: u64,
    writes: u64,
    /// The base register and the offset of a load or a store, if that is a number.
    place: Option<(u64, i32)>,
}

/// Instructions in their new order. `None` is a `nop`.
#[derive(Default)]
struct Order<'a>(Vec<Option<&'a Instruction<'a>>>);

/// `assembly` must have a `nop` in each delay slot.
pub fn schedule(assembly: &str) -> Result<String> {
    let (mut scheduled, mut run) = (String::new(), Vec::new());
    let mut lines = assembly.lines();
    while let Some(line) = lines.next() {
        match line.strip_prefix('\t') {
            Some("nop") => {}
            Some(text) if text.starts_with(char::is_alphabetic) => {
                let instruction = Instruction::parse(line).context(format!("in `{text}`"))?;
                let is_branch = instruction.kind == Kind::Branch;
                run.push(instruction);
                if is_branch {
                    ensure!(lines.next() == Some("\tnop"), "`{text}` has a full slot");
                    scheduled.extend(Order::of(&std::mem::take(&mut run)).lines());
                }
            }
            _ => {
                scheduled.extend(Order::of(&std::mem::take(&mut run)).lines());
                scheduled.extend([line, "\n"]);
            }
        }
    }
    scheduled.extend(Order::of(&run).lines());
    Ok(scheduled)
}

impl<'a> Order<'a> {
    fn of(run: &'a [Instruction<'a>]) -> Self {
        let later = |at: usize| (at + 1..run.len()).filter(move |&to| run[at].precedes(&run[to]));
        let followers: Vec<Vec<_>> = (0..run.len()).map(|at| later(at).collect()).collect();
        // For each: the cycles from it to the run's end, and how many must still come before it.
        let (mut heights, mut blockers) = (vec![0; run.len()], vec![0; run.len()]);
        for at in (0..run.len()).rev() {
            for &to in &followers[at] {
                heights[at] = heights[at].max(heights[to] + run[at].latency(&run[to]));
                blockers[to] += 1;
            }
        }

        let mut left: Vec<_> = (0..run.len()).collect();
        let branch = left.pop_if(|at| run[*at].kind == Kind::Branch);
        let fits_slot = |&at: &usize| {
            branch.is_some()
                && followers[at].is_empty()
                && matches!(run[at].kind, Kind::Plain | Kind::Store)
        };
        let slot = left.iter().rposition(fits_slot).map(|at| left.remove(at));
        left.sort_by_key(|&at| Reverse(heights[at]));

        let (mut order, mut now, mut starts) = (Self::default(), 0, vec![0; run.len()]);
        while let Some(&urgent) = left.iter().find(|&&at| blockers[at] == 0) {
            // Until the most urgent one can start, others fill the time.
            let is_due = |at: usize| starts[at] <= now && order.allows(&run[at]);
            let fills = |at: usize| {
                blockers[at] == 0 && is_due(at) && now + run[at].cycles() <= starts[urgent] + 1
            };
            let filler = left.iter().find(|&&at| !is_due(urgent) && fills(at));
            let next = *filler.unwrap_or(&urgent);
            order.push(&run[next]);
            now = now.max(starts[next]);
            for &to in &followers[next] {
                starts[to] = starts[to].max(now + run[next].latency(&run[to]));
                blockers[to] -= 1;
            }
            now += run[next].cycles();
            left.retain(|&at| at != next);
        }

        if let Some(branch) = branch {
            order.push(&run[branch]);
            order.0.push(slot.map(|at| &run[at]));
        }
        while order.ends_with(Kind::Load, 1) || order.ends_with(Kind::ReadProduct, PRODUCT_GAP) {
            order.0.push(None);
        }
        order
    }

    /// Whether one of the last `count` is of this `kind`.
    fn ends_with(&self, kind: Kind, count: usize) -> bool {
        let mut last = self.0.iter().rev().take(count).flatten();
        last.any(|instruction| instruction.kind == kind)
    }

    /// The processor waits neither for a load to land, nor for a product to be read.
    fn allows(&self, next: &Instruction) -> bool {
        let loaded = self.0.last().copied().flatten();
        let loaded = loaded.filter(|last| last.kind == Kind::Load);
        loaded.is_none_or(|load| load.writes & (next.reads | next.writes) == 0)
            && !(next.kind == Kind::WriteProduct && self.ends_with(Kind::ReadProduct, PRODUCT_GAP))
    }

    fn push(&mut self, next: &'a Instruction<'a>) {
        while !self.allows(next) {
            self.0.push(None);
        }
        self.0.push(Some(next));
    }

    fn lines(self) -> impl Iterator<Item = &'a str> {
        let lines = self.0.into_iter();
        lines.flat_map(|instruction| [instruction.map_or("\tnop", |it| it.line), "\n"])
    }
}

impl<'a> Instruction<'a> {
    fn parse(line: &'a str) -> Result<Self> {
        let (name, operands) = line.trim().split_once('\t').context("no operands")?;
        let registers: Vec<_> = operands.split(", ").map(register).collect();
        let union = |registers: &[u64]| registers.iter().fold(0, |all, one| all | one);
        let (first, rest, all) = (registers[0], union(&registers[1..]), union(&registers));
        let (kind, reads, writes) = match name {
            "addiu" | "addu" | "and" | "andi" | "lui" | "move" | "negu" | "nor" | "not" | "or"
            | "ori" | "sll" | "sllv" | "slt" | "slti" | "sltiu" | "sltu" | "sra" | "srav"
            | "srl" | "srlv" | "subu" | "xor" | "xori" => (Kind::Plain, rest, first),
            "lb" | "lbu" | "lh" | "lhu" | "lw" => (Kind::Load, rest, first),
            "lwl" | "lwr" => (Kind::Load, all, first),
            "sb" | "sh" | "sw" | "swl" | "swr" => (Kind::Store, all, 0),
            "div" | "divu" | "mult" | "multu" => (Kind::WriteProduct, all, LO | HI),
            "mtlo" | "mthi" => (Kind::WriteProduct, all, LO | HI),
            "mflo" | "mfhi" => (Kind::ReadProduct, LO | HI, first),
            "b" | "beq" | "beqz" | "bgez" | "bgtz" | "blez" | "bltz" | "bne" | "bnez" | "j"
            | "jr" => (Kind::Branch, all, 0),
            "jal" | "jalr" => (Kind::Branch, all, RETURN_ADDRESS),
            _ => bail!("the PlayStation's scheduler does not know this instruction"),
        };
        let offset = operands
            .rsplit(' ')
            .next()
            .and_then(|it| it.split_once('('));
        let offset = offset.and_then(|(offset, _)| offset.parse().ok());
        Ok(Self {
            line,
            kind,
            reads,
            writes,
            place: offset.map(|offset| (rest, offset)),
        })
    }

    /// Whether it must stay before a `later` one.
    fn precedes(&self, later: &Self) -> bool {
        self.writes & (later.reads | later.writes) != 0
            || self.reads & later.writes != 0
            || self.disturbs(later)
            || later.disturbs(self)
    }

    /// Whether it may change the memory that `other` uses. Below the stack, an interrupt may.
    fn disturbs(&self, other: &Self) -> bool {
        // Accesses whose addresses are a word apart do not meet.
        let is_apart = (self.place.zip(other.place))
            .is_some_and(|(ours, theirs)| ours.0 == theirs.0 && ours.1.abs_diff(theirs.1) >= 4);
        matches!(other.kind, Kind::Load | Kind::Store)
            && (self.writes & STACK_POINTER != 0 || self.kind == Kind::Store && !is_apart)
    }

    fn cycles(&self) -> u32 {
        match self.kind {
            Kind::Load => LOAD_CYCLES,
            _ => 1,
        }
    }

    /// The cycles from its start until a `later` one can start.
    fn latency(&self, later: &Self) -> u32 {
        match (self.kind, later.kind) {
            (Kind::WriteProduct, Kind::ReadProduct) => MULTIPLY_CYCLES,
            (Kind::ReadProduct, Kind::WriteProduct) => PRODUCT_GAP as u32 + 1,
            (Kind::Load, _) => LOAD_CYCLES + 1,
            _ => 1,
        }
    }
}

/// The register that an operand is, or is based on. Labels and `$zero` give none.
fn register(operand: &str) -> u64 {
    let name = operand.rsplit('(').next().unwrap_or_default();
    let number = match name.trim_end_matches(')').strip_prefix('$') {
        Some("gp") => 28,
        Some("sp") => 29,
        Some("fp") => 30,
        Some("ra") => 31,
        Some(name) => name.parse().unwrap_or(0),
        None => 0,
    };
    1 << number & !1
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Instructions are parted by `;`.
    fn scheduled(source: &str) -> String {
        let line = |text: &str| match text.ends_with(':') {
            true => format!("{text}\n"),
            false => format!("\t{}\n", text.replacen(' ', "\t", 1)),
        };
        let result = schedule(&source.split("; ").map(line).collect::<String>()).unwrap();
        let lines = result.lines().map(|line| line.trim().replace('\t', " "));
        lines.collect::<Vec<_>>().join("; ")
    }

    #[test]
    fn work_fills_a_multiplication_and_a_delay_slot() {
        assert_eq!(
            scheduled("mult $4, $5; mflo $2; move $3, $6; sw $7, 0($8); jr $ra; nop"),
            "mult $4, $5; move $3, $6; mflo $2; jr $ra; sw $7, 0($8)"
        );
    }

    #[test]
    fn hazards_are_padded_within_a_run_and_at_its_end() {
        assert_eq!(
            scheduled("mflo $2; multu $2, $2; mfhi $3; a:; lw $2, 0($3); b:"),
            "mflo $2; nop; nop; multu $2, $2; mfhi $3; nop; nop; a:; lw $2, 0($3); nop; b:"
        );
    }

    #[test]
    fn what_depends_on_its_place_stays() {
        for source in [
            "lw $2, 0($4); nop; beqz $2, a; nop",
            "move $2, $4; bnez $2, a; nop",
            "sw $ra, 0($sp); jal a; nop",
            "sw $2, 0($4); lw $3, 8($5); jr $ra; nop",
            "sw $2, 0($4); lbu $3, 3($4); jr $ra; nop",
            "addiu $sp, $sp, -8; lw $2, 0($4); jr $ra; nop",
        ] {
            assert_eq!(scheduled(source), source);
        }
    }

    #[test]
    fn what_it_does_not_understand_is_refused() {
        assert!(schedule("\tmadd\t$2, $3\n").is_err());
        assert!(schedule("\tjr\t$ra\n\tmove\t$2, $3\n").is_err());
    }
}
