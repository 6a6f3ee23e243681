//! People of many builds: exported to be posed, and given each other's clips.

mod person;
mod posable;
mod retarget;
