//! A model's parts and its weapon, as meshes in the bind pose.

use super::model::{ModelFile, Triangles};
use super::{names, textures};
use crate::textures::{Budget, Images, Textures};
use crate::{Note, Result};
use ossicle::ff7::{Blend, Container, Corner};
use ossicle::fixed::types::I16F16;
use ossicle_encoders::ff7::WEAPON_BONE;
use ossicle_encoders::glam::{DAffine3, DVec3};
use ossicle_encoders::{Alpha, Image, Mapping, Mesh, Rig, Texture, Vertex, Wrap, bake_textures};
use std::collections::{BTreeMap, HashMap, btree_map::Entry};

/// A texture's number, and how it is mixed with what is behind it.
type Paint = (u32, Blend);

/// Gathers triangles into a mesh for plain colours and one for each texture.
struct Gatherer<'a> {
    model: &'a ModelFile,
    images: Images<(String, Blend)>,
    meshes: BTreeMap<Option<Paint>, Mesh>,
}

/// The meshes of the body, then those of the weapon.
pub(super) fn of(
    model: &ModelFile,
    rig: &Rig,
    textures: Textures,
    notes: &mut Vec<Note>,
) -> Result<Vec<Mesh>> {
    let body_bones = model.skeleton()?.bone_count();
    let (mut gatherer, mut meshes) = (Gatherer::new(model, textures), Vec::new());
    let mut name = "body";
    for (bone, (part, rest)) in model
        .parts()?
        .iter()
        .zip(rig.to_model_space(&[]))
        .enumerate()
    {
        if bone == body_bones {
            meshes.extend(gatherer.take(std::mem::replace(&mut name, WEAPON_BONE)));
        }
        gatherer.add(part, bone, rest)?;
    }
    meshes.extend(gatherer.take(name));
    notes.extend(gatherer.images.notes());
    Ok(meshes)
}

/// The triangles of each bone and each weapon, with vertex colours in place of textures.
pub(super) fn colored_parts(model: &ModelFile, notes: &mut Vec<Note>) -> Result<Vec<Triangles>> {
    let (mut gatherer, mut parts) = (
        Gatherer::new(model, Textures::Read),
        model.parts_with_weapons()?,
    );
    let corner = |vertex: Vertex| {
        let mut corner = Corner::default();
        corner.position = vertex.position.to_array().map(I16F16::saturating_from_num);
        corner.color = vertex.color;
        corner
    };
    for part in &mut parts {
        gatherer.add(&std::mem::take(part), 0, DAffine3::IDENTITY)?;
        for mesh in bake_textures(&gatherer.take("")).iter() {
            let corners =
                |&[a, b, c]: &[u32; 3]| [a, c, b].map(|it| corner(mesh.vertices[it as usize]));
            part.extend(mesh.triangles.iter().map(corners));
        }
    }
    notes.extend(gatherer.images.notes());
    Ok(parts)
}

impl<'a> Gatherer<'a> {
    fn new(model: &'a ModelFile, textures: Textures) -> Self {
        Self {
            model,
            images: Images::new(textures),
            meshes: BTreeMap::new(),
        }
    }

    /// Adds the triangles of `bone`, which rests at `rest`, and turns their winding round.
    fn add(&mut self, part: &Triangles, bone: usize, rest: DAffine3) -> Result<()> {
        let mut numbers = HashMap::new();
        for &[a, b, c] in part {
            let paint = a.texel.map(|texel| (texel.texture, texel.blend));
            let mesh = match self.meshes.entry(paint) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let texture = paint.map(|paint| texture(self.model, paint, &mut self.images));
                    new.insert(Mesh {
                        texture: texture.transpose()?.flatten(),
                        ..Mesh::default()
                    })
                }
            };
            let triangle = [a, c, b].map(|corner| {
                *numbers.entry(corner).or_insert_with(|| {
                    let local = DVec3::from(corner.position.map(|value| value.to_num()));
                    let vertex =
                        Vertex::rigid(rest.transform_point3(local), corner.color, bone as u16);
                    (mesh.vertices).push(painted(
                        vertex,
                        corner,
                        self.model,
                        mesh.texture.as_ref(),
                    ));
                    mesh.vertices.len() as u32 - 1
                })
            });
            mesh.triangles.push(triangle);
        }
        Ok(())
    }

    /// The meshes so far, as the parts of the object `name`.
    fn take(&mut self, name: &str) -> Vec<Mesh> {
        let named = |mesh| Mesh {
            name: format!("{name}_mesh"),
            ..mesh
        };
        std::mem::take(&mut self.meshes)
            .into_values()
            .map(named)
            .collect()
    }
}

fn texture(
    model: &ModelFile,
    (number, blend): Paint,
    images: &mut Images<(String, Blend)>,
) -> Result<Option<Texture>> {
    let (name, wrap) = match model {
        ModelFile::Pc(skeleton) => (
            names::texture(&skeleton.name(), number as usize),
            Wrap::Repeat,
        ),
        ModelFile::Psx(_) => (format!("palette_{number}"), Wrap::Clamp),
    };
    let read = |budget: &mut Budget| {
        let mut image = match model {
            ModelFile::Pc(skeleton) => (skeleton
                .neighbour(&name)?
                .map(|file| textures::tex(&file.bytes, budget)))
            .transpose()?,
            ModelFile::Psx(content) => {
                textures::tim(&Container::parse(&content.bytes)?, number, budget)?
            }
        };
        let pixels = image.iter_mut().flat_map(|(_, pixels)| pixels);
        match blend {
            Blend::Average | Blend::Subtract => pixels.for_each(|pixel| pixel[3] /= 2),
            Blend::AddQuarter => pixels.for_each(|pixel| *pixel = pixel.map(|level| level / 4)),
            Blend::Add | Blend::None => {}
        }
        Ok(image)
    };
    let textured = |image: Image| {
        let alpha = match blend {
            Blend::Add | Blend::AddQuarter => Alpha::Add,
            _ if image
                .pixels()
                .iter()
                .all(|pixel| matches!(pixel[3], 0 | u8::MAX)) =>
            {
                Alpha::Mask(128)
            }
            _ => Alpha::Blend,
        };
        let mut texture = Texture::new(image, alpha);
        (texture.wrap, texture.mapping) = ([wrap; 2], Mapping::Decal);
        texture.is_pixelated = matches!(model, ModelFile::Psx(_));
        texture
    };
    Ok(images
        .get((name.clone(), blend), &name, read)?
        .map(textured))
}

/// `vertex` at the place that `corner` has in `texture`.
fn painted(
    mut vertex: Vertex,
    corner: Corner,
    model: &ModelFile,
    texture: Option<&Texture>,
) -> Vertex {
    if let Some((texel, texture)) = corner.texel.zip(texture) {
        vertex.uv = texel.uv.map(|value| value.to_num());
        if let ModelFile::Psx(_) = model {
            let size = texture.image.size();
            vertex.uv = [0, 1].map(|axis| (vertex.uv[axis] + 0.5) / size[axis] as f32);
            // The console's white is 128.
            vertex.color = vertex.color.map(|level| level.saturating_mul(2));
        }
    }
    vertex
}
