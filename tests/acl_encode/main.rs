//! Writing ACL: the exact writer, the compressor and the editor.

mod common;
mod compress;
mod edit;
mod rewrite;
