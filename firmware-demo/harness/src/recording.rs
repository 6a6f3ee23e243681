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
    pub ticks: Vec<Tick>,
    /// What the display showed after each frame.
    pub screens: Vec<Screen>,
}

#[derive(Deserialize)]
pub struct Pins {
    pub script: Script,
    pub servos: Vec<Vec<Pulse>>,
    pub led: Vec<Pulse>,
    pub costs: Vec<Cost>,
}

/// What was done to the board, in milliseconds from power-on.
#[derive(Deserialize)]
pub struct Script {
    pub end: u32,
    pub presses: Vec<u32>,
    pub display: Option<Display>,
    pub fault: Option<(Fault, u32)>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub enum Display {
    St7789,
    Ssd1306,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub enum Fault {
    Unplugged,
    StuckBus,
}

/// One frame that reached the display, by the emulator's count.
#[derive(Deserialize)]
pub struct Cost {
    pub cycles: f64,
    pub work_cycles: f64,
    pub flash_code_cycles: f64,
}

#[derive(Deserialize)]
pub struct Pulse {
    pub start_micros: f64,
    pub width_micros: f64,
}

impl Recording {
    pub fn read(folder: &Path) -> Result<Self> {
        let (mut messages, mut ticks) = (Vec::new(), Vec::new());
        for line in fs::read_to_string(folder.join("log.txt"))?.lines() {
            match line.strip_prefix("DEBUG frame ") {
                Some(fields) => ticks.push(parse_tick(fields).with_context(|| line.to_owned())?),
                None => messages.push(line.to_owned()),
            }
        }
        let pins: Pins = serde_json::from_slice(&fs::read(folder.join("recording.json"))?)?;
        let memory = fs::read(folder.join("frames.bin"))?;
        let screens = match pins.script.display {
            Some(Display::St7789) => memory.as_chunks().0.iter().map(Screen::of_st7789).collect(),
            _ => memory
                .as_chunks()
                .0
                .iter()
                .map(Screen::of_ssd1306)
                .collect(),
        };
        Ok(Self {
            pins,
            messages,
            ticks,
            screens,
        })
    }
}

fn parse_tick(fields: &str) -> Option<Tick> {
    let mut fields = fields.split(' ');
    Some(Tick {
        micros: fields.next()?.parse().ok()?,
        cost_micros: fields.next()?.parse().ok()?,
        is_button_down: fields.next()?.parse().ok()?,
    })
}
