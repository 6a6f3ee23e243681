//! `cargo xtask capi`: the static library and its header.

mod check;
mod hazards;
mod header;
pub mod library;
mod platform;
mod released;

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
    let triple = options.target.clone().map_or_else(library::host, Ok)?;
    let folder = project::root().join("target/capi").join(&triple);
    let library = library::build(&triple, &options.formats.join(","), &folder)?;
    println!("{}", library.path.display());
    let header = folder.join("ossicle.h");
    project::shell()?.copy_file(header::PATH, &header)?;
    println!("{}", header.display());
    if let Some(bytes) = library.flash_bytes {
        println!("{bytes} bytes of code and constants, if a program calls every function");
    }
    Ok(())
}
