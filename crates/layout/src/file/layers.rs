//! The cascade of styles and templates. Each field of an object comes from the last of its layers that sets it.

use std::collections::HashMap;

use bunraku_math::names::unknown;

use super::literals::OrderedMap;
use super::spec::{HudSpec, ObjectSpec};

/// This limit also catches a cycle of styles or templates.
const MAX_LAYERS: usize = 64;

/// The specs that apply to one object, lowest priority first.
#[derive(Default)]
pub(super) struct Layers<'a>(Vec<&'a ObjectSpec>);

impl<'a> Layers<'a> {
    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &'a ObjectSpec> {
        self.0.iter().copied()
    }

    /// Returns a field from the layer of highest priority that has it.
    pub(super) fn get<T>(&self, field: impl Fn(&'a ObjectSpec) -> Option<T>) -> Option<T> {
        self.iter().rev().find_map(field)
    }

    /// Sets a value, if a layer has its field.
    pub(super) fn set<T: Into<U>, U>(&self, value: &mut U, field: impl Fn(&'a ObjectSpec) -> Option<T>) {
        if let Some(given) = self.get(field) {
            *value = given.into();
        }
    }

    /// Adds layers that override these.
    pub(super) fn overridden_by(mut self, upper: Self) -> Self {
        self.0.extend(upper.0);
        self
    }
}

/// The styles or the templates of a file.
struct Definitions<'a> {
    kind: &'static str,
    table: &'a OrderedMap<ObjectSpec>,
    by_name: HashMap<&'a str, &'a ObjectSpec>,
}

impl<'a> Definitions<'a> {
    fn new(kind: &'static str, table: &'a OrderedMap<ObjectSpec>) -> Self {
        Self { kind, table, by_name: table.0.iter().map(|(name, spec)| (name.as_str(), spec)).collect() }
    }

    fn find(&self, name: &str) -> Result<&'a ObjectSpec, String> {
        let known = self.table.0.iter().map(|(name, _)| name.as_str());
        self.by_name.get(name).copied().ok_or_else(|| unknown(self.kind, name, known))
    }
}

pub(super) struct Library<'a> {
    styles: Definitions<'a>,
    templates: Definitions<'a>,
}

impl<'a> Library<'a> {
    pub(super) fn new(file: &'a HudSpec) -> Self {
        Self {
            styles: Definitions::new("style", &file.styles),
            templates: Definitions::new("template", &file.templates),
        }
    }

    /// Returns an object's template, its styles in their order, and itself. Each of those is expanded in the same way.
    pub(super) fn layers(&self, spec: &'a ObjectSpec) -> Result<Layers<'a>, String> {
        let (mut layers, mut stack) = (Vec::new(), vec![spec]);
        while let Some(spec) = stack.pop() {
            layers.push(spec);
            if layers.len() + stack.len() + spec.style.0.len() > MAX_LAYERS {
                return Err(format!("a style or a template is made of itself, or of over {MAX_LAYERS} others"));
            }
            if let Some(name) = &spec.template {
                stack.push(self.templates.find(name)?);
            }
            for name in &spec.style.0 {
                stack.push(self.styles.find(name)?);
            }
        }
        layers.reverse();
        Ok(Layers(layers))
    }

    /// Returns the layers of the style that all widgets of a kind have; none if the file has no such style.
    pub(super) fn theme(&self, kind: &str) -> Result<Layers<'a>, String> {
        self.styles.by_name.get(kind).map_or(Ok(Layers::default()), |style| self.layers(style))
    }
}
