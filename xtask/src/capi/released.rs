//! Programs made with version 0.1.0's header and `embed` still compile, link and play.

use super::{header, platform};
use crate::project::{self, capture};
use anyhow::{Result, ensure};
use ossicle_test_support::released::{self, EMBEDDED};
use std::path::Path;
use xshell::cmd;

/// `library` has AddressSanitizer's checks, which catch an object that outgrew its old struct.
pub fn check(library: &Path, work: &Path) -> Result<()> {
    let (sh, old, program) = (project::shell()?, released::folder(), work.join("released"));
    let old_header = sh.read_file(old.join("ossicle.h"))?;
    let code = old_header.lines().filter(|line| !line.starts_with("//"));
    let functions = code.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
    let functions = functions.filter(|name| name.starts_with("ossicle_"));
    let required = Vec::from_iter(functions.map(|name| format!("-Wl,--require-defined={name}")));
    ensure!(required.len() == 33, "the released header has 33 functions");

    let (required, warnings) = (&required, header::WARNINGS);
    for format in EMBEDDED {
        let walk = released::walk(format);
        let frames = walk.frame_count.to_string();
        for headers in [&old, Path::new("capi/include")] {
            let compile = cmd!(
                sh,
                "gcc -std=c99 {warnings...} -I{headers} -I{old}/{format}"
            )
            .args(["xtask/src/capi/released.c", &format!("-DFRAMES={frames}")])
            .args(["-fsanitize=address", "-Wl,--gc-sections"]);
            capture(compile.args(required).arg(library).arg("-o").arg(&program))?;
            let printed = platform::output(sh.cmd(&program).env("ASAN_OPTIONS", "detect_leaks=0"))?;
            ensure!(
                printed.lines().count() == walk.frame_count,
                "{format}: frames are missing"
            );
            for (frame, line) in printed.lines().enumerate() {
                let numbers = line.split_whitespace().map(str::parse);
                let numbers = numbers.collect::<Result<Vec<i32>, _>>()?;
                let is_right = released::is_pose_of(&walk, frame, numbers.as_chunks().0);
                ensure!(is_right, "the released {format} is wrong on frame {frame}");
            }
        }
    }
    println!("the released header and embedded clips: play as their game files do");
    Ok(())
}
