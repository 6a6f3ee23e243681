//! The flags that several commands share.

use crate::console::{mention, print};
use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use ossicle_tools::document::OpenOptions;
use ossicle_tools::staging::Staging;
use ossicle_tools::text::{count, shown};
use ossicle_tools::{Document, Format, Note, Output, Source, WriteOptions, formats};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// What a file cannot say about itself.
#[derive(clap::Args)]
#[command(next_help_heading = "Reading")]
pub(crate) struct Reading {
    /// The format, where the content is not to decide
    #[arg(long, value_parser = game_format())]
    format: Option<Format>,
    /// The skeleton or model, where it is not beside the file; in convert, the model for a glTF file's clips
    #[arg(long, value_name = "FILE")]
    skeleton: Option<PathBuf>,
    /// The group of an x8an file that belongs to the model [default: from the model's letter]
    #[arg(long, value_name = "G")]
    group: Option<usize>,
    /// One action's range of an x8pc clip
    #[arg(long, value_name = "A")]
    action: Option<usize>,
    /// Frames a second, where the file stores none [default: FF7 15, Shining Force III 30]
    #[arg(long, value_name = "R", value_parser = positive)]
    rate: Option<f64>,
    /// Take a glTF file's animations as parts of one motion; in convert, those that --clip chooses
    #[arg(long)]
    join: bool,
    /// The warnings about these flags so far, which a walk gives once.
    #[arg(skip)]
    warned: Mutex<Vec<Note>>,
}

/// Where a command writes.
#[derive(clap::Args)]
pub(crate) struct Destination {
    /// What to write
    #[arg(short, long, value_name = "OUT")]
    pub(crate) output: PathBuf,
    /// Overwrite an input or a write-protected file, and keep no .bak of what is in the way
    #[arg(long)]
    force: bool,
}

/// How closely to fit motion.
#[derive(clap::Args)]
pub(crate) struct Fitting {
    /// The largest error allowed, in model space and the output's units
    #[arg(long, value_name = "E", value_parser = positive)]
    max_error: Option<f64>,
    /// How far from each bone the error is measured [default: a twentieth of the figure's size]
    #[arg(long, value_name = "D", value_parser = positive)]
    shell_distance: Option<f64>,
    #[command(flatten)]
    limits: GameLimits,
}

#[derive(clap::Args)]
pub(crate) struct GameLimits {
    /// Write a file even though its game has no room for it
    #[arg(long)]
    no_game_limits: bool,
}

impl Reading {
    pub(crate) fn options(&self) -> OpenOptions {
        let mut options = OpenOptions::default();
        (options.format, options.skeleton) = (self.format, self.skeleton.clone());
        (options.group, options.action, options.rate) = (self.group, self.action, self.rate);
        options.joined = self.join.then(Vec::new);
        options
    }

    /// Opens one file for `work`. Any error gets the file's name.
    pub(crate) fn open<T>(
        &self,
        path: &Path,
        work: impl FnOnce(&Source, &dyn Document) -> Result<T>,
    ) -> Result<T> {
        let open_and_work = || {
            let source = Source::read(path)?;
            let document = formats::open(&source, &self.options())?;
            self.warn(path, self.options().idle_for(document.format()));
            work(&source, &*document)
        };
        open_and_work().with_context(|| shown(path))
    }

    /// Says each of `notes` that has not been said yet.
    pub(crate) fn warn(&self, path: &Path, mut notes: Vec<Note>) {
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        notes.retain(|note| !warned.contains(note));
        mention(path, &notes);
        warned.extend(notes);
    }
}

impl Destination {
    pub(crate) fn staging(&self) -> Staging {
        Staging::new(&self.output, self.force)
    }

    /// Writes the files of `output` as a new version of `source`, and names them if they are not
    /// just the one that the user did.
    pub(crate) fn write_version(
        &self,
        mut staging: Staging,
        source: &Source,
        format: Format,
        output: &Output,
    ) -> Result<()> {
        let paths =
            formats::stage_version(&mut staging, source, format, &output.files, &self.output)?;
        commit(staging)?;
        let files = paths
            .iter()
            .zip(&output.files)
            .filter(|(path, _)| **path != self.output);
        for (path, (_, bytes)) in files {
            print(format_args!(
                "{}: {}",
                shown(path),
                count(bytes.len(), "byte")
            ))?;
        }
        Ok(())
    }
}

impl Fitting {
    pub(crate) fn options(&self) -> WriteOptions {
        let mut options = self.limits.options();
        (
            options.tolerance.max_error,
            options.tolerance.shell_distance,
        ) = (self.max_error, self.shell_distance);
        options
    }
}

impl GameLimits {
    pub(crate) fn options(&self) -> WriteOptions {
        let mut options = WriteOptions::default();
        options.ignores_game_limits = self.no_game_limits;
        options
    }
}

/// Puts the files in place, and says what was in their way.
pub(crate) fn commit(staging: Staging) -> Result<()> {
    for (path, note) in staging.commit()? {
        mention(&path, [note]);
    }
    Ok(())
}

/// Parses the name of a game's format.
pub(crate) fn game_format() -> impl TypedValueParser<Value = Format> {
    let value =
        |format: Format| PossibleValue::new(format.facts().name).help(format.facts().description);
    PossibleValuesParser::new(Format::GAMES.map(value)).try_map(|name| {
        (Format::GAMES
            .into_iter()
            .find(|format| format.facts().name == name))
        .ok_or("no such format")
    })
}

/// Parses a number that must be above zero.
pub(crate) fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0);
    number.ok_or("expected a number above zero")
}
