//! The part of the two rigs that has to be posed.

/// The bones that have to be posed to find some of the target's.
#[derive(Default)]
pub(super) struct Scope {
    pub(super) source: Vec<usize>,
    pub(super) target: Vec<usize>,
    /// Those of the target whose places in model space are needed.
    pub(super) located: Vec<usize>,
    /// Whether the hips are placed.
    pub(super) places_body: bool,
}

impl Scope {
    /// Lists each bone once, in the order of its [`ranks`].
    pub(super) fn sort(&mut self, source: &[usize], target: &[usize], located: &[usize]) {
        for (bones, ranks) in [(&mut self.source, source), (&mut self.target, target), (&mut self.located, located)] {
            bones.sort_unstable_by_key(|&bone| ranks[bone]);
            bones.dedup();
        }
    }
}

/// Returns each bone's place in an order of them all.
pub(super) fn ranks(order: impl ExactSizeIterator<Item = usize>) -> Vec<usize> {
    let mut ranks = vec![0; order.len()];
    for (rank, bone) in order.enumerate() {
        ranks[bone] = rank;
    }
    ranks
}
