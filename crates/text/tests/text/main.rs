//! The rules of text, through a HUD.

mod atlas;
mod drawing;
mod shaping;

use bunraku_layout::glam::Vec2;
use bunraku_layout::{Hud, Object, Rect, Viewport};
use bunraku_text::Fonts;

fn fonts() -> Fonts {
    let mut fonts = Fonts::new();
    fonts.add_fallback("dejavu", dejavu::sans::regular()).unwrap();
    fonts.add_fallback("japanese", koibumi_unifont_jp::TTF).unwrap();
    fonts
}

fn hud_with(fonts: Fonts) -> Hud {
    let mut hud = Hud::new(Viewport::new([800.0, 600.0])).unwrap();
    hud.set_fonts(fonts);
    hud
}

fn hud() -> Hud {
    hud_with(fonts())
}

/// A quad that is neither turned nor clipped.
#[derive(Clone, Debug, PartialEq)]
struct Glyph {
    rect: Rect,
    color: [u8; 4],
    /// The alphas of its part of the atlas.
    ink: Vec<u8>,
}

fn glyphs(hud: &mut Hud) -> Vec<Glyph> {
    let list = hud.draw_list();
    let atlas = list.atlas().unwrap();
    let glyphs = list.vertices().chunks(4).map(|quad| {
        let [min, max] = [0, 2].map(|corner| quad[corner].uv.map(|at| (at * atlas.side() as f32) as u32));
        let ink = (min[1]..=max[1]).flat_map(|y| (min[0]..=max[0]).map(move |x| atlas.pixel(x, y)[3])).collect();
        Glyph { rect: Rect { min: quad[0].position.into(), max: quad[2].position.into() }, color: quad[0].color, ink }
    });
    glyphs.collect()
}

/// Returns the size of a label, and its glyphs.
fn lay_out(label: Object) -> (Vec2, Vec<Glyph>) {
    let mut hud = hud();
    let label = hud.add(None, label).unwrap();
    (hud.bounds(label).unwrap().size(), glyphs(&mut hud))
}
