//! What the tests of every ossicle crate share.

mod corpus;
mod device;
pub mod gltf;
pub mod reference;
pub mod released;
pub mod textured;
pub mod wrappers;

pub use corpus::{Corpus, corpus};
pub use device::{Device, DeviceFailure};
use proptest::test_runner::{Config, RngSeed};

/// A property test configuration that runs the same `cases` every time.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x0551_C1E5),
        failure_persistence: None,
        ..Config::default()
    }
}
