//! VRM's spring bones: `VRMC_springBone` of version 1, and `secondaryAnimation` of version 0.
//!
//! VRM gives its numbers for one frame of its own integrator. They are converted to the rates that take the same step
//! at 60 frames a second.

use bunraku_anim::glam::{Mat4, Vec3};
use bunraku_anim::{Collider, Pose, Skeleton, Spring, SpringChain, SpringSettings};
use serde_json::Value;

use super::json::{Fields, Place, as_whole};
use crate::Error;

const FRAMES_PER_SECOND: f32 = 60.0;
/// A `dragForce` of 1 stops a tail at once, which no finite rate does.
const MAX_DRAG_FORCE: f32 = 0.999;
/// In version 0 a bone without children swings as if it were this many metres long.
const LEAF_LENGTH: f32 = 0.07;
/// In metres. A shorter bone has no direction to be pulled back to.
const MIN_LENGTH: f32 = 1e-6;

const MAX_JOINTS: usize = 10_000;
/// Summed over the chains, as groups of colliders multiply.
const MAX_COLLIDER_USES: usize = 1_000_000;

pub(super) fn read(json: &Value, skeleton: &Skeleton) -> Result<SpringSettings, Error> {
    let extensions = &json["extensions"];
    let rest = Pose::new(skeleton).to_model_matrices();
    let mut reader = Reader { skeleton, rest: &rest, settings: SpringSettings::default(), joints: 0, collider_uses: 0 };
    if let Some(springs) = extensions.field("VRMC_springBone") {
        within("extensions.VRMC_springBone", object(springs).and_then(|json| reader.version_1(json)))?;
    } else if let Some(springs) = extensions["VRM"].field("secondaryAnimation") {
        within("extensions.VRM.secondaryAnimation", object(springs).and_then(|json| reader.version_0(json)))?;
    }
    Ok(reader.settings)
}

struct Reader<'a> {
    skeleton: &'a Skeleton,
    rest: &'a [Mat4],
    settings: SpringSettings,
    joints: usize,
    collider_uses: usize,
}

/// A joint's numbers as VRM has them.
#[derive(Clone, Copy)]
struct Forces {
    stiffness: f32,
    drag: f32,
    gravity: Vec3,
    radius: f32,
}

impl Forces {
    fn read(object: &Value, stiffness: &str, down: Option<Vec3>) -> Result<Self, Error> {
        Ok(Self {
            stiffness: non_negative(object, stiffness, 1.0)?,
            drag: non_negative(object, "dragForce", 0.5)?.min(MAX_DRAG_FORCE),
            gravity: down.unwrap_or(Vec3::NEG_Y) * object.float("gravityPower")?.unwrap_or(0.0),
            radius: non_negative(object, "hitRadius", 0.0)?,
        })
    }

    /// VRM keeps `1 - drag` of the velocity and then adds the forces; a [`Spring`] adds first.
    fn to_spring(self, length: f32) -> Result<Spring, Error> {
        let rate = FRAMES_PER_SECOND / (1.0 - self.drag);
        let stiffness = if length > MIN_LENGTH { self.stiffness * rate / length } else { 0.0 };
        let spring = Spring::new(stiffness, 0.0).with_drag(self.drag * rate).with_gravity(self.gravity * rate);
        if !(stiffness.is_finite() && spring.gravity.is_finite()) {
            return Err(Error::invalid("the stiffness or the gravity is too large"));
        }
        Ok(spring.with_radius(self.radius))
    }
}

impl Reader<'_> {
    fn version_1(&mut self, json: &Value) -> Result<(), Error> {
        let version = json.text("specVersion");
        if !(version.is_empty() || version.starts_with("1.")) {
            return Err(Error::unsupported(format_args!("this is version {version}, and only 1 is read")));
        }
        self.settings.colliders = each(json, "colliders", |collider| {
            let (bone, shapes) = (self.node(collider.required_whole("node")?)?, &collider["shape"]);
            let (sphere, capsule) = (shapes.field("sphere"), shapes.field("capsule"));
            let shape = sphere.or(capsule).ok_or(Error::invalid("`shape` has neither a sphere nor a capsule"))?;
            let point = |key| Ok::<_, Error>(shape.floats(key)?.map_or(Vec3::ZERO, Vec3::from));
            let end = point(if sphere.is_some() { "offset" } else { "tail" })?;
            Ok(Collider::capsule(bone, point("offset")?, end, non_negative(shape, "radius", 0.0)?))
        })?;
        let groups = each(json, "colliderGroups", |group| {
            let colliders = group.wholes("colliders")?;
            for &index in &colliders {
                json.item(Place("colliders", index))?;
            }
            Ok(colliders)
        })?;

        each(json, "springs", |spring| {
            let joints = each(spring, "joints", |joint| {
                let down = joint.floats("gravityDir")?.map(Vec3::from);
                Ok((self.node(joint.required_whole("node")?)?, Forces::read(joint, "stiffness", down)?))
            })?;
            // The last joint is only a tail, so one alone has nothing to swing.
            let Some((&(end, _), joints @ [_, ..])) = joints.split_last() else { return Ok(()) };
            let mut chain = self.chain(joints, end, Vec3::ZERO)?;
            chain.name = spring.text("name").to_owned();
            chain.center = spring.whole("center")?.map(|center| self.node(center)).transpose()?;
            self.add(chain, &spring.wholes("colliderGroups")?, &groups)
        })
        .map(drop)
    }

    fn version_0(&mut self, json: &Value) -> Result<(), Error> {
        let groups = each(json, "colliderGroups", |group| {
            let Some(bone) = self.optional_node(group, "node")? else { return Ok(Vec::new()) };
            each(group, "colliders", |sphere| {
                let center = unity_vector(sphere, "offset")?.unwrap_or_default();
                self.settings.colliders.push(Collider::sphere(bone, center, non_negative(sphere, "radius", 0.0)?));
                Ok(self.settings.colliders.len() - 1)
            })
        })?;

        let mut is_taken = vec![false; self.rest.len()];
        each(json, "boneGroups", |group| {
            // The misspelling is the format's.
            let forces = Forces::read(group, "stiffiness", unity_vector(group, "gravityDir")?)?;
            let (center, used) = (self.optional_node(group, "center")?, group.wholes("colliderGroups")?);
            let roots = group.list("bones")?.iter().rev().filter(|bone| bone.as_i64() != Some(-1));
            let root = |bone| self.node(as_whole(bone).ok_or(Error::invalid("`bones` is not a list of indices"))?);
            let mut roots = roots.map(root).collect::<Result<Vec<_>, _>>()?;

            // Everything below a listed bone swings. A bone follows its first child, and the others start new chains.
            while let Some(root) = roots.pop() {
                let (mut joints, mut next) = (Vec::new(), Some(root));
                while let Some(bone) = next.filter(|&bone| !is_taken[bone]) {
                    is_taken[bone] = true;
                    joints.push((bone, forces));
                    next = self.skeleton.children(bone).next();
                    roots.extend(self.skeleton.children(bone).skip(1).rev());
                }
                let Some(&(last, _)) = joints.last() else { continue };
                let (end, tip) = next.map_or_else(|| (last, self.leaf_tip(last)), |next| (next, Vec3::ZERO));
                let mut chain = self.chain(&joints, end, tip)?;
                (chain.name, chain.center) = (group.text("comment").to_owned(), center);
                self.add(chain, &used, &groups)?;
            }
            Ok(())
        })
        .map(drop)
    }

    fn node(&self, index: usize) -> Result<usize, Error> {
        let absent = || Error::invalid(format_args!("{} does not exist", Place("nodes", index)));
        if index < self.rest.len() { Ok(index) } else { Err(absent()) }
    }

    /// Version 0 writes -1 for none.
    fn optional_node(&self, object: &Value, key: &str) -> Result<Option<usize>, Error> {
        if object[key].as_f64() == Some(-1.0) {
            return Ok(None);
        }
        object.whole(key)?.map(|node| self.node(node)).transpose()
    }

    fn leaf_tip(&self, bone: usize) -> Vec3 {
        let onwards =
            SpringChain::from_branch(self.skeleton, bone, Spring::new(0.0, 0.0)).map_or(Vec3::ZERO, |own| own.tip);
        let tip = onwards * LEAF_LENGTH / self.rest[bone].transform_vector3(onwards).length();
        if tip.is_finite() { tip } else { Vec3::ZERO }
    }

    fn chain(&mut self, joints: &[(usize, Forces)], end: usize, tip: Vec3) -> Result<SpringChain, Error> {
        self.joints += joints.len();
        Error::check_limit("spring joints", self.joints, MAX_JOINTS)?;
        let mut chain = SpringChain::new([], end);
        chain.tip = tip;
        for (index, &(bone, forces)) in joints.iter().enumerate() {
            let (next, point) = joints.get(index + 1).map_or((end, tip), |&(next, _)| (next, Vec3::ZERO));
            let is_own_end = next == bone && index + 1 == joints.len();
            if !(is_own_end || self.skeleton.ancestors(next).any(|ancestor| ancestor == bone)) {
                let [next, bone] = [next, bone].map(|node| Place("nodes", node));
                return Err(Error::invalid(format_args!("{next} follows {bone} in the chain, but is not below it")));
            }
            let length = self.rest[next].transform_point3(point).distance(self.rest[bone].w_axis.truncate());
            chain.joints.push((bone, forces.to_spring(length)?));
        }
        Ok(chain)
    }

    fn add(&mut self, mut chain: SpringChain, used: &[usize], groups: &[Vec<usize>]) -> Result<(), Error> {
        let colliders = chain.colliders.insert(Vec::new());
        for &index in used {
            let absent = || Error::invalid(format_args!("{} does not exist", Place("colliderGroups", index)));
            let group = groups.get(index).ok_or_else(absent)?;
            self.collider_uses += group.len().max(1);
            Error::check_limit("colliders, counted for each chain,", self.collider_uses, MAX_COLLIDER_USES)?;
            colliders.extend(group);
        }
        self.settings.chains.push(chain);
        Ok(())
    }
}

fn object(json: &Value) -> Result<&Value, Error> {
    if json.is_object() { Ok(json) } else { Err(Error::invalid("this is not an object")) }
}

/// Reads each object of a list.
fn each<T>(
    json: &Value,
    list: &'static str,
    mut read: impl FnMut(&Value) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    let places = (0..json.list(list)?.len()).map(|index| Place(list, index));
    places.map(|place| within(place, read(json.item(place)?))).collect()
}

/// Puts a place in front of the one that an error names.
fn within<T>(outer: impl std::fmt::Display, result: Result<T, Error>) -> Result<T, Error> {
    result.map_err(|error| match error.place() {
        Some(inner) => Error::new(error.kind(), error.reason()).at(format_args!("{outer}.{inner}")),
        None => error.at(outer),
    })
}

fn non_negative(object: &Value, key: &str, default: f32) -> Result<f32, Error> {
    let size = object.float(key)?.unwrap_or(default);
    if size >= 0.0 { Ok(size) } else { Err(Error::invalid(format_args!("`{key}` is negative"))) }
}

/// Version 0 leaves these in Unity's axes, whose z runs the other way.
fn unity_vector(object: &Value, key: &str) -> Result<Option<Vec3>, Error> {
    let Some(vector) = object.typed(key, "an object of x, y and z", |value| value.is_object().then_some(value))? else {
        return Ok(None);
    };
    let part = |axis| Ok::<_, Error>(vector.float(axis)?.unwrap_or(0.0));
    Ok(Some(Vec3::new(part("x")?, part("y")?, -part("z")?)))
}
