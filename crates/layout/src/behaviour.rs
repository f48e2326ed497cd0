//! The choices that an object has in how it takes input.

/// What dragging does to an object, besides sending it events.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Drag {
    /// Its translation follows the pointer and stays, as for a window. A cancel puts it back.
    Move,
    /// It follows the pointer above everything and outside all clips, as for an item of an inventory. Let go, it
    /// glides to its place, which is a new one if it is reparented on the drop. Its param does not change.
    Carry,
    /// Nothing: the game acts on the events, as for a slider.
    Report,
}

/// How keyboard and gamepad navigation moves the focus among an object's descendants.
///
/// In every scope a step stays inside if it can, and a step from outside leads to where the focus last was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[doc(alias("focus group", "focus trap"))]
pub enum FocusScope {
    /// A step past the last object leaves the scope.
    Open,
    /// No step leaves the scope.
    Closed,
    /// A step past the last object wraps around to the first, and none leaves.
    Wrap,
    /// Left and right wrap around; up and down leave.
    WrapHorizontal,
    /// Up and down wrap around; left and right leave.
    WrapVertical,
}

/// A direction in which to move the focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Direction {
    /// Towards -x.
    Left,
    /// Towards -y.
    Up,
    /// Towards +x.
    Right,
    /// Towards +y.
    Down,
}
