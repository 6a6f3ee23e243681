//! From the library's view of compressed tracks to owned values.

use super::tracks::WIDEST;
use super::{Metadata, RAW_WIDTH, Run, Segment, SubTrack, Tracks};
use crate::{Error, Motion};
use alloc::{vec, vec::Vec};
use ossicle::Animation;
use ossicle::acl::{self as view, Kind, Slot, Storage};

impl Tracks {
    /// Reads every stored value, in time and memory linear in the size of the tracks.
    pub fn decode(view: view::Tracks<'_>) -> Self {
        let mut bones = vec![[SubTrack::Default; 3]; view.bone_count()];
        for kind in Kind::ALL {
            for (bone, track) in bones.iter_mut().zip(sub_tracks(view, kind)) {
                bone[kind as usize] = track;
            }
        }
        let format = view.format();
        Self {
            format,
            rate: f32::from_bits(view.rate_bits()),
            bones,
            segments: view.segments().map(segment).collect(),
            reserved: view.reserved().into(),
            metadata: format
                .has_metadata()
                .then(|| Metadata::decode(view.metadata())),
        }
    }
}

/// Every frame of `file` as the player gives it.
pub(super) fn play(file: &[u8]) -> Result<Motion, Error> {
    let clip = view::Clip::parse(file)?;
    Ok(Motion::decode(clip.cursor(&mut [])?)?)
}

fn sub_tracks(view: view::Tracks<'_>, kind: Kind) -> impl Iterator<Item = SubTrack> {
    let (mut constants, mut ranges) = (view.constants(kind), view.ranges(kind));
    view.storage(kind).map(move |storage| match storage {
        Storage::Default => SubTrack::Default,
        Storage::Constant => {
            SubTrack::Constant(constants.next().unwrap_or_default().map(f32::from_bits))
        }
        Storage::Animated => {
            let [x, y, z, extent @ ..] = ranges.next().unwrap_or_default().map(f32::from_bits);
            SubTrack::Animated {
                min: [x, y, z],
                extent,
            }
        }
    })
}

fn segment(view: view::Segment<'_>) -> Segment {
    let rotation_count = view.values(0, Kind::Rotation).len();
    let mut padding = view.slots(Kind::Rotation).skip(rotation_count);
    Segment {
        sample_count: view.samples().len() as u32,
        key_mask: view.key_mask(),
        runs: Kind::ALL
            .into_iter()
            .flat_map(|kind| runs(view, kind))
            .collect(),
        padding: core::array::from_fn(|_| padding.next().unwrap_or_default()),
    }
}

fn runs(view: view::Segment<'_>, kind: Kind) -> Vec<Run> {
    let mut slots = view.slots(kind);
    let empty_run = |_| {
        let mut slot = slots.next().unwrap_or(Slot {
            width: RAW_WIDTH,
            range: [0; 6],
        });
        if slot.width > WIDEST {
            slot.width = RAW_WIDTH;
        }
        Run {
            slot,
            keys: Vec::new(),
        }
    };
    let mut runs: Vec<_> = view.values(0, kind).map(empty_run).collect();
    // Keys of no bits can be many, and cost the file nothing.
    if runs.iter().any(|run| run.slot.width != 0) {
        for key in 0..view.key_count() {
            let pairs = runs.iter_mut().zip(view.values(key, kind));
            for (run, value) in pairs.filter(|(run, _)| run.slot.width != 0) {
                run.keys.push(value);
            }
        }
    }
    runs
}
