//! Posing by hand: rings that turn the selected bone, arrows that move it, and a square on each hand and foot for IK.

use std::f32::consts::{PI, TAU};

use bunraku_anim::glam::{Mat4, Quat, Vec3};
use bunraku_anim::{Error, Humanoid, Part, Pose, Side, TwoBoneIk};
use eframe::egui::{Align2, Color32, CursorIcon, FontId, Key, Painter, PointerButton, Pos2, Rect, Response, Stroke};
use eframe::egui::{StrokeKind, Ui, Vec2, vec2};

use super::camera::{Projection, distance_to_line};
use crate::command::Tool;
use crate::session::Session;
use crate::{ACCENT, AXIS_COLORS, AXIS_NAMES};

// In points.
const RADIUS: f32 = 48.0;
const SQUARE_SIZE: f32 = 11.0;
/// The pointer is on a line that is this near. No line can be grabbed nearer to the joint than twice that.
const PICK_RADIUS: f32 = 6.0;
const RING_STEPS: usize = 48;
/// A ring whose axis has a greater cosine than this with the line of sight is turned by circling it, and any other by
/// dragging along it.
const FACE_ON: f32 = 0.6;
/// An arrow that looks shorter than this share of its length is hidden.
const END_ON: f32 = 0.2;
const IK_COLOR: Color32 = Color32::from_rgb(120, 235, 225);

/// What a handle does. Directions are in model space.
#[derive(Clone, Copy, PartialEq)]
enum Action {
    Rotate(Vec3),
    MoveAlong(Vec3),
    MoveFreely,
    /// Two-bone IK, with the bones of the limb, and whether it is a leg.
    Ik([usize; 3], bool),
}

struct Handle {
    action: Action,
    bone: usize,
    center: Pos2,
    color: Color32,
    /// Its lines, each with the direction on the screen in which it moves. A square has none.
    lines: Vec<([Pos2; 2], Vec2)>,
    name: &'static str,
}

struct Drag {
    action: Action,
    bone: usize,
    pose: Pose,
    center: Pos2,
    start: Pos2,
    along: Vec2,
    /// The pointer's angle about the centre, with whole turns counted.
    angle: f32,
}

#[derive(Default)]
pub(super) struct Gizmo {
    handles: Vec<Handle>,
    drag: Option<Drag>,
}

impl Gizmo {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Returns a point at which an axis's ring or arrow can be grabbed.
    pub(super) fn position(&self, axis: usize) -> Option<Pos2> {
        let index = self.handles.iter().position(|handle| handle.name == AXIS_NAMES[axis])?;
        let mut ends = self.handles[index].lines.iter().map(|([from, to], _)| from.lerp(*to, 0.8));
        ends.find(|&point| self.handle_at(point).is_some_and(|(found, _)| found == index))
    }

    /// Starts, goes on with or ends a drag on the handles as they were last drawn.
    pub(super) fn interact(&mut self, ui: &Ui, response: &Response, projection: &Projection, session: &mut Session) {
        let (origin, shift) = ui.input(|input| (input.pointer.press_origin(), input.modifiers.shift));
        if response.drag_started_by(PointerButton::Primary)
            && !shift
            && let Some(start) = origin
            && let Some((index, along)) = self.handle_at(start)
        {
            let Handle { action, bone, center, .. } = self.handles[index];
            session.seek(session.time());
            session.bone = Some(bone);
            self.drag = Some(Drag {
                action,
                bone,
                pose: session.pose(),
                center,
                start,
                along,
                angle: screen_angle(start - center),
            });
        }
        if self.drag.is_some() && ui.input(|input| input.key_pressed(Key::Escape)) {
            session.cancel_drag();
            self.drag = None;
        }
        if !response.dragged() {
            self.drag = None;
        }
        if let (Some(drag), Some(pointer)) = (&mut self.drag, response.interact_pointer_pos()) {
            let posed = drag.posed(pointer, projection, &session.humanoid);
            let (time, falloff) = (session.time(), session.falloff);
            session.edit_drag(|motion| motion.set_pose(time, &posed?, falloff));
            session.warn_of_spike();
        }
    }

    pub(super) fn clear(&mut self) {
        *self = Self::default();
    }

    /// Lays out the handles and draws them.
    pub(super) fn show(
        &mut self,
        painter: &Painter,
        pointer: Option<Pos2>,
        projection: &Projection,
        tool: Tool,
        matrices: &[Mat4],
        session: &Session,
    ) {
        let on_screen = |bone: usize| Some(projection.project(matrices[bone].w_axis.truncate())?.0);
        let square = |action, bone, color| {
            Some(Handle { action, bone, center: on_screen(bone)?, color, lines: Vec::new(), name: "" })
        };
        self.handles = limbs(&session.humanoid)
            .filter_map(|(bones, is_leg)| square(Action::Ik(bones, is_leg), bones[2], IK_COLOR))
            .collect();
        if let Some((bone, center)) = session.bone.and_then(|bone| Some((bone, on_screen(bone)?))) {
            for (axis, (color, name)) in AXIS_COLORS.into_iter().zip(AXIS_NAMES).enumerate() {
                let (action, lines) = match tool {
                    Tool::Rotate => ring(
                        projection,
                        center,
                        matrices[bone].col(axis).truncate().normalize_or(Vec3::AXES[axis]),
                        RADIUS,
                    ),
                    Tool::Move => arrow(projection, center, Vec3::AXES[axis]),
                };
                self.handles.push(Handle { action, bone, center, color, lines, name });
            }
            // An arrow that is seen end on has no line, and must not be taken for a square.
            self.handles.retain(|handle| handle.name.is_empty() || !handle.lines.is_empty());
            let (action, lines) = ring(projection, center, projection.towards_viewer(), 1.25 * RADIUS);
            self.handles.extend(match tool {
                Tool::Rotate => Some(Handle { action, bone, center, color: Color32::from_gray(215), lines, name: "" }),
                Tool::Move => square(Action::MoveFreely, bone, Color32::WHITE),
            });
        }

        let hovered = match pointer {
            Some(pointer) if self.drag.is_none() => self.handle_at(pointer).map(|(index, _)| index),
            _ => None,
        };
        for (index, handle) in self.handles.iter().enumerate().rev() {
            handle.paint(painter, hovered == Some(index));
        }
        if hovered.is_some() || self.drag.is_some() {
            painter.ctx().set_cursor_icon(if hovered.is_some() { CursorIcon::Grab } else { CursorIcon::Grabbing });
        }
    }

    /// Returns the index of the handle at a point, and the direction in which it moves there. Squares go before lines.
    fn handle_at(&self, point: Pos2) -> Option<(usize, Vec2)> {
        // Each with its distance, which is negative for a square.
        let mut hits = Vec::new();
        for (index, handle) in self.handles.iter().enumerate() {
            let from_center = handle.center.distance(point);
            if handle.lines.is_empty() && from_center < SQUARE_SIZE {
                hits.push((from_center - SQUARE_SIZE, index, Vec2::ZERO));
            }
            for &(ends, along) in &handle.lines {
                let distance = distance_to_line(point, ends);
                if distance < PICK_RADIUS && from_center > 2.0 * PICK_RADIUS {
                    hits.push((distance, index, along));
                }
            }
        }
        hits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index, along)| (index, along))
    }
}

impl Handle {
    fn paint(&self, painter: &Painter, is_hovered: bool) {
        let stroke = if is_hovered { Stroke::new(3.5, ACCENT) } else { Stroke::new(2.0, self.color) };
        for (ends, _) in &self.lines {
            painter.line_segment(*ends, stroke);
        }
        match (self.action, self.lines.first()) {
            (_, None) => {
                let square = Rect::from_center_size(self.center, Vec2::splat(SQUARE_SIZE));
                painter.rect(square, 2.0, Color32::from_black_alpha(60), stroke, StrokeKind::Middle);
            }
            (Action::MoveAlong(_), Some(&([_, tip], along))) => {
                painter.circle_filled(tip, 4.5, stroke.color);
                painter.text(
                    tip + 12.0 * along.normalized(),
                    Align2::CENTER_CENTER,
                    self.name,
                    FontId::proportional(11.0),
                    self.color,
                );
            }
            _ => {}
        }
    }
}

impl Drag {
    fn posed(&mut self, pointer: Pos2, projection: &Projection, humanoid: &Humanoid) -> Result<Pose, Error> {
        let (mut pose, moved) = (self.pose.clone(), pointer - self.start);
        let start_transform = pose.model_transform(self.bone).ok_or(Error::NoSuchBone(self.bone))?;
        let offset = projection.unproject_delta(start_transform.translation, moved);
        match self.action {
            Action::Rotate(axis) => {
                self.angle += (screen_angle(pointer - self.center) - self.angle + PI).rem_euclid(TAU) - PI;
                let facing = projection.view_direction(axis).z;
                let angle = match facing.abs() > FACE_ON {
                    true => (self.angle - screen_angle(self.start - self.center)) * facing.signum(),
                    false => moved.dot(self.along.normalized()) / RADIUS,
                };
                pose.set_model_rotation(self.bone, Quat::from_axis_angle(axis, angle) * start_transform.rotation)?;
            }
            Action::MoveAlong(axis) => {
                let delta = axis * offset.dot(axis) / self.along.length_sq();
                pose.set_model_position(self.bone, start_transform.translation + delta)?;
            }
            Action::MoveFreely => pose.set_model_position(self.bone, start_transform.translation + offset)?,
            Action::Ik(bones, is_leg) => {
                let limb = TwoBoneIk::new(pose.skeleton(), bones)?;
                let side = forwards(humanoid).map(|forwards| if is_leg { forwards } else { -forwards });
                let limb = side.and_then(|side| limb.clone().with_bend_direction(side).ok()).unwrap_or(limb);
                // A foot stays as level as it was, and a hand goes with its forearm.
                match is_leg {
                    true => limb.solve_with_rotation(
                        &mut pose,
                        start_transform.translation + offset,
                        start_transform.rotation,
                        None,
                        1.0,
                    )?,
                    false => limb.solve(&mut pose, start_transform.translation + offset, None, 1.0)?,
                }
            }
        }
        Ok(pose)
    }
}

/// Returns the half of a ring that is towards the viewer, or all of one that faces them.
fn ring(projection: &Projection, center: Pos2, axis: Vec3, radius: f32) -> (Action, Vec<([Pos2; 2], Vec2)>) {
    let spoke = |step: usize| {
        Quat::from_axis_angle(axis, TAU * step as f32 / RING_STEPS as f32) * axis.any_orthonormal_vector()
    };
    let is_seen = |&step: &usize| {
        projection.view_direction(spoke(step)).z > -0.1 || projection.view_direction(axis).z.abs() > FACE_ON
    };
    let line = |step: usize| {
        let ends = [step, step + 1].map(|step| center + radius * screen_direction(projection, spoke(step)));
        // Seen edge on, its ends do not move on the screen, so the direction is that of its nearest point.
        (ends, screen_direction(projection, axis.cross(projection.towards_viewer())))
    };
    (Action::Rotate(axis), (0..RING_STEPS).filter(is_seen).map(line).collect())
}

fn arrow(projection: &Projection, center: Pos2, axis: Vec3) -> (Action, Vec<([Pos2; 2], Vec2)>) {
    let along = screen_direction(projection, axis);
    let line = (along.length() > END_ON).then_some(([center, center + 1.25 * RADIUS * along], along));
    (Action::MoveAlong(axis), line.into_iter().collect())
}

/// Returns each arm and leg that is one chain in the tree, and whether it is a leg.
fn limbs(humanoid: &Humanoid) -> impl Iterator<Item = ([usize; 3], bool)> {
    type Sided = fn(Side) -> Part;
    let kinds = [([Part::UpperArm, Part::Forearm, Part::Hand], false), ([Part::Thigh, Part::Shin, Part::Foot], true)];
    let limb = move |side: Side, (parts, is_leg): ([Sided; 3], bool)| {
        let [first, middle, end] = parts.map(|part| humanoid.bone(part(side)));
        let bones = [first?, middle?, end?];
        let is_chain =
            bones.windows(2).all(|pair| humanoid.skeleton().ancestors(pair[1]).any(|above| above == pair[0]));
        is_chain.then_some((bones, is_leg))
    };
    Side::BOTH.into_iter().flat_map(move |side| kinds.into_iter().filter_map(move |kind| limb(side, kind)))
}

/// Returns the direction that the figure faces at rest.
fn forwards(humanoid: &Humanoid) -> Option<Vec3> {
    let rest = Pose::new(humanoid.skeleton());
    let [left, right] = Side::BOTH.map(|side| rest.model_matrix(humanoid.bone(Part::Thigh(side))?));
    Some((left?.w_axis - right?.w_axis).truncate().cross(humanoid.up(&rest)?))
}

/// Returns a direction as it appears on the screen, without perspective.
fn screen_direction(projection: &Projection, direction: Vec3) -> Vec2 {
    let seen = projection.view_direction(direction);
    vec2(seen.x, -seen.y)
}

/// Returns the angle of a direction, anticlockwise on the screen.
fn screen_angle(delta: Vec2) -> f32 {
    (-delta.y).atan2(delta.x)
}
