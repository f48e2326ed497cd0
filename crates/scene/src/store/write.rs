use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::Store;
use super::locals::are_finite;
use crate::{Error, Local, NodeId, Transform};

impl Store {
    #[inline]
    pub(crate) fn set_local(&mut self, place: usize, local: &Local) -> Result<(), Error> {
        local.check()?;
        self.invalidate(place);
        self.locals.set(place, local);
        Ok(())
    }

    /// The slices must be of one length.
    pub(crate) fn set_locals(&mut self, nodes: &[NodeId], locals: &[Transform]) -> Result<(), Error> {
        dispatch!(self.level, simd => self.set_runs(simd, nodes, locals))
    }

    #[inline(always)]
    fn set_runs<S: Simd>(&mut self, simd: S, nodes: &[NodeId], locals: &[Transform]) -> Result<(), Error> {
        let mut run = self.first_run(nodes)?;
        for &node in &nodes[run.len()..] {
            self.place(node)?;
        }
        if !are_finite(simd, locals) {
            return Err(Error::NotFinite);
        }
        let mut written = 0;
        while !run.is_empty() {
            self.invalidate_run(run.clone());
            self.locals.set_run(simd, run.start, &locals[written..][..run.len()]);
            written += run.len();
            run = self.first_run(&nodes[written..])?;
        }
        Ok(())
    }

    /// Returns the places of the first nodes, as far as they follow one another.
    #[inline(always)]
    fn first_run(&self, nodes: &[NodeId]) -> Result<Range<usize>, Error> {
        let Some(&first) = nodes.first() else { return Ok(0..0) };
        let start = self.place(first)?;
        Ok(start..start + NodeId::common_prefix(nodes, &self.ids[start..]))
    }
}
