//! Final Fantasy VII.

use crate::N;
use no_panic::Device;
use ossicle::ff7;

pub fn keep() {
    functions![
        ff7::Clip::bind,
        ff7::Clip::bone_count,
        ff7::Clip::decoder,
        ff7::Clip::frame_count,
        ff7::Clip::header,
        ff7::Clip::parse,
        ff7::Clip::raw_frames::<N>,
        ff7::Clip::seek_scratch_len,
        ff7::Clip::skeleton,
        ff7::Clip::survey as fn(_, fn(u32)) -> _,
        ff7::Clip::tail,
        ff7::Clip::with_rate,
        ff7::Container::clip,
        ff7::Container::clip_count,
        ff7::Container::first_weapon_slot,
        ff7::Container::infer,
        ff7::Container::kind,
        ff7::Container::mesh,
        ff7::Container::parse,
        ff7::Container::recognize,
        ff7::Container::skeleton,
        ff7::Container::weapon_mesh,
        ff7::Container::with_skeleton,
        ff7::Decoder::next_frame,
        ff7::Key::angle_bits,
        ff7::Key::dropped_bits,
        ff7::Kind::first_weapon_slot,
        ff7::Kind::sections_around_slots,
        ff7::Location::find::<Device>,
        ff7::Location::load::<Device>,
        ff7::Pack::clip,
        ff7::Pack::clip_count,
        ff7::Pack::first_weapon_slot,
        ff7::Pack::infer,
        ff7::Pack::parse,
        ff7::Pack::recognize,
        ff7::Pack::skeleton,
        ff7::Pack::stated_first_weapon_slot,
        ff7::Pack::trailing,
        ff7::Pack::with_first_weapon_slot,
        ff7::PcMesh::parse,
        ff7::PcMesh::vertex_count,
        ff7::PsxMesh::vertex_count,
        ff7::RawFrame::<N>::angles,
        ff7::RawFrame::<N>::translation,
        ff7::Skeleton::bone_count,
        ff7::Skeleton::matrices,
        ff7::Skeleton::parse,
        ff7::Skeleton::pose,
        ff7::Skeleton::pose_wide,
        ff7::Skeleton::unparented,
        ff7::Slot::clip,
        ff7::Slot::is_empty,
        ff7::Slot::is_placeholder,
        ff7::Stream::<Device>::bone_count,
        ff7::Stream::<Device>::cursor,
        ff7::Stream::<Device>::header,
        ff7::Stream::<Device>::into_inner,
        ff7::Stream::<Device>::next_frame,
        ff7::Stream::<Device>::new,
        ff7::Stream::<Device>::scratch_len,
        ff7::Stream::<Device>::seek_scratch_len,
        ff7::Stream::<Device>::skeleton,
        ff7::Stream::<Device>::with_rate,
        ff7::lzs::Reader::<Device>::into_inner,
        ff7::lzs::Reader::<Device>::new,
        ff7::lzs::recognize,
        ff7::lzs::unpack,
        ff7::lzs::unpacked_len,
        ff7::recognize,
    ];
    iterators![
        ff7::Container::clips,
        ff7::Container::sections,
        ff7::Container::slots,
        ff7::Pack::clips,
        ff7::Pack::slots,
        ff7::PcMesh::triangles,
        ff7::PsxMesh::triangles,
        ff7::Skeleton::joints,
        ff7::Skeleton::nodes,
    ];
    implementations![animation: ff7::Clip];
    implementations![sample: ff7::Cursor, ff7::StreamCursor<Device>];
    implementations![iterator: ff7::RawFrames<N>];
    implementations![display: ff7::Fault];
    implementations![try_from<ossicle::Skeleton>: ff7::Skeleton];
    implementations![read: ff7::lzs::Reader<Device>];
    implementations![default: ff7::Corner, ff7::Key, ff7::Node];
}
