use std::borrow::Cow;
use std::sync::Arc;

use bunraku_layout::TextStyle;
use parley::fontique::{Blob, Collection, CollectionOptions, FontInfoOverride, SourceCache};
use parley::{
    FontContext, FontFamily, FontFamilyName, Layout, LayoutContext, LineHeight, OverflowWrap, StyleProperty,
    TextWrapMode,
};
use swash::FontRef;

/// The fonts in their order, and parley's working memory.
#[derive(Clone)]
pub(crate) struct Shaper {
    pub names: Vec<String>,
    files: Vec<Blob<u8>>,
    fonts: FontContext,
    scratch: LayoutContext<()>,
}

impl Shaper {
    pub(crate) fn new() -> Self {
        let collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        let fonts = FontContext { collection, source_cache: SourceCache::default() };
        Self { names: Vec::new(), files: Vec::new(), fonts, scratch: LayoutContext::new() }
    }

    /// Puts a font at this place in the order. Returns whether the bytes are one.
    pub(crate) fn insert(&mut self, index: usize, name: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> bool {
        let named = FontInfoOverride { family_name: Some(name), ..FontInfoOverride::default() };
        let file = Blob::new(Arc::new(bytes));
        let is_font = !self.fonts.collection.register_fonts(file.clone(), Some(named)).is_empty();
        if is_font {
            self.names.insert(index, name.into());
            self.files.push(file);
        }
        is_font
    }

    pub(crate) fn has_glyph(&self, character: char) -> bool {
        let mut fonts = self.files.iter().filter_map(|file| FontRef::from_index(file.data(), 0));
        fonts.any(|font| font.charmap().map(character) != 0)
    }

    pub(crate) fn shape(&mut self, string: &str, style: &TextStyle, layout: &mut Layout<()>) {
        let names = style.font.as_deref().into_iter().chain(self.names.iter().map(String::as_str));
        let mut builder = self.scratch.ranged_builder(&mut self.fonts, string, 1.0, false);
        builder.push_default(FontFamily::List(Cow::Owned(names.map(FontFamilyName::named).collect())));
        builder.push_default(StyleProperty::FontSize(style.size));
        builder.push_default(LineHeight::FontSizeRelative(style.line_height));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::BreakWord));
        // A single line is filled to its end before it is cut short.
        if !style.wrap || style.max_lines == Some(1) {
            builder.push_default(StyleProperty::TextWrapMode(TextWrapMode::NoWrap));
        }
        builder.build_into(layout, string);
    }
}
