//! The search for the narrowest widths that keep one segment within the budget.
//!
//! It starts with widths that give every sub-track about the same harm, low enough for all to fit.
//! Then it takes bits away, least harmful first. Where a key then strays it is rounded another
//! way, which can cancel the errors of other bones; if no way will do, the bit is put back.

use super::gauge::Gauge;
use super::probe::Probes;
use super::window::Window;
use crate::acl::quantize::Quantizer;
use crate::acl::value::{self, Value};
use crate::acl::{RAW_WIDTH, Run};
use alloc::{collections::BinaryHeap, vec::Vec};
use core::cmp::Reverse;

/// How often the common harm is halved before every sub-track starts raw.
const HALVINGS: i32 = 12;
/// Taking a bit from a bone means placing all its descendants again. Bones with more than this
/// keep their starting widths, so that a long chain takes linear time.
const LARGEST_SUBTREE: usize = 128;
/// The width at which harm is measured. At others it is taken to follow the step.
const SAMPLE_WIDTH: u8 = 8;

/// The runs that store the samples `keys` of `window` within `budget`; raw ones if none do.
pub(super) fn search(
    window: &Window<'_>,
    quantizers: &[Quantizer],
    keys: &[usize],
    budget: f64,
) -> Vec<Run> {
    let mut search = Search {
        gauge: window.gauge,
        budget,
        tracks: quantizers
            .iter()
            .map(|&quantizer| Track::new(window, quantizer, keys))
            .collect(),
        probes: (0..keys.len())
            .map(|key| Probes::of_key(window, keys, key))
            .collect(),
    };
    let harms = (1..=HALVINGS).map(|halvings| libm::scalbn(budget, -halvings));
    // Values that happen to lie on the sample width's grid seem harmless at every width, so the
    // last resort is a harm that only raw keys meet.
    let mut harms = harms.chain([0.0, f64::NEG_INFINITY]);
    if harms.any(|harm| search.start_at(harm)) {
        search.narrow();
    }
    search.tracks.into_iter().map(|track| track.run).collect()
}

struct Search<'a> {
    gauge: &'a Gauge<'a>,
    budget: f64,
    tracks: Vec<Track>,
    /// For each key.
    probes: Vec<Probes<'a>>,
}

/// An animated sub-track and its coding so far.
struct Track {
    quantizer: Quantizer,
    values: Vec<Value>,
    run: Run,
    held_harm: f64,
    one_bit_harm: f64,
}

impl Search<'_> {
    /// Gives each track the narrowest width of at most `harm`, and tells whether the whole fits.
    fn start_at(&mut self, harm: f64) -> bool {
        for track in &mut self.tracks {
            let width = track
                .quantizer
                .widths()
                .find(|&width| track.harm(width) <= harm);
            track.run = track
                .quantizer
                .run(&track.values, width.unwrap_or(RAW_WIDTH));
        }
        let bones = self.gauge.rig.parents_first();
        // A deep rig fails many starts, nearly always on its first key, so the rest wait for that.
        self.probes.iter_mut().all(|probes| {
            for track in &self.tracks {
                probes.set(&track.quantizer, &track.run);
            }
            probes.place(bones, self.budget)
        })
    }

    fn narrow(&mut self) {
        let numbers = 0..self.tracks.len();
        let mut queue: BinaryHeap<_> = numbers
            .filter_map(|number| self.next_step(number))
            .collect();
        while let Some(Reverse((_, number, width))) = queue.pop() {
            if self.try_width(number, width) {
                queue.extend(self.next_step(number));
            }
        }
    }

    /// A track's next narrower width, ordered by its harm.
    fn next_step(&self, number: usize) -> Option<Reverse<(u64, usize, u8)>> {
        let track = &self.tracks[number];
        let subtree_len = self.gauge.subtree(track.quantizer.bone).len();
        let width = track
            .quantizer
            .widths()
            .rfind(|&width| width < track.run.slot.width)?;
        // An error high in the hierarchy uses up the budget of every bone below.
        let harm = track.harm(width) * libm::sqrt(subtree_len as f64);
        // The bits of positive floats are in the order of their values.
        (subtree_len <= LARGEST_SUBTREE).then_some(Reverse((harm.to_bits(), number, width)))
    }

    /// Changes a track's width if every probe stays within the budget.
    fn try_width(&mut self, number: usize, width: u8) -> bool {
        let track = &mut self.tracks[number];
        let subtree = self.gauge.subtree(track.quantizer.bone);
        let play = |probes: &mut Probes<'_>, run: &Run| {
            probes.set(&track.quantizer, run);
            probes.place(subtree, self.budget)
        };
        let mut run = track.quantizer.run(&track.values, width);
        for (key, &value) in track.values.iter().enumerate() {
            let probes = &mut self.probes[key];
            let fits = play(probes, &run)
                || track.quantizer.roundings(run.slot, value).any(|rounding| {
                    run.keys[key] = rounding;
                    play(probes, &run)
                });
            if !fits {
                for probes in &mut self.probes[..=key] {
                    play(probes, &track.run);
                }
                return false;
            }
        }
        track.run = run;
        true
    }
}

impl Track {
    fn new(window: &Window<'_>, quantizer: Quantizer, keys: &[usize]) -> Self {
        let Quantizer { bone, kind, .. } = quantizer;
        let value = |&sample: &usize| value::get(&window.poses[sample][bone], kind);
        let values: Vec<_> = keys.iter().map(value).collect();
        let leverage = window.gauge.leverage[bone][kind as usize];
        let harm = |width| leverage * quantizer.error(&quantizer.run(&values, width), &values);
        let (held_harm, one_bit_harm) = (harm(0), harm(SAMPLE_WIDTH) * step_count(SAMPLE_WIDTH));
        Self {
            quantizer,
            values,
            run: Run::default(),
            held_harm,
            one_bit_harm,
        }
    }

    /// About how far this track alone moves a point at `width`.
    fn harm(&self, width: u8) -> f64 {
        match width {
            0 => self.held_harm,
            _ => self.one_bit_harm / step_count(width),
        }
    }
}

fn step_count(width: u8) -> f64 {
    ((1u64 << width) - 1) as f64
}
