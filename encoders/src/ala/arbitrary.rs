//! Small clips for fuzzers. Each one encodes, and decodes to the same values.

use super::chunks::{BONE_CHUNKS, BONE_FIELDS, CLIP_CHUNKS, CLIP_FIELDS};
use super::{Arrangement, Bits, Bone, Channel, Child, Clip, Pool, Rotations, Vectors, Version};
use arbitrary::{Arbitrary, Error, Result, Unstructured};
use ossicle::ala::{self as view, id};

const MOST_BONES: u32 = 6;
const MOST_FRAMES: u32 = 20;
const LONGEST_BYTES: usize = 12;
/// No known chunk or field has one of these numbers.
const UNKNOWN_IDS: core::ops::RangeInclusive<u32> = 0x20..=0xFF;

impl<'a> Arbitrary<'a> for Clip {
    fn arbitrary(input: &mut Unstructured<'a>) -> Result<Self> {
        let version = *input.choose(&[Version::One, Version::Two])?;
        let rate = f32::from(input.int_in_range(1..=u16::MAX)?) / 16.0;
        let mut clip = Self::new(version, input.int_in_range(1..=MOST_FRAMES)?, rate);
        for index in 1..=input.int_in_range(0..=MOST_BONES)? {
            clip.bones
                .push(bone(input, index, clip.frame_count as usize)?);
        }
        for channel in Channel::ALL {
            if input.arbitrary()? {
                clip.pools.push(pool(input, &clip, channel)?);
            }
        }
        let chunks = [CLIP_CHUNKS, &vec![id::BONE; clip.bones.len()]].concat();
        clip.chunks = arrangement(input, &chunks, true)?;
        clip.fields = arrangement(input, CLIP_FIELDS, false)?;
        // Choices that make no difference to the bytes are settled as decoding settles them.
        let bytes = clip.encode().or(Err(Error::IncorrectFormat))?;
        view::Clip::parse(&bytes)
            .map(Self::decode)
            .or(Err(Error::IncorrectFormat))
    }
}

fn bone(input: &mut Unstructured<'_>, index: u32, frame_count: usize) -> Result<Bone> {
    let mut name = bytes(input)?;
    name.retain(|&byte| byte != 0);
    Ok(Bone {
        name,
        after_name: if input.ratio(1, 8)? {
            bytes(input)?
        } else {
            Vec::new()
        },
        index,
        flag: input.arbitrary()?,
        translation: vectors(input, frame_count)?,
        rotation: Rotations {
            default: input.arbitrary()?,
            keys: track(input, frame_count)?,
        },
        scale: vectors(input, frame_count)?,
        visibility: bits(input, frame_count)?,
        steps: bits(input, frame_count)?,
        chunks: arrangement(input, BONE_CHUNKS, true)?,
        fields: arrangement(input, BONE_FIELDS, false)?,
    })
}

fn vectors(input: &mut Unstructured<'_>, frame_count: usize) -> Result<Vectors> {
    // Floats with random bits are nearly all too large or too small for fixed point.
    let is_tame: bool = input.arbitrary()?;
    let floats = |bits: [i32; 3], unit: f32| {
        bits.map(|bits| match f32::from_bits(bits.cast_unsigned()) {
            wild if wild.is_finite() && !is_tame => wild,
            _ => bits as f32 * unit,
        })
    };
    Ok(Vectors {
        offset: floats(input.arbitrary()?, 1e-5),
        step: floats(input.arbitrary()?, 1e-10),
        keys: track(input, frame_count)?,
    })
}

fn track<'a, T: Arbitrary<'a>>(
    input: &mut Unstructured<'a>,
    frame_count: usize,
) -> Result<Option<Vec<T>>> {
    let is_present: bool = input.arbitrary()?;
    is_present
        .then(|| (0..frame_count).map(|_| input.arbitrary()).collect())
        .transpose()
}

fn bits(input: &mut Unstructured<'_>, frame_count: usize) -> Result<Option<Bits>> {
    let spare = input.arbitrary()?;
    Ok(track(input, frame_count)?.map(|frames| Bits { frames, spare }))
}

fn bytes(input: &mut Unstructured<'_>) -> Result<Vec<u8>> {
    (0..input.int_in_range(0..=LONGEST_BYTES)?)
        .map(|_| input.arbitrary())
        .collect()
}

/// The usual slots, turned round and followed by some spare words.
fn pool(input: &mut Unstructured<'_>, clip: &Clip, channel: Channel) -> Result<Pool> {
    let mut pool = Pool::usual(clip, channel).or(Err(Error::IncorrectFormat))?;
    let turn = input.int_in_range(0..=MOST_BONES)? * channel.key_words();
    for slot in pool.slots.iter_mut().flatten() {
        *slot = ((u32::from(*slot) + turn) % pool.width) as u16;
    }
    let spare_width = input.int_in_range(0..=2)?;
    pool.width += spare_width;
    pool.spare = track(input, (spare_width * clip.frame_count) as usize)?.unwrap_or_default();
    pool.is_kept_empty = input.arbitrary()?;
    Ok(pool)
}

fn arrangement(
    input: &mut Unstructured<'_>,
    known: &[u32],
    are_chunks: bool,
) -> Result<Arrangement> {
    if !input.arbitrary::<bool>()? {
        return Ok(Arrangement::default());
    }
    let mut children: Vec<_> = known.iter().copied().map(Child::Known).collect();
    children.push(Child::Unknown {
        id: input.int_in_range(UNKNOWN_IDS)?,
        is_container: are_chunks && input.arbitrary()?,
        payload: bytes(input)?,
    });
    let last = children.len() - 1;
    for _ in 0..input.int_in_range(0..=3)? {
        children.swap(input.int_in_range(0..=last)?, input.int_in_range(0..=last)?);
    }
    Ok(Arrangement(children))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_give_a_clip_that_comes_back_from_its_file() {
        let mut state = 1_u32;
        let mut noise = core::iter::repeat_with(|| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 24) as u8
        });
        let mut unusual_pools = 0;
        for len in (0..3000).step_by(10) {
            let input: Vec<_> = noise.by_ref().take(len).collect();
            let clip = Clip::arbitrary(&mut Unstructured::new(&input)).unwrap();
            let file = clip.encode().unwrap();
            assert_eq!(Clip::decode(view::Clip::parse(&file).unwrap()), clip);
            unusual_pools += clip.pools.len();
        }
        assert!(unusual_pools > 20);
    }
}
