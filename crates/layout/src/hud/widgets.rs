use super::Hud;
use crate::controls::{Behaviour, Control, move_focus_to_page, select_tab, set_checked};
use crate::error::finite;
use crate::glam::DVec2;
use crate::{Error, ObjectId, Part, Widget};

/// Widgets. Setting a value sends no event. A question about another kind of object gives `None`.
impl Hud {
    /// Adds a widget as the last child of `parent`. It and its parts are objects like any other from then on.
    ///
    /// # Errors
    /// If the parent has been removed, or the widget has a value that is not finite or is out of range.
    pub fn add_widget(&mut self, parent: impl Into<Option<ObjectId>>, widget: &Widget) -> Result<ObjectId, Error> {
        let parent = self.key_of_parent(parent.into())?;
        widget.validate()?;
        Ok(ObjectId(self.controls.add(&mut self.tree, &mut self.interaction, parent, widget)))
    }

    /// Returns each such part of a widget, in their order.
    pub fn parts(&self, widget: ObjectId, part: Part) -> impl Iterator<Item = ObjectId> {
        let parts = self.control(widget).into_iter().flat_map(move |control| control.parts.all(part));
        parts.filter(|&key| self.tree.nodes.contains_key(key)).map(ObjectId)
    }

    /// Returns whether a toggle is on.
    #[doc(alias = "checked")]
    pub fn is_on(&self, toggle: ObjectId) -> Option<bool> {
        let Behaviour::Toggle = self.control(toggle)?.behaviour else { return None };
        Some(self.tree.nodes[toggle.0].status.checked)
    }

    /// Turns a toggle on or off.
    ///
    /// # Errors
    /// If the object has been removed, or is no toggle.
    pub fn set_on(&mut self, toggle: ObjectId, is_on: bool) -> Result<(), Error> {
        self.tree.node(toggle.0)?;
        self.is_on(toggle).ok_or(Error::WrongKind("a toggle"))?;
        set_checked(&mut self.tree, toggle.0, is_on);
        Ok(())
    }

    /// Returns a slider's value.
    pub fn value(&self, slider: ObjectId) -> Option<f32> {
        let Behaviour::Slider(slider) = &self.control(slider)?.behaviour else { return None };
        Some(slider.value)
    }

    /// Moves a slider to the nearest value that it can have.
    ///
    /// # Errors
    /// If the object has been removed or is no slider, or the value is not finite.
    pub fn set_value(&mut self, slider: ObjectId, value: f32) -> Result<(), Error> {
        self.tree.node(slider.0)?;
        finite("the slider's value", &[value])?;
        let Some(Control { behaviour: Behaviour::Slider(slider), parts }) = self.controls.controls.get_mut(slider.0)
        else {
            return Err(Error::WrongKind("a slider"));
        };
        slider.set(&mut self.tree, parts, value);
        Ok(())
    }

    /// Returns the index of the selected tab.
    pub fn tab(&self, tabs: ObjectId) -> Option<usize> {
        let Behaviour::Tabs(selected) = self.control(tabs)?.behaviour else { return None };
        Some(selected)
    }

    /// Selects a tab, as for a gamepad's shoulder buttons.
    ///
    /// # Errors
    /// If the object has been removed or has no tabs, or there is no such tab.
    pub fn set_tab(&mut self, tabs: ObjectId, index: usize) -> Result<(), Error> {
        self.tree.node(tabs.0)?;
        let Some(Control { behaviour: Behaviour::Tabs(selected), parts }) = self.controls.controls.get_mut(tabs.0)
        else {
            return Err(Error::WrongKind("one with tabs"));
        };
        parts.all(Part::Tab).nth(index).ok_or(Error::OutOfRange("the tab's index"))?;
        *selected = index;
        select_tab(&mut self.tree, &mut self.interaction, parts, index);
        move_focus_to_page(&mut self.tree, &mut self.interaction, parts, index);
        Ok(())
    }

    /// Returns how far a scroll view or a list is scrolled to the right and down.
    pub fn scroll(&self, view: ObjectId) -> Option<DVec2> {
        let Behaviour::Scroll(scroller, _) = &self.control(view)?.behaviour else { return None };
        Some(scroller.offset)
    }

    /// Scrolls a scroll view or a list as near to an offset as it goes.
    ///
    /// # Errors
    /// If the object has been removed or does not scroll, or the offset is not finite.
    pub fn set_scroll(&mut self, view: ObjectId, offset: impl Into<DVec2>) -> Result<(), Error> {
        self.tree.node(view.0)?;
        let offset: DVec2 = offset.into();
        if !offset.is_finite() {
            return Err(Error::NotFinite("the offset"));
        }
        self.controls.scroller(view.0).ok_or(Error::WrongKind("a scroll view or a list"))?.jump_to(offset);
        // A list moves with the next update, which has the events for its rows.
        if self.controls.rows(view.0).is_none() {
            self.controls.update_view(&mut self.tree, &mut self.interaction, view.0);
        }
        Ok(())
    }

    /// Scrolls each view around an object just enough to show it. Moving the focus does this by itself.
    ///
    /// # Errors
    /// If the object has been removed.
    #[doc(alias = "scroll_into_view")]
    pub fn scroll_to(&mut self, id: ObjectId) -> Result<(), Error> {
        self.tree.node(id.0)?;
        self.controls.scroll_into_view(&mut self.tree, &mut self.interaction, id.0);
        Ok(())
    }

    /// Returns how many rows a list has.
    pub fn row_count(&self, list: ObjectId) -> Option<usize> {
        self.control(list)?;
        Some(self.controls.rows(list.0)?.count)
    }

    /// Sets how many rows a list has. The next update asks for every visible row again, so call this too when only
    /// their content has changed. If the row with the focus is gone, the last one gets it.
    ///
    /// # Errors
    /// If the object has been removed, or is no list.
    pub fn set_row_count(&mut self, list: ObjectId, count: usize) -> Result<(), Error> {
        self.tree.node(list.0)?;
        self.controls.rows_mut(list.0).ok_or(Error::WrongKind("a list"))?.set_count(count);
        Ok(())
    }

    /// Returns the index of the list's row that an object is, or is in.
    pub fn row_index(&self, id: ObjectId) -> Option<usize> {
        let rows = self.tree.self_and_ancestors(id.0).skip(1).find_map(|key| self.controls.rows(key))?;
        rows.row_index_of(&self.tree, id.0).filter(|&index| index < rows.count)
    }

    /// Scrolls a visible list to a row, and returns the row's object, which can be given the focus.
    ///
    /// # Errors
    /// If the object has been removed, is no list or is hidden, or there is no such row.
    pub fn scroll_to_row(&mut self, list: ObjectId, index: usize) -> Result<ObjectId, Error> {
        self.tree.node(list.0)?;
        let (Some(count), true) = (self.row_count(list), self.is_shown(list)) else {
            return Err(Error::WrongKind("a list that is shown"));
        };
        if index >= count {
            return Err(Error::OutOfRange("the row's index"));
        }
        self.controls.scroll_row_into_view(&mut self.tree, &mut self.interaction, list.0, index);
        let row = self.controls.rows(list.0).and_then(|rows| rows.key_of(index));
        row.map(ObjectId).ok_or(Error::WrongKind("a list with room for a row"))
    }

    fn control(&self, widget: ObjectId) -> Option<&Control> {
        self.controls.controls.get(widget.0).filter(|_| self.tree.nodes.contains_key(widget.0))
    }
}
