//! ACL compressed tracks and the Civilization VII container.

mod common;
mod native;
mod vectors;
