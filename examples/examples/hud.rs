//! A gauge, a radial menu and an inventory under scripted input, drawn to a GIF without a window.
//!
//! `cargo run --release --example hud [OUT.gif]`

use std::f32::consts::PI;

use bunraku_layout::glam::Vec2;
use bunraku_layout::{
    Anchor, Arrangement, Button, Color, Drag, Ease, Error, EventKind, Fill, Fit, Hud, Input, Object, ObjectId, Paint,
    Param, Pointer, Rect, Region, State, States, Tween, Viewport,
};
use bunraku_preview::{Gif, Picture};

const SIZE: [u32; 2] = [480, 240];
const FRAME_RATE: f32 = 20.0;
const DARK: Color = Color::hex(0x39425a);
const RED: Color = Color::hex(0xef5b5b);
const GREEN: Color = Color::hex(0x5fd38d);
const BLUE: Color = Color::hex(0x5aa9f0);
const GOLD: Color = Color::hex(0xf5c451);

/// The sectors of the menu: an icon's colour, and the health that choosing it leaves.
const CHOICES: [(Color, f32); 5] = [(RED, 0.3), (GOLD, 0.6), (GREEN, 1.0), (BLUE, 0.8), (Color::WHITE, 0.5)];

/// Where the mouse goes, in how many frames, and whether its button is down on the way.
const SCRIPT: [([f32; 2], u32, bool); 13] = [
    ([125.0, 88.0], 8, false),
    ([125.0, 88.0], 2, true),
    ([180.0, 125.0], 10, false),
    ([268.0, 106.0], 10, false),
    ([412.0, 176.0], 14, true),
    ([412.0, 176.0], 2, true),
    ([412.0, 176.0], 4, false),
    ([320.0, 110.0], 7, false),
    ([330.0, 36.0], 8, true),
    ([330.0, 36.0], 4, false),
    ([150.0, 190.0], 11, false),
    ([150.0, 190.0], 2, true),
    ([220.0, 215.0], 14, false),
];

fn star(points: usize, inner: f32, outer: f32) -> Result<Region, Error> {
    let corner = |index| Vec2::from_angle(PI * (index as f32 / points as f32 - 0.5)) * [outer, inner][index % 2];
    Region::polygon(&(0..2 * points).map(corner).collect::<Vec<_>>())
}

/// Returns the bar, and the trail that follows it.
fn add_gauge(hud: &mut Hud) -> Result<[ObjectId; 2], Error> {
    let bar = Object::new(Region::rounded_rect(0.0, 0.0, 200.0, 18.0, 9.0)).with_fill(Fill::Right, 1.0);
    let back = hud.add(None, bar.clone().with_paint(DARK).with_placement(Anchor::TOP_LEFT.with_margin(16.0)))?;
    let trail = hud.add(back, bar.clone().with_paint(RED))?;
    Ok([hud.add(back, bar.with_paint(GREEN))?, trail])
}

/// Returns the ring in the middle, and the sectors.
fn add_menu(hud: &mut Hud, states: &States) -> Result<(ObjectId, Vec<ObjectId>), Error> {
    let ring = Object::new(Region::ring_sector(18.0, 26.0, -90.0, 360.0)).with_fill(Fill::Clockwise, 1.0);
    let ring = hud.add(None, ring.with_paint(GOLD).with_param(Param::from_translation([116.0, 142.0])))?;
    let mut sectors = Vec::new();
    for (index, (color, _)) in CHOICES.into_iter().enumerate() {
        let middle_degrees = 72.0 * index as f32 - 90.0;
        let sector = Object::new(Region::ring_sector(34.0, 82.0, middle_degrees - 34.0, 68.0));
        let sector = hud.add(ring, sector.with_paint(DARK).with_states(states))?;
        let outwards = Param::from_translation(Vec2::from_angle(middle_degrees.to_radians()) * 58.0);
        hud.add(
            sector,
            Object::new(star(index + 3, 6.0, 14.0)?).with_paint(color).with_param(outwards).pass_through(),
        )?;
        sectors.push(sector);
    }
    Ok((ring, sectors))
}

fn add_inventory(hud: &mut Hud, states: &States) -> Result<(), Error> {
    let bag = Object::new(Region::nine_slice(Rect::new(0.0, 0.0, 216.0, 116.0), 6.0, 0.25))
        .with_paint(Paint::Texture(0))
        .with_placement(Anchor::RIGHT.with_margin(24.0))
        .with_param(Param::from_translation([0.0, 22.0]).with_rotation_degrees(5.0))
        .with_arrangement(Arrangement::grid(4, [6.0, 6.0]).with_alignment([0.5, 0.5]));
    let bag = hud.add(None, bag)?;
    let slot = Object::new(Region::rounded_rect(0.0, 0.0, 44.0, 44.0, 8.0)).with_paint(DARK).with_states(states);
    let items =
        [(star(5, 9.0, 19.0)?, GOLD), (Region::ellipse(0.0, 0.0, 30.0, 30.0), BLUE), (star(2, 12.0, 18.0)?, RED)];
    for index in 0..8 {
        let slot = hud.add(bag, slot.clone().drop_target())?;
        if let Some((shape, color)) = items.get(index).cloned() {
            hud.add(slot, Object::new(shape).with_paint(color).with_placement(Anchor::CENTER).with_drag(Drag::Carry))?;
        }
    }
    Ok(())
}

/// The bag's texture: a light frame around a dark middle.
fn texel(_texture: u64, uv: [f32; 2]) -> [u8; 4] {
    let in_frame = uv.iter().any(|coordinate| (coordinate - 0.5).abs() > 0.4);
    Color::hex(if in_frame { 0x6b7799 } else { 0x262c3d }).to_rgba8()
}

fn script() -> impl Iterator<Item = (Vec2, bool)> {
    (0..SCRIPT.len()).flat_map(|index| {
        let ((from, ..), (to, frames, down)) = (SCRIPT[(index + SCRIPT.len() - 1) % SCRIPT.len()], SCRIPT[index]);
        let progress = move |frame| Ease::SmoothStep.apply(frame as f32 / (frames - 1) as f32);
        (0..frames).map(move |frame| (Vec2::from(from).lerp(to.into(), progress(frame)), down))
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let screen = Viewport::new(SIZE.map(|side| side as f32)).with_reference([480.0, 240.0], Fit::Letterbox);
    let mut hud = Hud::new(screen)?;
    let states = States::new(0.12, Ease::QuadOut)
        .with(State::Hover, Param::from_color(Color::gray(1.4)).with_scale([1.08, 1.08]))
        .with(State::Pressed, Param::from_color(Color::gray(1.8)));
    let [health, trail] = add_gauge(&mut hud)?;
    let (cooldown, sectors) = add_menu(&mut hud, &states)?;
    add_inventory(&mut hud, &states)?;
    let arrow = Region::polygon(&[[0.0, 0.0], [12.0, 12.0], [5.0, 12.5], [0.0, 17.0]])?;
    let mut cursor = Object::new(arrow.with_pivot(Vec2::ZERO));

    let mut gif = Gif::new(FRAME_RATE)?;
    for (position, down) in script() {
        let mouse = Pointer::at(position).with_down(Button::Primary, down);
        let response = hud.update(1.0 / f64::from(FRAME_RATE), &Input::from(mouse));
        for (&sector, (_, amount)) in sectors.iter().zip(CHOICES) {
            if response.clicked(sector) {
                hud.animate(health, Tween::fill(amount, 0.3).with_ease(Ease::CubicOut))?;
                hud.animate(trail, Tween::fill(amount, 0.5).with_delay(0.5))?;
                hud.animate(cooldown, Tween::fill(0.0, 0.0).then(Tween::fill(1.0, 0.65)))?;
            }
        }
        for event in response.events() {
            if let EventKind::Drop(slot) = event.kind {
                hud.reparent(event.object, slot)?;
            }
        }

        // The cursor is an object that works alone, on top of the HUD's list.
        let mut list = hud.draw_list().clone();
        cursor.param = Param::from_translation(position).with_scale([if down { 0.8 } else { 1.0 }; 2]);
        list.push(&cursor);
        let mut picture = Picture::new(SIZE[0], SIZE[1], [24, 28, 40])?;
        picture.draw_hud(&list, texel);
        gif.add(&picture)?;
    }

    let path = std::env::args().nth(1).unwrap_or_else(|| "hud.gif".into());
    std::fs::write(&path, gif.finish()?)?;
    println!("wrote {path}");
    Ok(())
}
