use std::fmt;
use std::ops::Range;

use super::clips::Clips;
use super::convex::Corner;
use super::painter::Scratch;
use crate::glam::{Affine2, Vec2};
use crate::{Color, Rect};

/// A corner of a triangle: 20 bytes, in this order, without padding.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In pixels from the top left of the screen.
    pub position: [f32; 2],
    /// From (0, 0) at the top left of the texture to (1, 1).
    pub uv: [f32; 2],
    /// Red, green, blue and straight alpha, to be multiplied with the texture.
    pub color: [u8; 4],
}

/// One thing for the renderer to do.
#[derive(Clone, Debug)]
pub enum Command<'a> {
    /// Draw triangles.
    Triangles(Batch),
    /// Draw text or other content of your own.
    Custom(Custom<'a>),
}

/// Consecutive triangles with one texture. All are clockwise on screen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Batch {
    /// The id from [`Paint::Texture`](crate::Paint::Texture), or `None` for plain colour.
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

#[derive(Clone, Debug)]
pub(super) struct Content {
    pub key: u64,
    pub transform: Affine2,
    pub bounds: Rect,
    pub color: Color,
    pub scissor: Rect,
    pub clip: Range<usize>,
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
        let clips = self.clips;
        self.content.clip.clone().map(move |polygon| clips.outline(polygon))
    }
}

impl fmt::Debug for Custom<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.content.fmt(formatter)
    }
}

#[derive(Clone, Debug)]
enum Entry {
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
    pub(super) output: Output,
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
        self.output.vertices.clear();
        self.output.indices.clear();
        self.output.entries.clear();
        self.clips.clear();
    }

    /// Returns what to draw, in order.
    pub fn commands(&self) -> impl ExactSizeIterator<Item = Command<'_>> {
        self.output.entries.iter().map(|entry| match entry {
            Entry::Triangles(batch) => Command::Triangles(batch.clone()),
            Entry::Custom(content) => Command::Custom(Custom { content, clips: &self.clips }),
        })
    }

    /// Returns the vertices of all batches.
    pub fn vertices(&self) -> &[Vertex] {
        &self.output.vertices
    }

    /// Returns three indices into [`vertices`](Self::vertices) for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.output.indices
    }

    /// Returns the vertices for upload.
    pub fn vertex_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.vertices())
    }

    /// Returns the indices for upload.
    pub fn index_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.indices())
    }
}

/// How the triangles of one object are coloured.
pub(super) struct Brush {
    pub texture: Option<u64>,
    pub color: [u8; 4],
    pub uv: Rect,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Output {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    entries: Vec<Entry>,
}

impl Output {
    /// Adds a convex polygon as a fan.
    pub(super) fn push_polygon(&mut self, corners: &[Corner], brush: &Brush) {
        let (first, start) = (self.vertices.len() as u32, self.indices.len());
        self.vertices.extend(corners.iter().map(|corner| Vertex {
            position: corner.position.as_vec2().to_array(),
            uv: brush.uv.at(corner.uv).to_array(),
            color: brush.color,
        }));
        for last in first + 2..self.vertices.len() as u32 {
            self.indices.extend_from_slice(&[first, last - 1, last]);
        }
        let end = self.indices.len();
        match self.entries.last_mut() {
            Some(Entry::Triangles(batch)) if batch.texture == brush.texture => batch.indices.end = end,
            _ => self.entries.push(Entry::Triangles(Batch { texture: brush.texture, indices: start..end })),
        }
    }

    pub(super) fn push_custom(&mut self, content: Content) {
        self.entries.push(Entry::Custom(content));
    }
}
