//! The joints that pull on each vertex.

use super::primitive::Arrays;
use crate::Result;

/// A share that no one would see.
const NEGLIGIBLE: f32 = 1e-3;

/// Joints of a skin with their weights, heaviest first. Unused places have a weight of zero.
pub(super) type Shares = [(usize, f32); 4];

/// Each vertex's heaviest four joints, whose weights sum to one.
pub(super) struct Weights {
    pub(super) shares: Vec<Shares>,
    /// Whether any vertex had more.
    pub(super) is_cut: bool,
    /// How many vertices had none that was a number above zero.
    pub(super) unweighted: usize,
}

impl Weights {
    pub(super) const FIRST_JOINT: Shares = [(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)];

    pub(super) fn read(
        arrays: &mut Arrays<'_, '_>,
        count: usize,
        triangles: &[[u32; 3]],
    ) -> Result<Self> {
        let mut sets = Vec::new();
        for set in 0.. {
            let joints = arrays.any::<4>(&format!("JOINTS_{set}"), &["VEC4"])?;
            match joints.zip(arrays.any::<4>(&format!("WEIGHTS_{set}"), &["VEC4"])?) {
                Some(pair) => sets.push(pair),
                None => break,
            }
        }
        let (mut all, mut is_cut) = (Vec::new(), false);
        let mut heaviest = |vertex: usize| {
            let given = sets
                .iter()
                .flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]));
            all.clear();
            all.extend(
                given
                    .filter(|(_, weight)| weight.is_finite() && *weight > 0.0)
                    .map(|(joint, weight)| (joint as usize, f64::from(weight))),
            );
            all.sort_by_key(|&(joint, _)| joint);
            all.dedup_by(|later, earlier| {
                let is_same = later.0 == earlier.0;
                earlier.1 += if is_same { later.1 } else { 0.0 };
                is_same
            });
            all.sort_by(|a, b| b.1.total_cmp(&a.1));
            let sum: f64 = all.iter().take(4).map(|share| share.1).sum();
            let share = |place: usize| {
                all.get(place)
                    .map_or((0, 0.0), |&(joint, weight)| (joint, (weight / sum) as f32))
            };
            is_cut |= share(4).1 > NEGLIGIBLE;
            (sum > 0.0).then(|| std::array::from_fn(share))
        };
        let mut shares = Vec::from_iter((0..count).map(&mut heaviest));
        let unweighted = shares.iter().filter(|shares| shares.is_none()).count();
        for corners in triangles
            .iter()
            .chain(triangles.iter().rev())
            .filter(|_| unweighted > 0)
        {
            let neighbour = corners.iter().find_map(|&corner| shares[corner as usize]);
            for &corner in corners {
                shares[corner as usize] = shares[corner as usize].or(neighbour);
            }
        }

        Ok(Self {
            shares: shares
                .into_iter()
                .map(|shares| shares.unwrap_or(Self::FIRST_JOINT))
                .collect(),
            is_cut,
            unweighted,
        })
    }
}
