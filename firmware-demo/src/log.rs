//! What the show tells, through defmt.

use puppet::Event;

pub fn tell(event: Event) {
    match event {
        Event::Frame { tick, cycles } => {
            defmt::debug!(
                "frame {=u32} {=bool} {=u32}",
                tick.micros,
                tick.is_button_down,
                cycles
            );
        }
        Event::Playing { format, clip } => defmt::info!("{=str}: playing {=str}", format, clip),
        Event::Skipped {
            format,
            clip,
            error,
        } => {
            defmt::error!("{=str}: skipped {=str}: {}", format, clip, error);
        }
        Event::Played { format, tally } => defmt::info!(
            "{=str}: {=u32} frames, {=u32} cycles each, checksum {=u32:#010x}",
            format,
            tally.frame_count,
            tally.mean_cycles(),
            tally.checksum,
        ),
    }
}
