use bunraku_layout::{Color, DrawList, Error, Hud, Input, Object, Paint, Param, Region, Response, Tween};

use crate::{assert_near, color_at, hud, square};

#[test]
fn later_siblings_children_and_higher_z_lie_on_top() {
    let mut hud = hud();
    let [first, second] = [0; 2].map(|_| hud.add(None, square(0.0, 0.0, 100.0)).unwrap());
    let child = hud.add(first, square(0.0, 0.0, 100.0).with_z(9)).unwrap();
    assert_eq!(hud.hit_test([5.0, 5.0]), Some(second));
    hud.move_before(second, first).unwrap();
    assert_eq!(hud.hit_test([5.0, 5.0]), Some(child));
    hud.edit(second, |second| second.z = 1).unwrap();
    assert_eq!(hud.hit_test([5.0, 5.0]), Some(second));
    assert_eq!(hud.children(None).collect::<Vec<_>>(), [second, first]);
}

#[test]
fn the_top_of_a_pile_of_all_sizes_is_hit() {
    let mut hud = hud();
    let sides = (0..200).map(|index| 2.0 + (index * 37 % 100) as f32 * 9.0);
    let pile: Vec<_> =
        sides.map(|side| hud.add(None, square(400.0 - side / 2.0, 300.0 - side / 2.0, side)).unwrap()).collect();
    for &top in pile.iter().rev() {
        assert_eq!(hud.hit_test([400.0, 300.0]), Some(top));
        hud.remove(top);
    }
    assert_eq!(hud.hit_test([400.0, 300.0]), None);
}

#[test]
fn a_reparented_object_follows_its_new_parent_and_a_cycle_is_refused() {
    let mut hud = hud();
    let parent = hud.add(None, square(0.0, 0.0, 10.0).with_param(Param::from_translation([50.0, 0.0]))).unwrap();
    let child = hud.add(None, square(0.0, 0.0, 10.0)).unwrap();
    hud.reparent(child, parent).unwrap();
    assert_near(hud.to_screen(child, [1.0, 2.0]), [51.0, 2.0]);
    assert_eq!(hud.reparent(parent, child), Err(Error::Cycle));
    assert_eq!(hud.reparent(parent, parent), Err(Error::Cycle));
    assert_eq!(hud.move_before(parent, child), Err(Error::Cycle));
    assert_eq!((hud.parent(child), hud.parent(parent)), (Some(parent), None));
}

#[test]
fn the_ids_of_a_removed_subtree_stay_dead() {
    let mut hud = hud();
    let parent = hud.add(None, square(0.0, 0.0, 10.0)).unwrap();
    let child = hud.add(parent, square(0.0, 0.0, 10.0)).unwrap();
    assert!(!hud.draw_list().indices().is_empty());
    assert_eq!(hud.remove(parent), Some(square(0.0, 0.0, 10.0)));
    assert!(hud.is_empty() && hud.draw_list().indices().is_empty() && hud.hit_test([5.0, 5.0]).is_none());

    let other = hud.add(None, square(0.0, 0.0, 10.0)).unwrap();
    for dead in [parent, child] {
        assert_eq!((hud.remove(dead), hud.to_screen(dead, [0.0, 0.0]), hud.children(dead).count()), (None, None, 0));
        let results = [
            hud.set_param(dead, Param::IDENTITY),
            hud.set_visible(dead, false),
            hud.reparent(dead, other),
            hud.reparent(other, dead),
            hud.move_before(other, dead),
            hud.set_focus(dead),
            hud.stop(dead),
            hud.add(dead, square(0.0, 0.0, 1.0)).map(drop),
            hud.animate(dead, Tween::alpha(0.0, 1.0)).map(drop),
        ];
        assert!(results.iter().all(|result| *result == Err(Error::NoSuchObject)), "{results:?}");
    }
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut hud = hud();
    let id = hud.add(None, square(0.0, 0.0, 10.0)).unwrap();
    assert!(hud.set_param(id, Param::from_translation([f32::NAN, 0.0])).is_err());
    assert!(hud.edit(id, |object| (object.visible, object.fill_amount) = (false, f32::NAN)).is_err());
    assert_eq!(hud.object(id), Some(&square(0.0, 0.0, 10.0)));
    assert_eq!(hud.hit_test([f32::NAN, 5.0]), None);
}

#[test]
fn tint_and_visibility_are_inherited_but_paint_is_not() {
    let mut hud = hud();
    let tint = Param::from_color(Color::new(1.0, 0.5, 1.0, 0.5));
    let parent = hud.add(None, square(0.0, 0.0, 10.0).with_paint(Color::BLACK).with_param(tint)).unwrap();
    let child = hud.add(parent, square(20.0, 0.0, 10.0).with_param(tint)).unwrap();
    assert_eq!(color_at(hud.draw_list(), [25.0, 2.0]), Some([255, 64, 255, 64]));
    hud.set_visible(parent, false).unwrap();
    assert!(!hud.is_shown(child) && hud.hit_test([25.0, 2.0]).is_none() && hud.draw_list().indices().is_empty());
}

#[test]
fn being_seen_and_being_hit_are_separate() {
    let mut hud = hud();
    let blocker = hud.add(None, square(0.0, 0.0, 100.0).with_paint(Paint::None)).unwrap();
    let glass = hud.add(None, square(0.0, 0.0, 50.0).pass_through()).unwrap();
    let on_glass = hud.add(glass, square(0.0, 0.0, 10.0)).unwrap();
    assert_eq!([5.0, 25.0, 75.0].map(|at| hud.hit_test([at, at])), [on_glass, blocker, blocker].map(Some));
    assert_eq!(color_at(hud.draw_list(), [75.0, 70.0]), None);
}

#[test]
fn zero_scale_is_never_hit_even_through_turned_children() {
    let mut hud = hud();
    let flat = Param::IDENTITY.with_scale([0.0, 1.0]).with_rotation_degrees(33.0);
    let parent = hud.add(None, square(0.0, 0.0, 100.0).with_param(flat)).unwrap();
    let turned = Param::IDENTITY.with_rotation_degrees(71.0);
    let child = hud.add(parent, square(0.0, 0.0, 100.0).with_param(turned)).unwrap();
    assert_eq!((hud.hit_test([50.0, 50.0]), hud.to_local(child, [50.0, 50.0])), (None, None));
    assert!(hud.draw_list().indices().is_empty());
    assert!(!square(0.0, 0.0, 100.0).with_param(flat).contains([50.0, 50.0]));
}

#[test]
fn a_very_deep_chain_is_updated_drawn_and_removed() {
    let mut hud = hud();
    let link = Object::group(Region::rect(0.0, 0.0, 1.0, 1.0));
    let top = hud.add(None, link.clone()).unwrap();
    let bottom = (0..100_000).fold(top, |parent, _| hud.add(parent, link.clone()).unwrap());
    let leaf = hud.add(bottom, square(0.0, 0.0, 10.0)).unwrap();
    hud.update(0.1, &Input::new());
    hud.set_param(top, Param::from_translation([100.0, 0.0])).unwrap();
    assert_eq!(hud.hit_test([105.0, 5.0]), Some(leaf));
    assert_eq!(hud.draw_list().indices().len(), 6);
    hud.remove(top);
    assert!(hud.is_empty());
}

#[test]
fn everything_can_cross_threads() {
    fn shared<T: Send + Sync>(_: Option<T>) {}
    shared::<(Hud, Object, DrawList, Input, Response, Tween, Error)>(None);
}
