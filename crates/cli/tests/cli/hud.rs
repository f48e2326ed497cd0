use bunraku_layout::{Color, Hud, Object, Param, Region, Text, Viewport};
use bunraku_preview::Picture;

use crate::Folder;

const HUD: &str = r##"(
    version: 1,
    objects: [
        (name: "sign", size: (40, 24), paint: "#c00", text: "Hi", visible: false),
    ],
    timelines: {"slide": (keys: {"sign": [(at: 0, translation: 0), (at: 0.2, translation: [20, 0])]})},
)"##;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("hud.ron", HUD);
    folder
}

#[test]
fn a_png_shows_a_timeline_at_its_time() {
    let folder = folder();
    folder.expect(0, "hud hud.ron --size 128x48 --scale 2 --show sign -t slide --seconds 0.1");
    let mut hud = Hud::new(Viewport::new([128.0, 48.0]).with_scale_factor(2.0)).unwrap();
    hud.set_fonts(bunraku_text::Fonts::new());
    let sign =
        Object::new(Region::rect(0.0, 0.0, 40.0, 24.0)).with_paint(Color::hex(0xcc0000)).with_text(Text::new("Hi"));
    hud.add(None, sign.with_param(Param::from_translation([10.0, 0.0]))).unwrap();
    let mut expected = Picture::new(128, 48, [0x5c, 0x6b, 0x7d]).unwrap();
    expected.draw_hud(hud.draw_list(), |_, _| unreachable!("the atlas is the only texture"));
    assert!(expected.as_rgba().chunks(4).filter(|&pixel| pixel == [255; 4]).count() > 50, "stems are fully white");
    assert!(folder.read("hud.png") == expected.to_png().unwrap());
}

#[test]
fn a_gif_has_a_frame_at_each_end_of_the_timeline() {
    let folder = folder();
    folder.expect(0, "hud hud.ron --size 64x24 --show sign --fps 10 -o slide.gif");
    // Each frame has a graphic control extension.
    assert_eq!(folder.read("slide.gif").windows(3).filter(|bytes| bytes == b"\x21\xf9\x04").count(), 3);
}

#[test]
fn a_mistake_is_named_and_leaves_the_picture_alone() {
    let folder = folder();
    folder.write("hud.png", "old");
    let cases = [
        (
            HUD.replace("paint", "piant"),
            "",
            r#"objects[0]: there is no field "piant"; did you mean "paint"? at line 4"#,
        ),
        (HUD.replace("text:", r#"font: "serif", text:"#), "", r#"objects["sign"]: there is no font "serif""#),
        (HUD.into(), "--show sing", r#"there is no object "sing"; did you mean "sign"?"#),
        (HUD.into(), "-t side", r#"there is no timeline "side"; did you mean "slide"?"#),
        (HUD.into(), "--font arm.bvh", "is not TrueType or OpenType"),
        (HUD.into(), "--seconds 99 -o long.gif", "up to 600 frames"),
    ];
    for (text, flags, expected) in cases {
        folder.write("hud.ron", text);
        let (_, error) = folder.expect(1, &format!("hud hud.ron {flags}"));
        assert!(error.contains(expected) && folder.read("hud.png") == b"old", "{error}");
    }
}

#[test]
fn characters_that_no_font_has_are_warned_of() {
    let folder = folder();
    folder.write("hud.ron", format!("\u{feff}{}", HUD.replace("Hi", "Hi 止").replace('\n', "\r\n")));
    assert!(
        folder
            .expect(0, "hud hud.ron --size 9x9")
            .1
            .contains("no font has characters such as 止; give one with --font")
    );
}

#[test]
fn a_file_is_reloaded_once_for_each_save_and_a_mistake_changes_nothing() {
    let folder = folder();
    let mut hud = Hud::new(Viewport::new([64.0, 64.0])).unwrap();
    let mut file = bunraku_io::HudFile::load(folder.path("hud.ron"), &mut hud).unwrap();
    let sign = hud.named("sign").unwrap();
    let mut reload = || (file.reload(&mut hud).ok(), hud.bounds(sign).unwrap().size().x);
    assert_eq!(reload(), (Some(false), 40.0));
    folder.write("hud.ron", HUD.replace("(40, 24)", "(-400, 24)"));
    assert_eq!([reload(), reload()], [(None, 40.0), (Some(false), 40.0)]);
    std::fs::remove_file(folder.path("hud.ron")).unwrap();
    assert_eq!(reload(), (Some(false), 40.0));
    folder.write("hud.ron", HUD.replace("(40, 24)", "(400, 24)"));
    assert_eq!([reload(), reload()], [(Some(true), 400.0), (Some(false), 400.0)]);
}
