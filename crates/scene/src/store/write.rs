use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::locals::{Packed, are_finite};
use super::{Store, touch};
use crate::{Error, Local, NodeId, Transform};

/// Fewer neighbours than this are written as scattered nodes are.
const SHORTEST_RUN: usize = 8;

impl Store {
    #[inline]
    pub(crate) fn set_local(&mut self, place: usize, local: &Local) -> Result<(), Error> {
        local.check()?;
        self.invalidate(place);
        self.locals[place] = Packed::new(local);
        Ok(())
    }

    /// The slices must be of one length.
    pub(crate) fn set_locals(&mut self, nodes: &[NodeId], locals: &[Transform]) -> Result<(), Error> {
        dispatch!(self.level, simd => self.set_runs(simd, nodes, locals))
    }

    #[inline(always)]
    fn set_runs<S: Simd>(&mut self, simd: S, nodes: &[NodeId], locals: &[Transform]) -> Result<(), Error> {
        let run = self.first_run(nodes)?;
        let mut rest = (&nodes[run.len()..], &locals[run.len()..]);
        rest.0.iter().try_for_each(|&node| self.place(node).map(drop))?;
        if !are_finite(simd, locals) {
            return Err(Error::NotFinite);
        }
        self.set_run(run, locals);
        while !rest.0.is_empty() {
            let run = self.first_run(rest.0)?;
            let count = if run.len() >= SHORTEST_RUN {
                self.set_run(run.clone(), rest.1);
                run.len()
            } else {
                self.set_scattered(rest.0, rest.1)?
            };
            rest = (&rest.0[count..], &rest.1[count..]);
        }
        Ok(())
    }

    #[inline(always)]
    fn set_run(&mut self, run: Range<usize>, locals: &[Transform]) {
        self.invalidate_run(run.clone());
        for (packed, local) in self.locals[run].iter_mut().zip(locals) {
            *packed = Packed::from_transform(local);
        }
    }

    /// Writes the first few nodes, and returns how many.
    fn set_scattered(&mut self, nodes: &[NodeId], locals: &[Transform]) -> Result<usize, Error> {
        let mut places = [0; 32];
        let places = &mut places[..nodes.len().min(32)];
        for (place, &node) in places.iter_mut().zip(nodes) {
            *place = self.place(node)?;
        }
        touch(places.iter().map(|&place| self.locals[place].ends() ^ self.tree.reaches[place]));
        for (&place, local) in places.iter().zip(locals) {
            self.invalidate(place);
            self.locals[place] = Packed::from_transform(local);
        }
        Ok(places.len())
    }

    /// Returns the places of the first nodes, as far as they follow one another.
    #[inline(always)]
    fn first_run(&self, nodes: &[NodeId]) -> Result<Range<usize>, Error> {
        let Some(&first) = nodes.first() else { return Ok(0..0) };
        let start = self.place(first)?;
        Ok(start..start + NodeId::common_prefix(nodes, &self.ids[start..]))
    }
}
