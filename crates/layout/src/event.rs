use std::sync::Arc;

use crate::glam::Vec2;
use crate::id::Key;
use crate::{ObjectId, TimelineId, TweenId};

/// Ten fingers and a mouse fit without allocating.
pub(crate) const USUAL_POINTERS: usize = 11;

/// A button of a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Button {
    /// The left mouse button, or a touch. Only this one drags.
    Primary,
    /// The right mouse button.
    Secondary,
    /// The wheel's button.
    Middle,
}

/// Something that happened to an object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// The object. For an event that ends something, such as a cancel, it may have been removed.
    pub object: ObjectId,
    /// What happened.
    pub kind: EventKind,
    /// The id of the pointer that caused it, if one did.
    pub pointer: Option<u64>,
    /// Where that pointer was on the screen.
    pub position: Option<Vec2>,
}

/// What happened to an object. Pointer events go to the topmost object alone, unless said otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// A pointer came over the object, or the object under a pointer. A pointer that drags enters only drop targets.
    Enter,
    /// Ends an `Enter`.
    Leave,
    /// A button went down. Exactly one `Release` or `Cancel` follows, for the same object.
    Press(Button),
    /// The button came up, wherever the pointer is.
    Release(Button),
    /// The press was called off: its pointer is gone, the input said so, or the object was removed, hidden,
    /// disabled or shut out by a modal object.
    Cancel(Button),
    /// Follows a `Release` over the object, unless there was a drag.
    Click(Button),
    /// Follows the second of two quick `Click`s.
    DoubleClick(Button),
    /// A drag began; for the pressed object or its nearest draggable ancestor. Exactly one `DragEnd` follows.
    DragStart,
    /// The pointer that drags moved this far, in the space of the object's parent.
    Drag(Vec2),
    /// The dragged object was released over this drop target. Comes before `DragEnd`.
    Drop(ObjectId),
    /// The drag is over, whether it was dropped, released elsewhere or cancelled.
    DragEnd,
    /// The wheel turned this far; for the nearest scrollable ancestor if there is one.
    Scroll(Vec2),
    /// The object got the focus.
    Focus,
    /// The object lost the focus.
    Blur,
    /// The activating key went down while the object had the focus.
    Activate,
    /// A tween reached its end. One that was stopped, or lost all its fields to others, never does.
    Finished(TweenId),
    /// A timeline reached its end, or in reverse its start; for the first object that it animates.
    TimelineEnded(TimelineId),
    /// The key that goes back went down; for the modal object if one is open, or else the one with the focus.
    Back,
    /// Left (-1) or right (1) was given while an [`adjustable`](crate::Object::adjustable) object had the focus.
    Adjust(i32),
    /// The player turned a toggle on or off.
    Toggled(bool),
    /// The player moved a slider to this value.
    ValueChanged(f32),
    /// The player selected the tab with this index; for the object that has the tabs.
    TabSelected(usize),
    /// A list now uses the object for the row with this index. Fill it in before drawing: it still has the content
    /// of the row that it last stood for.
    ShowRow(usize),
}

impl Event {
    /// Returns whether this is a click with the primary button, or an activation.
    pub fn is_click(&self) -> bool {
        matches!(self.kind, EventKind::Click(Button::Primary) | EventKind::Activate)
    }

    pub(crate) fn new(object: Key, kind: EventKind) -> Self {
        Self { object: ObjectId(object), kind, pointer: None, position: None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ResponseData {
    pub events: Vec<Event>,
    pub used_pointers: Vec<u64>,
    pub used_navigation: bool,
}

/// What came of one [`Hud::update`](crate::Hud::update).
///
/// It does not borrow the HUD, which can be edited while the events are read. Drop it before the next update, and
/// its memory is used again.
#[derive(Clone, Debug)]
pub struct Response(Arc<ResponseData>);

impl Response {
    /// Returns the events, in the order in which they happened.
    pub fn events(&self) -> &[Event] {
        &self.0.events
    }

    /// Returns whether an object was clicked with the primary button, or activated.
    pub fn clicked(&self, object: ObjectId) -> bool {
        self.events().iter().any(|event| event.object == object && event.is_click())
    }

    /// Returns whether the game should ignore the pointer with this id, so that a click does not also fire a weapon.
    ///
    /// That is so over an object that can be hit, and while a modal object is open. A press belongs to where it
    /// began, the HUD or the game, up to and including the frame of its release.
    pub fn used_pointer(&self, id: u64) -> bool {
        self.0.used_pointers.contains(&id)
    }

    /// Returns whether [`used_pointer`](Self::used_pointer) holds for any pointer.
    pub fn used_any_pointer(&self) -> bool {
        !self.0.used_pointers.is_empty()
    }

    /// Returns whether the game should ignore this frame's direction, activation, back or cancel.
    pub fn used_navigation(&self) -> bool {
        self.0.used_navigation
    }

    pub(crate) fn new() -> Self {
        let (events, used_pointers) = (Vec::with_capacity(64), Vec::with_capacity(USUAL_POINTERS));
        Self(Arc::new(ResponseData { events, used_pointers, used_navigation: false }))
    }

    pub(crate) fn data(&mut self) -> &mut ResponseData {
        Arc::make_mut(&mut self.0)
    }

    pub(crate) fn clear(&mut self) {
        let data = self.data();
        data.events.clear();
        data.used_pointers.clear();
    }
}
