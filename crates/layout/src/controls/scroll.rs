//! Scroll views: the wheel, dragging, inertia, bars, and keeping the focus in sight.
//!
//! Offsets are `f64`, so that the last of millions of rows moves as smoothly as the first.

use super::{Behaviour, Control, Controls, Parts, edit};
use crate::glam::{DVec2, Vec2};
use crate::id::Key;
use crate::input::Interaction;
use crate::param::inverse_transform_vector;
use crate::tree::Tree;
use crate::{Anchor, Button, Event, EventKind, Part, compute};

/// A flung view slows to 1/e of its speed in this time.
const INERTIA_SECONDS: f64 = 0.325;
/// The speed of a fling is an average over about this much of the drag's end.
const FLING_SECONDS: f64 = 0.04;
/// A view that is slower than this many units a second stops.
const MIN_SPEED: f64 = 8.0;
/// A bar stays this long, so that it can be grabbed.
const MIN_BAR_LENGTH: f64 = 24.0;
/// The axis of each of a view's bars: the vertical one comes first.
const BAR_AXES: [usize; 2] = [1, 0];

#[derive(Clone, Debug, Default)]
pub(crate) struct Scroller {
    pub offset: DVec2,
    velocity: DVec2,
    /// How far a drag has moved the view in this frame, while there is one.
    dragged: Option<DVec2>,
    /// Where along a scroll bar the pointer grabbed it, from the bar's start.
    grab_offset: f64,
    /// The offset, the size and the content's size that the bars were placed for.
    placed_for: Option<[DVec2; 3]>,
}

impl Scroller {
    pub(super) fn restarted(self) -> Self {
        Self { placed_for: None, ..self }
    }

    pub(crate) fn jump_to(&mut self, offset: DVec2) {
        (self.offset, self.velocity) = (offset, DVec2::ZERO);
    }

    fn apply_inertia(&mut self, seconds: f64) {
        if self.dragged.is_none() && self.velocity != DVec2::ZERO {
            let decay = (-seconds / INERTIA_SECONDS).exp();
            self.offset += self.velocity * INERTIA_SECONDS * (1.0 - decay);
            self.velocity =
                if self.velocity.length() * decay < MIN_SPEED { DVec2::ZERO } else { self.velocity * decay };
        }
    }

    /// Brings the offset within its limits, and moves the content and the bars to it.
    fn show(&mut self, tree: &mut Tree, view: Key, parts: &Parts, extent: Extent) {
        let clamped = self.offset.min(extent.max_offset()).max(DVec2::ZERO);
        self.velocity = DVec2::select(clamped.cmpeq(self.offset), self.velocity, DVec2::ZERO);
        self.offset = clamped;
        let state = [self.offset, extent.size, extent.content];
        if self.placed_for == Some(state) {
            return;
        }
        self.placed_for = Some(state);
        let node = &mut tree.nodes[view];
        (node.scroll, node.overflows) = (Some(self.offset.as_vec2()), extent.max_offset() != DVec2::ZERO);
        tree.mark_dirty(view);
        for (bar, axis) in parts.all(Part::ScrollBar).zip(BAR_AXES) {
            let (max_offset, length) = (extent.max_offset()[axis], extent.bar_length(axis) / extent.size[axis]);
            let start = self.offset[axis] / max_offset * (1.0 - length);
            let (mut min, mut max) = (Vec2::ONE, Vec2::ONE);
            (min[axis], max[axis]) = (start as f32, (start + length) as f32);
            edit(tree, bar, |bar| {
                bar.visible = max_offset > 0.0 && min.is_finite() && max.is_finite();
                if bar.visible {
                    bar.placement = Anchor::span(min, max).with_margin(bar.sizing.margin).into();
                }
            });
        }
    }
}

/// The size of a view, and of what it scrolls.
#[derive(Clone, Copy)]
struct Extent {
    size: DVec2,
    content: DVec2,
}

impl Extent {
    fn max_offset(&self) -> DVec2 {
        // Content that sticks out by less than this does so by rounding.
        const MIN_OVERFLOW: f64 = 0.01;
        (self.content - self.size).map(|overflow| if overflow > MIN_OVERFLOW { overflow } else { 0.0 })
    }

    fn bar_length(&self, axis: usize) -> f64 {
        let size = self.size[axis];
        (size * size / self.content[axis]).max(MIN_BAR_LENGTH.min(size / 2.0))
    }
}

impl Controls {
    pub(crate) fn scroller(&mut self, view: Key) -> Option<&mut Scroller> {
        let Behaviour::Scroll(scroller, _) = &mut self.controls.get_mut(view)?.behaviour else { return None };
        Some(scroller)
    }

    /// For a tree that has been refreshed.
    fn extent(&self, tree: &Tree, view: Key) -> Option<Extent> {
        let Behaviour::Scroll(_, rows) = &self.controls.get(view)?.behaviour else { return None };
        let node = &tree.nodes[view];
        let content = match rows {
            Some(rows) => DVec2::new(0.0, rows.height() + f64::from(node.object.sizing.padding.sum().y)),
            None => node.content_size.as_dvec2(),
        };
        Some(Extent { size: node.placed.bounds.size().as_dvec2(), content })
    }

    pub(super) fn update_views(&mut self, tree: &mut Tree, interaction: &mut Interaction, seconds: f64) {
        // A list's rows can add views.
        let mut index = 0;
        while let Some(&view) = self.views.get(index) {
            if let Some(scroller) = self.scroller(view) {
                scroller.apply_inertia(seconds);
            }
            self.update_view(tree, interaction, view);
            index += 1;
        }
    }

    /// Applies a view's offset to its content, bars and rows. A hidden view is skipped: it lacks its final size, so
    /// clamping its offset would lose it.
    pub(crate) fn update_view(&mut self, tree: &mut Tree, interaction: &mut Interaction, view: Key) {
        compute::refresh(tree);
        if tree.nodes.get(view).is_some_and(|node| node.placed.shown)
            && let Some(extent) = self.extent(tree, view)
            && let Some(Control { behaviour: Behaviour::Scroll(scroller, _), parts }) = self.controls.get_mut(view)
        {
            scroller.show(tree, view, parts, extent);
            self.update_rows(tree, interaction, view);
        }
    }

    pub(super) fn measure_flings(&mut self, seconds: f64) {
        for index in 0..self.views.len() {
            if let Some(scroller) = self.scroller(self.views[index])
                && let Some(dragged) = scroller.dragged
            {
                scroller.dragged = Some(DVec2::ZERO);
                scroller.velocity = fling_velocity(scroller.velocity, dragged, seconds);
            }
        }
    }

    pub(super) fn react_to_scrolling(
        &mut self,
        tree: &mut Tree,
        interaction: &Interaction,
        event: Event,
        seconds: f64,
    ) {
        let key = event.object.0;
        match event.kind {
            EventKind::Scroll(wheel) => {
                self.turn_wheel(tree, key, wheel.as_dvec2() * -f64::from(interaction.options.wheel_distance));
            }
            EventKind::Press(Button::Primary) => {
                for view in tree.self_and_ancestors(key) {
                    if let Some(scroller) = self.scroller(view) {
                        scroller.velocity = DVec2::ZERO;
                    }
                }
                self.drag_bar(tree, event);
            }
            EventKind::Drag(by) => {
                self.drag_bar(tree, event);
                let Some((scroller, parent)) = self.scroller(key).zip(tree.parent(key)) else { return };
                let on_screen = tree.nodes[parent].placed.world.transform_vector2(by);
                let by =
                    -inverse_transform_vector(&tree.nodes[key].placed.world, on_screen).unwrap_or_default().as_dvec2();
                scroller.offset += by;
                *scroller.dragged.get_or_insert_default() += by;
            }
            EventKind::DragEnd => {
                let Some(scroller) = self.scroller(key) else { return };
                scroller.velocity =
                    fling_velocity(scroller.velocity, scroller.dragged.take().unwrap_or_default(), seconds);
            }
            _ => {}
        }
    }

    /// Moves the innermost view around an object that can go that way.
    fn turn_wheel(&mut self, tree: &mut Tree, key: Key, by: DVec2) {
        compute::refresh(tree);
        for view in tree.self_and_ancestors(key) {
            let Some((extent, scroller)) = self.extent(tree, view).zip(self.scroller(view)) else { continue };
            // Most wheels only turn one way.
            let by = if extent.max_offset().y == 0.0 { DVec2::new(by.x + by.y, 0.0) } else { by };
            let offset = (scroller.offset + by).min(extent.max_offset()).max(DVec2::ZERO);
            if offset != scroller.offset {
                return scroller.jump_to(offset);
            }
        }
    }

    /// Keeps the point of a bar that was pressed under the pointer.
    fn drag_bar(&mut self, tree: &Tree, event: Event) {
        let bar = event.object.0;
        if let Some(&view) = self.owners.get(bar)
            && let Some(control) = self.controls.get(view)
            && let Some((_, axis)) = { control.parts.all(Part::ScrollBar).zip(BAR_AXES).find(|&(key, _)| key == bar) }
            && let Some(point) = event.position.and_then(|position| tree.nodes[view].placed.to_local(position))
            && let Some((extent, scroller)) = self.extent(tree, view).zip(self.scroller(view))
        {
            let along = f64::from((point - tree.nodes[view].placed.bounds.min)[axis]);
            let offset_per_unit = extent.max_offset()[axis] / (extent.size[axis] - extent.bar_length(axis));
            if !offset_per_unit.is_normal() {
                return;
            }
            match event.kind {
                EventKind::Press(_) => scroller.grab_offset = along - scroller.offset[axis] / offset_per_unit,
                _ => scroller.offset[axis] = (along - scroller.grab_offset) * offset_per_unit,
            }
        }
    }

    /// Scrolls each view around an object just enough to show it.
    pub(crate) fn scroll_into_view(&mut self, tree: &mut Tree, interaction: &mut Interaction, key: Key) {
        let mut next = tree.parent(key);
        while let Some(view) = next {
            next = tree.parent(view);
            let Some(Behaviour::Scroll(_, rows)) = self.controls.get(view).map(|control| &control.behaviour) else {
                continue;
            };
            if let Some(index) = rows.as_ref().and_then(|rows| rows.row_index_of(tree, key)) {
                self.scroll_row_into_view(tree, interaction, view, index);
                continue;
            }
            self.update_view(tree, interaction, view);
            compute::refresh(tree);
            let to_view = compute::resting_world(tree, view).inverse() * compute::resting_world(tree, key);
            let node = &tree.nodes[view];
            let frame = node.placed.bounds.inset(node.object.sizing.padding);
            let delta = tree.nodes[key].sized_region().extent().transformed(&to_view).offset_into(frame);
            if delta.is_finite()
                && let Some(scroller) = self.scroller(view)
            {
                scroller.jump_to(scroller.offset - delta.as_dvec2());
                self.update_view(tree, interaction, view);
            }
        }
    }
}

/// Returns a drag's velocity, smoothed exponentially, after a frame in which it moved this far.
fn fling_velocity(velocity: DVec2, moved: DVec2, seconds: f64) -> DVec2 {
    let now = moved / seconds;
    if now.is_finite() { velocity.lerp(now, 1.0 - (-seconds / FLING_SECONDS).exp()) } else { velocity }
}
