//! `export`, `import`, `convert` and `diff`.

mod convert;
mod diff;
mod export;
mod forms;
mod import;
mod malformed;
mod pairing;
pub mod robot;
mod storage;
