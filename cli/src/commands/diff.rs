//! `ossicle diff`

use super::Outcome;
use crate::document::{Document, OpenOptions};
use crate::edit::{self, Difference};
use crate::format::Format;
use crate::formats;
use crate::source::Source;
use crate::text::{count, printable};
use crate::walk::{self, Entry};
use anyhow::{Context, Result, ensure};
use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A file, a folder or an LGP archive
    a: PathBuf,
    /// Another; files in it are paired with A's by name, in any letter case
    b: PathBuf,
    #[command(flatten)]
    open: OpenOptions,
}

type Side<'a> = (&'a Source, &'a dyn Document);

/// What was found out about one file.
enum Finding {
    Unpaired,
    Compared {
        differences: Vec<Difference>,
        has_same_bytes: bool,
    },
}

pub(super) fn run(args: &Args) -> Result<Outcome> {
    ensure!(
        walk::is_container(&args.a) == walk::is_container(&args.b),
        "give two files, or two folders or archives"
    );
    let (entries, partners) = pair(walk::list(&args.a), walk::list(&args.b));
    let mut out = io::stdout().lock();
    let (mut clips_differ, mut unpaired) = (0, 0);
    let compare = |entry: &Entry| compare(entry, partners.get(&entry.path), &args.open);
    let tally = walk::run(&entries, compare, |entry, finding| {
        let name = entry.path.display();
        let mut say = |what: &dyn std::fmt::Display| {
            writeln!(out, "{}", printable(format!("{name}: {what}")))
        };
        match finding {
            Finding::Unpaired => {
                unpaired += 1;
                say(&"the other side has no such file")?;
            }
            Finding::Compared {
                differences,
                has_same_bytes,
            } => {
                clips_differ += differences.len();
                differences
                    .iter()
                    .try_for_each(|difference| say(difference))?;
                if differences.is_empty() && !has_same_bytes {
                    say(&"the same motion in other bytes")?;
                }
            }
        }
        Ok(())
    })?;
    let (files, clips) = (
        count(tally.done - unpaired, "file"),
        count(clips_differ, "clip"),
    );
    writeln!(out, "{files} compared, {clips} with differences")?;
    Ok(Outcome::fine_if(
        clips_differ + unpaired + tally.refused == 0,
    ))
}

/// The entries of `a` and the unpaired ones of `b`; and the partners, by their path in `a`.
fn pair(mut a: Vec<Entry>, b: Vec<Entry>) -> (Vec<Entry>, HashMap<PathBuf, Entry>) {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let exact: HashMap<_, _> = a
        .iter()
        .map(|entry| (&entry.relative, &entry.path))
        .collect();
    let taken: HashSet<_> = b.iter().map(|entry| entry.relative.clone()).collect();
    let free = a.iter().filter(|entry| !taken.contains(&entry.relative));
    let mut any_case: HashMap<_, _> = free
        .map(|entry| (folded(&entry.relative), &entry.path))
        .collect();
    let (mut partners, mut unpaired) = (HashMap::new(), Vec::new());
    for entry in b {
        match (exact.get(&entry.relative).copied())
            .or_else(|| any_case.remove(&folded(&entry.relative)))
        {
            Some(path) => drop(partners.insert(path.clone(), entry)),
            None => unpaired.push(entry),
        }
    }
    a.append(&mut unpaired);
    (a, partners)
}

fn compare(
    entry: &Entry,
    partner: Option<&Entry>,
    options: &OpenOptions,
) -> Result<Option<Finding>> {
    let open_partner = |partner: &Entry| {
        (partner.open(options)).with_context(|| format!("against {}", partner.path.display()))
    };
    Ok(
        match (
            entry.open(options)?,
            partner.map(open_partner).transpose()?.flatten(),
        ) {
            (None, None) => None,
            (Some((a_source, a)), Some((b_source, b))) => Some(Finding::Compared {
                differences: differences((&a_source, &*a), (&b_source, &*b), options)?,
                has_same_bytes: a_source.bytes == b_source.bytes,
            }),
            _ => Some(Finding::Unpaired),
        },
    )
}

/// An edited copy seldom has the skeleton beside it, so it is given the other side's.
fn differences(a: Side<'_>, b: Side<'_>, options: &OpenOptions) -> Result<Vec<Difference>> {
    let as_found = edit::diff(a.1, b.1)?;
    if as_found.is_empty() {
        return Ok(as_found);
    }
    match (on_skeleton_of(b, a, options), on_skeleton_of(a, b, options)) {
        (Some(a), _) => edit::diff(&*a, b.1),
        (_, Some(b)) => edit::diff(a.1, &*b),
        _ => Ok(as_found),
    }
}

/// `borrower` opened in the place of `lender`, if only that finds it a skeleton that fits.
fn on_skeleton_of(
    lender: Side<'_>,
    borrower: Side<'_>,
    options: &OpenOptions,
) -> Option<Box<dyn Document>> {
    let has_parents = |document: &dyn Document| {
        (document.model()).is_ok_and(|it| it.rig.bones().iter().any(|bone| bone.parent.is_some()))
    };
    if has_parents(borrower.1) {
        return None;
    }
    let mut options = options.clone();
    options.format = Some(borrower.1.format());
    if matches!(lender.1.format(), Format::Ff7Psx) {
        options
            .skeleton
            .get_or_insert_with(|| lender.0.path.clone());
    }
    let moved = formats::open(&lender.0.with_bytes(borrower.0.bytes.clone()), &options).ok()?;
    (has_parents(&*moved) && moved.clips().is_ok()).then_some(moved)
}
