//! What is said of a mistake in a RON file.

#[test]
fn a_choice_in_quotes_in_a_graph_is_named_as_the_cause() {
    let file = "(version: 1, start: \"跳\",\r\nstates: {\"跳\": (clip: \"Jump\", loop: \"once\")})";
    let error = bunraku_io::graph_from_bytes(file.as_bytes(), "hero.ron").unwrap_err();
    assert!(error.reason().starts_with("write \"once\" without quotes at line 2 column 36"), "{error}");
    bunraku_io::graph_from_bytes(file.replace("\"once\"", "once").as_bytes(), "hero.ron").unwrap();

    let error = bunraku_io::graph_from_bytes(file.replace("\"once\"", "[]").as_bytes(), "hero.ron").unwrap_err();
    assert!(!error.reason().contains("quotes"), "{error}");
}

#[cfg(feature = "hud")]
#[test]
fn a_choice_or_a_field_in_quotes_in_a_hud_is_named_as_the_cause() {
    let file = r#"(version: 1, objects: [(name: "volume", widget: slider)])"#;
    bunraku_io::hud_from_bytes(file.as_bytes(), "menu.ron").unwrap();
    for word in ["slider", "widget"] {
        let quoted = file.replace(word, &format!("{word:?}"));
        let error = bunraku_io::hud_from_bytes(quoted.as_bytes(), "menu.ron").unwrap_err();
        assert!(error.reason().starts_with(&format!("write {word:?} without quotes")), "{error}");
    }
}
