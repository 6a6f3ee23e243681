//! Which model is on stage, and which clips or actions it performs.

use super::file::File;
use super::names;
use crate::document::OpenOptions;
use crate::format::Format;
use crate::source::Source;
use crate::text::count;
use anyhow::{Context, Result, ensure};
use ossicle::x8an::{ClipFile, Group, Model};
use std::collections::{BTreeMap, VecDeque};

/// The model and its takes.
#[derive(Default)]
pub(super) struct Cast {
    /// The model's file, and its number there.
    pub(super) model: Option<(File, usize)>,
    /// The model's, or without one the most that a take has.
    pub(super) bone_count: usize,
    /// The numbers of an x8an file's clips, or of an x8pc model's actions.
    pub(super) takes: Vec<usize>,
    /// For clips of an x8an file, the action that each serves.
    pub(super) actions: BTreeMap<usize, usize>,
    pub(super) warnings: Vec<String>,
}

impl Cast {
    pub(super) fn find(file: &File, options: &OpenOptions) -> Result<Self> {
        match file.format {
            Format::X8an => Self::of_clips(file, options),
            _ => Self::of_model(file, options),
        }
    }

    fn of_model(file: &File, options: &OpenOptions) -> Result<Self> {
        let number = options.wanted_clips.first().copied().unwrap_or(0);
        ensure!(
            options.wanted_clips.iter().all(|&clip| clip == number),
            "each clip of an x8pc file is a model of its own: choose one"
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
        let plays = |&action: &usize| model.action_clip(action).is_ok();
        cast.takes = (0..model.action_count()).filter(plays).collect();
        cast.warnings.extend(absent_actions(&model));
        if file.clip_count() > 1 && options.wanted_clips.is_empty() {
            let models = file.clip_count();
            (cast.warnings).push(format!(
                "this is the first of {models} models; --clip chooses another"
            ));
        }
        Ok(cast)
    }

    fn of_clips(file: &File, options: &OpenOptions) -> Result<Self> {
        let groups: Vec<_> = ClipFile::parse(&file.source.bytes)?.groups().collect();
        if let Some(group) = options.group {
            let present = count(groups.len(), "group");
            ensure!(
                group < groups.len(),
                "there is no group {group}: the file has {present}"
            );
        }
        let search = Search {
            groups: &groups,
            options,
        };
        let mut warnings = Vec::new();
        let found = match &options.skeleton {
            Some(path) => Some(
                (Source::read(path).and_then(|model| search.pair(&model, options.group)))
                    .with_context(|| path.display().to_string())?,
            ),
            None => search.beside(&file.source, &mut warnings),
        };
        let mut cast = found.unwrap_or_else(|| search.without_model(warnings));
        let is_chosen = options.skeleton.is_some() || options.group.is_some();
        if !is_chosen && options.wanted_clips.is_empty() && cast.takes.len() < file.clip_count() {
            let (taken, all) = (cast.takes.len(), file.clip_count());
            (cast.warnings).push(format!(
                "the model has {taken} of the {all} clips; --group or --clip chooses others"
            ));
        }
        if let Some(action) = options.action {
            cast.takes
                .retain(|clip| cast.actions.get(clip) == Some(&action));
            ensure!(
                !cast.takes.is_empty(),
                "no clip pairs with action {action} of a model"
            );
        }
        Ok(cast)
    }
}

/// Looks for the model of an x8an file, and the group that is that model's.
struct Search<'a> {
    groups: &'a [Group<'a>],
    options: &'a OpenOptions,
}

impl Search<'_> {
    /// The first model beside `clips` whose own group is the one wanted.
    fn beside(&self, clips: &Source, warnings: &mut Vec<String>) -> Option<Cast> {
        for name in names::models_beside(clips) {
            let pair = |model: Source| self.pair(&model, None);
            match clips
                .neighbour(&name)
                .and_then(|model| model.map(pair).transpose())
            {
                Ok(Some(cast)) if self.is_wanted(&cast) => return Some(cast),
                Ok(_) => {}
                Err(error) => warnings.push(format!("{name}: {error:#}")),
            }
        }
        None
    }

    /// The groups that are asked for, or all, on bones with no parents.
    fn without_model(&self, mut warnings: Vec<String>) -> Cast {
        warnings.push(
            "no model was found, so the bones have no parents; --skeleton names an x8pc file"
                .into(),
        );
        let numbers =
            (self.options.group).map_or_else(|| self.groups_of_wanted_clips(), |group| vec![group]);
        let groups = || numbers.iter().map(|&number| &self.groups[number]);
        let bone_counts = groups()
            .flat_map(Group::clips)
            .map(|clip| clip.bone_count());
        Cast {
            bone_count: bone_counts.max().unwrap_or(0),
            takes: groups().flat_map(Group::clip_numbers).collect(),
            warnings,
            ..Cast::default()
        }
    }

    fn is_wanted(&self, cast: &Cast) -> bool {
        let group_start = self
            .options
            .group
            .map(|group| self.groups[group].clip_numbers().start);
        (self.options.wanted_clips.iter().chain(&group_start)).all(|clip| cast.takes.contains(clip))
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
        let likeliest = fitting.clone().next().with_context(|| {
            format!("its group of clips does not have its {bones} bones; --group chooses another")
        })?;
        let group = fitting
            .find(|group| serves(group, &model))
            .unwrap_or(likeliest);

        let actions = actions_by_clip(group, &model);
        let unpaired = group
            .clip_numbers()
            .filter(|clip| !actions.contains_key(clip));
        let warning = |clip| format!("clip {clip} has the frames of none of the model's actions");
        Ok(Cast {
            takes: group.clip_numbers().collect(),
            warnings: unpaired.map(warning).collect(),
            actions,
            model: Some((file.clone(), 0)),
            bone_count: bones,
        })
    }

    /// All groups, if no clip that exists is wanted.
    fn groups_of_wanted_clips(&self) -> Vec<usize> {
        let wanted = &self.options.wanted_clips;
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

fn external_actions<'a>(model: &Model<'a>) -> impl Iterator<Item = usize> + use<'a> {
    (model.actions().enumerate())
        .filter_map(|(number, action)| action.is_external().then_some(number))
}

/// A phrase for the actions whose keys the model does not have, if there are any.
pub(super) fn absent_actions(model: &Model<'_>) -> Option<String> {
    let numbers: Vec<_> = external_actions(model)
        .map(|number| number.to_string())
        .collect();
    let place = match model.packed_clip_count() {
        0 => "the character's x8an file",
        _ => "packed clips, which are unsupported and keep their bytes",
    };
    (!numbers.is_empty())
        .then(|| format!("external actions ({}) are in {place}", numbers.join(", ")))
}
