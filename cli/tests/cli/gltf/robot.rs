//! The demo character as a game file on disk, and its export.

use crate::common::{Run, Sandbox, ossicle};
use crate::library::Opened;
use crate::library::create_files;
use ossicle_encoders::{Character, Motion, demo};
use ossicle_test_support::gltf::Gltf;
use ossicle_tools::Format;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const HEAD: usize = 2;

/// One format of each family, and the one that stores floats.
pub const FORMATS: [Format; 5] = [
    Format::Ff7,
    Format::X8pc,
    Format::Ala2,
    Format::Acl,
    Format::CivV0,
];

pub struct Robot {
    pub sandbox: Sandbox,
    pub original: PathBuf,
    /// What `import` writes: beside the original, and so beside its skeleton.
    pub result: PathBuf,
    pub exported: Gltf,
}

/// The robot with its head held still, so that one joint needs no channel.
pub fn scene(format: Format) -> Character {
    let is_ff7 = matches!(format, Format::Ff7 | Format::Ff7Psx);
    let mut scene = demo::scene(&format.axes(), if is_ff7 { 15.0 } else { 30.0 });
    let head = scene.rig.bones()[HEAD].rest;
    for motion in &mut scene.motions {
        (0..motion.frame_count()).for_each(|frame| motion.pose_mut(frame)[HEAD] = head);
    }
    scene
}

pub fn open(path: &Path) -> Opened {
    Opened::new(path)
}

/// Every take that is not empty.
pub fn motions(path: &Path) -> Vec<Motion> {
    let document = open(path);
    let takes = document.takes().into_iter();
    let takes = takes.filter(|take| !take.is_empty);
    takes.map(|take| document.motion(&take)).collect()
}

impl Robot {
    pub fn new(format: Format) -> Self {
        Self::performing(format, &scene(format))
    }

    pub fn performing(format: Format, scene: &Character) -> Self {
        let sandbox = Sandbox::new();
        let name = PathBuf::from(format.usual_name("robot"));
        let files = create_files(scene, format, &name);
        for (path, bytes) in &files {
            sandbox.write(Path::new("old").join(path), bytes);
            sandbox.write(Path::new("new").join(path), bytes);
        }
        let [original, result] =
            ["old", "new"].map(|folder| sandbox.path(folder).join(&files[0].0));
        ossicle!(sandbox, "export", original, "-o", "robot.glb").fine();
        Self {
            exported: Gltf::parse(&sandbox.read("robot.glb")),
            sandbox,
            original,
            result,
        }
    }

    pub fn import(&self, edited: &Gltf, flags: &[&str]) -> Run {
        self.sandbox.write("edited.glb", edited.glb());
        self.import_file("edited.glb", flags)
    }

    pub fn import_file(&self, name: &str, flags: &[&str]) -> Run {
        self.sandbox.write(&self.result, "not yet written");
        let mut arguments = Vec::from(["import", name, "--into"].map(OsStr::new));
        arguments.extend([
            self.original.as_os_str(),
            "-o".as_ref(),
            self.result.as_os_str(),
        ]);
        arguments.extend(flags.iter().map(OsStr::new));
        self.sandbox.run(&arguments)
    }

    pub fn has_original_bytes(&self) -> bool {
        self.sandbox.read(&self.result) == self.sandbox.read(&self.original)
    }

    /// A bone that moves and has a child that moves, by its number, which is also its node's.
    pub fn limb(&self) -> usize {
        let channels = self.exported.channels(0);
        let turns = |node: usize| {
            let mut rotations = channels.iter().filter(|channel| channel.path == "rotation");
            rotations.any(|c| c.node == node && c.values.iter().any(|key| *key != c.values[0]))
        };
        let mut joints = self.exported.joints().into_iter().rev();
        let is_limb =
            |&node: &usize| turns(node) && self.exported.children(node).into_iter().any(turns);
        joints.find(is_limb).unwrap()
    }
}
