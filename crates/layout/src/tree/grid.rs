//! Finds the objects near a point of the screen.
//!
//! There are grids of 128, 64, ... 1 cells a side. An object is listed once: in the finest grid where it reaches at
//! most into the next cell, under its top left corner. So a move costs one relinking whatever the object's size,
//! and a point is looked up in four cells of each grid that is in use.

use slotmap::SecondaryMap;

use super::Key;
use crate::Rect;
use crate::glam::Vec2;

const LEVELS: usize = 8;
const FINEST_SIDE: usize = 1 << (LEVELS - 1);

#[derive(Clone, Copy, Debug)]
struct Entry {
    bounds: Rect,
    previous: Option<Key>,
    next: Option<Key>,
    cell: u16,
    level: u8,
}

#[derive(Clone, Debug)]
pub(super) struct Grid {
    /// The first entry of each cell.
    cells: Vec<Option<Key>>,
    entries: SecondaryMap<Key, Entry>,
    population: [u32; LEVELS],
    cells_per_pixel: f32,
}

/// Returns the index of a cell, counting the coarsest grid first.
#[inline]
fn cell_index(level: usize, x: usize, y: usize) -> usize {
    let side = FINEST_SIDE >> level;
    // The coarser grids have 1 + 4 + 16 + ... cells.
    (side * side - 1) / 3 + y * side + x
}

impl Grid {
    pub(super) fn new() -> Self {
        let cells = vec![None; cell_index(0, 0, FINEST_SIDE)];
        Self { cells, entries: SecondaryMap::new(), population: [0; LEVELS], cells_per_pixel: 1.0 }
    }

    /// Every entry has to be placed again after this.
    pub(super) fn set_screen(&mut self, size: Vec2) {
        self.cells_per_pixel = FINEST_SIDE as f32 / size.max_element().max(1.0);
    }

    /// Lists a node under bounds that are not empty.
    #[inline]
    pub(super) fn place(&mut self, key: Key, bounds: Rect) {
        let ([left, top], [right, bottom]) = (self.finest_cell(bounds.min), self.finest_cell(bounds.max));
        let level = (right - left).max(bottom - top).next_power_of_two().trailing_zeros() as usize;
        let cell = cell_index(level, left >> level, top >> level);
        if let Some(entry) = self.entries.get_mut(key).filter(|entry| usize::from(entry.cell) == cell) {
            entry.bounds = bounds;
            return;
        }
        self.remove(key);
        let next = self.cells[cell].replace(key);
        if let Some(next) = next {
            self.entries[next].previous = Some(key);
        }
        self.entries.insert(key, Entry { bounds, previous: None, next, cell: cell as u16, level: level as u8 });
        self.population[level] += 1;
    }

    pub(super) fn remove(&mut self, key: Key) {
        let Some(entry) = self.entries.remove(key) else { return };
        match entry.previous {
            Some(previous) => self.entries[previous].next = entry.next,
            None => self.cells[usize::from(entry.cell)] = entry.next,
        }
        if let Some(next) = entry.next {
            self.entries[next].previous = entry.previous;
        }
        self.population[usize::from(entry.level)] -= 1;
    }

    /// Calls `visit` with each node whose bounds hold `point`, in no particular order.
    #[inline]
    pub(super) fn for_each_at(&self, point: Vec2, mut visit: impl FnMut(Key)) {
        let finest = self.finest_cell(point);
        for level in (0..LEVELS).filter(|&level| self.population[level] > 0) {
            let [x, y] = finest.map(|coordinate| coordinate >> level);
            for row in y.saturating_sub(1)..y + 1 {
                for mut link in
                    self.cells[cell_index(level, x.saturating_sub(1), row)..=cell_index(level, x, row)].iter()
                {
                    while let Some(key) = *link {
                        let entry = &self.entries[key];
                        if entry.bounds.contains(point) {
                            visit(key);
                        }
                        link = &entry.next;
                    }
                }
            }
        }
    }

    #[inline]
    fn finest_cell(&self, point: Vec2) -> [usize; 2] {
        (point * self.cells_per_pixel).to_array().map(|coordinate| (coordinate as u32 as usize).min(FINEST_SIDE - 1))
    }
}
