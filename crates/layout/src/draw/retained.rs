//! Keeps a HUD's draw list from frame to frame.
//!
//! Only stale nodes are painted, into a mesh of their own. One that has as many triangles as before is written
//! over its old ones. If any has not, the list is rebuilt from runs of old and new triangles, which only copies and
//! clips nothing again. Either way the list is just what painting everything would give.

use slotmap::SecondaryMap;

use super::clips::ClipId;
use super::list::Entry;
use super::mesh::{Extent, Mesh};
use super::painter::{Appearance, Content, Painter};
use crate::id::Key;
use crate::tree::{Damage, Node, Tree, label_id};
use crate::{Atlas, Color, DrawList, Paint};

/// Painting this many nodes takes longer than a wait for memory.
const PREFETCH_AHEAD: usize = 3;

/// What one node has in the list.
#[derive(Clone, Debug, Default)]
struct Span {
    extent: Extent,
    /// The shape's texture.
    texture: Option<u64>,
    /// How many of the indices are the shape's. The glyphs' follow.
    shape_indices: u32,
    /// The index of its entry, if it has custom content.
    custom: Option<u32>,
    /// Whether the above refer to what has just been painted, and not to the list.
    is_fresh: bool,
    /// The clip that it applies to its descendants.
    clip: Option<ClipId>,
}

impl Span {
    fn fits(&self, other: &Self) -> bool {
        let form = |span: &Self| {
            let Extent { vertices, indices } = &span.extent;
            (vertices.len(), indices.len(), span.shape_indices, span.texture, span.custom.is_some())
        };
        form(self) == form(other)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Drawing {
    pub list: DrawList,
    spans: SecondaryMap<Key, Span>,
    fresh: Mesh,
    /// Custom content that has just been painted.
    contents: Vec<Content>,
    spare: Mesh,
    old_entries: Vec<Entry>,
}

impl Drawing {
    pub(crate) fn set_atlas(&mut self, atlas: Atlas) {
        self.list.atlas = Some(atlas);
    }

    /// Catches up with a tree that has been refreshed.
    #[inline]
    pub(crate) fn update(&mut self, tree: &mut Tree) {
        let Damage { stale, removed, is_reordered } = &tree.damage;
        if *is_reordered || !stale.is_empty() || !removed.is_empty() {
            self.repair(tree);
        }
    }

    fn repair(&mut self, tree: &mut Tree) {
        let mut stale = std::mem::take(&mut tree.damage.stale);
        let mut is_reshaped = std::mem::take(&mut tree.damage.is_reordered);
        if is_reshaped {
            stale.clear();
            stale.extend(
                tree.back_to_front().filter(|(_, node)| node.is_stale).map(|(key, node)| (node.draw_index, key)),
            );
        } else {
            // A clip has to be ready before its descendants are painted.
            stale.sort_unstable_by_key(|&(draw_index, _)| draw_index);
        }
        for key in tree.damage.removed.drain(..) {
            is_reshaped = true;
            if let Some(clip) = self.spans.remove(key).and_then(|span| span.clip) {
                self.list.clips.remove(clip);
            }
        }

        self.fresh.clear();
        self.contents.clear();
        for (index, &(_, key)) in stale.iter().enumerate() {
            if let Some(coming) = stale.get(index + PREFETCH_AHEAD).and_then(|&(_, key)| tree.nodes.get(key)) {
                coming.prefetch();
            }
            let Some(span) = self.paint(tree, key) else { continue };
            if span.fits(&self.spans[key]) {
                self.patch(key, &span);
            } else {
                self.spans[key] = span;
                is_reshaped = true;
            }
        }
        stale.clear();
        tree.damage.stale = stale;
        if is_reshaped {
            self.reassemble(&tree.order.back_to_front);
        }
    }

    #[inline]
    fn paint(&mut self, tree: &mut Tree, key: Key) -> Option<Span> {
        let node = tree.nodes.get_mut(key)?;
        node.is_stale = false;
        if !self.spans.contains_key(key) {
            node.was_drawn = true;
            self.spans.insert(key, Span::default());
        }
        let DrawList { clips, scratch, atlas, .. } = &mut self.list;
        let Node { object, placed, .. } = &*node;
        let own_clip = &mut self.spans[key].clip;
        match (object.clipping, *own_clip) {
            (true, None) => *own_clip = Some(clips.add()),
            (false, Some(clip)) => {
                *own_clip = None;
                clips.remove(clip);
            }
            _ => {}
        }
        let start = self.fresh.end();
        let mut span = Span { extent: start.clone(), is_fresh: true, clip: *own_clip, ..Span::default() };
        let mut is_text_seen = false;

        if placed.is_drawn() {
            let clip = placed.clip.and_then(|ancestor| self.spans[ancestor].clip);
            let screen = tree.canvas.screen;
            let scissor = match clip {
                Some(clip) if matches!(object.paint, Paint::Custom(_)) => clips.trace(clip, &mut scratch.cutter),
                Some(clip) => clips.get(clip).bounds,
                None => screen,
            };
            let (region, transform, scissor) = (node.sized_region(), placed.world, scissor.intersection(screen));
            if let Some(own) = span.clip {
                clips.set(own, region, &transform, clip, &mut scratch.cutter);
            }
            let plain =
                Appearance { object, region, paint: object.paint, transform, tint: placed.color, clip, scissor };
            let shape = in_state(plain, node);
            let mut painter = Painter { mesh: &mut self.fresh, clips, scratch };
            span.texture = painter.paint_shape(&shape, atlas.as_ref());
            span.shape_indices = painter.mesh.indices.len() as u32 - start.indices.start;
            if let Some(content) = shape.content() {
                span.custom = Some(self.contents.len() as u32);
                self.contents.push(content);
            }
            if let Some(text) = &object.text
                && let Some(typesetting) = tree.fonts.get().zip(atlas.as_mut())
                && plain.shows(region.bounds.expanded(text.style().size + text.overhang()))
            {
                painter.paint_text(&plain, (label_id(key), text), typesetting, tree.canvas.scale.y);
                is_text_seen = true;
            }
            span.extent = self.fresh.since(start);
        }
        if let Some(fonts) = tree.fonts.get().filter(|_| object.text.is_some() && !is_text_seen) {
            fonts.hide(label_id(key));
        }
        Some(span)
    }

    /// Moves what has just been painted into the list.
    #[inline]
    fn patch(&mut self, key: Key, new: &Span) {
        let old = &self.spans[key];
        self.list.mesh.overwrite(&old.extent, &self.fresh, &new.extent);
        self.fresh.truncate(&new.extent);
        if let Some(entry) = old.custom
            && let Some(content) = self.contents.pop()
        {
            self.list.entries.0[entry as usize] = Entry::Custom(content);
        }
    }

    fn reassemble(&mut self, back_to_front: &[Key]) {
        let Self { list: DrawList { mesh, entries, .. }, spans, fresh, spare, contents, old_entries, .. } = self;
        old_entries.clear();
        old_entries.append(&mut entries.0);
        spare.clear();

        // The run is copied when the next span does not continue it.
        let (mut run, mut run_is_fresh) = (Extent::default(), false);
        let (mut vertices, mut indices) = (0, 0);
        for &key in back_to_front {
            let Some(span) = spans.get_mut(key) else { continue };
            let (source, is_fresh) = (span.extent.clone(), std::mem::take(&mut span.is_fresh));
            if is_fresh == run_is_fresh && source.vertices.start == run.vertices.end {
                (run.vertices.end, run.indices.end) = (source.vertices.end, source.indices.end);
            } else if !source.vertices.is_empty() {
                spare.append(if run_is_fresh { fresh } else { mesh }, &run);
                (run, run_is_fresh) = (source.clone(), is_fresh);
            }
            let (first_vertex, first_index) = (vertices, indices);
            vertices += source.vertices.end - source.vertices.start;
            indices += source.indices.end - source.indices.start;
            span.extent = Extent { vertices: first_vertex..vertices, indices: first_index..indices };

            let first_glyph = (first_index + span.shape_indices) as usize;
            entries.push_batch(span.texture, first_index as usize..first_glyph);
            if let Some(custom) = &mut span.custom {
                let index = std::mem::replace(custom, entries.0.len() as u32) as usize;
                entries.0.push(if is_fresh {
                    Entry::Custom(contents[index].clone())
                } else {
                    old_entries[index].clone()
                });
            }
            entries.push_batch(Some(Atlas::TEXTURE), first_glyph..indices as usize);
        }
        spare.append(if run_is_fresh { fresh } else { mesh }, &run);
        std::mem::swap(mesh, spare);
        // Both grow in the same frame, so that a later one that is no larger allocates nothing.
        spare.clear();
        spare.vertices.reserve_exact(mesh.vertices.capacity());
        spare.indices.reserve_exact(mesh.indices.capacity());
    }
}

/// Returns how a node's own shape appears under the paint of its state.
#[inline]
fn in_state<'a>(plain: Appearance<'a>, node: &Node) -> Appearance<'a> {
    if node.object.states.is_none() || node.transition.now.paint_weight == 0.0 {
        return plain;
    }
    let (paint, paint_weight) = (node.transition.now.paint, node.transition.now.paint_weight);
    match plain.paint {
        Paint::None => Appearance { paint: paint.with_alpha(paint.alpha * paint_weight).into(), ..plain },
        Paint::Solid(own) => Appearance { paint: own.lerp(paint, paint_weight).into(), ..plain },
        Paint::Texture(_) | Paint::Custom(_) => {
            Appearance { tint: plain.tint * Color::WHITE.lerp(paint, paint_weight), ..plain }
        }
    }
}
