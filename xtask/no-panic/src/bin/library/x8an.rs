//! Shining Force III.

use crate::N;
use no_panic::Device;
use ossicle::x8an;

pub fn keep() {
    functions![
        x8an::Action::distance,
        x8an::Action::first_frame,
        x8an::Action::frame_count,
        x8an::Action::is_external,
        x8an::Action::kind,
        x8an::Action::spare_bits,
        x8an::Bone::sample,
        x8an::Clip::bone_count,
        x8an::Clip::bytes,
        x8an::Clip::check_order,
        x8an::Clip::first_frame,
        x8an::Clip::frame_count,
        x8an::Clip::key_count,
        x8an::Clip::offset,
        x8an::Clip::parse,
        x8an::Clip::with_action,
        x8an::Clip::with_rate,
        x8an::ClipFile::clip,
        x8an::ClipFile::clip_count,
        x8an::ClipFile::parse,
        x8an::ClipFile::trailing,
        x8an::Group::clip_numbers,
        x8an::Group::pair,
        x8an::Instruction::opcode,
        x8an::Model::action_clip,
        x8an::Model::action_count,
        x8an::Model::bone_count,
        x8an::Model::bounds,
        x8an::Model::bytes,
        x8an::Model::clip,
        x8an::Model::offset,
        x8an::Model::packed_clip_count,
        x8an::Model::unpack_action,
        x8an::ModelFile::clip,
        x8an::ModelFile::clip_count,
        x8an::ModelFile::model,
        x8an::ModelFile::parse,
        x8an::ModelFile::trailing,
        x8an::PackedClip::unpack,
        x8an::PackedClip::unpacked_len,
        x8an::Placement::to_matrix,
        x8an::Location::load::<Device>,
        x8an::Location::find::<Device>,
        x8an::recognize,
        x8an::ModelFile::recognize,
        x8an::ClipFile::recognize,
    ];
    iterators![
        x8an::Action::events,
        x8an::Bone::rotation,
        x8an::Bone::scale,
        x8an::Bone::translation,
        x8an::Clip::bones,
        x8an::Clip::events,
        x8an::ClipFile::clips,
        x8an::ClipFile::groups,
        x8an::Group::clips,
        x8an::Mesh::normals,
        x8an::Mesh::polygons,
        x8an::Mesh::vertices,
        x8an::Model::actions,
        x8an::Model::chunks,
        x8an::Model::joints,
        x8an::Model::meshes,
        x8an::Model::packed_clips,
        x8an::Model::program,
        x8an::ModelFile::clips,
        x8an::ModelFile::models,
    ];
    wrapped_iterators![x8an::Model::weapon,];
    implementations![animation: x8an::Clip];
    implementations![sample: x8an::Cursor];
    implementations![display: x8an::Fault];
}
