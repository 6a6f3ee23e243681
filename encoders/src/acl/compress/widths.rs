//! The search for the narrowest widths that keep one segment within the budget.
//!
//! It starts with widths that give every sub-track about the same harm, low enough for all to fit.
//! Then it takes bits away, least harmful first. Where a key then strays it is rounded another
//! way, which can cancel the errors of other bones; if no way will do, the bit is put back.
//!
//! A clip of one segment is short enough for slower rounds, in which the keys of the bones
//! below are rounded again too, and the clip range is shifted.

use super::metric::ErrorMetric;
use super::probe::Probes;
use super::window::Window;
use crate::acl::quantize::Quantizer;
use crate::acl::value::{self, Value};
use crate::acl::{RAW_WIDTH, Run};
use alloc::{collections::BinaryHeap, vec::Vec};
use core::cmp::Reverse;
use ossicle::acl::Kind;

/// How often the common harm is halved before every sub-track starts raw.
const HALVINGS: i32 = 12;
/// Taking a bit from a bone means placing all its descendants again. Bones with more than this
/// keep their starting widths, so that a long chain takes linear time.
const LARGEST_SUBTREE: usize = 128;
/// Each tries other clip ranges than the one before.
const SLOW_ROUNDS: usize = 2;
/// How many rotations below a bone may be rounded again to make up for it.
const MOST_HELPERS: usize = 4;
/// How many clip ranges are tried for a width: over all tracks, and at most for one.
const RANGE_TRIALS: usize = 4096;
const MOST_RANGE_TRIALS: usize = 128;
/// Helpers take long, so only one trial in this many has them.
const HELPED_TRIALS: usize = 16;
/// The width at which harm is measured. At others it is taken to follow the step.
const SAMPLE_WIDTH: u8 = 8;

/// The runs that store the samples `keys` of `window` within `budget`; raw ones if none do. They
/// come with their quantisers, which differ from those given only if the window is the whole clip.
pub(super) fn search(
    window: &Window<'_>,
    quantizers: &[Quantizer],
    keys: &[usize],
    budget: f64,
) -> (Vec<Run>, Vec<Quantizer>) {
    let mut search = Search {
        metric: window.metric,
        budget,
        shifts: 0,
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
        search.narrow(|search, number, width| {
            search.try_width(number, search.tracks[number].quantizer, width, 0)
        });
        if window.is_whole_clip {
            (0..SLOW_ROUNDS).for_each(|_| search.narrow(Search::try_ranges));
        }
    }
    search
        .tracks
        .into_iter()
        .map(|track| (track.run, track.quantizer))
        .unzip()
}

struct Search<'a> {
    metric: &'a ErrorMetric<'a>,
    budget: f64,
    tracks: Vec<Track>,
    /// For each key.
    probes: Vec<Probes<'a>>,
    /// How many clip ranges have been tried.
    shifts: u32,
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
        let bones = self.metric.rig.parents_first();
        // A deep rig fails many starts, nearly always on its first key, so the rest wait for that.
        self.probes.iter_mut().all(|probes| {
            for track in &self.tracks {
                probes.set(&track.quantizer, &track.run);
            }
            probes.place(bones, self.budget)
        })
    }

    fn narrow(&mut self, try_width: fn(&mut Self, usize, u8) -> bool) {
        let numbers = 0..self.tracks.len();
        let mut queue: BinaryHeap<_> = numbers
            .filter_map(|number| self.next_step(number))
            .collect();
        while let Some(Reverse((_, number, width))) = queue.pop() {
            if try_width(self, number, width) {
                queue.extend(self.next_step(number));
            }
        }
    }

    /// A track's next narrower width, ordered by its harm.
    fn next_step(&self, number: usize) -> Option<Reverse<(u64, usize, u8)>> {
        let track = &self.tracks[number];
        let subtree_len = self.metric.subtree(track.quantizer.bone).len();
        let width = track
            .quantizer
            .widths()
            .rfind(|&width| width < track.run.slot.width)?;
        // An error high in the hierarchy uses up the budget of every bone below.
        let harm = track.harm(width) * libm::sqrt(subtree_len as f64);
        // The bits of positive floats are in the order of their values.
        (subtree_len <= LARGEST_SUBTREE).then_some(Reverse((harm.to_bits(), number, width)))
    }

    /// As [`try_width`](Self::try_width), with helpers and with other clip ranges.
    fn try_ranges(&mut self, number: usize, width: u8) -> bool {
        let old = self.tracks[number].quantizer;
        let trials = (RANGE_TRIALS / self.tracks.len()).min(MOST_RANGE_TRIALS);
        self.try_width(number, old, width, MOST_HELPERS)
            || (1..trials).any(|trial| {
                self.shifts += 1;
                let helper_count = if trial % HELPED_TRIALS == 0 {
                    MOST_HELPERS
                } else {
                    0
                };
                self.try_width(number, old.shifted(width, self.shifts), width, helper_count)
            })
    }

    /// Changes a track's width if every probe stays within the budget, with the keys of as many as
    /// `helper_count` tracks below it rounded to suit.
    fn try_width(
        &mut self,
        number: usize,
        quantizer: Quantizer,
        width: u8,
        helper_count: usize,
    ) -> bool {
        let metric = self.metric;
        let subtree = metric.subtree(self.tracks[number].quantizer.bone);
        let rotation_of = |&bone: &usize| {
            let place = |track: &Track| (track.quantizer.kind as usize, track.quantizer.bone);
            (self
                .tracks
                .binary_search_by_key(&(Kind::Rotation as usize, bone), place))
            .ok()
        };
        let helpers = subtree[1..]
            .iter()
            .filter_map(rotation_of)
            .take(helper_count);
        let involved = Vec::from_iter([number].into_iter().chain(helpers));
        let old_runs = Vec::from_iter(involved.iter().map(|&it| self.tracks[it].run.clone()));
        let track = &mut self.tracks[number];
        let old_quantizer = core::mem::replace(&mut track.quantizer, quantizer);
        track.run = quantizer.run(&track.values, width);

        let key_count = self.probes.len();
        let mut fits = |key| {
            self.play(key, &involved, subtree)
                || self.round_again(key, number, |search| search.play(key, &[number], subtree))
                || self.round_again(key, number, |search| {
                    involved[1..].iter().any(|&helper| {
                        search
                            .round_again(key, helper, |it| it.play(key, &[number, helper], subtree))
                    })
                })
        };
        let Some(failed) = (0..key_count).find(|&key| !fits(key)) else {
            return true;
        };
        self.tracks[number].quantizer = old_quantizer;
        for (&number, run) in involved.iter().zip(old_runs) {
            self.tracks[number].run = run;
        }
        for key in 0..=failed {
            self.play(key, &involved, subtree);
        }
        false
    }

    /// Tries each rounding of one key of a track until it `fits`, or else leaves it as it was.
    fn round_again(
        &mut self,
        key: usize,
        number: usize,
        mut fits: impl FnMut(&mut Self) -> bool,
    ) -> bool {
        let Track {
            quantizer,
            values,
            run,
            ..
        } = &self.tracks[number];
        let (quantizer, Some(&old)) = (*quantizer, run.keys.get(key)) else {
            return false;
        };
        for rounding in quantizer.roundings(run.slot, values[key]) {
            self.tracks[number].run.keys[key] = rounding;
            if fits(self) {
                return true;
            }
        }
        self.tracks[number].run.keys[key] = old;
        self.probes[key].set(&quantizer, &self.tracks[number].run);
        false
    }

    /// Whether the probes of `key` are within the budget, once the tracks `changed` move `subtree`.
    fn play(&mut self, key: usize, changed: &[usize], subtree: &[usize]) -> bool {
        for track in changed.iter().map(|&number| &self.tracks[number]) {
            self.probes[key].set(&track.quantizer, &track.run);
        }
        self.probes[key].place(subtree, self.budget)
    }
}

impl Track {
    fn new(window: &Window<'_>, quantizer: Quantizer, keys: &[usize]) -> Self {
        let Quantizer { bone, kind, .. } = quantizer;
        let value = |&sample: &usize| value::get(&window.poses[sample][bone], kind);
        let values: Vec<_> = keys.iter().map(value).collect();
        let leverage = window.metric.leverage[bone][kind as usize];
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
