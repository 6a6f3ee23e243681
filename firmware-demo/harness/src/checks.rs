//! What must hold of a run. Each check says what it found.

use crate::recording::{Display, Fault, Pulse, Recording, Script};
use crate::replay::Replay;
use anyhow::{Context, Result, ensure};
use puppet::Event;
use servos::{Channel, PERIOD_MICROS};

type Check = fn(&Recording, &Replay) -> Result<String>;

pub const ALL: [Check; 8] = [clock, display, bus, cost, ram, servos, button, led];

/// The start after power-on and one frame take less than this.
const SLACK_MILLIS: u32 = 450;
const CYCLES_PER_MICRO: f64 = 125.0;

fn clock(recording: &Recording, _: &Replay) -> Result<String> {
    let micros: u32 = recording.ticks.iter().map(|tick| tick.micros).sum();
    let (played, powered) = (micros / 1000, recording.pins.script.end);
    ensure!(
        played <= powered && powered - played <= SLACK_MILLIS,
        "the firmware played {played} ms of motion in {powered} ms"
    );
    Ok(format!(
        "{} frames follow the clock for {played} ms",
        recording.ticks.len()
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
    let due = match recording.pins.script {
        Script {
            display: Some(Display::Ssd1306),
            fault: Some(_),
            ..
        } => 1,
        // The last frame may have been on its way.
        _ => replay.screens.len().saturating_sub(1),
    };
    ensure!(
        shown >= due,
        "only {shown} of {due} frames reached the display"
    );
    Ok(format!("{shown} frames on the display equal the host's"))
}

fn bus(recording: &Recording, _: &Replay) -> Result<String> {
    let due: &[&str] = match recording.pins.script {
        Script {
            fault: Some((Fault::StuckBus, _)),
            ..
        } => &["the I2C bus is stuck"],
        Script {
            display: Some(Display::Ssd1306),
            fault: None,
            ..
        } => &[],
        _ => &["no I2C device answers"],
    };
    let logged = Vec::from_iter(
        recording
            .messages
            .iter()
            .filter(|line| line.contains("I2C")),
    );
    let is_due =
        logged.len() == due.len() && logged.iter().zip(due).all(|(line, due)| line.contains(due));
    ensure!(is_due, "the firmware logged {logged:?} in place of {due:?}");
    Ok(format!("of the I2C bus, the log says {due:?}"))
}

/// The cost that the caption shows is the next tick's. Bringing a character on counts in it too.
fn cost(recording: &Recording, _: &Replay) -> Result<String> {
    let pairs = recording
        .pins
        .costs
        .iter()
        .zip(recording.ticks.iter().skip(1));
    let mut worst = 0.0_f64;
    for (frame, (cost, tick)) in pairs.enumerate() {
        let (counted, told) = (cost.cycles / CYCLES_PER_MICRO, f64::from(tick.cost_micros));
        ensure!(
            (-10.0..2000.0).contains(&(told - counted)),
            "frame {frame} took {counted} µs, and not {told}"
        );
        worst = worst.max(counted);
    }
    Ok(format!(
        "the firmware times its frames as the emulator does: at most {worst:.0} µs"
    ))
}

fn ram(recording: &Recording, _: &Replay) -> Result<String> {
    let shares = recording
        .pins
        .costs
        .iter()
        .map(|cost| cost.flash_code_cycles / cost.work_cycles);
    let percent = 100.0 * shares.fold(0.0, f64::max);
    ensure!(
        percent < 2.0,
        "{percent:.1}% of a frame's work ran from flash"
    );
    Ok(format!(
        "at most {percent:.1}% of a frame's work runs from flash"
    ))
}

fn servos(recording: &Recording, replay: &Replay) -> Result<String> {
    for (index, (servo, pulses)) in cast::SERVOS.iter().zip(&recording.pins.servos).enumerate() {
        let wanted = replay.pulses.iter().map(|pulses| pulses[index].0).collect();
        within_limits(servo.channel(), pulses)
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
    let [shortest, longest] =
        [channel.pulse_micros.start(), channel.pulse_micros.end()].map(|&it| f64::from(it));
    let per_degree = (longest - shortest) / f64::from(channel.travel_degrees);
    let width = |degrees: i16| {
        shortest.midpoint(longest)
            + f64::from(channel.trim_micros)
            + f64::from(degrees) * per_degree
    };
    let (low, high) = (width(*channel.range.start()), width(*channel.range.end()));
    let period = f64::from(PERIOD_MICROS);
    let longest_step = f64::from(channel.degrees_per_second) * per_degree * period / 1e6;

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
    let changes = replay
        .events
        .iter()
        .filter_map(|(micros, event)| match event {
            Event::Fading { clip } => Some((micros / 1000, format!("fading to {clip}"))),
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
        let is_prompt = millis.abs_diff(press) <= SLACK_MILLIS;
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
