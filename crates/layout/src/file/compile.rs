//! Turns a file into widgets and timelines, and finds all that is wrong with it before a HUD is touched.

use std::collections::HashMap;

use bunraku_math::names::unknown;

use super::assemble::assemble;
use super::layers::{Layers, Library};
use super::spec::{HudSpec, ObjectSpec, TimelineSpec, WidgetKind};
use super::style::{keyframe, restyle, restyle_text};
use crate::id::Key;
use crate::{Direction, Error, Keyframe, ObjectId, Part, Timeline, Widget};

/// The limits hold for a file with its templates expanded, since a few lines can stand for millions of objects.
const MAX_OBJECTS: usize = 20_000;
const MAX_DEPTH: usize = 48;
const MAX_TEXT_BYTES: usize = 4 << 20;
const MAX_KEYS: usize = 20_000;

/// A timeline whose tracks name their objects, and are not yet bound to ids.
#[derive(Clone, Debug)]
pub(crate) struct NamedTimeline {
    pub name: String,
    keys: Vec<(String, Vec<Keyframe>)>,
    length: f32,
    loop_start: Option<f32>,
    pub autoplay: bool,
    pub removes: bool,
}

impl NamedTimeline {
    /// Gives each name's keyframes to all the objects that have the name.
    pub(crate) fn bind<I: IntoIterator<Item = ObjectId>>(&self, named: impl Fn(&str) -> I) -> Timeline {
        // An empty keyframe keeps the length, whichever objects are there.
        let mut timeline = Timeline::new().with_keys(ObjectId(Key::default()), [Keyframe::at(self.length)]);
        for (name, keys) in &self.keys {
            for id in named(name) {
                timeline = timeline.with_keys(id, keys.iter().copied());
            }
        }
        match self.loop_start {
            Some(start) => timeline.looping_from(start),
            None => timeline,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Neighbor {
    pub from: String,
    pub direction: Direction,
    pub to: String,
}

/// Widgets, with the focus neighbors and timelines that refer to them by name: a file's objects, or a template.
#[derive(Clone, Debug, Default)]
pub(crate) struct Prefab {
    pub widgets: Vec<Widget>,
    pub neighbors: Vec<Neighbor>,
    pub timelines: Vec<NamedTimeline>,
}

impl Prefab {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.widgets.iter().flat_map(Widget::descendants).filter_map(|widget| widget.object.name.as_deref())
    }

    /// Returns how many objects have each name.
    pub(crate) fn name_counts(&self) -> HashMap<&str, usize> {
        let mut counts = HashMap::new();
        for name in self.names() {
            *counts.entry(name).or_default() += 1;
        }
        counts
    }
}

/// A file that has passed every check, so that adding it to a HUD cannot fail.
#[derive(Clone, Debug, Default)]
pub(crate) struct CompiledFile {
    pub objects: Prefab,
    /// Each has one widget.
    pub templates: Vec<(String, Prefab)>,
}

impl CompiledFile {
    /// `fonts` names the HUD's fonts. If it has none, the file's font names are not checked.
    pub(crate) fn new(file: &HudSpec, fonts: Option<Vec<String>>) -> Result<Self, Error> {
        let library = Library::new(file);
        let mut compiler =
            Compiler { library, fonts, path: Vec::new(), neighbors: Vec::new(), totals: Totals::default() };
        compiler.file(file).map_err(|reason| Error::InFile(format!("{}: {reason}", compiler.path.join("."))))
    }
}

/// What counts against the limits so far.
#[derive(Default)]
struct Totals {
    objects: usize,
    text_bytes: usize,
    keys: usize,
}

struct Compiler<'a> {
    library: Library<'a>,
    fonts: Option<Vec<String>>,
    /// The path in the file of what is being compiled. An error leaves it in place, for the message.
    path: Vec<String>,
    /// The neighbors in the current prefab, each with its path. They are checked once all its names are known.
    neighbors: Vec<(Vec<String>, Neighbor)>,
    totals: Totals,
}

type CompileResult<T = ()> = Result<T, String>;

impl<'a> Compiler<'a> {
    /// Runs `work` with one more step on the path.
    fn at_path<T>(&mut self, step: String, work: impl FnOnce(&mut Self) -> CompileResult<T>) -> CompileResult<T> {
        self.path.push(step);
        let done = work(self)?;
        self.path.pop();
        Ok(done)
    }

    fn file(&mut self, file: &'a HudSpec) -> CompileResult<CompiledFile> {
        for (name, style) in &file.styles.0 {
            self.at_path(format!("styles.{name}"), |compiler| compiler.style(style).map(drop))?;
        }
        let mut compiled = CompiledFile::default();
        for (name, spec) in &file.templates.0 {
            let mut widget = self.at_path(format!("templates.{name}"), |compiler| compiler.widget(spec))?;
            if spec.name.is_none() {
                widget = widget.named(name);
            }
            compiled.templates.push((name.clone(), self.prefab(vec![widget])?));
        }
        let widgets = self.children("objects", &file.objects)?;
        compiled.objects = self.prefab(widgets)?;
        for (name, spec) in &file.timelines.0 {
            self.at_path(format!("timelines.{name}"), |compiler| compiler.timeline(name, spec, &mut compiled))?;
        }
        Ok(compiled)
    }

    /// Finishes a prefab, and checks that its neighbors exist.
    fn prefab(&mut self, widgets: Vec<Widget>) -> CompileResult<Prefab> {
        let prefab = Prefab { widgets, ..Prefab::default() };
        let (name_counts, mut neighbors) = (prefab.name_counts(), Vec::new());
        for (path, neighbor) in std::mem::take(&mut self.neighbors) {
            if !name_counts.contains_key(neighbor.to.as_str()) {
                self.path = path;
                return Err(unknown("neighbor", &neighbor.to, prefab.names()));
            }
            neighbors.push(neighbor);
        }
        Ok(Prefab { neighbors, ..prefab })
    }

    fn timeline(&mut self, name: &str, spec: &TimelineSpec, compiled: &mut CompiledFile) -> CompileResult {
        let prefab = match &spec.template {
            None if spec.removes => return Err("only the timeline of a template removes its objects".into()),
            None => &mut compiled.objects,
            Some(wanted) => {
                let known = || compiled.templates.iter().map(|(name, _)| name.as_str());
                let index = known().position(|name| name == wanted);
                let index = index.ok_or_else(|| unknown("template", wanted, known()))?;
                &mut compiled.templates[index].1
            }
        };
        if spec.removes && spec.loop_from.is_some() {
            return Err("a timeline that loops never ends, and so cannot remove its objects".into());
        }
        for (object, keys) in &spec.keys.0 {
            let count = prefab.names().filter(|name| name == object).count();
            if count == 0 {
                return Err(unknown("object", object, prefab.names()));
            }
            self.totals.keys += count * keys.len().max(1);
            check_limit("keyframes", self.totals.keys, MAX_KEYS)?;
        }
        let keys = spec.keys.0.iter().map(|(object, keys)| (object.clone(), keys.iter().map(keyframe).collect()));
        let TimelineSpec { loop_from: loop_start, autoplay, removes, .. } = *spec;
        let length = spec.keys.0.iter().flat_map(|(_, keys)| keys).map(|key| key.at).fold(0.0, f32::max);
        let named_timeline =
            NamedTimeline { name: name.into(), keys: keys.collect(), length, loop_start, autoplay, removes };
        // A placeholder for each name is enough to check the keyframes.
        named_timeline.bind(|_| [ObjectId(Key::default())]).validate().map_err(|error| error.to_string())?;
        prefab.timelines.push(named_timeline);
        Ok(())
    }

    /// Checks a style or a part, and returns its layers.
    fn style(&self, spec: &'a ObjectSpec) -> CompileResult<Layers<'a>> {
        if spec.name.is_some() || spec.template.is_some() || !spec.children.is_empty() {
            return Err("a style or a part has no name, template or children".into());
        }
        self.check_font(spec)?;
        self.library.layers(spec)
    }

    fn check_font(&self, spec: &ObjectSpec) -> CompileResult {
        let Some((fonts, font)) = self.fonts.as_ref().zip(spec.font.as_ref()) else { return Ok(()) };
        let is_known = fonts.iter().any(|known| known.to_lowercase() == font.to_lowercase());
        if is_known { Ok(()) } else { Err(unknown("font", font, fonts.iter().map(String::as_str))) }
    }

    fn children(&mut self, field: &str, specs: &'a [ObjectSpec]) -> CompileResult<Vec<Widget>> {
        let mut widgets = Vec::new();
        for (index, spec) in specs.iter().enumerate() {
            let step = match &spec.name {
                Some(name) => format!("{field}[{name:?}]"),
                None => format!("{field}[{index}]"),
            };
            widgets.push(self.at_path(step, |compiler| compiler.widget(spec))?);
        }
        Ok(widgets)
    }

    fn widget(&mut self, spec: &'a ObjectSpec) -> CompileResult<Widget> {
        if self.path.len() > MAX_DEPTH {
            // The start of the path is enough to find the object.
            self.path.truncate(2);
            return Err(format!("objects are over {MAX_DEPTH} deep here, or a template holds itself"));
        }
        self.check_font(spec)?;
        let own = self.library.layers(spec)?;
        let has_text = own.iter().any(|spec| spec.text.is_some() || spec.spans.is_some());
        let kind = own.get(|spec| spec.widget).or(has_text.then_some(WidgetKind::Label));
        let layers = match kind {
            Some(kind) => self.library.theme(kind.name())?.overridden_by(own),
            None => own,
        };

        let (mut children, neighbors_before) = (Vec::new(), self.neighbors.len());
        for layer in layers.iter() {
            let widgets = self.children("children", &layer.children)?;
            for (spec, child) in layer.children.iter().zip(widgets) {
                let tab_title = self.library.layers(spec)?.get(|spec| spec.tab.as_deref());
                children.push((tab_title, child));
            }
        }
        if kind == Some(WidgetKind::List) && self.neighbors.len() > neighbors_before {
            return Err("a list's row cannot have neighbors, as its copies come and go with scrolling".into());
        }
        let mut widget = assemble(kind, &layers, children)?;
        widget.object.name = spec.name.as_deref().map(Into::into);
        self.apply_styles(&mut widget, &layers)?;
        self.collect_neighbors(spec, &layers)?;
        self.check(&widget)?;
        Ok(widget)
    }

    /// Restyles a widget and its parts.
    fn apply_styles(&mut self, widget: &mut Widget, layers: &Layers<'a>) -> CompileResult {
        restyle(&mut widget.object, layers)?;
        for part in [Part::Label, Part::Tab] {
            widget.for_each_part(part, &mut |object| restyle_text(object, layers));
        }
        restyle_part(widget, Part::Tooltip, &self.library.theme("tooltip")?)?;
        for parts in layers.iter().filter_map(|layer| layer.parts.as_deref()) {
            for (part, name, spec) in parts.iter() {
                self.at_path(format!("parts.{name}"), |compiler| restyle_part(widget, part, &compiler.style(spec)?))?;
            }
        }
        Ok(())
    }

    fn collect_neighbors(&mut self, spec: &ObjectSpec, layers: &Layers) -> CompileResult {
        let Some(given) = layers.get(|spec| spec.neighbors.as_deref()) else { return Ok(()) };
        let from = spec.name.as_ref().ok_or("an object with neighbors needs a name")?;
        let directions = [Direction::Left, Direction::Up, Direction::Right, Direction::Down];
        for (direction, to) in directions.into_iter().zip([&given.left, &given.up, &given.right, &given.down]) {
            if let Some(to) = to {
                let neighbor = Neighbor { from: from.clone(), direction, to: to.clone() };
                self.neighbors.push((self.path.clone(), neighbor));
            }
        }
        Ok(())
    }

    /// Checks and counts a widget's own object and its parts.
    fn check(&mut self, widget: &Widget) -> CompileResult {
        widget.validate_own().map_err(|error| error.to_string())?;
        self.totals.objects += 1;
        self.totals.text_bytes += widget.object.text.as_ref().map_or(0, |text| text.as_str().len());
        check_limit("objects", self.totals.objects, MAX_OBJECTS)?;
        check_limit("bytes of text", self.totals.text_bytes, MAX_TEXT_BYTES)?;
        for part in widget.children.iter().filter(|child| child.is_inner_part()) {
            self.check(part)?;
        }
        Ok(())
    }
}

fn check_limit(what: &str, count: usize, limit: usize) -> CompileResult {
    if count <= limit { Ok(()) } else { Err(format!("the file makes over {limit} {what}")) }
}

fn restyle_part(widget: &mut Widget, part: Part, layers: &Layers) -> CompileResult {
    let mut result = Ok(());
    widget.for_each_part(part, &mut |object| {
        if result.is_ok() {
            result = restyle(object, layers);
        }
    });
    result
}
