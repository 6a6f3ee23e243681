//! The files of `tests/released`, which version 0.1.0 wrote.

use crate::reference::Player;
use glam::{DMat4, DVec3};
use std::path::{Path, PathBuf};

/// The formats that were embedded, as `hero.rs` and `hero.h` beside their [`file()`].
pub const EMBEDDED: [&str; 4] = ["ff7", "x8an", "ala2", "acl"];

/// The folder of them all.
pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("released")
}

/// The game file that holds the walk.
pub fn file(format: &str) -> PathBuf {
    let extension = match format {
        "ff7" => "a00",
        "ff7-psx" => "lzs",
        "ala1" | "ala2" => "ala",
        "civ-v0" | "civ-v1" => "anim",
        other => other,
    };
    folder()
        .join(format)
        .join("robot")
        .with_extension(extension)
}

/// The walk, on the reference player.
pub fn walk(format: &str) -> Player {
    Player::open(format, &file(format), 0)
}

/// Whether `joints`, in 16.16 and in the format's axes, are where `walk` has them on `frame`.
pub fn is_pose_of(walk: &Player, frame: usize, joints: &[[i32; 3]]) -> bool {
    let expected = walk.model(frame as f64);
    let is_near = |(bone, joint): (&DMat4, &[i32; 3])| {
        let joint = DVec3::from(joint.map(f64::from)) / 65536.0;
        bone.w_axis.truncate().distance(joint) < tolerance(&expected)
    };
    expected.len() == joints.len() && expected.iter().zip(joints).all(is_near)
}

/// A thousandth of the robot's height in this `pose`, whose unit differs between formats.
pub fn tolerance(pose: &[DMat4]) -> f64 {
    let heights = pose.iter().map(|bone| bone.w_axis.truncate().length());
    heights.fold(0.0, f64::max) / 1000.0
}
