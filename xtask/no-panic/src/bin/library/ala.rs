//! Petroglyph's ALAMO.

use no_panic::Device;
use ossicle::ala;

pub fn keep() {
    functions![
        ala::Bits::get,
        ala::Bits::spare,
        ala::Bone::chunk,
        ala::Bone::default_rotation,
        ala::Bone::flag,
        ala::Bone::index,
        ala::Bone::name,
        ala::Bone::rotations,
        ala::Bone::scale_range,
        ala::Bone::scales,
        ala::Bone::steps,
        ala::Bone::translation_range,
        ala::Bone::translations,
        ala::Bone::visibility,
        ala::Channel::key_words,
        ala::Channel::pool_id,
        ala::Chunk::id,
        ala::Chunk::is_container,
        ala::Chunk::payload,
        ala::Clip::bind,
        ala::Clip::bone_count,
        ala::Clip::chunk,
        ala::Clip::frame_count,
        ala::Clip::parse,
        ala::Clip::pool_width,
        ala::Clip::rate_bits,
        ala::Clip::version,
        ala::Clip::with_rate,
        ala::Keys::<u16, 3>::get,
        ala::Keys::<u16, 3>::slot,
        ala::Mesh::is_hidden,
        ala::Mesh::name,
        ala::Mesh::object,
        ala::Model::bone_count,
        ala::Model::parse,
        ala::Stream::<Device>::bind,
        ala::Stream::<Device>::into_inner,
        ala::Stream::<Device>::new,
        ala::Stream::<Device>::scratch_len,
        ala::Stream::<Device>::with_rate,
        ala::SubMesh::shader,
        ala::SubMesh::texture_parameter,
        ala::SubMesh::vector_parameter,
        ala::SubMesh::vertex_format,
        ala::recognize,
    ];
    iterators![
        ala::Bits::iter,
        ala::Chunk::children,
        ala::Clip::bones,
        ala::Keys::<u16, 3>::iter,
        ala::Mesh::sub_meshes,
        ala::Model::bones,
        ala::Model::connections,
        ala::Model::joints,
        ala::Model::meshes,
        ala::SubMesh::palette,
        ala::SubMesh::triangles,
        ala::SubMesh::vertices,
    ];
    implementations![animation: ala::Clip];
    implementations![sample: ala::Cursor, ala::Stream<Device>];
    implementations![display: ala::Fault];
    implementations![default: ala::ModelBone, ala::Range, ala::Version, ala::Vertex];
}
