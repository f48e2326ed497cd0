//! Controls that several panels use.

use bunraku_anim::Skeleton;
use eframe::egui::{ComboBox, DragValue, Event, Key, Ui};

use crate::display_name;

/// Returns the number if the user changed it or typed it. Merely leaving the field rounds it, which does not count.
pub(crate) fn number(ui: &mut Ui, name: &str, old: f32, speed: f32, decimals: usize) -> Option<f32> {
    // Without this, a tiny negative number would show as -0.0.
    let old = if old.abs() < 0.5 * 0.1f32.powi(decimals as i32) { 0.0 } else { old };
    let mut new = old;
    let field = DragValue::new(&mut new).speed(speed).fixed_decimals(decimals).update_while_editing(false);
    let response = ui.add(field.min_size([120.0, 20.0].into())).accessible_name(name);

    let typed = response.id.with("typed");
    let is_typing = |event: &Event| matches!(event, Event::Text(_) | Event::Paste(_));
    if (response.has_focus() || response.lost_focus()) && ui.input(|input| input.events.iter().any(is_typing)) {
        ui.data_mut(|data| data.insert_temp(typed, true));
    }
    let was_typed = response.lost_focus()
        && ui.data_mut(|data| data.remove_temp::<bool>(typed)).is_some()
        && !ui.input(|input| input.key_pressed(Key::Escape));
    (was_typed || format!("{new:.decimals$}") != format!("{old:.decimals$}")).then_some(new)
}

pub(crate) fn bone_name(skeleton: &Skeleton, bone: usize) -> String {
    display_name(&skeleton.bones()[bone].name, "bone", bone)
}

/// A list of the bones, after an entry for none. Returns the choice if one was made.
pub(crate) fn choose_bone(
    ui: &mut Ui,
    name: &str,
    skeleton: &Skeleton,
    current: Option<usize>,
    none: &str,
) -> Option<Option<usize>> {
    let text = |bone: Option<usize>| bone.map_or(none.to_owned(), |bone| bone_name(skeleton, bone));
    let mut chosen = None;
    let list =
        ComboBox::from_id_salt(ui.next_auto_id()).selected_text(text(current)).width(150.0).height(320.0).truncate();
    let list = list.show_ui(ui, |ui| {
        for bone in [None].into_iter().chain((0..skeleton.bones().len()).map(Some)) {
            if ui.selectable_label(bone == current, text(bone)).clicked() {
                chosen = Some(bone);
            }
        }
    });
    list.response.accessible_name(name);
    chosen
}
