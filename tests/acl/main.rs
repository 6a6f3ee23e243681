//! ACL compressed tracks and the Civilization VII container.

mod native;
