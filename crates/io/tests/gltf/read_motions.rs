//! Animations in their rarer forms.

use bunraku_io::Document;
use serde_json::json;

use crate::support::*;

fn slide(times: &[f32], xs: &[f32]) -> Document {
    let mut file = File::new();
    let values: Vec<f32> = xs.iter().flat_map(|&x| [x, 0.0, 0.0]).collect();
    file.animate(on_node("translation"), "LINEAR", times, "VEC3", &values);
    file.read().unwrap()
}

fn with_two_targets() -> File {
    let mut file = File::with_triangle();
    file.primitive()["targets"] = json!([{ "POSITION": 0 }, { "POSITION": 0 }]);
    file
}

#[test]
fn keys_out_of_order_are_sorted() {
    let document = slide(&[2.0, 0.0, 1.0], &[8.0, 0.0, 2.0]);
    assert_warns(document.warnings(), "out of order");
    assert_eq!((x_at(&document, 1.5), first_motion(&document).length()), (5.0, 2.0));
}

#[test]
fn a_repeated_time_is_a_jump() {
    let document = slide(&[0.0, 1.0, 1.0, 2.0], &[0.0, 2.0, 10.0, 12.0]);
    assert_eq!([0.5, 1.0, 1.5].map(|time| x_at(&document, time)), [1.0, 10.0, 11.0]);
}

#[test]
fn negative_times_are_not_shifted() {
    let document = slide(&[-1.0, 1.0], &[0.0, 2.0]);
    assert_warns(document.warnings(), "before time 0");
    assert_eq!((x_at(&document, 0.0), first_motion(&document).length()), (1.0, 1.0));
    assert_eq!(first_motion(&slide(&[-1.0], &[0.0])).length(), 0.0);
}

#[test]
fn cubic_weights_have_all_in_tangents_then_values_then_out_tangents() {
    let mut file = with_two_targets();
    let keys = [[9.0, 9.0, 0.0, 1.0, 2.0, 0.0], [0.0, 1.0, 0.0, 1.0, 9.0, 9.0]];
    file.animate(on_node("weights"), "CUBICSPLINE", &[0.0, 2.0], "SCALAR", keys.as_flattened());
    assert_eq!(pose(first_motion(&file.read().unwrap()), 1.0).channels(), [0.5, 0.75]);
}

#[test]
fn pointers_to_nodes_are_played_and_others_are_named() {
    let mut file = with_two_targets();
    file.animate(pointer("/nodes/0/translation"), "STEP", &[0.0], "VEC3", &[3.0, 0.0, 0.0]);
    file.animate(pointer("/nodes/0/weights/1"), "STEP", &[0.0], "SCALAR", &[0.5]);
    file.animate(pointer("/materials/0/alphaCutoff"), "STEP", &[0.0], "SCALAR", &[0.5]);
    let document = file.read().unwrap();
    assert_eq!(x_at(&document, 0.0), 3.0);
    assert_eq!(pose(first_motion(&document), 0.0).channels(), [0.0, 0.5]);
    assert_warns(document.warnings(), "/materials/0/alphaCutoff");
}

#[test]
fn channels_with_nothing_to_move_are_ignored_with_a_warning() {
    let mut file = File::sliding();
    file.animate(on_node("weights"), "LINEAR", &[0.0], "SCALAR", &[1.0]);
    file.animate(on_node("scale"), "LINEAR", &[], "VEC3", &[]);
    file.animate(json!({ "node": -1, "path": "scale" }), "LINEAR", &[0.0], "VEC3", &[1.0; 3]);
    let document = file.read().unwrap();
    assert_eq!((x_at(&document, 1.0), document.warnings().len()), (2.0, 3));
}

#[test]
fn a_channel_that_is_not_played_still_counts_for_the_length() {
    let mut file = File::sliding();
    file.animate(pointer("/materials/0/alphaCutoff"), "LINEAR", &[0.0, 5.0], "SCALAR", &[0.0, 1.0]);
    assert_eq!(first_motion(&file.read().unwrap()).length(), 5.0);
}
