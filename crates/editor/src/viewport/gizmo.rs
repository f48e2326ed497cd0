//! Posing by hand: rings that turn the selected bone, arrows that move it, and a square on each hand and foot for IK.

use std::f32::consts::{PI, TAU};

use bunraku_anim::glam::{Mat4, Quat, Vec3};
use bunraku_anim::{Error, Humanoid, Part, Pose, Side, TwoBoneIk};
use eframe::egui::{Align2, Color32, CursorIcon, FontId, Key, Painter, PointerButton, Pos2, Rect, Response, Stroke};
use eframe::egui::{StrokeKind, Ui, Vec2, vec2};

use super::camera::{Lens, distance_to_line};
use crate::command::Tool;
use crate::session::Session;
use crate::{ACCENT, AXIS_COLORS, AXIS_NAMES};

// In points.
const RADIUS: f32 = 48.0;
const SQUARE: f32 = 11.0;
/// The pointer is on a line that is this near. No line can be taken hold of nearer to the joint than twice that.
const REACH: f32 = 6.0;
const RING_STEPS: usize = 48;
/// A ring whose axis has a greater cosine than this with the line of sight is turned by circling it, and any other by
/// dragging along it.
const FACE_ON: f32 = 0.6;
/// An arrow that looks shorter than this share of its length is hidden.
const END_ON: f32 = 0.2;
const LIMB: Color32 = Color32::from_rgb(120, 235, 225);

/// What a handle does. Directions are in model space.
#[derive(Clone, Copy, PartialEq)]
enum Action {
    Turn(Vec3),
    Slide(Vec3),
    MoveFreely,
    /// With the bones of the limb, and whether it is a leg.
    Reach([usize; 3], bool),
}

struct Handle {
    action: Action,
    bone: usize,
    centre: Pos2,
    color: Color32,
    /// Its lines, each with the way on the screen in which it moves. A square has none.
    lines: Vec<([Pos2; 2], Vec2)>,
    name: &'static str,
}

struct Drag {
    action: Action,
    bone: usize,
    pose: Pose,
    centre: Pos2,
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

    /// Returns a point at which an axis's ring or arrow can be taken hold of.
    pub(super) fn position(&self, axis: usize) -> Option<Pos2> {
        let index = self.handles.iter().position(|handle| handle.name == AXIS_NAMES[axis])?;
        let mut ends = self.handles[index].lines.iter().map(|([from, to], _)| from.lerp(*to, 0.8));
        ends.find(|&point| self.handle_at(point).is_some_and(|(found, _)| found == index))
    }

    /// Starts, goes on with or ends a drag on the handles as they were last drawn.
    pub(super) fn interact(&mut self, ui: &Ui, response: &Response, lens: &Lens, session: &mut Session) {
        let (origin, shift) = ui.input(|input| (input.pointer.press_origin(), input.modifiers.shift));
        if let Some(start) = origin.filter(|_| response.drag_started_by(PointerButton::Primary) && !shift)
            && let Some((index, along)) = self.handle_at(start)
        {
            let Handle { action, bone, centre, .. } = self.handles[index];
            session.seek(session.time());
            session.bone = Some(bone);
            self.drag =
                Some(Drag { action, bone, pose: session.pose(), centre, start, along, angle: bearing(start - centre) });
        }
        if self.drag.is_some() && ui.input(|input| input.key_pressed(Key::Escape)) {
            session.cancel_drag();
            self.drag = None;
        }
        self.drag.take_if(|_| !response.dragged());
        if let (Some(drag), Some(pointer)) = (&mut self.drag, response.interact_pointer_pos()) {
            let (posed, time, falloff) =
                (drag.posed(pointer, lens, &session.humanoid), session.time(), session.falloff);
            session.drag_by(|motion| motion.set_pose(time, &posed?, falloff));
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
        lens: &Lens,
        tool: Tool,
        matrices: &[Mat4],
        session: &Session,
    ) {
        let on_screen = |bone: usize| Some(lens.project(matrices[bone].w_axis.truncate())?.0);
        let square = |action, bone, color| {
            Some(Handle { action, bone, centre: on_screen(bone)?, color, lines: Vec::new(), name: "" })
        };
        self.handles = limbs(&session.humanoid)
            .filter_map(|(bones, is_leg)| square(Action::Reach(bones, is_leg), bones[2], LIMB))
            .collect();
        if let Some((bone, centre)) = session.bone.and_then(|bone| Some((bone, on_screen(bone)?))) {
            for (axis, (color, name)) in AXIS_COLORS.into_iter().zip(AXIS_NAMES).enumerate() {
                let (action, lines) = match tool {
                    Tool::Rotate => {
                        ring(lens, centre, matrices[bone].col(axis).truncate().normalize_or(Vec3::AXES[axis]), RADIUS)
                    }
                    Tool::Move => arrow(lens, centre, Vec3::AXES[axis]),
                };
                self.handles.push(Handle { action, bone, centre, color, lines, name });
            }
            self.handles.retain(|handle| handle.name.is_empty() || !handle.lines.is_empty());
            let (action, lines) = ring(lens, centre, lens.towards_viewer(), 1.25 * RADIUS);
            self.handles.extend(match tool {
                Tool::Rotate => Some(Handle { action, bone, centre, color: Color32::from_gray(215), lines, name: "" }),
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

    /// Squares go before lines.
    fn handle_at(&self, point: Pos2) -> Option<(usize, Vec2)> {
        let handles = self.handles.iter().enumerate();
        let squares = handles.clone().filter(|(_, handle)| handle.lines.is_empty());
        let squares = squares.map(|(index, handle)| (handle.centre.distance(point) - SQUARE, index, Vec2::ZERO));
        let lines =
            handles.filter(|(_, handle)| handle.centre.distance(point) > 2.0 * REACH).flat_map(|(index, handle)| {
                handle.lines.iter().map(move |&(ends, along)| (distance_to_line(point, ends), index, along))
            });
        let near = squares.filter(|hit| hit.0 < 0.0).chain(lines.filter(|hit| hit.0 < REACH));
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index, along)| (index, along))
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
                let square = Rect::from_center_size(self.centre, Vec2::splat(SQUARE));
                painter.rect(square, 2.0, Color32::from_black_alpha(60), stroke, StrokeKind::Middle);
            }
            (Action::Slide(_), Some(&([_, tip], along))) => {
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
    fn posed(&mut self, pointer: Pos2, lens: &Lens, humanoid: &Humanoid) -> Result<Pose, Error> {
        let (mut pose, moved) = (self.pose.clone(), pointer - self.start);
        let now = pose.model_transform(self.bone).ok_or(Error::NoSuchBone(self.bone))?;
        let across = lens.way_across(now.translation, moved);
        match self.action {
            Action::Turn(axis) => {
                self.angle += (bearing(pointer - self.centre) - self.angle + PI).rem_euclid(TAU) - PI;
                let facing = lens.turn(axis).z;
                let angle = match facing.abs() > FACE_ON {
                    true => (self.angle - bearing(self.start - self.centre)) * facing.signum(),
                    false => moved.dot(self.along.normalized()) / RADIUS,
                };
                pose.set_model_rotation(self.bone, Quat::from_axis_angle(axis, angle) * now.rotation)?;
            }
            Action::Slide(axis) => {
                let way = axis * across.dot(axis) / self.along.length_sq();
                pose.set_model_position(self.bone, now.translation + way)?;
            }
            Action::MoveFreely => pose.set_model_position(self.bone, now.translation + across)?,
            Action::Reach(bones, is_leg) => {
                let limb = TwoBoneIk::new(pose.skeleton(), bones)?;
                let side = forwards(humanoid).map(|forwards| if is_leg { forwards } else { -forwards });
                let limb = side.and_then(|side| limb.clone().with_bend_direction(side).ok()).unwrap_or(limb);
                // A foot stays as level as it was, and a hand goes with its forearm.
                match is_leg {
                    true => limb.solve_with_rotation(&mut pose, now.translation + across, now.rotation, None, 1.0)?,
                    false => limb.solve(&mut pose, now.translation + across, None, 1.0)?,
                }
            }
        }
        Ok(pose)
    }
}

/// Returns the half of a ring that is towards the viewer, or all of one that faces them.
fn ring(lens: &Lens, centre: Pos2, axis: Vec3, radius: f32) -> (Action, Vec<([Pos2; 2], Vec2)>) {
    let spoke = |step: usize| {
        Quat::from_axis_angle(axis, TAU * step as f32 / RING_STEPS as f32) * axis.any_orthonormal_vector()
    };
    let is_seen = |&step: &usize| lens.turn(spoke(step)).z > -0.1 || lens.turn(axis).z.abs() > FACE_ON;
    let line = |step: usize| {
        let ends = [step, step + 1].map(|step| centre + radius * flat(lens, spoke(step)));
        // Seen edge on, its ends do not move on the screen, so the way is that of its nearest point.
        (ends, flat(lens, axis.cross(lens.towards_viewer())))
    };
    (Action::Turn(axis), (0..RING_STEPS).filter(is_seen).map(line).collect())
}

fn arrow(lens: &Lens, centre: Pos2, axis: Vec3) -> (Action, Vec<([Pos2; 2], Vec2)>) {
    let along = flat(lens, axis);
    let line = (along.length() > END_ON).then_some(([centre, centre + 1.25 * RADIUS * along], along));
    (Action::Slide(axis), line.into_iter().collect())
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

/// Returns the way that the figure faces at rest.
fn forwards(humanoid: &Humanoid) -> Option<Vec3> {
    let rest = Pose::new(humanoid.skeleton());
    let [left, right] = Side::BOTH.map(|side| rest.model_matrix(humanoid.bone(Part::Thigh(side))?));
    Some((left?.w_axis - right?.w_axis).truncate().cross(humanoid.up(&rest)?))
}

fn flat(lens: &Lens, direction: Vec3) -> Vec2 {
    let seen = lens.turn(direction);
    vec2(seen.x, -seen.y)
}

/// Anticlockwise on the screen.
fn bearing(way: Vec2) -> f32 {
    (-way.y).atan2(way.x)
}
