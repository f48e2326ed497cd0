//! The selected bone at the current time, and the motion's settings and events.

use bunraku_anim::glam::Vec3;
use bunraku_anim::{Error, Event, Interpolation, LoopMode, Motion, Pose, Track};
use eframe::egui::{Button, CollapsingHeader, ComboBox, DragValue, Grid, Key, Label, RichText, TextEdit, Ui};

use crate::fields::{bone_name, choose_bone, number};
use crate::session::Session;
use crate::{AXIS_COLORS, AXIS_NAMES, display_name};

const INTERPOLATIONS: [(Interpolation, &str); 5] = [
    (Interpolation::Step, "Step"),
    (Interpolation::Linear, "Linear"),
    (Interpolation::Spline, "Spline"),
    (Interpolation::Cubic, "Cubic"),
    (Interpolation::LoopSpline, "Loop spline"),
];
const LOOP_MODES: [(LoopMode, &str); 3] =
    [(LoopMode::Once, "Once"), (LoopMode::Loop, "Loop"), (LoopMode::PingPong, "Ping-pong")];

const MAX_FALLOFF_SECONDS: f32 = 1000.0;

/// Sets a bone's angles or translation at a time.
type Setter = fn(&mut Motion, usize, f32, Vec3) -> Result<(), Error>;

#[derive(Debug)]
pub(crate) struct Inspector {
    step_degrees: f32,
    event_name: String,
}

impl Default for Inspector {
    fn default() -> Self {
        Self { step_degrees: 5.0, event_name: String::new() }
    }
}

impl Inspector {
    pub(crate) fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        // What was half typed for one bone must not land on the next.
        ui.push_id((session.bone, session.current()), |ui| match session.bone {
            Some(bone) => self.show_bone(ui, session, bone),
            None => {
                ui.label("The model has no bones.");
            }
        });
        ui.separator();
        ui.push_id(session.current(), |ui| show_settings(ui, session));
        if !session.skeleton().channels().is_empty() {
            ui.separator();
            CollapsingHeader::new("Float channels").show(ui, |ui| show_channels(ui, session));
        }
        ui.separator();
        self.show_events(ui, session);
    }

    fn show_bone(&mut self, ui: &mut Ui, session: &mut Session, bone: usize) {
        ui.add(Label::new(RichText::new(bone_name(session.skeleton(), bone)).heading().strong()).truncate());
        ui.horizontal(|ui| show_partner(ui, session, bone));
        ui.horizontal(|ui| {
            ui.label("Falloff in seconds")
                .on_hover_text("A change of pose fades out over this long either side. Use it on a capture");
            session.falloff = number(ui, "Falloff", session.falloff, 0.005, 2)
                .unwrap_or(session.falloff)
                .clamp(0.0, MAX_FALLOFF_SECONDS);
        });

        let angles = session.motion().angles(bone, session.time()).unwrap_or_default();
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            ui.strong("Angles").on_hover_text(format!("In degrees, applied in the order {}", angles.order));
            let label = ui.weak("in steps of");
            ui.add(DragValue::new(&mut self.step_degrees).range(0.1..=180.0).suffix("°")).labelled_by(label.id);
        });
        let field = VectorField { name: "Angle", value: angles.degrees, step: self.step_degrees, decimals: 1 };
        field.show(ui, session, bone, Motion::set_angles);

        ui.add_space(6.0);
        ui.strong("Translation").on_hover_text("In the parent's space");
        let step = translation_step(session, bone);
        let value = session.pose().local(bone).unwrap_or_default().translation;
        let field =
            VectorField { name: "Translation", value, step, decimals: (2.0 - step.log10()).clamp(1.0, 9.0) as usize };
        field.show(ui, session, bone, Motion::set_translation);

        ui.add_space(6.0);
        let time = session.time();
        ui.horizontal(|ui| {
            if ui.button("Key here").on_hover_text("Key this bone's angles and translation as they are").clicked() {
                session.edit(|motion| {
                    motion.add_angles(bone, time, Vec3::ZERO).and(motion.add_translation(bone, time, Vec3::ZERO))
                });
            }
            if ui.button("Key at rest").on_hover_text("Key this bone in its rest pose").clicked() {
                let rest = session.skeleton().bones()[bone].rest.translation;
                session.edit(|motion| {
                    motion.set_angles(bone, time, Vec3::ZERO).and(motion.set_translation(bone, time, rest))
                });
            }
        });
        ui.add_space(6.0);
        show_interpolation(ui, session, bone);
    }

    fn show_events(&mut self, ui: &mut Ui, session: &mut Session) {
        ui.strong("Events");
        ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.event_name).hint_text("name").desired_width(150.0);
            let lost_focus = ui.add(field).accessible_name("Event name").lost_focus();
            let name = self.event_name.trim();
            let button =
                ui.add_enabled(!name.is_empty(), Button::new("Add event")).on_hover_text("At the current time");
            let entered = lost_focus && !name.is_empty() && ui.input(|input| input.key_pressed(Key::Enter));
            if button.on_disabled_hover_text("Type a name first").clicked() || entered {
                let event = Event::point(name, session.time());
                session.edit(|motion| motion.add_event(event));
                self.event_name.clear();
            }
        });
        for (index, event) in session.motion().events().to_vec().into_iter().enumerate() {
            ui.horizontal(|ui| {
                let remove = ui.small_button("×").accessible_name(format!("Remove {}", event.name));
                if remove.on_hover_text("Remove the event").clicked() {
                    session.edit(|motion| motion.remove_event(index));
                }
                let end = event.end.map_or(String::new(), |end| format!(" to {end:.3}"));
                if ui.link(format!("{:.3}{end} s", event.time)).clicked() {
                    session.seek(event.time);
                }
                ui.add(Label::new(event.name).truncate());
            });
        }
    }
}

fn show_partner(ui: &mut Ui, session: &mut Session, bone: usize) {
    let partner = session.symmetry.partner(bone).filter(|&partner| partner != bone);
    if partner.is_none() {
        ui.label("Partner:");
    } else if ui.link("Partner:").on_hover_text("Select it").clicked() {
        session.bone = partner;
    }
    let none = if session.symmetry.unpaired().contains(&bone) { "missing" } else { "none: in the middle" };
    if let Some(chosen) = choose_bone(ui, "Partner", session.skeleton(), partner, none) {
        session.pair(bone, chosen.unwrap_or(bone));
    }
}

/// A minus button, a number and a plus button for each of x, y and z.
struct VectorField {
    name: &'static str,
    value: Vec3,
    step: f32,
    decimals: usize,
}

impl VectorField {
    fn show(self, ui: &mut Ui, session: &mut Session, bone: usize, set: Setter) {
        let (mut value, mut is_typed) = (self.value, false);
        for axis in 0..3 {
            let name = format!("{} {}", self.name, AXIS_NAMES[axis]);
            let button = |ui: &mut Ui, sign: &str| {
                let text = RichText::new(format!("{} {sign}", AXIS_NAMES[axis])).color(AXIS_COLORS[axis]);
                ui.add(Button::new(text).min_size([48.0, 20.0].into()))
                    .accessible_name(format!("{name} {sign}"))
                    .clicked()
            };
            ui.horizontal(|ui| {
                if button(ui, "-") {
                    value[axis] -= self.step;
                }
                if let Some(number) = number(ui, &name, value[axis], self.step / 10.0, self.decimals) {
                    (value[axis], is_typed) = (number, true);
                }
                if button(ui, "+") {
                    value[axis] += self.step;
                }
            });
        }
        let time = session.time();
        if value != self.value {
            session.edit_pose(|motion| set(motion, bone, time, value));
        } else if is_typed {
            session.edit(|motion| set(motion, bone, time, value));
        }
    }
}

/// Returns a round number near a tenth of the rig's average bone, in the parent's space, since units differ widely.
fn translation_step(session: &Session, bone: usize) -> f32 {
    let (bones, rest) = (session.skeleton().bones(), Pose::new(session.skeleton()).to_model_matrices());
    let lengths =
        bones.iter().zip(rest.iter()).filter_map(|(bone, own)| Some(own.w_axis.distance(rest[bone.parent?].w_axis)));
    let scale = bones[bone].parent.map_or(1.0, |parent| rest[parent].x_axis.length());
    let step = 0.1 * lengths.sum::<f32>() / bones.len() as f32 / scale;
    if step.is_normal() { 10f32.powf(step.log10().round()) } else { 0.1 }
}

/// Interpolation belongs to whole tracks: those with selected keys, or else the bone's.
fn show_interpolation(ui: &mut Ui, session: &mut Session, bone: usize) {
    let (tracks, whose): (Vec<Track>, _) = match session.selection.is_empty() {
        true => (vec![Track::Translation(bone), Track::Rotation(bone)], "of this bone"),
        false => (session.selection.tracks().collect(), "of the selection"),
    };
    let motion = session.motion();
    let moving: Vec<Track> = tracks.iter().copied().filter(|&track| motion.key_times(track, ..).len() > 1).collect();
    let mut kinds = if moving.is_empty() { &tracks } else { &moving }.iter().map(|&track| motion.interpolation(track));
    let first = kinds.next().flatten();
    let shared = kinds.all(|kind| kind == first).then(|| first.unwrap_or_default());
    ui.horizontal(|ui| {
        ui.strong("Interpolation");
        ui.add(Label::new(RichText::new(whose).weak()).truncate());
    });
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (kind, name) in INTERPOLATIONS {
            if ui.selectable_label(shared == Some(kind), name).clicked() {
                session.edit(|motion| motion.set_interpolation(tracks.iter().copied(), kind));
            }
        }
    });
}

fn show_settings(ui: &mut Ui, session: &mut Session) {
    Grid::new("settings").num_columns(2).show(ui, |ui| {
        ui.strong("Length in seconds");
        if let Some(length) = number(ui, "Length", session.motion().length(), 0.01, 3) {
            session.edit(|motion| motion.set_length(length.max(0.0)));
        }
        ui.end_row();

        ui.strong("At the end");
        let mut mode = session.motion().loop_mode();
        let name = LOOP_MODES.iter().find(|(other, _)| *other == mode).map_or("", |(_, name)| name);
        let modes = ComboBox::from_id_salt("loop").selected_text(name).width(120.0).show_ui(ui, |ui| {
            for (other, name) in LOOP_MODES {
                ui.selectable_value(&mut mode, other, name);
            }
        });
        modes.response.accessible_name("Loop mode");
        if mode != session.motion().loop_mode() {
            session.edit(|motion| {
                motion.set_loop_mode(mode);
                Ok(())
            });
        }
        ui.end_row();
    });
}

fn show_channels(ui: &mut Ui, session: &mut Session) {
    let (pose, time) = (session.pose(), session.time());
    for (index, (channel, &value)) in pose.skeleton().channels().iter().zip(pose.channels()).enumerate() {
        let name = display_name(&channel.name, "channel", index);
        ui.horizontal(|ui| {
            if let Some(value) = number(ui, &name, value, 0.01, 3) {
                session.edit_pose(|motion| motion.set_channel(index, time, value));
            }
            ui.add(Label::new(name).truncate());
        });
    }
}
