use bunraku_layout::{Hud, Object, Text};

use crate::{fonts, glyphs, hud, hud_with, lay_out};

fn kanji(first: u32, count: u32) -> String {
    (first..first + count).filter_map(|index| char::from_u32(0x4e00 + index)).collect()
}

#[test]
fn a_renderer_that_takes_only_the_changes_has_the_whole_atlas() {
    let mut hud = hud_with(fonts().with_atlas_side(256));
    let label = hud.add(None, Object::label("")).unwrap();
    let (mut texture, mut version) = (vec![0; 256 * 256], 0);
    let mut upload = |hud: &mut Hud, words: &str| {
        hud.set_text(label, words).unwrap();
        let atlas = hud.draw_list().atlas().unwrap();
        let patches = atlas.changes_since(version).inspect(|patch| {
            for (index, pixel) in (0..).zip(patch.rgba.chunks(4)) {
                texture[((patch.y + index / patch.side) * 256 + patch.x + index % patch.side) as usize] = pixel[3];
            }
        });
        let count = patches.count();
        version = atlas.version();
        assert!((0..).zip(&texture).all(|(index, &alpha)| alpha == atlas.pixel(index % 256, index / 256)[3]));
        count
    };
    assert!(upload(&mut hud, &kanji(0, 40)) > 3);
    assert_eq!(upload(&mut hud, &kanji(5, 20)), 0);
    assert!((1..=4).contains(&upload(&mut hud, &kanji(5, 36))));
}

#[test]
fn a_small_atlas_makes_room_and_keeps_what_is_on_the_screen() {
    let mut hud = hud_with(fonts().with_atlas_side(128));
    let [_, changing] = ["Title", ""].map(|words| hud.add(None, Object::label(words)).unwrap());
    let title = glyphs(&mut hud);
    for page in 0..60 {
        hud.set_text(changing, &kanji(10 * page, 10)).unwrap();
        assert_eq!(glyphs(&mut hud)[..5], title);
    }
    assert_eq!(glyphs(&mut hud)[5..], lay_out(Object::label(kanji(590, 10))).1);
    assert_eq!(hud.draw_list().atlas().unwrap().side(), 128);
}

#[test]
fn glyphs_that_found_the_atlas_full_are_sharp_once_there_is_room() {
    let mut hud = hud_with(fonts().with_atlas_side(128));
    let crowd = hud.add(None, Object::label(kanji(0, 400)).with_max_size([790.0, f32::INFINITY])).unwrap();
    hud.add(None, Object::label(kanji(399, 2))).unwrap();
    hud.draw_list();
    hud.remove(crowd);
    assert_eq!(glyphs(&mut hud), lay_out(Object::label(kanji(399, 2))).1);
}

#[test]
fn a_copy_of_a_hud_has_its_own_atlas() {
    let mut hud = hud();
    let label = hud.add(None, Object::label(Text::new("one"))).unwrap();
    let (before, mut copy) = (glyphs(&mut hud), hud.clone());
    copy.set_text(label, "two").unwrap();
    assert_eq!((glyphs(&mut copy), glyphs(&mut hud)), (lay_out(Object::label("two")).1, before));
}
