//! A hierarchical loose grid, which finds the objects near a point of the screen.
//!
//! There are grids of 128, 64, ... 1 cells a side. An object is listed once: in the finest grid where it reaches at
//! most into the next cell, under its top left corner. So a move costs one relinking whatever the object's size,
//! and a point is looked up in four cells of each grid that is in use.

use crate::Rect;
use crate::glam::{Vec2, Vec4};
use crate::id::Key;

const LEVELS: usize = 8;
const FINEST_SIDE: usize = 1 << (LEVELS - 1);

/// The place of a node's entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slot(u32);

/// Ends every list. Its entry holds no point and leads to itself, so it can be read like any other.
const END: Slot = Slot(0);

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// Just under the least x and y, and the greatest negated, so that one comparison tests a point.
    limits: Vec4,
    key: Key,
    next: Slot,
    cell: u16,
    level: u8,
}

impl Entry {
    fn unlisted(key: Key) -> Self {
        Self { limits: Vec4::INFINITY, key, next: END, cell: u16::MAX, level: 0 }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    /// The first entry of each cell.
    cells: Vec<Slot>,
    entries: Vec<Entry>,
    /// The entry before each entry. Kept apart, since a look-up has no need of it.
    previous: Vec<Slot>,
    free: Vec<Slot>,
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
    pub(crate) fn new() -> Self {
        Self {
            cells: vec![END; cell_index(0, 0, FINEST_SIDE)],
            entries: vec![Entry::unlisted(Key::default())],
            previous: vec![END],
            free: Vec::new(),
            population: [0; LEVELS],
            cells_per_pixel: 1.0,
        }
    }

    /// Every entry has to be listed again after this.
    pub(crate) fn set_screen(&mut self, size: Vec2) {
        self.cells_per_pixel = FINEST_SIDE as f32 / size.max_element().max(1.0);
    }

    /// Gives a node an entry, not listed yet.
    pub(crate) fn add(&mut self, key: Key) -> Slot {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.entries.push(Entry::unlisted(key));
            self.previous.push(END);
            Slot(self.entries.len() as u32 - 1)
        });
        self.entry(slot).key = key;
        slot
    }

    pub(crate) fn remove(&mut self, slot: Slot) {
        self.unlist(slot);
        self.free.push(slot);
    }

    /// Lists an entry under bounds that are not empty.
    #[inline]
    pub(crate) fn list(&mut self, slot: Slot, bounds: Rect) {
        let ([left, top], [right, bottom]) = (self.finest_cell(bounds.min), self.finest_cell(bounds.max));
        let level = (right - left).max(bottom - top).next_power_of_two().trailing_zeros() as usize;
        let cell = cell_index(level, left >> level, top >> level);
        self.unlist(slot);
        let next = std::mem::replace(&mut self.cells[cell], slot);
        self.previous[next.0 as usize] = slot;
        self.previous[slot.0 as usize] = END;
        let limits = Vec4::from((bounds.min.map(f32::next_down), -bounds.max));
        let entry = self.entry(slot);
        *entry = Entry { limits, key: entry.key, next, cell: cell as u16, level: level as u8 };
        self.population[level] += 1;
    }

    #[inline]
    pub(crate) fn unlist(&mut self, slot: Slot) {
        let (Entry { key, next, cell, level, .. }, previous) = (*self.entry(slot), self.previous[slot.0 as usize]);
        *self.entry(slot) = Entry::unlisted(key);
        let Some(first) = self.cells.get_mut(usize::from(cell)) else { return };
        *(if previous == END { first } else { &mut self.entries[previous.0 as usize].next }) = next;
        self.previous[next.0 as usize] = previous;
        self.population[usize::from(level)] -= 1;
    }

    /// Calls `visit` with each node whose bounds hold `point`, in no particular order.
    #[inline]
    pub(crate) fn for_each_at(&self, point: Vec2, mut visit: impl FnMut(Key)) {
        let (finest, probe) = (self.finest_cell(point), Vec4::from((point, -point)));
        // Every key is written here, and kept only if it is counted: there is no branch to mispredict.
        let (mut found, mut count) = ([Key::default(); 16], 0);
        for level in (0..LEVELS).filter(|&level| self.population[level] > 0) {
            let [x, y] = finest.map(|coordinate| coordinate >> level);
            // Walking the four lists in step overlaps their waits for memory, and leaves one end to mispredict.
            let mut cursors = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(left, up)| {
                if x >= left && y >= up { self.cells[cell_index(level, x - left, y - up)] } else { END }
            });
            while cursors != [END; 4] {
                for cursor in &mut cursors {
                    let entry = &self.entries[cursor.0 as usize];
                    found[count] = entry.key;
                    count += usize::from(entry.limits.cmplt(probe).all());
                    *cursor = entry.next;
                }
                if count + cursors.len() > found.len() {
                    found[..std::mem::take(&mut count)].iter().copied().for_each(&mut visit);
                }
            }
        }
        found[..count].iter().copied().for_each(visit);
    }

    #[inline]
    fn entry(&mut self, slot: Slot) -> &mut Entry {
        &mut self.entries[slot.0 as usize]
    }

    #[inline]
    fn finest_cell(&self, point: Vec2) -> [usize; 2] {
        (point * self.cells_per_pixel).to_array().map(|coordinate| (coordinate as u32 as usize).min(FINEST_SIDE - 1))
    }
}
