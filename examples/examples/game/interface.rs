//! The HUD: a health gauge, a name plate, a radial menu and an inventory; and from a file, the pause menu, the
//! dialogue and the damage numbers of the example `menu`.

use bunraku_io::HudFile;
use bunraku_layout::{
    Anchor, Arrangement, Color, DepthRange, Drag, DrawList, Ease, Edges, EventKind, Fill, Hud, Object, ObjectId, Paint,
    Param, Pin, Placement, Rect, Region, Response, State, States, Text, Tween,
};
use bunraku_math::glam::{Mat4, Vec2};

use crate::Result;
use crate::controls::Controls;
use crate::crowd::{self, Crowd};
use crate::hero::Hero;
use crate::{glue, pause};

const DARK: Color = Color::hex(0x1c2130).with_alpha(0.85);
const SLATE: Color = Color::hex(0x39425a);
const RED: Color = Color::hex(0xef5b5b);
const GREEN: Color = Color::hex(0x5fd38d);
const PANEL: Paint = Paint::Texture(0);
const HELP: &str = "WASD walk   Shift run   Space jump   F attack   H take a hit   Tab menu   C crowd   Esc pause   drag: items, camera";

#[derive(Clone, Copy)]
pub(crate) enum Action {
    ToggleMenu,
    Heal,
    Hurt,
    Jump,
    Attack,
    Wave,
    ToggleSword,
    ToggleCrowd,
}

/// Adds words on a dark strip, whose pivot is the middle of its lower edge.
fn add_caption(hud: &mut Hud, words: &str, placement: impl Into<Placement>) -> Result<ObjectId> {
    let strip = Region::rounded_rect(0.0, 0.0, 0.0, 24.0, 8.0).with_pivot([0.0, 24.0]);
    let caption = Object::new(strip).with_paint(DARK).with_text(Text::new(words).with_size(14.0)).pass_through();
    Ok(hud.add(None, caption.with_padding(Edges::symmetric(8.0, 3.0)).with_placement(placement))?)
}

struct Gauge {
    frame: ObjectId,
    trail: ObjectId,
    bar: ObjectId,
    health: f32,
}

impl Gauge {
    fn add(hud: &mut Hud) -> Result<Self> {
        let frame = Object::new(Region::rounded_rect(0.0, 0.0, 240.0, 26.0, 13.0)).with_paint(DARK);
        let frame = hud.add(None, frame.with_placement(Anchor::TOP_LEFT.with_margin(14.0)).pass_through())?;
        let bar =
            Object::new(Region::rounded_rect(4.0, 4.0, 232.0, 18.0, 9.0)).with_fill(Fill::Right, 1.0).pass_through();
        let trail = hud.add(frame, bar.clone().with_paint(RED))?;
        Ok(Self { frame, trail, bar: hud.add(frame, bar.with_paint(GREEN))?, health: 1.0 })
    }

    fn change(&mut self, hud: &mut Hud, by: f32) -> Result {
        self.health = (self.health + by).clamp(0.0, 1.0);
        hud.animate(self.bar, Tween::fill(self.health, 0.25).with_ease(Ease::CubicOut))?;
        hud.animate(self.trail, Tween::fill(self.health, 0.5).with_delay(0.5))?;
        let settle = Tween::scale(Vec2::ONE, 0.5).with_ease(Ease::ElasticOut);
        hud.animate(self.frame, Tween::scale([1.04, 1.2], 0.05).then(settle))?;
        Ok(())
    }
}

struct Menu {
    backdrop: ObjectId,
    ring: ObjectId,
    sectors: Vec<(ObjectId, Action)>,
}

impl Menu {
    fn add(hud: &mut Hud, hero: &Hero) -> Result<Self> {
        let choices = [
            ("Heal", Action::Heal, true),
            ("Wave", Action::Wave, hero.can_wave()),
            ("Crowd", Action::ToggleCrowd, true),
            ("Sword", Action::ToggleSword, hero.has_free_hand()),
            ("Hurt", Action::Hurt, true),
        ];
        let states = States::new(0.12, Ease::QuadOut)
            .with(State::Focused, Param::from_color(Color::gray(1.7)).with_scale([1.08, 1.08]))
            .with(State::Disabled, Param::from_color(Color::WHITE.with_alpha(0.35)));
        let point = Region::rect(0.0, 0.0, 0.0, 0.0);
        let backdrop = Object::new(point.clone()).with_paint(Color::BLACK.with_alpha(0.15)).modal().hidden();
        let backdrop = hud.add(None, backdrop.with_placement(Placement::Screen))?;
        let ring = hud.add(backdrop, Object::group(point).with_placement(Anchor::point(0.22, 0.48)))?;

        let (sweep, mut sectors) = (360.0 / choices.len() as f32, Vec::new());
        for (index, (text, action, enabled)) in choices.into_iter().enumerate() {
            let middle = sweep * index as f32 - 90.0;
            let mut sector = Object::new(Region::ring_sector(50.0, 130.0, middle - sweep / 2.0 + 1.0, sweep - 2.0));
            sector.enabled = enabled;
            let sector = hud.add(ring, sector.with_paint(SLATE).with_states(&states).focusable())?;
            let outwards = Param::from_translation(Vec2::from_angle(middle.to_radians()) * 90.0);
            let label =
                Object::label(Text::new(text).with_size(20.0)).with_placement(Anchor::CENTER).with_param(outwards);
            hud.add(sector, label)?;
            sectors.push((sector, action));
        }
        Ok(Self { backdrop, ring, sectors })
    }
}

/// Adds the inventory, and returns its potions.
fn add_inventory(hud: &mut Hud) -> Result<Vec<ObjectId>> {
    let bag = Object::new(Region::nine_slice(Rect::new(0.0, 0.0, 218.0, 118.0), 8.0, 0.4))
        .with_paint(PANEL)
        .with_placement(Anchor::BOTTOM_RIGHT.with_margin(Edges { right: 14.0, bottom: 46.0, ..Edges::ZERO }))
        .with_arrangement(Arrangement::grid(4, [6.0, 6.0]).with_padding(12.0));
    let bag = hud.add(None, bag)?;
    let states = States::new(0.1, Ease::QuadOut).with(State::Hover, Param::IDENTITY.with_scale([1.12, 1.12]));
    let slot = Object::new(Region::rounded_rect(0.0, 0.0, 44.0, 44.0, 8.0)).with_paint(SLATE).with_states(&states);
    let slots = (0..8).map(|_| Ok(hud.add(bag, slot.clone().drop_target())?)).collect::<Result<Vec<_>>>()?;

    // An item is grabbed anywhere in its slot, not only by its icon.
    let item = Object::new(Region::rect(0.0, 0.0, 44.0, 44.0)).with_paint(Paint::None).with_drag(Drag::Carry);
    let flask = [[9.0, 0.0], [19.0, 0.0], [19.0, 11.0], [28.0, 30.0], [0.0, 30.0], [9.0, 11.0]];
    let gem = [[7.0, 0.0], [23.0, 0.0], [30.0, 9.0], [15.0, 27.0], [0.0, 9.0]];
    let icons = [
        (Region::polygon(&flask)?, RED),
        (Region::polygon(&flask)?, RED),
        (Region::polygon(&gem)?, Color::hex(0x5aa9f0)),
        (Region::ring_sector(9.0, 15.0, 0.0, 360.0), Color::hex(0xf5c451)),
    ];
    let mut potions = Vec::new();
    for (slot, (icon, color)) in slots.into_iter().zip(icons) {
        let item = hud.add(slot, item.clone().with_states(&states))?;
        hud.add(item, Object::new(icon).with_paint(color).with_placement(Anchor::CENTER).pass_through())?;
        potions.extend((color == RED).then_some(item));
    }
    Ok(potions)
}

/// Moves an item to a slot, and what was there to where the item was.
fn swap(hud: &mut Hud, item: ObjectId, slot: ObjectId) -> Result {
    let occupant = hud.children(slot).next();
    if let Some(occupant) = occupant {
        hud.reparent(occupant, hud.parent(item))?;
    }
    Ok(hud.reparent(item, slot)?)
}

/// Returns the side and the pixels of the inventory's texture: a dark disc with a light rim.
pub(crate) fn panel_texture() -> (u16, Vec<u8>) {
    let pixel = |index: u16| {
        let from_middle = (Vec2::new((index % 32).into(), (index / 32).into()) - 15.5).abs();
        let depth = 12.0 - (from_middle - 4.0).max(Vec2::ZERO).length();
        if depth < 3.0 { Color::hex(0x8d99bb).with_alpha(depth) } else { DARK }.to_rgba8()
    };
    (32, (0..32 * 32).flat_map(pixel).collect())
}

pub(crate) struct Interface {
    hud: Hud,
    file: HudFile,
    gauge: Gauge,
    menu: Menu,
    potions: Vec<ObjectId>,
    name_plate: ObjectId,
    state: ObjectId,
    timing: ObjectId,
}

impl Interface {
    pub(crate) fn new(name: &str, hero: &Hero) -> Result<Self> {
        let mut hud = Hud::new(glue::viewport())?;
        let name_plate = add_caption(&mut hud, name, Pin::at(hero.above_head()))?;
        add_caption(&mut hud, HELP, Anchor::BOTTOM.with_margin(10.0))?;
        let timing = add_caption(&mut hud, "", Anchor::TOP_RIGHT.with_margin(14.0))?;
        let state = add_caption(&mut hud, "", Anchor::TOP.with_margin(14.0))?;
        let gauge = Gauge::add(&mut hud)?;
        let potions = add_inventory(&mut hud)?;
        let file = pause::load(&mut hud)?;
        let menu = Menu::add(&mut hud, hero)?;
        Ok(Self { hud, file, gauge, menu, potions, name_plate, state, timing })
    }

    /// Gives the HUD its input, and returns what it used and what the player chose.
    pub(crate) fn update(&mut self, controls: &Controls) -> Result<(Response, Option<Action>)> {
        let toggles_pause = controls.back && !self.is_menu_open();
        let hud = &mut self.hud;
        hud.set_viewport(glue::viewport())?;
        let response = hud.update(controls.seconds, &controls.hud);
        pause::react(hud, &response, toggles_pause, &mut self.file)?;

        let mut chosen =
            self.menu.sectors.iter().find(|(sector, _)| response.clicked(*sector)).map(|(_, action)| *action);
        if chosen.is_some() || controls.back || response.clicked(self.menu.backdrop) {
            hud.set_visible(self.menu.backdrop, false)?;
        }
        for event in response.events() {
            match event.kind {
                EventKind::Drop(slot) => swap(hud, event.object, slot)?,
                EventKind::DoubleClick(_) if self.potions.contains(&event.object) => {
                    hud.remove(event.object);
                    chosen = Some(Action::Heal);
                }
                // The focus follows the mouse over the radial menu. A sector that is disabled refuses it.
                EventKind::Enter if hud.parent(event.object) == Some(self.menu.ring) => _ = hud.set_focus(event.object),
                _ => {}
            }
        }
        Ok((response, chosen))
    }

    /// Brings the name plate, the state's name and the timing up to date with the world.
    pub(crate) fn follow(&mut self, view_projection: Mat4, hero: &Hero, crowd: Option<&Crowd>) -> Result {
        let hud = &mut self.hud;
        hud.set_camera(view_projection, DepthRange::MinusOneToOne)?;
        hud.set_placement(self.name_plate, Pin::at(hero.above_head()))?;
        hud.set_text(self.state, &hero.animator.states().collect::<String>())?;
        hud.set_visible(self.timing, crowd.is_some())?;
        if let Some(milliseconds) = crowd.and_then(|crowd| crowd.milliseconds) {
            let build = if cfg!(debug_assertions) { " (debug)" } else { "" };
            hud.set_text(self.timing, &format!("{} characters animated in {milliseconds:.2} ms{build}", crowd::COUNT))?;
        }
        Ok(())
    }

    pub(crate) fn change_health(&mut self, by: f32) -> Result {
        self.gauge.change(&mut self.hud, by)
    }

    pub(crate) fn hurt(&mut self, hero: &Hero, percent: u32) -> Result {
        pause::show_damage(&mut self.hud, Pin::at(hero.above_head()), percent)?;
        self.change_health(percent as f32 / -100.0)
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.hud.find("pause").and_then(|pause| self.hud.object(pause)).is_some_and(|pause| pause.visible)
    }

    pub(crate) fn health(&self) -> f32 {
        self.gauge.health
    }

    pub(crate) fn is_menu_open(&self) -> bool {
        self.hud.object(self.menu.backdrop).is_some_and(|backdrop| backdrop.visible)
    }

    pub(crate) fn show_menu(&mut self, open: bool) -> Result {
        let hud = &mut self.hud;
        hud.set_visible(self.menu.backdrop, open)?;
        hud.set_param(self.menu.ring, Param::IDENTITY.with_scale([0.5, 0.5]).with_rotation_degrees(-40.0))?;
        hud.animate(self.menu.ring, Tween::param(Param::IDENTITY, 0.25).with_ease(Ease::BackOut))?;
        Ok(())
    }

    pub(crate) fn draw_list(&mut self) -> &DrawList {
        self.hud.draw_list()
    }
}
