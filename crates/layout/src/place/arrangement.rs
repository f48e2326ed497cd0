use crate::error::finite;
use crate::glam::Vec2;
use crate::{Edges, Error, Rect};

/// Lines up, in their order, the visible children whose placement is [`Auto`](crate::Placement::Auto).
///
/// Children keep their sizes, and so does the container. A column is as wide as its widest child, and a row as
/// high as its highest.
///
/// ```
/// use bunraku_layout::{Arrangement, Object, Region};
///
/// let grid = Arrangement::grid(4, [8.0, 8.0]).with_padding(12.0);
/// let inventory = Object::new(Region::rect(0.0, 0.0, 240.0, 128.0)).with_arrangement(grid);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrangement {
    columns: usize,
    gap: Vec2,
    padding: Edges,
    alignment: Vec2,
}

impl Arrangement {
    /// From left to right.
    pub fn row(gap: f32) -> Self {
        Self::grid(usize::MAX, [gap, 0.0])
    }

    /// From top to bottom.
    pub fn column(gap: f32) -> Self {
        Self::grid(1, [0.0, gap])
    }

    /// Row by row, with at least one column. `gap` is that between columns and that between rows.
    pub fn grid(columns: usize, gap: impl Into<Vec2>) -> Self {
        Self { columns, gap: gap.into(), padding: Edges::ZERO, alignment: Vec2::ZERO }
    }

    /// Keeps this much room inside the container's bounds.
    #[must_use]
    pub fn with_padding(self, padding: impl Into<Edges>) -> Self {
        Self { padding: padding.into(), ..self }
    }

    /// Aligns the children in the container, and each in its cell: 0 is left or top (the default), 0.5 the middle,
    /// 1 right or bottom.
    #[must_use]
    pub fn with_alignment(self, alignment: impl Into<Vec2>) -> Self {
        Self { alignment: alignment.into(), ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        if self.columns == 0 {
            return Err(Error::OutOfRange("the number of columns"));
        }
        finite("the gap", &self.gap.to_array())?;
        finite("the padding", &self.padding.to_array())?;
        finite("the alignment", &self.alignment.to_array())
    }
}

/// A column or a row.
#[derive(Clone, Copy, Debug, Default)]
struct Track {
    start: f32,
    length: f32,
}

/// The columns and rows of the container that is being arranged.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    columns: Vec<Track>,
    rows: Vec<Track>,
}

impl Table {
    /// Lays the tracks out in `container`, for children of these sizes.
    pub(crate) fn measure(&mut self, arrangement: &Arrangement, container: Rect, sizes: impl Iterator<Item = Vec2>) {
        self.columns.clear();
        self.rows.clear();
        for (index, size) in sizes.enumerate() {
            widen(&mut self.columns, index % arrangement.columns, size.x);
            widen(&mut self.rows, index / arrangement.columns, size.y);
        }
        let Arrangement { gap, padding, alignment, .. } = *arrangement;
        let inner = Rect { min: container.min + padding.top_left(), max: container.max - padding.bottom_right() };
        let aligned_on = inner.at(alignment);
        line_up(&mut self.columns, gap.x, aligned_on.x, alignment.x);
        line_up(&mut self.rows, gap.y, aligned_on.y, alignment.y);
    }

    /// Returns the top left corner of one of the children that were measured.
    pub(crate) fn corner(&self, arrangement: &Arrangement, index: usize, size: Vec2) -> Vec2 {
        let (column, row) = (self.columns[index % arrangement.columns], self.rows[index / arrangement.columns]);
        Vec2::new(column.start, row.start) + (Vec2::new(column.length, row.length) - size) * arrangement.alignment
    }
}

fn widen(tracks: &mut Vec<Track>, index: usize, length: f32) {
    if index == tracks.len() {
        tracks.push(Track::default());
    }
    tracks[index].length = tracks[index].length.max(length);
}

fn line_up(tracks: &mut [Track], gap: f32, aligned_on: f32, alignment: f32) {
    let total = tracks.iter().map(|track| track.length + gap).sum::<f32>() - gap;
    let mut start = aligned_on - total * alignment;
    for track in tracks {
        track.start = start;
        start += track.length + gap;
    }
}
