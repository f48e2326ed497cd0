//! The rules of text, through a HUD.

use bunraku_layout::{Hud, Object, Text, Viewport};
use bunraku_text::Fonts;

/// Returns the width and height of a label, and the left edge of each glyph.
fn lay_out(label: Object) -> ([f32; 2], Vec<f32>) {
    let (mut hud, mut fonts) = (Hud::new(Viewport::new([800.0, 600.0])).unwrap(), Fonts::new());
    fonts.add("hebrew", dejavu::sans::regular()).unwrap();
    fonts.add("japanese", koibumi_unifont_jp::TTF).unwrap();
    hud.set_fonts(fonts);
    let label = hud.add(None, label).unwrap();
    let lefts = hud.draw_list().vertices().chunks(4).map(|quad| quad[0].position[0]).collect();
    (hud.bounds(label).unwrap().size().into(), lefts)
}

#[test]
fn japanese_comes_from_the_font_that_has_it_and_wraps_without_spaces() {
    let ([width, line], _) = lay_out(Object::label("一時停止"));
    assert_eq!(width, 64.0);
    let ([_, height], glyphs) = lay_out(Object::label("一時停止").with_max_size([40.0, f32::INFINITY]));
    assert_eq!((height, glyphs.len()), (2.0 * line, 4));
}

#[test]
fn a_typewriter_begins_hebrew_at_the_right() {
    let mut label = Object::label("שלום");
    let (size, all) = lay_out(label.clone());
    label.visible_characters = 1.0;
    assert_eq!(lay_out(label), (size, vec![all[3]]));
}

#[test]
fn a_line_that_is_cut_short_stays_in_its_width() {
    let label = Object::label(Text::new("Unabridged encyclopaedia").with_max_lines(1));
    let ([width, _], glyphs) = lay_out(label.with_max_size([80.0, f32::INFINITY]));
    assert!(width == 80.0 && (5..11).contains(&glyphs.len()) && glyphs.iter().all(|&left| left < 80.0), "{glyphs:?}");
}
