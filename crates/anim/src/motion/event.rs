/// A named point or span in a motion, such as a footstep or the time in which a blow can land.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
#[doc(alias("notify", "marker"))]
pub struct Event {
    /// What the game knows it by.
    pub name: String,
    /// When it happens or begins, in seconds.
    pub time: f32,
    /// When a span ends, in seconds. A point has no end.
    pub end: Option<f32>,
}

impl Event {
    /// Returns an event that happens at one time.
    pub fn point(name: impl Into<String>, time: f32) -> Self {
        Self { name: name.into(), time, end: None }
    }

    /// Returns an event that begins and ends.
    pub fn span(name: impl Into<String>, start: f32, end: f32) -> Self {
        Self { name: name.into(), time: start, end: Some(end) }
    }
}
