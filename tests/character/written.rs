//! A character written in each format, and read back by the decoders.

use ossicle::{self as view, Animation, Seam, SkeletonBuffer};
use ossicle_encoders::glam::{DAffine3, DVec3, Vec3};
use ossicle_encoders::{Authored, Character, Motion, Rig, Tolerance, acl, ala, ff7, x8an};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Ff7,
    X8pc,
    Ala,
    Acl,
}

pub struct Written {
    format: Format,
    pub authored: Authored,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::Ff7, Self::X8pc, Self::Ala, Self::Acl];
    pub const WITH_MESHES: [Self; 3] = [Self::Ff7, Self::X8pc, Self::Ala];

    pub fn write(self, character: &Character) -> Written {
        let usual = Tolerance::default();
        let authored = match self {
            Self::Ff7 => ff7::author(character, ff7::Platform::Pc, usual),
            Self::X8pc => x8an::author(character, x8an::Layout::X8pc, usual),
            Self::Ala => ala::author(character, ala::Version::Two, usual),
            Self::Acl => acl::author(character, acl::Layout::Named, usual),
        };
        Written {
            format: self,
            authored: authored.unwrap(),
        }
    }
}

impl Written {
    /// The written skeleton, the first clip, and how the format's player loops it.
    pub fn play(&self) -> (Rig, Motion, Seam) {
        let (file, model) = (&self.authored.animations[0], self.authored.model.as_deref());
        match self.format {
            Format::Ff7 => {
                let skeleton = view::ff7::Skeleton::parse(model.unwrap()).unwrap();
                let pack = view::ff7::Pack::parse(file, skeleton).unwrap();
                played(skeleton.joints(), pack.clip(0).unwrap())
            }
            Format::X8pc => played(self.x8pc().joints(), self.x8pc().action_clip(0).unwrap()),
            Format::Ala => {
                let (model, mut bones) = (self.alo(), SkeletonBuffer::<32>::new());
                let skeleton = bones.fill(model.joints()).unwrap();
                let clip = view::ala::Clip::parse(file).unwrap();
                played(model.joints(), clip.bind(skeleton).unwrap())
            }
            Format::Acl => {
                let clip = view::acl::Clip::parse(file).unwrap();
                played(clip.joints(), clip)
            }
        }
    }

    /// The character's bones in model space, given a pose of the written skeleton.
    pub fn bones(&self, placed: &[DAffine3]) -> Vec<DAffine3> {
        let pairs = (self.authored.bone_numbers.iter()).zip(&self.authored.bone_frames);
        pairs
            .map(|(&number, frame)| placed[number] * *frame)
            .collect()
    }

    /// Every triangle on a frame of the first clip, counter-clockwise if the file is right.
    pub fn triangles(&self, frame: usize) -> Vec<[DVec3; 3]> {
        let (rig, motion, _) = self.play();
        let placed = rig.to_model_space(motion.pose(frame));
        match self.format {
            Format::Ff7 => self.ff7_triangles(&placed),
            Format::X8pc => self.x8pc_triangles(&placed),
            Format::Ala => self.alo_triangles(&rig, &placed),
            Format::Acl => Vec::new(),
        }
    }

    fn ff7_triangles(&self, placed: &[DAffine3]) -> Vec<[DVec3; 3]> {
        let mut triangles = Vec::new();
        for (node, file) in &self.authored.meshes {
            for corners in view::ff7::PcMesh::parse(file).unwrap().triangles() {
                let [a, b, c] = corners.unwrap().map(|it| it.position.map(f64::from).into());
                triangles.push([a, c, b].map(|point| placed[*node].transform_point3(point)));
            }
        }
        triangles
    }

    fn x8pc_triangles(&self, placed: &[DAffine3]) -> Vec<[DVec3; 3]> {
        let (model, mut triangles) = (self.x8pc(), Vec::new());
        let steps = model.program();
        let bones = steps.filter(|(_, step)| matches!(step, x8an::Instruction::Mesh { .. }));
        for ((bone, _), mesh) in bones.zip(model.meshes()) {
            let matrix = placed[usize::from(bone.unwrap())];
            assert!(
                matrix.matrix3.determinant() > 0.0,
                "readers disagree on a mirrored bone"
            );
            let place = |vertex: [_; 3]| matrix.transform_point3(vertex.map(f64::from).into());
            let vertices = Vec::from_iter(mesh.vertices().map(place));
            for polygon in mesh.polygons() {
                let [a, b, c, _] = polygon.vertices.map(|it| vertices[usize::from(it)]);
                let normal = matrix.transform_vector3(polygon.normal.map(f64::from).into());
                assert!(normal.dot((b - a).cross(c - a)) > 0.0);
                triangles.push([a, b, c]);
            }
        }
        triangles
    }

    fn alo_triangles(&self, rig: &Rig, placed: &[DAffine3]) -> Vec<[DVec3; 3]> {
        let bound = rig.to_model_space(&[]);
        let skinned = |vertex: view::ala::Vertex| -> DVec3 {
            let position = Vec3::from(vertex.position.map(f32::from_bits)).as_dvec3();
            let share = |(bone, weight): (Option<u16>, u32)| {
                let skinning = placed[usize::from(bone?)] * bound[usize::from(bone?)].inverse();
                Some(skinning.transform_point3(position) * f64::from(f32::from_bits(weight)))
            };
            (vertex
                .bones
                .into_iter()
                .zip(vertex.weights)
                .filter_map(share))
            .sum()
        };
        let mut triangles = Vec::new();
        for part in self.alo().meshes().flat_map(|it| it.unwrap().sub_meshes()) {
            let vertices = Vec::from_iter(part.unwrap().vertices().map(skinned));
            let corners = part.unwrap().triangles();
            triangles.extend(corners.map(|corners| corners.map(|it| vertices[usize::from(it)])));
        }
        triangles
    }

    fn x8pc(&self) -> view::x8an::Model<'_> {
        let file = view::x8an::ModelFile::parse(&self.authored.animations[0]);
        file.unwrap().model(0).unwrap()
    }

    fn alo(&self) -> view::ala::Model<'_> {
        view::ala::Model::parse(self.authored.model.as_ref().unwrap()).unwrap()
    }
}

fn played<'a>(
    joints: impl Iterator<Item = view::Joint<'a>>,
    clip: impl Animation,
) -> (Rig, Motion, Seam) {
    let motion = Motion::decode(clip.cursor(&mut []).unwrap()).unwrap();
    (
        Rig::from_joints(joints).unwrap(),
        motion,
        clip.timeline().unwrap().seam,
    )
}
