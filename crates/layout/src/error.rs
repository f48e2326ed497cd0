use crate::Rect;

/// Leaves room to scale a coordinate up a hundred million times before an `f32` overflows.
const MAX_COORDINATE: f32 = 1e30;

/// Why a shape or an edit was refused. Nothing has changed when one is returned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The id is of an object that was removed.
    #[error("the object is not in this HUD")]
    NoSuchObject,
    /// An object was to be put under itself or one of its descendants.
    #[error("an object cannot be put inside itself")]
    Cycle,
    /// The object cannot take the focus.
    #[error("the object is not focusable, or is hidden, disabled or outside the modal object")]
    NotFocusable,
    /// A tween that repeats was joined to another.
    #[error("only a whole sequence can repeat: call `repeat` or `forever` after the last `then`")]
    RepeatInSequence,
    /// The named value is NaN or infinite.
    #[error("{0} is NaN or infinite")]
    NotFinite(&'static str),
    /// The named value is outside the range that its documentation gives.
    #[error("{0} is out of range")]
    OutOfRange(&'static str),
    /// The point with this index, or its UV, is NaN or infinite.
    #[error("point {0} is NaN or infinite")]
    PointNotFinite(usize),
    /// A shape has only this many distinct points.
    #[error("a shape needs at least three points, and this one has {0}")]
    TooFewPoints(usize),
    /// The edges of a polygon that start at the points with these indices cross or touch.
    #[error("the polygon crosses itself: the edges that start at points {0} and {1} meet")]
    CrossesItself(usize, usize),
    /// A shape encloses nothing, as when all its points lie on one line.
    #[error("the shape has no area")]
    NoArea,
    /// A triangle list has this many points, which is not a multiple of three.
    #[error("a triangle list needs three points for each triangle, and this one has {0}")]
    IncompleteTriangle(usize),
    /// There is not one UV for each point.
    #[error("there are {uvs} UVs for {points} points")]
    LengthMismatch {
        /// The number of points.
        points: usize,
        /// The number of UVs.
        uvs: usize,
    },
    /// The id is of a timeline that was removed.
    #[error("the timeline is not in this HUD")]
    NoSuchTimeline,
    /// The object is not what the call needs, which is named.
    #[error("the object is not {0}")]
    WrongKind(&'static str),
    /// A HUD file is wrong, or lacks a name. The text says where and how.
    #[error("{0}")]
    InFile(String),
}

pub(crate) fn in_coordinate_range(name: &'static str, rect: Rect) -> Result<(), Error> {
    if rect.min.abs().max(rect.max.abs()).max_element() <= MAX_COORDINATE {
        Ok(())
    } else {
        Err(Error::OutOfRange(name))
    }
}

#[inline]
pub(crate) fn finite(name: &'static str, values: &[f32]) -> Result<(), Error> {
    if values.iter().all(|value| value.is_finite()) { Ok(()) } else { Err(Error::NotFinite(name)) }
}

pub(crate) fn not_negative(name: &'static str, values: &[f32]) -> Result<(), Error> {
    finite(name, values)?;
    if values.iter().all(|&value| value >= 0.0) { Ok(()) } else { Err(Error::OutOfRange(name)) }
}

pub(crate) fn positive(name: &'static str, values: &[f32]) -> Result<(), Error> {
    finite(name, values)?;
    if values.iter().all(|&value| value > 0.0) { Ok(()) } else { Err(Error::OutOfRange(name)) }
}
