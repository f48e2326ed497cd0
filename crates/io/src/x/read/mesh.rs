//! Meshes, with their normals, texture coordinates, materials and skin weights.

use bunraku_anim::glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use bunraku_anim::{AlphaMode, Texture};

use super::by_name::ByName;
use super::declaration::{BINORMAL, COLOR, Declaration, NORMAL, TANGENT, UV};
use super::parser::Parser;
use super::tokens::{Label, Member, Tokens};
use crate::Error;
use crate::exchange::cursor::Line;
use crate::exchange::surface::{Corner, Extra, Extras, MeshMaterial, Surface, Triangle};
use crate::images::SideImages;
use crate::warning::Warnings;
use crate::x::space::{color_to_linear, mirror_vector};

pub(super) struct FileMesh<'a> {
    pub(super) label: Label<'a>,
    pub(super) line: Line,
    /// The frame that the mesh stands in.
    pub(super) frame: Option<usize>,
    points: Vec<Vec3>,
    faces: Faces,
    /// One for each of the faces' corners, or none.
    normals: Vec<Vec3>,
    /// One for each point, or none.
    uvs: Vec<Vec2>,
    /// One for each point, or none; in sRGB.
    colors: Vec<Vec4>,
    extras: Extras,
    /// An index into those for each point, or none.
    point_extras: Vec<u32>,
    /// Faces past the end take the last.
    face_materials: Vec<u32>,
    materials: Vec<Material<'a>>,
    joints: Vec<SkinWeights<'a>>,
}

#[derive(Default)]
struct Faces {
    sizes: Vec<u32>,
    corners: Vec<u32>,
}

impl Faces {
    fn read(tokens: &mut Tokens<'_>, what: &str, count: usize) -> Result<Self, Error> {
        let mut corners = Vec::new();
        let sizes = tokens.list(|tokens| {
            let face = tokens.list(|tokens| tokens.index(what, count))?;
            corners.extend(&face);
            Ok(face.len() as u32)
        })?;
        Ok(Self { sizes, corners })
    }
}

enum Material<'a> {
    /// An index into the file's.
    Own(usize),
    Reference(Label<'a>),
}

pub(super) struct FileMaterial<'a> {
    pub(super) label: Label<'a>,
    color: [f32; 4],
    emissive: [f32; 3],
    texture: Option<&'a str>,
}

impl FileMaterial<'_> {
    pub(super) fn to_mesh_material(&self, images: &mut SideImages, warnings: &mut Warnings) -> MeshMaterial {
        let mut material = bunraku_anim::Material::default();
        material.name = self.label.name.to_owned();
        material.base_color_texture = self.texture.map(|path| Texture::new(images.named(path, warnings)));
        material.emissive = self.emissive;
        // Direct3D multiplies the emitted light by the texture too.
        material.emissive_texture = material.base_color_texture.clone().filter(|_| self.emissive != [0.0; 3]);
        material.alpha_mode = if self.color[3] < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
        (self.color, material.into())
    }
}

struct SkinWeights<'a> {
    frame: &'a str,
    line: Line,
    weights: Vec<(u32, f32)>,
    inverse_bind: Mat4,
}

impl<'a> Parser<'a, '_> {
    pub(super) fn read_mesh(
        &mut self,
        label: Label<'a>,
        frame: Option<usize>,
        all_materials: &mut Vec<FileMaterial<'a>>,
    ) -> Result<Option<FileMesh<'a>>, Error> {
        let line = self.tokens.line();
        let points = self.tokens.list(Tokens::point)?;
        let faces = Faces::read(&mut self.tokens, "vertex", points.len())?;
        let mut declaration = Declaration::default();
        let mut mesh = FileMesh {
            label,
            line,
            frame,
            points,
            faces,
            normals: Vec::new(),
            uvs: Vec::new(),
            colors: Vec::new(),
            extras: Extras::default(),
            point_extras: Vec::new(),
            face_materials: Vec::new(),
            materials: Vec::new(),
            joints: Vec::new(),
        };
        while let Some(member) = self.tokens.member()? {
            match member {
                Member::Object(object) if object.is("MeshNormals") => self.read_normals(&mut mesh)?,
                Member::Object(object) if object.is("MeshTextureCoords") && mesh.uvs.is_empty() => {
                    self.read_uvs(&mut mesh)?;
                }
                Member::Object(object) if object.is("MeshMaterialList") => {
                    self.read_material_list(&mut mesh, all_materials)?
                }
                Member::Object(object) if object.is("MeshVertexColors") => self.read_vertex_colors(&mut mesh)?,
                Member::Object(object) if object.is("DeclData") => {
                    declaration = self.read_declaration(mesh.points.len())?
                }
                Member::Object(object) if object.is("SkinWeights") => self.read_skin_weights(&mut mesh)?,
                other => self.skip(other)?,
            }
        }
        if mesh.faces.sizes.iter().any(|&size| size < 3) || (mesh.faces.sizes.is_empty() && !mesh.points.is_empty()) {
            self.warnings.add_at(line, "the mesh's points and lines were left out: only faces are read");
        }
        if mesh.faces.sizes.is_empty() {
            return Ok(None);
        }
        mesh.complete(&declaration);
        Ok(Some(mesh))
    }

    fn read_normals(&mut self, mesh: &mut FileMesh<'a>) -> Result<(), Error> {
        let normals = self.tokens.list(|tokens| Ok(mirror_vector(tokens.reals_or_nan()?.into())))?;
        let has_faces = self.tokens.peek() != Some('}');
        let faces = if has_faces { Faces::read(&mut self.tokens, "normal", normals.len())? } else { Faces::default() };
        let faces = if faces.sizes.is_empty() && normals.len() == mesh.points.len() { &mesh.faces } else { &faces };
        if faces.sizes != mesh.faces.sizes {
            self.warn("the faces of the normals are not those of the mesh, so the normals were left out");
        } else if mesh.normals.is_empty() {
            mesh.normals = faces.corners.iter().map(|&index| normals[index as usize]).collect();
        }
        if !normals.iter().all(|normal| normal.is_finite()) {
            self.warn("normals that are not numbers were replaced by those of their faces");
        }
        self.finish_object()
    }

    fn read_uvs(&mut self, mesh: &mut FileMesh<'a>) -> Result<(), Error> {
        let uvs = self.tokens.list(|tokens| tokens.reals_or_nan().map(Vec2::from))?;
        if !uvs.iter().all(|uv| uv.is_finite()) {
            self.warn("texture coordinates that are not numbers were replaced by zeros");
        }
        if uvs.len() == mesh.points.len() {
            mesh.uvs = uvs.into_iter().map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO }).collect();
        } else if !uvs.is_empty() {
            self.warn("the texture coordinates are not one for each vertex, and were left out");
        }
        self.finish_object()
    }

    fn read_material_list(
        &mut self,
        mesh: &mut FileMesh<'a>,
        all_materials: &mut Vec<FileMaterial<'a>>,
    ) -> Result<(), Error> {
        self.tokens.whole("the number of materials")?;
        mesh.face_materials = self.tokens.list(|tokens| tokens.whole("the index of a material"))?;
        while let Some(member) = self.tokens.member()? {
            match member {
                Member::Object(object) if object.is("Material") => {
                    mesh.materials.push(Material::Own(self.read_material(object.label, all_materials)?));
                }
                Member::Reference(name) => mesh.materials.push(Material::Reference(name)),
                other => self.skip(other)?,
            }
        }
        if mesh.face_materials.iter().any(|&material| material as usize >= mesh.materials.len()) {
            self.warn("faces whose material is missing were made white");
        }
        Ok(())
    }

    /// Returns the material's index.
    pub(super) fn read_material(
        &mut self,
        label: Label<'a>,
        all_materials: &mut Vec<FileMaterial<'a>>,
    ) -> Result<usize, Error> {
        let color = color_to_linear(self.tokens.reals()?);
        // The specular power and colour, and the emissive colour. Some files leave them out.
        let mut ahead = self.tokens;
        let [.., red, green, blue] = ahead.reals::<7>().unwrap_or_default();
        let [red, green, blue, _] = color_to_linear([red, green, blue, 1.0]);
        let texture = self.tokens.skip_object()?;
        all_materials.push(FileMaterial { label, color, emissive: [red, green, blue], texture });
        Ok(all_materials.len() - 1)
    }

    fn read_vertex_colors(&mut self, mesh: &mut FileMesh<'a>) -> Result<(), Error> {
        let mut ahead = self.tokens;
        match ahead.list(|tokens| Ok((tokens.index("vertex", mesh.points.len())?, tokens.reals()?))) {
            Ok(colors) => {
                mesh.colors.resize(mesh.points.len(), Vec4::ONE);
                for (point, color) in colors {
                    mesh.colors[point as usize] = color.into();
                }
            }
            Err(error) => self.warn(format_args!("the vertex colours were left out: {}", error.reason())),
        }
        self.tokens.skip_object().map(drop)
    }

    fn read_skin_weights(&mut self, mesh: &mut FileMesh<'a>) -> Result<(), Error> {
        let frame = self.tokens.string("a frame's name in quotes")?;
        let line = self.tokens.line();
        let points = self.tokens.list(|tokens| tokens.index("vertex", mesh.points.len()))?;
        let weights = points.into_iter().map(|point| Ok((point, self.tokens.real()?))).collect::<Result<_, Error>>()?;
        mesh.joints.push(SkinWeights { frame, line, weights, inverse_bind: self.tokens.matrix()? });
        self.finish_object()
    }
}

impl FileMesh<'_> {
    /// Takes from a declaration what no object of its own has given.
    fn complete(&mut self, declaration: &Declaration) {
        let [normals, uvs, second_uvs, tangents, binormals, colors] =
            [(NORMAL, 0), (UV, 0), (UV, 1), (TANGENT, 0), (BINORMAL, 0), (COLOR, 0)]
                .map(|(usage, number)| declaration.values(usage, number));
        if self.normals.is_empty() && !normals.is_empty() {
            self.normals =
                self.faces.corners.iter().map(|&point| mirror_vector(normals[point as usize].xyz())).collect();
        }
        if self.uvs.is_empty() {
            self.uvs = uvs.iter().map(|uv| if uv.is_finite() { uv.xy() } else { Vec2::ZERO }).collect();
        }
        let colors = if self.colors.is_empty() { &colors } else { &self.colors };
        let tangent = |point: usize| {
            let [normal, tangent, binormal] =
                [&normals, &tangents, &binormals].map(|list| list.get(point).map(|vector| mirror_vector(vector.xyz())));
            // A binormal points down the image.
            Some(tangent?.extend(-normal?.cross(tangent?).dot(binormal?).signum()))
        };
        if !(second_uvs.is_empty() && tangents.is_empty() && colors.is_empty()) {
            let extra = |point: usize| Extra {
                second_uv: second_uvs.get(point).map(|uv| uv.xy()),
                tangent: tangent(point),
                color: colors.get(point).map(|color| color_to_linear(color.to_array()).into()),
            };
            self.point_extras = (0..self.points.len()).map(|point| self.extras.add(extra(point))).collect();
        }
    }

    pub(super) fn to_surface(
        &self,
        bone: usize,
        frames: &ByName,
        material_names: &ByName,
        materials: &[MeshMaterial],
        warnings: &mut Warnings,
    ) -> Surface {
        let resolve = |material: &Material<'_>| match *material {
            Material::Own(index) => materials[index].clone(),
            Material::Reference(name) => match material_names.find(name, self.line, warnings) {
                Some(index) => materials[index].clone(),
                None => {
                    warnings
                        .add_at(self.line, format_args!("there is no material {name}, so its faces were made white"));
                    ([1.0; 4], Default::default())
                }
            },
        };
        let mut surface = Surface {
            name: self.label.name.to_owned(),
            bone,
            points: self.points.clone(),
            triangles: self.triangles(),
            has_normals: !self.normals.is_empty(),
            has_uvs: !self.uvs.is_empty(),
            extras: self.extras.clone(),
            materials: self.materials.iter().map(resolve).collect(),
            ..Surface::default()
        };
        for SkinWeights { frame, line, weights, inverse_bind } in &self.joints {
            match frames.find(Label { name: frame, id: "" }, *line, warnings) {
                Some(bone) => surface.add_joint(bone, *inverse_bind, weights.iter().copied()),
                None => {
                    warnings.add_at(line, format_args!("there is no frame {frame:?}, so its weights were left out"))
                }
            }
        }
        surface
    }

    /// Cuts each polygon into a fan, as Direct3D does. Mirroring turns faces inside out, so their order is reversed.
    fn triangles(&self) -> Vec<Triangle> {
        let corner = |index: usize| {
            let point = self.faces.corners[index];
            let normal = self.normals.get(index).copied().unwrap_or_default();
            let extra = self.point_extras.get(point as usize).copied().unwrap_or_default();
            Corner { point, normal, extra, uv: self.uvs.get(point as usize).copied().unwrap_or_default() }
        };
        let (mut triangles, mut first) = (Vec::new(), 0);
        for (face, &size) in self.faces.sizes.iter().enumerate() {
            let material = self.face_materials.get(face).or(self.face_materials.last()).copied().unwrap_or(0);
            let end = first + size as usize;
            let fan = (first + 2..end).map(|last| Triangle { corners: [first, last, last - 1].map(corner), material });
            triangles.extend(fan);
            first = end;
        }
        triangles
    }

    /// Returns about how many bytes are gone through each time that the mesh is placed.
    pub(super) fn size(&self) -> usize {
        let names = self.materials.iter().map(|material| match material {
            Material::Own(_) => size_of::<[f32; 4]>(),
            Material::Reference(name) => name.name.len() + name.id.len() + size_of::<[f32; 4]>(),
        });
        let joints = self.joints.iter().map(|joint| joint.frame.len() + size_of::<Mat4>());
        size_of_val(&self.faces.sizes[..]) + names.chain(joints).sum::<usize>()
    }
}
