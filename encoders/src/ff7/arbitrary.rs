//! Small valid values for fuzzers. Each encodes, and decodes to an equal value.

use super::{Choices, Clip, Container, Content, Key, Pack, Slot, StatedFrameCount};
use ::arbitrary::{Arbitrary, Result, Unstructured};
use ossicle::ff7::{self as view, Kind};

const MOST_BONES: usize = 6;
const MOST_FRAMES: usize = 10;
/// No more than a limit break has body slots, so that none is a weapon's.
const MOST_SLOTS: usize = 5;

impl Arbitrary<'_> for Clip {
    fn arbitrary(data: &mut Unstructured<'_>) -> Result<Self> {
        let bone_count = data.int_in_range(1..=MOST_BONES)?;
        clip(data, bone_count)
    }
}

/// Every clip has the same number of bones, and none is a weapon's.
impl Arbitrary<'_> for Pack {
    fn arbitrary(data: &mut Unstructured<'_>) -> Result<Self> {
        let bone_count = data.int_in_range(1..=MOST_BONES)?;
        let slot = |data: &mut Unstructured<'_>| {
            let content = match data.ratio(1, 4)? {
                true => Content::Empty(bytes(data, 0, 10)?),
                false => Content::Clip(clip(data, bone_count)?),
            };
            Ok(Slot {
                content,
                stated_bone_count: data.arbitrary()?,
                stated_frame_count: data.arbitrary()?,
            })
        };
        let slots = (0..data.int_in_range(1..=MOST_SLOTS)?).map(|_| slot(data));
        Ok(Self {
            slots: slots.collect::<Result<_>>()?,
            trailing: bytes(data, 0, 4)?,
        })
    }
}

/// Every clip has the same number of bones, and none is a weapon's.
impl Arbitrary<'_> for Container {
    fn arbitrary(data: &mut Unstructured<'_>) -> Result<Self> {
        let kind = *data.choose(&[Kind::Enemy, Kind::Effect, Kind::Knight, Kind::Limit])?;
        let bone_count = data.int_in_range(1..=MOST_BONES)?;
        let settings = vec![0; if kind == Kind::Enemy { 104 } else { 4 }];
        let mut sections_before = vec![skeleton(data, bone_count)?, settings];
        let (before, after) = kind.sections_around_slots();
        sections_before.truncate(before);
        let mut slots = vec![Slot::default(); data.int_in_range(1..=MOST_SLOTS)?];
        for slot in &mut slots {
            if !data.ratio(1, 4)? {
                // A container keeps its sections on word boundaries.
                let mut clip = clip(data, bone_count)?;
                clip.choices.stated_frame_count = StatedFrameCount::True;
                clip.choices.tail = None;
                slot.content = Content::Clip(clip);
            }
        }
        Ok(Self {
            kind,
            sections_before,
            slots,
            sections_after: vec![bytes(data, 0, 8)?; after],
        })
    }
}

fn skeleton(data: &mut Unstructured<'_>, bone_count: usize) -> Result<Vec<u8>> {
    let mut section = Vec::from((bone_count as u32 - 1).to_le_bytes());
    for bone in 0..bone_count as i16 {
        let (parent, length) = (data.int_in_range(0..=(bone - 1).max(0))?, data.arbitrary()?);
        section.extend([parent, length, 0, 0].map(i16::to_le_bytes).as_flattened());
    }
    Ok(section)
}

fn clip(data: &mut Unstructured<'_>, bone_count: usize) -> Result<Clip> {
    let mut clip = Clip {
        key: *data.choose(&Key::ALL)?,
        choices: header_choices(data)?,
        ..Clip::default()
    };
    let mut values = vec![[0_i16; 3]; 1 + bone_count];
    let frame_count = data.int_in_range(1..=MOST_FRAMES)?;
    for frame in 0..frame_count {
        for (index, value) in values.as_flattened_mut().iter_mut().enumerate() {
            let (widest, shift) = match index {
                0..3 => (16, 0),
                _ => (clip.key.angle_bits(), clip.key.dropped_bits()),
            };
            // Every width is as likely as any other, so that every code appears.
            let width = data.int_in_range(1..=widest)?;
            let step = data.arbitrary::<i16>()? >> (16 - width);
            *value = value.wrapping_add(step << shift);
            if frame > 0 && (-64..64).contains(&step) && data.ratio(1, 16)? {
                let code = (frame - 1) * (3 + 3 * bone_count) + index;
                clip.choices.long_codes.push(code as u32);
            }
        }
        clip.translations.push(values[0]);
        clip.angles.extend(&values[1..]);
    }
    if clip.choices.stated_frame_count == StatedFrameCount::Wrong(frame_count as u16) {
        clip.choices.stated_frame_count = StatedFrameCount::True;
    }
    clip.choices.spare_bits = data.arbitrary::<u8>()? & !(0xFF << spare_bit_count(&clip));
    Ok(clip)
}

fn header_choices(data: &mut Unstructured<'_>) -> Result<Choices> {
    // A count above 8 could be the slot's length, and a tail below 4 bytes could be the usual one.
    let (stated_frame_count, tail) = match data.int_in_range(0..=3)? {
        0 => (StatedFrameCount::True, None),
        1 => (StatedFrameCount::True, Some(bytes(data, 4, 8)?)),
        2 => (StatedFrameCount::Wrong(data.int_in_range(0..=8)?), None),
        _ => (StatedFrameCount::Omitted, None),
    };
    Ok(Choices {
        stated_frame_count,
        tail,
        ..Choices::default()
    })
}

/// 0 if the clip does not come back, which is for the fuzzer to find.
fn spare_bit_count(clip: &Clip) -> u8 {
    let survey = || {
        let bone_count = (clip.bone_count() as u16).try_into().ok()?;
        let slot = clip.encode().ok()?;
        let view = view::Clip::parse(&slot, view::Skeleton::unparented(bone_count)).ok()?;
        view.survey(|_| ()).ok()
    };
    survey().map_or(0, |survey| survey.spare_bit_count)
}

fn bytes(data: &mut Unstructured<'_>, fewest: usize, most: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; data.int_in_range(fewest..=most)?];
    data.fill_buffer(&mut bytes)?;
    Ok(bytes)
}
