//! Final Fantasy VII: the decoder, the encoders, and the game's own results.

mod authoring;
mod codec;
mod common;
mod files;
mod fitting;
mod game;
mod playing;
mod rules;
mod streaming;
