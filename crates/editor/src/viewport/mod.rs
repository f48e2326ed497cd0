//! The 3D view.

mod camera;
mod gizmo;
mod surface;
mod trails;

use std::fmt;

use bunraku_anim::glam::{Mat4, Vec3};
use bunraku_anim::{Mesh, Pose, Skeleton, Vertices};
use bunraku_preview::Textures;
use camera::{Camera, Projection, distance_to_line};
use eframe::egui::{Align2, Color32, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke};
use eframe::egui::{TextureHandle, TextureOptions, Ui, UiBuilder, pos2, vec2};
use gizmo::Gizmo;
use surface::Surface;
use trails::{MotionPath, paint_ghosts};

use crate::command::{Command, Tool};
use crate::session::Session;
use crate::{ACCENT, display_name};

const BACKGROUND: Color32 = Color32::from_rgb(68, 75, 87);
const BONE: Color32 = Color32::from_rgb(190, 214, 240);
/// How near, in points, a click must be to a joint or a bone.
const PICK_RADIUS: f32 = 7.0;
/// The floor has this many lines on each side of the figure.
const FLOOR_LINES: i32 = 8;
/// Scrolling this many points zooms by a factor of e.
const SCROLL_PER_ZOOM: f32 = 300.0;
const HINT: &str = "Click a bone, then drag a ring or an arrow. Drag a square to place a hand or a foot. Drag elsewhere to orbit, right-drag to pan, scroll to zoom.";

pub(crate) struct Viewport {
    pub(crate) meshes_visible: bool,
    pub(crate) bones_visible: bool,
    pub(crate) ghosts_visible: bool,
    pub(crate) path_visible: bool,
    pub(crate) tool: Tool,
    gizmo: Gizmo,
    path: MotionPath,
    /// `None` until it has framed the figure.
    camera: Option<Camera>,
    joints: Vec<Option<Pos2>>,
    textures: Textures,
    surface: Option<Surface>,
    texture: Option<TextureHandle>,
    /// What the surface was last drawn from.
    drawn: Option<RenderInputs>,
}

#[derive(PartialEq)]
struct RenderInputs {
    matrices: Vec<Mat4>,
    channels: Vec<f32>,
    projection: Projection,
    bone: Option<usize>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            meshes_visible: true,
            bones_visible: true,
            ghosts_visible: false,
            path_visible: true,
            tool: Tool::default(),
            gizmo: Gizmo::default(),
            path: MotionPath::default(),
            camera: None,
            joints: Vec::new(),
            textures: Textures::default(),
            surface: None,
            texture: None,
            drawn: None,
        }
    }
}

impl Viewport {
    pub(crate) fn reset_camera(&mut self) {
        (self.camera, self.drawn) = (None, None);
        self.gizmo.clear();
    }

    pub(crate) fn bone_position(&self, bone: usize) -> Option<Pos2> {
        *self.joints.get(bone)?
    }

    pub(crate) fn gizmo_position(&self, axis: usize) -> Option<Pos2> {
        self.gizmo.position(axis)
    }

    /// A `graph_pose` is shown in place of the motion's, and cannot be changed.
    pub(crate) fn show(&mut self, ui: &mut Ui, session: &mut Session, graph_pose: Option<&Pose>) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let response = response.accessible_name("3D view");
        if let Some(camera) = &mut self.camera {
            self.gizmo.interact(ui, &response, &camera.projection(response.rect), session);
        }
        let pose = graph_pose.cloned().unwrap_or_else(|| session.pose());
        let matrices = pose.to_model_matrices();
        let deform = |mesh| {
            let mut vertices = Vertices::default();
            Mesh::deform(mesh, &matrices, pose.channels(), &mut vertices).ok().map(|()| (mesh, vertices))
        };
        let meshes: Vec<_> = session
            .model()
            .sparse_meshes()
            .iter()
            .filter(|mesh| !(mesh.hidden || mesh.triangles.is_empty()))
            .filter_map(deform)
            .collect();
        let has_meshes = !meshes.is_empty();
        // Bones above a mesh often stay at the origin while the figure walks away.
        let joints = matrices.iter().map(|matrix| matrix.w_axis.truncate());
        let vertices = meshes.iter().flat_map(|(_, vertices)| vertices.positions().iter().copied());
        let figure = vertices.chain(joints.clone().filter(|_| !has_meshes));
        let camera = self.camera.get_or_insert_with(|| Camera::framing(figure.clone()));
        if !self.gizmo.is_dragging() {
            camera.follow(figure);
            control_camera(camera, ui, &response);
        }

        let projection = camera.projection(response.rect);
        painter.rect_filled(response.rect, 0.0, BACKGROUND);
        paint_floor(&painter, camera, &projection);
        self.joints = joints.map(|joint| projection.project(joint).map(|(position, _)| position)).collect();
        if self.meshes_visible {
            let drawn = RenderInputs {
                matrices: matrices.to_vec(),
                channels: pose.channels().to_vec(),
                projection,
                bone: session.bone,
            };
            self.paint_meshes(&painter, &meshes, drawn);
        }
        if self.bones_visible || !(self.meshes_visible && has_meshes) {
            self.paint_bones(&painter, session);
        }
        if graph_pose.is_some() {
            return self.gizmo.clear();
        }
        if self.ghosts_visible {
            paint_ghosts(&painter, &projection, session);
        }
        if self.path_visible {
            self.path.paint(&painter, &projection, session);
        }
        self.gizmo.show(&painter, response.hover_pos(), &projection, self.tool, &matrices, session);
        self.show_tools(ui, response.rect);
        let corner = response.rect.left_bottom() + vec2(8.0, -6.0);
        painter.text(corner, Align2::LEFT_BOTTOM, HINT, FontId::proportional(11.0), Color32::from_gray(185));

        if !response.dragged()
            && let Some(pointer) = response.hover_pos()
            && let Some(bone) = self.pick(pointer, session.skeleton(), session.bone)
        {
            let name = display_name(&session.skeleton().bones()[bone].name, "bone", bone);
            painter.text(
                pointer + vec2(14.0, -4.0),
                Align2::LEFT_BOTTOM,
                name,
                FontId::proportional(13.0),
                Color32::WHITE,
            );
            if response.clicked() {
                session.bone = Some(bone);
                ui.ctx().request_repaint();
            }
        }
    }

    fn show_tools(&mut self, ui: &mut Ui, view: Rect) {
        ui.new_child(UiBuilder::new().max_rect(view.shrink(8.0))).horizontal(|ui| {
            for tool in [Tool::Rotate, Tool::Move] {
                let command = Command::Use(tool);
                ui.selectable_value(&mut self.tool, tool, command.label()).on_hover_text(command.shortcut(ui.ctx()));
            }
            ui.separator();
            ui.checkbox(&mut self.ghosts_visible, "Ghosts")
                .on_hover_text("The selected bone's last key in red, and its next in green");
            ui.checkbox(&mut self.path_visible, "Path").on_hover_text("Where the selected joint goes");
        });
    }

    /// Returns the bone at a joint near the pointer, or else the one whose line or skin is under it. Where joints
    /// coincide, it is the one after `selected`, so that further clicks reach each of them.
    fn pick(&self, pointer: Pos2, skeleton: &Skeleton, selected: Option<usize>) -> Option<usize> {
        let joints =
            self.joints.iter().enumerate().filter_map(|(bone, joint)| Some((bone, joint.as_ref()?.distance(pointer))));
        let nearest = joints.clone().map(|(_, distance)| distance).fold(f32::INFINITY, f32::min);
        let tied: Vec<usize> =
            joints.filter(|&(_, distance)| distance <= PICK_RADIUS.min(nearest + 1.0)).map(|(bone, _)| bone).collect();
        let after = tied.iter().position(|&bone| Some(bone) == selected).map_or(0, |index| (index + 1) % tied.len());

        let lines = self.lines(skeleton).map(|(parent, ends)| (parent, distance_to_line(pointer, ends)));
        let line = lines.filter(|&(_, distance)| distance <= PICK_RADIUS).min_by(|a, b| a.1.total_cmp(&b.1));
        let skin = self.surface.as_ref().filter(|_| self.meshes_visible).and_then(|surface| surface.bone_at(pointer));
        tied.get(after).copied().or(skin).or(line.map(|(bone, _)| bone))
    }

    /// Returns the line from each joint to each of its children, with the bone that turns it.
    fn lines(&self, skeleton: &Skeleton) -> impl Iterator<Item = (usize, [Pos2; 2])> {
        let bones = skeleton.bones().iter().zip(&self.joints);
        bones.filter_map(|(bone, &joint)| Some((bone.parent?, [self.joints[bone.parent?]?, joint?])))
    }

    fn paint_meshes(&mut self, painter: &Painter, meshes: &[(&Mesh, Vertices)], drawn: RenderInputs) {
        if self.drawn.as_ref() != Some(&drawn) {
            self.surface = None;
            let scale = painter.pixels_per_point();
            if let Some((surface, image)) =
                Surface::draw(meshes, &mut self.textures, &drawn.projection, drawn.bone, scale)
            {
                match &mut self.texture {
                    Some(texture) => texture.set(image, TextureOptions::LINEAR),
                    None => self.texture = Some(painter.ctx().load_texture("meshes", image, TextureOptions::LINEAR)),
                }
                self.surface = Some(surface);
            }
            self.drawn = Some(drawn);
        }
        if let (Some(surface), Some(texture)) = (&self.surface, &self.texture) {
            painter.image(texture.id(), surface.rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        }
    }

    fn paint_bones(&self, painter: &Painter, session: &Session) {
        let color = |bone: usize| if Some(bone) == session.bone { ACCENT } else { BONE };
        for (bone, ends) in self.lines(session.skeleton()) {
            painter.line_segment(ends, Stroke::new(3.0, Color32::from_black_alpha(90)));
            painter.line_segment(ends, Stroke::new(1.5, color(bone)));
        }
        for bone in (0..self.joints.len()).chain(session.bone) {
            if let Some(joint) = self.joints[bone] {
                painter.circle(joint, 2.5, color(bone), Stroke::new(1.0, BACKGROUND));
            }
        }
    }
}

impl fmt::Debug for Viewport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Viewport").field("camera", &self.camera).finish_non_exhaustive()
    }
}

fn control_camera(camera: &mut Camera, ui: &Ui, response: &Response) {
    if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
        camera.orbit(response.drag_delta());
    } else {
        camera.pan(response.drag_delta(), response.rect);
    }
    if response.hovered() {
        camera.zoom(ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / SCROLL_PER_ZOOM).exp()));
    }
}

/// The lines stay put in the world and fade with distance, so that travel shows.
fn paint_floor(painter: &Painter, camera: &Camera, projection: &Projection) {
    let cell = 2f32.powf((camera.size / 4.0).log2().round());
    let center = camera.target().with_y(camera.floor);
    let origin = ((center / cell).round() * cell).with_y(camera.floor);
    let steps = -FLOOR_LINES..=FLOOR_LINES;
    for (x, z) in steps.clone().flat_map(|x| steps.clone().map(move |z| (x, z))) {
        let from = origin + Vec3::new(x as f32, 0.0, z as f32) * cell;
        for to in [from + Vec3::X * cell, from + Vec3::Z * cell] {
            let strength = 1.0 - from.midpoint(to).distance(center) / (cell * FLOOR_LINES as f32);
            if let (Some((from, _)), Some((to, _)), true) =
                (projection.project(from), projection.project(to), strength > 0.0)
            {
                painter.line_segment([from, to], Stroke::new(1.0, Color32::from_white_alpha((44.0 * strength) as u8)));
            }
        }
    }
}
