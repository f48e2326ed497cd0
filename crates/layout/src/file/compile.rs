//! Turns a file into widgets and timelines, and finds all that is wrong with it before a HUD is touched.

use std::collections::HashMap;

use bunraku_math::names::unknown;

use super::assemble::assemble;
use super::layers::{Layers, Library};
use super::spec::{HudSpec, Kind, ObjectSpec, TimelineSpec};
use super::style::{keyframe, restyle, restyle_text};
use crate::id::Key;
use crate::{Direction, Error, Keyframe, ObjectId, Part, Timeline, Widget};

/// The limits hold for a file with its templates written out, since a few lines can stand for millions of objects.
const MAX_OBJECTS: usize = 20_000;
const MAX_DEPTH: usize = 48;
const MAX_TEXT_BYTES: usize = 4 << 20;
const MAX_KEYS: usize = 20_000;

/// A timeline whose objects are known by name.
#[derive(Clone, Debug)]
pub(crate) struct Script {
    pub name: String,
    keys: Vec<(String, Vec<Keyframe>)>,
    length: f32,
    loop_start: Option<f32>,
    pub autoplay: bool,
    pub removes: bool,
}

impl Script {
    /// Gives each name's keyframes to all the objects that have the name.
    pub(crate) fn cast<I: IntoIterator<Item = ObjectId>>(&self, named: impl Fn(&str) -> I) -> Timeline {
        // An empty keyframe keeps the length, whichever objects are there.
        let mut timeline = Timeline::new().with_keys(ObjectId(Key::default()), [Keyframe::at(self.length)]);
        for (name, keys) in &self.keys {
            for id in named(name) {
                timeline = timeline.with_keys(id, keys.iter().copied());
            }
        }
        self.loop_start.into_iter().fold(timeline, Timeline::looping_from)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Neighbour {
    pub from: String,
    pub direction: Direction,
    pub to: String,
}

/// Objects, and what refers to them by name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    pub widgets: Vec<Widget>,
    pub neighbours: Vec<Neighbour>,
    pub scripts: Vec<Script>,
}

impl Sheet {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.widgets.iter().flat_map(Widget::descendants).filter_map(|widget| widget.object.name.as_deref())
    }

    /// Returns how many objects have each name.
    pub(crate) fn census(&self) -> HashMap<&str, usize> {
        let mut counts = HashMap::new();
        for name in self.names() {
            *counts.entry(name).or_default() += 1;
        }
        counts
    }
}

/// A file that is valid.
#[derive(Clone, Debug, Default)]
pub(crate) struct Blueprint {
    pub objects: Sheet,
    /// Each has one widget.
    pub templates: Vec<(String, Sheet)>,
}

impl Blueprint {
    /// `fonts` are the names of the HUD's, if it has any.
    pub(crate) fn new(file: &HudSpec, fonts: Option<Vec<String>>) -> Result<Self, Error> {
        let library = Library::new(file);
        let mut compiler =
            Compiler { library, fonts, place: Vec::new(), neighbours: Vec::new(), used: Used::default() };
        compiler.file(file).map_err(|reason| Error::InFile(format!("{}: {reason}", compiler.place.join("."))))
    }
}

#[derive(Default)]
struct Used {
    objects: usize,
    text_bytes: usize,
    keys: usize,
}

struct Compiler<'a> {
    library: Library<'a>,
    fonts: Option<Vec<String>>,
    /// The way to what is being compiled. An error leaves it as it is.
    place: Vec<String>,
    /// Those of the sheet so far, each after its place.
    neighbours: Vec<(Vec<String>, Neighbour)>,
    used: Used,
}

type Outcome<T = ()> = Result<T, String>;

impl<'a> Compiler<'a> {
    fn within<T>(&mut self, step: String, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        self.place.push(step);
        let done = work(self)?;
        self.place.pop();
        Ok(done)
    }

    fn file(&mut self, file: &'a HudSpec) -> Outcome<Blueprint> {
        for (name, style) in &file.styles.0 {
            self.within(format!("styles.{name}"), |compiler| compiler.style(style).map(drop))?;
        }
        let mut blueprint = Blueprint::default();
        for (name, spec) in &file.templates.0 {
            let widget = self.within(format!("templates.{name}"), |compiler| compiler.widget(spec))?;
            let widget = if spec.name.is_some() { widget } else { widget.named(name) };
            blueprint.templates.push((name.clone(), self.sheet(vec![widget])?));
        }
        let widgets = self.children("objects", &file.objects)?;
        blueprint.objects = self.sheet(widgets)?;
        for (name, spec) in &file.timelines.0 {
            self.within(format!("timelines.{name}"), |compiler| compiler.timeline(name, spec, &mut blueprint))?;
        }
        Ok(blueprint)
    }

    fn sheet(&mut self, widgets: Vec<Widget>) -> Outcome<Sheet> {
        let sheet = Sheet { widgets, ..Sheet::default() };
        let (census, mut neighbours) = (sheet.census(), Vec::new());
        for (place, neighbour) in std::mem::take(&mut self.neighbours) {
            if !census.contains_key(neighbour.to.as_str()) {
                self.place = place;
                return Err(unknown("neighbour", &neighbour.to, sheet.names()));
            }
            neighbours.push(neighbour);
        }
        Ok(Sheet { neighbours, ..sheet })
    }

    fn timeline(&mut self, name: &str, spec: &TimelineSpec, blueprint: &mut Blueprint) -> Outcome {
        let sheet = match &spec.template {
            None if spec.removes => return Err("only the timeline of a template removes its objects".into()),
            None => &mut blueprint.objects,
            Some(wanted) => {
                let known = || blueprint.templates.iter().map(|(name, _)| name.as_str());
                let index = known().position(|name| name == wanted);
                let index = index.ok_or_else(|| unknown("template", wanted, known()))?;
                &mut blueprint.templates[index].1
            }
        };
        if spec.removes && spec.loop_from.is_some() {
            return Err("a timeline that loops never ends, and so cannot remove its objects".into());
        }
        for (object, keys) in &spec.keys.0 {
            let count = sheet.names().filter(|name| name == object).count();
            if count == 0 {
                return Err(unknown("object", object, sheet.names()));
            }
            self.used.keys += count * keys.len().max(1);
            check_limit("keyframes", self.used.keys, MAX_KEYS)?;
        }
        let keys = spec.keys.0.iter().map(|(object, keys)| (object.clone(), keys.iter().map(keyframe).collect()));
        let TimelineSpec { loop_from: loop_start, autoplay, removes, .. } = *spec;
        let length = spec.keys.0.iter().flat_map(|(_, keys)| keys).map(|key| key.at).fold(0.0, f32::max);
        let script = Script { name: name.into(), keys: keys.collect(), length, loop_start, autoplay, removes };
        script.cast(|_| [ObjectId(Key::default())]).validate().map_err(|error| error.to_string())?;
        sheet.scripts.push(script);
        Ok(())
    }

    /// For a style or a part.
    fn style(&self, spec: &'a ObjectSpec) -> Outcome<Layers<'a>> {
        if spec.name.is_some() || spec.template.is_some() || !spec.children.is_empty() {
            return Err("a style or a part has no name, template or children".into());
        }
        self.check_font(spec)?;
        self.library.layers(spec)
    }

    fn check_font(&self, spec: &ObjectSpec) -> Outcome {
        let Some((fonts, font)) = self.fonts.as_ref().zip(spec.font.as_ref()) else { return Ok(()) };
        let is_known = fonts.iter().any(|known| known.to_lowercase() == font.to_lowercase());
        if is_known { Ok(()) } else { Err(unknown("font", font, fonts.iter().map(String::as_str))) }
    }

    fn children(&mut self, field: &str, specs: &'a [ObjectSpec]) -> Outcome<Vec<Widget>> {
        let step = |index, spec: &ObjectSpec| match &spec.name {
            Some(name) => format!("{field}[{name:?}]"),
            None => format!("{field}[{index}]"),
        };
        let compile = |(index, spec)| self.within(step(index, spec), |compiler| compiler.widget(spec));
        specs.iter().enumerate().map(compile).collect()
    }

    fn widget(&mut self, spec: &'a ObjectSpec) -> Outcome<Widget> {
        if self.place.len() > MAX_DEPTH {
            self.place.truncate(2);
            return Err(format!("objects are over {MAX_DEPTH} deep here, or a template holds itself"));
        }
        self.check_font(spec)?;
        let own = self.library.layers(spec)?;
        let has_words = own.iter().any(|spec| spec.text.is_some() || spec.spans.is_some());
        let kind = own.get(|spec| spec.widget).or(has_words.then_some(Kind::Label));
        let layers = self.library.theme(kind.map_or("", Kind::name))?.under(own);

        let mut children = Vec::new();
        for layer in layers.iter() {
            for (spec, child) in layer.children.iter().zip(self.children("children", &layer.children)?) {
                children.push((self.library.layers(spec)?.get(|spec| spec.tab.as_deref()), child));
            }
        }
        let mut widget = assemble(kind, &layers, children)?;
        widget.object.name = spec.name.as_deref().map(Into::into);
        self.dress(&mut widget, &layers)?;
        self.note_neighbours(spec, &layers)?;
        self.check(&widget)?;
        Ok(widget)
    }

    /// Restyles a widget and its parts.
    fn dress(&mut self, widget: &mut Widget, layers: &Layers<'a>) -> Outcome {
        restyle(&mut widget.object, layers)?;
        for part in [Part::Label, Part::Tab] {
            widget.for_each_part(part, &mut |object| restyle_text(object, layers));
        }
        restyle_part(widget, Part::Tooltip, &self.library.theme("tooltip")?)?;
        for (part, name, spec) in layers.iter().filter_map(|layer| layer.parts.as_deref()).flat_map(|all| all.iter()) {
            self.within(format!("parts.{name}"), |compiler| restyle_part(widget, part, &compiler.style(spec)?))?;
        }
        Ok(())
    }

    fn note_neighbours(&mut self, spec: &ObjectSpec, layers: &Layers) -> Outcome {
        let Some(given) = layers.get(|spec| spec.neighbours.as_deref()) else { return Ok(()) };
        let from = spec.name.as_ref().ok_or("an object with neighbours needs a name")?;
        let directions = [Direction::Left, Direction::Up, Direction::Right, Direction::Down];
        for (direction, to) in directions.into_iter().zip([&given.left, &given.up, &given.right, &given.down]) {
            let neighbour = to.clone().map(|to| Neighbour { from: from.clone(), direction, to });
            self.neighbours.extend(neighbour.map(|neighbour| (self.place.clone(), neighbour)));
        }
        Ok(())
    }

    /// Checks and counts a widget's own object and its parts.
    fn check(&mut self, widget: &Widget) -> Outcome {
        widget.validate_own().map_err(|error| error.to_string())?;
        self.used.objects += 1;
        self.used.text_bytes += widget.object.text.as_ref().map_or(0, |text| text.as_str().len());
        check_limit("objects", self.used.objects, MAX_OBJECTS)?;
        check_limit("bytes of text", self.used.text_bytes, MAX_TEXT_BYTES)?;
        widget.children.iter().filter(|child| child.is_inner_part()).try_for_each(|part| self.check(part))
    }
}

fn check_limit(what: &str, count: usize, limit: usize) -> Outcome {
    if count <= limit { Ok(()) } else { Err(format!("the file makes over {limit} {what}")) }
}

fn restyle_part(widget: &mut Widget, part: Part, layers: &Layers) -> Outcome {
    let mut outcome = Ok(());
    widget.for_each_part(part, &mut |object| {
        if outcome.is_ok() {
            outcome = restyle(object, layers);
        }
    });
    outcome
}
