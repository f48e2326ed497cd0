mod link;
mod raster;
mod render;
mod shadow;
mod shapes;

use bunraku_anim::{Mesh, Model, Skeleton, Vertices};
use bunraku_math::glam::{Mat4, Vec2, Vec3};

pub(crate) use self::link::Link;
use crate::{Camera, Error, Paint, Picture, Textures};

const JOINT: [u8; 3] = [60, 72, 110];

/// These two bound the memory that a frame takes. Of more bones than this, an even sample is drawn.
const MAX_LINKS: usize = 10_000;
const MAX_TRIANGLES: usize = 10_000_000;

/// Among more bones than this the joints would be too small to see, and they take most of the triangles.
const MAX_BALLS: usize = 500;

/// Terrain has this many cells along each side.
const TERRAIN_CELLS: usize = 96;

#[derive(Clone, Copy, Debug)]
struct Triangle {
    corners: [Vec3; 3],
    /// Zero for flat shading.
    normals: [Vec3; 3],
    look: Look,
}

#[derive(Clone, Copy, Debug)]
enum Look {
    /// In sRGB, from 0 to 1.
    Plain(Vec3),
    /// One of the stage's paints, and the triangle's vertices in its mesh.
    Painted(u32, [u32; 3]),
}

/// Things to draw, lit by a sun and casting shadows on a ground with a grid.
///
/// Fill it, render it, and [`clear`](Self::clear) it for the next frame. What is not finite is not drawn.
///
/// ```
/// use bunraku_anim::Pose;
/// use bunraku_math::glam::{Mat4, Vec3};
/// use bunraku_preview::{Camera, Picture, Stage, puppet};
///
/// let puppet = puppet();
/// let pose = Pose::new(puppet.skeleton());
/// let mut stage = Stage::new();
/// stage.set_floor(0.0);
/// stage.add_model(&puppet, Mat4::IDENTITY, &pose.to_model_matrices(), pose.channels())?;
///
/// let mut picture = Picture::new(64, 48, [0; 3])?;
/// stage.render(&Camera::orbit(Vec3::Y, 4.0, 40.0, 15.0), &mut picture);
/// # Ok::<(), bunraku_preview::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stage {
    solids: Vec<Triangle>,
    paints: Vec<Paint>,
    textures: Textures,
    terrain: Vec<Triangle>,
    floor: Option<f32>,
    grid_spacing: f32,
}

impl Stage {
    /// Returns a stage with nothing on it and no ground.
    pub fn new() -> Self {
        Self::with_textures(Textures::default())
    }

    pub(crate) fn with_textures(textures: Textures) -> Self {
        Self { solids: Vec::new(), paints: Vec::new(), textures, terrain: Vec::new(), floor: None, grid_spacing: 0.5 }
    }

    /// Removes all that was added. The ground stays, and so do the decoded textures of this frame, for the next.
    pub fn clear(&mut self) {
        self.solids.clear();
        self.paints.clear();
        self.textures.forget_unused();
    }

    /// Makes the ground level and endless. It hides nothing that sinks below it.
    pub fn set_floor(&mut self, height: f32) {
        self.terrain.clear();
        self.floor = Some(height);
    }

    /// Makes the ground the surface `y = height(x, z)`, within `reach` of `center` along x and z.
    ///
    /// Its vertices stay in place as `center` moves, so it can be set again each frame to follow a camera.
    pub fn set_terrain(&mut self, center: Vec3, reach: f32, height: impl Fn(f32, f32) -> f32) {
        let cell = 2.0 * reach / TERRAIN_CELLS as f32;
        let corner = (Vec2::new(center.x, center.z) / cell).round() - TERRAIN_CELLS as f32 / 2.0;
        let vertex = |column: usize, row: usize| {
            let Vec2 { x, y: z } = (corner + Vec2::new(column as f32, row as f32)) * cell;
            let fall = |dx: f32, dz: f32| height(x - dx, z - dz) - height(x + dx, z + dz);
            (Vec3::new(x, height(x, z), z), Vec3::new(fall(cell, 0.0), 2.0 * cell, fall(0.0, cell)).normalize_or_zero())
        };
        self.floor = None;
        self.terrain = shapes::sheet(TERRAIN_CELLS, TERRAIN_CELLS, render::GROUND, vertex);
    }

    /// Sets the distance between the lines on the ground, at first 0.5.
    pub fn set_grid_spacing(&mut self, spacing: f32) {
        self.grid_spacing = spacing;
    }

    /// Adds a model's meshes, morphed and skinned, or its bones when it has no triangles.
    ///
    /// `matrices` and `channels` are a pose's model matrices and float channels, and `placement` takes model space to
    /// the world. Meshes get their base colour, with its texture, vertex colours and alpha; plain white ones get that
    /// of clay. Hidden ones are left out.
    ///
    /// # Errors
    ///
    /// If a matrix or a channel that the model needs is missing, or it has over ten million triangles or vertices.
    pub fn add_model(
        &mut self,
        model: &Model,
        placement: Mat4,
        matrices: &[Mat4],
        channels: &[f32],
    ) -> Result<(), Error> {
        if !has_triangles(model) {
            return self.add_bones(model.skeleton(), placement, matrices);
        }
        check_size(model)?;
        let world = place(model.skeleton(), placement, matrices)?;
        let (mut vertices, mut solids) = (Vertices::default(), Vec::new());
        for mesh in drawn_meshes(model) {
            mesh.deform(&world, channels, &mut vertices)?;
            let paint = self.paints.len() as u32;
            self.paints.push(Paint::new(mesh, &mut self.textures));
            solids.extend(mesh.triangles.iter().map(|indices| Triangle {
                corners: indices.map(|index| vertices.positions()[index as usize]),
                normals: indices.map(|index| vertices.normals().get(index as usize).copied().unwrap_or_default()),
                look: Look::Painted(paint, *indices),
            }));
        }
        self.solids.append(&mut solids);
        Ok(())
    }

    /// Adds a skeleton, as a ball at each joint and a spindle from each to its children: blue on the left, red on the right.
    ///
    /// # Errors
    ///
    /// If there is not one matrix for each bone.
    pub fn add_bones(&mut self, skeleton: &Skeleton, placement: Mat4, matrices: &[Mat4]) -> Result<(), Error> {
        let world = place(skeleton, placement, matrices)?;
        let links = Link::all(skeleton);
        let joints = world.iter().map(|matrix| matrix.w_axis.truncate());
        let size = crate::bounds::Bounds::of(joints).map_or(1.0, |bounds| bounds.size());
        self.add_links(&world, &links, size);
        Ok(())
    }

    /// Adds a round rod with rounded ends.
    pub fn add_rod(&mut self, from: Vec3, to: Vec3, radius: f32, color: [u8; 3]) {
        self.solids.extend(shapes::capsule(from, to, radius, unit_color(color)));
    }

    /// Adds a ball.
    pub fn add_ball(&mut self, center: Vec3, radius: f32, color: [u8; 3]) {
        self.add_rod(center, center, radius, color);
    }

    /// Overwrites the whole picture with what the camera sees.
    pub fn render(&self, camera: &Camera, picture: &mut Picture) {
        render::render(self, camera, picture);
    }

    /// Draws bones at a thickness that suits a figure of this size.
    pub(crate) fn add_links(&mut self, world: &[Mat4], links: &[Link], size: f32) {
        let all_alone = links.iter().all(|link| link.parent == link.child);
        let most = if all_alone { MAX_BALLS } else { MAX_LINKS };
        for link in links.iter().step_by(links.len().div_ceil(most).max(1)) {
            let [from, to] = link.ends(world);
            let radius = (from.distance(to) * 0.16).clamp(size * 0.005, size * 0.022);
            self.solids.extend(shapes::spindle(from, to, world[link.parent], radius, unit_color(link.color)));
            if all_alone || links.len() <= MAX_BALLS {
                self.add_ball(to, if link.parent == link.child { size * 0.03 } else { radius * 0.7 }, JOINT);
            }
        }
    }
}

impl Default for Stage {
    fn default() -> Self {
        Self::new()
    }
}

pub(crate) fn drawn_meshes(model: &Model) -> impl Iterator<Item = &Mesh> {
    model.sparse_meshes().iter().filter(|mesh| !(mesh.hidden || mesh.triangles.is_empty()))
}

pub(crate) fn has_triangles(model: &Model) -> bool {
    drawn_meshes(model).next().is_some()
}

/// Returns the most triangles that this many bones are drawn with.
pub(crate) fn link_triangles(links: usize) -> usize {
    links.min(MAX_LINKS) * shapes::SPINDLE_TRIANGLES + links.min(MAX_BALLS) * shapes::CAPSULE_TRIANGLES
}

/// Returns the number of triangles, or of vertices where a mesh has more of those.
pub(crate) fn mesh_size(model: &Model) -> usize {
    drawn_meshes(model).map(|mesh| mesh.triangles.len().max(mesh.positions.len())).sum()
}

pub(crate) fn check_size(model: &Model) -> Result<(), Error> {
    if mesh_size(model) > MAX_TRIANGLES {
        return Err(Error::Invalid(
            "the meshes have over ten million triangles or vertices; only the bones can be drawn",
        ));
    }
    Ok(())
}

fn place(skeleton: &Skeleton, placement: Mat4, matrices: &[Mat4]) -> Result<Vec<Mat4>, Error> {
    if matrices.len() != skeleton.bones().len() {
        return Err(Error::Invalid("there must be one matrix for each bone"));
    }
    Ok(matrices.iter().map(|&matrix| placement * matrix).collect())
}

fn unit_color(color: [u8; 3]) -> Vec3 {
    Vec3::from(color.map(f32::from)) / 255.0
}
