//! Characters and motion, and what every format's encoder does alike with them.

mod authoring;
mod editing;
mod fitting;
mod meshes;
mod timing;
mod written;
