//! `ossicle info`

use super::Status;
use crate::console::{print, print_as_is};
use crate::flags::Reading;
use crate::walk;
use anyhow::Result;
use ossicle_tools::document::ClipInfo;
use ossicle_tools::text::{count, shown};
use ossicle_tools::walk::Entry;
use serde::Serialize;
use std::io;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, folders or LGP archives
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one JSON array, with an object for each file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct FileInfo {
    path: String,
    format: &'static str,
    bytes: usize,
    oddities: Vec<String>,
    clips: Vec<ClipInfo>,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let entries = walk::entries(&args.paths);
    let mut files = Vec::new();
    let report = |_: &Entry, file: FileInfo| {
        if args.json {
            files.push(file);
            return Ok(());
        }
        Ok(file.print()?)
    };
    let tally = walk::run(
        &entries,
        |entry| FileInfo::read(entry, &args.reading),
        report,
    )?;
    if args.json {
        print_as_is(serde_json::to_string_pretty(&files)?)?;
    }
    Ok(Status::fine_if(tally.refused == 0))
}

impl FileInfo {
    fn read(entry: &Entry, reading: &Reading) -> Result<Option<Self>> {
        let Some((source, document)) = walk::open(entry, reading)? else {
            return Ok(None);
        };
        let summary = document.summary()?;
        Ok(Some(Self {
            path: shown(&source.path),
            format: document.format().facts().name,
            bytes: source.bytes.len(),
            oddities: summary.oddities,
            clips: summary.clips,
        }))
    }

    fn print(&self) -> io::Result<()> {
        let (path, format, bytes) = (&self.path, self.format, self.bytes);
        print(format_args!(
            "{path}: {format}, {bytes} bytes, {}",
            count(self.clips.len(), "clip")
        ))?;
        for oddity in &self.oddities {
            print(format_args!("  note: {oddity}"))?;
        }
        print("  clip  bones  frames     fps     bytes")?;
        for info in &self.clips {
            let (clip, bones, frames, bytes) = (info.clip, info.bones, info.frames, info.bytes);
            let rate = (info.rate * 1000.0).round() / 1000.0;
            let remarks = [&info.name]
                .into_iter()
                .chain(&info.oddities)
                .map(String::as_str);
            let remarks = Vec::from_iter(remarks.filter(|remark| !remark.is_empty())).join("; ");
            print(
                format!("  {clip:4}  {bones:5}  {frames:6}  {rate:6}  {bytes:8}  {remarks}")
                    .trim_end(),
            )?;
        }
        Ok(())
    }
}
