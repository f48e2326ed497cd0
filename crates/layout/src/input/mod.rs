//! From a snapshot of the devices to events.

mod drag;
mod focus;
mod navigation;
mod options;
mod pointer;
mod repeat;
mod snapshot;

pub use options::InputOptions;
pub use snapshot::{Input, Pointer};

use slotmap::SecondaryMap;

use self::focus::OpenModal;
use self::pointer::{Click, TrackedPointer};
use self::repeat::Repeat;
use crate::event::USUAL_POINTERS;
use crate::id::Key;
use crate::tree::Tree;
use crate::{Event, EventKind, Response};

/// What has to be remembered from one snapshot to the next.
#[derive(Clone, Debug)]
pub(crate) struct Interaction {
    pub options: InputOptions,
    /// Events that have not been handed out yet.
    pub events: Vec<Event>,
    pub focus: Option<Key>,
    /// An object that got the focus other than by a press, and has to be scrolled into view.
    pub scroll_target: Option<Key>,
    /// Gets the focus at the next update, since the object that had it was removed.
    next_focus: Option<Key>,
    /// Each node's explicit neighbors, indexed by `Direction`.
    pub neighbors: SecondaryMap<Key, [Option<Key>; 4]>,
    /// Where the focus last was in each scope.
    pub last_focus: SecondaryMap<Key, Key>,
    repeat: Repeat,
    pointers: Vec<TrackedPointer>,
    /// The open modal objects, topmost last.
    open_modals: Vec<OpenModal>,
    last_click: Option<Click>,
    clock: f64,
    response: Response,
}

impl Interaction {
    pub(crate) fn new() -> Self {
        Self {
            options: InputOptions::default(),
            events: Vec::with_capacity(64),
            focus: None,
            scroll_target: None,
            next_focus: None,
            neighbors: SecondaryMap::new(),
            last_focus: SecondaryMap::new(),
            repeat: Repeat::default(),
            pointers: Vec::with_capacity(USUAL_POINTERS),
            open_modals: Vec::with_capacity(4),
            last_click: None,
            clock: 0.0,
            response: Response::new(),
        }
    }

    pub(crate) fn update(&mut self, tree: &mut Tree, seconds: f64, input: &Input) {
        self.clock += seconds;
        self.response.clear();
        // An activation that was meant for an object that has gone must not fall on its neighbor.
        let is_focus_lost = self.focus.is_some_and(|key| !tree.nodes.contains_key(key));
        self.follow_modal(tree);

        let cancelled = input.cancel && self.cancel_all(tree);
        self.forget_missing_pointers(tree, input);
        for pointer in &input.pointers {
            if self.follow_pointer(tree, pointer) {
                self.response.data().used_pointers.push(pointer.id);
            }
        }
        let navigated = self.navigate(tree, seconds, input, is_focus_lost);
        self.response.data().used_navigation = navigated || cancelled;
    }

    /// Hands out the events so far.
    pub(crate) fn respond(&mut self) -> Response {
        self.response.data().events.append(&mut self.events);
        self.response.clone()
    }

    fn modal(&self) -> Option<Key> {
        self.open_modals.last().map(|layer| layer.modal)
    }

    /// Returns whether a node exists and may get input.
    pub(crate) fn accepts(&self, tree: &Tree, key: Key) -> bool {
        tree.nodes.get(key).is_some_and(|node| node.placed.shown && node.placed.enabled)
            && self.modal().is_none_or(|modal| tree.is_within(key, modal))
    }

    /// Queues an event, and keeps the object's state in step with the events that it was sent.
    fn emit(&mut self, tree: &mut Tree, event: Event) {
        self.events.push(event);
        let key = event.object.0;
        match event.kind {
            EventKind::Enter => tree.change_status(key, |status| status.hovers += 1),
            EventKind::Leave => tree.change_status(key, |status| status.hovers -= 1),
            EventKind::Press(_) => tree.change_status(key, |status| status.presses += 1),
            EventKind::Release(_) | EventKind::Cancel(_) => tree.change_status(key, |status| status.presses -= 1),
            EventKind::Focus => tree.change_status(key, |status| status.focused = true),
            EventKind::Blur => tree.change_status(key, |status| status.focused = false),
            _ => {}
        }
    }
}
