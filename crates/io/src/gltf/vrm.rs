//! What VRM 0, VRM 1 and VRMA say that their nodes are.

use std::collections::HashMap;

use bunraku_anim::{Part, Role, Side};
use serde_json::Value;

use super::json::{Fields, as_whole};
use crate::warning::Warnings;

/// Returns the roles of the humanoid map and of a VRMA's expressions. An entry without a node is a warning.
pub(super) fn roles(json: &Value, node_count: usize, warnings: &mut Warnings) -> Vec<(usize, Role)> {
    let (extensions, mut roles) = (&json["extensions"], Vec::new());
    let mut node_of = |extension: &str, name: &str, entry: &Value| {
        let node = as_whole(&entry["node"]).filter(|&node| node < node_count);
        if node.is_none() {
            warnings.add_at(
                format_args!("extensions.{extension}"),
                format_args!("\"{name}\" names no node, and is ignored"),
            );
        }
        node
    };

    let has_map = |name: &&str| extensions[*name]["humanoid"].field("humanBones").is_some();
    if let Some(extension) = ["VRMC_vrm", "VRMC_vrm_animation", "VRM"].into_iter().find(has_map) {
        let entries = entries(&extensions[extension]["humanoid"]["humanBones"]);
        let has_upper_chest =
            entries.iter().any(|&(name, entry)| name == "upperChest" && as_whole(&entry["node"]).is_some());
        // Version 0 may list a part that the figure lacks, with node -1.
        for (name, entry) in entries.into_iter().filter(|(_, entry)| entry["node"] != -1) {
            if let Some(part) = part(name, has_upper_chest, extension == "VRM") {
                roles.extend(node_of(extension, name, entry).map(|node| (node, Role::Part(part))));
            }
        }
    }

    for group in ["preset", "custom"] {
        let expressions = entries(&extensions["VRMC_vrm_animation"]["expressions"][group]);
        let node =
            |&(name, entry): &(&str, &Value)| Some((name.to_owned(), node_of("VRMC_vrm_animation", name, entry)?));
        let nodes: Vec<(String, usize)> = expressions.iter().filter_map(node).collect();
        let by_name: HashMap<String, usize> = nodes.iter().cloned().collect();
        for (name, node) in nodes {
            let opposite =
                if name.contains("Left") { name.replace("Left", "Right") } else { name.replace("Right", "Left") };
            roles.push((node, Role::Value(by_name.get(&opposite).copied().unwrap_or(node))));
        }
    }
    roles
}

/// Version 0 has a list of entries that name their bones, and version 1 an object.
fn entries(map: &Value) -> Vec<(&str, &Value)> {
    match map {
        Value::Array(list) => list.iter().map(|entry| (entry.text("bone"), entry)).collect(),
        Value::Object(fields) => fields.iter().map(|(name, entry)| (name.as_str(), entry)).collect(),
        _ => Vec::new(),
    }
}

fn part(name: &str, has_upper_chest: bool, is_version_0: bool) -> Option<Part> {
    let sided = [("left", Side::Left), ("right", Side::Right)];
    let Some((name, side)) = sided.into_iter().find_map(|(word, side)| Some((name.strip_prefix(word)?, side))) else {
        return match name {
            "hips" => Some(Part::Hips),
            "chest" if !has_upper_chest => Some(Part::Chest),
            "upperChest" => Some(Part::Chest),
            "head" => Some(Part::Head),
            _ => None,
        };
    };
    Some(match name {
        "Shoulder" => Part::Clavicle(side),
        "UpperArm" => Part::UpperArm(side),
        "LowerArm" => Part::Forearm(side),
        "Hand" => Part::Hand(side),
        "UpperLeg" => Part::Thigh(side),
        "LowerLeg" => Part::Shin(side),
        "Foot" => Part::Foot(side),
        "Toes" => Part::Toe(side),
        _ => {
            let mut fingers = ["Thumb", "Index", "Middle", "Ring", "Little"].into_iter().zip(0..);
            let (joint, finger) = fingers.find_map(|(word, finger)| Some((name.strip_prefix(word)?, finger)))?;
            let has_metacarpal = finger == 0 && !is_version_0;
            let joints = if has_metacarpal {
                ["Metacarpal", "Proximal", "Distal"]
            } else {
                ["Proximal", "Intermediate", "Distal"]
            };
            Part::Finger(side, finger, joints.iter().position(|other| *other == joint)? as u8)
        }
    })
}
