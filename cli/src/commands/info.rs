//! `ossicle info`

use super::Outcome;
use crate::document::{ClipInfo, OpenOptions};
use crate::format::Format;
use crate::text::{count, printable};
use crate::walk::{self, Entry};
use anyhow::Result;
use serde::Serialize;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files, folders or LGP archives
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON array, with an object for each file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    open: OpenOptions,
}

#[derive(Serialize)]
struct FileInfo {
    path: String,
    format: Format,
    bytes: usize,
    oddities: Vec<String>,
    clips: Vec<ClipInfo>,
}

pub(super) fn run(args: &Args) -> Result<Outcome> {
    let entries = walk::list_all(&args.paths);
    let mut out = io::stdout().lock();
    let mut files = Vec::new();
    let report = |_: &Entry, file: FileInfo| {
        if args.json {
            files.push(file);
            return Ok(());
        }
        Ok(file.write(&mut out)?)
    };
    let tally = walk::run(&entries, |entry| FileInfo::read(entry, &args.open), report)?;
    if args.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&files)?)?;
    }
    Ok(Outcome::fine_if(tally.refused == 0))
}

impl FileInfo {
    fn read(entry: &Entry, options: &OpenOptions) -> Result<Option<Self>> {
        let Some((source, document)) = entry.open(options)? else {
            return Ok(None);
        };
        Ok(Some(Self {
            path: source.path.display().to_string(),
            format: document.format(),
            bytes: source.bytes.len(),
            oddities: document.oddities(),
            clips: document.clips()?,
        }))
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Self {
            path,
            format,
            bytes,
            oddities,
            clips,
        } = self;
        writeln!(
            out,
            "{}: {format}, {bytes} bytes, {}",
            printable(path),
            count(clips.len(), "clip")
        )?;
        for oddity in oddities {
            writeln!(out, "  note: {}", printable(oddity))?;
        }
        writeln!(out, "  clip  bones  frames     fps     bytes")?;
        for ClipInfo {
            clip,
            name,
            bones,
            frames,
            rate,
            bytes,
            oddities,
        } in clips
        {
            let rate = (rate * 1000.0).round() / 1000.0;
            let remarks = [name]
                .into_iter()
                .chain(oddities)
                .filter(|remark| !remark.is_empty());
            let remarks = remarks.map(printable).collect::<Vec<_>>().join("; ");
            let row = format!("  {clip:4}  {bones:5}  {frames:6}  {rate:6}  {bytes:8}  {remarks}");
            writeln!(out, "{}", row.trim_end())?;
        }
        Ok(())
    }
}
