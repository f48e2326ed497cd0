use super::{Controls, edit};
use crate::glam::Vec2;
use crate::id::Key;
use crate::param::inverse_transform_vector;
use crate::tree::Tree;
use crate::{Event, EventKind, Part, compute};

/// Between a tooltip and its widget, in the HUD's units.
const GAP: f32 = 6.0;

/// The one tooltip that is shown, or waited for.
#[derive(Clone, Debug, Default)]
pub(super) struct Tooltips {
    tooltip: Option<Key>,
    /// The object that the pointer or the focus is on.
    source: Option<Key>,
    waited: f64,
}

impl Controls {
    pub(super) fn watch_for_tooltip(&mut self, tree: &mut Tree, event: Event) {
        let is_of_source = self.tooltips.source == Some(event.object.0);
        match event.kind {
            EventKind::Enter => self.set_tooltip_source(tree, Some(event.object.0)),
            EventKind::Leave | EventKind::Blur if is_of_source => self.set_tooltip_source(tree, None),
            EventKind::Press(_) | EventKind::Activate | EventKind::Scroll(_) => self.set_tooltip_source(tree, None),
            _ => {}
        }
    }

    /// Begins to wait for the tooltip of an object or of its nearest ancestor that has one.
    pub(super) fn set_tooltip_source(&mut self, tree: &mut Tree, source: Option<Key>) {
        let own = |key| self.controls.get(key)?.parts.first(tree, Part::Tooltip);
        let tooltip = source.and_then(|source| tree.self_and_ancestors(source).find_map(own));
        if tooltip != self.tooltips.tooltip {
            if let Some(old) = self.tooltips.tooltip {
                edit(tree, old, |old| old.visible = false);
            }
            self.tooltips.waited = 0.0;
        }
        (self.tooltips.tooltip, self.tooltips.source) = (tooltip, source);
    }
}

impl Tooltips {
    pub(super) fn advance(&mut self, tree: &mut Tree, seconds: f64, delay: f32) {
        let Some((tooltip, owner)) = self.tooltip.and_then(|tooltip| Some((tooltip, tree.parent(tooltip)?))) else {
            return;
        };
        self.waited += seconds;
        if self.waited < delay.into() {
            return;
        }
        edit(tree, tooltip, |tooltip| tooltip.visible = true);
        compute::refresh(tree);
        let (safe, gap) = (tree.canvas.safe, GAP * tree.canvas.scale.y);
        let (bounds, widget) = (tree.nodes[tooltip].screen_bounds(), tree.nodes[owner].screen_bounds());
        let fits_below = widget.max.y + gap + bounds.size().y <= safe.max.y;
        let down = if fits_below { widget.max.y + gap - bounds.min.y } else { widget.min.y - gap - bounds.max.y };
        let centered = Vec2::new(widget.center().x - bounds.center().x, down);
        let delta = centered + bounds.translated(centered).offset_into(safe);
        // Less than this many pixels is rounding, and would have the tooltip drawn again in every frame.
        const MIN_MOVE: f32 = 0.05;
        if delta.length() > MIN_MOVE
            && let Some(by) = inverse_transform_vector(&tree.nodes[owner].placed.world, delta)
        {
            tree.nodes[tooltip].shift += by;
            tree.mark_dirty(tooltip);
        }
    }
}
