//! Runs taffy's flexbox over the tree, with text as the leaves that are measured.

use slotmap::{Key as _, KeyData};
use taffy::{
    AlignContent, AlignItems, AvailableSpace, CoreStyle, Dimension, FlexDirection, FlexWrap, FlexboxContainerStyle,
    FlexboxItemStyle, Layout, LayoutFlexboxContainer, LayoutInput, LayoutOutput, LayoutPartialTree, LengthPercentage,
    LengthPercentageAuto, NodeId, Overflow, RunMode, Size, SizingMode, TraversePartialTree,
};

use crate::glam::Vec2;
use crate::id::Key;
use crate::tree::{FlexCache, Node, Tree, children, label_id};
use crate::typeset::AvailableWidth;
use crate::{Align, Edges, Flex};

/// taffy recurses, so a flex within this many others is left empty rather than overflow the stack.
const MAX_NESTING: u32 = 64;

/// Gives a node its size, and its flex's descendants their cells. A side that is not `known` is that of the region or
/// else the content's, which is wrapped to be no wider than `room`.
pub(super) fn fit(tree: &mut Tree, key: Key, [width, height]: [Option<f32>; 2], room: f32) {
    let mut solver = Solver { tree, nesting: 0 };
    let mut solve = |run_mode, width| {
        let inputs = LayoutInput {
            run_mode,
            sizing_mode: SizingMode::InherentSize,
            known_dimensions: Size { width, height },
            available_space: Size { width, height }.map(|side| side.map_or(AvailableSpace::MaxContent, Into::into)),
            ..LayoutInput::HIDDEN
        };
        solver.compute_child_layout(node_id(key), inputs).size
    };
    let width = width.unwrap_or_else(|| solve(RunMode::ComputeSize, None).width.min(room));
    let size = solve(RunMode::PerformLayout, Some(width));
    tree.nodes[key].size = Vec2::new(size.width, size.height);
}

fn node_id(key: Key) -> NodeId {
    key.data().as_ffi().into()
}

fn key_of(id: NodeId) -> Key {
    KeyData::from_ffi(id.into()).into()
}

struct Solver<'a> {
    tree: &'a mut Tree,
    nesting: u32,
}

impl Solver<'_> {
    fn flex_cache(&mut self, key: Key) -> &mut FlexCache {
        if !self.tree.flex_caches.contains_key(key) {
            self.tree.flex_caches.insert(key, FlexCache::default());
        }
        &mut self.tree.flex_caches[key]
    }

    fn items(&self, container: NodeId) -> &[Key] {
        &self.tree.flex_caches[key_of(container)].items
    }

    fn style(&self, id: NodeId) -> Style<'_> {
        let node = &self.tree.nodes[key_of(id)];
        Style { node, parent: node.links.parent.map_or(node, |parent| &self.tree.nodes[parent]) }
    }

    fn compute_container(&mut self, key: Key, inputs: LayoutInput) -> LayoutOutput {
        let Tree { nodes, flex_caches, .. } = self.tree;
        let items = &mut flex_caches[key].items;
        items.clear();
        items.extend(children(nodes, key).filter(|&child| nodes[child].object.is_in_flow()));
        if inputs.run_mode == RunMode::PerformLayout {
            (nodes[key].is_rearranged, nodes[key].content_size) = (true, Vec2::ZERO);
        }
        self.nesting += 1;
        let output = taffy::compute_flexbox_layout(self, node_id(key), inputs);
        self.nesting -= 1;
        output
    }

    fn compute_leaf(&mut self, key: Key, inputs: LayoutInput) -> LayoutOutput {
        let Tree { nodes, fonts, .. } = self.tree;
        let node = &nodes[key];
        let style = Style { node, parent: node.links.parent.map_or(node, |parent| &nodes[parent]) };
        let measure = |_, available: Size<AvailableSpace>| {
            let Some((fonts, text)) = fonts.get().zip(node.object.text.as_ref()) else { return Size::ZERO };
            let room = match available.width {
                AvailableSpace::MinContent => AvailableWidth::MinContent,
                AvailableSpace::Definite(width) if width.is_finite() => AvailableWidth::Definite(width.max(0.0)),
                _ => AvailableWidth::MaxContent,
            };
            let Vec2 { x: width, y: height } = fonts.measure(label_id(key), text, room);
            Size { width, height }
        };
        taffy::compute_leaf_layout(inputs, &style, |_, _| 0.0, measure)
    }
}

impl TraversePartialTree for Solver<'_> {
    type ChildIter<'a>
        = std::iter::Map<std::slice::Iter<'a, Key>, fn(&Key) -> NodeId>
    where
        Self: 'a;

    fn child_ids(&self, container: NodeId) -> Self::ChildIter<'_> {
        self.items(container).iter().map(|&key| node_id(key))
    }

    fn child_count(&self, container: NodeId) -> usize {
        self.items(container).len()
    }

    fn get_child_id(&self, container: NodeId, index: usize) -> NodeId {
        node_id(self.items(container)[index])
    }
}

impl LayoutPartialTree for Solver<'_> {
    type CoreContainerStyle<'a>
        = Style<'a>
    where
        Self: 'a;
    type CustomIdent = String;

    fn get_core_container_style(&self, id: NodeId) -> Style<'_> {
        self.style(id)
    }

    fn set_unrounded_layout(&mut self, id: NodeId, layout: &Layout) {
        let node = &mut self.tree.nodes[key_of(id)];
        node.cell = Vec2::new(layout.location.x, layout.location.y);
        node.size = Vec2::new(layout.size.width, layout.size.height);
        let end = node.cell + node.size + node.object.sizing.margin.bottom_right();
        if let Some(parent) = node.links.parent {
            let parent = &mut self.tree.nodes[parent];
            parent.content_size = parent.content_size.max(end + parent.object.sizing.padding.bottom_right());
        }
    }

    fn compute_child_layout(&mut self, id: NodeId, inputs: LayoutInput) -> LayoutOutput {
        let key = key_of(id);
        if let Some(output) = self.flex_cache(key).cache.get(&inputs) {
            return output;
        }
        let is_container = self.tree.nodes[key].object.flex.is_some() && self.nesting < MAX_NESTING;
        let output = if is_container { self.compute_container(key, inputs) } else { self.compute_leaf(key, inputs) };
        self.flex_cache(key).cache.store(&inputs, output.clone());
        output
    }
}

impl LayoutFlexboxContainer for Solver<'_> {
    type FlexboxContainerStyle<'a>
        = Style<'a>
    where
        Self: 'a;
    type FlexboxItemStyle<'a>
        = Style<'a>
    where
        Self: 'a;

    fn get_flexbox_container_style(&self, id: NodeId) -> Style<'_> {
        self.style(id)
    }

    fn get_flexbox_child_style(&self, id: NodeId) -> Style<'_> {
        self.style(id)
    }
}

/// An object as the CSS style that taffy asks for.
struct Style<'a> {
    node: &'a Node,
    parent: &'a Node,
}

impl Style<'_> {
    fn flex(&self) -> Flex {
        self.node.object.flex.unwrap_or(Flex::row(0.0))
    }
}

fn sides<T>(size: Vec2, convert: impl Fn(f32) -> T) -> Size<T> {
    Size { width: convert(size.x), height: convert(size.y) }
}

fn edges<T>(Edges { left, top, right, bottom }: Edges, convert: impl Fn(f32) -> T) -> taffy::Rect<T> {
    taffy::Rect { left, top, right, bottom }.map(convert)
}

fn limit(length: f32) -> LengthPercentageAuto {
    if length > 0.0 && length.is_finite() { LengthPercentageAuto::length(length) } else { LengthPercentageAuto::auto() }
}

impl CoreStyle for Style<'_> {
    type CustomIdent = String;

    fn size(&self) -> Size<Dimension> {
        let side = |length: f32| if length > 0.0 { Dimension::length(length) } else { Dimension::auto() };
        sides(self.node.object.region.bounds().size(), side)
    }

    fn min_size(&self) -> Size<LengthPercentageAuto> {
        sides(self.node.object.sizing.min, limit)
    }

    fn max_size(&self) -> Size<LengthPercentageAuto> {
        sides(self.node.object.sizing.max, limit)
    }

    fn margin(&self) -> taffy::Rect<LengthPercentageAuto> {
        edges(self.node.object.sizing.margin, LengthPercentageAuto::length)
    }

    fn padding(&self) -> taffy::Rect<LengthPercentage> {
        edges(self.node.object.sizing.padding, LengthPercentage::length)
    }

    /// What clips its content can be smaller than it.
    fn overflow(&self) -> taffy::Point<Overflow> {
        let overflow = if self.node.object.clipping { Overflow::Hidden } else { Overflow::Visible };
        taffy::Point { x: overflow, y: overflow }
    }
}

impl FlexboxContainerStyle for Style<'_> {
    fn flex_direction(&self) -> FlexDirection {
        if self.flex().is_row { FlexDirection::Row } else { FlexDirection::Column }
    }

    fn flex_wrap(&self) -> FlexWrap {
        if self.flex().wraps { FlexWrap::Wrap } else { FlexWrap::NoWrap }
    }

    fn gap(&self) -> Size<LengthPercentage> {
        sides(Vec2::splat(self.flex().gap), LengthPercentage::length)
    }

    fn align_content(&self) -> AlignContent {
        if self.flex().wraps { AlignContent::START } else { AlignContent::NORMAL }
    }

    fn align_items(&self) -> AlignItems {
        match self.flex().align {
            Align::Start => AlignItems::START,
            Align::Center => AlignItems::SAFE_CENTER,
            Align::End => AlignItems::SAFE_END,
            Align::Stretch => AlignItems::STRETCH,
        }
    }

    fn justify_content(&self) -> AlignContent {
        match self.flex().justify {
            Align::Start => AlignContent::START,
            Align::Center => AlignContent::SAFE_CENTER,
            Align::End => AlignContent::SAFE_END,
            Align::Stretch => AlignContent::SPACE_BETWEEN,
        }
    }
}

impl FlexboxItemStyle for Style<'_> {
    fn flex_grow(&self) -> f32 {
        self.node.object.sizing.grow
    }

    /// An item does not shrink if its region gives its size, or if its parent scrolls.
    fn flex_shrink(&self) -> f32 {
        let size = self.node.object.region.bounds().size();
        let along = if self.parent.object.flex.is_some_and(|flex| flex.is_row) { size.x } else { size.y };
        if along > 0.0 || self.parent.scroll.is_some() { 0.0 } else { 1.0 }
    }
}
