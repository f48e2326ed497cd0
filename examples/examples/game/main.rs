//! A character that the graph in `hero.json` drives, under a HUD. Save that file or `../menu/menu.ron` while the game
//! runs, and it is taken up. The crates meet macroquad only in `render.rs`, `controls.rs` and `../menu/glue.rs`.
//!
//! `cargo run --release --example game [FILE]`, where FILE is glTF, BVH, .x or FBX. Without one it is the puppet.
//!
//! | Input | Does |
//! | --- | --- |
//! | W, A, S, D or the arrows | walk; with Shift, run |
//! | Space | jumps |
//! | F | attacks; twice, a combo |
//! | Tab or a right click | opens the radial menu: click, or use the arrows and Enter; Escape closes it |
//! | Escape | pauses, and opens the pause menu |
//! | C | adds or removes a crowd of 1,000, and shows the time spent on animating it |
//! | H | takes a hit; the fourth is fatal, until the hero is healed |
//! | Dragging an item | moves it to another slot; a double click on a potion drinks it |
//! | Dragging elsewhere, the wheel | turns and zooms the camera |

mod casting;
mod character;
mod controls;
mod crowd;
#[path = "../menu/glue.rs"]
mod glue;
mod hero;
mod interface;
mod moves;
#[path = "../menu/pause.rs"]
mod pause;
mod render;
mod shapes;

use std::path::Path;
use std::process::ExitCode;

use bunraku_math::glam::camera::rh::{proj::opengl, view};
use bunraku_math::glam::{Mat4, Quat, Vec2, Vec3};

use crate::character::{Character, GraphFile};
use crate::controls::Controls;
use crate::crowd::Crowd;
use crate::glue::HudRenderer;
use crate::hero::Hero;
use crate::interface::{Action, Interface};
use crate::render::Renderer;
use crate::shapes::Shapes;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Circles the hero.
struct Camera {
    yaw_radians: f32,
    pitch_radians: f32,
    distance: f32,
}

impl Camera {
    fn steer(&mut self, drag: Vec2, wheel: f32) {
        self.yaw_radians -= drag.x * 0.008;
        self.pitch_radians = (self.pitch_radians + drag.y * 0.008).clamp(0.0, 1.4);
        self.distance = (self.distance * 0.9_f32.powf(wheel.clamp(-1.0, 1.0))).clamp(2.0, 40.0);
    }

    /// Turns a direction on the screen into one on the ground.
    fn on_ground(&self, direction: Vec2) -> Vec3 {
        Quat::from_rotation_y(self.yaw_radians) * Vec3::new(direction.x, 0.0, direction.y)
    }

    fn backwards(&self) -> Vec3 {
        Quat::from_rotation_y(self.yaw_radians) * Quat::from_rotation_x(-self.pitch_radians) * Vec3::Z
    }

    fn view_projection(&self, feet: Vec3, screen: Vec2) -> Mat4 {
        let (target, screen) = (feet + Vec3::Y * 0.9, screen.max(Vec2::ONE));
        let view = view::look_at_mat4(target + self.backwards() * self.distance, target, Vec3::Y);
        opengl::perspective(45_f32.to_radians(), screen.x / screen.y, 0.2, 200.0) * view
    }
}

async fn play(name: String, character: Character) -> Result {
    let mut hero = Hero::new(&character)?;
    let mut crowd: Option<Crowd> = None;
    let mut camera = Camera { yaw_radians: -0.6, pitch_radians: 0.3, distance: 4.2 };
    let mut interface = Interface::new(&name, &hero)?;
    let mut controls = Controls::default();
    let mut renderer = Renderer::new();
    let mut hud_renderer = HudRenderer::new(&[interface::panel_texture()]);
    let mut shapes = Shapes::default();
    let mut graph_file = GraphFile::new();

    loop {
        // The HUD sees the input first, and the game gets what is left.
        controls.read();
        let (response, chosen) = interface.update(&controls)?;
        let (seconds, screen) = (if interface.is_paused() { 0.0 } else { controls.seconds }, render::screen_size());
        if interface.is_paused() {
            controls.actions.clear();
        }
        if !response.used_any_pointer() {
            camera.steer(controls.drag, controls.wheel);
        }
        for action in chosen.into_iter().chain(controls.actions.drain(..)) {
            match action {
                Action::ToggleMenu => interface.show_menu(!interface.is_menu_open())?,
                Action::Heal => interface.change_health(0.35)?,
                Action::Hurt => {
                    interface.hurt(&hero, 25)?;
                    hero.animator.fire("hit")?;
                }
                Action::Jump => hero.animator.fire("jump")?,
                Action::Attack => hero.animator.fire("attack")?,
                Action::Wave => hero.wave()?,
                Action::ToggleSword => hero.sword_drawn ^= true,
                Action::ToggleCrowd if crowd.is_some() => crowd = None,
                Action::ToggleCrowd => crowd = Some(Crowd::new(&character, hero.position())?),
            }
        }

        if graph_file.has_changed() {
            match character.reload() {
                Ok(graph) => hero.animator.set_graph(&graph)?,
                Err(error) => eprintln!("error: {error}"),
            }
        }
        hero.animator.set_flag("alive", interface.health() > 0.0)?;
        let direction = if interface.is_menu_open() || interface.is_paused() { Vec2::ZERO } else { controls.direction };
        hero.update(seconds, camera.on_ground(direction), controls.run)?;
        if let Some(crowd) = &mut crowd {
            crowd.update(seconds)?;
        }
        let view_projection = camera.view_projection(hero.position(), screen);
        interface.follow(view_projection, &hero, crowd.as_ref())?;

        shapes.start(hero.position());
        hero.draw(&mut shapes)?;
        if let Some(crowd) = &crowd {
            crowd.draw(&mut shapes, camera.backwards());
        }
        renderer.draw_world(view_projection, &shapes);
        hud_renderer.draw(interface.draw_list());
        macroquad::window::next_frame().await;
    }
}

fn load() -> Result<(String, Character)> {
    let Some(path) = std::env::args_os().nth(1) else {
        return Ok(("Puppet".into(), Character::new(bunraku_preview::puppet())?));
    };
    let document = bunraku_io::open(&path)?;
    document.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    let name = Path::new(&path).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok((name, Character::new(document.into_model())?))
}

fn main() -> ExitCode {
    let fail = |error| eprintln!("error: {error}");
    let Ok((name, character)) = load().map_err(fail) else { return ExitCode::FAILURE };
    macroquad::Window::from_config(glue::window(), async move {
        if play(name, character).await.map_err(fail).is_err() {
            std::process::exit(1);
        }
    });
    ExitCode::SUCCESS
}
