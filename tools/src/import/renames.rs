//! What `--map` says, and how to choose among several claims to one name.

use crate::Result;
use crate::error::ImportFault;
use std::collections::HashMap;

/// The pairs of names, and which of them have found a use.
pub(super) struct Renames<'a> {
    pairs: &'a [(String, String)],
    is_used: Vec<bool>,
}

impl<'a> Renames<'a> {
    pub(super) fn new(pairs: &'a [(String, String)]) -> Self {
        let is_used = vec![false; pairs.len()];
        Self { pairs, is_used }
    }

    /// What `name` is paired with, among the things that `find` knows. Either order is understood.
    pub(super) fn resolve<T>(&mut self, name: &str, find: impl Fn(&str) -> Option<T>) -> Option<T> {
        let forwards = self.pairs.iter().map(|(a, b)| (a, b)).enumerate();
        let backwards = self.pairs.iter().map(|(a, b)| (b, a)).enumerate();
        let backwards = backwards.filter(|_| find(name).is_none());
        let (pair, found) = (forwards.chain(backwards))
            .filter(|(_, (edited, _))| *edited == name)
            .find_map(|(pair, (_, original))| Some((pair, find(original)?)))?;
        self.is_used[pair] = true;
        Some(found)
    }

    pub(super) fn check_all_used(&self) -> Result<()> {
        match self
            .pairs
            .iter()
            .zip(&self.is_used)
            .find(|(_, used)| !**used)
        {
            Some(((a, b), _)) => Err(ImportFault::UnusedMap(a.clone(), b.clone()).into()),
            None => Ok(()),
        }
    }
}

pub(super) fn numbered(names: &[String]) -> HashMap<&str, usize> {
    names.iter().map(String::as_str).zip(0..).collect()
}

/// The claimants that share the highest rank.
pub(super) fn surest<Rank: Ord + Copy>(claims: Vec<(Rank, usize)>) -> Vec<usize> {
    let highest = claims.iter().map(|&(rank, _)| rank).max();
    let surest = claims
        .into_iter()
        .filter(|&(rank, _)| Some(rank) == highest);
    surest.map(|(_, claimant)| claimant).collect()
}
