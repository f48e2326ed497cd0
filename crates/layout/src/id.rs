slotmap::new_key_type! {
    pub(crate) struct Key;
    pub(crate) struct TimelineKey;
}

/// Names an object of one [`Hud`](crate::Hud) until it is removed, and no other object afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub(crate) Key);

/// Names one run of a tween, to know its [`Finished`](crate::EventKind::Finished) event by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TweenId(pub(crate) u64);

/// Names a [`Timeline`](crate::Timeline) of one [`Hud`](crate::Hud) until it is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TimelineId(pub(crate) TimelineKey);
