//! The most that is taken. Each is far above any known game file.

use crate::Result;
use crate::error::{Cause, ensure};

/// A named ceiling.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    unit: &'static str,
    /// The largest amount that passes.
    pub most: u64,
}

/// Bytes in one file or archive member. An archive itself may be as large as its format allows.
pub const FILE_BYTES: Limit = Limit {
    unit: "bytes in a file",
    most: 256 << 20,
};
/// Bytes after unpacking LZS, or a file's packed clips.
pub const UNPACKED_BYTES: Limit = Limit {
    unit: "unpacked bytes",
    most: 64 << 20,
};
/// Bones in a clip or skeleton.
pub const BONES: Limit = Limit {
    unit: "bones",
    most: 8192,
};
/// Frames in a clip.
pub const FRAMES: Limit = Limit {
    unit: "frames",
    most: 1 << 20,
};
/// Bones times frames, over all the clips of a file that a command visits or makes.
pub const BONE_FRAMES: Limit = Limit {
    unit: "bone poses (bones times frames)",
    most: 1 << 25,
};
/// Bones times frames in one exported file, which then stays within [`FILE_BYTES`].
pub const EXPORTED_POSES: Limit = Limit {
    unit: "bone poses in one glTF file (--clip or --split writes fewer)",
    most: 6_000_000,
};
/// Clips in a file, empty slots included.
pub const CLIPS: Limit = Limit {
    unit: "clips",
    most: 4096,
};
/// Keys in a Shining Force III file, whose bones may all point at the same arrays.
pub const KEYS: Limit = Limit {
    unit: "keys in a file",
    most: 1 << 25,
};
/// Vertices in a model.
pub const VERTICES: Limit = Limit {
    unit: "vertices",
    most: 1 << 22,
};
/// Triangles in a glTF file's meshes.
pub const TRIANGLES: Limit = Limit {
    unit: "triangles",
    most: 1 << 23,
};
/// Pixels in a texture: 8,192 by 8,192.
pub const IMAGE_PIXELS: Limit = Limit {
    unit: "pixels in an image",
    most: 1 << 26,
};
/// Pixels in all the textures of a model.
pub const MODEL_PIXELS: Limit = Limit {
    unit: "pixels in a model's textures",
    most: 1 << 28,
};
/// Pictures in a preview.
pub const PICTURES: Limit = Limit {
    unit: "pictures",
    most: 1 << 16,
};
/// Triangles in a preview, over all its pictures.
pub const DRAWN_TRIANGLES: Limit = Limit {
    unit: "triangles to draw",
    most: 1 << 30,
};
/// Nodes in a glTF file.
pub const GLTF_NODES: Limit = Limit {
    unit: "glTF nodes",
    most: 1 << 15,
};
/// Numbers read for a glTF file's animations, or for its meshes. Shared data counts at each use.
pub const GLTF_NUMBERS: Limit = Limit {
    unit: "numbers in glTF accessors",
    most: 1 << 27,
};
/// Folders inside folders.
pub const FOLDER_DEPTH: Limit = Limit {
    unit: "nested folders",
    most: 64,
};

/// So low that an input on which a fuzzer runs out of time or memory shows a missing check.
const MOST_WHILE_FUZZING: u64 = 1 << 16;

impl Limit {
    /// Refuses an `amount` past the limit, and names both.
    pub fn check(self, amount: u64) -> Result<()> {
        let most = self.in_force();
        ensure!(amount <= most, Cause::PastLimit(amount, self.unit, most));
        Ok(())
    }

    pub(crate) fn in_force(self) -> u64 {
        if cfg!(fuzzing) {
            self.most.min(MOST_WHILE_FUZZING)
        } else {
            self.most
        }
    }
}

/// Refuses a clip too large to visit every bone on every frame.
pub fn check_motion(bones: usize, frames: u64) -> Result<()> {
    check_motions([(bones, frames)])
}

/// Refuses clips, each given as its bones and frames, that are too large alone or together.
pub fn check_motions(sizes: impl IntoIterator<Item = (usize, u64)>) -> Result<()> {
    let mut total_poses = 0;
    for (bones, frames) in sizes {
        BONES.check(bones as u64)?;
        FRAMES.check(frames)?;
        // A frame of no bones still has to be visited.
        total_poses += bones.max(1) as u64 * frames;
    }
    BONE_FRAMES.check(total_poses)
}
