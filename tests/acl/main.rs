//! ACL compressed tracks and the Civilization VII container.

mod common;
mod exact;
mod faults;
mod native;
mod sampling;
mod stream;
mod vectors;
