//! Marks the bones that move a mesh.

use std::collections::HashSet;

use bunraku_anim::{Error, Model, Role};

/// Gives [`Role::Skinned`] to each bone that has weights and no other role.
pub(crate) fn mark_skinned(model: &mut Model) -> Result<(), Error> {
    let (bones, mut seen) = (model.skeleton().bones(), HashSet::new());
    let mut is_skinned = vec![false; bones.len()];
    for mesh in model.sparse_meshes() {
        let Some(skin) = &mesh.skin else { continue };
        let joints = skin.joints();
        // Many meshes may share their vertices.
        if !seen.insert((joints.as_ptr(), mesh.influences.as_ptr())) {
            continue;
        }
        for influence in mesh.influences.iter().filter(|influence| influence.weight > 0.0) {
            is_skinned[joints[influence.joint as usize]] = true;
        }
    }
    let skinned = (0..bones.len()).filter(|&bone| is_skinned[bone] && bones[bone].role == Role::Unknown);
    let roles: Vec<_> = skinned.map(|bone| (bone, Role::Skinned)).collect();
    if roles.is_empty() { Ok(()) } else { model.set_roles(roles) }
}
