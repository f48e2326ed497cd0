/// Which part of an [`Event`](crate::Event) was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum EventKind {
    /// An event without an end.
    Point,
    /// A span was entered, from either side.
    Begin,
    /// A span was left, or its clip was interrupted.
    End,
}
