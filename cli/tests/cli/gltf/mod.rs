//! `export`, `import`, `convert` and `diff`.

mod convert;
mod diff;
mod export;
mod file;
mod forms;
mod import;
mod malformed;
mod pairing;
mod robot;
mod storage;
