use crate::harness::cases;

#[test]
fn every_file_matches_its_answers() {
    for case in cases("fbx") {
        case.check(case.open().model());
    }
}
