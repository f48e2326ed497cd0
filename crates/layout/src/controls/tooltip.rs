use super::{Controls, edit};
use crate::glam::Vec2;
use crate::id::Key;
use crate::param::undo_vector;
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
            EventKind::Enter => self.aim_tooltip(tree, Some(event.object.0)),
            EventKind::Leave | EventKind::Blur if is_of_source => self.aim_tooltip(tree, None),
            EventKind::Press(_) | EventKind::Activate | EventKind::Scroll(_) => self.aim_tooltip(tree, None),
            _ => {}
        }
    }

    /// Begins to wait for the tooltip of an object or of its nearest ancestor that has one.
    pub(super) fn aim_tooltip(&mut self, tree: &mut Tree, source: Option<Key>) {
        let own = |key| self.controls.get(key)?.parts.first(tree, Part::Tooltip);
        let tooltip = source.and_then(|source| tree.upwards(source).find_map(own));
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
        let (now, widget) = (tree.nodes[tooltip].screen_bounds(), tree.nodes[owner].screen_bounds());
        let fits_below = widget.max.y + gap + now.size().y <= safe.max.y;
        let down = if fits_below { widget.max.y + gap - now.min.y } else { widget.min.y - gap - now.max.y };
        let beside = Vec2::new(widget.center().x - now.center().x, down);
        let way = beside + now.moved(beside).way_into(safe);
        // Less than this many pixels is rounding, and would have the tooltip drawn again in every frame.
        const LEAST_MOVE: f32 = 0.05;
        if let Some(by) = undo_vector(&tree.nodes[owner].placed.world, way).filter(|_| way.length() > LEAST_MOVE) {
            tree.nodes[tooltip].shift += by;
            tree.mark(tooltip);
        }
    }
}
