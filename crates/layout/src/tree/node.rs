use super::carry::Carry;
use super::grid::Slot;
use crate::glam::{Affine2, Vec2};
use crate::id::Key;
use crate::param::inverse_transform_point;
use crate::place::Canvas;
use crate::region::SizedRegion;
use crate::states::{StateTransition, Status};
use crate::values::Owners;
use crate::{Color, Object, Rect};

/// Where a node is on the screen, and what it inherits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Placed {
    /// From the node's space to the screen.
    pub world: Affine2,
    /// The region's bounds at the size that the placement gave.
    pub bounds: Rect,
    pub color: Color,
    /// The nearest ancestor that clips this node.
    pub clip: Option<Key>,
    /// The part of the screen outside which the clips leave nothing.
    pub clip_bounds: Rect,
    pub shown: bool,
    pub enabled: bool,
    /// A scale is zero here or above, or the shape's place on the screen has overflowed.
    pub collapsed: bool,
    /// The node or an ancestor has states, which may have moved it.
    pub has_states: bool,
}

impl Placed {
    pub(super) fn screen(canvas: &Canvas) -> Self {
        let (world, bounds) = (canvas.transform(), canvas.safe_units());
        Self { world, bounds, clip_bounds: canvas.screen, shown: true, enabled: true, ..Self::default() }
    }

    pub(crate) fn is_drawn(&self) -> bool {
        self.shown && !self.collapsed
    }

    #[inline]
    pub(crate) fn to_local(self, point: Vec2) -> Option<Vec2> {
        if self.collapsed { None } else { inverse_transform_point(&self.world, point) }
    }
}

/// What the next refresh has to do for a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Dirty {
    Clean,
    /// Lay it out, and go on to what that moves.
    Layout,
    /// Place and draw it again, with its whole subtree.
    Changed,
}

/// What a move reads and writes comes last, beside the slot's version, so that it spans few cache lines.
#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Node {
    /// The top left corner that a container gave.
    pub cell: Vec2,
    /// The size that the content or the parent's flex gave.
    pub size: Vec2,
    /// How far the flex's children are scrolled, if the node is a scroll view.
    pub scroll: Option<Vec2>,
    /// Whether a scroll view has anything to scroll.
    pub overflows: bool,
    /// The size of the flex's children with the padding, which may be more than the node's own.
    pub content_size: Vec2,
    pub status: Status,
    /// Whether a descendant takes its state from this node.
    pub is_followed: bool,
    /// Whether the draw list has ever had the node.
    pub was_drawn: bool,
    pub owners: Owners,
    pub transition: StateTransition,
    pub object: Object,
    pub links: Links,
    pub carry: Option<Carry>,
    /// A move on top of the placement and the param, which is the widgets' to set.
    pub shift: Vec2,
    /// Valid after a refresh.
    pub placed: Placed,
    /// The index in the drawing order.
    pub draw_index: u32,
    pub depth: u32,
    pub slot: Slot,
    pub dirty: Dirty,
    /// Whether a tween or a timeline was ever started here. If not, `owners` need not be touched.
    pub animated: bool,
    /// Whether the draw list lacks the node as it now is.
    pub is_stale: bool,
    /// The flex has just given the children their cells.
    pub is_rearranged: bool,
}

impl Node {
    pub(super) fn new(object: Object) -> Self {
        Self {
            object,
            placed: Placed::default(),
            draw_index: 0,
            depth: 0,
            slot: Slot::default(),
            dirty: Dirty::Clean,
            animated: false,
            is_stale: true,
            is_rearranged: false,
            shift: Vec2::ZERO,
            carry: None,
            links: Links::default(),
            cell: Vec2::ZERO,
            size: Vec2::ZERO,
            scroll: None,
            overflows: false,
            content_size: Vec2::ZERO,
            status: Status::default(),
            is_followed: false,
            was_drawn: false,
            owners: Owners::default(),
            transition: StateTransition::default(),
        }
    }

    /// Asks for the memory that placing and drawing the node will read.
    #[inline]
    pub(crate) fn prefetch(&self) {
        fn prefetch<T>(field: &T) {
            prefetch_index::prefetch_index(std::slice::from_ref(field), 0);
        }
        prefetch(&self.object.placement);
        prefetch(&self.object.text);
        prefetch(&self.object.visible);
        prefetch(&self.links);
        prefetch(&self.placed);
        prefetch(&self.placed.color);
    }

    #[inline]
    pub(crate) fn sized_region(&self) -> SizedRegion<'_> {
        self.object.region.sized(self.placed.bounds)
    }

    /// Returns the least rectangle of the screen that holds the shape, unclipped.
    #[inline]
    pub(crate) fn screen_bounds(&self) -> Rect {
        self.sized_region().extent().transformed(&self.placed.world)
    }

    /// Returns whether the node is drawn above the rest of the tree, and outside its ancestors' clips.
    #[inline]
    pub(crate) fn is_lifted(&self) -> bool {
        self.carry.is_some() || self.object.overlay
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Links {
    pub parent: Option<Key>,
    pub first_child: Option<Key>,
    pub(super) last_child: Option<Key>,
    pub previous: Option<Key>,
    pub next: Option<Key>,
}
