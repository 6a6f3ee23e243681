//! `ossicle diff`

use super::Status;
use crate::console::print;
use crate::flags::{Reading, positive};
use crate::walk;
use anyhow::{Context, Result, ensure};
use ossicle_tools::diff::{DiffOptions, Difference, diff};
use ossicle_tools::text::{count, shown};
use ossicle_tools::walk::{Entry, is_container};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A file, a folder or an LGP archive
    a: PathBuf,
    /// Another; files in it are paired with A's by name, in any letter case
    b: PathBuf,
    /// B should be A at K times the rate: list only the clips that are not
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=1000))]
    factor: Option<u32>,
    /// How far from each bone the error is measured [default: a twentieth of the figure's size]
    #[arg(long, value_name = "D", value_parser = positive)]
    shell_distance: Option<f64>,
    #[command(flatten)]
    reading: Reading,
}

/// What was found out about one file.
enum Finding {
    Unpaired,
    Compared {
        differences: Vec<Difference>,
        has_same_bytes: bool,
    },
}

pub(super) fn run(args: &Args) -> Result<Status> {
    ensure!(
        is_container(&args.a) == is_container(&args.b),
        "give two files, or two folders or archives"
    );
    let (entries, partners) = pair(walk::list(&args.a).entries, walk::list(&args.b).entries);
    let (mut clips_differ, mut unpaired) = (0, 0);
    let compare = |entry: &Entry| compare(entry, partners.get(&entry.path), args);
    let tally = walk::run(&entries, compare, |entry, finding| {
        let name = shown(&entry.path);
        let say = |what: &dyn std::fmt::Display| print(format_args!("{name}: {what}"));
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
                if differences.is_empty() && !has_same_bytes && args.factor.is_none() {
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
    ensure!(tally.done + tally.refused > 0, "neither holds any clips");
    print(format_args!("{files} compared, {clips} with differences"))?;
    Ok(Status::fine_if(
        clips_differ + unpaired + tally.refused == 0,
    ))
}

/// The entries of `a` and the unpaired ones of `b`; and the partners, by their path in `a`.
fn pair(mut a: Vec<Entry>, b: Vec<Entry>) -> (Vec<Entry>, HashMap<PathBuf, Entry>) {
    let folded = |path: &Path| shown(path).to_lowercase();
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

fn compare(entry: &Entry, partner: Option<&Entry>, args: &Args) -> Result<Option<Finding>> {
    let mut options = DiffOptions::default();
    (options.factor, options.shell_distance, options.open) =
        (args.factor, args.shell_distance, args.reading.options());
    let open_partner = |partner: &Entry| {
        walk::open(partner, &args.reading)
            .with_context(|| format!("against {}", shown(&partner.path)))
    };
    Ok(
        match (
            walk::open(entry, &args.reading)?,
            partner.map(open_partner).transpose()?.flatten(),
        ) {
            (None, None) => None,
            (Some((a_source, a)), Some((b_source, b))) => Some(Finding::Compared {
                differences: diff((&a_source, &*a), (&b_source, &*b), &options)?,
                has_same_bytes: a_source.bytes == b_source.bytes,
            }),
            _ => Some(Finding::Unpaired),
        },
    )
}
