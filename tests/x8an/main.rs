//! Shining Force III's files, and SGL's arithmetic.

mod authoring;
mod editing;
mod errors;
mod packed;
mod real_files;
mod round_trip;
mod samples;
mod sampling;
mod sgl;
mod streaming;
