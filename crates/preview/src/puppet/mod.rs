mod body;
mod gait;
mod loft;
mod motions;
mod rig;

use bunraku_anim::{Error, Model};

/// Returns the built-in character: a skinned humanoid about 1.7 m tall, with y up, facing +z, its left at +x.
///
/// Its bones are `Root`, `Hips`, `Spine`, `Chest`, `Neck` and `Head`, and on each side, ending in `[L]` or `[R]`,
/// `Shoulder`, `UpperArm`, `Forearm`, `Hand`, `Thigh`, `Shin`, `Foot` and `Toe`. At rest it stands on y = 0 with its
/// arms hanging; limbs point along their own -y and bend about x.
///
/// Its motions are loops in Euler keys: `idle`, `walk` (1.2 m in 1 s), `run` (2.4 m in 0.7 s) and `wave`, with the
/// right hand. In `walk` and `run`, `Root` travels along +z, and the events `step[L]` and `step[R]` mark the heel
/// strikes, at the start and half way.
///
/// ```
/// let puppet = bunraku_preview::puppet();
/// assert_eq!(puppet.motion_named("walk")?.events()[0].name, "step[L]");
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
pub fn puppet() -> Model {
    build().expect("the puppet is made of constants that are valid")
}

fn build() -> Result<Model, Error> {
    let skeleton = rig::skeleton()?;
    let mut model = Model::new(skeleton.clone());
    for mesh in body::meshes(&skeleton)? {
        model.add_mesh(mesh)?;
    }
    for motion in [motions::idle, motions::walk, motions::run, motions::wave] {
        model.add_motion(motion(&skeleton)?)?;
    }
    model.clear_history();
    Ok(model)
}
