use bunraku_io::anim::glam::{Quat, Vec3};
use bunraku_io::anim::{EulerChain, EulerOrder, RotationChain};
use bunraku_io::{Document, ErrorKind, Format, PositionChannels};

use crate::support::*;

const ARM: &str = "HIERARCHY
ROOT Hips
{
  OFFSET 0 1.5 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT 左腕
  {
    OFFSET 2.0 0 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 1.0 0 0
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.5
0 1.5 0 0 0 0 0 0 0
1 1.5 0 90 0 0 0 0 0
2 2.5 0 90 0 0 0 0 90.0
";

fn one_joint(channels: &str, rows: &[&str]) -> String {
    let (count, frames, rows) = (channels.split_whitespace().count(), rows.len(), rows.join("\n"));
    format!(
        "HIERARCHY ROOT Hips {{ OFFSET 1 2 3 CHANNELS {count} {channels} }} MOTION Frames: {frames} Frame Time: 1\n{rows}"
    )
}

fn root_angles(document: &Document) -> &EulerChain {
    let RotationChain::Euler(chain) = &first_motion(document.model()).bone(0).unwrap().rotation else { panic!() };
    chain
}

#[test]
fn joints_are_numbered_and_end_sites_are_bones_without_a_number() {
    let document = read(ARM);
    let nodes: Vec<_> = document.model().skeleton().bones().iter().map(|bone| bone.node).collect();
    assert_eq!((names(document.model()), nodes), (vec!["Hips", "左腕", "左腕_end"], vec![Some(0), Some(1), None]));
    assert_eq!((first_motion(document.model()).length(), document.warnings()), (1.0, &[][..]));
    assert_eq!(root_angles(&document).order(), EulerOrder::Yxz);
    assert_near(place(&document, "左腕_end", 1.0), [1.0, 4.5, 0.0]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let mut files = resaved(ARM);
    let texts = [
        ARM.replace('.', ","),
        ARM.replace("\n  {", "{").replace('\n', " "),
        ARM.replace("Frames: 3", "frames:3").replace("Frame Time: ", "FRAME TIME : "),
        ARM.replace("MOTION", "# a remark\nMOTION // another"),
        ARM.replace(" 1.5 0 ", " 1.5 0\n").replace(" 2.5 0 ", " 2.5 0\n"),
    ];
    files.extend(texts.map(Vec::from));
    for file in files {
        assert_same(&read(file), &read(ARM));
    }
}

#[test]
fn rotations_multiply_as_listed_for_any_subset_order_or_repeat_of_axes() {
    for axes in ["X", "Y", "ZX", "XZ", "YX", "XYZ", "YZX", "ZXZ", "XX", "XYZX"] {
        let channels: Vec<String> = axes.chars().map(|axis| format!("{axis}rotation")).collect();
        let degrees = &[25.0_f32, -110.0, 70.0, 15.0][..axes.len()];
        let row: Vec<String> = degrees.iter().map(f32::to_string).collect();
        let turn = |(axis, degrees): (u8, &f32)| {
            Quat::from_axis_angle(Vec3::AXES[usize::from(axis - b'X')], degrees.to_radians())
        };
        let expected: Quat = axes.bytes().zip(degrees).map(turn).product();
        let found = root_angles(&read(one_joint(&channels.join(" "), &[&row.join(" ")]))).sample(0.0).unwrap();
        assert!((found.conjugate() * expected).xyz().length() < 1e-6, "{axes}");
    }
}

#[test]
fn an_axis_without_a_channel_keeps_its_offset_and_scale() {
    let document = read(one_joint("Yposition Xscale", &["7 2"]));
    assert_near(place(&document, "Hips", 0.0), [1.0, 7.0, 3.0]);
    assert_near(first_motion(document.model()).bone(0).unwrap().scale.sample(0.0).unwrap(), [2.0, 1.0, 1.0]);
}

#[test]
fn angles_are_unwrapped_across_whole_turns_and_the_other_triple() {
    let document = read(one_joint("Zrotation Xrotation Yrotation", &["0 80 170.25", "0 85 -170.25", "180 80 20"]));
    let degrees = &root_angles(&document).degrees;
    assert_eq!(degrees.sample(1.0), Some(Vec3::new(85.0, 189.75, 0.0)));
    assert_near(degrees.sample(2.0).unwrap(), [100.0, 200.0, 0.0]);
}

#[test]
fn position_channels_add_only_where_they_would_collapse_the_skeleton() {
    let positioned = ARM.replace("3 Xrotation Yrotation Zrotation", "3 Xposition Yposition Zposition");
    let zeros = positioned.replace("90.0", "0");
    assert_warns(read(&zeros).warnings(), "added to OFFSET");
    assert_near(place(&read(&zeros), "左腕", 0.0), [2.0, 3.0, 0.0]);
    let replaced = read_with(&zeros, |options| options.position_channels = PositionChannels::Replace).unwrap();
    assert_near(place(&replaced, "左腕", 0.0), [0.0, 1.5, 0.0]);

    // A first row of zeros is a common rest frame.
    let offsets = zeros.replace("90 0 0 0 0 0", "90 0 0 2 0 0");
    assert_near(place(&read(&offsets), "左腕", 0.5), [1.0, 3.5, 0.0]);
    let added = read_with(&offsets, |options| options.position_channels = PositionChannels::Add).unwrap();
    assert_near(place(&added, "左腕", 0.5), [1.0, 7.0, 0.0]);
    assert_near(place(&read(one_joint("Xposition Yposition Zposition", &["0 0 0"])), "Hips", 0.0), [0.0; 3]);
}

#[test]
fn odd_hierarchies_are_read() {
    let document = read(
        "HIERARCHY\nROOT a {1}\n{ End Site Tip { OFFSET 0 1 0 JOINT b c { CHANNELS 1 Xposition } } }\n\
         ROOT\n{ OFFSET 0 0 0 CHANNELS 0 }\nMOTION\nFrames: 1\nFrame Time: 0\n5",
    );
    assert_eq!(names(document.model()), ["a {1}", "Tip", "b c", ""]);
    assert_eq!(document.model().skeleton().bones()[2].node, Some(1));
    assert_near(place(&document, "b c", 0.0), [5.0, 1.0, 0.0]);
}

#[test]
fn a_file_without_frames_gives_its_skeleton() {
    let skeleton = ARM.split("MOTION").next().unwrap();
    for ending in ["", "MOTION", "MOTION\nFrames: 0\nFrame Time: 0.1\n"] {
        let model = read(format!("{skeleton}{ending}")).into_model();
        assert_eq!((model.skeleton().bones().len(), model.motions().len()), (3, 0));
    }
}

#[test]
fn the_rows_count_and_not_the_header() {
    for claimed in ["2", "7", "4000000000", "99999999999999999999999"] {
        let document = read(ARM.replace("Frames: 3", &format!("Frames: {claimed}")));
        assert_same(&document, &read(ARM));
        assert_warns(document.warnings(), "there are 3 rows");
    }
    let cut = read(&ARM[..ARM.len() - 10]);
    assert_eq!(first_motion(cut.model()).length(), 0.5);
    assert_warns(cut.warnings(), "line 21: the last row is truncated");
}

#[test]
fn frame_times_do_not_drift() {
    let document = read(one_joint("Xposition", &["1"; 50_001]).replace("Time: 1", "Time: 0.008333"));
    assert_eq!(first_motion(document.model()).length(), 416.65);
}

#[test]
fn damage_is_named_with_its_line() {
    for (from, to, words) in [
        ("1 1.5 0 90", "1 1.5 90", "line 20: the row has 8 numbers, but the hierarchy has 9 channels"),
        ("0\n1 1.5", "0 1\n1.5", "line 19: the row has 10 numbers"),
        ("3 Xrotation Yrotation Zrotation", "0", "line 19: the row has 9 numbers"),
        ("1 1.5", "1 NaN", "line 20: expected a finite number, found `NaN`"),
        ("1 1.5", "1 1e39", "line 20: expected a finite number"),
        ("Time: 0.5", "Time: 0", "line 18: 3 frames need a Frame Time above zero"),
        ("Time: 0.5", "Time: -1", "line 18: 3 frames need a Frame Time above zero"),
        ("Time: 0.5", "Time: 1e9", "line 18: at this frame time, 3 frames pass the limit"),
        ("Frames: 3", "Frames: -3", "line 17: expected a whole number of frames"),
        ("OFFSET 2.0 0 0", "OFFSET 2.0 0", "line 9: expected three finite numbers after OFFSET"),
        ("3 Xrotation", "3 Xturn", "line 9: expected a channel such as"),
        ("}\nMOTION", "MOTION", "line 15: expected OFFSET, CHANNELS, JOINT, End Site or `}`, found `MOTION`"),
    ] {
        assert_refused(ARM.replacen(from, to, 1), words);
    }
    assert_refused(&ARM[..ARM.find("JOINT").unwrap()], "truncated");
}

#[test]
fn limits_are_kept_and_can_be_raised() {
    let deep = format!("HIERARCHY ROOT a {{ {}{}", "JOINT a { OFFSET 0 1 0 ".repeat(200_000), "}".repeat(200_001));
    assert_refused(&deep, "levels of nested joints");
    let document = read_with(&deep, |options| options.max_depth = usize::MAX).unwrap();
    assert_eq!(document.model().skeleton().bones().len(), 200_001);
    assert_eq!(read_with(ARM, |options| options.max_bones = 2).unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(read_with(ARM, |options| options.max_keys = 8).unwrap_err().kind(), ErrorKind::TooLarge);
    assert!(read_with(ARM, |options| options.max_keys = 9).is_ok());
}

#[test]
fn no_damage_panics() {
    survives_damage(ARM.as_bytes(), Format::Bvh);
}
