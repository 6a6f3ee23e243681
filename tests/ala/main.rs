//! Petroglyph's clips and models: real files, files built byte by byte, and the encoders.
#![cfg(feature = "ala")]

mod authoring;
mod binding;
mod common;
mod constructed;
mod corpus;
mod corpus_models;
mod editing;
mod faults;
mod models;
mod stream;
mod tree;
mod values;
