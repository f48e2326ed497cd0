//! Virtual lists. Only the visible rows exist, and a row that scrolls out of view is recycled for one that scrolls in.
//!
//! A row that has the focus or is pressed is kept even out of view, and so are the rows that the focus can step to
//! from it. Navigation then needs to know nothing of lists.

use std::ops::Range;
use std::sync::Arc;

use super::{Behaviour, Controls, edit};
use crate::glam::{DVec2, Vec2};
use crate::id::Key;
use crate::input::Interaction;
use crate::tree::Tree;
use crate::{Event, EventKind, FocusScope, Rect, Widget, compute};

/// Bounds the number of visible rows, however small the row height is.
const MAX_VISIBLE_ROWS: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) struct VirtualList {
    pub count: usize,
    row_height: f32,
    row: Arc<Widget>,
    /// The rows that are in use, sorted by index.
    active: Vec<(usize, Key)>,
    /// Hidden rows, ready to be recycled.
    pool: Vec<Key>,
    /// The indices that are to be in use; kept for its memory.
    wanted: Vec<usize>,
    /// Whether the game is to fill in every row again.
    is_outdated: bool,
    /// The index of a row that had the focus and has been removed.
    lost_focus: Option<usize>,
    /// The offset, the frame and the row with the focus that the rows were placed for.
    placed_for: Option<(f64, Rect, Option<usize>)>,
}

impl VirtualList {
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
            Some(old) if old.row == *row => {
                return Self { count, row_height, placed_for: None, is_outdated: true, ..old };
            }
            Some(old) => {
                let focused = interaction.focus.and_then(|focus| old.row_index_of(tree, focus));
                for key in old.active.iter().map(|&(_, key)| key).chain(old.pool) {
                    tree.remove(key);
                }
                focused.or(old.lost_focus)
            }
            None => None,
        };
        let (active, pool, wanted) = Default::default();
        Self {
            count,
            row_height,
            row: row.clone(),
            active,
            pool,
            wanted,
            is_outdated: false,
            lost_focus,
            placed_for: None,
        }
    }

    pub(crate) fn set_count(&mut self, count: usize) {
        (self.count, self.is_outdated, self.placed_for) = (count, true, None);
    }

    pub(super) fn height(&self) -> f64 {
        self.top_of(self.count)
    }

    /// Returns the index of the row that an object is, or is in.
    pub(crate) fn row_index_of(&self, tree: &Tree, key: Key) -> Option<usize> {
        tree.self_and_ancestors(key)
            .find_map(|key| self.active.iter().find(|&&(_, row)| row == key))
            .map(|&(index, _)| index)
    }

    pub(crate) fn key_of(&self, index: usize) -> Option<Key> {
        self.active.binary_search_by_key(&index, |&(index, _)| index).ok().map(|position| self.active[position].1)
    }

    fn top_of(&self, index: usize) -> f64 {
        index as f64 * f64::from(self.row_height)
    }

    /// Returns the rows between two heights.
    fn between(&self, top: f64, bottom: f64) -> Range<usize> {
        let first = (top / f64::from(self.row_height)) as usize;
        first..((bottom / f64::from(self.row_height)).ceil() as usize).min(first.saturating_add(MAX_VISIBLE_ROWS))
    }

    fn choose_wanted(&mut self, tree: &Tree, view: Key, offset: f64, focused: Option<usize>) {
        let node = &tree.nodes[view];
        let top = offset - f64::from(node.object.sizing.padding.top);
        let visible = self.between(top, top + f64::from(node.placed.bounds.size().y));
        self.wanted.clear();
        self.wanted.extend(visible);
        if let Some(focused) = focused {
            self.wanted.extend([focused.saturating_sub(1), focused, focused.saturating_add(1)]);
            if matches!(node.object.scope, Some(FocusScope::Wrap | FocusScope::WrapVertical)) {
                self.wanted.extend([0, self.count.saturating_sub(1)]);
            }
        }
        let is_pressed = |row| tree.subtree(row).any(|key| tree.nodes[key].status.presses > 0);
        self.wanted.extend(self.active.iter().filter(|&&(_, row)| is_pressed(row)).map(|&(index, _)| index));
        self.wanted.retain(|&index| index < self.count);
        self.wanted.sort_unstable();
        self.wanted.dedup();
    }
}

impl Controls {
    pub(crate) fn rows(&self, list: Key) -> Option<&VirtualList> {
        let Behaviour::Scroll(_, rows) = &self.controls.get(list)?.behaviour else { return None };
        rows.as_deref()
    }

    pub(crate) fn rows_mut(&mut self, list: Key) -> Option<&mut VirtualList> {
        let Behaviour::Scroll(_, rows) = &mut self.controls.get_mut(list)?.behaviour else { return None };
        rows.as_deref_mut()
    }

    /// Scrolls a list just enough to show a row.
    pub(crate) fn scroll_row_into_view(
        &mut self,
        tree: &mut Tree,
        interaction: &mut Interaction,
        list: Key,
        index: usize,
    ) {
        compute::refresh(tree);
        let Some((top, height)) = self.rows(list).map(|rows| (rows.top_of(index), rows.row_height)) else { return };
        let node = &tree.nodes[list];
        let room = (node.placed.bounds.size().y - node.object.sizing.padding.sum().y - height).max(0.0);
        if let Some(scroller) = self.scroller(list) {
            scroller.jump_to(DVec2::new(0.0, scroller.offset.y.max(top - f64::from(room)).min(top)));
        }
        self.update_view(tree, interaction, list);
    }

    /// Brings a list's rows up to date with its offset, if the view is a list.
    pub(super) fn update_rows(&mut self, tree: &mut Tree, interaction: &mut Interaction, list: Key) {
        let Some(Behaviour::Scroll(scroller, kept)) = self.controls.get_mut(list).map(|list| &mut list.behaviour)
        else {
            return;
        };
        let Some(mut rows) = kept.take() else { return };
        let (offset, node) = (scroller.offset.y, &tree.nodes[list]);
        let frame = node.placed.bounds.inset(node.object.sizing.padding);

        let focus_row = interaction.focus.and_then(|focus| rows.row_index_of(tree, focus));
        let lost = rows.lost_focus.take().or(focus_row.filter(|&index| index >= rows.count));
        let focused = lost.or(focus_row).map(|index| index.min(rows.count.saturating_sub(1)));
        let all_rows_exist = rows.active.iter().all(|&(_, row)| tree.nodes.contains_key(row));
        let state = Some((offset, frame, focused));
        if rows.placed_for != state || !all_rows_exist {
            rows.placed_for = state;
            rows.choose_wanted(tree, list, offset, focused);
            self.recycle_rows(tree, interaction, list, &mut rows);
            place_rows(tree, &rows, offset, frame);
        }
        if let Some(row) = lost.and(focused).and_then(|index| rows.key_of(index)) {
            compute::refresh(tree);
            let next_focus = tree.subtree(row).find(|&key| interaction.can_focus(tree, key));
            interaction.move_focus(tree, next_focus);
            interaction.scroll_target = None;
        }
        if let Some(Behaviour::Scroll(_, kept)) = self.controls.get_mut(list).map(|list| &mut list.behaviour) {
            *kept = Some(rows);
        }
    }

    fn recycle_rows(&mut self, tree: &mut Tree, interaction: &mut Interaction, list: Key, rows: &mut VirtualList) {
        let VirtualList { active, pool, wanted, .. } = rows;
        active.retain(|&(index, row)| {
            let is_wanted = wanted.binary_search(&index).is_ok();
            if !is_wanted {
                pool.push(row);
            }
            is_wanted && tree.nodes.contains_key(row)
        });
        pool.retain(|&row| tree.nodes.contains_key(row));
        let is_outdated = std::mem::take(&mut rows.is_outdated);
        for (position, &index) in wanted.iter().enumerate() {
            let is_new = active.get(position).is_none_or(|&(active_index, _)| active_index != index);
            if is_new {
                // A row that still holds the focus is not recycled, or the focus would jump with it.
                let is_free = |&row: &Key| interaction.focus.is_none_or(|focus| !tree.is_within(focus, row));
                let row = match pool.iter().rposition(is_free) {
                    Some(free) => pool.swap_remove(free),
                    None => self.add(tree, interaction, list, &rows.row),
                };
                edit(tree, row, |row| row.visible = true);
                active.insert(position, (index, row));
            }
            if is_new || is_outdated {
                interaction.events.push(Event::new(active[position].1, EventKind::ShowRow(index)));
            }
        }
        for &row in pool.iter() {
            edit(tree, row, |row| row.visible = false);
        }
    }
}

/// Each row has the same placement, and is shifted from there, so that scrolling lays nothing out.
fn place_rows(tree: &mut Tree, rows: &VirtualList, offset: f64, frame: Rect) {
    for &(index, key) in &rows.active {
        let node = &mut tree.nodes[key];
        let cell = Rect::from_min_size(frame.min, frame.size().with_y(rows.row_height));
        node.object.placement = cell.inset(node.object.sizing.margin).into();
        node.shift = Vec2::new(0.0, (rows.top_of(index) - offset) as f32);
        tree.mark_dirty(key);
    }
}
