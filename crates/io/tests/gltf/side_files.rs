//! Buffers and images beside a model, and writing to disk.

use std::fs;
use std::path::PathBuf;

use bunraku_io::{Document, Format, ReadOptions, open};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

const PICTURE: &[u8] = b"\x89PNG picture";

/// Returns a folder, and a model below it that has a buffer, an image and a missing image.
fn on_disk() -> (TempDir, PathBuf) {
    let root = TempDir::new().unwrap();
    let folder = root.path().join("mon modèle");
    fs::create_dir_all(folder.join("maps")).unwrap();
    let mut file = File::sliding();
    file.json["images"] = json!([{ "uri": "maps\\skin%201.png" }, { "uri": "lost.png" }]);
    fs::write(folder.join("maps/skin 1.png"), PICTURE).unwrap();
    fs::write(folder.join("50%25 clé.bin"), &file.bytes).unwrap();
    fs::write(folder.join("hero.GLTF"), file.to_gltf_with("50%25 clé.bin")).unwrap();
    (root, folder.join("hero.GLTF"))
}

#[test]
fn saving_over_the_source_keeps_its_links() {
    let (_root, path) = on_disk();
    let document = open(&path).unwrap();
    assert_eq!(document.warnings(), []);
    assert_warns(&document.save(&path).unwrap(), "lost.png");
    let json: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    assert_eq!(json["images"], json!([{ "uri": "maps\\skin%201.png" }, { "uri": "lost.png" }]));
    assert_eq!(x_at(&open(&path).unwrap(), 1.0), 2.0);
}

#[test]
fn saving_elsewhere_embeds_the_side_files() {
    let (root, path) = on_disk();
    for name in ["moved.glb", "moved.gltf"] {
        assert_warns(&open(&path).unwrap().save(root.path().join(name)).unwrap(), "lost.png");
        let saved = File::saved(&Document::from_bytes(&fs::read(root.path().join(name)).unwrap()).unwrap());
        let images = &saved.json["images"];
        assert_eq!(saved.view_bytes(&images[0]["bufferView"]), PICTURE);
        assert_eq!((&images[0]["mimeType"], &images[1]), (&json!("image/png"), &json!({ "uri": "lost.png" })));
    }
}

#[test]
fn the_resolver_is_never_asked_for_a_url_and_leaves_the_folder_only_when_allowed() {
    let file = File::sliding();
    let asked = |uri: &str, allow: bool| {
        let (mut options, mut asked) = (ReadOptions::default(), None);
        options.allow_outside_folder = allow;
        let resolve = |path: &str| {
            asked = Some(path.to_owned());
            Ok(file.bytes.clone())
        };
        let is_read = Document::from_bytes_with(&file.to_gltf_with(uri), &options, resolve).is_ok();
        assert_eq!(is_read, asked.is_some());
        asked
    };
    assert_eq!(asked("data\\..\\a%20b+c.bin", false).unwrap(), "data/../a b+c.bin");
    for uri in ["../a.bin", "a/../../a.bin", "%2e%2e%5ca.bin", "/a.bin", "C:\\a.bin"] {
        assert!(asked(uri, false).is_none() && asked(uri, true).is_some(), "{uri}");
    }
    for uri in ["https://example.invalid/a.bin", "file:///a.bin", "\\\\example.invalid\\a.bin"] {
        assert_eq!(asked(uri, true), None);
    }
}

#[test]
fn a_missing_buffer_is_named() {
    let (_root, path) = on_disk();
    fs::remove_file(path.with_file_name("50%25 clé.bin")).unwrap();
    assert_refused(open(&path), "hero.GLTF: buffers[0]: the side file \"50%25 clé.bin\" cannot be read");
}

#[test]
fn the_content_outranks_the_extension() {
    let (_root, path) = on_disk();
    fs::rename(&path, path.with_extension("bvh")).unwrap();
    assert_eq!(open(path.with_extension("bvh")).unwrap().format(), Some(Format::Gltf));
}

#[test]
fn a_failed_save_leaves_the_old_file_and_no_other() {
    let root = TempDir::new().unwrap();
    let path = root.path().join("hero.glb");
    fs::write(&path, "old").unwrap();
    let mut file = File::sliding();
    file.add("bufferViews", json!({ "buffer": 0, "byteLength": 999 }));
    assert_eq!(file.read().unwrap().save(&path).unwrap_err().place(), Some("bufferViews[3]"));
    for name in ["hero.obj", "hero.fbx", "nowhere/hero.glb"] {
        assert!(Document::from(windmill()).save(root.path().join(name)).is_err());
    }
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&root).unwrap().count()), (b"old".to_vec(), 1));
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_a_side_file_out_of_the_folder() {
    let (root, path) = on_disk();
    let buffer = path.with_file_name("50%25 clé.bin");
    fs::rename(&buffer, root.path().join("outside.bin")).unwrap();
    std::os::unix::fs::symlink(root.path().join("outside.bin"), buffer).unwrap();
    assert_refused(open(&path), "outside the model's folder");
}

#[cfg(unix)]
#[test]
fn a_save_replaces_the_file_behind_a_link_in_one_step_and_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let root = TempDir::new().unwrap();
    let [path, link, old] = ["hero.glb", "link.glb", "old"].map(|name| root.path().join(name));
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    fs::hard_link(&path, &old).unwrap();
    symlink(&path, &link).unwrap();
    Document::from(windmill()).save(&link).unwrap();
    assert!(link.is_symlink() && open(&path).is_ok());
    assert_eq!(fs::read(old).unwrap(), b"old", "the old bytes must never be written over");
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn a_dangling_link_stays_a_link_and_its_file_is_made() {
    let root = TempDir::new().unwrap();
    let link = root.path().join("link.glb");
    std::os::unix::fs::symlink("hero.glb", &link).unwrap();
    Document::from(windmill()).save(&link).unwrap();
    assert!(link.is_symlink() && open(root.path().join("hero.glb")).is_ok());
    assert_eq!(fs::read_dir(&root).unwrap().count(), 2);
}

#[test]
fn vrm_and_vrma_are_saved_as_glb_with_a_warning_if_that_is_all_that_they_are() {
    let root = TempDir::new().unwrap();
    for (name, extension) in [("old.VRM", "VRM"), ("new.vrm", "VRMC_vrm"), ("wave.vrma", "VRMC_vrm_animation")] {
        let (mut file, path) = (File::sliding(), root.path().join(name));
        assert_warns(&file.read().unwrap().save(&path).unwrap(), "plain binary glTF");
        file.json["extensions"] = json!({ extension: { "specVersion": "1.0" } });
        assert_eq!(file.read().unwrap().save(&path).unwrap(), []);
        let saved = open(&path).unwrap();
        assert_eq!(
            (saved.format(), &File::saved(&saved).json["extensions"]),
            (Some(Format::Glb), &file.json["extensions"])
        );
    }
}
