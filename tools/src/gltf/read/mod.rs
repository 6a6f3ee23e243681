//! Reading `.glb` and `.gltf` files from strangers: every index and length is checked.

mod accessor;
mod animation;
mod bind_pose;
mod bone_curves;
mod buffers;
mod channel;
mod compression;
mod curve;
mod mesh;
mod primitive;
mod scene;
mod schema;
mod sides;
mod skeleton;
mod texture;
mod weights;

pub(crate) use animation::Animation;
pub(crate) use bone_curves::BoneCurves;
pub(crate) use skeleton::Skeleton;

use super::glb;
use super::hierarchy::is_switch;
use crate::document::check_present;
use crate::error::{GltfFault, Within, ensure};
use crate::{Result, Source, limits};
use accessor::Accessors;
use buffers::Buffers;
use ossicle_encoders::glam::{DAffine3, DMat4, DQuat, DVec3};
use ossicle_encoders::{Bone, Rig, Trs};
use schema::{About, Root, Whole, item};
use std::collections::HashSet;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// The extensions that are read.
const EXTENSIONS: [&str; 5] = [
    "EXT_meshopt_compression",
    "KHR_animation_pointer",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
];
/// An extension with one of these in its name changes no shape and no motion.
const WORDS_OF_LOOKS: [&str; 6] = [
    "lights",
    "material",
    "materials",
    "techniques",
    "texture",
    "xmp",
];

/// A glTF file, with its nodes, skins and animations checked and decoded.
pub struct Asset {
    /// Every node, as if it were a bone.
    pub(crate) nodes: Rig,
    /// For each node, whether the default scene has it.
    pub(crate) in_scene: Vec<bool>,
    /// For each skin, its joints' nodes and inverse bind matrices; none if it is of another scene.
    pub(crate) skins: Vec<Vec<(usize, DAffine3)>>,
    /// Those of the default scene.
    pub(crate) animations: Vec<Animation>,
    /// Meshes wait here until they are wanted, so that one that cannot be read stops no import.
    root: Root,
    buffers: Buffers,
    /// Where images that are files of their own are looked for.
    source: Option<Source>,
}

impl Asset {
    /// Reads a `.glb`, or a `.gltf` whose buffers are data URIs. It opens no file, and does not
    /// panic on any input.
    ///
    /// # Errors
    /// Names the part that is malformed, or the one of [`crate::limits`] that is passed.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::parse(bytes, None)
    }

    /// Reads `source`, and its buffers from inside its own folder.
    ///
    /// # Errors
    /// As [`from_bytes`](Self::from_bytes), and for a buffer that is missing or lies elsewhere.
    pub fn open(source: &Source) -> Result<Self> {
        Self::parse(&source.bytes, source.is_in_folder().then_some(source))
    }

    /// Makes one animation, number 0, of those that have `numbers`, or for none of all.
    ///
    /// # Errors
    /// If one is missing, or two move the same node differently.
    pub fn join(&mut self, numbers: &[usize]) -> Result<()> {
        check_present(numbers, self.animations.iter().map(|it| it.number))?;
        let is_chosen = |it: &&Animation| numbers.is_empty() || numbers.contains(&it.number);
        let parts = Vec::from_iter(self.animations.iter().filter(is_chosen));
        if !parts.is_empty() {
            self.animations = vec![Animation::joined(&parts, &self.nodes)?];
        }
        Ok(())
    }

    /// Whether it says that Blender wrote it.
    pub(crate) fn is_from_blender(&self) -> bool {
        let generator = self.root.asset.generator.as_ref();
        generator.is_some_and(|name| name.contains("Blender"))
    }

    /// Whether it has any mesh.
    pub fn has_meshes(&self) -> bool {
        !self.root.meshes.is_empty()
    }

    /// About how many vertices the scene's triangles use, by what the accessors claim.
    pub(crate) fn drawn_vertices(&self) -> u64 {
        let count =
            |accessor: Option<Whole>| Some(self.root.accessors.get(accessor?.0)?.count.0 as u64);
        let used = |part: &schema::Primitive| {
            let positions = count(part.attributes.get("POSITION").copied()).unwrap_or(0);
            positions.min(count(part.indices).unwrap_or(positions))
        };
        let total = |mesh: &schema::Mesh| {
            mesh.primitives
                .iter()
                .map(used)
                .fold(0, u64::saturating_add)
        };
        let totals = Vec::from_iter(self.root.meshes.iter().map(total));
        let shown = (self.root.nodes.iter().zip(&self.in_scene)).filter(|(_, is_shown)| **is_shown);
        (shown.filter_map(|(node, _)| totals.get(node.mesh?.0).copied()))
            .fold(0, u64::saturating_add)
    }

    /// Whether any bone hangs straight from another.
    pub(crate) fn has_hierarchy(&self) -> bool {
        let animated = self.animations.iter().flat_map(Animation::nodes);
        let bones: HashSet<_> = self.joints().chain(animated).collect();
        let parent = |&node: &usize| {
            self.nodes.bones()[node]
                .parent
                .filter(|_| !is_switch(&self.nodes, node))
        };
        bones
            .iter()
            .filter_map(parent)
            .any(|parent| bones.contains(&parent))
    }

    fn parse(bytes: &[u8], source: Option<&Source>) -> Result<Self> {
        limits::FILE_BYTES.check(bytes.len() as u64)?;
        let (json, data_chunk) = if bytes.starts_with(glb::MAGIC) {
            glb::split(bytes)?
        } else {
            (bytes, None)
        };
        let root = parse_json(json)?;
        let buffers = Buffers::load(&root, data_chunk, source)?;
        let nodes = read_nodes(&root.nodes)?;
        let mut accessors = Accessors::new(&root, &buffers);
        let mut skins: Vec<_> = (root.skins.iter().enumerate())
            .map(|(number, skin)| {
                read_skin(skin, &nodes, &mut accessors).within(format_args!("skin {number}"))
            })
            .collect::<Result<_>>()?;
        let in_scene = scene::members(&root, &nodes, &mut skins)?;
        limits::CLIPS.check(root.animations.len() as u64)?;
        let animations = (root.animations.iter().enumerate())
            .filter_map(|(number, stored)| {
                Animation::read(number, stored, (&nodes, &in_scene), &mut accessors).transpose()
            })
            .collect::<Result<_>>()?;
        Ok(Self {
            nodes,
            in_scene,
            skins,
            animations,
            root,
            buffers,
            source: source.cloned(),
        })
    }

    /// The nodes that are joints, skin by skin. They may repeat.
    pub(crate) fn joints(&self) -> impl Iterator<Item = usize> {
        self.skins.iter().flatten().map(|&(node, _)| node)
    }
}

fn parse_json(text: &[u8]) -> Result<Root> {
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    // Unlike `from_slice`, this stops at the closing brace: some tools pad with zeros.
    let mut reader = serde_json::Deserializer::from_slice(text);
    let root: Root = serde::Deserialize::deserialize(&mut reader)
        .map_err(|error| GltfFault::BadJson(error.to_string()))?;
    let About {
        version,
        min_version,
        ..
    } = &root.asset;
    ensure!(
        version.starts_with("2."),
        GltfFault::Version(version.clone())
    );
    if let Some(version) = min_version.as_ref().filter(|&version| version != "2.0") {
        return Err(GltfFault::Version(version.clone()).into());
    }
    let materials = root.materials.iter().map(|material| &material.extensions);
    let surfaces = materials.chain(root.textures.iter().map(|texture| &texture.extensions));
    let of_surfaces: HashSet<_> = surfaces.flat_map(|extensions| extensions.keys()).collect();
    for name in &root.extensions_required {
        ensure!(
            EXTENSIONS.contains(&name.as_str())
                || of_surfaces.contains(name)
                || name.split('_').any(|word| WORDS_OF_LOOKS.contains(&word)),
            GltfFault::NeedsExtension(name.clone())
        );
    }
    Ok(root)
}

fn read_nodes(stored: &[schema::Node]) -> Result<Rig> {
    limits::GLTF_NODES.check(stored.len() as u64)?;
    let unparented = |(number, node): (usize, &schema::Node)| Bone {
        name: (node.name.clone()).unwrap_or_else(|| format!("node_{number}")),
        parent: None,
        rest: local_transform(node),
    };
    let mut nodes: Vec<_> = stored.iter().enumerate().map(unparented).collect();
    for (parent, node) in stored.iter().enumerate() {
        for &Whole(child) in &node.children {
            item(&nodes, Whole(child), "node")?;
            let earlier = nodes[child].parent.replace(parent);
            ensure!(earlier.is_none(), GltfFault::TwoParents(child));
        }
    }
    Rig::new(nodes).map_err(|error| match error.bone {
        Some(node) => GltfFault::BadNode(node, error.cause).into(),
        None => error.into(),
    })
}

fn local_transform(node: &schema::Node) -> Trs {
    let given = match node.matrix {
        Some(matrix) => decompose(&DAffine3::from_mat4(DMat4::from_cols_array(&matrix))),
        None => Trs {
            translation: node.translation.map_or(DVec3::ZERO, DVec3::from),
            rotation: node.rotation.map_or(DQuat::IDENTITY, DQuat::from_array),
            scale: node.scale.map_or(DVec3::ONE, DVec3::from),
        },
    };
    Trs {
        rotation: given.unit_rotation(),
        ..given
    }
}

/// A matrix that flattens space has no rotation of its own, and gets none.
pub(crate) fn decompose(matrix: &DAffine3) -> Trs {
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    Trs {
        translation,
        rotation: Trs::new(translation, rotation).unit_rotation(),
        scale,
    }
}

fn read_skin(
    skin: &schema::Skin,
    nodes: &Rig,
    accessors: &mut Accessors<'_>,
) -> Result<Vec<(usize, DAffine3)>> {
    limits::GLTF_NODES.check(skin.joints.len() as u64)?;
    for &joint in &skin.joints {
        item(nodes.bones(), joint, "node")?;
    }
    let joints = skin.joints.iter().map(|joint| joint.0);
    let Some(accessor) = skin.inverse_bind_matrices else {
        return Ok(joints.map(|joint| (joint, DAffine3::IDENTITY)).collect());
    };
    let matrices = accessors.read(accessor, &["MAT4"])?;
    ensure!(matrices.len() >= joints.len(), GltfFault::TooFewMatrices);
    let affine = |m: [f32; 16]| DAffine3::from_mat4(DMat4::from_cols_array(&m.map(f64::from)));
    Ok(joints.zip(matrices.into_iter().map(affine)).collect())
}
