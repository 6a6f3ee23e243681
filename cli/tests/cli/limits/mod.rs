//! Small files that claim much are refused at once: each run has little memory and CPU time.

mod formats;
mod gltf;

use crate::common::{Run, Sandbox};
use std::fs;
use std::process::Command;

/// The motion at the limit takes 3 GB, so nothing near it can be decoded first and refused after.
const CAPS: &str = "ulimit -v 200000 && ulimit -t 10";

const BONES: &str = "bones is past the limit of 8192";
const FRAMES: &str = "frames is past the limit of 1048576";
const POSES: &str = "(bones times frames) is past the limit of 33554432";
const CLIPS: &str = "clips is past the limit of 4096";

/// Every command that visits the frames of `FILE`.
const VISITS: [&str; 9] = [
    "dump FILE",
    "dump FILE --raw",
    "diff FILE FILE",
    "export FILE -o out.glb",
    "export FILE -o out --split",
    "convert FILE --to ff7 -o out",
    "convert FILE --to civ-v0 -o out",
    "preview FILE --clip 0 -o out.gif",
    "embed FILE --lang c -o out.h",
];
/// The commands that visit what is stored, however many frames that lasts.
const REWRITES: [&str; 2] = ["verify FILE", "retime FILE --factor 2 -o out"];

impl Sandbox {
    fn run_capped(&self, command: &str) -> Run {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{CAPS} && exec \"$0\" {command}")]);
        shell.arg(env!("CARGO_BIN_EXE_ossicle"));
        // Each further thread would reserve address space that it never uses.
        shell.envs([("RAYON_NUM_THREADS", "1"), ("MALLOC_ARENA_MAX", "1")]);
        Run::of(shell.current_dir(self.path("")))
    }

    /// Asserts that each of `commands` refuses `file` for `cause`, with no row and no new file.
    #[track_caller]
    fn assert_refused(&self, file: &str, commands: &[&str], cause: &str) {
        let file_count = || fs::read_dir(self.path("")).unwrap().count();
        let files_before = file_count();
        for command in commands {
            let command = command.replace("FILE", file);
            let run = self.run_capped(&command);
            assert!(
                run.status == Some(1) && run.stderr.contains(cause),
                "{command}: {run:?}"
            );
            assert!(!command.starts_with("dump") || run.stdout.is_empty());
            assert_eq!(file_count(), files_before, "{command}");
        }
    }

    #[track_caller]
    fn assert_refused_by_all(&self, file: &str, cause: &str) {
        self.assert_refused(file, &VISITS, cause);
        self.assert_refused(file, &REWRITES, cause);
    }
}
