//! What `xtask/emulator/pico.cjs` saw.

use crate::screen::Screen;
use anyhow::{Context, Result};
use puppet::Tick;
use serde::Deserialize;
use std::fs;
use std::path::Path;

pub struct Recording {
    pub pins: Pins,
    /// The log, without the frames.
    pub messages: Vec<String>,
    pub frames: Vec<Frame>,
    /// What the display showed after each frame.
    pub screens: Vec<Screen>,
}

#[derive(Deserialize)]
pub struct Pins {
    pub script: Script,
    pub servos: Vec<Vec<Pulse>>,
    pub led: Vec<Pulse>,
}

/// What was done to the board, in milliseconds from power-on.
#[derive(Deserialize)]
pub struct Script {
    pub end: u32,
    pub presses: Vec<u32>,
    pub unplug_display: Option<u32>,
}

#[derive(Deserialize)]
pub struct Pulse {
    pub start_micros: f64,
    pub width_micros: f64,
}

/// All that the host cannot know about a frame.
#[derive(Clone, Copy)]
pub struct Frame {
    pub tick: Tick,
    pub cycles: u32,
}

impl Recording {
    pub fn read(folder: &Path) -> Result<Self> {
        let (mut messages, mut frames) = (Vec::new(), Vec::new());
        for line in fs::read_to_string(folder.join("log.txt"))?.lines() {
            match line.strip_prefix("DEBUG frame ") {
                Some(fields) => frames.push(Frame::parse(fields).with_context(|| line.to_owned())?),
                None => messages.push(line.to_owned()),
            }
        }
        let memory = fs::read(folder.join("frames.bin"))?;
        Ok(Self {
            pins: serde_json::from_slice(&fs::read(folder.join("recording.json"))?)?,
            messages,
            frames,
            screens: memory.as_chunks().0.iter().copied().map(Screen).collect(),
        })
    }
}

impl Frame {
    fn parse(fields: &str) -> Option<Self> {
        let mut fields = fields.split(' ');
        let tick = Tick {
            micros: fields.next()?.parse().ok()?,
            is_button_down: fields.next()?.parse().ok()?,
        };
        let cycles = fields.next()?.parse().ok()?;
        Some(Self { tick, cycles })
    }
}
