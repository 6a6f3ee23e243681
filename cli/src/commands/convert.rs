//! `ossicle convert`

use super::Outcome;
use super::shared::{Destination, mention};
use crate::edit::{self, ConvertOptions, Converted};
use crate::format::Format;
use crate::walk::{self, Entry};
use crate::{formats, gltf, text};
use anyhow::Result;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A glTF or game file, or a folder or LGP archive of them; OUT is then a folder
    input: PathBuf,
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    options: ConvertOptions,
}

pub(super) fn run(args: &Args) -> Result<Outcome> {
    let mut outputs = args.destination.outputs(&args.options.open);
    let entries = walk::list(&args.input);
    // A file that is skipped or refused is an input too.
    outputs.protect(entries.iter().map(|entry| &entry.path));
    let convert = |entry: &Entry| {
        let is_wanted = |source: &_| gltf::recognize(source) || formats::detect(source).is_some();
        let convert = |source| edit::convert(&source, args.to, &target(args, entry), &args.options);
        entry.read_if(is_wanted)?.map(convert).transpose()
    };
    let (mut lines, mut written, mut clashes) = (Vec::new(), HashMap::new(), 0);
    let hasher = RandomState::new();
    let tally = walk::run(&entries, convert, |entry, mut converted: Converted| {
        // Several clips may bring the same model along.
        (converted.files)
            .retain(|(path, bytes)| written.get(path) != Some(&hasher.hash_one(bytes)));
        let mut paths = converted.files.iter().map(|(path, _)| path);
        if let Some(path) = paths.find(|&path| written.contains_key(path)) {
            clashes += 1;
            mention(
                &entry.path,
                [format!(
                    "not converted: another file also gives {}",
                    path.display()
                )],
            );
            return Ok(());
        }
        mention(&entry.path, &converted.notes);
        outputs.protect(&converted.inputs);
        for (name, deviation) in &converted.deviations {
            lines.push(format!("{}: {name}: {deviation}", entry.path.display()));
        }
        for (path, bytes) in converted.files {
            outputs.add(&path, &bytes)?;
            lines.push(format!(
                "{}: {}",
                path.display(),
                text::count(bytes.len(), "byte")
            ));
            written.insert(path, hasher.hash_one(&bytes));
        }
        Ok(())
    })?;
    let input = args.input.display();
    anyhow::ensure!(
        tally.done + tally.refused > 0,
        "{input}: nothing in it holds clips"
    );
    outputs.commit()?;
    for line in lines {
        writeln!(io::stdout(), "{}", text::printable(line))?;
    }
    Ok(Outcome::fine_if(tally.refused + clashes == 0))
}

/// The output itself for one file; otherwise the usual name, at the same place in the output folder.
fn target(args: &Args, entry: &Entry) -> PathBuf {
    let output = &args.destination.output;
    let Some(folder) = (entry.relative.parent()).or(output.is_dir().then_some("".as_ref())) else {
        return output.clone();
    };
    let stem = entry.path.file_stem().unwrap_or_default().to_string_lossy();
    output
        .join(folder)
        .join(formats::usual_name(args.to, &stem))
}
