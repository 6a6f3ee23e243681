//! A player of each format's bytes, written from the formats' descriptions.
//!
//! It shares no code with the product, so the tests can hold the product's files to it. It trusts
//! its input, and panics on a file that is not well formed.

mod acl;
mod ala;
mod ff7;
mod x8an;

use glam::{DMat4, DQuat, DVec3};
use std::fs;
use std::path::Path;

/// Every format, as the command line names it.
pub const FORMATS: [&str; 9] = [
    "ff7", "ff7-psx", "x8an", "x8pc", "ala1", "ala2", "acl", "civ-v0", "civ-v1",
];

/// One clip on its skeleton.
pub struct Player {
    /// As the skeleton numbers them.
    pub bones: Vec<Bone>,
    /// Frames a second. Where the format stores none, the rate that its game is thought to have.
    pub rate: f64,
    /// With the frame that closes an ACL loop.
    pub frame_count: usize,
    /// Whether a loop steps from its last frame to its first, as FF7's do, or ends on its last.
    pub has_open_loops: bool,
    /// From the format's axes and usual unit to glTF's.
    pub to_gltf: DMat4,
    local: Box<dyn Fn(f64) -> Vec<DMat4>>,
}

/// A place in a skeleton.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bone {
    /// If the format has names.
    pub name: Option<String>,
    /// `None` for a root.
    pub parent: Option<usize>,
}

impl Player {
    /// Clip or action number `clip` of the file at `path`, with the skeleton that the command line
    /// writes beside it.
    pub fn open(format: &str, path: &Path, clip: usize) -> Self {
        let read = |path: &Path| fs::read(path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let (file, beside) = (read(path), |extension| path.with_extension(extension));
        match format {
            "ff7" => Self::ff7(&file, &read(&beside("d")), clip),
            "ff7-psx" => Self::ff7_psx(&file, clip),
            "x8an" => Self::x8an(&file, &read(&beside("model.x8pc")), clip),
            "x8pc" => Self::x8pc(&file, clip),
            "ala1" | "ala2" => Self::ala(&file, &read(&beside("alo"))),
            "acl" | "civ-v0" | "civ-v1" => {
                let table = fs::read_to_string(beside("skeleton.csv")).ok();
                Self::acl(&file, table.as_deref())
            }
            _ => panic!("no format is called {format}"),
        }
    }

    /// The seconds from the first frame to the last.
    pub fn duration(&self) -> f64 {
        (self.frame_count - 1) as f64 / self.rate
    }

    /// The seconds that a lap takes if the clip loops.
    pub fn period(&self) -> f64 {
        self.duration() + f64::from(u8::from(self.has_open_loops)) / self.rate
    }

    /// Each bone relative to its parent, from frame 0 to the end of the period.
    pub fn local(&self, frame: f64) -> Vec<DMat4> {
        let end = self.frame_count - usize::from(!self.has_open_loops);
        (self.local)(frame.clamp(0.0, end as f64))
    }

    /// Each bone in model space, in the format's own axes and units.
    pub fn model(&self, frame: f64) -> Vec<DMat4> {
        let parents = Vec::from_iter(self.bones.iter().map(|bone| bone.parent));
        crate::gltf::compose(&parents, &self.local(frame))
    }

    /// Each bone in model space, in glTF's axes and units.
    pub fn world(&self, seconds: f64) -> Vec<DMat4> {
        let from_gltf = self.to_gltf.inverse();
        let bones = self.model(seconds * self.rate).into_iter();
        bones.map(|bone| self.to_gltf * bone * from_gltf).collect()
    }
}

/// Turns the model about X by `degrees`, and scales it to metres.
fn to_gltf(degrees: f64, units_per_metre: f64) -> DMat4 {
    DMat4::from_rotation_x(degrees.to_radians()) * DMat4::from_scale(DVec3::ONE / units_per_metre)
}

#[derive(Clone, Copy)]
struct Key {
    scale: DVec3,
    rotation: DQuat,
    translation: DVec3,
}

impl Key {
    fn matrix(self) -> DMat4 {
        let rotation = self.rotation.normalize();
        DMat4::from_scale_rotation_translation(self.scale, rotation, self.translation)
    }
}

/// Plays whole `poses`, blending linearly and the short way round. The last leads to the first.
fn blended(poses: Vec<Vec<Key>>) -> Box<dyn Fn(f64) -> Vec<DMat4>> {
    Box::new(move |frame| {
        let [from, to] = [0, 1].map(|step| &poses[(frame as usize + step) % poses.len()]);
        let weight = frame.fract();
        let blend = |(from, to): (&Key, &Key)| Key {
            scale: from.scale.lerp(to.scale, weight),
            rotation: (from.rotation.normalize()).lerp(to.rotation.normalize(), weight),
            translation: from.translation.lerp(to.translation, weight),
        };
        from.iter().zip(to).map(blend).map(Key::matrix).collect()
    })
}

fn bytes<const N: usize>(file: &[u8], at: usize) -> [u8; N] {
    *file[at..].first_chunk().expect("the file is cut short")
}

fn le_u16(file: &[u8], at: usize) -> u16 {
    u16::from_le_bytes(bytes(file, at))
}

fn le_u32(file: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes(file, at)) as usize
}

fn le_f32(file: &[u8], at: usize) -> f32 {
    f32::from_le_bytes(bytes(file, at))
}

/// A signed index, of which -1 means none.
fn le_index(file: &[u8], at: usize) -> Option<usize> {
    usize::try_from(i32::from_le_bytes(bytes(file, at))).ok()
}

fn c_string(file: &[u8]) -> String {
    let text = file.iter().take_while(|&&byte| byte != 0);
    String::from_utf8_lossy(&Vec::from_iter(text.copied())).into()
}
