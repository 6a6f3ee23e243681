//! Small valid values for fuzzers: every version, format, width and part of the metadata.

use super::flags::{STRIPPING_VERSION, Switch};
use super::split::key_mask;
use super::tracks::WIDEST;
use super::{
    Body, Clip, Container, Metadata, PlainFrames, RAW_WIDTH, Run, Segment, SubTrack, Tracks,
};
use alloc::vec::Vec;
use arbitrary::{Arbitrary, Result, Unstructured};
use ossicle::acl::{Format, Kind, Slot};

const MOST_BONES: usize = 20;
const MOST_SEGMENTS: usize = 4;
/// A key mask has a bit for each.
const MOST_SEGMENT_SAMPLES: u32 = 32;
const ROTATION_FORMATS: [u32; 3] = [0, 2 << 4, 3 << 4];
/// The flags for scale and for the formats of vectors.
const VECTOR_FLAGS: u32 = 0b1111;

impl Arbitrary<'_> for Tracks {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let version = u.int_in_range(7..=10)?;
        let format = Format::new(
            version,
            u.int_in_range(0..=VECTOR_FLAGS)? | u.choose(&ROTATION_FORMATS)?,
        )
        .with(Format::WRAPS, u.arbitrary()?)
        .with(
            Format::STRIPPED_KEYS,
            u.arbitrary::<bool>()? && version >= STRIPPING_VERSION,
        )
        .with(Format::HAS_METADATA, u.arbitrary()?);
        let bone = |u: &mut Unstructured<'_>| {
            let [rotation, translation, scale] = Kind::ALL.map(|kind| sub_track(u, format, kind));
            Ok([rotation?, translation?, scale?])
        };
        let (bone_count, segment_count) = (
            u.int_in_range(1..=MOST_BONES)?,
            u.int_in_range(1..=MOST_SEGMENTS)?,
        );
        let mut tracks = Self {
            format,
            rate: rate(u)?,
            bones: several(u, bone_count, bone)?,
            ..Self::default()
        };
        tracks.segments = several(u, segment_count, |u| segment(u, &tracks, segment_count > 1))?;
        tracks.metadata = format
            .has_metadata()
            .then(|| metadata(u, &tracks))
            .transpose()?;
        Ok(tracks)
    }
}

impl Arbitrary<'_> for Container {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        let (body, frame_count, rate) = if u.arbitrary()? {
            let (bone_count, frame_count) =
                (u.int_in_range(1..=MOST_BONES)?, u.int_in_range(1..=8)?);
            let values = several(u, bone_count * frame_count, |u| {
                floats(u, 10, Kind::Rotation)
            })?;
            (
                Body::Plain(PlainFrames { bone_count, values }),
                frame_count,
                rate(u)?,
            )
        } else {
            let tracks = Tracks::arbitrary(u)?;
            let (frame_count, rate) = (tracks.frame_count() + u.int_in_range(0..=1)?, tracks.rate);
            (Body::Compressed(tracks), frame_count, rate)
        };
        Self::new(&name(u)?, body, frame_count, rate).map_err(|_| arbitrary::Error::IncorrectFormat)
    }
}

impl Arbitrary<'_> for Clip {
    fn arbitrary(u: &mut Unstructured<'_>) -> Result<Self> {
        if u.arbitrary()? {
            u.arbitrary().map(Self::Contained)
        } else {
            u.arbitrary().map(Self::Bare)
        }
    }
}

fn several<T>(
    u: &mut Unstructured<'_>,
    count: usize,
    mut one: impl FnMut(&mut Unstructured<'_>) -> Result<T>,
) -> Result<Vec<T>> {
    (0..count).map(|_| one(u)).collect()
}

fn rate(u: &mut Unstructured<'_>) -> Result<f32> {
    Ok(f32::from(u.int_in_range(1..=960u16)?) / 4.0)
}

fn name(u: &mut Unstructured<'_>) -> Result<Vec<u8>> {
    let len = u.int_in_range(0..=8)?;
    several(u, len, |u| u.int_in_range(1..=u8::MAX))
}

/// `count` floats that suit `kind`, then zeros.
fn floats<const N: usize>(u: &mut Unstructured<'_>, count: usize, kind: Kind) -> Result<[f32; N]> {
    let step = if kind == Kind::Rotation {
        1.0 / 65536.0
    } else {
        1.0 / 64.0
    };
    let mut floats = [0.0; N];
    for float in &mut floats[..count] {
        *float = f32::from(u.arbitrary::<i16>()?) * step;
    }
    Ok(floats)
}

fn sub_track(u: &mut Unstructured<'_>, format: Format, kind: Kind) -> Result<SubTrack> {
    let range_len = if format.is_variable(kind) { 3 } else { 0 };
    Ok(match u.int_in_range(0..=2)? {
        _ if kind == Kind::Scale && !format.has_scale() => SubTrack::Default,
        0 => SubTrack::Animated {
            min: floats(u, range_len, kind)?,
            extent: floats(u, range_len, kind)?.map(f32::abs),
        },
        1 => SubTrack::Constant(floats(u, format.component_count(kind), kind)?),
        _ => SubTrack::Default,
    })
}

fn segment(u: &mut Unstructured<'_>, tracks: &Tracks, has_ranges: bool) -> Result<Segment> {
    let sample_count = u.int_in_range(1..=MOST_SEGMENT_SAMPLES)?;
    let (last, inner): (usize, u32) = (sample_count as usize - 1, u.arbitrary()?);
    let stored =
        (0..=last).filter(|&sample| sample == 0 || sample == last || inner >> sample & 1 == 1);
    let key_mask = tracks.format.has_stripped_keys().then(|| key_mask(stored));
    let mut segment = Segment {
        sample_count,
        key_mask,
        ..Segment::default()
    };
    for (_, kind) in tracks.animated() {
        segment.runs.push(run(
            u,
            tracks.format,
            kind,
            has_ranges,
            segment.key_count(),
        )?);
    }
    Ok(segment)
}

fn run(
    u: &mut Unstructured<'_>,
    format: Format,
    kind: Kind,
    has_ranges: bool,
    key_count: usize,
) -> Result<Run> {
    let mut slot = Slot {
        width: u.int_in_range(u8::from(!has_ranges)..=WIDEST + 1)?,
        range: [0; 6],
    };
    if slot.width > WIDEST || !format.is_variable(kind) {
        slot.width = RAW_WIDTH;
    }
    if has_ranges && format.is_variable(kind) {
        slot.range = u.arbitrary()?;
    }
    let key = |u: &mut Unstructured<'_>| {
        if slot.width == RAW_WIDTH {
            return Ok(floats(u, format.component_count(kind), kind)?.map(f32::to_bits));
        }
        let [x, y, z] = u
            .arbitrary::<[u32; 3]>()?
            .map(|bits| bits % (1 << slot.width));
        Ok([x, y, z, 0])
    };
    Ok(Run {
        slot,
        keys: several(u, if slot.width == 0 { 0 } else { key_count }, key)?,
    })
}

fn metadata(u: &mut Unstructured<'_>, tracks: &Tracks) -> Result<Metadata> {
    let (bone_count, format) = (tracks.bone_count(), tracks.format);
    let parent =
        |u: &mut Unstructured<'_>, bone| Ok(u.int_in_range(0..=bone as u16)?.checked_sub(1));
    let float = |u: &mut Unstructured<'_>| Ok(floats::<1>(u, 1, Kind::Rotation)?[0]);
    let has: [bool; 5] = u.arbitrary()?;
    Ok(Metadata {
        name: has[0].then(|| name(u)).transpose()?,
        bone_names: has[1].then(|| several(u, bone_count, name)).transpose()?,
        parents: has[2]
            .then(|| (0..bone_count).map(|bone| parent(u, bone)).collect())
            .transpose()?,
        descriptions: has[3]
            .then(|| several(u, bone_count * format.description_len(), float))
            .transpose()?,
        key_errors: has[4]
            .then(|| {
                several(u, tracks.sample_count() * format.key_error_len(), |u| {
                    u.arbitrary()
                })
            })
            .transpose()?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::acl::decode::play;
    use ossicle::Seam;

    fn clip(seed: u64) -> Clip {
        let next = |state: &u64| {
            Some(
                state
                    .wrapping_mul(6_364_136_223_846_793_005)
                    .wrapping_add(1),
            )
        };
        let states = core::iter::successors(Some(seed), next)
            .skip(2)
            .take(20_000);
        let noise: Vec<_> = states.map(|state| (state >> 56) as u8).collect();
        Unstructured::new(&noise).arbitrary().unwrap()
    }

    #[test]
    fn arbitrary_values_encode_decode_to_themselves_and_play() {
        for clip in (0..300).map(clip) {
            let file = clip.encode().unwrap();
            assert_eq!(
                Clip::decode(ossicle::acl::Clip::parse(&file).unwrap()),
                clip
            );
            play(&file).unwrap();
        }
    }

    #[test]
    fn arbitrary_values_can_be_retimed_and_edited() {
        for (seed, clip) in (0..60).map(clip).enumerate() {
            let motion = play(&clip.encode().unwrap()).unwrap();
            let retimed = play(
                &clip
                    .retimed(2, Seam::Closed)
                    .unwrap()
                    .clip
                    .encode()
                    .unwrap(),
            )
            .unwrap();
            assert_eq!(
                retimed.frame_count(),
                2 * motion.frame_count() - 1,
                "{seed}"
            );

            let rig = crate::Rig::unparented(motion.bone_count());
            let touched = alloc::vec![crate::Channels { translation: true, ..crate::Channels::NONE }; rig.bone_count()];
            // The channels that are not touched must be the old ones, on the frames that the clip had.
            let mut longer = retimed.clone();
            for (frame, old) in motion.poses().enumerate() {
                for (new, old) in longer.pose_mut(frame).iter_mut().zip(old) {
                    (new.rotation, new.scale) = (old.rotation, old.scale);
                }
            }
            let edit = crate::Edit::new(&rig, &longer, &touched);
            let edited = clip.refit(&edit).unwrap().clip;
            assert_eq!(
                play(&edited.encode().unwrap()).unwrap().frame_count(),
                retimed.frame_count(),
                "{seed}"
            );
        }
    }
}
