//! From a snapshot of the devices to events.

mod drag;
mod event;
mod focus;
mod options;
mod pointer;
mod snapshot;

pub use drag::Drag;
pub use event::{Event, EventKind, Response};
pub use options::InputOptions;
pub use snapshot::{Button, Input, Pointer};

use self::focus::Layer;
use self::pointer::{Click, Tracked};
use crate::tree::{Key, Tree};

/// What has to be remembered from one snapshot to the next.
#[derive(Clone, Debug)]
pub(crate) struct Interaction {
    pub options: InputOptions,
    /// Events that have not been handed out yet.
    pub events: Vec<Event>,
    pub focus: Option<Key>,
    pointers: Vec<Tracked>,
    /// The modal objects that have opened and not closed, the one that counts last.
    layers: Vec<Layer>,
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
            pointers: Vec::with_capacity(snapshot::USUAL_POINTERS),
            layers: Vec::with_capacity(4),
            last_click: None,
            clock: 0.0,
            response: Response::new(),
        }
    }

    pub(crate) fn update(&mut self, tree: &mut Tree, seconds: f64, input: &Input) -> Response {
        self.clock += seconds;
        self.response.clear();
        self.follow_modal(tree);

        let cancelled = input.cancel && self.cancel_all(tree);
        self.forget_missing_pointers(tree, input);
        for pointer in &input.pointers {
            if self.follow_pointer(tree, pointer) {
                self.response.report().used_pointers.push(pointer.id);
            }
        }
        let navigated = self.navigate(tree, input);

        let report = self.response.report();
        report.used_navigation = navigated || cancelled;
        report.events.append(&mut self.events);
        self.response.clone()
    }

    fn modal(&self) -> Option<Key> {
        self.layers.last().map(|layer| layer.modal)
    }

    /// Returns whether a node exists and may get input.
    fn accepts(&self, tree: &Tree, key: Key) -> bool {
        tree.nodes.get(key).is_some_and(|node| node.placed.shown && node.placed.enabled)
            && self.modal().is_none_or(|modal| tree.is_within(key, modal))
    }

    /// Queues an event, and keeps the object's state in step with the events that it was sent.
    fn emit(&mut self, tree: &mut Tree, event: Event) {
        self.events.push(event);
        let key = event.object.0;
        let Some(node) = tree.nodes.get_mut(key) else { return };
        match event.kind {
            EventKind::Enter => node.look.hovers += 1,
            EventKind::Leave => node.look.hovers -= 1,
            EventKind::Press(_) => node.look.presses += 1,
            EventKind::Release(_) | EventKind::Cancel(_) => node.look.presses -= 1,
            EventKind::Focus | EventKind::Blur => node.look.focused = event.kind == EventKind::Focus,
            _ => return,
        }
        if node.object.states.is_some() {
            tree.mark(key);
        }
    }
}
