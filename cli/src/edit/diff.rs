//! Which clips of two files differ, and by how much.

use crate::document::{ClipInfo, Document, Take, check_takes};
use crate::limits;
use anyhow::{Context, Result};
use ossicle::Visibility;
use ossicle_encoders::{Deviation, Motion, Rig, Trs};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// How one clip differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// Its number in both files.
    pub clip: usize,
    /// At least one.
    pub changes: Vec<Change>,
}

/// One way in which a clip differs. Pairs are the first file's value, then the second's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// Only the first file has it.
    Removed,
    /// Only the second file has it.
    Added,
    /// The number of bones. Poses are then not compared.
    Bones(usize, usize),
    /// The number of frames. The frames that both have are compared.
    Frames(u32, u32),
    /// Frames a second.
    Rate(f64, f64),
    /// The first place at which one file hides a bone that the other shows.
    Visibility {
        /// The clip's number for the bone.
        bone: usize,
        /// The frame.
        frame: usize,
    },
    /// The worst error in model space, in the first file's units.
    Poses {
        /// How far, and where.
        deviation: Deviation,
        /// The take that its frame counts from, if the clip has several.
        take: Option<String>,
    },
}

/// Compares the wide samples of every clip on every frame. Files of different formats are compared
/// in the axes of the first. How the values are stored makes no difference.
///
/// # Errors
/// If a clip cannot be decoded, or is past [`limits`].
pub fn diff(a: &dyn Document, b: &dyn Document) -> Result<Vec<Difference>> {
    let by_number = |document: &dyn Document| -> Result<BTreeMap<_, _>> {
        let clips = document.clips()?;
        limits::check_motions(clips.iter().map(|info| (info.bones, info.frames.into())))?;
        Ok(clips.into_iter().map(|info| (info.clip, info)).collect())
    };
    let (clips_a, clips_b) = (by_number(a)?, by_number(b)?);
    let mut pair = Pair { a, b, stage: None };
    let mut differences = Vec::new();
    for &clip in BTreeSet::from_iter(clips_a.keys().chain(clips_b.keys())) {
        let changes = match (clips_a.get(&clip), clips_b.get(&clip)) {
            (Some(a), Some(b)) => pair.changes(a, b).with_context(|| format!("clip {clip}"))?,
            (Some(_), None) => vec![Change::Removed],
            (None, _) => vec![Change::Added],
        };
        if !changes.is_empty() {
            differences.push(Difference { clip, changes });
        }
    }
    Ok(differences)
}

struct Pair<'a> {
    a: &'a dyn Document,
    b: &'a dyn Document,
    /// Read once some clip differs.
    stage: Option<SharedStage>,
}

/// The first file's rig, and the takes that both files play on a rig of that shape.
struct SharedStage {
    rig: Rig,
    takes: Vec<(Take, Take)>,
}

impl Pair<'_> {
    fn changes(&mut self, a: &ClipInfo, b: &ClipInfo) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        changes.extend((a.frames != b.frames).then_some(Change::Frames(a.frames, b.frames)));
        changes.extend((a.rate != b.rate).then_some(Change::Rate(a.rate, b.rate)));
        if a.bones != b.bones {
            changes.push(Change::Bones(a.bones, b.bones));
            return Ok(changes);
        }
        let (first, second) = (decode(self.a, a)?, self.carried(decode(self.b, b)?));
        changes.extend(visibility_change(&first, &second));
        let mut transforms = first.poses().flatten().zip(second.poses().flatten());
        if !transforms.all(|(a, b)| is_same(a, b)) {
            changes.push(self.worst_error(a.clip, &first, &second)?);
        }
        Ok(changes)
    }

    fn carried(&self, motion_of_b: Motion) -> Motion {
        motion_of_b.carried(&self.b.format().axes(), &self.a.format().axes())
    }

    /// Down the model's hierarchy where a take shows the difference, and bone by bone otherwise.
    fn worst_error(&mut self, clip: usize, first: &Motion, second: &Motion) -> Result<Change> {
        let stage = match self.stage.take() {
            Some(stage) => stage,
            None => SharedStage::new(self.a, self.b)?,
        };
        let shell = super::shell_distance(self.a.format());
        let takes = Vec::from_iter((stage.takes.iter()).filter(|(a, _)| a.clips.contains(&clip)));
        let (mut deviation, mut take) = (Deviation::default(), None);
        for (a, b) in &takes {
            let (first, second) = (self.a.motion(a)?, self.carried(self.b.motion(b)?));
            let here = Deviation::between(&stage.rig, &first, &second, shell);
            if here.distance > deviation.distance {
                (deviation, take) = (here, (takes.len() > 1).then(|| a.name.clone()));
            }
        }
        if deviation.distance == 0.0 {
            let unparented = Rig::unparented(first.bone_count());
            deviation = Deviation::between(&unparented, first, second, shell);
        }
        if deviation.distance == 0.0 {
            // A scale of zero hides a turn.
            let unparented = Rig::unparented(first.bone_count());
            deviation = Deviation::between(&unparented, &unscaled(first), &unscaled(second), shell);
        }
        self.stage = Some(stage);
        Ok(Change::Poses { deviation, take })
    }
}

impl SharedStage {
    fn new(a: &dyn Document, b: &dyn Document) -> Result<Self> {
        let rig = a.model()?.rig;
        let parents = |rig: &Rig| Vec::from_iter(rig.bones().iter().map(|bone| bone.parent));
        let mut takes = Vec::new();
        if parents(&rig) == parents(&b.model()?.rig) {
            takes.extend(a.takes()?.into_iter().zip(b.takes()?));
            takes.retain(|(a, b)| a.clips == b.clips && !a.is_empty && !b.is_empty);
        }
        check_takes(a, takes.iter().map(|(take, _)| take))?;
        check_takes(b, takes.iter().map(|(_, take)| take))?;
        Ok(Self { rig, takes })
    }
}

fn decode(document: &dyn Document, info: &ClipInfo) -> Result<Motion> {
    let mut motion = None;
    document.play(info.clip, &mut |cursor| {
        motion = Some(Motion::decode(cursor)?);
        Ok(())
    })?;
    motion.context("it cannot be played")
}

fn unscaled(motion: &Motion) -> Motion {
    let transform = |frame, bone: usize| {
        let at: Trs = motion.pose(frame)[bone];
        Trs::new(at.translation, at.rotation)
    };
    Motion::from_fn(
        motion.rate,
        motion.frame_count(),
        motion.bone_count(),
        transform,
    )
}

fn is_same(a: &Trs, b: &Trs) -> bool {
    (a.translation, a.scale) == (b.translation, b.scale)
        && (a.rotation == b.rotation || a.rotation == -b.rotation)
}

fn visibility_change(a: &Motion, b: &Motion) -> Option<Change> {
    (0..a.frame_count().min(b.frame_count())).find_map(|frame| {
        let mut pairs = a.visibility(frame).iter().zip(b.visibility(frame));
        let bone =
            pairs.position(|(&a, &b)| (a == Visibility::Hidden) != (b == Visibility::Hidden))?;
        Some(Change::Visibility { bone, frame })
    })
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Removed => write!(f, "only in the first"),
            Self::Added => write!(f, "only in the second"),
            Self::Bones(a, b) => write!(f, "{a} bones against {b}"),
            Self::Frames(a, b) => write!(f, "{a} frames against {b}"),
            Self::Rate(a, b) => write!(f, "{a} frames a second against {b}"),
            Self::Visibility { bone, frame } => {
                write!(f, "visibility of bone {bone}, frame {frame}")
            }
            Self::Poses { deviation, take } => {
                write!(f, "{deviation}")?;
                take.iter().try_for_each(|take| write!(f, " of {take}"))
            }
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changes: Vec<_> = self.changes.iter().map(Change::to_string).collect();
        write!(f, "clip {} differs: {}", self.clip, changes.join("; "))
    }
}
