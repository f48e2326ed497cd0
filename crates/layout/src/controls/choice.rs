//! Toggles and tabs.

use super::{Behaviour, Control, Controls, Parts, edit};
use crate::compute;
use crate::id::Key;
use crate::input::Interaction;
use crate::tree::Tree;
use crate::{Event, EventKind, ObjectId, Part};

pub(crate) fn set_checked(tree: &mut Tree, key: Key, is_on: bool) {
    if tree.nodes.get(key).is_some_and(|node| node.status.checked != is_on) {
        tree.change_status(key, |status| status.checked = is_on);
    }
}

pub(crate) fn select_tab(tree: &mut Tree, interaction: &mut Interaction, parts: &Parts, selected: usize) {
    for (index, (tab, page)) in parts.all(Part::Tab).zip(parts.all(Part::Page)).enumerate() {
        set_checked(tree, tab, index == selected);
        edit(tree, page, |page| page.visible = index == selected);
    }
    // A step up from the page leads to its own tab.
    if let Some((bar, tab)) = parts.first(tree, Part::TabBar).zip(parts.all(Part::Tab).nth(selected)) {
        interaction.last_focus.insert(bar, tab);
    }
}

/// Moves the focus from a page that has been hidden to the selected one, or else to its tab.
pub(crate) fn move_focus_to_page(tree: &mut Tree, interaction: &mut Interaction, parts: &Parts, selected: usize) {
    let Some(focus) = interaction.focus.filter(|&focus| tree.nodes.contains_key(focus)) else { return };
    let is_on_hidden_page =
        parts.all(Part::Page).enumerate().any(|(index, page)| index != selected && tree.is_within(focus, page));
    if is_on_hidden_page && let Some((tab, page)) = parts.all(Part::Tab).zip(parts.all(Part::Page)).nth(selected) {
        compute::refresh(tree);
        let next_focus = tree.subtree(page).chain([tab]).find(|&key| interaction.can_focus(tree, key));
        interaction.move_focus(tree, next_focus);
    }
}

impl Controls {
    pub(super) fn react_to_choice(&mut self, tree: &mut Tree, interaction: &mut Interaction, event: Event) {
        if !event.is_click() {
            return;
        }
        let key = event.object.0;
        if let Some(Control { behaviour: Behaviour::Toggle, .. }) = self.controls.get(key) {
            let is_on = !tree.nodes[key].status.checked;
            set_checked(tree, key, is_on);
            interaction.events.push(Event { kind: EventKind::Toggled(is_on), ..event });
        }
        if let Some(&tabs) = self.owners.get(key)
            && let Some(Control { behaviour: Behaviour::Tabs(selected), parts }) = self.controls.get_mut(tabs)
            && let Some(index) = parts.all(Part::Tab).position(|tab| tab == key).filter(|index| index != selected)
        {
            *selected = index;
            select_tab(tree, interaction, parts, index);
            interaction.events.push(Event { object: ObjectId(tabs), kind: EventKind::TabSelected(index), ..event });
        }
    }
}
