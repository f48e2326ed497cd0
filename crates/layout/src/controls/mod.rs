//! What widgets do. They read the events of their objects, and then move, show and hide their parts.
//!
//! The game may have removed any part, and the widget then goes on without it.

mod choice;
mod list;
mod scroll;
mod slider;
mod tooltip;

use slotmap::SecondaryMap;
use smallvec::SmallVec;

pub(crate) use self::choice::{move_focus_to_page, select_tab, set_checked};
use self::list::VirtualList;
use self::scroll::Scroller;
use self::slider::Slider;
use self::tooltip::Tooltips;
use crate::id::Key;
use crate::input::Interaction;
use crate::tree::Tree;
use crate::widget::Role;
use crate::{Object, Part, Widget};

/// A widget's parts, in their order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts(SmallVec<[(Part, Key); 4]>);

impl Parts {
    pub(crate) fn all(&self, wanted: Part) -> impl Iterator<Item = Key> {
        self.0.iter().filter(move |&&(part, _)| part == wanted).map(|&(_, key)| key)
    }

    fn first(&self, tree: &Tree, part: Part) -> Option<Key> {
        self.all(part).find(|&key| tree.nodes.contains_key(key))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Behaviour {
    /// It has at most a tooltip.
    None,
    /// Whether it is on is in the node's status.
    Toggle,
    Slider(Slider),
    Tabs(usize),
    Scroll(Scroller, Option<Box<VirtualList>>),
}

#[derive(Clone, Debug)]
pub(crate) struct Control {
    pub behaviour: Behaviour,
    pub parts: Parts,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Controls {
    pub controls: SecondaryMap<Key, Control>,
    /// The widget that each part belongs to.
    owners: SecondaryMap<Key, Key>,
    /// Scroll views and lists. Removing one leaves its key here until the next update.
    views: Vec<Key>,
    tooltips: Tooltips,
}

impl Controls {
    /// Adds a widget that is valid.
    pub(crate) fn add(&mut self, tree: &mut Tree, interaction: &mut Interaction, parent: Key, widget: &Widget) -> Key {
        self.build(tree, interaction, parent, widget, &mut |tree, parent, widget| {
            tree.add(parent, widget.object.clone())
        })
    }

    /// Has `place` put each object of a widget in the tree, parents first, and starts their behaviours.
    pub(crate) fn build(
        &mut self,
        tree: &mut Tree,
        interaction: &mut Interaction,
        parent: Key,
        widget: &Widget,
        place: &mut dyn FnMut(&mut Tree, Key, &Widget) -> Key,
    ) -> Key {
        let mut built: Vec<(Key, &Widget, Parts)> = Vec::new();
        // Each widget with its parent, and the index in `built` of the widget that owns it if it is a part.
        let mut stack = vec![(parent, widget, None::<usize>)];
        while let Some((parent, widget, owner)) = stack.pop() {
            let key = place(tree, parent, widget);
            self.owners.remove(key);
            if let (Some(part), Some(owner)) = (widget.part, owner) {
                let (owner_key, _, owner_parts) = &mut built[owner];
                owner_parts.0.push((part, key));
                self.owners.insert(key, *owner_key);
            }
            let owner = if widget.is_inner_part() { owner } else { Some(built.len()) };
            built.push((key, widget, Parts::default()));
            stack.extend(widget.children.iter().rev().map(|child| (key, child, owner)));
        }
        let top = built[0].0;
        for (key, widget, parts) in built {
            self.start(tree, interaction, key, &widget.role, parts);
        }
        top
    }

    /// Starts a widget's behaviour. A view that is reloaded keeps its scroll offset and its rows.
    fn start(&mut self, tree: &mut Tree, interaction: &mut Interaction, key: Key, role: &Role, parts: Parts) {
        let (scroller, old_rows) = match self.controls.remove(key).map(|control| control.behaviour) {
            Some(Behaviour::Scroll(scroller, rows)) => (scroller.restarted(), rows),
            _ => (Scroller::default(), None),
        };
        let behaviour = match *role {
            Role::Plain if parts.0.is_empty() => return,
            Role::Plain => Behaviour::None,
            Role::Toggle(is_on) => {
                set_checked(tree, key, is_on);
                Behaviour::Toggle
            }
            Role::Slider(range, value) => Behaviour::Slider(Slider::new(tree, &parts, range, value)),
            Role::Tabs(selected) => {
                select_tab(tree, interaction, &parts, selected);
                Behaviour::Tabs(selected)
            }
            Role::ScrollView => Behaviour::Scroll(scroller, None),
            Role::List { rows, row_height, ref row } => {
                let rows = VirtualList::new(tree, interaction, rows, row_height, row, old_rows.map(|rows| *rows));
                Behaviour::Scroll(scroller, Some(Box::new(rows)))
            }
        };
        if matches!(behaviour, Behaviour::Scroll(..)) && tree.nodes[key].scroll.is_none() {
            tree.nodes[key].scroll = Some(Default::default());
            self.views.push(key);
        }
        self.controls.insert(key, Control { behaviour, parts });
    }

    /// Drops what is kept for a subtree that is about to be removed.
    pub(crate) fn forget(&mut self, tree: &Tree, top: Key) {
        if !self.controls.is_empty() {
            for key in tree.subtree(top) {
                self.controls.remove(key);
            }
        }
    }

    /// Applies scroll inertia. This runs before the input, so that the pointer hits objects where they are drawn.
    #[inline]
    pub(crate) fn advance(&mut self, tree: &mut Tree, interaction: &mut Interaction, seconds: f64) {
        if !self.views.is_empty() {
            self.views.retain(|&view| tree.nodes.contains_key(view));
            self.update_views(tree, interaction, seconds);
        }
    }

    /// Acts on the events that have not been handed out yet, and adds the widgets' own.
    #[inline]
    pub(crate) fn react(&mut self, tree: &mut Tree, interaction: &mut Interaction, seconds: f64) {
        if !self.controls.is_empty() {
            self.react_to_all(tree, interaction, seconds);
        }
        interaction.scroll_target = None;
    }

    fn react_to_all(&mut self, tree: &mut Tree, interaction: &mut Interaction, seconds: f64) {
        let scroll_target = interaction.scroll_target;
        for index in 0..interaction.events.len() {
            let event = interaction.events[index];
            if tree.nodes.contains_key(event.object.0) {
                self.react_to_choice(tree, interaction, event);
                self.react_to_sliding(tree, interaction, event);
                self.react_to_scrolling(tree, interaction, event, seconds);
            }
            self.watch_for_tooltip(tree, event);
        }
        if let Some(focus) = scroll_target.filter(|&key| tree.nodes.contains_key(key)) {
            self.scroll_into_view(tree, interaction, focus);
            self.set_tooltip_source(tree, Some(focus));
        }
        self.measure_flings(seconds);
        self.update_views(tree, interaction, 0.0);
        self.tooltips.advance(tree, seconds, interaction.options.tooltip_seconds);
    }
}

/// Changes an object, if it still exists.
fn edit(tree: &mut Tree, key: Key, change: impl FnOnce(&mut Object)) {
    let Some(mut object) = tree.nodes.get(key).map(|node| node.object.clone()) else { return };
    change(&mut object);
    tree.replace(key, object);
}
