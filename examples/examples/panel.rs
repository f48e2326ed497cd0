//! A tilted blue panel that turns red when it is clicked, with the layout crate alone.

use bunraku_layout::{Button, Color, Error, Hud, Input, Object, Param, Pointer, Region, Viewport};

fn main() -> Result<(), Error> {
    let region = Region::rect(0.0, 0.0, 200.0, 80.0).with_pivot([100.0, 40.0]);
    let blue = Param::from_translation([310.0, 85.0]).with_rotation_degrees(30.0).with_color(Color::hex(0x0000ff));
    let mut hud = Hud::new(Viewport::new([640.0, 480.0]))?;
    let panel = hud.add(None, Object::new(region).with_param(blue))?;

    // The first click would hit the panel if it were not turned.
    for position in [[315.0, 160.0], [410.0, 125.0]] {
        let mouse = Pointer::at(position).with_pressed(Button::Primary, true);
        if hud.update(1.0 / 60.0, &Input::from(mouse)).clicked(panel) {
            hud.set_param(panel, blue.with_color(Color::hex(0xff0000)))?;
        }
        let corner = hud.draw_list().vertices()[0];
        println!("after a click at {position:?}, the corner at {:.3?} is {:?}", corner.position, corner.color);
    }
    Ok(())
}
