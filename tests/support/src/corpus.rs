//! Real files and expected values, which live outside the project.

use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// One folder of the corpus.
pub struct Corpus(PathBuf);

/// The corpus's `folder`. A test that calls this is marked `#[ignore = "needs the corpus"]`, and
/// `cargo xtask test` runs it when there is one.
///
/// # Panics
///
/// If the folder is missing.
#[track_caller]
pub fn corpus(folder: &str) -> Corpus {
    let path = Corpus::root().join(folder);
    assert!(path.is_dir(), "no corpus at {}", path.display());
    Corpus(path)
}

impl Corpus {
    /// Where the corpus is looked for: `OSSICLE_CORPUS`, by default `../shared/corpus`.
    pub fn root() -> PathBuf {
        let beside_project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
        env::var_os("OSSICLE_CORPUS").map_or(beside_project, PathBuf::from)
    }

    /// The full path of `name`.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    /// The bytes of `name`.
    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        let path = self.path(name);
        fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// The rows of the CSV file `name`, which must have some.
    pub fn table<Row: DeserializeOwned>(&self, name: &str) -> Vec<Row> {
        let rows: Vec<Row> = csv::Reader::from_reader(self.read(name).as_slice())
            .deserialize()
            .collect::<Result<_, _>>()
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(!rows.is_empty(), "{name} has no rows");
        rows
    }
}
