//! Has the linker say, when it fails, by which calls the panic handler is reached.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-bins=--why-live=*rust_begin_unwind*");
}
