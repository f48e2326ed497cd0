use bunraku_io::{Document, PositionChannels, ReadOptions};

use crate::harness::cases;

#[test]
fn every_file_matches_its_answers() {
    for case in cases("bvh") {
        let document = case.open();
        case.check(document.model());
        let warns = document.warnings().iter().any(|warning| warning.to_string().contains("added to OFFSET"));
        assert_eq!(warns, case.answers["position_channels"] == "add", "{}", case.path.display());
    }
}

#[test]
fn the_other_reading_of_position_channels_can_be_forced() {
    for mut case in cases("bvh").into_iter().filter(|case| case.answers["other_reading"].is_object()) {
        let other = case.answers["other_reading"].take();
        let mut options = ReadOptions::default();
        options.position_channels =
            if other["position_channels"] == "add" { PositionChannels::Add } else { PositionChannels::Replace };
        case.answers["motions"] = other["motions"].clone();
        case.check(Document::open_with(&case.path, &options).unwrap().model());
    }
}
