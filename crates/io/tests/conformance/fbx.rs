use bunraku_io::Document;

use crate::harness::cases;

#[test]
fn every_file_matches_its_answers() {
    for case in cases("fbx") {
        case.check(case.open().model());
    }
}

/// Most of these files are binary, which no test can write.
#[test]
fn cut_off_and_damaged_files_never_panic() {
    const SPOTS: usize = 24;
    for case in cases("fbx") {
        let file = std::fs::read(&case.path).unwrap();
        assert!(Document::from_bytes(&file[..file.len() / 2]).is_err(), "half of {} was read", case.path.display());
        for spot in (1..SPOTS).map(|spot| spot * file.len() / SPOTS) {
            let mut damaged = file.clone();
            damaged[spot..][..4].copy_from_slice(&4_000_000_000_u32.to_le_bytes());
            for bytes in [&file[..spot], &damaged] {
                if let Err(error) = Document::from_bytes(bytes) {
                    assert!(error.to_string().contains("FBX") || error.place().is_some(), "{error}");
                }
            }
        }
    }
}
