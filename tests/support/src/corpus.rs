//! Real files and expected values, which live outside the project.

use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// One folder of the corpus: `OSSICLE_CORPUS`, by default `../shared/corpus`.
pub struct Corpus(PathBuf);

impl Corpus {
    /// The corpus's `folder`, or `None` without a corpus. Panics instead when `CI=true`.
    pub fn open(folder: &str) -> Option<Self> {
        let beside_project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/corpus");
        let root = env::var_os("OSSICLE_CORPUS").map_or(beside_project, PathBuf::from);
        let path = root.join(folder);
        if path.is_dir() {
            return Some(Self(path));
        }
        let required = env::var("CI").is_ok_and(|value| value == "true");
        assert!(!required, "CI needs the corpus at {}", path.display());
        eprintln!("skipped: no corpus at {}", path.display());
        None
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

/// Opens a folder of the corpus, or leaves the test when there is no corpus.
#[macro_export]
macro_rules! corpus {
    ($folder:expr) => {
        match $crate::Corpus::open($folder) {
            Some(corpus) => corpus,
            None => return,
        }
    };
}
