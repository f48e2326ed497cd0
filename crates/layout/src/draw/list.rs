use std::fmt;
use std::ops::Range;

use super::clips::Clips;
use super::mesh::{Mesh, Vertex};
use super::painter::{Appearance, Content, Painter, Scratch};
use crate::glam::{Affine2, Vec2};
use crate::{Atlas, Color, Object, Rect};

/// One thing for the renderer to do.
#[derive(Clone, Debug)]
pub enum Command<'a> {
    /// Draw triangles.
    Triangles(Batch),
    /// Draw content of your own.
    Custom(Custom<'a>),
}

/// Consecutive triangles with one texture. All are clockwise on screen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Batch {
    /// The id from [`Paint::Texture`](crate::Paint::Texture), [`Atlas::TEXTURE`], or `None` for plain colour.
    pub texture: Option<u64>,
    /// A part of [`DrawList::indices`].
    pub indices: Range<usize>,
}

/// Where and how to draw an object with [`Paint::Custom`](crate::Paint::Custom).
#[derive(Clone)]
pub struct Custom<'a> {
    content: &'a Content,
    clips: &'a Clips,
}

impl<'a> Custom<'a> {
    /// Returns the key of the paint.
    pub fn key(&self) -> u64 {
        self.content.key
    }

    /// Returns the transform from the object's space to the screen.
    pub fn transform(&self) -> Affine2 {
        self.content.transform
    }

    /// Returns the bounds of the region in the object's space, at the size that its placement gave it.
    pub fn bounds(&self) -> Rect {
        self.content.bounds
    }

    /// Returns the tint, that of the ancestors included.
    pub fn color(&self) -> Color {
        self.content.color
    }

    /// Returns the least rectangle of the screen that holds the clip; the whole screen if nothing clips.
    pub fn scissor(&self) -> Rect {
        self.content.scissor
    }

    /// Returns the exact clip, as convex clockwise polygons on the screen. There are none if nothing clips.
    pub fn clip(&self) -> impl ExactSizeIterator<Item = &'a [Vec2]> + use<'a> {
        self.clips.outlines(self.content.clip)
    }
}

impl fmt::Debug for Custom<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.content.fmt(formatter)
    }
}

#[derive(Clone, Debug)]
pub(super) enum Entry {
    Triangles(Batch),
    Custom(Content),
}

/// What to draw, back to front. Triangles are already clipped, so a renderer needs no stencil or scissor for them.
///
/// ```
/// use bunraku_layout::{Command, DrawList, Object, Region};
///
/// let mut list = DrawList::new();
/// list.push(&Object::new(Region::rect(0.0, 0.0, 200.0, 80.0)));
/// for command in list.commands() {
///     match command {
///         Command::Triangles(batch) => assert_eq!(list.indices()[batch.indices].len(), 6),
///         Command::Custom(text) => println!("text {} at {}", text.key(), text.transform()),
///     }
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    pub(super) mesh: Mesh,
    pub(super) entries: Entries,
    pub(super) atlas: Option<Atlas>,
    pub(super) clips: Clips,
    pub(super) scratch: Scratch,
}

impl DrawList {
    /// Makes an empty list, for objects that are used without a [`Hud`](crate::Hud).
    pub fn new() -> Self {
        Self::default()
    }

    /// Empties the list and keeps its memory.
    pub fn clear(&mut self) {
        self.mesh.clear();
        self.entries.0.clear();
    }

    /// Returns what to draw, in order.
    pub fn commands(&self) -> impl ExactSizeIterator<Item = Command<'_>> {
        self.entries.0.iter().map(|entry| match entry {
            Entry::Triangles(batch) => Command::Triangles(batch.clone()),
            Entry::Custom(content) => Command::Custom(Custom { content, clips: &self.clips }),
        })
    }

    /// Returns the texture that [`Atlas::TEXTURE`] stands for, if the HUD has fonts.
    pub fn atlas(&self) -> Option<&Atlas> {
        self.atlas.as_ref()
    }

    /// Returns the vertices of all batches.
    pub fn vertices(&self) -> &[Vertex] {
        &self.mesh.vertices
    }

    /// Returns three indices into [`vertices`](Self::vertices) for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.mesh.indices
    }

    /// Returns the vertices for upload.
    pub fn vertex_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.vertices())
    }

    /// Returns the indices for upload.
    pub fn index_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.indices())
    }

    /// Adds one object's shape on top, with its parent's space as the screen. One that a `Hud` would refuse adds
    /// nothing.
    pub fn push(&mut self, object: &Object) {
        let (transform, bounds) = (object.transform(), object.region.bounds());
        let is_drawn = object.visible && !object.param.has_zero_scale() && bounds.transformed(&transform).is_finite();
        if !is_drawn || object.validate().is_err() {
            return;
        }
        let (region, paint, tint) = (object.region.sized(bounds), object.paint, object.param.color);
        let appearance = Appearance { object, region, paint, transform, tint, clip: None, scissor: Rect::UNBOUNDED };
        let start = self.mesh.indices.len();
        let mut painter = Painter { mesh: &mut self.mesh, clips: &self.clips, scratch: &mut self.scratch };
        let texture = painter.paint_shape(&appearance, None);
        self.entries.push_batch(texture, start..self.mesh.indices.len());
        self.entries.0.extend(appearance.content().map(Entry::Custom));
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Entries(pub Vec<Entry>);

impl Entries {
    /// Adds triangles that follow the last ones, to the last batch if that has their texture.
    #[inline]
    pub(super) fn push_batch(&mut self, texture: Option<u64>, indices: Range<usize>) {
        match self.0.last_mut() {
            _ if indices.is_empty() => {}
            Some(Entry::Triangles(batch)) if batch.texture == texture => batch.indices.end = indices.end,
            _ => self.0.push(Entry::Triangles(Batch { texture, indices })),
        }
    }
}
