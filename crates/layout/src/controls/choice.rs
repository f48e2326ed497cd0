//! Toggles and tabs.

use super::{Behaviour, Control, Controls, Parts, edit};
use crate::compute;
use crate::id::Key;
use crate::input::Interaction;
use crate::tree::Tree;
use crate::{Event, EventKind, ObjectId, Part};

pub(crate) fn switch(tree: &mut Tree, key: Key, is_on: bool) {
    if tree.nodes.get(key).is_some_and(|node| node.status.checked != is_on) {
        tree.change_status(key, |status| status.checked = is_on);
    }
}

pub(crate) fn choose_tab(tree: &mut Tree, interaction: &mut Interaction, parts: &Parts, chosen: usize) {
    for (index, (tab, page)) in parts.all(Part::Tab).zip(parts.all(Part::Page)).enumerate() {
        switch(tree, tab, index == chosen);
        edit(tree, page, |page| page.visible = index == chosen);
    }
    // A step up from the page leads to its own tab.
    if let Some((bar, tab)) = parts.first(tree, Part::TabBar).zip(parts.all(Part::Tab).nth(chosen)) {
        interaction.remembered.insert(bar, tab);
    }
}

/// Moves the focus from a page that has been hidden to the chosen one, or else to its tab.
pub(crate) fn bring_focus(tree: &mut Tree, interaction: &mut Interaction, parts: &Parts, chosen: usize) {
    let Some(focus) = interaction.focus.filter(|&focus| tree.nodes.contains_key(focus)) else { return };
    let is_left = parts.all(Part::Page).enumerate().any(|(index, page)| index != chosen && tree.is_within(focus, page));
    if is_left && let Some((tab, page)) = parts.all(Part::Tab).zip(parts.all(Part::Page)).nth(chosen) {
        compute::refresh(tree);
        let heir = tree.subtree(page).chain([tab]).find(|&key| interaction.can_focus(tree, key));
        interaction.move_focus(tree, heir);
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
            switch(tree, key, is_on);
            interaction.events.push(Event { kind: EventKind::Toggled(is_on), ..event });
        }
        if let Some(&tabs) = self.owners.get(key)
            && let Some(Control { behaviour: Behaviour::Tabs(chosen), parts }) = self.controls.get_mut(tabs)
            && let Some(index) = parts.all(Part::Tab).position(|tab| tab == key).filter(|index| index != chosen)
        {
            *chosen = index;
            choose_tab(tree, interaction, parts, index);
            interaction.events.push(Event { object: ObjectId(tabs), kind: EventKind::TabChosen(index), ..event });
        }
    }
}
