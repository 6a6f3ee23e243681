//! Set-up, tests, benchmarks and cross builds: `cargo xtask --help`.

fn main() {}
