//! ACL and Civilization VII.

use no_panic::Device;
use ossicle::acl;

pub fn keep() {
    functions![
        acl::Clip::bone_count,
        acl::Clip::check_hash,
        acl::Clip::container,
        acl::Clip::frame_count,
        acl::Clip::parse,
        acl::Clip::position,
        acl::Clip::tracks,
        acl::Clip::with_default_pose,
        acl::Clip::with_rate,
        acl::Container::body,
        acl::Container::name,
        acl::Container::parse,
        acl::Container::trailing,
        acl::Container::words,
        acl::Cursor::sample_bone,
        acl::Format::component_count,
        acl::Format::description_len,
        acl::Format::flags,
        acl::Format::has_identity_defaults,
        acl::Format::has_metadata,
        acl::Format::has_scale,
        acl::Format::has_stripped_keys,
        acl::Format::has_unit_default_scale,
        acl::Format::is_variable,
        acl::Format::key_error_len,
        acl::Format::new,
        acl::Format::raw_width,
        acl::Format::version,
        acl::Format::wraps,
        acl::Metadata::key_errors,
        acl::Metadata::name,
        acl::PlainFrames::bone_count,
        acl::Segment::key_count,
        acl::Segment::key_mask,
        acl::Segment::samples,
        acl::Stream::<Device>::fast_scratch_len,
        acl::Stream::<Device>::into_inner,
        acl::Stream::<Device>::new,
        acl::Stream::<Device>::scratch_len,
        acl::Stream::<Device>::with_default_pose,
        acl::Stream::<Device>::with_rate,
        acl::Tracks::bone_count,
        acl::Tracks::bytes,
        acl::Tracks::check_hash,
        acl::Tracks::format,
        acl::Tracks::metadata,
        acl::Tracks::parse,
        acl::Tracks::rate_bits,
        acl::Tracks::reserved,
        acl::Tracks::sample_count,
        acl::hash,
        acl::recognize,
    ];
    iterators![
        acl::Clip::joints,
        acl::PlainFrames::values,
        acl::Segment::slots,
        acl::Segment::values,
        acl::Tracks::constants,
        acl::Tracks::ranges,
        acl::Tracks::segments,
        acl::Tracks::storage,
    ];
    wrapped_iterators![
        acl::Metadata::bone_names,
        acl::Metadata::descriptions,
        acl::Metadata::parents,
    ];
    implementations![animation: acl::Clip];
    implementations![sample: acl::Cursor, acl::Stream<Device>];
    implementations![display: acl::Fault];
    implementations![from<acl::Tracks>: acl::Clip];
    implementations![default: acl::Rounding, acl::Slot];
}
