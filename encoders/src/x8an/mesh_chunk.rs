//! The chunk of a model that holds its meshes and its skeleton program.

use super::writer::{END_WORD, Writer};
use super::{Fault, Instruction, Polygon};
use crate::Error;
use alloc::vec::Vec;
use core::iter;
use ossicle::fixed::types::I4F12;
use ossicle::math::sgl::Fixed;
use ossicle::x8an::{self as view, MAX_DEPTH};

const CHUNK_NUMBER: usize = 2;
const TABLE_ALIGNMENT: usize = 16;

/// What moves with one bone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mesh {
    /// In the bone's space.
    pub vertices: Vec<[Fixed; 3]>,
    /// One for each vertex.
    pub normals: Vec<[I4F12; 3]>,
    /// Quads.
    pub polygons: Vec<Polygon>,
}

/// A model's meshes and skeleton.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshChunk {
    /// In the order in which the program takes them.
    pub body: Vec<Mesh>,
    /// The game's weapons have one mesh.
    pub weapon: Option<Vec<Mesh>>,
    /// Without the close that ends it.
    pub program: Vec<Instruction>,
    /// Whether an end word follows the meshes' arrays, as in the game's models with a weapon.
    pub has_end_word: bool,
}

impl Mesh {
    /// Copies a mesh.
    pub fn decode(mesh: view::Mesh<'_>) -> Self {
        Self {
            vertices: mesh.vertices().collect(),
            normals: mesh.normals().collect(),
            polygons: mesh.polygons().collect(),
        }
    }

    /// Writes the arrays, and gives the record that points at them.
    fn write(&self, out: &mut Writer) -> [usize; 6] {
        let vertices = out.fixed(self.vertices.iter().flatten().copied());
        let normals = out.array(
            self.normals
                .iter()
                .flatten()
                .map(|value| value.to_be_bytes()),
        );
        out.align(4, 0);
        let polygons = out.offset();
        for polygon in &self.polygons {
            out.fixed(polygon.normal);
            out.halves(polygon.vertices);
        }
        let attributes = out.offset();
        for Polygon { attributes: it, .. } in &self.polygons {
            out.bytes(&[it.plane, it.sort]);
            out.halves([it.texture, it.mode, it.color, it.shading, it.direction]);
        }
        let (vertex_count, polygon_count) = (self.vertices.len(), self.polygons.len());
        [
            vertices,
            vertex_count,
            polygons,
            polygon_count,
            attributes,
            normals,
        ]
    }
}

impl MeshChunk {
    /// Copies a model's meshes and skeleton program.
    ///
    /// # Errors
    /// [`Fault::SharedArrays`].
    pub fn decode(model: view::Model<'_>) -> Result<Self, Error> {
        let stored = model.chunks().nth(CHUNK_NUMBER).unwrap_or_default();
        let meshes = model.meshes().chain(model.weapon().into_iter().flatten());
        let elements = meshes.map(|mesh| (mesh.vertices().len() + mesh.polygons().len()) as u64);
        if elements.sum::<u64>() > stored.len() as u64 {
            return Err(Fault::SharedArrays.into());
        }
        let mut chunk = Self {
            body: model.meshes().map(Mesh::decode).collect(),
            weapon: (model.weapon()).map(|meshes| meshes.map(Mesh::decode).collect()),
            program: model
                .program()
                .map(|(_, instruction)| instruction)
                .collect(),
            has_end_word: false,
        };
        // No field records the end word, so the layout that gives the stored bytes decides.
        chunk.has_end_word = chunk.encode()? != stored;
        Ok(chunk)
    }

    /// The chunk as the game's tools lay it out.
    ///
    /// # Errors
    /// [`Fault::NormalCount`], [`Fault::BadProgram`], [`Fault::SkeletonTooLarge`] or
    /// [`Fault::TooLarge`].
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        let groups = || iter::once(&self.body).chain(&self.weapon);
        if groups()
            .flatten()
            .any(|mesh| mesh.normals.len() != mesh.vertices.len())
        {
            return Err(Fault::NormalCount.into());
        }
        let mut out = Writer::default();
        let (group_list, program) = (out.pointer(), out.pointer());
        out.resolve(group_list);
        let tables: Vec<_> = groups().map(|_| out.pointer()).collect();
        out.bytes(&END_WORD);

        let records: Vec<Vec<_>> = groups()
            .map(|meshes| {
                meshes
                    .iter()
                    .flat_map(|mesh| mesh.write(&mut out))
                    .collect()
            })
            .collect();
        if self.has_end_word {
            out.bytes(&END_WORD);
        }
        for (table, records) in tables.into_iter().zip(records) {
            out.align(TABLE_ALIGNMENT, 0);
            out.resolve(table);
            out.words(records);
            out.bytes(&END_WORD);
        }
        out.resolve(program);
        self.write_program(&mut out)?;
        out.finish()
    }

    pub(super) fn bone_count(&self) -> usize {
        self.program
            .iter()
            .filter(|&&step| step == Instruction::Open)
            .count()
    }

    fn write_program(&self, out: &mut Writer) -> Result<(), Fault> {
        let mut depth: usize = 0;
        for instruction in &self.program {
            match instruction {
                Instruction::Open => depth += 1,
                Instruction::Close => depth = depth.checked_sub(1).ok_or(Fault::BadProgram)?,
                _ => {}
            }
            if depth > MAX_DEPTH {
                return Err(Fault::SkeletonTooLarge);
            }
            write_instruction(out, instruction)?;
        }
        if depth > 0 {
            return Err(Fault::BadProgram);
        }
        u16::try_from(self.bone_count()).map_err(|_| Fault::SkeletonTooLarge)?;
        write_instruction(out, &Instruction::Close)?;
        out.align(4, 0);
        Ok(())
    }
}

fn write_instruction(out: &mut Writer, instruction: &Instruction) -> Result<(), Fault> {
    out.bytes(&[instruction.opcode().ok_or(Fault::BadProgram)?]);
    let operands = match instruction {
        Instruction::Tag { point, .. } => point.to_vec(),
        Instruction::Weapon(it) => [&it.translation[..], &it.rotation, &it.scale].concat(),
        _ => return Ok(()),
    };
    out.align(4, 0);
    out.fixed(operands);
    Ok(())
}
