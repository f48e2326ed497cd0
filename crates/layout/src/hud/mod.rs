#[cfg(feature = "serde")]
mod loading;
#[cfg(feature = "serde")]
mod matching;
mod timelines;
mod widgets;

use std::fmt;

use crate::controls::Controls;
use crate::draw::Drawing;
use crate::error::finite;
use crate::glam::{Mat4, Vec2};
use crate::id::Key;
use crate::input::Interaction;
use crate::motion::Player;
use crate::place::Camera;
use crate::tree::{Node, Tree};
use crate::typeset::{Fonts, Typesetter};
use crate::values::Owners;
use crate::{
    Atlas, DepthRange, Direction, DrawList, Error, Input, InputOptions, Object, ObjectId, Param, Placement, Rect,
    Response, Text, Tween, TweenId, Viewport, compute,
};

/// A longer step is cut to this, some thirty years, so that clocks stay finite.
const MAX_STEP_SECONDS: f64 = 1e9;

/// A tree of [`Object`]s that takes input, moves and is drawn.
///
/// Wherever a parent is asked for, `None` is the top level. Questions about geometry take `&mut self` because they
/// first catch up with the edits so far: an answer is never stale, and costs in proportion to what changed.
///
/// ```
/// use bunraku_layout::{Anchor, Color, Fill, Hud, Input, Object, Region, Tween, Viewport};
///
/// let mut hud = Hud::new(Viewport::new([800.0, 600.0]))?;
/// let bar = Object::new(Region::rounded_rect(0.0, 0.0, 200.0, 20.0, 10.0));
/// let back = hud.add(None, bar.clone().with_paint(Color::BLACK).with_placement(Anchor::TOP.with_margin(16.0)))?;
/// let health = hud.add(back, bar.with_paint(Color::hex(0x40c060)).with_fill(Fill::Right, 1.0))?;
///
/// hud.animate(health, Tween::fill(0.5, 0.25))?;
/// hud.update(0.125, &Input::new());
/// assert_eq!(hud.object(health).map(|health| health.fill_amount), Some(0.75));
/// # Ok::<(), bunraku_layout::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias("UI", "GUI"))]
pub struct Hud {
    tree: Tree,
    viewport: Viewport,
    player: Player,
    interaction: Interaction,
    controls: Controls,
    drawing: Drawing,
    #[cfg(feature = "serde")]
    loaded: loading::Loaded,
}

/// The frame.
impl Hud {
    /// Makes an empty HUD.
    ///
    /// # Errors
    /// If the viewport has a value that is not finite, is negative, or is a zero scale or reference size.
    pub fn new(viewport: Viewport) -> Result<Self, Error> {
        let tree = Tree::new(viewport.to_canvas()?);
        Ok(Self {
            tree,
            viewport,
            player: Player::default(),
            interaction: Interaction::new(),
            controls: Controls::default(),
            drawing: Drawing::default(),
            #[cfg(feature = "serde")]
            loaded: loading::Loaded::default(),
        })
    }

    /// Advances all motion by `seconds`, and then applies the input to the objects where they now are.
    ///
    /// A step that is negative, NaN or infinite counts as zero.
    pub fn update(&mut self, seconds: f64, input: &Input) -> Response {
        let seconds = if seconds.is_finite() { seconds.clamp(0.0, MAX_STEP_SECONDS) } else { 0.0 };
        // A state that an edit has changed begins its transition before this step, not after it.
        compute::refresh(&mut self.tree);
        self.player.advance(&mut self.tree, seconds, &mut self.interaction.events);
        let glide = self.interaction.options.glide_seconds;
        self.tree.advance_glides(if glide > 0.0 { seconds as f32 / glide } else { 1.0 });
        #[cfg(feature = "serde")]
        self.remove_finished_spawns();
        self.controls.advance(&mut self.tree, &mut self.interaction, seconds);
        self.interaction.update(&mut self.tree, seconds, input);
        self.controls.react(&mut self.tree, &mut self.interaction, seconds);
        self.interaction.respond()
    }

    /// Returns what to draw. The list is kept, and only objects that have changed are drawn into it again.
    pub fn draw_list(&mut self) -> &DrawList {
        compute::refresh(&mut self.tree);
        self.drawing.update(&mut self.tree);
        if let Some(fonts) = self.tree.fonts.get()
            && fonts.clear_atlas_if_useful()
        {
            self.tree.mark_dirty(self.tree.root);
            compute::refresh(&mut self.tree);
            self.drawing.update(&mut self.tree);
        }
        &self.drawing.list
    }

    /// Gives the HUD the `Fonts` of `bunraku-text`. Without them, text takes no room and is not drawn.
    pub fn set_fonts(&mut self, mut fonts: impl Typesetter) {
        self.drawing.set_atlas(Atlas::new(fonts.reset()));
        self.tree.set_fonts(Fonts::new(fonts));
    }

    /// Returns the viewport.
    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    /// Places everything for another screen. Setting the same viewport again costs nothing.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn set_viewport(&mut self, viewport: Viewport) -> Result<(), Error> {
        if viewport != self.viewport {
            self.tree.set_canvas(viewport.to_canvas()?);
            self.viewport = viewport;
        }
        Ok(())
    }

    /// Sets the camera for all [`Pin`](crate::Pin)s. The matrix takes the world to a clip space that covers the
    /// screen, with y up.
    ///
    /// # Errors
    /// If the matrix is not finite.
    pub fn set_camera(&mut self, view_projection: Mat4, depth: DepthRange) -> Result<(), Error> {
        finite("the view-projection matrix", &view_projection.to_cols_array())?;
        self.tree.set_camera(Camera { view_projection, depth });
        Ok(())
    }

    /// Replaces the distances and times of gestures.
    ///
    /// # Errors
    /// If one is negative or not finite.
    pub fn set_input_options(&mut self, options: InputOptions) -> Result<(), Error> {
        options.validate()?;
        self.interaction.options = options;
        Ok(())
    }
}

/// The tree.
impl Hud {
    /// Adds an object as the last child of `parent`.
    ///
    /// # Errors
    /// If the parent has been removed, or the object has a value that is not finite or is out of range.
    pub fn add(&mut self, parent: impl Into<Option<ObjectId>>, object: Object) -> Result<ObjectId, Error> {
        let parent = self.key_of_parent(parent.into())?;
        object.validate()?;
        Ok(ObjectId(self.tree.add(parent, object)))
    }

    /// Removes an object with its descendants, and returns it. The next update cancels presses on them, and
    /// passes the focus to a neighbor.
    pub fn remove(&mut self, id: ObjectId) -> Option<Object> {
        self.tree.node(id.0).ok()?;
        self.interaction.pick_next_focus(&mut self.tree, id.0);
        self.controls.forget(&self.tree, id.0);
        self.tree.remove(id.0)
    }

    /// Makes an object the last child of `parent`, which may be its present one. It keeps its placement and param.
    ///
    /// # Errors
    /// If either has been removed, or `parent` is the object or one of its descendants.
    pub fn reparent(&mut self, id: ObjectId, parent: impl Into<Option<ObjectId>>) -> Result<(), Error> {
        self.tree.node(id.0)?;
        self.tree.reattach(id.0, self.key_of_parent(parent.into())?, None)
    }

    /// Puts an object just before `sibling`, under that one's parent: beneath it, and in the cell before it.
    ///
    /// # Errors
    /// If either has been removed, or `sibling` is a descendant of the object.
    pub fn move_before(&mut self, id: ObjectId, sibling: ObjectId) -> Result<(), Error> {
        self.tree.node(id.0)?;
        let parent = self.tree.parent(sibling.0).ok_or(Error::NoSuchObject)?;
        if id == sibling { Ok(()) } else { self.tree.reattach(id.0, parent, Some(sibling.0)) }
    }

    /// Returns an object's parent; `None` at the top level, or if it has been removed.
    pub fn parent(&self, id: ObjectId) -> Option<ObjectId> {
        self.tree.parent(id.0).filter(|&parent| parent != self.tree.root).map(ObjectId)
    }

    /// Returns the children of `parent` in their order, whatever their z.
    pub fn children(&self, parent: impl Into<Option<ObjectId>>) -> impl Iterator<Item = ObjectId> {
        self.tree.children(parent.into().map_or(self.tree.root, |parent| parent.0)).map(ObjectId)
    }

    /// Returns the first object with a name.
    pub fn find(&self, name: &str) -> Option<ObjectId> {
        self.find_in(ObjectId(self.tree.root), name)
    }

    /// As [`find`](Self::find), among an object and its descendants.
    pub fn find_in(&self, top: ObjectId, name: &str) -> Option<ObjectId> {
        self.tree.subtree(top.0).find(|&key| self.tree.nodes[key].object.name.as_deref() == Some(name)).map(ObjectId)
    }

    /// Returns the number of objects.
    pub fn len(&self) -> usize {
        self.tree.nodes.len() - 1
    }

    /// Returns whether there are no objects.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn key_of_parent(&self, parent: Option<ObjectId>) -> Result<Key, Error> {
        let key = parent.map_or(self.tree.root, |parent| parent.0);
        self.tree.node(key).map(|_| key)
    }
}

/// One object.
impl Hud {
    /// Returns an object, with its param and fill where tweens and drags have taken them.
    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.tree.nodes.get(id.0).map(|node| &node.object)
    }

    /// Changes anything about an object. Tweens let go of the fields that change.
    ///
    /// # Errors
    /// If the object has been removed, or would have a value that is not finite or is out of range.
    pub fn edit(&mut self, id: ObjectId, change: impl FnOnce(&mut Object)) -> Result<(), Error> {
        let mut object = self.tree.node(id.0)?.object.clone();
        change(&mut object);
        object.validate()?;
        self.tree.replace(id.0, object);
        Ok(())
    }

    /// Replaces an object's param, more quickly than [`edit`](Self::edit).
    ///
    /// # Errors
    /// If the object has been removed, or the param is not finite.
    #[inline]
    pub fn set_param(&mut self, id: ObjectId, param: Param) -> Result<(), Error> {
        param.validate()?;
        self.tree.overwrite(id.0, |values| values.param = param)
    }

    /// Replaces an object's placement, as when the point of its [`Pin`](crate::Pin) moves.
    ///
    /// # Errors
    /// As for [`edit`](Self::edit).
    pub fn set_placement(&mut self, id: ObjectId, placement: impl Into<Placement>) -> Result<(), Error> {
        self.edit(id, |object| object.placement = placement.into())
    }

    /// Replaces the string of an object's text, or else of its first descendant's, and keeps the style. It is never
    /// read as markup. Setting the same string again costs nothing.
    ///
    /// # Errors
    /// If the object has been removed, there is no text, or the string is over 64 KiB.
    pub fn set_text(&mut self, id: ObjectId, string: &str) -> Result<(), Error> {
        self.tree.node(id.0)?;
        let mut texts =
            self.tree.subtree(id.0).filter_map(|key| Some((key, self.tree.nodes[key].object.text.as_ref()?)));
        let (key, old) = texts.next().ok_or(Error::WrongKind("one with text"))?;
        drop(texts);
        if old.as_str() == string {
            return Ok(());
        }
        let text = Text::new(string).with_style(old.style().clone());
        self.edit(ObjectId(key), |object| object.text = Some(text))
    }

    /// Shows or hides an object with its descendants.
    ///
    /// # Errors
    /// If the object has been removed.
    pub fn set_visible(&mut self, id: ObjectId, visible: bool) -> Result<(), Error> {
        self.edit(id, |object| object.visible = visible)
    }

    /// Starts a tween from the object's present values, so nothing jumps. It takes its fields over from earlier
    /// tweens at once, even if it has a delay; they go on with their other fields.
    ///
    /// # Errors
    /// If the object has been removed, the tween has a value that is not finite or is out of range, or only a part
    /// of it repeats.
    pub fn animate(&mut self, id: ObjectId, tween: Tween) -> Result<TweenId, Error> {
        self.player.start(&mut self.tree, id.0, tween)
    }

    /// Stops all tweens of an object where they are.
    ///
    /// # Errors
    /// If the object has been removed.
    pub fn stop(&mut self, id: ObjectId) -> Result<(), Error> {
        self.tree.nodes.get_mut(id.0).ok_or(Error::NoSuchObject)?.owners = Owners::default();
        Ok(())
    }

    /// Returns the object that has the focus.
    pub fn focus(&self) -> Option<ObjectId> {
        self.interaction.focus.filter(|&key| self.tree.nodes.contains_key(key)).map(ObjectId)
    }

    /// Gives an object the focus, or clears it. The events come with the next update.
    ///
    /// # Errors
    /// If the object has been removed, or is not focusable, or is hidden, disabled or outside the modal object.
    pub fn set_focus(&mut self, id: impl Into<Option<ObjectId>>) -> Result<(), Error> {
        self.interaction.set_focus(&mut self.tree, id.into().map(|id| id.0))
    }

    /// Sets where the focus goes from an object in a direction; `None` goes back to the nearest object that way. A
    /// neighbor that cannot have the focus passes it to a descendant, or is ignored. To block a direction, make the
    /// object its own neighbor.
    ///
    /// # Errors
    /// If either has been removed.
    #[doc(alias("set_neighbour", "focus neighbor", "explicit navigation"))]
    pub fn set_neighbor(
        &mut self,
        id: ObjectId,
        direction: Direction,
        neighbor: impl Into<Option<ObjectId>>,
    ) -> Result<(), Error> {
        let neighbor = neighbor.into().map(|neighbor| neighbor.0);
        self.tree.node(id.0)?;
        if let Some(neighbor) = neighbor {
            self.tree.node(neighbor)?;
        }
        let mut neighbors = self.interaction.neighbors.get(id.0).copied().unwrap_or_default();
        neighbors[direction as usize] = neighbor;
        self.interaction.neighbors.insert(id.0, neighbors);
        Ok(())
    }
}

/// Geometry. Each answer is `None` for an object that has been removed.
impl Hud {
    /// Returns the topmost visible, hittable object whose shape holds a pixel of the screen, within its clips.
    ///
    /// Paint, alpha, fill, being disabled and modal objects make no difference. Nothing is hit off the screen.
    #[inline]
    #[doc(alias = "pick")]
    pub fn hit_test(&mut self, point: impl Into<Vec2>) -> Option<ObjectId> {
        compute::hit(&mut self.tree, point.into(), None).map(ObjectId)
    }

    /// Converts a point of an object's space to the screen; for `None`, a point of the top level.
    pub fn to_screen(&mut self, space: impl Into<Option<ObjectId>>, point: impl Into<Vec2>) -> Option<Vec2> {
        Some(self.refreshed_node(space.into())?.placed.world.transform_point2(point.into()))
            .filter(|point| point.is_finite())
    }

    /// Undoes [`to_screen`](Self::to_screen); `None` at zero scale.
    pub fn to_local(&mut self, space: impl Into<Option<ObjectId>>, point: impl Into<Vec2>) -> Option<Vec2> {
        self.refreshed_node(space.into())?.placed.to_local(point.into())
    }

    /// Returns the bounds of an object's region in its own space, at the size that its placement gave it.
    pub fn bounds(&mut self, id: ObjectId) -> Option<Rect> {
        Some(self.refreshed_node(Some(id))?.placed.bounds)
    }

    /// Returns whether an object and all its ancestors are visible, and none is pinned behind the camera.
    pub fn is_shown(&mut self, id: ObjectId) -> bool {
        self.refreshed_node(Some(id)).is_some_and(|node| node.placed.shown)
    }

    /// Returns the unit vector on the screen towards a pin's point, while the pin is held at the edge.
    pub fn edge_direction(&self, id: ObjectId) -> Option<Vec2> {
        let Placement::Pin(pin) = self.object(id)?.placement else { return None };
        pin.project(self.tree.camera.as_ref()?, &self.tree.canvas)?.beyond_edge
    }

    fn refreshed_node(&mut self, id: Option<ObjectId>) -> Option<&Node> {
        compute::refresh(&mut self.tree);
        self.tree.nodes.get(id.map_or(self.tree.root, |id| id.0))
    }
}

impl fmt::Debug for Hud {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Hud")
            .field("viewport", &self.viewport)
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
