//! Builds `libossicle.a`.
//!
//! Rust's own archive also exports `memcpy`, `__udivdi3` and a panic handler, which would clash
//! with an SDK's or stand in for them. So it is sealed: linked into one object that keeps private
//! copies of what it needs, exports only `ossicle_*`, and imports nothing.

use super::hazards::{self, Hazard};
use super::schedule::schedule;
use crate::elf::section;
use crate::project::{self, capture};
use crate::setup::{self, flags_variable};
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};

pub const PLAYSTATION: &str = "mipsel-sony-psx";

pub struct Library {
    pub path: PathBuf,
    /// Known for the libraries that are sealed.
    pub flash_bytes: Option<usize>,
}

pub fn host() -> Result<String> {
    let sh = project::shell()?;
    Ok(cmd!(sh, "rustc --print host-tuple").read()?)
}

/// Builds the comma-separated `formats` for `triple`, into `folder`. Only bare-metal targets are
/// sealed: elsewhere Rust uses the system's C library.
pub fn build(triple: &str, formats: &str, folder: &Path) -> Result<Library> {
    let sh = setup::cross_target(triple)?;
    let path = sh.create_dir(folder)?.join("libossicle.a");
    let work = sh.create_temp_dir()?;
    let inputs = if triple == PLAYSTATION {
        compile_scheduled(&sh, formats, work.path())?.to_vec()
    } else if triple.contains("-none") {
        vec![compile(&sh, triple, formats, &[])?]
    } else {
        sh.copy_file(compile(&sh, triple, formats, &[])?, &path)?;
        let flash_bytes = None;
        return Ok(Library { path, flash_bytes });
    };

    let (object, program) = (work.path().join("ossicle.o"), work.path().join("reachable"));
    seal(&sh, &inputs, &object)?;
    // Linking it alone shows that it imports nothing, and gives the bytes that a console would run.
    let link = linker(&sh)?.args(["--gc-sections", "--script=xtask/src/capi/reachable.ld"]);
    capture(link.arg(&object).arg("-o").arg(&program))?;
    if triple == PLAYSTATION
        && let Some(hazard) = hazards_in(&program)?.first()
    {
        bail!("this compiler's code is not safe on a PlayStation: {hazard}");
    }
    setup::AR.fetch()?;
    sh.remove_path(&path)?;
    cmd!(sh, "ar rcs {path} {object}").quiet().run()?;
    let flash_bytes = Some(flash_bytes(&program)?);
    Ok(Library { path, flash_bytes })
}

/// Rust's own archive for this machine, with AddressSanitizer's checks.
pub fn build_sanitized(formats: &str) -> Result<PathBuf> {
    let (sh, triple) = (project::unstable_shell()?, host()?);
    sh.set_var(flags_variable(&triple), "-Zsanitizer=address");
    compile(&sh, &triple, formats, &[])
}

/// The whole library for `triple`, optimised, in LLVM's language.
pub fn llvm_ir(triple: &str, formats: &str) -> Result<String> {
    let sh = setup::cross_target(triple)?;
    let text = release_folder(&sh, triple)?.join(formats.replace(',', "-") + ".ll");
    let emit = format!("--emit=llvm-ir={}", text.display());
    // The Saturn and the Dreamcast have one, and elsewhere the results are the same.
    let features = format!("{formats},ossicle/wide-multiplier");
    compile(&sh, triple, &features, &[emit])?;
    Ok(sh.read_file(text)?)
}

/// The PlayStation's hazards in an ELF file's code.
pub fn hazards_in(elf: &Path) -> Result<Vec<Hazard>> {
    Ok(hazards::scan(&section(elf, ".text")?))
}

/// The size of a linked program's code and constants.
fn flash_bytes(elf: &Path) -> Result<usize> {
    Ok(section(elf, ".text")?.len() + section(elf, ".rodata")?.len())
}

/// Gives Rust's own archive. `flags` are for the last call of rustc.
fn compile(sh: &Shell, triple: &str, formats: &str, flags: &[String]) -> Result<PathBuf> {
    eprintln!("compiling the library's Rust for {triple}");
    let build = cmd!(
        sh,
        "cargo rustc --quiet --locked --release --manifest-path=capi/Cargo.toml --target {triple}"
    );
    let features = ["--no-default-features", "--features", formats];
    capture(build.args(features).arg("--").args(flags))?;
    Ok(release_folder(sh, triple)?.join("libossicle_capi.a"))
}

/// The PlayStation's code goes through assembly text, to be scheduled. Gives the object made from
/// that, and then Rust's archive, from which the linker now takes only the compiler's routines.
fn compile_scheduled(sh: &Shell, formats: &str, work: &Path) -> Result<[PathBuf; 2]> {
    const ASSEMBLER: &str = r#"#![no_std]
        #![feature(asm_experimental_arch)]
        core::arch::global_asm!(include_str!("scheduled.s"), options(raw));"#;

    let assembly = release_folder(sh, PLAYSTATION)?.join(formats.replace(',', "-") + ".s");
    let emit = format!("--emit=asm={}", assembly.display());
    let archive = compile(sh, PLAYSTATION, formats, &[emit])?;
    let scheduled = schedule(&sh.read_file(assembly)?)?;
    let (source, object) = (work.join("scheduled.rs"), work.join("scheduled.o"));
    // rustc has said this already, and may not hear it twice.
    let scheduled = scheduled.replace(".module\tsoftfloat", "");
    sh.write_file(work.join("scheduled.s"), scheduled)?;
    sh.write_file(&source, ASSEMBLER)?;
    let assemble = cmd!(
        sh,
        "rustc --crate-type=lib --emit=obj --target {PLAYSTATION} {source} -o {object}"
    );
    let flags = sh.var(flags_variable(PLAYSTATION))?;
    capture(assemble.args(flags.split(' ')).env("RUSTC_BOOTSTRAP", "1"))?;
    Ok([object, archive])
}

fn release_folder(sh: &Shell, triple: &str) -> Result<PathBuf> {
    let built = PathBuf::from(sh.var("CARGO_TARGET_DIR")?);
    Ok(built.join(triple).join("release"))
}

fn seal(sh: &Shell, inputs: &[PathBuf], object: &Path) -> Result<()> {
    let flags = [
        "--relocatable",
        "--strip-debug",
        "--undefined-glob=ossicle_*",
    ];
    let link = linker(sh)?.args(flags).args(inputs);
    capture(link.arg("-o").arg(object))?;
    let hide = objcopy(sh)?.args(["--wildcard", "--keep-global-symbol=ossicle_*"]);
    // Nothing unwinds, and Arm's tables for it would pull in libgcc's unwinder. Embedded bitcode
    // can crash GNU's tools, and a stack note makes them warn of an SDK's objects that have none.
    let unused = ["*.ARM.ex*", ".llvmbc", ".llvmcmd", ".note.GNU-stack"];
    let remove = unused.map(|name| format!("--remove-section={name}"));
    capture(hide.args(remove).arg(object)).map(drop)
}

fn linker(sh: &Shell) -> Result<Cmd<'_>> {
    Ok(llvm_tool(sh, "rust-lld")?.args(["-flavor", "gnu"]))
}

fn objcopy(sh: &Shell) -> Result<Cmd<'_>> {
    llvm_tool(sh, "rust-objcopy")
}

/// A program that comes with Rust and handles every target. Some need its shared LLVM.
fn llvm_tool<'a>(sh: &'a Shell, name: &str) -> Result<Cmd<'a>> {
    let libraries = PathBuf::from(cmd!(sh, "rustc --print sysroot").read()?).join("lib");
    let folder = libraries.join("rustlib").join(host()?).join("bin");
    let tool = sh.cmd(folder.join(name));
    Ok(tool.env("LD_LIBRARY_PATH", libraries))
}
