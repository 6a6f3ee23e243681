//! The `x8an` suite.

use crate::harness::Bench;
use anyhow::{Result, bail};

pub fn measure(_bench: &mut Bench) -> Result<()> {
    bail!("not written yet")
}
