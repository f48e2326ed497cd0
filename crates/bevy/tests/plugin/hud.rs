//! A HUD's input, meshes and file.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CameraOutputMode, RenderTarget, RenderTargetInfo, Viewport};
use bevy::ecs::entity_disabling::Disabled;
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::MouseButtonInput;
use bevy::input::touch::TouchPhase;
use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions, PrimaryWindow, WindowRef, WindowResolution};
use bevy_bunraku::layout::{EventKind, Object, Paint, Pin, Region};
use bevy_bunraku::*;

use crate::game::*;

/// Two buttons, from 0 to 40 and from 40 to 80 logical pixels down.
const MENU: &str = r##"(version: 1, objects: [(anchor: top_left, layout: column, children: [
    (name: "play", widget: button, text: "Play", size: (200, 40)),
    (name: "quit", widget: button, text: "Quit", size: (200, 40)),
])])"##;
const ON_QUIT: Vec2 = Vec2::new(150.0, 60.0);
const BESIDE: Vec2 = Vec2::new(300.0, 60.0);

/// Returns a game with a window of 800 by 600 logical pixels, at a scale factor of 2.
fn windowed() -> (Game, Entity) {
    let mut game = Game::new();
    game.add_message::<CursorMoved>();
    let resolution = WindowResolution::new(1600, 1200).with_scale_factor_override(2.0);
    let window = game.spawn((Window { resolution, ..default() }, PrimaryWindow));
    (game, window)
}

fn menu(game: &mut Game, name: &str) -> Entity {
    let hud = game.spawn(HudView::new().with_file(game.file(name, MENU)));
    game.wait(|game| game.get::<HudView>(hud).find("quit").is_some());
    hud
}

fn mouse(game: &mut Game, window: Entity, position: Vec2, states: &[ButtonState]) {
    game.world_mut().get_mut::<Window>(window).unwrap().set_cursor_position(Some(position));
    game.world_mut().write_message(CursorMoved { window, position, delta: None });
    for &state in states {
        game.world_mut().write_message(MouseButtonInput { button: MouseButton::Left, state, window });
    }
    game.frames(1);
}

const CLICK: &[ButtonState] = &[ButtonState::Pressed, ButtonState::Released];

fn used(game: &Game) -> &UsedInput {
    game.world().resource()
}

#[test]
fn the_mouse_clicks_and_the_game_is_told() {
    let (mut game, window) = windowed();
    let hud = menu(&mut game, "menu.ron");
    mouse(&mut game, window, BESIDE, CLICK);
    assert!(!game.get::<HudView>(hud).clicked("quit") && !used(&game).mouse());
    mouse(&mut game, window, ON_QUIT, CLICK);
    let view = game.get::<HudView>(hud);
    assert!(view.clicked("quit") && !view.clicked("play") && used(&game).mouse());
    let events = game.world().resource::<Messages<HudEvent>>();
    let clicks: Vec<_> = events.get_cursor().read(events).filter(|event| event.is_click()).copied().collect();
    let [click] = clicks[..] else { panic!("{clicks:?}") };
    assert_eq!((click.hud, Some(click.object), click.position), (hud, view.find("quit"), Some(ON_QUIT * 2.0)));
    game.frames(1);
    assert!(!game.get::<HudView>(hud).clicked("quit"));

    game.insert(window, CursorOptions { grab_mode: CursorGrabMode::Locked, ..default() });
    mouse(&mut game, window, ON_QUIT, CLICK);
    assert!(!game.get::<HudView>(hud).clicked("quit") && !used(&game).mouse());
}

#[test]
fn a_press_that_is_let_go_outside_the_window_is_no_click() {
    let (mut game, window) = windowed();
    let hud = menu(&mut game, "menu.ron");
    mouse(&mut game, window, ON_QUIT, &[ButtonState::Pressed]);
    mouse(&mut game, window, Vec2::new(-20.0, 60.0), &[]);
    assert!(used(&game).mouse());
    mouse(&mut game, window, Vec2::new(-20.0, 60.0), &[ButtonState::Released]);
    assert!(!game.get::<HudView>(hud).clicked("quit"));
}

#[test]
fn a_click_in_another_window_is_not_the_huds() {
    let (mut game, window) = windowed();
    let (hud, other) = (menu(&mut game, "menu.ron"), game.spawn(Window::default()));
    mouse(&mut game, window, ON_QUIT, &[]);
    game.world_mut().get_mut::<Window>(window).unwrap().set_cursor_position(None);
    for states in [CLICK, &[ButtonState::Pressed], &[ButtonState::Released]] {
        mouse(&mut game, other, ON_QUIT, states);
        assert!(!game.get::<HudView>(hud).clicked("quit") && !used(&game).mouse());
    }
}

#[test]
fn a_hidden_hud_takes_no_input() {
    let (mut game, window) = windowed();
    let hud = menu(&mut game, "menu.ron");
    for (visibility, is_shown) in [(Visibility::Hidden, false), (Visibility::Inherited, true)] {
        game.insert(hud, visibility);
        game.frames(1);
        mouse(&mut game, window, ON_QUIT, CLICK);
        assert_eq!([game.get::<HudView>(hud).clicked("quit"), used(&game).mouse()], [is_shown; 2]);
    }
}

#[test]
fn each_finger_is_used_or_not() {
    let (mut game, window) = windowed();
    let hud = menu(&mut game, "menu.ron");
    for phase in [TouchPhase::Started, TouchPhase::Ended] {
        for (id, position) in [(0, BESIDE), (7, ON_QUIT)] {
            game.world_mut().write_message(TouchInput { phase, position, window, force: None, id });
        }
        game.frames(1);
        assert!(used(&game).touch(7) && !used(&game).touch(0) && !used(&game).mouse());
        assert_eq!(game.get::<HudView>(hud).clicked("quit"), phase == TouchPhase::Ended);
    }
}

#[test]
fn a_gamepad_and_the_keys_move_the_focus_and_activate() {
    let (mut game, window) = windowed();
    let (hud, gamepad) = (menu(&mut game, "menu.ron"), game.spawn(Gamepad::default()));
    let [play, quit] = ["play", "quit"].map(|name| game.get::<HudView>(hud).find(name));
    game.world_mut().get_mut::<HudView>(hud).unwrap().set_focus(play).unwrap();

    game.world_mut().get_mut::<Gamepad>(gamepad).unwrap().analog_mut().set(GamepadAxis::LeftStickY, -1.0);
    game.frames(1);
    assert!(game.get::<HudView>(hud).focus() == quit && used(&game).navigation());
    game.insert(gamepad, Gamepad::default());
    let press = |mut gamepad: Single<&mut Gamepad>| gamepad.digital_mut().press(GamepadButton::South);
    game.add_systems(
        PreUpdate,
        press.run_if(run_once).after(bevy::input::InputSystems).before(BunrakuSystems::HudInput),
    );
    game.frames(1);
    assert!(game.get::<HudView>(hud).clicked("quit"));

    let (key_code, logical_key, state) = (KeyCode::ArrowUp, Key::ArrowUp, ButtonState::Pressed);
    game.world_mut().write_message(KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window });
    game.frames(1);
    assert_eq!(game.get::<HudView>(hud).focus(), play);
}

#[test]
fn the_top_hud_takes_the_click_unless_it_is_switched_off() {
    let (mut game, window) = windowed();
    let [upper, lower] = ["upper.ron", "lower.ron"].map(|name| menu(&mut game, name));
    game.world_mut().get_mut::<Camera>(upper).unwrap().order += 1;
    for is_active in [true, false] {
        game.world_mut().get_mut::<Camera>(upper).unwrap().is_active = is_active;
        mouse(&mut game, window, ON_QUIT, CLICK);
        assert_eq!([upper, lower].map(|hud| game.get::<HudView>(hud).clicked("quit")), [is_active, !is_active]);
    }
    let layers = [upper, lower].map(|hud| game.get::<RenderLayers>(hud));
    assert!(!layers[0].intersects(layers[1]) && !layers[0].intersects(&default()));
}

#[test]
fn a_camera_that_is_given_for_its_order_does_not_cover_the_game() {
    let (mut game, _) = windowed();
    let hud = game.spawn((HudView::new(), Camera { order: 101, ..default() }));
    game.frames(1);
    let camera = game.get::<Camera>(hud);
    assert_eq!(camera.order, 101);
    assert!(matches!(camera.clear_color, ClearColorConfig::Custom(color) if color == Color::NONE));
    assert!(matches!(camera.output_mode, CameraOutputMode::Write { blend_state: Some(_), .. }));
}

#[test]
fn a_new_hud_shares_no_layer_with_a_disabled_or_a_removed_one() {
    let (mut game, _) = windowed();
    let [disabled, removed] = [(); 2].map(|()| game.spawn(HudView::new()));
    game.frames(1);
    game.insert(disabled, Disabled);
    game.world_mut().entity_mut(removed).remove::<HudView>();
    game.frames(1);
    let new = game.spawn(HudView::new());
    game.frames(1);
    for old in [disabled, removed] {
        assert!(!game.get::<RenderLayers>(new).intersects(game.get(old)));
    }
}

#[test]
fn text_is_drawn_from_the_atlas_and_an_idle_hud_sends_nothing() {
    let (mut game, _) = windowed();
    let hud = menu(&mut game, "menu.ron");
    let [batch] = game.below(hud)[..] else { panic!() };
    let material =
        game.world().resource::<Assets<ColorMaterial>>().get(game.get::<MeshMaterial2d<ColorMaterial>>(batch));
    let image = game.world().resource::<Assets<Image>>().get(material.unwrap().texture.as_ref().unwrap());
    let pixels = image.unwrap().data.clone().unwrap();
    let atlas = game.world_mut().get_mut::<HudView>(hud).unwrap().draw_list().atlas().unwrap().clone();
    let corner = || (0..256).flat_map(|y| (0..256).map(move |x| (x, y)));
    assert!(corner().all(|(x, y)| pixels[((y * atlas.side() + x) * 4 + 3) as usize] == atlas.pixel(x, y)[3]));
    assert!(corner().filter(|&(x, y)| atlas.pixel(x, y)[3] > 0).count() > 500);

    game.frames(20);
    let mut meshes = game.world().resource::<Messages<AssetEvent<Mesh>>>().get_cursor_current();
    let mut images = game.world().resource::<Messages<AssetEvent<Image>>>().get_cursor_current();
    game.frames(1);
    assert_eq!(meshes.read(game.world().resource()).len() + images.read(game.world().resource()).len(), 0);
    let mut view = game.world_mut().get_mut::<HudView>(hud).unwrap();
    let play = view.find("play").unwrap();
    view.set_text(play, "Resume").unwrap();
    game.frames(1);
    assert_eq!([meshes.read(game.world().resource()).len(), images.read(game.world().resource()).len()], [1, 1]);
}

#[test]
fn a_pin_lies_over_its_point_in_linear_colour_and_with_its_texture() {
    let (mut game, _) = windowed();
    let mut camera = Camera::default();
    camera.computed.clip_from_view = Projection::default().get_clip_from_view();
    game.spawn((Camera3d::default(), camera, Transform::from_xyz(4.0, 0.0, 10.0)));
    let mut view = HudView::new();
    let square = Object::new(Region::rect(0.0, 0.0, 80.0, 60.0)).with_placement(Pin::at([4.0, 0.0, 0.0]));
    view.add(None, square.clone().with_paint(layout::Color::hex(0x808080))).unwrap();
    view.add(None, square.with_paint(Paint::Texture(3))).unwrap();
    let hud = game.spawn(view);
    game.frames(1);

    let [batch] = game.below(hud)[..] else { panic!("a texture that is not known is not drawn") };
    let mesh = game.world().resource::<Assets<Mesh>>().get(game.get::<Mesh2d>(batch)).unwrap();
    let corners = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
    assert_near(corners.iter().copied().map(Vec3::from).reduce(Vec3::min).unwrap(), Vec3::new(0.45, -0.55, 0.0));
    let Some(VertexAttributeValues::Float32x4(colors)) = mesh.attribute(Mesh::ATTRIBUTE_COLOR) else { panic!() };
    assert_near(Vec3::from_slice(&colors[0]), Vec3::splat(0.2159));

    game.world_mut().get_mut::<HudView>(hud).unwrap().set_texture(3, Handle::default());
    game.frames(1);
    let [under, over] = game.below(hud)[..] else { panic!() };
    assert!(game.position(under).z < game.position(over).z);
}

#[test]
fn a_pin_follows_the_primary_windows_camera_within_its_viewport() {
    let (mut game, _) = windowed();
    let mut camera = Camera::default();
    camera.computed.clip_from_view = Projection::default().get_clip_from_view();
    camera.computed.target_info = Some(RenderTargetInfo { physical_size: UVec2::new(1600, 1200), scale_factor: 2.0 });
    let elsewhere = RenderTarget::Window(WindowRef::Entity(game.spawn(Window::default())));
    game.spawn((Camera3d::default(), camera.clone(), elsewhere, Transform::from_xyz(1.0, 0.0, 10.0)));
    let quarter = UVec2::new(800, 600);
    let viewport = Some(Viewport { physical_position: quarter, physical_size: quarter, ..default() });
    game.spawn((Camera3d::default(), Camera { order: 1, viewport, ..camera }, Transform::from_xyz(0.0, 0.0, 10.0)));
    let mut view = HudView::new();
    let square = Object::new(Region::rect(0.0, 0.0, 80.0, 60.0)).with_placement(Pin::at([0.0; 3]));
    view.add(None, square.with_paint(layout::Color::hex(0x808080))).unwrap();
    let hud = game.spawn(view);
    game.frames(1);

    let mesh = game.world().resource::<Assets<Mesh>>().get(game.get::<Mesh2d>(game.below(hud)[0])).unwrap();
    let corners = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
    assert_near(corners.iter().copied().map(Vec3::from).reduce(Vec3::min).unwrap(), Vec3::new(0.7, -0.8, 0.0));
}

#[test]
fn a_file_reloads_and_a_bad_one_is_logged_and_changes_nothing() {
    let (mut game, window) = windowed();
    let before = (game.entity_count(), game.asset_count::<Mesh>(), game.asset_count::<Image>());
    let hud = menu(&mut game, "reloaded.ron");
    game.save_again("reloaded.ron", MENU.replace("quit", "leave"));
    game.wait(|game| game.get::<HudView>(hud).find("leave").is_some());

    game.save_again("reloaded.ron", MENU.replace("size", "style: \"big\", size"));
    game.wait(|_| !logged("reloaded.ron").is_empty());
    mouse(&mut game, window, ON_QUIT, CLICK);
    assert!(game.get::<HudView>(hud).clicked("leave"));
    assert_logged_once("reloaded.ron", r#"there is no style "big""#);
    assert!(
        game.world()
            .resource::<Messages<HudEvent>>()
            .iter_current_update_messages()
            .any(|event| event.kind == EventKind::Enter)
    );

    game.world_mut().despawn(hud);
    game.wait(|game| (game.entity_count(), game.asset_count::<Mesh>(), game.asset_count::<Image>()) == before);
}
