//! `cargo xtask capi`: the static library and its header.

mod check;
mod hazards;
mod header;
pub mod library;
mod platform;
pub mod portable;
mod released;
mod schedule;

use crate::project;
use anyhow::Result;
pub use check::check;
use clap::builder::PossibleValuesParser;
pub use header::WARNINGS;
pub use platform::TOOLS;

const FORMATS: [&str; 4] = ["ff7", "x8an", "ala", "acl"];

#[derive(clap::Args)]
pub struct Options {
    /// A Rust target, such as mipsel-sony-psx or thumbv4t-none-eabi [default: this machine]
    #[arg(long)]
    target: Option<String>,
    /// Write the library as C, for a 32-bit processor that Rust has no target for
    #[arg(long, conflicts_with = "target")]
    portable: bool,
    /// The formats to include
    #[arg(long, value_delimiter = ',', num_args = 1.., default_values = FORMATS,
          value_parser = PossibleValuesParser::new(FORMATS))]
    formats: Vec<String>,
    /// Rewrite capi/include/ossicle.h from the source, and build nothing
    #[arg(long, exclusive = true)]
    header: bool,
}

pub fn run(options: &Options) -> Result<()> {
    if options.header {
        return header::rewrite();
    }
    let (formats, folders) = (
        options.formats.join(","),
        project::root().join("target/capi"),
    );
    let (path, flash_bytes) = if options.portable {
        let folder = folders.join("portable");
        (
            portable::write(&formats, &portable::BYTE_ORDERS, &folder)?,
            None,
        )
    } else {
        let triple = options.target.clone().map_or_else(library::host, Ok)?;
        let library = library::build(&triple, &formats, &folders.join(&triple))?;
        (library.path, library.flash_bytes)
    };
    let header = path.with_file_name("ossicle.h");
    project::shell()?.copy_file(header::PATH, &header)?;
    println!("{}\n{}", path.display(), header.display());
    if let Some(bytes) = flash_bytes {
        println!("{bytes} bytes of code and constants, if a program calls every function");
    }
    Ok(())
}
