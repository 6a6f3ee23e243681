//! Running the binary in a folder of its own.

use crate::library::{Opened, create_files};
use ossicle_encoders::demo;
use ossicle_tools::Format;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// `ossicle!(sandbox, "info", path)` runs the binary there; arguments may be of mixed types.
macro_rules! ossicle {
    ($sandbox:expr $(, $argument:expr)* $(,)?) => {
        $sandbox.run(&[$(std::ffi::OsStr::new(&$argument)),*])
    };
}
pub(crate) use ossicle;

/// A temporary working folder.
pub struct Sandbox(TempDir);

/// What one run printed.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ossicle"));
        command.current_dir(&self.0);
        command
    }

    /// Runs the binary with the words of `line`.
    pub fn line(&self, line: &str) -> Run {
        Run::of(self.command().args(line.split(' ')))
    }

    /// Copies one of the small files in `tests/inputs`, each a plant with one oddity.
    pub fn input(&self, name: &str) -> &Self {
        let inputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs");
        self.write(name, fs::read(inputs.join(name)).unwrap());
        self
    }

    /// The names in `folder`, in order.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    /// The frames of each clip of `file`.
    pub fn frames(&self, file: &str) -> Vec<u32> {
        let clips = Opened::new(self.path(file)).clips();
        clips.iter().map(|clip| clip.frames).collect()
    }

    pub fn run(&self, arguments: &[&OsStr]) -> Run {
        Run::of(self.command().args(arguments))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Asserts exit status 0.
    #[track_caller]
    pub fn fine(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self
    }

    /// Asserts exit status 1 and a message with `cause` in it.
    #[track_caller]
    pub fn refused(self, cause: &str) -> Self {
        assert_eq!(self.status, Some(1), "{}", self.stderr);
        assert!(
            self.stderr.contains(cause),
            "no {cause:?} in {:?}",
            self.stderr
        );
        self
    }

    /// The largest `worst error N` among the results.
    pub fn worst_error(&self) -> f64 {
        let errors = self.stdout.split("worst error ").skip(1);
        let errors = errors.map(|rest| rest.split(' ').next().unwrap().parse().unwrap());
        errors.reduce(f64::max).expect(&self.stdout)
    }

    pub fn last_line(&self) -> &str {
        self.stdout.lines().last().unwrap_or_default()
    }

    /// The rows of an all-numeric CSV table, without its header.
    pub fn rows(&self) -> Vec<Vec<f64>> {
        let row = |line: &str| {
            line.split(',')
                .map(|field| field.parse().unwrap())
                .collect()
        };
        self.stdout.lines().skip(1).map(row).collect()
    }
}

impl Sandbox {
    /// Writes the demo character as `format` into `folder`, and returns its first file of clips.
    pub fn robot(&self, format: Format, folder: &str) -> PathBuf {
        let path = self.path(folder).join(format.usual_name("robot"));
        let scene = demo::scene(&format.axes(), 15.0);
        let files = create_files(&scene, format, &path);
        for (path, bytes) in &files {
            self.write(path, bytes);
        }
        files[0].0.clone()
    }
}
