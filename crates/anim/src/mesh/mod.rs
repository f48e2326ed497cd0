mod bounds;
mod deform;
mod image;
mod material;
mod morph;
mod skin;
#[cfg(test)]
mod tests;
mod upload;

use std::sync::Arc;

pub use bounds::MeshBounds;
use bunraku_math::glam::{Vec2, Vec3, Vec4};
pub use deform::Vertices;
pub use image::Image;
pub use material::{AlphaMode, Filter, Material, Sampler, Texture, Wrap};
pub use morph::Morph;
pub use skin::Skin;

use crate::error::check_count;
use crate::{Error, Skeleton};

/// How much one joint of a [`Skin`] moves a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Influence {
    /// An index into the skin's joints, not a bone.
    pub joint: u32,
    /// Counts in proportion to the vertex's other weights, whatever their sum.
    pub weight: f32,
}

/// Triangles of one material that follow a bone or a skin. Clones share their lists.
///
/// ```
/// use bunraku_anim::{Bone, Mesh, Pose, Skeleton, Transform, Vertices, glam::Vec3};
///
/// let skeleton = Skeleton::new([Bone::new("Flag", None, Transform::from_translation(Vec3::Z))])?;
/// let mesh = Mesh::new(0, [Vec3::ZERO, Vec3::X, Vec3::Y], [[0, 1, 2]]);
///
/// let pose = Pose::new(&skeleton);
/// let mut vertices = Vertices::default();
/// mesh.deform(&pose.to_model_matrices(), pose.channels(), &mut vertices)?;
/// assert_eq!(vertices.positions()[1], Vec3::new(1.0, 0.0, 1.0));
/// # Ok::<(), bunraku_anim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// May be empty, or the same as another mesh's.
    pub name: String,
    /// The bone that holds the mesh. It moves the vertices that no joint does.
    pub bone: usize,
    /// The vertices.
    pub positions: Arc<[Vec3]>,
    /// One for each vertex, or none.
    pub normals: Arc<[Vec3]>,
    /// One for each vertex, or none. The origin is the image's top left corner.
    pub uvs: Arc<[Vec2]>,
    /// One for each vertex, or none.
    pub second_uvs: Arc<[Vec2]>,
    /// One for each vertex, or none: the direction in which u grows, and in w the sign that makes `normal.cross(xyz) *
    /// w` point to the top of the image. [`to_tangents`](Self::to_tangents) makes them where a file has none.
    pub tangents: Arc<[Vec4]>,
    /// One for each vertex, or none: linear red, green, blue and alpha, which multiply the base colour.
    pub vertex_colors: Arc<[Vec4]>,
    /// Indices of vertices, anticlockwise seen from the front. A matrix that mirrors makes them clockwise.
    pub triangles: Arc<[[u32; 3]]>,
    /// The joints that the influences name.
    pub skin: Option<Skin>,
    /// The same number for each vertex, one vertex after another; zero weights fill up. None without a skin.
    pub influences: Arc<[Influence]>,
    /// The morph targets.
    pub morphs: Vec<Morph>,
    /// The material's base colour: linear red, green, blue and alpha.
    #[doc(alias = "base_color")]
    pub color: [f32; 4],
    /// The rest of the material, which meshes may share.
    pub material: Arc<Material>,
    /// Whether the file says not to draw the mesh, as it may of a collider.
    #[doc(alias = "visible")]
    pub hidden: bool,
}

impl Mesh {
    /// Returns a white mesh that follows one bone.
    pub fn new(bone: usize, positions: impl Into<Arc<[Vec3]>>, triangles: impl Into<Arc<[[u32; 3]]>>) -> Self {
        Self {
            name: String::new(),
            bone,
            positions: positions.into(),
            normals: Arc::default(),
            uvs: Arc::default(),
            second_uvs: Arc::default(),
            tangents: Arc::default(),
            vertex_colors: Arc::default(),
            triangles: triangles.into(),
            skin: None,
            influences: Arc::default(),
            morphs: Vec::new(),
            color: [1.0; 4],
            material: Arc::default(),
            hidden: false,
        }
    }

    /// Returns the texture coordinates that a [`Texture`] names: [`uvs`](Self::uvs) for 0,
    /// [`second_uvs`](Self::second_uvs) for 1, and otherwise none.
    pub fn uv_set(&self, index: usize) -> &[Vec2] {
        match index {
            0 => &self.uvs,
            1 => &self.second_uvs,
            _ => &[],
        }
    }

    /// Returns the influences on one vertex. A vertex that does not exist has none.
    #[inline]
    pub fn influences_on(&self, vertex: usize) -> &[Influence] {
        if vertex >= self.positions.len() {
            return &[];
        }
        let count = self.influences.len() / self.positions.len();
        &self.influences[vertex * count..][..count]
    }

    pub(crate) fn check(&self, skeleton: &Skeleton) -> Result<(), Error> {
        self.check_shape(skeleton.bones().len(), skeleton.channels().len())?;
        if self.triangles.as_flattened().iter().any(|&vertex| vertex as usize >= self.positions.len()) {
            return Err(Error::Invalid("a triangle names a vertex that the mesh does not have"));
        }
        let offsets = self.morphs.iter().flat_map(|morph| [&morph.positions, &morph.normals]);
        let mut vectors = [&self.positions, &self.normals].into_iter().chain(offsets).flat_map(|list| list.iter());
        if !(vectors.all(|vector| vector.is_finite())
            && self.uvs.iter().chain(&*self.second_uvs).all(|uv| uv.is_finite())
            && self.tangents.iter().chain(&*self.vertex_colors).all(|vector| vector.is_finite()))
        {
            return Err(Error::NotFinite("a vertex"));
        }
        if !self.influences.iter().all(|influence| influence.weight.is_finite()) {
            return Err(Error::NotFinite("a skin weight"));
        }
        if !self.color.iter().all(|component| component.is_finite()) {
            return Err(Error::NotFinite("a mesh's colour"));
        }
        self.morphs.iter().try_for_each(|morph| morph.check_vertices(self.positions.len()))?;
        self.material.check()
    }

    /// Checks every length and index that deforming relies on.
    fn check_shape(&self, bone_count: usize, channel_count: usize) -> Result<(), Error> {
        let vertices = self.positions.len();
        let each_or_none = |what, found| if found == 0 { Ok(()) } else { check_count(what, vertices, found) };
        each_or_none("normals", self.normals.len())?;
        each_or_none("texture coordinates", self.uvs.len())?;
        each_or_none("second texture coordinates", self.second_uvs.len())?;
        each_or_none("tangents", self.tangents.len())?;
        each_or_none("vertex colours", self.vertex_colors.len())?;
        self.morphs.iter().try_for_each(|morph| morph.check_shape(vertices, channel_count))?;
        if self.bone >= bone_count {
            return Err(Error::NoSuchBone(self.bone));
        }
        if !self.influences.len().is_multiple_of(vertices) {
            return Err(Error::Invalid("a mesh must have the same number of influences for each vertex"));
        }
        let joints = self.skin.as_ref().map_or(0, |skin| skin.joints().len());
        if self.influences.iter().any(|influence| influence.weight != 0.0 && influence.joint as usize >= joints) {
            return Err(Error::Invalid("an influence names a joint that the mesh's skin does not have"));
        }
        self.skin.as_ref().map_or(Ok(()), |skin| skin.check_bones(bone_count))
    }
}
