//! The rows of a list. Only those in sight exist, and one that leaves the sight is used again for one that enters.
//!
//! A row that has the focus or is pressed stays wherever it is scrolled to, and so do the rows that a step from it
//! can lead to. Navigation then needs to know nothing of lists.

use std::ops::Range;
use std::sync::Arc;

use super::{Behaviour, Controls, edit};
use crate::glam::{DVec2, Vec2};
use crate::id::Key;
use crate::input::Interaction;
use crate::tree::Tree;
use crate::{Event, EventKind, Rect, Scope, Widget, compute};

/// No list has more rows in sight, however low they are.
const MAX_IN_SIGHT: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub count: usize,
    row_height: f32,
    row: Arc<Widget>,
    /// The rows that are in use, by their index.
    live: Vec<(usize, Key)>,
    /// Hidden ones.
    spare: Vec<Key>,
    /// The indices that are to be in use; kept for its memory.
    wanted: Vec<usize>,
    /// Whether the game is to fill in every row again.
    is_outdated: bool,
    /// The row that had the focus and is gone.
    lost_focus: Option<usize>,
    /// The offset, the frame and the row with the focus that the rows were placed for.
    shown: Option<(f64, Rect, Option<usize>)>,
}

impl Rows {
    /// Takes over the rows of `old` if they look the same.
    pub(super) fn new(
        tree: &mut Tree,
        interaction: &Interaction,
        count: usize,
        row_height: f32,
        row: &Arc<Widget>,
        old: Option<Self>,
    ) -> Self {
        let lost_focus = match old {
            Some(old) if old.row == *row => return Self { count, row_height, shown: None, is_outdated: true, ..old },
            Some(old) => {
                let focused = interaction.focus.and_then(|focus| old.index_around(tree, focus));
                for key in old.live.iter().map(|&(_, key)| key).chain(old.spare) {
                    tree.remove(key);
                }
                focused.or(old.lost_focus)
            }
            None => None,
        };
        let (live, spare, wanted) = Default::default();
        Self { count, row_height, row: row.clone(), live, spare, wanted, is_outdated: false, lost_focus, shown: None }
    }

    pub(crate) fn set_count(&mut self, count: usize) {
        (self.count, self.is_outdated, self.shown) = (count, true, None);
    }

    pub(super) fn height(&self) -> f64 {
        self.top_of(self.count)
    }

    /// Returns the index of the row that an object is, or is in.
    pub(crate) fn index_around(&self, tree: &Tree, key: Key) -> Option<usize> {
        tree.upwards(key).find_map(|key| self.live.iter().find(|&&(_, row)| row == key)).map(|&(index, _)| index)
    }

    pub(crate) fn key_of(&self, index: usize) -> Option<Key> {
        self.live.binary_search_by_key(&index, |&(index, _)| index).ok().map(|place| self.live[place].1)
    }

    fn top_of(&self, index: usize) -> f64 {
        index as f64 * f64::from(self.row_height)
    }

    /// Returns the rows between two heights.
    fn between(&self, top: f64, bottom: f64) -> Range<usize> {
        let first = (top / f64::from(self.row_height)) as usize;
        first..((bottom / f64::from(self.row_height)).ceil() as usize).min(first.saturating_add(MAX_IN_SIGHT))
    }

    fn choose_wanted(&mut self, tree: &Tree, view: Key, offset: f64, focused: Option<usize>) {
        let node = &tree.nodes[view];
        let top = offset - f64::from(node.object.sizing.padding.top);
        let in_sight = self.between(top, top + f64::from(node.placed.bounds.size().y));
        self.wanted.clear();
        self.wanted.extend(in_sight);
        if let Some(focused) = focused {
            self.wanted.extend([focused.saturating_sub(1), focused, focused.saturating_add(1)]);
            if matches!(node.object.scope, Some(Scope::Wrap | Scope::WrapVertical)) {
                self.wanted.extend([0, self.count.saturating_sub(1)]);
            }
        }
        let is_pressed = |row| tree.subtree(row).any(|key| tree.nodes[key].status.presses > 0);
        self.wanted.extend(self.live.iter().filter(|&&(_, row)| is_pressed(row)).map(|&(index, _)| index));
        self.wanted.retain(|&index| index < self.count);
        self.wanted.sort_unstable();
        self.wanted.dedup();
    }
}

impl Controls {
    pub(crate) fn rows(&self, list: Key) -> Option<&Rows> {
        let Behaviour::Scroll(_, rows) = &self.controls.get(list)?.behaviour else { return None };
        rows.as_deref()
    }

    pub(crate) fn rows_mut(&mut self, list: Key) -> Option<&mut Rows> {
        let Behaviour::Scroll(_, rows) = &mut self.controls.get_mut(list)?.behaviour else { return None };
        rows.as_deref_mut()
    }

    /// Scrolls a list as little as brings a row into sight.
    pub(crate) fn reveal_row(&mut self, tree: &mut Tree, interaction: &mut Interaction, list: Key, index: usize) {
        compute::refresh(tree);
        let Some((top, height)) = self.rows(list).map(|rows| (rows.top_of(index), rows.row_height)) else { return };
        let node = &tree.nodes[list];
        let room = (node.placed.bounds.size().y - node.object.sizing.padding.sum().y - height).max(0.0);
        if let Some(scroller) = self.scroller(list) {
            scroller.jump_to(DVec2::new(0.0, scroller.offset.y.max(top - f64::from(room)).min(top)));
        }
        self.settle(tree, interaction, list);
    }

    /// Brings a list's rows up to date with its offset, if the view is a list.
    pub(super) fn fill_list(&mut self, tree: &mut Tree, interaction: &mut Interaction, list: Key) {
        let Some(Behaviour::Scroll(scroller, kept)) = self.controls.get_mut(list).map(|list| &mut list.behaviour)
        else {
            return;
        };
        let Some(mut rows) = kept.take() else { return };
        let (offset, node) = (scroller.offset.y, &tree.nodes[list]);
        let frame = node.placed.bounds.inset(node.object.sizing.padding);

        let holder = interaction.focus.and_then(|focus| rows.index_around(tree, focus));
        let lost = rows.lost_focus.take().or(holder.filter(|&index| index >= rows.count));
        let focused = lost.or(holder).map(|index| index.min(rows.count.saturating_sub(1)));
        let is_whole = rows.live.iter().all(|&(_, row)| tree.nodes.contains_key(row));
        if rows.shown.replace((offset, frame, focused)) != Some((offset, frame, focused)) || !is_whole {
            rows.choose_wanted(tree, list, offset, focused);
            self.exchange_rows(tree, interaction, list, &mut rows);
            place_rows(tree, &rows, offset, frame);
        }
        if let Some(row) = lost.and(focused).and_then(|index| rows.key_of(index)) {
            compute::refresh(tree);
            let heir = tree.subtree(row).find(|&key| interaction.can_focus(tree, key));
            interaction.move_focus(tree, heir);
            interaction.revealed = None;
        }
        if let Some(Behaviour::Scroll(_, kept)) = self.controls.get_mut(list).map(|list| &mut list.behaviour) {
            *kept = Some(rows);
        }
    }

    fn exchange_rows(&mut self, tree: &mut Tree, interaction: &mut Interaction, list: Key, rows: &mut Rows) {
        let Rows { live, spare, wanted, .. } = rows;
        live.retain(|&(index, row)| {
            let is_wanted = wanted.binary_search(&index).is_ok();
            spare.extend((!is_wanted).then_some(row));
            is_wanted && tree.nodes.contains_key(row)
        });
        spare.retain(|&row| tree.nodes.contains_key(row));
        let is_outdated = std::mem::take(&mut rows.is_outdated);
        for (place, &index) in wanted.iter().enumerate() {
            let is_new = live.get(place).is_none_or(|&(live, _)| live != index);
            if is_new {
                // The row of a focus that is about to move must not show up elsewhere with it.
                let is_free = |&row: &Key| interaction.focus.is_none_or(|focus| !tree.is_within(focus, row));
                let free = spare.iter().rposition(is_free).map(|place| spare.swap_remove(place));
                let row = free.unwrap_or_else(|| self.add(tree, interaction, list, &rows.row));
                edit(tree, row, |row| row.visible = true);
                live.insert(place, (index, row));
            }
            if is_new || is_outdated {
                interaction.events.push(Event::new(live[place].1, EventKind::ShowRow(index)));
            }
        }
        for &row in spare.iter() {
            edit(tree, row, |row| row.visible = false);
        }
    }
}

/// Each row has the same placement, and is shifted from there, so that scrolling lays nothing out.
fn place_rows(tree: &mut Tree, rows: &Rows, offset: f64, frame: Rect) {
    for &(index, key) in &rows.live {
        let node = &mut tree.nodes[key];
        let cell = Rect::from_min_size(frame.min, frame.size().with_y(rows.row_height));
        node.object.placement = cell.inset(node.object.sizing.margin).into();
        node.shift = Vec2::new(0.0, (rows.top_of(index) - offset) as f32);
        tree.mark(key);
    }
}
