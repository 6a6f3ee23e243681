//! Which model is meant, and which clips or actions it performs.

use super::file::{File, external_actions};
use super::{Opened, names};
use crate::document::OpenOptions;
use crate::error::{GameFault, Within, ensure};
use crate::text::shown;
use crate::{Format, Note, Result, Source};
use ossicle::x8an::{ClipFile, Group, Model};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// The model and its takes.
#[derive(Default)]
pub(super) struct Cast {
    /// The model's file, and its number there.
    pub(super) model: Option<(File, usize)>,
    /// The model's, or without one the most that a take has.
    pub(super) bone_count: usize,
    /// The numbers of an x8an file's clips, or of an x8pc model's actions.
    pub(super) takes: Vec<usize>,
    /// The first of an x8an file's clips that the model plays, whatever action is chosen.
    pub(super) first_clip: Option<usize>,
    /// For clips of an x8an file, the action that each serves.
    pub(super) actions: BTreeMap<usize, usize>,
    pub(super) notes: Vec<Note>,
}

impl Cast {
    pub(super) fn of_model(opened: &Opened, wanted: &[usize]) -> Result<Self> {
        let Opened { file, options, .. } = opened;
        let number = wanted.first().copied().unwrap_or(0);
        ensure!(
            wanted.iter().all(|&clip| clip == number),
            GameFault::SeveralModels
        );
        let model = file.model(number)?;
        let mut cast = Self {
            model: Some((file.clone(), number)),
            bone_count: model.bone_count(),
            ..Self::default()
        };
        if let Some(action) = options.action {
            // Another model may have the action, for a command that visits them all.
            cast.takes.push(action);
            return Ok(cast);
        }
        let plays = |&action: &usize| {
            file.action_of(&model, number, action).is_ok() || opened.lent(number, action).is_some()
        };
        cast.takes = (0..model.action_count()).filter(plays).collect();
        cast.notes.extend(opened.unserved_actions(&model, number));
        if file.clip_count() > 1 && wanted.is_empty() {
            cast.notes.push(Note::FirstModel(file.clip_count()));
        }
        Ok(cast)
    }

    pub(super) fn of_clips(file: &File, options: &OpenOptions, wanted: &[usize]) -> Result<Self> {
        let groups: Vec<_> = ClipFile::parse(&file.source.bytes)?.groups().collect();
        if let Some(group) = options.group {
            ensure!(
                group < groups.len(),
                GameFault::NoSuchGroup(group, groups.len())
            );
        }
        let search = Search {
            groups: &groups,
            options,
            wanted,
        };
        let mut notes = Vec::new();
        let found = match &options.skeleton {
            Some(path) => Some(
                (file
                    .source
                    .companion(path)
                    .and_then(|model| search.pair(&model, options.group)))
                .within(shown(path))?,
            ),
            None => search.beside(&file.source, &mut notes),
        };
        let mut cast = found.unwrap_or_else(|| search.without_model(notes));
        let is_chosen = options.skeleton.is_some() || options.group.is_some();
        if !is_chosen && wanted.is_empty() && cast.takes.len() < file.clip_count() {
            cast.notes
                .push(Note::SomeClips(cast.takes.len(), file.clip_count()));
        }
        cast.first_clip = cast.takes.first().copied();
        if let Some(action) = options.action {
            cast.takes
                .retain(|clip| cast.actions.get(clip) == Some(&action));
            ensure!(!cast.takes.is_empty(), GameFault::UnpairedAction(action));
        }
        Ok(cast)
    }
}

/// The x8an file that has the keys of a model's external actions.
pub(super) struct Lender {
    pub(super) file: File,
    /// The clip of each action.
    pub(super) clips: BTreeMap<usize, usize>,
}

impl Lender {
    /// That of the first model of `models`, if it needs one and one is beside it.
    pub(super) fn find(models: &File) -> Option<Self> {
        let absent = BTreeSet::from_iter(absent_actions(&models.model(0).ok()?));
        absent.first()?;
        let source = models
            .source
            .neighbour(&names::clips_name(&models.source.name()))
            .ok()??;
        let search = Search {
            groups: &Vec::from_iter(ClipFile::parse(&source.bytes).ok()?.groups()),
            options: &OpenOptions::default(),
            wanted: &[],
        };
        let pairs = search.pair(&models.source, None).ok()?.actions.into_iter();
        let pairs = pairs.filter(|(_, action)| absent.contains(action));
        Some(Self {
            clips: pairs.map(|(clip, action)| (action, clip)).collect(),
            file: File::open(&source, Format::X8an).ok()?,
        })
    }
}

impl Opened {
    /// A note on the actions of a model whose keys are nowhere to be found, if there are any.
    pub(super) fn unserved_actions(&self, model: &Model<'_>, number: usize) -> Option<Note> {
        let unserved = absent_actions(model).filter(|&action| self.lent(number, action).is_none());
        let numbers = Vec::from_iter(unserved.map(|action| action.to_string()));
        (!numbers.is_empty()).then(|| Note::ExternalActions(numbers.join(", ")))
    }
}

/// Looks for the model of an x8an file, and the group that is that model's.
struct Search<'a> {
    groups: &'a [Group<'a>],
    options: &'a OpenOptions,
    /// The clips that the model should play.
    wanted: &'a [usize],
}

impl Search<'_> {
    /// The first model beside `clips` whose own group is the one wanted.
    fn beside(&self, clips: &Source, notes: &mut Vec<Note>) -> Option<Cast> {
        for name in names::models_beside(clips) {
            let pair = |model: Source| self.pair(&model, None);
            match clips
                .neighbour(&name)
                .and_then(|model| model.map(pair).transpose())
            {
                Ok(Some(cast)) if self.is_wanted(&cast) => return Some(cast),
                Ok(_) => {}
                Err(error) => notes.push(Note::UnusableModel(name, error.to_string())),
            }
        }
        None
    }

    /// The groups that are asked for, or all, on bones with no parents.
    fn without_model(&self, mut notes: Vec<Note>) -> Cast {
        notes.push(Note::NoX8pcModel);
        let numbers =
            (self.options.group).map_or_else(|| self.groups_of_wanted_clips(), |group| vec![group]);
        let groups = || numbers.iter().map(|&number| &self.groups[number]);
        let bone_counts = groups()
            .flat_map(Group::clips)
            .map(|clip| clip.bone_count());
        Cast {
            bone_count: bone_counts.max().unwrap_or(0),
            takes: groups().flat_map(Group::clip_numbers).collect(),
            notes,
            ..Cast::default()
        }
    }

    fn is_wanted(&self, cast: &Cast) -> bool {
        let group_start = self
            .options
            .group
            .map(|group| self.groups[group].clip_numbers().start);
        (self.wanted.iter().chain(&group_start)).all(|clip| cast.takes.contains(clip))
    }

    /// `source` with `group`, or else with the group that its letter or its actions point at.
    fn pair(&self, source: &Source, group: Option<usize>) -> Result<Cast> {
        let file = File::open(source, Format::X8pc)?;
        let model = file.model(0)?;
        let numbers = (group.map(|group| vec![group]))
            .or_else(|| names::groups_of(source, self.groups.len()))
            .unwrap_or_else(|| self.groups_of_wanted_clips());
        let bones = model.bone_count();
        let mut fitting = (numbers.iter().filter_map(|&number| self.groups.get(number)))
            .filter(|group| group.clips().all(|clip| clip.bone_count() == bones));
        let likeliest = fitting
            .clone()
            .next()
            .ok_or(GameFault::GroupMisfits(bones))?;
        let group = fitting
            .find(|group| serves(group, &model))
            .unwrap_or(likeliest);

        let actions = actions_by_clip(group, &model);
        let unpaired = group
            .clip_numbers()
            .filter(|clip| !actions.contains_key(clip));

        Ok(Cast {
            takes: group.clip_numbers().collect(),
            notes: unpaired.map(Note::UnpairedClip).collect(),
            actions,
            model: Some((file.clone(), 0)),
            bone_count: bones,
            first_clip: None,
        })
    }

    /// All groups, if no clip that exists is wanted.
    fn groups_of_wanted_clips(&self) -> Vec<usize> {
        let wanted = self.wanted;
        let has_wanted = |&group: &usize| {
            self.groups[group]
                .clip_numbers()
                .any(|clip| wanted.contains(&clip))
        };
        let (with, without): (Vec<_>, _) = (0..self.groups.len()).partition(has_wanted);
        if with.is_empty() { without } else { with }
    }
}

/// What [`Group::pair`] gives for every action, in one pass, for a group with the model's bones.
fn actions_by_clip(group: &Group<'_>, model: &Model<'_>) -> BTreeMap<usize, usize> {
    let mut unused = BTreeMap::<_, VecDeque<_>>::new();
    for (number, clip) in group.clip_numbers().zip(group.clips()) {
        let frames = (clip.first_frame(), clip.frame_count());
        unused.entry(frames).or_default().push_back(number);
    }
    let external = model
        .actions()
        .enumerate()
        .filter(|(_, action)| action.is_external());
    let pairs = external.filter_map(|(number, action)| {
        let frames = (action.first_frame(), action.frame_count().into());
        Some((unused.get_mut(&frames)?.pop_front()?, number))
    });
    pairs.collect()
}

/// Whether each of the model's external actions finds its clip.
fn serves(group: &Group<'_>, model: &Model<'_>) -> bool {
    actions_by_clip(group, model).len() == external_actions(model).count()
}

/// The actions whose keys the model does not have.
pub(super) fn absent_actions<'a>(model: &Model<'a>) -> impl Iterator<Item = usize> + use<'a> {
    external_actions(model).skip(model.packed_clip_count())
}
