//! Puts one character's motion on another's skeleton.

mod feet;
mod map_file;
mod pairs;
mod performer;
mod same;
mod transfer;

pub use map_file::{COMMENT, read_map, write_map};

use crate::document::{OpenOptions, Take, Takes};
use crate::edit::{Clip, File};
use crate::error::{Cause, RetargetFault, Within, ensure};
use crate::text::list;
use crate::{
    ClipReport, Document, Format, Note, Outcome, Output, Result, Source, WriteOptions, gltf, limits,
};
use ossicle_encoders::{Axes, Motion};
use pairs::Map;
use performer::Performer;
use same::SameSkeleton;
use std::path::Path;
use transfer::Transfer;

/// The fewest frames a second at which a glTF file's curves are followed.
const LEAST_RATE: f64 = 30.0;

/// What to retarget, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RetargetOptions {
    /// The source's clips, by number or name; all for none.
    pub clips: Vec<String>,
    /// The target's clip to replace, by number or name, or the name of a new one.
    pub as_clip: Option<String>,
    /// Pairs of the source's bone and the target's. An empty name leaves the other bone unpaired.
    pub map: Vec<(String, String)>,
    /// How to write a game file.
    pub write: WriteOptions,
    /// How the target was opened.
    pub open: OpenOptions,
}

/// Clips of one file, on the model of another.
pub struct Retargeted<'a> {
    /// Each paired bone of the target, after the source's bone that drives it.
    pub pairs: Vec<(String, String)>,
    /// On the target's rig, in its axes and units.
    pub motions: Vec<Motion>,
    document: &'a dyn Document,
    model: Takes,
    target: Performer,
    notes: Vec<Note>,
}

/// Has the model of `target` perform clips of `source`.
///
/// Limbs take the source's directions and keep their own lengths, travel is scaled by the length of
/// the legs, and planted feet stay so. Between two files of one skeleton the motion stays as it is.
///
/// # Errors
/// If a clip or a bone is not found, or the bones cannot be paired without a map.
pub fn retarget<'a>(
    source: &dyn Document,
    target: &'a dyn Document,
    options: &RetargetOptions,
) -> Result<Retargeted<'a>> {
    let takes = chosen(source, &options.clips)?;
    let slots = match options
        .as_clip
        .as_ref()
        .map(|name| target.takes_called(name))
    {
        // The name may be that of a new clip.
        Some(Err(error)) if matches!(error.cause(), Cause::NoClipCalled(..)) => Vec::new(),
        slots => slots.transpose()?.unwrap_or_default(),
    };
    let mut model = target.takes(slots.first().map_or(&[], |take| &take.clips[..1]))?;
    // They are about the target's clips.
    model.notes.clear();
    ensure!(takes.has_skeleton, RetargetFault::NoSkeleton("source"));
    ensure!(model.has_skeleton, RetargetFault::NoSkeleton("target"));

    let notes = takes.notes.clone();
    let mut from = Performer::new(source, &takes).within("the source")?;
    let mut to = Performer::new(target, &model).within("the target")?;
    let motions = motions(source, &takes, &from, &to).within("the source")?;

    let map = Map::new(&options.map, &from, &to)?;
    let same = SameSkeleton::find(&from, &to).filter(|same| map.agrees_with(&same.pairs));
    let (pairs, results): (_, Vec<_>) = if let Some(same) = same {
        (
            same.pairs.clone(),
            motions.iter().map(|it| same.transfer(it)).collect(),
        )
    } else {
        let pairs = pairs::pair(&mut from, &mut to, &map)?;
        ensure!(pairs.iter().any(Option::is_some), RetargetFault::NoPairs);
        let usual = usual_frame(target, &model, &to).within("the target")?;
        let transfer = Transfer::new(&from, &to, &pairs, &usual);
        let results = motions.iter().map(|it| transfer.transfer(it)).collect();
        (pairs, results)
    };
    let finish = |(result, motion): (Motion, &Motion)| {
        let mut result = result.named(&motion.name);
        result.seam = motion.seam;
        result.check(to.rig()).within(&motion.name).map(|()| result)
    };
    let named = |(bone, source): (usize, Option<usize>)| {
        Some((from.names()[source?].clone(), to.names()[bone].clone()))
    };
    Ok(Retargeted {
        pairs: pairs.into_iter().enumerate().filter_map(named).collect(),
        motions: results
            .into_iter()
            .zip(&motions)
            .map(finish)
            .collect::<Result<_>>()?,
        document: target,
        model,
        target: to,
        notes,
    })
}

impl Retargeted<'_> {
    /// The target as `export` writes it, but with these clips, as a `.glb` file at `path`.
    ///
    /// # Errors
    /// As [`gltf::write()`].
    pub fn export(&self, path: &Path, options: &RetargetOptions) -> Result<Output> {
        let mut motions = self.motions.clone();
        if let Some(name) = &options.as_clip {
            motions = vec![self.only()?.clone().named(name)];
        }
        let (model, mut notes) = (self.model.with([]), self.notes.clone());
        let view = self
            .target
            .posable
            .as_ref()
            .map(|it| it.view(self.document));
        let mut character = view
            .as_deref()
            .unwrap_or(self.document)
            .character(&model, &mut notes)?;
        let posed = |motion: Motion| match &self.target.posable {
            Some(posable) => posable.posed_motion(motion.closed()),
            None => motion.closed(),
        };
        character.motions = motions.into_iter().map(posed).collect();
        let report = |motion: &Motion| ClipReport {
            name: motion.name.clone(),
            outcome: Outcome::Changed,
            frames: (0, motion.frame_count()),
            seam: motion.seam,
            error: None,
        };
        let clips = character.motions.iter().map(report).collect();
        Ok(Output {
            clips,
            notes,
            ..Output::of(path, gltf::write(&character.carried(&Axes::GLTF))?)
        })
    }

    /// The files that change when the one clip goes into `target`, which was opened as its document.
    ///
    /// # Errors
    /// If it is unclear which clip to take or to replace, or as [`File::replace`].
    pub fn store(&self, target: &Source, options: &RetargetOptions) -> Result<Output> {
        let (motion, mut file) = (self.only()?, File::new(target, &options.open)?);
        let clip = match (options.as_clip.as_deref(), &self.model.list[..]) {
            (Some(name), _) => name.parse().map_or(Clip::Name(name), Clip::Number),
            (None, _) if self.document.format() == Format::Alo => Clip::Name(&motion.name),
            (None, [only]) => Clip::Name(&only.name),
            (None, all) => {
                let names = list(all.iter().map(Take::label)).unwrap_or_default();
                return Err(RetargetFault::NoSlot(names).into());
            }
        };
        let report = file.replace(clip, motion, options.write)?;
        let mut output = file.output()?;
        output.clips.push(report);
        output.notes.splice(..0, self.notes.clone());
        Ok(output)
    }

    fn only(&self) -> Result<&Motion> {
        let names = || list(self.motions.iter().map(|it| &it.name)).unwrap_or_default();
        match &self.motions[..] {
            [motion] => Ok(motion),
            all => Err(RetargetFault::SeveralClips(all.len(), names()).into()),
        }
    }
}

/// The takes that `names` choose, which must be of one model.
fn chosen(source: &dyn Document, names: &[String]) -> Result<Takes> {
    let mut wanted = Vec::new();
    for name in names {
        wanted.extend(source.takes_called(name).within("the source")?);
    }
    let takes = source.takes(&Vec::from_iter(wanted.iter().map(|take| take.clips[0])))?;
    match wanted.is_empty() {
        true => takes.selected(&[]),
        false => Ok(takes.with(wanted)),
    }
}

/// The source's frames. Curves are sampled on their keys, and between those that are far apart.
fn motions(
    source: &dyn Document,
    takes: &Takes,
    from: &Performer,
    to: &Performer,
) -> Result<Vec<Motion>> {
    let rate = |take: &Take| take.rate * (LEAST_RATE / take.rate).ceil();
    let bones = from.rig().bone_count().max(to.rig().bone_count());
    let frames = |take: &Take| (take.frames as f64 * rate(take) / take.rate) as u64;
    limits::check_motions(takes.list.iter().map(|take| (bones, frames(take))))?;
    let sampled = |(take, motion): (&Take, Motion)| {
        let sampled = source
            .curves(take)
            .map(|curves| curves.sampled(rate(take), motion.seam));
        sampled.unwrap_or(motion).named(take.label())
    };
    let motions = source.motions(takes, from.rig())?;
    Ok(takes.list.iter().zip(motions).map(sampled).collect())
}

/// The first frame of the target's first clip, or its bind pose if it has none.
fn usual_frame(target: &dyn Document, model: &Takes, to: &Performer) -> Result<Motion> {
    let first = model.list.iter().find(|take| !take.is_empty).cloned();
    let at_rest = Take {
        is_empty: true,
        rate: LEAST_RATE,
        ..Take::default()
    };
    Ok(target
        .motions(&model.with([first.unwrap_or(at_rest)]), to.rig())?
        .remove(0))
}
