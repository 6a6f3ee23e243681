//! Follows each page of the manual as a reader would. `docs/contributing.md` has the rules.

mod page;
mod reader;

use crate::project;
use anyhow::{Context, Result, ensure};
use page::Page;
use reader::Reader;
use std::path::{Path, PathBuf};

pub const HOST: &str = "host";
const FOLDERS: [&str; 3] = [".", "docs", "docs/formats"];

pub fn check() -> Result<()> {
    let (sh, mut pages) = (project::shell()?, Vec::new());
    for folder in FOLDERS {
        pages.extend(sh.read_dir(folder)?.into_iter().filter(|it| is_page(it)));
    }
    follow(&pages, None)
}

/// Follows the homebrew guide with the blocks that need the C tools of `machine`: a console, or [`HOST`].
pub fn check_homebrew(machine: &'static str) -> Result<()> {
    follow(&[project::root().join("docs/homebrew.md")], Some(machine))
}

fn follow(pages: &[PathBuf], machine: Option<&'static str>) -> Result<()> {
    let (ossicle, mut faults) = (crate::suite::command_line()?, 0);
    for path in pages {
        let page = Page::read(path)?;
        let mut reader = Reader::new(&ossicle, machine)?;
        let links = (page.links.iter()).map(|link| check_link(path, link));
        let blocks = page.blocks.iter().map(|block| {
            (reader.follow(block)).with_context(|| format!("the block on line {}", block.line))
        });
        for fault in links.chain(blocks).filter_map(Result::err) {
            eprintln!("{}: {fault:#}\n", path.display());
            faults += 1;
        }
    }
    ensure!(faults == 0, "the manual has {faults} faults");
    Ok(())
}

fn is_page(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

fn check_link(page: &Path, link: &str) -> Result<()> {
    if link.starts_with("https://") {
        return Ok(());
    }
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => PathBuf::from(page),
        _ => page.with_file_name(file),
    };
    ensure!(target.exists(), "the link {link} leads to no file");
    let has_heading =
        anchor.is_empty() || Page::read(&target)?.anchors.iter().any(|it| it == anchor);
    ensure!(has_heading, "the link {link} leads to no heading");
    Ok(())
}
