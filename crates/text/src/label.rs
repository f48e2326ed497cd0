//! One object's text: shaped when its words change, and broken into lines when its width does.

use bunraku_layout::glam::Vec2;
use bunraku_layout::typeset::Room;
use bunraku_layout::{Text, TextAlign};
use parley::{Alignment, AlignmentOptions, FontData, Layout};

use crate::shaper::Shaper;

/// A line may be this much too long, so that a width that has been through a layout's sums still holds its text.
const SLACK: f32 = 1.0 / 32.0;

/// A font at one setting of its axes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Face {
    pub font: FontData,
    pub coordinates: Vec<i16>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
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
    /// The width that the rest is for.
    width: Option<f32>,
    pub height: f32,
    pub faces: Vec<Face>,
    pub glyphs: Vec<Placed>,
}

impl Label {
    pub(crate) fn set_text(&mut self, text: &Text, shaper: &mut Shaper) {
        if self.text.as_ref() != Some(text) {
            shaper.shape(text.as_str(), text.style(), &mut self.layout);
            (self.text, self.width) = (Some(text.clone()), None);
        }
    }

    pub(crate) fn measure(&mut self, text: &Text, room: Room) -> Vec2 {
        let max_lines = text.style().max_lines;
        let limit = match room {
            Room::Least if max_lines.is_some() => 0.0,
            Room::Least => self.layout.calculate_content_widths().min,
            Room::Width(width) => width,
            Room::Unlimited => f32::MAX,
        };
        self.layout.break_all_lines(Some(limit + SLACK));
        let shown = self.layout.lines().take(max_lines.map_or(usize::MAX, |lines| lines as usize));
        let height = shown.map(|line| line.metrics().line_height).sum();
        let width = self.layout.width().ceil();
        let is_cut = max_lines.is_some_and(|lines| self.layout.len() > lines as usize);
        let width = if is_cut { width + text.style().size } else { width };
        Vec2::new(if max_lines.is_some() { width.min(limit) } else { width }, height)
    }

    /// Brings the faces, the glyphs and the height up to date for a width.
    pub(crate) fn arrange(&mut self, text: &Text, width: f32, shaper: &mut Shaper) {
        if self.width.replace(width) == Some(width) {
            return;
        }
        break_lines(&mut self.layout, text, width);
        let shortened = (!fits(&self.layout, text, width)).then(|| shorten(&self.layout, text, width, shaper));
        let layout = shortened.as_ref().unwrap_or(&self.layout);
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
                        self.glyphs.push(Placed { face, id: glyph.id as u16, position, byte });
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
    layout.break_all_lines(Some(width + SLACK));
}

fn fits(layout: &Layout<()>, text: &Text, width: f32) -> bool {
    text.style().max_lines.is_none_or(|lines| layout.len() <= lines as usize && layout.width() <= width + 2.0 * SLACK)
}

/// Returns the longest beginning of a text that fits with an ellipsis after it, found by bisection.
fn shorten(whole: &Layout<()>, text: &Text, width: f32, shaper: &mut Shaper) -> Layout<()> {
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
    try_until(ends[..fitting].last().copied().unwrap_or(0));
    layout
}
