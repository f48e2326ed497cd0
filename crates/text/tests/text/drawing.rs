use bunraku_layout::glam::Vec2;
use bunraku_layout::{Color, Flex, Input, Object, Param, Pointer, Region, Text, Tween, Viewport, Widget};

use crate::{glyphs, hud, lay_out};

const RED: Color = Color::hex(0xff0000);

#[test]
fn spans_have_their_colours_under_the_objects_tint() {
    let label = Object::label(Text::new("a").with_span("止", RED).with_span("b", None));
    let (_, glyphs) = lay_out(label.with_param(Param::from_color(Color::WHITE.with_alpha(0.2))));
    let colors: Vec<_> = glyphs.iter().map(|glyph| glyph.color).collect();
    assert_eq!(colors, [[255, 255, 255, 51], [255, 0, 0, 51], [255, 255, 255, 51]]);
}

#[test]
fn all_outlines_and_shadows_lie_beneath_all_glyphs() {
    let (_, outlined) = lay_out(Object::label(Text::new("HH").with_outline(2.0, RED)).with_padding(9.0));
    assert_eq!(outlined.iter().map(|glyph| glyph.color[1]).collect::<Vec<_>>(), [0, 0, 255, 255]);
    assert!((outlined[0].rect.size() - outlined[2].rect.size()).abs_diff_eq(Vec2::splat(4.0), 1.0));
    let (_, shadowed) = lay_out(Object::label(Text::new("H").with_shadow([1.0, 3.0], RED)));
    assert_eq!((shadowed[0].color[1], shadowed[0].rect.min - shadowed[1].rect.min), (0, [1.0, 3.0].into()));
}

#[test]
fn a_tween_types_the_characters_and_moves_nothing() {
    let mut hud = hud();
    let mut label = Object::label("abcdefgh").with_max_size([40.0, f32::INFINITY]);
    let (size, all) = lay_out(label.clone());
    label.visible_characters = 0.0;
    let label = hud.add(None, label).unwrap();
    hud.animate(label, Tween::characters(8, 2.0)).unwrap();
    for count in [3, 6, 8] {
        hud.update(0.75, &Input::new());
        assert_eq!((hud.bounds(label).unwrap().size(), &glyphs(&mut hud)[..]), (size, &all[..count]));
    }
}

#[test]
fn glyphs_turn_and_are_clipped_in_one_batch_with_their_panel() {
    let mut hud = hud();
    let disc = Object::new(Region::ellipse(100.0, 100.0, 80.0, 80.0)).with_paint(RED).clipping();
    let disc = hud.add(None, disc).unwrap();
    let turned = Param::from_translation([60.0, 120.0]).with_rotation_degrees(90.0);
    hud.add(disc, Object::label(Text::new("MMMMMM").with_size(30.0)).with_param(turned)).unwrap();
    let list = hud.draw_list();
    let text = list.vertices().iter().filter(|vertex| vertex.color == [255; 4]);
    let offsets: Vec<_> = text.map(|vertex| (Vec2::from(vertex.position) - 140.0).abs()).collect();
    let reach = offsets.iter().copied().fold(Vec2::ZERO, Vec2::max);
    assert!(offsets.iter().all(|offset| offset.length() < 40.2) && reach.x < 20.0 && reach.y > 39.0, "{reach}");
    assert_eq!(list.commands().len(), 1);
}

#[test]
fn a_glyph_has_a_texel_for_each_pixel_at_any_scale() {
    for (factor, scale) in [(1.0, 1.0), (1.25, 1.0), (3.0, 1.0), (1.5, 2.7)] {
        let mut hud = hud();
        hud.set_viewport(Viewport::new([800.0, 600.0]).with_scale_factor(factor)).unwrap();
        let param = Param::from_translation([50.3, 50.3]).with_scale([scale; 2]);
        hud.add(None, Object::label("H").with_param(param)).unwrap();
        let list = hud.draw_list();
        let [first, _, last, _] = *list.vertices() else { panic!("there is one quad") };
        let texels = (last.uv[1] - first.uv[1]) * list.atlas().unwrap().side() as f32;
        let pixels = last.position[1] - first.position[1];
        assert!(pixels > 11.0 * factor * scale && (0.999..1.2).contains(&(texels / pixels)), "{texels} for {pixels}");
        // The quad begins in the middle of a clear texel.
        assert!(scale != 1.0 || first.position.iter().all(|at| (at.fract() - 0.5).abs() < 1e-3), "{first:?}");
    }
}

#[test]
fn a_menu_that_is_idle_hovered_or_sliding_is_not_shaped_or_laid_out_again() {
    let mut hud = hud();
    let page = Widget::list([200.0, 100.0], 500, 20.0, Widget::button("止"));
    let menu = Widget::from(Object::container(Flex::column(0.0)))
        .with_child(Widget::slider("Volume", 0.0..=1.0, 0.5).with_tooltip("Loud"))
        .with_child(Widget::tabs([("Log", page)]));
    let menu = hud.add_widget(None, &menu).unwrap();
    // Shaping and layout both allocate.
    let mut lap = || {
        for frame in 0..200 {
            let y = if frame < 100 { 10.0 } else { frame as f32 - 90.0 };
            hud.set_param(menu, Param::from_translation([(frame / 150) as f32, 0.0])).unwrap();
            hud.update(1.0 / 60.0, &Pointer::at([50.0, y]).into());
            assert!(hud.draw_list().vertices().len() > 100);
        }
    };
    assert!(allocation_counter::measure(&mut lap).count_total > 0);
    lap();
    assert_eq!(allocation_counter::measure(lap).count_total, 0);
}
