//! Bringing a skinned mesh within what Bevy draws: four influences a vertex that add up to 1, and 256 joints a mesh.

use std::collections::{BTreeSet, HashMap};

use bunraku_anim::{Error, Influence, Mesh, Skin};

const MAX_INFLUENCES: usize = 4;
/// One less than Bevy takes, since the writer adds a joint for vertices that have no weight.
const MAX_JOINTS: usize = 255;
/// Bevy does not scale weights, so what they lack of 1 pulls a vertex towards the world's origin: a centimetre in 100 m.
const WEIGHT_TOLERANCE: f32 = 1e-4;

type Influences = [Influence; MAX_INFLUENCES];

pub(super) fn fits(mesh: &Mesh) -> bool {
    let Some(skin) = &mesh.skin else { return true };
    let is_plain = |influences: &[Influence]| {
        let total: f32 = influences.iter().map(|influence| influence.weight).sum();
        influences.len() <= MAX_INFLUENCES && (total - 1.0).abs() <= WEIGHT_TOLERANCE
    };
    skin.joints().len() <= MAX_JOINTS && (0..mesh.positions.len()).all(|vertex| is_plain(mesh.influences_on(vertex)))
}

/// Keeps each vertex's heaviest influences, and cuts the mesh wherever its triangles come to too many joints.
pub(super) fn fit(mesh: &Mesh) -> Result<Vec<Mesh>, Error> {
    let Some(skin) = mesh.skin.as_ref().filter(|_| !fits(mesh)) else { return Ok(vec![mesh.clone()]) };
    let influences: Vec<Influences> =
        (0..mesh.positions.len()).map(|vertex| mesh.heaviest_influences(vertex)).collect();

    let (mut parts, mut part) = (Vec::new(), Part::default());
    for &triangle in mesh.triangles.iter() {
        let all = triangle.iter().flat_map(|&vertex| influences[vertex as usize]);
        let joints: BTreeSet<u32> = all.filter(|each| each.weight > 0.0).map(|each| each.joint).collect();
        if part.joints.len() + joints.difference(&part.joints).count() > MAX_JOINTS {
            parts.push(std::mem::take(&mut part));
        }
        part.joints.extend(joints);
        part.triangles.push(triangle);
    }
    parts.push(part);
    parts.into_iter().map(|part| part.into_mesh(mesh, skin, &influences)).collect()
}

#[derive(Default)]
struct Part {
    triangles: Vec<[u32; 3]>,
    joints: BTreeSet<u32>,
}

impl Part {
    /// All vertices stay, so that morphs need no change. Those of other parts go to this one's first joint.
    fn into_mesh(mut self, whole: &Mesh, skin: &Skin, influences: &[Influences]) -> Result<Mesh, Error> {
        if self.joints.is_empty() {
            self.joints.insert(0);
        }
        let new_index: HashMap<u32, u32> = self.joints.iter().copied().zip(0..).collect();
        let renumber = |old: &Influence| Influence { joint: new_index.get(&old.joint).copied().unwrap_or(0), ..*old };
        let bind = |&joint: &u32| (skin.joints()[joint as usize], skin.inverse_binds()[joint as usize]);

        let mut mesh = whole.clone();
        mesh.skin = Some(Skin::new(self.joints.iter().map(bind))?);
        mesh.influences = influences.as_flattened().iter().map(renumber).collect();
        mesh.triangles = self.triangles.into();
        Ok(mesh)
    }
}
