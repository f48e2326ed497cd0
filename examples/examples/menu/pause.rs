//! What the objects of `menu.ron` do.

use bunraku_io::HudFile;
use bunraku_layout::{Event, EventKind, Hud, Placement, Response};

pub(crate) type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

pub(crate) fn load(hud: &mut Hud) -> Result<HudFile> {
    let mut fonts = bunraku_text::Fonts::new();
    fonts.add_fallback("japanese", koibumi_unifont_jp::TTF)?;
    hud.set_fonts(fonts);
    Ok(HudFile::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/menu/menu.ron"), hud)?)
}

pub(crate) fn react(hud: &mut Hud, response: &Response, is_toggled: bool, file: &mut HudFile) -> Result {
    file.reload(hud).inspect_err(|error| eprintln!("error: {error}")).ok();
    let resumes = |event: &Event| event.is_click() && hud.find("resume") == Some(event.object);
    if is_toggled || response.events().iter().any(resumes) {
        hud.edit(hud.named("pause")?, |pause| pause.visible ^= true)?;
        hud.play(hud.timeline("open")?)?;
    }
    for event in response.events() {
        match (event.kind, hud.object(event.object).and_then(|object| object.name.as_deref())) {
            (EventKind::ShowRow(row), _) => hud.set_text(event.object, &format!("Day {0}  {0}日目", row + 1))?,
            (EventKind::Toggled(is_on), Some("subtitles")) => hud.set_visible(hud.named("dialogue")?, is_on)?,
            (EventKind::ValueChanged(volume), Some("volume")) => println!("volume: {volume}"),
            (_, Some("repeat")) if event.is_click() => hud.play(hud.timeline("speak")?)?,
            _ => {}
        }
    }
    Ok(())
}

pub(crate) fn show_damage(hud: &mut Hud, place: impl Into<Placement>, amount: u32) -> Result {
    let number = hud.spawn(None, "damage")?;
    hud.set_text(number, &amount.to_string())?;
    Ok(hud.set_placement(number, place)?)
}
