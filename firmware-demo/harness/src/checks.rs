//! What must hold of a run. Each check says what it found.

use crate::recording::{Pulse, Recording};
use crate::replay::Replay;
use anyhow::{Context, Result, ensure};
use puppet::servo::{CHANNELS, Channel, PERIOD_MICROS};
use puppet::{Event, FADE_MICROS};

type Check = fn(&Recording, &Replay) -> Result<String>;

pub const ALL: [Check; 6] = [clock, poses, display, servos, button, led];

/// The show begins within this time of power-on, and a frame takes less.
const SLACK_MILLIS: u32 = 250;
const MICROS_PER_DEGREE: f64 = 2000.0 / 180.0;

fn clock(recording: &Recording, _: &Replay) -> Result<String> {
    let micros: u32 = recording.frames.iter().map(|frame| frame.tick.micros).sum();
    let (played, powered) = (micros / 1000, recording.pins.script.end);
    ensure!(
        played <= powered && powered - played <= 2 * SLACK_MILLIS,
        "the firmware played {played} ms of motion in {powered} ms"
    );
    Ok(format!(
        "{} frames follow the clock for {played} ms",
        recording.frames.len()
    ))
}

fn poses(recording: &Recording, replay: &Replay) -> Result<String> {
    let logged = recording
        .messages
        .iter()
        .filter(|line| line.contains(", checksum "));
    let turns = replay.events.iter().filter_map(|(_, event)| match event {
        Event::Played { format, tally } => Some((*format, tally)),
        _ => None,
    });
    let mut formats = Vec::new();
    for (line, (format, tally)) in logged.zip(turns) {
        let checksum = format!("{:#010x}", tally.checksum);
        ensure!(tally.frame_count > 0, "{format} played nothing");
        ensure!(
            line.contains(format) && line.ends_with(&checksum),
            "the host's checksum for {format} is {checksum}, but the firmware logged: {line}"
        );
        formats.push(format);
    }
    let whole_turns = (recording.pins.script.end - SLACK_MILLIS) * 1000 / puppet::TURN_MICROS;
    ensure!(
        formats.len() >= whole_turns.max(1) as usize,
        "only {formats:?} logged a checksum"
    );
    Ok(format!(
        "the poses equal the host's for {}",
        formats.join(", ")
    ))
}

fn display(recording: &Recording, replay: &Replay) -> Result<String> {
    let shown = recording.screens.len();
    let differs = |&frame: &usize| recording.screens.get(frame) != replay.screens.get(frame);
    let wrong = (0..shown).find(differs);
    ensure!(
        wrong.is_none(),
        "frame {wrong:?} on the display differs from the host's"
    );

    let warnings = recording
        .messages
        .iter()
        .filter(|line| line.contains("no display"))
        .count();
    if recording.pins.script.unplug_display.is_some() {
        ensure!(
            warnings == 1,
            "the missing display was logged {warnings} times"
        );
        return Ok(format!("after {shown} frames the display is missed, once"));
    }
    ensure!(warnings == 0, "the firmware missed its display");
    // The last frame may have been on its way.
    let drawn = replay.screens.len();
    ensure!(
        shown + 1 >= drawn,
        "only {shown} of {drawn} frames reached the display"
    );
    Ok(format!("{shown} frames on the display equal the host's"))
}

fn servos(recording: &Recording, replay: &Replay) -> Result<String> {
    for (index, (channel, pulses)) in CHANNELS.iter().zip(&recording.pins.servos).enumerate() {
        let wanted = replay.pulses.iter().map(|pulses| pulses.0[index]).collect();
        within_limits(channel, pulses)
            .and_then(|()| follows_host(pulses, wanted))
            .with_context(|| format!("servo {index}"))?;
    }
    let count: usize = recording.pins.servos.iter().map(Vec::len).sum();
    Ok(format!(
        "{count} servo pulses equal the host's, within their range and speed"
    ))
}

/// Holds pulses to the table alone. Each may be rounded by half a microsecond.
fn within_limits(channel: &Channel, pulses: &[Pulse]) -> Result<()> {
    let width = |degrees: i16| {
        1500.0 + f64::from(channel.trim_micros) + f64::from(degrees) * MICROS_PER_DEGREE
    };
    let (low, high) = (width(*channel.range.start()), width(*channel.range.end()));
    let period = f64::from(PERIOD_MICROS);
    let longest_step = f64::from(channel.degrees_per_second) * MICROS_PER_DEGREE * period / 1e6;

    let (mut last_start, mut last_width) = (None, width(0).clamp(low, high));
    for &Pulse {
        start_micros: start,
        width_micros: now,
    } in pulses
    {
        let gap = last_start.map_or(period, |last| start - last);
        ensure!(
            (gap - period).abs() < 1.0,
            "a period of {gap} µs at {start} µs"
        );
        ensure!(
            (low - 1.0..=high + 1.0).contains(&now),
            "a pulse of {now} µs at {start} µs"
        );
        ensure!(
            (now - last_width).abs() <= longest_step + 1.0,
            "a jump from {last_width} µs to {now} µs at {start} µs"
        );
        (last_start, last_width) = (Some(start), now);
    }
    Ok(())
}

/// A pulse repeats until the next frame, and those of the last two frames may not have gone out.
fn follows_host(pulses: &[Pulse], mut wanted: Vec<u16>) -> Result<()> {
    let mut sent: Vec<_> = pulses
        .iter()
        .map(|pulse| pulse.width_micros.round() as u16)
        .collect();
    sent.dedup();
    wanted.dedup();
    ensure!(!sent.is_empty(), "there are no pulses");
    ensure!(
        wanted.starts_with(&sent) && sent.len() + 2 >= wanted.len(),
        "the pulses differ from the host's"
    );
    Ok(())
}

fn button(recording: &Recording, replay: &Replay) -> Result<String> {
    // A clip that only starts a turn follows `Played`, and not a frame.
    let changes = replay.events.windows(2).filter_map(|pair| match pair {
        [
            (_, Event::Frame { .. }),
            (micros, Event::Playing { format, clip }),
        ] => Some((micros / 1000, format!("{format}: playing {clip}"))),
        _ => None,
    });
    let changes: Vec<_> = changes.collect();
    let presses = &recording.pins.script.presses;
    ensure!(
        changes.len() == presses.len(),
        "{} presses gave {changes:?}",
        presses.len()
    );
    for ((millis, message), &press) in changes.iter().zip(presses) {
        let is_prompt = millis.abs_diff(press) <= SLACK_MILLIS + FADE_MICROS / 1000;
        ensure!(
            is_prompt,
            "the press at {press} ms took effect at {millis} ms"
        );
        let is_logged = recording
            .messages
            .iter()
            .any(|line| line.ends_with(message));
        ensure!(is_logged, "the firmware did not log `{message}`");
    }
    Ok(format!(
        "{} presses of a bouncing button change the clip once each",
        presses.len()
    ))
}

fn led(recording: &Recording, _: &Replay) -> Result<String> {
    let (blinks, seconds) = (recording.pins.led.len(), recording.pins.script.end / 1000);
    ensure!(
        blinks.abs_diff(seconds as usize) <= 1,
        "the LED blinked {blinks} times in {seconds} s"
    );
    Ok(format!("the LED blinks {blinks} times"))
}
