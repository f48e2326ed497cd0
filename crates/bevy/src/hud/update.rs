//! A HUD's frame: its file, its size and its input go in, and events come out.

use std::cmp::Reverse;
use std::sync::Arc;

use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow};
use bunraku_layout::{Button, EventKind, Input, ObjectId, Viewport};

use super::devices::{Devices, MOUSE};
use super::view::HudView;
use crate::assets::HudAsset;
use crate::convert::Convert;

/// Triggered on a [`HudView`] when the objects of its file exist, and again after each reload.
#[derive(Clone, Copy, Debug, EntityEvent)]
#[non_exhaustive]
pub struct HudReady {
    /// The HUD.
    pub entity: Entity,
}

/// What happened to an object of a HUD in this frame.
#[derive(Clone, Copy, Debug, Message)]
#[non_exhaustive]
pub struct HudEvent {
    /// The entity of the [`HudView`].
    pub hud: Entity,
    /// The object.
    pub object: ObjectId,
    /// What happened.
    pub kind: EventKind,
    /// Where the pointer was, in physical pixels.
    pub position: Option<Vec2>,
}

impl HudEvent {
    /// Returns whether this is a click with the primary button, or an activation.
    pub fn is_click(&self) -> bool {
        matches!(self.kind, EventKind::Click(Button::Primary) | EventKind::Activate)
    }
}

/// The input that the HUDs used in this frame, which the game should ignore.
#[derive(Debug, Default, Resource)]
pub struct UsedInput {
    pointers: Vec<u64>,
    navigation: bool,
}

impl UsedInput {
    /// Returns whether the mouse is over a HUD, or holds a press that began there.
    pub fn mouse(&self) -> bool {
        self.pointers.contains(&MOUSE)
    }

    /// Returns the same for the touch of this id.
    pub fn touch(&self, id: u64) -> bool {
        self.pointers.contains(&id)
    }

    /// Returns whether a HUD took the arrows, Enter and Escape, or their like on a gamepad.
    pub fn navigation(&self) -> bool {
        self.navigation
    }
}

pub(super) fn apply_files(
    mut commands: Commands,
    files: Res<Assets<HudAsset>>,
    mut views: Query<(Entity, &mut HudView)>,
) {
    for (entity, mut view) in &mut views {
        let Some((handle, HudAsset(content))) = view.file.as_ref().and_then(|file| Some((file, files.get(file)?)))
        else {
            continue;
        };
        if view.content.as_ref().is_some_and(|known| Arc::ptr_eq(known, content)) {
            continue;
        }
        let name = handle.path().map_or_else(|| "the HUD".into(), ToString::to_string);
        view.content = Some(content.clone());
        match view.hud.load(content) {
            Ok(()) => commands.trigger(HudReady { entity }),
            Err(cause) => error!("{name}: {cause}"),
        }
    }
}

pub(super) fn fit_window(window: Single<&Window, With<PrimaryWindow>>, mut views: Query<&mut HudView>) {
    let size = window.physical_size().as_vec2();
    for mut view in &mut views {
        let viewport = Viewport::new(size.to_array());
        let viewport = match view.reference {
            Some((reference, fit)) => viewport.with_reference(reference.to_array(), fit),
            None => viewport.with_scale_factor(window.scale_factor()),
        };
        // A minimised window has no size.
        if size.min_element() > 0.0
            && view.viewport() != viewport
            && let Err(cause) = view.set_viewport(viewport)
        {
            error_once!("the HUD's reference size: {cause}");
        }
    }
}

/// Updates the HUDs from the top down, each with the input that those above it have left. They run on real time, so
/// that a pause menu still moves.
pub(super) fn update(
    time: Res<Time<Real>>,
    window: Query<(Entity, &Window, Option<&CursorOptions>), With<PrimaryWindow>>,
    mut devices: Option<Devices>,
    mut views: Query<(Entity, &mut HudView, &Camera, &InheritedVisibility)>,
    mut used: ResMut<UsedInput>,
    mut events: MessageWriter<HudEvent>,
    mut from_the_top: Local<Vec<(Reverse<isize>, Entity)>>,
) {
    let window = window.single().ok();
    if let (Some(devices), Some((entity, window, _))) = (&mut devices, window) {
        devices.follow_cursor(entity, window);
    }
    used.pointers.clear();
    used.navigation = false;
    from_the_top.extend(views.iter().map(|(entity, _, camera, _)| (Reverse(camera.order), entity)));
    from_the_top.sort_unstable();

    for (_, entity) in from_the_top.drain(..) {
        let Ok((_, mut view, camera, visibility)) = views.get_mut(entity) else { continue };
        let is_shown = camera.is_active && visibility.get();
        let fed = if is_shown { devices.as_ref().zip(window) } else { None };
        let pointers = || {
            fed.into_iter().flat_map(|(devices, (_, window, cursor))| {
                // A locked cursor steers the game, wherever it happens to rest.
                let is_locked = cursor.is_some_and(|cursor| cursor.grab_mode == CursorGrabMode::Locked);
                devices.pointers(window).filter(move |&(id, _)| id != MOUSE || !is_locked)
            })
        };
        let mut input = match fed {
            Some((devices, _)) if !used.navigation => devices.navigation(),
            _ => Input::new(),
        };
        for (_, pointer) in pointers().filter(|(id, _)| !used.pointers.contains(id)) {
            input = input.with_pointer(pointer);
        }

        // While the last response lives, the HUD cannot use its memory again.
        view.response = None;
        let response = view.hud.update(time.delta_secs_f64(), &input);
        used.pointers.extend(pointers().map(|(id, _)| id).filter(|&id| response.used_pointer(id)));
        used.navigation |= response.used_navigation();
        events.write_batch(response.events().iter().map(|event| {
            let position = event.position.map(Vec2::from_bunraku);
            HudEvent { hud: entity, object: event.object, kind: event.kind, position }
        }));
        view.response = Some(response);
    }
}
