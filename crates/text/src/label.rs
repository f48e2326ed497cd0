//! One object's text: shaped when its string changes, and broken into lines when its width does.

use bunraku_layout::glam::Vec2;
use bunraku_layout::typeset::AvailableWidth;
use bunraku_layout::{Text, TextAlign};
use parley::{Alignment, AlignmentOptions, FontData, Layout};

use crate::shaper::Shaper;

/// A line may be this much too long, so that rounding in the layout does not wrap a text that was measured to fit.
const WIDTH_TOLERANCE: f32 = 1.0 / 32.0;

/// A font at one setting of its variation axes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Face {
    pub font: FontData,
    pub coordinates: Vec<i16>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PositionedGlyph {
    /// An index of the label's faces.
    pub face: usize,
    pub id: u16,
    /// On the baseline.
    pub position: Vec2,
    /// Where its cluster begins, in bytes.
    pub byte: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Label {
    text: Option<Text>,
    layout: Layout<()>,
    /// The width that `height`, `faces` and `glyphs` were laid out for.
    width: Option<f32>,
    pub height: f32,
    pub faces: Vec<Face>,
    pub glyphs: Vec<PositionedGlyph>,
}

impl Label {
    pub(crate) fn set_text(&mut self, text: &Text, shaper: &mut Shaper) {
        if self.text.as_ref() != Some(text) {
            shaper.shape(text.as_str(), text.style(), &mut self.layout);
            (self.text, self.width) = (Some(text.clone()), None);
        }
    }

    pub(crate) fn measure(&mut self, text: &Text, available: AvailableWidth) -> Vec2 {
        let max_lines = text.style().max_lines;
        let limit = match available {
            AvailableWidth::MinContent if max_lines.is_some() => 0.0,
            AvailableWidth::MinContent => self.layout.calculate_content_widths().min,
            AvailableWidth::Definite(width) => width,
            AvailableWidth::MaxContent => f32::MAX,
        };
        self.layout.break_all_lines(Some(limit + WIDTH_TOLERANCE));
        let shown = self.layout.lines().take(max_lines.map_or(usize::MAX, |lines| lines as usize));
        let height = shown.map(|line| line.metrics().line_height).sum();
        let width = self.layout.width().ceil();
        let is_cut = max_lines.is_some_and(|lines| self.layout.len() > lines as usize);
        // An em is room enough for the ellipsis.
        let width = if is_cut { width + text.style().size } else { width };
        Vec2::new(if max_lines.is_some() { width.min(limit) } else { width }, height)
    }

    /// Brings the faces, the glyphs and the height up to date for a width.
    pub(crate) fn arrange(&mut self, text: &Text, width: f32, shaper: &mut Shaper) {
        if self.width == Some(width) {
            return;
        }
        self.width = Some(width);
        break_lines(&mut self.layout, text, width);
        let ellipsized = (!fits(&self.layout, text, width)).then(|| ellipsize(&self.layout, text, width, shaper));
        let layout = ellipsized.as_ref().unwrap_or(&self.layout);
        self.height = layout.height();
        self.faces.clear();
        self.glyphs.clear();
        for line in layout.lines() {
            let metrics = line.metrics();
            let mut pen = Vec2::new(metrics.inline_min_coord + metrics.offset, metrics.baseline);
            for run in line.runs() {
                let coordinates = run.normalized_coords().iter().map(|coordinate| coordinate.to_bits()).collect();
                let face = Face { font: run.font().clone(), coordinates };
                if self.faces.last() != Some(&face) {
                    self.faces.push(face);
                }
                let face = self.faces.len() - 1;
                for cluster in run.visual_clusters().filter(|cluster| !cluster.is_hard_line_break()) {
                    let byte = cluster.text_range().start;
                    for glyph in cluster.glyphs() {
                        let position = pen + Vec2::new(glyph.x, glyph.y);
                        self.glyphs.push(PositionedGlyph { face, id: glyph.id as u16, position, byte });
                        pen.x += glyph.advance;
                    }
                }
            }
        }
    }
}

fn break_lines(layout: &mut Layout<()>, text: &Text, width: f32) {
    let alignment = match text.style().align {
        TextAlign::Center => Alignment::Center,
        TextAlign::End => Alignment::End,
        TextAlign::Left => Alignment::Left,
        TextAlign::Right => Alignment::Right,
        TextAlign::Justify => Alignment::Justify,
        _ => Alignment::Start,
    };
    layout.set_alignment(alignment, AlignmentOptions::default());
    layout.break_all_lines(Some(width + WIDTH_TOLERANCE));
}

fn fits(layout: &Layout<()>, text: &Text, width: f32) -> bool {
    text.style()
        .max_lines
        .is_none_or(|lines| layout.len() <= lines as usize && layout.width() <= width + 2.0 * WIDTH_TOLERANCE)
}

/// Returns the longest beginning of a text that fits with an ellipsis after it, found by bisection.
fn ellipsize(whole: &Layout<()>, text: &Text, width: f32, shaper: &mut Shaper) -> Layout<()> {
    let lines = whole.lines().take(text.style().max_lines.map_or(usize::MAX, |lines| lines as usize));
    let mut ends: Vec<usize> = lines
        .flat_map(|line| line.runs())
        .flat_map(|run| run.clusters())
        .map(|cluster| cluster.text_range().end)
        .collect();
    ends.sort_unstable();
    let mut layout = Layout::new();
    let mut try_until = |end: usize| {
        shaper.shape(&format!("{}…", text.as_str()[..end].trim_end()), text.style(), &mut layout);
        break_lines(&mut layout, text, width);
        fits(&layout, text, width)
    };
    let fitting = ends.partition_point(|&end| try_until(end));
    // The last trial of the search may not be the one that fits.
    try_until(ends[..fitting].last().copied().unwrap_or(0));
    layout
}
