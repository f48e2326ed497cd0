//! A pause menu in English and Japanese, damage numbers and a dialogue, all from `menu.ron`.
//!
//! `cargo run --release --example menu`. Escape pauses. Use the mouse, or the arrows and Enter as a gamepad's d-pad and
//! button. While the game goes on, a click or Enter deals damage.

mod glue;
mod pause;

use bunraku_layout::{Anchor, Hud};
use glue::window;
use macroquad::prelude::*;

#[macroquad::main(window)]
async fn main() -> pause::Result {
    let (mut hud, mut renderer) = (Hud::new(glue::viewport())?, glue::HudRenderer::new(&[]));
    let mut file = pause::load(&mut hud)?;
    loop {
        hud.set_viewport(glue::viewport())?;
        let response = hud.update(get_frame_time().into(), &glue::input());
        pause::react(&mut hud, &response, is_key_pressed(KeyCode::Escape), &mut file)?;
        let is_clicked = is_mouse_button_pressed(MouseButton::Left) && !response.used_any_pointer();
        if is_clicked || (is_key_pressed(KeyCode::Enter) && !response.used_navigation()) {
            pause::show_damage(&mut hud, Anchor::point(rand::gen_range(0.3, 0.7), 0.4), rand::gen_range(1, 999))?;
        }
        clear_background(SKYBLUE);
        renderer.draw(hud.draw_list());
        next_frame().await;
    }
}
