//! The `capi` step of `cargo xtask test`.

use super::hazards::Hazard;
use super::platform::{self, CORTEX_M0, MIPS_I, PLATFORMS, Platform, Program, RISC_V, SH_2};
use super::{FORMATS, header, library, portable, released};
use crate::project::{self, capture};
use crate::suite;
use anyhow::{Context, Result, ensure};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const EXAMPLE: &str = "capi/example/play.c";

/// For each of [`FORMATS`], the file of `ossicle demo` that is embedded.
const DEMO_FILES: [&str; 4] = [
    "ff7/robot.a00",
    "x8an/robot.x8an",
    "ala2/robot.ala",
    "acl/robot.acl",
];

/// A program, and what it prints on this machine.
type Case = (Program, String);

pub fn check() -> Result<()> {
    let sh = project::shell()?;
    let work = project::target_dir().join("capi-check");
    sh.remove_path(&work)?;
    header::check()?;
    scan_finds_planted_hazards(&sh, &sh.create_dir(&work)?)?;

    let sanitized = library::build_sanitized(&FORMATS.join(","))?;
    released::check(&sanitized, &work)?;
    let cases = run_sanitized(&sh, &sanitized, programs(&sh, &work)?)?;
    for platform in &PLATFORMS {
        matches_host(platform, &cases, &work).context(platform.triple)?;
    }
    portable_matches_host(&cases, &work)?;
    one_format_builds_alone(&cases, &work)
}

/// Every PlayStation build is scanned, so this shows that the scan can fail.
fn scan_finds_planted_hazards(sh: &Shell, work: &Path) -> Result<()> {
    let (assembler, object) = (MIPS_I.tool("as"), work.join("hazards.o"));
    cmd!(sh, "{assembler} -mips1 capi/tests/hazards.s -o {object}").run()?;
    let found = library::hazards_in(&object)?;
    let planted = [
        Hazard::LoadInDelaySlot(0x04),
        Hazard::EarlyMultiply(0x10),
        Hazard::EarlyUse(0x30),
        Hazard::GlobalPointerWritten(0x30),
    ];
    ensure!(found == planted, "the hazard scan found {found:?}");
    Ok(())
}

/// The example for each format, and then the checks of `capi/tests`.
fn programs(sh: &Shell, work: &Path) -> Result<Vec<Program>> {
    let program = suite::command_line()?;
    let ossicle = || sh.cmd(&program);
    let demo = work.join("demo");
    capture(ossicle().args(["demo", "-o"]).arg(&demo))?;
    let mut programs = Vec::new();
    for (format, file) in FORMATS.iter().zip(DEMO_FILES) {
        let data = sh.create_dir(work.join(format))?;
        for header in [data.join("hero.h"), work.join(format).with_extension("h")] {
            let embed = ossicle().arg("embed").arg(demo.join(file));
            capture(embed.args(["--lang", "c", "-o"]).arg(header))?;
        }
        let (name, sources) = (format!("play-{format}"), vec![EXAMPLE.into()]);
        programs.push(Program {
            name,
            sources,
            data,
        });
    }
    let embed = ossicle().arg("embed").arg(demo.join("robot.glb"));
    let embed = embed.args(["--to", "acl", "--mesh", "--lang", "c", "-o"]);
    capture(embed.arg(work.join("robot.h")))?;
    programs.push(Program {
        name: "character".into(),
        sources: vec!["capi/example/character.c".into()],
        data: work.into(),
    });
    let is_c = |path: &PathBuf| path.extension().is_some_and(|kind| kind == "c");
    programs.push(Program {
        name: "checks".into(),
        sources: sh
            .read_dir("capi/tests")?
            .into_iter()
            .filter(is_c)
            .collect(),
        data: work.into(),
    });
    Ok(programs)
}

fn run_sanitized(sh: &Shell, library: &Path, programs: Vec<Program>) -> Result<Vec<Case>> {
    // The checks never free what they allocate.
    let run = |path: &Path| sh.cmd(path).env("ASAN_OPTIONS", "detect_leaks=0");
    let mut cases = Vec::new();
    for program in programs {
        let path = program.link_sanitized(library)?;
        let printed = platform::output(run(&path))?;
        if program.name == "checks" {
            let overrun = platform::output(run(&path).env("OVERRUN", "1"));
            ensure!(
                overrun.is_err_and(|error| error.to_string().contains("heap-buffer-overflow")),
                "AddressSanitizer missed a planted overrun"
            );
        }
        cases.push((program, printed));
    }
    let outputs: HashSet<_> = cases.iter().map(|case| case.1.as_str()).collect();
    ensure!(
        outputs.len() == cases.len() && !outputs.contains(""),
        "the checksums do not depend on the poses"
    );
    println!("this machine: clean under AddressSanitizer");
    Ok(cases)
}

fn matches_host(platform: &Platform, cases: &[Case], work: &Path) -> Result<()> {
    let triple = platform.triple;
    let library = library::build(triple, &FORMATS.join(","), &work.join(triple))?;
    exports_only_the_header(platform, &library.path)?;
    for case in cases {
        prints_the_same(platform, case, &library.path)?;
    }
    let bytes = library.flash_bytes.context("the library is not sealed")?;
    println!("{triple}: the host's checksums under qemu; {bytes} bytes");
    Ok(())
}

fn portable_matches_host(cases: &[Case], work: &Path) -> Result<()> {
    let folder = work.join("portable");
    let source = portable::write(&FORMATS.join(","), &portable::BYTE_ORDERS, &folder)?;
    let (probe, checksum) = portable::probe::write(&folder)?;
    let probe = Program {
        name: "probe".into(),
        sources: vec![probe],
        data: folder,
    };
    let probe = (probe, checksum);
    for platform in [SH_2, RISC_V] {
        let (object, triple) = (platform.compile_portable(&source)?, platform.triple);
        for case in cases.iter().chain([&probe]) {
            prints_the_same(&platform, case, &object).context(triple)?;
        }
        println!("portable C on {triple}: the host's checksums under qemu");
    }
    Ok(())
}

fn prints_the_same(platform: &Platform, (program, expected): &Case, library: &Path) -> Result<()> {
    let printed = platform.run(&platform.link(program, library)?)?;
    let first_difference = printed.lines().zip(expected.lines()).find(|(a, b)| a != b);
    ensure!(
        printed == *expected,
        "{} does not print what it does on the host: {first_difference:?}",
        program.name
    );
    Ok(())
}

/// So nothing can clash with any SDK, and nothing is needed from one.
fn exports_only_the_header(platform: &Platform, library: &Path) -> Result<()> {
    let (sh, nm) = (project::shell()?, platform.tool("nm"));
    let symbols = cmd!(sh, "{nm} --extern-only --just-symbols {library}").read()?;
    let header = sh.read_file(header::PATH)?;
    let is_declared = |name: &str| name.starts_with("ossicle_") && header.contains(name);
    let strangers: Vec<_> = symbols.lines().filter(|name| !is_declared(name)).collect();
    ensure!(strangers.is_empty(), "the library has {strangers:?}");
    Ok(())
}

/// The example plays the format that `--formats` names, and refuses another.
fn one_format_builds_alone(cases: &[Case], work: &Path) -> Result<()> {
    let [ff7, x8an, ..] = cases else {
        anyhow::bail!("there are too few programs");
    };
    let library = library::build(CORTEX_M0.triple, "x8an", &work.join("alone"))?;
    prints_the_same(&CORTEX_M0, x8an, &library.path)?;
    let refused = CORTEX_M0.run(&CORTEX_M0.link(&ff7.0, &library.path)?);
    ensure!(
        refused.is_err_and(|error| error.to_string().contains("no known animation format")),
        "a library without FF7 did not refuse it"
    );
    Ok(())
}
