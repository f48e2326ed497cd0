use bunraku_layout::{Anchor, Flex, Object, Text, TextAlign, Viewport, Widget};
use bunraku_text::{Error, Fonts};

use crate::{Glyph, fonts, glyphs, hud, hud_with, lay_out};

fn narrow(text: impl Into<Text>, width: f32) -> Object {
    Object::label(text).with_max_size([width, f32::INFINITY])
}

fn inks(glyphs: &[Glyph]) -> Vec<&[u8]> {
    glyphs.iter().map(|glyph| &glyph.ink[..]).collect()
}

#[test]
fn words_wrap_at_spaces_and_a_word_that_is_too_long_is_broken() {
    let (line, _) = lay_out(Object::label("one"));
    let (size, glyphs) = lay_out(narrow("one two three", 50.0));
    assert_eq!((size.y / line.y).round(), 3.0);
    assert_eq!([0, 3, 6].map(|first| glyphs[first].rect.min.x < 2.0), [true; 3]);
    let (size, glyphs) = lay_out(narrow("Donaudampfschifffahrt", 50.0));
    assert!(size.x <= 50.0 && glyphs.iter().all(|glyph| glyph.rect.max.x < 53.0), "{size}");
}

#[test]
fn line_ends_of_any_system_break_a_line_once() {
    let [unix, windows] = ["a\nb", "a\r\nb"].map(|words| lay_out(Object::label(words)));
    assert!(unix == windows && unix.1.len() == 2 && unix.1[1].rect.min.y > 20.0);
}

#[test]
fn japanese_comes_from_the_font_that_has_it_and_no_line_begins_with_a_full_stop() {
    let (line, _) = lay_out(Object::label("一時停止"));
    assert_eq!(line.x, 64.0);
    let (size, glyphs) = lay_out(narrow("一時停止。", 66.0));
    let rows: Vec<_> = glyphs.iter().map(|glyph| (glyph.rect.center().y / line.y) as u32).collect();
    assert_eq!((size.y, rows), (2.0 * line.y, vec![0, 0, 0, 1, 1]));
    assert!(fonts().has_glyph('止') && !Fonts::new().has_glyph('止'));
}

#[test]
fn hebrew_starts_at_the_right_and_so_does_its_typewriter() {
    let mut label = Object::label("שלום").with_size([300.0, 0.0]);
    let (size, all) = lay_out(label.clone());
    assert!(all[0].rect.min.x > 250.0);
    label.visible_characters = 1.0;
    assert_eq!(lay_out(label), (size, vec![all[3].clone()]));
}

#[test]
fn arabic_letters_join() {
    let [joined, apart] = ["ببب", "ب ب ب"].map(|words| lay_out(Object::label(words)).1);
    assert!(joined.windows(2).all(|pair| pair[0].rect.max.x > pair[1].rect.min.x));
    assert!(joined[1].rect.size().x < 0.6 * apart[1].rect.size().x, "the middle letter has its short form");
}

#[test]
fn a_style_chooses_its_font_and_the_games_comes_before_the_default() {
    let named = lay_out(Object::label(Text::new("Ag").with_font("dejavu"))).1;
    assert_ne!(inks(&named), inks(&lay_out(Object::label("Ag")).1));
    let mut fonts = Fonts::new();
    fonts.add("mine", dejavu::sans::regular()).unwrap();
    let mut hud = hud_with(fonts);
    hud.add(None, Object::label("Ag")).unwrap();
    assert_eq!(inks(&named), inks(&glyphs(&mut hud)));
}

#[test]
fn lines_are_aligned_in_their_width() {
    let lefts = [TextAlign::Start, TextAlign::Center, TextAlign::End]
        .map(|align| lay_out(Object::label(Text::new("停").with_align(align)).with_size([116.0, 0.0])).1[0].rect.min.x);
    assert_eq!([lefts[1] - lefts[0], lefts[2] - lefts[0]], [50.0, 100.0]);
}

#[test]
fn a_text_that_is_cut_short_ends_in_an_ellipsis_within_its_width() {
    let ellipsis = lay_out(Object::label("…")).1[0].rect.size();
    let (line, _) = lay_out(Object::label("a"));
    for lines in [1, 2] {
        let (size, glyphs) = lay_out(narrow(Text::new("An unabridged encyclopaedia").with_max_lines(lines), 80.0));
        assert!(size.x <= 80.0 && size.y == line.y * lines as f32, "{size}");
        assert!(glyphs.iter().all(|glyph| glyph.rect.max.x < 82.0));
        assert!(glyphs.last().unwrap().rect.size().abs_diff_eq(ellipsis, 1.0));
    }
    assert_eq!(lay_out(narrow(Text::new("Short").with_max_lines(1), 80.0)).1.len(), 5);
}

#[test]
fn a_button_grows_around_its_words_and_wraps_them_before_it_leaves_the_screen() {
    let mut hud = hud();
    let menu = hud.add(None, Object::container(Flex::column(0.0)).with_placement(Anchor::CENTER)).unwrap();
    let [first, second] = ["OK", "No"].map(|words| hud.add_widget(menu, &Widget::button(words)).unwrap());
    let small = hud.bounds(first).unwrap().size();
    hud.set_text(first, "Spiel speichern und beenden").unwrap();
    let wide = hud.bounds(first).unwrap().size();
    assert!(wide.x > 200.0 && wide.y == small.y && hud.bounds(second).unwrap().size() == wide);
    hud.set_viewport(Viewport::new([160.0, 600.0])).unwrap();
    let wrapped = hud.bounds(first).unwrap().size();
    assert!(wrapped.x == 160.0 && wrapped.y > small.y + 16.0, "{wrapped}");
}

#[test]
fn no_text_and_no_size_panics() {
    let mut hud = hud();
    let texts =
        ["", " ", "\n\n", "\0\t\u{7f}", "\u{301}", "a\u{202e}bc\u{2067}د", "👨‍👩‍👧🇯🇵", "\u{10ffff}\u{feff}", "ภาษาไทย"];
    for (words, size) in texts.into_iter().flat_map(|words| [1e-30, 16.0, 4096.0].map(|size| (words, size))) {
        let text = Text::new(words).with_size(size).with_max_lines(2).with_outline(size, Default::default());
        let label = hud.add(None, narrow(text, 9.0)).unwrap();
        assert!(hud.draw_list().vertices().iter().flat_map(|vertex| vertex.position).all(f32::is_finite));
        hud.remove(label);
    }
    assert!(hud.add(None, Object::label("a".repeat(65_537))).is_err());
}

#[test]
fn a_damaged_font_is_refused_or_drawn_as_far_as_it_goes() {
    let whole = dejavu::sans::regular();
    assert_eq!(Fonts::new().add("text", "not a font"), Err(Error::NotAFont("text".into())));
    assert_eq!(Fonts::new().add("Default", whole), Err(Error::NameTaken("Default".into())));
    let cut = (1..20).map(|part| whole[..whole.len() * part / 20].to_vec());
    let overwritten = (1..60).map(|seed| {
        let mut bytes = whole.to_vec();
        bytes.iter_mut().skip(300 + seed).step_by(seed * 3 + 1).for_each(|byte| *byte = byte.wrapping_mul(31) ^ 0xa5);
        bytes
    });
    for bytes in cut.chain(overwritten) {
        let mut fonts = Fonts::new();
        fonts.add("damaged", bytes).ok();
        let mut hud = hud_with(fonts);
        hud.add(None, narrow("Affine é ببب", 40.0)).unwrap();
        assert!(hud.draw_list().vertices().iter().flat_map(|vertex| vertex.position).all(f32::is_finite));
    }
}
